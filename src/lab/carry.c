#include "carry.h"

// One item that cannot be grasped may be missing. Two in a row point to the gripper.
enum { MOST_ITEMS_GIVEN_UP = 2 };

static bool follow_leg(struct lab *lab, const struct route *route, size_t index,
                       struct error *error)
{
    const struct leg *leg = &route->legs[index];
    lab->arm_used = true;
    if (leg->kind == LEG_SWING)
        return arm_move_to(lab->arm, leg->to, (struct arm_move){}, error);
    const struct arm_move how = {
        .speed = leg->kind == LEG_CREEP ? lab->settings->handling.approach_speed : 0,
        .may_enter = route->zone};
    return arm_move_linear(lab->arm, leg->to, how, error);
}

bool arm_follow(struct lab *lab, struct route route, struct error *error)
{
    for (size_t i = 0; i < route.count; i++)
        if (!follow_leg(lab, &route, i, error))
            return false;
    return true;
}

bool arm_park(struct lab *lab, struct error *error)
{
    return arm_follow(lab, route_to_park(lab->cell), error);
}

const char *carry_noun(const struct stock_act *carry)
{
    return carry->of_child ? "child" : "cube";
}

bool carry_end(struct lab *lab, enum place place, struct error *error)
{
    struct stock_act *act = &lab->stock.act;
    if (act->of_child)
        stock_find_child(&lab->stock, act->item)->place = place;
    else
        stock_find_cube(&lab->stock, act->item)->place = place;
    act->kind = ACT_NONE;
    return lab_commit(lab, error, "%s %d is at the %s", carry_noun(act), act->item,
                      place_names[place]);
}

// After a grip or the first lift has failed: whether that only left the jaws empty.
static bool merely_missed(struct lab *lab, const struct error *error)
{
    struct arm_state state;
    struct error unread;
    return error->kind == ERROR_RETRY && arm_read(&state, lab->arm, &unread) && !state.holding;
}

enum grasp carry_try(struct lab *lab, struct stock_act carry, struct error *error)
{
    const struct spot spot = spot_to_take(&carry);
    const struct shape shape = shape_of_item(lab, &carry);
    const struct route out = route_out(lab->cell, &spot);
    if (!arm_follow(lab, route_in(lab->cell, &spot), error))
        return GRASP_FAILED;
    // From here until the act ends, the tool's position tells where the item can be.
    lab->stock.act = carry;
    if (!lab_commit(lab, error, "taking %s %d from the %s to the %s", carry_noun(&carry),
                    carry.item, place_names[carry.from], place_names[carry.to]))
        return GRASP_FAILED;
    if (arm_grip(lab->arm, shape_load(&shape, carry.tool_from_item), error) &&
        follow_leg(lab, &out, 0, error)) {
        lab->items_given_up = 0;
        return follow_leg(lab, &out, 1, error) ? GRASP_HELD : GRASP_FAILED;
    }
    if (!merely_missed(lab, error))
        return GRASP_FAILED;
    lab_note(lab, "missed %s %d at the %s: %s", carry_noun(&carry), carry.item,
             place_names[carry.from], error->text);
    return arm_release(lab->arm, error) && carry_end(lab, carry.from, error) &&
                   arm_follow(lab, out, error)
               ? GRASP_MISSED
               : GRASP_FAILED;
}

bool carry_give_up(struct lab *lab, const struct stock_act *carry, struct error *error)
{
    if (carry->from != PLACE_TRAY && carry->from != PLACE_SHELF)
        return lab_ask(
            lab, CHORE_CLEAR, error,
            "the jaws keep missing %s %d at the %s; check the air supply and the calibration",
            carry_noun(carry), carry->item, place_names[carry->from]);
    if (++lab->items_given_up >= MOST_ITEMS_GIVEN_UP)
        return lab_ask(lab, CHORE_REPAIR, error,
                       "the jaws miss one thing after another; check the air supply, the grasp "
                       "sensor, and that the %s is where the lab file has it",
                       place_names[carry->from]);
    char *defect = carry->of_child ? stock_find_child(&lab->stock, carry->item)->defect
                                   : stock_find_cube(&lab->stock, carry->item)->defect;
    g_strlcpy(defect, "the jaws did not find it in its slot", STOCK_TEXT_SIZE);
    return error_set(error, ERROR_RETRY, "%s %d is out of service: %s", carry_noun(carry),
                     carry->item, defect);
}

bool carry_take(struct lab *lab, struct stock_act carry, struct error *error)
{
    for (int attempt = 0; attempt < lab->settings->recovery.attempts; attempt++) {
        const enum grasp grasp = carry_try(lab, carry, error);
        if (grasp != GRASP_MISSED)
            return grasp == GRASP_HELD;
    }
    return carry_give_up(lab, &carry, error);
}

bool carry_put(struct lab *lab, struct error *error)
{
    const struct stock_act carry = lab->stock.act;
    const struct spot spot = spot_to_put(lab->cell, &carry);
    if (!arm_follow(lab, route_in(lab->cell, &spot), error) || !arm_release(lab->arm, error))
        return false;
    if (carry.of_child && carry.to == PLACE_ARENA) {
        lab->last_seen =
            transform_compose(transform_inverse(lab->base_from_table),
                              transform_compose(carry.tool_at_to, carry.tool_from_item));
        lab->heading_sure = true;
    }
    return carry_end(lab, carry.to, error) && arm_follow(lab, route_out(lab->cell, &spot), error);
}

bool carry_item(struct lab *lab, struct stock_act carry, int item, struct error *error)
{
    carry.item = item;
    return carry_take(lab, carry, error) && carry_put(lab, error);
}
