#include "faults.h"

#include <gsl/gsl_randist.h>
#include <signal.h>

#include "motherlab/base/random.h"
#include "store.h"
#include "truth.h"

static constexpr double KNOCK_DEG = 1.0;

struct fault_kind {
    // Null for one that waits for its chance.
    void (*strike)(struct fault_schedule *schedule, int code, double lasts_s, gsl_rng *random);
    int code; // the device's own name for it
    double usual_s;
};

static void hide_markers(struct fault_schedule *schedule, [[maybe_unused]] int code, double lasts_s,
                         [[maybe_unused]] gsl_rng *random)
{
    schedule->room->faults.hidden_until_s = room_now(schedule->room) + lasts_s;
}

static void put_lights_out(struct fault_schedule *schedule, [[maybe_unused]] int code,
                           double lasts_s, [[maybe_unused]] gsl_rng *random)
{
    schedule->room->faults.dark_until_s = room_now(schedule->room) + lasts_s;
}

static void mend_camera(const struct room *room, size_t index)
{
    twin_camera_set_fault(room->cameras[index], TWIN_CAMERA_WELL);
    twin_camera_knock(room->cameras[index], 0);
}

static void pass(void *context)
{
    const struct fault_schedule *schedule = context;
    mend_camera(schedule->room, schedule->camera);
}

// A camera that is struck with TWIN_CAMERA_WELL works, but is knocked askew.
static void strike_camera(struct fault_schedule *schedule, int code, double lasts_s,
                          gsl_rng *random)
{
    const struct room *room = schedule->room;

    if (schedule->count > 1)
        pass(schedule);
    schedule->camera = gsl_rng_uniform_int(random, room->camera_count);
    if (code == TWIN_CAMERA_WELL)
        twin_camera_knock(room->cameras[schedule->camera], radians(KNOCK_DEG));
    twin_camera_set_fault(room->cameras[schedule->camera], (enum twin_camera_fault)code);
    room_set_timer(room, schedule->pass, room_now(room) + lasts_s);
}

// Strikes a cube that is in use, if any is.
static void strike_cube(struct fault_schedule *schedule, int code, double lasts_s, gsl_rng *random)
{
    const struct room *room = schedule->room;
    size_t chosen = gsl_rng_uniform_int(random, room->cube_count);
    unsigned long linked = 0;

    for (size_t i = 0; i < room->cube_count; i++) {
        if (twin_cube_truth(room->cubes[i].device).linked &&
            gsl_rng_uniform_int(random, ++linked) == 0)
            chosen = i;
    }
    twin_cube_inject(room->cubes[chosen].device, (enum twin_cube_fault)code, lasts_s);
}

static void strike_controller(struct fault_schedule *schedule, int code, double lasts_s,
                              [[maybe_unused]] gsl_rng *random)
{
    controller_inject(schedule->room->controller, (enum controller_fault)code, lasts_s);
    store_soon(schedule->room);
}

// The process that holds the twin is the lab's own, and dies as if its power had failed.
static void crash(struct fault_schedule *schedule, [[maybe_unused]] int code,
                  [[maybe_unused]] double lasts_s, [[maybe_unused]] gsl_rng *random)
{
    if (schedule->room->options.alone)
        return;
    store_now(schedule->room);
    (void)raise(SIGKILL);
}

static const struct fault_kind kinds[TWIN_FAULTS] = {
    [TWIN_HIDDEN_MARKER] = {hide_markers, 0, 40},
    [TWIN_LIGHTS_OUT] = {put_lights_out, 0, 300},
    [TWIN_LOST_CAMERA] = {strike_camera, TWIN_CAMERA_UNPLUGGED, 300},
    [TWIN_SILENT_CAMERA] = {strike_camera, TWIN_CAMERA_SILENT, 120},
    [TWIN_BROKEN_FRAMES] = {strike_camera, TWIN_CAMERA_HALF_FRAMES, 120},
    [TWIN_KNOCKED_CAMERA] = {strike_camera, TWIN_CAMERA_WELL, 1800},
    [TWIN_LOST_LINK] = {strike_cube, TWIN_CUBE_DROP_LINK, 20},
    [TWIN_SILENT_LINK] = {strike_cube, TWIN_CUBE_SILENCE, 20},
    [TWIN_NOISY_LINK] = {strike_cube, TWIN_CUBE_NOISE, 30},
    [TWIN_BROWN_OUT] = {strike_cube, TWIN_CUBE_BROWN_OUT, 1},
    [TWIN_FLAT_BATTERY] = {strike_cube, TWIN_CUBE_FLAT, INFINITY},
    [TWIN_LOST_ARM_LINK] = {strike_controller, CONTROLLER_FAULT_LINK_RESET, 5},
    [TWIN_PROGRAM_ERROR] = {strike_controller, CONTROLLER_FAULT_RUNTIME_ERROR, 0},
    [TWIN_SAFEGUARD_STOP] = {strike_controller, CONTROLLER_FAULT_SAFEGUARD, 60},
    [TWIN_PROTECTIVE_STOP] = {strike_controller, CONTROLLER_FAULT_PROTECTIVE_STOP, 0},
    [TWIN_EMERGENCY_STOP] = {strike_controller, CONTROLLER_FAULT_EMERGENCY_STOP, 0},
    [TWIN_CONTROLLER_RESTART] = {strike_controller, CONTROLLER_FAULT_REBOOT, 60},
    [TWIN_CRASH] = {crash, 0, 0},
};

static void announce(struct room *room, enum twin_fault kind)
{
    log_write(room->options.log, LOG_LEVEL_DEBUG, "twin: fault %s", twin_fault_names[kind]);
    truth_write(room, "fault", json_pack("{s:s}", "kind", twin_fault_names[kind]));
}

// The generator of a rule's next strike.
static gsl_rng *next_random(const struct fault_schedule *schedule)
{
    const struct room *room = schedule->room;
    const uint64_t rule = (uint64_t)(schedule - room->faults.schedules);

    return random_stream(random_seed(room->options.seed, "fault", rule), "strike", schedule->count);
}

static double draw_interval(const struct fault_schedule *schedule, gsl_rng *random)
{
    const double every_s = schedule->rule->every_s;
    return isnan(every_s) ? INFINITY : gsl_ran_exponential(random, every_s);
}

static void arm_timer(struct fault_schedule *schedule)
{
    if (isfinite(schedule->due_s))
        room_set_timer(schedule->room, schedule->strike, schedule->due_s);
}

static void strike(void *context)
{
    struct fault_schedule *schedule = context;
    struct room *room = schedule->room;
    const struct twin_fault_rule *rule = schedule->rule;
    const struct fault_kind *kind = &kinds[rule->kind];

    schedule->count++;
    gsl_rng *random = next_random(schedule);
    schedule->due_s = room_now(room) + draw_interval(schedule, random);
    arm_timer(schedule);
    if (kind->strike) {
        announce(room, rule->kind);
        kind->strike(schedule, kind->code, isnan(rule->lasts_s) ? kind->usual_s : rule->lasts_s,
                     random);
    } else {
        room->faults.waiting[rule->kind] = true;
    }
    gsl_rng_free(random);
    store_soon(room);
}

void faults_open(struct room *room)
{
    const struct setting_list *list = &room->options.settings->faults;
    const struct twin_fault_rule *rules = list->items;

    room->faults.schedules = g_new0(struct fault_schedule, list->count);
    for (size_t i = 0; i < list->count; i++) {
        struct fault_schedule *schedule = &room->faults.schedules[i];
        schedule->room = room;
        schedule->rule = &rules[i];
        schedule->strike = loop_timer_new(room->options.loop, strike, schedule);
        schedule->pass = loop_timer_new(room->options.loop, pass, schedule);

        gsl_rng *random = next_random(schedule);
        schedule->due_s = isnan(rules[i].at_s) ? draw_interval(schedule, random) : rules[i].at_s;
        gsl_rng_free(random);
    }
}

void faults_start(struct room *room)
{
    for (size_t i = 0; i < room->options.settings->faults.count; i++)
        arm_timer(&room->faults.schedules[i]);
}

void faults_close(struct room *room)
{
    for (size_t i = 0; room->faults.schedules && i < room->options.settings->faults.count; i++) {
        loop_timer_free(room->faults.schedules[i].strike);
        loop_timer_free(room->faults.schedules[i].pass);
    }
    g_clear_pointer(&room->faults.schedules, g_free);
}

bool faults_take(struct room *room, enum twin_fault kind)
{
    if (!room->faults.waiting[kind])
        return false;
    room->faults.waiting[kind] = false;
    announce(room, kind);
    store_soon(room);
    return true;
}

void faults_repair(struct room *room)
{
    room->faults.dark_until_s = room->faults.hidden_until_s = 0;
    for (size_t i = 0; i < room->camera_count; i++)
        mend_camera(room, i);
}
