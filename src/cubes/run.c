// One gait on two cubes: measure their clocks, arm both for one instant, and hear how it went.
#include <glib.h>
#include <math.h>

#include "cube.h"

enum { PAIR = 2, ARMING_ATTEMPTS = 3 };

static constexpr double longest_sync_s = 90;
// The first start is this far ahead, and each later one twice as far as the last.
static constexpr double first_lead_s = 0.8;
// The part of the lead in which both must acknowledge. The rest is for cancelling.
static constexpr double acknowledging = 0.6;
static constexpr double same_angle_rad = 0.002;
static constexpr double most_rate_error = 1e-3; // of a clock that has been measured

static bool clock_is_ready(const struct cube *cube)
{
    return cube_clock_ready(&cube->clock, cube_now(cube));
}

// The heartbeats are probes too, so this takes no time for cubes that have been awake for a while.
static bool measure_clocks(struct cube *const pair[PAIR], struct error *error)
{
    for (size_t i = 0; i < PAIR; i++)
        cube_hurry(pair[i], true);
    cubes_wait(pair, PAIR, cube_now(pair[0]) + longest_sync_s, clock_is_ready);
    for (size_t i = 0; i < PAIR; i++)
        cube_hurry(pair[i], false);
    if (!cubes_untroubled(pair, PAIR, error))
        return false;

    for (size_t i = 0; i < PAIR; i++) {
        if (clock_is_ready(pair[i])) {
            pair[i]->part.fit = cube_clock_fit(&pair[i]->clock);
            pair[i]->servo.rate = pair[i]->part.fit.rate;
        } else {
            cube_fail(pair[i], CUBE_FAULT_LINK, ERROR_RETRY,
                      "answers too slowly for its clock to be measured; move the adapter nearer");
        }
    }
    return cubes_untroubled(pair, PAIR, error);
}

static bool hold_at_start(struct cube *const pair[PAIR], struct error *error)
{
    double angles_rad[PAIR];
    bool there = true;
    for (size_t i = 0; i < PAIR; i++) {
        angles_rad[i] = cube_gait_start_rad(&pair[i]->part.gait);
        there = there && pair[i]->held && fabs(pair[i]->held_rad - angles_rad[i]) < same_angle_rad;
    }
    return there || cubes_move(pair, angles_rad, PAIR, error);
}

// A plate that was held for the start pose and has been limp since may have shifted the child.
static bool check_still_held(struct cube *const pair[PAIR], struct error *error)
{
    for (size_t i = 0; i < PAIR && cubes_untroubled(pair, PAIR, error); i++)
        if (!pair[i]->held)
            cube_fail_limp(pair[i]);
    return cubes_untroubled(pair, PAIR, error);
}

static bool prepare(struct cubes_run *run, struct cube *const pair[PAIR], struct error *error)
{
    if (!cubes_connect(pair, PAIR, error))
        return false;
    for (size_t i = 0; i < PAIR; i++) {
        run->volts[i] = pair[i]->volts;
        cube_check_battery(pair[i]);
    }
    return cubes_untroubled(pair, PAIR, error) && measure_clocks(pair, error) &&
           hold_at_start(pair, error) && check_still_held(pair, error);
}

static bool is_armed(const struct cube *cube)
{
    return cube_answered(cube) && cube->talk.reply.result == WIRE_DONE;
}

static bool arm(struct cubes_run *run, struct cube *const pair[PAIR], double lead_s)
{
    double now_s = cube_now(pair[0]);
    run->start_s = now_s + lead_s;
    for (size_t i = 0; i < PAIR; i++) {
        struct cube_part *part = &pair[i]->part;
        uint32_t start_us = clock_fit_tick(&part->fit, run->start_s);
        part->sent = servo_encode_gait(&pair[i]->servo, &part->gait, part->duration_s, start_us);
        cube_send(pair[i], &(struct wire_message){.type = WIRE_ARM, .gait = part->sent});
    }
    return cubes_wait(pair, PAIR, now_s + acknowledging * lead_s, is_armed);
}

static enum wire_outcome reported_outcome(const struct cube *cube)
{
    const struct wire_message *report = &cube->talk.reply;
    return report->gait.start_us == cube->part.sent.start_us ? report->outcome : WIRE_NOT_STARTED;
}

// Holding cancels a gait. Fails unless it came in time for both cubes.
static bool cancel(struct cube *const pair[PAIR], struct error *error)
{
    for (size_t i = 0; i < PAIR; i++) {
        struct wire_message hold = servo_hold_request(&pair[i]->servo, pair[i]->held_rad);
        cube_send(pair[i], &hold);
    }
    if (!cubes_collect(pair, PAIR, error) || !cubes_ask(pair, PAIR, WIRE_REPORT, error))
        return false;
    for (size_t i = 0; i < PAIR; i++)
        if (reported_outcome(pair[i]) != WIRE_NOT_STARTED)
            cube_fail(pair[i], CUBE_FAULT_LINK, ERROR_RETRY,
                      "started a gait that could not be called off in time");
    return check_still_held(pair, error);
}

static bool arm_both(struct cubes_run *run, struct cube *const pair[PAIR], struct error *error)
{
    struct cube *late = nullptr;
    for (int i = 0; i < ARMING_ATTEMPTS; i++) {
        if (arm(run, pair, ldexp(first_lead_s, i)))
            return true;
        late = is_armed(pair[0]) ? pair[1] : pair[0];
        if (!cubes_untroubled(pair, PAIR, error) || !cancel(pair, error))
            return false;
        log_write(late->cubes->log, LOG_LEVEL_DEBUG, "cube %d was not armed in time",
                  cube_id(late));
    }
    cube_fail(late, CUBE_FAULT_LINK, ERROR_RETRY,
              "answers too slowly to start a gait; move the adapter nearer");
    return cubes_untroubled(pair, PAIR, error);
}

bool cubes_start(struct cubes_run *run, struct cube *const pair[2], const struct cube_gait gaits[2],
                 double duration_s, struct error *error)
{
    *run = (struct cubes_run){};
    for (size_t i = 0; i < PAIR; i++) {
        if (!servo_check_gait(&pair[i]->servo, &gaits[i], duration_s, error))
            return false;
        pair[i]->part = (struct cube_part){.gait = gaits[i], .duration_s = duration_s};
    }
    if (!prepare(run, pair, error) || !arm_both(run, pair, error)) {
        cubes_relax_quietly(pair, PAIR);
        return false;
    }
    pair[0]->part.partner = pair[1];
    pair[1]->part.partner = pair[0];
    return true;
}

void cube_leave_partner(struct cube *cube)
{
    if (cube->part.partner)
        cube->part.partner->part.partner = nullptr;
    cube->part.partner = nullptr;
}

static void judge_report(struct cube *cube, bool halted)
{
    enum wire_outcome outcome = reported_outcome(cube);
    if (outcome == WIRE_STARVED)
        cube_fail(cube, CUBE_FAULT_BATTERY, ERROR_PERSON,
                  "stopped when its battery fell to %.2f V under load; change the battery, or free "
                  "the plate if it is jammed",
                  cube_volts(cube, cube->talk.reply.lowest_mv));
    else if (outcome != WIRE_COMPLETED && !(halted && outcome == WIRE_STARTED))
        cube_fail(cube, CUBE_FAULT_LINK, ERROR_RETRY, "did not finish its gait");
}

static bool hear_reports(struct cube *const pair[PAIR], bool halted, struct error *error)
{
    if (!cubes_untroubled(pair, PAIR, error) || !cubes_ask(pair, PAIR, WIRE_REPORT, error))
        return false;
    for (size_t i = 0; i < PAIR; i++)
        judge_report(pair[i], halted);
    return cubes_untroubled(pair, PAIR, error);
}

bool cubes_halt(struct cube *const pair[2], struct error *error)
{
    cube_leave_partner(pair[0]);
    bool held = check_still_held(pair, error);
    cubes_relax_quietly(pair, PAIR);
    return held && hear_reports(pair, true, error);
}

static bool await_end(const struct cubes_run *run, struct cube *const pair[PAIR],
                      struct error *error)
{
    double end_s = run->start_s + pair[0]->part.duration_s * (1 + most_rate_error) +
                   fmax(pair[0]->part.fit.bound_s, pair[1]->part.fit.bound_s) +
                   WIRE_FRAME_US * 1e-6;
    cubes_idle(pair, PAIR, end_s);
    cube_leave_partner(pair[0]);
    return hear_reports(pair, false, error) && check_still_held(pair, error);
}

static double end_angle_rad(const struct cube_part *part)
{
    struct cube_gait rest = part->gait;
    rest.phase_rad += 2 * G_PI * rest.frequency_hz * part->duration_s;
    return cube_gait_start_rad(&rest);
}

bool cubes_finish(struct cubes_run *run, struct cube *const pair[2], struct error *error)
{
    if (!await_end(run, pair, error)) {
        cubes_relax_quietly(pair, PAIR);
        return false;
    }
    double started_s[PAIR];
    for (size_t i = 0; i < PAIR; i++) {
        struct cube *cube = pair[i];
        const struct wire_message *report = &cube->talk.reply;
        cube->held_rad = end_angle_rad(&cube->part);
        cube->reboots_since_gait = 0;

        // With the probes made since arming, this is a second opinion on when it started.
        struct clock_fit fit = cube_clock_fit(&cube->clock);
        started_s[i] = clock_fit_time(&fit, report->started_us);
        run->skew_bound_s += fit.bound_s;
        run->gaits[i] = servo_decode_gait(&cube->servo, &report->gait, &cube->part.gait);
        run->loaded_volts[i] = cube_volts(cube, report->lowest_mv);
    }
    run->skew_s = started_s[1] - started_s[0];
    return true;
}

bool cubes_run(struct cubes_run *run, struct cube *const pair[2], const struct cube_gait gaits[2],
               double duration_s, struct error *error)
{
    return cubes_start(run, pair, gaits, duration_s, error) && cubes_finish(run, pair, error);
}
