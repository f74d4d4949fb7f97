#include "motherlab/daemon/monitor.h"

#include <pthread.h>
#include <stdatomic.h>

#include "motherlab/base/units.h"
#include "motherlab/report/report.h"

enum { REPORT_INTERVAL_US = 60 * G_USEC_PER_SEC };

struct monitor {
    struct monitor_options options;
    bool started, simulated, stalled;
    double progress_s; // when a step last succeeded, on the rig's clock
    char *fault, *best;
    int trials;
    double used_s;
    gint64 heartbeat_due_us, report_due_us;
    bool report_stale, reporter_exists;
    pthread_t reporter;
    atomic_bool reporting;
};

struct monitor *monitor_new(struct monitor_options options)
{
    struct monitor *monitor = g_new0(struct monitor, 1);
    monitor->options = options;
    monitor->report_due_us = g_get_monotonic_time() + REPORT_INTERVAL_US;
    return monitor;
}

static void tell(const struct monitor *monitor, const char *event, struct alert alert)
{
    // The title never begins with the user's text, which some apps would read as a command.
    g_autofree char *title = g_strdup_printf("%s: %s%s", event, monitor->options.name,
                                             monitor->simulated ? " (simulated)" : "");
    alert.title = title;
    alerts_send(monitor->options.alerts, monitor->options.settings, alert);
}

static void *write_report(void *context)
{
    struct monitor *monitor = context;
    const char *folder = monitor->options.report_folder;
    struct error error = {};
    if (!report_write(&folder, 1, folder, &error))
        log_write(monitor->options.log, LOG_LEVEL_WARNING, "no report: %s", error.text);
    monitor->reporting = false;
    return nullptr;
}

static void join_reporter(struct monitor *monitor)
{
    if (monitor->reporter_exists)
        pthread_join(monitor->reporter, nullptr);
    monitor->reporter_exists = false;
}

static void refresh_report(struct monitor *monitor)
{
    if (!monitor->options.report_folder || !monitor->report_stale || monitor->reporting ||
        g_get_monotonic_time() < monitor->report_due_us)
        return;
    join_reporter(monitor);
    monitor->report_stale = false;
    monitor->report_due_us = g_get_monotonic_time() + REPORT_INTERVAL_US;
    monitor->reporting = true;
    monitor->reporter_exists =
        pthread_create(&monitor->reporter, nullptr, write_report, monitor) == 0;
    if (!monitor->reporter_exists)
        monitor->reporting = false;
}

// `declared` says that the campaign has itself given up expecting a quick recovery.
static void check_stall(struct monitor *monitor, double now_s, bool declared)
{
    const double quiet_s = now_s - monitor->progress_s;
    if (!monitor->started || monitor->stalled ||
        (!declared && quiet_s < monitor->options.settings->stall_s))
        return;
    monitor->stalled = true;
    char duration[NUMBER_TEXT_SIZE];
    g_autofree char *text = g_strdup_printf(
        "No build or trial has succeeded for %s.%s%s", duration_format(duration, quiet_s),
        monitor->fault ? " The last fault: " : "", monitor->fault ? monitor->fault : "");
    tell(monitor, "Stalled", (struct alert){.text = text, .urgent = true});
}

static void keep_text(char **kept, const char *text)
{
    g_free(*kept);
    *kept = g_strdup(text);
}

void monitor_progress(struct monitor *monitor, const struct campaign_progress *progress)
{
    const double now_s = loop_now(progress->rig->loop);
    monitor->started = monitor->report_stale = true;
    monitor->simulated = progress->rig->simulated;
    monitor->trials = progress->trials;
    monitor->used_s = progress->used_s;
    keep_text(&monitor->fault, progress->fault);
    keep_text(&monitor->best, progress->best);
    if (progress->fault || progress->step == CAMPAIGN_STALLED) {
        check_stall(monitor, now_s, progress->step == CAMPAIGN_STALLED);
        return;
    }
    if (monitor->stalled)
        tell(monitor, "Running again", (struct alert){.text = "The stall has cleared."});
    monitor->stalled = false;
    monitor->progress_s = now_s;
}

void monitor_pulse(struct monitor *monitor, const struct rig *rig, bool held)
{
    if (held)
        monitor->progress_s = loop_now(rig->loop);
    check_stall(monitor, loop_now(rig->loop), false);
    refresh_report(monitor);
    const struct alert_settings *settings = monitor->options.settings;
    if (g_get_monotonic_time() >= monitor->heartbeat_due_us) {
        monitor->heartbeat_due_us =
            g_get_monotonic_time() + (gint64)(settings->heartbeat_interval_s * G_USEC_PER_SEC);
        alerts_heartbeat(monitor->options.alerts, settings);
    }
}

void monitor_asked(struct monitor *monitor, const struct rig_request *request)
{
    monitor->report_stale = true;
    tell(monitor, "Needs a person",
         (struct alert){.text = request->text, .urgent = true, .photo = request->photo});
}

static void tell_end(const struct monitor *monitor, const struct error *failure)
{
    char duration[NUMBER_TEXT_SIZE];
    g_autofree char *summary = g_strdup_printf(
        "%d trials in %s of rig time. Best: %s", monitor->trials,
        duration_format(duration, monitor->used_s), monitor->best ? monitor->best : "none yet");
    if (!failure || failure->kind == ERROR_INTERRUPTED)
        tell(monitor, failure ? "Stopped" : "Finished", (struct alert){.text = summary});
    else
        tell(monitor, failure->kind == ERROR_PERSON ? "Needs a person" : "Failed",
             (struct alert){.text = failure->text, .urgent = true});
}

void monitor_end(struct monitor *monitor, const struct error *failure)
{
    // Running a finished campaign again is no news.
    if (monitor->started || failure)
        tell_end(monitor, failure);
    join_reporter(monitor);
    if (monitor->started && monitor->options.report_folder)
        write_report(monitor);
    g_free(monitor->fault);
    g_free(monitor->best);
    g_free(monitor);
}
