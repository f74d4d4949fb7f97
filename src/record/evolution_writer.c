#include "motherlab/record/evolution_writer.h"

#include <unistd.h>

#include "evolution_schema.h"
#include "motherlab/record/folder.h"
#include "motherlab/record/kind.h"

struct evolution_writer {
    int lock;
    struct database *db;
};

struct evolution_writer *evolution_writer_open(const char *folder, struct error *error)
{
    if (!record_kind_may_write(folder, KIND_EVOLUTION, error))
        return nullptr;
    int lock = folder_lock(folder, error);
    if (lock < 0)
        return nullptr;
    g_autofree char *path = g_build_filename(folder, EVOLUTION_FILE, nullptr);
    struct evolution_writer *writer = g_new(struct evolution_writer, 1);
    writer->lock = lock;
    writer->db = database_open(path, &evolution_schema, DATABASE_WRITE, error);
    if (!writer->db)
        g_clear_pointer(&writer, evolution_writer_close);
    return writer;
}

void evolution_writer_close(struct evolution_writer *writer)
{
    if (!writer)
        return;
    database_close(writer->db);
    close(writer->lock);
    g_free(writer);
}

void evolution_begin(struct evolution_writer *writer)
{
    database_begin(writer->db);
}

bool evolution_commit(struct evolution_writer *writer, struct error *error)
{
    return database_commit(writer->db, error);
}

void evolution_write_plan(struct evolution_writer *writer, const char *name, const json_t *config,
                          const char *engine, int generations)
{
    if (database_int(writer->db, "SELECT generations FROM experiment", nullptr) < generations) {
        database_run(writer->db, "DELETE FROM champion", nullptr);
        database_run(writer->db, "UPDATE run SET finished = 0", nullptr);
    }
    database_run(writer->db,
                 "INSERT INTO experiment (id, name, config, engine, generations)"
                 " VALUES (1, ?1, ?2, ?3, ?4)"
                 " ON CONFLICT DO UPDATE SET name = ?1, config = ?2, generations = ?4",
                 SQL(sql_text(name), sql_json(config), sql_text(engine), sql_int(generations)));
}

void evolution_plan_run(struct evolution_writer *writer, enum evolution_fitness fitness, int number)
{
    database_run(writer->db, "INSERT OR IGNORE INTO run (fitness, number) VALUES (?, ?)",
                 SQL(sql_text(evolution_fitness_names[fitness]), sql_int(number)));
}

int64_t evolution_run_id(struct evolution_writer *writer, enum evolution_fitness fitness,
                         int number)
{
    return database_int(writer->db, "SELECT id FROM run WHERE fitness = ? AND number = ?",
                        SQL(sql_text(evolution_fitness_names[fitness]), sql_int(number)));
}

bool evolution_run_is_finished(struct evolution_writer *writer, int64_t run)
{
    return database_int(writer->db, "SELECT finished FROM run WHERE id = ?", SQL(sql_int(run)));
}

int evolution_run_generations(struct evolution_writer *writer, int64_t run)
{
    return (int)database_int(writer->db, "SELECT max(number) FROM generation WHERE run = ?",
                             SQL(sql_int(run)));
}

bool evolution_read_checkpoint(struct evolution_writer *writer, int64_t run,
                               struct evolution_checkpoint_reader reader, struct error *error)
{
    int living = 0;
    struct query *row = database_query(
        writer->db,
        "SELECT champion, genome, born, distance FROM member WHERE run = ? ORDER BY rowid",
        SQL(sql_int(run)));
    while (query_next(row)) {
        struct evolution_member member = {query_between(row, 0, 0, 1), query_text(row, 1),
                                          query_count(row, 2), query_real(row, 3)};
        query_require(row, 1, member.genome && reader.member(reader.context, &member));
        living += !member.champion;
    }
    if (living != reader.population)
        database_damaged(writer->db, "a checkpoint lacks members");
    row = database_query(writer->db, "SELECT key, distance FROM score WHERE run = ?",
                         SQL(sql_int(run)));
    while (query_next(row))
        reader.score(reader.context, (uint64_t)query_int(row, 0), query_real(row, 1));
    return database_check(writer->db, error);
}

void evolution_write_generation(struct evolution_writer *writer, int64_t run,
                                const struct evolution_generation *generation)
{
    database_run(writer->db,
                 "INSERT INTO generation VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_int(run), sql_int(generation->number), sql_real(generation->best_fitness),
                     sql_real(generation->best_distance), sql_real(generation->best_symmetry),
                     sql_real(generation->mean_fitness), sql_real(generation->mean_symmetry),
                     sql_real(generation->mean_units), sql_real(generation->mean_bits),
                     sql_int(generation->born), sql_int(generation->diverged),
                     sql_int(generation->simulated), sql_int(generation->steps)));
    database_run(writer->db, "DELETE FROM member WHERE run = ?", SQL(sql_int(run)));
}

void evolution_write_member(struct evolution_writer *writer, int64_t run,
                            const struct evolution_member *member)
{
    database_run(writer->db, "INSERT INTO member VALUES (?, ?, ?, ?, ?)",
                 SQL(sql_int(run), sql_int(member->champion), sql_text(member->genome),
                     sql_int(member->born), sql_real(member->distance)));
}

void evolution_write_score(struct evolution_writer *writer, int64_t run, uint64_t key,
                           double distance)
{
    database_run(writer->db, "INSERT INTO score VALUES (?, ?, ?)",
                 SQL(sql_int(run), sql_int((int64_t)key), sql_real(distance)));
}

void evolution_add_busy_time(struct evolution_writer *writer, double seconds)
{
    database_run(writer->db, "UPDATE experiment SET busy_s = busy_s + ?", SQL(sql_real(seconds)));
}

static struct sql_value sql_floats(const GArray *floats)
{
    return sql_blob(floats->data, floats->len * sizeof(float));
}

void evolution_write_champion(struct evolution_writer *writer, int64_t run,
                              const struct evolution_champion *champion,
                              const struct evolution_walk *walk)
{
    const struct evolution_measures *measures = &champion->measures;
    database_run(
        writer->db,
        "INSERT INTO champion VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?, ?, ?, ?, ?)",
        SQL(sql_int(run), sql_int(champion->rank), sql_int(champion->born),
            sql_text(champion->genome), sql_real(champion->fitness), sql_real(champion->symmetry),
            sql_int(champion->units), sql_int(champion->hinges), sql_int(champion->neurons),
            sql_int(champion->synapses), sql_real(measures->distance), sql_real(measures->north),
            sql_real(measures->straight), sql_real(measures->path_length),
            sql_real(measures->path_efficiency), sql_real(measures->locomotive_effectiveness),
            sql_real(measures->metabolic_energy), sql_real(measures->metabolic_efficiency),
            sql_real(measures->work), sql_real(measures->ground_covered),
            sql_real(champion->fine_distance), sql_real(champion->fine_ground_covered),
            sql_int(champion->exploit), sql_json(walk->body), sql_real(walk->frame_step_s),
            sql_floats(walk->path), sql_floats(walk->frames)));
}

void evolution_finish_run(struct evolution_writer *writer, int64_t run)
{
    database_run(writer->db, "UPDATE run SET finished = 1 WHERE id = ?", SQL(sql_int(run)));
}
