// The adaptive strategy's first trials, which are spread out without a model.
#include <math.h>
#include <stdlib.h>

#include "adaptive.h"

// So many designs for each control parameter and one more, within this share of the budget.
static constexpr double designs_per_axis = 3;
static constexpr double opening_share = 0.2;

// Each is the farthest of this many random designs from all that were tried.
enum { DRAWS = 8 };

bool opening_is_due(const struct turn *turn)
{
    const struct space *space = turn->search->space;
    double axes = 1;
    for (size_t axis = space->morphology_count; axis < space->count; axis++) {
        axes += space->parameters[axis].levels > 1;
    }
    const double trials = turn_trials_in(turn, turn_budget(turn));
    return turn->search->pool->tried->len < fmin(designs_per_axis * axes, opening_share * trials);
}

static double squared_distance(const struct space *space, const struct design *a,
                               const struct design *b)
{
    const double between_categories = 0.5;
    double sum = 0;
    for (size_t axis = 0; axis < space->count; axis++) {
        const struct parameter *parameter = &space->parameters[axis];
        const double share = abs(a->level[axis] - b->level[axis]) / (double)parameter->levels;
        sum += parameter->choices != nullptr && share > 0 ? between_categories : share * share;
    }
    return sum;
}

static double clearance(const struct search *search, const struct design *design)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < search->pool->tried->len; i++) {
        const struct design *other = &pool_tried(search->pool, i)->design;
        nearest = fmin(nearest, squared_distance(search->space, design, other));
    }
    return nearest;
}

bool opening_next(struct search_batch *batch, const struct turn *turn, bool may_build)
{
    const double trial_seconds = turn->situation->trial_seconds;
    const double allowance = turn_body_allowance(turn, 1);
    double widest = -1;
    for (int i = 0; i < DRAWS; i++) {
        struct design design;
        if (!turn_draw_untried(&design, turn, fmin(allowance, trial_seconds)) &&
            !(may_build && turn_draw_untried(&design, turn, allowance))) {
            return false;
        }
        const double distance = clearance(turn->search, &design);
        if (distance > widest) {
            widest = distance;
            *batch = plain_batch(&design, 1, SEARCH_REASON_INITIAL);
        }
    }
    return true;
}
