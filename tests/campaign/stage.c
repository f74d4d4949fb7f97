#include "stage.h"

#include "motherlab/base/random.h"
#include "motherlab/rig/child.h"

struct staged_rig {
    struct rig rig;
    struct stage *stage;
    struct stage own;
    const struct rig_options *options;
};

static const struct stage usual = {
    .build_s = 900, .trial_s = 36, .swap_s = 60, .stock = 1000, .refill = 6, .arena = -1};

static struct stage *stage_of(struct rig *rig)
{
    return ((struct staged_rig *)rig)->stage;
}

static int body_of(const struct rig_values *morphology)
{
    struct child_values values = rig_child_values(morphology, nullptr);
    return (int)(values.of[CHILD_ORIENTATION] * 7 + values.of[CHILD_OFFSET] / 5);
}

// From -1 to 1.
static double noise(struct rig *rig, const char *purpose, int number)
{
    uint64_t seed = ((struct staged_rig *)rig)->options->seed;
    return (double)(random_seed(seed, purpose, (uint64_t)number) % 2001) / 1000 - 1;
}

static struct rig_quote quote(struct rig *rig, const struct rig_values *morphology)
{
    const struct stage *stage = stage_of(rig);
    int body = body_of(morphology);
    if (body == stage->arena)
        return (struct rig_quote){RIG_IN_ARENA, 0, stage->stock > 0};
    if (stage->child_of[body])
        return (struct rig_quote){RIG_ON_SHELF, stage->swap_s, stage->stock > 0};
    return stage->stock ? (struct rig_quote){RIG_NEEDS_BUILD, stage->build_s, true}
                        : (struct rig_quote){RIG_UNAVAILABLE, INFINITY, false};
}

static bool act(struct rig *rig, double seconds, bool is_trial, struct error *error)
{
    struct stage *stage = stage_of(rig);
    loop_sleep(rig->loop, seconds);
    stage->spent_s += seconds;
    if (++stage->acts == stage->stop_after_act)
        stop_request(stage->stop);
    enum error_kind kind = stage->fault ? stage->fault(stage, stage->acts, is_trial) : ERROR_NONE;
    return kind == ERROR_NONE || error_set(error, kind, "the gripper jammed");
}

static bool build(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
                  struct error *error)
{
    struct stage *stage = stage_of(rig);
    int body = body_of(order->morphology);
    result->reused = stage->child_of[body] && !order->fresh;
    if (!result->reused && !stage->stock)
        return error_set(error, ERROR_PERSON, "refill the tray");
    result->seconds =
        result->reused ? stage->swap_s
                       : stage->build_s * (1 + stage->jitter * noise(rig, "build", order->number));
    if (!act(rig, result->seconds, false, error))
        return false;
    stage->swaps += result->reused;
    if (!result->reused) {
        stage->stock--;
        stage->child_of[body] = ++stage->builds;
    }
    stage->arena = body;
    g_snprintf(result->child, sizeof result->child, "%d", stage->child_of[body]);
    return true;
}

static bool trial(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
                  struct error *error)
{
    struct stage *stage = stage_of(rig);
    assert_int_equal(body_of(order->morphology), stage->arena);
    result->seconds = stage->trial_s * (1 + stage->jitter * noise(rig, "time", order->number));
    if (!act(rig, result->seconds, true, error))
        return false;
    stage->trials++;
    const struct child_values values = rig_child_values(order->morphology, order->control);
    const double *of = values.of;
    double short_mm =
        10 + 8 * fabs(of[CHILD_ORIENTATION] - 1) + 0.05 * pow(of[CHILD_OFFSET] - 10, 2) +
        0.1 * pow(of[CHILD_AMPLITUDE] - 26, 2) + 0.02 * pow(of[CHILD_FRONT_ORIGIN] - 100, 2) +
        0.02 * pow(of[CHILD_REAR_ORIGIN] - 80, 2) + noise(rig, "walk", order->number);
    rig_score(result, &((struct staged_rig *)rig)->options->task, (struct ground_pose){},
              (struct ground_pose){0.15 - short_mm / 1000, 0, 0});
    result->design_failure = of[CHILD_AMPLITUDE] == 30 && of[CHILD_FRONT_ORIGIN] == 70;
    g_snprintf(result->child, sizeof result->child, "%d", stage->child_of[stage->arena]);
    return true;
}

static struct rig_forecast forecast(struct rig *rig)
{
    return (struct rig_forecast){stage_of(rig)->stock, stage_of(rig)->refill, INFINITY};
}

static bool park(struct rig *rig, struct error *error)
{
    stage_of(rig)->parks++;
    return true;
}

static bool answer(struct rig *rig, const char *text, struct error *error)
{
    stage_of(rig)->answers++;
    stage_of(rig)->stock += stage_of(rig)->refill;
    return true;
}

static GBytes *photo(struct rig *rig)
{
    return g_bytes_new_static("photo", 5);
}

static void close_rig(struct rig *rig)
{
    loop_free(rig->loop);
    g_free(rig);
}

static struct rig *open_rig(void *context, const struct rig_options *options, struct error *error)
{
    static const struct rig_methods methods = {quote,
                                               build,
                                               trial,
                                               close_rig,
                                               .forecast = forecast,
                                               .park = park,
                                               .answer = answer,
                                               .photo = photo};
    struct staged_rig *staged = g_new(struct staged_rig, 1);
    *staged = (struct staged_rig){
        .stage = context ? context : &staged->own, .own = usual, .options = options};
    staged->rig = (struct rig){&methods, loop_new((struct loop_clock){.simulated = true}),
                               !staged->stage->real};
    return &staged->rig;
}

const struct rig_opener stage_opener = {open_rig, nullptr};

struct stage *stage_new(void)
{
    struct stage *stage = g_memdup2(&usual, sizeof usual);
    stage->folder = scratch_new();
    g_autofree char *lab = g_build_filename(stage->folder, "lab.yaml", nullptr);
    assert_true(g_file_set_contents(lab, "", 0, nullptr));
    return stage;
}

void stage_free(struct stage *stage)
{
    record_free(stage->record);
    scratch_remove(stage->folder);
    g_free(stage);
}

bool stage_run_in(struct stage *stage, const char *name, const char *yaml)
{
    g_autofree char *text = g_strconcat("rig: {kind: lab, file: lab.yaml}\n", yaml, nullptr);
    g_autofree char *out = g_build_filename(stage->folder, name, nullptr);
    struct document *document =
        document_parse("test.yaml", stage->folder, text, strlen(text), &stage->error);
    assert_ok(document, stage->error);
    struct campaign *campaign = campaign_load(document, &stage->error);
    assert_ok(campaign, stage->error);
    stage->stop = stop_new();
    struct campaign_options options = {.folder = out,
                                       .opener = {open_rig, stage},
                                       .hooks = stage->hooks,
                                       .answer = stage->answer,
                                       .stop = stage->stop};
    bool finished = campaign_run(campaign, &options, &stage->error);
    stop_free(stage->stop);
    campaign_free(campaign);
    document_free(document);
    struct error missing;
    record_free(stage->record);
    stage->record = record_read(out, RECORD_EVERYTHING, &missing);
    return finished;
}

bool stage_run(struct stage *stage, const char *yaml)
{
    return stage_run_in(stage, "out", yaml);
}

int stage_count_iterations(const struct stage *stage, enum record_stage which)
{
    int count = 0;
    for (size_t i = 0; i < stage->record->iteration_count; i++)
        count += stage->record->iterations[i].stage == which;
    return count;
}

int stage_count_trials(const struct stage *stage, enum record_purpose purpose)
{
    const struct record *record = stage->record;
    int count = 0;
    for (size_t i = 0; i < record->trial_count; i++)
        count += record->iterations[record->trials[i].iteration - 1].purpose == purpose;
    return count;
}

int stage_count_outcomes(const struct stage *stage, enum record_outcome outcome)
{
    int count = 0;
    for (size_t i = 0; i < stage->record->trial_count; i++)
        count += stage->record->trials[i].outcome == outcome;
    return count;
}

int stage_count_events(const struct stage *stage, enum record_event_kind kind)
{
    int count = 0;
    for (size_t i = 0; i < stage->record->event_count; i++)
        count += stage->record->events[i].kind == kind;
    return count;
}

char *stage_transcript(const struct stage *stage)
{
    const struct record *record = stage->record;
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        const struct record_iteration *iteration = &record->iterations[trial->iteration - 1];
        g_autofree char *design = record_design_text(&record->identity, &iteration->design);
        g_string_append_printf(text, "%s %s %.17g %.17g\n", design, iteration->reason,
                               trial->fitness, trial->used_s);
    }
    return g_string_free(text, false);
}
