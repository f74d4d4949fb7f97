// Notices that a walk has begun to repeat itself, so that the repeats need not be simulated.
//
// Rest is the shortest cycle. A cycle may shift the body along the floor, but not turn it.
#ifndef MOTHERLAB_EVOLVE_CYCLE_H
#define MOTHERLAB_EVOLVE_CYCLE_H

struct cycle_watch;

struct cycle {
    int period;   // in poses
    double north; // gained in each period
};

// A pose is `size` numbers, of which the first two are x and y. A gait that is `place_bound`
// depends on where the body is, and can repeat only on the spot.
struct cycle_watch *cycle_watch_new(int size, bool place_bound);
void cycle_watch_free(struct cycle_watch *watch);

// Takes poses at even intervals. True once they have repeated for a whole period, so closely that
// the mismatch would not matter even if it added up over the `poses_left`.
bool cycle_watch_add(struct cycle *cycle, struct cycle_watch *watch, const double *pose,
                     int poses_left);

#endif
