#include "body.h"

#include "floor.h"

// How far from its middle each nest still catches what is put there.
static constexpr double SLOT_CATCH = 0.020;
static constexpr double PEDESTAL_CATCH = 0.003;
static constexpr double STAND_CATCH = 0.015;
// What falls from higher up bounces out.
static constexpr double NEST_DROP = 0.030;

struct body *body_new(struct room *room, struct room_cube *cube, struct transform pose)
{
    struct body *body = g_new(struct body, 1);

    *body = (struct body){
        .count = 1, .cubes = {cube}, .body_from_cubes = {transform_identity()}, .pose = pose};
    cube->body = body;
    g_ptr_array_add(room->bodies, body);
    return body;
}

void body_free(void *pointer)
{
    struct body *body = pointer;

    walker_free(body->walker);
    g_free(body);
}

void body_join(struct room *room, struct body *first, struct body *second)
{
    first->count = CHILD_CUBES;
    first->cubes[CUBE_REAR] = second->cubes[0];
    first->cubes[CUBE_REAR]->body = first;
    first->body_from_cubes[CUBE_REAR] =
        transform_compose(transform_inverse(first->pose), second->pose);
    g_clear_pointer(&first->walker, walker_free);
    g_ptr_array_remove(room->bodies, second);
}

struct transform body_cube_pose(const struct body *body, size_t index)
{
    return transform_compose(body->pose, body->body_from_cubes[index]);
}

struct transform room_cube_pose(const struct room_cube *cube)
{
    return body_cube_pose(cube->body, cube == cube->body->cubes[0] ? 0 : 1);
}

struct transform body_tracked_pose(const struct body *body)
{
    return body->count == 1 ? body->pose : child_pose(body->pose, body_cube_pose(body, CUBE_REAR));
}

size_t body_boxes(struct box boxes[BODY_BOXES], const struct body *body)
{
    for (size_t i = 0; i < body->count; i++) {
        const struct transform pose = body_cube_pose(body, i);
        boxes[2 * i] = cube_shell_box(pose);
        boxes[2 * i + 1] = cube_plate_box(pose, body->cubes[i]->angle);
    }
    return 2 * body->count;
}

double body_bottom(const struct body *body)
{
    struct box boxes[BODY_BOXES];
    const size_t count = body_boxes(boxes, body);
    double bottom = INFINITY;

    for (size_t i = 0; i < count; i++)
        bottom = fmin(bottom, box_bottom(&boxes[i]));
    return bottom;
}

static bool is_over(double *floor_z, struct vec3 point, struct vec3 nest, double reach)
{
    *floor_z = nest.z;
    return hypot(point.x - nest.x, point.y - nest.y) <= reach;
}

static bool is_over_rack(double *floor_z, const struct room *room, struct vec3 point,
                         const struct rack *rack)
{
    for (int slot = 0; slot < rack_slots(rack); slot++) {
        const struct vec3 nest =
            transform_point(room->table_from_base, rack_slot_pose(rack, slot).t);
        if (is_over(floor_z, point, nest, SLOT_CATCH))
            return true;
    }
    return false;
}

enum nest body_nest(double *floor_z, const struct room *room, const struct body *body)
{
    const struct cell *cell = &room->cell;
    const struct vec3 middle = body_tracked_pose(body).t;

    if (is_over(floor_z, body->pose.t, room_station(room, cell->glue.station).t, PEDESTAL_CATCH))
        return NEST_PEDESTAL;
    if (is_over(floor_z, middle, room_station(room, cell->regrasp.station).t, STAND_CATCH))
        return NEST_STAND;
    if (is_over_rack(floor_z, room, middle, &cell->tray))
        return NEST_TRAY;
    return is_over_rack(floor_z, room, middle, &cell->shelf) ? NEST_SHELF : NEST_NONE;
}

void body_let_go(struct room *room, struct body *body)
{
    double floor_z;

    if (body_nest(&floor_z, room, body) == NEST_NONE || body_bottom(body) - floor_z > NEST_DROP) {
        floor_place(room, body);
        return;
    }
    body->pose.t.z += floor_z - body_bottom(body);
    body->support = SUPPORT_NEST;
}
