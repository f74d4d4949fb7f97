#include "runner.h"

#include <string.h>

// A busy program needs a quick heartbeat and fresh state. An idle one can ride out a hiccup.
static const struct pace {
    double beat_s, stale_s;
} busy_pace = {0.1, 1}, idle_pace = {1, 3};

static constexpr double fresh_s = 0.25; // two samples at the lowest rate
static constexpr double start_timeout_s = 5;
static constexpr double end_timeout_s = PROGRAM_IDLE_PATIENCE_MS / 1000.0 + 2;
// The primary port may tell the cause a little after RTDE has shown the effect.
static constexpr double news_delay_s = 0.25;
// The speed slider can make a move last any time, so only a lack of progress times it out.
static constexpr double progress_timeout_s = 10;
static constexpr double least_progress = 1e-3; // rad
// Calibration moves the flange by a few millimetres, another model of arm by a hundred.
static constexpr double model_tolerance = 0.02;

enum { UPLOAD_ATTEMPTS = 3, COUNTER_LIMIT = 1000000000 };

// Never 0, which is what a cleared register holds.
static int32_t after(double counter)
{
    return counter >= 1 && counter < COUNTER_LIMIT ? (int32_t)counter + 1 : 1;
}

static double now(const struct runner *runner)
{
    return loop_now(runner->monitor.loop);
}

static bool await(struct runner *runner, double duration_s, bool (*done)(void *context))
{
    return loop_wait(runner->monitor.loop, now(runner) + duration_s, done, runner);
}

static const struct pace *pace_of(const struct runner *runner)
{
    return runner->busy || !runner->running ? &busy_pace : &idle_pace;
}

static void beat(struct runner *runner)
{
    runner->beat = after(runner->beat);
    rtde_link_send_heartbeat(runner->monitor.link, runner->beat,
                             runner->permitted ? runner->nonce : 0);
    if (runner->permitted)
        loop_timer_set(runner->heartbeat, now(runner) + pace_of(runner)->beat_s);
    else
        loop_timer_cancel(runner->heartbeat);
}

// A program that has died or is paused shuts nothing off, and the installation may not either.
static void shut_off(struct runner *runner)
{
    g_autofree char *text = program_shutoff_text(runner->monitor.settings);
    primary_link_send(runner->primary, text);
}

static void withdraw(struct runner *runner, const struct error *cause)
{
    if (!runner->permitted)
        return;
    runner->loss = *cause;
    runner->permitted = runner->running = false;
    beat(runner);
    shut_off(runner);
}

static void lose(struct runner *runner, const char *how)
{
    struct error cause;
    error_set(&cause, ERROR_RETRY, "the arm's program ended: %s", how);
    if (runner->running)
        log_write(runner->monitor.log, LOG_LEVEL_WARNING, "%s", cause.text);
    withdraw(runner, &cause);
}

static void heartbeat_due(void *context)
{
    struct runner *runner = context;
    const struct rtde_link *link = runner->monitor.link;
    if (rtde_link_fault(link))
        lose(runner, "the RTDE link broke");
    else if (now(runner) - rtde_link_taken_s(link) > pace_of(runner)->stale_s)
        lose(runner, "the controller's state stopped coming");
    else
        beat(runner);
}

static const char *ending_text(double ending)
{
    if (ending == ENDING_SILENCE)
        return "it missed our heartbeat, so this computer or the network stalled";
    if (ending == ENDING_VALVE)
        return "the glue valve reached arm.valve_limit; see the pendant's speed slider";
    return "it was stopped or paused at the controller";
}

static void sampled(void *context)
{
    struct runner *runner = context;
    const struct sample *sample = &runner->monitor.sample;
    struct error stop;
    if (runner->interrupted && !monitor_check(&runner->monitor, &stop))
        runner->interrupted = false;
    if (!runner->permitted)
        return;
    const bool echoed = sample->registers[OUTPUT_ECHO] == runner->nonce;
    const bool playing = sample->runtime_state == RUNTIME_PLAYING;
    if (!monitor_check(&runner->monitor, &stop)) {
        withdraw(runner, &stop);
        // A paused program could otherwise go on with its move for a step when the stop is lifted.
        primary_link_send(runner->primary, "stop program\n");
    } else if (primary_link_news(runner->primary)->closed) {
        lose(runner, "the primary port closed, as it does when the pendant goes to Local mode");
    } else if (echoed && playing && sample->registers[OUTPUT_ENDING] == ENDING_NONE) {
        runner->running = true;
    } else if (runner->running) {
        runner->interrupted = sample->registers[OUTPUT_ENDING] == ENDING_NONE;
        lose(runner, ending_text(sample->registers[OUTPUT_ENDING]));
    }
}

struct runner *runner_new(struct loop *loop, const struct arm_settings *settings,
                          const struct log *log)
{
    struct runner *runner = g_new0(struct runner, 1);
    runner->monitor = (struct monitor){
        .loop = loop, .settings = settings, .log = log, .sampled = sampled, .context = runner};
    runner->heartbeat = loop_timer_new(loop, heartbeat_due, runner);
    return runner;
}

void runner_free(struct runner *runner)
{
    if (!runner)
        return;
    runner_end(runner, false);
    primary_link_close(runner->primary);
    monitor_close(&runner->monitor);
    loop_timer_free(runner->heartbeat);
    g_free(runner);
}

static bool program_over(void *context)
{
    const struct runner *runner = context;
    const double state = runner->monitor.sample.runtime_state;
    return rtde_link_fault(runner->monitor.link) ||
           ((state == RUNTIME_STOPPED || state == RUNTIME_PAUSED) &&
            !monitor_moving(&runner->monitor));
}

void runner_end(struct runner *runner, bool wait)
{
    const bool was_permitted = runner->permitted;
    withdraw(runner, &(struct error){ERROR_RETRY, "the arm's program was ended"});
    if (wait && was_permitted)
        await(runner, end_timeout_s, program_over);
}

// A program that neither ended by itself, nor failed, nor met a safety stop, was stopped by a
// person, who does not expect it to start again.
static void judge_interruption(struct runner *runner)
{
    if (!runner->interrupted)
        return;
    loop_sleep(runner->monitor.loop, news_delay_s);
    const struct primary_news *news = primary_link_news(runner->primary);
    if (runner->interrupted && news->script_error.kind != PRIMARY_SCRIPT_ERROR)
        monitor_lock(&runner->monitor, "its program was stopped or paused at the controller");
    runner->interrupted = false;
}

bool runner_connect(struct runner *runner, bool commanding, struct error *error)
{
    // Without our program in control, a person may just have changed anything.
    const bool fresh = monitor_fresh(&runner->monitor, commanding, runner->running ? fresh_s : 0);
    judge_interruption(runner);
    if (fresh)
        return true;
    lose(runner, "the RTDE link broke or fell silent");
    return monitor_reconnect(&runner->monitor, commanding, error);
}

static bool check_controller(struct runner *runner, struct error *error)
{
    return runner_connect(runner, true, error) && monitor_check(&runner->monitor, error) &&
           monitor_check_model(&runner->monitor, error);
}

bool runner_probe(struct runner *runner, struct error *error)
{
    if (!check_controller(runner, error))
        return false;
    if (runner->running)
        return true;
    // A socket from before a switch to Remote mode would stay read-only.
    g_clear_pointer(&runner->primary, primary_link_close);
    if (!monitor_check_remote(&runner->monitor, error))
        return false;
    runner->primary =
        primary_link_open(runner->monitor.loop, runner->monitor.settings->address, error);
    // The dashboard may have taken long enough for anything to happen.
    return runner->primary && check_controller(runner, error);
}

static bool program_stopped(void *context)
{
    const struct runner *runner = context;
    return runner->monitor.sample.runtime_state == RUNTIME_STOPPED;
}

// An earlier program of ours brakes and ends by itself. Anyone else's is left alone.
static bool clear_the_way(struct runner *runner, struct error *error)
{
    beat(runner);
    if (!await(runner, end_timeout_s, program_over) && monitor_fresh(&runner->monitor, true, 0))
        return error_set(error, ERROR_PERSON,
                         "another program is running on the arm, or someone is moving it; stop "
                         "that on the pendant, and resume");
    if (!program_stopped(runner)) {
        // An upload would only clear a paused program, and not start.
        primary_link_send(runner->primary, "stop program\n");
        await(runner, 1, program_stopped);
    }
    return check_controller(runner, error);
}

static bool script_failed(const struct runner *runner, struct error *error)
{
    const struct primary_message *message = &primary_link_news(runner->primary)->script_error;
    if (message->kind != PRIMARY_SCRIPT_ERROR)
        return false;
    error_set(error, ERROR_RETRY,
              "the arm's program failed on software %s at line %u, column %u: %s",
              runner->monitor.software_text, message->line, message->column, message->text);
    log_write(runner->monitor.log, LOG_LEVEL_ERROR, "%s", error->text);
    return true;
}

static bool upload_answered(void *context)
{
    const struct runner *runner = context;
    const struct primary_news *news = primary_link_news(runner->primary);
    return runner->running || !runner->permitted || news->read_only ||
           news->script_error.kind == PRIMARY_SCRIPT_ERROR;
}

// Nothing acknowledges an upload but the program's own echo. Fails with ERROR_RETRY without one.
static bool upload(struct runner *runner, struct error *error)
{
    const struct monitor *monitor = &runner->monitor;
    runner->nonce = after(fmax(runner->nonce, monitor->sample.registers[OUTPUT_ECHO]));
    if (runner->nonce == monitor->sample.registers[OUTPUT_ECHO]) // the counter went round
        runner->nonce++;
    g_autofree char *text =
        program_text(monitor->settings, rtde_link_first_register(monitor->link), runner->nonce);
    runner->permitted = true;
    beat(runner);
    primary_link_send(runner->primary, text);
    await(runner, start_timeout_s, upload_answered);
    if (runner->running) {
        runner->sequence = (int32_t)monitor->sample.registers[OUTPUT_DONE];
        return true;
    }
    lose(runner, "it did not start");
    if (primary_link_news(runner->primary)->read_only)
        return monitor_local_mode(error);
    if (!script_failed(runner, error))
        *error = runner->loss;
    return false;
}

// With the program's own tool active, the controller's pose must be close to the nominal one.
static bool check_geometry(struct runner *runner, struct error *error)
{
    const struct arm_settings *settings = runner->monitor.settings;
    const struct sample *sample = &runner->monitor.sample;
    const struct transform nominal = transform_compose(
        kinematics_forward(settings->model, sample->joints), arm_flange_from_tool(settings));
    const double distance = vec3_distance(nominal.t, pose_to_transform(sample->tcp_pose).t);
    if (distance <= model_tolerance)
        return true;
    runner_end(runner, true);
    return error_set(error, ERROR_STOP,
                     "the arm's tool is %.0f mm from where a %s's would be; only a UR5 or UR5e "
                     "can be driven",
                     distance * 1000, arm_model_names[settings->model]);
}

// An earlier daemon's program may have been paused by the stop that keeps ours from starting.
static void shut_off_leftovers(struct runner *runner)
{
    const struct monitor *monitor = &runner->monitor;
    const struct arm_pins *pins = &monitor->settings->pins;
    const uint32_t hazards = 1U << pins->valve | 1U << pins->heater;
    struct error ignored;
    if (!monitor->link || monitor->sample.runtime_state == RUNTIME_PLAYING ||
        !((uint32_t)monitor->sample.outputs & hazards))
        return;
    primary_link_close(runner->primary);
    runner->primary = primary_link_open(monitor->loop, monitor->settings->address, &ignored);
    if (runner->primary)
        shut_off(runner);
}

bool runner_start(struct runner *runner, struct error *error)
{
    for (int attempt = 0; attempt < UPLOAD_ATTEMPTS; attempt++) {
        if (!runner_probe(runner, error)) {
            runner_end(runner, false);
            shut_off_leftovers(runner);
            return false;
        }
        if (runner->running)
            return true;
        if (!clear_the_way(runner, error))
            return false;
        if (upload(runner, error))
            return check_geometry(runner, error);
        if (error->kind != ERROR_RETRY)
            return false;
    }
    if (primary_link_news(runner->primary)->script_error.kind == PRIMARY_SCRIPT_ERROR) {
        error->kind = ERROR_STOP;
        return false;
    }
    return error_set(error, ERROR_PERSON,
                     "the arm's program did not start in %d attempts; see the pendant's log, and "
                     "resume",
                     UPLOAD_ATTEMPTS);
}

static void add_stop_code(struct runner *runner)
{
    const struct primary_message *message = &primary_link_news(runner->primary)->error_code;
    char *lock = runner->monitor.lock;
    const size_t length = strlen(lock);
    if (length > 0 && message->code != 0)
        g_snprintf(lock + length, LOCK_TEXT_SIZE - length, " (C%dA%d)", message->code,
                   message->argument);
}

// After a loss, waits until the arm is at rest and its state is known again, if it can be.
static bool settle(struct runner *runner, struct error *error)
{
    loop_sleep(runner->monitor.loop, news_delay_s);
    if (!runner_connect(runner, true, error))
        return false;
    beat(runner);
    await(runner, end_timeout_s, program_over);
    return true;
}

// Picks the gravest of the causes.
static bool explain_loss(struct runner *runner, struct error *error)
{
    add_stop_code(runner);
    if (monitor_check(&runner->monitor, error) && !script_failed(runner, error))
        *error = runner->loss;
    return false;
}

static bool lost(void *context)
{
    const struct runner *runner = context;
    return !runner->running;
}

// The registers keep the answer, even after the link or the program has gone.
static bool order_completed(const struct runner *runner)
{
    const double *registers = runner->monitor.sample.registers;
    return registers[OUTPUT_ECHO] == runner->nonce && registers[OUTPUT_DONE] == runner->sequence &&
           registers[OUTPUT_RESULT] != RESULT_CUT_SHORT;
}

static bool order_over(void *context)
{
    return lost(context) || order_completed(context);
}

static void follow_order(struct runner *runner)
{
    struct joints before = runner->monitor.sample.joints;
    while (!await(runner, progress_timeout_s, order_over)) {
        if (joints_distance(before, runner->monitor.sample.joints) < least_progress)
            withdraw(runner, &(struct error){ERROR_PERSON, "the arm makes no progress; raise the "
                                                           "pendant's speed slider, and resume"});
        before = runner->monitor.sample.joints;
    }
}

bool runner_order(enum program_result *result, struct runner *runner, const struct order *order,
                  struct error *error)
{
    if (!runner->running)
        return explain_loss(runner, error);
    runner->sequence = after(runner->sequence);
    runner->busy = true;
    beat(runner);
    rtde_link_send_order(runner->monitor.link, runner->sequence, order);
    follow_order(runner);
    runner->busy = false;
    if (!runner->running) {
        if (!settle(runner, error) && !*runner->monitor.lock)
            return false;
        // A move that ended before the link did still counts. A lease ended with the program.
        if (!order_completed(runner) || order->command == PROGRAM_HEAT ||
            runner->loss.kind != ERROR_RETRY || !monitor_check(&runner->monitor, error))
            return explain_loss(runner, error);
    }
    *result = (enum program_result)runner->monitor.sample.registers[OUTPUT_RESULT];
    return true;
}

bool runner_wait(struct runner *runner, double duration_s, struct error *error)
{
    if (!await(runner, duration_s, lost))
        return true;
    return (settle(runner, error) || *runner->monitor.lock) && explain_loss(runner, error);
}
