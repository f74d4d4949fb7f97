#include <glib.h>
#include <stdio.h>

#include "motherlab/report/summary.h"
#include "show.h"
#include "state.h"

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static void print_member(const char *label, const json_t *object, const char *key)
{
    if (*text(object, key))
        summary_line(stdout, "%-9s %s", label, text(object, key));
}

static void print_campaign(const json_t *campaign)
{
    summary_line(stdout, "Campaign  %.0f, %s%s", number(campaign, "id"), text(campaign, "name"),
                 json_is_true(json_object_get(campaign, "simulated")) ? " (simulated)" : "");
    summary_line(stdout, "Progress  %.1f of %.1f h; builds %.0f, trials %.0f",
                 number(campaign, "hours"), number(campaign, "budget_hours"),
                 number(campaign, "builds"), number(campaign, "trials"));
    print_member("Best", campaign, "best");
}

static void print_rig(const json_t *rig)
{
    print_member("Rig", rig, "activity");
    const json_t *devices = json_object_get(rig, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (json_is_false(json_object_get(device, "ok")))
            summary_line(stdout, "Device    %s: %s", text(device, "name"), text(device, "detail"));
    }
}

static void print_queue(const json_t *queue)
{
    for (size_t i = 0; i < json_array_size(queue); i++) {
        const json_t *entry = json_array_get(queue, i);
        summary_line(stdout, "%-9s %-8s  %s%s%s", i ? "" : "Queue", text(entry, "state"),
                     text(entry, "folder"), *text(entry, "message") ? ": " : "",
                     text(entry, "message"));
    }
}

static void print_status(const json_t *status)
{
    const json_t *campaign = json_object_get(status, "campaign");
    const json_t *request = json_object_get(status, "request");
    print_member("State", status, "state");
    if (json_is_object(campaign))
        print_campaign(campaign);
    if (!g_str_equal(text(campaign, "fault"), text(request, "text")))
        print_member("Fault", campaign, "fault");
    print_rig(json_object_get(status, "rig"));
    print_member("Request", request, "text");
    if (json_is_object(request))
        puts("          When that is done and nobody is in the cell: motherlab answer");
    print_queue(json_object_get(status, "queue"));
}

static bool status(const struct arguments *arguments, struct error *error)
{
    const bool link = arguments_flag(arguments, "link");
    json_auto_t *answer = state_call(arguments, link ? "/api/link" : "/api/status", nullptr, error);
    if (!answer)
        return false;
    if (arguments_flag(arguments, "json")) {
        show_json(json_incref(answer));
    } else if (link) {
        puts(json_string_value(json_object_get(answer, "link")));
    } else {
        print_status(answer);
    }
    return true;
}

static const struct command_option options[] = {
    OPTION_STATE,
    OPTION_JSON,
    {"link", nullptr, "Print the live page's address, with the token that can steer the rig",
     false},
    {},
};

const struct command status_command = {
    "status", "", 0, 0, "Show what the daemon is doing, and its queue", options, status};
