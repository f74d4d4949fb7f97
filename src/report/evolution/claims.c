#include "claims.h"

#include <math.h>

const struct measure_kind measure_kinds[MEASURES] = {
    [MEASURE_NORTH] = {"north", "Distance north", .ratio = true},
    [MEASURE_PATH_EFFICIENCY] = {"path_efficiency", "Path efficiency"},
    [MEASURE_EFFECTIVENESS] = {"locomotive_effectiveness", "Locomotive effectiveness"},
    [MEASURE_METABOLIC] = {"metabolic_efficiency", "Metabolic cost", .cost = true, .ratio = true},
    [MEASURE_WORK] = {"work_per_link", "Work per link", .cost = true, .ratio = true},
};

static double measure_of(const struct evolution_champion *champion, enum measure measure)
{
    const struct evolution_measures *found = &champion->measures;
    const double values[MEASURES] = {found->north, found->path_efficiency,
                                     found->locomotive_effectiveness, found->metabolic_efficiency,
                                     found->north > 0 ? found->work / found->north : NAN};
    return values[measure];
}

bool champion_is_in_class(const struct evolution_champion *champion, enum evolution_fitness fitness)
{
    return (fitness == EVOLVE_SYMMETRIC && champion->symmetry >= 0.9) ||
           (fitness == EVOLVE_ASYMMETRIC && champion->symmetry <= 0.1);
}

// Adds the run's means of the measure and of the logarithm of distance, if it has any.
static void add_run(GArray *values, GArray *distances, const struct evolution_run *run,
                    enum measure measure, enum claim_basis basis)
{
    double value_sum = 0, distance_sum = 0, count = 0;
    for (size_t i = 0; i < run->champion_count; i++) {
        const struct evolution_champion *champion = &run->champions[i];
        double value = measure_of(champion, measure), distance = log(champion->measures.north);
        if (measure_kinds[measure].ratio)
            value = log(value);
        bool strict = champion_is_in_class(champion, run->fitness) && !champion->exploit;
        if (isfinite(value) && isfinite(distance) && (strict || basis == BASIS_ALL)) {
            value_sum += value;
            distance_sum += distance;
            count++;
        }
    }
    if (count > 0) {
        g_array_append_vals(values, &(double){value_sum / count}, 1);
        g_array_append_vals(distances, &(double){distance_sum / count}, 1);
    }
}

static struct sample sample_in(const GArray *values)
{
    return sample_of((const double *)(void *)values->data, values->len);
}

static void undo_logarithm(struct estimate *estimate)
{
    *estimate = (struct estimate){exp(estimate->value), exp(estimate->low), exp(estimate->high)};
}

struct claim claim_test(const struct evolution *evolution, enum measure measure,
                        enum claim_basis basis)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct sample values[2], distances[2];
    struct claim claim = {.matched = {{NAN, NAN, NAN}, NAN, NAN, NAN}, .matched_effect = NAN};
    for (enum evolution_fitness side = EVOLVE_SYMMETRIC; side <= EVOLVE_ASYMMETRIC; side++) {
        GArray *means = g_array_new(false, false, sizeof(double));
        GArray *reaches = g_array_new(false, false, sizeof(double));
        g_ptr_array_add(arrays, means);
        g_ptr_array_add(arrays, reaches);
        for (size_t i = 0; i < evolution->run_count; i++)
            if (evolution->runs[i].fitness == side)
                add_run(means, reaches, &evolution->runs[i], measure, basis);
        values[side] = sample_in(means);
        distances[side] = sample_in(reaches);
        claim.runs[side] = means->len;
        claim.means[side] = (double)values[side].mean;
    }
    claim.plain = sample_welch(&values[0], &values[1]);
    claim.effect = sample_effect(&values[0], &values[1]);
    if (measure != MEASURE_NORTH && MIN(claim.runs[0], claim.runs[1]) >= 2) {
        struct matched_contrast matched =
            sample_matched(&values[0], &distances[0], &values[1], &distances[1]);
        claim.matched = matched.contrast;
        claim.matched_effect = matched.effect;
    }
    if (measure_kinds[measure].ratio) {
        claim.means[0] = exp(claim.means[0]);
        claim.means[1] = exp(claim.means[1]);
        undo_logarithm(&claim.plain.difference);
        undo_logarithm(&claim.matched.difference);
    }
    return claim;
}

const char *claim_verdict(const struct claim *claim, enum measure measure)
{
    const struct contrast *test = measure == MEASURE_NORTH ? &claim->plain : &claim->matched;
    if (isnan(test->p))
        return "too few runs";
    if (test->p >= SIGNIFICANCE)
        return "no clear difference";
    return (test->statistic > 0) != measure_kinds[measure].cost ? "symmetric better"
                                                                : "asymmetric better";
}
