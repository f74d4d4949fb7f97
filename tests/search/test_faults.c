// Faults that users have reported of other Bayesian optimizers, each with its public report.
#include "acquisition.h"
#include "simulation.h"
#include "support.h"

static const enum search_strategy modelled[] = {SEARCH_ADAPTIVE, SEARCH_PAPER};

static double bowl(const struct design *design)
{
    return pow(design->level[0] - 3, 2) + pow(design->level[1] - 1, 2);
}

// https://github.com/scikit-optimize/scikit-optimize/issues/669
static void repeats_are_deliberate_and_an_exhausted_grid_is_reported(void **state)
{
    for (size_t s = 0; s < G_N_ELEMENTS(modelled); s++) {
        struct simulation run = {.space = SPACE(0, 5, 5),
                                 .settings = {.strategy = modelled[s], .trials = 1},
                                 .truth = bowl,
                                 .budget = 30};
        simulate(&run);
        for (size_t i = 0; i < run.batches->len; i++) {
            assert_int_equal(batch_repeats(&run, i),
                             batch_at(&run, i)->reason == SEARCH_REASON_REPEAT);
        }
        if (modelled[s] == SEARCH_PAPER) {
            assert_int_equal(run.batches->len, 25);
            assert_int_equal(run.status, SEARCH_EXHAUSTED);
        }
        assert_true(bowl(&run.best.design) == 0);
        simulation_clear(&run);
    }
}

static double cliff(const struct design *design)
{
    const int sum = design->level[0] + design->level[1];
    return sum > 34 ? NAN : (double)sum;
}

// https://github.com/facebook/Ax/issues/2574
static void design_failures_are_avoided(void **state)
{
    for (size_t variant = 0; variant < 4; variant++) {
        int failures = 0;
        for (uint64_t seed = 0; seed < 10; seed++) {
            struct simulation run = {
                .space = SPACE(0, 21, 21),
                .settings = {modelled[variant % 2], .seed = seed, .maximize = true, .trials = 1},
                .truth = cliff,
                .failure_fitness = variant / 2 ? -1000 : 0,
                .budget = 30};
            simulate(&run);
            for (size_t i = 0; i < run.batches->len; i++) {
                const bool failed = isnan(cliff(&batch_at(&run, i)->design));
                assert_false(failed && batch_repeats(&run, i));
                failures += failed * batch_at(&run, i)->trials;
            }
            assert_between(cliff(&run.best.design), 32, 34);
            simulation_clear(&run);
        }
        assert_between(failures / 10.0, 0, 6);
    }
}

static double always_falls(const struct design *design)
{
    return NAN;
}

static double one_stands(const struct design *design)
{
    return design->level[0] == 2 ? 500 : NAN;
}

static void a_design_that_has_only_failed_is_never_the_best(void **state)
{
    for (enum search_strategy strategy = 0; strategy <= SEARCH_RANDOM; strategy++) {
        struct simulation run = {.space = SPACE(0, 4),
                                 .settings = {strategy, .trials = 6, .confirm = 6},
                                 .truth = always_falls,
                                 .failure_fitness = 300,
                                 .budget = 60};
        struct simulation other = run;
        simulate(&run);
        assert_false(run.has_best);
        simulation_clear(&run);

        // Not even where a failure is scored better than the one success.
        other.truth = one_stands;
        simulate(&other);
        assert_true(other.has_best);
        assert_int_equal(other.best.design.level[0], 2);
        simulation_clear(&other);
    }
}

static void fresh_trials_that_all_fail_confirm_nothing(void **state)
{
    struct simulation run = {.space = SPACE(0, 4), .settings = {.confirm = 6}};
    simulation_observe(&run, (struct observation){{{1}}, .fitness = 20});
    for (int i = 0; i < 6; i++) {
        simulation_observe(
            &run,
            (struct observation){{{1}}, SEARCH_PURPOSE_CONFIRM, .failed = true, .fitness = 300});
    }
    simulate(&run);
    assert_false(run.best.confirmed);
    assert_near(run.best.mean, 260, 1e-9);
    simulation_clear(&run);
}

static double ripples(const struct design *design)
{
    return sin(design->level[0]) + cos(0.3 * design->level[1]) * sin(0.4 * design->level[2]);
}

static void check_restarts(struct simulation unbroken, size_t least_batches)
{
    struct simulation restarted = unbroken;
    restarted.restarts = true;
    simulate(&unbroken);
    simulate(&restarted);
    assert_int_equal(restarted.batches->len, unbroken.batches->len);
    assert_true(unbroken.batches->len >= least_batches);
    for (size_t i = 0; i < unbroken.batches->len; i++) {
        const struct search_batch *expected = batch_at(&unbroken, i);
        const struct search_batch *batch = batch_at(&restarted, i);
        assert_true(design_equal(&batch->design, &expected->design));
        assert_int_equal(batch->trials, expected->trials);
        assert_memory_equal(&batch->predicted_mean, &expected->predicted_mean, sizeof(double));
    }
    assert_true(restarted.best.low == unbroken.best.low);
    simulation_clear(&unbroken);
    simulation_clear(&restarted);
}

// https://github.com/scikit-optimize/scikit-optimize/issues/997
static void a_restart_at_every_step_changes_nothing(void **state)
{
    struct simulation run = {.space = SPACE(1, -4, 40, 40),
                             .settings = {.seed = 7, .trials = 3, .confirm = 6},
                             .truth = ripples,
                             .noise = 0.5,
                             .budget = 150,
                             .build_seconds = 5};
    for (; run.settings.strategy <= SEARCH_RANDOM; run.settings.strategy++) {
        check_restarts(run, 16);
    }
    // Past 100 batches, a scan builds on what the earlier ones found.
    run.space = SPACE(1, -4, 20, 20);
    run.settings.strategy = SEARCH_PAPER;
    run.budget = 140 * 8;
    check_restarts(run, 140);
}

static double constant(const struct design *design)
{
    return 2;
}

// https://github.com/bayesian-optimization/BayesianOptimization/issues/255
static void constant_outcomes_lead_to_unvisited_designs(void **state)
{
    for (size_t s = 0; s < G_N_ELEMENTS(modelled); s++) {
        struct simulation run = {.space = SPACE(0, 21, 21),
                                 .settings = {modelled[s], .trials = 1},
                                 .truth = constant,
                                 .budget = 20};
        simulate(&run);
        assert_int_equal(run.batches->len, 20);
        for (size_t i = 0; i < run.batches->len; i++) {
            assert_false(batch_repeats(&run, i));
        }
        assert_near(run.best.mean, 2, 1e-9);
        assert_between(run.best.low, 1, 2);
        simulation_clear(&run);
    }
}

// https://github.com/bayesian-optimization/BayesianOptimization/issues/243
static void the_smallest_histories_give_a_suggestion(void **state)
{
    for (size_t s = 0; s < G_N_ELEMENTS(modelled); s++) {
        for (size_t budget = 1; budget <= 3; budget++) {
            struct simulation run = {.space = SPACE(0, 11, 3),
                                     .settings = {modelled[s], .trials = 1},
                                     .truth = bowl,
                                     .budget = (double)budget};
            simulate(&run);
            assert_int_equal(run.batches->len, budget);
            assert_true(run.has_best);
            assert_between(run.best.mean, run.best.low, run.best.high);
            simulation_clear(&run);
        }
    }
}

// https://github.com/bayesian-optimization/BayesianOptimization/issues/180
static void a_nan_stays_out_of_the_model(void **state)
{
    for (size_t s = 0; s < G_N_ELEMENTS(modelled); s++) {
        struct simulation run = {
            .space = SPACE(0, 11, 3), .settings = {modelled[s], .trials = 1}, .truth = bowl};
        simulation_observe(&run, (struct observation){{{2}}, .fitness = 2});
        simulation_observe(&run, (struct observation){{{5}}, .fitness = NAN});
        simulation_observe(&run, (struct observation){{{6}}, .fitness = -INFINITY});
        simulation_observe(&run, (struct observation){{{7}}, .fitness = 17});
        simulate(&run);
        assert_int_equal(run.best.design.level[0], 2);
        run.budget = 20;
        simulate(&run);
        assert_true(bowl(&run.best.design) == 0);
        simulation_clear(&run);
    }
}

static struct gp *unit_gp(size_t capacity)
{
    return gp_new(&(struct kernel){.axes = 1, .length = {1}, .variance = {1}}, capacity);
}

// https://github.com/facebook/Ax/issues/384
static void a_singular_covariance_gets_bounded_jitter(void **state)
{
    struct gp *gp = unit_gp(3);
    gp_add(gp, &(struct design){{}}, 1, 0);
    gp_add(gp, &(struct design){{}}, 1.2, 0);
    gp_add(gp, &(struct design){{1}}, 0, 0);
    gp_factor(gp);
    assert_between(gp->jitter, 1e-15, 1e-9);
    assert_near(gp_row_mean(gp, 0), 1.1, 1e-3);
    gp_free(gp);

    // The search pools the repeats and keeps a floor under the noise, so it needs none.
    struct simulation run = {.space = SPACE(0, 9, 2), .truth = bowl, .budget = 12};
    simulation_observe(&run, (struct observation){{{}}, .fitness = 10});
    simulation_observe(&run, (struct observation){{{}}, .fitness = 10});
    simulate(&run);
    for (size_t i = 0; i < run.batches->len; i++) {
        assert_true(batch_at(&run, i)->jitter == 0);
    }
    simulation_clear(&run);
}

// https://github.com/GPflow/GPflowOpt/issues/89
static void hopeless_designs_are_still_ranked(void **state)
{
    assert_near(acquisition_log(SEARCH_EI, -40, 1), -808.2986, 1e-4);
    assert_near(acquisition_log(SEARCH_EI, -100, 1), -5010.1296, 1e-4);
    assert_true(acquisition_log(SEARCH_PI, -40, 1) > acquisition_log(SEARCH_PI, -100, 1));
}

// https://github.com/bayesian-optimization/BayesianOptimization/issues/516
static void a_zero_deviation_gives_no_nan(void **state)
{
    struct gp *gp = unit_gp(1);
    gp_add(gp, &(struct design){{}}, 1, 0);
    gp_factor(gp);
    struct gp_reference *observed = gp_reference_new(gp, &(struct design){{}});
    assert_true(observed->variance == 0);
    gp_reference_free(observed);
    gp_free(gp);

    for (enum search_acquisition kind = SEARCH_EI; kind <= SEARCH_PI; kind++) {
        assert_true(acquisition_log(kind, 0, 0) == -INFINITY);
        assert_true(acquisition_log(kind, -1, 0) == -INFINITY);
    }
    assert_near(acquisition_log(SEARCH_EI, 2, 0), log(2), 1e-15);
    assert_true(acquisition_log(SEARCH_PI, 2, 0) == 0);
}

// https://github.com/bayesian-optimization/BayesianOptimization/issues/271
static void the_luckiest_reading_does_not_win(void **state)
{
    struct gp *gp = unit_gp(2);
    gp_add(gp, &(struct design){{}}, 3, 4);
    gp_add(gp, &(struct design){{99}}, 2, 4.0 / 50);
    gp_factor(gp);
    assert_near(gp_row_mean(gp, 0), 0.60, 0.005);
    assert_near(gp_row_mean(gp, 1), 1.85, 0.005);
    gp_free(gp);

    for (size_t s = 0; s < G_N_ELEMENTS(modelled); s++) {
        struct simulation run = {.space = SPACE(0, -12),
                                 .settings = {modelled[s], .maximize = true, .trials = 1}};
        simulation_observe(&run, (struct observation){{{}}, .fitness = 3});
        for (uint16_t level = 1; level < 12; level++) {
            for (int i = 0; i < 50; i++) {
                const double fitness = (level == 1 ? 2 : level % 3 - 1) + (i % 2 ? 2 : -2);
                simulation_observe(&run, (struct observation){{{level}}, .fitness = fitness});
            }
        }
        simulate(&run);
        assert_int_equal(run.best.design.level[0], 1);
        simulation_clear(&run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_are_deliberate_and_an_exhausted_grid_is_reported),
        cmocka_unit_test(design_failures_are_avoided),
        cmocka_unit_test(a_design_that_has_only_failed_is_never_the_best),
        cmocka_unit_test(fresh_trials_that_all_fail_confirm_nothing),
        cmocka_unit_test(a_restart_at_every_step_changes_nothing),
        cmocka_unit_test(constant_outcomes_lead_to_unvisited_designs),
        cmocka_unit_test(the_smallest_histories_give_a_suggestion),
        cmocka_unit_test(a_nan_stays_out_of_the_model),
        cmocka_unit_test(a_singular_covariance_gets_bounded_jitter),
        cmocka_unit_test(hopeless_designs_are_still_ranked),
        cmocka_unit_test(a_zero_deviation_gives_no_nan),
        cmocka_unit_test(the_luckiest_reading_does_not_win),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
