// A campaign's session from start to end.
#include <math.h>

#include "earlier.h"
#include "motherlab/base/units.h"
#include "motherlab/record/kind.h"
#include "session.h"

// A rig that takes no time must not fill the disk.
enum { MOST_ATTEMPTS = 1000000 };
// The landscape is renewed once in this much real time.
static constexpr double landscape_interval_s = 60;

static const char *const endings[] = {
    [CHOICE_BUDGET_SPENT] = "the budget is spent",
    [CHOICE_NOTHING_LEFT] = "the search is complete",
    [CHOICE_OUT_OF_STOCK] = "no child is left that can walk, and none can be built",
    [CHOICE_OUT_OF_CHARGE] = "the batteries are nearly flat",
};

static bool check_same_campaign(const struct session *session, struct error *error)
{
    const struct campaign *campaign = session->campaign;
    const struct record_identity *stored = &session->past->identity;
    const char *folder = session->options->folder;
    g_autofree char *key = plan_first_difference(stored->config, campaign->identity.config);
    if (!key && !plan_same_order(stored, &campaign->identity))
        key = g_strdup("space");
    if (key)
        return node_error(plan_node(campaign, key), error,
                          "%s holds a different campaign, with another %s; choose another --out",
                          folder, key);
    bool staged = campaign->search.mode == MODE_MC_C;
    char budget[NUMBER_TEXT_SIZE];
    if (campaign->budget_s < stored->budget_s || (staged && campaign->budget_s > stored->budget_s))
        return node_error(plan_node(campaign, "budget"), error,
                          "%s holds this campaign with a budget of %s, which %s", folder,
                          duration_format(budget, stored->budget_s),
                          staged ? "cannot change under mc/c"
                                 : "can only grow; to resume, give at least that");
    return true;
}

static bool is_resumed(const struct session *session)
{
    return session->identity.id == session->past->identity.id;
}

static bool read_past(struct session *session, struct error *error)
{
    const struct campaign_options *options = session->options;
    if (record_exists(options->folder)) {
        session->past = record_read(options->folder, RECORD_AS_STORED, error);
        if (!session->past || !check_same_campaign(session, error))
            return false;
        session->identity.id = session->past->identity.id;
    } else {
        session->past = earlier_gather(session->campaign, options->log, error);
        if (!session->past)
            return false;
        g_autofree char *id = g_uuid_string_random();
        session->identity.id = g_string_chunk_insert(session->past->strings, id);
    }
    ledger_replay(&session->ledger, session->past);
    journal_set_best(session, &session->past->status.best);
    return true;
}

// New stock, charged batteries or a larger budget let a finished campaign go on.
static bool is_over(const struct session *session)
{
    const struct record *past = session->past;
    return is_resumed(session) && past->status.state == RECORD_FINISHED &&
           past->identity.budget_s == session->campaign->budget_s &&
           g_strcmp0(past->status.reason, endings[CHOICE_OUT_OF_STOCK]) != 0 &&
           g_strcmp0(past->status.reason, endings[CHOICE_OUT_OF_CHARGE]) != 0;
}

static void take_note(void *context, enum rig_note kind, const char *text)
{
    static const enum record_event_kind kinds[] = {[RIG_NOTE_FAULT] = EVENT_FAULT,
                                                   [RIG_NOTE_OPERATOR] = EVENT_OPERATOR,
                                                   [RIG_NOTE_INFO] = EVENT_INFO};
    journal_note(context, kinds[kind], text, 0, nullptr);
}

static void pulse(void *context)
{
    struct session *session = context;
    const struct campaign_hooks *hooks = &session->options->hooks;
    session->pulses++;
    if (hooks->pulse)
        hooks->pulse(hooks->context, session->rig);
}

static bool open_rig(struct session *session, struct error *error)
{
    const struct campaign_options *options = session->options;
    const struct ledger *ledger = &session->ledger;
    session->open.held = design_morphology(session->campaign, &ledger->held);
    session->open.options = (struct rig_options){
        .folder = options->folder,
        .campaign = session->identity.id,
        .held = ledger->holds_body ? &session->open.held : nullptr,
        .held_build = ledger->builds_settled,
        .elapsed_s = ledger->status.elapsed_s,
        .stop = options->stop,
        .log = options->log,
        .note = take_note,
        .note_context = session,
    };
    if (!open_rig_start(&session->open, session->campaign, &options->opener, error))
        return false;
    session->rig = session->open.rig;
    session->identity.simulated = session->rig->simulated;
    session->counted_until_s = loop_now(session->rig->loop);
    loop_set_pulse(session->rig->loop, session_pulse_s, pulse, session);
    return true;
}

static bool check_rig(const struct session *session, struct error *error)
{
    const struct node *node = plan_node(session->campaign, "rig.file");
    bool simulated = session->rig->simulated;
    if (session->options->simulated_only && session->campaign->rig.kind == RIG_LAB && !simulated)
        return node_error(node, error, "a study needs a simulated rig, and this lab has no twin");
    if (session->past->iteration_count && session->past->identity.simulated != simulated)
        return node_error(node, error, "the campaign began on a %s rig, and this one is %s",
                          simulated ? "real" : "simulated", simulated ? "simulated" : "real");
    return true;
}

// A real room's time goes on while no process runs.
static void note_resume(struct session *session)
{
    const struct record *past = session->past;
    g_autoptr(GDateTime) then = g_date_time_new_from_iso8601(past->updated, nullptr);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    double away_s = 0;
    if (then && !session->rig->simulated && past->status.state != RECORD_FINISHED)
        away_s = fmax((double)g_date_time_difference(now, then) / G_TIME_SPAN_SECOND, 0);
    session->ledger.status.elapsed_s += away_s;
    bool crashed = past->status.state == RECORD_RUNNING || past->status.state == RECORD_PAUSED;
    journal_note(session, crashed ? EVENT_FAULT : EVENT_PAUSE,
                 crashed ? "Resumed after a crash" : "Resumed", away_s, nullptr);
}

static bool begin(struct session *session, struct error *error)
{
    const struct record *past = session->past;
    json_auto_t *description = rig_describe(session->rig);
    struct record_change change = {.session = description};
    if (is_resumed(session)) {
        note_resume(session);
    } else {
        change = (struct record_change){
            .session = description,
            .iteration_count = past->iteration_count,
            .iterations = past->iterations,
            .build_count = past->build_count,
            .builds = past->builds,
            .trial_count = past->trial_count,
            .trials = past->trials,
            .lesson_count = past->lesson_count,
            .lessons = past->lessons,
        };
    }
    if (!journal_commit(session, change, error))
        return false;
    journal_report(session, CAMPAIGN_STARTED, nullptr);
    return true;
}

static bool finish_iteration(struct session *session, struct error *error)
{
    if (!iteration_run(session, error))
        return false;
    bool stale =
        (session->pulses - session->pulses_at_landscape) * session_pulse_s >= landscape_interval_s;
    if (stale && !landscape_commit(session, error))
        return false;
    journal_report(session, CAMPAIGN_ITERATED, nullptr);
    return true;
}

// Returns why it has finished, or null.
static const char *iterate(struct session *session, struct error *error)
{
    struct ledger *ledger = &session->ledger;
    const char *answer = session->options->answer;
    if (answer && !recovery_take_answer(session, answer, 0, error))
        return nullptr;
    if (ledger_latest(ledger) && !ledger_latest(ledger)->done && !finish_iteration(session, error))
        return nullptr;
    while (MAX(ledger->status.attempts, ledger->status.iterations) < MOST_ATTEMPTS) {
        struct record_iteration iteration;
        enum choice choice = choice_next(&iteration, session);
        if (choice != CHOICE_MADE)
            return endings[choice];
        ledger_add_iteration(ledger, &iteration);
        session->iteration_changed = true;
        bool finished = finish_iteration(session, error);
        g_clear_pointer(&ledger_latest(ledger)->quotes, json_decref);
        if (!finished)
            return nullptr;
    }
    return "it has made the million attempts that one campaign may make";
}

static enum record_state state_after(const struct error *error)
{
    if (error->kind == ERROR_PERSON)
        return RECORD_WAITING;
    return error->kind == ERROR_INTERRUPTED ? RECORD_STOPPED : RECORD_FAILED;
}

static bool conduct(struct session *session, struct error *error)
{
    if (!begin(session, error))
        return false;
    const char *ending = iterate(session, error);
    if (ending && session->ledger.trial_pace.count == 0) {
        error_set(error, ERROR_STOP, "no trial gave a result before the end: %s", ending);
        ending = nullptr;
    }
    recovery_park(session);
    iteration_renew_best(session);
    if (ending)
        return landscape_commit(session, error) &&
               journal_set_state(session, RECORD_FINISHED, ending, error);
    struct error ignored; // the first error is the one to tell
    if (landscape_commit(session, &ignored))
        journal_set_state(session, state_after(error), error->text, &ignored);
    return false;
}

static struct search *start_search(const struct campaign *campaign)
{
    struct search_settings settings = {
        .strategy = campaign->search.strategy,
        .acquisition = campaign->search.acquisition,
        .seed = (uint64_t)campaign->seed,
        .maximize = campaign->goal == GOAL_MAXIMIZE,
        .xi = campaign->search.xi,
        .trials = campaign->search.trials,
        .confirm = campaign->search.confirm,
        .designs = campaign->designs,
        .design_count = campaign->design_count,
    };
    return search_new(&campaign->space, &settings);
}

bool campaign_run(const struct campaign *campaign, const struct campaign_options *options,
                  struct error *error)
{
    if (!record_kind_may_write(options->folder, KIND_CAMPAIGN, error))
        return false;
    // The physics rig repeats exactly whatever a power cut takes.
    bool durable = !options->repeatable && campaign->rig.kind != RIG_PHYSICS;
    struct session session = {
        .campaign = campaign,
        .options = options,
        .writer = record_writer_open(options->folder, durable, error),
        .identity = campaign->identity,
        .search = start_search(campaign),
        .events = g_array_new(false, false, sizeof(struct record_event)),
    };
    ledger_init(&session.ledger, campaign);
    bool finished = session.writer && read_past(&session, error) &&
                    (is_over(&session) || (open_rig(&session, error) &&
                                           check_rig(&session, error) && conduct(&session, error)));
    if (session.rig)
        loop_set_pulse(session.rig->loop, 0, nullptr, nullptr);
    session.rig = nullptr;
    open_rig_end(&session.open);
    journal_clear(&session);
    ledger_clear(&session.ledger);
    search_free(session.search);
    record_free(session.past);
    record_writer_close(session.writer);
    return finished;
}
