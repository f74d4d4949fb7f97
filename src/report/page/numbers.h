// Numbers as a reader wants them. Each text lasts to the end of the expression that asks for it.
#ifndef MOTHERLAB_REPORT_PAGE_NUMBERS_H
#define MOTHERLAB_REPORT_PAGE_NUMBERS_H

#include "statistics/sample.h"

static constexpr double HOUR_S = 3600.0;

struct phrase {
    char text[128];
};

// To about that many significant digits, with a true minus sign. A dash if it is not finite.
struct phrase phrase_number(double value, int digits);
// "1.2 (0.8 to 1.6)", with as many decimals as the interval warrants.
struct phrase phrase_estimate(struct estimate estimate);
struct phrase phrase_p(double p);
// " mm", or nothing for null.
struct phrase phrase_unit(const char *unit);

#endif
