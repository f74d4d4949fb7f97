// The design to report, and what can honestly be said of its mean.
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "confirm.h"

static constexpr double tail = 0.025; // on each side of a 95% interval

// A confirmation that was cut off before this many trials says less than the model does.
enum { FEWEST_FRESH = 5 };

// Allowing for more rivals than this would widen the interval by more than half.
enum { MOST_RIVALS = 10 };

struct summary {
    int scored, unscored, successes;
    double mean, error; // `error` is the mean's standard error
};

// This campaign's trials of a design, from observation `start` on.
static struct summary summarize(const struct search *search, const struct tried *tried,
                                size_t start, bool fresh)
{
    const struct pool *pool = search->pool;
    g_autofree double *values = g_new(double, (size_t)tried->trials);
    struct summary summary = {};
    for (size_t i = start; i < pool->observations->len; i++) {
        const struct observation *trial = pool_observation(pool, i);
        if (pool_tried_by(pool, i) != tried || trial->purpose == SEARCH_PURPOSE_EARLIER ||
            (fresh && trial->purpose != SEARCH_PURPOSE_CONFIRM)) {
            continue;
        }
        if (isfinite(trial->fitness)) {
            values[summary.scored++] = trial->fitness;
            summary.successes += !trial->failed;
        } else {
            summary.unscored += trial->failed;
        }
    }
    const size_t count = (size_t)summary.scored;
    summary.mean = gsl_stats_mean(values, 1, count);
    summary.error = count > 1 ? gsl_stats_sd(values, 1, count) / sqrt((double)count) : NAN;
    return summary;
}

// The best of several looks better than it is, so its interval is widened as Bonferroni would widen
// a normal one.
static double widening(size_t rivals)
{
    return gsl_cdf_ugaussian_Qinv(tail / (double)rivals) / gsl_cdf_ugaussian_Qinv(tail);
}

static struct search_best from_trials(const struct tried *tried, const struct summary *summary,
                                      size_t rivals)
{
    const double half =
        widening(rivals) * gsl_cdf_tdist_Qinv(tail, summary->scored - 1) * summary->error;
    return (struct search_best){.design = tried->design,
                                .mean = summary->mean,
                                .low = summary->mean - half,
                                .high = summary->mean + half,
                                .trials = summary->scored};
}

// Higher is better. An unscored failure counts as a very bad trial.
static double merit(const struct summary *summary, const struct scale *scale)
{
    return (summary->scored * scale_value(scale, summary->mean) +
            summary->unscored * scale->unscored) /
           (summary->scored + summary->unscored);
}

static bool from_confirmation(struct search_best *best, struct search *search)
{
    const struct pool *pool = search->pool;
    const size_t start = confirm_start(pool);
    const struct model *model =
        start < pool->observations->len ? search_model(search, start) : nullptr;
    if (model == nullptr) {
        return false;
    }
    g_autoptr(GPtrArray) finalists = g_ptr_array_new();
    const struct tried *winner = nullptr;
    struct summary winning = {};
    for (size_t i = start; i < pool->observations->len; i++) {
        const struct tried *tried = pool_tried_by(pool, i);
        if (pool_observation(pool, i)->purpose != SEARCH_PURPOSE_CONFIRM ||
            g_ptr_array_find(finalists, tried, nullptr)) {
            continue;
        }
        g_ptr_array_add(finalists, (void *)tried);
        const struct summary summary = summarize(search, tried, start, true);
        if (summary.successes > 0 &&
            summary.scored >= CLAMP(search->settings.confirm, 2, FEWEST_FRESH) &&
            (winner == nullptr ||
             merit(&summary, &model->scale) > merit(&winning, &model->scale))) {
            winner = tried;
            winning = summary;
        }
    }
    if (winner != nullptr) {
        *best = from_trials(winner, &winning, MIN(finalists->len, MOST_RIVALS));
        best->confirmed = true;
    }
    return winner != nullptr;
}

// The model is surer than it should be of the design that it likes best, so the widest allowance
// is made.
static struct search_best from_model(const struct model *model, const struct tried *tried)
{
    struct gp_reference *belief = gp_reference_new(model->gp, &tried->design);
    const double half =
        widening(MOST_RIVALS) * gsl_cdf_ugaussian_Qinv(tail) * sqrt(belief->variance);
    const double worse = scale_fitness(&model->scale, belief->mean - half);
    const double better = scale_fitness(&model->scale, belief->mean + half);
    const struct search_best best = {.design = tried->design,
                                     .mean = scale_fitness(&model->scale, belief->mean),
                                     .low = fmin(worse, better),
                                     .high = fmax(worse, better),
                                     .trials = tried->own_scored};
    gp_reference_free(belief);
    return best;
}

// The leader and the designs that luck could have put in its place.
static size_t count_rivals(const struct model *model, const struct ranked *ranking, size_t count,
                           const struct summary *leader)
{
    const double reach = 3 * leader->error; // about two deviations of a difference
    const double top = scale_fitness(&model->scale, ranking[0].mean);
    size_t rivals = 1;
    while (rivals < count &&
           fabs(top - scale_fitness(&model->scale, ranking[rivals].mean)) < reach) {
        rivals++;
    }
    return rivals;
}

bool search_recommend(struct search_best *best, struct search *search,
                      const struct history *history)
{
    search_observe(search, history);
    if (from_confirmation(best, search)) {
        return true;
    }
    const struct model *model = search_model(search, history->count);
    struct ranked ranking[MOST_RIVALS];
    const size_t count = model != nullptr ? model_rank(ranking, MOST_RIVALS, model, true) : 0;
    if (count == 0) {
        return false;
    }
    const struct tried *leader = ranking[0].tried;
    const struct summary summary = summarize(search, leader, 0, false);
    // The adaptive strategy spreads its trials over neighbours, which only the model can pool.
    const bool pooled = search->settings.strategy == SEARCH_ADAPTIVE && leader->failures == 0;
    if (pooled || summary.scored < 2) {
        *best = from_model(model, leader);
    } else {
        *best = from_trials(leader, &summary, count_rivals(model, ranking, count, &summary));
    }
    return true;
}
