#include "charge.h"

static constexpr double S_PER_H = 3600.0;
static constexpr double LEAST_WORKING_LIFE_S = 1800.0;

// In mA s.
static double charge_of(const struct lab *lab, const struct stock_cube *cube)
{
    return cube->charge * lab->settings->cubes.battery.capacity_mah * S_PER_H;
}

double charge_stamina_s(const struct lab *lab, const struct stock_cube *cube, double until_s)
{
    const struct cube_battery_settings *battery = &lab->settings->cubes.battery;
    const double spare = charge_of(lab, cube) - battery->idle_ma * until_s;
    return spare > 0 ? spare / fmax(battery->awake_ma - battery->idle_ma, 0) : 0;
}

bool charge_is_worth_a_build(const struct lab *lab, const struct stock_cube *cube)
{
    return charge_stamina_s(lab, cube, LEAST_WORKING_LIFE_S) >= LEAST_WORKING_LIFE_S;
}

// Every cube drains, the two at work a little faster, and the work is shared out over the night.
double charge_life_s(const struct lab *lab)
{
    const struct cube_battery_settings *battery = &lab->settings->cubes.battery;
    double charge = 0;
    int cubes = 0;
    for (size_t i = 0; i < lab->stock.cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(&lab->stock, i);
        if (cube->defect[0] || cube->place == PLACE_GONE)
            continue;
        charge += charge_of(lab, cube);
        cubes++;
    }
    const double drain_ma =
        cubes * battery->idle_ma + CHILD_CUBES * (battery->awake_ma - battery->idle_ma);
    return cubes < CHILD_CUBES ? 0 : charge / drain_ma;
}
