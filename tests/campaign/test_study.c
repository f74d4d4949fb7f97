#include "motherlab/campaign/study.h"
#include "motherlab/record/study.h"
#include "stage.h"

#define STUDY                                                                                      \
    "campaign: base.yaml\nvalidate: 6\nset: {budget: 2h}\n"                                        \
    "cases: [{search.strategy: random}, {search: {strategy: paper}}]\n"                            \
    "vary: {search.trials: [1, 2]}\n"

static char *folder_with_campaign(void)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "base.yaml", nullptr);
    assert_true(g_file_set_contents(path, "rig: {kind: physics}\nbudget: 9h\n", -1, nullptr));
    return folder;
}

static struct study_record *run(const char *folder, const char *name, const char *yaml, int jobs,
                                struct error *error)
{
    g_autofree char *out = g_build_filename(folder, name, nullptr);
    struct document *document = document_parse("study.yaml", folder, yaml, strlen(yaml), error);
    assert_ok(document, *error);
    struct study *study = study_load(document, error);
    bool led = false;
    bool done =
        study && study_run(&led, study, &(struct study_options){out, jobs, stage_opener}, error);
    study_free(study);
    document_free(document);
    return done ? study_record_read(out, error) : nullptr;
}

static void threads_and_resuming_change_no_result(void **state)
{
    struct error error = {};
    char *folder = folder_with_campaign();
    struct study_record *alone = run(folder, "alone", STUDY "seeds: 3", 1, &error);
    study_record_free(run(folder, "many", STUDY "seeds: 2", 3, &error));
    struct study_record *many = run(folder, "many", STUDY "seeds: 3", 4, &error);
    assert_ok(alone && many, error);
    assert_int_equal(many->run_count, 12);
    assert_string_equal(many->variants[1].label, "search.strategy=paper search.trials=1");
    for (size_t i = 0; i < 12; i++) {
        const struct study_run *a = &alone->runs[i], *b = &many->runs[i];
        assert_true(a->variant == i / 3 && b->variant == i / 3 && b->seed == (int64_t)i % 3 + 1);
        assert_true(json_equal(a->design, b->design));
        assert_near(b->validated, a->validated, 0);
        assert_near(b->points[b->point_count - 1].mean, a->mean, 0);
        assert_int_equal(b->trials, i < 6 ? 7 : 14);
    }
    assert_true(many->runs[0].validated != many->runs[1].validated);

    assert_null(run(folder, "many", "campaign: base.yaml\nseeds: 3", 1, &error));
    assert_contains(error.text, "different study");
    study_record_free(alone);
    study_record_free(many);
    scratch_remove(folder);
}

static void a_bad_variant_is_refused_before_any_run(void **state)
{
    static const char *const cases[][2] = {
        {"vary: {search.xi: [0, -1]}", "study.yaml:3:23: "},
        {"vary: {search.xy: [0]}", "'xi'"},
        {"vary: {search.xi: 0}", "needs a list"},
        {"vary: {seed: [1, 2]}", "'first_seed'"},
    };
    char *folder = folder_with_campaign();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {};
        g_autofree char *yaml =
            g_strconcat("campaign: base.yaml\nseeds: 1\n", cases[i][0], nullptr);
        g_autofree char *out = g_build_filename(folder, "out", nullptr);
        assert_null(run(folder, "out", yaml, 1, &error));
        assert_contains(error.text, cases[i][1]);
        assert_false(g_file_test(out, G_FILE_TEST_EXISTS));
    }
    scratch_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_resuming_change_no_result),
        cmocka_unit_test(a_bad_variant_is_refused_before_any_run),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
