#include "peers.h"

// Clients trust only a controller that has been up for a while.
static constexpr double first_uptime_s = 600;
static constexpr double longest_catch_up_s = 0.1;
// A timer that is set for a cycle must not round to the one before.
static constexpr double cycle_rounding = 1e-3;

double controller_cycle_time(const struct controller *controller, int64_t cycle)
{
    return controller->boot_s + (double)cycle * controller->cycle_s;
}

double controller_time(const struct controller *controller)
{
    return controller_cycle_time(controller, controller->cycle);
}

// In cycles since the boot.
static double cycles_at(const struct controller *controller, double time_s)
{
    return (time_s - controller->boot_s) / controller->cycle_s;
}

static int64_t present_cycle(const struct controller *controller)
{
    return (int64_t)(cycles_at(controller, loop_now(controller->loop)) + cycle_rounding);
}

void controller_set_uptime(struct controller *controller, double uptime_s)
{
    controller->cycle = (int64_t)(uptime_s / controller->cycle_s);
    controller->boot_s =
        loop_now(controller->loop) - (double)controller->cycle * controller->cycle_s;
}

bool controller_suffers(const struct controller *controller, enum controller_fault fault)
{
    return controller_time(controller) < controller->fault_until_s[fault];
}

// The next cycle in which anything can happen, or INFINITY.
static double next_cycle(const struct controller *controller)
{
    const double next_s = fmin(fmin(drive_next_s(controller), playback_next_s(controller)),
                               fmin(safety_next_s(controller), peers_next_s(controller)));
    return fmax(ceil(cycles_at(controller, next_s) - cycle_rounding),
                (double)controller->cycle + 1);
}

static void run_cycle(struct controller *controller, int64_t cycle)
{
    controller->cycle = cycle;
    controller->cycles_run++;
    playback_excuse(controller,
                    fmax(0, (double)cycle - controller->due_cycle) * controller->cycle_s);
    drive_advance(controller);
    safety_advance(controller);
    playback_advance(controller);
    safety_advance(controller);
    peers_advance(controller);
}

// On a real clock the twin may wake late. It makes up for a short delay, since a real controller
// misses no cycle, but not for a long one, in which it would miss its client's heartbeats.
void controller_enter(struct controller *controller)
{
    if (controller->entered++ > 0)
        return;
    const double boot_s = controller->boot_s;
    const int64_t present = present_cycle(controller);
    const double oldest = (double)present - longest_catch_up_s / controller->cycle_s;
    while (controller->cycle < present && controller->boot_s == boot_s) {
        run_cycle(controller, (int64_t)fmin(fmax(controller->due_cycle, oldest), (double)present));
        if (controller->cycle < present)
            controller->due_cycle = next_cycle(controller);
    }
}

void controller_leave(struct controller *controller)
{
    if (controller->entered == 1) {
        safety_advance(controller);
        controller->due_cycle = next_cycle(controller);
        if (isfinite(controller->due_cycle))
            loop_timer_set(controller->timer,
                           controller->boot_s + controller->due_cycle * controller->cycle_s);
        else
            loop_timer_cancel(controller->timer);
    }
    controller->entered--;
}

static void timer_fired(void *context)
{
    controller_enter(context);
    controller_leave(context);
}

static bool choose_software(struct controller *controller, struct error *error)
{
    const bool e_series = controller->setup.model == ARM_UR5E;
    const char *usual = e_series ? "5.12.0" : "3.15.8";
    const char *text = controller->setup.settings->software;
    if (!software_parse(&controller->software, text ? text : usual) ||
        controller->software.major != (e_series ? 5 : 3))
        return error_set(error, ERROR_INPUT,
                         "twin.controller.software: '%s' is not software for a %s, such as %s",
                         text, arm_model_names[controller->setup.model], usual);
    controller->cycle_s = arm_cycle_ms(controller->setup.model) / 1000.0;
    return true;
}

struct controller *controller_new(struct loop *loop, struct controller_setup setup,
                                  struct error *error)
{
    struct controller *controller = g_new0(struct controller, 1);
    controller->loop = loop;
    controller->setup = setup;
    controller->due_cycle = INFINITY;
    controller->switches = setup.settings->switches;
    controller->timer = loop_timer_new(loop, timer_fired, controller);
    controller->drive = (struct drive){.joints = setup.joints,
                                       .flange = kinematics_forward(setup.model, setup.joints),
                                       .flange_from_tool = transform_identity(),
                                       .slider = 1};
    controller->safety =
        (struct safety){.mode = setup.settings->powered ? ROBOT_RUNNING : ROBOT_POWER_OFF,
                        .next_mode_s = INFINITY,
                        .applied = SAFETY_NORMAL};
    for (size_t i = 0; i < CONTROLLER_FAULT_COUNT; i++)
        controller->fault_until_s[i] = -INFINITY;
    if (!peers_listen(controller, error) || !choose_software(controller, error)) {
        controller_free(controller);
        return nullptr;
    }
    controller_set_uptime(controller, first_uptime_s);
    return controller;
}

void controller_free(struct controller *controller)
{
    if (!controller)
        return;
    peers_free(controller);
    machine_free(controller->playback.machine);
    script_free(controller->playback.uploaded);
    loop_timer_free(controller->timer);
    g_free(controller);
}

void controller_set_input(struct controller *controller, enum arm_pin pin, bool high)
{
    const uint32_t bit = pin < ARM_PIN_COUNT ? 1U << pin : 0;
    controller->inputs = high ? controller->inputs | bit : controller->inputs & ~bit;
}

void controller_set_force(struct controller *controller, struct vec3 force_n)
{
    controller->force_n = force_n;
}

void controller_set_outputs(struct controller *controller, uint32_t mask, uint32_t values)
{
    const struct controller_room *room = &controller->setup.room;
    const uint32_t pins = (1U << ARM_PIN_COUNT) - 1;
    const uint32_t outputs = ((controller->outputs & ~mask) | (values & mask)) & pins;
    if (outputs == controller->outputs)
        return;
    drive_report(controller);
    controller->outputs = outputs;
    if (room->outputs_changed)
        room->outputs_changed(room->context, outputs);
}

static unsigned safety_status_bits(enum safety_mode mode)
{
    enum { ANY_EMERGENCY_STOP = 1 << 7, STOPPED_BY_SAFETY = 1 << 10 };
    return 1U << (mode - SAFETY_NORMAL) | (mode != SAFETY_NORMAL ? STOPPED_BY_SAFETY : 0U) |
           (mode == SAFETY_ROBOT_EMERGENCY_STOP ? ANY_EMERGENCY_STOP : 0U);
}

void controller_refresh_signals(struct controller *controller)
{
    struct signals *signals = &controller->signals;
    const struct drive *drive = &controller->drive;
    const bool playing = playback_state(controller) == RUNTIME_PLAYING;
    signals->timestamp = (double)controller->cycle * controller->cycle_s;
    signals->joints = drive->joints;
    signals->speeds = drive->speeds;
    pose_from_transform(signals->tcp_pose, drive_tool(drive));
    pose_from_transform(signals->tcp_offset, drive->flange_from_tool);
    memcpy(signals->tcp_speed, drive->tool_speed, sizeof signals->tcp_speed);
    memcpy(signals->tcp_force, &controller->force_n, sizeof controller->force_n);
    signals->force = vec3_norm(controller->force_n);
    signals->robot_mode = controller->safety.mode;
    signals->safety_mode = safety_present_mode(controller);
    signals->runtime_state = playback_state(controller);
    signals->robot_status_bits = (controller->safety.mode > ROBOT_POWER_OFF) | playing << 1;
    signals->safety_status_bits = safety_status_bits(safety_present_mode(controller));
    signals->digital_inputs = controller->inputs;
    signals->digital_outputs = controller->outputs;
    signals->speed_fraction = drive->slider;
    signals->speed_scaling = playing;
}

struct controller_truth controller_truth(struct controller *controller)
{
    controller_enter(controller);
    const struct safety *safety = &controller->safety;
    const struct controller_truth truth = {
        .joints = controller->drive.joints,
        .base_from_flange = controller->drive.flange,
        .outputs = controller->outputs,
        .payload_kg = controller->signals.payload_kg,
        .moving = controller->drive.active && !controller->drive.frozen,
        .program_running = playback_state(controller) == RUNTIME_PLAYING,
        .powered = safety->mode == ROBOT_RUNNING,
        .stopped = safety_present_mode(controller) != SAFETY_NORMAL,
        .needs_person = safety->protective || safety->emergency ||
                        controller->fault_until_s[CONTROLLER_FAULT_SAFEGUARD] == INFINITY ||
                        controller_suffers(controller, CONTROLLER_FAULT_LOCAL_MODE),
        .stop_code = safety->code,
        .programs = controller->programs,
        .moves = controller->moves,
        .unlocks = controller->unlocks,
        .cycles_run = controller->cycles_run,
    };
    controller_leave(controller);
    return truth;
}
