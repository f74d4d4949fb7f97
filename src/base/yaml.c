// Turns libyaml's events into nodes. The event parser, unlike the loader, lets the limits apply
// before a hostile file has cost any time or memory.
#include <string.h>
#include <yaml.h>

#include "tree.h"

struct reader {
    yaml_parser_t parser;
    struct document *document;
    const char *source, *text;
    size_t size;
    enum origin origin;
    size_t repeated_bytes; // of the text that aliases stand for
    GHashTable *anchors;   // the node of each name
    struct error *error;
};

static struct node node_at(const struct reader *reader, yaml_mark_t mark)
{
    return (struct node){.source = reader->source,
                         .document = reader->document,
                         .line = reader->origin == ORIGIN_FILE ? (int)mark.line + 1 : 0,
                         .column = (int)mark.column + 1};
}

static yaml_mark_t mark_of_offset(const struct reader *reader, size_t offset)
{
    yaml_mark_t mark = {};
    for (size_t i = 0; i < offset && i < reader->size; i++) {
        const bool newline = reader->text[i] == '\n';
        mark.line += newline;
        mark.column = newline ? 0 : mark.column + 1;
    }
    return mark;
}

static const char *syntax_hint(const struct reader *reader)
{
    const char *problem = reader->parser.problem;
    if (g_strstr_len(reader->text, (gssize)reader->size, "\u00a0"))
        return "; the file has no-break spaces, as pasted text can: retype them as plain ones";
    if (g_strstr_len(reader->text, (gssize)reader->size, "```"))
        return "; remove the ``` lines that were copied with the text";
    if (strstr(problem, "tab") || strstr(problem, "cannot start any token"))
        return "; indent with spaces, not tabs, and put text that begins with @, % or ` in quotes";
    if (strstr(problem, "mapping values") || strstr(problem, "expected ':'"))
        return "; check the indentation and the space after each colon, and put text that "
               "contains ': ' in quotes";
    if (strstr(problem, "expected key") || strstr(problem, "expected '-'"))
        return "; indent the entries of one section equally";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "; put text with backslashes in single quotes";
    return "";
}

static bool syntax_error(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_READER_ERROR) {
        const struct node at = node_at(reader, mark_of_offset(reader, parser->problem_offset));
        return node_error(&at, reader->error, "%s; save the file as UTF-8 text", parser->problem);
    }
    // What was never closed is better shown where it began than where the parser gave up.
    const char *context = parser->context ? parser->context : "";
    const bool unclosed =
        strstr(context, "quoted") || strstr(context, "flow") || strstr(context, "simple key");
    const struct node at = node_at(reader, unclosed ? parser->context_mark : parser->problem_mark);
    return node_error(&at, reader->error, "%s%s%s%s", parser->problem, *context ? " " : "", context,
                      syntax_hint(reader));
}

static bool next_event(struct reader *reader, yaml_event_t *event)
{
    return yaml_parser_parse(&reader->parser, event) || syntax_error(reader);
}

static bool read_scalar(struct reader *reader, struct node *node, const yaml_event_t *event,
                        bool is_key)
{
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length)
        return node_error(node, reader->error, "text must not contain a NUL character");
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    char *kept = g_string_chunk_insert(reader->document->strings, text);
    node->text = kept;
    if (!node->quoted && !typing_tidy(node, kept, is_key, reader->error))
        return false;
    text = node->text;
    const bool nothing = !*text || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0;
    node->kind = nothing && !node->quoted ? NODE_EMPTY : NODE_SCALAR;
    return true;
}

static bool check_keys(const struct reader *reader, const struct node *map)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < map->count; i++) {
        struct node *key = map->keys[i];
        if (key->kind != NODE_SCALAR)
            return node_error(key, reader->error, "a key must be a name");
        if (strlen(key->text) > DOCUMENT_MAX_KEY_BYTES)
            return node_error(key, reader->error, "a key may have at most %d bytes",
                              DOCUMENT_MAX_KEY_BYTES);
        if (g_str_equal(key->text, "<<"))
            return node_error(key, reader->error, "merges ('<<') are not read; write the keys out");
        char *name = g_ascii_strdown(key->text, -1);
        const struct node *first = g_hash_table_lookup(seen, name);
        g_hash_table_insert(seen, name, key);
        if (first)
            return node_error(key, reader->error,
                              "'%.60s' is repeated (first on line %d); keep only one", key->text,
                              first->line);
    }
    return true;
}

static bool count_node(struct reader *reader, const struct node *node)
{
    return reader->origin == ORIGIN_DEFAULT || ++reader->document->nodes <= DOCUMENT_MAX_NODES ||
           node_error(node, reader->error, "the file has more than %d values", DOCUMENT_MAX_NODES);
}

static bool check_depth(const struct reader *reader, const struct node *node, int depth)
{
    return depth < DOCUMENT_MAX_DEPTH ||
           node_error(node, reader->error, "nested more than %d deep", DOCUMENT_MAX_DEPTH);
}

// Gives the copy of a node its own children, which count towards the limits as if written out.
static bool repeat_children(struct reader *reader, struct node *node, int depth)
{
    if (node->text) {
        reader->repeated_bytes += strlen(node->text);
        return reader->size + reader->repeated_bytes <= DOCUMENT_MAX_BYTES ||
               node_error(node, reader->error, "with its aliases the file is larger than %d MiB",
                          DOCUMENT_MAX_BYTES >> 20);
    }
    if (!check_depth(reader, node, depth))
        return false;
    // As in any map, the keys follow the values.
    const size_t count = node->count * (node->kind == NODE_MAP ? 2 : 1);
    struct node *const *originals = node->items;
    node->items = document_alloc(reader->document, count, sizeof(struct node *));
    node->keys = node->kind == NODE_MAP ? node->items + node->count : nullptr;
    for (size_t i = 0; i < count; i++) {
        node->items[i] = tree_keep(*originals[i]);
        if (!count_node(reader, node) || !repeat_children(reader, node->items[i], depth + 1))
            return false;
    }
    return true;
}

static bool read_alias(struct reader *reader, struct node *node, const char *name, int depth)
{
    const struct node *original = g_hash_table_lookup(reader->anchors, name);
    if (!original)
        return node_error(node, reader->error,
                          "no '&%.60s' comes before this; put text that begins with * in quotes",
                          name);
    *node = *original;
    return repeat_children(reader, node, depth);
}

static struct node *read_node(struct reader *reader, yaml_event_t *event, int depth, bool is_key);

static bool read_children(struct reader *reader, struct node *node, int depth)
{
    if (!check_depth(reader, node, depth))
        return false;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (;;) {
        yaml_event_t event;
        if (!next_event(reader, &event))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        const bool is_key = node->kind == NODE_MAP && children->len % 2 == 0;
        struct node *child = read_node(reader, &event, depth + 1, is_key);
        if (!child)
            return false;
        if (node->kind == NODE_MAP && children->len == 2 * DOCUMENT_MAX_KEYS)
            return node_error(child, reader->error, "a section may have at most %d keys",
                              DOCUMENT_MAX_KEYS);
        g_ptr_array_add(children, child);
    }
    if (children->len == 0)
        return true;
    const size_t stride = node->kind == NODE_MAP ? 2 : 1;
    node->count = children->len / stride;
    node->items = document_alloc(reader->document, children->len, sizeof(struct node *));
    for (size_t i = 0; i < node->count; i++)
        node->items[i] = children->pdata[(i + 1) * stride - 1];
    if (node->kind == NODE_LIST)
        return typing_check_commas(node, reader->error);
    node->keys = node->items + node->count;
    for (size_t i = 0; i < node->count; i++)
        node->keys[i] = children->pdata[i * stride];
    return typing_check_commas(node, reader->error) && check_keys(reader, node);
}

static bool read_content(struct reader *reader, struct node *node, const yaml_event_t *event,
                         int depth, bool is_key)
{
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, (const char *)event->data.alias.anchor, depth);
    if (event->type == YAML_SCALAR_EVENT)
        return read_scalar(reader, node, event, is_key);
    node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    return read_children(reader, node, depth);
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (const char *)event->data.sequence_start.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? (const char *)event->data.mapping_start.anchor
                                                   : nullptr;
}

// Consumes the event. An anchor counts from the end of its node, so no node can hold itself.
static struct node *read_node(struct reader *reader, yaml_event_t *event, int depth, bool is_key)
{
    struct node *node = tree_keep(node_at(reader, event->start_mark));
    const bool ok = count_node(reader, node) && read_content(reader, node, event, depth, is_key);
    if (anchor_of(event))
        g_hash_table_insert(reader->anchors, g_strdup(anchor_of(event)), node);
    yaml_event_delete(event);
    return ok ? node : nullptr;
}

// Empty documents, as a stray "---" makes, are passed over.
static struct node *read_stream(struct reader *reader)
{
    struct node *root = tree_keep(node_at(reader, (yaml_mark_t){}));
    for (;;) {
        yaml_event_t event;
        if (!next_event(reader, &event))
            return nullptr;
        if (event.type == YAML_STREAM_END_EVENT)
            return root;
        if (event.type == YAML_STREAM_START_EVENT || event.type == YAML_DOCUMENT_START_EVENT ||
            event.type == YAML_DOCUMENT_END_EVENT) {
            yaml_event_delete(&event);
            continue;
        }
        struct node *node = read_node(reader, &event, 0, false);
        if (!node)
            return nullptr;
        if (node->kind != NODE_EMPTY && root->kind != NODE_EMPTY) {
            node_error(node, reader->error, "a second document begins here; remove the '---'");
            return nullptr;
        }
        if (node->kind != NODE_EMPTY)
            root = node;
    }
}

// libyaml reads all directives before its first event, in a time that grows with their square, and
// then copies one into every value that names it. Returns the first, in UTF-8 or UTF-16, or null.
static const char *find_tag_directive(const char *text, size_t size)
{
    static const char narrow[] = "%TAG", wide[] = "%\0T\0A\0G";
    const char *end = text + size;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), narrow, sizeof narrow - 1));
         at++)
        if (at == text || !g_ascii_isprint(at[-1]))
            return at;
    return memmem(text, size, wide, sizeof wide - 1);
}

struct node *tree_parse(struct document *document, const char *source, const char *text,
                        size_t size, enum origin origin, struct error *error)
{
    struct reader reader = {.document = document,
                            .source = g_string_chunk_insert(document->strings, source),
                            .text = text,
                            .size = size,
                            .origin = origin,
                            .error = error};
    if (size > DOCUMENT_MAX_BYTES) {
        const struct node at = node_at(&reader, (yaml_mark_t){});
        node_error(&at, error, "the file is larger than %d MiB", DOCUMENT_MAX_BYTES >> 20);
        return nullptr;
    }
    const char *directive = find_tag_directive(text, size);
    if (directive) {
        const struct node at =
            node_at(&reader, mark_of_offset(&reader, (size_t)(directive - text)));
        node_error(&at, error, "%%TAG directives are not read; remove this one");
        return nullptr;
    }
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);
    reader.anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    struct node *root = read_stream(&reader);
    g_hash_table_unref(reader.anchors);
    yaml_parser_delete(&reader.parser);
    return root;
}
