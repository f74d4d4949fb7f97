#include "progress.h"

#include <math.h>

#include "http.h"
#include "motherlab/record/campaign.h"
#include "motherlab/report/summary.h"

enum { FRESH_US = G_USEC_PER_SEC };

// One point for each iteration that has a scored trial, the one under way included.
static json_t *curve_to_json(const struct record *record)
{
    json_t *curve = json_array();
    double sum = 0, count = 0;
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        if (!isnan(trial->fitness)) {
            sum += trial->fitness;
            count++;
        }
        if (count == 0 || (i + 1 < record->trial_count && trial[1].iteration == trial->iteration))
            continue;
        const struct record_iteration *iteration = &record->iterations[trial->iteration - 1];
        json_array_append_new(curve, json_pack("{s:f, s:f, s:s, s:o?}", "hours",
                                               trial->used_s / 3600, "mean", sum / count, "purpose",
                                               record_purpose_names[iteration->purpose], "best",
                                               iteration->done && iteration->best.trials > 0
                                                   ? json_real(iteration->best.mean)
                                                   : nullptr));
        sum = count = 0;
    }
    return curve;
}

static json_t *pose_to_json(struct record_pose pose)
{
    return json_pack("{s:f, s:f, s:f}", "x_mm", pose.x_mm, "y_mm", pose.y_mm, "heading_deg",
                     pose.heading_deg);
}

// The latest trial whose poses were measured, or null.
static json_t *walk_to_json(const struct record *record)
{
    size_t count = record->trial_count;
    while (count > 0 && isnan(record->trials[count - 1].end.x_mm))
        count--;
    if (count == 0)
        return nullptr;
    const struct record_trial *trial = &record->trials[count - 1];
    g_autoptr(GArray) poses = record_read_path(record, trial->number);
    json_t *path = json_array();
    for (guint i = 0; i < poses->len; i++)
        json_array_append_new(path, pose_to_json(g_array_index(poses, struct record_pose, i)));
    return json_pack(
        "{s:i, s:o, s:o, s:o?, s:o}", "trial", trial->number, "start", pose_to_json(trial->start),
        "end", pose_to_json(trial->end), "target",
        json_pack("{s:f, s:f}", "x_mm", trial->target_x_mm, "y_mm", trial->target_y_mm), "path",
        path);
}

static GBytes *read_progress(const char *folder, struct error *error)
{
    struct record *record = record_read(folder, RECORD_EVERYTHING, error);
    if (!record)
        return nullptr;
    const struct record_identity *identity = &record->identity;
    const struct record_best *best = &record->status.best;
    g_autofree char *design = best->trials ? record_design_text(identity, &best->design) : nullptr;
    json_t *progress = summary_to_json(record);
    json_object_update_new(
        progress, json_pack("{s:b, s:s?, s:o, s:o?}", "maximize", identity->maximize, "best_text",
                            design, "curve", curve_to_json(record), "walk", walk_to_json(record)));
    record_free(record);
    return http_json(0, progress).body;
}

void progress_cache_clear(struct progress_cache *cache)
{
    g_clear_pointer(&cache->folder, g_free);
    g_clear_pointer(&cache->json, g_bytes_unref);
}

GBytes *progress_read(struct progress_cache *cache, const char *folder, struct error *error)
{
    pthread_mutex_lock(&cache->lock);
    if (!cache->json || !g_str_equal(cache->folder, folder) ||
        g_get_monotonic_time() - cache->made_us > FRESH_US) {
        progress_cache_clear(cache);
        cache->folder = g_strdup(folder);
        cache->json = read_progress(folder, error);
        cache->made_us = g_get_monotonic_time();
    }
    GBytes *json = cache->json ? g_bytes_ref(cache->json) : nullptr;
    pthread_mutex_unlock(&cache->lock);
    return json;
}
