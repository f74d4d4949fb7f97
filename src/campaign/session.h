// One process's turn at a campaign, from opening the rig to parking it.
#ifndef MOTHERLAB_CAMPAIGN_SESSION_H
#define MOTHERLAB_CAMPAIGN_SESSION_H

#include "ledger.h"
#include "motherlab/record/writer.h"
#include "open_rig.h"

struct batteries {
    bool read;            // by this process
    double reading_due_s; // on the budget's clock
    double shortfall_s;   // how long before the end of the budget the campaign must be over
};

struct session {
    const struct campaign *campaign;
    const struct campaign_options *options;
    struct record_writer *writer;
    struct record *past; // what the session began with
    struct record_identity identity;
    struct ledger ledger;
    struct search *search;
    struct open_rig open;
    struct rig *rig;

    // journal.c
    GArray *events; // struct record_event, not yet committed
    bool iteration_changed;
    double counted_until_s; // on the loop's clock, for the elapsed time
    char *best_text;
    int pulses, pulses_at_landscape;

    // choice.c
    bool narrowed; // the record has been told that cubes have run out

    struct batteries batteries;

    // recovery.c
    int faults;      // in a row
    double waited_s; // for them to clear
};

static constexpr double session_pulse_s = 0.2;

// journal.c

// Adds an event to the next commit, and takes over the photo.
void journal_note(struct session *session, enum record_event_kind kind, const char *text,
                  double seconds, GBytes *photo);
// Brings the elapsed time up to the loop's clock. An act that has just ended took at least
// `act_s`, which may be more than has passed on that clock.
void journal_count_time(struct session *session, double act_s);
// Commits the change's rows with the status, the notes and the latest iteration. It waits for as
// long as the disk is full.
bool journal_commit(struct session *session, struct record_change change, struct error *error);
bool journal_set_state(struct session *session, enum record_state state, const char *reason,
                       struct error *error);
void journal_set_best(struct session *session, const struct record_best *best);
void journal_report(struct session *session, enum campaign_step step, const char *fault);
void journal_clear(struct session *session);

// recovery.c

// Lets a pulse's worth of real time pass, while a simulated clock stands still.
void recovery_idle(struct session *session);
void recovery_park(struct session *session);
// Between acts: fails if the stop was requested, and holds while the campaign is paused.
bool recovery_checkpoint(struct session *session, struct error *error);
// Does what the rig fault in `error` calls for. True if the campaign can go on.
bool recovery_handle(struct session *session, struct error *error);
bool recovery_take_answer(struct session *session, const char *answer, double waited_s,
                          struct error *error);

// choice.c

enum choice {
    CHOICE_MADE,
    CHOICE_BUDGET_SPENT,
    CHOICE_NOTHING_LEFT,
    CHOICE_OUT_OF_STOCK,
    CHOICE_OUT_OF_CHARGE,
};

// The iteration's `quotes` are the caller's to free.
enum choice choice_next(struct record_iteration *iteration, struct session *session);
// The rig time until that design can be tried: INFINITY if the search must do without it.
double choice_body_s(const struct session *session, const struct design *design,
                     enum record_stage stage);

// batteries.c

// Reads them all, if that is due.
void batteries_read(struct session *session);
// Until the end of that stage, which comes sooner if they will not last the budget.
double batteries_left_s(const struct session *session, enum record_stage stage);
// Whether searching on with that body would leave its child too little charge to be confirmed.
bool batteries_need_rest(const struct session *session, const struct design *body);

// trust.c

// Each fills in the design, purpose and trials of an iteration if one of its kind is due.
bool trust_retest(struct record_iteration *iteration, const struct session *session);
bool trust_rebuild(struct record_iteration *iteration, const struct session *session);
// What the search must leave for rebuilding finalists.
double trust_reserved_s(const struct session *session);
bool trust_reserves_cubes(const struct session *session);

// iteration.c

// Runs the latest iteration from wherever it stands to its end.
bool iteration_run(struct session *session, struct error *error);
void iteration_renew_best(struct session *session);

// landscape.c

// Commits the model's slices through the best design.
bool landscape_commit(struct session *session, struct error *error);

#endif
