#include "numbers.h"

#include <glib.h>
#include <math.h>

enum { MOST_DECIMALS = 6, MOST_DIGITS = 9, USUAL_DIGITS = 4 };

static int magnitude(double value)
{
    return value == 0 ? 0 : (int)floor(log10(fabs(value)));
}

static struct phrase with_decimals(double value, int decimals)
{
    struct phrase phrase = {"\u2013"};
    const char *sign = value < 0 ? "\u2212" : "";
    if (!isfinite(value))
        return phrase;
    if (decimals > MOST_DECIMALS || magnitude(value) > MOST_DIGITS)
        g_snprintf(phrase.text, sizeof phrase.text, "%s%.*g", sign,
                   CLAMP(decimals + magnitude(value) + 1, 1, MOST_DIGITS), fabs(value));
    else
        g_snprintf(phrase.text, sizeof phrase.text, "%s%.*f", sign, MAX(decimals, 0), fabs(value));
    return phrase;
}

struct phrase phrase_number(double value, int digits)
{
    return with_decimals(value, isfinite(value) ? digits - 1 - magnitude(value) : 0);
}

struct phrase phrase_estimate(struct estimate estimate)
{
    double reach = (estimate.high - estimate.low) / 2;
    if (!(reach > 0 && isfinite(reach)))
        return phrase_number(estimate.value, USUAL_DIGITS);
    int decimals = 1 - magnitude(reach);
    // The interval of a ratio can be so lopsided that those decimals would round the ratio away.
    bool lopsided = estimate.low > 0 && reach > 2 * estimate.value;
    const double numbers[] = {estimate.value, estimate.low, estimate.high};
    struct phrase parts[G_N_ELEMENTS(numbers)], phrase;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        parts[i] = lopsided ? phrase_number(numbers[i], 2) : with_decimals(numbers[i], decimals);
    g_snprintf(phrase.text, sizeof phrase.text, "%s (%s to %s)", parts[0].text, parts[1].text,
               parts[2].text);
    return phrase;
}

struct phrase phrase_p(double p)
{
    return p < 0.001 ? (struct phrase){"< 0.001"} : with_decimals(p, p < 0.1 ? 3 : 2);
}

struct phrase phrase_unit(const char *unit)
{
    struct phrase phrase = {""};
    if (unit && *unit)
        g_snprintf(phrase.text, sizeof phrase.text, " %s", unit);
    return phrase;
}
