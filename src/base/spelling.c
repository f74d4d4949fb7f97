// Suggests the name that was meant.
#include <glib.h>
#include <string.h>

#include "motherlab/base/document.h"

enum { LONGEST_NAME = 60 };

// Levenshtein's distance, without regard to letter case.
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1];
    for (size_t j = 0; j <= columns; j++)
        cost[j] = j;
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = cost[0]++;
        for (size_t j = 0; j < columns; j++) {
            const size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            diagonal = cost[j + 1];
            cost[j + 1] = MIN(replace, MIN(cost[j], diagonal) + 1);
        }
    }
    return cost[columns];
}

bool node_unknown(const struct node *node, const char *what, const char *const *names,
                  struct error *error)
{
    const char *text = node->text ? node->text : "";
    if (!names[0])
        return node_error(node, error, "unknown %s '%.60s'; there are none here", what, text);
    const char *nearest = names[0];
    for (const char *const *name = names; *name; name++)
        if (edit_distance(text, *name) < edit_distance(text, nearest))
            nearest = *name;
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    const bool near = 2 * edit_distance(text, nearest) <= MAX(strlen(text), strlen(nearest));
    if (!near && !strchr(text, ':'))
        return node_error(node, error, "unknown %s '%.60s' (valid: %s)", what, text, all);
    return node_error(node, error, "unknown %s '%.60s'; did you mean '%s'?%s (valid: %s)", what,
                      text, nearest, strchr(text, ':') ? " Put a space after a colon." : "", all);
}
