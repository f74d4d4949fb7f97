#include "gripper.h"

#include "body.h"
#include "faults.h"
#include "floor.h"
#include "glue.h"
#include "truth.h"

// What a grasp may be off by.
static constexpr double GRASP_OFFSET = 0.003;
static constexpr double GRASP_TURN_DEG = 5.0;
static constexpr double GRASP_PLATE_DEG = 10.0; // of a plate that a jaw bears on
static constexpr double LEAST_PURCHASE = 0.005; // of the fingers on the cube

static constexpr double SLIP_RISE =
    0.004; // a load that slips does so once it has been lifted this far
static constexpr double SLIP_HEIGHT = 0.016; // and never from higher than this
static constexpr double LEFT_BEHIND = 0.15;  // the TCP is clear of a child this far from its centre

// A cube as the jaws find it.
struct grasp {
    struct room_cube *cube;
    struct vec3 normal; // of the faces that the jaws close on, along the tool's +y
    struct vec3 middle; // between those faces
    double width;
    double turn; // from square with the tool
    bool on_plate;
};

// The axis of `pose`, either way round, that is nearest to `direction`.
static int nearest_axis(struct vec3 *axis, struct transform pose, struct vec3 direction)
{
    int nearest = 0;
    const struct vec3 local = transform_direction(transform_inverse(pose), direction);
    const double parts[3] = {local.x, local.y, local.z};

    for (int i = 1; i < 3; i++) {
        if (fabs(parts[i]) > fabs(parts[nearest]))
            nearest = i;
    }
    *axis = vec3_scale(transform_axis(pose, nearest), copysign(1, parts[nearest]));
    return nearest;
}

static double angle_between(struct vec3 a, struct vec3 b)
{
    return atan2(vec3_norm(vec3_cross(a, b)), vec3_dot(a, b));
}

static struct grasp grasp_of(struct room_cube *cube, struct transform tool)
{
    const struct transform pose = room_cube_pose(cube);
    struct grasp grasp = {cube, .middle = pose.t, .width = CUBE_SIDE};
    struct vec3 approach;

    grasp.on_plate = nearest_axis(&grasp.normal, pose, transform_axis(tool, 1)) == 0;
    nearest_axis(&approach, pose, transform_axis(tool, 2));
    grasp.turn = fmax(angle_between(grasp.normal, transform_axis(tool, 1)),
                      angle_between(approach, transform_axis(tool, 2)));
    if (grasp.on_plate) {
        grasp.width = CUBE_SIDE / 2 + PLATE_REACH;
        grasp.middle = transform_point(pose, (struct vec3){(grasp.width - CUBE_SIDE) / 2, 0, 0});
    }
    return grasp;
}

static struct room_cube *cube_between_jaws(struct room *room)
{
    struct room_cube *nearest = nullptr;
    double least = CUBE_SIDE;

    for (size_t i = 0; i < room->cube_count; i++) {
        struct room_cube *cube = &room->cubes[i];
        const double distance = vec3_distance(room_cube_pose(cube).t, room->gripper.tool.t);
        if (cube->body->support != SUPPORT_AWAY && distance < least) {
            nearest = cube;
            least = distance;
        }
    }
    return nearest;
}

static bool grasp_holds(struct room *room, const struct grasp *grasp)
{
    const struct vec3 off = transform_point(transform_inverse(room->gripper.tool), grasp->middle);
    const double purchase = room->cell.gripper.finger_reach + CUBE_SIDE / 2 - off.z;
    // A limp plate can roll over onto its next edge, and is then square again.
    const double plate_deg = grasp->on_plate ? remainder(degrees(grasp->cube->angle), 90) : 0;

    if (hypot(off.x, off.y) <= GRASP_OFFSET && degrees(grasp->turn) <= GRASP_TURN_DEG &&
        purchase >= LEAST_PURCHASE && fabs(plate_deg) <= GRASP_PLATE_DEG)
        return true;
    truth_mishap(room, "refused_grasp",
                 "the jaws missed cube %d: it is (%.1f, %.1f) mm off along the tool's x and y "
                 "(limit %g), %.1f deg from square (limit %g), the fingers reach %.1f mm onto it "
                 "(least %g), and the gripped plate is turned %.1f deg (limit %g)",
                 grasp->cube->id, 1000 * off.x, 1000 * off.y, 1000 * GRASP_OFFSET,
                 degrees(grasp->turn), GRASP_TURN_DEG, 1000 * purchase, 1000 * LEAST_PURCHASE,
                 plate_deg, GRASP_PLATE_DEG);
    return false;
}

// The pads turn the cube's faces flat against them and push it to the middle. Whatever it stands on
// keeps it from going lower.
static void centre_in_jaws(struct body *body, const struct grasp *grasp, struct transform tool)
{
    const struct vec3 across = transform_axis(tool, 1);
    const double shift = vec3_dot(vec3_sub(tool.t, grasp->middle), across);
    const struct transform centred = transform_from_rotation_vector(
        vec3_add(grasp->middle, vec3_scale(across, shift)), vec3_cross(grasp->normal, across));
    const double bottom = body_bottom(body);

    body->pose.t = vec3_sub(body->pose.t, grasp->middle);
    body->pose = transform_compose(centred, body->pose);
    body->pose.t.z += fmax(0, bottom - body_bottom(body));
}

void gripper_hold(struct room *room, struct body *body)
{
    struct gripper_state *gripper = &room->gripper;

    body->support = SUPPORT_JAWS;
    gripper->load = body;
    gripper->loose = nullptr;
    gripper->tool_from_load = transform_compose(transform_inverse(gripper->tool), body->pose);
    gripper->grasp_z = gripper->tool.t.z;
    gripper->lifted = false;
}

void gripper_close(struct room *room)
{
    struct room_cube *cube = cube_between_jaws(room);

    if (!cube) {
        log_write(room->options.log, LOG_LEVEL_DEBUG, "twin: the jaws closed on nothing");
        return;
    }

    const struct grasp grasp = grasp_of(cube, room->gripper.tool);
    if (!grasp_holds(room, &grasp) || faults_take(room, TWIN_MISSED_GRASP))
        return;
    floor_lift(room, cube->body);
    centre_in_jaws(cube->body, &grasp, room->gripper.tool);
    gripper_hold(room, cube->body);
    room->gripper.width = grasp.width;
    room_set_timer(room, room->gripper.closed,
                   room_now(room) + room->options.arm->gripper_time_s / 2);
}

void gripper_sense(void *context)
{
    struct room *room = context;

    controller_set_input(room->controller, room->options.arm->pins.gripper_sensor,
                         room->gripper.load != nullptr);
}

// Empty jaws count as open: closed ones lie within that outline.
void gripper_empty(struct room *room)
{
    glue_part(room);
    room->gripper.load = room->gripper.loose = nullptr;
    room->gripper.width = room->cell.gripper.opening;
    gripper_sense(room);
}

void gripper_let_go(struct room *room)
{
    struct body *body = room->gripper.load;

    if (!body)
        return;
    gripper_empty(room);
    body_let_go(room, body);
    room->gripper.loose = body;
}

static bool load_falls(struct room *room)
{
    const struct body *load = room->gripper.load;
    const double rise = room->gripper.tool.t.z - room->gripper.grasp_z;
    double floor_z;

    if (room->gripper.lifted || rise < SLIP_RISE)
        return false;
    room->gripper.lifted = true;
    if (body_nest(&floor_z, room, load) != NEST_NONE)
        return body_bottom(load) - floor_z < SLIP_HEIGHT && faults_take(room, TWIN_SLIP);
    return body_bottom(load) < SLIP_HEIGHT &&
           fmax(fabs(load->pose.t.x), fabs(load->pose.t.y)) < room->cell.arena.half_size &&
           faults_take(room, TWIN_DROPPED_CHILD);
}

// A glue string catches the child as the jaws leave, and pulls it onto its side.
static void leave_behind(struct room *room, struct body *body)
{
    room->gripper.loose = nullptr;
    if (body->support != SUPPORT_FLOOR || body->count == 1 || !faults_take(room, TWIN_TIPPED_CHILD))
        return;

    const struct vec3 quarter_roll = {0, M_PI / 2, 0}; // the front cube's y is along the child
    floor_lift(room, body);
    body->pose = transform_compose(
        body->pose, transform_from_rotation_vector((struct vec3){0, 0, 0}, quarter_roll));
    floor_place(room, body);
}

void gripper_carry(struct room *room)
{
    struct gripper_state *gripper = &room->gripper;

    if (gripper->load) {
        gripper->load->pose = transform_compose(gripper->tool, gripper->tool_from_load);
        if (load_falls(room))
            gripper_let_go(room);
    } else if (gripper->loose &&
               vec3_distance(gripper->tool.t, gripper->loose->pose.t) > LEFT_BEHIND) {
        leave_behind(room, gripper->loose);
    }
}
