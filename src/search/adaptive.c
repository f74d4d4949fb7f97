// The adaptive strategy: a few trials at a time where they teach most, on the body in the arena
// until another is worth its cost, and at the end the confirmation of the finalists.
#include "adaptive.h"

#include <math.h>

#include "confirm.h"
#include "lookahead.h"

// One step of look-ahead undervalues doubt that later trials could use, so deviations are
// multiplied by an optimism that falls as the budget is spent.
static constexpr double first_optimism = 2;
static constexpr double last_optimism = 1.2;

// A design is valued as if it were to get this many trials.
enum { HORIZON = 8 };

// A body stays for trials worth this share of the cheapest move, up to a limit. Any fresh body
// looks better than one that has had a few trials, and moving on each such look wastes the budget.
static constexpr double stay_share = 0.7;
enum { LONGEST_FORCED_STAY = 18 };

// Searching the other bodies takes most of a decision's time, so where a move costs more trials
// than this, it is done only once in so many decisions.
enum { LOOK_INTERVAL = 4 };

// A batch has enough trials for their mean's variance to be within this many times the model's own
// there. It has no more than FIRST_BATCH, and one more for every BATCH_GROWTH trials so far.
static constexpr double useful_noise = 3.3;
enum { FIRST_BATCH = 2, BATCH_GROWTH = 200 };

static const struct design *find_home(const struct search_situation *situation)
{
    for (size_t i = 0; i < situation->quote_count; i++) {
        if (situation->quotes[i].seconds == 0) {
            return &situation->quotes[i].body;
        }
    }
    return nullptr;
}

static struct outlook survey(const struct turn *turn, const struct model *model)
{
    const struct search_situation *situation = turn->situation;
    struct outlook outlook = {
        .turn = turn,
        .model = model,
        .home = find_home(situation),
        .seconds_at_home = situation->seconds_left - confirm_seconds(turn, model, false),
        .seconds_away = situation->seconds_left - confirm_seconds(turn, model, true),
        .progress = situation->seconds_spent / turn_budget(turn),
    };
    outlook.leader_count = model_rank(outlook.leaders, LEADERS, model, false);
    return outlook;
}

// Trials since the home body came into the arena.
static int stay_length(const struct outlook *outlook)
{
    const struct pool *pool = outlook->turn->search->pool;
    int stay = 0;
    for (size_t i = pool->observations->len; i-- > 0; stay++) {
        const struct observation *observation = pool_observation(pool, i);
        if (observation->purpose == SEARCH_PURPOSE_EARLIER ||
            !outlook_is_home(outlook, &observation->design)) {
            break;
        }
    }
    return stay;
}

static bool time_to_look_away(const struct outlook *outlook)
{
    const struct search_situation *situation = outlook->turn->situation;
    double seconds = situation->build_seconds;
    for (size_t i = 0; i < situation->quote_count; i++) {
        if (!outlook_is_home(outlook, &situation->quotes[i].body)) {
            seconds = fmin(seconds, situation->quotes[i].seconds);
        }
    }
    const double cost = seconds / situation->trial_seconds;
    return space_body_count(outlook->turn->search->space) > 1 && seconds < outlook->seconds_away &&
           stay_length(outlook) >= fmin(stay_share * cost, LONGEST_FORCED_STAY) &&
           (cost <= LOOK_INTERVAL || situation->iteration % LOOK_INTERVAL == 0);
}

static struct candidate best_of(const struct shortlist *shortlist, const struct outlook *outlook,
                                const struct objective *objective, double margin, bool away)
{
    struct lookahead *lookahead =
        lookahead_new(objective->gp, shortlist->designs, shortlist->count);
    struct candidate best = {};
    for (size_t i = 0; i < shortlist->count; i++) {
        const struct design *design = &shortlist->designs[i];
        const double penalty =
            away || outlook_is_home(outlook, design) ? outlook_penalty(outlook, design) : INFINITY;
        if (isinf(penalty)) {
            continue;
        }
        const double score = lookahead_log_acquisition(lookahead, i, objective, margin) - penalty;
        if (!best.found || score > best.score) {
            best = (struct candidate){true, *design, score, lookahead->block->mean[i],
                                      lookahead->block->variance[i]};
        }
    }
    lookahead_free(lookahead);
    return best;
}

static struct candidate choose(const struct outlook *outlook, double incumbent, bool away)
{
    const struct turn *turn = outlook->turn;
    const struct model *model = outlook->model;
    struct gp_reference *leader = gp_reference_new(model->gp, &outlook->leaders[0].tried->design);
    struct objective objective = turn_objective(turn, model, incumbent);
    objective.optimism = first_optimism + (last_optimism - first_optimism) * outlook->progress;
    objective.reference = leader;
    objective.noise =
        model->fit.noise / CLAMP(turn_trials_in(turn, outlook->seconds_at_home), 1, HORIZON);

    struct shortlist shortlist;
    shortlist_draw(&shortlist, outlook, &objective, away);
    const double margin = fmax(objective.threshold - incumbent, 0);
    const struct candidate best = best_of(&shortlist, outlook, &objective, margin, away);
    gp_reference_free(leader);
    return best;
}

static int batch_size(const struct outlook *outlook, const struct candidate *candidate)
{
    const double wanted = ceil(outlook->model->fit.noise / (useful_noise * candidate->variance));
    const int most =
        FIRST_BATCH + (int)outlook->turn->search->pool->observations->len / BATCH_GROWTH;
    return (int)fmin(wanted, MIN(most, outlook_trials_for(outlook, &candidate->design)));
}

static bool search_on(struct search_batch *batch, const struct turn *turn, bool confirmed)
{
    const struct pool *pool = turn->search->pool;
    if (!confirmed && opening_is_due(turn) && opening_next(batch, turn, pool->tried->len < 2)) {
        return true;
    }
    const struct model *model = search_model(turn->search, pool->observations->len);
    if (model == nullptr) {
        return opening_next(batch, turn, true);
    }
    const struct outlook outlook = survey(turn, model);
    // Searching on spoils a confirmation, so it takes a budget that has grown well past another.
    // That holds too when the finalists' children are lost, and no time is set aside for them.
    const double seconds_left = turn->situation->seconds_left;
    if (confirmed && (outlook.seconds_at_home < seconds_left / 2 ||
                      turn_trials_in(turn, seconds_left) < 2 * turn->search->settings.confirm)) {
        return false;
    }
    struct ranked own = {.mean = fmin(model->gp->mean, outlook.leaders[0].mean)};
    model_rank(&own, 1, model, true);
    const bool away = outlook.home == nullptr || time_to_look_away(&outlook);
    struct candidate best = choose(&outlook, own.mean, away);
    if (!best.found && !away) {
        best = choose(&outlook, own.mean, true);
    }
    if (best.found) {
        *batch = turn_explain(turn, model, &best, own.mean, batch_size(&outlook, &best));
    }
    return best.found;
}

enum search_status adaptive_next(struct search_batch *batch, const struct turn *turn)
{
    const struct pool *pool = turn->search->pool;
    if (confirm_start(pool) < pool->observations->len) {
        return confirm_next(batch, turn) || search_on(batch, turn, true) ? SEARCH_CONTINUE
                                                                         : SEARCH_EXHAUSTED;
    }
    return search_on(batch, turn, false) || confirm_next(batch, turn) ? SEARCH_CONTINUE
                                                                      : SEARCH_SPENT;
}
