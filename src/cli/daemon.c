#include "motherlab/daemon/daemon.h"

#include "open_lab.h"
#include "open_rig.h"
#include "state.h"

#define DEFAULT_HTTP "127.0.0.1:8710"

static bool check_lab_of(const struct campaign *campaign, struct error *error)
{
    if (campaign_rig_kind(campaign) != RIG_LAB)
        return true;
    struct document *lab = campaign_load_lab(campaign, error);
    const bool valid = lab && check_lab_file(lab, error);
    document_free(lab);
    return valid;
}

static bool serve(const struct arguments *arguments, struct error *error)
{
    const char *http = arguments_text(arguments, "http");
    g_autofree char *state = state_folder(arguments);
    const struct log log = daemon_log(arguments->log);
    struct stop *stop = stop_new_on_signals();
    const struct daemon_options options = {
        .state = state,
        .http = !http                      ? DEFAULT_HTTP
                : g_str_equal(http, "off") ? nullptr
                                           : http,
        .any_port = !http,
        .labs = arguments_text(arguments, "labs"),
        .hosts = arguments_list(arguments, "host"),
        .opener = any_rig_opener,
        .check = check_lab_of,
        .stop = stop,
        .log = &log,
    };
    const bool served = daemon_run(&options, error);
    stop_free(stop);
    return served;
}

static const struct command_option options[] = {
    OPTION_STATE,
    {"http", "HOST:PORT",
     "Where to serve the page and the API, or 'off' (default: " DEFAULT_HTTP ")", false},
    {"labs", "DIR", "The folder of lab files that a campaign sent over HTTP may name", false},
    {"host", "NAME", "Another name by which the page is reached; may be repeated", false},
    {},
};

const struct command daemon_command = {
    "daemon", "", 0, 0, "Run a queue of campaigns, and serve the live page", options, serve};
