// Faults, requests, pauses, stock, and the iterations that make a night's data trustworthy.
#include <signal.h>
#include <sys/resource.h>

#include "motherlab/record/database.h"
#include "stage.h"

#define PAPER "budget: 3h\ncosts: {trial: 1min}\nsearch: {strategy: paper, trials: 3}"
#define SPACE                                                                                      \
    "space: {control: {amplitude: [10, 20, 26], front_origin: [80, 90, 100], rear_origin: [70, "   \
    "80, 90]}}\n"

static enum error_kind every_third(struct stage *stage, int act, bool is_trial)
{
    return act % 3 == 0 ? ERROR_RETRY : ERROR_NONE;
}

static void a_rig_fault_is_kept_repeated_and_never_scored(void **state)
{
    struct stage *stage = stage_new();
    stage->fault = every_third;
    assert_ok(stage_run(stage, PAPER), stage->error);
    assert_int_equal(stage->record->status.builds, 10);
    assert_int_equal(stage->record->status.trials, 30);
    assert_int_equal(stage->record->trial_count + stage->record->build_count, stage->acts);
    assert_true(stage_count_outcomes(stage, OUTCOME_RIG_FAULT) > 5);
    for (size_t i = 0; i < stage->record->trial_count; i++) {
        const struct record_trial *trial = &stage->record->trials[i];
        assert_int_equal(trial->outcome == OUTCOME_RIG_FAULT, isnan(trial->fitness) != 0);
        if (trial->outcome == OUTCOME_RIG_FAULT)
            assert_string_equal(trial->reason, "the gripper jammed");
    }
    assert_ok(stage_run_in(stage, "adaptive", SPACE "budget: 2h"), stage->error);
    assert_between(stage->record->status.used_s, 1.7 * 3600, 2 * 3600);
    stage_free(stage);
}

static enum error_kind jammed_until_answered(struct stage *stage, int act, bool is_trial)
{
    return act > 5 && !stage->answers ? ERROR_RETRY : ERROR_NONE;
}

static void a_fault_that_stays_needs_a_person(void **state)
{
    struct stage *stage = stage_new();
    stage->fault = jammed_until_answered;
    assert_false(stage_run(stage, PAPER));
    assert_int_equal(stage->error.kind, ERROR_PERSON);
    assert_contains(stage->error.text, "8 times in a row");
    assert_int_equal(stage->record->status.state, RECORD_WAITING);
    assert_true(stage->parks > 0);
    assert_int_equal(database_int(stage->record->db,
                                  "SELECT length(photo) FROM event WHERE kind = 'request'",
                                  nullptr),
                     5);

    assert_false(stage_run(stage, PAPER));
    assert_int_equal(stage->answers, 0);
    stage->answer = "freed it";
    assert_ok(stage_run(stage, PAPER), stage->error);
    assert_int_equal(stage->record->status.trials, 30);
    stage_free(stage);
}

struct operator_desk {
    int asked, polls, stalls, pauses_left;
    rlim_t usual_file_size;
};

static void count_request(void *context, const struct rig_request *request)
{
    assert_string_equal(request->text, "refill the tray");
    ((struct operator_desk *)context)->asked++;
}

static char *answer_second_time(void *context)
{
    return ++((struct operator_desk *)context)->polls == 1 ? nullptr : g_strdup("refilled");
}

static void the_paper_waits_for_each_refill(void **state)
{
    struct stage *stage = stage_new();
    struct operator_desk desk = {};
    stage->stock = stage->refill = 3;
    stage->hooks = (struct campaign_hooks){
        .asked = count_request, .answer = answer_second_time, .context = &desk};
    assert_ok(stage_run(stage, PAPER), stage->error);
    assert_int_equal(desk.asked, 3);
    assert_int_equal(stage->builds, 10);
    assert_int_equal(stage_count_events(stage, EVENT_OPERATOR), 3);
    assert_near(stage->record->status.used_s, 3 * 3600, 0);
    stage_free(stage);
}

static enum error_kind dark_for_a_while(struct stage *stage, int act, bool is_trial)
{
    return act > 5 && act < 16 ? ERROR_WAIT : ERROR_NONE;
}

static void count_stalls(void *context, const struct campaign_progress *progress)
{
    ((struct operator_desk *)context)->stalls += progress->step == CAMPAIGN_STALLED;
}

static void a_wait_is_charged_and_reported_once(void **state)
{
    struct stage *stage = stage_new();
    struct operator_desk desk = {};
    stage->fault = dark_for_a_while;
    stage->hooks = (struct campaign_hooks){.progress = count_stalls, .context = &desk};
    assert_ok(stage_run(stage, SPACE "budget: 3h"), stage->error);
    assert_int_equal(desk.stalls, 1);
    assert_int_equal(stage_count_events(stage, EVENT_WAIT), 10);
    double waited_s = 5 + 5 + 10 + 20 + 40 + 80 + 160 + 3 * 300;
    assert_near(stage->record->status.used_s, stage->spent_s + waited_s, 1e-6);
    stage_free(stage);
}

static bool pause_briefly(void *context)
{
    return ((struct operator_desk *)context)->pauses_left-- > 0;
}

static void a_pause_parks_the_rig(void **state)
{
    struct stage *stage = stage_new();
    struct operator_desk desk = {.pauses_left = 2};
    stage->hooks = (struct campaign_hooks){.paused = pause_briefly, .context = &desk};
    assert_ok(stage_run(stage, PAPER), stage->error);
    assert_int_equal(stage->parks, 2);
    assert_int_equal(stage_count_events(stage, EVENT_PAUSE), 1);
    stage_free(stage);
}

static void limit_files(rlim_t size)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = size;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static enum error_kind fill_the_disk(struct stage *stage, int act, bool is_trial)
{
    if (act == 7)
        limit_files(0);
    return ERROR_NONE;
}

static void free_the_disk(void *context, const struct campaign_progress *progress)
{
    count_stalls(context, progress);
    if (progress->step == CAMPAIGN_STALLED)
        limit_files(((struct operator_desk *)context)->usual_file_size);
}

static void a_result_waits_for_a_full_disk(void **state)
{
    struct stage *stage = stage_new();
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    struct operator_desk desk = {.usual_file_size = limit.rlim_cur};
    stage->fault = fill_the_disk;
    stage->hooks = (struct campaign_hooks){.progress = free_the_disk, .context = &desk};
    assert_ok(stage_run(stage, PAPER), stage->error);
    assert_int_equal(desk.stalls, 1);
    assert_int_equal(stage->trials, 30);
    assert_int_equal(stage->record->trial_count, 30);
    assert_int_equal(stage->record->status.trials, 30);
    stage_free(stage);
}

static void without_cubes_the_search_keeps_to_the_shelf(void **state)
{
    struct stage *stage = stage_new();
    stage->stock = 2;
    assert_ok(stage_run(stage, SPACE "budget: 4h"), stage->error);
    assert_int_equal(stage->builds, 2);
    assert_int_equal(stage_count_events(stage, EVENT_REQUEST), 0);
    assert_int_equal(stage->record->event_count, 1);
    assert_contains(stage->record->events[0].text, "keeps to those that exist");
    assert_between(stage->record->status.used_s, 3.8 * 3600, 4 * 3600);
    stage_free(stage);
}

static enum error_kind go_flat(struct stage *stage, int act, bool is_trial)
{
    if (act != 30)
        return ERROR_NONE;
    memset(stage->child_of, 0, sizeof stage->child_of);
    stage->arena = -1;
    stage->stock = 0;
    return ERROR_RETRY;
}

static void flat_batteries_end_the_night_until_there_is_new_stock(void **state)
{
    struct stage *stage = stage_new();
    stage->fault = go_flat;
    assert_ok(stage_run(stage, SPACE "budget: 4h"), stage->error);
    assert_contains(stage->record->status.reason, "no child is left");
    assert_true(stage->record->status.best.trials > 0);
    stage->stock = 6;
    assert_ok(stage_run(stage, SPACE "budget: 4h"), stage->error);
    assert_between(stage->record->status.used_s, 3.7 * 3600, 4 * 3600);
    stage_free(stage);
}

static void a_night_retests_a_reference_and_rebuilds_its_winner(void **state)
{
    struct stage *stage = stage_new();
    stage->stock = 10;
    stage->trial_s = 120;
    assert_ok(stage_run(stage, SPACE "budget: 15h\ncosts: {trial: 2min}\nsearch: {confirm: 10}"),
              stage->error);
    const struct record *record = stage->record;
    const struct record_iteration *reference = nullptr;
    g_autoptr(GHashTable) children = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_iteration *iteration =
            &record->iterations[record->trials[i].iteration - 1];
        if (iteration->purpose == PURPOSE_REFERENCE) {
            reference = reference ? reference : iteration;
            assert_memory_equal(&iteration->design, &reference->design, sizeof reference->design);
        }
        if (iteration->purpose == PURPOSE_CONFIRM &&
            memcmp(&iteration->design, &record->status.best.design, sizeof iteration->design) == 0)
            g_hash_table_add(children, (char *)record->trials[i].child);
    }
    assert_between(stage_count_trials(stage, PURPOSE_REFERENCE), 3 * 7, 3 * 10);
    assert_int_equal(g_hash_table_size(children), 2);
    assert_int_equal(record->status.best.trials, 15);
    assert_between(stage->spent_s, 14 * 3600, 15 * 3600);
    stage_free(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rig_fault_is_kept_repeated_and_never_scored),
        cmocka_unit_test(a_fault_that_stays_needs_a_person),
        cmocka_unit_test(the_paper_waits_for_each_refill),
        cmocka_unit_test(a_wait_is_charged_and_reported_once),
        cmocka_unit_test(a_pause_parks_the_rig),
        cmocka_unit_test(a_result_waits_for_a_full_disk),
        cmocka_unit_test(without_cubes_the_search_keeps_to_the_shelf),
        cmocka_unit_test(flat_batteries_end_the_night_until_there_is_new_stock),
        cmocka_unit_test(a_night_retests_a_reference_and_rebuilds_its_winner),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
