// What the stock allows, and what a person's work does to it.
#ifndef MOTHERLAB_LAB_SUPPLY_H
#define MOTHERLAB_LAB_SUPPLY_H

#include "room.h"

// Every cube of the lab file in its own tray slot, and nothing else in the cell.
void supply_fill_tray(struct lab *lab);

// Whether the stock has the lab file's cubes, in its order.
bool supply_matches_file(const struct lab *lab);

// How many more children can be built.
int supply_builds(const struct lab *lab);

struct rig_forecast supply_forecast(struct rig *rig);
void supply_read_batteries(struct rig *rig);
json_t *supply_chores(struct rig *rig);
bool supply_answer(struct rig *rig, const char *text, struct error *error);

#endif
