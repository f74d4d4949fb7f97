// An open lab: its devices, what it believes about the room, and how that belief is kept.
#ifndef MOTHERLAB_LAB_ROOM_H
#define MOTHERLAB_LAB_ROOM_H

#include "motherlab/arm/arm.h"
#include "motherlab/cubes/cubes.h"
#include "motherlab/lab/lab.h"
#include "motherlab/vision/cameras.h"
#include "shape.h"

static constexpr double MM_PER_M = 1000.0;

struct lab {
    struct rig rig;
    struct lab_host host;
    struct rig_options options;
    const struct lab_settings *settings;
    const struct cell *cell;
    char *layout_digest;

    struct arm *arm;
    struct cubes *cubes;
    struct cameras *cameras;
    struct transform base_from_table;

    struct stock stock;
    struct stock_file *file;

    // The rest is forgotten in a crash, and must be safe to forget.
    bool in_order; // the room has been looked at and tidied since the last fault
    bool arm_used; // since the lab was opened or parked
    bool heating;
    double heater_off_s;        // since when it is known to have been off
    double pressed_s;           // when the joint that is bonding was closed, or NAN
    struct transform last_seen; // table_from_child of the child in the arena
    bool heading_sure;          // that child cannot have turned round since
    double unseen_since_s;      // of that child, or NAN
    double *silent_since_s;     // of each cube, by slot, or NAN
    int items_given_up;         // in a row, for missed grasps
    int misplacements;          // in a row
    int joint_doubts;           // in a row
    unsigned cameras_unwell;    // a bit for each that has been noted
    char activity[RIG_REASON_SIZE];
    char arm_problem[ERROR_TEXT_SIZE]; // empty unless the arm refused work after the last fault
};

static inline struct lab *lab_of(struct rig *rig)
{
    return (struct lab *)rig;
}

static inline double lab_now(const struct lab *lab)
{
    return loop_now(lab->rig.loop);
}

// Commits the stock with a journal entry. If that fails, the belief in memory stands, and the arm
// must stay where it is until a later commit succeeds.
[[gnu::format(printf, 3, 4)]]
bool lab_commit(struct lab *lab, struct error *error, const char *format, ...);

// Fails with an ERROR_PERSON, and remembers what an answer to it will mean.
[[gnu::format(printf, 4, 5)]]
bool lab_ask(struct lab *lab, enum chore chore, struct error *error, const char *format, ...);

// Puts a fault that the lab dealt with by itself on the campaign's timeline.
[[gnu::format(printf, 2, 3)]]
void lab_note(const struct lab *lab, const char *format, ...);

[[gnu::format(printf, 2, 3)]]
void lab_doing(struct lab *lab, const char *format, ...);

// Fails with an ERROR_INTERRUPTED once a stop has been requested.
bool lab_may_go_on(const struct lab *lab, struct error *error);

// Stands still that long, unless the arm is stopped or a stop is requested.
bool lab_wait(struct lab *lab, double duration_s, struct error *error);

// Where trials start, in the table's frame.
struct transform lab_origin(const struct lab *lab);

struct morphology morphology_of(const struct stock_child *child);
struct shape shape_of_item(const struct lab *lab, const struct stock_act *act);

// Takes a child out of service. The first reason is kept.
[[gnu::format(printf, 3, 4)]]
void lab_retire(struct lab *lab, struct stock_child *child, const char *format, ...);

#endif
