#include <math.h>
#include <unistd.h>

#include "campaign_schema.h"
#include "motherlab/record/folder.h"
#include "motherlab/record/writer.h"

#define NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"

struct record_writer {
    char *path;
    int lock_fd;
    bool durable;
    struct database *db;
};

struct record_writer *record_writer_open(const char *folder, bool durable, struct error *error)
{
    int lock_fd = folder_lock(folder, error);
    if (lock_fd < 0)
        return nullptr;
    struct record_writer *writer = g_new(struct record_writer, 1);
    *writer = (struct record_writer){campaign_schema_path(folder), lock_fd, durable, nullptr};
    return writer;
}

void record_writer_close(struct record_writer *writer)
{
    if (!writer)
        return;
    database_close(writer->db);
    close(writer->lock_fd);
    g_free(writer->path);
    g_free(writer);
}

static json_t *levels_to_json(const struct record_identity *identity,
                              const struct record_design *design)
{
    json_t *levels = json_array();
    for (size_t i = 0; i < identity->parameter_count; i++)
        json_array_append_new(levels, json_integer(design->level[i]));
    return levels;
}

static json_t *best_levels(const struct record_identity *identity, const struct record_best *best)
{
    return best->trials ? levels_to_json(identity, &best->design) : nullptr;
}

#define SQL_BEST(levels, best)                                                                     \
    sql_json(levels), sql_real((best).trials ? (best).mean : NAN),                                 \
        sql_real((best).trials ? (best).low : NAN), sql_real((best).trials ? (best).high : NAN),   \
        sql_int((best).trials), sql_int((best).confirmed)

static void write_identity(struct database *db, const struct record_identity *identity)
{
    database_run(db, "DELETE FROM campaign", nullptr);
    database_run(db, "INSERT INTO campaign VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_text(identity->id), sql_text(identity->name), sql_text(identity->rig),
                     sql_text(identity->strategy), sql_text(identity->mode),
                     sql_int(identity->simulated), sql_int(identity->seed),
                     sql_real(identity->budget_s), sql_real(identity->alpha),
                     sql_int(identity->maximize), sql_text(identity->fitness),
                     sql_text(identity->unit), sql_json(identity->config)));
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        database_run(db, "REPLACE INTO parameter VALUES (?, ?, ?, ?, ?, ?)",
                     SQL(sql_int((int64_t)i), sql_text(parameter->name), sql_text(parameter->unit),
                         sql_int(parameter->morphology), sql_int(parameter->ordered),
                         sql_json(parameter->levels)));
    }
}

static void write_session(struct database *db, const struct record_change *change)
{
    write_identity(db, change->identity);
    database_run(db, "INSERT INTO session VALUES (" NOW ", ?, ?, ?, ?)",
                 SQL(sql_text(MOTHERLAB_VERSION), sql_real(change->identity->budget_s),
                     sql_real(change->status->used_s), sql_json(change->session)));
}

static void write_status(struct database *db, const struct record_identity *identity,
                         const struct record_status *status)
{
    json_auto_t *best = best_levels(identity, &status->best);
    database_run(db, "DELETE FROM status", nullptr);
    database_run(
        db, "INSERT INTO status VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, " NOW ", ?, ?, ?, ?, ?, ?)",
        SQL(sql_text(record_state_names[status->state]), sql_text(status->reason),
            sql_real(status->used_s), sql_real(status->elapsed_s), sql_int(status->builds),
            sql_int(status->trials), sql_int(status->attempts), sql_int(status->iterations),
            sql_json(status->chores), SQL_BEST(best, status->best)));
}

static void write_iteration(struct database *db, const struct record_identity *identity,
                            const struct record_iteration *iteration)
{
    json_auto_t *levels = levels_to_json(identity, &iteration->design);
    json_auto_t *design = record_design_to_json(identity, &iteration->design);
    json_auto_t *best = best_levels(identity, &iteration->best);
    // The quotes are not read back, so a resumed iteration must not erase them.
    database_run(db,
                 "REPLACE INTO iteration VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
                 " coalesce(?, (SELECT quotes FROM iteration WHERE number = ?1)),"
                 " ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_int(iteration->number), sql_text(record_stage_names[iteration->stage]),
                     sql_text(record_purpose_names[iteration->purpose]),
                     sql_text(iteration->reason), sql_json(levels), sql_json(design),
                     sql_int(iteration->trials), sql_int(iteration->fresh),
                     sql_int(iteration->inherited), sql_real(iteration->predicted_mean),
                     sql_real(iteration->predicted_sd), sql_real(iteration->log_acquisition),
                     sql_json(iteration->quotes), sql_int(iteration->done),
                     sql_int(iteration->skipped), sql_real(iteration->used_s),
                     SQL_BEST(best, iteration->best)));
}

static void write_build(struct database *db, const struct record_build *build)
{
    database_run(db, "REPLACE INTO build VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " NOW ")",
                 SQL(sql_int(build->attempt), sql_int(build->iteration),
                     sql_text(record_outcome_names[build->outcome]), sql_int(build->reused),
                     sql_text(build->child), sql_text(build->reason), sql_real(build->seconds),
                     sql_real(build->used_s), sql_real(build->elapsed_s),
                     sql_json(build->details)));
}

static void write_trial(struct database *db, const struct record_trial *trial)
{
    struct stored_pose *path = g_new(struct stored_pose, trial->path_count);
    for (size_t i = 0; i < trial->path_count; i++)
        path[i] = (struct stored_pose){(float)trial->path[i].x_mm, (float)trial->path[i].y_mm,
                                       (float)trial->path[i].heading_deg};
    database_run(
        db,
        "REPLACE INTO trial VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " " NOW ", ?, ?)",
        SQL(sql_int(trial->number), sql_int(trial->iteration),
            sql_text(record_outcome_names[trial->outcome]), sql_real(trial->fitness),
            sql_text(trial->child), sql_text(trial->reason), sql_real(trial->seconds),
            sql_real(trial->used_s), sql_real(trial->elapsed_s), sql_real(trial->start.x_mm),
            sql_real(trial->start.y_mm), sql_real(trial->start.heading_deg),
            sql_real(trial->end.x_mm), sql_real(trial->end.y_mm), sql_real(trial->end.heading_deg),
            sql_real(trial->target_x_mm), sql_real(trial->target_y_mm), sql_text(trial->front_cube),
            sql_text(trial->rear_cube), sql_real(trial->front_volts), sql_real(trial->rear_volts),
            sql_json(trial->details), sql_blob(path, trial->path_count * sizeof *path)));
    g_free(path);
}

static void write_event(struct database *db, const struct record_event *event)
{
    size_t size = 0;
    const void *photo = event->photo ? g_bytes_get_data(event->photo, &size) : nullptr;
    database_run(db, "INSERT INTO event VALUES (?, ?, ?, ?, ?, " NOW ", ?)",
                 SQL(sql_text(record_event_names[event->kind]), sql_text(event->text),
                     sql_real(event->seconds), sql_real(event->used_s), sql_real(event->elapsed_s),
                     sql_blob(photo, size)));
}

static json_t *numbers_to_json(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, isfinite(numbers[i]) ? json_real(numbers[i]) : json_null());
    return array;
}

static void write_slice(struct database *db, const struct record_identity *identity,
                        const struct record_slice *slice)
{
    json_auto_t *through = levels_to_json(identity, &slice->through);
    json_auto_t *mean = numbers_to_json(slice->mean, slice->rows * slice->columns);
    json_auto_t *sd = numbers_to_json(slice->sd, slice->rows * slice->columns);
    database_run(db, "INSERT INTO slice VALUES (?, ?, ?, ?, ?)",
                 SQL(sql_int((int64_t)slice->row_parameter),
                     sql_int((int64_t)slice->column_parameter), sql_json(through), sql_json(mean),
                     sql_json(sd)));
}

static void write_lesson(struct database *db, const struct record_identity *identity,
                         const struct record_lesson *lesson)
{
    json_auto_t *levels = levels_to_json(identity, &lesson->design);
    database_run(db, "INSERT INTO lesson VALUES (?, ?, ?, ?)",
                 SQL(sql_json(levels), sql_int(lesson->batch), sql_int(lesson->failed),
                     sql_real(lesson->fitness)));
}

static void write_rows(struct database *db, const struct record_change *change)
{
    for (size_t i = 0; i < change->iteration_count; i++)
        write_iteration(db, change->identity, &change->iterations[i]);
    for (size_t i = 0; i < change->build_count; i++)
        write_build(db, &change->builds[i]);
    for (size_t i = 0; i < change->trial_count; i++)
        write_trial(db, &change->trials[i]);
    for (size_t i = 0; i < change->event_count; i++)
        write_event(db, &change->events[i]);
    for (size_t i = 0; i < change->lesson_count; i++)
        write_lesson(db, change->identity, &change->lessons[i]);
    if (change->slice_count)
        database_run(db, "DELETE FROM slice", nullptr);
    for (size_t i = 0; i < change->slice_count; i++)
        write_slice(db, change->identity, &change->slices[i]);
}

bool record_write(struct record_writer *writer, const struct record_change *change,
                  struct error *error)
{
    if (!writer->db) {
        writer->db = database_open(writer->path, &campaign_schema, DATABASE_WRITE, error);
        if (!writer->db)
            return false;
        if (!writer->durable)
            database_relax(writer->db);
    }
    database_begin(writer->db);
    if (change->session)
        write_session(writer->db, change);
    write_status(writer->db, change->identity, change->status);
    write_rows(writer->db, change);
    return database_commit(writer->db, error);
}
