// Studies: strategies compared over seeds. Several studies are shown as one, with all the variants.
#include "groups.h"
#include "motherlab/record/study.h"
#include "page/numbers.h"
#include "parts.h"

enum { CURVE_POINTS = 200, MOST_CURVES = 12 };

struct arm {
    const struct study_variant *variant;
    const struct study_run *runs;
    size_t run_count;
    char *label;
};

static void arm_clear(void *pointer)
{
    g_free(((struct arm *)pointer)->label);
}

static void add_arms(GArray *arms, const struct study_record *study, const char *study_label)
{
    const struct study_run *run = study->runs, *end = study->runs + study->run_count;
    for (size_t i = 0; i < study->variant_count; i++) {
        const char *label = *study->variants[i].label ? study->variants[i].label : study->name;
        struct arm arm = {&study->variants[i], run};
        for (; run < end && run->variant == i; run++)
            arm.run_count++;
        arm.label = study_label ? g_strdup_printf("%s: %s", study_label, label) : g_strdup(label);
        g_array_append_val(arms, arm);
    }
}

// What a run recommended at a time: NAN before its first result, and its last ever after.
static double estimate_at(const struct study_run *run, double used_s, size_t *passed)
{
    while (*passed < run->point_count && run->points[*passed].used_s <= used_s)
        ++*passed;
    return *passed > 0 ? run->points[*passed - 1].mean : NAN;
}

static void trace_curve(struct table *table, struct span *span, const struct arm *arm, double end_s)
{
    g_autofree size_t *passed = g_new0(size_t, arm->run_count);
    g_autofree double *values = g_new(double, arm->run_count);
    for (int point = 1; point <= CURVE_POINTS; point++) {
        double used_s = end_s * point / CURVE_POINTS;
        size_t count = 0;
        for (size_t i = 0; i < arm->run_count; i++) {
            values[count] = estimate_at(&arm->runs[i], used_s, &passed[i]);
            count += isfinite(values[count]) != 0;
        }
        // Until most seeds have a result, those that do would be a biased few.
        if (2 * count <= arm->run_count)
            continue;
        struct sample sample = sample_of(values, count);
        double low = sample_quantile(&sample, 0.25), high = sample_quantile(&sample, 0.75);
        TABLE_ADD(table, used_s / HOUR_S, sample_quantile(&sample, 0.5), low, high, (double)count);
        span_add(span, low);
        span_add(span, high);
    }
}

static double last_moment_s(const struct arm *arm)
{
    double end_s = 0;
    for (size_t i = 0; i < arm->run_count; i++)
        end_s = fmax(end_s, arm->runs[i].used_s);
    return end_s;
}

static void draw_curves(struct page *page, const GArray *arms, const char *axis_label)
{
    guint count = MIN(arms->len, MOST_CURVES);
    struct figure *figure = page_figure(page, "curves", 380 + 18 * (int)count);
    struct span hours = {0, 0}, fitness = SPAN_EMPTY;
    struct table *tables[MOST_CURVES];
    for (guint i = 0; i < count; i++) {
        const struct arm *arm = &g_array_index(arms, struct arm, i);
        g_autofree char *part = g_strdup_printf("variant-%u", i + 1);
        tables[i] = figure_table(figure, part, "hours,median,low,high,seeds");
        trace_curve(tables[i], &fitness, arm, last_moment_s(arm));
        span_add(&hours, last_moment_s(arm) / HOUR_S);
        figure_layer(figure, tables[i],
                     "using 'hours':'low':'high' with filledcurves fillcolor rgb %s "
                     "fillstyle transparent solid 0.15 notitle",
                     figure_colour(i));
    }
    for (guint i = 0; i < count; i++)
        figure_layer(figure, tables[i], "using 'hours':'median' with lines %s linewidth 2 title %s",
                     figure_line(figure, i),
                     figure_text(figure, "%s", g_array_index(arms, struct arm, i).label));
    figure_set(figure, "set xlabel 'Rig time (h)'\nset ylabel %s\nset key above left vertical",
               figure_text(figure, "%s", axis_label));
    figure_range(figure, "x", hours);
    figure_range(figure, "y", fitness);
    figure_plot(figure);
    page_caption(page, figure, "The best design so far, over seeds",
                 "Lines are medians and bands hold the middle half of the seeds. These are the "
                 "campaigns' own estimates, which flatter a design that was chosen for them.%s",
                 count < arms->len ? " Only the first variants are drawn." : "");
}

// Adds a group for each arm, and tells whether fresh trials gave every score.
static bool gather_scores(GArray *groups, const GArray *arms)
{
    bool validated = true;
    for (guint i = 0; i < arms->len; i++) {
        const struct arm *arm = &g_array_index(arms, struct arm, i);
        GArray *scores = groups_add(groups, arm->label);
        for (size_t j = 0; j < arm->run_count; j++) {
            double score = study_run_score(&arm->runs[j]);
            if (!isfinite(score))
                continue;
            g_array_append_val(scores, score);
            validated = validated && isfinite(arm->runs[j].validated);
        }
    }
    return validated;
}

static bool share_a_fitness(const GArray *arms)
{
    const struct study_variant *first = g_array_index(arms, struct arm, 0).variant;
    for (guint i = 1; i < arms->len; i++) {
        const struct study_variant *other = g_array_index(arms, struct arm, i).variant;
        if (g_strcmp0(first->fitness, other->fitness) != 0 || first->maximize != other->maximize)
            return false;
    }
    return true;
}

static void compare_arms(struct page *page, const GArray *arms)
{
    const struct study_variant *first = g_array_index(arms, struct arm, 0).variant;
    bool comparable = share_a_fitness(arms);
    g_autofree char *axis_label =
        report_fitness_label(comparable ? first->fitness : nullptr, first->unit);
    g_autoptr(GArray) groups = groups_new();
    bool validated = gather_scores(groups, arms);
    page_heading(page, "Progress");
    draw_curves(page, arms, axis_label);
    page_heading(page, "Outcome");
    page_caption(page, groups_figure(page, "outcomes", groups, axis_label),
                 "The design that each seed ended with",
                 "Circles are seeds; diamonds are means with 95%% intervals. %s",
                 validated ? "Each design was scored in fresh trials after its campaign."
                           : "Unconfirmed: no fresh trials were made after the campaigns, so these "
                             "are their own estimates.");
    if (!comparable) {
        page_paragraph(page, "The variants measure different things, so they are not tested.");
        return;
    }
    page_paragraph(page, "The seed is the unit of every test. %s is better.",
                   first->maximize ? "Higher" : "Lower");
    groups_test(page, groups, "seeds");
}

static void describe(struct page *page, struct study_record *const *studies,
                     const char *const *folders, size_t count)
{
    const char *names[REPORT_MAX_FOLDERS];
    bool simulated = false;
    size_t runs = 0;
    for (size_t i = 0; i < count; i++) {
        names[i] = studies[i]->name;
        simulated = simulated || studies[i]->simulated;
        runs += studies[i]->run_count;
    }
    g_auto(GStrv) labels = report_labels(names, folders, count);
    g_autofree char *title = g_strjoinv(", ", labels);
    g_autoptr(GArray) arms = g_array_new(false, false, sizeof(struct arm));
    g_array_set_clear_func(arms, arm_clear);
    page_part(page, 0, title, simulated);
    for (size_t i = 0; i < count; i++) {
        const struct study_record *study = studies[i];
        page_paragraph(page,
                       "Study %s, on the %s rig: %zu of %zu campaigns done, %d for each variant.",
                       labels[i], study->rig, study->run_count,
                       study->variant_count * (size_t)study->seeds, study->seeds);
        add_arms(arms, study, count > 1 ? labels[i] : nullptr);
    }
    if (runs > 0)
        compare_arms(page, arms);
    for (size_t i = 0; i < count; i++)
        report_settings(page, studies[i]->config);
}

bool report_studies(struct page *page, const char *const *folders, size_t count,
                    struct error *error)
{
    g_autoptr(GPtrArray) studies =
        g_ptr_array_new_with_free_func((GDestroyNotify)study_record_free);
    for (size_t i = 0; i < count; i++) {
        struct study_record *study = study_record_read(folders[i], error);
        if (!study)
            return false;
        g_ptr_array_add(studies, study);
    }
    describe(page, (struct study_record **)studies->pdata, folders, count);
    return true;
}
