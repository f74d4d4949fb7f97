// The controller's state, and how its parts call each other.
//
// It does not tick. Each way in (the timer, a socket, the room) calls controller_enter, which
// brings it up to the present cycle, and then controller_leave, which sets the timer for the next
// cycle in which anything can happen.
#ifndef MOTHERLAB_TWIN_CONTROLLER_STATE_H
#define MOTHERLAB_TWIN_CONTROLLER_STATE_H

#include "../urscript/machine.h"
#include "fields.h"
#include "motherlab/arm/primary.h"
#include "motherlab/twin/controller.h"
#include "motion.h"

struct drive {
    struct joints joints, speeds;
    struct transform flange, flange_from_tool;
    double tool_speed[POSE_SIZE];
    double slider;
    bool active, frozen; // there is a motion; it is held by a pause
    int thread;          // that waits for it, or 0
    struct motion motion;
    double time_s, position; // how far it has been followed
    double allowance;        // what is left of the room's last answer
    bool unreported;
};

enum { MAX_WATCHDOGS = 8 };

struct watchdog {
    size_t slot;
    double period_s, due_s;
    bool pauses; // rather than stops
};

struct playback {
    struct machine *machine;
    struct script *uploaded; // waits for the arm to come to rest
    bool paused;             // possible without a machine, as after some boots
    bool in_secondary;
    int64_t paused_cycle;
    uint32_t low_when_stopped; // as scripts have asked
    size_t watchdog_count;
    struct watchdog watchdogs[MAX_WATCHDOGS];
};

struct safety {
    enum robot_mode mode, next_mode;
    double next_mode_s; // INFINITY unless it is changing
    bool protective, emergency;
    double protective_s;
    int code, argument;
    enum safety_mode applied; // the mode that the rest of the controller has been told of
};

enum { PORT_COUNT = 4 };
// Of CODE_PATH_CHECK.
enum { ARGUMENT_SUDDEN_STOP = 3, ARGUMENT_NEAR_SINGULARITY = 7 };

struct controller {
    struct loop *loop;
    struct controller_setup setup;
    struct controller_switches switches;
    struct software software;

    struct loop_timer *timer;
    double cycle_s, boot_s;
    double due_cycle; // of the timer; may be INFINITY
    int64_t cycle;
    int entered;

    struct drive drive;
    struct playback playback;
    struct safety safety;
    struct signals signals;
    uint32_t inputs, outputs;
    struct vec3 force_n;

    struct port *ports[PORT_COUNT];
    GPtrArray *peers;
    const struct peer *owners[SIGNAL_COUNT]; // of RTDE inputs
    double held_until_s[SIGNAL_COUNT];       // by a connection that is gone

    double fault_until_s[CONTROLLER_FAULT_COUNT];
    double dashboard_delay_s;
    uint64_t jitter_draws;
    unsigned long programs, moves, unlocks, cycles_run;
};

// controller.c
void controller_enter(struct controller *controller);
void controller_leave(struct controller *controller);
double controller_cycle_time(const struct controller *controller, int64_t cycle);
// The time of the present cycle on the loop's clock.
double controller_time(const struct controller *controller);
// The present cycle starts anew, that long after a boot.
void controller_set_uptime(struct controller *controller, double uptime_s);
bool controller_suffers(const struct controller *controller, enum controller_fault fault);
void controller_set_outputs(struct controller *controller, uint32_t mask, uint32_t values);
void controller_refresh_signals(struct controller *controller);

// drive.c
void drive_place(struct controller *controller, struct joints joints);
struct transform drive_tool(const struct drive *drive);
void drive_start(struct controller *controller, struct motion motion, int thread);
void drive_brake(struct controller *controller, double deceleration, int thread);
void drive_freeze(struct controller *controller, bool frozen);
void drive_set_slider(struct controller *controller, double fraction);
void drive_advance(struct controller *controller);
double drive_next_s(const struct controller *controller);
// Tells the room of any motion that it has not heard of.
void drive_report(struct controller *controller);

// playback.c
void playback_upload(struct controller *controller, const char *text, size_t size);
void playback_stop(struct controller *controller);
void playback_fail(struct controller *controller, const struct script_fault *fault);
void playback_pause(struct controller *controller);
void playback_resume(struct controller *controller);
void playback_advance(struct controller *controller);
double playback_next_s(const struct controller *controller);
enum runtime_state playback_state(const struct controller *controller);
// The twin itself woke that late, which must not count against its clients.
void playback_excuse(struct controller *controller, double delay_s);
void playback_feed_watchdogs(struct controller *controller, size_t slot);

// builtins.c
extern const struct script_builtin controller_builtins[];

// safety.c
enum safety_mode safety_present_mode(const struct controller *controller);
bool safety_allows_motion(const struct controller *controller);
void safety_protective_stop(struct controller *controller, int code, int argument);
// Whatever needs power ends at once.
void safety_drop_to_mode(struct controller *controller, enum robot_mode mode);
void safety_change_mode(struct controller *controller, enum robot_mode mode);
void safety_advance(struct controller *controller);
double safety_next_s(const struct controller *controller);

#endif
