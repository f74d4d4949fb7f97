// The work that is sent to threads and ranks, and its results, as bytes.
#ifndef MOTHERLAB_EVOLVE_JOB_H
#define MOTHERLAB_EVOLVE_JOB_H

#include "motherlab/evolve/experiment.h"
#include "trial.h"

enum job_kind { JOB_SCORE, JOB_REPLAY };

struct job_result {
    double busy_s;
    struct trial_score score;               // of a JOB_SCORE
    struct evolution_measures usual, finer; // of a JOB_REPLAY, like the rest
    double frame_step_s;
    guint path_size, frames_size; // floats that follow this struct
};

GBytes *job_new(enum job_kind kind, const struct genome *genome,
                const struct experiment *experiment);

// A parallel_work.
GBytes *job_run(void *context, GBytes *input, struct error *error);

// Adds a replay's path and frames to `walk` unless that is null.
struct job_result job_read_result(struct evolution_walk *walk, GBytes *result);

#endif
