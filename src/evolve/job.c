#include "job.h"

#include <time.h>

#include "replay.h"

struct job {
    enum job_kind kind;
    struct trial_plan plan;
    struct genome genome;
};

GBytes *job_new(enum job_kind kind, const struct genome *genome,
                const struct experiment *experiment)
{
    struct job *job = g_new0(struct job, 1);
    job->kind = kind;
    job->plan =
        (struct trial_plan){experiment->steps, experiment->time_step_s,
                            experiment->steps_per_update, experiment->short_cuts == SHORT_CUTS_ALL};
    job->genome = *genome;
    return g_bytes_new_take(job, sizeof *job);
}

static double thread_time_s(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static GBytes *pack_result(struct job_result *result, const struct evolution_walk *walk)
{
    result->frame_step_s = walk->frame_step_s;
    result->path_size = walk->path->len;
    result->frames_size = walk->frames->len;
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)result, sizeof *result);
    g_byte_array_append(bytes, (const guint8 *)walk->path->data,
                        walk->path->len * (guint)sizeof(float));
    g_byte_array_append(bytes, (const guint8 *)walk->frames->data,
                        walk->frames->len * (guint)sizeof(float));
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *job_run([[maybe_unused]] void *context, GBytes *input, struct error *error)
{
    double start_s = thread_time_s();
    struct job job;
    memcpy(&job, g_bytes_get_data(input, nullptr), sizeof job);
    struct agent agent;
    agent_decode(&agent, &job.genome);
    struct job_result result = {};
    struct evolution_walk walk;
    evolution_walk_init(&walk);
    bool ok = job.kind == JOB_SCORE
                  ? trial_score(&result.score, &agent, job.plan, error)
                  : replay(&result.usual, &walk, &agent, job.plan, error) &&
                        replay(&result.finer, nullptr, &agent, replay_finer_plan(job.plan), error);
    result.busy_s = thread_time_s() - start_s;
    GBytes *bytes = ok ? pack_result(&result, &walk) : nullptr;
    evolution_walk_clear(&walk);
    return bytes;
}

struct job_result job_read_result(struct evolution_walk *walk, GBytes *result)
{
    const char *bytes = g_bytes_get_data(result, nullptr);
    struct job_result head;
    memcpy(&head, bytes, sizeof head);
    if (walk) {
        const char *path = bytes + sizeof head, *frames = path + head.path_size * sizeof(float);
        g_array_append_vals(walk->path, path, head.path_size);
        g_array_append_vals(walk->frames, frames, head.frames_size);
        walk->frame_step_s = head.frame_step_s;
    }
    return head;
}
