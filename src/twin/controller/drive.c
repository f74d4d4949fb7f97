// Follows the present motion, in steps as long as the room allows.
#include <string.h>

#include "state.h"

static constexpr double longest_step_s = 0.1;    // keeps a line's joint angles continuous
static constexpr double joint_speed_limit = 3.3; // 180 deg/s, and a little for rounding

struct transform drive_tool(const struct drive *drive)
{
    return transform_compose(drive->flange, drive->flange_from_tool);
}

void drive_report(struct controller *controller)
{
    const struct controller_room *room = &controller->setup.room;
    struct drive *drive = &controller->drive;
    if (!drive->unreported)
        return;
    drive->unreported = false;
    drive->allowance = room->moved ? room->moved(room->context, drive->flange) : INFINITY;
}

static void set_joints(struct controller *controller, struct joints joints)
{
    controller->drive.joints = joints;
    controller->drive.flange = kinematics_forward(controller->setup.model, joints);
    controller->drive.unreported = true;
}

static void come_to_rest(struct controller *controller)
{
    struct drive *drive = &controller->drive;
    drive->speeds = (struct joints){};
    memset(drive->tool_speed, 0, sizeof drive->tool_speed);
    drive_report(controller);
}

static void finish(struct controller *controller)
{
    struct drive *drive = &controller->drive;
    if (controller->playback.machine)
        machine_wake(controller->playback.machine, drive->thread);
    drive->active = drive->frozen = false;
    drive->thread = 0;
    come_to_rest(controller);
}

void drive_place(struct controller *controller, struct joints joints)
{
    set_joints(controller, joints);
    finish(controller);
}

void drive_start(struct controller *controller, struct motion motion, int thread)
{
    struct drive *drive = &controller->drive;
    drive->active = true;
    drive->thread = thread;
    drive->motion = motion;
    drive->time_s = controller_time(controller);
    drive->position = drive->allowance = 0;
    motion_go(&drive->motion, drive->time_s, drive->slider);
    controller->moves++;
}

void drive_brake(struct controller *controller, double deceleration, int thread)
{
    struct drive *drive = &controller->drive;
    drive->thread = thread;
    if (drive->frozen)
        finish(controller);
    else
        motion_brake(&drive->motion, drive->time_s, deceleration);
}

// A real arm takes some tenths of a second to halt. The twin's halts at once.
void drive_freeze(struct controller *controller, bool frozen)
{
    struct drive *drive = &controller->drive;
    if (!drive->active || drive->frozen == frozen)
        return;
    drive->frozen = frozen;
    if (drive->motion.braking) {
        finish(controller);
    } else if (frozen) {
        motion_freeze(&drive->motion, drive->time_s);
        come_to_rest(controller);
    } else {
        drive->time_s = controller_time(controller);
        motion_go(&drive->motion, drive->time_s, drive->slider);
    }
}

void drive_set_slider(struct controller *controller, double fraction)
{
    struct drive *drive = &controller->drive;
    drive->slider = fraction;
    if (drive->active && !drive->frozen && !drive->motion.braking)
        motion_go(&drive->motion, drive->time_s, fraction);
}

static bool is_possible(struct controller *controller, bool reached, struct joints joints,
                        double step_s)
{
    const struct drive *drive = &controller->drive;
    if (!reached)
        safety_protective_stop(controller, CODE_SINGULARITY, 0);
    else if (joints_distance(joints, (struct joints){}) > 2 * M_PI)
        safety_protective_stop(controller, CODE_JOINT_LIMIT, 0);
    else if (joints_distance(joints, drive->joints) > joint_speed_limit * step_s + 1e-6)
        safety_protective_stop(controller, CODE_PATH_CHECK, ARGUMENT_NEAR_SINGULARITY);
    return !controller->safety.protective;
}

static void measure_speeds(struct drive *drive, struct joints joints_before,
                           struct transform tool_before, double step_s)
{
    const struct transform tool = drive_tool(drive);
    struct transform change = transform_compose(tool, transform_inverse(tool_before));
    change.t = vec3_sub(tool.t, tool_before.t);
    pose_from_transform(drive->tool_speed, change);
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        drive->tool_speed[i] /= step_s;
        drive->speeds.q[i] = (drive->joints.q[i] - joints_before.q[i]) / step_s;
    }
}

static void step_to(struct controller *controller, double time_s)
{
    struct drive *drive = &controller->drive;
    const double step_s = time_s - drive->time_s;
    const double position = motion_position(&drive->motion, time_s);
    const struct joints joints_before = drive->joints;
    const struct transform tool_before = drive_tool(drive);
    struct joints joints = drive->joints;
    const bool reached = motion_joints(&joints, &drive->motion, controller->setup.model, position);
    if (!is_possible(controller, reached, joints, step_s))
        return;
    set_joints(controller, joints);
    if (step_s > controller->cycle_s / 2)
        measure_speeds(drive, joints_before, tool_before, step_s);
    drive->allowance -= (position - drive->position) * drive->motion.lever;
    drive->position = position;
    drive->time_s = time_s;
}

// For how long the room's allowance is sure to last.
static double allowed_s(const struct drive *drive)
{
    return drive->allowance / (drive->motion.peak_speed * drive->motion.lever);
}

void drive_advance(struct controller *controller)
{
    struct drive *drive = &controller->drive;
    const double now_s = controller_time(controller);
    while (drive->active && !drive->frozen && drive->time_s < now_s &&
           safety_allows_motion(controller)) {
        const double step_s = fmin(fmax(allowed_s(drive), controller->cycle_s), longest_step_s);
        step_to(controller, fmin(drive->time_s + step_s, now_s));
        if (drive->time_s >= motion_end_s(&drive->motion))
            finish(controller);
        else if (allowed_s(drive) < controller->cycle_s)
            drive_report(controller);
    }
}

double drive_next_s(const struct controller *controller)
{
    const struct drive *drive = &controller->drive;
    if (!drive->active || drive->frozen)
        return INFINITY;
    return fmin(motion_end_s(&drive->motion), drive->time_s + longest_step_s);
}
