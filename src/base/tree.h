// The inside of a document, shared by its parser and its editor.
#ifndef MOTHERLAB_BASE_TREE_H
#define MOTHERLAB_BASE_TREE_H

#include <glib.h>

#include "motherlab/base/document.h"

struct document {
    struct node *root;
    const char *folder, *bytes;
    size_t size;
    size_t nodes, changes; // as the limits count them
    struct node *spare_nodes;
    size_t spare_count;
    GStringChunk *strings;
    GPtrArray *blocks; // everything else that is freed with the document
};

enum origin {
    ORIGIN_FILE,
    ORIGIN_ARGUMENT, // its nodes have no line numbers
    ORIGIN_DEFAULT,  // nor do they count against the limit
};

// Parses YAML into nodes of `document`.
struct node *tree_parse(struct document *document, const char *source, const char *text,
                        size_t size, enum origin origin, struct error *error);

// A copy of `node` alone, which lasts as long as its document.
struct node *tree_keep(struct node node);

// Sets an unquoted scalar's text from `text`, which it edits: no-break spaces round it go, and a
// typeset minus becomes '-'. Refuses curly quotes, and a key indented with no-break spaces.
bool typing_tidy(struct node *node, char *text, bool is_key, struct error *error);
// Refuses a list or map in which a decimal comma has split a number in two.
bool typing_check_commas(const struct node *node, struct error *error);

#endif
