#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "body.h"
#include "floor.h"
#include "glue.h"
#include "gripper.h"
#include "tool.h"

enum { WORLD_FORMAT = 1 };

// How long the room stands unattended between one process and the next.
static constexpr double RESTART_S = 10.0;

static char *world_path(const struct room *room)
{
    return g_build_filename(room->options.folder, "world.json", nullptr);
}

static json_t *vector_json(struct vec3 vector)
{
    return json_pack("[fff]", vector.x, vector.y, vector.z);
}

static json_t *cube_json(const struct room_cube *cube)
{
    const struct transform pose = room_cube_pose(cube);
    const struct bead *bead = &cube->bead;
    json_t *json =
        json_pack("{s:i, s:i, s:i, s:o, s:o, s:f, s:o}", "id", cube->id, "front",
                  cube->body->cubes[0]->id, "support", cube->body->support, "position",
                  vector_json(pose.t), "rotation", vector_json(transform_rotation_vector(pose)),
                  "angle", cube->angle, "device", twin_cube_save(cube->device));

    if (bead->laid)
        json_object_set_new(json, "bead",
                            json_pack("{s:b, s:o, s:f}", "usable", bead->usable, "middle",
                                      vector_json(bead->middle), "time_s", bead->time_s));
    return json;
}

static json_t *faults_json(const struct room *room)
{
    json_t *schedules = json_array();
    json_t *waiting = json_object();

    for (size_t i = 0; i < room->options.settings->faults.count; i++) {
        const struct fault_schedule *schedule = &room->faults.schedules[i];
        json_array_append_new(schedules, json_pack("{s:s, s:I, s:o?}", "kind",
                                                   twin_fault_names[schedule->rule->kind], "count",
                                                   (json_int_t)schedule->count, "due_s",
                                                   json_real(schedule->due_s)));
    }
    for (int kind = 0; kind < TWIN_FAULTS; kind++) {
        if (room->faults.waiting[kind])
            json_object_set_new(waiting, twin_fault_names[kind], json_true());
    }
    return json_pack("{s:o, s:o, s:f, s:f}", "schedules", schedules, "waiting", waiting,
                     "dark_until_s", room->faults.dark_until_s, "hidden_until_s",
                     room->faults.hidden_until_s);
}

static json_t *room_json(struct room *room)
{
    // The controller comes first: as it catches up, it may move the rest.
    json_t *controller = controller_save(room->controller);
    const struct glue_state *glue = &room->glue;
    json_t *cubes = json_array();

    tool_moved(room, controller_truth(room->controller).base_from_flange);
    floor_catch_up(room);
    glue_catch_up(room);
    for (size_t i = 0; i < room->cube_count; i++)
        json_array_append_new(cubes, cube_json(&room->cubes[i]));
    return json_pack("{s:i, s:f, s:I, s:o, s:I, s:f, s:{s:f, s:o, s:i, s:f}, s:o, s:o}", "format",
                     WORLD_FORMAT, "time_s", room_now(room), "placements",
                     (json_int_t)room->placements, "controller", controller, "outputs",
                     (json_int_t)room->outputs, "jaws", room->gripper.width, "glue", "warmth",
                     glue->warmth, "bead_start", vector_json(glue->bead_start), "pressed",
                     glue->pressed ? glue->pressed->id : 0, "pressed_s", glue->pressed_s, "cubes",
                     cubes, "faults", faults_json(room));
}

void store_soon(struct room *room)
{
    if (room->options.folder)
        loop_timer_set(room->save, loop_now(room->options.loop));
}

// A simulated room need only outlast its process, so nothing is synced to the disk. A plain rename
// over the old file would make ext4 flush the new one, at 3 ms a time.
static bool replace(const char *path, const char *draft)
{
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return unlink(draft) == 0;
    return rename(draft, path) == 0;
}

void store_now(void *context)
{
    struct room *room = context;

    if (!room->options.folder)
        return;

    g_autofree char *path = world_path(room);
    g_autofree char *draft = g_strconcat(path, ".new", nullptr);
    json_t *json = room_json(room);
    if (json_dump_file(json, draft, JSON_COMPACT) != 0 || !replace(path, draft))
        log_write(room->options.log, LOG_LEVEL_WARNING, "twin: cannot write %s: %s", path,
                  g_strerror(errno));
    json_decref(json);
    loop_timer_cancel(room->save);
    loop_timer_cancel(room->save_at_rest);
}

void store_if_at_rest(void *context)
{
    struct room *room = context;

    if (!controller_truth(room->controller).moving)
        store_now(room);
}

static struct room_cube *find_cube(struct room *room, json_int_t id)
{
    for (size_t i = 0; i < room->cube_count; i++) {
        if (room->cubes[i].id == id)
            return &room->cubes[i];
    }
    return nullptr;
}

static bool read_vector(struct vec3 *vector, json_t *object, const char *key)
{
    return json_unpack(object, "{s:[FFF]}", key, &vector->x, &vector->y, &vector->z) == 0;
}

static bool damaged(struct error *error)
{
    return error_set(error, ERROR_INPUT, "it is damaged, or was saved with other cubes");
}

static bool read_bead(struct bead *bead, json_t *json)
{
    int usable = 0;

    if (!json)
        return true;
    if (json_unpack(json, "{s:b, s:F}", "usable", &usable, "time_s", &bead->time_s) != 0)
        return false;
    bead->laid = true;
    bead->usable = usable;
    return read_vector(&bead->middle, json, "middle");
}

static bool read_cube(struct room *room, json_t *json, struct error *error)
{
    struct room_cube *cube = find_cube(room, json_integer_value(json_object_get(json, "id")));
    struct vec3 position;
    struct vec3 rotation;
    int support;

    if (!cube || json_unpack(json, "{s:i, s:F}", "support", &support, "angle", &cube->angle) != 0 ||
        support < SUPPORT_NEST || support > SUPPORT_AWAY ||
        !read_vector(&position, json, "position") || !read_vector(&rotation, json, "rotation") ||
        !read_bead(&cube->bead, json_object_get(json, "bead")))
        return damaged(error);
    cube->body->pose = transform_from_rotation_vector(position, rotation);
    // It is handed to MuJoCo only once it is whole again.
    cube->body->support = SUPPORT_NEST;
    return twin_cube_restore(cube->device, json_object_get(json, "device"), error);
}

static bool join_cube(struct room *room, json_t *json, struct error *error)
{
    struct room_cube *cube = find_cube(room, json_integer_value(json_object_get(json, "id")));
    struct room_cube *front = find_cube(room, json_integer_value(json_object_get(json, "front")));

    if (front == cube)
        return true;
    if (!front || front->body->count > 1 || cube->body->count > 1)
        return damaged(error);
    body_join(room, front->body, cube->body);
    return true;
}

static bool support_cube(struct room *room, json_t *json, [[maybe_unused]] struct error *error)
{
    struct room_cube *cube = find_cube(room, json_integer_value(json_object_get(json, "id")));
    struct body *body = cube->body;

    if (cube != body->cubes[0])
        return true;
    body->support = (enum support)json_integer_value(json_object_get(json, "support"));
    if (body->support == SUPPORT_FLOOR)
        floor_restore(room, body);
    if (body->support == SUPPORT_JAWS)
        gripper_hold(room, body);
    return true;
}

static bool each_cube(struct room *room, json_t *cubes,
                      bool (*read)(struct room *, json_t *, struct error *), struct error *error)
{
    for (size_t i = 0; i < json_array_size(cubes); i++) {
        if (!read(room, json_array_get(cubes, i), error))
            return false;
    }
    return true;
}

// A rule that the lab file has changed since starts afresh.
static void read_faults(struct room *room, json_t *json)
{
    struct fault_state *faults = &room->faults;

    faults->dark_until_s = json_number_value(json_object_get(json, "dark_until_s"));
    faults->hidden_until_s = json_number_value(json_object_get(json, "hidden_until_s"));
    for (int kind = 0; kind < TWIN_FAULTS; kind++)
        faults->waiting[kind] =
            json_is_true(json_object_get(json_object_get(json, "waiting"), twin_fault_names[kind]));
    for (size_t i = 0; i < room->options.settings->faults.count; i++) {
        struct fault_schedule *schedule = &faults->schedules[i];
        json_t *saved = json_array_get(json_object_get(json, "schedules"), i);
        const json_t *due = json_object_get(saved, "due_s");
        if (g_strcmp0(json_string_value(json_object_get(saved, "kind")),
                      twin_fault_names[schedule->rule->kind]) != 0)
            continue;
        schedule->count = (uint64_t)json_integer_value(json_object_get(saved, "count"));
        schedule->due_s = json_is_number(due) ? json_number_value(due) : INFINITY;
    }
}

// The controller calls the room back as it is restored, which must move and switch nothing yet.
static bool read_controller(struct room *room, const json_t *json, struct error *error)
{
    struct controller *controller = g_steal_pointer(&room->controller);
    const bool read = controller_restore(controller, json, error);

    room->gripper.tool = tool_pose(room, controller_truth(controller).base_from_flange);
    room->controller = controller;
    return read;
}

static bool read_room(struct room *room, json_t *json, struct error *error)
{
    struct glue_state *glue = &room->glue;
    json_t *cubes = json_object_get(json, "cubes");
    json_int_t placements;
    json_int_t outputs;
    int pressed;

    if (json_integer_value(json_object_get(json, "format")) > WORLD_FORMAT)
        return error_set(error, ERROR_INPUT, "it was saved by a newer motherlab");
    if (json_unpack(json, "{s:F, s:I, s:I, s:F, s:{s:F, s:i, s:F}}", "time_s", &glue->warmth_s,
                    "placements", &placements, "outputs", &outputs, "jaws", &room->gripper.width,
                    "glue", "warmth", &glue->warmth, "pressed", &pressed, "pressed_s",
                    &glue->pressed_s) != 0 ||
        !read_vector(&glue->bead_start, json_object_get(json, "glue"), "bead_start"))
        return damaged(error);
    room->clock_offset_s = glue->warmth_s - loop_now(room->options.loop);
    room->placements = (uint64_t)placements;
    room->outputs = (uint32_t)outputs;
    read_faults(room, json_object_get(json, "faults"));
    if (!read_controller(room, json_object_get(json, "controller"), error) ||
        !each_cube(room, cubes, read_cube, error) || !each_cube(room, cubes, join_cube, error) ||
        !each_cube(room, cubes, support_cube, error))
        return false;
    glue->pressed = room->gripper.load ? find_cube(room, pressed) : nullptr;

    // With its client gone, the controller has shut the valve and the heater.
    tool_outputs_changed(room, controller_truth(room->controller).outputs);
    room->clock_offset_s += RESTART_S;
    return true;
}

bool store_load(struct room *room, struct error *error)
{
    if (!room->options.folder)
        return true;

    g_autofree char *path = world_path(room);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    json_t *json = json_load_file(path, 0, nullptr);
    const bool read = read_room(room, json, error);
    json_decref(json);
    return read || error_prefix(error, "cannot restore the twin from %s", path);
}
