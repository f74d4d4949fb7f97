// The floor's push on the few spheres that touch it.
//
// This is MuJoCo's own contact model (soft, with a pyramid for the friction cone), and it gives the
// same accelerations. MuJoCo solves it in the space of all joints, which takes more than half of a
// step. With a few contacts it is far cheaper to solve for their forces.
#ifndef MOTHERLAB_EVOLVE_FLOOR_H
#define MOTHERLAB_EVOLVE_FLOOR_H

#include <mujoco/mujoco.h>

#include "agent.h"

struct floor {
    // Which edges of each geom's pyramid bore nothing at its last contact: the first guess.
    bool slack[AGENT_MAX_UNITS + 1][4];
};

// Sets `qacc` from `qfrc_smooth` and that push, given the spheres' positions and the inertia.
// False if there are too many contacts or they did not settle; the step is then best left
// to MuJoCo.
bool floor_accelerate(struct floor *floor, const mjModel *model, mjData *data);

#endif
