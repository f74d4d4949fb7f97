#include "kernel.h"

#include <glib.h>
#include <math.h>

#include "motherlab/base/vectorized.h"

#define INLINE [[gnu::always_inline]] static inline
#define FOR_LANES(lane) _Pragma("omp simd") for (size_t lane = 0; (lane) < KERNEL_LANES; (lane)++)

struct points points_new(size_t axes, size_t capacity)
{
    const size_t stride = kernel_padded(capacity);
    return (struct points){.stride = stride, .coordinates = g_new0(double, axes *stride + 1)};
}

void points_append(struct points *points, size_t axes, const struct design *design)
{
    for (size_t axis = 0; axis < axes; axis++) {
        points->coordinates[axis * points->stride + points->count] = design->level[axis];
    }
    points->count++;
}

struct kernel kernel_for_space(const struct space *space)
{
    struct kernel kernel = {.axes = space->count, .body_axes = space->morphology_count};
    for (size_t axis = 0; axis < space->count; axis++) {
        kernel.categorical[axis] = space->parameters[axis].choices != nullptr;
        kernel.length[axis] = 1;
    }
    return kernel;
}

double kernel_variance(const struct kernel *kernel)
{
    double sum = 0;
    for (size_t term = 0; term < KERNEL_TERMS; term++) {
        sum += kernel->variance[term];
    }
    return sum;
}

// exp(-r) for r >= 0, to a relative 1e-14. It stands in for libm's so that it can be inlined into
// the vector loops. With -r = k ln 2 + f, the power of two is written into the exponent's bits and
// exp(f) is its Taylor series.
INLINE double decay(double r)
{
    const double largest = 200;    // beyond this, products of covariances would be subnormal
    const double round = 0x1.8p52; // adding this leaves the nearest integer in the low bits
    const int mantissa_bits = 52;
    const uint64_t exponent_bias = 1023;

    const double x = r < largest ? -r : -largest;
    const double shifted = x * (1 / G_LN2) + round;
    const double f = x - (shifted - round) * G_LN2;
    const double f2 = f * f;
    const double f4 = f2 * f2;
    const double low = (1 + f) + f2 * (1. / 2 + f * (1. / 6));
    const double middle = (1. / 24 + f * (1. / 120)) + f2 * (1. / 720 + f * (1. / 5040));
    const double high =
        (1. / 40320 + f * (1. / 362880)) + f2 * (1. / 3628800 + f * (1. / 39916800));

    union {
        double value;
        uint64_t bits;
    } power = {.value = shifted};
    power.bits = (power.bits + exponent_bias) << mantissa_bits;
    return (low + f4 * (middle + f4 * high)) * power.value;
}

// One point, with what each axis needs to measure distances from it.
struct origin {
    double at[SPACE_MAX_PARAMETERS];
    double weight[SPACE_MAX_PARAMETERS];
    double farthest[SPACE_MAX_PARAMETERS]; // the largest squared difference that counts
};

INLINE void weigh_axes(struct origin *origin, const struct kernel *kernel)
{
    for (size_t axis = 0; axis < kernel->axes; axis++) {
        origin->weight[axis] = 5 / (kernel->length[axis] * kernel->length[axis]);
        origin->farthest[axis] = kernel->categorical[axis] ? 1 : INFINITY;
    }
}

INLINE void move_origin(struct origin *origin, size_t axes, const struct points *points,
                        size_t index)
{
    for (size_t axis = 0; axis < axes; axis++) {
        origin->at[axis] = points->coordinates[axis * points->stride + index];
    }
}

INLINE double axis_square(const struct origin *origin, size_t axis, double coordinate)
{
    const double difference = coordinate - origin->at[axis];
    const double square = difference * difference;
    const double farthest = origin->farthest[axis];
    return (square < farthest ? square : farthest) * origin->weight[axis];
}

// The squared distance r^2 to KERNEL_LANES points, and the part of it that the body makes.
struct squares {
    double all[KERNEL_LANES], body[KERNEL_LANES];
};

INLINE void measure(struct squares *squares, const struct kernel *kernel,
                    const struct origin *origin, const struct points *points, size_t first)
{
    const double *coordinates = points->coordinates + first;
    FOR_LANES(lane)
    {
        squares->body[lane] = 0;
    }
    for (size_t axis = 0; axis < kernel->body_axes; axis++, coordinates += points->stride) {
        FOR_LANES(lane)
        {
            squares->body[lane] += axis_square(origin, axis, coordinates[lane]);
        }
    }
    FOR_LANES(lane)
    {
        squares->all[lane] = squares->body[lane];
    }
    for (size_t axis = kernel->body_axes; axis < kernel->axes;
         axis++, coordinates += points->stride) {
        FOR_LANES(lane)
        {
            squares->all[lane] += axis_square(origin, axis, coordinates[lane]);
        }
    }
}

INLINE double covariance(const double variance[KERNEL_TERMS], double square, double body_square)
{
    const double r = sqrt(square);
    const double matern = (1 + r + square * (1. / 3)) * decay(r);
    const double own = variance[KERNEL_BODY] * matern + variance[KERNEL_BUILD];
    const double rough = variance[KERNEL_ROUGH];
    return variance[KERNEL_SHARED] * matern + (body_square == 0 ? own : 0) +
           (square == 0 ? rough : 0);
}

VECTORIZED void kernel_row(double *restrict result, const struct kernel *kernel,
                           const struct points *rows, size_t row, const struct points *columns,
                           size_t count)
{
    struct origin origin;
    weigh_axes(&origin, kernel);
    move_origin(&origin, kernel->axes, rows, row);
    for (size_t first = 0; first < count; first += KERNEL_LANES) {
        struct squares squares;
        measure(&squares, kernel, &origin, columns, first);
        FOR_LANES(lane)
        {
            result[first + lane] =
                covariance(kernel->variance, squares.all[lane], squares.body[lane]);
        }
    }
}

// A gradient's sums, kept apart by lane until the end.
struct lane_sums {
    double length[SPACE_MAX_PARAMETERS][KERNEL_LANES];
    double variance[KERNEL_TERMS][KERNEL_LANES];
};

INLINE void add_gradient(struct lane_sums *restrict sums, const struct kernel *kernel,
                         const struct origin *origin, const struct points *points, size_t first,
                         const double *weights)
{
    struct squares squares;
    double slope[KERNEL_LANES];
    measure(&squares, kernel, origin, points, first);
    FOR_LANES(lane)
    {
        const double weight = weights[lane];
        const double own_weight = squares.body[lane] == 0 ? weight : 0;
        const double r = sqrt(squares.all[lane]);
        const double fall = decay(r);
        const double matern = (1 + r + squares.all[lane] * (1. / 3)) * fall;
        sums->variance[KERNEL_SHARED][lane] += weight * matern;
        sums->variance[KERNEL_BODY][lane] += own_weight * matern;
        sums->variance[KERNEL_BUILD][lane] += own_weight;
        sums->variance[KERNEL_ROUGH][lane] += squares.all[lane] == 0 ? weight : 0;
        slope[lane] =
            (1 + r) * fall * (1. / 3) *
            (weight * kernel->variance[KERNEL_SHARED] + own_weight * kernel->variance[KERNEL_BODY]);
    }
    for (size_t axis = 0; axis < kernel->axes; axis++) {
        const double *coordinates = points->coordinates + axis * points->stride + first;
        FOR_LANES(lane)
        {
            sums->length[axis][lane] += slope[lane] * axis_square(origin, axis, coordinates[lane]);
        }
    }
}

static double sum_lanes(const double lanes[KERNEL_LANES])
{
    double sum = 0;
    for (size_t lane = 0; lane < KERNEL_LANES; lane++) {
        sum += lanes[lane];
    }
    return sum;
}

VECTORIZED void kernel_weighted_gradient(struct kernel_gradient *gradient,
                                         const struct kernel *kernel, const struct points *points,
                                         const double *weights, size_t stride)
{
    struct lane_sums sums = {};
    struct origin origin;
    weigh_axes(&origin, kernel);
    for (size_t row = 0; row < points->count; row++) {
        move_origin(&origin, kernel->axes, points, row);
        for (size_t first = 0; first <= row; first += KERNEL_LANES) {
            add_gradient(&sums, kernel, &origin, points, first, weights + row * stride + first);
        }
    }
    for (size_t axis = 0; axis < kernel->axes; axis++) {
        gradient->length[axis] = sum_lanes(sums.length[axis]);
    }
    for (size_t term = 0; term < KERNEL_TERMS; term++) {
        gradient->variance[term] = kernel->variance[term] * sum_lanes(sums.variance[term]);
    }
}
