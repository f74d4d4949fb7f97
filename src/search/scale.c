#include "scale.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static constexpr double failure_gap = 0.5; // deviations

// Results that are worse than the median by more than this many times the best one's lead are
// drawn in, logarithmically. How bad they are would otherwise drown what separates the good ones.
static constexpr double tail_start = 0.7;

static constexpr double least_lead = 0.05; // deviations, for when many results tie at the top

static double warp(const struct scale *scale, double x)
{
    return x < 0 && scale->squeeze > 0 ? asinh(scale->squeeze * x) / scale->squeeze : x;
}

static double unwarp(const struct scale *scale, double x)
{
    return x < 0 && scale->squeeze > 0 ? sinh(scale->squeeze * x) / scale->squeeze : x;
}

// The squeeze for an unwarped scale; none if no result lies below the median.
static double choose_squeeze(const struct scale *scale, const double *fitness, size_t count)
{
    double lead = least_lead;
    bool has_tail = false;
    for (size_t i = 0; i < count; i++) {
        const double value = scale_value(scale, fitness[i]);
        lead = fmax(lead, value);
        has_tail |= value < 0;
    }
    return has_tail ? 1 / (tail_start * lead) : 0;
}

// The deviation of the values; their size, or 1, if they are all the same. Squares are taken after
// scaling, so that no fitness is too large or too small.
static double spread(const double *values, size_t count)
{
    double low = 0;
    double high = 0;
    gsl_stats_minmax(&low, &high, values, 1, count);
    const double size = fmax(fabs(low), fabs(high));
    if (low == high) {
        return size > 0 ? size : 1;
    }
    g_autofree double *scaled = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        scaled[i] = values[i] / size;
    }
    return size * gsl_stats_sd(scaled, 1, count);
}

struct scale scale_fit(const struct history *history, bool maximize, bool warped)
{
    struct scale scale = {.unit = maximize ? 1 : -1, .warped_sd = 1};
    g_autofree double *values = g_new(double, history->count);
    size_t count = 0;
    for (size_t i = 0; i < history->count; i++) {
        const struct observation *observation = &history->observations[i];
        if (!observation->failed && isfinite(observation->fitness)) {
            values[count++] = observation->fitness;
        }
    }
    if (count > 0) {
        scale.unit *= spread(values, count);
        scale.centre = gsl_stats_median(values, 1, count);
        scale.squeeze = warped ? choose_squeeze(&scale, values, count) : 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = scale_value(&scale, values[i]);
        }
        scale.warped_mean = gsl_stats_mean(values, 1, count);
        scale.warped_sd = spread(values, count);
        scale.unscored = (gsl_stats_min(values, 1, count) - scale.warped_mean) / scale.warped_sd;
    }
    scale.unscored -= failure_gap;
    scale.setback = scale_value(&scale, scale.centre) - failure_gap;
    return scale;
}

double scale_value(const struct scale *scale, double fitness)
{
    // A later fitness can be any distance from those that set the scale.
    const double most_units = 1e6;
    const double units = fitness / scale->unit - scale->centre / scale->unit;
    return (warp(scale, CLAMP(units, -most_units, most_units)) - scale->warped_mean) /
           scale->warped_sd;
}

double scale_fitness(const struct scale *scale, double value)
{
    return scale->centre +
           scale->unit * unwarp(scale, value * scale->warped_sd + scale->warped_mean);
}

double scale_fitness_sd(const struct scale *scale, double mean, double sd)
{
    return fabs(scale_fitness(scale, mean + sd) - scale_fitness(scale, mean - sd)) / 2;
}

double scale_observation(const struct scale *scale, const struct observation *observation)
{
    const double value =
        isfinite(observation->fitness) ? scale_value(scale, observation->fitness) : NAN;
    return observation->failed ? fmax(value, scale->setback) : value;
}

double scale_failure(const struct scale *scale, double score)
{
    return isfinite(score) ? scale_value(scale, score) : scale->unscored;
}
