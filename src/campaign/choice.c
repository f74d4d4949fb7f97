// Choosing the next iteration: the mode's stages, and what the search is told that bodies cost.
#include <math.h>

#include "session.h"

// In a space with more bodies than this, the rig is asked only about those that were tried.
enum { MOST_QUOTED_BODIES = 1024 };

struct search_job {
    struct session *session;
    struct search_situation situation;
    struct search_batch batch;
    enum search_status status;
};

static bool has_bodies(const struct session *session)
{
    return session->campaign->space.morphology_count > 0;
}

// The other strategies keep their space, and ask a person for stock.
static bool narrows(const struct session *session)
{
    return session->campaign->search.strategy == SEARCH_ADAPTIVE && session->ledger.status.trials;
}

// The paper's protocol: a new child for each iteration, even of the same body.
static bool builds_each_time(const struct session *session, enum record_stage stage)
{
    const struct search_section *search = &session->campaign->search;
    return has_bodies(session) && stage == STAGE_MC && !search->reuse &&
           search->strategy != SEARCH_ADAPTIVE;
}

static struct rig_quote quote_of(const struct session *session, const struct design *design)
{
    struct rig_values morphology = design_morphology(session->campaign, design);
    return rig_quote(session->rig, &morphology);
}

static bool may_build(const struct session *session, struct rig_quote quote)
{
    return !narrows(session) || quote.can_build_fresh;
}

double choice_body_s(const struct session *session, const struct design *design,
                     enum record_stage stage)
{
    if (!has_bodies(session))
        return 0;
    struct rig_quote quote = quote_of(session, design);
    if (quote.access == RIG_IN_ARENA)
        return 0;
    if (quote.access == RIG_ON_SHELF && (session->campaign->search.reuse || stage == STAGE_C))
        return quote.seconds;
    bool hopeless = session->campaign->search.strategy == SEARCH_ADAPTIVE &&
                    ledger_is_unbuildable(&session->ledger, design);
    return may_build(session, quote) && !hopeless ? ledger_slow_build_s(&session->ledger)
                                                  : INFINITY;
}

static void add_quote(GArray *quotes, const struct session *session, const struct design *body,
                      double seconds)
{
    struct body_quote quote = {*body, seconds, batteries_need_rest(session, body)};
    g_array_append_val(quotes, quote);
}

// Quotes each body that costs anything but a build.
static void quote_bodies(GArray *quotes, const struct session *session, double build_s)
{
    const struct space *space = &session->campaign->space;
    g_autoptr(GArray) bodies = g_array_copy(session->ledger.bodies);
    if (space_body_count(space) <= MOST_QUOTED_BODIES) {
        g_array_set_size(bodies, 0);
        struct design body = {};
        do
            g_array_append_val(bodies, body);
        while (space_next_body(&body, space));
    }
    for (guint i = 0; i < bodies->len; i++) {
        const struct design *body = &g_array_index(bodies, struct design, i);
        double seconds = choice_body_s(session, body, STAGE_MC);
        if (seconds != ledger_slow_build_s(&session->ledger) || seconds == 0 ||
            (isinf(build_s) && !trust_reserves_cubes(session)))
            add_quote(quotes, session, body, seconds);
    }
}

// Returns the cost of a body that it did not quote.
static double quote_stage_mc(GArray *quotes, const struct session *session)
{
    if (builds_each_time(session, STAGE_MC))
        return ledger_slow_build_s(&session->ledger);
    double build_s = 0;
    if (has_bodies(session))
        build_s = may_build(session, quote_of(session, &(struct design){})) &&
                          !trust_reserves_cubes(session)
                      ? ledger_slow_build_s(&session->ledger)
                      : INFINITY;
    quote_bodies(quotes, session, build_s);
    return build_s;
}

// The body stays the one that stage C began with: the best of stage MC, or the only one.
static double quote_stage_c(GArray *quotes, const struct session *session)
{
    const struct record_iteration *latest = ledger_latest(&session->ledger);
    struct design body = design_from_record(
        latest && latest->stage == STAGE_C ? &latest->design : &session->ledger.status.best.design);
    bool uncharged = session->campaign->search.strategy == SEARCH_PAPER && latest;
    add_quote(quotes, session, &body, uncharged ? 0 : choice_body_s(session, &body, STAGE_C));
    return INFINITY;
}

static json_t *situation_to_json(const struct session *session,
                                 const struct search_situation *situation)
{
    json_t *bodies = json_array();
    for (size_t i = 0; i < situation->quote_count; i++) {
        const struct body_quote *quote = &situation->quotes[i];
        struct rig_values morphology = design_morphology(session->campaign, &quote->body);
        if (quote->seconds != situation->build_seconds)
            json_array_append_new(bodies, json_pack("{s:o, s:o?, s:o*}", "morphology",
                                                    rig_values_to_json(&morphology), "seconds",
                                                    json_real(quote->seconds), "resting",
                                                    quote->resting ? json_true() : nullptr));
    }
    return json_pack("{s:f, s:f, s:o?, s:o}", "left_s", situation->seconds_left, "trial_s",
                     situation->trial_seconds, "build_s", json_real(situation->build_seconds),
                     "bodies", bodies);
}

static void run_search(void *context)
{
    struct search_job *job = context;
    struct history history = ledger_history(&job->session->ledger);
    job->status = search_next(&job->batch, job->session->search, &history, &job->situation);
}

static void take_batch(struct record_iteration *iteration, struct session *session,
                       const struct search_job *job)
{
    const struct search_batch *batch = &job->batch;
    iteration->purpose = batch->reason == SEARCH_REASON_CONFIRM ? PURPOSE_CONFIRM : PURPOSE_SEARCH;
    iteration->reason = search_reason_name(batch->reason);
    iteration->design = design_to_record(&batch->design);
    iteration->trials = batch->trials;
    iteration->fresh = builds_each_time(session, iteration->stage);
    iteration->predicted_mean = batch->predicted_mean;
    iteration->predicted_sd = batch->predicted_sd;
    iteration->log_acquisition = batch->log_acquisition;
    iteration->quotes = situation_to_json(session, &job->situation);
    if (batch->jitter > 0)
        log_write(session->options->log, LOG_LEVEL_DEBUG, "The model needed a jitter of %g",
                  batch->jitter);
}

static bool nothing_can_be_had(const struct search_situation *situation, const struct space *space)
{
    bool all_quoted = (double)situation->quote_count == space_body_count(space);
    bool nothing = all_quoted || isinf(situation->build_seconds);
    for (size_t i = 0; i < situation->quote_count; i++)
        nothing &= isinf(situation->quotes[i].seconds);
    return nothing;
}

// Each iteration's quotes name the bodies that were left.
static void note_narrowing(struct session *session, double build_s)
{
    if (isinf(build_s) && !session->narrowed)
        journal_note(session, EVENT_INFO,
                     "No cubes are left for new bodies, so the search keeps to those that exist", 0,
                     nullptr);
    session->narrowed = isinf(build_s);
}

static struct search_situation survey(GArray *quotes, const struct session *session,
                                      enum record_stage stage)
{
    const struct ledger *ledger = &session->ledger;
    bool last = stage == STAGE_C || session->campaign->search.alpha == 1;
    double margin_s = ledger_slow_trial_s(ledger) - ledger_trial_s(ledger);
    double reserved_s = last ? trust_reserved_s(session) : 0;
    double build_s =
        stage == STAGE_MC ? quote_stage_mc(quotes, session) : quote_stage_c(quotes, session);
    return (struct search_situation){
        .iteration = ledger->searched,
        .seconds_spent = ledger->status.used_s,
        .seconds_left = fmax(batteries_left_s(session, stage) - margin_s - reserved_s, 0),
        .last_stage = last,
        .trial_seconds = ledger_trial_s(ledger),
        .build_seconds = build_s,
        .quotes = (const void *)quotes->data,
        .quote_count = quotes->len,
    };
}

static enum choice ask_search(struct record_iteration *iteration, struct session *session)
{
    const struct record_iteration *latest = ledger_latest(&session->ledger);
    if (latest && latest->stage != iteration->stage)
        iteration_renew_best(session);
    g_autoptr(GArray) quotes = g_array_new(false, false, sizeof(struct body_quote));
    struct search_job job = {session, survey(quotes, session, iteration->stage)};
    if (iteration->stage == STAGE_MC)
        note_narrowing(session, job.situation.build_seconds);
    if (nothing_can_be_had(&job.situation, &session->campaign->space))
        return CHOICE_OUT_OF_STOCK;
    loop_work(session->rig->loop, run_search, &job);
    if (job.status != SEARCH_CONTINUE && session->batteries.shortfall_s > 0)
        return CHOICE_OUT_OF_CHARGE;
    if (job.status != SEARCH_CONTINUE)
        return job.status == SEARCH_SPENT ? CHOICE_BUDGET_SPENT : CHOICE_NOTHING_LEFT;
    take_batch(iteration, session, &job);
    return CHOICE_MADE;
}

static enum record_stage current_stage(const struct session *session)
{
    const struct record_iteration *latest = ledger_latest(&session->ledger);
    if (session->campaign->search.mode == MODE_C || (latest && latest->inherited))
        return STAGE_C;
    return latest ? latest->stage : STAGE_MC;
}

enum choice choice_next(struct record_iteration *iteration, struct session *session)
{
    *iteration = (struct record_iteration){
        .number = session->ledger.status.iterations + 1,
        .stage = current_stage(session),
        .predicted_mean = NAN,
        .predicted_sd = NAN,
        .log_acquisition = NAN,
        .used_s = NAN,
    };
    batteries_read(session);
    if (trust_retest(iteration, session))
        return CHOICE_MADE;
    enum choice choice = ask_search(iteration, session);
    if (choice != CHOICE_MADE && iteration->stage == STAGE_MC &&
        session->campaign->search.alpha < 1 && session->ledger.status.best.trials) {
        iteration->stage = STAGE_C;
        choice = ask_search(iteration, session);
    }
    return choice != CHOICE_MADE && trust_rebuild(iteration, session) ? CHOICE_MADE : choice;
}
