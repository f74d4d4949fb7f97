// A campaign as it is sent to the daemon and kept in its queue:
// {"text": YAML, "file": NAME, "folder": PATH, "set": ["KEY=VALUE", ...]}
// "base64", the file's bytes, may stand in place of "text".
#ifndef MOTHERLAB_DAEMON_SUBMISSION_H
#define MOTHERLAB_DAEMON_SUBMISSION_H

#include "motherlab/campaign/campaign.h"
#include "motherlab/daemon/alerts.h"

struct submission {
    struct document *document;
    struct campaign *campaign;
    struct alert_settings alerts;
};

// Clear it afterwards, whether or not this succeeds.
bool submission_load(struct submission *submission, json_t *json, struct error *error);
void submission_clear(struct submission *submission);

// Refuses a campaign that names a program, or any file but a lab file in the folder `labs`, which
// is absolute or null.
bool submission_check_confined(const struct submission *submission, const char *labs,
                               struct error *error);

#endif
