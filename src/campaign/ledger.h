// All that a campaign's next choice depends on. It is a function of the record's rows alone, which
// are added here as they are made and again on a resume, so a resume changes no choice.
#ifndef MOTHERLAB_CAMPAIGN_LEDGER_H
#define MOTHERLAB_CAMPAIGN_LEDGER_H

#include "plan.h"

// How long the acts of one kind that gave a result have taken.
struct pace {
    int count;
    double total_s, longest_s;
};

struct ledger {
    const struct campaign *campaign;
    struct record_status status; // its counts and clocks
    GArray *iterations;          // struct record_iteration
    GArray *observations;        // struct observation
    GArray *bodies;              // struct design: one for each body that was tried
    GArray *unbuildable;         // struct design: one for each body that could not be made
    int searched;                // iterations that the search chose
    int build_attempts;
    int builds_settled; // builds and swaps that ended without a rig fault
    struct pace build_pace, trial_pace;
    bool holds_body; // the last build worked, and was of `held`
    struct design held;

    // Of the latest iteration.
    int results; // trials that ended without a rig fault
    bool built;
};

void ledger_init(struct ledger *ledger, const struct campaign *campaign);
void ledger_clear(struct ledger *ledger);

// Adds all of a record's rows.
void ledger_replay(struct ledger *ledger, const struct record *record);

// Its reason must outlast the ledger.
void ledger_add_iteration(struct ledger *ledger, const struct record_iteration *iteration);
// These belong to the latest iteration. One that was interrupted may be added again with its end.
void ledger_add_build(struct ledger *ledger, const struct record_build *build);
void ledger_add_trial(struct ledger *ledger, const struct record_trial *trial);
// Ends the latest iteration without a result, and tells the search to avoid its design.
void ledger_skip(struct ledger *ledger);

// Iterations count from 1. Null if there is no such one; valid until the next is added.
struct record_iteration *ledger_iteration(const struct ledger *ledger, int number);
struct record_iteration *ledger_latest(const struct ledger *ledger);
struct history ledger_history(const struct ledger *ledger);
bool ledger_is_unbuildable(const struct ledger *ledger, const struct design *body);

// What to expect of the next act, by `costs` until one has been measured. The paper strategy's
// clock knows only `costs`.
double ledger_trial_s(const struct ledger *ledger);
// What to keep in hand for one, so as not to overrun the budget.
double ledger_slow_trial_s(const struct ledger *ledger);
double ledger_slow_build_s(const struct ledger *ledger);
// Until the end of that stage.
double ledger_left_s(const struct ledger *ledger, enum record_stage stage);

#endif
