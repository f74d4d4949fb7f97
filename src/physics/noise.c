#include "motherlab/physics/noise.h"

#include <gsl/gsl_randist.h>

#include "motherlab/physics/walker.h"

// Standard deviations. They are plausible choices, not measurements of a real child.
static constexpr double PLACEMENT_M = 0.001;
static constexpr double HEADING_DEG = 1.0;
static constexpr double FRICTION_PART = 0.05;
static constexpr double SERVO_ZERO_DEG = 0.5;
static constexpr double SERVO_LAG_S = 0.0082; // between two servos, 5 degrees of phase at 1.2 Hz

// Draws are cut off here, so that a child never slips into the open jaws.
static constexpr double MOST_DEVIATIONS = 3.0;

static double deviate(gsl_rng *random)
{
    return fmax(-MOST_DEVIATIONS, fmin(MOST_DEVIATIONS, gsl_ran_ugaussian(random)));
}

struct trial_noise trial_noise_draw(gsl_rng *random, double scale)
{
    struct trial_noise noise;

    noise.x = scale * PLACEMENT_M * deviate(random);
    noise.y = scale * PLACEMENT_M * deviate(random);
    noise.heading = scale * radians(HEADING_DEG) * deviate(random);
    noise.friction = WALKER_FRICTION * (1 + scale * FRICTION_PART * deviate(random));
    for (int i = 0; i < CHILD_CUBES; i++) {
        noise.servos[i].zero = scale * radians(SERVO_ZERO_DEG) * deviate(random);
        noise.servos[i].lag_s = scale * SERVO_LAG_S * (MOST_DEVIATIONS + deviate(random));
    }
    return noise;
}

struct transform trial_noise_place(const struct trial_noise *noise,
                                   struct transform floor_from_body)
{
    const struct vec3 position = vec3_add(floor_from_body.t, (struct vec3){noise->x, noise->y, 0});

    floor_from_body.t = (struct vec3){0, 0, 0};
    return transform_compose(transform_from_yaw(position, noise->heading), floor_from_body);
}
