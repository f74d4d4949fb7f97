// Where the tool goes for each step of the lab's work. Pure geometry, in the arm's base frame: the
// procedures follow these plans, and the check of a lab file walks through the same ones.
#ifndef MOTHERLAB_LAB_PLAN_H
#define MOTHERLAB_LAB_PLAN_H

#include "motherlab/body/cell.h"
#include "motherlab/record/stock.h"
#include "shape.h"

// How far the tool creeps up or down at a station: enough for the fingers to clear a cube.
static constexpr double CREEP_HEIGHT = 0.045;

// Somewhere that the tool comes down to from the travel height, and goes up from again.
struct spot {
    struct transform tool;
    struct vec3 lead_in; // it comes down this far to the side, and then slides in
    bool backs_out;      // and leaves the same way
    const char *zone;    // the keep-out box that it is in, or null
};

enum leg_kind { LEG_SWING, LEG_LINE, LEG_CREEP };

struct leg {
    enum leg_kind kind;
    struct transform to;
};

enum { ROUTE_MAX_LEGS = 4 };

struct route {
    size_t count;
    struct leg legs[ROUTE_MAX_LEGS];
    const char *zone;
};

struct route route_in(const struct cell *cell, const struct spot *spot);
struct route route_out(const struct cell *cell, const struct spot *spot);
// Straight up to the travel height from wherever the tool was stopped.
struct route route_up(const struct cell *cell, struct transform tool);
struct route route_to_park(const struct cell *cell);

enum zone { ZONE_TRAY, ZONE_SHELF, ZONE_GLUE, ZONE_PURGE, ZONE_STAND, ZONES };

// Keep-out boxes round the stations, with whatever may stand in them.
void plan_zones(struct arm_box zones[ZONES], const struct cell *cell);

// A carry is an ACT_CARRY whose item the caller fills in. `slot` is the cube's, in the tray.
struct stock_act plan_front_cube(const struct cell *cell, int slot);
// To the regrasp stand, plate down.
struct stock_act plan_turn_cube(const struct cell *cell, int slot);
// From the tray, or the stand, and back there: it is let go only if the build is given up.
struct stock_act plan_rear_cube(const struct cell *cell, int slot, enum orientation orientation);
// From the pedestal to the arena, in the grip that pressed it together.
struct stock_act plan_new_child(const struct cell *cell, struct morphology morphology);
// Of a cube or an upright child, to lie with the same face down at the origin of `surface`.
struct stock_act plan_carry(const struct shape *shape, enum place from, struct transform pose,
                            enum place to, struct transform surface);
// Of a child on its side, by either cube, from the arena to a shelf slot.
struct stock_act plan_fallen_child(const struct shape *shape, struct transform pose,
                                   enum cube_place by, struct transform slot);
struct stock_act plan_reverse(struct stock_act carry);

struct spot spot_to_take(const struct stock_act *carry);
struct spot spot_to_put(const struct cell *cell, const struct stock_act *carry);
struct spot spot_to_press(const struct cell *cell, const struct stock_act *new_child);

// A move with the valve open.
struct stroke {
    struct spot start, end;
};

struct stroke plan_purge(const struct cell *cell);
struct stroke plan_bead(const struct cell *cell, struct morphology morphology);

#endif
