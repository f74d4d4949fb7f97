#include <string.h>

#include "motherlab/daemon/alerts.h"

static const char *const forms[] = {"ntfy", "slack", nullptr};

const struct setting alert_settings[] = {
    {SETTING(struct alert_settings, "webhook", webhook, SETTING_TEXT), .optional = true,
     .secret = true, .help = "The URL that is told of a request, a stall and the end."},
    {SETTING(struct alert_settings, "form", form, SETTING_CHOICE), .choices = forms,
     .fallback = "ntfy",
     .help = "What the webhook expects: ntfy's text and photograph, or Slack's JSON."},
    {SETTING(struct alert_settings, "token", token, SETTING_TEXT), .optional = true, .secret = true,
     .help = "Sent to the webhook as a bearer token."},
    {SETTING(struct alert_settings, "heartbeat", heartbeat, SETTING_TEXT), .optional = true,
     .secret = true,
     .help = "A URL on another machine that is fetched for as long as the campaign is alive."},
    {SETTING(struct alert_settings, "heartbeat_interval", heartbeat_interval_s, SETTING_NUMBER),
     .unit = "s", .fallback = "1min", .low = 1, .high = 86400,
     .help = "Real time between heartbeats."},
    {SETTING(struct alert_settings, "stall", stall_s, SETTING_NUMBER), .unit = "s",
     .fallback = "30min", .low = 1, .high = 864000,
     .help = "Rig time without a finished build or trial that counts as a stall."},
    {},
};

// The messages never quote these values.
static bool check_url(const struct node *section, const char *key, const char *url,
                      struct error *error)
{
    const char *scheme = url ? g_uri_peek_scheme(url) : nullptr;
    const bool web = scheme && (g_str_equal(scheme, "http") || g_str_equal(scheme, "https"));
    if (!url || (web && g_uri_is_valid(url, G_URI_FLAGS_NONE, nullptr)))
        return true;
    return node_error(node_find(section, key), error,
                      "'%s' must be a URL that begins with https:// or http://", key);
}

static bool check_token(const struct node *section, const char *token, struct error *error)
{
    for (const char *c = token; c && *c; c++)
        if (!g_ascii_isgraph(*c))
            return node_error(node_find(section, "token"), error,
                              "'token' must be one word of ASCII characters");
    return true;
}

bool alert_settings_read(struct alert_settings *settings, const struct document *campaign_file,
                         struct error *error)
{
    const struct node *root = document_root(campaign_file), *section = node_find(root, "alerts");
    const struct node nothing = {.source = root->source, .document = root->document};
    return settings_read(settings, alert_settings, section ? section : &nothing, error) &&
           check_url(section, "webhook", settings->webhook, error) &&
           check_url(section, "heartbeat", settings->heartbeat, error) &&
           check_token(section, settings->token, error);
}
