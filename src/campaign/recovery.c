// What a campaign does between acts: stopping, pausing, and getting past rig faults.
#include <math.h>

#include "session.h"

// A fault is retried this often in a row. Then a command rig's design is given up, as the fault
// may be particular to it; once that has not helped either, a person is asked.
enum { MOST_RETRIES = 8, MOST_SKIPPED_DESIGNS = 2 };

// Each wait for a fault to clear is as long as all the earlier ones together, within these limits.
static constexpr double shortest_wait_s = 5;
static constexpr double longest_wait_s = 300;
static constexpr double stalled_after_s = 600;
static constexpr double person_after_s = 4 * 3600;

static void sleep_one_pulse([[maybe_unused]] void *context)
{
    g_usleep((gulong)(session_pulse_s * G_USEC_PER_SEC));
}

void recovery_idle(struct session *session)
{
    loop_work(session->rig->loop, sleep_one_pulse, nullptr);
    loop_sleep(session->rig->loop, 0);
}

void recovery_park(struct session *session)
{
    struct error error;
    if (rig_park(session->rig, &error))
        return;
    error_prefix(&error, "The rig could not be parked");
    log_write(session->options->log, LOG_LEVEL_WARNING, "%s", error.text);
    journal_note(session, EVENT_FAULT, error.text, 0, nullptr);
}

static bool must_stop(void *context)
{
    const struct session *session = context;
    return stop_requested(session->options->stop);
}

static bool check_stop(struct session *session, struct error *error)
{
    return !must_stop(session) || error_set(error, ERROR_INTERRUPTED, "stopped on request");
}

static bool is_paused(const struct session *session)
{
    const struct campaign_hooks *hooks = &session->options->hooks;
    return hooks->paused && hooks->paused(hooks->context);
}

static bool hold_while_paused(struct session *session, struct error *error)
{
    double began_s = loop_now(session->rig->loop);
    recovery_park(session);
    if (!journal_set_state(session, RECORD_PAUSED, nullptr, error))
        return false;
    while (is_paused(session) && !must_stop(session))
        recovery_idle(session);
    journal_note(session, EVENT_PAUSE, "Paused by the operator",
                 loop_now(session->rig->loop) - began_s, nullptr);
    return check_stop(session, error) && journal_set_state(session, RECORD_RUNNING, nullptr, error);
}

bool recovery_checkpoint(struct session *session, struct error *error)
{
    loop_sleep(session->rig->loop, 0); // gives the pulse on a rig that never waits
    return check_stop(session, error) && (!is_paused(session) || hold_while_paused(session, error));
}

bool recovery_take_answer(struct session *session, const char *answer, double waited_s,
                          struct error *error)
{
    g_autofree char *text = g_strconcat("Answered", *answer ? ": " : "", answer, nullptr);
    journal_note(session, EVENT_OPERATOR, text, waited_s, nullptr);
    // If the answer did not mend it, the next act fails again and says why.
    struct error refusal;
    if (!rig_answer(session->rig, answer, &refusal))
        journal_note(session, EVENT_FAULT, refusal.text, 0, nullptr);
    session->waited_s = 0;
    return journal_set_state(session, RECORD_RUNNING, nullptr, error);
}

// Null, with the reason in `error`, if no answer can come.
static char *await_answer(struct session *session, const struct rig_request *request,
                          struct error *error)
{
    const struct campaign_hooks *hooks = &session->options->hooks;
    recovery_park(session);
    if (!journal_set_state(session, RECORD_WAITING, request->text, error))
        return nullptr;
    if (hooks->asked)
        hooks->asked(hooks->context, request);
    if (!hooks->answer) {
        error_set(error, ERROR_PERSON, "%s", request->text);
        return nullptr;
    }
    char *answer = nullptr;
    while (check_stop(session, error) && !(answer = hooks->answer(hooks->context)))
        recovery_idle(session);
    session->faults = 0;
    return answer;
}

static bool ask_person(struct session *session, struct error *error)
{
    struct rig *rig = session->rig;
    double began_s = loop_now(rig->loop);
    g_autoptr(GBytes) photo = rig_photo(rig);
    struct rig_request request = {.photo = photo};
    g_strlcpy(request.text, error->text, sizeof request.text);
    journal_note(session, EVENT_REQUEST, request.text, 0, photo ? g_bytes_ref(photo) : nullptr);
    bool attended =
        rig->attend && session->faults < MOST_RETRIES && rig->attend(rig->attend_context, &request);
    if (attended)
        log_write(session->options->log, LOG_LEVEL_INFO, "The simulated operator has done that");
    g_autofree char *answer = attended ? g_strdup("done by the simulated operator")
                                       : await_answer(session, &request, error);
    return answer && recovery_take_answer(session, answer, loop_now(rig->loop) - began_s, error);
}

static bool retry(struct session *session, struct error *error)
{
    if (session->faults % MOST_RETRIES != 0)
        return true;
    if (session->campaign->rig.kind == RIG_COMMAND && session->ledger.results == 0 &&
        session->faults <= MOST_SKIPPED_DESIGNS * MOST_RETRIES) {
        journal_note(session, EVENT_INFO, "Gave up a design on which the rig keeps failing", 0,
                     nullptr);
        ledger_skip(&session->ledger);
        return true;
    }
    error_prefix(error, "The rig failed %d times in a row and needs looking at", session->faults);
    return ask_person(session, error);
}

static bool wait_for_fault(struct session *session, struct error *error)
{
    if (session->waited_s >= person_after_s) {
        error_prefix(error, "A fault has not cleared by itself for hours");
        return ask_person(session, error);
    }
    struct loop *loop = session->rig->loop;
    double began_s = loop_now(loop);
    double wait_s = CLAMP(session->waited_s, shortest_wait_s, longest_wait_s);
    bool charged = session->campaign->search.strategy != SEARCH_PAPER;
    if (charged)
        wait_s = CLAMP(ledger_left_s(&session->ledger, STAGE_C) - budget_slack_s, 0, wait_s);
    if (session->waited_s < stalled_after_s && session->waited_s + wait_s >= stalled_after_s) {
        recovery_park(session);
        journal_report(session, CAMPAIGN_STALLED, error->text);
    }
    loop_wait(loop, loop_now(loop) + wait_s, must_stop, session);
    wait_s = fmin(wait_s, loop_now(loop) - began_s);
    session->waited_s += wait_s;
    session->ledger.status.used_s += charged ? wait_s : 0;
    journal_note(session, EVENT_WAIT, error->text, wait_s, nullptr);
    return true;
}

bool recovery_handle(struct session *session, struct error *error)
{
    switch (error->kind) {
    case ERROR_RETRY:
        session->faults++;
        return retry(session, error);
    case ERROR_WAIT:
        return wait_for_fault(session, error);
    case ERROR_PERSON:
        session->faults++;
        return ask_person(session, error);
    default:
        return false;
    }
}
