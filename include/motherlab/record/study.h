// The record of a study: the outcome of a campaign for each variant and seed.
#ifndef MOTHERLAB_RECORD_STUDY_H
#define MOTHERLAB_RECORD_STUDY_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "motherlab/base/error.h"

// The recommendation at some time on the budget's clock, by the campaign's own estimate.
struct study_point {
    double used_s, mean;
};

struct study_run {
    size_t variant;
    int64_t seed;
    double used_s;
    int builds, trials;
    json_t *design;         // as in `show --json`; null if nothing was scored
    double mean, low, high; // the campaign's own estimate of that design
    double validated;       // its mean in trials made after the campaign; NAN if there were none
    size_t point_count;
    struct study_point *points; // in order of time
};

// One combination of the varied settings.
struct study_variant {
    const char *label; // such as "search.mode=mc/c search.alpha=0.2"
    json_t *settings;  // the same as an object
    double budget_s;
    bool maximize;
    const char *fitness, *unit; // null for a command rig
};

struct study_record {
    const char *name;
    const char *rig;
    bool simulated;
    bool running;
    int seeds;      // planned for each variant
    json_t *config; // the study and its campaign, with every default filled in
    size_t variant_count, run_count;
    struct study_variant *variants;
    struct study_run *runs; // those that have finished, by variant and then by seed
    GStringChunk *strings;
};

bool study_record_exists(const char *folder);
struct study_record *study_record_read(const char *folder, struct error *error);
void study_record_free(struct study_record *study);

// What runs are compared by: the validated mean, or failing that the campaign's own.
double study_run_score(const struct study_run *run);

// Where that run's own campaign record is. Free it with g_free.
char *study_run_folder(const char *folder, size_t variant, int64_t seed);

struct study_writer;

// Makes the folder and locks it.
struct study_writer *study_writer_open(const char *folder, struct error *error);
void study_writer_close(struct study_writer *writer);
// Stores all of `plan` but its runs, in place of any earlier one.
bool study_write_plan(struct study_writer *writer, const struct study_record *plan,
                      struct error *error);
bool study_write_run(struct study_writer *writer, const struct study_run *run, struct error *error);

#endif
