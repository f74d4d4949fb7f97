#include "motherlab/rig/rig.h"

#include <math.h>

const char *rig_kind_name(enum rig_kind kind)
{
    static const char *const names[] = {"lab", "physics", "command"};
    return names[kind];
}

static bool value_equal(const struct rig_value *a, const struct rig_value *b)
{
    return g_str_equal(a->name, b->name) && g_strcmp0(a->text, b->text) == 0 &&
           (a->text || a->number == b->number);
}

bool rig_values_equal(const struct rig_values *a, const struct rig_values *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = value_equal(&a->items[i], &b->items[i]);
    return equal;
}

json_t *rig_value_to_json(const struct rig_value *value)
{
    const double largest_exact_integer = 0x1p53;
    if (value->boolean)
        return json_boolean(g_str_equal(value->text, "true"));
    if (value->text)
        return json_string(value->text);
    if (value->number == trunc(value->number) && fabs(value->number) <= largest_exact_integer)
        return json_integer((json_int_t)value->number);
    return json_real(value->number);
}

json_t *rig_values_to_json(const struct rig_values *values)
{
    json_t *object = json_object();
    for (size_t i = 0; i < values->count; i++)
        json_object_set_new(object, values->items[i].name, rig_value_to_json(&values->items[i]));
    return object;
}

struct rig_quote rig_quote(struct rig *rig, const struct rig_values *morphology)
{
    return rig->methods->quote(rig, morphology);
}

bool rig_build(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
               struct error *error)
{
    *result = (struct rig_build_result){.seconds = NAN};
    double began_s = loop_now(rig->loop);
    bool built = rig->methods->build(rig, result, order, error);
    if (isnan(result->seconds))
        result->seconds = loop_now(rig->loop) - began_s;
    return built;
}

struct rig_trial_result rig_trial_unmeasured(void)
{
    return (struct rig_trial_result){
        .seconds = NAN,
        .fitness = NAN,
        .start = {NAN, NAN, NAN},
        .end = {NAN, NAN, NAN},
        .target_x_mm = NAN,
        .target_y_mm = NAN,
        .front.volts = NAN,
        .rear.volts = NAN,
    };
}

bool rig_trial(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
               struct error *error)
{
    *result = rig_trial_unmeasured();
    double began_s = loop_now(rig->loop);
    bool tried = rig->methods->trial(rig, result, order, error);
    if (isnan(result->seconds))
        result->seconds = loop_now(rig->loop) - began_s;
    if (tried && !result->design_failure && !isfinite(result->fitness))
        return error_set(error, ERROR_RETRY, "the rig measured no finite fitness");
    return tried;
}

void rig_close(struct rig *rig)
{
    if (rig)
        rig->methods->close(rig);
}

bool rig_probe(struct rig *rig, json_t *findings, struct error *error)
{
    return !rig->methods->probe || rig->methods->probe(rig, findings, error);
}

struct rig_forecast rig_forecast(struct rig *rig)
{
    if (rig->methods->forecast)
        return rig->methods->forecast(rig);
    return (struct rig_forecast){INFINITY, INFINITY, INFINITY};
}

void rig_read_batteries(struct rig *rig)
{
    if (rig->methods->read_batteries)
        rig->methods->read_batteries(rig);
}

double rig_stamina_s(struct rig *rig, const struct rig_values *morphology, double until_s)
{
    return rig->methods->stamina_s ? rig->methods->stamina_s(rig, morphology, until_s) : INFINITY;
}

bool rig_park(struct rig *rig, struct error *error)
{
    return !rig->methods->park || rig->methods->park(rig, error);
}

bool rig_answer(struct rig *rig, const char *text, struct error *error)
{
    return !rig->methods->answer || rig->methods->answer(rig, text, error);
}

GBytes *rig_photo(struct rig *rig)
{
    return rig->methods->photo ? rig->methods->photo(rig) : nullptr;
}

json_t *rig_describe(struct rig *rig)
{
    return rig->methods->describe ? rig->methods->describe(rig) : json_object();
}

json_t *rig_chores(struct rig *rig)
{
    return rig->methods->chores ? rig->methods->chores(rig) : json_array();
}

json_t *rig_status(struct rig *rig)
{
    return rig->methods->status ? rig->methods->status(rig) : json_object();
}

GBytes *rig_snapshot(struct rig *rig, size_t camera)
{
    return rig->methods->snapshot ? rig->methods->snapshot(rig, camera) : nullptr;
}
