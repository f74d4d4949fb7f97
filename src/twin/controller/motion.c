#include "motion.h"

// The reach round the flange that struct controller_room speaks of.
static constexpr double room_radius = 0.3;
static constexpr double least_speed = 1e-6; // so that a move with the slider at 0 still has an end

struct motion motion_of_joints(struct joints from, struct joints to)
{
    const double length = joints_distance(from, to);
    return (struct motion){.from = from,
                           .to = to,
                           .length = length,
                           .lever = joints_sweep(from, to, room_radius) / length};
}

struct motion motion_of_tool(struct transform start, struct transform end,
                             struct transform flange_from_tool)
{
    const double length = pose_distance(start, end);
    const double radius = room_radius + vec3_norm(flange_from_tool.t);
    const double sweep = vec3_distance(start.t, end.t) + transform_angle(start, end) * radius;
    return (struct motion){.linear = true,
                           .start = start,
                           .end = end,
                           .tool_from_flange = transform_inverse(flange_from_tool),
                           .length = length,
                           .lever = sweep / length};
}

struct progress {
    double position, speed;
};

// Goes on for up to `span_s` of the time that is left, while the speed heads evenly for a goal.
static void pass_phase(struct progress *progress, double *left_s, double span_s, double goal_speed)
{
    const double time_s = fmin(*left_s, span_s);
    if (time_s <= 0)
        return;
    const double change = (goal_speed - progress->speed) * time_s / span_s;
    progress->position += (progress->speed + change / 2) * time_s;
    progress->speed += change;
    *left_s -= time_s;
}

static struct progress progress_at(const struct motion *motion, double time_s)
{
    struct progress progress = {motion->start_position, motion->start_speed};
    double left_s = time_s - motion->start_s;
    pass_phase(&progress, &left_s, motion->rise_s, motion->peak_speed);
    pass_phase(&progress, &left_s, motion->cruise_s, motion->peak_speed);
    pass_phase(&progress, &left_s, motion->fall_s, 0);
    progress.position = fmin(progress.position, motion->length);
    return progress;
}

// Starts an empty plan from where the old one has got to.
static void take_over(struct motion *motion, double time_s, double speed_limit)
{
    const struct progress progress = progress_at(motion, time_s);
    motion->start_s = time_s;
    motion->start_position = progress.position;
    motion->start_speed = motion->peak_speed = fmin(progress.speed, speed_limit);
    motion->rise_s = motion->cruise_s = motion->fall_s = 0;
}

void motion_go(struct motion *motion, double time_s, double scale)
{
    const double top = fmax(motion->top_speed * scale, least_speed);
    const double rate = motion->acceleration;
    take_over(motion, time_s, top);
    const double left = motion->length - motion->start_position;
    const double initial = motion->start_speed;
    const double peak = fmax(fmin(top, sqrt(rate * left + initial * initial / 2)), least_speed);
    motion->peak_speed = peak;
    motion->rise_s = fmax(0, peak - initial) / rate;
    motion->fall_s = peak / rate;
    const double ramps = (initial + peak) / 2 * motion->rise_s + peak / 2 * motion->fall_s;
    motion->cruise_s = fmax(0, left - ramps) / peak;
}

void motion_brake(struct motion *motion, double time_s, double deceleration)
{
    take_over(motion, time_s, INFINITY);
    motion->braking = true;
    motion->fall_s = motion->start_speed / deceleration;
}

void motion_freeze(struct motion *motion, double time_s)
{
    take_over(motion, time_s, 0);
}

double motion_end_s(const struct motion *motion)
{
    return motion->start_s + motion->rise_s + motion->cruise_s + motion->fall_s;
}

double motion_position(const struct motion *motion, double time_s)
{
    return progress_at(motion, time_s).position;
}

bool motion_joints(struct joints *joints, const struct motion *motion, enum arm_model model,
                   double position)
{
    const double fraction = position / motion->length;
    if (!motion->linear) {
        *joints = joints_interpolate(motion->from, motion->to, fraction);
        return true;
    }
    const struct transform tool = transform_interpolate(motion->start, motion->end, fraction);
    return kinematics_follow(joints, model, transform_compose(tool, motion->tool_from_flange),
                             *joints);
}
