// The search: observations in, the next batch out.
//
// Every answer is a function of the settings and the arguments alone, so a resumed campaign makes
// the choices of an unbroken one. The caller keeps the clock and the stages of the mode, and says
// what each body costs on that clock. The search chooses what fits, confirmation included.
#ifndef MOTHERLAB_SEARCH_SEARCH_H
#define MOTHERLAB_SEARCH_SEARCH_H

#include "motherlab/search/space.h"

enum search_strategy { SEARCH_ADAPTIVE, SEARCH_PAPER, SEARCH_RANDOM, SEARCH_LIST };
enum search_acquisition { SEARCH_EI, SEARCH_PI };

enum { SEARCH_MOST_FINALISTS = 3 };

struct search_settings {
    enum search_strategy strategy;
    enum search_acquisition acquisition;
    uint64_t seed;
    bool maximize;
    double xi;                    // the margin of improvement, in the fitness's units
    int trials;                   // the batch size of paper, random and list
    int confirm;                  // adaptive: fresh trials of each finalist; 0 for none
    const struct design *designs; // list: what to run, in order
    size_t design_count;
};

enum search_purpose {
    SEARCH_PURPOSE_SEARCH,
    SEARCH_PURPOSE_CONFIRM,
    SEARCH_PURPOSE_REFERENCE, // a retest that the caller put in; it may fall amid confirmation
    SEARCH_PURPOSE_EARLIER,   // from another campaign: informs the model, and is never recommended
};

// One trial that ended ok or in a design failure. Rig faults are left out.
struct observation {
    struct design design;
    enum search_purpose purpose;
    int iteration;  // the caller's own; the search does not read it
    bool failed;    // a design failure
    double fitness; // in the user's units and direction; not finite for an unscored failure
};

// Oldest first, with those of earlier campaigns before the rest.
struct history {
    const struct observation *observations;
    size_t count;
};

// Seconds until a body can be tried: 0 if it is in the arena, INFINITY if it cannot be had.
struct body_quote {
    struct design body; // its control levels are ignored
    double seconds;
    bool resting; // adaptive: what is left of it is kept for confirmation
};

struct search_situation {
    int iteration;        // how many batches were chosen before this one, inherited ones included
    double seconds_spent; // by the whole campaign so far
    double seconds_left;  // in this stage
    bool last_stage;      // the campaign ends with this stage, so confirmation belongs in it
    double trial_seconds;
    double build_seconds; // for any body without a quote; INFINITY holds the search to the quoted
    const struct body_quote *quotes;
    size_t quote_count;
};

// Why a batch was chosen.
enum search_reason {
    SEARCH_REASON_INITIAL, // before there is a model
    SEARCH_REASON_EXPLORE, // mostly because the model is unsure of it
    SEARCH_REASON_EXPLOIT, // mostly because the model expects much of it
    SEARCH_REASON_REPEAT,  // a deliberate replication of a design already tried
    SEARCH_REASON_CONFIRM, // fresh trials of a finalist: record them as SEARCH_PURPOSE_CONFIRM
    SEARCH_REASON_RANDOM,
    SEARCH_REASON_LISTED,
};

struct search_batch {
    struct design design;
    int trials;
    enum search_reason reason;
    // The model's view before the batch, in the fitness's units; NAN where no model chose it.
    double predicted_mean, predicted_sd, log_acquisition;
    double jitter; // what had to be added to the covariance's diagonal; worth logging if not 0
};

enum search_status {
    SEARCH_CONTINUE,  // run the batch; its quote and trials fit in `seconds_left`
    SEARCH_SPENT,     // nothing worth running fits in the time left
    SEARCH_EXHAUSTED, // the list or the confirmation is done, or every design within reach is tried
};

struct search_best {
    struct design design;   // one that has succeeded in this campaign
    double mean, low, high; // with a 95% interval, in the fitness's units
    int trials;             // how many trials those figures rest on
    bool confirmed;         // they come from fresh trials alone
};

// The model over two parameters, with the others held at one design's levels.
struct search_slice {
    size_t row_parameter, column_parameter; // may be the same, for a single row
    size_t rows, columns;
    double *mean, *sd; // row-major, in the fitness's units
};

struct search;

// `space` and `settings->designs` must outlast the search. One search serves one thread at a time;
// all it keeps between calls is work that it need not repeat.
struct search *search_new(const struct space *space, const struct search_settings *settings);
void search_free(struct search *search);

// Fills `batch` if the status is SEARCH_CONTINUE.
enum search_status search_next(struct search_batch *batch, struct search *search,
                               const struct history *history,
                               const struct search_situation *situation);

// The design to recommend now. False if no trial has succeeded.
bool search_recommend(struct search_best *best, struct search *search,
                      const struct history *history);

// Null if no trial has been scored.
struct search_slice *search_slice_new(struct search *search, const struct history *history,
                                      const struct design *through, size_t row_parameter,
                                      size_t column_parameter);
void search_slice_free(struct search_slice *slice);

// One lower-case word, such as "explore".
const char *search_reason_name(enum search_reason reason);

#endif
