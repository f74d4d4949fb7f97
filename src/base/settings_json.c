// Settings as JSON: their values, and their schema.
#include <glib.h>
#include <math.h>

#include "motherlab/base/settings.h"
#include "motherlab/base/units.h"

static json_t *number_to_json(double number, const char *unit)
{
    char text[NUMBER_TEXT_SIZE];
    if (!isfinite(number))
        return nullptr;
    if (unit)
        return json_sprintf("%s%s", number_format(text, number), unit);
    const bool whole = number == round(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *scalar_to_json(const struct node *node)
{
    double number = 0;
    if (!node->quoted && number_parse(&number, node->text))
        return number_to_json(number, nullptr);
    const bool truth = g_ascii_strcasecmp(node->text, "true") == 0;
    if (!node->quoted && (truth || g_ascii_strcasecmp(node->text, "false") == 0))
        return json_boolean(truth);
    return json_string(node->text);
}

json_t *node_to_json(const struct node *node)
{
    if (node->kind == NODE_EMPTY)
        return json_null();
    if (node->kind == NODE_SCALAR)
        return scalar_to_json(node);
    json_t *json = node->kind == NODE_MAP ? json_object() : json_array();
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == NODE_MAP)
            json_object_set_new(json, node->keys[i]->text, node_to_json(node->items[i]));
        else
            json_array_append_new(json, node_to_json(node->items[i]));
    }
    return json;
}

static json_t *vector_to_json(const double *numbers, const struct setting *setting)
{
    if (isnan(numbers[0]))
        return nullptr;
    json_t *json = json_array();
    for (size_t i = 0; i < setting->count; i++)
        json_array_append_new(json, number_to_json(numbers[i], setting->unit));
    return json;
}

static bool all_zero(const char *bytes, size_t size)
{
    while (size > 0 && bytes[size - 1] == 0)
        size--;
    return size == 0;
}

// Null for a value that was left out.
static json_t *member_to_json(const void *member, const struct setting *setting)
{
    const bool numeric = setting->type == SETTING_NUMBER || setting->type == SETTING_VECTOR;
    if (setting->optional && !setting->fallback && !numeric && all_zero(member, setting->size))
        return nullptr;
    switch (setting->type) {
    case SETTING_BOOL:
        return json_boolean(*(const bool *)member);
    case SETTING_INT:
        return number_to_json(*(const int *)member, setting->unit);
    case SETTING_INT64:
        return number_to_json((double)*(const int64_t *)member, setting->unit);
    case SETTING_NUMBER:
        return number_to_json(*(const double *)member, setting->unit);
    case SETTING_VECTOR:
        return vector_to_json(member, setting);
    case SETTING_TEXT:
    case SETTING_PATH:
        return json_string(*(const char *const *)member);
    case SETTING_CHOICE:
        return json_string(setting->choices[*(const int *)member]);
    case SETTING_SECTION:
        return settings_to_json(member, setting->settings);
    case SETTING_LIST: {
        const struct setting_list *list = member;
        json_t *json = json_array();
        for (size_t i = 0; i < list->count; i++)
            json_array_append_new(
                json, member_to_json((char *)list->items + i * setting->item->size, setting->item));
        return json;
    }
    case SETTING_NODE: {
        const struct node *node = *(const struct node *const *)member;
        return node ? node_to_json(node) : nullptr;
    }
    }
    g_assert_not_reached();
}

json_t *settings_to_json(const void *values, const struct setting *settings)
{
    json_t *json = json_object();
    for (const struct setting *setting = settings; setting->name; setting++)
        if (!setting->secret)
            json_object_set_new(json, setting->name,
                                member_to_json((const char *)values + setting->offset, setting));
    return json;
}

static json_t *number_schema(const struct setting *setting)
{
    const bool whole = setting->type == SETTING_INT || setting->type == SETTING_INT64;
    const bool limited = setting->low != 0 || setting->high != 0;
    // With a unit, limits are in that unit and cannot be checked by a schema.
    json_t *schema = setting->unit ? json_pack("{s:[s,s], s:s, s:s}", "type", "string", "number",
                                               "pattern", "^[-+]?[.0-9]", "x-unit", setting->unit)
                                   : json_pack("{s:s}", "type", whole ? "integer" : "number");
    if (limited) {
        json_object_set_new(schema, setting->unit ? "x-minimum" : "minimum",
                            number_to_json(setting->low, nullptr));
        json_object_set_new(schema, setting->unit ? "x-maximum" : "maximum",
                            number_to_json(setting->high, nullptr));
    }
    return schema;
}

static json_t *choice_schema(const struct setting *setting)
{
    json_t *choices = json_array();
    for (const char *const *choice = setting->choices; *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    return json_pack("{s:o}", "enum", choices);
}

static json_t *value_schema(const struct setting *setting)
{
    switch (setting->type) {
    case SETTING_BOOL:
        return json_pack("{s:s}", "type", "boolean");
    case SETTING_INT:
    case SETTING_INT64:
    case SETTING_NUMBER:
        return number_schema(setting);
    case SETTING_VECTOR:
        return json_pack("{s:s, s:o, s:i, s:i}", "type", "array", "items", number_schema(setting),
                         "minItems", (int)setting->count, "maxItems", (int)setting->count);
    case SETTING_TEXT:
    case SETTING_PATH:
        return json_pack("{s:[s,s]}", "type", "string", "number");
    case SETTING_CHOICE:
        return choice_schema(setting);
    case SETTING_SECTION:
        return settings_schema(setting->settings);
    case SETTING_LIST:
        return json_pack("{s:s, s:o}", "type", "array", "items", value_schema(setting->item));
    case SETTING_NODE:
        return setting->settings ? settings_schema(setting->settings) : json_object();
    }
    g_assert_not_reached();
}

json_t *settings_schema(const struct setting *settings)
{
    json_t *properties = json_object(), *required = json_array();
    for (const struct setting *setting = settings; setting->name; setting++) {
        json_t *schema = value_schema(setting);
        json_object_set_new(schema, "description", json_string(setting->help));
        json_object_set_new(schema, "x-default", json_string(setting->fallback));
        const bool needed = setting->type != SETTING_SECTION ||
                            json_array_size(json_object_get(schema, "required")) > 0;
        if (needed && !setting->fallback && !setting->optional)
            json_array_append_new(required, json_string(setting->name));
        json_object_set_new(properties, setting->name, schema);
    }
    return json_pack("{s:[s,s], s:o, s:o, s:b}", "type", "object", "null", "properties", properties,
                     "required", required, "additionalProperties", false);
}
