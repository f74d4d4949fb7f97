#include "contact.h"

static constexpr double NOZZLE_TIP = 0.001; // half its size
// Nothing of a child is farther than this from its first cube's centre.
static constexpr double BODY_RADIUS = 2.2 * CUBE_SIDE;

struct moving_parts {
    struct cell_box solids[TOOL_SOLIDS + BODY_BOXES];
    size_t count;
    struct vec3 centre;
    double radius; // of a sphere round them all
};

void contact_tool_solids(struct cell_box solids[TOOL_SOLIDS], const struct room *room)
{
    const struct vec3 tip = room->cell.nozzle.tip;

    cell_tool_parts(solids, &room->cell, room->gripper.width, room->options.arm->tool.centre.z);
    solids[CELL_TOOL_PARTS] = (struct cell_box){
        "the nozzle",
        {transform_translation(tip.x, tip.y, tip.z), {NOZZLE_TIP, NOZZLE_TIP, NOZZLE_TIP}}};
    for (size_t i = 0; i < TOOL_SOLIDS; i++)
        solids[i].box.pose = transform_compose(room->gripper.tool, solids[i].box.pose);
}

static void find_moving_parts(struct moving_parts *parts, const struct room *room)
{
    struct box load[BODY_BOXES];
    const size_t count = room->gripper.load ? body_boxes(load, room->gripper.load) : 0;

    contact_tool_solids(parts->solids, room);
    parts->count = TOOL_SOLIDS;
    for (size_t i = 0; i < count; i++)
        parts->solids[parts->count++] = (struct cell_box){"the load", load[i]};

    parts->centre = room->gripper.tool.t;
    parts->radius = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct box *box = &parts->solids[i].box;
        parts->radius = fmax(parts->radius,
                             vec3_distance(box->pose.t, parts->centre) + vec3_norm(box->half_size));
    }
}

static void meet_box(struct contact *nearest, const struct moving_parts *parts,
                     const struct box *box, const char *name, int cube)
{
    for (size_t i = 0; i < parts->count; i++) {
        const struct cell_box *part = &parts->solids[i];
        const double spheres = vec3_norm(part->box.half_size) + vec3_norm(box->half_size) -
                               vec3_distance(part->box.pose.t, box->pose.t);
        if (spheres <= nearest->depth)
            continue;

        const double depth = fmin(spheres, box_overlap(&part->box, box));
        if (depth > nearest->depth)
            *nearest = (struct contact){depth, part->name, name, cube};
    }
}

static void meet_body(struct contact *nearest, const struct moving_parts *parts,
                      const struct body *body)
{
    struct box boxes[BODY_BOXES];

    if (parts->radius + BODY_RADIUS - vec3_distance(parts->centre, body->pose.t) <= nearest->depth)
        return;

    const size_t count = body_boxes(boxes, body);
    for (size_t i = 0; i < count; i++)
        meet_box(nearest, parts, &boxes[i], i % 2 ? "the plate of" : "the shell of",
                 body->cubes[i / 2]->id);
}

struct contact contact_nearest(const struct room *room)
{
    struct moving_parts parts;
    struct contact nearest = {-INFINITY};

    find_moving_parts(&parts, room);
    for (size_t i = 0; i < parts.count; i++) {
        const double depth = -box_bottom(&parts.solids[i].box);
        if (depth > nearest.depth)
            nearest = (struct contact){depth, parts.solids[i].name, "the table"};
    }
    for (size_t i = 0; i < CELL_FIXTURES; i++)
        meet_box(&nearest, &parts, &room->fixtures[i].box, room->fixtures[i].name, 0);
    for (guint i = 0; i < room->bodies->len; i++) {
        const struct body *body = room->bodies->pdata[i];
        if (body->support == SUPPORT_NEST || body->support == SUPPORT_FLOOR)
            meet_body(&nearest, &parts, body);
    }
    return nearest;
}

double contact_distance(const struct box *box, struct vec3 point)
{
    const struct vec3 local = transform_point(transform_inverse(box->pose), point);

    return vec3_norm((struct vec3){fmax(0, fabs(local.x) - box->half_size.x),
                                   fmax(0, fabs(local.y) - box->half_size.y),
                                   fmax(0, fabs(local.z) - box->half_size.z)});
}
