// A champion's walk, taken again without short cuts and measured at every step.
#ifndef MOTHERLAB_EVOLVE_REPLAY_H
#define MOTHERLAB_EVOLVE_REPLAY_H

#include "motherlab/record/evolution.h"
#include "trial.h"

// The same trial in MuJoCo's own steps, a quarter as long, with the network updated as often as
// before.
struct trial_plan replay_finer_plan(struct trial_plan plan);

// Adds the path and the first frames to `walk` unless that is null. A diverged walk measures NAN.
bool replay(struct evolution_measures *measures, struct evolution_walk *walk,
            const struct agent *agent, struct trial_plan plan, struct error *error);

// Whether the walk is mostly gone at the finer step. Its heading seldom survives, so that is
// ignored.
bool replay_is_exploit(const struct evolution_measures *usual,
                       const struct evolution_measures *finer);

#endif
