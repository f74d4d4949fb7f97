// Several campaigns side by side, as the paper sets MC against MC/C.
#include "campaign.h"
#include "groups.h"
#include "motherlab/report/report.h"

static void list_results(struct page *page, const struct campaign_view *views, size_t count)
{
    page_table(page,
               "The best design of each campaign. An unconfirmed figure comes from the trials "
               "for which the design was chosen, and may flatter it.",
               "Campaign|Best design|>Fitness (95% interval)|Confirmed|>Rig time (h)");
    for (size_t i = 0; i < count; i++) {
        const struct record *record = views[i].record;
        const struct record_best *best = &record->status.best;
        g_autofree char *design = record_design_text(&record->identity, &best->design);
        struct estimate fitness = {best->trials ? best->mean : NAN, best->low, best->high};
        page_cell(page, "%s%s", views[i].label, record->identity.simulated ? " (simulated)" : "");
        page_cell(page, "%s", best->trials ? design : "none yet");
        page_cell(page, "%s%s", phrase_estimate(fitness).text,
                  phrase_unit(record->identity.unit).text);
        page_cell(page, "%s", best->confirmed ? "yes" : "no");
        page_cell(page, "%.1f", record->status.used_s / HOUR_S);
    }
    page_table_end(page);
}

static struct table *trace_best(struct figure *figure, struct span *span,
                                const struct record *record, size_t number)
{
    g_autofree char *part = g_strdup_printf("campaign-%zu", number);
    struct table *table = figure_table(figure, part, "hours,best");
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        // A branch is drawn from its seed on; what it inherited is its parent's line.
        bool shared = i + 1 < record->iteration_count && iteration[1].inherited;
        if (shared || !iteration->done || iteration->best.trials == 0)
            continue;
        TABLE_ADD(table, iteration->used_s / HOUR_S, iteration->best.mean);
        span_add(span, iteration->best.mean);
    }
    return table;
}

static void draw_race(struct page *page, const struct campaign_view *views, size_t count)
{
    struct figure *figure = page_figure(page, "comparison", 380 + 5 * (int)count);
    struct table *seeds = figure_table(figure, "seeds", "campaign,hours,best");
    struct span hours = {0, 0}, fitness = SPAN_EMPTY;
    for (size_t i = 0; i < count; i++) {
        const struct record *record = views[i].record;
        const struct record_iteration *seed = campaign_seed(record);
        if (seed && seed->best.trials > 0)
            TABLE_ADD(seeds, (double)i + 1, seed->used_s / HOUR_S, seed->best.mean);
        span_add(&hours, record->status.used_s / HOUR_S);
        figure_layer(figure, trace_best(figure, &fitness, record, i + 1),
                     "using 'hours':'best' with steps %s linewidth 2 title %s",
                     figure_line(figure, i), figure_text(figure, "%s", views[i].label));
    }
    figure_layer(figure, seeds,
                 "using 'hours':'best' with points pointtype 6 pointsize 1.3 linewidth 2 "
                 "linecolor rgb 'black' title 'seed of a C stage'");
    figure_set(figure, "set xlabel 'Rig time (h)'\nset ylabel %s",
               figure_text(figure, "%s", views[0].fitness_label));
    figure_range(figure, "x", hours);
    figure_range(figure, "y", fitness);
    figure_plot(figure);
    page_caption(page, figure, "The best design so far in each campaign", "%s is better.%s",
                 views[0].record->identity.maximize ? "Higher" : "Lower",
                 seeds->rows ? " A black circle marks the best result of the MC stage, whose body "
                               "seeds a search of control alone."
                             : "");
}

static bool is_better(const struct record *record, long double a, long double b)
{
    return record->identity.maximize ? a > b : a < b;
}

// The trials that confirmed the best design, or else those of the best iteration: in a campaign
// with a C stage, the best of that stage.
static void add_best_trials(GArray *values, const struct campaign_view *view)
{
    const struct record *record = view->record;
    const struct record_best *best = &record->status.best;
    const struct record_iteration *seed = campaign_seed(record);
    const struct sample *chosen = nullptr;
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        const struct sample *batch = &view->batches[i];
        if (best->confirmed && iteration->purpose == PURPOSE_CONFIRM &&
            same_design(&iteration->design, &best->design))
            g_array_append_vals(values, batch->values, (guint)batch->count);
        if (iteration->done && (!seed || iteration > seed) && batch->count > 0 &&
            (!chosen || is_better(record, batch->mean, chosen->mean)))
            chosen = batch;
    }
    if (values->len == 0 && chosen)
        g_array_append_vals(values, chosen->values, (guint)chosen->count);
}

static void compare_builds(struct page *page, const struct campaign_view *views, size_t count)
{
    g_autoptr(GArray) groups = groups_new();
    for (size_t i = 0; i < count; i++)
        add_best_trials(groups_add(groups, views[i].label), &views[i]);
    page_heading(page, "The paper's test: these builds only");
    page_result(page,
                "This test compares these particular builds, not their designs or the strategies "
                "that found them. Trials of one build share its glue, cubes and batteries: with "
                "0.5 mm of spread between builds and 2 mm between 50 trials, it finds a difference "
                "among four identical "
                "designs 58%% of the time. To compare strategies, repeat them over seeds.");
    page_caption(page, groups_figure(page, "best-iterations", groups, views[0].fitness_label),
                 "The trials of each campaign's best iteration",
                 "Circles are trials; diamonds are means with 95%% intervals. Under MC/C it is the "
                 "best of the C stage. Where fresh trials "
                 "confirmed the best design, they are used instead.");
    groups_test(page, groups, "trials");
}

// Whether two campaigns are repeats of one another.
static bool differ_only_in_seed(const struct record *a, const struct record *b)
{
    json_t *configs[] = {json_copy(a->identity.config), json_copy(b->identity.config)};
    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        json_object_del(configs[i], "seed");
        json_object_del(configs[i], "name");
    }
    bool same = json_equal(configs[0], configs[1]) && a->identity.seed != b->identity.seed;
    json_decref(configs[0]);
    json_decref(configs[1]);
    return same;
}

static void compare_over_seeds(struct page *page, const struct campaign_view *views, size_t count)
{
    g_autoptr(GArray) groups = groups_new();
    bool taken[REPORT_MAX_FOLDERS] = {}, repeated = false;
    for (size_t i = 0; i < count; i++) {
        if (taken[i])
            continue;
        g_autofree char *label = g_strdup_printf("as %s", views[i].label);
        GArray *values = groups_add(groups, label);
        for (size_t j = i; j < count; j++) {
            const struct record_best *best = &views[j].record->status.best;
            if (j > i && (taken[j] || !differ_only_in_seed(views[i].record, views[j].record)))
                continue;
            taken[j] = true;
            if (best->trials > 0)
                g_array_append_vals(values, &best->mean, 1);
        }
        repeated = repeated || values->len > 1;
    }
    if (!repeated)
        return;
    page_heading(page, "Over seeds");
    page_paragraph(page,
                   "Campaigns that differ only in their seeds form a group, and each gives its "
                   "own estimate of its best design.");
    groups_test(page, groups, "seeds");
}

static bool agree_on(const struct record_identity *a, const struct record_identity *b,
                     const char *key)
{
    const json_t *first = json_object_get(json_object_get(a->config, "task"), key);
    const json_t *second = json_object_get(json_object_get(b->config, "task"), key);
    return first == second || json_equal(first, second);
}

void campaign_compare(struct page *page, const struct campaign_view *views, size_t count)
{
    bool simulated = true, comparable = true;
    for (size_t i = 0; i < count; i++) {
        const struct record_identity *identity = &views[i].record->identity;
        simulated = simulated && identity->simulated;
        const struct record_identity *first = &views[0].record->identity;
        comparable = comparable && identity->maximize == first->maximize &&
                     agree_on(identity, first, "target") && agree_on(identity, first, "duration") &&
                     g_str_equal(views[i].fitness_label, views[0].fitness_label);
    }
    g_autofree char *title = g_strdup_printf("%zu campaigns compared", count);
    page_part(page, 0, title, simulated);
    list_results(page, views, count);
    if (!comparable) {
        page_paragraph(page,
                       "They differ in their fitness, target or duration, so they are not tested.");
        return;
    }
    draw_race(page, views, count);
    compare_builds(page, views, count);
    compare_over_seeds(page, views, count);
}
