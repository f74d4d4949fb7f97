#include "confirm.h"

#include <math.h>

// Shares of the whole budget: the most for the leader's trials, and the most that runners-up may
// bring the confirmation to.
static constexpr double leader_share = 0.5;
static constexpr double field_share = 0.15;

// Finalists are taken from this many of the best designs, passing over those that cost too much.
enum { CONTENDERS = 8 };

// Finalists on one body take turns of this share of their trials, so that drift favours none.
enum { TURNS = 10 };

struct finalist {
    struct ranked ranked;
    int done;
};

struct final {
    struct finalist finalists[SEARCH_MOST_FINALISTS];
    size_t count;
    int quota; // of trials for each
    double seconds;
};

size_t confirm_start(const struct pool *pool)
{
    size_t start = pool->observations->len;
    for (size_t i = start; i-- > 0;) {
        const enum search_purpose purpose = pool_observation(pool, i)->purpose;
        if (purpose == SEARCH_PURPOSE_CONFIRM) {
            start = i;
        } else if (purpose != SEARCH_PURPOSE_REFERENCE) {
            break;
        }
    }
    return start;
}

static int fresh_trials(const struct pool *pool, size_t start, const struct tried *tried)
{
    int count = 0;
    for (size_t i = start; i < pool->observations->len; i++) {
        count += pool_tried_by(pool, i) == tried &&
                 pool_observation(pool, i)->purpose == SEARCH_PURPOSE_CONFIRM;
    }
    return count;
}

// What it would cost to get the body in the arena back after a move: as much as the cheapest on
// the shelf, or else a build.
static double seconds_to_return(const struct turn *turn)
{
    double seconds = turn->situation->build_seconds;
    for (size_t i = 0; i < turn->situation->quote_count; i++) {
        if (turn->situation->quotes[i].seconds > 0) {
            seconds = fmin(seconds, turn->situation->quotes[i].seconds);
        }
    }
    return seconds;
}

// What the design's body adds to the final's time.
static double body_seconds(const struct turn *turn, const struct final *final,
                           const struct design *design, bool moving)
{
    const struct space *space = turn->search->space;
    for (size_t i = 0; i < final->count; i++) {
        const struct finalist *other = &final->finalists[i];
        if (other->done < final->quota &&
            design_same_body(space, &other->ranked.tried->design, design)) {
            return 0;
        }
    }
    const double quote = turn_body_seconds(turn, design);
    return moving && quote == 0 ? seconds_to_return(turn) : quote;
}

// Picks the finalists that fit in `seconds`, in the order of the model as it was at `start`. The
// leader is let in for as little as half of its trials.
static struct final plan(const struct turn *turn, const struct model *model, size_t start,
                         bool moving, double seconds)
{
    const double trial_seconds = turn->situation->trial_seconds;
    const int affordable = turn_trials_in(turn, leader_share * turn_budget(turn));
    struct final final = {.quota = MIN(turn->search->settings.confirm, affordable)};
    struct ranked contenders[CONTENDERS];
    const size_t count = model_rank(contenders, CONTENDERS, model, true);
    double field_seconds = 0;
    for (size_t i = 0; i < count && final.count < SEARCH_MOST_FINALISTS; i++) {
        const struct tried *tried = contenders[i].tried;
        const int done = fresh_trials(turn->search->pool, start, tried);
        const int wanted = MAX(final.quota - done, 0);
        const double body = wanted > 0 ? body_seconds(turn, &final, &tried->design, moving) : 0;
        const int fitting = turn_trials_in(turn, seconds - final.seconds - body);
        const double whole = body + final.quota * trial_seconds;
        const bool admitted =
            final.count == 0
                ? isfinite(body) && 2 * fitting >= final.quota
                : fitting >= wanted && field_seconds + whole <= field_share * turn_budget(turn);
        if (done > 0 || admitted) {
            final.finalists[final.count++] = (struct finalist){contenders[i], done};
            final.seconds += fitting > 0 ? body + MIN(wanted, fitting) * trial_seconds : 0;
            field_seconds += whole;
        }
    }
    return final;
}

double confirm_seconds(const struct turn *turn, const struct model *model, bool moving)
{
    if (turn->search->settings.confirm == 0 || !turn->situation->last_stage) {
        return 0;
    }
    return plan(turn, model, turn->search->pool->observations->len, moving, DBL_MAX).seconds;
}

// The cheapest body goes first, and on it the finalist with the fewest trials.
static const struct finalist *whose_turn(const struct turn *turn, const struct final *final)
{
    const struct finalist *next = nullptr;
    double next_seconds = INFINITY;
    for (size_t i = 0; i < final->count; i++) {
        const struct finalist *finalist = &final->finalists[i];
        const double seconds = turn_body_seconds(turn, &finalist->ranked.tried->design);
        if (finalist->done < final->quota &&
            turn_trials_in(turn, turn->situation->seconds_left - seconds) > 0 &&
            (next == nullptr || seconds < next_seconds ||
             (seconds == next_seconds && finalist->done < next->done))) {
            next = finalist;
            next_seconds = seconds;
        }
    }
    return next;
}

bool confirm_next(struct search_batch *batch, const struct turn *turn)
{
    const size_t start = confirm_start(turn->search->pool);
    const struct model *model = search_model(turn->search, start);
    if (model == nullptr || !turn->situation->last_stage) {
        return false;
    }
    const double seconds_left = turn->situation->seconds_left;
    const struct final final = plan(turn, model, start, false, seconds_left);
    const struct finalist *next = whose_turn(turn, &final);
    if (next == nullptr) {
        return false;
    }
    const struct design *design = &next->ranked.tried->design;
    const int fitting = turn_trials_in(turn, seconds_left - turn_body_seconds(turn, design));
    const int wanted = MIN(final.quota - next->done, (final.quota + TURNS - 1) / TURNS);

    struct gp_reference *belief = gp_reference_new(model->gp, design);
    const struct candidate candidate = {true, *design, NAN, belief->mean, belief->variance};
    gp_reference_free(belief);
    *batch = turn_explain(turn, model, &candidate, candidate.mean, MIN(wanted, fitting));
    batch->reason = SEARCH_REASON_CONFIRM;
    return true;
}
