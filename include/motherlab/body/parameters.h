// The parameters of a child that a campaign on the lab or physics rig may search or fix.
#ifndef MOTHERLAB_BODY_PARAMETERS_H
#define MOTHERLAB_BODY_PARAMETERS_H

#include "motherlab/base/error.h"
#include "motherlab/body/gait.h"

enum child_parameter_id {
    CHILD_ORIENTATION,
    CHILD_OFFSET,
    CHILD_AMPLITUDE,
    CHILD_FRONT_ORIGIN,
    CHILD_REAR_ORIGIN,
    CHILD_FREQUENCY,
    CHILD_PHASE,
    CHILD_FRONT_AMPLITUDE,
    CHILD_REAR_AMPLITUDE,
};
enum { CHILD_PARAMETERS = CHILD_REAR_AMPLITUDE + 1 };

// Numbers are in `unit`; a choice's value is its index.
struct child_parameter {
    const char *name;
    const char *unit;           // null for a choice
    const char *const *choices; // ends with null; null for a number
    bool morphology;            // changing it needs a build
    double low, high;           // what a child can do, inclusive
    double fallback;            // where nothing sets it; NAN for one that then follows `amplitude`
    double from, to, step;      // the paper's range; step is 0 if the paper did not search it
    const char *help;
};

extern const struct child_parameter child_parameters[CHILD_PARAMETERS];

// The enum child_parameter_id of that name, in any letter case, or -1.
int child_parameter_find(const char *name);

// A value for each parameter, by enum child_parameter_id.
struct child_values {
    double of[CHILD_PARAMETERS];
};

// Every parameter at its fallback.
struct child_values child_values_default(void);

struct morphology child_morphology(const struct child_values *values);
struct gait child_gait(const struct child_values *values);

#endif
