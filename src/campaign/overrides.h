// Dotted keys with their values, which one file applies to another.
#ifndef MOTHERLAB_CAMPAIGN_OVERRIDES_H
#define MOTHERLAB_CAMPAIGN_OVERRIDES_H

#include <glib.h>

#include "motherlab/base/document.h"

struct override {
    char *key;
    const struct node *value;
};

// A new array of struct override for the leaves of a map, which may be null: {a: {b: 1}} is the
// same as {a.b: 1}. Of two with one key, the later stands.
GArray *overrides_of(const struct node *map);

bool overrides_apply(struct document *document, const GArray *overrides, struct error *error);

#endif
