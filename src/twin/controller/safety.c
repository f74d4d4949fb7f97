// Power, safety stops, and the faults that can be injected.
#include "peers.h"

static const double mode_change_s = 3;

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

// Whatever needs power ends at once.
static void drop_to_mode(struct controller *controller, enum robot_mode mode)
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
        drop_to_mode(controller, mode);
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

void controller_stop(struct controller *controller, enum controller_stop stop)
{
    static const enum controller_fault faults[] = {
        [CONTROLLER_STOP_PROTECTIVE] = CONTROLLER_FAULT_PROTECTIVE_STOP,
        [CONTROLLER_STOP_SAFEGUARD] = CONTROLLER_FAULT_SAFEGUARD,
        [CONTROLLER_STOP_EMERGENCY] = CONTROLLER_FAULT_EMERGENCY_STOP,
    };
    controller_inject(controller, faults[stop], INFINITY);
}

void controller_release(struct controller *controller)
{
    controller_enter(controller);
    controller->safety.protective = controller->safety.emergency = false;
    controller->fault_until_s[CONTROLLER_FAULT_SAFEGUARD] = -INFINITY;
    controller->fault_until_s[CONTROLLER_FAULT_LOCAL_MODE] = -INFINITY;
    controller_leave(controller);
}

void controller_guide(struct controller *controller, struct joints joints)
{
    controller_enter(controller);
    playback_stop(controller);
    drive_place(controller, joints);
    controller_leave(controller);
}

static void reboot(struct controller *controller, double duration_s)
{
    struct safety *safety = &controller->safety;
    peers_drop(controller, PEERS_ALL);
    drop_to_mode(controller, ROBOT_BOOTING);
    controller_set_outputs(controller, UINT32_MAX, 0);
    controller->signals = (struct signals){0};
    controller->playback = (struct playback){0};
    controller->drive.flange_from_tool = transform_identity();
    safety->protective = false;
    safety->next_mode = ROBOT_POWER_OFF;
    safety->next_mode_s = controller_time(controller) + duration_s;
    // The ports open half-way, long before the controller is ready.
    controller->fault_until_s[CONTROLLER_FAULT_REBOOT] = safety->next_mode_s - duration_s / 2;
}

static void strike(struct controller *controller, enum controller_fault fault, double duration_s)
{
    switch (fault) {
    case CONTROLLER_FAULT_SILENCE:
        rtde_server_fall_silent(controller);
        break;
    case CONTROLLER_FAULT_LINK_RESET:
        peers_drop(controller, PEERS_ALL);
        break;
    case CONTROLLER_FAULT_BLACK_HOLE:
        peers_cut_off(controller);
        break;
    case CONTROLLER_FAULT_REBOOT:
        reboot(controller, duration_s);
        break;
    case CONTROLLER_FAULT_PROTECTIVE_STOP:
        safety_protective_stop(controller, CODE_COLLISION, 0);
        break;
    case CONTROLLER_FAULT_EMERGENCY_STOP:
        controller->safety.emergency = true;
        break;
    case CONTROLLER_FAULT_PAUSED:
        playback_pause(controller);
        controller->playback.paused = true;
        break;
    case CONTROLLER_FAULT_LOCAL_MODE:
        peers_drop(controller, PEERS_BUT_RTDE);
        break;
    case CONTROLLER_FAULT_SLOW_DASHBOARD:
        controller->dashboard_delay_s = duration_s;
        break;
    case CONTROLLER_FAULT_RUNTIME_ERROR:
        if (controller->playback.machine)
            playback_fail(controller, &(struct script_fault){{1, 1}, "injected run-time error"});
        break;
    default: // the others act through controller_suffers alone
        break;
    }
}

void controller_inject(struct controller *controller, enum controller_fault fault,
                       double duration_s)
{
    if (fault == CONTROLLER_FAULT_LOCAL_MODE && controller->setup.model != ARM_UR5E)
        return;
    controller_enter(controller);
    controller->fault_until_s[fault] = controller_time(controller) + duration_s;
    strike(controller, fault, duration_s);
    controller_leave(controller);
}
