// Balls and boxes, and the gaps between them. A gap is never more than the true one, and a negative
// gap is the depth of an overlap.
#ifndef MOTHERLAB_ARM_SOLIDS_H
#define MOTHERLAB_ARM_SOLIDS_H

#include <glib.h>

#include "motherlab/arm/settings.h"

// A box along the base's axes round something, which is far quicker to measure than the thing.
struct bounds {
    struct vec3 low, high;
};

struct solid_ball {
    struct vec3 centre;
    double radius;
};

struct solid_box {
    struct vec3 centre, axes[3], half_size;
    struct bounds bounds;
};

void solid_box_place(struct solid_box *box, const struct transform *frame, struct vec3 centre,
                     struct vec3 size);
// From corners that are given in `frame`.
void solid_box_between(struct solid_box *box, const struct transform *frame,
                       const struct arm_box *corners);

double ball_box_gap(struct solid_ball ball, const struct solid_box *box);
// Boxes that prove to be `enough` apart are not measured further.
double box_box_gap(const struct solid_box *a, const struct solid_box *b, double enough);

static inline double ball_ball_gap(struct solid_ball a, struct solid_ball b)
{
    return vec3_distance(a.centre, b.centre) - a.radius - b.radius;
}

static inline struct bounds bounds_about(struct vec3 centre, struct vec3 reach)
{
    return (struct bounds){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

static inline struct bounds ball_bounds(struct solid_ball ball)
{
    return bounds_about(ball.centre, (struct vec3){ball.radius, ball.radius, ball.radius});
}

static inline void bounds_include(struct bounds *a, struct bounds b)
{
    a->low = (struct vec3){MIN(a->low.x, b.low.x), MIN(a->low.y, b.low.y), MIN(a->low.z, b.low.z)};
    a->high =
        (struct vec3){MAX(a->high.x, b.high.x), MAX(a->high.y, b.high.y), MAX(a->high.z, b.high.z)};
}

// The widest gap along an axis of the base.
static inline double bounds_gap(const struct bounds *a, const struct bounds *b)
{
    const struct vec3 above = vec3_sub(a->low, b->high);
    const struct vec3 below = vec3_sub(b->low, a->high);
    const struct vec3 gap = {MAX(above.x, below.x), MAX(above.y, below.y), MAX(above.z, below.z)};
    const double level = MAX(gap.x, gap.y);
    return MAX(level, gap.z);
}

#endif
