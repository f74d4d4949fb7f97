// What the rigs that make two-cube children share: reading a design, and scoring a walk.
#ifndef MOTHERLAB_RIG_CHILD_H
#define MOTHERLAB_RIG_CHILD_H

#include "motherlab/body/parameters.h"
#include "motherlab/rig/rig.h"

// The campaign has already given each value the name, unit and range of a child's parameter.
// `control` may be null.
struct child_values rig_child_values(const struct rig_values *morphology,
                                     const struct rig_values *control);

struct rig_pose rig_pose_of(struct ground_pose pose);

// Fills in the start, the target, the end and the fitness. After a design failure the last two may
// be unknown: pass an end of NANs.
void rig_score(struct rig_trial_result *result, const struct task *task, struct ground_pose start,
               struct ground_pose end);

#endif
