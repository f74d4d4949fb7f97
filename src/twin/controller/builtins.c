// The URScript functions that the twin offers. All are in the manual of CB3 software 3.3.4, so a
// program that needs a later one fails to compile here, as it would there.
#include <string.h>

#include "state.h"

static constexpr double longest_sleep_s = 1e7;
static constexpr double least_slider = 0.02; // that the pendant offers
enum { BANK_SIZE = ARM_PIN_CONFIGURABLE_0, RUN_STATE_LOW = 1, RUN_STATE_KEEP = 0 };

static const char no_solution[] = "no inverse kinematics solution was found";

static struct controller *host(const struct script_call *call)
{
    return call->host;
}

static double number_or(const struct script_call *call, size_t index, double fallback)
{
    const struct script_value *value = &call->arguments[index];
    return value->kind == SCRIPT_NONE ? fallback : value->number;
}

static struct transform pose_at(const struct script_call *call, size_t index)
{
    return pose_to_transform(call->arguments[index].items);
}

static struct joints joints_at(const struct script_call *call, size_t index)
{
    struct joints joints;
    memcpy(joints.q, call->arguments[index].items, sizeof joints.q);
    return joints;
}

static const char *give(struct script_call *call, enum script_kind kind, double number)
{
    call->result = script_scalar(kind, number);
    return isfinite(number) ? nullptr : "the result is not a finite number";
}

static const char *give_pose(struct script_call *call, struct transform transform)
{
    double pose[POSE_SIZE];
    pose_from_transform(pose, transform);
    call->result = script_vector(SCRIPT_POSE, pose, POSE_SIZE);
    return nullptr;
}

static const char *give_joints(struct script_call *call, struct joints joints)
{
    call->result = script_vector(SCRIPT_LIST, joints.q, JOINT_COUNT);
    return nullptr;
}

// Motion

static bool solve(struct joints *joints, const struct controller *controller, struct transform tool,
                  struct joints near)
{
    const struct transform flange =
        transform_compose(tool, transform_inverse(controller->drive.flange_from_tool));
    return kinematics_inverse(joints, controller->setup.model, flange, near);
}

static const char *claim_arm(const struct script_call *call)
{
    const struct playback *playback = &host(call)->playback;
    if (playback->in_secondary)
        return "a secondary program may not move the arm";
    if (machine_has_thread(playback->machine, host(call)->drive.thread))
        return "Another thread is already controlling the robot";
    return nullptr;
}

static const char *start_move(struct script_call *call, struct motion motion,
                              double usual_acceleration, double usual_speed)
{
    const char *problem = claim_arm(call);
    if (problem)
        return problem;
    motion.acceleration = number_or(call, 1, usual_acceleration);
    motion.top_speed = number_or(call, 2, usual_speed);
    if (!(motion.acceleration > 0 && motion.top_speed > 0 && isfinite(motion.length)))
        return "a move needs a finite target, and a speed and an acceleration above zero";
    if (number_or(call, 3, 0) != 0 || number_or(call, 4, 0) != 0)
        return "the twin has no timed or blended moves";
    if (host(call)->drive.active) {
        safety_protective_stop(host(call), CODE_PATH_CHECK, ARGUMENT_SUDDEN_STOP);
        call->wait_cycles = SCRIPT_UNTIL_WOKEN;
    } else if (motion.length > 0) {
        drive_start(host(call), motion, call->thread);
        call->wait_cycles = SCRIPT_UNTIL_WOKEN;
    }
    return nullptr;
}

static const char *movej(struct script_call *call)
{
    const struct joints from = host(call)->drive.joints;
    struct joints to = joints_at(call, 0);
    if (call->arguments[0].kind == SCRIPT_POSE && !solve(&to, host(call), pose_at(call, 0), from))
        return no_solution;
    return start_move(call, motion_of_joints(from, to), 1.4, 1.05);
}

static const char *movel(struct script_call *call)
{
    const struct drive *drive = &host(call)->drive;
    const struct transform end =
        call->arguments[0].kind == SCRIPT_POSE
            ? pose_at(call, 0)
            : transform_compose(kinematics_forward(host(call)->setup.model, joints_at(call, 0)),
                                drive->flange_from_tool);
    return start_move(call, motion_of_tool(drive_tool(drive), end, drive->flange_from_tool), 1.2,
                      0.25);
}

static const char *brake(struct script_call *call)
{
    const double deceleration = call->arguments[0].number;
    const char *problem = deceleration > 0 ? claim_arm(call) : "a stop needs a deceleration";
    if (!problem && host(call)->drive.active) {
        drive_brake(host(call), deceleration, call->thread);
        call->wait_cycles = SCRIPT_UNTIL_WOKEN;
    }
    return problem;
}

static const char *sleep_for(struct script_call *call)
{
    const double pace =
        host(call)->switches.slider_slows_sleep ? fmax(host(call)->drive.slider, least_slider) : 1;
    const double duration_s = fmin(fmax(call->arguments[0].number, 0) / pace, longest_sleep_s);
    call->wait_cycles = MAX(1, llround(duration_s / host(call)->cycle_s));
    return nullptr;
}

static const char *sync_cycle(struct script_call *call)
{
    call->wait_cycles = 1;
    return nullptr;
}

// The arm's state

static const char *get_actual_tcp_pose(struct script_call *call)
{
    return give_pose(call, drive_tool(&host(call)->drive));
}

static const char *get_actual_joint_positions(struct script_call *call)
{
    return give_joints(call, host(call)->drive.joints);
}

static const char *get_tcp_force(struct script_call *call)
{
    const struct vec3 force = host(call)->force_n;
    call->result =
        script_vector(SCRIPT_POSE, (double[POSE_SIZE]){force.x, force.y, force.z}, POSE_SIZE);
    return nullptr;
}

static const char *force(struct script_call *call)
{
    return give(call, SCRIPT_FLOAT, vec3_norm(host(call)->force_n));
}

static const char *is_steady(struct script_call *call)
{
    return give(call, SCRIPT_BOOLEAN, !host(call)->drive.active);
}

static const char *get_inverse_kin(struct script_call *call)
{
    struct joints joints =
        call->arguments[1].kind == SCRIPT_NONE ? host(call)->drive.joints : joints_at(call, 1);
    if (!solve(&joints, host(call), pose_at(call, 0), joints))
        return no_solution;
    return give_joints(call, joints);
}

static const char *is_within_safety_limits(struct script_call *call)
{
    struct joints joints = joints_at(call, 0);
    const bool reached = call->arguments[0].kind == SCRIPT_LIST ||
                         solve(&joints, host(call), pose_at(call, 0), host(call)->drive.joints);
    return give(call, SCRIPT_BOOLEAN,
                reached && joints_distance(joints, (struct joints){}) <= 2 * M_PI);
}

static const char *set_tcp(struct script_call *call)
{
    host(call)->drive.flange_from_tool = pose_at(call, 0);
    return nullptr;
}

static const char *set_payload(struct script_call *call)
{
    struct signals *signals = &host(call)->signals;
    const struct script_value *centre = &call->arguments[1];
    if (centre->kind == SCRIPT_NONE || centre->count != G_N_ELEMENTS(signals->payload_centre))
        return "the twin needs the payload's centre of gravity, as three numbers";
    signals->payload_kg = call->arguments[0].number;
    memcpy(signals->payload_centre, centre->items, sizeof signals->payload_centre);
    return nullptr;
}

// Pins, whose bank's first pin is the variant

static const char no_such_pin[] = "there is no such pin";

// 0 if there is no such pin.
static uint32_t pin_bit(const struct script_call *call)
{
    const double number = call->arguments[0].number;
    if (number < 0 || number >= BANK_SIZE || call->variant + number >= ARM_PIN_COUNT)
        return 0;
    return 1U << (call->variant + (int)number);
}

static const char *set_digital_out(struct script_call *call)
{
    controller_set_outputs(host(call), pin_bit(call),
                           call->arguments[1].number != 0 ? UINT32_MAX : 0);
    return pin_bit(call) ? nullptr : no_such_pin;
}

static const char *get_digital_in(struct script_call *call)
{
    give(call, SCRIPT_BOOLEAN, (host(call)->inputs & pin_bit(call)) != 0);
    return pin_bit(call) ? nullptr : no_such_pin;
}

static const char *set_run_state(struct script_call *call)
{
    uint32_t *low = &host(call)->playback.low_when_stopped;
    const double state = call->arguments[1].number;
    if (state != RUN_STATE_KEEP && state != RUN_STATE_LOW)
        return "the twin has only the run states 0 and 1";
    *low = state == RUN_STATE_LOW ? *low | pin_bit(call) : *low & ~pin_bit(call);
    return pin_bit(call) ? nullptr : no_such_pin;
}

static const char *set_tool_voltage(struct script_call *call)
{
    const double voltage = call->arguments[0].number;
    if (voltage != 0 && voltage != 12 && voltage != 24)
        return "the tool voltage is 0, 12 or 24";
    host(call)->signals.tool_voltage = voltage;
    return nullptr;
}

// Registers, whose enum script_kind is the variant

static const char no_such_register[] = "this software has no such register";

// The number that holds the register, and for a packed bit its mask there. Null if there is none.
static double *find_register(uint32_t *mask, struct registers *registers,
                             const struct script_call *call)
{
    const bool bit = call->variant == SCRIPT_BOOLEAN;
    const int lower = bit ? PACKED_BIT_COUNT : RTDE_REGISTER_RANGE;
    const int index = (int)call->arguments[0].number;
    *mask = 0;
    if (index < 0 || index >= 2 * lower ||
        (index >= lower && !software_has(host(call)->software, SOFTWARE_UPPER_REGISTERS)))
        return nullptr;
    if (!bit)
        return call->variant == SCRIPT_INTEGER ? &registers->integers[index]
                                               : &registers->floats[index];
    if (index >= lower)
        return &registers->bits[index];
    *mask = 1U << index % BITS_PER_WORD;
    return &registers->words[index / BITS_PER_WORD];
}

static const char *read_register(struct script_call *call)
{
    uint32_t mask;
    const double *holder = find_register(&mask, &host(call)->signals.inputs, call);
    if (!holder)
        return no_such_register;
    if (call->variant != SCRIPT_BOOLEAN)
        return give(call, (enum script_kind)call->variant, *holder);
    return give(call, SCRIPT_BOOLEAN, ((uint32_t)*holder & (mask ? mask : UINT32_MAX)) != 0);
}

static const char *write_register(struct script_call *call)
{
    uint32_t mask;
    double *holder = find_register(&mask, &host(call)->signals.outputs, call);
    const double value = call->arguments[1].number;
    if (!holder)
        return no_such_register;
    if (mask)
        *holder = ((uint32_t)*holder & ~mask) | (value != 0 ? mask : 0);
    else
        *holder = value;
    return nullptr;
}

static const char *rtde_set_watchdog(struct script_call *call)
{
    struct playback *playback = &host(call)->playback;
    const struct field field = field_find(call->arguments[0].text, host(call)->software);
    const double frequency_hz = call->arguments[1].number;
    const char *action = call->arguments[2].kind == SCRIPT_NONE ? "pause" : call->arguments[2].text;
    if (!field.writable || frequency_hz <= 0 || playback->watchdog_count == MAX_WATCHDOGS ||
        playback->in_secondary)
        return "that watchdog cannot be set";
    if (strcmp(action, "ignore") == 0)
        return nullptr;
    playback->watchdogs[playback->watchdog_count++] = (struct watchdog){
        .slot = field.slot, .period_s = 1 / frequency_hz, .pauses = strcmp(action, "pause") == 0};
    playback_feed_watchdogs(host(call), field.slot);
    return nullptr;
}

// Arithmetic and messages

static const char *pose_trans(struct script_call *call)
{
    return give_pose(call, transform_compose(pose_at(call, 0), pose_at(call, 1)));
}

static const char *pose_inv(struct script_call *call)
{
    return give_pose(call, transform_inverse(pose_at(call, 0)));
}

static const char *point_dist(struct script_call *call)
{
    return give(call, SCRIPT_FLOAT, vec3_distance(pose_at(call, 0).t, pose_at(call, 1).t));
}

static const char *textmsg(struct script_call *call)
{
    const struct script_value *text = &call->arguments[0];
    if (text->kind == SCRIPT_STRING)
        log_write(host(call)->setup.log, LOG_LEVEL_DEBUG, "twin: the program says: %s", text->text);
    return nullptr;
}

const struct script_builtin controller_builtins[] = {
    {"movej", "q a v t r", "vNNNN", movej},
    {"movel", "pose a v t r", "vNNNN", movel},
    {"stopj", "a", "n", brake},
    {"stopl", "a aRot", "nN", brake},
    {"sleep", "t", "n", sleep_for},
    {"sync", "", "", sync_cycle},
    {"get_actual_tcp_pose", "", "", get_actual_tcp_pose},
    {"get_actual_joint_positions", "", "", get_actual_joint_positions},
    {"get_tcp_force", "", "", get_tcp_force},
    {"force", "", "", force},
    {"is_steady", "", "", is_steady},
    {"get_inverse_kin", "x qnear maxPositionError maxOrientationError", "pVNN", get_inverse_kin},
    {"is_within_safety_limits", "pose", "v", is_within_safety_limits},
    {"set_tcp", "pose", "p", set_tcp},
    {"set_payload", "m CoG", "nL", set_payload},
    {"set_standard_digital_out", "n b", "ib", set_digital_out, ARM_PIN_STANDARD_0},
    {"set_configurable_digital_out", "n b", "ib", set_digital_out, ARM_PIN_CONFIGURABLE_0},
    {"set_tool_digital_out", "n b", "ib", set_digital_out, ARM_PIN_TOOL_0},
    {"get_standard_digital_in", "n", "i", get_digital_in, ARM_PIN_STANDARD_0},
    {"get_configurable_digital_in", "n", "i", get_digital_in, ARM_PIN_CONFIGURABLE_0},
    {"get_tool_digital_in", "n", "i", get_digital_in, ARM_PIN_TOOL_0},
    {"set_runstate_standard_digital_output_to_value", "outputId state", "ii", set_run_state,
     ARM_PIN_STANDARD_0},
    {"set_runstate_configurable_digital_output_to_value", "outputId state", "ii", set_run_state,
     ARM_PIN_CONFIGURABLE_0},
    {"set_runstate_tool_digital_output_to_value", "outputId state", "ii", set_run_state,
     ARM_PIN_TOOL_0},
    {"set_tool_voltage", "voltage", "i", set_tool_voltage},
    {"read_input_integer_register", "address", "i", read_register, SCRIPT_INTEGER},
    {"read_input_float_register", "address", "i", read_register, SCRIPT_FLOAT},
    {"read_input_boolean_register", "address", "i", read_register, SCRIPT_BOOLEAN},
    {"write_output_integer_register", "address value", "ii", write_register, SCRIPT_INTEGER},
    {"write_output_float_register", "address value", "in", write_register, SCRIPT_FLOAT},
    {"write_output_boolean_register", "address value", "ib", write_register, SCRIPT_BOOLEAN},
    {"rtde_set_watchdog", "variable_name min_frequency action", "snS", rtde_set_watchdog},
    {"pose_trans", "p_from p_from_to", "pp", pose_trans},
    {"pose_inv", "p_from", "p", pose_inv},
    {"point_dist", "p_from p_to", "pp", point_dist},
    {"textmsg", "s1 s2", "aA", textmsg},
    {},
};
