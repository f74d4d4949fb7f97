#include "motherlab/report/export.h"

#include <string.h>

#include "csv.h"
#include "page/numbers.h"

static const char *const leading_columns[] = {"trial",   "iteration", "hours", "stage",
                                              "purpose", "child",     nullptr};
static const char *const result_columns[] = {"outcome", "fitness", nullptr};
static const char *const measured_columns[] = {
    "start_x_mm",  "start_y_mm",  "end_x_mm",          "end_y_mm",
    "target_x_mm", "target_y_mm", "start_heading_deg", "end_heading_deg",
    "front_cube",  "rear_cube",   "front_volts",       "rear_volts",
    nullptr};
static const char *const trailing_columns[] = {"chosen_as", "failure_reason", "simulated", nullptr};
static const char *const run_columns[] = {"seed", "hours", "builds",    "trials", "mean",
                                          "low",  "high",  "validated", nullptr};

static bool measures_poses(const struct record *record)
{
    return record->identity.fitness != nullptr;
}

static void write_parameter_name(struct csv *csv, const char *name)
{
    static const char prefix[] = "parameter_";
    // Beside `hours`, which becomes `parameter_hours`, a parameter of that name must move too.
    const char *stem = name;
    while (g_str_has_prefix(stem, prefix))
        stem += strlen(prefix);
    bool taken = g_strv_contains(leading_columns, stem) || g_strv_contains(result_columns, stem) ||
                 g_strv_contains(trailing_columns, stem);
    g_autofree char *column = g_strconcat(taken ? prefix : "", name, nullptr);
    csv_text(csv, column);
}

static void write_header(struct csv *csv, const struct record *record)
{
    csv_texts(csv, leading_columns);
    for (size_t i = 0; i < record->identity.parameter_count; i++)
        write_parameter_name(csv, record->identity.parameters[i].name);
    csv_texts(csv, result_columns);
    if (measures_poses(record))
        csv_texts(csv, measured_columns);
    csv_texts(csv, trailing_columns);
    csv_end_row(csv);
}

static void write_measurements(struct csv *csv, const struct record_trial *trial)
{
    csv_number(csv, trial->start.x_mm);
    csv_number(csv, trial->start.y_mm);
    csv_number(csv, trial->end.x_mm);
    csv_number(csv, trial->end.y_mm);
    csv_number(csv, trial->target_x_mm);
    csv_number(csv, trial->target_y_mm);
    csv_number(csv, trial->start.heading_deg);
    csv_number(csv, trial->end.heading_deg);
    csv_text(csv, trial->front_cube);
    csv_text(csv, trial->rear_cube);
    csv_number(csv, trial->front_volts);
    csv_number(csv, trial->rear_volts);
}

static void write_trial(struct csv *csv, const struct record *record,
                        const struct record_trial *trial)
{
    const struct record_iteration *iteration = &record->iterations[trial->iteration - 1];
    csv_number(csv, trial->number);
    csv_number(csv, trial->iteration);
    csv_number(csv, trial->used_s / HOUR_S);
    csv_text(csv, record_stage_names[iteration->stage]);
    csv_text(csv, record_purpose_names[iteration->purpose]);
    csv_text(csv, trial->child);
    for (size_t i = 0; i < record->identity.parameter_count; i++) {
        g_autofree char *value =
            record_level_text(&record->identity.parameters[i], iteration->design.level[i]);
        csv_text(csv, value);
    }
    csv_text(csv, record_outcome_names[trial->outcome]);
    csv_number(csv, trial->fitness);
    if (measures_poses(record))
        write_measurements(csv, trial);
    csv_text(csv, iteration->reason);
    csv_text(csv, trial->reason);
    csv_text(csv, record->identity.simulated ? "true" : "false");
    csv_end_row(csv);
}

void export_campaign(FILE *file, const struct record *record)
{
    struct csv csv = {file, false};
    write_header(&csv, record);
    for (size_t i = 0; i < record->trial_count; i++)
        write_trial(&csv, record, &record->trials[i]);
}

static void write_json(struct csv *csv, const json_t *value)
{
    if (json_is_number(value)) {
        csv_number(csv, json_number_value(value));
    } else if (!value || json_is_string(value)) {
        csv_text(csv, json_string_value(value));
    } else {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        csv_text(csv, text);
        free(text);
    }
}

// A run's varied settings and its best design, by column.
static json_t *named_values(const struct study_record *study, const struct study_run *run)
{
    json_t *values = json_object();
    json_object_update(values, study->variants[run->variant].settings);
    const char *part = nullptr, *name = nullptr;
    json_t *group = nullptr, *value = nullptr;
    json_object_foreach(run->design, part, group)
    {
        json_object_foreach(group, name, value)
        {
            g_autofree char *column = g_strconcat("best_", name, nullptr);
            json_object_set(values, column, value);
        }
    }
    return values;
}

static void write_run(struct csv *csv, const struct study_record *study,
                      const struct study_run *run, json_t *columns)
{
    csv_number(csv, (double)run->variant + 1);
    csv_number(csv, (double)run->seed);
    csv_number(csv, run->used_s / HOUR_S);
    csv_number(csv, run->builds);
    csv_number(csv, run->trials);
    csv_number(csv, run->mean);
    csv_number(csv, run->low);
    csv_number(csv, run->high);
    csv_number(csv, run->validated);
    json_auto_t *values = named_values(study, run);
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        write_json(csv, json_object_get(values, json_object_iter_key(at)));
    csv_text(csv, study->simulated ? "true" : "false");
    csv_end_row(csv);
}

void export_study(FILE *file, const struct study_record *study)
{
    json_auto_t *columns = json_object();
    for (size_t i = 0; i < study->variant_count; i++)
        json_object_update(columns, study->variants[i].settings);
    for (size_t i = 0; i < study->run_count; i++)
        json_object_update_new(columns, named_values(study, &study->runs[i]));
    struct csv csv = {file, false};
    csv_text(&csv, "variant");
    csv_texts(&csv, run_columns);
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        csv_text(&csv, json_object_iter_key(at));
    csv_text(&csv, "simulated");
    csv_end_row(&csv);
    for (size_t i = 0; i < study->run_count; i++)
        write_run(&csv, study, &study->runs[i], columns);
}
