#include "campaign.h"
#include "motherlab/base/units.h"
#include "motherlab/report/summary.h"
#include "parts.h"

static void tell_state(struct page *page, const struct record *record)
{
    const struct record_identity *identity = &record->identity;
    const struct record_status *status = &record->status;
    char used[NUMBER_TEXT_SIZE], budget[NUMBER_TEXT_SIZE];
    page_paragraph(page,
                   "State: %s%s%s. The campaign has used %s of %s on the %s rig, with the %s "
                   "strategy in mode %s. Builds: %d. Iterations: %d. Scored trials: %d.",
                   record_state_names[status->state], status->reason ? ": " : "",
                   status->reason ? status->reason : "", duration_format(used, status->used_s),
                   duration_format(budget, identity->budget_s), identity->rig, identity->strategy,
                   identity->mode, status->builds, status->iterations, status->trials);
}

static void tell_best(struct page *page, const struct campaign_view *view)
{
    const struct record_identity *identity = &view->record->identity;
    const struct record_best *best = &view->record->status.best;
    page_heading(page, "Best design");
    if (best->trials == 0) {
        page_result(page, "No design has had a successful trial yet.");
        return;
    }
    g_autofree char *design = record_design_text(identity, &best->design);
    g_autofree char *notation = summary_notation(identity, &best->design);
    g_autofree char *aside =
        notation ? g_strdup_printf("; in the paper's notation, %s", notation) : g_strdup("");
    page_result(page, "%s%s.", design, aside);
    page_result(page, "%s: %s, with a 95%% interval, from %d trial%s; %s is better. %s",
                view->fitness_label,
                phrase_estimate((struct estimate){best->mean, best->low, best->high}).text,
                best->trials, best->trials == 1 ? "" : "s", identity->maximize ? "higher" : "lower",
                best->confirmed ? "Confirmed: these trials were fresh, made after it was chosen."
                                : "Unconfirmed: it was chosen for these same trials, so the figure "
                                  "may flatter it.");
    campaign_draw_child(page, view->record);
}

static void tell_chores(struct page *page, const json_t *chores)
{
    page_heading(page, "Chores");
    if (json_array_size(chores) == 0)
        page_paragraph(page, "None.");
    for (size_t i = 0; i < json_array_size(chores); i++)
        page_paragraph(page, "\u2610 %s", json_string_value(json_array_get(chores, i)));
}

static void describe(struct page *page, const struct campaign_view *view, size_t number)
{
    const struct record *record = view->record;
    page_part(page, number, view->label, record->identity.simulated);
    tell_state(page, record);
    tell_best(page, view);
    tell_chores(page, record->status.chores);
    if (record->status.trials > 0) {
        campaign_draw_progress(page, view);
        campaign_draw_ends(page, record);
        campaign_draw_landscape(page, view);
        campaign_draw_drift(page, view);
    }
    if (record->status.elapsed_s > 0) {
        campaign_draw_hours(page, record);
        campaign_draw_timeline(page, record);
    }
    page_heading(page, "Provenance");
    page_paragraph(page,
                   "Campaign %s, seed %" G_GINT64_FORMAT ", started %s and last written %s by "
                   "motherlab %s.",
                   record->identity.id, record->identity.seed, record->started, record->updated,
                   record->version);
    report_settings(page, record->identity.config);
}

bool report_campaigns(struct page *page, const char *const *folders, size_t count,
                      struct error *error)
{
    g_autoptr(GArray) owned = g_array_new(false, false, sizeof(struct campaign_view));
    g_array_set_clear_func(owned, (GDestroyNotify)campaign_view_clear);
    const char *names[REPORT_MAX_FOLDERS];
    for (size_t i = 0; i < count; i++) {
        struct record *record = record_read(folders[i], RECORD_EVERYTHING, error);
        if (!record)
            return false;
        struct campaign_view view;
        campaign_view_init(&view, record);
        g_array_append_val(owned, view);
        names[i] = record->identity.name;
    }
    struct campaign_view *views = (void *)owned->data;
    g_auto(GStrv) labels = report_labels(names, folders, count);
    for (size_t i = 0; i < count; i++)
        views[i].label = labels[i];
    if (count > 1)
        campaign_compare(page, views, count);
    for (size_t i = 0; i < count; i++)
        describe(page, &views[i], count > 1 ? i + 1 : 0);
    return true;
}
