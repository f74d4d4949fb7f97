// Takes an experiment's runs to their ends. They go in waves, each with runs of every fitness, so a
// partial record already allows a comparison. A wave's runs breed in step and share each map.
#include "job.h"
#include "motherlab/base/loop.h"
#include "motherlab/base/parallel.h"
#include "motherlab/base/units.h"
#include "motherlab/physics/engine.h"
#include "resume.h"
#include "run.h"

// Enough children in a wave's generation that threads seldom stand idle at its end.
enum { CHILDREN_PER_THREAD = 128 };

static constexpr double progress_interval_s = 5;

struct schedule {
    const struct experiment *experiment;
    const struct experiment_options *options;
    struct parallel *parallel;
    struct evolution_writer *writer;
    GArray *wave;    // struct run
    GArray *errands; // of the map under way
    enum job_kind job_kind;

    struct loop *clock;
    double start_s, told_s;
    int64_t planned, inherited, bred; // generations: in all, found in the record, and since
};

static struct run *run_at(const struct schedule *schedule, guint index)
{
    return &g_array_index(schedule->wave, struct run, index);
}

static bool check_stop(const struct schedule *schedule, struct error *error)
{
    return !stop_requested(schedule->options->stop) ||
           error_set(error, ERROR_INTERRUPTED, "stopped; run the same command to resume");
}

static bool take_result(void *context, size_t index, GBytes *result, struct error *error)
{
    struct schedule *schedule = context;
    struct errand errand = g_array_index(schedule->errands, struct errand, index);
    if (schedule->job_kind == JOB_SCORE)
        run_take_score(errand, schedule->writer, result);
    else
        run_take_replay(errand, schedule->writer, result);
    return check_stop(schedule, error);
}

static bool run_errands(struct schedule *schedule, enum job_kind kind, struct error *error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < schedule->errands->len; i++) {
        struct errand errand = g_array_index(schedule->errands, struct errand, i);
        const struct population *population = &errand.run->population;
        const GArray *members = kind == JOB_SCORE ? population->members : population->champions;
        g_ptr_array_add(
            jobs, job_new(kind, &member_at(members, errand.index)->genome, schedule->experiment));
    }
    schedule->job_kind = kind;
    bool ok = check_stop(schedule, error) &&
              parallel_map(schedule->parallel, jobs->len, (GBytes **)jobs->pdata, take_result,
                           schedule, error);
    g_array_set_size(schedule->errands, 0);
    return ok;
}

static void tell_progress(struct schedule *schedule, int generation)
{
    double now_s = loop_now(schedule->clock), best = 0;
    if (now_s - schedule->told_s < progress_interval_s)
        return;
    schedule->told_s = now_s;
    for (guint i = 0; i < schedule->wave->len; i++)
        best = fmax(best, run_at(schedule, i)->summary.best_distance);
    double done = (double)(schedule->inherited + schedule->bred);
    double left_s =
        (now_s - schedule->start_s) / (double)schedule->bred * ((double)schedule->planned - done);
    char left[NUMBER_TEXT_SIZE];
    log_write(schedule->options->log, LOG_LEVEL_INFO,
              "generation %d of %d in %u runs, farthest %.1f links; %.0f%% done, about %s left",
              generation, schedule->experiment->generations, schedule->wave->len, best,
              100 * done / (double)schedule->planned, duration_format(left, left_s));
}

// Brings the wave's runs that are one generation short of `generation` up to it.
static bool breed(struct schedule *schedule, int generation, struct error *error)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    for (guint i = 0; i < schedule->wave->len; i++)
        if (run_at(schedule, i)->population.generation < generation)
            g_ptr_array_add(due, run_at(schedule, i));
    if (due->len == 0)
        return true;
    for (guint i = 0; i < due->len; i++)
        run_begin_generation(due->pdata[i], schedule->errands);
    evolution_begin(schedule->writer);
    if (!run_errands(schedule, JOB_SCORE, error))
        return false;
    for (guint i = 0; i < due->len; i++)
        run_end_generation(due->pdata[i], schedule->writer);
    schedule->bred += due->len;
    tell_progress(schedule, generation);
    return evolution_commit(schedule->writer, error);
}

static bool measure_champions(struct schedule *schedule, struct error *error)
{
    evolution_begin(schedule->writer);
    for (guint i = 0; i < schedule->wave->len; i++) {
        struct run *run = run_at(schedule, i);
        for (guint index = 0; index < run->population.champions->len; index++)
            g_array_append_vals(schedule->errands, &(struct errand){run, index}, 1);
        evolution_finish_run(schedule->writer, run->id);
    }
    return run_errands(schedule, JOB_REPLAY, error) && evolution_commit(schedule->writer, error);
}

static bool finish_wave(struct schedule *schedule, struct error *error)
{
    for (int generation = 1; generation <= schedule->experiment->generations; generation++)
        if (!breed(schedule, generation, error))
            return false;
    bool ok = measure_champions(schedule, error);
    g_array_set_size(schedule->wave, 0);
    return ok;
}

// Adds the unfinished runs with this number to the wave.
static bool widen_wave(struct schedule *schedule, int number, struct error *error)
{
    const struct experiment *experiment = schedule->experiment;
    const enum evolution_fitness *fitness = experiment->fitness.items;
    struct evolution_writer *writer = schedule->writer;
    bool whole = true;
    evolution_begin(writer);
    for (size_t i = 0; whole && i < experiment->fitness.count; i++) {
        if (evolution_run_is_finished(writer, evolution_run_id(writer, fitness[i], number)))
            continue;
        struct run run;
        whole = run_resume(&run, writer, experiment, fitness[i], number, error);
        g_array_append_val(schedule->wave, run);
    }
    return evolution_commit(writer, error) && whole;
}

static bool run_waves(struct schedule *schedule, struct error *error)
{
    const struct experiment *experiment = schedule->experiment;
    size_t enough = CHILDREN_PER_THREAD * parallel_width(schedule->parallel);
    for (int number = 1; number <= experiment->runs; number++) {
        if (!widen_wave(schedule, number, error))
            return false;
        size_t children = schedule->wave->len * (size_t)experiment->population / 2;
        if ((children >= enough || number == experiment->runs) && !finish_wave(schedule, error))
            return false;
    }
    return true;
}

// Damage must be found before the record is written to.
static bool check_checkpoints(const struct schedule *schedule, struct error *error)
{
    const struct experiment *experiment = schedule->experiment;
    const enum evolution_fitness *fitness = experiment->fitness.items;
    bool whole = true;
    for (int number = 1; number <= experiment->runs; number++) {
        for (size_t i = 0; whole && i < experiment->fitness.count; i++) {
            struct run run;
            whole = run_resume(&run, schedule->writer, experiment, fitness[i], number, error);
            run_clear(&run);
        }
    }
    return whole;
}

static bool write_plan(struct schedule *schedule, const json_t *config, struct error *error)
{
    const struct experiment *experiment = schedule->experiment;
    const enum evolution_fitness *fitness = experiment->fitness.items;
    struct evolution_writer *writer = schedule->writer;
    evolution_begin(writer);
    evolution_write_plan(writer, experiment->name, config, engine_version(),
                         experiment->generations);
    for (int number = 1; number <= experiment->runs; number++) {
        for (size_t i = 0; i < experiment->fitness.count; i++) {
            evolution_plan_run(writer, fitness[i], number);
            int64_t id = evolution_run_id(writer, fitness[i], number);
            schedule->planned += experiment->generations;
            schedule->inherited += evolution_run_generations(writer, id);
        }
    }
    return evolution_commit(writer, error);
}

static bool lead(struct schedule *schedule, struct error *error)
{
    const char *folder = schedule->options->folder;
    schedule->writer = evolution_writer_open(folder, error);
    if (!schedule->writer)
        return false;
    schedule->wave = g_array_new(false, false, sizeof(struct run));
    g_array_set_clear_func(schedule->wave, (GDestroyNotify)run_clear);
    schedule->errands = g_array_new(false, false, sizeof(struct errand));
    schedule->clock = loop_new((struct loop_clock){});
    schedule->start_s = schedule->told_s = loop_now(schedule->clock);
    json_t *config = settings_to_json(schedule->experiment, experiment_settings);

    bool ok = resume_is_allowed(folder, config, error) && check_checkpoints(schedule, error) &&
              write_plan(schedule, config, error) && run_waves(schedule, error);

    json_decref(config);
    loop_free(schedule->clock);
    g_array_unref(schedule->errands);
    g_array_unref(schedule->wave);
    evolution_writer_close(schedule->writer); // drops a generation that was cut short
    return ok;
}

bool experiment_run(bool *led, const struct experiment *experiment,
                    const struct experiment_options *options, struct error *error)
{
    struct schedule schedule = {.experiment = experiment, .options = options};
    schedule.parallel = parallel_open(options->jobs, job_run, nullptr, error);
    if (!schedule.parallel)
        return false;
    *led = !parallel_serve(schedule.parallel);
    bool ok = !*led || lead(&schedule, error);
    parallel_close(schedule.parallel);
    return ok;
}
