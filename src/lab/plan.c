#include "plan.h"

static constexpr double DROP_HEIGHT =
    0.001; // things are let go this far up, and never pushed into the table
static constexpr double STOP_LEAD_IN = 0.005;
static constexpr double PRESS_LEAD_IN = 0.015;
static constexpr double BEAD_MARGIN = 0.008; // left dry at each end, for the glue to spread into
static constexpr double PURGE_HEIGHT = 0.020;
static constexpr double PURGE_LENGTH = 0.010;
static constexpr double FALLEN_GRIP_RISE = 0.020; // above the held cube's centre
static constexpr double CUP_RADIUS = 0.025;
static constexpr double ZONE_REACH = 0.15; // a tool this near to a station may have something in it

static const char *const zone_names[ZONES] = {"the tray", "the shelf", "the glue station",
                                              "the purge cup", "the regrasp stand"};

static struct transform shifted(struct transform pose, struct vec3 shift)
{
    pose.t = vec3_add(pose.t, shift);
    return pose;
}

static struct transform raised(struct transform pose, double height)
{
    return shifted(pose, (struct vec3){0, 0, height});
}

static struct transform at_travel_height(const struct cell *cell, struct transform pose)
{
    pose.t.z = cell->arena.origin.position.z + cell->travel_height;
    return pose;
}

static void add_leg(struct route *route, enum leg_kind kind, struct transform to)
{
    route->legs[route->count++] = (struct leg){kind, to};
}

struct route route_in(const struct cell *cell, const struct spot *spot)
{
    const struct transform beside = shifted(spot->tool, spot->lead_in);
    struct route route = {.zone = spot->zone};
    add_leg(&route, LEG_SWING, at_travel_height(cell, beside));
    add_leg(&route, LEG_LINE, raised(beside, CREEP_HEIGHT));
    add_leg(&route, LEG_CREEP, beside);
    if (vec3_norm(spot->lead_in) > 0)
        add_leg(&route, LEG_CREEP, spot->tool);
    return route;
}

struct route route_out(const struct cell *cell, const struct spot *spot)
{
    const struct transform foot = spot->backs_out ? shifted(spot->tool, spot->lead_in) : spot->tool;
    struct route route = {.zone = spot->zone};
    if (spot->backs_out)
        add_leg(&route, LEG_CREEP, foot);
    add_leg(&route, LEG_CREEP, raised(foot, CREEP_HEIGHT));
    add_leg(&route, LEG_LINE, at_travel_height(cell, foot));
    return route;
}

static const char *nearest_zone(const struct cell *cell, struct vec3 point)
{
    struct arm_box zones[ZONES];
    plan_zones(zones, cell);
    const char *nearest = nullptr;
    double least = ZONE_REACH;
    for (size_t i = 0; i < ZONES; i++) {
        const double distance = hypot(point.x - CLAMP(point.x, zones[i].from.x, zones[i].to.x),
                                      point.y - CLAMP(point.y, zones[i].from.y, zones[i].to.y));
        if (distance < least) {
            least = distance;
            nearest = zones[i].name;
        }
    }
    return nearest;
}

struct route route_up(const struct cell *cell, struct transform tool)
{
    const struct transform top = at_travel_height(cell, tool);
    struct route route = {.zone = nearest_zone(cell, tool.t)};
    if (top.t.z - tool.t.z > 2 * CREEP_HEIGHT)
        add_leg(&route, LEG_CREEP, raised(tool, CREEP_HEIGHT));
    if (top.t.z - tool.t.z > DROP_HEIGHT)
        add_leg(&route, LEG_LINE, top);
    return route;
}

// The tool pointing down, with its nozzle along x and dipped by `tilt`.
static struct transform tool_down(double tilt)
{
    return transform_from_axes((struct vec3){}, (struct vec3){cos(tilt), 0, -sin(tilt)},
                               (struct vec3){0, -1, 0}, (struct vec3){-sin(tilt), 0, -cos(tilt)});
}

struct route route_to_park(const struct cell *cell)
{
    struct route route = {};
    add_leg(&route, LEG_SWING, transform_compose(station_pose(cell->park), tool_down(0)));
    return route;
}

// The box along the base's axes round a rectangle of a level frame, up to `height` above it.
static struct arm_box zone_round(const struct cell *cell, enum zone zone, struct station frame,
                                 struct vec3 low, struct vec3 high)
{
    struct arm_box box = {.name = zone_names[zone],
                          .from = {INFINITY, INFINITY, cell->arena.origin.position.z},
                          .to = {-INFINITY, -INFINITY, frame.position.z + high.z}};
    for (unsigned i = 0; i < 4; i++) {
        const struct vec3 corner = transform_point(
            station_pose(frame), (struct vec3){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, 0});
        box.from.x = fmin(box.from.x, corner.x);
        box.from.y = fmin(box.from.y, corner.y);
        box.to.x = fmax(box.to.x, corner.x);
        box.to.y = fmax(box.to.y, corner.y);
    }
    return box;
}

// `content` is half the length, half the width and the height of what a slot holds.
static struct arm_box rack_zone(const struct cell *cell, enum zone zone, const struct rack *rack,
                                struct vec3 content)
{
    const struct vec3 last = {(rack->columns - 1) * rack->pitch, (rack->rows - 1) * rack->pitch, 0};
    return zone_round(cell, zone, rack->first, vec3_scale(content, -1), vec3_add(last, content));
}

void plan_zones(struct arm_box zones[ZONES], const struct cell *cell)
{
    const double tall = CUBE_SIDE / 2 + PLATE_REACH;
    const struct vec3 cube = {PLATE_REACH, PLATE_REACH, tall};
    // A child may lie on its side, and its cubes may be half a side apart.
    const double wide = PLATE_REACH + CUBE_SIDE / 4;
    const struct vec3 child = {tall, wide, 2 * wide};
    const struct vec3 stop = {CUBE_SIDE / 2 + cell->glue.stop_thickness, PLATE_REACH, tall};
    const struct vec3 cup = {CUP_RADIUS, CUP_RADIUS, 0};
    zones[ZONE_TRAY] = rack_zone(cell, ZONE_TRAY, &cell->tray, cube);
    zones[ZONE_SHELF] = rack_zone(cell, ZONE_SHELF, &cell->shelf, child);
    zones[ZONE_GLUE] = zone_round(cell, ZONE_GLUE, cell->glue.station, vec3_scale(cube, -1), stop);
    zones[ZONE_PURGE] = zone_round(cell, ZONE_PURGE, cell->purge, vec3_scale(cup, -1), cup);
    zones[ZONE_STAND] =
        zone_round(cell, ZONE_STAND, cell->regrasp.station, vec3_scale(cube, -1), cube);
}

static struct stock_act carry_between(struct transform grip, enum place from,
                                      struct transform source, enum place to,
                                      struct transform target)
{
    const struct transform item_from_tool = transform_inverse(grip);
    return (struct stock_act){.kind = ACT_CARRY,
                              .from = from,
                              .to = to,
                              .tool_from_item = grip,
                              .tool_at_from = transform_compose(source, item_from_tool),
                              .tool_at_to = transform_compose(target, item_from_tool)};
}

// A cube that stands at a station, turned as it will be in the child.
static struct transform cube_on(struct station station, enum orientation orientation,
                                enum cube_place place)
{
    const struct shape cube = shape_of_cube();
    struct transform pose = child_from_cube((struct morphology){orientation, 0}, place);
    pose.t = (struct vec3){};
    return transform_compose(station_pose(station), raised(pose, -shape_bottom(&cube, pose)));
}

static struct transform cube_grip(enum orientation orientation, enum cube_place place)
{
    const struct shape cube = shape_of_cube();
    return shape_grip(&cube, CUBE_FRONT, cube_on((struct station){}, orientation, place));
}

static struct transform cube_on_pedestal(const struct cell *cell)
{
    return cube_on(cell->glue.station, ORIENTATION_RIGHT, CUBE_FRONT);
}

static struct transform cube_on_stand(const struct cell *cell)
{
    return cube_on(cell->regrasp.station, ORIENTATION_DOWN, CUBE_REAR);
}

static struct transform child_on_pedestal(const struct cell *cell, struct morphology morphology)
{
    return transform_compose(cube_on_pedestal(cell),
                             transform_inverse(child_from_cube(morphology, CUBE_FRONT)));
}

struct stock_act plan_front_cube(const struct cell *cell, int slot)
{
    return carry_between(cube_grip(ORIENTATION_RIGHT, CUBE_FRONT), PLACE_TRAY,
                         cell_cube_in_tray(cell, slot), PLACE_PEDESTAL, cube_on_pedestal(cell));
}

struct stock_act plan_turn_cube(const struct cell *cell, int slot)
{
    // With the plate away from the nozzle, the nozzle points up when the plate points down.
    return carry_between(cube_grip(ORIENTATION_BACK, CUBE_REAR), PLACE_TRAY,
                         cell_cube_in_tray(cell, slot), PLACE_STAND, cube_on_stand(cell));
}

struct stock_act plan_rear_cube(const struct cell *cell, int slot, enum orientation orientation)
{
    const bool turned = orientation == ORIENTATION_DOWN;
    const enum place place = turned ? PLACE_STAND : PLACE_TRAY;
    const struct transform pose = turned ? cube_on_stand(cell) : cell_cube_in_tray(cell, slot);
    return carry_between(cube_grip(orientation, CUBE_REAR), place, pose, place, pose);
}

struct stock_act plan_new_child(const struct cell *cell, struct morphology morphology)
{
    const struct shape shape = shape_of_child(designed_joint(morphology));
    const struct transform standing = shape_lying(&shape, transform_identity());
    struct stock_act carry =
        carry_between(shape_grip(&shape, CUBE_REAR, standing), PLACE_PEDESTAL,
                      child_on_pedestal(cell, morphology), PLACE_ARENA,
                      transform_compose(station_pose(cell->arena.origin), standing));
    carry.of_child = true;
    return carry;
}

struct stock_act plan_carry(const struct shape *shape, enum place from, struct transform pose,
                            enum place to, struct transform surface)
{
    const struct transform lying = shape_lying(shape, pose);
    struct stock_act carry = carry_between(shape_grip(shape, CUBE_FRONT, lying), from, pose, to,
                                           transform_compose(surface, lying));
    carry.of_child = shape->count == CHILD_CUBES;
    return carry;
}

struct stock_act plan_fallen_child(const struct shape *shape, struct transform pose,
                                   enum cube_place by, struct transform slot)
{
    const struct transform lying = shape_lying(shape, pose);
    const struct transform reversed =
        transform_compose(transform_from_yaw((struct vec3){}, M_PI), lying);
    // One cube may stand out above the other. The nozzle points away from the one that is not held,
    // and the palm stays above it. On the shelf the high cube lies ahead, clear of the nozzle when
    // the tool is at the slot behind.
    const struct transform grip =
        transform_compose(transform_translation(0, 0, FALLEN_GRIP_RISE),
                          shape_grip(shape, by, by == CUBE_FRONT ? lying : reversed));
    const bool rear_is_high = transform_point(lying, shape->cubes[CUBE_REAR].t).z > lying.t.z;
    struct stock_act carry =
        carry_between(grip, PLACE_ARENA, pose, PLACE_SHELF,
                      transform_compose(slot, rear_is_high ? reversed : lying));
    carry.of_child = true;
    return carry;
}

struct stock_act plan_reverse(struct stock_act carry)
{
    struct stock_act reverse = carry;
    reverse.from = carry.to;
    reverse.to = carry.from;
    reverse.tool_at_from = carry.tool_at_to;
    reverse.tool_at_to = carry.tool_at_from;
    return reverse;
}

static const char *zone_of(enum place place)
{
    switch (place) {
    case PLACE_TRAY:
        return zone_names[ZONE_TRAY];
    case PLACE_SHELF:
        return zone_names[ZONE_SHELF];
    case PLACE_PEDESTAL:
        return zone_names[ZONE_GLUE];
    case PLACE_STAND:
        return zone_names[ZONE_STAND];
    default:
        return nullptr;
    }
}

static struct vec3 away_from_stop(const struct cell *cell, double distance)
{
    return vec3_scale(transform_axis(station_pose(cell->glue.station), 0), -distance);
}

struct spot spot_to_take(const struct stock_act *carry)
{
    return (struct spot){.tool = carry->tool_at_from, .zone = zone_of(carry->from)};
}

struct spot spot_to_put(const struct cell *cell, const struct stock_act *carry)
{
    struct spot spot = {.tool = raised(carry->tool_at_to, DROP_HEIGHT), .zone = zone_of(carry->to)};
    if (carry->to == PLACE_PEDESTAL)
        spot.lead_in = away_from_stop(cell, STOP_LEAD_IN);
    return spot;
}

struct spot spot_to_press(const struct cell *cell, const struct stock_act *new_child)
{
    struct spot spot = spot_to_take(new_child);
    spot.lead_in = away_from_stop(cell, PRESS_LEAD_IN);
    return spot;
}

// The tilted tool, with its nozzle's tip at a point of a level frame and pointing along its x.
static struct spot nozzle_at(const struct cell *cell, enum zone zone, struct transform frame,
                             struct vec3 tip)
{
    struct transform tool = tool_down(cell->nozzle.tilt);
    tool.t = vec3_sub(tip, transform_direction(tool, cell->nozzle.tip));
    return (struct spot){.tool = transform_compose(frame, tool), .zone = zone_names[zone]};
}

struct stroke plan_purge(const struct cell *cell)
{
    const struct transform cup = station_pose(cell->purge);
    return (struct stroke){
        nozzle_at(cell, ZONE_PURGE, cup, (struct vec3){0, -PURGE_LENGTH / 2, PURGE_HEIGHT}),
        nozzle_at(cell, ZONE_PURGE, cup, (struct vec3){0, PURGE_LENGTH / 2, PURGE_HEIGHT})};
}

struct stroke plan_bead(const struct cell *cell, struct morphology morphology)
{
    // The joint is the plane x = 0 of the child, and the cubes overlap evenly about y = 0.
    const struct transform child = child_on_pedestal(cell, morphology);
    const double overlap = CUBE_SIDE - fabs(morphology.offset);
    const double half_length = fmax(overlap / 2 - BEAD_MARGIN, overlap / 4);
    struct stroke bead = {
        nozzle_at(cell, ZONE_GLUE, child, (struct vec3){-cell->nozzle.gap, -half_length, 0}),
        nozzle_at(cell, ZONE_GLUE, child, (struct vec3){-cell->nozzle.gap, half_length, 0})};
    bead.start.lead_in = bead.end.lead_in = away_from_stop(cell, PRESS_LEAD_IN);
    bead.end.backs_out = true;
    return bead;
}
