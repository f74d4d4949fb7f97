// The paper's strategy, its random control, and lists.
#include "simulation.h"
#include "support.h"

static double hill(const struct design *design)
{
    return 10 * (design->level[0] == 1) - pow(design->level[1] - 6, 2) / 4 -
           pow(design->level[2] - 13, 2) / 10;
}

static struct simulation on_the_hill(enum search_strategy strategy)
{
    return (struct simulation){.space = SPACE(1, -3, 11, 21),
                               .settings = {strategy, .seed = 3, .maximize = true, .trials = 10},
                               .truth = hill,
                               .noise = 1,
                               .budget = 30 * 15,
                               .build_seconds = 5};
}

static void paper_starts_at_random_and_never_repeats(void **state)
{
    for (enum search_acquisition kind = SEARCH_EI; kind <= SEARCH_PI; kind++) {
        struct simulation run = on_the_hill(SEARCH_PAPER);
        run.settings.acquisition = kind;
        run.settings.xi = 0.1;
        simulate(&run);
        assert_int_equal(run.status, SEARCH_SPENT);
        assert_int_equal(run.builds, 30);
        for (size_t i = 0; i < run.batches->len; i++) {
            assert_int_equal(batch_at(&run, i)->reason == SEARCH_REASON_INITIAL, i < 5);
            assert_int_equal(isnan(batch_at(&run, i)->predicted_mean) != 0, i < 5);
            assert_int_equal(batch_at(&run, i)->trials, 10);
            assert_false(batch_repeats(&run, i));
        }
        assert_between(hill(&run.best.design), 9, 10);
        assert_between(hill(&run.best.design), run.best.low, run.best.high);
        assert_false(run.best.confirmed);
        simulation_clear(&run);
    }
}

static int count_exploring(double xi)
{
    struct simulation run = on_the_hill(SEARCH_PAPER);
    run.settings.xi = xi;
    simulate(&run);
    int count = 0;
    for (size_t i = 0; i < run.batches->len; i++) {
        count += batch_at(&run, i)->reason == SEARCH_REASON_EXPLORE;
    }
    simulation_clear(&run);
    return count;
}

static void a_wider_margin_explores_more(void **state)
{
    assert_true(count_exploring(20) > count_exploring(0) + 5);
}

static void paper_stays_on_the_only_body_it_is_offered(void **state)
{
    struct simulation run = on_the_hill(SEARCH_PAPER);
    run.most_builds = 1;
    simulate(&run);
    assert_int_equal(run.batches->len, 44);
    for (size_t i = 0; i < run.batches->len; i++) {
        assert_int_equal(batch_at(&run, i)->design.level[0], batch_at(&run, 0)->design.level[0]);
    }
    simulation_clear(&run);
}

static void random_covers_the_space_once(void **state)
{
    struct simulation run = on_the_hill(SEARCH_RANDOM);
    run.space = SPACE(1, -3, 8, 16);
    run.budget = 1e6;
    simulate(&run);
    assert_int_equal(run.status, SEARCH_EXHAUSTED);
    assert_int_equal(run.batches->len, 384);
    assert_between(hill(&run.best.design), 9.5, 10);
    for (size_t i = 0; i < run.batches->len; i++) {
        assert_false(batch_repeats(&run, i));
    }
    simulation_clear(&run);
}

static void a_list_runs_as_given(void **state)
{
    const struct design designs[] = {{{0, 1, 2}}, {{1, 6, 13}}, {{0, 1, 2}}};
    struct simulation run = on_the_hill(SEARCH_LIST);
    run.settings.designs = designs;
    run.settings.design_count = 3;
    run.budget = 44;
    simulate(&run);
    assert_int_equal(run.status, SEARCH_SPENT);
    run.budget = 100;
    simulate(&run);
    assert_int_equal(run.status, SEARCH_EXHAUSTED);
    assert_int_equal(run.batches->len, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_true(design_equal(&batch_at(&run, i)->design, &designs[i]));
    }
    assert_true(design_equal(&run.best.design, &designs[1]));
    simulation_clear(&run);
}

static double bowl_with_a_hole(const struct design *design)
{
    return design->level[1] == 2 ? NAN : pow(design->level[1] - 3, 2);
}

static void exact_trials_outrank_a_failing_neighbour(void **state)
{
    for (enum search_strategy strategy = SEARCH_ADAPTIVE; strategy <= SEARCH_RANDOM; strategy++) {
        for (uint64_t seed = 0; seed < 10; seed++) {
            struct simulation run = {.space = SPACE(1, -2, 10),
                                     .settings = {strategy, .seed = seed, .trials = 2},
                                     .truth = bowl_with_a_hole,
                                     .budget = 40};
            simulate(&run);
            assert_int_equal(run.best.design.level[1], 3);
            simulation_clear(&run);
        }
    }
}

static double wide_bowl(const struct design *design)
{
    double sum = 0;
    for (size_t axis = 0; axis < 6; axis++) {
        sum += pow((design->level[axis] - 1000.0 * (double)(axis + 2)) / 10000, 2);
    }
    return sum;
}

static void a_space_too_large_to_scan_is_searched(void **state)
{
    for (enum search_strategy strategy = SEARCH_ADAPTIVE; strategy <= SEARCH_PAPER; strategy++) {
        struct simulation run = {.space = SPACE(0, 10000, 10000, 10000, 10000, 10000, 10000),
                                 .settings = {strategy, .trials = 1},
                                 .truth = wide_bowl,
                                 .budget = 70};
        simulate(&run);
        // One random design in 700 does as well.
        assert_between(wide_bowl(&run.best.design), 0, 0.065);
        simulation_clear(&run);
    }
}

static void a_slice_shows_the_landscape(void **state)
{
    struct simulation run = on_the_hill(SEARCH_PAPER);
    simulate(&run);
    struct search *search = search_new(&run.space, &run.settings);
    const struct history history = simulation_history(&run);
    assert_null(search_slice_new(search, &(struct history){}, &run.best.design, 1, 2));

    struct search_slice *slice = search_slice_new(search, &history, &run.best.design, 1, 2);
    struct search_slice *line = search_slice_new(search, &history, &run.best.design, 2, 2);
    assert_true(slice->rows == 11 && slice->columns == 21 && line->rows == 1);
    for (uint16_t cell = 0; cell < 11 * 21; cell++) {
        const struct design design = {{1, cell / 21, cell % 21}};
        assert_near(slice->mean[cell], hill(&design), 4 * slice->sd[cell]);
    }
    assert_between(slice->sd[6 * 21 + 13], 0.01, 0.5);
    assert_near(line->mean[4], slice->mean[run.best.design.level[1] * 21 + 4], 1e-9);
    search_slice_free(line);
    search_slice_free(slice);
    search_free(search);
    simulation_clear(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paper_starts_at_random_and_never_repeats),
        cmocka_unit_test(a_wider_margin_explores_more),
        cmocka_unit_test(paper_stays_on_the_only_body_it_is_offered),
        cmocka_unit_test(random_covers_the_space_once),
        cmocka_unit_test(a_list_runs_as_given),
        cmocka_unit_test(exact_trials_outrank_a_failing_neighbour),
        cmocka_unit_test(a_space_too_large_to_scan_is_searched),
        cmocka_unit_test(a_slice_shows_the_landscape),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
