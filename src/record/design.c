// A recorded design in words and as JSON.
#include "motherlab/base/units.h"
#include "motherlab/record/campaign.h"

char *record_level_text(const struct record_parameter *parameter, size_t level)
{
    const json_t *value = json_array_get(parameter->levels, level);
    char number[NUMBER_TEXT_SIZE];
    if (json_is_number(value))
        return g_strdup(number_format(number, json_number_value(value)));
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return g_strdup(json_is_true(value) ? "true" : "false");
}

json_t *record_design_to_json(const struct record_identity *identity,
                              const struct record_design *design)
{
    json_t *morphology = json_object(), *control = json_object();
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        json_object_set(parameter->morphology ? morphology : control, parameter->name,
                        json_array_get(parameter->levels, design->level[i]));
    }
    return json_pack("{s:o, s:o}", "morphology", morphology, "control", control);
}

char *record_design_text(const struct record_identity *identity, const struct record_design *design)
{
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        g_autofree char *value = record_level_text(parameter, design->level[i]);
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", parameter->name, value);
        if (parameter->unit)
            g_string_append_printf(text, " %s", parameter->unit);
    }
    return g_string_free(text, false);
}
