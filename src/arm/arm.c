#include "motherlab/arm/arm.h"

#include <glib.h>

#include "runner.h"

// What a controller does with a move of no length is unconfirmed, so none is sent.
static constexpr double least_move = 2e-5; // metres or radians
static constexpr double longest_lease_s = 3600;
// The sensor may take this many times the jaws' nominal time to agree.
enum { GRIPPER_TIMES = 3 };

struct arm {
    const struct arm_settings *settings;
    struct runner *runner;
    struct arm_load load;
    int32_t payload_nonce; // of the program that knows this load; 0 for none
    struct arm_caution caution;
};

struct arm *arm_new(struct loop *loop, const struct arm_settings *settings, const struct log *log)
{
    struct arm *arm = g_new0(struct arm, 1);
    arm->settings = settings;
    arm->runner = runner_new(loop, settings, log);
    return arm;
}

void arm_free(struct arm *arm)
{
    if (!arm)
        return;
    runner_free(arm->runner);
    g_free(arm);
}

static const struct sample *newest(const struct arm *arm)
{
    return &arm->runner->monitor.sample;
}

static bool pin_high(double bits, enum arm_pin pin)
{
    return (uint32_t)bits >> pin & 1;
}

static bool holding(const struct arm *arm)
{
    return pin_high(newest(arm)->inputs, arm->settings->pins.gripper_sensor);
}

// The controller reports the pose of whatever tool is active, which need not be ours.
static void locate_tool(struct arm_state *state, const struct arm *arm)
{
    const struct sample *sample = newest(arm);
    const struct transform active = pose_to_transform(sample->tcp_pose);
    if (arm->runner->running) {
        state->base_from_tool = active;
        return;
    }
    state->nominal = !software_has(arm->runner->monitor.software, SOFTWARE_TCP_OFFSET);
    const struct transform flange =
        state->nominal
            ? kinematics_forward(arm->settings->model, sample->joints)
            : transform_compose(active, transform_inverse(pose_to_transform(sample->tcp_offset)));
    state->base_from_tool = transform_compose(flange, arm_flange_from_tool(arm->settings));
}

bool arm_read(struct arm_state *state, struct arm *arm, struct error *error)
{
    if (!runner_connect(arm->runner, false, error))
        return false;
    const struct sample *sample = newest(arm);
    const struct arm_pins *pins = &arm->settings->pins;
    const bool heating = pin_high(sample->outputs, pins->heater);
    struct error hindrance;
    *state = (struct arm_state){
        .joints = sample->joints,
        .holding = holding(arm),
        .heating = heating,
        .glue_ready =
            pins->glue_ready == ARM_PIN_NONE ? heating : pin_high(sample->inputs, pins->glue_ready),
        .moving = monitor_moving(&arm->runner->monitor),
        .can_move = monitor_check(&arm->runner->monitor, &hindrance),
        .guard_open_s = arm->runner->monitor.guard_open_s,
    };
    locate_tool(state, arm);
    return true;
}

bool arm_probe(struct arm *arm, struct error *error)
{
    return runner_probe(arm->runner, error);
}

const char *arm_software(const struct arm *arm)
{
    return arm->runner->monitor.software_text;
}

bool arm_start(struct arm *arm, struct error *error)
{
    return runner_start(arm->runner, error);
}

void arm_rest(struct arm *arm)
{
    runner_end(arm->runner, true);
}

bool arm_wait(struct arm *arm, double duration_s, struct error *error)
{
    return arm_start(arm, error) && runner_wait(arm->runner, duration_s, error);
}

static bool give(struct arm *arm, struct order order, struct error *error)
{
    enum program_result result;
    return runner_order(&result, arm->runner, &order, error);
}

static bool tell_payload(struct arm *arm, struct error *error)
{
    if (arm->payload_nonce == arm->runner->nonce)
        return true;
    const struct arm_tool *tool = &arm->settings->tool;
    const double mass_kg = tool->mass_kg + arm->load.mass_kg;
    if (mass_kg > ARM_MAX_PAYLOAD_KG)
        return error_set(error, ERROR_STOP, "tool and load weigh %g kg, and the arm carries %d kg",
                         mass_kg, ARM_MAX_PAYLOAD_KG);
    const struct vec3 to_load =
        vec3_sub(vec3_add(tool->centre, arm->load.tool_from_box.t), tool->centre_of_mass);
    const double share = mass_kg > 0 ? arm->load.mass_kg / mass_kg : 0;
    const struct vec3 centre = vec3_add(tool->centre_of_mass, vec3_scale(to_load, share));
    const struct order order = {
        .command = PROGRAM_PAYLOAD,
        .numbers = {.pose = {centre.x, centre.y, centre.z}, .limit = mass_kg}};
    if (!give(arm, order, error))
        return false;
    arm->payload_nonce = arm->runner->nonce;
    return true;
}

// Approval may take long, so it comes before the state that the step is planned from.
static bool begin_step(struct arm *arm, const char *step, struct error *error)
{
    if (arm->caution.approve && !arm->caution.approve(arm->caution.context, step, error))
        return false;
    return arm_start(arm, error);
}

static bool is_linear(enum program_command command)
{
    return command == PROGRAM_MOVE_LINEAR || command == PROGRAM_BEAD;
}

static void set_pace(struct order *order, const struct arm *arm, struct arm_move how)
{
    const struct arm_speeds *speeds = &arm->settings->speeds;
    const bool linear = is_linear(order->command);
    const double top_speed = linear ? speeds->linear : speeds->joint;
    const double fraction =
        arm->caution.speed_fraction > 0 ? fmin(1, arm->caution.speed_fraction) : 1;
    order->numbers.speed = fraction * (how.speed > 0 ? fmin(how.speed, top_speed) : top_speed);
    order->numbers.acceleration =
        fraction * (linear ? speeds->linear_acceleration : speeds->joint_acceleration);
}

static bool check_bead(const struct arm *arm, const struct order *order, double length,
                       struct error *error)
{
    const struct order_numbers *numbers = &order->numbers;
    const double duration_s = length / numbers->speed + numbers->speed / numbers->acceleration;
    if (duration_s + 2 * PROGRAM_STEP_MS / 1000.0 <= arm->settings->valve_limit_s)
        return true;
    return error_set(error, ERROR_STOP, "the bead would take %.1f s, and arm.valve_limit is %g s",
                     duration_s, arm->settings->valve_limit_s);
}

// Checks the move from the measured joints, and completes the order.
static bool plan(struct order *order, double *length, const struct arm *arm, const char *may_enter,
                 struct error *error)
{
    const struct path_rules rules = {arm->settings, arm->load, may_enter};
    const struct joints from = newest(arm)->joints;
    const struct transform target = pose_to_transform(order->numbers.pose);
    struct joints *end = &order->numbers.joints;
    *length = pose_distance(pose_to_transform(newest(arm)->tcp_pose), target);
    if (is_linear(order->command))
        return path_check_linear(end, &rules, from, target, error) &&
               (order->command != PROGRAM_BEAD || check_bead(arm, order, *length, error));
    if (!path_plan_joints(end, &rules, from, target, error))
        return false;
    if (joints_distance(from, *end) > 1) // the same pose, with a joint unwound or the wrist flipped
        *length = joints_distance(from, *end);
    return true;
}

static bool move_tool(enum program_result *result, struct arm *arm, struct order order,
                      struct transform target, struct arm_move how, const char *verb,
                      struct error *error)
{
    g_autofree char *step = g_strdup_printf("%s to [%.0f, %.0f, %.0f] mm", verb, target.t.x * 1000,
                                            target.t.y * 1000, target.t.z * 1000);
    double length = 0;
    *result = RESULT_DONE;
    pose_from_transform(order.numbers.pose, target);
    set_pace(&order, arm, how);
    if (!begin_step(arm, step, error) || !tell_payload(arm, error))
        return false;
    if (!plan(&order, &length, arm, how.may_enter, error))
        return error_prefix(error, "the arm refuses to %s", step);
    if (length >= least_move && !runner_order(result, arm->runner, &order, error))
        return false;
    if (vec3_norm(arm->load.size) > 0 && !holding(arm))
        return error_set(error, ERROR_RETRY, "the gripper lost its load");
    return true;
}

bool arm_move_to(struct arm *arm, struct transform target, struct arm_move how, struct error *error)
{
    const struct order order = {.command = PROGRAM_MOVE_TO};
    enum program_result result;
    return move_tool(&result, arm, order, target, how, "swing", error);
}

bool arm_move_linear(struct arm *arm, struct transform target, struct arm_move how,
                     struct error *error)
{
    const struct order order = {.command = PROGRAM_MOVE_LINEAR};
    enum program_result result;
    return move_tool(&result, arm, order, target, how, "move straight", error);
}

bool arm_move_until_force(bool *touched, struct arm *arm, struct transform target, double force_n,
                          struct arm_move how, struct error *error)
{
    g_assert(force_n > 0);
    const struct order order = {.command = PROGRAM_MOVE_LINEAR, .numbers.limit = force_n};
    enum program_result result;
    const bool moved = move_tool(&result, arm, order, target, how, "feel its way", error);
    *touched = result == RESULT_TOUCHED;
    return moved;
}

bool arm_lay_bead(struct arm *arm, struct transform target, struct arm_move how,
                  struct error *error)
{
    const bool dry = arm->caution.dry;
    const struct order order = {.command = dry ? PROGRAM_MOVE_LINEAR : PROGRAM_BEAD};
    enum program_result result;
    return move_tool(&result, arm, order, target, how, dry ? "trace a dry bead" : "lay a bead",
                     error);
}

// Whether the sensor then agrees is left to the caller.
static bool work_jaws(struct arm *arm, bool close, struct error *error)
{
    if (!begin_step(arm, close ? "close the jaws" : "open the jaws", error) ||
        !give(arm, (struct order){.command = PROGRAM_GRIPPER, .amount = close}, error))
        return false;
    for (int i = 0; i == 0 || (i < GRIPPER_TIMES && holding(arm) != close); i++) {
        if (!runner_wait(arm->runner, arm->settings->gripper_time_s, error))
            return false;
    }
    return runner_connect(arm->runner, true, error);
}

bool arm_grip(struct arm *arm, struct arm_load load, struct error *error)
{
    if (!work_jaws(arm, true, error))
        return false;
    if (!holding(arm))
        return error_set(error, ERROR_RETRY, "the gripper closed on nothing");
    arm_set_load(arm, load);
    return true;
}

bool arm_release(struct arm *arm, struct error *error)
{
    if (!work_jaws(arm, false, error))
        return false;
    if (holding(arm))
        return error_set(error, ERROR_RETRY,
                         "the gripper did not let go; look for glue on the jaws, and check its air "
                         "or power");
    arm_set_load(arm, (struct arm_load){});
    return true;
}

void arm_set_load(struct arm *arm, struct arm_load load)
{
    arm->load = load;
    arm->payload_nonce = 0;
}

bool arm_heat(struct arm *arm, double lease_s, struct error *error)
{
    const double granted_s = arm->caution.dry ? 0 : fmin(fmax(lease_s, 0), longest_lease_s);
    if (granted_s == 0 && !arm->runner->running)
        return true; // without a program the heater is off
    const struct order order = {.command = PROGRAM_HEAT, .amount = (int32_t)(granted_s * 1000)};
    return arm_start(arm, error) && give(arm, order, error);
}

void arm_set_caution(struct arm *arm, struct arm_caution caution)
{
    arm->caution = caution;
}

const char *arm_lock_reason(const struct arm *arm)
{
    return *arm->runner->monitor.lock ? arm->runner->monitor.lock : nullptr;
}

void arm_lock(struct arm *arm, const char *reason)
{
    monitor_lock(&arm->runner->monitor, reason);
}

bool arm_resume(struct arm *arm, struct error *error)
{
    return runner_connect(arm->runner, false, error) &&
           monitor_resume(&arm->runner->monitor, error);
}
