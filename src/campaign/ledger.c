#include "ledger.h"

#include <math.h>

// One act that took very long must not hold back more than this share of the budget.
static constexpr double largest_margin = 0.01;

void ledger_init(struct ledger *ledger, const struct campaign *campaign)
{
    *ledger = (struct ledger){
        .campaign = campaign,
        .iterations = g_array_new(false, false, sizeof(struct record_iteration)),
        .observations = g_array_new(false, false, sizeof(struct observation)),
        .bodies = g_array_new(false, false, sizeof(struct design)),
        .unbuildable = g_array_new(false, false, sizeof(struct design)),
    };
}

void ledger_clear(struct ledger *ledger)
{
    g_array_unref(ledger->iterations);
    g_array_unref(ledger->observations);
    g_array_unref(ledger->bodies);
    g_array_unref(ledger->unbuildable);
}

struct record_iteration *ledger_iteration(const struct ledger *ledger, int number)
{
    if (number < 1 || number > ledger->status.iterations)
        return nullptr;
    return &g_array_index(ledger->iterations, struct record_iteration, number - 1);
}

struct record_iteration *ledger_latest(const struct ledger *ledger)
{
    return ledger_iteration(ledger, ledger->status.iterations);
}

struct history ledger_history(const struct ledger *ledger)
{
    return (struct history){(const void *)ledger->observations->data, ledger->observations->len};
}

static bool has_body(const struct ledger *ledger, const GArray *bodies, const struct design *body)
{
    for (guint i = 0; i < bodies->len; i++)
        if (design_same_body(&ledger->campaign->space, &g_array_index(bodies, struct design, i),
                             body))
            return true;
    return false;
}

bool ledger_is_unbuildable(const struct ledger *ledger, const struct design *body)
{
    return has_body(ledger, ledger->unbuildable, body);
}

void ledger_add_iteration(struct ledger *ledger, const struct record_iteration *iteration)
{
    g_array_append_val(ledger->iterations, *iteration);
    ledger->status.iterations++;
    ledger->searched += iteration->purpose == PURPOSE_SEARCH ||
                        (iteration->purpose == PURPOSE_CONFIRM && !iteration->fresh);
    ledger->results = 0;
    ledger->built = false;
    struct design design = design_from_record(&iteration->design);
    if (!has_body(ledger, ledger->bodies, &design))
        g_array_append_val(ledger->bodies, design);
}

static void observe(struct ledger *ledger, bool failed, double fitness)
{
    static const enum search_purpose purposes[] = {
        [PURPOSE_SEARCH] = SEARCH_PURPOSE_SEARCH,
        [PURPOSE_CONFIRM] = SEARCH_PURPOSE_CONFIRM,
        [PURPOSE_REFERENCE] = SEARCH_PURPOSE_REFERENCE,
    };
    const struct record_iteration *iteration = ledger_latest(ledger);
    struct observation observation = {design_from_record(&iteration->design),
                                      purposes[iteration->purpose], iteration->number, failed,
                                      fitness};
    g_array_append_val(ledger->observations, observation);
}

void ledger_skip(struct ledger *ledger)
{
    ledger_latest(ledger)->skipped = true;
    observe(ledger, true, NAN);
}

static bool gave_result(enum record_outcome outcome)
{
    return outcome == OUTCOME_OK || outcome == OUTCOME_DESIGN_FAILURE;
}

static void measure(struct pace *pace, double seconds)
{
    pace->count++;
    pace->total_s += seconds;
    pace->longest_s = fmax(pace->longest_s, seconds);
}

void ledger_add_build(struct ledger *ledger, const struct record_build *build)
{
    const struct record_iteration *iteration = ledger_latest(ledger);
    struct design body = design_from_record(&iteration->design);
    ledger->build_attempts = build->attempt;
    ledger->holds_body = build->outcome == OUTCOME_OK && !iteration->inherited;
    ledger->held = body;
    ledger->builds_settled += gave_result(build->outcome);
    ledger->built |= build->outcome == OUTCOME_OK;
    if (build->outcome == OUTCOME_OK && !build->reused) {
        ledger->status.builds++;
        measure(&ledger->build_pace, build->seconds);
    }
    if (build->outcome == OUTCOME_DESIGN_FAILURE)
        g_array_append_val(ledger->unbuildable, body);
}

void ledger_add_trial(struct ledger *ledger, const struct record_trial *trial)
{
    ledger->status.attempts = trial->number;
    if (!gave_result(trial->outcome))
        return;
    ledger->results++;
    ledger->status.trials += !isnan(trial->fitness);
    measure(&ledger->trial_pace, trial->seconds);
    observe(ledger, trial->outcome == OUTCOME_DESIGN_FAILURE, trial->fitness);
}

static void add_lesson(struct ledger *ledger, const struct record_lesson *lesson)
{
    struct observation observation = {design_from_record(&lesson->design), SEARCH_PURPOSE_EARLIER,
                                      -lesson->batch, lesson->failed, lesson->fitness};
    g_array_append_val(ledger->observations, observation);
}

void ledger_replay(struct ledger *ledger, const struct record *record)
{
    for (size_t i = 0; i < record->lesson_count; i++)
        add_lesson(ledger, &record->lessons[i]);
    size_t build = 0, trial = 0;
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        ledger_add_iteration(ledger, iteration);
        while (build < record->build_count && record->builds[build].iteration == iteration->number)
            ledger_add_build(ledger, &record->builds[build++]);
        while (trial < record->trial_count && record->trials[trial].iteration == iteration->number)
            ledger_add_trial(ledger, &record->trials[trial++]);
        if (iteration->skipped)
            ledger_skip(ledger);
    }
    ledger->status.used_s = record->status.used_s;
    ledger->status.elapsed_s = record->status.elapsed_s;
    ledger->status.best = record->status.best;
}

static bool is_measured(const struct ledger *ledger, const struct pace *pace)
{
    return pace->count > 0 && ledger->campaign->search.strategy != SEARCH_PAPER;
}

static double usual_s(const struct ledger *ledger, const struct pace *pace, double cost_s)
{
    return is_measured(ledger, pace) ? pace->total_s / pace->count : cost_s;
}

// As far beyond the longest so far as that was beyond the mean.
static double slow_s(const struct ledger *ledger, const struct pace *pace, double cost_s)
{
    double usual = usual_s(ledger, pace, cost_s);
    double margin = is_measured(ledger, pace) ? 2 * fmax(pace->longest_s - usual, 0) : 0;
    return usual + fmin(margin, fmax(largest_margin * ledger->campaign->budget_s, 2 * usual));
}

double ledger_trial_s(const struct ledger *ledger)
{
    // The search divides by it.
    return fmax(usual_s(ledger, &ledger->trial_pace, ledger->campaign->costs.trial_s),
                budget_slack_s);
}

double ledger_slow_trial_s(const struct ledger *ledger)
{
    return fmax(slow_s(ledger, &ledger->trial_pace, ledger->campaign->costs.trial_s),
                ledger_trial_s(ledger));
}

double ledger_slow_build_s(const struct ledger *ledger)
{
    return slow_s(ledger, &ledger->build_pace, ledger->campaign->costs.build_s);
}

double ledger_left_s(const struct ledger *ledger, enum record_stage stage)
{
    const struct campaign *campaign = ledger->campaign;
    double end_s = campaign->budget_s * (stage == STAGE_MC ? campaign->search.alpha : 1);
    return end_s - ledger->status.used_s + budget_slack_s;
}
