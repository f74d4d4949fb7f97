#include <math.h>

#include "motherlab/report/summary.h"
#include "page/numbers.h"

// A variant's scores over its seeds.
struct tally {
    int runs;
    double mean, low, high;
};

static struct tally tally_of(const struct study_record *study, size_t variant)
{
    double *scores = g_new(double, study->run_count);
    size_t count = 0;
    for (size_t i = 0; i < study->run_count; i++)
        if (study->runs[i].variant == variant && isfinite(study_run_score(&study->runs[i])))
            scores[count++] = study_run_score(&study->runs[i]);
    struct sample sample = sample_of(scores, count);
    struct estimate mean = sample_mean(&sample);
    g_free(scores);
    return (struct tally){(int)count, mean.value, mean.low, mean.high};
}

static size_t planned_runs(const struct study_record *study)
{
    return study->variant_count * (size_t)study->seeds;
}

static const char *state_of(const struct study_record *study)
{
    if (study->run_count > 0 && study->run_count >= planned_runs(study))
        return record_state_names[RECORD_FINISHED];
    return record_state_names[study->running ? RECORD_RUNNING : RECORD_STOPPED];
}

static bool is_validated(const struct study_record *study)
{
    // A run in which every trial failed has nothing to validate.
    for (size_t i = 0; i < study->run_count; i++)
        if (!isnan(study->runs[i].validated))
            return true;
    return false;
}

json_t *summary_study_to_json(const struct study_record *study)
{
    json_t *variants = json_array();
    for (size_t i = 0; i < study->variant_count; i++) {
        const struct study_variant *variant = &study->variants[i];
        struct tally tally = tally_of(study, i);
        json_array_append_new(
            variants,
            json_pack("{s:s, s:O?, s:f, s:s, s:s?, s:i, s:o?, s:o?, s:o?}", "label", variant->label,
                      "settings", variant->settings, "budget_hours", variant->budget_s / HOUR_S,
                      "goal", variant->maximize ? "maximize" : "minimize", "unit", variant->unit,
                      "runs", tally.runs, "mean", json_real(tally.mean), "low",
                      json_real(tally.low), "high", json_real(tally.high)));
    }
    return json_pack("{s:s, s:s, s:s, s:b, s:i, s:I, s:b, s:o}", "name", study->name, "rig",
                     study->rig, "state", state_of(study), "simulated", study->simulated, "seeds",
                     study->seeds, "runs", (json_int_t)study->run_count, "validated",
                     is_validated(study), "variants", variants);
}

void summary_study_print(FILE *file, const struct study_record *study)
{
    summary_line(file, "Study     %s (on the %s rig%s)", study->name, study->rig,
                 study->simulated ? ", simulated" : "");
    summary_line(file, "State     %s, with %zu of %zu runs done", state_of(study), study->run_count,
                 planned_runs(study));
    summary_line(file, "Fitness   of each run's best design, %s",
                 is_validated(study) ? "in fresh trials after the run"
                                     : "by the run's own estimate");
    putc('\n', file);
    summary_line(file, "%5s %10s  %-22s  %s", "Seeds", "Mean", "95% interval", "Variant");
    for (size_t i = 0; i < study->variant_count; i++) {
        struct tally tally = tally_of(study, i);
        g_autofree char *mean = tally.runs ? g_strdup_printf("%.5g", tally.mean) : g_strdup("-");
        g_autofree char *interval =
            tally.runs > 1 ? g_strdup_printf("%.5g to %.5g", tally.low, tally.high) : g_strdup("-");
        summary_line(file, "%5d %10s  %-22s  %s", tally.runs, mean, interval,
                     study->variants[i].label);
    }
}
