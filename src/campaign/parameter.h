// Adding one parameter, with its levels, to a campaign's space and identity.
#ifndef MOTHERLAB_CAMPAIGN_PARAMETER_H
#define MOTHERLAB_CAMPAIGN_PARAMETER_H

#include "motherlab/rig/child.h"
#include "plan.h"

// From a range, choices or a value. `child` gives its unit and limits, and is null for a command
// rig's own parameter.
bool parameter_add_written(struct campaign *campaign, const char *name, bool morphology,
                           const struct child_parameter *child, const struct node *node,
                           struct error *error);
// With the paper's range.
void parameter_add_papers(struct campaign *campaign, const struct child_parameter *child);
// With the numbers in these nodes, which may repeat.
bool parameter_add_listed(struct campaign *campaign, const struct child_parameter *child,
                          const GPtrArray *listed, struct error *error);

// A number in `unit`, which may be null or one that we do not know. A plain number is multiplied by
// `factor`.
bool parameter_read_number(double *number, const struct node *node, const char *unit, double factor,
                           struct error *error);

#endif
