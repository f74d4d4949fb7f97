#include "tool.h"

#include "contact.h"
#include "floor.h"
#include "glue.h"
#include "gripper.h"
#include "store.h"
#include "truth.h"

// Pads and shells give this much; a deeper overlap is a collision.
static constexpr double GIVE = 0.001;
static constexpr double STIFFNESS_N_M = 1e5;

// How far the tool may go unwatched: past nothing as thin as a finger, and into a joint by little.
static constexpr double SHORTEST_STRIDE = 0.005;
static constexpr double PRESSING_STRIDE = 0.0002;

// Smaller changes of the tool's pose are rounding.
static constexpr double STILL = 1e-7;

struct transform tool_pose(const struct room *room, struct transform base_from_flange)
{
    return transform_compose(
        room->table_from_base,
        transform_compose(base_from_flange, arm_flange_from_tool(room->options.arm)));
}

static void collide(struct room *room, const struct contact *contact)
{
    const struct vec3 at =
        transform_point(transform_inverse(room->table_from_base), room->gripper.tool.t);
    g_autofree char *obstacle =
        contact->cube ? g_strdup_printf("%s cube %d", contact->obstacle, contact->cube)
                      : g_strdup(contact->obstacle);

    truth_mishap(room, "collision",
                 "%s ran %.1f mm into %s, with the TCP at (%.1f, %.1f, %.1f) mm in the base frame",
                 contact->part, 1000 * contact->depth, obstacle, 1000 * at.x, 1000 * at.y,
                 1000 * at.z);
    controller_stop(room->controller, CONTROLLER_STOP_PROTECTIVE);
    store_soon(room);
}

// What is touched pushes back against the motion. The arm may always back out of an overlap.
static void feel(struct room *room, const struct contact *contact, struct vec3 motion)
{
    const bool deeper = contact->depth > room->gripper.depth + STILL;
    struct vec3 force_n = {0, 0, 0};

    if (deeper && contact->depth > 0 && vec3_norm(motion) > STILL)
        force_n = vec3_scale(vec3_unit(motion), -STIFFNESS_N_M * contact->depth);
    controller_set_force(room->controller,
                         transform_direction(transform_inverse(room->table_from_base), force_n));
    room->gripper.depth = contact->depth;
    if (deeper && contact->depth > GIVE)
        collide(room, contact);
}

static bool differs(struct transform a, struct transform b)
{
    return vec3_distance(a.t, b.t) > STILL ||
           vec3_distance(transform_axis(a, 0), transform_axis(b, 0)) > STILL ||
           vec3_distance(transform_axis(a, 1), transform_axis(b, 1)) > STILL;
}

double tool_moved(void *context, struct transform base_from_flange)
{
    struct room *room = context;
    const struct transform from = room->gripper.tool;
    const struct transform to = tool_pose(room, base_from_flange);

    if (!room->controller)
        return PRESSING_STRIDE;
    room_set_timer(room, room->save_at_rest, room_now(room));
    if (!differs(from, to))
        return PRESSING_STRIDE;
    floor_catch_up(room);
    glue_catch_up(room);
    room->gripper.tool = to;
    gripper_carry(room);

    const bool pressing = glue_follow_load(room);
    const struct contact contact = contact_nearest(room);
    feel(room, &contact, vec3_sub(to.t, from.t));
    return pressing ? PRESSING_STRIDE : fmax(SHORTEST_STRIDE, -contact.depth);
}

static void switch_valve(struct room *room, bool open)
{
    if (open)
        glue_valve_opened(room);
    else
        glue_valve_closed(room);
}

static void switch_jaws(struct room *room, bool closed)
{
    if (closed)
        gripper_close(room);
    else
        gripper_let_go(room);
    room->gripper.depth = contact_nearest(room).depth;
}

void tool_outputs_changed(void *context, uint32_t outputs)
{
    struct room *room = context;
    const struct arm_pins *pins = &room->options.arm->pins;
    const uint32_t changed = outputs ^ room->outputs;

    if (!room->controller || !changed)
        return;
    floor_catch_up(room);
    glue_catch_up(room);
    room->outputs = outputs;
    if (changed & (1U << pins->gripper))
        switch_jaws(room, room_output(room, pins->gripper));
    if (changed & (1U << pins->valve))
        switch_valve(room, room_output(room, pins->valve));
    if (changed & (1U << pins->valve | 1U << pins->heater)) {
        glue_sense(room);
        truth_glue_gun(room, "glue_gun");
    }
    store_soon(room);
}
