#include "children.h"

#include "carry.h"
#include "crew.h"
#include "wiggle.h"

// How far the corner of a plate that is stuck at an angle can stand out.
static constexpr double PLATE_CORNER_REACH = (CUBE_SIDE / 2 * (M_SQRT2 - 1));

bool child_is_fit(const struct stock_child *child)
{
    return child->inspected && !child->defect[0];
}

bool child_find(struct child_view *view, struct lab *lab, struct stock_child *child,
                struct error *error)
{
    if (!crew_hold(lab, child->cubes, 0, 0, error) || !look_for_child(view, lab, child, error))
        return false;
    if (child_tipped(view->pose)) {
        lab_retire(lab, child, "it fell over, and the arm cannot stand it up");
        return error_set(error, ERROR_RETRY, "child %d has fallen over", child->id);
    }
    return !view->reversible || lab->heading_sure || wiggle_heading(view, lab, child, error);
}

// A child that is out of service may have cubes that are past obeying, a plate that is stuck at an
// angle, and a joint that was never measured. It only ever goes to the shelf.
static bool plan_wreck(struct stock_act *carry, struct lab *lab, const struct stock_child *child,
                       struct error *error)
{
    for (size_t i = 0; i < CHILD_CUBES; i++) {
        struct cube *cube = cubes_find(lab->cubes, child->cubes[i]);
        struct error ignored;
        cubes_hold(&cube, (const double[]){0}, 1, &ignored);
    }
    struct child_view view;
    if (!look_at_rest(&view, lab, child, error))
        return false;
    if (fabs(transform_axis(view.pose, 0).z) > M_SQRT1_2)
        return lab_ask(lab, CHORE_CLEAR, error, "child %d stands on end, too tall for the shelf",
                       child->id);
    const struct shape shape = shape_of_child(child->front_from_rear);
    const bool fallen = child_tipped(view.pose);
    const enum cube_place by =
        fallen && view.sigma[CUBE_REAR] < view.sigma[CUBE_FRONT] ? CUBE_REAR : CUBE_FRONT;
    const struct transform pose = transform_compose(
        lab->base_from_table, view.seen[by] ? sight_by_cube(&view, &shape, by) : view.pose);
    struct transform slot = rack_slot_pose(&lab->cell->shelf, child->slot);
    slot.t.z += PLATE_CORNER_REACH;
    *carry = fallen ? plan_fallen_child(&shape, pose, by, slot)
                    : plan_carry(&shape, PLACE_ARENA, pose, PLACE_SHELF, slot);
    return true;
}

static bool plan_sound_child(struct stock_act *carry, struct lab *lab, struct stock_child *child,
                             enum place to, struct error *error)
{
    struct child_view view;
    if (!child_find(&view, lab, child, error))
        return false;
    const struct shape shape = shape_of_child(child->front_from_rear);
    *carry = plan_carry(&shape, PLACE_ARENA, transform_compose(lab->base_from_table, view.pose), to,
                        to == PLACE_SHELF ? rack_slot_pose(&lab->cell->shelf, child->slot)
                                          : station_pose(lab->cell->arena.origin));
    return true;
}

// A missed grasp may have nudged the child, so each attempt has its own look.
static bool move_from_arena(struct lab *lab, struct stock_child *child, enum place to,
                            struct error *error)
{
    struct stock_act carry = {};
    for (int attempt = 0; attempt < lab->settings->recovery.attempts; attempt++) {
        if (child->defect[0] ? !plan_wreck(&carry, lab, child, error)
                             : !plan_sound_child(&carry, lab, child, to, error))
            return false;
        carry.item = child->id;
        const enum grasp grasp = carry_try(lab, carry, error);
        if (grasp == GRASP_HELD)
            return carry_put(lab, error) && arm_park(lab, error);
        if (grasp == GRASP_FAILED && error->kind == ERROR_STOP && lab->stock.act.kind == ACT_NONE)
            return lab_ask(lab, CHORE_CLEAR, error, "the arm cannot get to child %d: %s", child->id,
                           error->text);
        if (grasp == GRASP_FAILED || !arm_park(lab, error))
            return false;
    }
    return carry_give_up(lab, &carry, error);
}

bool child_to_origin(struct lab *lab, struct stock_child *child, struct error *error)
{
    lab_doing(lab, "placing child %d", child->id);
    return move_from_arena(lab, child, PLACE_ARENA, error);
}

bool child_vacate_arena(struct lab *lab, struct error *error)
{
    struct stock_child *child = stock_child_in(&lab->stock, PLACE_ARENA);
    if (!child)
        return true;
    lab_doing(lab, "shelving child %d", child->id);
    if (!move_from_arena(lab, child, PLACE_SHELF, error))
        return false;
    crew_sleep(lab, child->cubes);
    return true;
}

bool child_fetch(struct lab *lab, struct stock_child *child, struct error *error)
{
    // Its cubes are asked first, so that a flat one does not cost the child in the arena its place.
    if (!crew_check(lab, child->cubes[CUBE_FRONT], error) ||
        !crew_check(lab, child->cubes[CUBE_REAR], error) ||
        !crew_hold(lab, child->cubes, 0, 0, error) || !child_vacate_arena(lab, error))
        return false;
    lab_doing(lab, "fetching child %d", child->id);
    const struct shape shape = shape_of_child(child->front_from_rear);
    const struct transform pose = transform_compose(rack_slot_pose(&lab->cell->shelf, child->slot),
                                                    shape_lying(&shape, transform_identity()));
    const struct stock_act carry =
        plan_carry(&shape, PLACE_SHELF, pose, PLACE_ARENA, station_pose(lab->cell->arena.origin));
    return carry_item(lab, carry, child->id, error) && arm_park(lab, error);
}
