// Levenberg-Marquardt on normal equations that the caller adds up.
//
// GSL's solvers want the whole Jacobian and plain vectors. Here each residual depends on few
// parameters, and a state holds rotations, which a step turns and does not add to.
#ifndef MOTHERLAB_VISION_LEAST_SQUARES_H
#define MOTHERLAB_VISION_LEAST_SQUARES_H

#include <stddef.h>

#include "motherlab/base/transform.h"

// A pose's parameters: a shift, then a small turn about its own origin, both in the outer frame.
enum { POSE_PARAMETERS = 6 };

struct normal_equations {
    size_t size;
    double *matrix;   // J'J, of which only the lower triangle is kept
    double *gradient; // J'r
    double cost;      // r'r
};

struct least_squares {
    size_t parameters;
    size_t state_size; // in bytes
    // Adds every residual of a state to zeroed equations.
    void (*measure)(struct normal_equations *equations, const void *state, const void *context);
    void (*move)(void *state, const double *step, const void *context);
    const void *context;
};

// `slopes` are the residual's derivatives by the parameters at `indices`, which must rise.
static inline void normal_equations_add(struct normal_equations *equations, double residual,
                                        const double *slopes, const size_t *indices, size_t count)
{
    equations->cost += residual * residual;
    for (size_t i = 0; i < count; i++) {
        double *row = equations->matrix + indices[i] * equations->size;
        equations->gradient[indices[i]] += slopes[i] * residual;
        for (size_t j = 0; j <= i; j++)
            row[indices[j]] += slopes[i] * slopes[j];
    }
}

// Improves `state` and returns its sum of squares. Unless `covariance` is null it gets the inverse
// of J'J, which is the parameters' covariance if the residuals have unit variance.
double least_squares_solve(void *state, double *covariance, const struct least_squares *problem);

struct transform pose_move(struct transform pose, const double step[POSE_PARAMETERS]);

// The derivatives by a pose's parameters of a value that depends on one of its points. `lever` runs
// from its origin to the point, and `gradient` is the value's; both are in the outer frame.
static inline void pose_slopes(double slopes[POSE_PARAMETERS], struct vec3 lever,
                               struct vec3 gradient)
{
    struct vec3 turn = vec3_cross(lever, gradient);
    slopes[0] = gradient.x;
    slopes[1] = gradient.y;
    slopes[2] = gradient.z;
    slopes[3] = turn.x;
    slopes[4] = turn.y;
    slopes[5] = turn.z;
}

#endif
