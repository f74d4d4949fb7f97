// A path is walked in steps no longer than the smallest margin at the last step, so nothing can be
// stepped over, and free space costs few steps.
#include "motherlab/arm/path.h"

#include <glib.h>

#include "outline.h"

static constexpr double shortest_step = 0.002; // less than any clearance that the settings allow
static constexpr double longest_step = 0.08;
// On a line, the joints' path is only known at the steps, so they must be close together.
static constexpr double longest_linear_step = 0.02;
// How much a margin that is already too small at the start may seem to shrink, through noise.
static constexpr double start_tolerance = 1e-4;

static constexpr double joint_limit = 2 * M_PI - 0.05;
static constexpr double elbow_limit = 2.8; // beyond it the forearm meets the shoulder
// Nearer to a singularity than these, a joint would have to race to keep the tool on a line.
static const struct posture least_posture = {.shoulder = 0.1, .elbow = 0.1, .wrist = 0.1};

// The fingers work just above the table. The load is set down on it, and may seem to be in it by
// the error of the nominal kinematics.
static constexpr double tool_over_table = 0.002;
static constexpr double load_over_table = -0.003;

enum {
    MAX_MARGINS = JOINT_COUNT + 3 + PART_COUNT * (1 + PART_COUNT + ARM_MAX_KEEP_OUT),
};

struct walk {
    const struct path_rules *rules;
    bool linear;
    struct solid_box keep_out[ARM_MAX_KEEP_OUT];
    bool may_enter[ARM_MAX_KEEP_OUT];
    // Every step visits the same margins in the same order. Each has a floor: zero, or its value at
    // the start for as long as it stays below zero.
    double floors[MAX_MARGINS];
    size_t visited;
    bool started;
    double room; // how far anything may move before the next step
};

static bool holds(struct walk *walk, double margin)
{
    double *floor = &walk->floors[walk->visited++];
    if (!walk->started)
        *floor = fmin(0, margin - start_tolerance);
    else if (margin >= start_tolerance)
        *floor = 0;
    return margin >= *floor;
}

static bool gap_holds(struct walk *walk, double margin)
{
    const bool clear = holds(walk, margin);
    walk->room = MIN(walk->room, margin - walk->floors[walk->visited - 1]);
    return clear;
}

static bool check_limits(struct walk *walk, struct joints joints, struct error *error)
{
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        const double limit = i == JOINT_ELBOW ? elbow_limit : joint_limit;
        if (!holds(walk, limit - fabs(joints.q[i])))
            return error_set(error, ERROR_STOP, "%s would pass its limit of %.0f deg",
                             joint_names[i], copysign(degrees(limit), joints.q[i]));
    }
    return true;
}

static bool check_singularities(struct walk *walk, struct joints joints, struct error *error)
{
    const struct posture posture = kinematics_posture(walk->rules->settings->model, joints);
    const char *cause = nullptr;
    if (!holds(walk, fabs(posture.shoulder) - least_posture.shoulder))
        cause = "the wrist would pass too near the base's axis";
    else if (!holds(walk, fabs(posture.elbow) - least_posture.elbow))
        cause = "the elbow would be almost straight, at the edge of the arm's reach";
    else if (!holds(walk, fabs(posture.wrist) - least_posture.wrist))
        cause = "wrists 1 and 3 would line up";
    return !cause || error_set(error, ERROR_STOP, "%s, which is a singularity", cause);
}

static bool check_table(struct walk *walk, const struct outline *outline, enum part part,
                        struct error *error)
{
    const struct arm_settings *settings = walk->rules->settings;
    const double least = part == PART_LOAD   ? load_over_table
                         : part == PART_TOOL ? tool_over_table
                                             : settings->clearance;
    const double margin = outline->parts[part].bounds.low.z - settings->table_height - least;
    // The upper arm's lowest point is most often the shoulder, which only ever moves sideways.
    if (part == PART_UPPER_ARM ? holds(walk, margin) : gap_holds(walk, margin))
        return true;
    return error_set(error, ERROR_STOP, "%s would hit the table", part_names[part]);
}

static bool check_keep_out(struct walk *walk, const struct outline *outline, enum part part,
                           struct error *error)
{
    const struct arm_settings *settings = walk->rules->settings;
    const struct arm_box *boxes = settings->keep_out.items;
    for (size_t i = 0; i < settings->keep_out.count; i++) {
        if (part >= PART_TOOL && walk->may_enter[i])
            continue;
        const double gap = part_box_gap(&outline->parts[part], &walk->keep_out[i],
                                        settings->clearance + walk->room);
        if (!gap_holds(walk, gap - settings->clearance))
            return error_set(error, ERROR_STOP,
                             "%s would come within %g mm of the keep-out box '%s'",
                             part_names[part], settings->clearance * 1000, boxes[i].name);
    }
    return true;
}

// Neighbouring parts always touch, so each is checked against those before its neighbour.
static bool check_own_links(struct walk *walk, const struct outline *outline, enum part part,
                            struct error *error)
{
    for (enum part link = PART_BASE; link + 1 < MIN(part, PART_TOOL); link++) {
        if (!gap_holds(walk,
                       part_link_gap(&outline->parts[part], &outline->parts[link], walk->room)))
            return error_set(error, ERROR_STOP, "%s would hit %s", part_names[part],
                             part_names[link]);
    }
    return true;
}

static bool check_step(struct walk *walk, struct joints joints, struct error *error)
{
    walk->visited = 0;
    walk->room = walk->linear ? longest_linear_step : longest_step;
    if (!check_limits(walk, joints, error) ||
        (walk->linear && !check_singularities(walk, joints, error)))
        return false;
    struct outline outline;
    outline_place(&outline, walk->rules, joints);
    for (enum part part = PART_UPPER_ARM; part < PART_COUNT; part++) {
        if (!check_table(walk, &outline, part, error) ||
            !check_keep_out(walk, &outline, part, error) ||
            !check_own_links(walk, &outline, part, error))
            return false;
    }
    walk->room = fmax(walk->room, shortest_step);
    walk->started = true;
    return true;
}

static bool start_walk(struct walk *walk, const struct path_rules *rules, bool linear,
                       struct joints from, struct error *error)
{
    const struct arm_box *boxes = rules->settings->keep_out.items;
    g_assert(rules->settings->keep_out.count <= ARM_MAX_KEEP_OUT);
    const struct transform base = transform_identity();
    for (size_t i = 0; i < rules->settings->keep_out.count; i++) {
        solid_box_between(&walk->keep_out[i], &base, &boxes[i]);
        walk->may_enter[i] =
            rules->may_enter && g_ascii_strcasecmp(rules->may_enter, boxes[i].name) == 0;
    }
    walk->rules = rules;
    walk->linear = linear;
    walk->started = false;
    return check_step(walk, from, error);
}

bool path_check_joints(const struct path_rules *rules, struct joints from, struct joints to,
                       struct error *error)
{
    const double sweep = joints_sweep(from, to, outline_tool_radius(rules));
    if (!isfinite(sweep))
        return error_set(error, ERROR_STOP, "the target is not a number");
    struct walk walk;
    if (!start_walk(&walk, rules, false, from, error))
        return false;
    for (double done = 0; done < sweep;) {
        done = fmin(sweep, done + walk.room);
        if (!check_step(&walk, joints_interpolate(from, to, done / sweep), error))
            return false;
    }
    return true;
}

static bool out_of_reach(struct vec3 point, struct error *error)
{
    return error_set(error, ERROR_STOP,
                     "the tool cannot reach [%.0f, %.0f, %.0f] mm in that attitude", point.x * 1000,
                     point.y * 1000, point.z * 1000);
}

bool path_check_linear(struct joints *end, const struct path_rules *rules, struct joints from,
                       struct transform to, struct error *error)
{
    const enum arm_model model = rules->settings->model;
    const struct transform flange_from_tool = arm_flange_from_tool(rules->settings);
    const struct transform tool_from_flange = transform_inverse(flange_from_tool);
    const struct transform start =
        transform_compose(kinematics_forward(model, from), flange_from_tool);
    const double turn = transform_angle(start, to);
    const double radius = outline_tool_radius(rules) + vec3_norm(flange_from_tool.t);
    const double sweep = vec3_distance(start.t, to.t) + turn * radius;
    if (!isfinite(sweep))
        return error_set(error, ERROR_STOP, "the target is not a number");
    if (turn > radians(175))
        return error_set(error, ERROR_STOP, "half a turn on a line could go either way round");

    struct walk walk;
    struct joints joints = from;
    if (!start_walk(&walk, rules, true, from, error))
        return false;
    for (double done = 0; done < sweep;) {
        done = fmin(sweep, done + walk.room);
        const struct transform tool = transform_interpolate(start, to, done / sweep);
        if (!kinematics_follow(&joints, model, transform_compose(tool, tool_from_flange), joints))
            return out_of_reach(tool.t, error);
        if (!check_step(&walk, joints, error))
            return false;
    }
    *end = joints;
    return true;
}

// The solutions with home's shoulder and elbow, the one with its wrist too first. There are at
// most two.
static size_t home_postures(struct joints found[KINEMATICS_MAX_SOLUTIONS],
                            const struct arm_settings *settings, struct transform tool)
{
    const struct transform flange =
        transform_compose(tool, transform_inverse(arm_flange_from_tool(settings)));
    const struct posture home = kinematics_posture(settings->model, settings->home);
    const size_t solutions = kinematics_solutions(found, settings->model, flange, settings->home);
    size_t count = 0;
    for (size_t i = 0; i < solutions; i++) {
        const struct joints joints = found[i];
        const struct posture posture = kinematics_posture(settings->model, joints);
        if (posture.shoulder * home.shoulder <= 0 || posture.elbow * home.elbow <= 0)
            continue;
        const size_t place = posture.wrist * home.wrist > 0 ? 0 : count;
        found[count++] = found[place];
        found[place] = joints;
    }
    return count;
}

bool path_plan_joints(struct joints *end, const struct path_rules *rules, struct joints from,
                      struct transform to, struct error *error)
{
    struct joints candidates[KINEMATICS_MAX_SOLUTIONS];
    const size_t count = home_postures(candidates, rules->settings, to);
    if (count == 0)
        return out_of_reach(to.t, error);
    struct error later;
    for (size_t i = 0; i < count; i++) {
        if (path_check_joints(rules, from, candidates[i], i == 0 ? error : &later)) {
            *end = candidates[i];
            return true;
        }
    }
    return false;
}
