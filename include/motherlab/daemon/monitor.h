// Keeps the operator informed of one campaign: alerts on a request, a stall and the end, the
// heartbeat, and a report that is at most a minute old. Call it from the campaign's hooks.
#ifndef MOTHERLAB_DAEMON_MONITOR_H
#define MOTHERLAB_DAEMON_MONITOR_H

#include "motherlab/campaign/campaign.h"
#include "motherlab/daemon/alerts.h"

struct monitor;

// All of it must outlast the monitor.
struct monitor_options {
    const char *name;
    const char *report_folder; // the campaign's DIR, or null for no report
    const struct alert_settings *settings;
    struct alerts *alerts;
    const struct log *log;
};

struct monitor *monitor_new(struct monitor_options options);

void monitor_progress(struct monitor *monitor, const struct campaign_progress *progress);
// `held` says that the campaign is paused or waits for a person, which is no stall.
void monitor_pulse(struct monitor *monitor, const struct rig *rig, bool held);
void monitor_asked(struct monitor *monitor, const struct rig_request *request);

// Tells how the campaign ended (null if it finished), writes the last report, and frees the
// monitor.
void monitor_end(struct monitor *monitor, const struct error *failure);

#endif
