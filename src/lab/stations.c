#include "stations.h"

#include <glib.h>
#include <string.h>

#define VERSION "1"

static struct document *load(const char *path, struct error *error)
{
    static const char empty[] = "version: " VERSION;
    struct document *stations = g_file_test(path, G_FILE_TEST_EXISTS)
                                    ? document_load(path, error)
                                    : document_parse(path, "/", empty, strlen(empty), error);
    if (!stations)
        return nullptr;
    const struct node *version = node_find(document_root(stations), "version");
    if (version && g_strcmp0(version->text, VERSION) == 0)
        return stations;
    node_error(document_root(stations), error, "a file of stations has `version: " VERSION "`");
    document_free(stations);
    return nullptr;
}

bool stations_apply(struct document *lab, const char *path, struct error *error)
{
    struct document *stations = load(path, error);
    if (!stations)
        return false;
    const struct node *root = document_root(stations);
    bool applied = true;
    for (size_t i = 0; applied && i < root->count; i++) {
        g_autofree char *key = g_strconcat("cell.", root->keys[i]->text, nullptr);
        if (root->items[i] != node_find(root, "version") && !node_find(document_root(lab), key))
            applied = document_put(lab, key, root->items[i], error);
    }
    document_free(stations);
    return applied;
}

bool stations_save(const char *path, const char *key, struct station station, struct error *error)
{
    struct document *stations = load(path, error);
    if (!stations)
        return false;
    const struct node *root = document_root(stations);
    g_autoptr(GString) text = g_string_new("# Written by `motherlab setup arm`.\n");
    for (size_t i = 0; i < root->count; i++) {
        json_auto_t *json = node_to_json(root->items[i]);
        g_autofree char *value = json_dumps(json, JSON_ENCODE_ANY);
        if (g_ascii_strcasecmp(root->keys[i]->text, key) != 0)
            g_string_append_printf(text, "%s: %s\n", root->keys[i]->text, value);
    }
    document_free(stations);
    const struct vec3 at_mm = vec3_scale(station.position, 1000);
    g_string_append_printf(text, "%s: {position: [%.2fmm, %.2fmm, %.2fmm], yaw: %.3fdeg}\n", key,
                           at_mm.x, at_mm.y, at_mm.z, degrees(station.yaw));
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents(path, text->str, (gssize)text->len, &failure) ||
           error_set(error, ERROR_STOP, "%s", failure->message);
}
