#include "motherlab/record/study.h"

#include <math.h>
#include <unistd.h>

#include "motherlab/record/database.h"
#include "motherlab/record/folder.h"

static const char version_1[] =
    "CREATE TABLE study (name TEXT NOT NULL, rig TEXT NOT NULL, simulated INTEGER, seeds INTEGER,"
    " config TEXT, version TEXT);"

    "CREATE TABLE variant (position INTEGER PRIMARY KEY, label TEXT NOT NULL, settings TEXT,"
    " budget_s REAL, maximize INTEGER, fitness TEXT, unit TEXT);"

    "CREATE TABLE run (variant INTEGER, seed INTEGER, used_s REAL, builds INTEGER, trials INTEGER,"
    " design TEXT, mean REAL, low REAL, high REAL, validated REAL, curve TEXT,"
    " PRIMARY KEY (variant, seed));";

static const struct database_schema study_schema = {
    .name = "study record",
    .id = 0x4d4c5354, // "MLST"
    .steps = (const char *const[]){version_1, nullptr},
};

struct study_writer {
    struct database *db;
    int lock_fd;
};

static char *study_path(const char *folder)
{
    return g_build_filename(folder, "study.sqlite", nullptr);
}

char *study_run_folder(const char *folder, size_t variant, int64_t seed)
{
    g_autofree char *name = g_strdup_printf("variant-%zu-seed-%lld", variant + 1, (long long)seed);
    return g_build_filename(folder, "runs", name, nullptr);
}

double study_run_score(const struct study_run *run)
{
    return isnan(run->validated) ? run->mean : run->validated;
}

bool study_record_exists(const char *folder)
{
    g_autofree char *path = study_path(folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void read_plan(struct study_record *study, struct database *db)
{
    struct query *query = database_query(db, "SELECT * FROM study", nullptr);
    study->name = study->rig = "";
    if (query_next(query)) {
        study->name = query_kept_text(query, 0, study->strings);
        study->rig = query_kept_text(query, 1, study->strings);
        study->simulated = query_between(query, 2, 0, 1);
        study->seeds = query_count(query, 3);
        study->config = query_json(query, 4, JSON_OBJECT);
        query_require(query, 4, study->config != nullptr);
    }
    query_end(query);
    GArray *variants = g_array_new(false, false, sizeof(struct study_variant));
    for (query = database_query(db, "SELECT * FROM variant", nullptr); query_next(query);) {
        struct study_variant variant = {
            .label = query_kept_text(query, 1, study->strings),
            .settings = query_json(query, 2, JSON_OBJECT),
            .budget_s = query_amount(query, 3),
            .maximize = query_between(query, 4, 0, 1),
            .fitness = query_kept_text(query, 5, study->strings),
            .unit = query_kept_text(query, 6, study->strings),
        };
        query_require(query, 2, variant.settings != nullptr);
        query_between(query, 0, (int)variants->len, (int)variants->len);
        g_array_append_val(variants, variant);
    }
    if ((variants->len > 0) != (study->config != nullptr))
        database_damaged(db, "its plan or its variants are missing");
    study->variant_count = variants->len;
    study->variants = (void *)g_array_free(variants, false);
}

static struct study_run read_run(struct query *query, size_t variant_count)
{
    json_auto_t *curve = query_json(query, 10, JSON_ARRAY);
    struct study_run run = {
        .variant = (size_t)query_between(query, 0, 0, (int)variant_count - 1),
        .seed = query_int(query, 1),
        .used_s = query_amount(query, 2),
        .builds = query_count(query, 3),
        .trials = query_count(query, 4),
        .design = query_json(query, 5, JSON_OBJECT),
        .mean = query_real(query, 6),
        .low = query_real(query, 7),
        .high = query_real(query, 8),
        .validated = query_real(query, 9),
        .point_count = json_array_size(curve),
        .points = g_new0(struct study_point, json_array_size(curve)),
    };
    for (size_t i = 0; i < run.point_count; i++)
        query_require(query, 10,
                      json_unpack(json_array_get(curve, i), "[F, F]", &run.points[i].used_s,
                                  &run.points[i].mean) == 0);
    return run;
}

static void read_runs(struct study_record *study, struct database *db)
{
    GArray *runs = g_array_new(false, false, sizeof(struct study_run));
    struct query *query = database_query(db, "SELECT * FROM run ORDER BY variant, seed", nullptr);
    while (query_next(query)) {
        struct study_run run = read_run(query, study->variant_count);
        g_array_append_val(runs, run);
    }
    study->run_count = runs->len;
    study->runs = (void *)g_array_free(runs, false);
}

struct study_record *study_record_read(const char *folder, struct error *error)
{
    g_autofree char *path = study_path(folder);
    struct database *db = database_open(path, &study_schema, DATABASE_READ, error);
    if (!db)
        return nullptr;
    struct study_record *study = g_new0(struct study_record, 1);
    study->strings = g_string_chunk_new(4096);
    study->running = folder_is_locked(folder);
    database_begin(db);
    read_plan(study, db);
    read_runs(study, db);
    if (!database_commit(db, error))
        g_clear_pointer(&study, study_record_free);
    database_close(db);
    return study;
}

void study_record_free(struct study_record *study)
{
    if (!study)
        return;
    for (size_t i = 0; i < study->variant_count; i++)
        json_decref(study->variants[i].settings);
    for (size_t i = 0; i < study->run_count; i++) {
        json_decref(study->runs[i].design);
        g_free(study->runs[i].points);
    }
    json_decref(study->config);
    g_free(study->variants);
    g_free(study->runs);
    g_string_chunk_free(study->strings);
    g_free(study);
}

struct study_writer *study_writer_open(const char *folder, struct error *error)
{
    int lock_fd = folder_lock(folder, error);
    if (lock_fd < 0)
        return nullptr;
    g_autofree char *path = study_path(folder);
    struct study_writer *writer = g_new(struct study_writer, 1);
    *writer =
        (struct study_writer){database_open(path, &study_schema, DATABASE_WRITE, error), lock_fd};
    if (!writer->db)
        g_clear_pointer(&writer, study_writer_close);
    return writer;
}

void study_writer_close(struct study_writer *writer)
{
    if (!writer)
        return;
    database_close(writer->db);
    close(writer->lock_fd);
    g_free(writer);
}

bool study_write_plan(struct study_writer *writer, const struct study_record *plan,
                      struct error *error)
{
    database_begin(writer->db);
    database_run(writer->db, "DELETE FROM study", nullptr);
    database_run(writer->db, "INSERT INTO study VALUES (?, ?, ?, ?, ?, ?)",
                 SQL(sql_text(plan->name), sql_text(plan->rig), sql_int(plan->simulated),
                     sql_int(plan->seeds), sql_json(plan->config), sql_text(MOTHERLAB_VERSION)));
    for (size_t i = 0; i < plan->variant_count; i++) {
        const struct study_variant *variant = &plan->variants[i];
        database_run(writer->db, "REPLACE INTO variant VALUES (?, ?, ?, ?, ?, ?, ?)",
                     SQL(sql_int((int64_t)i), sql_text(variant->label), sql_json(variant->settings),
                         sql_real(variant->budget_s), sql_int(variant->maximize),
                         sql_text(variant->fitness), sql_text(variant->unit)));
    }
    return database_commit(writer->db, error);
}

bool study_write_run(struct study_writer *writer, const struct study_run *run, struct error *error)
{
    json_auto_t *curve = json_array();
    for (size_t i = 0; i < run->point_count; i++)
        json_array_append_new(curve,
                              json_pack("[f, f]", run->points[i].used_s, run->points[i].mean));
    database_begin(writer->db);
    database_run(writer->db, "REPLACE INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_int((int64_t)run->variant), sql_int(run->seed), sql_real(run->used_s),
                     sql_int(run->builds), sql_int(run->trials), sql_json(run->design),
                     sql_real(run->mean), sql_real(run->low), sql_real(run->high),
                     sql_real(run->validated), sql_json(curve)));
    return database_commit(writer->db, error);
}
