#include "motherlab/daemon/alerts.h"

#include <pthread.h>

#include "webhook.h"

enum {
    MOST_UNSENT = 64,
    FIRST_PAUSE_US = G_USEC_PER_SEC,
    LONGEST_PAUSE_US = 300 * G_USEC_PER_SEC,
    LAST_CHANCE_US = 8 * G_USEC_PER_SEC,
};

struct letter {
    struct webhook_call *call;
    bool heartbeat;
    gint64 due_us, pause_us;
};

struct alerts {
    const struct log *log;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue letters; // earliest due first
    bool started, closing;
    pthread_t sender;
    atomic_int_least64_t give_up_us;
    bool heartbeat_failing; // the sender's own
};

static void free_letter(void *letter)
{
    webhook_free(((struct letter *)letter)->call);
    g_free(letter);
}

// Letters due at the same time keep their order.
static int compare_due(const void *a, const void *b, [[maybe_unused]] void *context)
{
    return ((const struct letter *)a)->due_us <= ((const struct letter *)b)->due_us ? -1 : 1;
}

// Waits, with the lock held, until a letter is due. Null when the sender should end.
static struct letter *next_letter(struct alerts *alerts)
{
    for (;;) {
        const struct letter *first = g_queue_peek_head(&alerts->letters);
        const gint64 now_us = g_get_monotonic_time();
        if (alerts->closing && (!first || MAX(first->due_us, now_us) > alerts->give_up_us))
            return nullptr;
        if (first && first->due_us <= now_us)
            return g_queue_pop_head(&alerts->letters);
        const gint64 wake_us = first ? first->due_us : now_us + LONGEST_PAUSE_US;
        const struct timespec wake = {wake_us / G_USEC_PER_SEC, wake_us % G_USEC_PER_SEC * 1000};
        pthread_cond_timedwait(&alerts->changed, &alerts->lock, &wake);
    }
}

// False if the letter should be tried again.
static bool settle(struct alerts *alerts, const struct letter *letter)
{
    struct error error = {};
    const bool sent = webhook_perform(letter->call, &alerts->give_up_us, &error);
    const bool again = !sent && !letter->heartbeat && error.kind == ERROR_WAIT;
    const bool told = letter->heartbeat ? alerts->heartbeat_failing : again && letter->pause_us > 0;
    if (!sent && !told)
        log_write(alerts->log, LOG_LEVEL_WARNING, "%s%s", error.text,
                  again ? "; trying again" : "");
    if (letter->heartbeat)
        alerts->heartbeat_failing = !sent;
    return !again;
}

static void *send_letters(void *context)
{
    struct alerts *alerts = context;
    pthread_mutex_lock(&alerts->lock);
    for (struct letter *letter; (letter = next_letter(alerts));) {
        pthread_mutex_unlock(&alerts->lock);
        const bool settled = settle(alerts, letter);
        pthread_mutex_lock(&alerts->lock);
        if (settled) {
            free_letter(letter);
            continue;
        }
        letter->pause_us = CLAMP(2 * letter->pause_us, FIRST_PAUSE_US, LONGEST_PAUSE_US);
        letter->due_us = g_get_monotonic_time() + letter->pause_us;
        g_queue_insert_sorted(&alerts->letters, letter, compare_due, nullptr);
    }
    pthread_mutex_unlock(&alerts->lock);
    return nullptr;
}

static void post(struct alerts *alerts, struct webhook_call *call, bool heartbeat)
{
    struct letter *letter = g_new(struct letter, 1);
    *letter = (struct letter){call, heartbeat, g_get_monotonic_time(), 0};
    pthread_mutex_lock(&alerts->lock);
    // Heartbeats that queue behind a slow server must not crowd out the alerts.
    for (GList *link = alerts->letters.head; heartbeat && link; link = link->next) {
        if (((const struct letter *)link->data)->heartbeat) {
            free_letter(link->data);
            g_queue_delete_link(&alerts->letters, link);
            break;
        }
    }
    if (alerts->letters.length >= MOST_UNSENT)
        free_letter(g_queue_pop_tail(&alerts->letters));
    g_queue_insert_sorted(&alerts->letters, letter, compare_due, nullptr);
    if (!alerts->started)
        alerts->started = pthread_create(&alerts->sender, nullptr, send_letters, alerts) == 0;
    pthread_cond_signal(&alerts->changed);
    pthread_mutex_unlock(&alerts->lock);
}

void alerts_send(struct alerts *alerts, const struct alert_settings *settings, struct alert alert)
{
    if (settings->webhook)
        post(alerts, webhook_alert(settings, alert), false);
}

void alerts_heartbeat(struct alerts *alerts, const struct alert_settings *settings)
{
    if (settings->heartbeat)
        post(alerts, webhook_heartbeat(settings), true);
}

struct alerts *alerts_new(const struct log *log)
{
    struct alerts *alerts = g_new0(struct alerts, 1);
    alerts->log = log;
    alerts->give_up_us = G_MAXINT64;
    pthread_mutex_init(&alerts->lock, nullptr);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&alerts->changed, &monotonic);
    return alerts;
}

void alerts_free(struct alerts *alerts)
{
    if (!alerts)
        return;
    pthread_mutex_lock(&alerts->lock);
    alerts->closing = true;
    alerts->give_up_us = g_get_monotonic_time() + LAST_CHANCE_US;
    pthread_cond_signal(&alerts->changed);
    pthread_mutex_unlock(&alerts->lock);
    if (alerts->started)
        pthread_join(alerts->sender, nullptr);
    if (alerts->letters.length > 0)
        log_write(alerts->log, LOG_LEVEL_WARNING, "alerts that could not be sent: %u",
                  alerts->letters.length);
    g_queue_clear_full(&alerts->letters, free_letter);
    g_free(alerts);
}

static bool perform_once(struct webhook_call *call, struct error *error)
{
    const atomic_int_least64_t never = G_MAXINT64;
    const bool sent = webhook_perform(call, &never, error);
    webhook_free(call);
    return sent;
}

bool alerts_test(const struct alert_settings *settings, const char *campaign_name,
                 struct error *error)
{
    g_autofree char *title = g_strconcat("Test alert: ", campaign_name, nullptr);
    const struct alert alert = {title, "Alerts from this campaign will arrive like this one.", true,
                                nullptr};
    return (!settings->webhook || perform_once(webhook_alert(settings, alert), error)) &&
           (!settings->heartbeat || perform_once(webhook_heartbeat(settings), error));
}
