#include "glue.h"

#include "contact.h"
#include "faults.h"
#include "gripper.h"
#include "store.h"
#include "truth.h"

static constexpr double FLOWING_WARMTH = 0.8;
static constexpr double COOLING_SLOWER = 4.0; // than heating

static constexpr double BEAD_REACH =
    0.005; // from the nozzle's tip to the face that catches the glue
static constexpr double BEAD_LENGTH = 0.010;
static constexpr double CUP_RADIUS = 0.030;

static constexpr double BEAD_THICKNESS = 0.0005; // a face this near to the other is pressing on it
static constexpr double NEARLY_PRESSED = 0.006;
static constexpr double STOP_GAP = 0.001; // a cube farther from the stop slides away from a press

// How far off a crooked joint is.
static constexpr double CROOKED_SHIFT = 0.004;
static constexpr double CROOKED_TURN_DEG = 4.0;

enum { FIXTURE_STOP = 1 }; // its place among the cell's fixtures

// Warmth gained in a second.
static double warming(const struct room *room)
{
    const double rate = FLOWING_WARMTH / room->options.settings->glue.warm_up_s;
    return room_output(room, room->options.arm->pins.heater) ? rate : -rate / COOLING_SLOWER;
}

static void warm(struct room *room)
{
    struct glue_state *glue = &room->glue;
    const double now_s = room_now(room);

    glue->warmth = fmax(0, fmin(1, glue->warmth + warming(room) * (now_s - glue->warmth_s)));
    glue->warmth_s = now_s;
}

void glue_sense(void *context)
{
    struct room *room = context;
    const enum arm_pin pin = room->options.arm->pins.glue_ready;
    const double just_after_s = 0.01;

    warm(room);
    if (pin != ARM_PIN_NONE)
        controller_set_input(room->controller, pin, room->glue.warmth >= FLOWING_WARMTH);

    const double change_s = (FLOWING_WARMTH - room->glue.warmth) / warming(room);
    if (change_s >= 0)
        room_set_timer(room, room->glue.ready, room_now(room) + change_s + just_after_s);
}

static struct vec3 nozzle_tip(const struct room *room)
{
    return transform_point(room->gripper.tool, room->cell.nozzle.tip);
}

static struct room_cube *cube_at(struct room *room, struct vec3 tip)
{
    for (size_t i = 0; i < room->cube_count; i++) {
        struct room_cube *cube = &room->cubes[i];
        const struct box shell = cube_shell_box(room_cube_pose(cube));
        if (cube->body->support != SUPPORT_AWAY && contact_distance(&shell, tip) <= BEAD_REACH)
            return cube;
    }
    return nullptr;
}

void glue_valve_opened(struct room *room)
{
    room->glue.bead_start = nozzle_tip(room);
}

static void lay_bead(struct room *room, struct room_cube *cube, struct vec3 from, struct vec3 to)
{
    const struct vec3 middle = vec3_scale(vec3_add(from, to), 0.5);

    if (cube->bead.laid)
        truth_mishap(room, "glued_twice", "cube %d got a second bead", cube->id);
    cube->bead = (struct bead){
        .laid = true,
        .usable = !cube->bead.laid && vec3_distance(from, to) >= BEAD_LENGTH,
        .middle = transform_point(transform_inverse(room_cube_pose(cube)), middle),
        .time_s = room_now(room),
    };
    truth_write(
        room, "bead",
        json_pack("{s:i, s:f}", "cube", cube->id, "length_mm", 1000 * vec3_distance(from, to)));
}

void glue_valve_closed(struct room *room)
{
    const struct vec3 from = room->glue.bead_start;
    const struct vec3 to = nozzle_tip(room);
    const struct vec3 cup = room_station(room, room->cell.purge).t;
    struct room_cube *cube = cube_at(room, from);

    if (room->glue.warmth < FLOWING_WARMTH)
        truth_mishap(room, "cold_glue", "the valve opened before the glue was hot");
    else if (cube && cube == cube_at(room, to))
        lay_bead(room, cube, from, to);
    else if (hypot(to.x - cup.x, to.y - cup.y) > CUP_RADIUS)
        truth_mishap(room, "spill",
                     "glue was spilt: the nozzle was %.0f mm from the purge cup, and not within "
                     "%g mm of one cube from the bead's start to its end",
                     1000 * vec3_distance(to, cup), 1000 * BEAD_REACH);
}

// From the load's shell to the face under a cube's bead.
static double gap_to_bead(const struct room *room, const struct room_cube *cube)
{
    const struct box held = cube_shell_box(room->gripper.load->pose);
    const struct box standing = cube_shell_box(room_cube_pose(cube));
    const struct vec3 bead = transform_point(standing.pose, cube->bead.middle);

    if (contact_distance(&held, bead) > NEARLY_PRESSED)
        return INFINITY;
    return -box_overlap(&held, &standing);
}

static bool press_bonds(struct room *room, const struct room_cube *cube)
{
    const struct box shell = cube_shell_box(room_cube_pose(cube));
    const double age_s = room_now(room) - cube->bead.time_s;
    const double play = -box_overlap(&shell, &room->fixtures[FIXTURE_STOP].box);

    if (age_s > room->options.settings->glue.open_s) {
        truth_mishap(room, "no_bond", "the bead on cube %d was %.0f s old, and had set", cube->id,
                     age_s);
        return false;
    }
    if (cube->body->support != SUPPORT_NEST || play > STOP_GAP) {
        truth_mishap(room, "no_bond", "cube %d was not on the pedestal against the stop", cube->id);
        return false;
    }
    return !faults_take(room, TWIN_BAD_JOINT);
}

static bool meet_bead(struct room *room, struct room_cube *cube)
{
    const double gap = gap_to_bead(room, cube);

    if (gap <= BEAD_THICKNESS) {
        cube->bead.usable = false;
        room->glue.pressed = press_bonds(room, cube) ? cube : nullptr;
        room->glue.pressed_s = room_now(room);
    }
    return gap <= NEARLY_PRESSED;
}

bool glue_follow_load(struct room *room)
{
    const struct body *load = room->gripper.load;

    if (!load || load->count > 1)
        return false;
    if (room->glue.pressed) {
        if (gap_to_bead(room, room->glue.pressed) > BEAD_THICKNESS)
            glue_part(room);
        room->glue.pressed_s = room_now(room);
        return true;
    }
    for (size_t i = 0; i < room->cube_count; i++) {
        struct room_cube *cube = &room->cubes[i];
        if (cube->bead.usable && cube->body != load && meet_bead(room, cube))
            return true;
    }
    return false;
}

void glue_part(struct room *room)
{
    if (room->glue.pressed)
        truth_mishap(room, "no_bond", "the joint on cube %d was parted after %.0f s, still soft",
                     room->glue.pressed->id, room_now(room) - room->glue.pressed_s);
    room->glue.pressed = nullptr;
}

static void join(struct room *room)
{
    struct body *front = room->glue.pressed->body;
    struct body *rear = room->gripper.load;
    const struct vec3 away = transform_axis(front->pose, 1); // the normal of the glued face

    // The pads have given way by as much as the arm pressed too far.
    const double overlap = fmax(0, -gap_to_bead(room, room->glue.pressed));
    rear->pose.t = vec3_add(rear->pose.t, vec3_scale(away, overlap));
    if (faults_take(room, TWIN_CROOKED_JOINT)) {
        const struct vec3 shift = {CROOKED_SHIFT, 0, CROOKED_SHIFT};
        const struct vec3 turn = {0, radians(CROOKED_TURN_DEG), 0};
        front->pose = transform_compose(front->pose, transform_from_rotation_vector(shift, turn));
    }
    room->glue.pressed = nullptr;
    body_join(room, front, rear);
    gripper_hold(room, front);
    truth_joint(room, front);
    store_soon(room);
}

void glue_catch_up(struct room *room)
{
    warm(room);
    if (room->glue.pressed &&
        room_now(room) - room->glue.pressed_s >= room->options.settings->glue.set_s)
        join(room);
}
