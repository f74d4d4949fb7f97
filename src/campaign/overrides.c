#include "overrides.h"

static void clear_override(void *override)
{
    g_free(((struct override *) override)->key);
}

static void add(GArray *overrides, char *key, const struct node *value)
{
    for (guint i = 0; i < overrides->len; i++) {
        struct override *earlier = &g_array_index(overrides, struct override, i);
        if (g_ascii_strcasecmp(earlier->key, key) == 0) {
            earlier->value = value;
            return;
        }
    }
    g_array_append_vals(overrides, &(struct override){g_strdup(key), value}, 1);
}

// Stops at one more than can be applied, which overrides_apply then refuses.
static void add_leaves(GArray *overrides, const char *prefix, const struct node *map)
{
    for (size_t i = 0; i < map->count && overrides->len <= DOCUMENT_MAX_CHANGES; i++) {
        g_autofree char *key = g_strconcat(prefix, *prefix ? "." : "", map->keys[i]->text, nullptr);
        if (map->items[i]->kind == NODE_MAP && map->items[i]->count > 0)
            add_leaves(overrides, key, map->items[i]);
        else
            add(overrides, key, map->items[i]);
    }
}

GArray *overrides_of(const struct node *map)
{
    GArray *overrides = g_array_new(false, false, sizeof(struct override));
    g_array_set_clear_func(overrides, clear_override);
    if (map && map->kind == NODE_MAP)
        add_leaves(overrides, "", map);
    return overrides;
}

bool overrides_apply(struct document *document, const GArray *overrides, struct error *error)
{
    for (guint i = 0; i < overrides->len; i++) {
        const struct override *override = &g_array_index(overrides, struct override, i);
        if (!document_put(document, override->key, override->value, error))
            return false;
    }
    return true;
}
