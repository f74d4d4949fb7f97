// The resting voltage of one lithium-polymer cell against its charge, from 0 to 1.
//
// The curve has the usual shape, but was not measured on any cube's battery.
#ifndef MOTHERLAB_CUBES_BATTERY_H
#define MOTHERLAB_CUBES_BATTERY_H

double battery_volts(double charge);

// The part of the whole capacity that is left before the voltage falls to `low_v`.
double battery_usable_charge(double volts, double low_v);

#endif
