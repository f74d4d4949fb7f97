#include "motherlab/body/child.h"

// Below this the cross product of two edges is rounding error, and a face's normal decides.
static constexpr double PARALLEL_SINE = 1e-6;

struct solid {
    struct vec3 axes[3];
    struct vec3 half_size;
};

static struct solid solid_of(const struct box *box)
{
    struct solid solid = {.half_size = box->half_size};
    for (int i = 0; i < 3; i++)
        solid.axes[i] = transform_axis(box->pose, i);
    return solid;
}

// How far the solid reaches from its centre along a unit direction.
static double reach(const struct solid *solid, struct vec3 direction)
{
    return solid->half_size.x * fabs(vec3_dot(solid->axes[0], direction)) +
           solid->half_size.y * fabs(vec3_dot(solid->axes[1], direction)) +
           solid->half_size.z * fabs(vec3_dot(solid->axes[2], direction));
}

static double overlap_along(const struct solid *a, const struct solid *b, struct vec3 apart,
                            struct vec3 direction)
{
    return reach(a, direction) + reach(b, direction) - fabs(vec3_dot(apart, direction));
}

// Two boxes are apart exactly when a face's normal, or the cross product of two edges, parts them.
double box_overlap(const struct box *a, const struct box *b)
{
    const struct vec3 apart = vec3_sub(b->pose.t, a->pose.t);
    const struct solid first = solid_of(a);
    const struct solid second = solid_of(b);
    double least = INFINITY;

    for (int i = 0; i < 3; i++) {
        least = fmin(least, overlap_along(&first, &second, apart, first.axes[i]));
        least = fmin(least, overlap_along(&first, &second, apart, second.axes[i]));
    }
    for (int i = 0; i < 9 && least > 0; i++) {
        const struct vec3 across = vec3_cross(first.axes[i / 3], second.axes[i % 3]);
        if (vec3_norm(across) > PARALLEL_SINE)
            least = fmin(least, overlap_along(&first, &second, apart, vec3_unit(across)));
    }
    return least;
}

double box_bottom(const struct box *box)
{
    const struct solid solid = solid_of(box);
    return box->pose.t.z - reach(&solid, (struct vec3){0, 0, 1});
}
