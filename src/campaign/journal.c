// Telling the record, and whoever watches, what a session does.
#include <math.h>

#include "session.h"

// A failed write is tried again at once, then after pauses that double up to this many pulses.
enum { LONGEST_WRITE_PAUSE = 150 };

struct write_job {
    struct record_writer *writer;
    const struct record_change *change;
    struct error *error;
    bool written;
};

void journal_note(struct session *session, enum record_event_kind kind, const char *text,
                  double seconds, GBytes *photo)
{
    const struct record_status *status = &session->ledger.status;
    // The rig may be in the middle of an act, which the clocks have not yet counted.
    double uncounted_s = session->rig ? loop_now(session->rig->loop) - session->counted_until_s : 0;
    struct record_event event = {kind,           g_utf8_make_valid(text, -1),     seconds,
                                 status->used_s, status->elapsed_s + uncounted_s, photo};
    g_array_append_val(session->events, event);
}

void journal_count_time(struct session *session, double act_s)
{
    double now_s = loop_now(session->rig->loop);
    session->ledger.status.elapsed_s += fmax(now_s - session->counted_until_s, act_s);
    session->counted_until_s = now_s;
}

static void drop_photos(GArray *events, guint count)
{
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&g_array_index(events, struct record_event, i).photo, g_bytes_unref);
}

static void drop_events(GArray *events, guint count)
{
    drop_photos(events, count);
    for (guint i = 0; i < count; i++)
        g_free((char *)g_array_index(events, struct record_event, i).text);
    g_array_remove_range(events, 0, count);
}

static void write_change(void *context)
{
    struct write_job *job = context;
    job->written = record_write(job->writer, job->change, job->error);
}

static bool try_commit(struct session *session, struct record_change change, struct error *error)
{
    journal_count_time(session, 0);
    // The rig may add notes while the worker writes these.
    g_autoptr(GArray) events = g_array_copy(session->events);
    change.identity = &session->identity;
    change.status = &session->ledger.status;
    change.events = (const void *)events->data;
    change.event_count = events->len;
    if (session->iteration_changed) {
        change.iterations = ledger_latest(&session->ledger);
        change.iteration_count = 1;
    }
    struct write_job job = {session->writer, &change, error, false};
    loop_work(session->rig->loop, write_change, &job);
    if (!job.written) {
        drop_photos(session->events, events->len); // results come before pictures
        return false;
    }
    drop_events(session->events, events->len);
    session->iteration_changed = false;
    return true;
}

static void stall(struct session *session, const struct error *error)
{
    log_write(session->options->log, LOG_LEVEL_WARNING, "Waiting to write the record: %s",
              error->text);
    journal_note(session, EVENT_FAULT, error->text, 0, nullptr);
    recovery_park(session);
    journal_report(session, CAMPAIGN_STALLED, error->text);
}

bool journal_commit(struct session *session, struct record_change change, struct error *error)
{
    for (int pause = 0; !try_commit(session, change, error);
         pause = CLAMP(2 * pause, 1, LONGEST_WRITE_PAUSE)) {
        if (error->kind != ERROR_WAIT || (pause > 0 && stop_requested(session->options->stop)))
            return false;
        if (pause == 1)
            stall(session, error);
        for (int i = 0; i < pause && !stop_requested(session->options->stop); i++)
            recovery_idle(session);
    }
    return true;
}

bool journal_set_state(struct session *session, enum record_state state, const char *reason,
                       struct error *error)
{
    struct record_status *status = &session->ledger.status;
    char *copy = reason ? g_utf8_make_valid(reason, -1) : nullptr;
    g_free((char *)status->reason);
    status->reason = copy;
    status->state = state;
    json_decref(status->chores);
    status->chores = rig_chores(session->rig);
    return journal_commit(session, (struct record_change){}, error);
}

void journal_set_best(struct session *session, const struct record_best *best)
{
    const struct record_identity *identity = &session->identity;
    session->ledger.status.best = *best;
    g_clear_pointer(&session->best_text, g_free);
    if (!best->trials)
        return;
    g_autofree char *design = record_design_text(identity, &best->design);
    session->best_text = g_strdup_printf("%.4g%s%s (%s)", best->mean, identity->unit ? " " : "",
                                         identity->unit ? identity->unit : "", design);
}

void journal_report(struct session *session, enum campaign_step step, const char *fault)
{
    const struct campaign_hooks *hooks = &session->options->hooks;
    const struct record_status *status = &session->ledger.status;
    struct campaign_progress progress = {
        .step = step,
        .rig = session->rig,
        .fault = fault,
        .iteration = status->iterations,
        .builds = status->builds,
        .trials = status->trials,
        .attempts = status->attempts,
        .used_s = status->used_s,
        .budget_s = session->campaign->budget_s,
        .best = session->best_text,
    };
    if (hooks->progress)
        hooks->progress(hooks->context, &progress);
}

void journal_clear(struct session *session)
{
    drop_events(session->events, session->events->len);
    g_array_unref(session->events);
    g_free((char *)session->ledger.status.reason);
    json_decref(session->ledger.status.chores);
    g_free(session->best_text);
}
