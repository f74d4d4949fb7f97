// How the search went: fitness by iteration and by rig time, and the parameters that it chose.
#include "campaign.h"

enum motive { EXPLORING, EXPLOITING, CHECKING, MOTIVES };

static const char *const motive_names[MOTIVES] = {"exploring", "exploiting", "checking"};

static enum motive motive_of(const struct record_iteration *iteration)
{
    if (iteration->purpose != PURPOSE_SEARCH || g_strcmp0(iteration->reason, "rebuild") == 0)
        return CHECKING;
    bool near_best =
        g_strcmp0(iteration->reason, "exploit") == 0 || g_strcmp0(iteration->reason, "repeat") == 0;
    return near_best ? EXPLOITING : EXPLORING;
}

static void add_motive_tables(struct table *tables[MOTIVES], struct figure *figure,
                              const char *columns)
{
    for (int motive = 0; motive < MOTIVES; motive++)
        tables[motive] = figure_table(figure, motive_names[motive], columns);
}

static double dot_size(const struct record *record)
{
    return record->iteration_count > 150 ? 0.45 : 0.7;
}

// A failure's score is a convention far from any walk, and would flatten all the rest.
static struct span span_of_walks(const struct record *record)
{
    struct span span = SPAN_EMPTY;
    for (size_t i = 0; i < record->trial_count; i++)
        if (record->trials[i].outcome == OUTCOME_OK)
            span_add(&span, record->trials[i].fitness);
    span_add(&span, record->status.best.mean);
    return span_widened(span, 0);
}

// Each estimate holds until the next, so it has a row at both ends of its step.
static struct table *best_so_far(struct figure *figure, const struct record *record)
{
    struct table *table = figure_table(figure, "best", "iteration,hours,mean,low,high");
    const struct record_best *held = nullptr;
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        double hours = iteration->used_s / HOUR_S;
        if (!iteration->done || iteration->best.trials == 0)
            continue;
        if (held)
            TABLE_ADD(table, iteration->number, hours, held->mean, held->low, held->high);
        held = &iteration->best;
        TABLE_ADD(table, iteration->number, hours, held->mean, held->low, held->high);
    }
    return table;
}

static const char *mark_c_stage(struct figure *figure, const struct record *record, bool in_hours)
{
    const struct record_iteration *seed = campaign_seed(record);
    if (!seed)
        return "";
    double at = in_hours ? seed->used_s / HOUR_S : seed->number + 0.5;
    figure_set(figure,
               "set arrow from %.9g, graph 0 to %.9g, graph 1 nohead dashtype 2 linecolor rgb " INK,
               at, at);
    return " The dashed line is where the body was fixed and the C stage began.";
}

static void number_iterations(struct figure *figure, const struct record *record)
{
    enum { FEW = 10 };
    double count = (double)record->iteration_count;
    figure_set(figure, "set xrange [%g:%g]%s", 0.5 - count / 100, count * 1.01 + 0.5,
               count < FEW ? "\nset xtics 1" : "");
}

static void draw_by_iteration(struct page *page, const struct campaign_view *view)
{
    const struct record *record = view->record;
    struct figure *figure = page_figure(page, "fitness-by-iteration", 380);
    struct table *tables[MOTIVES];
    add_motive_tables(tables, figure, "iteration,mean,sd,trials");
    struct table *beyond = figure_table(figure, "off-scale", "iteration,mean,drawn_at");
    struct span span = span_of_walks(record);
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct sample *batch = &view->batches[i];
        double mean = (double)batch->mean, number = record->iterations[i].number;
        if (mean < span.low || mean > span.high)
            TABLE_ADD(beyond, number, mean, CLAMP(mean, span.low, span.high));
        else if (batch->count > 0)
            TABLE_ADD(tables[motive_of(&record->iterations[i])], number, mean,
                      batch->count > 1 ? sqrt(batch->variance) : 0, (double)batch->count);
    }
    for (size_t motive = 0; motive < MOTIVES; motive++)
        figure_layer(figure, tables[motive],
                     "using 'iteration':'mean':'sd' every %zu with yerrorbars %s pointsize %g "
                     "title '%s'",
                     dot_stride(tables[motive]), figure_mark(figure, motive, motive != EXPLORING),
                     dot_size(record), motive_names[motive]);
    figure_layer(figure, beyond,
                 "using 'iteration':'drawn_at' with points pointtype 2 pointsize 0.6 "
                 "linecolor rgb " INK " title 'off the scale'");
    figure_layer(figure, best_so_far(figure, record),
                 "using 'iteration':'mean' with lines linewidth 1.5 linecolor rgb " INK
                 " title 'best so far'");
    figure_set(figure, "set xlabel 'Iteration'\nset ylabel %s",
               figure_text(figure, "%s", view->fitness_label));
    const char *stage = mark_c_stage(figure, record, false);
    number_iterations(figure, record);
    figure_range(figure, "y", span);
    figure_plot(figure);
    page_caption(page, figure, "Fitness by iteration",
                 "Each mark is the mean of one design's batch of trials, with their standard "
                 "deviation. Exploring tries what the model is unsure of, exploiting tries what it "
                 "expects to do well, and checking retests a design.%s",
                 stage);
}

static void draw_by_time(struct page *page, const struct campaign_view *view)
{
    const struct record *record = view->record;
    struct figure *figure = page_figure(page, "fitness-by-time", 380);
    struct table *walks = figure_table(figure, "trials", "hours,fitness");
    struct table *failures = figure_table(figure, "failures", "hours,fitness");
    struct table *best = best_so_far(figure, record);
    struct span span = span_of_walks(record);
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        if (trial->outcome == OUTCOME_OK || trial->outcome == OUTCOME_DESIGN_FAILURE)
            TABLE_ADD(trial->outcome == OUTCOME_OK ? walks : failures, trial->used_s / HOUR_S,
                      trial->fitness);
    }
    figure_layer(figure, walks,
                 "using 'hours':'fitness' every %zu with points pointtype 7 pointsize %g "
                 "linecolor rgb " GREY " title 'trial'",
                 dot_stride(walks), walks->rows > MOST_DOTS / 8 ? 0.25 : 0.45);
    figure_layer(figure, failures,
                 "using 'hours':(%.9g) every %zu with points pointtype 2 pointsize 0.5 "
                 "linecolor rgb " ORANGE " title 'design failure, off the scale'",
                 record->identity.maximize ? span.low : span.high, dot_stride(failures));
    figure_layer(figure, best,
                 "using 'hours':'low':'high' with filledcurves fillcolor rgb " BLUE
                 " fillstyle transparent solid 0.25 notitle");
    figure_layer(figure, best,
                 "using 'hours':'mean' with lines linewidth 2 linecolor rgb " BLUE
                 " title 'best so far'");
    figure_set(figure, "set xlabel 'Rig time (h)'\nset ylabel %s",
               figure_text(figure, "%s", view->fitness_label));
    const char *stage = mark_c_stage(figure, record, true);
    figure_range(figure, "x", (struct span){0, record->status.used_s / HOUR_S});
    figure_range(figure, "y", span);
    figure_plot(figure);
    g_autofree char *thinned = g_strdup_printf(" One trial in %zu is drawn.", dot_stride(walks));
    page_caption(page, figure, "Fitness by rig time",
                 "The line is the estimate for the design that the campaign would have recommended "
                 "then, with its 95%% interval. %s%s",
                 stage, dot_stride(walks) > 1 ? thinned : "");
}

static void tabulate_levels(struct table *tables[MOTIVES], struct figure *figure,
                            const struct record *record, const size_t *searched, size_t count)
{
    g_autoptr(GString) columns = g_string_new("iteration");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(columns, ",level_%zu", i + 1);
    add_motive_tables(tables, figure, columns->str);
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        double row[1 + RECORD_MAX_PARAMETERS] = {iteration->number};
        for (size_t j = 0; j < count; j++)
            row[1 + j] = iteration->design.level[searched[j]];
        table_add(tables[motive_of(iteration)], row, 1 + count);
    }
}

static void draw_parameters(struct page *page, const struct record *record)
{
    enum { PANEL_HEIGHT = 104, TOP = 30, BOTTOM = 46, TITLE = 26, MOST_LABELS = 4 };
    size_t searched[RECORD_MAX_PARAMETERS], count = 0;
    for (size_t i = 0; i < record->identity.parameter_count; i++)
        if (json_array_size(record->identity.parameters[i].levels) > 1)
            searched[count++] = i;
    if (count == 0)
        return;
    int height = TOP + PANEL_HEIGHT * (int)count + BOTTOM;
    struct figure *figure = page_figure(page, "parameters", height);
    struct table *tables[MOTIVES];
    tabulate_levels(tables, figure, record, searched, count);
    const char *stage = mark_c_stage(figure, record, false);
    number_iterations(figure, record);
    figure_set(figure, "set multiplot\nset lmargin 10\nset rmargin 2\nset format x ''\n"
                       "set key at screen 0.98,0.99 top right horizontal maxrows 1");
    for (size_t i = 0; i < count; i++) {
        const struct record_parameter *parameter = &record->identity.parameters[searched[i]];
        double last = (double)json_array_size(parameter->levels) - 1;
        double top = height - TOP - PANEL_HEIGHT * (double)i;
        figure_set(figure, "set tmargin at screen %.4f\nset bmargin at screen %.4f",
                   (top - TITLE) / height, (top - PANEL_HEIGHT) / height);
        figure_set(figure, "set label 1 %s at graph 0,1 offset 0.5,0.5\nset yrange [%g:%g]",
                   parameter_title(figure, parameter), -0.12 * last, 1.12 * last);
        label_levels(figure, "y", parameter, MOST_LABELS);
        if (i + 1 == count)
            figure_set(figure, "set format x '%%g'\nset xlabel 'Iteration'");
        for (size_t motive = 0; motive < MOTIVES; motive++)
            figure_layer(figure, tables[motive],
                         "using 'iteration':'level_%zu' every %zu with points %s pointsize %g "
                         "title '%s'",
                         i + 1, dot_stride(tables[motive]),
                         figure_mark(figure, motive, motive != EXPLORING), dot_size(record),
                         i == 0 ? motive_names[motive] : "");
        figure_plot(figure);
    }
    g_autofree char *key = category_key(&record->identity);
    page_caption(page, figure, "The parameters of each iteration",
                 "The marks tell exploration from exploitation, as above.%s%s", stage, key);
}

void campaign_draw_progress(struct page *page, const struct campaign_view *view)
{
    page_heading(page, "The search");
    draw_by_iteration(page, view);
    draw_by_time(page, view);
    draw_parameters(page, view->record);
}
