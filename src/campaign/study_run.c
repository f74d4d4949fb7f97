// Running a study. Workers write each run's record into the study's folder, and the leader sums it
// up from there, so every rank must see that folder.
#include <math.h>

#include "motherlab/base/parallel.h"
#include "motherlab/record/folder.h"
#include "motherlab/record/kind.h"
#include "rehearsal.h"
#include "study_plan.h"

// Validation takes a new child for each so many trials, so that it averages over builds too.
enum { TRIALS_A_CHILD = 5 };
enum { MOST_CURVE_POINTS = 200 };

// What a worker is given.
struct item {
    int64_t variant, seed;
};

struct work {
    const struct study *study;
    const struct study_options *options;
    // The leader's.
    struct study_writer *writer;
    GPtrArray *items; // of GBytes
    size_t done;
};

static bool validate(double *mean, const struct work *work, const struct campaign *campaign,
                     const struct record_status *status, struct error *error)
{
    // Numbers that the campaign has not used give the rig new noise.
    struct rehearsal rehearsal = {.builds = status->attempts + status->iterations,
                                  .trials = status->attempts};
    struct design design = design_from_record(&status->best.design);
    bool tried = rehearsal_start(&rehearsal, campaign, &work->options->opener, work->options->stop,
                                 nullptr, error);
    double total = 0, count = 0;
    for (int i = 0; tried && i < work->study->validate; i++) {
        struct rig_trial_result result;
        tried = rehearsal_try(&result, &rehearsal, &design, i % TRIALS_A_CHILD == 0, error);
        if (tried && !isnan(result.fitness)) {
            total += result.fitness;
            count++;
        }
    }
    rehearsal_end(&rehearsal);
    *mean = count > 0 ? total / count : NAN;
    return tried;
}

static bool run_campaign(double *validated, const struct work *work,
                         const struct campaign *campaign, const char *folder, struct error *error)
{
    struct campaign_options options = {.folder = folder,
                                       .opener = work->options->opener,
                                       .simulated_only = true,
                                       .repeatable = true,
                                       .stop = work->options->stop};
    // A run that was cut short starts afresh, as not every rig would resume to the same results.
    if (!folder_remove(folder, error) || !campaign_run(campaign, &options, error))
        return false;
    struct record *record = record_read(folder, RECORD_SUMMARY, error);
    bool done = record && (!work->study->validate || !record->status.best.trials ||
                           validate(validated, work, campaign, &record->status, error));
    record_free(record);
    return done;
}

static GBytes *run_item(void *context, GBytes *input, struct error *error)
{
    const struct work *work = context;
    struct item item;
    memcpy(&item, g_bytes_get_data(input, nullptr), sizeof item);
    size_t variant = (size_t)item.variant;
    if (stop_requested(work->options->stop)) {
        error_set(error, ERROR_INTERRUPTED, "stopped on request");
        return nullptr;
    }
    g_autofree char *folder = study_run_folder(work->options->folder, variant, item.seed);
    struct study_campaign loaded;
    double validated = NAN;
    bool done = study_campaign_load(&loaded, work->study, variant, item.seed, error) &&
                run_campaign(&validated, work, loaded.campaign, folder, error);
    study_campaign_clear(&loaded);
    if (!done && error->kind != ERROR_INPUT && error->kind != ERROR_INTERRUPTED)
        error_prefix(error, "%s, seed %lld", work->study->plan.variants[variant].label,
                     (long long)item.seed);
    return done ? g_bytes_new(&validated, sizeof validated) : nullptr;
}

// Thinned evenly in time, and always with the last point.
static GArray *curve_of(const struct record *record)
{
    GArray *points = g_array_new(false, false, sizeof(struct study_point));
    double next_s = 0;
    for (size_t i = 0; i + 1 < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        if (!iteration->best.trials || iteration->used_s < next_s)
            continue;
        struct study_point point = {iteration->used_s, iteration->best.mean};
        g_array_append_val(points, point);
        next_s = iteration->used_s + record->status.used_s / MOST_CURVE_POINTS;
    }
    struct study_point end = {record->status.used_s, record->status.best.mean};
    if (record->status.best.trials)
        g_array_append_val(points, end);
    return points;
}

// A run in which every design failed has no best, and must still count against its variant.
static double final_score(const struct record *record)
{
    for (size_t i = 0; !record->status.best.trials && i < record->trial_count; i++)
        if (record->trials[i].outcome == OUTCOME_DESIGN_FAILURE)
            return record->trials[i].fitness;
    return record->status.best.mean;
}

static bool store_run(struct work *work, const struct item *item, const struct record *record,
                      double validated, struct error *error)
{
    const struct record_best *best = &record->status.best;
    json_auto_t *design =
        best->trials ? record_design_to_json(&record->identity, &best->design) : nullptr;
    g_autoptr(GArray) curve = curve_of(record);
    struct study_run run = {
        .variant = (size_t)item->variant,
        .seed = item->seed,
        .used_s = record->status.used_s,
        .builds = record->status.builds,
        .trials = record->status.trials,
        .design = design,
        .mean = final_score(record),
        .low = best->low,
        .high = best->high,
        .validated = validated,
        .point_count = curve->len,
        .points = (void *)curve->data,
    };
    log_write(work->options->log, LOG_LEVEL_INFO, "Run %zu of %u: %s, seed %lld: %.5g",
              ++work->done, work->items->len, work->study->plan.variants[run.variant].label,
              (long long)run.seed, study_run_score(&run));
    return study_write_run(work->writer, &run, error);
}

static bool take_result(void *context, size_t index, GBytes *result, struct error *error)
{
    struct work *work = context;
    const struct item *item = g_bytes_get_data(work->items->pdata[index], nullptr);
    double validated = 0;
    memcpy(&validated, g_bytes_get_data(result, nullptr), sizeof validated);
    g_autofree char *folder =
        study_run_folder(work->options->folder, (size_t)item->variant, item->seed);
    struct record *record = record_read(folder, RECORD_EVERYTHING, error);
    bool stored = record && store_run(work, item, record, validated, error);
    record_free(record);
    return stored;
}

// The first key at which the stored study differs from this one, or null. Seeds may be added.
static char *first_difference(const struct study_record *stored, const struct study_record *plan)
{
    static const char *const keys[] = {"first_seed", "validate"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!json_equal(json_object_get(stored->config, keys[i]),
                        json_object_get(plan->config, keys[i])))
            return g_strdup(keys[i]);
    if (stored->variant_count != plan->variant_count)
        return g_strdup("number of variants");
    char *key =
        stored->seeds > plan->seeds ? g_strdup("number of seeds, which can only grow") : nullptr;
    for (size_t i = 0; !key && i < plan->variant_count; i++) {
        if (stored->variants[i].budget_s != plan->variants[i].budget_s)
            return g_strdup("budget");
        key = plan_first_difference(json_array_get(json_object_get(stored->config, "variants"), i),
                                    json_array_get(json_object_get(plan->config, "variants"), i));
    }
    return key;
}

// Seed by seed, so that a study that is stopped early is still balanced.
static void list_missing_runs(struct work *work, const struct study_record *stored)
{
    const struct study *study = work->study;
    size_t variants = study->plan.variant_count, total = variants * (size_t)study->seeds;
    bool *done = g_new0(bool, total);
    for (size_t i = 0; i < stored->run_count; i++) {
        size_t place =
            (size_t)(stored->runs[i].seed - study->first_seed) * variants + stored->runs[i].variant;
        if (place < total)
            done[place] = true;
    }
    for (size_t place = 0; place < total; place++) {
        struct item item = {(int64_t)(place % variants),
                            study->first_seed + (int64_t)(place / variants)};
        if (!done[place])
            g_ptr_array_add(work->items, g_bytes_new(&item, sizeof item));
    }
    g_free(done);
}

static bool take_up(struct work *work, struct error *error)
{
    const char *folder = work->options->folder;
    if (!record_kind_may_write(folder, KIND_STUDY, error))
        return false;
    work->writer = study_writer_open(folder, error);
    struct study_record *stored = work->writer ? study_record_read(folder, error) : nullptr;
    if (!stored)
        return false;
    g_autofree char *key = stored->config ? first_difference(stored, &work->study->plan) : nullptr;
    list_missing_runs(work, stored);
    study_record_free(stored);
    if (key)
        return error_set(error, ERROR_INPUT,
                         "%s holds a different study, with another %s; choose another --out",
                         folder, key);
    return study_write_plan(work->writer, &work->study->plan, error);
}

static bool lead(struct work *work, struct parallel *parallel, struct error *error)
{
    work->items = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    bool done = take_up(work, error) &&
                parallel_map(parallel, work->items->len, (GBytes *const *)work->items->pdata,
                             take_result, work, error);
    study_writer_close(work->writer);
    g_ptr_array_unref(work->items);
    return done;
}

bool study_run(bool *led, const struct study *study, const struct study_options *options,
               struct error *error)
{
    struct work work = {.study = study, .options = options};
    struct parallel *parallel = parallel_open(options->jobs, run_item, &work, error);
    *led = parallel && !parallel_serve(parallel);
    bool done = parallel && (!*led || lead(&work, parallel, error));
    parallel_close(parallel);
    return done;
}
