#include <limits.h>
#include <math.h>

#include "strategy.h"

// In trials. A budget that is an exact multiple of the costs must fit, however it was summed.
static constexpr double rounding = 1e-8;

static const struct body_quote *find_quote(const struct turn *turn, const struct design *design)
{
    const struct search_situation *situation = turn->situation;
    for (size_t i = 0; i < situation->quote_count; i++) {
        if (design_same_body(turn->search->space, &situation->quotes[i].body, design)) {
            return &situation->quotes[i];
        }
    }
    return nullptr;
}

double turn_body_seconds(const struct turn *turn, const struct design *design)
{
    const struct body_quote *quote = find_quote(turn, design);
    return quote != nullptr ? quote->seconds : turn->situation->build_seconds;
}

bool turn_body_rests(const struct turn *turn, const struct design *design)
{
    const struct body_quote *quote = find_quote(turn, design);
    return quote != nullptr && quote->resting;
}

double turn_body_allowance(const struct turn *turn, int trials)
{
    return turn->situation->seconds_left - (trials - rounding) * turn->situation->trial_seconds;
}

double turn_budget(const struct turn *turn)
{
    return turn->situation->seconds_spent + turn->situation->seconds_left;
}

int turn_trials_in(const struct turn *turn, double seconds)
{
    const double trials = seconds / turn->situation->trial_seconds + rounding;
    return trials >= 1 ? (int)fmin(trials, INT_MAX / 2.0) : 0;
}

static bool is_open(const struct turn *turn, const struct design *design, double body_seconds)
{
    const struct tried *tried = pool_find(turn->search->pool, design);
    return (tried == nullptr || tried->own_trials == 0) &&
           turn_body_seconds(turn, design) <= body_seconds;
}

// Walks on from `design` to the first open one, staying on its body if asked to. The walk is short,
// as all that it passes are tried or quoted.
static bool walk_to_open(struct design *design, const struct turn *turn, double body_seconds,
                         bool hold_body)
{
    const struct space *space = turn->search->space;
    const struct design start = *design;
    while (!is_open(turn, design, body_seconds)) {
        space_next_design(design, space);
        if (hold_body) {
            *design = design_on_body(space, design, &start);
        }
        if (design_equal(design, &start)) {
            return false;
        }
    }
    return true;
}

// A random start that is open if a few draws can find one, as walking favours some designs.
static struct design draw(const struct turn *turn, const struct design *body, double body_seconds)
{
    const int most_draws = 64;
    const struct space *space = turn->search->space;
    for (int draws = 1;; draws++) {
        struct design design = space_random_design(space, turn->rng);
        if (body != nullptr) {
            design = design_on_body(space, &design, body);
        }
        if (draws == most_draws || is_open(turn, &design, body_seconds)) {
            return design;
        }
    }
}

bool turn_draw_untried(struct design *design, const struct turn *turn, double body_seconds)
{
    const struct search_situation *situation = turn->situation;
    if (situation->build_seconds <= body_seconds) {
        *design = draw(turn, nullptr, body_seconds);
        return walk_to_open(design, turn, body_seconds, false);
    }
    const size_t count = situation->quote_count;
    const size_t first = count > 0 ? gsl_rng_uniform_int(turn->rng, count) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct body_quote *quote = &situation->quotes[(first + i) % count];
        if (quote->seconds <= body_seconds) {
            *design = draw(turn, &quote->body, body_seconds);
            if (walk_to_open(design, turn, body_seconds, true)) {
                return true;
            }
        }
    }
    return false;
}

struct objective turn_objective(const struct turn *turn, const struct model *model,
                                double incumbent)
{
    const struct search_settings *settings = &turn->search->settings;
    const double margin = settings->maximize ? settings->xi : -settings->xi;
    return (struct objective){
        .space = turn->search->space,
        .gp = model->gp,
        .acquisition = settings->acquisition,
        .threshold = scale_value(&model->scale, scale_fitness(&model->scale, incumbent) + margin),
        .optimism = 1,
    };
}

// A design exploits if the model expects it within one deviation of the best so far, and otherwise
// owes its place to the model's doubt.
static enum search_reason reason_for(const struct turn *turn, const struct candidate *candidate,
                                     double incumbent)
{
    const struct tried *tried = pool_find(turn->search->pool, &candidate->design);
    if (tried != nullptr && tried->own_trials > 0) {
        return SEARCH_REASON_REPEAT;
    }
    return candidate->mean + sqrt(candidate->variance) >= incumbent ? SEARCH_REASON_EXPLOIT
                                                                    : SEARCH_REASON_EXPLORE;
}

struct search_batch turn_explain(const struct turn *turn, const struct model *model,
                                 const struct candidate *candidate, double incumbent, int trials)
{
    return (struct search_batch){
        .design = candidate->design,
        .trials = trials,
        .reason = reason_for(turn, candidate, incumbent),
        .predicted_mean = scale_fitness(&model->scale, candidate->mean),
        .predicted_sd = scale_fitness_sd(&model->scale, candidate->mean, sqrt(candidate->variance)),
        .log_acquisition = candidate->score,
        .jitter = model->gp->jitter,
    };
}

struct search_batch plain_batch(const struct design *design, int trials, enum search_reason reason)
{
    return (struct search_batch){*design, trials, reason, NAN, NAN, NAN, 0};
}
