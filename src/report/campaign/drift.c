// Whether the rig changed as the hours went by.
#include "campaign.h"

struct tally {
    double sum;
    size_t count, iterations;
};

static guint hash_design(const void *design)
{
    guint hash = 0;
    for (int i = 0; i < RECORD_MAX_PARAMETERS; i++)
        hash = hash * 131 + ((const struct record_design *)design)->level[i];
    return hash;
}

static gboolean designs_equal(const void *a, const void *b)
{
    return same_design(a, b);
}

static GHashTable *tally_designs(const struct campaign_view *view)
{
    GHashTable *tallies = g_hash_table_new_full(hash_design, designs_equal, nullptr, g_free);
    for (size_t i = 0; i < view->record->iteration_count; i++) {
        struct record_design *design = &view->record->iterations[i].design;
        const struct sample *batch = &view->batches[i];
        if (batch->count == 0)
            continue;
        struct tally *tally = g_hash_table_lookup(tallies, design);
        if (!tally)
            g_hash_table_insert(tallies, design, tally = g_new0(struct tally, 1));
        tally->sum += (double)batch->mean * (double)batch->count;
        tally->count += batch->count;
        tally->iterations++;
    }
    return tallies;
}

// Each batch of a design that was tried more than once, less that design's mean.
static void add_repeats(struct figure *figure, const struct campaign_view *view, struct span *span)
{
    const char *columns = "hours,departure,low,high";
    struct table *others = figure_table(figure, "repeats", columns);
    struct table *references = figure_table(figure, "reference", columns);
    g_autoptr(GHashTable) tallies = tally_designs(view);
    for (size_t i = 0; i < view->record->iteration_count; i++) {
        const struct record_iteration *iteration = &view->record->iterations[i];
        const struct tally *tally = g_hash_table_lookup(tallies, &iteration->design);
        if (!iteration->done || view->batches[i].count == 0 || tally->iterations < 2)
            continue;
        bool reference = iteration->purpose == PURPOSE_REFERENCE;
        struct estimate batch = sample_mean(&view->batches[i]);
        double usual = tally->sum / (double)tally->count;
        TABLE_ADD(reference ? references : others, iteration->used_s / HOUR_S, batch.value - usual,
                  batch.low - usual, batch.high - usual);
        span_add(span, (reference ? batch.low : batch.value) - usual);
        span_add(span, (reference ? batch.high : batch.value) - usual);
        span_add(span, batch.value - usual);
    }
    figure_layer(figure, others,
                 "using 'hours':'departure' every %zu with points pointtype 6 pointsize 0.5 "
                 "linecolor rgb " GREY " title 'repeated design'",
                 dot_stride(others));
    figure_layer(figure, references,
                 "using 'hours':'departure':'low':'high' with yerrorlines %s pointsize 0.7 "
                 "title 'reference design'",
                 figure_mark(figure, 2, true));
}

static void add_batteries(struct figure *figure, const struct record *record, struct span *span)
{
    struct table *table = figure_table(figure, "batteries", "hours,front_volts,rear_volts");
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        if (isfinite(trial->front_volts))
            TABLE_ADD(table, trial->used_s / HOUR_S, trial->front_volts, trial->rear_volts);
        span_add(span, trial->front_volts);
        span_add(span, trial->rear_volts);
    }
    static const char *const places[] = {"front", "rear"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        figure_layer(figure, table,
                     "using 'hours':'%s_volts' every %zu with points %s pointsize %g "
                     "title '%s cube'",
                     places[i], 2 * dot_stride(table) - 1, figure_mark(figure, i, i > 0),
                     i > 0 ? 0.25 : 0.55, places[i]);
}

static bool has_voltages(const struct record *record)
{
    for (size_t i = 0; i < record->trial_count; i++)
        if (isfinite(record->trials[i].front_volts))
            return true;
    return false;
}

static bool has_repeats(const struct campaign_view *view)
{
    g_autoptr(GHashTable) tallies = tally_designs(view);
    size_t scored = 0;
    for (size_t i = 0; i < view->record->iteration_count; i++)
        scored += view->batches[i].count > 0;
    return scored > g_hash_table_size(tallies);
}

// Compares the first and the last retest of the latest reference design.
static void tell_drift(struct page *page, const struct campaign_view *view)
{
    const struct record_iteration *iterations = view->record->iterations;
    const struct record_iteration *first = nullptr, *last = nullptr;
    for (size_t i = 0; i < view->record->iteration_count; i++) {
        if (iterations[i].purpose != PURPOSE_REFERENCE || !iterations[i].done ||
            view->batches[i].count < 2)
            continue;
        if (!last || !same_design(&last->design, &iterations[i].design))
            first = &iterations[i];
        last = &iterations[i];
    }
    if (first == last) {
        page_paragraph(page,
                       "Drift is not measured: that takes two retests of a reference design.");
        return;
    }
    struct contrast change =
        sample_welch(&view->batches[last - iterations], &view->batches[first - iterations]);
    page_paragraph(page,
                   "Between %.1f h and %.1f h the reference design's fitness changed by %s%s, with "
                   "Welch's 95%% interval.",
                   first->used_s / HOUR_S, last->used_s / HOUR_S,
                   phrase_estimate(change.difference).text,
                   phrase_unit(view->record->identity.unit).text);
}

void campaign_draw_drift(struct page *page, const struct campaign_view *view)
{
    enum { PANEL_HEIGHT = 270 };
    const struct record *record = view->record;
    bool repeats = has_repeats(view), voltages = has_voltages(record);
    page_heading(page, "Drift");
    tell_drift(page, view);
    if (!repeats && !voltages)
        return;
    struct figure *figure = page_figure(page, "drift", PANEL_HEIGHT * (repeats + voltages));
    figure_set(figure, "set multiplot layout %d,1\nset lmargin 10\nset xlabel 'Rig time (h)'",
               repeats + voltages);
    figure_range(figure, "x", (struct span){0, record->status.used_s / HOUR_S});
    struct span departures = {0, 0}, volts = SPAN_EMPTY;
    if (repeats) {
        add_repeats(figure, view, &departures);
        figure_set(figure, "set xzeroaxis\nset ylabel %s",
                   record->identity.unit
                       ? figure_text(figure, "Departure (%s)", record->identity.unit)
                       : "'Departure'");
        figure_range(figure, "y", departures);
        figure_plot(figure);
    }
    if (voltages) {
        add_batteries(figure, record, &volts);
        figure_set(figure, "set ylabel 'Battery (V)'");
        figure_range(figure, "y", volts);
        figure_plot(figure);
    }
    page_caption(page, figure, "Drift", "%s%s",
                 repeats ? "A departure is one batch's mean less the mean of all trials of its "
                           "design; on a steady rig they scatter about zero. Bars are 95% "
                           "intervals. "
                         : "",
                 voltages ? "Voltages are those of the child's two cubes in each trial." : "");
}
