// What the cubes' batteries have left, judged by their last readings.
#ifndef MOTHERLAB_LAB_CHARGE_H
#define MOTHERLAB_LAB_CHARGE_H

#include "room.h"

// How long the cube can work, and rest for the remainder, and still have charge `until_s` from now.
double charge_stamina_s(const struct lab *lab, const struct stock_cube *cube, double until_s);

// Whether the cube would last until a child of it had shown something.
bool charge_is_worth_a_build(const struct lab *lab, const struct stock_cube *cube);

// Until no child can walk.
double charge_life_s(const struct lab *lab);

#endif
