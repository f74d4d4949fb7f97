#include "model.h"

#include <math.h>
#include <stdlib.h>

// A model that is extended is refitted each time the history has grown by this share, or this many.
static constexpr double refit_growth = 0.3;
enum { LONGEST_REFIT_GAP = 256 };

// The paper refits for every batch, and so do we for this many. Later fits come each time the
// batches have grown by this share.
enum { REFITTED_BATCHES = 100 };
static constexpr double batch_growth = 0.25;

// Time grows with the cube of the designs, so the fit and the posterior each use only so many.
enum { MOST_FITTED = 320, MOST_MODELLED = 2000 };

// The values of one design's trials.
struct tally {
    const struct tried *tried;
    double trials, mean, scatter;
};

static void tally_add(struct tally *tally, double value)
{
    if (!isnan(value)) {
        const double step = value - tally->mean;
        tally->trials++;
        tally->mean += step / tally->trials;
        tally->scatter += step * (value - tally->mean);
    }
}

// Tallies the designs that the first `model->fitted` observations tell about.
static struct tally *tally_designs(size_t *count, const struct model *model,
                                   const struct pool *pool)
{
    struct tally *tallies = g_new0(struct tally, pool->tried->len);
    for (size_t i = 0; i < model->fitted; i++) {
        const struct tried *tried = pool_tried_by(pool, i);
        tallies[tried->index].tried = tried;
        tally_add(&tallies[tried->index],
                  scale_observation(&model->scale, pool_observation(pool, i)));
    }
    *count = 0;
    for (size_t i = 0; i < pool->tried->len; i++) {
        if (tallies[i].trials > 0) {
            tallies[(*count)++] = tallies[i];
        }
    }
    return tallies;
}

static int by_falling_mean(const void *a, const void *b)
{
    const struct tally *first = a;
    const struct tally *second = b;
    if (first->mean != second->mean) {
        return first->mean < second->mean ? 1 : -1;
    }
    return first->tried->index > second->tried->index ? 1 : -1;
}

// Keeps `most` tallies: the `best` with the highest means, and an even spread of the others.
static size_t thin(struct tally *tallies, size_t count, size_t most, size_t best)
{
    if (count <= most) {
        return count;
    }
    qsort(tallies, count, sizeof *tallies, by_falling_mean);
    for (size_t i = best; i < most; i++) {
        tallies[i] = tallies[best + (i - best) * (count - best) / (most - best)];
    }
    return most;
}

// All repeats inform one noise level, which serves the adaptive strategy's small batches. The large
// ones of the others measure their own, as in the paper, and that level only steadies it.
static struct fit_row row_of(const struct tally *tally, bool adaptive)
{
    const double pooled_freedom = 4; // how many repeats the common level counts as
    const double divisor = (pooled_freedom + tally->trials - 1) * tally->trials;
    return (struct fit_row){
        .design = tally->tried->design,
        .value = tally->mean,
        .noise_share = adaptive ? 1 / tally->trials : pooled_freedom / divisor,
        .known_noise = adaptive ? 0 : tally->scatter / divisor,
    };
}

static struct fit_data describe(struct fit_row *rows, const struct space *space,
                                const struct tally *tallies, size_t count, bool adaptive)
{
    struct fit_data data = {.space = space, .rows = rows, .count = count, .by_body = adaptive};
    for (size_t i = 0; i < count; i++) {
        rows[i] = row_of(&tallies[i], adaptive);
        data.scatter += tallies[i].scatter;
        data.scatter_freedom += tallies[i].trials - 1;
    }
    return data;
}

static struct model *model_new(const struct space *space, const struct search_settings *settings,
                               const struct pool *pool, size_t fitted, size_t spare)
{
    const bool adaptive = settings->strategy == SEARCH_ADAPTIVE;
    const struct history history = {pool_observation(pool, 0), fitted};
    struct model *model = g_new0(struct model, 1);
    model->adaptive = adaptive;
    model->fitted = model->settled = model->count = fitted;
    model->scale = scale_fit(&history, settings->maximize, adaptive);

    size_t count = 0;
    g_autofree struct tally *tallies = tally_designs(&count, model, pool);
    if (count == 0) {
        g_free(model);
        return nullptr;
    }
    count = thin(tallies, count, MOST_MODELLED, MOST_MODELLED / 2);
    g_autofree struct fit_row *rows = g_new(struct fit_row, count);
    g_autofree struct tally *sample = g_memdup2(tallies, count * sizeof *tallies);
    struct fit_data data =
        describe(rows, space, sample, thin(sample, count, MOST_FITTED, 0), adaptive);
    model->fit = fit_hyperparameters(&data);

    data = describe(rows, space, tallies, count, adaptive);
    model->gp = fit_posterior(&model->fit, &data, spare);
    model->settled_rows = count;
    model->spare = spare;
    model->ceilings = settings->strategy == SEARCH_PAPER && spare > 0 ? ceilings_new() : nullptr;
    model->row_tried = g_new(const struct tried *, count + spare);
    for (size_t i = 0; i < count; i++) {
        model->row_tried[i] = tallies[i].tried;
    }
    return model;
}

void model_free(struct model *model)
{
    if (model != nullptr) {
        gp_free(model->gp);
        g_free(model->row_tried);
        ceilings_free(model->ceilings);
        g_free(model);
    }
}

// Adds the run of trials that begins at `model->settled`, and returns where it ends.
static size_t add_run(struct model *model, const struct pool *pool, size_t count)
{
    struct tally run = {.tried = pool_tried_by(pool, model->settled)};
    size_t end = model->settled;
    for (; end < count && pool_tried_by(pool, end) == run.tried; end++) {
        tally_add(&run, scale_observation(&model->scale, pool_observation(pool, end)));
    }
    if (run.trials > 0) {
        model->row_tried[model->gp->points.count] = run.tried;
        const struct fit_row row = row_of(&run, model->adaptive);
        gp_extend(model->gp, &row.design, row.value, fit_noise(&model->fit, &row));
    }
    return end;
}

static void extend(struct model *model, const struct pool *pool, size_t count)
{
    // A run that has grown may count as noisier than it did, which raises deviations.
    if (model->ceilings != nullptr && model->settled < model->count &&
        pool_tried_by(pool, model->count) == pool_tried_by(pool, model->settled)) {
        ceilings_forget(model->ceilings);
    }
    gp_truncate(model->gp, model->settled_rows);
    while (model->settled < count) {
        const size_t end = add_run(model, pool, count);
        if (end == count) {
            break;
        }
        model->settled = end;
        model->settled_rows = model->gp->points.count;
    }
    model->count = count;
}

static size_t refit_gap(size_t fitted)
{
    return CLAMP((size_t)((double)fitted * refit_growth), 1, LONGEST_REFIT_GAP);
}

// How many observations the last fit rests on, and how many rows may be added before the next.
struct refit {
    size_t fitted, spare;
};

static struct refit last_refit_by_trials(size_t count)
{
    size_t fitted = 0;
    while (fitted + refit_gap(fitted) <= count) {
        fitted += refit_gap(fitted);
    }
    return (struct refit){fitted, refit_gap(fitted)};
}

static struct refit last_refit_by_batches(const struct pool *pool, size_t count)
{
    const size_t *starts = (const void *)pool->run_starts->data;
    struct refit refit = {count, 0};
    for (size_t runs = REFITTED_BATCHES; runs < pool->run_starts->len && starts[runs] < count;
         runs += refit.spare) {
        refit = (struct refit){starts[runs], (size_t)((double)runs * batch_growth)};
    }
    return refit;
}

static struct refit last_refit(enum search_strategy strategy, const struct pool *pool, size_t count)
{
    if (strategy == SEARCH_PAPER) {
        return last_refit_by_batches(pool, count);
    }
    // Where the model only recommends, it is refitted each time until that grows slow.
    if (strategy != SEARCH_ADAPTIVE && pool->tried->len <= MOST_FITTED) {
        return (struct refit){count, refit_gap(count)};
    }
    return last_refit_by_trials(count);
}

void model_update(struct model **model, const struct space *space,
                  const struct search_settings *settings, const struct pool *pool, size_t count)
{
    const struct refit refit = last_refit(settings->strategy, pool, count);
    if (*model == nullptr || (*model)->fitted != refit.fitted || (*model)->count > count ||
        (*model)->spare != refit.spare) {
        model_free(*model);
        *model = count > 0 ? model_new(space, settings, pool, refit.fitted, refit.spare) : nullptr;
    }
    if (*model != nullptr && (*model)->count < count) {
        extend(*model, pool, count);
    }
}

static bool is_ranked(const struct ranked *ranking, size_t count, const struct tried *tried)
{
    for (size_t i = 0; i < count; i++) {
        if (ranking[i].tried == tried) {
            return true;
        }
    }
    return false;
}

// The model takes failures lightly, so a design's own are charged in full here.
static double worth(const struct model *model, size_t row)
{
    const struct tried *tried = model->row_tried[row];
    const double mean = gp_row_mean(model->gp, row);
    const double rate = (double)tried->failures / tried->trials;
    return rate > 0 ? mean + rate * (scale_failure(&model->scale, tried->failure_score) - mean)
                    : mean;
}

size_t model_rank(struct ranked *ranking, size_t most, const struct model *model, bool own)
{
    size_t count = 0;
    for (size_t row = 0; row < model->gp->points.count; row++) {
        const struct ranked entry = {model->row_tried[row], worth(model, row)};
        if ((own && entry.tried->own_successes == 0) ||
            (count == most && entry.mean <= ranking[most - 1].mean) ||
            is_ranked(ranking, count, entry.tried)) {
            continue;
        }
        count = MIN(count + 1, most);
        size_t place = count - 1;
        for (; place > 0 && ranking[place - 1].mean < entry.mean; place--) {
            ranking[place] = ranking[place - 1];
        }
        ranking[place] = entry;
    }
    return count;
}
