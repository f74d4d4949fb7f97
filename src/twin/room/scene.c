#include "scene.h"

#include "contact.h"
#include "floor.h"

static constexpr double SHELL_SHADE = 0.55;
static constexpr double PLATE_SHADE = 0.35;
static constexpr double METAL_SHADE = 0.25;
static constexpr double DARKNESS = 0.02;

static void add_box(struct room *room, const struct box *box, double shade)
{
    const struct scene_box solid = {box->pose, vec3_scale(box->half_size, 2), shade};
    g_array_append_val(room->scene_boxes, solid);
}

static void add_cube(struct room *room, const struct room_cube *cube)
{
    const struct transform pose = room_cube_pose(cube);
    const struct box shell = cube_shell_box(pose);
    const struct box plate = cube_plate_box(pose, cube->angle);

    add_box(room, &shell, SHELL_SHADE);
    add_box(room, &plate, PLATE_SHADE);
    if (cube->body->support == SUPPORT_FLOOR && room_now(room) < room->faults.hidden_until_s)
        return;
    for (enum cube_marker marker = MARKER_TOP; marker <= MARKER_BACK; marker++) {
        const struct scene_board board = {transform_compose(pose, cube_from_marker(marker)),
                                          room->options.cameras->marker};
        g_array_append_val(room->scene_boards, board);
    }
}

void scene_describe(void *context, struct scene *scene)
{
    struct room *room = context;
    struct cell_box tool[TOOL_SOLIDS];

    floor_catch_up(room);
    g_array_set_size(room->scene_boxes, 0);
    g_array_set_size(room->scene_boards, 0);
    for (size_t i = 0; i < room->cube_count; i++) {
        if (room->cubes[i].body->support != SUPPORT_AWAY)
            add_cube(room, &room->cubes[i]);
    }
    for (size_t i = 0; i < CELL_FIXTURES; i++)
        add_box(room, &room->fixtures[i].box, METAL_SHADE);
    contact_tool_solids(tool, room);
    for (size_t i = 0; i < CELL_TOOL_PARTS; i++)
        add_box(room, &tool[i].box, METAL_SHADE);
    if (room->board_shown)
        g_array_append_val(room->scene_boards, room->board);

    *scene = (struct scene){
        .boxes = (const struct scene_box *)room->scene_boxes->data,
        .box_count = room->scene_boxes->len,
        .boards = (const struct scene_board *)room->scene_boards->data,
        .board_count = room->scene_boards->len,
        .light = room_now(room) < room->faults.dark_until_s ? DARKNESS : 1,
    };
}
