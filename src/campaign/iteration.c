// Running one iteration: a body into the arena, then its trials. Each act's intent is committed
// before the rig moves, as an interrupted attempt that its outcome then replaces.
#include <math.h>

#include "session.h"

enum act { ACT_DONE, ACT_FAULTED, ACT_UNRECORDED };

static const char *text_or_null(const char *text)
{
    return *text ? text : nullptr;
}

static enum record_outcome outcome_of(bool done, bool design_failure, const struct error *fault)
{
    if (done)
        return design_failure ? OUTCOME_DESIGN_FAILURE : OUTCOME_OK;
    return fault->kind == ERROR_INTERRUPTED ? OUTCOME_INTERRUPTED : OUTCOME_RIG_FAULT;
}

// The paper's clock counts the protocol's own acts at their cost, and nothing else. The others
// count all the time that the rig took, but for an interrupted attempt, whose time a crash hides.
static void charge(struct session *session, enum record_outcome outcome, double seconds,
                   double paper_s)
{
    journal_count_time(session, seconds);
    if (outcome == OUTCOME_INTERRUPTED)
        return;
    if (session->campaign->search.strategy == SEARCH_PAPER)
        seconds = outcome == OUTCOME_RIG_FAULT ? 0 : paper_s;
    session->ledger.status.used_s += seconds;
}

static bool commit_build(struct session *session, struct record_build *row, struct error *error)
{
    row->used_s = session->ledger.status.used_s;
    row->elapsed_s = session->ledger.status.elapsed_s;
    ledger_add_build(&session->ledger, row);
    if (row->outcome == OUTCOME_DESIGN_FAILURE) {
        ledger_skip(&session->ledger);
        session->iteration_changed = true;
    }
    return journal_commit(session, (struct record_change){.build_count = 1, .builds = row}, error);
}

static bool commit_trial(struct session *session, struct record_trial *row, struct error *error)
{
    row->used_s = session->ledger.status.used_s;
    row->elapsed_s = session->ledger.status.elapsed_s;
    ledger_add_trial(&session->ledger, row);
    return journal_commit(session, (struct record_change){.trial_count = 1, .trials = row}, error);
}

static enum act conclude(struct session *session, enum campaign_step step, bool done,
                         const struct error *fault, struct error *error)
{
    journal_report(session, step, done ? nullptr : fault->text);
    if (done)
        return ACT_DONE;
    *error = *fault;
    return ACT_FAULTED;
}

static bool needs_fresh_child(const struct session *session)
{
    return ledger_latest(&session->ledger)->fresh && !session->ledger.built;
}

static enum act run_build(struct session *session, const struct design *design, struct error *error)
{
    const struct campaign *campaign = session->campaign;
    struct ledger *ledger = &session->ledger;
    const struct record_iteration *iteration = ledger_latest(ledger);
    struct rig_values morphology = design_morphology(campaign, design);
    struct rig_build order = {
        .number = ledger->builds_settled + 1,
        .morphology = &morphology,
        .fresh = needs_fresh_child(session) ||
                 (!campaign->search.reuse && iteration->stage == STAGE_MC && !ledger->built),
    };
    bool in_protocol = !ledger->built && (iteration->fresh || iteration->number == 1);
    struct record_build row = {ledger->build_attempts + 1, iteration->number, OUTCOME_INTERRUPTED,
                               .seconds = NAN};
    if (!commit_build(session, &row, error))
        return ACT_UNRECORDED;

    struct rig_build_result result;
    struct error fault;
    bool done = rig_build(session->rig, &result, &order, &fault);
    row.outcome = outcome_of(done, result.design_failure, &fault);
    row.reused = result.reused;
    row.child = text_or_null(result.child);
    row.reason = done ? text_or_null(result.reason) : fault.text;
    row.seconds = result.seconds;
    row.details = result.details;
    charge(session, row.outcome, row.seconds, in_protocol ? campaign->costs.build_s : 0);
    bool committed = commit_build(session, &row, error);
    json_decref(result.details);
    return committed ? conclude(session, CAMPAIGN_BUILT, done, &fault, error) : ACT_UNRECORDED;
}

static struct record_pose pose_of(struct rig_pose pose)
{
    return (struct record_pose){pose.x_mm, pose.y_mm, pose.heading_deg};
}

// The row borrows from the result and from `path`.
static void take_measurements(struct record_trial *row, struct record_pose path[RIG_MAX_PATH],
                              const struct rig_trial_result *result)
{
    row->child = text_or_null(result->child);
    row->seconds = result->seconds;
    row->start = pose_of(result->start);
    row->end = pose_of(result->end);
    row->target_x_mm = result->target_x_mm;
    row->target_y_mm = result->target_y_mm;
    row->front_cube = text_or_null(result->front.name);
    row->rear_cube = text_or_null(result->rear.name);
    row->front_volts = result->front.volts;
    row->rear_volts = result->rear.volts;
    row->details = result->details;
    row->path = path;
    row->path_count = result->path_count;
    for (size_t i = 0; i < result->path_count; i++)
        path[i] = pose_of(result->path[i]);
}

static enum act run_trial(struct session *session, const struct design *design, struct error *error)
{
    const struct campaign *campaign = session->campaign;
    struct rig_values morphology = design_morphology(campaign, design);
    struct rig_values control = design_control(campaign, design);
    struct rig_trial order = {session->ledger.status.attempts + 1, &morphology, &control};
    struct record_trial row = {order.number, session->ledger.status.iterations, OUTCOME_INTERRUPTED,
                               .fitness = NAN};
    struct record_pose path[RIG_MAX_PATH];
    struct rig_trial_result result = rig_trial_unmeasured();
    take_measurements(&row, path, &result);
    if (!commit_trial(session, &row, error))
        return ACT_UNRECORDED;

    struct error fault;
    bool done = rig_trial(session->rig, &result, &order, &fault);
    take_measurements(&row, path, &result);
    row.outcome = outcome_of(done, result.design_failure, &fault);
    row.reason = done ? text_or_null(result.reason) : fault.text;
    if (done) {
        row.fitness = result.design_failure ? campaign->task.failure_fitness : result.fitness;
        session->faults = 0;
        session->waited_s = 0;
    }
    charge(session, row.outcome, row.seconds, campaign->costs.trial_s);
    bool committed = commit_trial(session, &row, error);
    json_decref(result.details);
    return committed ? conclude(session, CAMPAIGN_TRIED, done, &fault, error) : ACT_UNRECORDED;
}

static bool is_in_arena(const struct session *session, const struct design *design)
{
    struct rig_values morphology = design_morphology(session->campaign, design);
    return morphology.count == 0 || rig_quote(session->rig, &morphology).access == RIG_IN_ARENA;
}

// Faults may have used up the time, or the cubes, that the iteration was planned with.
static bool can_go_on(const struct session *session, const struct design *design, bool needs_body)
{
    const struct ledger *ledger = &session->ledger;
    const struct record_iteration *iteration = ledger_latest(ledger);
    if (session->campaign->search.strategy == SEARCH_PAPER)
        return true;
    double body_s = needs_body ? choice_body_s(session, design, iteration->stage) : 0;
    if (needs_fresh_child(session))
        body_s = iteration->purpose == PURPOSE_CONFIRM && rig_forecast(session->rig).builds < 1
                     ? INFINITY
                     : ledger_slow_build_s(ledger);
    return body_s + ledger_slow_trial_s(ledger) <=
           ledger_left_s(ledger, iteration->stage) + budget_slack_s;
}

static bool run_acts(struct session *session, struct error *error)
{
    const struct record_iteration *iteration = ledger_latest(&session->ledger);
    struct design design = design_from_record(&iteration->design);
    bool just_built = false;
    while (session->ledger.results < iteration->trials && !iteration->skipped) {
        if (!recovery_checkpoint(session, error))
            return false;
        bool needs_body =
            needs_fresh_child(session) || (!just_built && !is_in_arena(session, &design));
        if (!can_go_on(session, &design, needs_body))
            break;
        enum act act =
            needs_body ? run_build(session, &design, error) : run_trial(session, &design, error);
        if (act == ACT_UNRECORDED || (act == ACT_FAULTED && !recovery_handle(session, error)))
            return false;
        just_built = needs_body && act == ACT_DONE;
    }
    return true;
}

struct recommendation {
    struct session *session;
    struct record_best best;
};

static void recommend(void *context)
{
    struct recommendation *job = context;
    struct history history = ledger_history(&job->session->ledger);
    struct search_best best;
    if (search_recommend(&best, job->session->search, &history))
        job->best = (struct record_best){best.trials, design_to_record(&best.design),
                                         best.mean,   best.low,
                                         best.high,   best.confirmed};
}

void iteration_renew_best(struct session *session)
{
    struct recommendation job = {session, {}};
    loop_work(session->rig->loop, recommend, &job);
    journal_set_best(session, &job.best);
}

// Random and list fit a model only to recommend, which in a long campaign would be nearly all of
// their work. Their best design may therefore be this share of their iterations out of date.
static constexpr double stale_share = 0.04;

static bool best_is_due(const struct session *session)
{
    enum search_strategy strategy = session->campaign->search.strategy;
    const struct record_status *status = &session->ledger.status;
    return strategy == SEARCH_ADAPTIVE || strategy == SEARCH_PAPER || !status->best.trials ||
           status->iterations % (1 + (int)(stale_share * status->iterations)) == 0;
}

bool iteration_run(struct session *session, struct error *error)
{
    if (!run_acts(session, error))
        return false;
    if (best_is_due(session))
        iteration_renew_best(session);
    struct record_iteration *iteration = ledger_latest(&session->ledger);
    iteration->done = true;
    iteration->used_s = session->ledger.status.used_s;
    iteration->best = session->ledger.status.best;
    session->iteration_changed = true;
    return journal_commit(session, (struct record_change){}, error);
}
