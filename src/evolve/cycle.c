#include "cycle.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { X, Y, FIRST_SHAPE };
enum { HISTORY = 256, LEAST_STREAK = 20 }; // at the usual rate, 12.8 s and 1 s

static constexpr double drift_allowed = 0.01; // in links, over the rest of the trial
static constexpr double spot_radius = 0.1;

struct cycle_watch {
    int size, seen;
    bool place_bound;
    int streaks[HISTORY]; // for each period, how many poses running have matched
    double poses[];       // a ring of the last HISTORY
};

struct cycle_watch *cycle_watch_new(int size, bool place_bound)
{
    struct cycle_watch *watch = g_malloc0(sizeof *watch + HISTORY * (size_t)size * sizeof(double));
    watch->size = size;
    watch->place_bound = place_bound;
    return watch;
}

void cycle_watch_free(struct cycle_watch *watch)
{
    g_free(watch);
}

static double *slot(struct cycle_watch *watch, int number)
{
    return watch->poses + (ptrdiff_t)(number % HISTORY) * watch->size;
}

static bool repeats(const struct cycle_watch *watch, const double *pose, const double *earlier,
                    double periods_left)
{
    double mismatch = 0;
    for (int i = FIRST_SHAPE; i < watch->size; i++) {
        mismatch = MAX(mismatch, fabs(pose[i] - earlier[i]));
        if (mismatch * periods_left > drift_allowed)
            return false;
    }
    // A drift in heading is multiplied by the way still to go.
    double travel = hypot(pose[X] - earlier[X], pose[Y] - earlier[Y]) * periods_left;
    return mismatch * periods_left * (1 + travel) <= drift_allowed &&
           (!watch->place_bound || travel <= spot_radius);
}

bool cycle_watch_add(struct cycle *cycle, struct cycle_watch *watch, const double *pose,
                     int poses_left)
{
    int longest = MIN(MIN(watch->seen, poses_left), HISTORY - 1);
    for (int period = 1; period <= longest; period++) {
        const double *earlier = slot(watch, watch->seen - period);
        if (!repeats(watch, pose, earlier, (double)poses_left / period)) {
            watch->streaks[period] = 0;
        } else if (++watch->streaks[period] >= MAX(period, LEAST_STREAK)) {
            *cycle = (struct cycle){period, pose[Y] - earlier[Y]};
            return true;
        }
    }
    memcpy(slot(watch, watch->seen++), pose, (size_t)watch->size * sizeof *pose);
    return false;
}
