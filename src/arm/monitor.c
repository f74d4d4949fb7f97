#include "monitor.h"

#include "dashboard_link.h"

static constexpr double fresh_timeout_s = 1;
static constexpr double reconnect_timeout_s = 6;
static constexpr double first_backoff_s = 0.25;
static constexpr double longest_backoff_s = 2;
static constexpr double power_timeout_s = 20;
enum { POWER_ATTEMPTS = 3 };

void monitor_close(struct monitor *monitor)
{
    g_clear_pointer(&monitor->link, rtde_link_close);
}

void monitor_lock(struct monitor *monitor, const char *reason)
{
    if (*monitor->lock)
        return;
    g_strlcpy(monitor->lock, reason, sizeof monitor->lock);
    log_write(monitor->log, LOG_LEVEL_WARNING, "arm: locked, because %s", reason);
}

static const char *locking_stop(const struct sample *sample)
{
    switch ((int)sample->safety_mode) {
    case SAFETY_PROTECTIVE_STOP:
        return "it made a protective stop";
    case SAFETY_SYSTEM_EMERGENCY_STOP:
    case SAFETY_ROBOT_EMERGENCY_STOP:
        return "the emergency stop was pressed";
    case SAFETY_RECOVERY:
    case SAFETY_VIOLATION:
    case SAFETY_FAULT:
        return "its safety system reported a violation or fault";
    default:
        return nullptr;
    }
}

// After a long gap, a restarted controller's clock may have passed its old reading, but it
// still reads less than the gap.
static bool restarted(const struct monitor *monitor, const struct sample *sample)
{
    const double gap_s = loop_now(monitor->loop) - monitor->sample_read_s;
    return sample->timestamp < monitor->sample.timestamp || sample->timestamp < gap_s;
}

static void sampled(void *context, const struct sample *sample)
{
    struct monitor *monitor = context;
    if (monitor->has_sample && restarted(monitor, sample))
        monitor_lock(monitor, "its controller restarted");
    if (locking_stop(sample))
        monitor_lock(monitor, locking_stop(sample));
    if (sample->safety_mode == SAFETY_SAFEGUARD_STOP)
        monitor->guard_open_s = loop_now(monitor->loop);
    monitor->sample = *sample;
    monitor->sample_read_s = loop_now(monitor->loop);
    monitor->has_sample = true;
    monitor->sampled(monitor->context);
}

struct freshness {
    const struct rtde_link *link;
    double since_s;
};

static bool fresh_or_broken(void *context)
{
    const struct freshness *wanted = context;
    return rtde_link_fault(wanted->link) || rtde_link_taken_s(wanted->link) > wanted->since_s;
}

bool monitor_fresh(struct monitor *monitor, bool commanding, double age_s)
{
    if (!monitor->link || (commanding && !rtde_link_commanding(monitor->link)))
        return false;
    const double now_s = loop_now(monitor->loop);
    struct freshness wanted = {monitor->link, now_s - age_s};
    return loop_wait(monitor->loop, now_s + fresh_timeout_s, fresh_or_broken, &wanted) &&
           !rtde_link_fault(monitor->link);
}

static void note_connection(struct monitor *monitor, bool commanding)
{
    const struct software software = rtde_link_software(monitor->link);
    monitor->software = software;
    monitor->has_commanded |= commanding;
    g_snprintf(monitor->software_text, sizeof monitor->software_text, "%u.%u.%u.%u", software.major,
               software.minor, software.bugfix, software.build);
    log_write(monitor->log, LOG_LEVEL_DEBUG, "arm: connected to software %s",
              monitor->software_text);
}

bool monitor_reconnect(struct monitor *monitor, bool commanding, struct error *error)
{
    const struct rtde_link_setup setup = {monitor->settings, monitor->log, commanding, sampled,
                                          monitor};
    const double deadline_s = loop_now(monitor->loop) + reconnect_timeout_s;
    double backoff_s = first_backoff_s;
    bool in_use = false;
    monitor_close(monitor);
    while (!(monitor->link = rtde_link_open(&in_use, monitor->loop, setup, error))) {
        if (error->kind != ERROR_RETRY || loop_now(monitor->loop) + backoff_s > deadline_s)
            break;
        loop_sleep(monitor->loop, backoff_s);
        backoff_s = fmin(2 * backoff_s, longest_backoff_s);
    }
    if (monitor->link) {
        note_connection(monitor, commanding);
        return true;
    }
    // Registers that were ours may be held for a while by our own dead connection.
    if (error->kind == ERROR_RETRY)
        error->kind = in_use && !monitor->has_commanded ? ERROR_PERSON : ERROR_WAIT;
    return error_prefix(error, "no RTDE link to the arm at %s", monitor->settings->address);
}

static bool check_safety(const struct monitor *monitor, struct error *error)
{
    const int safety = (int)monitor->sample.safety_mode;
    const int mode = (int)monitor->sample.robot_mode;
    if (locking_stop(&monitor->sample))
        return error_set(error, ERROR_PERSON,
                         "the arm is in %s; find the cause, clear it on the pendant, and resume",
                         safety_mode_name(safety));
    if (mode < ROBOT_POWER_OFF && mode != ROBOT_CONFIRM_SAFETY)
        return error_set(error, ERROR_WAIT, "the arm's controller is still starting (%s)",
                         robot_mode_name(mode));
    if (safety == SAFETY_SAFEGUARD_STOP)
        return error_set(error, ERROR_WAIT,
                         "the arm is in a safeguard stop; leave the cell and close its guards");
    if (safety != SAFETY_NORMAL && safety != SAFETY_REDUCED)
        return error_set(error, ERROR_PERSON, "the arm is in safety mode %d; see the pendant",
                         safety);
    return true;
}

bool monitor_check(const struct monitor *monitor, struct error *error)
{
    const int mode = (int)monitor->sample.robot_mode;
    if (*monitor->lock)
        return error_set(error, ERROR_PERSON,
                         "the arm is locked because %s; check the cell, clear any stop on the "
                         "pendant, and resume",
                         monitor->lock);
    if (!check_safety(monitor, error))
        return false;
    if (mode != ROBOT_RUNNING)
        return error_set(
            error, ERROR_PERSON,
            "the arm is not ready to move (%s); check the cell, and resume to power it",
            robot_mode_name(mode));
    return true;
}

bool monitor_check_model(const struct monitor *monitor, struct error *error)
{
    const enum arm_model model = monitor->settings->model;
    const bool e_series = software_has(monitor->software, SOFTWARE_E_SERIES);
    if (e_series != (model == ARM_UR5E))
        return error_set(error, ERROR_STOP,
                         "arm.model is %s, but the controller runs software %s; set it to %s",
                         arm_model_names[model], monitor->software_text,
                         arm_model_names[e_series ? ARM_UR5E : ARM_UR5]);
    return true;
}

bool monitor_local_mode(struct error *error)
{
    return error_set(error, ERROR_PERSON,
                     "the arm is in Local mode; select Remote Control on the pendant, and resume");
}

bool monitor_check_remote(const struct monitor *monitor, struct error *error)
{
    char reply[DASHBOARD_LINE_SIZE];
    if (!software_has(monitor->software, SOFTWARE_REMOTE_QUERY))
        return true;
    // Without an answer we may go on: a controller in Local mode refuses the upload.
    if (!dashboard_ask(reply, monitor->loop, monitor->settings->address, "is in remote control",
                       error)) {
        log_write(monitor->log, LOG_LEVEL_WARNING, "%s", error->text);
        return true;
    }
    return dashboard_decode_reply(reply) != DASHBOARD_FALSE || monitor_local_mode(error);
}

bool monitor_moving(const struct monitor *monitor)
{
    const double creep = 1e-4; // rad/s
    return joints_distance(monitor->sample.speeds, (struct joints){}) > creep;
}

static bool powered_or_locked(void *context)
{
    const struct monitor *monitor = context;
    return *monitor->lock || monitor->sample.robot_mode == ROBOT_RUNNING;
}

// A reply means only that it has begun, and a controller that has just booted may ignore it.
static bool release_brakes(struct monitor *monitor, struct error *error)
{
    char reply[DASHBOARD_LINE_SIZE];
    if (!dashboard_ask(reply, monitor->loop, monitor->settings->address, "brake release", error))
        return false;
    if (dashboard_decode_reply(reply) == DASHBOARD_NEEDS_REMOTE)
        return monitor_local_mode(error);
    if (dashboard_decode_reply(reply) != DASHBOARD_BRAKE_RELEASING)
        return error_set(error, ERROR_PERSON,
                         "the arm answered '%s' to 'brake release'; start it from the pendant",
                         reply);
    loop_wait(monitor->loop, loop_now(monitor->loop) + power_timeout_s, powered_or_locked, monitor);
    return true;
}

bool monitor_resume(struct monitor *monitor, struct error *error)
{
    if (!check_safety(monitor, error))
        return false;
    *monitor->lock = '\0';
    for (int attempt = 1; attempt <= POWER_ATTEMPTS && !powered_or_locked(monitor); attempt++) {
        if (!release_brakes(monitor, error) &&
            (error->kind != ERROR_WAIT || attempt == POWER_ATTEMPTS))
            return false;
    }
    return monitor_check(monitor, error);
}
