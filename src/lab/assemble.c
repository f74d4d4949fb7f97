#include "assemble.h"

#include "carry.h"
#include "charge.h"
#include "children.h"
#include "crew.h"
#include "glue.h"

// Enough for a CB3, which only estimates force, to notice.
static constexpr double PRESS_FORCE_N = 40.0;
static constexpr double PRESS_SPEED = 0.010;
// Nearer than this to the end of the press there is nothing left to do.
static constexpr double PRESSED = 0.0002;

// The first two spares that answer and have charge. One that is silent is passed over for now.
static bool choose_cubes(int cubes[CHILD_CUBES], struct lab *lab, struct error *error)
{
    size_t chosen = 0;
    for (size_t i = 0; i < lab->stock.cubes->len && chosen < CHILD_CUBES; i++) {
        const struct stock_cube *cube = stock_cube_at(&lab->stock, i);
        if (!crew_is_spare(cube))
            continue;
        if (!crew_check(lab, cube->id, error)) {
            if (cube->defect[0] || error->kind == ERROR_INTERRUPTED ||
                cube_fault(cubes_find(lab->cubes, cube->id)) == CUBE_FAULT_ADAPTER)
                return false;
        } else if (charge_is_worth_a_build(lab, cube)) {
            cubes[chosen++] = cube->id;
        } else {
            error_set(error, ERROR_RETRY, "cube %d has too little charge for a child", cube->id);
            crew_dismiss(lab, cube->id, error->text);
            cube_sleep(cubes_find(lab->cubes, cube->id));
        }
    }
    return chosen == CHILD_CUBES && crew_hold(lab, cubes, 0, 0, error);
}

bool assemble_fetch_cubes(struct lab *lab, const int cubes[CHILD_CUBES],
                          struct morphology morphology, struct error *error)
{
    const struct stock_cube *front = stock_find_cube(&lab->stock, cubes[CUBE_FRONT]);
    const struct stock_cube *rear = stock_find_cube(&lab->stock, cubes[CUBE_REAR]);
    lab_doing(lab, "fetching cubes %d and %d", front->id, rear->id);
    if (!carry_item(lab, plan_front_cube(lab->cell, front->slot), front->id, error) ||
        !lab_may_go_on(lab, error))
        return false;
    if (morphology.orientation == ORIENTATION_DOWN &&
        !carry_item(lab, plan_turn_cube(lab->cell, rear->slot), rear->id, error))
        return false;
    struct stock_act hold = plan_rear_cube(lab->cell, rear->slot, morphology.orientation);
    hold.item = rear->id;
    return carry_take(lab, hold, error);
}

static int free_shelf_slot(const struct stock *stock)
{
    for (int slot = 0;; slot++) {
        bool taken = false;
        for (size_t i = 0; i < stock->children->len; i++)
            taken |= stock_child_at(stock, i)->slot == slot;
        if (!taken)
            return slot;
    }
}

// The two count as a child from just before they touch: if the press is cut short, it is finished
// later, and the lift test decides whether the glue was still wet.
static bool begin_bond(struct lab *lab, const int cubes[CHILD_CUBES], struct morphology morphology,
                       int build, struct error *error)
{
    struct stock *stock = &lab->stock;
    struct stock_act bond = plan_new_child(lab->cell, morphology);
    const struct spot press = spot_to_press(lab->cell, &bond);
    struct route up_to_contact = route_in(lab->cell, &press);
    up_to_contact.count--;
    if (!arm_follow(lab, up_to_contact, error))
        return false;

    struct stock_child child = {.id = ++stock->children_made,
                                .orientation = (int)morphology.orientation,
                                .offset = morphology.offset,
                                .cubes = {cubes[CUBE_FRONT], cubes[CUBE_REAR]},
                                .front_from_rear = designed_joint(morphology),
                                .place = PLACE_PEDESTAL,
                                .slot = free_shelf_slot(stock),
                                .build = build};
    g_strlcpy(child.campaign, lab->options.campaign ? lab->options.campaign : "",
              sizeof child.campaign);
    g_array_append_val(stock->children, child);
    for (size_t i = 0; i < CHILD_CUBES; i++)
        stock_find_cube(stock, cubes[i])->place = PLACE_CHILD;
    bond.kind = ACT_BOND;
    bond.item = child.id;
    stock->act = bond;
    lab->pressed_s = NAN;
    return lab_commit(lab, error, "pressing cubes %d and %d into child %d", cubes[CUBE_FRONT],
                      cubes[CUBE_REAR], child.id);
}

// A station that is not quite where the lab file has it stops the press early. The inspection then
// measures what came of it.
static bool press(struct lab *lab, const struct spot *spot, struct error *error)
{
    struct arm_state state;
    bool touched;
    const struct arm_move how = {.speed = PRESS_SPEED, .may_enter = spot->zone};
    lab->arm_used = true;
    return arm_read(&state, lab->arm, error) &&
           (vec3_distance(state.base_from_tool.t, spot->tool.t) < PRESSED ||
            arm_move_until_force(&touched, lab->arm, spot->tool, PRESS_FORCE_N, how, error));
}

// The child hangs by its rear cube where a joint that gives way drops the front one into its nest.
static bool lift_test(struct lab *lab, const struct spot *spot, struct error *error)
{
    struct route lift = route_out(lab->cell, spot);
    struct route onward = lift;
    lift.count = 1;
    onward.legs[0] = onward.legs[1];
    onward.count = 1;
    return arm_follow(lab, lift, error) &&
           arm_wait(lab->arm, lab->settings->glue.lift_test_s, error) &&
           arm_follow(lab, onward, error);
}

bool assemble_bond(struct lab *lab, struct error *error)
{
    struct stock_act *act = &lab->stock.act;
    const struct spot spot = spot_to_take(act);
    lab_doing(lab, "bonding child %d", act->item);
    if (!press(lab, &spot, error))
        return false;
    glue_cool(lab);
    // The arm holds still through any fault, so only a new process has to start the wait again.
    if (isnan(lab->pressed_s))
        lab->pressed_s = lab_now(lab);
    if (!lab_wait(lab, lab->pressed_s + lab->settings->glue.bond_s - lab_now(lab), error))
        return false;
    const struct shape child = shape_of_item(lab, act);
    arm_set_load(lab->arm, shape_load(&child, act->tool_from_item));
    act->kind = ACT_CARRY;
    lab_doing(lab, "lifting child %d", act->item);
    return lab_commit(lab, error, "the joint of child %d has set", act->item) &&
           lift_test(lab, &spot, error) && carry_put(lab, error) && arm_park(lab, error);
}

bool assemble_child(struct lab *lab, struct morphology morphology, int build, struct error *error)
{
    int cubes[CHILD_CUBES];
    return choose_cubes(cubes, lab, error) && child_vacate_arena(lab, error) &&
           glue_warm_up(lab, error) && glue_purge(lab, error) &&
           assemble_fetch_cubes(lab, cubes, morphology, error) && lab_may_go_on(lab, error) &&
           glue_bead(lab, morphology, error) && begin_bond(lab, cubes, morphology, build, error) &&
           assemble_bond(lab, error);
}
