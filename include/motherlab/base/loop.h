// The event loop, which owns time and every descriptor of one rig.
//
// Procedures are straight-line code that waits through loop_wait, loop_sleep and loop_work; timers
// and watches keep running meanwhile. Their callbacks must never wait, and may create or free any
// timer or watch, their own included. A loop belongs to one thread. Times are in seconds.
#ifndef MOTHERLAB_BASE_LOOP_H
#define MOTHERLAB_BASE_LOOP_H

struct loop;
struct loop_timer;
struct loop_watch;

struct loop_clock {
    // A simulated clock stands still while any descriptor is ready or work is running, and then
    // jumps to the next timer, so a run repeats exactly. Every peer must be on the same loop.
    bool simulated;
    // Seconds on this clock for each real second. 0 means 1 on a real clock, and as fast as
    // possible on a simulated one.
    double speed;
    // What a simulated clock reads at first. A real one reads CLOCK_MONOTONIC times the speed.
    double start_s;
};

struct loop *loop_new(struct loop_clock clock);
// Its timers and watches must have been freed.
void loop_free(struct loop *loop);

double loop_now(const struct loop *loop);

// Runs the loop until `done` holds, which is asked before each turn. False if the deadline came.
bool loop_wait(struct loop *loop, double deadline_s, bool (*done)(void *context), void *context);
void loop_sleep(struct loop *loop, double duration_s);
// Waits for any of these poll(2) events, or for an error or hang-up. False if the deadline came.
bool loop_await_fd(struct loop *loop, int fd, short events, double deadline_s);

// Runs slow work (fitting, decoding, disk) on a worker thread and waits for it. The work must not
// touch the loop, nor anything that the loop's callbacks use.
void loop_work(struct loop *loop, void (*work)(void *context), void *context);

// Calls `pulse` about every `real_interval_s` of real time for as long as the loop is turning,
// whatever its clock: the sign of life for a watchdog.
void loop_set_pulse(struct loop *loop, double real_interval_s, void (*pulse)(void *context),
                    void *context);

// A timer starts unset and fires once for each loop_timer_set. Timers due at the same time fire in
// the order in which they were set.
struct loop_timer *loop_timer_new(struct loop *loop, void (*fire)(void *context), void *context);
void loop_timer_set(struct loop_timer *timer, double when_s);
void loop_timer_cancel(struct loop_timer *timer);
void loop_timer_free(struct loop_timer *timer);

// `events` and `revents` are those of poll(2). Free the watch before closing the descriptor.
struct loop_watch *loop_watch_new(struct loop *loop, int fd, short events,
                                  void (*ready)(void *context, short revents), void *context);
void loop_watch_set(struct loop_watch *watch, short events);
void loop_watch_free(struct loop_watch *watch);

#endif
