// The lab's cubes: links, heartbeats, clocks and gaits.
//
// Every call that can fail waits through the loop and connects first if need be. A cube is awake
// from then until cube_sleep: its link stays open and it gets a heartbeat each second, without
// which its firmware ends the servo's pulses. An adapter carries seven links at most, so put cubes
// to sleep when they are not in use.
//
// Errors name the cube and the remedy; cube_fault tells which cube it was and why.
//   ERROR_RETRY   a lost link, a reboot or a missed start: the trial is void, and may be repeated
//   ERROR_WAIT    no link after `connect_timeout_s` of attempts, or the adapter is gone
//   ERROR_PERSON  this cube is unfit: flat, mute, rebooting again and again, or not the right one
//   ERROR_INPUT   a gait or angle that the servo cannot do, or a cube without an address
//
// Angles are right-handed about the plate's outward normal, and zero is square with the cube.
#ifndef MOTHERLAB_CUBES_CUBES_H
#define MOTHERLAB_CUBES_CUBES_H

#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "motherlab/base/stop.h"
#include "motherlab/cubes/settings.h"

struct cubes;
struct cube;

enum cube_fault {
    CUBE_FAULT_NONE,
    CUBE_FAULT_ADAPTER,     // the computer's Bluetooth; no cube is to blame
    CUBE_FAULT_UNREACHABLE, // off, flat, out of range, unpaired or held by another program
    CUBE_FAULT_LINK,        // the link dropped, fell silent or was too slow
    CUBE_FAULT_MUTE,        // the radio answers and the firmware does not
    CUBE_FAULT_IDENTITY,    // another cube or another firmware answers
    CUBE_FAULT_REBOOT,
    CUBE_FAULT_BATTERY,
};

struct cube_status {
    double volts;
    double charge; // the part of the battery's capacity left above `low_v`, judged by the voltage
    bool low;      // below `low_v`: it will start no gait
    int reboots;   // noticed since cubes_new
};

// The angle is origin + amplitude * sin(2 pi frequency t + phase), t being the time since the
// start.
struct cube_gait {
    double origin_rad, amplitude_rad, frequency_hz, phase_rad;
};

struct cubes_run {
    double start_s; // on the loop's clock
    // How much later the second cube started than the first, from the ticks that they reported, and
    // the most by which that can be wrong however the link's delay is split between its directions.
    double skew_s, skew_bound_s;
    struct cube_gait gaits[2]; // as the cubes acknowledged them
    double volts[2];           // at rest before the start
    double loaded_volts[2];    // the lowest while moving
};

// Opens no link. The arguments must outlive it. Once `stop` is requested, a failed attempt to
// connect is not repeated, and the call ends with ERROR_INTERRUPTED.
struct cubes *cubes_new(struct loop *loop, const struct cubes_settings *settings,
                        const struct log *log, const struct stop *stop);
// Closes the links without waiting; the servos go limp when their heartbeat lapses.
void cubes_free(struct cubes *cubes);

// Null if the settings have no such cube.
struct cube *cubes_find(struct cubes *cubes, int id);
int cube_id(const struct cube *cube);

// Why this cube failed the last call that it was part of; CUBE_FAULT_NONE if it did not.
enum cube_fault cube_fault(const struct cube *cube);

// Wakes the cube and checks its identity. A gait left by an earlier daemon is stopped. Waking a
// pair four minutes before its first gait saves the seconds that measuring their clocks would
// take.
bool cube_connect(struct cube *cube, struct error *error);

// Asks the cube. A low battery or a reboot is a status here, not an error.
bool cube_status(struct cube_status *status, struct cube *cube, struct error *error);

// Moves the plates of `count` cubes together, waits until they are there, and keeps them held.
bool cubes_hold(struct cube *const *cubes, const double *angles_rad, size_t count,
                struct error *error);

// Fails with an ERROR_RETRY unless the plate has been held without a break since cubes_hold or
// cubes_run. Ask after a measurement that relied on it.
bool cube_check_held(struct cube *cube, struct error *error);

// Ends the pulses and any gait, if the cube can be reached at once, and closes its link.
void cube_sleep(struct cube *cube);

// Where a gait starts; hold the plate there before measuring the start pose.
double cube_gait_start_rad(const struct cube_gait *gait);

// Whether the servo can do the gait; an ERROR_INPUT if not.
bool cube_gait_check(const struct cubes_settings *settings, const struct cube_gait *gait,
                     double duration_s, struct error *error);

// Runs both gaits from one instant and returns when they have ended, with the plates held where
// they stopped. Plates that are not yet at their starting angles are moved there first. On failure
// both cubes are relaxed, and the child may have moved.
bool cubes_run(struct cubes_run *run, struct cube *const pair[2], const struct cube_gait gaits[2],
               double duration_s, struct error *error);

// cubes_run in halves, for watching the gait. cubes_start returns once both cubes are armed, with
// `start_s` and `volts` set. cubes_finish, cubes_halt or cube_sleep must follow; until then,
// trouble with either cube stops the other.
bool cubes_start(struct cubes_run *run, struct cube *const pair[2], const struct cube_gait gaits[2],
                 double duration_s, struct error *error);
bool cubes_finish(struct cubes_run *run, struct cube *const pair[2], struct error *error);
// Stops the gait at once and relaxes the plates. Fails if it had not run properly until then.
bool cubes_halt(struct cube *const pair[2], struct error *error);

#endif
