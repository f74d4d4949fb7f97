#include "metrics.h"

#include "motherlab/base/units.h"

static void declare(GString *text, const char *name, const char *help)
{
    g_string_append_printf(text, "# HELP motherlab_%s %s\n# TYPE motherlab_%s %s\n", name, help,
                           name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void sample(GString *text, const char *name, const char *label, const char *label_value,
                   double value)
{
    g_string_append_printf(text, "motherlab_%s", name);
    if (label) {
        g_autoptr(GString) escaped = g_string_new(label_value);
        g_string_replace(escaped, "\\", "\\\\", 0);
        g_string_replace(escaped, "\"", "\\\"", 0);
        g_string_replace(escaped, "\n", "\\n", 0);
        g_string_append_printf(text, "{%s=\"%s\"}", label, escaped->str);
    }
    char number[NUMBER_TEXT_SIZE];
    g_string_append_printf(text, " %s\n", number_format(number, value));
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *value)
{
    return json_is_true(value) ? 1 : json_number_value(value);
}

static void write_daemon(GString *text, const json_t *status)
{
    static const char *const states[] = {"idle", "running", "waiting", "paused", "stopping"};
    declare(text, "state", "1 for the state that the daemon is in.");
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        sample(text, "state", "state", states[i], g_str_equal(states[i], text_of(status, "state")));

    const json_t *queue = json_object_get(status, "queue");
    int queued = 0;
    for (size_t i = 0; i < json_array_size(queue); i++)
        queued += g_str_equal(text_of(json_array_get(queue, i), "state"), "queued");
    declare(text, "queued_campaigns", "Campaigns that wait for their turn.");
    sample(text, "queued_campaigns", nullptr, nullptr, queued);
}

static void write_campaign(GString *text, const json_t *campaign)
{
    static const struct {
        const char *name, *member;
        double scale;
        const char *help;
    } metrics[] = {
        {"trials_total", "trials", 1, "Scored trials of the running campaign."},
        {"attempts_total", "attempts", 1, "Attempts at a trial, scored or not."},
        {"builds_total", "builds", 1, "Children built."},
        {"faults_total", "faults", 1, "Rig faults since the campaign started or resumed."},
        {"used_seconds", "hours", 3600, "Rig time counted against the budget."},
        {"budget_seconds", "budget_hours", 3600, "The budget."},
        {"simulated", "simulated", 1, "1 if the rig is simulated."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(metrics) && json_is_object(campaign); i++) {
        declare(text, metrics[i].name, metrics[i].help);
        sample(text, metrics[i].name, "campaign", text_of(campaign, "name"),
               number_of(json_object_get(campaign, metrics[i].member)) * metrics[i].scale);
    }
}

// One sample for each named item of the list that has the member.
static void write_each(GString *text, const char *name, const char *label, const json_t *list,
                       const char *member)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i), *value = json_object_get(item, member);
        if (json_is_number(value) || json_is_boolean(value))
            sample(text, name, label, text_of(item, "name"), number_of(value));
    }
}

GBytes *metrics_from_status(const json_t *status)
{
    GString *text = g_string_new(nullptr);
    write_daemon(text, status);
    write_campaign(text, json_object_get(status, "campaign"));
    const json_t *rig = json_object_get(status, "rig");
    declare(text, "device_up", "1 if the device is healthy.");
    write_each(text, "device_up", "device", json_object_get(rig, "devices"), "ok");
    declare(text, "cube_volts", "The cube's last battery reading.");
    write_each(text, "cube_volts", "cube", json_object_get(rig, "cubes"), "volts");
    return g_string_free_to_bytes(text);
}
