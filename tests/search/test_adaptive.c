#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "motherlab/base/random.h"
#include "simulation.h"
#include "support.h"

// Each body has its own best control. The best of all is 10, at (1, 3, 9, 4).
static double peaks(const struct design *design)
{
    const uint16_t *level = design->level;
    const double height = (level[0] == 1 ? 10 : 6) - 0.5 * abs(level[1] - 3);
    return height * exp(-(pow(level[2] - 6 - 3 * level[0], 2) + pow(level[3] - 4, 2)) / 40);
}

static struct simulation on_the_peaks(uint64_t seed)
{
    return (struct simulation){.space = SPACE(2, -3, 5, 15, 15),
                               .settings = {.seed = seed, .maximize = true},
                               .truth = peaks,
                               .noise = 0.5,
                               .budget = 250,
                               .build_seconds = 15};
}

static void finds_the_best_body_and_control(void **state)
{
    for (enum search_acquisition kind = SEARCH_EI; kind <= SEARCH_PI; kind++) {
        double sum = 0;
        for (uint64_t seed = 0; seed < 5; seed++) {
            struct simulation run = on_the_peaks(seed);
            run.settings.acquisition = kind;
            simulate(&run);
            sum += peaks(&run.best.design);
            assert_near(run.spent, run.budget, 0);
            simulation_clear(&run);
        }
        assert_between(sum / 5, 9.3, 10);
    }
}

static int builds_at(double build_seconds)
{
    struct simulation run = on_the_peaks(1);
    run.build_seconds = build_seconds;
    simulate(&run);
    simulation_clear(&run);
    return run.builds;
}

static void builds_less_as_builds_cost_more(void **state)
{
    const int cheap = builds_at(1);
    assert_true(cheap > 2 * builds_at(15));
    assert_int_equal(builds_at(200), 1);
}

static void swaps_shelved_bodies_when_the_cubes_run_out(void **state)
{
    struct simulation run = on_the_peaks(2);
    run.swap_seconds = 2;
    run.most_builds = 3;
    run.settings.confirm = 10;
    simulate(&run);
    assert_int_equal(run.builds, 3);
    assert_true(run.swaps > 0 && run.best.confirmed);
    assert_between(run.spent, 0.9 * run.budget, run.budget);
    simulation_clear(&run);
}

// The fitness of each confirmation trial of the winner.
static GArray *fresh_trials(const struct simulation *run)
{
    GArray *values = g_array_new(false, false, sizeof(double));
    const struct history history = simulation_history(run);
    for (size_t i = 0; i < history.count; i++) {
        const struct observation *trial = &history.observations[i];
        if (trial->purpose == SEARCH_PURPOSE_CONFIRM &&
            design_equal(&trial->design, &run->best.design)) {
            g_array_append_val(values, trial->fitness);
        }
    }
    return values;
}

static void finalists_take_turns_and_only_fresh_trials_are_reported(void **state)
{
    struct simulation run = on_the_peaks(1);
    run.space.morphology_count = 0;
    run.settings.confirm = 10;
    simulate(&run);
    assert_int_equal(run.status, SEARCH_EXHAUSTED);
    const size_t first = run.batches->len - 30;
    assert_int_not_equal(batch_at(&run, first - 1)->reason, SEARCH_REASON_CONFIRM);
    for (size_t i = first + 1; i < run.batches->len; i++) {
        assert_int_equal(batch_at(&run, i)->reason, SEARCH_REASON_CONFIRM);
        assert_false(design_equal(&batch_at(&run, i)->design, &batch_at(&run, i - 1)->design));
    }
    g_autoptr(GArray) fresh = fresh_trials(&run);
    assert_int_equal(run.best.trials, 10);
    assert_near(run.best.mean, gsl_stats_mean((double *)fresh->data, 1, fresh->len), 1e-12);
    simulation_clear(&run);
}

static void a_larger_budget_resumes_the_search_and_confirms_again(void **state)
{
    struct simulation run = on_the_peaks(4);
    run.settings.confirm = 10;
    run.budget = 100;
    simulate(&run);
    const size_t before = run.batches->len;
    run.budget = 250;
    simulate(&run);
    assert_int_not_equal(batch_at(&run, (before + run.batches->len) / 2)->reason,
                         SEARCH_REASON_CONFIRM);
    assert_true(run.best.confirmed && run.best.trials == 10);
    simulation_clear(&run);
}

static double flat(const struct design *design)
{
    return 5;
}

// Where all designs are alike, the winner is merely the luckiest, so the interval is tried hardest.
static void the_interval_covers_the_winners_true_mean(void **state)
{
    int covered = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct simulation run = {.space = SPACE(0, -3, 4),
                                 .settings = {.seed = seed, .confirm = 5},
                                 .truth = flat,
                                 .noise = 1,
                                 .budget = 100};
        simulate(&run);
        covered += run.best.low <= 5 && 5 <= run.best.high;
        g_autoptr(GArray) fresh = fresh_trials(&run);
        const double plain = 2 * gsl_cdf_tdist_Qinv(0.025, fresh->len - 1) *
                             gsl_stats_sd((double *)fresh->data, 1, fresh->len) / sqrt(fresh->len);
        assert_between((run.best.high - run.best.low) / plain, 1, 1.5);
        simulation_clear(&run);
    }
    assert_between(covered, 180, 200);
}

static void earlier_records_guide_but_are_not_recommended(void **state)
{
    struct simulation earlier = on_the_peaks(1);
    simulate(&earlier);
    struct simulation run = on_the_peaks(2);
    run.budget = 0;
    const struct history history = simulation_history(&earlier);
    for (size_t i = 0; i < history.count; i++) {
        struct observation observation = history.observations[i];
        observation.purpose = SEARCH_PURPOSE_EARLIER;
        simulation_observe(&run, observation);
    }
    simulate(&run);
    assert_false(run.has_best);
    run.budget = 18;
    simulate(&run);
    assert_true(run.has_best);
    assert_between(peaks(&run.best.design), 9, 10);
    simulation_clear(&run);
    simulation_clear(&earlier);
}

static double table(const struct design *design)
{
    static const double effects[3][6] = {
        {0, 3, 1, 2, 0.5, 1}, {1, 0, 0.2, 2.5, 1, 0}, {2, 0, 1, 0, 0.3, 0.1}};
    return exp(0.5 * (effects[0][design->level[0]] + effects[1][design->level[1]] +
                      effects[2][design->level[2]]));
}

static void solves_a_skewed_table_of_categories(void **state)
{
    for (size_t morphology = 0; morphology <= 3; morphology++) {
        struct simulation run = {.space = SPACE(morphology, -6, -6, -6),
                                 .settings = {.seed = morphology, .maximize = true},
                                 .truth = table,
                                 .budget = morphology == 0 ? 40 : 150,
                                 .build_seconds = morphology == 0 ? 0 : 2};
        simulate(&run);
        assert_true(design_equal(&run.best.design, &(struct design){{1, 3, 0}}));
        simulation_clear(&run);
    }
}

// Along the first axis designs get better, and from its middle on every third trial fails.
static void a_design_that_often_fails_pays_for_it(void **state)
{
    struct simulation run = {.space = SPACE(0, 10), .settings.maximize = true};
    for (uint16_t level = 0; level < 10; level++) {
        for (int i = 0; i < 9; i++) {
            const bool failed = level >= 5 && i % 3 == 0;
            simulation_observe(&run, (struct observation){{{level}},
                                                          .failed = failed,
                                                          .fitness = failed ? -100 : level});
        }
    }
    simulate(&run);
    assert_in_range(run.best.design.level[0], 0, 4);
    simulation_clear(&run);
}

static double awkward(const struct design *design)
{
    const int sum = design->level[0] + 2 * design->level[1] + 3 * design->level[2];
    return sum % 7 == 3 ? NAN : 1e200 * sin(sum);
}

static double tiny(const struct design *design)
{
    return 1e-200 * (1 + design->level[0]);
}

static double hopeless(const struct design *design)
{
    return NAN;
}

// The simulation checks every batch against the space and the budget.
static void any_space_and_costs_keep_within_the_budget(void **state)
{
    double (*const truths[])(const struct design *) = {peaks, awkward, tiny, flat, hopeless};
    for (uint64_t seed = 0; seed < 150; seed++) {
        gsl_rng *rng = random_stream(seed, "spaces", 0);
        int levels[5] = {};
        const size_t count = gsl_rng_uniform_int(rng, 5);
        for (size_t axis = 0; axis < count; axis++) {
            levels[axis] = (1 + (int)gsl_rng_uniform_int(rng, 6)) * (gsl_rng_get(rng) % 2 ? 1 : -1);
        }
        struct simulation run = {
            .space = space_of(gsl_rng_uniform_int(rng, count + 1), levels),
            .settings = {.acquisition = gsl_rng_uniform_int(rng, 2),
                         .seed = seed,
                         .xi = (double)gsl_rng_uniform_int(rng, 2),
                         .confirm = (int)gsl_rng_uniform_int(rng, 3) * 4},
            .truth = truths[seed % G_N_ELEMENTS(truths)],
            .noise = (double)gsl_rng_uniform_int(rng, 2),
            .budget = 12 + 40 * gsl_rng_uniform(rng),
            .build_seconds = (double)gsl_rng_uniform_int(rng, 10),
            .swap_seconds = 0.5 * (double)gsl_rng_uniform_int(rng, 2),
            .most_builds = (int)gsl_rng_uniform_int(rng, 4),
        };
        simulate(&run);
        assert_true(run.batches->len > 0);
        if (run.truth != awkward) {
            assert_int_equal(run.has_best, run.truth != hopeless);
        }
        if (run.has_best) {
            assert_true(isfinite(run.best.low) && isfinite(run.best.high));
            assert_between(run.best.mean, run.best.low, run.best.high);
        }
        simulation_clear(&run);
        gsl_rng_free(rng);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_best_body_and_control),
        cmocka_unit_test(builds_less_as_builds_cost_more),
        cmocka_unit_test(swaps_shelved_bodies_when_the_cubes_run_out),
        cmocka_unit_test(finalists_take_turns_and_only_fresh_trials_are_reported),
        cmocka_unit_test(a_larger_budget_resumes_the_search_and_confirms_again),
        cmocka_unit_test(the_interval_covers_the_winners_true_mean),
        cmocka_unit_test(earlier_records_guide_but_are_not_recommended),
        cmocka_unit_test(solves_a_skewed_table_of_categories),
        cmocka_unit_test(a_design_that_often_fails_pays_for_it),
        cmocka_unit_test(any_space_and_costs_keep_within_the_budget),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
