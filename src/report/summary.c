#include "motherlab/report/summary.h"

#include <math.h>

#include "motherlab/base/log.h"
#include "motherlab/base/units.h"
#include "motherlab/body/parameters.h"
#include "page/numbers.h"

void summary_line(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = log_format_line(format, arguments);
    va_end(arguments);
    fprintf(file, "%s\n", line);
}

// The zero-based place of a value in the paper's range, or -1.
static double paper_level(const struct child_parameter *child, const json_t *value)
{
    for (int level = 0; child->choices && child->choices[level]; level++)
        if (g_strcmp0(child->choices[level], json_string_value(value)) == 0)
            return level;
    double level = (json_number_value(value) - child->from) / child->step;
    return level == round(level) && json_number_value(value) <= child->to ? level : -1;
}

char *summary_notation(const struct record_identity *identity, const struct record_design *design)
{
    g_autoptr(GString) morphology = g_string_new(nullptr);
    g_autoptr(GString) control = g_string_new(nullptr);
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        int id = identity->fitness ? child_parameter_find(parameter->name) : -1;
        double level = design->level[i];
        if (id >= 0 && child_parameters[id].step == 0)
            continue;
        if (id >= 0)
            level = paper_level(&child_parameters[id],
                                json_array_get(parameter->levels, design->level[i]));
        if (level < 0)
            return nullptr;
        GString *part = parameter->morphology ? morphology : control;
        g_string_append_printf(part, "%s%.0f", part->len ? " " : "", level + 1);
    }
    return g_strdup_printf("(%s)(%s)", morphology->str, control->str);
}

static json_t *best_to_json(const struct record *record)
{
    const struct record_best *best = &record->status.best;
    if (!best->trials)
        return json_null();
    json_t *json = record_design_to_json(&record->identity, &best->design);
    json_object_update_new(json,
                           json_pack("{s:o?, s:o?, s:o?, s:i, s:b}", "mean", json_real(best->mean),
                                     "low", json_real(best->low), "high", json_real(best->high),
                                     "trials", best->trials, "confirmed", best->confirmed));
    return json;
}

json_t *summary_to_json(const struct record *record)
{
    const struct record_identity *identity = &record->identity;
    const struct record_status *status = &record->status;
    json_t *json = json_pack(
        "{s:s, s:s, s:s, s:s?, s:b, s:s, s:s, s:I, s:s, s:s?, s:s?}", "name", identity->name, "rig",
        identity->rig, "state", record_state_names[status->state], "reason", status->reason,
        "simulated", identity->simulated, "strategy", identity->strategy, "mode", identity->mode,
        "seed", (json_int_t)identity->seed, "goal", identity->maximize ? "maximize" : "minimize",
        "fitness", identity->fitness, "unit", identity->unit);
    json_object_update_new(
        json, json_pack("{s:f, s:f, s:f, s:i, s:i, s:i, s:i, s:o, s:O?, s:s?, s:s?}", "hours",
                        status->used_s / HOUR_S, "budget_hours", identity->budget_s / HOUR_S,
                        "elapsed_hours", status->elapsed_s / HOUR_S, "iterations",
                        status->iterations, "builds", status->builds, "trials", status->trials,
                        "attempts", status->attempts, "best", best_to_json(record), "chores",
                        status->chores, "started", record->started, "updated", record->updated));
    return json;
}

static void print_best(FILE *file, const struct record *record)
{
    const struct record_identity *identity = &record->identity;
    const struct record_best *best = &record->status.best;
    if (!best->trials) {
        summary_line(file, "Best      none yet");
        return;
    }
    g_autofree char *design = record_design_text(identity, &best->design);
    g_autofree char *notation = summary_notation(identity, &best->design);
    summary_line(file, "Best      %s", design);
    if (notation)
        summary_line(file, "          %s in the paper's notation", notation);
    summary_line(file, "Fitness   %.5g%s%s, 95%% interval %.5g to %.5g; %s is better", best->mean,
                 identity->unit ? " " : "", identity->unit ? identity->unit : "", best->low,
                 best->high, identity->maximize ? "higher" : "lower");
    summary_line(file,
                 best->confirmed
                     ? "          from %d fresh trials, made after it was chosen"
                     : "          from %d of the search's trials; no fresh ones confirm it",
                 best->trials);
}

void summary_print(FILE *file, const struct record *record)
{
    const struct record_identity *identity = &record->identity;
    const struct record_status *status = &record->status;
    char used[NUMBER_TEXT_SIZE], budget[NUMBER_TEXT_SIZE], elapsed[NUMBER_TEXT_SIZE];
    summary_line(file, "Campaign  %s (%s search in mode %s, on the %s rig%s)", identity->name,
                 identity->strategy, identity->mode, identity->rig,
                 identity->simulated ? ", simulated" : "");
    summary_line(file, "State     %s%s%s", record_state_names[status->state],
                 status->reason ? ": " : "", status->reason ? status->reason : "");
    summary_line(file, "Rig time  %s of %s (%s in all)", duration_format(used, status->used_s),
                 duration_format(budget, identity->budget_s),
                 duration_format(elapsed, status->elapsed_s));
    summary_line(file, "Work      iterations %d, builds %d, scored trials %d, unscored attempts %d",
                 status->iterations, status->builds, status->trials,
                 status->attempts - status->trials);
    print_best(file, record);
    for (size_t i = 0; i < json_array_size(status->chores); i++)
        summary_line(file, "%-9s %s", i ? "" : "Chores",
                     json_string_value(json_array_get(status->chores, i)));
}
