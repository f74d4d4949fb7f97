// What makes a campaign the campaign that it is: its resolved configuration.
#include <math.h>

#include "plan.h"

// These may change between one process and the next.
static const char *const passing_keys[] = {"budget", "rig.timeout", "rig.speed", nullptr};
// These are compared by their last part, so that a project's folder can be moved.
static const char *const path_keys[] = {"rig.file", "search.branch_from", "search.learn_from",
                                        nullptr};

static json_t *space_to_json(const struct record_identity *identity)
{
    json_t *morphology = json_object(), *control = json_object();
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        json_object_set_new(
            parameter->morphology ? morphology : control, parameter->name,
            json_pack("{s:O, s:s*}", "choices", parameter->levels, "unit", parameter->unit));
    }
    return json_pack("{s:o, s:o}", "morphology", morphology, "control", control);
}

static json_t *designs_to_json(const struct campaign *campaign)
{
    json_t *designs = json_array();
    for (size_t i = 0; i < campaign->design_count; i++) {
        struct record_design design = design_to_record(&campaign->designs[i]);
        json_array_append_new(designs, record_design_to_json(&campaign->identity, &design));
    }
    return designs;
}

// It reads back as a campaign file for the same campaign.
static json_t *config_to_json(const struct campaign *campaign)
{
    json_t *config = settings_to_json(campaign, campaign_settings);
    json_t *search = json_object_get(config, "search");
    json_object_set_new(config, "space", space_to_json(&campaign->identity));
    json_object_set_new(search, "reuse", json_boolean(campaign->search.reuse));
    json_object_set_new(search, "rebuild", json_integer(campaign->search.rebuild));
    json_object_del(search, "designs");
    if (campaign->design_count)
        json_object_set_new(search, "designs", designs_to_json(campaign));
    if (campaign->search.mode != MODE_MC_C)
        json_object_del(search, "alpha");
    return config;
}

void plan_make_identity(struct campaign *campaign)
{
    struct record_identity *identity = &campaign->identity;
    identity->config = config_to_json(campaign);
    const json_t *search = json_object_get(identity->config, "search");
    identity->name = campaign->name;
    identity->rig = rig_kind_name(campaign->rig.kind);
    identity->strategy = json_string_value(json_object_get(search, "strategy"));
    identity->mode = json_string_value(json_object_get(search, "mode"));
    identity->seed = campaign->seed;
    identity->budget_s = campaign->budget_s;
    identity->alpha = campaign->search.mode == MODE_MC_C ? campaign->search.alpha : NAN;
    identity->maximize = campaign->goal == GOAL_MAXIMIZE;
    if (plan_makes_children(campaign)) {
        identity->fitness = fitness_names[campaign->task.task.fitness];
        identity->unit = fitness_unit(campaign->task.task.fitness);
    }
}

static bool same_paths(const json_t *a, const json_t *b)
{
    if (json_is_string(a) && json_is_string(b)) {
        g_autofree char *first = g_path_get_basename(json_string_value(a));
        g_autofree char *second = g_path_get_basename(json_string_value(b));
        return g_str_equal(first, second);
    }
    bool same = json_is_array(a) && json_is_array(b) && json_array_size(a) == json_array_size(b);
    for (size_t i = 0; same && i < json_array_size(a); i++)
        same = same_paths(json_array_get(a, i), json_array_get(b, i));
    return same;
}

static char *difference_at(const char *path, const json_t *a, const json_t *b);

static char *difference_in_keys_of(const char *path, const json_t *a, const json_t *b)
{
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach((json_t *)a, key, value)
    {
        g_autofree char *below = g_strconcat(path, *path ? "." : "", key, nullptr);
        char *difference = difference_at(below, value, json_object_get(b, key));
        if (difference)
            return difference;
    }
    return nullptr;
}

static char *difference_at(const char *path, const json_t *a, const json_t *b)
{
    if (g_strv_contains(passing_keys, path) || json_equal(a, b) ||
        (g_strv_contains(path_keys, path) && same_paths(a, b)))
        return nullptr;
    if (!json_is_object(a) || !json_is_object(b))
        return g_strdup(path);
    char *difference = difference_in_keys_of(path, a, b);
    return difference ? difference : difference_in_keys_of(path, b, a);
}

char *plan_first_difference(const json_t *stored, const json_t *given)
{
    return difference_at("", stored, given);
}

bool plan_same_order(const struct record_identity *a, const struct record_identity *b)
{
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++)
        same = g_str_equal(a->parameters[i].name, b->parameters[i].name);
    return same;
}
