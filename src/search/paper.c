// The strategies that give each design one batch of a fixed size: that of Rosendo et al. (2017),
// its random control, and a list.
#include <math.h>

#include "strategy.h"

enum { RANDOM_STARTS = 5 };

// Up to this many designs are scanned exactly. Climbing with this effort keeps to about the time of
// such a scan.
static constexpr double most_scanned = 500000;
enum { CLIMB_SAMPLES = 4096, CLIMBERS = 16, CLIMB_STARTS = 8 };

static double body_allowance(const struct turn *turn)
{
    return turn_body_allowance(turn, turn->search->settings.trials);
}

static enum search_status draw_batch(struct search_batch *batch, const struct turn *turn,
                                     enum search_reason reason)
{
    struct design design;
    if (turn_draw_untried(&design, turn, body_allowance(turn))) {
        *batch = plain_batch(&design, turn->search->settings.trials, reason);
        return SEARCH_CONTINUE;
    }
    return turn_draw_untried(&design, turn, DBL_MAX) ? SEARCH_SPENT : SEARCH_EXHAUSTED;
}

enum search_status random_next(struct search_batch *batch, const struct turn *turn)
{
    return draw_batch(batch, turn, SEARCH_REASON_RANDOM);
}

enum search_status list_next(struct search_batch *batch, const struct turn *turn)
{
    const struct search_settings *settings = &turn->search->settings;
    const size_t index = (size_t)turn->situation->iteration;
    if (index >= settings->design_count) {
        return SEARCH_EXHAUSTED;
    }
    *batch = plain_batch(&settings->designs[index], settings->trials, SEARCH_REASON_LISTED);
    return turn_body_seconds(turn, &batch->design) <= body_allowance(turn) ? SEARCH_CONTINUE
                                                                           : SEARCH_SPENT;
}

static double rule_out(const void *context, const struct design *design)
{
    const struct turn *turn = context;
    const struct tried *tried = pool_find(turn->search->pool, design);
    const bool repeat = tried != nullptr && tried->own_trials > 0;
    return repeat || turn_body_seconds(turn, design) > body_allowance(turn) ? INFINITY : 0;
}

static struct candidate maximize(const struct turn *turn, const struct model *model,
                                 const struct objective *objective)
{
    if (objective_size(objective) <= most_scanned) {
        return maximize_by_scan(objective);
    }
    struct ranked ranking[CLIMB_STARTS];
    struct design starts[CLIMB_STARTS];
    const size_t count = model_rank(ranking, CLIMB_STARTS, model, false);
    for (size_t i = 0; i < count; i++) {
        starts[i] = ranking[i].tried->design;
    }
    return maximize_by_climbing(objective, &(struct climb_plan){.starts = starts,
                                                                .start_count = count,
                                                                .samples = CLIMB_SAMPLES,
                                                                .climbers = CLIMBERS,
                                                                .rng = turn->rng});
}

static struct candidate best_within_reach(const struct turn *turn, const struct model *model,
                                          double incumbent)
{
    const struct search_situation *situation = turn->situation;
    struct objective objective = turn_objective(turn, model, incumbent);
    objective.penalty = rule_out;
    objective.context = turn;
    objective.ceilings = model->ceilings;
    if (situation->build_seconds <= body_allowance(turn)) {
        return maximize(turn, model, &objective);
    }
    struct candidate best = {};
    for (size_t i = 0; i < situation->quote_count; i++) {
        objective.body = &situation->quotes[i].body;
        const struct candidate candidate = maximize(turn, model, &objective);
        if (candidate.found && (!best.found || candidate.score > best.score)) {
            best = candidate;
        }
    }
    return best;
}

enum search_status paper_next(struct search_batch *batch, const struct turn *turn)
{
    struct search *search = turn->search;
    const enum search_status status = draw_batch(batch, turn, SEARCH_REASON_INITIAL);
    if (status != SEARCH_CONTINUE || search->pool->tried->len < RANDOM_STARTS) {
        return status;
    }
    const struct model *model = search_model(search, search->pool->observations->len);
    struct ranked incumbent;
    if (model != nullptr && model_rank(&incumbent, 1, model, false) > 0) {
        const struct candidate best = best_within_reach(turn, model, incumbent.mean);
        if (best.found) {
            *batch = turn_explain(turn, model, &best, incumbent.mean, search->settings.trials);
        }
    }
    return status;
}
