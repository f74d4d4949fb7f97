// A UR5 or UR5e with a gripper and a glue gun. Calls wait through the loop until the act is over.
// Poses are base_from_tool, in metres and radians.
//
// Each command first connects and starts the program if need be, and each move is checked (path.h)
// from the measured joints. A command that fails is void: nothing ever repeats or resumes it, and
// the arm may have stopped anywhere along it. The error's kind says what to do:
//   ERROR_RETRY   the link or the program was lost, or the jaws missed; look, and plan again
//   ERROR_WAIT    the controller is unreachable, booting or in a safeguard stop
//   ERROR_PERSON  a protective or emergency stop, a restart, no power, or Local mode
//   ERROR_STOP    the move was refused and nothing moved, or the controller cannot run the program
#ifndef MOTHERLAB_ARM_ARM_H
#define MOTHERLAB_ARM_ARM_H

#include <stdint.h>

#include "motherlab/arm/path.h"
#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"

struct arm;

struct arm_state {
    struct joints joints;
    struct transform base_from_tool;
    // The pose is from the nominal kinematics, a few millimetres off. Only software before 3.12.3
    // and 5.5.1 needs that, and only while the program is not running (see arm_start).
    bool nominal;
    bool holding;             // the gripper's sensor
    bool heating, glue_ready; // without a pin for it, glue_ready is `heating`
    bool moving;
    bool can_move;       // powered, not stopped, and not locked (see arm_lock_reason)
    double guard_open_s; // when a safeguard stop was last seen, on the loop's clock; 0 if never
};

// How to make one move. All zero gives the settings' speeds.
struct arm_move {
    double speed;          // m/s on a line, rad/s otherwise; never above the settings'
    const char *may_enter; // see struct path_rules
};

// Does no I/O. The settings and the log must outlive it.
struct arm *arm_new(struct loop *loop, const struct arm_settings *settings, const struct log *log);
// Ends the program, which shuts off valve and heater. The jaws stay as they are. Does not wait.
void arm_free(struct arm *arm);

// Reads fresh state, connecting if need be. It uploads and moves nothing, and works during a stop
// or while a person guides the arm, so it serves probing and teaching.
bool arm_read(struct arm_state *state, struct arm *arm, struct error *error);
// Whether a command could be given now. It uploads and moves nothing.
bool arm_probe(struct arm *arm, struct error *error);
// The controller's software, such as "3.15.8.0"; "" before the first connection.
const char *arm_software(const struct arm *arm);

// Connects and starts the program now, rather than at the first command.
bool arm_start(struct arm *arm, struct error *error);
// Ends the program, so that the heater is off and a person can use the pendant.
void arm_rest(struct arm *arm);
// Stands still that long. Fails as soon as the arm is stopped or the program is lost.
bool arm_wait(struct arm *arm, double duration_s, struct error *error);

// A joint move to a pose, in the posture that path_plan_joints chooses.
bool arm_move_to(struct arm *arm, struct transform target, struct arm_move how,
                 struct error *error);
bool arm_move_linear(struct arm *arm, struct transform target, struct arm_move how,
                     struct error *error);
// A linear move that stops early, and sets `touched`, once the force on the tool has changed by
// `force_n` for three control cycles. A CB3 only estimates force: ask it for 30 N or more, and go
// slowly.
bool arm_move_until_force(bool *touched, struct arm *arm, struct transform target, double force_n,
                          struct arm_move how, struct error *error);
// A linear move with the valve open. One that would outlast the valve's limit is refused.
bool arm_lay_bead(struct arm *arm, struct transform target, struct arm_move how,
                  struct error *error);

// Closes the jaws and confirms the grasp by the sensor; the load then counts in every check and in
// the payload. A miss is an ERROR_RETRY and leaves the jaws closed. A move with a load fails with
// ERROR_RETRY if the sensor has let go by its end.
bool arm_grip(struct arm *arm, struct arm_load load, struct error *error);
// Opens the jaws, confirms it by the sensor, and forgets the load.
bool arm_release(struct arm *arm, struct error *error);
// Says what the jaws hold now: after two cubes became one child, or after the daemon restarted.
void arm_set_load(struct arm *arm, struct arm_load load);

// Enables the glue heater for `lease_s` from now (at most an hour); 0 turns it off. The controller
// ends the lease itself: when it runs out, at any stop, and when the heartbeat is lost.
bool arm_heat(struct arm *arm, double lease_s, struct error *error);

// For a first run on a new lab file. All zero is normal running.
struct arm_caution {
    double speed_fraction; // of every speed; 0 means 1
    bool dry;              // beads are traced with the valve shut, and the heater stays off
    // If set, is asked before each move, grip and release, and may wait through the loop.
    bool (*approve)(void *context, const char *step, struct error *error);
    void *context;
};

void arm_set_caution(struct arm *arm, struct arm_caution caution);

// A protective or emergency stop, a safety fault, a controller restart or the pendant's Stop or
// Pause locks the arm: commands fail with ERROR_PERSON, even after the pendant has cleared it,
// until arm_resume. This is the first cause, or null. Store it, and give it back to arm_lock after
// a restart of the daemon.
const char *arm_lock_reason(const struct arm *arm);
void arm_lock(struct arm *arm, const char *reason);

// Only on a person's word: lifts the lock, and powers the arm and releases its brakes if need be.
// It never clears a stop: while the pendant still shows one, it fails with ERROR_PERSON.
bool arm_resume(struct arm *arm, struct error *error);

#endif
