// One design in the terms of the search, the record and the rig.
#include <string.h>

#include "plan.h"

static_assert(sizeof(struct design) == sizeof(struct record_design), "one level a parameter");
static_assert((int)SPACE_MAX_PARAMETERS <= (int)RIG_MAX_VALUES, "a rig takes any design");

struct record_design design_to_record(const struct design *design)
{
    struct record_design result;
    memcpy(result.level, design->level, sizeof result.level);
    return result;
}

struct design design_from_record(const struct record_design *design)
{
    struct design result;
    memcpy(result.level, design->level, sizeof result.level);
    return result;
}

static struct rig_value value_of(const struct record_parameter *parameter, size_t level)
{
    const json_t *json = json_array_get(parameter->levels, level);
    if (json_is_boolean(json))
        return (struct rig_value){parameter->name, json_is_true(json) ? "true" : "false",
                                  .boolean = true};
    return (struct rig_value){parameter->name, json_string_value(json), json_number_value(json)};
}

static struct rig_values values_of(const struct campaign *campaign, const struct design *design,
                                   size_t first, size_t end)
{
    struct rig_values values = {};
    for (size_t i = first; i < end; i++)
        values.items[values.count++] =
            value_of(&campaign->identity.parameters[i], design->level[i]);
    return values;
}

struct rig_values design_morphology(const struct campaign *campaign, const struct design *design)
{
    return values_of(campaign, design, 0, campaign->space.morphology_count);
}

struct rig_values design_control(const struct campaign *campaign, const struct design *design)
{
    return values_of(campaign, design, campaign->space.morphology_count, campaign->space.count);
}

int design_find_level(const struct record_parameter *parameter, const json_t *value)
{
    size_t low = 0, high = json_array_size(parameter->levels);
    while (parameter->ordered && json_is_number(value) && high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (json_number_value(json_array_get(parameter->levels, middle)) <=
            json_number_value(value))
            low = middle;
        else
            high = middle;
    }
    for (size_t level = low; level < high; level++) {
        const json_t *candidate = json_array_get(parameter->levels, level);
        if (json_is_number(value) && json_is_number(candidate)
                ? json_number_value(value) == json_number_value(candidate)
                : json_equal(value, candidate))
            return (int)level;
    }
    return -1;
}
