// The life of a program: upload, start, pause, and the ways in which it ends.
#include "peers.h"

static constexpr double stop_deceleration = 4;

enum runtime_state playback_state(const struct controller *controller)
{
    if (controller->playback.paused)
        return RUNTIME_PAUSED;
    if (controller->playback.machine)
        return RUNTIME_PLAYING;
    return controller->drive.active ? RUNTIME_STOPPING : RUNTIME_STOPPED;
}

static void announce(struct controller *controller, const char *title)
{
    struct primary_message message = {.kind = PRIMARY_KEY};
    g_strlcpy(message.title, title, sizeof message.title);
    g_strlcpy(message.text, script_name(machine_script(controller->playback.machine)),
              sizeof message.text);
    primary_server_announce(controller, &message);
}

static void report(struct controller *controller, const struct script_fault *fault)
{
    struct primary_message message = {
        .kind = PRIMARY_SCRIPT_ERROR, .line = fault->place.line, .column = fault->place.column};
    g_strlcpy(message.text, fault->text, sizeof message.text);
    log_write(controller->setup.log, LOG_LEVEL_INFO,
              "twin: program error at line %u, column %u: %s", message.line, message.column,
              message.text);
    if (controller->switches.reports_script_errors)
        primary_server_announce(controller, &message);
}

static void lower_outputs(struct controller *controller)
{
    controller_set_outputs(
        controller, controller->setup.low_when_stopped | controller->playback.low_when_stopped, 0);
}

void playback_stop(struct controller *controller)
{
    struct playback *playback = &controller->playback;
    g_clear_pointer(&playback->uploaded, script_free);
    playback->paused = false;
    if (!playback->machine)
        return;
    announce(controller, "PROGRAM_XXX_STOPPED");
    g_clear_pointer(&playback->machine, machine_free);
    playback->watchdog_count = 0;
    if (controller->drive.active)
        drive_brake(controller, stop_deceleration, 0);
    if (!controller->switches.run_state_outlives)
        playback->low_when_stopped = 0;
    lower_outputs(controller);
}

void playback_fail(struct controller *controller, const struct script_fault *fault)
{
    report(controller, fault);
    playback_stop(controller);
}

void playback_pause(struct controller *controller)
{
    struct playback *playback = &controller->playback;
    g_clear_pointer(&playback->uploaded, script_free);
    drive_freeze(controller, true);
    if (!playback->machine || playback->paused)
        return;
    playback->paused = true;
    playback->paused_cycle = controller->cycle;
    if (controller->switches.low_when_paused)
        lower_outputs(controller);
}

void playback_resume(struct controller *controller)
{
    struct playback *playback = &controller->playback;
    if (!playback->machine || !playback->paused || !safety_allows_motion(controller))
        return;
    playback->paused = false;
    machine_delay(playback->machine, controller->cycle - playback->paused_cycle);
    for (size_t i = 0; i < playback->watchdog_count; i++)
        playback_feed_watchdogs(controller, playback->watchdogs[i].slot);
    drive_freeze(controller, false);
}

static struct script *compile(struct controller *controller, const char *text, size_t size)
{
    struct script_fault fault = {{2, 3}, "compile_error_name_not_found:injected:"};
    struct script *script = controller_suffers(controller, CONTROLLER_FAULT_COMPILE_ERROR)
                                ? nullptr
                                : script_parse(text, size, &fault);
    if (script && script_link(script, controller_builtins, &fault))
        return script;
    report(controller, &fault);
    script_free(script);
    return nullptr;
}

// It runs beside the program, within one cycle, and nobody hears how it went.
static void run_secondary(struct controller *controller, struct script *script)
{
    struct script_fault fault;
    struct machine *machine = machine_new(script, controller, controller->switches.single_floats);
    controller->playback.in_secondary = true;
    machine_run(machine, controller->cycle, &fault);
    controller->playback.in_secondary = false;
    machine_free(machine);
}

void playback_upload(struct controller *controller, const char *text, size_t size)
{
    struct script *script = compile(controller, text, size);
    if (script && script_is_secondary(script)) {
        run_secondary(controller, script);
        return;
    }
    const bool startable = !controller->playback.paused && safety_allows_motion(controller);
    playback_stop(controller);
    if (startable)
        controller->playback.uploaded = script;
    else
        script_free(script);
}

static void start(struct controller *controller)
{
    struct playback *playback = &controller->playback;
    playback->machine = machine_new(g_steal_pointer(&playback->uploaded), controller,
                                    controller->switches.single_floats);
    if (!controller->switches.registers_survive)
        controller->signals.inputs = controller->signals.outputs = (struct registers){};
    controller->programs++;
    announce(controller, "PROGRAM_XXX_STARTED");
}

static void run(struct controller *controller)
{
    struct machine *machine = controller->playback.machine;
    const struct drive *drive = &controller->drive;
    struct script_fault fault;
    const enum machine_status status = machine_run(machine, controller->cycle, &fault);
    if (status == MACHINE_FAILED) {
        playback_fail(controller, &fault);
        return;
    }
    const bool abandoned = drive->active && !drive->motion.braking &&
                           (status == MACHINE_ENDED || !machine_has_thread(machine, drive->thread));
    if (abandoned)
        safety_protective_stop(controller, CODE_PATH_CHECK, ARGUMENT_SUDDEN_STOP);
    if (status == MACHINE_ENDED)
        playback_stop(controller);
}

void playback_excuse(struct controller *controller, double delay_s)
{
    for (size_t i = 0; i < controller->playback.watchdog_count; i++)
        controller->playback.watchdogs[i].due_s += delay_s;
}

void playback_feed_watchdogs(struct controller *controller, size_t slot)
{
    for (size_t i = 0; i < controller->playback.watchdog_count; i++) {
        struct watchdog *watchdog = &controller->playback.watchdogs[i];
        if (watchdog->slot == slot)
            watchdog->due_s = controller_time(controller) + watchdog->period_s;
    }
}

static void check_watchdogs(struct controller *controller)
{
    for (size_t i = 0; i < controller->playback.watchdog_count; i++) {
        const struct watchdog *watchdog = &controller->playback.watchdogs[i];
        if (controller_time(controller) < watchdog->due_s)
            continue;
        if (controller->switches.watchdog_stops)
            safety_protective_stop(controller, CODE_INPUT_LOST, 0);
        else if (watchdog->pauses)
            playback_pause(controller);
        else
            playback_stop(controller);
    }
}

void playback_advance(struct controller *controller)
{
    struct playback *playback = &controller->playback;
    if (playback->uploaded && !controller->drive.active)
        start(controller);
    if (playback_state(controller) != RUNTIME_PLAYING)
        return;
    if (machine_next_cycle(playback->machine) <= controller->cycle)
        run(controller);
    check_watchdogs(controller);
}

double playback_next_s(const struct controller *controller)
{
    const struct playback *playback = &controller->playback;
    if (playback->uploaded)
        return controller_time(controller);
    if (playback_state(controller) != RUNTIME_PLAYING)
        return INFINITY;
    const int64_t cycle = machine_next_cycle(playback->machine);
    double next_s =
        cycle == SCRIPT_UNTIL_WOKEN ? INFINITY : controller_cycle_time(controller, cycle);
    for (size_t i = 0; i < playback->watchdog_count; i++)
        next_s = fmin(next_s, playback->watchdogs[i].due_s);
    return next_s;
}
