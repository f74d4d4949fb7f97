// Messages to the operator's phone, and the heartbeat whose absence reveals a dead PC.
//
// A thread sends them, so nothing here waits for the network. A webhook's URL is as secret as its
// token: neither appears in a log, an error or a record.
#ifndef MOTHERLAB_DAEMON_ALERTS_H
#define MOTHERLAB_DAEMON_ALERTS_H

#include <glib.h>

#include "motherlab/base/log.h"
#include "motherlab/base/settings.h"

enum alert_form { ALERT_FORM_NTFY, ALERT_FORM_SLACK };

struct alert_settings {
    const char *webhook, *token, *heartbeat; // each may be null
    enum alert_form form;
    double heartbeat_interval_s, stall_s;
};

struct alert {
    const char *title, *text;
    bool urgent;
    GBytes *photo; // a JPEG picture, or null
};

struct alerts;

extern const struct setting alert_settings[];

// Reads the `alerts:` section of a campaign file, if it has one.
bool alert_settings_read(struct alert_settings *settings, const struct document *campaign_file,
                         struct error *error);

struct alerts *alerts_new(const struct log *log);
// Goes on trying what is unsent for a few seconds.
void alerts_free(struct alerts *alerts);

// Retried with growing pauses until it is accepted or refused. Does nothing without a webhook.
void alerts_send(struct alerts *alerts, const struct alert_settings *settings, struct alert alert);
// Tried once, as the next one will follow. Does nothing without a heartbeat URL.
void alerts_heartbeat(struct alerts *alerts, const struct alert_settings *settings);

// Sends a test alert and a heartbeat, where each is set, and waits for the answers.
bool alerts_test(const struct alert_settings *settings, const char *campaign_name,
                 struct error *error);

#endif
