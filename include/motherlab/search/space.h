// The design space: a grid of discrete parameters.
#ifndef MOTHERLAB_SEARCH_SPACE_H
#define MOTHERLAB_SEARCH_SPACE_H

#include <gsl/gsl_rng.h>
#include <stddef.h>
#include <stdint.h>

enum { SPACE_MAX_PARAMETERS = 32, SPACE_MAX_LEVELS = 10000 };

// Exactly one of `values` and `choices` is set. Whoever makes the space owns the pointers.
struct parameter {
    const char *name;
    const char *unit;           // of `values`, or null
    size_t levels;              // 1 to SPACE_MAX_LEVELS; a fixed parameter has one
    const double *values;       // ordered: distinct finite numbers, ascending, at any spacing
    const char *const *choices; // categorical: names without an order
};

// The first `morphology_count` parameters make the body, and the rest its control. Either part
// may be empty.
struct space {
    size_t count, morphology_count;
    struct parameter parameters[SPACE_MAX_PARAMETERS];
};

// One cell of the grid: a zero-based level for each parameter. Unused entries are 0.
struct design {
    uint16_t level[SPACE_MAX_PARAMETERS];
};

// The number of designs and of bodies. They are doubles because they may not fit an integer.
double space_size(const struct space *space);
double space_body_count(const struct space *space);

// Steps to the next design, last parameter fastest. After the last it wraps to the first, which
// is all zeros, and returns false.
bool space_next_design(struct design *design, const struct space *space);

// Likewise over bodies, leaving the control as it is.
bool space_next_body(struct design *design, const struct space *space);

struct design space_random_design(const struct space *space, gsl_rng *rng);

bool design_equal(const struct design *a, const struct design *b);
bool design_same_body(const struct space *space, const struct design *a, const struct design *b);

// The control of `control` on the body of `body`.
struct design design_on_body(const struct space *space, const struct design *control,
                             const struct design *body);

#endif
