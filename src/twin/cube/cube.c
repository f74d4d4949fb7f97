// A simulated cube's board: it gives the firmware's core a clock, a battery and a servo.
#include "motherlab/twin/cube.h"

#include <glib.h>
#include <math.h>

#include "core/core.h"
#include "cube/radio.h"
#include "motherlab/cubes/battery.h"

static constexpr double neutral_us = 1500;
static constexpr double quarter_turn_us = 900;
static constexpr double cell_ohms = 0.25; // with its protection circuit and wires
static constexpr double full_strength_v = 3.5;
static constexpr double watchdog_s = 0.5;

enum { SAVED_VERSION = 1 };

struct twin_cube {
    struct loop *loop;
    struct twin_cube_options options;
    struct twin_cube_settings settings;
    struct radio *radio;
    struct loop_timer *pulse_timer, *reset_timer;

    struct core core;
    bool running; // not hung, and not flat
    double booted_s, rate;
    uint16_t number;
    double hung_until_s;
    double brown_out_after_s; // the next gait's start, or NAN

    double drained_s; // when `truth.charge` was brought up to date
    struct twin_cube_truth truth;
};

static int64_t ticks_now(const struct twin_cube *cube)
{
    return llround((loop_now(cube->loop) - cube->booted_s) * cube->rate * 1e6);
}

// For a tick within half an hour of now.
static double time_of(const struct twin_cube *cube, uint32_t tick_us)
{
    int64_t now_us = ticks_now(cube);
    int64_t then_us = now_us + (int32_t)(tick_us - (uint32_t)now_us);
    return cube->booted_s + (double)then_us * 1e-6 / cube->rate;
}

static double current_ma(const struct twin_cube *cube)
{
    const struct twin_cube_settings *settings = &cube->settings;
    enum wire_state state = cube->running ? cube->core.motion.state : WIRE_LIMP;
    double servo_ma = 0;
    if (state == WIRE_MOVING || state == WIRE_WALKING)
        servo_ma = settings->moving_ma;
    else if (cube->truth.width_us > 0)
        servo_ma = settings->holding_ma;
    return settings->idle_ma + (radio_linked(cube->radio) ? settings->linked_ma : 0) + servo_ma;
}

static double volts(const struct twin_cube *cube)
{
    return battery_volts(cube->truth.charge) - current_ma(cube) * 1e-3 * cell_ohms;
}

static void set_width(struct twin_cube *cube, double when_s, double width_us)
{
    if (width_us == cube->truth.width_us)
        return;
    cube->truth.width_us = width_us;
    if (cube->options.pulse)
        cube->options.pulse(cube->options.context, when_s, width_us);
}

static void end_pulses(struct twin_cube *cube, double when_s)
{
    if (cube->truth.in_gait)
        cube->truth.gait_end_s = when_s;
    cube->truth.in_gait = false;
    if (!cube->settings.holds_unpowered || cube->truth.charge <= 0)
        set_width(cube, when_s, 0);
}

static void follow_gait(struct twin_cube *cube, double when_s)
{
    const struct motion *motion = &cube->core.motion;
    struct twin_cube_truth *truth = &cube->truth;
    bool walking = motion->state == WIRE_WALKING;
    if (walking && !truth->in_gait) {
        truth->gaits_started++;
        truth->gait_start_s = when_s;
        if (!isnan(cube->brown_out_after_s))
            loop_timer_set(cube->reset_timer, when_s + cube->brown_out_after_s);
        cube->brown_out_after_s = NAN;
    } else if (!walking && truth->in_gait) {
        truth->gaits_completed += motion->outcome == WIRE_COMPLETED;
        truth->gait_end_s = when_s;
    }
    truth->in_gait = walking;
}

static void board_pulse(void *context, uint32_t at_us, uint16_t width)
{
    struct twin_cube *cube = context;
    double when_s = time_of(cube, at_us);
    if (width == 0) {
        end_pulses(cube, when_s);
        return;
    }
    follow_gait(cube, when_s);
    set_width(cube, when_s, width / cube->rate / WIRE_COUNTS_PER_US);
}

static void board_send(void *context, const uint8_t *bytes, uint8_t size)
{
    const struct twin_cube *cube = context;
    radio_send(cube->radio, bytes, size);
}

static uint16_t board_battery_mv(void *context)
{
    return (uint16_t)(fmax(0, volts(context)) * 1e3);
}

static void board_store_number(void *context, uint16_t number)
{
    struct twin_cube *cube = context;
    cube->number = number;
}

static void halt(struct twin_cube *cube)
{
    cube->running = false;
    loop_timer_cancel(cube->pulse_timer);
    loop_timer_cancel(cube->reset_timer);
    end_pulses(cube, loop_now(cube->loop));
}

static void hang(struct twin_cube *cube, double duration_s)
{
    halt(cube);
    cube->hung_until_s = loop_now(cube->loop) + duration_s;
    if (isfinite(duration_s))
        loop_timer_set(cube->reset_timer, cube->hung_until_s);
}

static void board_hang(void *context)
{
    hang(context, watchdog_s);
}

// A radio without power does not hang up: it falls silent.
static void lose_power(struct twin_cube *cube)
{
    cube->truth.charge = 0;
    halt(cube);
    radio_faults(cube->radio)->silent_s = radio_faults(cube->radio)->refusing_s = INFINITY;
}

static void boot(struct twin_cube *cube)
{
    const struct core_board board = {
        .send = board_send,
        .pulse = board_pulse,
        .battery_mv = board_battery_mv,
        .store_number = board_store_number,
        .hang = board_hang,
        .context = cube,
    };
    if (cube->truth.charge <= 0) {
        lose_power(cube);
        return;
    }
    halt(cube);
    core_boot(&cube->core, &board, cube->number);
    cube->running = true;
    cube->hung_until_s = 0;
    cube->booted_s = loop_now(cube->loop);
    cube->truth.boots++;
}

static void schedule(struct twin_cube *cube)
{
    uint32_t tick_us = 0;
    if (cube->running && core_next_change(&tick_us, &cube->core))
        loop_timer_set(cube->pulse_timer, time_of(cube, tick_us));
    else
        loop_timer_cancel(cube->pulse_timer);
}

// Brings the battery and the firmware up to now. The current is steady between two calls.
static void catch_up(void *context)
{
    struct twin_cube *cube = context;
    double now_s = loop_now(cube->loop);
    double used_mah = current_ma(cube) * (now_s - cube->drained_s) / 3600;
    cube->truth.charge -= used_mah / cube->settings.capacity_mah;
    cube->drained_s = now_s;
    if (cube->truth.charge <= 0)
        lose_power(cube);
    if (cube->running)
        core_advance(&cube->core, (uint32_t)ticks_now(cube));
    schedule(cube);
}

static void on_reset(void *context)
{
    catch_up(context);
    boot(context);
}

static void on_bytes(void *context, const uint8_t *bytes, size_t size)
{
    struct twin_cube *cube = context;
    catch_up(cube);
    uint32_t now_us = (uint32_t)ticks_now(cube);
    for (size_t i = 0; i < size && cube->running; i++)
        core_receive(&cube->core, bytes[i], now_us);
    schedule(cube);
}

struct twin_cube *twin_cube_new(struct loop *loop, const struct twin_cube_options *options,
                                struct error *error)
{
    struct twin_cube *cube = g_new(struct twin_cube, 1);
    const struct radio_handler handler = {on_bytes, catch_up, cube};
    *cube = (struct twin_cube){
        .loop = loop,
        .options = *options,
        .settings = *options->settings,
        .radio = radio_new(loop, options, handler, error),
        .pulse_timer = loop_timer_new(loop, catch_up, cube),
        .reset_timer = loop_timer_new(loop, on_reset, cube),
        .rate = 1 + options->settings->clock_error_ppm * (options->id % 2 ? 1e-6 : -1e-6),
        .number = (uint16_t)options->id,
        .brown_out_after_s = NAN,
        .drained_s = loop_now(loop),
        .truth = {.charge = options->settings->charge},
    };
    if (!cube->radio) {
        twin_cube_free(cube);
        error_prefix(error, "the twin's cube %d", options->id);
        return nullptr;
    }
    boot(cube);
    return cube;
}

void twin_cube_free(struct twin_cube *cube)
{
    if (!cube)
        return;
    radio_free(cube->radio);
    loop_timer_free(cube->pulse_timer);
    loop_timer_free(cube->reset_timer);
    g_free(cube);
}

double twin_cube_angle_rad(double width_us)
{
    return (width_us - neutral_us) / quarter_turn_us * G_PI_2;
}

double twin_cube_strength(struct twin_cube *cube)
{
    // A converter holds the servo's supply until the cell can no longer feed it.
    return cube->truth.charge > 0 ? fmin(1, pow(fmax(0, volts(cube)) / full_strength_v, 2)) : 0;
}

struct twin_cube_truth twin_cube_truth(struct twin_cube *cube)
{
    catch_up(cube);
    cube->truth.linked = radio_linked(cube->radio);
    cube->truth.volts = volts(cube);
    return cube->truth;
}

const struct twin_cube_truth *twin_cube_peek(const struct twin_cube *cube)
{
    return &cube->truth;
}

void twin_cube_inject(struct twin_cube *cube, enum twin_cube_fault fault, double duration_s)
{
    catch_up(cube);
    struct radio_faults *faults = radio_faults(cube->radio);
    double until_s = loop_now(cube->loop) + duration_s;
    switch (fault) {
    case TWIN_CUBE_DROP_LINK:
        faults->refusing_s = fmax(faults->refusing_s, until_s);
        radio_hang_up(cube->radio);
        break;
    case TWIN_CUBE_SILENCE:
        faults->silent_s = fmax(faults->silent_s, until_s);
        break;
    case TWIN_CUBE_STALL:
        faults->stalled_s = fmax(faults->stalled_s, until_s);
        break;
    case TWIN_CUBE_NOISE:
        faults->noisy_s = fmax(faults->noisy_s, until_s);
        break;
    case TWIN_CUBE_REBOOT:
        if (cube->running)
            boot(cube);
        break;
    case TWIN_CUBE_BROWN_OUT:
        cube->brown_out_after_s = duration_s;
        break;
    case TWIN_CUBE_HANG:
        hang(cube, duration_s);
        break;
    case TWIN_CUBE_FLAT:
        lose_power(cube);
        break;
    }
}

void twin_cube_replace_battery(struct twin_cube *cube, double charge)
{
    radio_hang_up(cube->radio);
    *radio_faults(cube->radio) = (struct radio_faults){};
    cube->brown_out_after_s = NAN;
    cube->truth.charge = charge;
    boot(cube);
}

json_t *twin_cube_save(struct twin_cube *cube)
{
    catch_up(cube);
    const struct radio_faults *faults = radio_faults(cube->radio);
    return json_pack("{s:i, s:f, s:i, s:b, s:b, s:b}", "version", SAVED_VERSION, "charge",
                     cube->truth.charge, "number", cube->number, "hung", isinf(cube->hung_until_s),
                     "refusing", isinf(faults->refusing_s), "silent", isinf(faults->silent_s));
}

bool twin_cube_restore(struct twin_cube *cube, const json_t *saved, struct error *error)
{
    int version = 0;
    double charge = 0;
    int number = 0;
    int hung = 0;
    int refusing = 0;
    int silent = 0;
    if (json_unpack((json_t *)saved, "{s:i, s:F, s:i, s:b, s:b, s:b}", "version", &version,
                    "charge", &charge, "number", &number, "hung", &hung, "refusing", &refusing,
                    "silent", &silent) != 0 ||
        version != SAVED_VERSION)
        return error_set(
            error, ERROR_STOP,
            "the saved state of the twin's cube %d is damaged, or from a later release",
            cube->options.id);
    cube->number = (uint16_t)number;
    twin_cube_replace_battery(cube, charge);
    if (hung)
        twin_cube_inject(cube, TWIN_CUBE_HANG, INFINITY);
    if (refusing)
        twin_cube_inject(cube, TWIN_CUBE_DROP_LINK, INFINITY);
    if (silent)
        twin_cube_inject(cube, TWIN_CUBE_SILENCE, INFINITY);
    return true;
}
