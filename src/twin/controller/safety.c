// Power and safety stops.
#include "peers.h"

static constexpr double mode_change_s = 3;

enum safety_mode safety_present_mode(const struct controller *controller)
{
    if (controller->safety.emergency)
        return SAFETY_ROBOT_EMERGENCY_STOP;
    if (controller->safety.protective)
        return SAFETY_PROTECTIVE_STOP;
    return controller_suffers(controller, CONTROLLER_FAULT_SAFEGUARD) ? SAFETY_SAFEGUARD_STOP
                                                                      : SAFETY_NORMAL;
}

bool safety_allows_motion(const struct controller *controller)
{
    return controller->safety.mode == ROBOT_RUNNING &&
           safety_present_mode(controller) == SAFETY_NORMAL;
}

// Stops only set flags, so the room may raise one in the middle of anything. They take hold in
// safety_advance, within the same cycle.
void safety_protective_stop(struct controller *controller, int code, int argument)
{
    struct safety *safety = &controller->safety;
    if (safety->protective)
        return;
    safety->protective = true;
    safety->protective_s = controller_time(controller);
    safety->code = code;
    safety->argument = argument;
    const struct primary_message message = {.kind = PRIMARY_ERROR_CODE,
                                            .code = code,
                                            .argument = argument,
                                            .brief = controller->switches.short_error_codes};
    primary_server_announce(controller, &message);
    log_write(controller->setup.log, LOG_LEVEL_INFO, "twin: protective stop C%dA%d", code,
              argument);
}

void safety_drop_to_mode(struct controller *controller, enum robot_mode mode)
{
    drive_freeze(controller, true);
    playback_stop(controller);
    controller->safety.mode = mode;
    controller->safety.next_mode_s = INFINITY;
}

void safety_change_mode(struct controller *controller, enum robot_mode mode)
{
    struct safety *safety = &controller->safety;
    if (mode == ROBOT_POWER_OFF) {
        safety_drop_to_mode(controller, mode);
    } else if (mode > safety->mode && !safety->emergency) {
        safety->next_mode = mode;
        safety->next_mode_s =
            fmin(safety->next_mode_s, controller_time(controller) + mode_change_s);
    }
}

static void apply_safety_mode(struct controller *controller, enum safety_mode mode)
{
    struct safety *safety = &controller->safety;
    const enum safety_mode before = safety->applied;
    safety->applied = mode;
    primary_server_announce(controller, &(struct primary_message){.kind = PRIMARY_SAFETY_MODE,
                                                                  .safety_mode = (int)mode});
    if (mode != SAFETY_NORMAL)
        playback_pause(controller);
    else if (before == SAFETY_SAFEGUARD_STOP)
        playback_resume(controller);
    if (mode == SAFETY_ROBOT_EMERGENCY_STOP && safety->mode > ROBOT_BOOTING) {
        safety->mode = MIN(safety->mode, ROBOT_IDLE);
        safety->next_mode_s = INFINITY;
    }
}

void safety_advance(struct controller *controller)
{
    struct safety *safety = &controller->safety;
    if (controller_time(controller) >= safety->next_mode_s) {
        if (safety->mode == ROBOT_BOOTING) { // RTDE restarts once more at the end of a boot
            peers_drop(controller, PEERS_ALL);
            controller_set_uptime(controller, 0);
        }
        safety->mode = safety->next_mode;
        safety->next_mode_s = INFINITY;
    }
    while (safety_present_mode(controller) != safety->applied)
        apply_safety_mode(controller, safety_present_mode(controller));
}

double safety_next_s(const struct controller *controller)
{
    const bool safeguard = controller_suffers(controller, CONTROLLER_FAULT_SAFEGUARD);
    return fmin(controller->safety.next_mode_s,
                safeguard ? controller->fault_until_s[CONTROLLER_FAULT_SAFEGUARD] : INFINITY);
}
