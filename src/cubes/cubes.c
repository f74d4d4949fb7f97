// The set of cubes, and what is asked of them between gaits.
#include <glib.h>
#include <math.h>

#include "cube.h"
#include "motherlab/cubes/battery.h"

static constexpr double arrival_poll_s = 0.1;
static constexpr double longest_move_s = 30;
static constexpr double servo_lag_s = 0.1; // a servo reaches an angle a little after its pulses do

struct cubes *cubes_new(struct loop *loop, const struct cubes_settings *settings,
                        const struct log *log, const struct stop *stop)
{
    struct cubes *cubes = g_new(struct cubes, 1);
    size_t count = cubes_settings_count(settings);
    *cubes = (struct cubes){.loop = loop,
                            .settings = settings,
                            .log = log,
                            .stop = stop,
                            .count = count,
                            .cubes = g_new0(struct cube, count)};
    for (size_t i = 0; i < count; i++) {
        struct cube *cube = &cubes->cubes[i];
        cube->cubes = cubes;
        cube->device = cubes_settings_device(settings, i);
        cube->address = cubes_settings_address(settings, i);
        cube->servo = (struct servo){&settings->servo, cube->device.trim_rad, .rate = 1};
        cube->volts = NAN;
    }
    return cubes;
}

void cubes_free(struct cubes *cubes)
{
    if (!cubes)
        return;
    for (size_t i = 0; i < cubes->count; i++) {
        cube_detach(&cubes->cubes[i]);
        g_free(cubes->cubes[i].address);
    }
    g_free(cubes->cubes);
    g_free(cubes);
}

struct cube *cubes_find(struct cubes *cubes, int id)
{
    for (size_t i = 0; i < cubes->count; i++)
        if (cubes->cubes[i].device.id == id)
            return &cubes->cubes[i];
    return nullptr;
}

int cube_id(const struct cube *cube)
{
    return cube->device.id;
}

enum cube_fault cube_fault(const struct cube *cube)
{
    return cube->fault;
}

bool cube_check_battery(struct cube *cube)
{
    const struct cube_battery_settings *battery = &cube->cubes->settings->battery;
    if (cube->volts < battery->low_v)
        return cube_fail(cube, CUBE_FAULT_BATTERY, ERROR_PERSON,
                         "is down to %.2f V, and needs %.2f V to walk; change its battery",
                         cube->volts, battery->low_v);
    if (cube->volts < battery->warn_v && !cube->battery_warned) {
        log_write(cube->cubes->log, LOG_LEVEL_WARNING, "cube %d is down to %.2f V", cube->device.id,
                  cube->volts);
        cube->battery_warned = true;
    }
    return true;
}

// A link that has just died, or a reboot, may show only now; then connecting again is the cure.
static bool connect_and_probe(struct cube *cube, struct error *error)
{
    if (cube_connect(cube, error) && cubes_ask(&cube, 1, WIRE_PROBE, error))
        return true;
    return error->kind == ERROR_RETRY && cube_connect(cube, error) &&
           cubes_ask(&cube, 1, WIRE_PROBE, error);
}

bool cube_status(struct cube_status *status, struct cube *cube, struct error *error)
{
    if (!connect_and_probe(cube, error))
        return false;
    double low_v = cube->cubes->settings->battery.low_v;
    *status = (struct cube_status){
        .volts = cube->volts,
        .charge = battery_usable_charge(cube->volts, low_v),
        .low = cube->volts < low_v,
        .reboots = cube->reboots,
    };
    return true;
}

void cube_sleep(struct cube *cube)
{
    cube_leave_partner(cube);
    cubes_relax_quietly(&cube, 1);
    cube_detach(cube);
}

void cube_fail_limp(struct cube *cube)
{
    if (cube_check_battery(cube))
        cube_fail(cube, CUBE_FAULT_LINK, ERROR_RETRY, "let its plate go limp");
}

static bool any_moving(struct cube *const *cubes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cubes[i]->talk.reply.state == WIRE_MOVING)
            return true;
    return false;
}

bool cubes_move(struct cube *const *cubes, const double *angles_rad, size_t count,
                struct error *error)
{
    struct loop *loop = cubes[0]->cubes->loop;
    for (size_t i = 0; i < count; i++) {
        if (cube_clock_ready(&cubes[i]->clock, loop_now(loop)))
            cubes[i]->servo.rate = cube_clock_fit(&cubes[i]->clock).rate;
        struct wire_message request = servo_hold_request(&cubes[i]->servo, angles_rad[i]);
        cubes[i]->held = false;
        cube_send(cubes[i], &request);
    }
    if (!cubes_collect(cubes, count, error))
        return false;
    double deadline_s = loop_now(loop) + longest_move_s;
    while (any_moving(cubes, count) && loop_now(loop) < deadline_s) {
        loop_sleep(loop, arrival_poll_s);
        if (!cubes_ask(cubes, count, WIRE_PROBE, error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        cubes[i]->held = cubes[i]->talk.reply.state == WIRE_HOLDING;
        cubes[i]->held_rad = angles_rad[i];
        if (!cubes[i]->held)
            cube_fail_limp(cubes[i]);
    }
    loop_sleep(loop, servo_lag_s);
    return cubes_untroubled(cubes, count, error);
}

bool cubes_connect(struct cube *const *cubes, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        cube_clear_trouble(cubes[i]);
    for (size_t i = 0; i < count; i++)
        if (!cube_connect(cubes[i], error))
            return false;
    return cubes_untroubled(cubes, count, error);
}

bool cubes_hold(struct cube *const *cubes, const double *angles_rad, size_t count,
                struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!servo_check_angle(&cubes[i]->servo, angles_rad[i], error))
            return false;
    return count == 0 ||
           (cubes_connect(cubes, count, error) && cubes_move(cubes, angles_rad, count, error));
}

bool cube_check_held(struct cube *cube, struct error *error)
{
    if (cube->held && !cubes_ask(&cube, 1, WIRE_PROBE, error))
        return false;
    if (!cube->held)
        cube_fail_limp(cube);
    return cubes_untroubled(&cube, 1, error);
}
