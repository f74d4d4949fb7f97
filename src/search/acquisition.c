#include "acquisition.h"

#include <gsl/gsl_math.h>
#include <math.h>

// Below this z, the direct formulas lose digits and then underflow; asymptotic series take over.
static constexpr double far_tail = -20;

static double log_density(double z)
{
    return -0.5 * (z * z + M_LN2 + M_LNPI);
}

static double normal_cdf(double z)
{
    return 0.5 * erfc(-z * M_SQRT1_2);
}

// 1 - |z| cdf(z) / density(z) = 1/z^2 - 3/z^4 + 15/z^6 - ... (Abramowitz and Stegun 26.2.12)
static double tail_deficit(double z)
{
    const int terms = 10;
    double term = 1 / (z * z);
    double sum = 0;
    for (int k = 1; k <= terms; k++) {
        sum += term;
        term *= -(2 * k + 1) / (z * z);
    }
    return sum;
}

static double log_probability(double z)
{
    if (z < far_tail) {
        return log_density(z) - log(-z) + log1p(-tail_deficit(z));
    }
    return z > 0 ? log1p(-normal_cdf(-z)) : log(normal_cdf(z));
}

static double log_unit_improvement(double z)
{
    if (z < far_tail) {
        return log_density(z) + log(tail_deficit(z));
    }
    return log(z * normal_cdf(z) + exp(log_density(z)));
}

double acquisition_log(enum search_acquisition kind, double gain, double sd)
{
    const double z = gain / sd;
    if (isfinite(z)) {
        return kind == SEARCH_PI ? log_probability(z) : log(sd) + log_unit_improvement(z);
    }
    if (gain <= 0) {
        return -INFINITY;
    }
    return kind == SEARCH_PI ? 0 : log(gain);
}

double acquisition_log_bound(enum search_acquisition kind, double gain, double sd)
{
    // A gain that is already expected grows more probable as the deviation shrinks.
    return kind == SEARCH_PI && gain > 0 ? 0 : acquisition_log(kind, gain, sd);
}
