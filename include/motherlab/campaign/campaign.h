// A campaign: its file, and the loop that asks the search, drives the rig and writes the record.
#ifndef MOTHERLAB_CAMPAIGN_CAMPAIGN_H
#define MOTHERLAB_CAMPAIGN_CAMPAIGN_H

#include "motherlab/base/document.h"
#include "motherlab/base/settings.h"
#include "motherlab/rig/rig.h"

struct campaign;

// Every key of a campaign file.
extern const struct setting campaign_settings[];

// Validates the document, which must outlast the campaign. It opens no other file: the lab file
// and earlier records are read by campaign_run. Errors are ERROR_INPUT.
struct campaign *campaign_load(struct document *document, struct error *error);
void campaign_free(struct campaign *campaign);

const char *campaign_name(const struct campaign *campaign);
enum rig_kind campaign_rig_kind(const struct campaign *campaign);
// Absolute, or null unless the rig is a lab.
const char *campaign_lab_path(const struct campaign *campaign);
// That file with `rig.set` applied, to document_free.
struct document *campaign_load_lab(const struct campaign *campaign, struct error *error);
// Whether it names a program, an earlier record, or changes to its lab file: all that a campaign
// from an untrusted sender may not do. The error points at the first such key.
bool campaign_check_confined(const struct campaign *campaign, struct error *error);

enum campaign_step {
    CAMPAIGN_STARTED, // the record exists and the rig is open
    CAMPAIGN_BUILT,   // or tried to
    CAMPAIGN_TRIED,   // any attempt, whatever its outcome
    CAMPAIGN_ITERATED,
    CAMPAIGN_STALLED, // the rig or the disk keeps failing, and the campaign waits to try again
};

// Valid during the call only. What it describes has been committed to the record.
struct campaign_progress {
    enum campaign_step step;
    struct rig *rig;   // await slow work, such as a report, with loop_work(rig->loop, ...)
    const char *fault; // what went wrong in this step, or null
    int iteration, builds, trials, attempts;
    double used_s, budget_s;
    const char *best; // the best design so far and its fitness, for people; or null
};

// All are optional, run on the campaign's thread, and must return promptly.
struct campaign_hooks {
    void (*progress)(void *context, const struct campaign_progress *progress);
    // Called from the rig's loop about five times a real second, whatever the campaign is doing,
    // so it must not wait. Feed a watchdog here, and publish rig_status and rig_snapshot.
    void (*pulse)(void *context, struct rig *rig);
    // Asked between trials, and five times a second while it is true. The rig is parked meanwhile.
    bool (*paused)(void *context);
    // A person is needed. `asked` is called once, with the rig parked; then `answer` five times a
    // second until it returns text, which the campaign frees with g_free. Without `answer`,
    // campaign_run ends with an ERROR_PERSON.
    void (*asked)(void *context, const struct rig_request *request);
    char *(*answer)(void *context);
    void *context;
};

struct campaign_options {
    const char *folder; // the campaign's DIR; made if it is missing
    struct rig_opener opener;
    struct campaign_hooks hooks;
    const char *answer;  // a person's answer to the request that ended the last run, or null
    bool simulated_only; // refuse a lab that has no twin
    bool repeatable;     // the caller would start afresh after a power cut, so no commit waits
    const struct stop *stop;
    const struct log *log;
};

// Starts or resumes the campaign, and returns true once it has finished. However it ends, the rig
// is parked and closed. ERROR_INTERRUPTED after a stop, ERROR_PERSON as above, and ERROR_INPUT if
// the folder holds a different campaign or is in use.
bool campaign_run(const struct campaign *campaign, const struct campaign_options *options,
                  struct error *error);

#endif
