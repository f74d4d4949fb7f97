#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tree.h"

void *document_alloc(struct document *document, size_t count, size_t size)
{
    void *block = g_malloc0_n(MAX(count, 1), size);
    g_ptr_array_add(document->blocks, block);
    return block;
}

// Nodes come in blocks, since a file at the limit would spend much of its memory on malloc's own.
struct node *tree_keep(struct node node)
{
    enum { NODES_A_BLOCK = 64 };
    struct document *document = node.document;
    if (document->spare_count == 0) {
        document->spare_nodes = document_alloc(document, NODES_A_BLOCK, sizeof node);
        document->spare_count = NODES_A_BLOCK;
    }
    return memcpy(&document->spare_nodes[--document->spare_count], &node, sizeof node);
}

struct document *document_parse(const char *name, const char *folder, const char *text, size_t size,
                                struct error *error)
{
    struct document *document = g_new0(struct document, 1);
    document->strings = g_string_chunk_new(4096);
    document->blocks = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *absolute = g_canonicalize_filename(folder, nullptr);
    document->folder = g_string_chunk_insert(document->strings, absolute);
    struct node *root = document->root = tree_parse(document, name, text, size, ORIGIN_FILE, error);
    if (root && root->kind == NODE_EMPTY)
        root->kind = NODE_MAP;
    if (root && root->kind == NODE_MAP) {
        document->bytes = g_string_chunk_insert_len(document->strings, text, (gssize)size);
        document->size = size;
        return document;
    }
    if (root)
        node_error(root, error, "expected 'key: value' lines, with a space after each colon");
    document_free(document);
    return nullptr;
}

struct document *document_load(const char *path, struct error *error)
{
    // Reads one byte past the limit and no more, so that a huge file or a device is refused at
    // once.
    g_autofree char *text = g_malloc(DOCUMENT_MAX_BYTES + 1);
    FILE *file = fopen(path, "rbe");
    const size_t size = file ? fread(text, 1, DOCUMENT_MAX_BYTES + 1, file) : 0;
    const int code = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (code) {
        error_set(error, ERROR_INPUT, "%s: cannot read the file: %s", path, g_strerror(code));
        return nullptr;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    return document_parse(path, folder, text, size, error);
}

void document_free(struct document *document)
{
    if (!document)
        return;
    g_string_chunk_free(document->strings);
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

const struct node *document_root(const struct document *document)
{
    return document->root;
}

const char *document_folder(const struct document *document)
{
    return document->folder;
}

const char *document_bytes(const struct document *document, size_t *size)
{
    *size = document->size;
    return document->bytes;
}

// Where a map keeps the value of a key, or a list its item of that number; null if it has none.
static struct node **find_slot(const struct node *node, const char *name)
{
    guint64 index = 0;
    if (node->kind == NODE_LIST && node->count > 0 &&
        g_ascii_string_to_unsigned(name, 10, 0, node->count - 1, &index, nullptr))
        return &node->items[index];
    for (size_t i = 0; node->kind == NODE_MAP && i < node->count; i++)
        if (g_ascii_strcasecmp(node->keys[i]->text, name) == 0)
            return &node->items[i];
    return nullptr;
}

const struct node *node_find(const struct node *node, const char *dotted_key)
{
    g_auto(GStrv) names = g_strsplit(dotted_key, ".", -1);
    for (char **name = names; node && *name; name++) {
        struct node **slot = find_slot(node, *name);
        node = slot ? *slot : nullptr;
    }
    return node;
}

const struct node *node_to_blame(const struct node *node, const char *dotted_key)
{
    const struct node *written = node_find(node, dotted_key);
    return written ? written : node;
}

static struct node *copy_node(struct document *document, const struct node *original)
{
    struct node *node = tree_keep((struct node){.kind = original->kind,
                                                .line = original->line,
                                                .column = original->column,
                                                .quoted = original->quoted,
                                                .count = original->count,
                                                .document = document});
    node->source = g_string_chunk_insert_const(document->strings, original->source);
    if (original->text)
        node->text = g_string_chunk_insert(document->strings, original->text);
    if (node->count > 0)
        node->items = document_alloc(document, node->count, sizeof(struct node *));
    if (node->count > 0 && node->kind == NODE_MAP)
        node->keys = document_alloc(document, node->count, sizeof(struct node *));
    for (size_t i = 0; i < node->count; i++) {
        node->items[i] = copy_node(document, original->items[i]);
        if (node->kind == NODE_MAP)
            node->keys[i] = copy_node(document, original->keys[i]);
    }
    return node;
}

struct document *document_copy(const struct document *document)
{
    struct error none;
    struct document *copy = document_parse("", document->folder, "", 0, &none);
    copy->root = copy_node(copy, document->root);
    return copy;
}

static struct node **append_node(struct node *const *nodes, size_t count, const struct node *node)
{
    struct node **longer = document_alloc(node->document, count + 1, sizeof(struct node *));
    for (size_t i = 0; i < count; i++)
        longer[i] = nodes[i];
    longer[count] = copy_node(node->document, node);
    return longer;
}

// The new key and its empty value are placed at `origin`, for the sake of messages.
static struct node **add_slot(struct node *map, const char *name, const struct node *origin)
{
    struct node added = {.source = origin->source,
                         .line = origin->line,
                         .column = origin->column,
                         .document = map->document};
    map->items = append_node(map->items, map->count, &added);
    added.kind = NODE_SCALAR;
    added.text = name;
    map->keys = append_node(map->keys, map->count, &added);
    map->kind = NODE_MAP;
    return &map->items[map->count++];
}

// `value` belongs to the document.
static bool place(struct document *document, const char *dotted_key, struct node *value,
                  struct error *error)
{
    if (++document->changes > DOCUMENT_MAX_CHANGES)
        return node_error(value, error, "at most %d keys may be set; write the others in the file",
                          DOCUMENT_MAX_CHANGES);
    g_auto(GStrv) names = g_strsplit(dotted_key, ".", DOCUMENT_MAX_DEPTH + 1);
    if (!names[0] || g_strv_contains((const char *const *)names, "") ||
        g_strv_length(names) > DOCUMENT_MAX_DEPTH)
        return node_error(value, error, "'%.200s' is not a key such as search.alpha", dotted_key);
    struct node **slot = &document->root;
    for (char **name = names; *name; name++) {
        struct node *parent = *slot;
        slot = find_slot(parent, *name);
        if (!slot && (parent->kind == NODE_LIST || parent->kind == NODE_SCALAR))
            return node_error(value, error, "cannot set '%s': there is no '%s' in that %s",
                              dotted_key, *name,
                              parent->kind == NODE_LIST ? "list, which counts from 0" : "value");
        if (!slot)
            slot = add_slot(parent, *name, value);
    }
    *slot = value;
    return true;
}

bool document_put(struct document *document, const char *dotted_key, const struct node *value,
                  struct error *error)
{
    return place(document, dotted_key, copy_node(document, value), error);
}

bool document_set(struct document *document, const char *assignment, struct error *error)
{
    g_autofree char *source = g_strdup_printf("--set %.200s", assignment);
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return error_set(error, ERROR_INPUT, "%s: write dotted.key=value", source);
    g_autofree char *key = g_strndup(assignment, (size_t)(equals - assignment));
    const char *text = equals + 1;
    struct node *value = tree_parse(document, source, text, strlen(text), ORIGIN_ARGUMENT, error);
    return value && place(document, g_strstrip(key), value, error);
}

bool node_error(const struct node *node, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (node->line == 0)
        return error_set(error, ERROR_INPUT, "%s: %s", node->source, text);
    return error_set(error, ERROR_INPUT, "%s:%d:%d: %s", node->source, node->line, node->column,
                     text);
}
