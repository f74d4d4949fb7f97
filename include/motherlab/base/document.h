// A YAML file as a tree of nodes that remember where they were written.
//
// Reading is strict: one document, no repeated keys, no %TAG, and the limits below.
// Every error is an ERROR_INPUT of the form "FILE:LINE:COLUMN: what is wrong, and what would be
// right".
#ifndef MOTHERLAB_BASE_DOCUMENT_H
#define MOTHERLAB_BASE_DOCUMENT_H

#include <stddef.h>

#include "motherlab/base/error.h"

enum {
    DOCUMENT_MAX_BYTES = 4 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_NODES = 400000,
    DOCUMENT_MAX_KEYS = 1000, // of one map
    DOCUMENT_MAX_KEY_BYTES = 1024,
    DOCUMENT_MAX_CHANGES = 1000, // by document_set and document_put
};

enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct document;

struct node {
    enum node_kind kind;
    int line, column;    // from 1; line 0 for what was not written in a file
    bool quoted;         // a scalar in quotes
    const char *source;  // the file's name as the user gave it, or the --set argument
    const char *text;    // of a scalar
    size_t count;        // of a list or map
    struct node **items; // a list's items, or a map's values
    struct node **keys;  // a map's keys, which are scalars
    struct document *document;
};

struct document *document_load(const char *path, struct error *error);
// `name` stands in messages, and paths in the text are relative to `folder`.
struct document *document_parse(const char *name, const char *folder, const char *text, size_t size,
                                struct error *error);
// A document with the same nodes and folder, and none of the first one's memory.
struct document *document_copy(const struct document *document);
// Frees every node, and all that was read from them or allocated with the document.
void document_free(struct document *document);

// Always a map.
const struct node *document_root(const struct document *document);
// Absolute.
const char *document_folder(const struct document *document);

// The file as it was read, before any change.
const char *document_bytes(const struct document *document, size_t *size);

// Applies "dotted.key=VALUE", where VALUE is YAML and a number in the key picks a list's item.
bool document_set(struct document *document, const char *assignment, struct error *error);
// The same with a node, which is copied and may come from another document.
bool document_put(struct document *document, const char *dotted_key, const struct node *value,
                  struct error *error);

// Zeroed memory that lasts as long as the document.
void *document_alloc(struct document *document, size_t count, size_t size);

// The value at a dotted key below `node`, or null. Letter case does not matter.
const struct node *node_find(const struct node *node, const char *dotted_key);
// The same, or `node` itself for a key that was left to its default: what a message points at.
const struct node *node_to_blame(const struct node *node, const char *dotted_key);

// Fails with "FILE:LINE:COLUMN: " before the text.
[[gnu::format(printf, 3, 4)]]
bool node_error(const struct node *node, struct error *error, const char *format, ...);

// Fails with "unknown WHAT 'TEXT'", the nearest of the null-terminated `names`, and the others.
bool node_unknown(const struct node *node, const char *what, const char *const *names,
                  struct error *error);

#endif
