#include "supply.h"

#include "charge.h"
#include "crew.h"

// What was just done on the pendant shows in the controller's state within this time.
static constexpr double PENDANT_DELAY_S = 1.0;

static void forget_troubles(struct lab *lab)
{
    lab->stock.chore = CHORE_NONE;
    lab->in_order = lab->heading_sure = false;
    lab->items_given_up = lab->misplacements = 0;
    lab->unseen_since_s = NAN;
    for (size_t i = 0; i < cubes_settings_count(&lab->settings->cubes); i++)
        lab->silent_since_s[i] = NAN;
}

static void allow_building(struct stock *stock)
{
    stock->bad_builds = 0;
    stock->glue_fault[0] = '\0';
}

void supply_fill_tray(struct lab *lab)
{
    struct stock *stock = &lab->stock;
    const struct cubes_settings *cubes = &lab->settings->cubes;
    g_array_set_size(stock->children, 0);
    g_array_set_size(stock->cubes, (guint)cubes_settings_count(cubes));
    for (size_t i = 0; i < stock->cubes->len; i++)
        *stock_cube_at(stock, i) = (struct stock_cube){.id = cubes_settings_device(cubes, i).id,
                                                       .slot = (int)i,
                                                       .place = PLACE_TRAY,
                                                       .volts = NAN,
                                                       .charge = 1};
    stock->act.kind = ACT_NONE;
    allow_building(stock);
}

bool lab_restock(struct rig *rig, struct error *error)
{
    struct lab *lab = lab_of(rig);
    supply_fill_tray(lab);
    forget_troubles(lab);
    return lab_commit(lab, error, "a person restocked the tray");
}

bool supply_matches_file(const struct lab *lab)
{
    const struct cubes_settings *cubes = &lab->settings->cubes;
    bool same = lab->stock.cubes->len == cubes_settings_count(cubes);
    for (size_t i = 0; same && i < lab->stock.cubes->len; i++)
        same = stock_cube_at(&lab->stock, i)->id == cubes_settings_device(cubes, i).id;
    return same;
}

static bool is_loose(enum place place)
{
    return place == PLACE_PEDESTAL || place == PLACE_STAND || place == PLACE_ARENA;
}

int supply_builds(const struct lab *lab)
{
    // A cube that a fault left at a station goes back to the tray before the next build.
    int cubes = 0;
    for (size_t i = 0; i < lab->stock.cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(&lab->stock, i);
        cubes += !cube->defect[0] && (cube->place == PLACE_TRAY || is_loose(cube->place));
    }
    return lab->stock.glue_fault[0] ? 0 : cubes / CHILD_CUBES;
}

struct rig_forecast supply_forecast(struct rig *rig)
{
    const struct lab *lab = lab_of(rig);
    const size_t per_refill = cubes_settings_count(&lab->settings->cubes) / CHILD_CUBES;
    return (struct rig_forecast){.builds = supply_builds(lab),
                                 .builds_per_refill = (double)per_refill,
                                 .battery_s = charge_life_s(lab)};
}

void supply_read_batteries(struct rig *rig)
{
    if (supply_matches_file(lab_of(rig)))
        crew_roll_call(lab_of(rig));
}

static void add_child_chores(json_t *chores, const struct stock_child *child)
{
    g_autofree char *where = child->place == PLACE_SHELF
                                 ? g_strdup_printf("shelf slot %d", child->slot + 1)
                                 : g_strconcat("the ", place_names[child->place], nullptr);
    json_array_append_new(
        chores, json_sprintf("Split child %d (cubes %d and %d, at %s)%s%s.", child->id,
                             child->cubes[CUBE_FRONT], child->cubes[CUBE_REAR], where,
                             child->defect[0] ? "; it is out of service: " : "", child->defect));
}

static void add_cube_chores(json_t *chores, const struct lab *lab, const struct stock_cube *cube)
{
    if (cube->defect[0])
        json_array_append_new(chores, json_sprintf("See to cube %d: %s.", cube->id, cube->defect));
    else if (cube->place == PLACE_GONE)
        json_array_append_new(chores, json_sprintf("Bring back cube %d.", cube->id));
    else if (cube->volts < lab->settings->cubes.battery.warn_v)
        json_array_append_new(chores,
                              json_sprintf("Charge cube %d (%.2f V).", cube->id, cube->volts));
}

json_t *supply_chores(struct rig *rig)
{
    const struct lab *lab = lab_of(rig);
    const struct stock *stock = &lab->stock;
    json_t *chores = json_array();
    if (stock->glue_fault[0])
        json_array_append_new(chores, json_sprintf("Building has stopped: %s.", stock->glue_fault));
    for (int i = 0; i < cameras_count(lab->cameras); i++)
        if (cameras_health(lab->cameras, i)->problem[0])
            json_array_append_new(chores, json_string(cameras_health(lab->cameras, i)->problem));
    for (size_t i = 0; i < stock->children->len; i++)
        add_child_chores(chores, stock_child_at(stock, i));
    for (size_t i = 0; i < stock->cubes->len; i++)
        add_cube_chores(chores, lab, stock_cube_at(stock, i));
    if (crew_spares(lab) < (int)stock->cubes->len)
        json_array_append_new(chores, json_string("Put every cube, charged, in its own tray slot, "
                                                  "and run `motherlab setup stock`."));
    return chores;
}

// All that was not in a tray or shelf slot has been taken out of the cell.
static void clear_cell(struct stock *stock)
{
    const struct stock_act *act = &stock->act;
    if (act->kind != ACT_NONE && act->of_child)
        stock_remove_child(stock, act->item, PLACE_GONE, PLACE_GONE);
    else if (act->kind != ACT_NONE)
        stock_find_cube(stock, act->item)->place = PLACE_GONE;
    stock->act.kind = ACT_NONE;
    for (size_t i = stock->children->len; i-- > 0;)
        if (is_loose(stock_child_at(stock, i)->place))
            stock_remove_child(stock, stock_child_at(stock, i)->id, PLACE_GONE, PLACE_GONE);
    for (size_t i = 0; i < stock->cubes->len; i++)
        if (is_loose(stock_cube_at(stock, i)->place))
            stock_cube_at(stock, i)->place = PLACE_GONE;
}

bool supply_answer(struct rig *rig, const char *text, struct error *error)
{
    struct lab *lab = lab_of(rig);
    switch (lab->stock.chore) {
    case CHORE_RESTOCK:
        supply_fill_tray(lab);
        break;
    case CHORE_CLEAR:
        clear_cell(&lab->stock);
        break;
    case CHORE_REPAIR:
        allow_building(&lab->stock);
        lab->heater_off_s = lab_now(lab);
        break;
    case CHORE_ARM:
        loop_sleep(lab->rig.loop, PENDANT_DELAY_S);
        if (!arm_resume(lab->arm, error))
            return false;
        break;
    case CHORE_NONE:
        break;
    }
    forget_troubles(lab);
    return lab_commit(lab, error, "a person answered: %s", text ? text : "done");
}
