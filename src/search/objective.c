#include <math.h>

#include "acquisition.h"
#include "maximize.h"

size_t objective_first_axis(const struct objective *objective)
{
    return objective->body != nullptr ? objective->space->morphology_count : 0;
}

struct design objective_corner(const struct objective *objective)
{
    const struct design zero = {};
    return objective->body != nullptr ? design_on_body(objective->space, &zero, objective->body)
                                      : zero;
}

double objective_size(const struct objective *objective)
{
    const struct space *space = objective->space;
    return space_size(space) / (objective->body != nullptr ? space_body_count(space) : 1);
}

double objective_bound(const struct objective *objective, double mean, double sd)
{
    return acquisition_log_bound(objective->acquisition, mean - objective->threshold,
                                 objective->optimism * sd);
}

void objective_predict(struct gp_block *block, const struct objective *objective,
                       const struct design *designs, size_t count)
{
    gp_block_load(block, objective->gp, designs, count);
    gp_predict(block, objective->gp, objective->reference);
}

static double deviation(const struct objective *objective, double variance, double covariance)
{
    if (objective->reference == nullptr || variance == 0) {
        return sqrt(variance);
    }
    return fabs(variance - covariance) / sqrt(variance + objective->noise);
}

static bool comes_before(const struct design *a, const struct design *b)
{
    size_t axis = 0;
    while (axis + 1 < SPACE_MAX_PARAMETERS && a->level[axis] == b->level[axis]) {
        axis++;
    }
    return a->level[axis] < b->level[axis];
}

bool objective_offer(struct candidate *best, const struct objective *objective,
                     const struct design *design, const struct gp_block *block, size_t index)
{
    const double mean = block->mean[index];
    const double sd = deviation(objective, block->variance[index], block->covariance[index]);
    double score = acquisition_log(objective->acquisition, mean - objective->threshold,
                                   objective->optimism * sd);
    if (best->found && score < best->score) {
        return false;
    }
    const double penalty =
        objective->penalty != nullptr ? objective->penalty(objective->context, design) : 0;
    score -= penalty;
    const bool beats = !best->found || score > best->score ||
                       (score == best->score && comes_before(design, &best->design));
    if (isinf(penalty) || !beats) {
        return false;
    }
    *best = (struct candidate){true, *design, score, mean, block->variance[index]};
    return true;
}
