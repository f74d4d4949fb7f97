#include "runner.h"

#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <systemd/sd-daemon.h>

#include "motherlab/daemon/monitor.h"
#include "submission.h"

enum { WATCHDOG_INTERVAL_MS = 1000, DISK_RETRY_MS = 30000 };

struct runner {
    struct service *service;
    const struct log *log;
    struct alerts *alerts;
    gint64 watchdog_due_us;

    // Of the running campaign.
    const struct queue_entry *entry;
    struct stop *stop;
    struct monitor *monitor;
    bool held; // parked, for a pause or a person
    int faults;
};

// Only the loop that drives the rig, or waits for a campaign, may call this.
static void feed_watchdog(struct runner *runner)
{
    if (g_get_monotonic_time() < runner->watchdog_due_us)
        return;
    runner->watchdog_due_us = g_get_monotonic_time() + WATCHDOG_INTERVAL_MS * 1000 / 2;
    sd_notify(0, "WATCHDOG=1");
}

static void post_progress(const struct runner *runner, const struct campaign_progress *progress)
{
    board_post(runner->service->board, BOARD_CAMPAIGN,
               json_pack("{s:i, s:s, s:b, s:i, s:i, s:i, s:i, s:i, s:f, s:f, s:s?, s:s?}", "id",
                         runner->entry->id, "name", runner->entry->name, "simulated",
                         progress->rig && progress->rig->simulated, "iteration",
                         progress->iteration, "builds", progress->builds, "trials",
                         progress->trials, "attempts", progress->attempts, "faults", runner->faults,
                         "hours", progress->used_s / 3600, "budget_hours",
                         progress->budget_s / 3600, "best", progress->best, "fault",
                         progress->fault));
}

// A simulated rig makes many trials between two pulses, so each step looks as well.
static void pass_on_stop(const struct runner *runner)
{
    if (runner->service->stopping || stop_requested(runner->service->options->stop))
        stop_request(runner->stop);
}

static void on_progress(void *context, const struct campaign_progress *progress)
{
    struct runner *runner = context;
    runner->faults += progress->fault != nullptr;
    runner->held = false;
    post_progress(runner, progress);
    monitor_progress(runner->monitor, progress);
    pass_on_stop(runner);
    if (progress->step == CAMPAIGN_ITERATED)
        log_write(runner->log, LOG_LEVEL_INFO, "%.1f of %.1f h, %d trials; best: %s",
                  progress->used_s / 3600, progress->budget_s / 3600, progress->trials,
                  progress->best ? progress->best : "none yet");
}

static void on_pulse(void *context, struct rig *rig)
{
    struct runner *runner = context;
    feed_watchdog(runner);
    pass_on_stop(runner);
    json_t *status = rig_status(rig);
    board_post(runner->service->board, BOARD_RIG, json_deep_copy(status));
    json_decref(status);
    board_refresh_picture(runner->service->board, rig);
    monitor_pulse(runner->monitor, rig, runner->held);
}

static bool is_paused(void *context)
{
    struct runner *runner = context;
    // Stopping a paused campaign lifts the pause, and must not let one more trial through.
    runner->held = runner->service->paused;
    pass_on_stop(runner);
    return runner->held || runner->service->stopping;
}

static void on_asked(void *context, const struct rig_request *request)
{
    struct runner *runner = context;
    runner->held = true;
    board_ask(runner->service->board, request);
    monitor_asked(runner->monitor, request);
}

static char *take_answer(void *context)
{
    struct runner *runner = context;
    char *answer = board_take_answer(runner->service->board);
    runner->held = answer == nullptr;
    return answer;
}

static bool run_campaign(struct runner *runner, const struct submission *submission,
                         struct error *error)
{
    const struct service *service = runner->service;
    g_autofree char *folder = g_build_filename(service->folder, runner->entry->folder, nullptr);
    runner->stop = stop_new();
    runner->monitor = monitor_new((struct monitor_options){
        runner->entry->name, folder, &submission->alerts, runner->alerts, runner->log});
    runner->held = false;
    runner->faults = 0;
    const struct campaign_options options = {
        .folder = folder,
        .opener = service->options->opener,
        .hooks = {on_progress, on_pulse, is_paused, on_asked, take_answer, runner},
        .stop = runner->stop,
        .log = runner->log,
    };
    const bool finished = campaign_run(submission->campaign, &options, error);
    feed_watchdog(runner);
    monitor_end(runner->monitor, finished ? nullptr : error);
    stop_free(runner->stop);
    return finished;
}

// False if its end could not be stored.
static bool run_entry(struct runner *runner, const struct queue_entry *entry, struct error *error)
{
    log_write(runner->log, LOG_LEVEL_INFO, "running campaign %d, %s", entry->id, entry->name);
    sd_notifyf(0, "STATUS=Running campaign %d", entry->id);
    runner->entry = entry;
    post_progress(runner, &(struct campaign_progress){});
    struct submission submission;
    struct error failure = {};
    const bool finished = submission_load(&submission, entry->submission, &failure) &&
                          run_campaign(runner, &submission, &failure);
    submission_clear(&submission);
    malloc_trim(0); // or the heap keeps megabytes of each night's freed pages

    // One that was interrupted by the daemon's own end stays running, and resumes first.
    const bool failed = !finished && failure.kind != ERROR_INTERRUPTED;
    const enum queue_state state = finished ? QUEUE_FINISHED
                                   : failed ? QUEUE_FAILED
                                            : QUEUE_RUNNING;
    log_write(runner->log, failed ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, "campaign %d: %s", entry->id,
              finished ? "finished"
              : failed ? failure.text
                       : "stopped");
    const bool stored = service_end(runner->service, state, failed ? failure.text : nullptr, error);
    board_clear(runner->service->board);
    sd_notify(0, "STATUS=Idle");
    return stored;
}

// Until an order comes, the daemon is to end, or the time is up.
static void idle(struct runner *runner, double longest_ms)
{
    const struct service *service = runner->service;
    struct pollfd fds[] = {{service->wake_fd, POLLIN, 0},
                           {stop_fd(service->options->stop), POLLIN, 0}};
    for (gint64 waited_ms = 0; (double)waited_ms < longest_ms; waited_ms += WATCHDOG_INTERVAL_MS) {
        feed_watchdog(runner);
        if (poll(fds, G_N_ELEMENTS(fds), WATCHDOG_INTERVAL_MS) > 0)
            break;
    }
    eventfd_read(service->wake_fd, &(eventfd_t){});
}

void runner_serve(struct service *service)
{
    const struct log *log = service->options->log;
    struct runner runner = {.service = service, .log = log, .alerts = alerts_new(log)};
    while (!stop_requested(service->options->stop)) {
        struct queue_entry entry;
        struct error error = {};
        const bool stored = service_begin(service, &entry, &error) &&
                            (!entry.id || run_entry(&runner, &entry, &error));
        if (!stored)
            log_write(log, LOG_LEVEL_ERROR, "%s", error.text);
        if (!stored || !entry.id)
            idle(&runner, stored ? INFINITY : DISK_RETRY_MS);
        queue_entry_clear(&entry);
    }
    sd_notify(0, "STOPPING=1");
    alerts_free(runner.alerts);
}
