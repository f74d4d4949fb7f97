// What the room and its people do to the controller: stops, hand guiding and injected faults.
#include "peers.h"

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
    safety_drop_to_mode(controller, ROBOT_BOOTING);
    controller_set_outputs(controller, UINT32_MAX, 0);
    controller->signals = (struct signals){};
    controller->playback = (struct playback){};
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
