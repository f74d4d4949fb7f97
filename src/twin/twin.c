#include "motherlab/twin/twin.h"

#include <errno.h>

#include "motherlab/base/random.h"
#include "room/chores.h"
#include "room/contact.h"
#include "room/faults.h"
#include "room/floor.h"
#include "room/glue.h"
#include "room/gripper.h"
#include "room/scene.h"
#include "room/store.h"
#include "room/tool.h"
#include "room/truth.h"

// The controller's program has this long to find its client gone and shut the glue gun off.
static constexpr double LAST_WAIT_S = 5.0;

struct twin {
    struct room room;
};

static void displace(struct station *station, struct vec3 by)
{
    station->position = vec3_add(station->position, by);
}

static void lay_out(struct room *room)
{
    const struct twin_displacement *by = &room->options.settings->displace;
    struct cell *cell = &room->cell;

    *cell = *room->options.cell;
    displace(&cell->tray.first, by->tray);
    displace(&cell->shelf.first, by->shelf);
    displace(&cell->glue.station, by->glue);
    displace(&cell->regrasp.station, by->regrasp);
    displace(&cell->purge, by->purge);

    room->table_from_base = transform_inverse(station_pose(cell->arena.origin));
    cell_fixtures(room->fixtures, cell);
    for (size_t i = 0; i < CELL_FIXTURES; i++) {
        struct box *box = &room->fixtures[i].box;
        box->pose = transform_compose(room->table_from_base, box->pose);
    }
    room->gripper.width = cell->gripper.opening;
}

static uint32_t glue_gun_outputs(const struct room *room)
{
    const struct arm_pins *pins = &room->options.arm->pins;
    return 1U << pins->valve | 1U << pins->heater;
}

static bool open_controller(struct room *room, struct error *error)
{
    const struct twin_options *options = &room->options;
    const struct controller_setup setup = {
        .address = options->arm->address,
        .model = options->arm->model,
        .joints = options->arm->home,
        .low_when_stopped = glue_gun_outputs(room),
        .streams_primary = options->alone,
        .settings = &options->settings->controller,
        .room = {tool_moved, tool_outputs_changed, room},
        .log = options->log,
    };

    room->gripper.tool = tool_pose(room, kinematics_forward(setup.model, setup.joints));
    room->controller = controller_new(options->loop, setup, error);
    return room->controller != nullptr;
}

static bool open_cube(struct room *room, size_t index, struct error *error)
{
    const struct twin_options *options = &room->options;
    struct room_cube *cube = &room->cubes[index];
    g_autofree char *address = cubes_settings_address(options->cubes, index);

    *cube = (struct room_cube){.room = room,
                               .id = cubes_settings_device(options->cubes, index).id,
                               .command = NAN,
                               .commands = floor_commands_new()};
    if (!address)
        return error_set(error, ERROR_INPUT,
                         "cube %d has no address; set cubes.address_prefix to a \"unix:\" one",
                         cube->id);

    const struct twin_cube_options device = {
        cube->id,    address, random_seed(options->seed, "cube", index), &options->settings->cubes,
        floor_pulse, cube};
    cube->device = twin_cube_new(options->loop, &device, error);
    return cube->device != nullptr;
}

static bool open_cubes(struct room *room, struct error *error)
{
    room->cube_count = cubes_settings_count(room->options.cubes);
    room->cubes = g_new0(struct room_cube, room->cube_count);
    for (size_t i = 0; i < room->cube_count; i++) {
        if (!open_cube(room, i, error))
            return false;
    }
    chores_fill_tray(room);
    return true;
}

static bool open_cameras(struct room *room, struct error *error)
{
    const struct twin_options *options = &room->options;
    const struct camera_config *devices = options->cameras->devices.items;

    room->camera_count = options->cameras->devices.count;
    if (room->camera_count > options->settings->cameras.views.count)
        return error_set(error, ERROR_INPUT, "twin.cameras.views must place all %zu cameras",
                         room->camera_count);
    for (size_t i = 0; i < room->camera_count; i++) {
        room->cameras[i] =
            twin_camera_new(options->loop, devices[i].address, &options->settings->cameras, i,
                            random_seed(options->seed, "camera", i),
                            (struct scene_source){scene_describe, room}, error);
        if (!room->cameras[i])
            return false;
    }
    return true;
}

static bool make_folder(const char *folder, struct error *error)
{
    return !folder || g_mkdir_with_parents(folder, 0777) == 0 ||
           error_set(error, ERROR_STOP, "cannot make %s: %s", folder, g_strerror(errno));
}

static void twin_free(struct twin *twin)
{
    struct room *room = &twin->room;

    faults_close(room);
    controller_free(g_steal_pointer(&room->controller));
    for (size_t i = 0; i < CAMERAS_MAX; i++)
        twin_camera_free(room->cameras[i]);
    for (size_t i = 0; i < room->cube_count; i++) {
        room->cubes[i].body = nullptr;
        twin_cube_free(room->cubes[i].device);
        g_clear_pointer(&room->cubes[i].commands, g_array_unref);
    }
    g_free(room->cubes);
    g_ptr_array_unref(room->bodies);
    g_array_unref(room->scene_boxes);
    g_array_unref(room->scene_boards);
    loop_timer_free(room->gripper.closed);
    loop_timer_free(room->glue.ready);
    loop_timer_free(room->save);
    loop_timer_free(room->save_at_rest);
    truth_close(room);
    g_free(twin);
}

struct twin *twin_open(const struct twin_options *options, struct error *error)
{
    struct twin *twin = g_new0(struct twin, 1);
    struct room *room = &twin->room;

    room->options = *options;
    room->clock_offset_s = -loop_now(options->loop);
    room->bodies = g_ptr_array_new_with_free_func(body_free);
    room->scene_boxes = g_array_new(false, false, sizeof(struct scene_box));
    room->scene_boards = g_array_new(false, false, sizeof(struct scene_board));
    room->gripper.closed = loop_timer_new(options->loop, gripper_sense, room);
    room->glue.ready = loop_timer_new(options->loop, glue_sense, room);
    room->save = loop_timer_new(options->loop, store_now, room);
    room->save_at_rest = loop_timer_new(options->loop, store_if_at_rest, room);
    lay_out(room);
    faults_open(room);
    if (!make_folder(options->folder, error) || !truth_open(room, error) ||
        !open_cubes(room, error) || !open_controller(room, error) || !open_cameras(room, error) ||
        !store_load(room, error)) {
        twin_free(twin);
        return nullptr;
    }
    room->gripper.depth = contact_nearest(room).depth;
    gripper_sense(room);
    glue_sense(room);
    faults_start(room);
    truth_write(room, "opened", json_pack("{s:f}", "clock_s", -room->clock_offset_s));
    return twin;
}

static bool glue_gun_is_off(void *context)
{
    const struct room *room = context;
    return (room->outputs & glue_gun_outputs(room)) == 0;
}

void twin_close(struct twin *twin)
{
    if (!twin)
        return;

    struct room *room = &twin->room;
    struct loop *loop = room->options.loop;
    loop_wait(loop, loop_now(loop) + LAST_WAIT_S, glue_gun_is_off, room);
    store_now(room);
    truth_glue_gun(room, "closed");
    twin_free(twin);
}

void twin_do_chore(struct twin *twin, enum twin_chore chore)
{
    chores_do(&twin->room, chore);
}

void twin_show_board(struct twin *twin, const struct scene_board *board)
{
    twin->room.board_shown = board != nullptr;
    if (board)
        twin->room.board = *board;
}
