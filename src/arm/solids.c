#include "solids.h"

static struct vec3 magnitudes(struct vec3 v)
{
    return (struct vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

void solid_box_place(struct solid_box *box, const struct transform *frame, struct vec3 centre,
                     struct vec3 size)
{
    const struct vec3 half = magnitudes(vec3_scale(size, 0.5));
    const double (*r)[3] = frame->r;
    const struct vec3 x = {r[0][0], r[0][1], r[0][2]};
    const struct vec3 y = {r[1][0], r[1][1], r[1][2]};
    const struct vec3 z = {r[2][0], r[2][1], r[2][2]};
    const struct vec3 middle = vec3_add(
        frame->t, (struct vec3){vec3_dot(x, centre), vec3_dot(y, centre), vec3_dot(z, centre)});
    const struct vec3 reach = {vec3_dot(magnitudes(x), half), vec3_dot(magnitudes(y), half),
                               vec3_dot(magnitudes(z), half)};
    *box = (struct solid_box){.centre = middle,
                              .axes = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}},
                              .half_size = half,
                              .bounds = bounds_about(middle, reach)};
}

void solid_box_between(struct solid_box *box, const struct transform *frame,
                       const struct arm_box *corners)
{
    solid_box_place(box, frame, vec3_scale(vec3_add(corners->from, corners->to), 0.5),
                    vec3_sub(corners->to, corners->from));
}

// The size of a direction along each of the box's axes.
static inline struct vec3 components(const struct solid_box *box, struct vec3 direction)
{
    return magnitudes((struct vec3){vec3_dot(box->axes[0], direction),
                                    vec3_dot(box->axes[1], direction),
                                    vec3_dot(box->axes[2], direction)});
}

double ball_box_gap(struct solid_ball ball, const struct solid_box *box)
{
    const struct vec3 out =
        vec3_sub(components(box, vec3_sub(ball.centre, box->centre)), box->half_size);
    const double farthest = MAX(out.x, MAX(out.y, out.z));
    if (farthest <= 0)
        return farthest - ball.radius;
    return vec3_norm((struct vec3){MAX(out.x, 0), MAX(out.y, 0), MAX(out.z, 0)}) - ball.radius;
}

static double gap_along(const struct solid_box *a, const struct solid_box *b, struct vec3 direction)
{
    const double length = vec3_norm(direction);
    if (length < 1e-6) // the cross product of parallel edges
        return -INFINITY;
    const double apart = fabs(vec3_dot(vec3_sub(a->centre, b->centre), direction));
    return (apart - vec3_dot(a->half_size, components(a, direction)) -
            vec3_dot(b->half_size, components(b, direction))) /
           length;
}

static struct solid_ball ball_round(const struct solid_box *box)
{
    return (struct solid_ball){box->centre, vec3_norm(box->half_size)};
}

// The widest gap on the fifteen axes that can separate two boxes, or that of a ball round either.
double box_box_gap(const struct solid_box *a, const struct solid_box *b, double enough)
{
    double gap = bounds_gap(&a->bounds, &b->bounds);
    if (gap < enough)
        gap = fmax(gap, fmax(ball_box_gap(ball_round(a), b), ball_box_gap(ball_round(b), a)));
    for (int i = 0; i < 3 && gap < enough; i++) {
        gap = fmax(gap, fmax(gap_along(a, b, a->axes[i]), gap_along(a, b, b->axes[i])));
        for (int k = 0; k < 3; k++)
            gap = fmax(gap, gap_along(a, b, vec3_cross(a->axes[i], b->axes[k])));
    }
    return gap;
}
