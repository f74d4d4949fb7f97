// Writing the record of an evolution experiment, and reading back its checkpoints.
//
// Everything between evolution_begin and evolution_commit is stored whole or not at all.
#ifndef MOTHERLAB_RECORD_EVOLUTION_WRITER_H
#define MOTHERLAB_RECORD_EVOLUTION_WRITER_H

#include "motherlab/record/evolution.h"

struct evolution_writer;

// An agent in a checkpoint, either of the living population or of the best so far.
struct evolution_member {
    bool champion;
    const char *genome;
    int born;
    double distance; // NAN if it diverged
};

struct evolution_checkpoint_reader {
    bool (*member)(void *context, const struct evolution_member *member); // false if it is damaged
    void (*score)(void *context, uint64_t key, double distance);
    void *context;
    int population; // how many living members there must be
};

// Creates the folder and the record if need be, and keeps other writers out until it is closed.
struct evolution_writer *evolution_writer_open(const char *folder, struct error *error);
void evolution_writer_close(struct evolution_writer *writer);

void evolution_begin(struct evolution_writer *writer);
bool evolution_commit(struct evolution_writer *writer, struct error *error);

// More generations than before reopen the finished runs.
void evolution_write_plan(struct evolution_writer *writer, const char *name, const json_t *config,
                          const char *engine, int generations);
// Adds the run if it is new.
void evolution_plan_run(struct evolution_writer *writer, enum evolution_fitness fitness,
                        int number);
// 0 for a run that has not been planned, which reads as one that has not begun.
int64_t evolution_run_id(struct evolution_writer *writer, enum evolution_fitness fitness,
                         int number);
bool evolution_run_is_finished(struct evolution_writer *writer, int64_t run);
int evolution_run_generations(struct evolution_writer *writer, int64_t run);

// Members come in the order in which they were written.
bool evolution_read_checkpoint(struct evolution_writer *writer, int64_t run,
                               struct evolution_checkpoint_reader reader, struct error *error);

// Starts the run's new checkpoint, whose members follow.
void evolution_write_generation(struct evolution_writer *writer, int64_t run,
                                const struct evolution_generation *generation);
void evolution_write_member(struct evolution_writer *writer, int64_t run,
                            const struct evolution_member *member);
// A simulated distance, under the hash of everything that it depends on.
void evolution_write_score(struct evolution_writer *writer, int64_t run, uint64_t key,
                           double distance);
void evolution_add_busy_time(struct evolution_writer *writer, double seconds);

void evolution_write_champion(struct evolution_writer *writer, int64_t run,
                              const struct evolution_champion *champion,
                              const struct evolution_walk *walk);
void evolution_finish_run(struct evolution_writer *writer, int64_t run);

#endif
