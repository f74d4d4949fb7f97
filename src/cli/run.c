#include <math.h>

#include "file_kind.h"
#include "motherlab/base/units.h"
#include "motherlab/campaign/campaign.h"
#include "motherlab/daemon/monitor.h"
#include "open_rig.h"
#include "show.h"

// A fast rig's progress is shown once in this many of the campaign's pulses, about two seconds.
enum { PULSES_A_LINE = 10 };

struct watcher {
    struct stop *stop; // an act that it cuts short is no fault to warn of
    const struct log *log;
    struct monitor *monitor;
    int pulses; // since the last line
    bool started;
};

static void count_pulse(void *context, struct rig *rig)
{
    struct watcher *watcher = context;
    monitor_pulse(watcher->monitor, rig, false);
    watcher->pulses++;
}

static void show_progress(void *context, const struct campaign_progress *progress)
{
    struct watcher *watcher = context;
    monitor_progress(watcher->monitor, progress);
    watcher->started = true;
    if (progress->fault && !stop_requested(watcher->stop))
        log_write(watcher->log, LOG_LEVEL_WARNING, "Rig fault: %s", progress->fault);
    if (progress->step != CAMPAIGN_STARTED && watcher->pulses < PULSES_A_LINE)
        return;
    watcher->pulses = 0;
    char used[NUMBER_TEXT_SIZE], left[NUMBER_TEXT_SIZE];
    log_write(watcher->log, LOG_LEVEL_INFO, "Rig time %s, %s left; builds %d, trials %d; best %s",
              duration_format(used, progress->used_s),
              duration_format(left, fmax(progress->budget_s - progress->used_s, 0)),
              progress->builds, progress->trials, progress->best ? progress->best : "none yet");
}

static bool advise(struct error *error)
{
    if (error->kind == ERROR_INTERRUPTED)
        return error_set(error, error->kind, "Stopped. Run the same command again to resume.");
    if (error->kind == ERROR_PERSON)
        return error_set(error, error->kind,
                         "A person is needed: %s\nWhen that is done, run the same command again "
                         "with --answer.",
                         error->text);
    return false;
}

static bool run_campaign(const struct campaign *campaign, const struct alert_settings *settings,
                         const struct arguments *arguments, struct error *error)
{
    const char *folder = arguments_text(arguments, "out");
    struct stop *stop = stop_new_on_signals();
    struct alerts *alerts = alerts_new(arguments->log);
    const struct monitor_options telling = {
        campaign_name(campaign), arguments_flag(arguments, "no-report") ? nullptr : folder,
        settings, alerts, arguments->log};
    struct watcher watcher = {.log = arguments->log, .stop = stop, .monitor = monitor_new(telling)};
    struct campaign_options options = {
        .folder = folder,
        .opener = any_rig_opener,
        .hooks = {.progress = show_progress, .pulse = count_pulse, .context = &watcher},
        .answer = arguments_flag(arguments, "answer") ? "" : nullptr,
        .stop = stop,
        .log = arguments->log,
    };
    bool finished = campaign_run(campaign, &options, error);
    monitor_end(watcher.monitor, finished ? nullptr : error);
    alerts_free(alerts);
    stop_free(stop);
    if (finished)
        return show_folder(options.folder, false, error);
    struct error ignored;
    if (watcher.started)
        show_folder(options.folder, false, &ignored);
    return advise(error);
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct document *document =
        file_kind_load(FILE_CAMPAIGN, arguments, arguments->operands[0], error);
    struct campaign *campaign = document ? campaign_load(document, error) : nullptr;
    struct alert_settings alerts;
    bool finished = campaign && alert_settings_read(&alerts, document, error) &&
                    run_campaign(campaign, &alerts, arguments, error);
    campaign_free(campaign);
    document_free(document);
    return finished;
}

const struct command run_command = {
    .name = "run",
    .operands = "CAMPAIGN.yaml",
    .least = 1,
    .most = 1,
    .summary = "Run a campaign in the foreground; run it again to resume",
    .options =
        (const struct command_option[]){
            {"out", "DIR", "The folder of the campaign's record", true},
            {"answer", nullptr, "Say that the request which ended the last run has been dealt with",
             false},
            {"no-report", nullptr, "Do not write the report while running and at the end", false},
            OPTION_SET,
            {},
        },
    .run = run,
};
