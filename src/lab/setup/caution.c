#include "caution.h"

#include "carry.h"
#include "children.h"
#include "crew.h"
#include "recover.h"
#include "supply.h"
#include "work.h"

bool caution_unlock(struct lab *lab, struct console console, struct error *error)
{
    const char *reason = arm_lock_reason(lab->arm);
    if (!reason)
        return true;
    g_autofree char *step =
        g_strdup_printf("The arm is locked because %s. Find the cause, clear any stop on the "
                        "pendant, and leave the cell: the brakes will be released",
                        reason);
    if (!console_confirm(console, lab->rig.loop, step, error))
        return false;
    lab->stock.chore = CHORE_ARM;
    return rig_answer(&lab->rig, "the arm may move", error);
}

bool caution_prepare(int cubes[CHILD_CUBES], struct lab *lab, struct error *error)
{
    if (!supply_matches_file(lab))
        return error_set(error, ERROR_PERSON,
                         "fill the tray and run `motherlab setup stock` first");
    if (!recover_room(lab, error) || !child_vacate_arena(lab, error))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < lab->stock.cubes->len && found < CHILD_CUBES; i++)
        if (crew_is_spare(stock_cube_at(&lab->stock, i)))
            cubes[found++] = stock_cube_at(&lab->stock, i)->id;
    if (found == CHILD_CUBES)
        return crew_hold(lab, cubes, 0, 0, error);
    error_set(error, ERROR_PERSON, "this needs two cubes in the tray; run `motherlab setup stock`");
    return false;
}

bool caution_borrow_cube(struct lab *lab, int id, struct error *error)
{
    struct stock_act hold =
        plan_rear_cube(lab->cell, stock_find_cube(&lab->stock, id)->slot, ORIENTATION_BACK);
    hold.item = id;
    lab_doing(lab, "fetching cube %d", id);
    return carry_take(lab, hold, error);
}

bool caution_end(struct lab *lab, bool done, struct error *error)
{
    work_end(lab, done, error);
    crew_sleep_all(lab);
    arm_rest(lab->arm);
    arm_set_caution(lab->arm, (struct arm_caution){});
    return done;
}
