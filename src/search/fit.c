#include "fit.h"

#include <glib.h>
#include <gsl/gsl_multimin.h>
#include <math.h>

// A log-normal prior.
struct prior {
    double median;
    double spread; // the deviation of the logarithm
};

// Lengths are shares of an ordered axis, and multiples of the step between two categories. A body's
// parameters have the longer ones because its own term of the kernel takes up what is sudden.
static const struct prior control_length = {0.55, 0.6};
static const struct prior body_length = {1.1, 0.6};
static const struct prior category_length = {0.9, 0.7};

// Variances are shares of that of all trials.
static const struct prior term_variance[KERNEL_TERMS] = {
    [KERNEL_SHARED] = {1, 1},
    [KERNEL_BODY] = {0.12, 1.3},
    [KERNEL_BUILD] = {0.01, 1.5},
    [KERNEL_ROUGH] = {0.003, 1.5},
};
static const struct prior noise_variance = {0.1, 2};
static constexpr double mean_variance = 0.1; // of the normal prior on the constant mean

// No value strays more than this many deviations from its median, which puts a floor under the
// noise.
static constexpr double farthest = 6;

// The minimizer stops where the gradient is this flat, about half a deviation from the peak.
static constexpr double flat_gradient = 0.5;
enum { MOST_ITERATIONS = 20 };

enum { MOST_UNKNOWNS = SPACE_MAX_PARAMETERS + KERNEL_TERMS + 1 };

// The minimizer works on each unknown's logarithm, in deviations from its median.
struct unknown {
    double *value;
    const double *slope; // of the log likelihood, by the value's logarithm
    struct prior prior;
};

struct problem {
    const struct fit_data *data;
    struct unknown unknowns[MOST_UNKNOWNS];
    size_t count;
    struct fit fit;
    struct kernel_gradient by_kernel;
    double by_noise;
    struct gp *gp;
    double factored_at[MOST_UNKNOWNS]; // the minimizer asks for a cost and then for its gradient
};

static void add_unknown(struct problem *problem, double *value, const double *slope,
                        struct prior prior)
{
    *value = prior.median;
    problem->factored_at[problem->count] = NAN;
    problem->unknowns[problem->count++] = (struct unknown){value, slope, prior};
}

static void add_term(struct problem *problem, enum kernel_term term)
{
    add_unknown(problem, &problem->fit.kernel.variance[term], &problem->by_kernel.variance[term],
                term_variance[term]);
}

static size_t searched_axes(const struct space *space)
{
    size_t count = 0;
    for (size_t axis = 0; axis < space->count; axis++) {
        count += space->parameters[axis].levels > 1;
    }
    return count;
}

// In levels.
static struct prior length_prior(const struct space *space, size_t axis)
{
    const struct parameter *parameter = &space->parameters[axis];
    struct prior prior = category_length;
    if (parameter->choices == nullptr) {
        prior = axis < space->morphology_count ? body_length : control_length;
        prior.median = fmax(prior.median * (double)(parameter->levels - 1), 1);
    }
    // Distances grow with the root of the number of axes, and so must the lengths expected.
    const double usual_axes = 5;
    prior.median *= sqrt(fmax(1, (double)searched_axes(space) / usual_axes));
    return prior;
}

static void pose(struct problem *problem, const struct fit_data *data)
{
    const struct space *space = data->space;
    *problem = (struct problem){.data = data, .fit.kernel = kernel_for_space(space)};
    for (size_t axis = 0; axis < space->count; axis++) {
        if (space->parameters[axis].levels > 1) {
            add_unknown(problem, &problem->fit.kernel.length[axis],
                        &problem->by_kernel.length[axis], length_prior(space, axis));
        }
    }
    add_term(problem, KERNEL_SHARED);
    add_term(problem, KERNEL_ROUGH);
    if (data->by_body && space_body_count(space) > 1) {
        add_term(problem, KERNEL_BODY);
        add_term(problem, KERNEL_BUILD);
    }
    add_unknown(problem, &problem->fit.noise, &problem->by_noise, noise_variance);
}

double fit_noise(const struct fit *fit, const struct fit_row *row)
{
    return fit->noise * row->noise_share + row->known_noise;
}

static void refactor(struct gp *gp, const struct fit *fit, const struct fit_data *data)
{
    gp->kernel = fit->kernel;
    gp->points.count = 0;
    for (size_t i = 0; i < data->count; i++) {
        const struct fit_row *row = &data->rows[i];
        gp_add(gp, &row->design, row->value, fit_noise(fit, row));
    }
    gp_factor(gp);
    gp_estimate_mean(gp, mean_variance);
}

struct gp *fit_posterior(const struct fit *fit, const struct fit_data *data, size_t spare)
{
    struct gp *gp = gp_new(&fit->kernel, data->count + spare);
    refactor(gp, fit, data);
    return gp;
}

// Returns whether any value changed.
static bool set_values(struct problem *problem, const gsl_vector *x)
{
    bool changed = false;
    for (size_t i = 0; i < problem->count; i++) {
        const struct unknown *unknown = &problem->unknowns[i];
        const double at = fmin(fmax(gsl_vector_get(x, i), -farthest), farthest);
        changed |= at != problem->factored_at[i];
        problem->factored_at[i] = at;
        *unknown->value = unknown->prior.median * exp(unknown->prior.spread * at);
    }
    return changed;
}

// The negative log posterior.
static double cost(const gsl_vector *x, void *context)
{
    struct problem *problem = context;
    const struct fit_data *data = problem->data;
    if (set_values(problem, x)) {
        refactor(problem->gp, &problem->fit, data);
    }
    const double noise = problem->fit.noise;
    double twice = data->scatter / noise + data->scatter_freedom * log(noise) +
                   problem->gp->mean * problem->gp->mean / mean_variance;
    for (size_t i = 0; i < problem->count; i++) {
        twice += gsl_pow_2(gsl_vector_get(x, i));
    }
    return twice / 2 - gp_log_likelihood(problem->gp);
}

static void cost_and_gradient(const gsl_vector *x, void *context, double *value,
                              gsl_vector *gradient)
{
    struct problem *problem = context;
    const struct fit_data *data = problem->data;
    *value = cost(x, context);

    g_autofree double *by_row = g_new(double, data->count);
    gp_gradient(&problem->by_kernel, by_row, problem->gp);
    problem->by_noise = (data->scatter / problem->fit.noise - data->scatter_freedom) / 2;
    for (size_t i = 0; i < data->count; i++) {
        problem->by_noise += by_row[i] * problem->fit.noise * data->rows[i].noise_share;
    }
    for (size_t i = 0; i < problem->count; i++) {
        const struct unknown *unknown = &problem->unknowns[i];
        const double at = gsl_vector_get(x, i);
        const double slope = fabs(at) < farthest ? *unknown->slope * unknown->prior.spread : 0;
        gsl_vector_set(gradient, i, at - slope);
    }
}

static void gradient_alone(const gsl_vector *x, void *context, gsl_vector *gradient)
{
    double value = 0;
    cost_and_gradient(x, context, &value, gradient);
}

struct fit fit_hyperparameters(const struct fit_data *data)
{
    const double first_step = 1;
    const double line_tolerance = 0.9; // a rough line search suits BFGS
    struct problem problem;
    pose(&problem, data);
    problem.gp = gp_new(&problem.fit.kernel, data->count);

    gsl_multimin_function_fdf function = {cost, gradient_alone, cost_and_gradient, problem.count,
                                          &problem};
    gsl_multimin_fdfminimizer *minimizer =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, problem.count);
    gsl_vector *medians = gsl_vector_calloc(problem.count);
    gsl_multimin_fdfminimizer_set(minimizer, &function, medians, first_step, line_tolerance);
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        if (gsl_multimin_test_gradient(minimizer->gradient, flat_gradient) == GSL_SUCCESS ||
            gsl_multimin_fdfminimizer_iterate(minimizer) != GSL_SUCCESS) {
            break;
        }
    }
    set_values(&problem, minimizer->x);

    gsl_vector_free(medians);
    gsl_multimin_fdfminimizer_free(minimizer);
    gp_free(problem.gp);
    return problem.fit;
}
