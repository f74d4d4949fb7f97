// The rig's methods that move things, and what becomes of their faults.
#ifndef MOTHERLAB_LAB_WORK_H
#define MOTHERLAB_LAB_WORK_H

#include "room.h"

struct rig_quote work_quote(struct rig *rig, const struct rig_values *morphology);
double work_stamina_s(struct rig *rig, const struct rig_values *morphology, double until_s);
bool work_build(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
                struct error *error);
bool work_trial(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
                struct error *error);
bool work_park(struct rig *rig, struct error *error);

bool work_rehearsed(const struct lab *lab, struct error *error);
// Fails on what forbids any work: set-up that was left out, or a stock of other cubes.
bool work_allowed(struct lab *lab, struct error *error);

// Ends every piece of work. After a fault it leaves the room safe, stores what a person is asked
// for, and has the next piece look at the room first. Returns `done`.
bool work_end(struct lab *lab, bool done, struct error *error);

#endif
