#include "motherlab/campaign/check.h"

#include <math.h>

#include "file_kind.h"
#include "motherlab/base/units.h"
#include "motherlab/campaign/study.h"
#include "motherlab/daemon/alerts.h"
#include "motherlab/evolve/experiment.h"
#include "motherlab/report/summary.h"
#include "open_lab.h"
#include "open_rig.h"
#include "show.h"

static constexpr double HOUR_S = 3600;
static constexpr double MEGABYTE = 1e6;

static json_t *count_to_json(double count)
{
    return isfinite(count) ? json_integer((json_int_t)count) : json_null();
}

static json_t *forecast_to_json(const struct campaign_forecast *forecast)
{
    return json_pack("{s:s, s:f, s:f, s:o, s:o, s:o, s:o, s:b}", "stopped_by",
                     campaign_limit_name(forecast->limit), "stop_hours", forecast->stop_s / HOUR_S,
                     "hours", forecast->total_s / HOUR_S, "builds", count_to_json(forecast->builds),
                     "trials", count_to_json(forecast->trials), "builds_in_stock",
                     count_to_json(forecast->stock_builds), "visits",
                     count_to_json(forecast->visits), "narrows", forecast->narrows);
}

static void print_forecast(const struct campaign_forecast *forecast)
{
    static const char *const causes[] = {
        [LIMIT_BUDGET] = "its budget is spent", [LIMIT_DESIGNS] = "it has tried every design",
        [LIMIT_CUBES] = "the cubes run out",    [LIMIT_BATTERIES] = "the batteries are flat",
        [LIMIT_DISK] = "the disk is full",
    };
    char stop[NUMBER_TEXT_SIZE], total[NUMBER_TEXT_SIZE];
    summary_line(stdout, "Plan      about %.0f builds and %.0f trials in %s", forecast->builds,
                 forecast->trials, duration_format(total, forecast->total_s));
    if (isfinite(forecast->stock_builds)) {
        summary_line(stdout, "Stock     cubes for %.0f builds%s", forecast->stock_builds,
                     forecast->narrows ? "; then it goes on with the bodies that exist" : "");
        summary_line(stdout, "Visits    %.0f to refill the tray", forecast->visits);
    }
    summary_line(stdout, "Disk      needs about %.0f MB, and %.0f MB are free",
                 forecast->record_bytes / MEGABYTE, forecast->free_bytes / MEGABYTE);
    summary_line(stdout, "Stops     after %s, when %s", duration_format(stop, forecast->stop_s),
                 causes[forecast->limit]);
}

static void print_findings(const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        summary_line(stdout, "%-9s %s", i ? "" : "Rig",
                     json_string_value(json_array_get(findings, i)));
}

static void print_check(const struct campaign_check *check, const struct campaign *campaign,
                        const struct arguments *arguments)
{
    const char *rig = rig_kind_name(campaign_rig_kind(campaign));
    if (arguments_flag(arguments, "json")) {
        show_json(json_pack("{s:s, s:s, s:s, s:b, s:f, s:O, s:o}", "kind", "campaign", "name",
                            campaign_name(campaign), "rig", rig, "simulated", check->simulated,
                            "designs", check->designs, "findings", check->findings, "forecast",
                            forecast_to_json(&check->forecast)));
        return;
    }
    summary_line(stdout, "Campaign  %s is valid (on the %s rig%s)", campaign_name(campaign), rig,
                 check->simulated ? ", simulated" : "");
    summary_line(stdout, "Space     designs %.15g, bodies %.15g", check->designs, check->bodies);
    print_findings(check->findings);
    print_forecast(&check->forecast);
}

static bool probe_campaign(const struct campaign *campaign, const struct arguments *arguments,
                           struct error *error)
{
    const char *out = arguments_text(arguments, "out");
    struct stop *stop = stop_new_on_signals();
    struct campaign_check_options options = {out ? out : ".", arguments_flag(arguments, "trial"),
                                             any_rig_opener, stop, arguments->log};
    struct campaign_check check;
    bool ready = campaign_check(&check, campaign, &options, error);
    stop_free(stop);
    if (ready)
        print_check(&check, campaign, arguments);
    else if (!arguments_flag(arguments, "json"))
        print_findings(check.findings);
    json_decref(check.findings);
    return ready;
}

static bool test_alerts(const struct alert_settings *alerts, const struct campaign *campaign,
                        const struct arguments *arguments, struct error *error)
{
    if (!arguments_flag(arguments, "trial"))
        return true;
    if (!alerts_test(alerts, campaign_name(campaign), error))
        return false;
    log_write(arguments->log, alerts->webhook ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "%s",
              alerts->webhook ? "A test alert was sent."
                              : "no test alert was sent, as the campaign has no alerts.webhook");
    return true;
}

static bool check_campaign(struct document *document, const struct arguments *arguments,
                           struct error *error)
{
    struct campaign *campaign = campaign_load(document, error);
    struct alert_settings alerts;
    bool ready = campaign && alert_settings_read(&alerts, document, error) &&
                 probe_campaign(campaign, arguments, error) &&
                 test_alerts(&alerts, campaign, arguments, error);
    campaign_free(campaign);
    return ready;
}

static bool approve(const char *kind, const char *more, const struct arguments *arguments)
{
    if (arguments_flag(arguments, "json"))
        show_json(json_pack("{s:s}", "kind", kind));
    else
        summary_line(stdout, "%s is a valid %s file%s", arguments->operands[0], kind, more);
    return true;
}

static bool check_study(struct document *document, const struct arguments *arguments,
                        struct error *error)
{
    struct study *study = study_load(document, error);
    if (!study)
        return false;
    g_autofree char *size = g_strdup_printf(": variants %zu, seeds %d", study_variant_count(study),
                                            study_seed_count(study));
    study_free(study);
    return approve("study", size, arguments);
}

static bool check_experiment(struct document *document, const struct arguments *arguments,
                             struct error *error)
{
    struct experiment experiment;
    return experiment_read(&experiment, document, error) && approve("experiment", "", arguments);
}

static bool check_lab(struct document *document, const struct arguments *arguments,
                      struct error *error)
{
    return check_lab_file(document, error) && approve("lab", "", arguments);
}

static bool (*const checks[])(struct document *document, const struct arguments *arguments,
                              struct error *error) = {
    [FILE_CAMPAIGN] = check_campaign,
    [FILE_STUDY] = check_study,
    [FILE_EXPERIMENT] = check_experiment,
    [FILE_LAB] = check_lab,
};

static bool check_document(struct document *document, const struct arguments *arguments,
                           struct error *error)
{
    const struct node *root = document_root(document);
    const enum file_kind kind = file_kind_of(document, FILE_CAMPAIGN);
    if (root->count == 0)
        return node_error(root, error, "the file is empty");
    if (kind != FILE_CAMPAIGN && arguments_flag(arguments, "trial"))
        return node_error(root, error, "--trial needs a campaign file");
    return checks[kind](document, arguments, error);
}

static bool check(const struct arguments *arguments, struct error *error)
{
    struct document *document = arguments_document(arguments, arguments->operands[0], error);
    bool valid = document && check_document(document, arguments, error);
    document_free(document);
    return valid;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE.yaml",
    .least = 1,
    .most = 1,
    .summary = "Validate a file; for a campaign, also probe its rig and forecast the night",
    .options =
        (const struct command_option[]){
            {"trial", nullptr, "Also run one trial, which moves the rig, and send a test alert",
             false},
            {"out", "DIR", "Where the record will be, for the forecast of disk space", false},
            OPTION_SET,
            OPTION_JSON,
            {},
        },
    .run = check,
};
