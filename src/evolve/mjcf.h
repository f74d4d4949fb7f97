// An agent's body as a MuJoCo model.
//
// Units with no hinge between them form one rigid segment. The model depends only on which cells
// each segment holds and on its hinge, not on the order in which the genome lists them.
#ifndef MOTHERLAB_EVOLVE_MJCF_H
#define MOTHERLAB_EVOLVE_MJCF_H

#include "agent.h"

// A link is 1 long and a unit weighs 1.
static constexpr double UNIT_RADIUS = 0.25;
static constexpr double SPRING_STIFFNESS = 100.0;
static constexpr double SPRING_DAMPING = 5.0;
static constexpr double TARGET_NORTH = 10.0;
// The floor's softness in MuJoCo's terms. It is critically damped, and its friction is 1.
static constexpr double FLOOR_TIME_S = 0.02;
static constexpr double FLOOR_IMPEDANCE = 0.95;

enum { FIRST_SPHERE = 1 }; // among the geoms, after the floor

// The unit that starts this one's segment: itself or its nearest ancestor with a hinge, or the
// root.
int mjcf_segment(const struct agent *agent, int unit);

// The sphere, hinge and spring of a unit are all named by mjcf_name. `scenery`
// adds links, a light and the target, which are only seen. The caller frees the text.
char *mjcf_write(const struct agent *agent, double time_step_s, bool scenery);

enum { MJCF_NAME_SIZE = 48 };
const char *mjcf_name(char name[MJCF_NAME_SIZE], const struct unit *unit);

#endif
