// The `search.designs` of a campaign file: the designs that the list strategy runs.
#include "parameter.h"

struct listed {
    const struct campaign *campaign;
    struct design *design;
    bool named[SPACE_MAX_PARAMETERS];
};

static int find_choice(const struct parameter *parameter, const char *text)
{
    int in_other_case = -1;
    for (int level = 0; level < (int)parameter->levels; level++) {
        if (g_str_equal(parameter->choices[level], text))
            return level;
        if (g_ascii_strcasecmp(parameter->choices[level], text) == 0)
            in_other_case = level;
    }
    return in_other_case;
}

static bool read_level(struct listed *listed, size_t index, const struct node *node,
                       struct error *error)
{
    const struct parameter *parameter = &listed->campaign->space.parameters[index];
    if (node->kind != NODE_SCALAR)
        return node_error(node, error, "%s needs a single value here", parameter->name);
    double number = 0;
    if (parameter->values && !parameter_read_number(&number, node, parameter->unit, 1, error))
        return false;
    json_auto_t *value = json_real(number);
    int level = parameter->values
                    ? design_find_level(&listed->campaign->identity.parameters[index], value)
                    : find_choice(parameter, node->text);
    if (level < 0)
        return node_error(node, error, "the space has no %s of '%.60s'; add it under 'space'",
                          parameter->name, node->text);
    listed->design->level[index] = (uint16_t)level;
    return true;
}

static bool read_value(struct listed *listed, const struct node *key, const struct node *value,
                       struct error *error)
{
    const struct space *space = &listed->campaign->space;
    const char *names[SPACE_MAX_PARAMETERS + 1] = {};
    for (size_t i = 0; i < space->count; i++) {
        names[i] = space->parameters[i].name;
        if (g_ascii_strcasecmp(names[i], key->text) != 0)
            continue;
        if (listed->named[i])
            return node_error(key, error, "this design gives %s twice", names[i]);
        listed->named[i] = true;
        return read_level(listed, i, value, error);
    }
    if (plan_makes_children(listed->campaign) && child_parameter_find(key->text) >= 0)
        return node_error(key, error, "give %s in every design, or its values under 'space'",
                          key->text);
    return node_unknown(key, "parameter", names, error);
}

static bool is_group(const struct node *key, const struct node *value)
{
    return (value->kind == NODE_MAP || value->kind == NODE_EMPTY) &&
           (g_ascii_strcasecmp(key->text, "morphology") == 0 ||
            g_ascii_strcasecmp(key->text, "control") == 0);
}

// The values may stand under `morphology` and `control`, or side by side.
static bool read_values(struct listed *listed, const struct node *map, struct error *error)
{
    for (size_t i = 0; i < map->count; i++)
        if (!(is_group(map->keys[i], map->items[i])
                  ? read_values(listed, map->items[i], error)
                  : read_value(listed, map->keys[i], map->items[i], error)))
            return false;
    return true;
}

static bool read_design(struct design *design, const struct campaign *campaign,
                        const struct node *node, struct error *error)
{
    struct listed listed = {campaign, design, {false}};
    if (node->kind != NODE_MAP)
        return node_error(node, error, "a design is {morphology: {...}, control: {...}}");
    if (!read_values(&listed, node, error))
        return false;
    for (size_t i = 0; i < campaign->space.count; i++)
        if (!listed.named[i] && campaign->space.parameters[i].levels > 1)
            return node_error(node, error, "this design needs a value for %s",
                              campaign->space.parameters[i].name);
    return true;
}

static const struct node *find_value(const struct node *map, const char *name)
{
    const struct node *value = node_find(map, name);
    for (size_t i = 0; !value && map->kind == NODE_MAP && i < map->count; i++)
        if (is_group(map->keys[i], map->items[i]))
            value = node_find(map->items[i], name);
    return value;
}

GPtrArray *plan_listed_values(const struct campaign *campaign, const char *name)
{
    GPtrArray *values = g_ptr_array_new();
    const struct node *list = campaign->search.designs;
    if (campaign->search.strategy != SEARCH_LIST || !list)
        return values;
    for (size_t i = 0; i < list->count; i++) {
        const struct node *value = find_value(list->items[i], name);
        if (!value) {
            g_ptr_array_set_size(values, 0);
            break;
        }
        g_ptr_array_add(values, (void *)value);
    }
    return values;
}

bool plan_read_designs(struct campaign *campaign, struct error *error)
{
    const struct node *list = campaign->search.designs;
    if (list->kind != NODE_LIST || list->count == 0)
        return node_error(list, error, "'designs' needs a list of at least one design");
    campaign->design_count = list->count;
    campaign->designs = document_alloc(campaign->document, list->count, sizeof(struct design));
    for (size_t i = 0; i < list->count; i++)
        if (!read_design(&campaign->designs[i], campaign, list->items[i], error))
            return false;
    return true;
}
