// Samples, and tests of the difference between two. Intervals are at 95% and p is two-sided.
//
// Whatever the data are too few or too uniform to give is NAN.
#ifndef MOTHERLAB_REPORT_STATISTICS_SAMPLE_H
#define MOTHERLAB_REPORT_STATISTICS_SAMPLE_H

#include <stddef.h>

static constexpr double SIGNIFICANCE = 0.05;

struct sample {
    const double *values; // borrowed
    size_t count;
    long double mean; // wide, so that means which share many digits can be subtracted
    double variance;
};

struct estimate {
    double value, low, high;
};

struct contrast {
    struct estimate difference; // the first less the second
    double statistic, df, p;
};

struct sample sample_of(const double *values, size_t count);
struct estimate sample_mean(const struct sample *sample);
// Interpolates between order statistics, as R and NumPy do by default.
double sample_quantile(const struct sample *sample, double fraction);

// Welch's t test, which does not assume equal variances.
struct contrast sample_welch(const struct sample *a, const struct sample *b);

// The difference in pooled standard deviations, corrected for small samples: Hedges' g, with his
// large-sample interval.
struct estimate sample_effect(const struct sample *a, const struct sample *b);

struct matched_contrast {
    struct contrast contrast;
    double effect; // the difference in residual standard deviations
};

// The difference between a and b at equal values of a covariate, which `a_at` and `b_at` give for
// each of their values: an analysis of covariance with one slope.
struct matched_contrast sample_matched(const struct sample *a, const struct sample *a_at,
                                       const struct sample *b, const struct sample *b_at);

#endif
