#include "motherlab/rig/physics.h"

#include "motherlab/base/random.h"
#include "motherlab/physics/engine.h"
#include "motherlab/physics/walk.h"
#include "motherlab/rig/child.h"

struct physics_rig {
    struct rig rig;
    uint64_t seed;
    struct task task;
    struct rig_costs costs;
    struct walker *walker; // null before the first build
    struct morphology morphology;
    int build;
};

static struct morphology morphology_of(const struct rig_values *values)
{
    const struct child_values child = rig_child_values(values, nullptr);
    return child_morphology(&child);
}

static bool make_child(struct physics_rig *physics, const struct rig_values *values, int build,
                       struct error *error)
{
    walker_free(physics->walker);
    physics->morphology = morphology_of(values);
    physics->build = build;
    physics->walker = walker_for_child(physics->morphology, error);
    return physics->walker != nullptr;
}

static void name_child(char name[RIG_NAME_SIZE], const struct physics_rig *physics)
{
    g_snprintf(name, RIG_NAME_SIZE, "%d", physics->build);
}

static struct rig_quote physics_quote(struct rig *rig, const struct rig_values *values)
{
    const struct physics_rig *physics = (struct physics_rig *)rig;
    const struct morphology wanted = morphology_of(values);

    if (physics->walker && wanted.orientation == physics->morphology.orientation &&
        wanted.offset == physics->morphology.offset)
        return (struct rig_quote){RIG_IN_ARENA, 0, true};
    return (struct rig_quote){RIG_NEEDS_BUILD, physics->costs.build_s, true};
}

static bool physics_build(struct rig *rig, struct rig_build_result *result,
                          const struct rig_build *order, struct error *error)
{
    struct physics_rig *physics = (struct physics_rig *)rig;

    result->seconds = physics->costs.build_s;
    if (!make_child(physics, order->morphology, order->number, error))
        return false;
    name_child(result->child, physics);
    return true;
}

static void report_walk(struct rig_trial_result *result, const struct task *task,
                        const struct walk *walk)
{
    rig_score(result, task, walk->poses[0], walk->poses[WALK_POSES - 1]);
    result->path_count = WALK_POSES;
    for (size_t i = 0; i < WALK_POSES; i++)
        result->path[i] = rig_pose_of(walk->poses[i]);
    if (walk->tipped) {
        result->design_failure = true;
        g_strlcpy(result->reason, "tipped over", sizeof result->reason);
    }
}

static bool physics_trial(struct rig *rig, struct rig_trial_result *result,
                          const struct rig_trial *order, struct error *error)
{
    struct physics_rig *physics = (struct physics_rig *)rig;
    const struct child_values values = rig_child_values(order->morphology, order->control);
    const struct gait gait = child_gait(&values);
    gsl_rng *random = random_stream(physics->seed, "physics trial", (uint64_t)order->number);
    const struct trial_noise noise = trial_noise_draw(random, 1);
    struct walk walk;

    gsl_rng_free(random);
    result->seconds = physics->costs.trial_s;
    name_child(result->child, physics);
    if (!physics->walker)
        return error_set(error, ERROR_RETRY, "no child has been built");
    if (!walk_run(&walk, physics->walker, &gait, physics->task.duration_s, &noise, error))
        return false;
    report_walk(result, &physics->task, &walk);
    return true;
}

static json_t *physics_describe([[maybe_unused]] struct rig *rig)
{
    return json_pack("{s:s, s:f}", "mujoco", engine_version(), "step_s", WALKER_STEP_S);
}

static void physics_close(struct rig *rig)
{
    struct physics_rig *physics = (struct physics_rig *)rig;

    walker_free(physics->walker);
    loop_free(rig->loop);
    g_free(physics);
}

static const struct rig_methods physics_methods = {
    .quote = physics_quote,
    .build = physics_build,
    .trial = physics_trial,
    .close = physics_close,
    .describe = physics_describe,
};

struct rig *rig_physics_open(const struct rig_options *options, struct error *error)
{
    struct physics_rig *physics = g_new(struct physics_rig, 1);

    *physics = (struct physics_rig){
        .rig = {&physics_methods, loop_new((struct loop_clock){.simulated = true}), true},
        .seed = options->seed,
        .task = options->task,
        .costs = options->costs,
    };
    if (options->held && !make_child(physics, options->held, options->held_build, error)) {
        physics_close(&physics->rig);
        return nullptr;
    }
    return &physics->rig;
}
