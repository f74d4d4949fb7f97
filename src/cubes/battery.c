#include "motherlab/cubes/battery.h"

#include <math.h>
#include <stddef.h>

enum { POINTS = 10 };
static const double charges[POINTS] = {0, 0.03, 0.05, 0.10, 0.20, 0.40, 0.60, 0.80, 0.90, 1};
static const double voltages[POINTS] = {3, 3.40, 3.50, 3.62, 3.71, 3.79, 3.87, 4.00, 4.09, 4.2};

static double interpolate(const double from[POINTS], const double to[POINTS], double value)
{
    value = fmin(fmax(value, from[0]), from[POINTS - 1]);
    size_t i = POINTS - 2;
    while (value < from[i])
        i--;
    return to[i] + (to[i + 1] - to[i]) * (value - from[i]) / (from[i + 1] - from[i]);
}

double battery_volts(double charge)
{
    return interpolate(charges, voltages, charge);
}

static double charge_at(double volts)
{
    return interpolate(voltages, charges, volts);
}

double battery_usable_charge(double volts, double low_v)
{
    return fmax(0, charge_at(volts) - charge_at(low_v));
}
