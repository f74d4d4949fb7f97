#include "motherlab/record/evolution.h"

#include <math.h>

#include "evolution_schema.h"
#include "motherlab/record/folder.h"

const char *const evolution_fitness_names[] = {"symmetric", "asymmetric", "distance", nullptr};

bool evolution_exists(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, EVOLUTION_FILE, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static const char *keep_text(struct evolution *evolution, struct query *row, int column)
{
    const char *text = query_kept_text(row, column, evolution->strings);
    return query_require(row, column, text != nullptr) ? text : "";
}

static void read_generations(struct evolution_run *run, struct database *db, int64_t id)
{
    GArray *generations = g_array_new(false, false, sizeof(struct evolution_generation));
    struct query *row = database_query(db, "SELECT * FROM generation WHERE run = ? ORDER BY number",
                                       SQL(sql_int(id)));
    for (int number = 1; query_next(row); number++) {
        struct evolution_generation generation = {
            .number = query_between(row, 1, number, number),
            .best_fitness = query_real(row, 2),
            .best_distance = query_real(row, 3),
            .best_symmetry = query_real(row, 4),
            .mean_fitness = query_real(row, 5),
            .mean_symmetry = query_real(row, 6),
            .mean_units = query_real(row, 7),
            .mean_bits = query_real(row, 8),
            .born = query_count(row, 9),
            .diverged = query_count(row, 10),
            .simulated = query_count(row, 11),
            .steps = query_int(row, 12),
        };
        g_array_append_val(generations, generation);
    }
    run->generation_count = generations->len;
    run->generations = (void *)g_array_free(generations, false);
}

static struct evolution_measures measures_from(struct query *row, int first)
{
    return (struct evolution_measures){
        .distance = query_real(row, first),
        .north = query_real(row, first + 1),
        .straight = query_real(row, first + 2),
        .path_length = query_real(row, first + 3),
        .path_efficiency = query_real(row, first + 4),
        .locomotive_effectiveness = query_real(row, first + 5),
        .metabolic_energy = query_real(row, first + 6),
        .metabolic_efficiency = query_real(row, first + 7),
        .work = query_real(row, first + 8),
        .ground_covered = query_real(row, first + 9),
    };
}

static void read_champions(struct evolution_run *run, struct evolution *evolution, int64_t id)
{
    GArray *champions = g_array_new(false, false, sizeof(struct evolution_champion));
    struct query *row = database_query(
        evolution->db,
        "SELECT rank, born, genome, fitness, symmetry, units, hinges, neurons, synapses,"
        " fine_distance, fine_ground_covered, exploit, distance, north, straight, path_length,"
        " path_efficiency, locomotive_effectiveness, metabolic_energy, metabolic_efficiency, work,"
        " ground_covered, body FROM champion WHERE run = ? ORDER BY rank",
        SQL(sql_int(id)));
    for (int rank = 1; query_next(row); rank++) {
        json_auto_t *body = query_json(row, 22, JSON_ARRAY);
        query_require(row, 3, isfinite(query_real(row, 3)));
        query_require(row, 22, json_array_size(body) > 0);
        struct evolution_champion champion = {
            .rank = query_between(row, 0, rank, rank),
            .born = query_count(row, 1),
            .genome = keep_text(evolution, row, 2),
            .fitness = query_real(row, 3),
            .symmetry = query_real(row, 4),
            .units = query_count(row, 5),
            .hinges = query_count(row, 6),
            .neurons = query_count(row, 7),
            .synapses = query_count(row, 8),
            .fine_distance = query_real(row, 9),
            .fine_ground_covered = query_real(row, 10),
            .exploit = query_between(row, 11, 0, 1),
            .measures = measures_from(row, 12),
        };
        g_array_append_val(champions, champion);
    }
    run->champion_count = champions->len;
    run->champions = (void *)g_array_free(champions, false);
}

static void read_runs(struct evolution *evolution)
{
    GArray *runs = g_array_new(false, false, sizeof(struct evolution_run));
    for (enum evolution_fitness fitness = 0; evolution_fitness_names[fitness]; fitness++) {
        struct query *row = database_query(
            evolution->db, "SELECT id, number, finished FROM run WHERE fitness = ? ORDER BY number",
            SQL(sql_text(evolution_fitness_names[fitness])));
        while (query_next(row)) {
            struct evolution_run run = {fitness, query_count(row, 1), query_between(row, 2, 0, 1)};
            read_generations(&run, evolution->db, query_int(row, 0));
            read_champions(&run, evolution, query_int(row, 0));
            g_array_append_val(runs, run);
        }
    }
    if (database_int(evolution->db, "SELECT count(*) FROM run", nullptr) != runs->len ||
        (runs->len > 0) != (evolution->config != nullptr))
        database_damaged(evolution->db, "its runs are not those of its experiment");
    evolution->run_count = runs->len;
    evolution->runs = (void *)g_array_free(runs, false);
}

static void read_experiment(struct evolution *evolution, const char *folder)
{
    struct query *row = database_query(evolution->db,
                                       "SELECT name, config, engine, generations, busy_s,"
                                       " (SELECT min(finished) FROM run) FROM experiment",
                                       nullptr);
    while (query_next(row)) {
        evolution->name = keep_text(evolution, row, 0);
        evolution->config = query_json(row, 1, JSON_OBJECT);
        evolution->engine = keep_text(evolution, row, 2);
        evolution->generations = query_count(row, 3);
        evolution->busy_s = query_amount(row, 4);
        evolution->state = query_int(row, 5)          ? "finished"
                           : folder_is_locked(folder) ? "running"
                                                      : "stopped";
    }
}

struct evolution *evolution_read(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, EVOLUTION_FILE, nullptr);
    struct database *db = database_open(path, &evolution_schema, DATABASE_READ, error);
    if (!db)
        return nullptr;
    struct evolution *evolution = g_new(struct evolution, 1);
    *evolution = (struct evolution){.name = "",
                                    .engine = "",
                                    .state = "stopped",
                                    .db = db,
                                    .strings = g_string_chunk_new(4096)};
    database_begin(db);
    read_experiment(evolution, folder);
    read_runs(evolution);
    if (!database_commit(db, error))
        g_clear_pointer(&evolution, evolution_free);
    return evolution;
}

void evolution_free(struct evolution *evolution)
{
    if (!evolution)
        return;
    for (size_t i = 0; i < evolution->run_count; i++) {
        g_free(evolution->runs[i].generations);
        g_free(evolution->runs[i].champions);
    }
    g_free(evolution->runs);
    json_decref(evolution->config);
    g_string_chunk_free(evolution->strings);
    database_close(evolution->db);
    g_free(evolution);
}

static void append_floats(GArray *floats, struct query *row, int column)
{
    size_t size;
    const void *bytes = query_blob(row, column, &size);
    g_array_append_vals(floats, bytes, (guint)(size / sizeof(float)));
}

void evolution_walk_init(struct evolution_walk *walk)
{
    *walk = (struct evolution_walk){.path = g_array_new(false, false, sizeof(float)),
                                    .frames = g_array_new(false, false, sizeof(float))};
}

void evolution_read_walk(struct evolution_walk *walk, const struct evolution *evolution,
                         const struct evolution_run *run, int rank)
{
    evolution_walk_init(walk);
    struct query *row = database_query(
        evolution->db,
        "SELECT body, frame_step_s, path, frames FROM champion JOIN run ON run = id"
        " WHERE run.fitness = ? AND number = ? AND rank = ?",
        SQL(sql_text(evolution_fitness_names[run->fitness]), sql_int(run->number), sql_int(rank)));
    while (query_next(row)) {
        walk->body = query_json(row, 0, JSON_ARRAY);
        walk->frame_step_s = query_real(row, 1);
        append_floats(walk->path, row, 2);
        append_floats(walk->frames, row, 3);
    }
}

void evolution_walk_clear(struct evolution_walk *walk)
{
    json_decref(walk->body);
    g_array_unref(walk->path);
    g_array_unref(walk->frames);
}
