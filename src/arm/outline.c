#include "outline.h"

#include <glib.h>

const char *const part_names[PART_COUNT] = {"the arm's base", "the upper arm", "the forearm",
                                            "the wrist",      "the tool",      "the load"};

// Links are rows of overlapping balls, sized for the joints' housings on either model. The upper
// arm and the forearm run beside the plane of the Denavit-Hartenberg frames.
static constexpr double base_radius = 0.075;
static constexpr double upper_arm_radius = 0.065;
static constexpr double forearm_radius = 0.05;
static constexpr double wrist_radius = 0.05;
static constexpr double upper_arm_offset = 0.137;
static constexpr double forearm_offset = 0.012;

// A row that goes on from another shares its first ball with it.
static inline void add_row(struct outline_part *part, struct vec3 from, struct vec3 to,
                           double radius)
{
    const size_t gaps = (size_t)ceil(vec3_distance(from, to) / radius);
    const struct vec3 step = vec3_scale(vec3_sub(to, from), 1 / (double)gaps);
    size_t count = part->ball_count;
    g_assert(count + gaps < PART_MOST_BALLS);
    for (size_t i = count > 0 ? 1 : 0; i <= gaps; i++)
        part->balls[count++] =
            (struct solid_ball){vec3_add(from, vec3_scale(step, (double)i)), radius};
    part->ball_count = count;
    bounds_include(&part->bounds, ball_bounds((struct solid_ball){from, radius}));
    bounds_include(&part->bounds, ball_bounds((struct solid_ball){to, radius}));
}

static void place_links(struct outline_part *parts, const struct transform frames[JOINT_COUNT])
{
    const struct vec3 sideways = transform_axis(frames[JOINT_BASE], 2);
    const struct vec3 upper = vec3_scale(sideways, upper_arm_offset);
    const struct vec3 fore = vec3_scale(sideways, forearm_offset);
    const struct vec3 shoulder = frames[JOINT_BASE].t;
    const struct vec3 elbow = frames[JOINT_SHOULDER].t;
    const struct vec3 wrist = frames[JOINT_ELBOW].t;
    // The last ball ends at the flange, where the tool's boxes begin.
    const struct vec3 tip =
        transform_point(frames[JOINT_WRIST_3], (struct vec3){0, 0, -wrist_radius});

    add_row(&parts[PART_BASE], (struct vec3){}, shoulder, base_radius);
    add_row(&parts[PART_UPPER_ARM], vec3_add(shoulder, upper), vec3_add(elbow, upper),
            upper_arm_radius);
    add_row(&parts[PART_FOREARM], vec3_add(elbow, fore), vec3_add(wrist, fore), forearm_radius);
    struct solid_ball *elbow_housing = &parts[PART_FOREARM].balls[0];
    elbow_housing->radius = upper_arm_radius;
    bounds_include(&parts[PART_FOREARM].bounds, ball_bounds(*elbow_housing));
    add_row(&parts[PART_WRIST], wrist, frames[JOINT_WRIST_1].t, wrist_radius);
    add_row(&parts[PART_WRIST], frames[JOINT_WRIST_1].t, frames[JOINT_WRIST_2].t, wrist_radius);
    add_row(&parts[PART_WRIST], frames[JOINT_WRIST_2].t, tip, wrist_radius);
}

static void place_tool(struct outline_part *part, const struct arm_tool *tool,
                       const struct transform *flange)
{
    const struct arm_box *boxes = tool->boxes.items;
    g_assert(tool->boxes.count <= ARM_MAX_TOOL_BOXES);
    part->box_count = tool->boxes.count;
    for (size_t i = 0; i < part->box_count; i++) {
        solid_box_between(&part->boxes[i], flange, &boxes[i]);
        bounds_include(&part->bounds, part->boxes[i].bounds);
    }
}

static void place_load(struct outline_part *part, const struct path_rules *rules,
                       const struct transform *flange)
{
    if (vec3_norm(rules->load.size) == 0)
        return;
    struct transform pose = rules->load.tool_from_box;
    pose.t = vec3_add(pose.t, rules->settings->tool.centre);
    pose = transform_compose(*flange, pose);
    solid_box_place(&part->boxes[part->box_count++], &pose, (struct vec3){}, rules->load.size);
    part->bounds = part->boxes[0].bounds;
}

static void place_at_flange(struct outline *outline, const struct path_rules *rules,
                            const struct transform *flange)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        struct outline_part *part = &outline->parts[i];
        part->ball_count = part->box_count = 0;
        part->bounds =
            (struct bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    }
    place_tool(&outline->parts[PART_TOOL], &rules->settings->tool, flange);
    place_load(&outline->parts[PART_LOAD], rules, flange);
}

void outline_place(struct outline *outline, const struct path_rules *rules, struct joints joints)
{
    struct transform frames[JOINT_COUNT];
    kinematics_frames(frames, rules->settings->model, joints);
    place_at_flange(outline, rules, &frames[JOINT_WRIST_3]);
    place_links(outline->parts, frames);
}

double outline_tool_radius(const struct path_rules *rules)
{
    struct outline outline;
    const struct transform flange = transform_identity();
    place_at_flange(&outline, rules, &flange);
    double farthest = 0;
    for (enum part part = PART_TOOL; part <= PART_LOAD; part++) {
        for (size_t i = 0; i < outline.parts[part].box_count; i++) {
            const struct solid_box *box = &outline.parts[part].boxes[i];
            farthest = fmax(farthest, vec3_norm(box->centre) + vec3_norm(box->half_size));
        }
    }
    return farthest;
}

double part_box_gap(const struct outline_part *part, const struct solid_box *box, double enough)
{
    const double rough = bounds_gap(&part->bounds, &box->bounds);
    if (rough >= enough)
        return rough;
    double gap = INFINITY;
    for (size_t i = 0; i < part->ball_count; i++) {
        const double one = ball_box_gap(part->balls[i], box);
        gap = MIN(gap, one);
    }
    for (size_t i = 0; i < part->box_count; i++) {
        const double one = box_box_gap(&part->boxes[i], box, enough);
        gap = MIN(gap, one);
    }
    return gap;
}

static double part_ball_gap(const struct outline_part *part, struct solid_ball ball, double enough)
{
    const struct bounds bounds = ball_bounds(ball);
    const double rough = bounds_gap(&part->bounds, &bounds);
    if (rough >= enough)
        return rough;
    double gap = INFINITY;
    for (size_t i = 0; i < part->ball_count; i++) {
        const double one = ball_ball_gap(ball, part->balls[i]);
        gap = MIN(gap, one);
    }
    for (size_t i = 0; i < part->box_count; i++) {
        const double one = ball_box_gap(ball, &part->boxes[i]);
        gap = MIN(gap, one);
    }
    return gap;
}

double part_link_gap(const struct outline_part *part, const struct outline_part *link,
                     double enough)
{
    const double rough = bounds_gap(&part->bounds, &link->bounds);
    if (rough >= enough)
        return rough;
    double gap = INFINITY;
    for (size_t i = 0; i < link->ball_count; i++) {
        const double one = part_ball_gap(part, link->balls[i], enough);
        gap = MIN(gap, one);
    }
    return gap;
}
