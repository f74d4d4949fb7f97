// Where the children ended, seen from where each of them started.
#include "campaign.h"
#include "motherlab/base/transform.h"

enum { HIGHLIGHTS = 4, MOST_PATHS = 5, MOST_ARROWS = 15 };

struct arena {
    struct figure *figure;
    const struct record *record;
    struct span ahead, left;
};

// x is ahead and y to the left.
static struct record_pose from_start(struct record_pose start, struct record_pose pose)
{
    double heading = radians(start.heading_deg);
    double x = pose.x_mm - start.x_mm, y = pose.y_mm - start.y_mm;
    return (struct record_pose){x * cos(heading) + y * sin(heading),
                                y * cos(heading) - x * sin(heading),
                                remainder(pose.heading_deg - start.heading_deg, 360)};
}

static bool was_measured(const struct record_trial *trial)
{
    return trial->outcome == OUTCOME_OK && isfinite(from_start(trial->start, trial->end).x_mm);
}

static void add_pose(struct arena *arena, struct table *table, struct record_pose pose)
{
    TABLE_ADD(table, pose.x_mm, pose.y_mm, pose.heading_deg);
    span_add(&arena->ahead, pose.x_mm);
    span_add(&arena->left, pose.y_mm);
}

static struct table *pose_table(struct arena *arena, const char *part, int iteration)
{
    g_autofree char *numbered = g_strdup_printf("%s-%d", part, iteration);
    return figure_table(arena->figure, iteration ? numbered : part, "ahead_mm,left_mm,turn_deg");
}

static void add_path(struct arena *arena, struct table *table, const struct record_trial *trial)
{
    g_autoptr(GArray) path = record_read_path(arena->record, trial->number);
    for (guint i = 0; i < path->len; i++)
        add_pose(arena, table,
                 from_start(trial->start, g_array_index(path, struct record_pose, i)));
    table_break(table);
}

static void highlight(struct arena *arena, const struct record_iteration *iteration, size_t series)
{
    const struct record *record = arena->record;
    struct table *paths = pose_table(arena, "paths", iteration->number);
    struct table *ends = pose_table(arena, "ends", iteration->number);
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        if (!same_design(&record->iterations[trial->iteration - 1].design, &iteration->design) ||
            !was_measured(trial))
            continue;
        if (ends->rows < MOST_PATHS)
            add_path(arena, paths, trial);
        add_pose(arena, ends, from_start(trial->start, trial->end));
    }
    const char *colour = figure_colour(series);
    size_t stride = ends->rows / MOST_ARROWS + 1;
    figure_layer(arena->figure, paths,
                 "using 'ahead_mm':'left_mm' with lines linewidth 0.4 linecolor rgb %s notitle",
                 colour);
    figure_layer(arena->figure, ends,
                 "using 'ahead_mm':'left_mm':(arrow * cos(column('turn_deg'))):"
                 "(arrow * sin(column('turn_deg'))) every %zu with vectors "
                 "head filled size screen 0.007,20 fixed linecolor rgb %s notitle",
                 stride, colour);
    figure_layer(arena->figure, ends,
                 "using 'ahead_mm':'left_mm' with points %s pointsize 0.45 "
                 "title 'iteration %d%s'",
                 figure_mark(arena->figure, series, true), iteration->number,
                 same_design(&iteration->design, &record->status.best.design) ? " (best)" : "");
}

static const struct record_iteration *first_with(const struct record *record,
                                                 const struct record_design *design)
{
    const struct record_iteration *iteration = record->iterations;
    const struct record_iteration *last = record->iterations + record->iteration_count - 1;
    while (iteration < last && !same_design(&iteration->design, design))
        iteration++;
    return iteration;
}

// A few of the designs that led in turn, from the first to the final one.
static void highlight_leaders(struct arena *arena)
{
    const struct record *record = arena->record;
    const struct record_iteration *final = first_with(record, &record->status.best.design);
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    for (size_t i = 0; i < record->iteration_count; i++) {
        const struct record_iteration *iteration = &record->iterations[i];
        if (iteration->best.trials == 0 ||
            (i > 0 && iteration[-1].best.trials > 0 &&
             same_design(&iteration->best.design, &iteration[-1].best.design)))
            continue;
        const struct record_iteration *leader = first_with(record, &iteration->best.design);
        if (leader != final && !g_ptr_array_find(leaders, leader, nullptr))
            g_ptr_array_add(leaders, (void *)leader);
    }
    highlight(arena, final, 0);
    guint earlier = MIN(leaders->len, HIGHLIGHTS - 1);
    for (guint i = 0; i < earlier; i++)
        highlight(arena, leaders->pdata[i * leaders->len / earlier], i + 1);
}

static void draw_rings(struct figure *figure, struct record_pose target)
{
    enum { RINGS = 12, STEP_DEG = 4 };
    double spacing = 25 * fmax(1, round(hypot(target.x_mm, target.y_mm) / 150));
    struct table *rings = figure_table(figure, "rings", "ahead_mm,left_mm");
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int angle = 0; angle <= 360; angle += STEP_DEG)
            TABLE_ADD(rings, target.x_mm + ring * spacing * cos(radians(angle)),
                      target.y_mm + ring * spacing * sin(radians(angle)));
        table_break(rings);
    }
    figure_layer(
        figure, rings,
        "using 'ahead_mm':'left_mm' with lines linecolor rgb '#dddddd' title 'every %g mm'",
        spacing);
}

static void draw_target(struct arena *arena, const struct record_trial *trial)
{
    struct record_pose target =
        from_start(trial->start, (struct record_pose){trial->target_x_mm, trial->target_y_mm, 0});
    if (!isfinite(target.x_mm))
        return;
    struct table *table = pose_table(arena, "target", 0);
    add_pose(arena, table, (struct record_pose){target.x_mm, target.y_mm, NAN});
    figure_layer(arena->figure, table,
                 "using 'ahead_mm':'left_mm' with points pointtype 3 pointsize 1.5 linewidth 2 "
                 "linecolor rgb " INK " title 'target'");
    draw_rings(arena->figure, target);
}

void campaign_draw_ends(struct page *page, const struct record *record)
{
    const struct record_trial *first = record->trials, *end = first + record->trial_count;
    while (first < end && !was_measured(first))
        first++;
    if (first == end || record->status.best.trials == 0)
        return;
    struct figure *figure = page_figure(page, "end-positions", 440);
    struct arena arena = {figure, record, {0, 0}, {0, 0}};
    draw_target(&arena, first);
    struct table *all = pose_table(&arena, "all", 0);
    for (const struct record_trial *trial = first; trial < end; trial++)
        if (was_measured(trial))
            add_pose(&arena, all, from_start(trial->start, trial->end));
    figure_layer(figure, all,
                 "using 'ahead_mm':'left_mm' every %zu with points pointtype 7 pointsize 0.25 "
                 "linecolor rgb '#bbbbbb' title 'any trial'",
                 dot_stride(all));
    highlight_leaders(&arena);
    figure_set(figure,
               "set angles degrees\narrow = %.6g\nset xlabel 'Ahead of the start (mm)'\n"
               "set ylabel 'Left of the start (mm)'\n"
               "set label '' at 0,0 point pointtype 1 pointsize 1.5 linewidth 2 front",
               (arena.ahead.high - arena.ahead.low) / 15);
    figure_map(figure, arena.ahead, arena.left, 1.9);
    figure_plot(figure);
    page_caption(
        page, figure, "End positions and headings",
        "Every trial is seen from its own start, the cross, facing right. Colours pick out "
        "designs that led in turn, named by the iteration that first tried them, with "
        "arrows for some of their final headings and thin lines for paths.");
}
