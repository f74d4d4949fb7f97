// How a child moves its two plates.
#ifndef MOTHERLAB_BODY_GAIT_H
#define MOTHERLAB_BODY_GAIT_H

#include "motherlab/body/child.h"

// The servo's angle when its plate is square with the shell. Plate angles count from there,
// right-handed about the plate's outward normal.
static constexpr double SERVO_NEUTRAL_DEG = 90.0;

// Plate angle = origin + amplitude * sin(2 pi frequency t - lag).
struct swing {
    double origin, amplitude, lag;
};

struct gait {
    struct swing swings[CHILD_CUBES]; // by enum cube_place
    double frequency_hz;
};

// The plate angle `time_s` after the gait's start.
double gait_angle(const struct gait *gait, enum cube_place place, double time_s);

#endif
