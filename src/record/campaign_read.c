// Reading a campaign's record. Every index in it is checked, so its users need not.
#include <math.h>

#include "campaign_schema.h"
#include "motherlab/record/campaign.h"
#include "motherlab/record/folder.h"

struct reader {
    struct record *record;
    struct query *query;
    int column; // the next to be read
};

// Of the column that was read last.
static bool require(struct reader *reader, bool sound)
{
    return query_require(reader->query, reader->column - 1, sound);
}

static int next_between(struct reader *reader, size_t low, size_t high)
{
    return query_between(reader->query, reader->column++, (int)low, (int)high);
}

static bool next_flag(struct reader *reader)
{
    return next_between(reader, 0, 1);
}

static int next_count(struct reader *reader)
{
    return query_count(reader->query, reader->column++);
}

static double next_real(struct reader *reader)
{
    return query_real(reader->query, reader->column++);
}

// Finite, or NAN if it is unknown.
static double next_measure(struct reader *reader)
{
    const double value = next_real(reader);
    require(reader, !isinf(value));
    return value;
}

static double next_time(struct reader *reader)
{
    return query_amount(reader->query, reader->column++);
}

static json_t *next_json(struct reader *reader, json_type type)
{
    return query_json(reader->query, reader->column++, type);
}

static const char *next_text(struct reader *reader)
{
    return query_kept_text(reader->query, reader->column++, reader->record->strings);
}

static unsigned next_name(struct reader *reader, const char *const *names)
{
    return query_name(reader->query, reader->column++, names);
}

static size_t level_count(const struct reader *reader, size_t parameter)
{
    return json_array_size(reader->record->identity.parameters[parameter].levels);
}

// Returns false if the column is null.
static bool next_design_if_any(struct reader *reader, struct record_design *design)
{
    json_auto_t *levels = next_json(reader, JSON_ARRAY);
    *design = (struct record_design){};
    for (size_t i = 0; levels && i < reader->record->identity.parameter_count; i++) {
        const json_t *level = json_array_get(levels, i);
        const size_t index = (size_t)json_integer_value(level);
        if (require(reader, json_is_integer(level) && index < level_count(reader, i)))
            design->level[i] = (uint16_t)index;
    }
    return levels != nullptr;
}

static struct record_design next_design(struct reader *reader)
{
    struct record_design design;
    require(reader, next_design_if_any(reader, &design));
    return design;
}

static struct record_best next_best(struct reader *reader)
{
    struct record_best best;
    const bool any = next_design_if_any(reader, &best.design);
    best.mean = next_measure(reader);
    best.low = next_real(reader);
    best.high = next_real(reader);
    best.trials = next_count(reader);
    require(reader, any == (best.trials > 0));
    best.confirmed = next_flag(reader);
    return best;
}

static struct record_pose next_pose(struct reader *reader)
{
    struct record_pose pose = {.x_mm = next_measure(reader)};
    pose.y_mm = next_measure(reader);
    pose.heading_deg = next_measure(reader);
    return pose;
}

static double *next_numbers(struct reader *reader, size_t count)
{
    json_auto_t *array = next_json(reader, JSON_ARRAY);
    if (!require(reader, json_array_size(array) == count))
        return nullptr;
    double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_array_get(array, i);
        numbers[i] = json_is_number(number) ? json_number_value(number) : NAN;
    }
    return numbers;
}

static void start_query(struct reader *reader, const char *sql)
{
    reader->query = database_query(reader->record->db, sql, nullptr);
}

static bool next_row(struct reader *reader)
{
    reader->column = 0;
    return query_next(reader->query);
}

static void read_parameters(struct reader *reader)
{
    struct record_identity *identity = &reader->record->identity;
    start_query(reader, "SELECT name, unit, morphology, ordered, levels FROM parameter");
    while (identity->parameter_count < RECORD_MAX_PARAMETERS && next_row(reader)) {
        struct record_parameter *parameter = &identity->parameters[identity->parameter_count++];
        parameter->name = next_text(reader);
        parameter->unit = next_text(reader);
        parameter->morphology = next_flag(reader);
        parameter->ordered = next_flag(reader);
        parameter->levels = next_json(reader, JSON_ARRAY);
        require(reader, json_array_size(parameter->levels) > 0);
    }
    query_end(reader->query);
}

static void read_identity(struct reader *reader, struct record_identity *identity)
{
    identity->id = next_text(reader);
    identity->name = next_text(reader);
    identity->rig = next_text(reader);
    identity->strategy = next_text(reader);
    identity->mode = next_text(reader);
    identity->simulated = next_flag(reader);
    identity->seed = query_int(reader->query, reader->column++);
    identity->budget_s = next_time(reader);
    identity->alpha = next_measure(reader);
    identity->maximize = next_flag(reader);
    identity->fitness = next_text(reader);
    identity->unit = next_text(reader);
    identity->config = next_json(reader, JSON_OBJECT);
    require(reader, identity->config != nullptr);
}

static void read_status(struct reader *reader, struct record_status *status)
{
    status->state = next_name(reader, record_state_names);
    status->reason = next_text(reader);
    status->used_s = next_time(reader);
    status->elapsed_s = next_time(reader);
    status->builds = next_count(reader);
    status->trials = next_count(reader);
    status->attempts = next_count(reader);
    status->iterations = next_count(reader);
    status->chores = next_json(reader, JSON_ARRAY);
    reader->record->updated = next_text(reader);
    status->best = next_best(reader);
}

static const char rows_of_first_commit[] =
    "SELECT (SELECT count(*) FROM campaign) + (SELECT count(*) FROM status)";

// False if the record is empty.
static bool read_summary(struct reader *reader)
{
    struct record *record = reader->record;
    read_parameters(reader);
    start_query(reader, "SELECT *, (SELECT started FROM session ORDER BY rowid),"
                        " (SELECT version FROM session ORDER BY rowid DESC) FROM campaign, status");
    if (!next_row(reader)) {
        if (database_int(record->db, rows_of_first_commit, nullptr) > 0)
            database_damaged(record->db, "its campaign or its status is missing");
        return false;
    }
    read_identity(reader, &record->identity);
    read_status(reader, &record->status);
    record->started = next_text(reader);
    record->version = next_text(reader);
    if (!record->started || !record->updated || record->identity.parameter_count == 0)
        database_damaged(record->db, "its session, its date or its parameters are missing");
    query_end(reader->query);
    return true;
}

static void read_iteration(struct reader *reader, void *row, size_t number)
{
    struct record_iteration *iteration = row;
    iteration->number = next_between(reader, number, number);
    iteration->stage = next_name(reader, record_stage_names);
    iteration->purpose = next_name(reader, record_purpose_names);
    iteration->reason = next_text(reader);
    iteration->design = next_design(reader);
    reader->column++; // the design in words
    iteration->trials = next_count(reader);
    iteration->fresh = next_flag(reader);
    iteration->inherited = next_flag(reader);
    iteration->predicted_mean = next_real(reader);
    iteration->predicted_sd = next_real(reader);
    iteration->log_acquisition = next_real(reader);
    reader->column++; // the quotes
    iteration->done = next_flag(reader);
    iteration->skipped = next_flag(reader);
    iteration->used_s = next_measure(reader);
    iteration->best = next_best(reader);
}

static void read_build(struct reader *reader, void *row, size_t number)
{
    struct record_build *build = row;
    build->attempt = next_between(reader, number, number);
    build->iteration = next_between(reader, 1, reader->record->iteration_count);
    build->outcome = next_name(reader, record_outcome_names);
    build->reused = next_flag(reader);
    build->child = next_text(reader);
    build->reason = next_text(reader);
    build->seconds = next_measure(reader);
    build->used_s = next_time(reader);
    build->elapsed_s = next_time(reader);
}

static void read_trial(struct reader *reader, void *row, size_t number)
{
    struct record_trial *trial = row;
    trial->number = next_between(reader, number, number);
    trial->iteration = next_between(reader, 1, reader->record->iteration_count);
    trial->outcome = next_name(reader, record_outcome_names);
    trial->fitness = next_measure(reader);
    trial->child = next_text(reader);
    trial->reason = next_text(reader);
    trial->seconds = next_measure(reader);
    trial->used_s = next_time(reader);
    trial->elapsed_s = next_time(reader);
    trial->start = next_pose(reader);
    trial->end = next_pose(reader);
    trial->target_x_mm = next_measure(reader);
    trial->target_y_mm = next_measure(reader);
    trial->front_cube = next_text(reader);
    trial->rear_cube = next_text(reader);
    trial->front_volts = next_measure(reader);
    trial->rear_volts = next_measure(reader);
}

static void read_event(struct reader *reader, void *row, [[maybe_unused]] size_t number)
{
    struct record_event *event = row;
    event->kind = next_name(reader, record_event_names);
    event->text = next_text(reader);
    event->seconds = next_measure(reader);
    event->used_s = next_time(reader);
    event->elapsed_s = next_time(reader);
}

static void read_slice(struct reader *reader, void *row, [[maybe_unused]] size_t number)
{
    struct record_slice *slice = row;
    size_t last = reader->record->identity.parameter_count - 1;
    slice->row_parameter = (size_t)next_between(reader, 0, last);
    slice->column_parameter = (size_t)next_between(reader, 0, last);
    slice->through = next_design(reader);
    bool single_row = slice->row_parameter == slice->column_parameter;
    slice->rows = single_row ? 1 : level_count(reader, slice->row_parameter);
    slice->columns = level_count(reader, slice->column_parameter);
    slice->mean = next_numbers(reader, slice->rows * slice->columns);
    slice->sd = next_numbers(reader, slice->rows * slice->columns);
}

static void read_lesson(struct reader *reader, void *row, [[maybe_unused]] size_t number)
{
    struct record_lesson *lesson = row;
    lesson->design = next_design(reader);
    lesson->batch = next_count(reader);
    lesson->failed = next_flag(reader);
    lesson->fitness = next_measure(reader);
}

// Returns a new array of `count` rows, which `read_row` fills and which count from 1.
static void *read_table(size_t *count, struct reader *reader, const char *sql, guint row_size,
                        void (*read_row)(struct reader *reader, void *row, size_t number))
{
    GArray *rows = g_array_new(false, true, row_size);
    start_query(reader, sql);
    while (next_row(reader)) {
        g_array_set_size(rows, rows->len + 1);
        read_row(reader, rows->data + (size_t)(rows->len - 1) * row_size, rows->len);
    }
    *count = rows->len;
    return g_array_free(rows, false);
}

static void read_tables(struct reader *reader)
{
    struct record *record = reader->record;
    record->iterations = read_table(&record->iteration_count, reader, "SELECT * FROM iteration",
                                    sizeof *record->iterations, read_iteration);
    record->builds = read_table(&record->build_count, reader, "SELECT * FROM build",
                                sizeof *record->builds, read_build);
    record->trials = read_table(&record->trial_count, reader, "SELECT * FROM trial",
                                sizeof *record->trials, read_trial);
    record->events = read_table(&record->event_count, reader,
                                "SELECT kind, text, seconds, used_s, elapsed_s FROM event",
                                sizeof *record->events, read_event);
    record->slices = read_table(&record->slice_count, reader, "SELECT * FROM slice",
                                sizeof *record->slices, read_slice);
    record->lessons = read_table(&record->lesson_count, reader, "SELECT * FROM lesson",
                                 sizeof *record->lessons, read_lesson);
    // The status may count one attempt whose row could not be written.
    if (record->iteration_count + 1 < (size_t)record->status.iterations ||
        record->trial_count + 1 < (size_t)record->status.attempts)
        database_damaged(record->db, "iterations or trials are missing");
}

bool record_exists(const char *folder)
{
    g_autofree char *path = campaign_schema_path(folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    // A crash may leave the file without its first commit. One that cannot be read does exist.
    struct error error;
    struct database *db = database_open(path, &campaign_schema, DATABASE_PEEK, &error);
    bool empty =
        db && database_int(db, rows_of_first_commit, nullptr) == 0 && database_check(db, &error);
    database_close(db);
    return !empty;
}

static bool read_record(struct record *record, const char *folder, enum record_detail detail,
                        struct error *error)
{
    g_autofree char *path = campaign_schema_path(folder);
    struct reader reader = {.record = record};
    bool found = g_file_test(path, G_FILE_TEST_EXISTS);
    if (found) {
        record->db = database_open(path, &campaign_schema, DATABASE_READ, error);
        if (!record->db)
            return false;
        database_begin(record->db);
        found = read_summary(&reader);
        if (found && detail != RECORD_SUMMARY)
            read_tables(&reader);
        if (!database_commit(record->db, error))
            return false;
    }
    return found || error_set(error, ERROR_INPUT,
                              "%s holds no campaign; name the --out folder of one", folder);
}

// Only a living process can be running or paused, but a request outlives its process.
static void notice_death(struct record_status *status)
{
    if (status->state != RECORD_RUNNING && status->state != RECORD_PAUSED)
        return;
    status->state = RECORD_STOPPED;
    status->reason = "its process ended without warning; run it again to resume";
}

// An attempt is stored as interrupted until it ends.
static void hide_act_under_way(struct record *record)
{
    if (record->trial_count &&
        record->trials[record->trial_count - 1].outcome == OUTCOME_INTERRUPTED)
        record->trial_count--;
    if (record->build_count &&
        record->builds[record->build_count - 1].outcome == OUTCOME_INTERRUPTED)
        record->build_count--;
}

struct record *record_new(void)
{
    struct record *record = g_new0(struct record, 1);
    record->strings = g_string_chunk_new(4096);
    return record;
}

struct record *record_read(const char *folder, enum record_detail detail, struct error *error)
{
    struct record *record = record_new();
    // Asked before and after, as the campaign may start or end meanwhile.
    bool was_alive = folder_is_locked(folder);
    if (!read_record(record, folder, detail, error)) {
        record_free(record);
        return nullptr;
    }
    if (!was_alive && !folder_is_locked(folder))
        notice_death(&record->status);
    if (detail == RECORD_EVERYTHING && record->status.state == RECORD_RUNNING)
        hide_act_under_way(record);
    return record;
}

void record_free(struct record *record)
{
    if (!record)
        return;
    for (size_t i = 0; i < record->identity.parameter_count; i++)
        json_decref(record->identity.parameters[i].levels);
    for (size_t i = 0; i < record->slice_count; i++) {
        g_free(record->slices[i].mean);
        g_free(record->slices[i].sd);
    }
    json_decref(record->identity.config);
    json_decref(record->status.chores);
    g_free(record->iterations);
    g_free(record->builds);
    g_free(record->trials);
    g_free(record->events);
    g_free(record->slices);
    g_free(record->lessons);
    database_close(record->db);
    g_string_chunk_free(record->strings);
    g_free(record);
}

GArray *record_read_path(const struct record *record, int trial)
{
    struct query *row =
        database_query(record->db, "SELECT path FROM trial WHERE number = ?", SQL(sql_int(trial)));
    size_t size = 0;
    const char *bytes = query_next(row) ? query_blob(row, 0, &size) : nullptr;
    GArray *path = g_array_new(false, false, sizeof(struct record_pose));
    struct stored_pose stored;
    for (size_t at = 0; at + sizeof stored <= size; at += sizeof stored) {
        memcpy(&stored, bytes + at, sizeof stored); // SQLite does not align it
        struct record_pose pose = {stored.x_mm, stored.y_mm, stored.heading_deg};
        g_array_append_val(path, pose);
    }
    query_end(row);
    return path;
}
