// The glue gun, which is hot only while a child is being put together.
#ifndef MOTHERLAB_LAB_GLUE_H
#define MOTHERLAB_LAB_GLUE_H

#include "plan.h"
#include "room.h"

// The first safeguard that the lab file does not declare, as its key; null if it declares all.
const char *glue_missing_safeguard(const struct safeguards *safeguards);

// Asks for a person if the glue is still hot long after its heater went off: a welded relay is past
// the reach of software.
bool glue_check_cold(struct lab *lab, struct error *error);

// Heats the glue and waits for it. A heater that misbehaves ends building until a person answers.
bool glue_warm_up(struct lab *lab, struct error *error);

// Switches the heater off. If the arm cannot be told, the controller does so by itself.
void glue_cool(struct lab *lab);

bool glue_purge(struct lab *lab, struct error *error);

// Lays a bead on the cube on the pedestal, with the rear cube in the jaws. From then on the open
// act is an ACT_GLUE.
bool glue_bead(struct lab *lab, struct morphology morphology, struct error *error);

#endif
