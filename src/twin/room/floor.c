#include "floor.h"

#include "body.h"
#include "motherlab/base/random.h"
#include "store.h"
#include "truth.h"

// Whatever still trembles this long after it was last disturbed is taken to be at rest.
static constexpr double LONGEST_SETTLING_S = 1.0;

struct command {
    double time_s, angle;
};

GArray *floor_commands_new(void)
{
    return g_array_new(false, false, sizeof(struct command));
}

static void start_walker(struct room *room, struct body *body)
{
    double angles[CHILD_CUBES];

    if (!body->walker) {
        struct error error;
        body->walker = walker_new(body->body_from_cubes, body->count, &error);
        if (!body->walker)
            g_error("%s", error.text);
    }
    for (size_t i = 0; i < body->count; i++)
        angles[i] = body->cubes[i]->angle;
    body->pose.t.z -= fmin(0, body_bottom(body));
    walker_place(body->walker, body->pose, angles, body->noise.friction);
    for (size_t i = 0; i < body->count; i++)
        walker_drive(body->walker, i, body->cubes[i]->command + body->noise.servos[i].zero);
    body->support = SUPPORT_FLOOR;
    body->time_s = body->disturbed_s = room_now(room);
}

static void draw_noise(struct room *room, struct body *body)
{
    gsl_rng *random = random_stream(room->options.seed, "placement", room->placements++);

    body->noise = trial_noise_draw(random, room->options.settings->noise);
    gsl_rng_free(random);
}

void floor_place(struct room *room, struct body *body)
{
    draw_noise(room, body);
    body->pose = trial_noise_place(&body->noise, body->pose);
    start_walker(room, body);
}

void floor_restore(struct room *room, struct body *body)
{
    draw_noise(room, body);
    start_walker(room, body);
}

static bool is_at_rest(const struct body *body)
{
    return walker_at_rest(body->walker) || body->time_s - body->disturbed_s > LONGEST_SETTLING_S;
}

// Gives each servo the commands that are due, and returns when the next will be.
static double deliver_commands(struct body *body)
{
    double next_s = INFINITY;

    for (size_t i = 0; i < body->count; i++) {
        GArray *commands = body->cubes[i]->commands;
        while (commands->len > 0) {
            const struct command command = g_array_index(commands, struct command, 0);
            if (command.time_s > body->time_s) {
                next_s = fmin(next_s, command.time_s);
                break;
            }
            walker_drive(body->walker, i, command.angle);
            body->disturbed_s = body->time_s;
            g_array_remove_index(commands, 0);
        }
    }
    return next_s;
}

static bool gaits_are_over(const struct body *body)
{
    for (size_t i = 0; i < body->count; i++) {
        const struct room_cube *cube = body->cubes[i];
        if (cube->commands->len > 0 || twin_cube_peek(cube->device)->in_gait)
            return false;
    }
    return true;
}

static void end_walk(struct room *room, struct body *body)
{
    if (!body->walk.open)
        return;
    body->walk.open = false;
    truth_walk(room, body, is_at_rest(body));
    store_soon(room);
}

static void begin_walk(struct room *room, struct body *body, double time_s)
{
    truth_write(room, "gait", json_pack("{s:i}", "cube", body->cubes[0]->id));
    body->walk = (struct walk_truth){true, body_tracked_pose(body), time_s};
    for (size_t i = 0; i < body->count; i++) {
        struct twin_cube *device = body->cubes[i]->device;
        body->walk.completed[i] = twin_cube_peek(device)->gaits_completed;
        walker_set_strength(body->walker, i, twin_cube_strength(device));
    }
}

static void advance(struct room *room, struct body *body, double until_s)
{
    const double step_s = body->walk.open ? WALKER_STEP_S : WALKER_COARSE_STEP_S;

    while (body->time_s + step_s <= until_s) {
        const double next_s = deliver_commands(body);
        if (is_at_rest(body)) {
            body->time_s = fmin(next_s, until_s);
        } else if (walker_step(body->walker, step_s)) {
            body->time_s += step_s;
        } else {
            truth_mishap(room, "blow_up", "the simulation of cube %d blew up", body->cubes[0]->id);
            start_walker(room, body);
        }
    }
    body->pose = walker_pose(body->walker);
    for (size_t i = 0; i < body->count; i++)
        body->cubes[i]->angle = walker_plate_angle(body->walker, i);
    if (body->walk.open && is_at_rest(body) && gaits_are_over(body))
        end_walk(room, body);
}

void floor_catch_up(struct room *room)
{
    for (guint i = 0; i < room->bodies->len; i++) {
        struct body *body = room->bodies->pdata[i];
        if (body->support == SUPPORT_FLOOR)
            advance(room, body, room_now(room));
    }
}

// Off the floor a plate meets no resistance.
static void follow_command(struct room_cube *cube)
{
    if (!isnan(cube->command))
        cube->angle = cube->command;
}

void floor_lift(struct room *room, struct body *body)
{
    if (body->support != SUPPORT_FLOOR)
        return;
    end_walk(room, body);
    for (size_t i = 0; i < body->count; i++)
        g_array_set_size(body->cubes[i]->commands, 0);
}

static void drive_on_floor(struct room_cube *cube, double time_s, bool new_gait)
{
    struct body *body = cube->body;
    const struct servo_noise *servo = &body->noise.servos[cube == body->cubes[0] ? 0 : 1];
    const struct command command = {time_s + servo->lag_s, cube->command + servo->zero};

    advance(cube->room, body, time_s);
    // The lab may move a plate again before the child has come to rest.
    if (!new_gait && gaits_are_over(body))
        end_walk(cube->room, body);
    if (new_gait && !body->walk.open)
        begin_walk(cube->room, body, time_s);
    g_array_append_val(cube->commands, command);
}

void floor_pulse(void *context, double when_s, double width_us)
{
    struct room_cube *cube = context;
    const struct room *room = cube->room;

    if (!cube->body)
        return;

    const int gaits = twin_cube_peek(cube->device)->gaits_started;
    cube->command = width_us == 0 ? NAN : twin_cube_angle_rad(width_us);
    if (cube->body->support == SUPPORT_FLOOR)
        drive_on_floor(cube, when_s + room->clock_offset_s, gaits > cube->gaits_seen);
    else
        follow_command(cube);
    cube->gaits_seen = gaits;
}
