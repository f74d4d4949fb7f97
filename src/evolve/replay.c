#include "replay.h"

#include "mjcf.h"
#include "motherlab/body/path.h"

enum { REFINEMENT = 4, PATH_POINTS = 1000, MOST_FRAMES = 600 };

static constexpr double frame_interval_s = 0.05;
static constexpr double stride_interval_s = 1;

struct meter {
    struct path path, strides;
    double torque_time, work;
    int steps_per_stride, steps_per_point, steps_per_frame;
};

struct trial_plan replay_finer_plan(struct trial_plan plan)
{
    plan.steps *= REFINEMENT;
    plan.steps_per_update *= REFINEMENT;
    plan.time_step_s /= REFINEMENT;
    plan.plain = true;
    return plan;
}

static struct ground_point ground_position(const struct trial *trial)
{
    struct vec3 centre = mechanism_centre_of_mass(&trial->mechanism);
    return (struct ground_point){centre.x, centre.y};
}

static struct meter meter_begin(const struct trial *trial)
{
    const struct trial_plan *plan = &trial->plan;
    return (struct meter){
        .path = path_begin(ground_position(trial)),
        .strides = path_begin(ground_position(trial)),
        .steps_per_stride = (int)lround(stride_interval_s / plan->time_step_s),
        .steps_per_point = (plan->steps + PATH_POINTS - 1) / PATH_POINTS,
        .steps_per_frame = (int)lround(frame_interval_s / plan->time_step_s),
    };
}

static bool is_due(const struct trial *trial, int interval)
{
    return trial->steps_taken % interval == 0 || trial->steps_taken == trial->plan.steps;
}

static void measure_step(struct meter *meter, const struct trial *trial)
{
    path_extend(&meter->path, ground_position(trial));
    if (is_due(trial, meter->steps_per_stride))
        path_extend(&meter->strides, ground_position(trial));
    for (int hinge = 0; hinge < trial->mechanism.hinge_count; hinge++) {
        double impulse = mechanism_torque(&trial->mechanism, hinge) * trial->plan.time_step_s;
        meter->torque_time += fabs(impulse);
        meter->work += fmax(0, impulse * mechanism_speed(&trial->mechanism, hinge));
    }
}

static void film_step(struct evolution_walk *walk, const struct meter *meter,
                      const struct trial *trial)
{
    if (is_due(trial, meter->steps_per_point)) {
        const float point[] = {(float)meter->path.end.x, (float)meter->path.end.y};
        g_array_append_vals(walk->path, point, G_N_ELEMENTS(point));
    }
    int step = trial->steps_taken;
    if (step % meter->steps_per_frame != 0 || step / meter->steps_per_frame > MOST_FRAMES)
        return;
    walk->frame_step_s = meter->steps_per_frame * trial->plan.time_step_s;
    for (int unit = 0; unit < trial->mechanism.unit_count; unit++) {
        struct vec3 at = mechanism_position(&trial->mechanism, unit);
        const float point[] = {(float)at.x, (float)at.y, (float)at.z};
        g_array_append_vals(walk->frames, point, G_N_ELEMENTS(point));
    }
}

static struct evolution_measures meter_read(const struct meter *meter, const struct trial *trial)
{
    const struct path *path = &meter->path;
    // Due north of the centre of mass, which in an asymmetric body starts off the axis.
    struct ground_point target = {path->start.x, path->start.y + TARGET_NORTH};
    double north = path_advance(path, target), energy = meter->torque_time / SPRING_STIFFNESS;
    return (struct evolution_measures){
        .distance = fmax(0, trial_trailing_north(trial)),
        .north = north,
        .straight = path_displacement(path),
        .path_length = path->length,
        .path_efficiency = path_efficiency(path),
        .locomotive_effectiveness = path_effectiveness(path, target),
        .metabolic_energy = energy,
        .metabolic_efficiency = north > 0 ? energy / north : NAN,
        .work = meter->work,
        .ground_covered = meter->strides.length,
    };
}

bool replay(struct evolution_measures *measures, struct evolution_walk *walk,
            const struct agent *agent, struct trial_plan plan, struct error *error)
{
    static const struct evolution_measures diverged = {NAN, NAN, NAN, NAN, NAN,
                                                       NAN, NAN, NAN, NAN, NAN};
    struct trial trial;
    if (!trial_open(&trial, agent, plan, error))
        return false;
    struct meter meter = meter_begin(&trial);
    if (walk)
        film_step(walk, &meter, &trial);
    bool sound = true;
    while (trial.steps_taken < plan.steps && (sound = trial_step(&trial))) {
        measure_step(&meter, &trial);
        if (walk)
            film_step(walk, &meter, &trial);
    }
    *measures = sound ? meter_read(&meter, &trial) : diverged;
    trial_close(&trial);
    return true;
}

bool replay_is_exploit(const struct evolution_measures *usual,
                       const struct evolution_measures *finer)
{
    return !(finer->ground_covered >= usual->ground_covered / 2);
}
