#include "motherlab/base/settings.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "motherlab/base/units.h"
#include "tree.h"

// Whole numbers beyond this are not exact as doubles, which JSON readers and SQLite may use.
static constexpr double largest_whole = 9007199254740991.0;

// A value being read. Items of a list are called by the list's name.
struct value {
    const struct setting *setting;
    const char *name;
    const struct node *node;
};

static bool read_value(void *member, struct value value, struct error *error);

static bool refuse_kind(struct value value, const char *wanted, struct error *error)
{
    static const char *const found[] = {[NODE_EMPTY] = "nothing",
                                        [NODE_SCALAR] = "a single value",
                                        [NODE_LIST] = "a list",
                                        [NODE_MAP] = "keys with values"};
    return node_error(value.node, error, "'%s' needs %s, but has %s", value.name, wanted,
                      found[value.node->kind]);
}

static bool within_limits(const struct setting *setting, double number)
{
    // The slack lets a limit be written in another unit than the table's.
    const double slack = 1e-12 * fabs(number);
    return (setting->low == 0 && setting->high == 0) ||
           (number >= setting->low - slack && number <= setting->high + slack);
}

static bool read_number(double *number, struct value value, struct error *error)
{
    const struct setting *setting = value.setting;
    if (value.node->kind != NODE_SCALAR)
        return refuse_kind(value, "a number", error);
    if (!quantity_parse(number, value.node->text, setting->unit, error))
        return node_error(value.node, error, "%s: %s", value.name, error->text);
    if (within_limits(setting, *number))
        return true;
    const char *unit = setting->unit ? setting->unit : "";
    return node_error(value.node, error, "'%s' is %.60s, but must be from %.10g%s to %.10g%s",
                      value.name, value.node->text, setting->low, unit, setting->high, unit);
}

static bool read_whole(void *member, struct value value, struct error *error)
{
    const bool narrow = value.setting->type == SETTING_INT;
    double number = 0;
    if (!read_number(&number, value, error))
        return false;
    const double largest = narrow ? INT_MAX : largest_whole;
    if (number != round(number) || fabs(number) > largest)
        return node_error(value.node, error, "'%s' is %.60s, but must be a whole number up to %.0f",
                          value.name, value.node->text, largest);
    assert(value.setting->size == (narrow ? sizeof(int) : sizeof(int64_t)));
    if (narrow)
        *(int *)member = (int)number;
    else
        *(int64_t *)member = (int64_t)number;
    return true;
}

static bool read_vector(double *numbers, struct value value, struct error *error)
{
    const struct node *list = value.node;
    const size_t count = value.setting->count;
    assert(value.setting->size == count * sizeof(double));
    if (list->kind != NODE_LIST || list->count != count)
        return node_error(list, error,
                          "'%s' needs a list of %zu numbers, in brackets and with commas between",
                          value.name, count);
    for (size_t i = 0; i < count; i++)
        if (!read_number(&numbers[i], (struct value){value.setting, value.name, list->items[i]},
                         error))
            return false;
    return true;
}

static bool read_choice(int *index, struct value value, const char *const *choices,
                        struct error *error)
{
    if (value.node->kind != NODE_SCALAR)
        return refuse_kind(value, "a single word", error);
    for (*index = 0; choices[*index]; ++*index)
        if (g_ascii_strcasecmp(choices[*index], value.node->text) == 0)
            return true;
    g_autofree char *what = g_strconcat(value.name, " value", nullptr);
    return node_unknown(value.node, what, choices, error);
}

static bool read_bool(bool *truth, struct value value, struct error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", nullptr};
    int index = 0;
    if (!read_choice(&index, value, words, error))
        return node_error(value.node, error, "'%s' must be true or false", value.name);
    *truth = index % 2 == 1;
    return true;
}

static bool read_text(const char **text, struct value value, struct error *error)
{
    if (value.node->kind != NODE_SCALAR)
        return refuse_kind(value, "text", error);
    *text = value.node->text;
    if (value.setting->type == SETTING_TEXT)
        return true;
    if (!**text)
        return node_error(value.node, error, "'%s' needs a path", value.name);
    if (**text != '/' && strchr(*text, '\\'))
        return node_error(value.node, error,
                          "'%s' is a Windows path; write the path on this machine, with / between "
                          "folders",
                          value.name);
    const struct document *document = value.node->document;
    g_autofree char *path = g_str_has_prefix(*text, "~/")
                                ? g_canonicalize_filename(*text + 2, g_get_home_dir())
                                : g_canonicalize_filename(*text, document->folder);
    *text = g_string_chunk_insert(document->strings, path);
    return true;
}

static bool read_list(struct setting_list *list, struct value value, struct error *error)
{
    const struct setting *setting = value.setting, *item = setting->item;
    const struct node *node = value.node;
    if (node->kind != NODE_LIST && node->kind != NODE_EMPTY)
        return refuse_kind(value, "a list in brackets, such as [a] or [a, b]", error);
    if (!within_limits(setting, (double)node->count))
        return node_error(node, error, "'%s' has %zu items, but must have from %.0f to %.0f",
                          value.name, node->count, setting->low, setting->high);
    list->count = node->count;
    list->items = document_alloc(node->document, node->count, item->size);
    for (size_t i = 0; i < node->count; i++)
        if (!read_value((char *)list->items + i * item->size,
                        (struct value){item, value.name, node->items[i]}, error))
            return false;
    return true;
}

static bool has_key(const struct setting *settings, const char *name)
{
    for (const struct setting *setting = settings; setting && setting->name; setting++)
        if (g_ascii_strcasecmp(setting->name, name) == 0)
            return true;
    return false;
}

// A key may be misspelt, or be a section's own that has lost its indent or was written dotted.
static bool refuse_key(const struct setting *settings, const struct node *key, struct error *error)
{
    const char *dot = strchr(key->text, '.');
    g_autofree char *head = dot ? g_strndup(key->text, (size_t)(dot - key->text)) : nullptr;
    if (head && has_key(settings, head))
        return node_error(key, error, "keys are not dotted here; put '%.60s' indented under '%s:'",
                          dot + 1, head);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) homes = g_string_new(nullptr);
    for (const struct setting *setting = settings; setting->name; setting++) {
        g_ptr_array_add(names, (char *)setting->name);
        if (has_key(setting->settings, key->text))
            g_string_append_printf(homes, "%s'%s:'", homes->len ? " or " : "", setting->name);
    }
    g_ptr_array_add(names, nullptr);
    node_unknown(key, "key", (const char *const *)names->pdata, error);
    return homes->len &&
           error_set(error, ERROR_INPUT, "%s. There is such a key under %s, indented.", error->text,
                     homes->str);
}

static bool check_keys(const struct setting *settings, const struct node *map, struct error *error)
{
    for (size_t i = 0; i < map->count; i++)
        if (!has_key(settings, map->keys[i]->text))
            return refuse_key(settings, map->keys[i], error);
    return true;
}

static void clear_member(void *member, const struct setting *setting)
{
    memset(member, 0, setting->size);
    if (setting->type == SETTING_NUMBER || setting->type == SETTING_VECTOR)
        for (size_t i = 0; i < setting->size / sizeof(double); i++)
            ((double *)member)[i] = NAN;
}

static bool read_default(void *member, const struct setting *setting, const struct node *map,
                         struct error *error)
{
    if (setting->fallback) {
        g_autofree char *source = g_strconcat("the default of ", setting->name, nullptr);
        const struct node *node = tree_parse(map->document, source, setting->fallback,
                                             strlen(setting->fallback), ORIGIN_DEFAULT, error);
        return node && setting_read(member, setting, node, error);
    }
    if (setting->optional) {
        clear_member(member, setting);
        return true;
    }
    if (setting->type != SETTING_SECTION)
        return node_error(map, error, "'%s' is missing. %s", setting->name,
                          setting->help ? setting->help : "");
    const struct node nothing = {
        .source = map->source, .line = map->line, .column = map->column, .document = map->document};
    if (setting_read(member, setting, &nothing, error))
        return true;
    return error_set(error, ERROR_INPUT, "%s It belongs under '%s'.", error->text, setting->name);
}

bool settings_read(void *result, const struct setting *settings, const struct node *node,
                   struct error *error)
{
    if (node->kind != NODE_MAP && node->kind != NODE_EMPTY)
        return node_error(node, error, "expected keys with values here, such as '%s: ...'",
                          settings->name);
    if (!check_keys(settings, node, error))
        return false;
    for (const struct setting *setting = settings; setting->name; setting++) {
        void *member = (char *)result + setting->offset;
        const struct node *given = node_find(node, setting->name);
        // "key:" with nothing after it takes an optional value away, but is a section of defaults.
        const bool unset = given && given->kind == NODE_EMPTY && setting->optional &&
                           setting->type != SETTING_SECTION && setting->type != SETTING_NODE;
        if (!(given && !unset ? setting_read(member, setting, given, error)
                              : read_default(member, setting, node, error)))
            return false;
    }
    return true;
}

static bool read_value(void *member, struct value value, struct error *error)
{
    switch (value.setting->type) {
    case SETTING_BOOL:
        return read_bool(member, value, error);
    case SETTING_INT:
    case SETTING_INT64:
        return read_whole(member, value, error);
    case SETTING_NUMBER:
        assert(value.setting->size == sizeof(double));
        return read_number(member, value, error);
    case SETTING_VECTOR:
        return read_vector(member, value, error);
    case SETTING_TEXT:
    case SETTING_PATH:
        return read_text(member, value, error);
    case SETTING_CHOICE:
        assert(value.setting->size == sizeof(int));
        return read_choice(member, value, value.setting->choices, error);
    case SETTING_SECTION:
        return settings_read(member, value.setting->settings, value.node, error);
    case SETTING_LIST:
        return read_list(member, value, error);
    case SETTING_NODE:
        *(const struct node **)member = value.node;
        return true;
    }
    g_assert_not_reached();
}

bool setting_read(void *member, const struct setting *setting, const struct node *node,
                  struct error *error)
{
    return read_value(member, (struct value){setting, setting->name ? setting->name : "item", node},
                      error);
}
