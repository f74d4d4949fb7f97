#include "groups.h"

#include "page/numbers.h"
#include "statistics/anova.h"
#include "statistics/mann_whitney.h"

// Beyond this the table of pairs is too long to read, and slow to work out.
enum { MOST_GROUPS_PAIRED = 12 };

static void group_clear(void *pointer)
{
    struct group *group = pointer;
    g_free(group->label);
    g_array_unref(group->values);
}

GArray *groups_new(void)
{
    GArray *groups = g_array_new(false, false, sizeof(struct group));
    g_array_set_clear_func(groups, group_clear);
    return groups;
}

GArray *groups_add(GArray *groups, const char *label)
{
    struct group group = {g_strdup(label), g_array_new(false, false, sizeof(double))};
    g_array_append_val(groups, group);
    return group.values;
}

static const char *label_of(const GArray *groups, size_t index)
{
    return g_array_index(groups, struct group, index).label;
}

static struct sample sample_at(const GArray *groups, size_t index)
{
    const GArray *values = g_array_index(groups, struct group, index).values;
    return sample_of((const double *)(void *)values->data, values->len);
}

struct figure *groups_figure(struct page *page, const char *name, const GArray *groups,
                             const char *axis_label)
{
    struct figure *figure = page_figure(page, name, 80 + 42 * (int)groups->len);
    struct table *dots = figure_table(figure, "values", "group,value,jitter");
    struct table *means = figure_table(figure, "means", "group,mean,low,high");
    struct span span = SPAN_EMPTY;
    figure_set(figure, "set ytics ()");
    for (guint i = 0; i < groups->len; i++) {
        struct sample sample = sample_at(groups, i);
        struct estimate mean = sample_mean(&sample);
        for (size_t j = 0; j < sample.count; j++) {
            double scattered = fmod((double)j * (M_SQRT2 - 1) + 0.5, 1) - 0.5;
            TABLE_ADD(dots, i + 1, sample.values[j], 0.3 * scattered - 0.12);
            span_add(&span, sample.values[j]);
        }
        TABLE_ADD(means, i + 1, mean.value, mean.low, mean.high);
        span_add(&span, mean.low);
        span_add(&span, mean.high);
        figure_tic(figure, "y", i + 1, label_of(groups, i));
    }
    figure_range(figure, "x", span);
    figure_set(figure, "set yrange [%u.6:0.4]\nset xlabel %s\nunset key", groups->len,
               figure_text(figure, "%s", axis_label));
    figure_layer(figure, dots,
                 "using 'value':(column('group') + column('jitter')) with points "
                 "pointtype 6 pointsize 0.6 linecolor rgb " BLUE);
    figure_layer(figure, means,
                 "using 'mean':(column('group') + 0.2):'low':'high' with xerrorbars "
                 "pointtype 13 pointsize 0.9 linewidth 2 linecolor rgb " INK);
    figure_plot(figure);
    return figure;
}

static void list_groups(struct page *page, const GArray *groups, const char *units)
{
    g_autofree char *caption = g_strdup_printf("The groups, over their %s.", units);
    page_table(page, caption, "Group|>n|>Mean (95% interval)|>Standard deviation|>Median");
    for (guint i = 0; i < groups->len; i++) {
        struct sample sample = sample_at(groups, i);
        page_cell(page, "%s", label_of(groups, i));
        page_cell(page, "%zu", sample.count);
        page_cell(page, "%s", phrase_estimate(sample_mean(&sample)).text);
        page_cell(page, "%s", phrase_number(sqrt(sample.variance), 3).text);
        page_cell(page, "%s", phrase_number(sample_quantile(&sample, 0.5), 4).text);
    }
    page_table_end(page);
}

static void add_f_test(struct page *page, const char *name, struct f_test test)
{
    page_cell(page, "%s", name);
    page_cell(page, "%s", phrase_number(test.f, 3).text);
    page_cell(page, "%.0f, %s", test.df_between,
              phrase_number(test.df_within, test.df_within == round(test.df_within) ? 1 : 3).text);
    page_cell(page, "%s", phrase_p(test.p).text);
}

// Returns whether the variances differ.
static bool test_all(struct page *page, const struct sample *samples, size_t count)
{
    struct anova classic = anova_classic(samples, count);
    struct f_test spread = anova_spread(samples, count);
    bool unequal = spread.p < SIGNIFICANCE;
    g_autofree char *caption = g_strdup_printf(
        "Whether any means differ. %s The groups explain %.0f%% of the variance (\u03c9\u00b2).",
        unequal ? "The variances differ, so go by Welch's test and Games-Howell."
                : "The variances do not clearly differ.",
        100 * classic.omega_squared);
    page_table(page, caption, "Test|>F|>Degrees of freedom|>p");
    add_f_test(page, "One-way ANOVA", classic.test);
    add_f_test(page, "Welch's ANOVA", anova_welch(samples, count));
    add_f_test(page, "Equal variances (Brown-Forsythe)", spread);
    page_table_end(page);
    return unequal;
}

static void test_pairs(struct page *page, const struct sample *samples, const char *const *labels,
                       size_t count, bool unequal)
{
    g_autofree char *caption = g_strdup_printf(
        "The first group less the second. The 95%% intervals of the differences are %s's. They, "
        "and the p of Tukey's HSD and of Games-Howell, allow for all the pairs; Hedges' g and the "
        "Mann-Whitney test do not.",
        unequal ? "Games-Howell" : "Tukey");
    page_table(page, caption,
               "Pair|>Difference|>Tukey p|>Games-Howell p|>Hedges' g|>Mann-Whitney p");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            struct contrast tukey = anova_tukey(samples, count, i, j);
            struct contrast howell = anova_games_howell(samples, count, i, j);
            page_cell(page, "%s against %s", labels[i], labels[j]);
            page_cell(page, "%s", phrase_estimate((unequal ? howell : tukey).difference).text);
            page_cell(page, "%s", phrase_p(tukey.p).text);
            page_cell(page, "%s", phrase_p(howell.p).text);
            page_cell(page, "%s", phrase_estimate(sample_effect(&samples[i], &samples[j])).text);
            page_cell(page, "%s", phrase_p(mann_whitney(&samples[i], &samples[j]).p).text);
        }
    }
    page_table_end(page);
}

void groups_test(struct page *page, const GArray *groups, const char *units)
{
    g_autofree struct sample *samples = g_new(struct sample, groups->len);
    g_autofree const char **labels = g_new(const char *, groups->len);
    size_t count = 0;
    for (guint i = 0; i < groups->len; i++) {
        samples[count] = sample_at(groups, i);
        labels[count] = label_of(groups, i);
        count += samples[count].count >= 2;
    }
    list_groups(page, groups, units);
    if (count < 2) {
        if (groups->len > 1)
            page_paragraph(page, "Tests need two groups with at least two %s each.", units);
        return;
    }
    bool unequal = test_all(page, samples, count);
    if (count <= MOST_GROUPS_PAIRED)
        test_pairs(page, samples, labels, count, unequal);
    else
        page_paragraph(page, "Pairs are tested for up to %d groups.", MOST_GROUPS_PAIRED);
}
