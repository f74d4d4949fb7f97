#include "servo.h"

#include <glib.h>

#include "motherlab/base/transform.h"

// A gait has a whole number of frames, stretched to fit; a shorter one would stretch them too far.
static constexpr double least_duration_s = 0.2;
static constexpr double most_duration_s = 1200; // frames are counted in 16 bits
static constexpr double most_frequency_hz = 10; // five pulses for each cycle
static constexpr double clock_margin = 0.02;    // widths must stay in range on a poor clock

static constexpr double frame_s = WIRE_FRAME_US * 1e-6;
static constexpr double turn = 2 * G_PI;
static constexpr double phase_turn = 0x1p16;
static constexpr double step_turn = 0x1p32;

static double counts_per_rad(const struct servo *servo)
{
    return servo->settings->quarter_turn_us / G_PI_2 * WIRE_COUNTS_PER_US * servo->rate;
}

static double width(const struct servo *servo, double angle_rad)
{
    return servo->settings->neutral_us * WIRE_COUNTS_PER_US * servo->rate +
           (angle_rad + servo->trim_rad) * counts_per_rad(servo);
}

bool servo_check_angle(const struct servo *servo, double angle_rad, struct error *error)
{
    const double rounding = 1e-9;
    if (!(fabs(angle_rad) <= servo->settings->limit_rad + rounding))
        return error_set(error, ERROR_INPUT,
                         "a plate would turn %.4g deg from square, and cubes.servo.limit is %.4g "
                         "deg; use smaller amplitudes or origins",
                         degrees(fabs(angle_rad)), degrees(servo->settings->limit_rad));
    double counts = width(servo, angle_rad) / servo->rate;
    if (counts * (1 - clock_margin) < WIRE_LEAST_WIDTH ||
        counts * (1 + clock_margin) > WIRE_MOST_WIDTH)
        return error_set(error, ERROR_INPUT,
                         "a plate at %.4g deg needs a pulse of %.0f us, more than a servo takes; "
                         "use smaller amplitudes or origins, or correct cubes.servo",
                         degrees(angle_rad), counts / WIRE_COUNTS_PER_US);
    return true;
}

bool servo_check_gait(const struct servo *servo, const struct cube_gait *gait, double duration_s,
                      struct error *error)
{
    if (!(duration_s >= least_duration_s && duration_s <= most_duration_s))
        return error_set(error, ERROR_INPUT, "a cube's gait lasts %g s to %g s, not %g s",
                         least_duration_s, most_duration_s, duration_s);
    if (!(gait->frequency_hz >= 0 && gait->frequency_hz <= most_frequency_hz))
        return error_set(error, ERROR_INPUT, "a cube's gait has a frequency up to %g Hz, not %g Hz",
                         most_frequency_hz, gait->frequency_hz);
    if (!isfinite(gait->phase_rad))
        return error_set(error, ERROR_INPUT, "a gait's phase must be a number");
    return servo_check_angle(servo, gait->origin_rad - gait->amplitude_rad, error) &&
           servo_check_angle(servo, gait->origin_rad + gait->amplitude_rad, error);
}

bool cube_gait_check(const struct cubes_settings *settings, const struct cube_gait *gait,
                     double duration_s, struct error *error)
{
    struct servo servo = {.settings = &settings->servo, .rate = 1};
    if (!servo_check_gait(&servo, gait, duration_s, error))
        return false;
    for (size_t i = 0; i < settings->devices.count; i++) {
        struct cube_device device = cubes_settings_device(settings, i);
        servo.trim_rad = device.trim_rad;
        if (!servo_check_gait(&servo, gait, duration_s, error))
            return error_prefix(error, "with the trim of cube %d", device.id);
    }
    return true;
}

double cube_gait_start_rad(const struct cube_gait *gait)
{
    return gait->origin_rad + gait->amplitude_rad * sin(gait->phase_rad);
}

struct wire_message servo_hold_request(const struct servo *servo, double angle_rad)
{
    return (struct wire_message){
        .type = WIRE_HOLD,
        .width = (uint16_t)lround(width(servo, angle_rad)),
        .step =
            (uint16_t)ceil(servo->settings->speed_rad_s * frame_s * fabs(counts_per_rad(servo))),
    };
}

// The wire's amplitude has no sign: half a turn of phase stands for it.
static double phase_shift(const struct servo *servo, const struct cube_gait *gait)
{
    return gait->amplitude_rad * counts_per_rad(servo) < 0 ? turn / 2 : 0;
}

struct wire_gait servo_encode_gait(const struct servo *servo, const struct cube_gait *gait,
                                   double duration_s, uint32_t start_us)
{
    double frames = round(duration_s / frame_s);
    double frame_us = round(duration_s / frames * servo->rate * 1e6);
    double phase = angle_wrap(gait->phase_rad + phase_shift(servo, gait));
    return (struct wire_gait){
        .start_us = start_us,
        .phase_step =
            (uint32_t)llround(gait->frequency_hz * frame_us * 1e-6 / servo->rate * step_turn),
        .phase = (uint16_t)lround(phase / turn * phase_turn),
        .centre = (uint16_t)lround(width(servo, gait->origin_rad)),
        .amplitude = (uint16_t)lround(fabs(gait->amplitude_rad * counts_per_rad(servo))),
        .frame_us = (uint16_t)frame_us,
        .frames = (uint16_t)frames,
    };
}

struct cube_gait servo_decode_gait(const struct servo *servo, const struct wire_gait *wire,
                                   const struct cube_gait *asked)
{
    double phase = wire->phase / phase_turn * turn - phase_shift(servo, asked);
    return (struct cube_gait){
        .origin_rad = (wire->centre - width(servo, 0)) / counts_per_rad(servo),
        .amplitude_rad = copysign(wire->amplitude / counts_per_rad(servo), asked->amplitude_rad),
        .frequency_hz = wire->phase_step / step_turn / (wire->frame_us * 1e-6) * servo->rate,
        .phase_rad = asked->phase_rad + angle_wrap(phase - asked->phase_rad),
    };
}
