// What each design would cost the adaptive strategy.
#include <math.h>

#include "adaptive.h"

// A body's cost is spread over the trials of a usual stay, or over those that would be left.
static constexpr double usual_stay = 25;

// A body replaces another only if trials can follow for this share of its cost.
static constexpr double shortest_stay = 0.6;

// In this share of the budget, bodies of a category not yet seen have this advantage in the log
// acquisition. One design's acquisition undervalues them, as all of their controls are unknown.
static constexpr double novelty_until = 0.4;
static constexpr double novelty = 1.5;

bool outlook_is_home(const struct outlook *outlook, const struct design *design)
{
    return outlook->home != nullptr &&
           design_same_body(outlook->turn->search->space, outlook->home, design);
}

int outlook_trials_for(const struct outlook *outlook, const struct design *design)
{
    return turn_trials_in(outlook->turn,
                          outlook_is_home(outlook, design)
                              ? outlook->seconds_at_home
                              : outlook->seconds_away - turn_body_seconds(outlook->turn, design));
}

static bool has_untried_category(const struct search *search, const struct design *design)
{
    for (size_t axis = 0; axis < search->space->morphology_count; axis++) {
        bool seen = search->space->parameters[axis].choices == nullptr;
        for (size_t i = 0; !seen && i < search->pool->tried->len; i++) {
            seen = pool_tried(search->pool, i)->design.level[axis] == design->level[axis];
        }
        if (!seen) {
            return true;
        }
    }
    return false;
}

double outlook_penalty(const struct outlook *outlook, const struct design *design)
{
    const struct turn *turn = outlook->turn;
    const double cost = turn_body_seconds(turn, design) / turn->situation->trial_seconds;
    const double trials = outlook_trials_for(outlook, design);
    const struct tried *tried = pool_find(turn->search->pool, design);
    const double wanted = outlook->home != nullptr ? fmin(shortest_stay * cost, usual_stay) : 0;
    if (trials < fmax(1, wanted) || turn_body_rests(turn, design) ||
        (tried != nullptr && tried->failures == tried->trials)) {
        return INFINITY;
    }
    const bool novel =
        outlook->progress < novelty_until && has_untried_category(turn->search, design);
    return log1p(cost / fmin(usual_stay, trials)) + (novel ? 0 : novelty);
}
