// Reaching a cube: attempts with backoff, the greeting, and the check of who answered.
#include <glib.h>
#include <math.h>
#include <poll.h>

#include "cube.h"
#include "motherlab/base/random.h"

static constexpr double first_pause_s = 0.25;
static constexpr double longest_pause_s = 4;

// Never 0, nor the token of the boot that we know, and unlikely to be another program's.
static uint16_t fresh_token(const struct cube *cube)
{
    uint64_t now_us = (uint64_t)(cube_now(cube) * 1e6);
    uint16_t token = (uint16_t)random_seed(now_us, "cube token", (uint64_t)cube->device.id);
    while (token == 0 || token == cube->token)
        token++;
    return token;
}

static bool open_link(struct cube *cube)
{
    const struct cubes *cubes = cube->cubes;
    int fd = link_open(cubes->loop, cube->address, cube->device.adapter, cubes->settings);
    cube->link_code = fd < 0 ? -fd : 0;
    if (fd >= 0) {
        cube_attach(cube, fd);
        return true;
    }
    enum link_kind kind = link_parse(cube->address).kind;
    if (link_blames_adapter(kind, cube->link_code))
        return cube_fail(cube, CUBE_FAULT_ADAPTER, ERROR_WAIT, "%s",
                         link_explain(kind, cube->link_code));
    return cube_fail(cube, CUBE_FAULT_UNREACHABLE, ERROR_WAIT, "cannot be reached at %s (%s): %s",
                     cube->address, g_strerror(cube->link_code),
                     link_explain(kind, cube->link_code));
}

static bool greet(struct cube *cube, struct error *error)
{
    double cutoff_v = cube->cubes->settings->battery.cutoff_v / cube->device.volts_scale;
    const struct wire_message hello = {
        .type = WIRE_HELLO,
        .token = fresh_token(cube),
        .cutoff_mv = (uint16_t)lround(cutoff_v * 1e3),
    };
    cube_send(cube, &hello);
    if (!cubes_collect(&cube, 1, error))
        return false;
    if (cube->talk.reply.version == WIRE_VERSION)
        return true;
    cube_detach(cube);
    return cube_fail(cube, CUBE_FAULT_IDENTITY, ERROR_PERSON,
                     "speaks version %d of the protocol, not %d; flash it with this release's "
                     "firmware",
                     cube->talk.reply.version, WIRE_VERSION);
}

static bool worth_another_attempt(const struct cube *cube)
{
    return cube->fault != CUBE_FAULT_ADAPTER && cube->fault != CUBE_FAULT_IDENTITY;
}

// False if a stop is requested before it is over.
static bool take_pause(const struct cubes *cubes, double duration_s)
{
    if (cubes->stop)
        loop_await_fd(cubes->loop, stop_fd(cubes->stop), POLLIN,
                      loop_now(cubes->loop) + duration_s);
    else
        loop_sleep(cubes->loop, duration_s);
    return !stop_requested(cubes->stop);
}

// False if it was stopped. Otherwise the cube's trouble tells how it went.
static bool keep_trying(struct cube *cube, struct error *error)
{
    struct loop *loop = cube->cubes->loop;
    double deadline_s = loop_now(loop) + cube->cubes->settings->connect_timeout_s;
    double pause_s = first_pause_s;
    for (;;) {
        cube_clear_trouble(cube);
        if ((cube->talk.stream || open_link(cube)) && greet(cube, error))
            return true;
        if (!worth_another_attempt(cube) || loop_now(loop) + pause_s > deadline_s)
            return true;
        log_write(cube->cubes->log, LOG_LEVEL_DEBUG, "%s; trying again", cube->trouble.text);
        if (!take_pause(cube->cubes, pause_s))
            return false;
        pause_s = fmin(2 * pause_s, longest_pause_s);
    }
}

// One line when the adapter goes and one when it is back, however many cubes and attempts.
static void log_adapter(const struct cube *cube)
{
    struct cubes *cubes = cube->cubes;
    bool down = cube->fault == CUBE_FAULT_ADAPTER;
    if (down == cubes->adapter_down || link_parse(cube->address).kind != LINK_RFCOMM)
        return;
    cubes->adapter_down = down;
    if (down)
        log_write(cubes->log, LOG_LEVEL_WARNING, "%s", cube->trouble.text);
    else
        log_write(cubes->log, LOG_LEVEL_INFO, "the Bluetooth adapter is back");
}

bool cube_connect_unchecked(struct cube *cube, struct error *error)
{
    cube_clear_trouble(cube);
    if (cube->talk.greeted)
        return true;
    if (!cube->address)
        return error_set(error, ERROR_INPUT,
                         "cube %d has no address; `motherlab setup cubes` lists the radios in "
                         "range, to be put under cubes.devices",
                         cube->device.id);
    if (!keep_trying(cube, error)) {
        cube_clear_trouble(cube); // it has not had its full time, and must not be blamed
        return error_set(error, ERROR_INTERRUPTED, "stopped while connecting to cube %d",
                         cube->device.id);
    }
    log_adapter(cube);
    if (cube->fault == CUBE_FAULT_LINK) {
        cube_clear_trouble(cube);
        cube_fail(cube, CUBE_FAULT_UNREACHABLE, ERROR_WAIT,
                  "cannot be reached at %s: each link ends at once; it is off, flat or out of "
                  "range",
                  cube->address);
    }
    return cubes_untroubled(&cube, 1, error);
}

static void check_number(struct cube *cube)
{
    int number = cube->talk.reply.number;
    if (number == cube->device.id) {
        log_write(cube->cubes->log, LOG_LEVEL_DEBUG,
                  "cube %d is connected: %.2f V, round trip %.0f ms", number, cube->volts,
                  cube_clock_round_trip_s(&cube->clock) * 1e3);
        return;
    }
    if (number == 0)
        cube_fail(cube, CUBE_FAULT_IDENTITY, ERROR_PERSON,
                  "at %s has no number yet; run `motherlab setup cubes`", cube->address);
    else
        cube_fail(cube, CUBE_FAULT_IDENTITY, ERROR_PERSON,
                  "is not at %s, where cube %d answers; correct the address or the cables",
                  cube->address, number);
    cube_detach(cube);
    cube->token = 0;
    cube_clock_forget(&cube->clock);
}

bool cube_connect(struct cube *cube, struct error *error)
{
    bool was_greeted = cube->talk.greeted;
    if (!cube_connect_unchecked(cube, error))
        return false;
    if (!was_greeted)
        check_number(cube);
    return cubes_untroubled(&cube, 1, error);
}
