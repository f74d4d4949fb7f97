// The controller's lasting state as JSON.
#include "peers.h"

enum { SAVED_FORMAT = 1 };

static json_t *numbers_to_json(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(isfinite(numbers[i]) ? numbers[i] : 0));
    return array;
}

static bool numbers_from_json(double *numbers, size_t count, const json_t *array, double limit)
{
    bool sound = json_array_size(array) == count;
    for (size_t i = 0; sound && i < count; i++) {
        numbers[i] = json_number_value(json_array_get(array, i));
        sound = fabs(numbers[i]) <= limit;
    }
    return sound;
}

// Only the numeric registers are kept.
static json_t *registers_to_json(const struct registers *registers)
{
    return json_pack("[oo]", numbers_to_json(registers->integers, REGISTER_COUNT),
                     numbers_to_json(registers->floats, REGISTER_COUNT));
}

static bool registers_from_json(struct registers *registers, const json_t *pair)
{
    return numbers_from_json(registers->integers, REGISTER_COUNT, json_array_get(pair, 0),
                             -(double)INT32_MIN) &&
           numbers_from_json(registers->floats, REGISTER_COUNT, json_array_get(pair, 1), INFINITY);
}

json_t *controller_save(struct controller *controller)
{
    controller_enter(controller);
    const struct safety *safety = &controller->safety;
    const uint32_t lapsing =
        controller->setup.low_when_stopped | controller->playback.low_when_stopped;
    json_t *saved =
        json_pack("{si sf so si sb sb sb sb si so so}", "format", SAVED_FORMAT, "uptime_s",
                  controller_time(controller) - controller->boot_s, "joints",
                  numbers_to_json(controller->drive.joints.q, JOINT_COUNT), "outputs",
                  (int)(controller->outputs & ~lapsing), "powered", safety->mode == ROBOT_RUNNING,
                  "protective_stop", safety->protective, "emergency_stop", safety->emergency,
                  "safeguard_stop",
                  controller->fault_until_s[CONTROLLER_FAULT_SAFEGUARD] == INFINITY, "stop_code",
                  safety->code, "input_registers", registers_to_json(&controller->signals.inputs),
                  "output_registers", registers_to_json(&controller->signals.outputs));
    controller_leave(controller);
    return saved;
}

struct saved_state {
    int format, outputs, powered, protective, emergency, safeguard, code;
    double uptime_s;
    struct joints joints;
    struct registers input_registers, output_registers;
};

static bool read_saved(struct saved_state *state, const json_t *saved)
{
    const double longest_uptime_s = 1e10;
    json_t *joints;
    json_t *inputs;
    json_t *outputs;
    return json_unpack((json_t *)saved, "{si sF so si sb sb sb sb si so so}", "format",
                       &state->format, "uptime_s", &state->uptime_s, "joints", &joints, "outputs",
                       &state->outputs, "powered", &state->powered, "protective_stop",
                       &state->protective, "emergency_stop", &state->emergency, "safeguard_stop",
                       &state->safeguard, "stop_code", &state->code, "input_registers", &inputs,
                       "output_registers", &outputs) == 0 &&
           state->format == SAVED_FORMAT && state->uptime_s >= 0 &&
           state->uptime_s < longest_uptime_s &&
           numbers_from_json(state->joints.q, JOINT_COUNT, joints, 2 * M_PI) &&
           registers_from_json(&state->input_registers, inputs) &&
           registers_from_json(&state->output_registers, outputs);
}

bool controller_restore(struct controller *controller, const json_t *saved, struct error *error)
{
    struct saved_state state = {};
    if (!read_saved(&state, saved))
        return error_set(error, ERROR_STOP,
                         "the twin's saved controller is damaged, or from a newer motherlab");
    controller_enter(controller);
    peers_drop(controller, PEERS_ALL);
    playback_stop(controller);
    controller_set_uptime(controller, state.uptime_s);
    controller->safety.mode = state.powered ? ROBOT_RUNNING : ROBOT_POWER_OFF;
    controller->safety.protective = state.protective;
    controller->safety.emergency = state.emergency;
    controller->safety.code = state.code;
    controller->fault_until_s[CONTROLLER_FAULT_SAFEGUARD] = state.safeguard ? INFINITY : -INFINITY;
    controller->signals.inputs = state.input_registers;
    controller->signals.outputs = state.output_registers;
    drive_place(controller, state.joints);
    controller_set_outputs(controller, UINT32_MAX, (uint32_t)state.outputs);
    controller_leave(controller);
    return true;
}
