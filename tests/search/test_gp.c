#include "acquisition.h"
#include "expected.h"
#include "motherlab/base/random.h"
#include "simulation.h"
#include "support.h"

#define assert_close(value, expected, tolerance)                                                   \
    assert_near(value, expected, (tolerance) * fmax(1, fabs(expected)))

static void check_gradient(const struct gp *gp, const json_t *example, const json_t *expected,
                           double tolerance)
{
    struct kernel_gradient by_kernel;
    g_autofree double *by_noise = g_new(double, gp->points.count);
    gp_gradient(&by_kernel, by_noise, gp);

    const size_t lengths = json_array_size(json_object_get(example, "length_scales"));
    double gradient[SPACE_MAX_PARAMETERS + 2] = {by_kernel.variance[KERNEL_SHARED]};
    for (size_t axis = 0; axis < gp->kernel.axes; axis++) {
        gradient[1 + axis % lengths] += by_kernel.length[axis];
    }
    for (size_t i = 0; i < gp->points.count; i++) {
        gradient[1 + lengths] += by_noise[i] * number_of(example, "noise_variance");
    }
    for (size_t i = 0; i < lengths + 2; i++) {
        assert_close(gradient[i], item_of(expected, "lml_gradient", i), tolerance);
    }
}

static void check_posterior(const struct gp *gp, const json_t *example, const json_t *expected,
                            double tolerance)
{
    struct gp_block *block = gp_block_new(gp);
    load_points(&block->points, json_object_get(example, "query"));
    gp_predict(block, gp, nullptr);
    for (size_t i = 0; i < block->points.count; i++) {
        const double sd = sqrt(block->variance[i]);
        const double gain = block->mean[i] - number_of(example, "best") - number_of(example, "xi");
        assert_close(block->mean[i], item_of(expected, "mean", i), tolerance);
        assert_close(sd, item_of(expected, "std", i), tolerance);
        if (expected == example) {
            const double log_ei = acquisition_log(SEARCH_EI, gain, sd);
            assert_close(log_ei, item_of(example, "log_ei", i), tolerance);
            assert_close(exp(log_ei), item_of(example, "ei", i), tolerance);
            assert_close(exp(acquisition_log(SEARCH_PI, gain, sd)), item_of(example, "pi", i),
                         tolerance);
        }
    }
    gp_block_free(block);
}

static void agrees_with_scikit_learn(void **state)
{
    json_t *cases = expected_cases("gp.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *example = json_array_get(cases, i);
        const json_t *precise = json_object_get(example, "precise");
        const json_t *expected = precise ? precise : example;
        const double tolerance = precise ? 10 * number_of(example, "error_vs_60_digits") : 1e-10;
        struct gp *gp = expected_gp(example);
        assert_true(gp->jitter == 0);
        assert_close(gp_log_likelihood(gp), number_of(expected, "lml"), tolerance);
        check_gradient(gp, example, expected, tolerance);
        check_posterior(gp, example, expected, tolerance);
        gp_free(gp);
    }
    json_decref(cases);
}

static void acquisitions_agree_with_mpmath(void **state)
{
    json_t *cases = expected_cases("acquisition.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *example = json_array_get(cases, i);
        const double gain =
            number_of(example, "mean") - number_of(example, "best") - number_of(example, "xi");
        const double sd = number_of(example, "std");
        assert_close(acquisition_log(SEARCH_EI, gain, sd), number_of(example, "log_ei"), 1e-10);
        assert_close(acquisition_log(SEARCH_PI, gain, sd), number_of(example, "log_pi"), 1e-10);
    }
    json_decref(cases);
}

static double slope_by(struct gp *gp, double *value)
{
    const double step = 1e-5;
    const double original = *value;
    double likelihoods[2];
    for (int side = 0; side < 2; side++) {
        *value = original * exp(side ? step : -step);
        gp_factor(gp);
        likelihoods[side] = gp_log_likelihood(gp);
    }
    *value = original;
    return (likelihoods[1] - likelihoods[0]) / (2 * step);
}

static void gradient_of_every_term_matches_differences(void **state)
{
    const struct space space = SPACE(2, -3, 2, 5, -4);
    for (uint64_t seed = 0; seed < 10; seed++) {
        gsl_rng *rng = random_stream(seed, "gradient", 0);
        struct gp *gp = random_gp(&space, 37, rng);
        struct kernel_gradient gradient;
        double by_noise[37];
        gp_gradient(&gradient, by_noise, gp);
        for (size_t axis = 0; axis < space.count; axis++) {
            assert_close(slope_by(gp, &gp->kernel.length[axis]), gradient.length[axis], 1e-4);
        }
        for (size_t term = 0; term < KERNEL_TERMS; term++) {
            assert_close(slope_by(gp, &gp->kernel.variance[term]), gradient.variance[term], 1e-4);
        }
        gp_free(gp);
        gsl_rng_free(rng);
    }
}

static void extending_equals_factoring_afresh(void **state)
{
    const struct space space = SPACE(1, -3, 6, 6);
    for (uint64_t seed = 0; seed < 10; seed++) {
        gsl_rng *rng = random_stream(seed, "extend", 0);
        struct gp *gp = random_gp(&space, 14, rng);
        const double before = gp_log_likelihood(gp);
        for (int i = 0; i < 8; i++) {
            const struct design design = space_random_design(&space, rng);
            gp_extend(gp, &design, gsl_rng_uniform(rng), 0.1);
        }
        const double extended = gp_log_likelihood(gp);
        const double mean = gp_row_mean(gp, 3);
        gp_factor(gp);
        assert_close(extended, gp_log_likelihood(gp), 1e-9);
        assert_close(mean, gp_row_mean(gp, 3), 1e-9);
        gp_truncate(gp, 14);
        assert_close(gp_log_likelihood(gp), before, 1e-9);
        gp_free(gp);
        gsl_rng_free(rng);
    }
}

static void categories_have_no_order(void **state)
{
    const struct space space = SPACE(0, -5);
    struct kernel kernel = kernel_for_space(&space);
    kernel.variance[KERNEL_SHARED] = 1;
    struct gp *gp = gp_new(&kernel, 1);
    gp_add(gp, &(struct design){{}}, 1, 0.1);
    gp_factor(gp);
    struct gp_block *block = gp_block_new(gp);
    gp_block_load(block, gp, (struct design[]){{{}}, {{1}}, {{4}}}, 3);
    gp_predict(block, gp, nullptr);
    assert_true(block->mean[0] > block->mean[1] && block->mean[1] == block->mean[2]);
    gp_block_free(block);
    gp_free(gp);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_scikit_learn),
        cmocka_unit_test(acquisitions_agree_with_mpmath),
        cmocka_unit_test(gradient_of_every_term_matches_differences),
        cmocka_unit_test(extending_equals_factoring_afresh),
        cmocka_unit_test(categories_have_no_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
