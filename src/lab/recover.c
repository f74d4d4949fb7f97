#include "recover.h"

#include "assemble.h"
#include "carry.h"
#include "crew.h"
#include "inspect.h"
#include "look.h"

// The controller brakes within half a second of losing the heartbeat.
static constexpr double BRAKING_S = 1.0;
// An item that is let go within this of a nest's middle drops into it.
static constexpr double NEST_REACH = 0.006;
// The jaws have been moved off a fresh joint if they are farther from it than a press starts.
static constexpr double BOND_REACH = 0.020;

static bool read_at_rest(struct arm_state *state, struct lab *lab, struct error *error)
{
    // Old controllers report the tool's true pose only while the program runs.
    if (!arm_start(lab->arm, error) || !arm_read(state, lab->arm, error))
        return false;
    if (!state->moving)
        return true;
    loop_sleep(lab->rig.loop, BRAKING_S);
    return arm_read(state, lab->arm, error) &&
           (!state->moving || error_set(error, ERROR_WAIT, "something else is moving the arm"));
}

static bool just_over(struct transform tool, struct transform nest, double height)
{
    const struct vec3 away = vec3_sub(tool.t, nest.t);
    return hypot(away.x, away.y) < NEST_REACH && away.z < height;
}

// The arm stops when anything goes wrong, and the grasp is checked after every move. So the tool is
// still where the item left the jaws: at the top of the first lift, or in the last creep down.
static bool place_unheld_item(struct lab *lab, const struct arm_state *state, struct error *error)
{
    const struct stock_act *act = &lab->stock.act;
    const struct transform tool = state->base_from_tool;
    if (act->kind == ACT_CARRY && just_over(tool, act->tool_at_from, CREEP_HEIGHT + NEST_REACH))
        return carry_end(lab, act->from, error);
    if (act->kind == ACT_CARRY && just_over(tool, act->tool_at_to, CREEP_HEIGHT - NEST_REACH))
        return carry_end(lab, act->to, error);
    if (act->kind == ACT_CARRY && (act->from == PLACE_ARENA || act->to == PLACE_ARENA)) {
        // Nothing but parking happens until the cameras have found it there.
        lab_note(lab, "%s %d was dropped, and is looked for in the arena", carry_noun(act),
                 act->item);
        return carry_end(lab, PLACE_ARENA, error);
    }
    return lab_ask(lab, CHORE_CLEAR, error, "%s %d left the jaws where no camera sees it",
                   carry_noun(act), act->item);
}

// Learns what became of the open act, without moving. If it stays open, its item is in the jaws.
static bool account_for_act(struct arm_state *state, struct lab *lab, struct error *error)
{
    struct stock_act *act = &lab->stock.act;
    if (!read_at_rest(state, lab, error))
        return false;
    if (act->kind == ACT_GLUE) {
        crew_dismiss(lab, stock_cube_in(&lab->stock, PLACE_PEDESTAL)->id,
                     "it may carry glue from a build that was cut short; clean it");
        act->kind = ACT_CARRY;
    }
    if (act->kind == ACT_NONE) {
        // The jaws close with no act open only to feel for a cube on the pedestal.
        const struct transform pedestal = plan_front_cube(lab->cell, 0).tool_at_to;
        if (state->holding && vec3_distance(state->base_from_tool.t, pedestal.t) > NEST_REACH)
            return lab_ask(lab, CHORE_CLEAR, error, "the jaws hold something unknown");
    } else if (!state->holding) {
        return place_unheld_item(lab, state, error);
    } else if (act->kind == ACT_BOND &&
               vec3_distance(state->base_from_tool.t, act->tool_at_from.t) > BOND_REACH) {
        return lab_ask(lab, CHORE_CLEAR, error, "the arm was moved while child %d was bonding",
                       act->item);
    } else {
        const struct shape shape = shape_of_item(lab, act);
        arm_set_load(lab->arm, shape_load(&shape, act->tool_from_item));
    }
    // An earlier commit may have failed, and the arm must not move on from an act still on file.
    return lab_commit(lab, error, "looked at the arm");
}

static bool withdraw(struct lab *lab, const struct arm_state *state, struct error *error)
{
    const bool carrying = lab->stock.act.kind == ACT_CARRY;
    return (carrying || arm_release(lab->arm, error)) &&
           arm_follow(lab, route_up(lab->cell, state->base_from_tool), error) &&
           (!carrying || carry_put(lab, error)) && arm_park(lab, error);
}

bool recover_arm(struct lab *lab, struct error *error)
{
    struct arm_state state;
    return account_for_act(&state, lab, error) &&
           (lab->stock.act.kind == ACT_BOND || withdraw(lab, &state, error));
}

static bool return_from_arena(struct lab *lab, const struct stock_cube *cube, struct error *error)
{
    const struct shape shape = shape_of_cube();
    struct stock_act carry = {};
    for (int attempt = 0; attempt < lab->settings->recovery.attempts; attempt++) {
        struct transform pose;
        if (!arm_park(lab, error) || !look_for_cube(&pose, lab, cube->id, error))
            return false;
        struct transform slot = cell_cube_in_tray(lab->cell, cube->slot);
        slot.t.z -= CUBE_SIDE / 2;
        carry = plan_carry(&shape, PLACE_ARENA, transform_compose(lab->base_from_table, pose),
                           PLACE_TRAY, slot);
        carry.item = cube->id;
        const enum grasp grasp = carry_try(lab, carry, error);
        if (grasp != GRASP_MISSED)
            return grasp == GRASP_HELD && carry_put(lab, error);
    }
    return carry_give_up(lab, &carry, error);
}

static bool return_cube(struct lab *lab, const struct stock_cube *cube, struct error *error)
{
    lab_doing(lab, "returning cube %d to the tray", cube->id);
    if (cube->place == PLACE_ARENA)
        return return_from_arena(lab, cube, error);
    const struct stock_act outward = cube->place == PLACE_STAND
                                         ? plan_turn_cube(lab->cell, cube->slot)
                                         : plan_front_cube(lab->cell, cube->slot);
    return carry_item(lab, plan_reverse(outward), cube->id, error);
}

bool recover_loose_cubes(struct lab *lab, struct error *error)
{
    // The arena comes first: a cube that was dropped must be found before anything else moves.
    static const enum place places[] = {PLACE_ARENA, PLACE_STAND, PLACE_PEDESTAL};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const struct stock_cube *cube = stock_cube_in(&lab->stock, places[i]);
        if (cube && !(return_cube(lab, cube, error) && arm_park(lab, error)))
            return false;
    }
    return true;
}

// A child that slipped in the lift test has sagged off the pedestal onto its rear cube, and hangs
// that much lower in the jaws when it is taken again.
static bool retake_new_child(struct lab *lab, const struct stock_child *child, struct error *error)
{
    const struct cell *cell = lab->cell;
    struct stock_act carry = plan_new_child(cell, morphology_of(child));
    carry.tool_at_to.t.z += cell->glue.station.position.z - cell->arena.origin.position.z;
    return carry_item(lab, carry, child->id, error) && arm_park(lab, error);
}

static bool finish_new_child(struct lab *lab, struct error *error)
{
    struct stock_child *child = stock_child_in(&lab->stock, PLACE_PEDESTAL);
    if (child && !retake_new_child(lab, child, error))
        return false;
    child = stock_child_in(&lab->stock, PLACE_ARENA);
    return !child || child->inspected || inspect_child(lab, child, error);
}

static bool check_arena(struct lab *lab, struct error *error)
{
    const struct stock *stock = &lab->stock;
    g_autoptr(GArray) seen = look_round(lab, error);
    if (!seen)
        return false;
    const bool carrying_there = stock->act.kind == ACT_CARRY && stock->act.to == PLACE_ARENA;
    if (carrying_there || stock_child_in(stock, PLACE_ARENA) || stock_cube_in(stock, PLACE_ARENA))
        return true;
    for (size_t i = 0; i < seen->len; i++) {
        const struct sighting *marker = &g_array_index(seen, struct sighting, i);
        if (!marker->weak && look_inside(lab, marker->pose.t))
            return lab_ask(lab, CHORE_CLEAR, error,
                           "there is a cube in the arena, which should be empty");
    }
    return true;
}

bool recover_room(struct lab *lab, struct error *error)
{
    if (lab->in_order)
        return true;
    lab_doing(lab, "looking at the room");
    struct arm_state state;
    if (!account_for_act(&state, lab, error) || !check_arena(lab, error))
        return false;
    lab->in_order = (lab->stock.act.kind == ACT_BOND ? assemble_bond(lab, error)
                                                     : withdraw(lab, &state, error)) &&
                    finish_new_child(lab, error) && recover_loose_cubes(lab, error);
    return lab->in_order;
}
