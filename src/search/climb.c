// The search for spaces that are too large to scan: a few climbers start from the best of many
// designs, and each moves to its best neighbour until none is better. Its time does not depend on
// the size of the space.
#include <glib.h>
#include <string.h>

#include "maximize.h"

// A climber looks 1, 4, 16... levels either way along an ordered axis, and at this many other
// choices of a categorical one.
enum { STRIDE_GROWTH = 4, MOST_CHOICES = 24 };
enum { MOST_STEPS_PER_AXIS = 4 };

struct climber {
    struct candidate at;
    bool moved;
};

struct climb {
    const struct objective *objective;
    const struct climb_plan *plan;
    struct climber *climbers;
    struct gp_block *block;
    // Designs that wait for a prediction, each with the climber that it is offered to.
    struct design pending[GP_BLOCK];
    struct climber *owners[GP_BLOCK];
    size_t pending_count;
};

static void predict_pending(struct climb *climb)
{
    objective_predict(climb->block, climb->objective, climb->pending, climb->pending_count);
    for (size_t i = 0; i < climb->pending_count; i++) {
        struct climber *owner = climb->owners[i];
        owner->moved |=
            objective_offer(&owner->at, climb->objective, &climb->pending[i], climb->block, i);
    }
    climb->pending_count = 0;
}

static void propose(struct climb *climb, struct climber *climber, const struct design *design)
{
    climb->pending[climb->pending_count] = *design;
    climb->owners[climb->pending_count++] = climber;
    if (climb->pending_count == GP_BLOCK) {
        predict_pending(climb);
    }
}

// The first climber takes the best of the given starts, and each other one the best of its own
// random designs, so that they begin far apart.
static void choose_starts(struct climb *climb)
{
    const struct objective *objective = climb->objective;
    const struct climb_plan *plan = climb->plan;
    for (size_t i = 0; i < plan->start_count + plan->samples; i++) {
        const bool given = i < plan->start_count;
        struct design design =
            given ? plan->starts[i] : space_random_design(objective->space, plan->rng);
        if (objective->body != nullptr) {
            design = design_on_body(objective->space, &design, objective->body);
        } else if (!given && plan->body_count > 0) {
            const size_t body = gsl_rng_uniform_int(plan->rng, plan->body_count);
            design = design_on_body(objective->space, &design, &plan->bodies[body].body);
        }
        propose(climb, &climb->climbers[given ? 0 : 1 + i % (plan->climbers - 1)], &design);
    }
    predict_pending(climb);
}

static void propose_level(struct climb *climb, struct climber *climber, const struct design *from,
                          size_t axis, size_t level)
{
    if (level != from->level[axis]) {
        struct design design = *from;
        design.level[axis] = (uint16_t)level;
        propose(climb, climber, &design);
    }
}

static void propose_along(struct climb *climb, struct climber *climber, const struct design *from,
                          size_t axis)
{
    const struct parameter *parameter = &climb->objective->space->parameters[axis];
    const size_t levels = parameter->levels;
    const size_t level = from->level[axis];
    if (parameter->choices != nullptr) {
        const size_t first = gsl_rng_uniform_int(climb->plan->rng, levels);
        for (size_t i = 0; i < MIN(levels, MOST_CHOICES); i++) {
            propose_level(climb, climber, from, axis, (first + i) % levels);
        }
        return;
    }
    for (size_t stride = 1; stride == 1 || 2 * stride <= levels; stride *= STRIDE_GROWTH) {
        propose_level(climb, climber, from, axis, level - MIN(stride, level));
        propose_level(climb, climber, from, axis, MIN(level + stride, levels - 1));
    }
}

// Returns whether any climber was still on the move.
static bool step(struct climb *climb)
{
    const struct objective *objective = climb->objective;
    bool moving = false;
    for (size_t i = 0; i < climb->plan->climbers; i++) {
        struct climber *climber = &climb->climbers[i];
        if (climber->moved) {
            const struct design from = climber->at.design;
            climber->moved = false;
            moving = true;
            for (size_t axis = objective_first_axis(objective); axis < objective->space->count;
                 axis++) {
                propose_along(climb, climber, &from, axis);
            }
        }
    }
    predict_pending(climb);
    return moving;
}

void climb_to_peaks(struct candidate *peaks, const struct objective *objective,
                    const struct climb_plan *plan)
{
    g_autofree struct climber *climbers = g_new0(struct climber, plan->climbers);
    struct climb climb = {.objective = objective,
                          .plan = plan,
                          .climbers = climbers,
                          .block = gp_block_new(objective->gp)};
    choose_starts(&climb);
    size_t steps_left = MOST_STEPS_PER_AXIS * objective->space->count;
    while (steps_left > 0 && step(&climb)) {
        steps_left--;
    }
    gp_block_free(climb.block);
    for (size_t i = 0; i < plan->climbers; i++) {
        peaks[i] = climbers[i].at;
    }
}

struct candidate maximize_by_climbing(const struct objective *objective,
                                      const struct climb_plan *plan)
{
    g_autofree struct candidate *peaks = g_new(struct candidate, plan->climbers);
    climb_to_peaks(peaks, objective, plan);
    struct candidate best = {};
    for (size_t i = 0; i < plan->climbers; i++) {
        if (peaks[i].found && (!best.found || peaks[i].score > best.score)) {
            best = peaks[i];
        }
    }
    return best;
}
