#include "parameter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "motherlab/base/units.h"

// A parameter as it is written.
struct written {
    const struct node *choices, *value, *from, *to, *step;
    const char *unit;
};

static const struct setting written_settings[] = {
    {SETTING(struct written, "from", from, SETTING_NODE), .optional = true},
    {SETTING(struct written, "to", to, SETTING_NODE), .optional = true},
    {SETTING(struct written, "step", step, SETTING_NODE), .optional = true},
    {SETTING(struct written, "choices", choices, SETTING_NODE), .optional = true},
    {SETTING(struct written, "value", value, SETTING_NODE), .optional = true},
    {SETTING(struct written, "unit", unit, SETTING_TEXT), .optional = true},
    {},
};

// A parameter being read.
struct draft {
    struct campaign *campaign;
    const struct child_parameter *child; // null on a command rig
    struct parameter *parameter;
    json_t *levels;
    double factor; // from the written unit to the parameter's
};

// Rounds away what arithmetic on numbers as large as `scale` leaves, so that 3 * 0.1 is 0.3.
static double tidy(double number, double scale)
{
    char text[NUMBER_TEXT_SIZE];
    double quantum = pow(10, floor(log10(scale)) - 13);
    double rounded = isnormal(quantum) ? round(number / quantum) * quantum : number;
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.14g", rounded), nullptr) + 0.0;
}

bool parameter_read_number(double *number, const struct node *node, const char *unit, double factor,
                           struct error *error)
{
    const double largest = 1e100;
    if (node->kind != NODE_SCALAR)
        return node_error(node, error, "a single number belongs here");
    double same = 0;
    bool plain = number_parse(number, node->text);
    bool known_unit = unit && unit_factor(&same, unit, unit);
    if (!plain && !quantity_parse(number, node->text, known_unit ? unit : nullptr, error))
        return node_error(node, error, "%s", error->text);
    if (fabs(*number) > largest)
        return node_error(node, error, "%.60s is larger than 1e100", node->text);
    *number *= plain ? factor : 1;
    if (!plain || factor != 1)
        *number = tidy(*number, fabs(*number));
    return true;
}

static bool read_level(double *number, const struct draft *draft, const struct node *node,
                       struct error *error)
{
    const struct child_parameter *child = draft->child;
    if (!parameter_read_number(number, node, draft->parameter->unit, draft->factor, error))
        return false;
    return !child || (*number >= child->low && *number <= child->high) ||
           node_error(node, error, "%s is %g %s here, but must be from %g to %g %s", child->name,
                      *number, child->unit, child->low, child->high, child->unit);
}

static double *new_values(const struct draft *draft, size_t count)
{
    double *values = document_alloc(draft->campaign->document, count, sizeof *values);
    draft->parameter->values = values;
    draft->parameter->levels = count;
    return values;
}

static void fill_range(const struct draft *draft, double from, double to, double step, size_t count)
{
    double *values = new_values(draft, count);
    values[0] = from;
    for (size_t i = 1; i < count; i++)
        values[i] = fmin(tidy(from + (double)i * step, fmax(fabs(from), fabs(to))), to);
}

static double count_levels(double from, double to, double step)
{
    return floor((to - from) / step + 1e-9) + 1;
}

static bool read_range(const struct draft *draft, const struct written *written,
                       const struct node *node, struct error *error)
{
    const char *name = draft->parameter->name;
    if (draft->child && draft->child->choices)
        return node_error(node, error, "%s has no order; give it 'choices' or a 'value'", name);
    if (!written->from || !written->to || !written->step)
        return node_error(node, error, "%s needs 'from', 'to' and 'step', or 'choices', or 'value'",
                          name);
    double from = 0, to = 0, step = 0;
    if (!read_level(&from, draft, written->from, error) ||
        !read_level(&to, draft, written->to, error) ||
        !parameter_read_number(&step, written->step, draft->parameter->unit, draft->factor, error))
        return false;
    if (to < from)
        return node_error(written->to, error,
                          "%s runs from %g down to %g; 'to' must be at least "
                          "'from'",
                          name, from, to);
    if (step <= 0)
        return node_error(written->step, error, "the step of %s must be above 0", name);
    double count = count_levels(from, to, step);
    if (count == 1 && to > from)
        return node_error(written->step, error,
                          "the step of %s is wider than its range; to fix "
                          "it, give a 'value'",
                          name);
    if (count > SPACE_MAX_LEVELS)
        return node_error(written->step, error,
                          "%s has %.6g levels, but may have %d; take a wider "
                          "step",
                          name, count, SPACE_MAX_LEVELS);
    fill_range(draft, from, to, step, (size_t)count);
    return true;
}

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool read_numbers(const struct draft *draft, const struct node *const *items, size_t count,
                         struct error *error)
{
    double *values = new_values(draft, count);
    for (size_t i = 0; i < count; i++)
        if (!read_level(&values[i], draft, items[i], error))
            return false;
    qsort(values, count, sizeof *values, compare_numbers);
    return true;
}

// Such as 0,5 or 1 2 3 or 1..9, which would otherwise pass for the name of a category.
static bool is_mistyped_number(const struct node *item)
{
    const char *text = item->text;
    return !item->quoted && strspn(text, "+-.,0123456789 ") == strlen(text) &&
           (strpbrk(text, ", ") || strstr(text, ".."));
}

static bool read_category(const char **text, const struct draft *draft, const struct node *item,
                          struct error *error)
{
    if (item->kind != NODE_SCALAR)
        return node_error(item, error,
                          "a choice is a single word or number; put an empty one or "
                          "'null' in quotes");
    if (is_mistyped_number(item))
        return node_error(item, error,
                          "'%.60s' is not a number; write 0.5, or [1, 2, 3], or {from: 1, to: 3, "
                          "step: 1}, or put it in quotes to make it a category",
                          item->text);
    *text = item->text;
    if (!draft->child)
        return json_array_append_new(draft->levels, node_to_json(item)) == 0;
    int index = 0;
    const struct setting choice = {draft->child->name, .size = sizeof index, .type = SETTING_CHOICE,
                                   .choices = draft->child->choices};
    if (!setting_read(&index, &choice, item, error))
        return false;
    *text = draft->child->choices[index];
    return json_array_append_new(draft->levels, json_string(*text)) == 0;
}

static bool read_categories(const struct draft *draft, const struct node *const *items,
                            size_t count, struct error *error)
{
    const char **choices = document_alloc(draft->campaign->document, count, sizeof *choices);
    draft->parameter->choices = choices;
    draft->parameter->levels = count;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        if (!read_category(&choices[i], draft, items[i], error))
            return false;
        if (!g_hash_table_add(seen, (char *)choices[i]))
            return node_error(items[i], error, "'%.60s' is listed twice", choices[i]);
    }
    return true;
}

// Choices that are all numbers are ordered like a range.
static bool are_numbers(const struct draft *draft, const struct node *const *items, size_t count)
{
    if (draft->child)
        return !draft->child->choices;
    double number = 0;
    struct error ignored;
    for (size_t i = 0; i < count; i++)
        if (items[i]->quoted ||
            !parameter_read_number(&number, items[i], draft->parameter->unit, 1, &ignored))
            return false;
    return true;
}

static bool read_items(const struct draft *draft, const struct node *const *items, size_t count,
                       struct error *error)
{
    return are_numbers(draft, items, count) ? read_numbers(draft, items, count, error)
                                            : read_categories(draft, items, count, error);
}

static bool read_choices(const struct draft *draft, const struct node *list, struct error *error)
{
    if (list->kind != NODE_LIST || list->count < 1 || list->count > SPACE_MAX_LEVELS)
        return node_error(list, error, "'choices' needs a list of 1 to %d items, such as [a, b]",
                          SPACE_MAX_LEVELS);
    return read_items(draft, (const struct node *const *)list->items, list->count, error);
}

static bool read_unit(struct draft *draft, const char *unit, const struct node *node,
                      struct error *error)
{
    const struct child_parameter *child = draft->child;
    if (!child)
        draft->parameter->unit = unit;
    if (!child || !unit || (child->unit && unit_factor(&draft->factor, unit, child->unit)))
        return true;
    if (!child->unit)
        return node_error(node_find(node, "unit"), error, "%s has no unit", child->name);
    return node_error(node_find(node, "unit"), error, "'%.60s' is no unit for %s; use %s", unit,
                      child->name, child->unit);
}

// A lone value or list is short for {value: ...} or {choices: ...}.
static bool read_levels(struct draft *draft, const struct node *node, struct error *error)
{
    struct written written = {.value = node->kind == NODE_SCALAR ? node : nullptr,
                              .choices = node->kind == NODE_LIST ? node : nullptr};
    if (node->kind == NODE_MAP && !settings_read(&written, written_settings, node, error))
        return false;
    bool range = written.from || written.to || written.step;
    if (range + (written.choices != nullptr) + (written.value != nullptr) > 1)
        return node_error(node, error, "%s takes only one of a range, 'choices' and 'value'",
                          draft->parameter->name);
    if (!read_unit(draft, written.unit, node, error))
        return false;
    if (written.value)
        return read_items(draft, &written.value, 1, error);
    return written.choices ? read_choices(draft, written.choices, error)
                           : read_range(draft, &written, node, error);
}

static struct draft add_parameter(struct campaign *campaign, const char *name, bool morphology,
                                  const struct child_parameter *child)
{
    struct parameter *parameter = &campaign->space.parameters[campaign->space.count++];
    *parameter = (struct parameter){.name = name, .unit = child ? child->unit : nullptr};
    campaign->space.morphology_count += morphology;
    json_t *levels = json_array();
    campaign->identity.parameters[campaign->identity.parameter_count++] =
        (struct record_parameter){.name = name, .morphology = morphology, .levels = levels};
    return (struct draft){campaign, child, parameter, levels, 1};
}

// Gives the record the parameter that was added last.
static void publish(const struct draft *draft)
{
    const struct parameter *parameter = draft->parameter;
    struct record_identity *identity = &draft->campaign->identity;
    identity->parameters[identity->parameter_count - 1].unit = parameter->unit;
    identity->parameters[identity->parameter_count - 1].ordered = parameter->values != nullptr;
    for (size_t i = 0; parameter->values && i < parameter->levels; i++)
        json_array_append_new(
            draft->levels, rig_value_to_json(&(struct rig_value){.number = parameter->values[i]}));
}

bool parameter_add_written(struct campaign *campaign, const char *name, bool morphology,
                           const struct child_parameter *child, const struct node *node,
                           struct error *error)
{
    struct draft draft = add_parameter(campaign, name, morphology, child);
    if (!read_levels(&draft, node, error))
        return false;
    const struct parameter *parameter = draft.parameter;
    for (size_t i = 1; parameter->values && i < parameter->levels; i++)
        if (parameter->values[i] <= parameter->values[i - 1])
            return node_error(node, error, "%s takes the value %.15g twice", parameter->name,
                              parameter->values[i]);
    publish(&draft);
    return true;
}

void parameter_add_papers(struct campaign *campaign, const struct child_parameter *child)
{
    struct draft draft = add_parameter(campaign, child->name, child->morphology, child);
    size_t count = (size_t)count_levels(child->from, child->to, child->step);
    if (child->choices) {
        draft.parameter->choices = child->choices;
        draft.parameter->levels = count;
        for (size_t i = 0; i < count; i++)
            json_array_append_new(draft.levels, json_string(child->choices[i]));
    } else {
        fill_range(&draft, child->from, child->to, child->step, count);
    }
    publish(&draft);
}

bool parameter_add_listed(struct campaign *campaign, const struct child_parameter *child,
                          const GPtrArray *listed, struct error *error)
{
    struct draft draft = add_parameter(campaign, child->name, child->morphology, child);
    if (!read_numbers(&draft, (const struct node *const *)listed->pdata, listed->len, error))
        return false;
    double *values = (double *)draft.parameter->values;
    size_t distinct = 1;
    for (size_t i = 1; i < listed->len; i++)
        if (values[i] != values[distinct - 1])
            values[distinct++] = values[i];
    draft.parameter->levels = distinct;
    publish(&draft);
    return distinct <= SPACE_MAX_LEVELS ||
           node_error(campaign->search.designs, error, "%s may take at most %d different values",
                      child->name, SPACE_MAX_LEVELS);
}
