// The `space:` section of a campaign file: which parameters there are.
#include "parameter.h"

static const char *group_name(bool morphology)
{
    return morphology ? "morphology" : "control";
}

static const struct node *group_of(const struct campaign *campaign, bool morphology)
{
    static const struct node nothing = {};
    const struct space_section *section = &campaign->space_section;
    const struct node *group = morphology ? section->morphology : section->control;
    return group ? group : &nothing;
}

static bool check_child_names(const struct node *group, bool morphology, struct error *error)
{
    const char *names[CHILD_PARAMETERS + 1] = {};
    for (size_t id = 0, count = 0; id < CHILD_PARAMETERS; id++)
        if (child_parameters[id].morphology == morphology)
            names[count++] = child_parameters[id].name;
    for (size_t i = 0; i < group->count; i++) {
        int id = child_parameter_find(group->keys[i]->text);
        if (id < 0)
            return node_unknown(group->keys[i], "parameter", names, error);
        if (child_parameters[id].morphology != morphology)
            return node_error(group->keys[i], error, "%s belongs under space.%s",
                              child_parameters[id].name, group_name(!morphology));
    }
    return true;
}

static bool is_given(const struct campaign *campaign, enum child_parameter_id id)
{
    const struct child_parameter *child = &child_parameters[id];
    g_autoptr(GPtrArray) listed = plan_listed_values(campaign, child->name);
    return listed->len > 0 || node_find(group_of(campaign, child->morphology), child->name);
}

// Its levels are as `space` gives them, or else as the listed designs do, or else the paper's.
static bool read_child_parameter(struct campaign *campaign, enum child_parameter_id id,
                                 struct error *error)
{
    const struct child_parameter *child = &child_parameters[id];
    const struct node *node = node_find(group_of(campaign, child->morphology), child->name);
    if (node)
        return parameter_add_written(campaign, child->name, child->morphology, child, node, error);
    g_autoptr(GPtrArray) listed = plan_listed_values(campaign, child->name);
    if (listed->len > 0 && !child->choices)
        return parameter_add_listed(campaign, child, listed, error);
    bool replaced = id == CHILD_AMPLITUDE && is_given(campaign, CHILD_FRONT_AMPLITUDE) &&
                    is_given(campaign, CHILD_REAR_AMPLITUDE);
    if (child->step > 0 && !replaced)
        parameter_add_papers(campaign, child);
    return true;
}

// In the paper's order, whatever the file's.
static bool read_child_group(struct campaign *campaign, bool morphology, struct error *error)
{
    bool read = check_child_names(group_of(campaign, morphology), morphology, error);
    for (unsigned id = 0; read && id < CHILD_PARAMETERS; id++)
        if (child_parameters[id].morphology == morphology)
            read = read_child_parameter(campaign, id, error);
    return read;
}

static bool check_new_name(const struct space *space, const struct node *key, struct error *error)
{
    if (space->count == SPACE_MAX_PARAMETERS)
        return node_error(key, error, "a space may have at most %d parameters",
                          SPACE_MAX_PARAMETERS);
    if (!*key->text)
        return node_error(key, error, "a parameter needs a name");
    for (size_t i = 0; i < space->count; i++)
        if (g_ascii_strcasecmp(space->parameters[i].name, key->text) == 0)
            return node_error(key, error, "'%.60s' is in both morphology and control", key->text);
    return true;
}

static bool read_own_group(struct campaign *campaign, bool morphology, struct error *error)
{
    const struct node *group = group_of(campaign, morphology);
    for (size_t i = 0; i < group->count; i++)
        if (!check_new_name(&campaign->space, group->keys[i], error) ||
            !parameter_add_written(campaign, group->keys[i]->text, morphology, nullptr,
                                   group->items[i], error))
            return false;
    return true;
}

static bool read_group(struct campaign *campaign, bool morphology, struct error *error)
{
    const struct node *group = group_of(campaign, morphology);
    if (group->kind != NODE_MAP && group->kind != NODE_EMPTY)
        return node_error(group, error,
                          "'%s' needs parameters by name, such as 'x: {from: 0, to: 10, step: 1}'",
                          group_name(morphology));
    bool listed = group->count > 0 || group_of(campaign, !morphology)->count > 0;
    return listed && !plan_makes_children(campaign) ? read_own_group(campaign, morphology, error)
                                                    : read_child_group(campaign, morphology, error);
}

bool plan_read_space(struct campaign *campaign, struct error *error)
{
    return read_group(campaign, true, error) && read_group(campaign, false, error);
}
