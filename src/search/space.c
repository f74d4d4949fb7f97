#include "motherlab/search/space.h"

#include <string.h>

static double count_cells(const struct space *space, size_t parameters)
{
    double cells = 1;
    for (size_t i = 0; i < parameters; i++) {
        cells *= (double)space->parameters[i].levels;
    }
    return cells;
}

double space_size(const struct space *space)
{
    return count_cells(space, space->count);
}

double space_body_count(const struct space *space)
{
    return count_cells(space, space->morphology_count);
}

static bool step(struct design *design, const struct space *space, size_t parameters)
{
    for (size_t i = parameters; i-- > 0;) {
        if (++design->level[i] < space->parameters[i].levels) {
            return true;
        }
        design->level[i] = 0;
    }
    return false;
}

bool space_next_design(struct design *design, const struct space *space)
{
    return step(design, space, space->count);
}

bool space_next_body(struct design *design, const struct space *space)
{
    return step(design, space, space->morphology_count);
}

struct design space_random_design(const struct space *space, gsl_rng *rng)
{
    struct design design = {};
    for (size_t i = 0; i < space->count; i++) {
        design.level[i] = (uint16_t)gsl_rng_uniform_int(rng, space->parameters[i].levels);
    }
    return design;
}

bool design_equal(const struct design *a, const struct design *b)
{
    return memcmp(a->level, b->level, sizeof a->level) == 0;
}

bool design_same_body(const struct space *space, const struct design *a, const struct design *b)
{
    return memcmp(a->level, b->level, space->morphology_count * sizeof *a->level) == 0;
}

struct design design_on_body(const struct space *space, const struct design *control,
                             const struct design *body)
{
    struct design design = *control;
    memcpy(design.level, body->level, space->morphology_count * sizeof *design.level);
    return design;
}
