#include "chores.h"

#include "body.h"
#include "faults.h"
#include "floor.h"
#include "glue.h"
#include "gripper.h"
#include "store.h"
#include "truth.h"

static const char *const chore_names[] = {"restock", "arm", "clear", "repair"};

void chores_fill_tray(struct room *room)
{
    g_ptr_array_set_size(room->bodies, 0);
    for (size_t i = 0; i < room->cube_count; i++) {
        struct room_cube *cube = &room->cubes[i];
        cube->angle = 0;
        cube->bead = (struct bead){};
        body_new(room, cube,
                 transform_compose(room->table_from_base, cell_cube_in_tray(&room->cell, (int)i)));
    }
}

static void clear(struct room *room)
{
    room->glue.pressed = nullptr;
    gripper_empty(room);
    for (guint i = 0; i < room->bodies->len; i++) {
        struct body *body = room->bodies->pdata[i];
        double floor_z;
        const enum nest nest = body_nest(&floor_z, room, body);
        if (body->support == SUPPORT_NEST && (nest == NEST_TRAY || nest == NEST_SHELF))
            continue;
        floor_lift(room, body);
        body->support = SUPPORT_AWAY;
    }
}

static void restock(struct room *room)
{
    clear(room);
    chores_fill_tray(room);
    for (size_t i = 0; i < room->cube_count; i++)
        twin_cube_replace_battery(room->cubes[i].device, 1);
}

void chores_do(struct room *room, enum twin_chore chore)
{
    floor_catch_up(room);
    glue_catch_up(room);
    switch (chore) {
    case TWIN_CHORE_RESTOCK:
        restock(room);
        break;
    case TWIN_CHORE_ARM:
        controller_release(room->controller);
        break;
    case TWIN_CHORE_CLEAR:
        clear(room);
        break;
    case TWIN_CHORE_REPAIR:
        faults_repair(room);
        break;
    }
    truth_write(room, "chore", json_pack("{s:s}", "kind", chore_names[chore]));
    store_now(room);
}
