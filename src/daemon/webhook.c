#include "webhook.h"

#include <curl/curl.h>
#include <string.h>

enum { TIMEOUT_S = 30 };

struct webhook_call {
    const char *what; // for messages
    char *url;
    struct curl_slist *headers;
    GBytes *body; // null for a GET
    // The same alert without its photograph, for a server that takes no attachments.
    struct webhook_call *plain;
};

static void add_header(struct webhook_call *call, const char *name, const char *value)
{
    g_autofree char *header = g_strconcat(name, ": ", value, nullptr);
    call->headers = curl_slist_append(call->headers, header);
}

// As an encoded word of RFC 2047, which ntfy reads, no text can end the header or begin another.
static void add_text_header(struct webhook_call *call, const char *name, const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *word = g_strconcat("=?UTF-8?B?", encoded, "?=", nullptr);
    add_header(call, name, word);
}

static void write_ntfy(struct webhook_call *call, struct alert alert)
{
    add_text_header(call, "Title", alert.title);
    add_header(call, "Priority", alert.urgent ? "high" : "default");
    add_header(call, "Content-Type", alert.photo ? "image/jpeg" : "text/plain; charset=utf-8");
    if (alert.photo) {
        add_text_header(call, "Message", alert.text);
        add_header(call, "Filename", "lab.jpg");
    }
    call->body =
        alert.photo ? g_bytes_ref(alert.photo) : g_bytes_new(alert.text, strlen(alert.text));
}

static void write_slack(struct webhook_call *call, struct alert alert)
{
    // Slack reads <...> as a link or a mention even without markup, and unescapes only these three.
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "%s\n%s", alert.title, alert.text);
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "<", "&lt;", 0);
    g_string_replace(text, ">", "&gt;", 0);
    json_t *message = json_pack("{s:s, s:b}", "text", text->str, "mrkdwn", false);
    char *body = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    call->body = g_bytes_new_with_free_func(body, strlen(body), free, body);
    add_header(call, "Content-Type", "application/json");
}

struct webhook_call *webhook_alert(const struct alert_settings *settings, struct alert alert)
{
    struct webhook_call *call = g_new0(struct webhook_call, 1);
    call->what = "alerts.webhook";
    call->url = g_strdup(settings->webhook);
    if (settings->token) {
        g_autofree char *credentials = g_strconcat("Bearer ", settings->token, nullptr);
        add_header(call, "Authorization", credentials);
    }
    if (settings->form == ALERT_FORM_SLACK) {
        write_slack(call, alert);
        return call;
    }
    write_ntfy(call, alert);
    if (alert.photo) {
        alert.photo = nullptr;
        call->plain = webhook_alert(settings, alert);
    }
    return call;
}

struct webhook_call *webhook_heartbeat(const struct alert_settings *settings)
{
    struct webhook_call *call = g_new0(struct webhook_call, 1);
    call->what = "alerts.heartbeat";
    call->url = g_strdup(settings->heartbeat);
    return call;
}

void webhook_free(struct webhook_call *call)
{
    if (!call)
        return;
    webhook_free(call->plain);
    g_free(call->url);
    curl_slist_free_all(call->headers);
    g_bytes_unref(call->body);
    g_free(call);
}

static size_t discard([[maybe_unused]] char *bytes, size_t size, size_t count,
                      [[maybe_unused]] void *context)
{
    return size * count;
}

static int time_is_up(void *give_up_us, [[maybe_unused]] curl_off_t a,
                      [[maybe_unused]] curl_off_t b, [[maybe_unused]] curl_off_t c,
                      [[maybe_unused]] curl_off_t d)
{
    return g_get_monotonic_time() > atomic_load((const atomic_int_least64_t *)give_up_us);
}

static CURLcode exchange(long *status, const struct webhook_call *call,
                         const atomic_int_least64_t *give_up_us)
{
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, call->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "motherlab/" MOTHERLAB_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, time_is_up);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, give_up_us);
    if (call->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)g_bytes_get_size(call->body));
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, g_bytes_get_data(call->body, nullptr));
    }
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    return code;
}

bool webhook_perform(const struct webhook_call *call, const atomic_int_least64_t *give_up_us,
                     struct error *error)
{
    long status = 0;
    const CURLcode code = exchange(&status, call, give_up_us);
    // Only curl's fixed sentences are safe to repeat: its detailed ones quote the URL.
    if (code != CURLE_OK)
        return error_set(error, ERROR_WAIT, "%s: %s", call->what, curl_easy_strerror(code));
    if (status / 100 == 2)
        return true;
    const bool busy = status / 100 == 5 || status == 408 || status == 429;
    if (call->plain && (!busy || status == 429))
        return webhook_perform(call->plain, give_up_us, error);
    return error_set(error, busy ? ERROR_WAIT : ERROR_STOP, "%s: the server answered HTTP %ld%s",
                     call->what, status, busy ? "" : "; check the URL, the form and the token");
}
