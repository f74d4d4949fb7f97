// Modes, budgets, resuming, and what a campaign takes from earlier ones.
#include "stage.h"

// The paper's clock, with one trial standing for its fifty.
#define PAPER "budget: 37.5h\ncosts: {trial: 30min}\nsearch: {strategy: paper, trials: 1, "
#define SMALL_SPACE                                                                                \
    "space: {morphology: {offset: [0, 10]}, control: {amplitude: [10, 20, 26], front_origin: "     \
    "[80, 90, 100], rear_origin: {from: 70, to: 110, step: 10}}}\n"

static void the_paper_builds_at_every_iteration(void **state)
{
    struct stage *stage = stage_new();
    stage->build_s = 1000; // the paper's clock does not notice
    assert_ok(stage_run(stage, PAPER "}"), stage->error);
    assert_int_equal(stage->builds, 50);
    assert_int_equal(stage->swaps, 0);
    assert_int_equal(stage->record->status.builds, 50);
    assert_near(stage->record->status.used_s, 37.5 * 3600, 0);
    assert_near(stage->record->status.elapsed_s, stage->spent_s, 1e-6);
    assert_int_equal(stage->record->status.state, RECORD_FINISHED);
    assert_between(stage->record->status.best.mean, 9, 15);
    assert_int_equal(stage->record->slice_count, 4);
    stage_free(stage);
}

static void alpha_splits_the_budget_as_in_the_paper(void **state)
{
    static const int expected[][2] = {{10, 60}, {20, 45}, {30, 30}};
    for (int i = 0; i < 3; i++) {
        struct stage *stage = stage_new();
        g_autofree char *yaml = g_strdup_printf(PAPER "mode: mc/c, alpha: 0.%d}", 2 * (i + 1));
        assert_ok(stage_run(stage, yaml), stage->error);
        assert_int_equal(stage_count_iterations(stage, STAGE_MC), expected[i][0]);
        assert_int_equal(stage_count_iterations(stage, STAGE_C), expected[i][1]);
        const struct record_iteration *last_mc = &stage->record->iterations[expected[i][0] - 1];
        for (int c = 1; c <= expected[i][1]; c++)
            assert_memory_equal(last_mc[c].design.level, last_mc->best.design.level,
                                2 * sizeof(uint16_t));
        assert_near(stage->record->status.used_s, 37.5 * 3600, 0);
        stage_free(stage);
    }
}

static void mode_c_builds_once(void **state)
{
    struct stage *stage = stage_new();
    assert_ok(stage_run(stage,
                        "space: {morphology: {orientation: back, offset: 1cm}}\n" PAPER "mode: c}"),
              stage->error);
    assert_int_equal(stage->builds, 1);
    assert_int_equal(stage_count_iterations(stage, STAGE_C), 74);
    stage_free(stage);
}

static void a_branch_is_the_campaign_that_it_spares(void **state)
{
    struct stage *stage = stage_new();
    assert_ok(stage_run_in(stage, "whole", PAPER "mode: mc/c, alpha: 0.2}"), stage->error);
    g_autofree char *whole = stage_transcript(stage);
    assert_ok(stage_run_in(stage, "trunk", PAPER "}"), stage->error);
    stage->trials = 0;
    assert_ok(stage_run(stage, PAPER "mode: mc/c, alpha: 0.2, branch_from: trunk}"), stage->error);
    g_autofree char *branch = stage_transcript(stage);
    assert_string_equal(branch, whole);
    assert_int_equal(stage->trials, 60);
    assert_true(stage->record->iterations[9].inherited && !stage->record->iterations[10].inherited);

    assert_false(stage_run_in(stage, "other",
                              "task: {duration: 3s}\n" PAPER
                              "mode: mc/c, alpha: 0.2, branch_from: trunk}"));
    assert_contains(stage->error.text, "has another task");
    stage->stop_after_act = stage->acts + 6;
    assert_false(stage_run_in(stage, "short", PAPER "}"));
    assert_false(stage_run_in(stage, "other", PAPER "mode: mc/c, alpha: 0.2, branch_from: short}"));
    assert_contains(stage->error.text, "alpha needs its first 7.5 h");
    stage_free(stage);
}

static void earlier_walks_are_rescored_and_never_recommended(void **state)
{
    struct stage *stage = stage_new();
    assert_ok(stage_run_in(stage, "earlier", SMALL_SPACE "budget: 3h\nsearch: {confirm: 0}"),
              stage->error);
    size_t taught = stage->record->trial_count;
    double first_mm = stage->record->trials[0].fitness;
    assert_ok(stage_run(stage, "budget: 30min\ntask: {target: [200mm, 0mm]}\n"
                               "search: {confirm: 0, learn_from: [earlier]}"),
              stage->error);
    assert_int_equal(stage->record->lesson_count, taught);
    assert_near(stage->record->lessons[0].fitness, first_mm + 50, 1e-9);
    assert_between(stage->record->status.best.mean, 58, 66);
    assert_false(stage_run_in(stage, "other",
                              "budget: 1h\nspace: {control: {amplitude: 11}}\n"
                              "search: {learn_from: [earlier]}"));
    assert_contains(stage->error.text, "lies in this space");
    stage_free(stage);
}

static void a_stop_after_any_act_changes_no_choice(void **state)
{
    static const char *const campaigns[] = {
        SMALL_SPACE "budget: 2h\ncosts: {build: 3min}\nsearch: {confirm: 4, retest: 30min}",
        SMALL_SPACE "budget: 2h\nsearch: {confirm: 4, mode: mc/c, alpha: 0.5}",
        SMALL_SPACE "budget: 3h\nsearch: {strategy: paper, trials: 3, mode: mc/c, alpha: 0.7}",
        SMALL_SPACE "budget: 2h\nsearch: {strategy: random, trials: 3}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(campaigns); i++) {
        struct stage *unbroken = stage_new(), *broken = stage_new();
        unbroken->jitter = broken->jitter = 0.2;
        unbroken->trial_s = broken->trial_s = 120;
        assert_ok(stage_run(unbroken, campaigns[i]), unbroken->error);
        for (broken->stop_after_act = 1; !stage_run(broken, campaigns[i]);
             broken->stop_after_act++) {
            assert_int_equal(broken->error.kind, ERROR_INTERRUPTED);
            assert_int_equal(broken->record->status.state, RECORD_STOPPED);
        }
        g_autofree char *expected = stage_transcript(unbroken), *got = stage_transcript(broken);
        assert_string_equal(got, expected);
        assert_true(broken->stop_after_act > 10);
        stage_free(unbroken);
        stage_free(broken);
    }
}

static void an_uneven_rig_stays_within_its_budget(void **state)
{
    for (int seed = 1; seed <= 12; seed++) {
        struct stage *stage = stage_new();
        stage->jitter = 0.3;
        stage->trial_s = 100;
        stage->build_s = 400;
        g_autofree char *yaml =
            g_strdup_printf(SMALL_SPACE "seed: %d\nbudget: 3h\nsearch: {confirm: 8}", seed);
        assert_ok(stage_run(stage, yaml), stage->error);
        assert_between(stage->spent_s, 2.6 * 3600, 3 * 3600);
        assert_near(stage->record->status.used_s, stage->spent_s, 1e-6);
        assert_true(stage->record->status.best.confirmed);
        stage_free(stage);
    }
}

static void only_the_budget_may_change_and_only_upward(void **state)
{
    struct stage *stage = stage_new();
    assert_ok(stage_run(stage, SMALL_SPACE "budget: 1h\nsearch: {confirm: 5}"), stage->error);
    int acts = stage->acts;
    assert_ok(stage_run(stage, SMALL_SPACE "budget: 60min\nsearch: {confirm: 5}"), stage->error);
    assert_int_equal(stage->acts, acts);
    assert_ok(stage_run(stage, SMALL_SPACE "budget: 2h\nsearch: {confirm: 5}"), stage->error);
    assert_between(stage->record->status.used_s, 1.8 * 3600, 2 * 3600);
    assert_true(stage->record->status.best.confirmed);

    assert_false(stage_run(stage, SMALL_SPACE "budget: 1h\nsearch: {confirm: 5}"));
    assert_contains(stage->error.text, "can only grow");
    assert_false(stage_run(stage, SMALL_SPACE "budget: 2h\nsearch: {confirm: 5}\nseed: 2"));
    assert_contains(stage->error.text, "test.yaml:5:7: ");
    assert_contains(stage->error.text, "different campaign, with another seed");
    stage->real = true;
    assert_false(stage_run(stage, SMALL_SPACE "budget: 3h\nsearch: {confirm: 5}"));
    assert_contains(stage->error.text, "began on a simulated rig");
    assert_int_equal(stage->error.kind, ERROR_INPUT);

    const char *staged = "search: {strategy: random, trials: 1, mode: mc/c, alpha: 0.5}\nbudget: ";
    g_autofree char *shorter = g_strconcat(staged, "1h", nullptr),
                    *longer = g_strconcat(staged, "2h", nullptr);
    assert_ok(stage_run_in(stage, "staged", shorter), stage->error);
    assert_false(stage_run_in(stage, "staged", longer));
    assert_contains(stage->error.text, "cannot change under mc/c");
    stage_free(stage);
}

static void a_list_runs_as_given_and_scores_a_fall(void **state)
{
    struct stage *stage = stage_new();
    assert_ok(stage_run(stage,
                        "budget: 9h\nspace: {control: {rear_origin: 80}}\n"
                        "search:\n  strategy: list\n  trials: 2\n  designs:\n"
                        "  - {orientation: back, offset: 10, amplitude: 26, front_origin: 100}\n"
                        "  - morphology: {orientation: BACK, offset: 1cm}\n"
                        "    control: {amplitude: 30, front_origin: 70}\n"),
              stage->error);
    assert_int_equal(stage->builds, 1);
    assert_int_equal(stage->record->trial_count, 4);
    assert_near(stage->record->trials[0].fitness, 10, 1);
    assert_int_equal(stage->record->trials[3].outcome, OUTCOME_DESIGN_FAILURE);
    assert_near(stage->record->trials[3].fitness, 300, 0);
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_paper_builds_at_every_iteration),
        cmocka_unit_test(alpha_splits_the_budget_as_in_the_paper),
        cmocka_unit_test(mode_c_builds_once),
        cmocka_unit_test(a_branch_is_the_campaign_that_it_spares),
        cmocka_unit_test(earlier_walks_are_rescored_and_never_recommended),
        cmocka_unit_test(a_stop_after_any_act_changes_no_choice),
        cmocka_unit_test(an_uneven_rig_stays_within_its_budget),
        cmocka_unit_test(only_the_budget_may_change_and_only_upward),
        cmocka_unit_test(a_list_runs_as_given_and_scores_a_fall),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
