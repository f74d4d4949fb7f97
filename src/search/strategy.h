// What the strategies share.
#ifndef MOTHERLAB_SEARCH_STRATEGY_H
#define MOTHERLAB_SEARCH_STRATEGY_H

#include "maximize.h"
#include "model.h"

struct search {
    const struct space *space;
    struct search_settings settings;
    struct pool *pool;
    struct model *model;
};

// Brings the pool up to date with the history.
void search_observe(struct search *search, const struct history *history);

// The model of the pool's first `count` observations, valid until the next call; null if they
// tell nothing.
const struct model *search_model(struct search *search, size_t count);

// One call for the next batch.
struct turn {
    struct search *search;
    const struct search_situation *situation;
    gsl_rng *rng; // of this iteration alone
};

enum search_status paper_next(struct search_batch *batch, const struct turn *turn);
enum search_status random_next(struct search_batch *batch, const struct turn *turn);
enum search_status list_next(struct search_batch *batch, const struct turn *turn);
enum search_status adaptive_next(struct search_batch *batch, const struct turn *turn);

// Seconds until the design's body can be tried.
double turn_body_seconds(const struct turn *turn, const struct design *design);
bool turn_body_rests(const struct turn *turn, const struct design *design);

// The most that a body may cost if so many trials are to follow.
double turn_body_allowance(const struct turn *turn, int trials);

// Seconds from the campaign's start to this stage's end.
double turn_budget(const struct turn *turn);

// How many trials fit in so many seconds.
int turn_trials_in(const struct turn *turn, double seconds);

// A random design that this campaign has not tried, on a body that costs at most `body_seconds`.
bool turn_draw_untried(struct design *design, const struct turn *turn, double body_seconds);

// The objective for the user's acquisition and margin, improving on the value `incumbent`.
struct objective turn_objective(const struct turn *turn, const struct model *model,
                                double incumbent);

// The batch for a candidate, with the model's reasons for it.
struct search_batch turn_explain(const struct turn *turn, const struct model *model,
                                 const struct candidate *candidate, double incumbent, int trials);

// A batch that no model chose.
struct search_batch plain_batch(const struct design *design, int trials, enum search_reason reason);

#endif
