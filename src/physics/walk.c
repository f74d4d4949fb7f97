#include "motherlab/physics/walk.h"

static constexpr double RAMP_S = 0.15;  // for the plates to reach their starting angles
static constexpr double SETTLE_S = 0.5; // the longest wait for rest, before and after the gait

struct run {
    struct walker *walker;
    const struct gait *gait;
    const struct trial_noise *noise;
    double duration_s;
    long steps; // since the gait's start
    bool sound;
};

struct walker *walker_for_child(struct morphology morphology, struct error *error)
{
    const struct transform cubes[CHILD_CUBES] = {child_from_cube(morphology, CUBE_FRONT),
                                                 child_from_cube(morphology, CUBE_REAR)};
    return walker_new(cubes, CHILD_CUBES, error);
}

// One step, with the plates at `part` of the angles that the gait gives them at that time.
static void step(struct run *run, double time_s, double part)
{
    for (enum cube_place place = CUBE_FRONT; place <= CUBE_REAR; place++) {
        const struct servo_noise *servo = &run->noise->servos[place];
        const double own_s = fmax(0, fmin(time_s - servo->lag_s, run->duration_s));
        walker_drive(run->walker, place, part * gait_angle(run->gait, place, own_s) + servo->zero);
    }
    run->sound = run->sound && walker_step(run->walker, WALKER_STEP_S);
}

static void take_start_angles(struct run *run)
{
    for (int i = 1; i * WALKER_STEP_S <= RAMP_S; i++)
        step(run, 0, i * WALKER_STEP_S / RAMP_S);
}

static void settle(struct run *run, double time_s)
{
    for (int i = 0; i * WALKER_STEP_S < SETTLE_S && !walker_at_rest(run->walker); i++)
        step(run, time_s, 1);
}

static void walk_until(struct run *run, double time_s)
{
    for (; run->steps < lround(time_s / WALKER_STEP_S); run->steps++)
        step(run, (double)run->steps * WALKER_STEP_S, 1);
}

bool walk_run(struct walk *walk, struct walker *walker, const struct gait *gait, double duration_s,
              const struct trial_noise *noise, struct error *error)
{
    struct run run = {walker, gait, noise, duration_s, .sound = true};
    const double square[CHILD_CUBES] = {0, 0};
    const struct transform standing = transform_translation(0, 0, walker_height(walker));
    const double lag_s = fmax(noise->servos[CUBE_FRONT].lag_s, noise->servos[CUBE_REAR].lag_s);

    walker_place(walker, trial_noise_place(noise, standing), square, noise->friction);
    take_start_angles(&run);
    settle(&run, 0);
    for (int i = 0; i < WALK_POSES - 1; i++) {
        walk_until(&run, duration_s * i / (WALK_POSES - 1));
        walk->poses[i] = ground_pose_of(walker_pose(walker));
    }
    walk_until(&run, duration_s + lag_s);
    settle(&run, INFINITY);
    walk->poses[WALK_POSES - 1] = ground_pose_of(walker_pose(walker));
    walk->tipped = child_tipped(walker_pose(walker));
    return run.sound || error_set(error, ERROR_RETRY, "the child's simulation blew up");
}
