// The room that joins the simulated devices. Poses are in the table's frame: its origin is the
// arena's, and the table's top is at z = 0.
#ifndef MOTHERLAB_TWIN_ROOM_ROOM_H
#define MOTHERLAB_TWIN_ROOM_ROOM_H

#include <glib.h>
#include <stdio.h>

#include "motherlab/physics/noise.h"
#include "motherlab/physics/walker.h"
#include "motherlab/twin/twin.h"

struct room;
struct body;

struct bead {
    bool laid;
    bool usable;        // long enough, and not yet spent
    struct vec3 middle; // in the cube's frame
    double time_s;
};

struct room_cube {
    struct room *room;
    struct body *body;
    struct twin_cube *device;
    int id;
    double angle;     // of the plate
    double command;   // the angle that the servo seeks; NAN while it is limp
    GArray *commands; // on their way to the servo; see floor.c
    int gaits_seen;
    struct bead bead;
};

enum support {
    SUPPORT_NEST,  // lies as it was put
    SUPPORT_FLOOR, // in MuJoCo
    SUPPORT_JAWS,
    SUPPORT_AWAY, // a person took it out of the room
};

// A gait that is under way.
struct walk_truth {
    bool open;
    struct transform start;
    double start_s;
    int completed[CHILD_CUBES]; // each cube's count of whole gaits at the start
};

// A loose cube, or two that are glued. Its frame is its first cube's, which in a child is the one
// that stood on the pedestal.
struct body {
    size_t count;
    struct room_cube *cubes[CHILD_CUBES];
    struct transform body_from_cubes[CHILD_CUBES];
    struct transform pose;
    enum support support;

    struct walker *walker; // made when it first touches the floor
    struct trial_noise noise;
    double time_s;      // up to which its motion has been worked out
    double disturbed_s; // when it was last let go, or a servo last given an angle
    struct walk_truth walk;
};

struct gripper_state {
    struct transform tool; // the pose of the TCP
    struct body *load;
    struct transform tool_from_load;
    double width;       // between the pads
    double grasp_z;     // the tool's height when it took the load
    bool lifted;        // since then
    struct body *loose; // what it has let go and not yet left behind
    double depth;       // of the worst overlap at the last pose
    struct loop_timer *closed;
};

struct glue_state {
    double warmth; // 0 is cold and 1 is at the thermostat's temperature
    double warmth_s;
    struct loop_timer *ready;
    struct vec3 bead_start;
    struct room_cube *pressed; // whose bead the load bears on
    double pressed_s;          // since when they have been still
};

struct fault_schedule {
    struct room *room;
    const struct twin_fault_rule *rule;
    uint64_t count; // times that it has struck
    double due_s;
    struct loop_timer *strike, *pass;
    size_t camera; // that it struck last
};

struct fault_state {
    struct fault_schedule *schedules; // one for each rule
    bool waiting[TWIN_FAULTS];        // for a chance to happen
    double dark_until_s, hidden_until_s;
};

struct room {
    struct twin_options options;
    struct cell cell; // as it really is, in the arm's base frame
    struct transform table_from_base;
    struct cell_box fixtures[CELL_FIXTURES];
    double clock_offset_s; // from the loop's clock to the room's, which runs on through restarts
    uint64_t placements;   // on the floor so far; each draws its own noise

    struct controller *controller;
    uint32_t outputs;
    struct room_cube *cubes;
    size_t cube_count;
    struct twin_camera *cameras[CAMERAS_MAX];
    size_t camera_count;
    GPtrArray *bodies;

    struct gripper_state gripper;
    struct glue_state glue;
    struct fault_state faults;

    GArray *scene_boxes, *scene_boards;
    bool board_shown;
    struct scene_board board;

    FILE *truth; // null without a folder
    struct loop_timer *save, *save_at_rest;
};

static inline double room_now(const struct room *room)
{
    return loop_now(room->options.loop) + room->clock_offset_s;
}

static inline void room_set_timer(const struct room *room, struct loop_timer *timer, double when_s)
{
    loop_timer_set(timer, when_s - room->clock_offset_s);
}

static inline bool room_output(const struct room *room, enum arm_pin pin)
{
    return (room->outputs >> pin) & 1;
}

static inline struct transform room_station(const struct room *room, struct station station)
{
    return transform_compose(room->table_from_base, station_pose(station));
}

#endif
