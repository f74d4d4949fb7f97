// A simulated cube: the firmware's own core behind a radio link, with a battery and a cheap clock.
//
// It listens at a "unix:" address and runs only when a byte arrives or its servo's pulse changes.
#ifndef MOTHERLAB_TWIN_CUBE_H
#define MOTHERLAB_TWIN_CUBE_H

#include "motherlab/base/loop.h"
#include "motherlab/base/settings.h"

struct twin_cube;

// What all the twin's cubes share: the `cubes` part of the `twin:` section.
struct twin_cube_settings {
    double delay_s, jitter_s; // each way: the delay plus a uniform part of the jitter
    double stall_chance;      // that a message is held for 100 to 500 ms
    bool sniff;               // the first message after 5 s of quiet is held for up to 500 ms
    bool holds_unpowered;     // the servo keeps its angle when pulses end, as some digital ones do
    double clock_error_ppm;   // odd cubes' clocks are this much fast, and even ones' slow
    double capacity_mah;
    double charge;                                    // at first, from 0 to 1
    double idle_ma, linked_ma, holding_ma, moving_ma; // each of the last three adds to the first
};

extern const struct setting twin_cube_settings[];

struct twin_cube_options {
    int id;
    const char *address;
    uint64_t seed;
    const struct twin_cube_settings *settings; // copied
    // Called whenever the servo's pulse width changes, at most once in a 20 ms frame, with 0 when
    // pulses end. `when_s` is the frame's start, which may be just past. May be
    // null.
    void (*pulse)(void *context, double when_s, double width_us);
    void *context;
};

enum twin_cube_fault {
    TWIN_CUBE_DROP_LINK, // hangs up, and refuses connections for the duration
    TWIN_CUBE_SILENCE,   // loses every byte for the duration, without hanging up
    TWIN_CUBE_STALL,     // delivers nothing for the duration, and then everything
    TWIN_CUBE_NOISE,     // corrupts one byte in twenty for the duration
    TWIN_CUBE_REBOOT,    // resets now; the link stays up
    TWIN_CUBE_BROWN_OUT, // resets the duration after its next gait starts
    TWIN_CUBE_HANG,      // the radio accepts connections and the board is dead, for the duration
    TWIN_CUBE_FLAT,      // the battery is empty until it is replaced
};

// What only the twin knows.
struct twin_cube_truth {
    bool linked, in_gait;
    double width_us; // 0 without pulses
    double volts, charge;
    int boots;
    int gaits_started, gaits_completed;
    double gait_start_s, gait_end_s; // of the latest
};

struct twin_cube *twin_cube_new(struct loop *loop, const struct twin_cube_options *options,
                                struct error *error);
void twin_cube_free(struct twin_cube *cube);

// The angle that the twin's servos take for a pulse: right-handed about the plate's outward normal.
double twin_cube_angle_rad(double width_us);

// The part of its full torque that the servo has at the battery's present voltage, up to 1.
double twin_cube_strength(struct twin_cube *cube);

struct twin_cube_truth twin_cube_truth(struct twin_cube *cube);
// Its gaits, as of its last pulse. This does not run the cube, so the pulse callback may call it.
const struct twin_cube_truth *twin_cube_peek(const struct twin_cube *cube);

// The duration may be INFINITY.
void twin_cube_inject(struct twin_cube *cube, enum twin_cube_fault fault, double duration_s);

// A person fits a battery with this charge, which also reboots the cube and ends its faults.
void twin_cube_replace_battery(struct twin_cube *cube, double charge);

// What outlasts a twin's process: the battery, the stored number and the faults without an end.
// A restored cube has just booted.
json_t *twin_cube_save(struct twin_cube *cube);
bool twin_cube_restore(struct twin_cube *cube, const json_t *saved, struct error *error);

#endif
