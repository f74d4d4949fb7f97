// Iterations that make the data trustworthy: a reference design retested to expose drift, and
// finalists built again from other cubes to expose the spread between builds.
#include <math.h>

#include "session.h"

enum { RETEST_TRIALS = 3 };
// Rebuilding takes at most this share of the budget.
static constexpr double rebuild_share = 0.1;
// The last two cubes are kept for a finalist once the search has had this many builds.
enum { AMPLE_BUILDS = 8 };

static const struct record_iteration *latest_reference(const struct ledger *ledger)
{
    for (int number = ledger->status.iterations; number > 0; number--)
        if (ledger_iteration(ledger, number)->purpose == PURPOSE_REFERENCE)
            return ledger_iteration(ledger, number);
    return nullptr;
}

static bool fits(const struct session *session, double body_s, int trials, enum record_stage stage)
{
    const struct ledger *ledger = &session->ledger;
    return body_s + (trials - 1) * ledger_trial_s(ledger) + ledger_slow_trial_s(ledger) <=
           batteries_left_s(session, stage);
}

// A lab's reference is one physical child, and no cubes are spent on another.
static bool can_retest(const struct session *session, const struct record_design *reference,
                       enum record_stage stage)
{
    const struct campaign *campaign = session->campaign;
    struct design design = design_from_record(reference);
    struct design latest = design_from_record(&ledger_latest(&session->ledger)->design);
    if (stage == STAGE_C && !design_same_body(&campaign->space, &design, &latest))
        return false;
    double body_s = choice_body_s(session, &design, stage);
    return fits(session, body_s, RETEST_TRIALS, stage) && !batteries_need_rest(session, &design) &&
           (campaign->rig.kind != RIG_LAB || body_s < ledger_slow_build_s(&session->ledger));
}

// The reference is the design that was best at the first retest, or at the first after it was lost.
bool trust_retest(struct record_iteration *iteration, const struct session *session)
{
    const struct ledger *ledger = &session->ledger;
    const struct record_iteration *latest = ledger_latest(ledger);
    double interval_s = session->campaign->search.retest_s;
    if (interval_s == 0 || !ledger->status.best.trials || latest->purpose != PURPOSE_SEARCH ||
        latest->inherited)
        return false;
    const struct record_iteration *previous = latest_reference(ledger);
    if (ledger->status.used_s < (previous ? previous->used_s + interval_s : interval_s / 2))
        return false;
    bool kept = previous && can_retest(session, &previous->design, iteration->stage);
    if (!kept && !can_retest(session, &ledger->status.best.design, iteration->stage))
        return false;
    iteration->design = kept ? previous->design : ledger->status.best.design;
    iteration->purpose = PURPOSE_REFERENCE;
    iteration->reason = "reference";
    iteration->trials = RETEST_TRIALS;
    return true;
}

static int rebuild_trials(const struct campaign *campaign)
{
    return (campaign->search.confirm + 1) / 2;
}

// The number of the first iteration of the confirmation that is under way, or one past the latest.
static int confirmation_start(const struct ledger *ledger)
{
    int number = ledger->status.iterations;
    while (number > 0 && ledger_iteration(ledger, number)->purpose != PURPOSE_SEARCH)
        number--;
    return number + 1;
}

// Of that design, or of any if it is null.
static int count_rebuilds(const struct ledger *ledger, const struct design *design)
{
    int count = 0;
    for (int number = confirmation_start(ledger); number <= ledger->status.iterations; number++) {
        const struct record_iteration *iteration = ledger_iteration(ledger, number);
        struct design rebuilt = design_from_record(&iteration->design);
        count += iteration->fresh && (!design || design_equal(design, &rebuilt));
    }
    return count;
}

static int rebuilds_due(const struct session *session)
{
    const struct campaign *campaign = session->campaign;
    if (!campaign->search.rebuild || !campaign->search.confirm || !campaign->space.morphology_count)
        return 0;
    double each_s = campaign->costs.build_s + rebuild_trials(campaign) * campaign->costs.trial_s;
    double planned = fmin(campaign->search.rebuild, rebuild_share * campaign->budget_s / each_s);
    double due = fmin(planned - count_rebuilds(&session->ledger, nullptr),
                      rig_forecast(session->rig).builds);
    return (int)fmax(due, 0);
}

double trust_reserved_s(const struct session *session)
{
    const struct ledger *ledger = &session->ledger;
    return rebuilds_due(session) * (ledger_slow_build_s(ledger) +
                                    rebuild_trials(session->campaign) * ledger_trial_s(ledger));
}

bool trust_reserves_cubes(const struct session *session)
{
    return session->ledger.status.builds >= AMPLE_BUILDS && rebuilds_due(session) > 0 &&
           rig_forecast(session->rig).builds < 2;
}

// The mean of a design's trials in this confirmation, signed so that higher is better.
static double merit(const struct ledger *ledger, const struct design *design)
{
    struct history history = ledger_history(ledger);
    int start = confirmation_start(ledger), count = 0;
    double total = 0;
    for (size_t i = history.count; i > 0 && history.observations[i - 1].iteration >= start; i--) {
        const struct observation *observation = &history.observations[i - 1];
        if (design_equal(&observation->design, design) && isfinite(observation->fitness)) {
            total += observation->fitness;
            count++;
        }
    }
    return count ? (ledger->campaign->goal == GOAL_MAXIMIZE ? total : -total) / count : -INFINITY;
}

// The best finalist that has not been rebuilt, or null.
static const struct record_design *next_finalist(const struct ledger *ledger)
{
    const struct record_design *best = nullptr;
    double best_merit = -INFINITY;
    for (int number = confirmation_start(ledger); number <= ledger->status.iterations; number++) {
        const struct record_iteration *iteration = ledger_iteration(ledger, number);
        struct design design = design_from_record(&iteration->design);
        if (iteration->purpose != PURPOSE_CONFIRM || count_rebuilds(ledger, &design) > 0 ||
            merit(ledger, &design) <= best_merit)
            continue;
        best = &iteration->design;
        best_merit = merit(ledger, &design);
    }
    return best;
}

bool trust_rebuild(struct record_iteration *iteration, const struct session *session)
{
    const struct ledger *ledger = &session->ledger;
    const struct record_design *finalist = rebuilds_due(session) ? next_finalist(ledger) : nullptr;
    int trials = rebuild_trials(session->campaign);
    // Half of the trials are still worth the build; the iteration ends with the budget.
    if (!finalist || !fits(session, ledger_slow_build_s(ledger), (trials + 1) / 2, STAGE_C))
        return false;
    iteration->design = *finalist;
    iteration->purpose = PURPOSE_CONFIRM;
    iteration->reason = "rebuild";
    iteration->trials = trials;
    iteration->fresh = true;
    return true;
}
