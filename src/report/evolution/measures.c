// Champions' distances and efficiencies by class (the paper's figures 8 to 11).
#include "evolution.h"

#define MARKS                                                                                      \
    "Each mark is a champion. Open marks fall short of their run's class (s \u2265 0.9 or s "      \
    "\u2264 0.1), and crosses flag those that exploit the solver."

// One figure's axes. `x` is null for the run's place among the runs.
struct scatter {
    const char *name, *title, *note, *x_label, *y_label;
    double (*x)(const struct evolution_champion *champion);
    double (*y)(const struct evolution_champion *champion);
    bool logarithmic, diagonal;
};

static double north(const struct evolution_champion *champion)
{
    return champion->measures.north;
}

static double path_length(const struct evolution_champion *champion)
{
    return champion->measures.path_length;
}

static double path_efficiency(const struct evolution_champion *champion)
{
    return champion->measures.path_efficiency;
}

static double effectiveness(const struct evolution_champion *champion)
{
    return champion->measures.locomotive_effectiveness;
}

static double metabolic_cost(const struct evolution_champion *champion)
{
    double cost = champion->measures.metabolic_efficiency;
    return cost > 0 ? cost : NAN;
}

#define NORTH "Distance north (links)"

static const struct scatter scatters[] = {
    {"distances", "Distances travelled", "", "Run", NORTH, nullptr, north},
    {"path-efficiency", "Path efficiency",
     "P.E. is the straight distance from start to end over the length of the path. ", NORTH,
     "Path efficiency", north, path_efficiency},
    {"path-length", "The path taken for the distance gained",
     "An agent on the line would go straight north. ", NORTH, "Path length (links)", north,
     path_length, .diagonal = true},
    {"effectiveness", "Locomotive effectiveness",
     "L.E. is the distance north over the length of the path. ", NORTH, "Locomotive effectiveness",
     north, effectiveness},
    {"metabolic-cost", "Metabolic cost",
     "M.E. is the time integral of the springs' absolute torques, over their stiffness, for each "
     "link gained; lower is better. ",
     NORTH, "Metabolic cost M.E. (rad s per link)", north, metabolic_cost, .logarithmic = true},
};

struct cloud {
    struct figure *figure;
    struct table *tables[EVOLUTION_FITNESSES][2], *exploits; // by whether they are in their class
    struct span x, y;
};

static void add_champions(struct cloud *cloud, const struct scatter *scatter,
                          const struct evolution_run *run, double place)
{
    for (size_t i = 0; i < run->champion_count; i++) {
        const struct evolution_champion *champion = &run->champions[i];
        double beside = 0.6 * (((double)i + 0.5) / (double)run->champion_count - 0.5);
        double x = scatter->x ? scatter->x(champion) : place + beside, y = scatter->y(champion);
        bool filled =
            run->fitness == EVOLVE_DISTANCE || champion_is_in_class(champion, run->fitness);
        if (!isfinite(x) || !isfinite(y))
            continue;
        TABLE_ADD(cloud->tables[run->fitness][filled], run->number, champion->rank, x, y);
        if (champion->exploit)
            TABLE_ADD(cloud->exploits, run->number, champion->rank, x, y);
        span_add(&cloud->x, x);
        span_add(&cloud->y, y);
    }
}

static void gather(struct cloud *cloud, const struct scatter *scatter,
                   const struct evolution *evolution)
{
    enum { MOST_RUN_LABELS = 30 };
    const char *columns = "run,rank,x,y";
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
        g_autofree char *rest = g_strconcat(evolution_fitness_names[fitness], "-rest", nullptr);
        cloud->tables[fitness][true] =
            figure_table(cloud->figure, evolution_fitness_names[fitness], columns);
        cloud->tables[fitness][false] = figure_table(cloud->figure, rest, columns);
    }
    cloud->exploits = figure_table(cloud->figure, "exploits", columns);
    if (!scatter->x)
        figure_set(cloud->figure, "set xtics ()");
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        double place = (double)(i + run->fitness); // with a gap between fitnesses
        add_champions(cloud, scatter, run, place);
        if (!scatter->x && evolution->run_count <= MOST_RUN_LABELS)
            figure_set(cloud->figure, "set xtics add ('%d' %g)", run->number, place);
    }
}

static void set_axes(const struct cloud *cloud, const struct scatter *scatter)
{
    struct figure *figure = cloud->figure;
    struct span x = cloud->x, y = cloud->y;
    span_add(&x, scatter->x ? 0 : NAN);
    span_add(&y, scatter->logarithmic ? NAN : 0);
    figure_set(figure, "set xlabel '%s'\nset ylabel '%s'", scatter->x_label, scatter->y_label);
    figure_range(figure, "x", x);
    if (scatter->logarithmic && y.low <= y.high)
        figure_set(figure, "set logscale y\nset yrange [%g:%g]",
                   pow(10, floor(log10(y.low) - 0.02)), pow(10, ceil(log10(y.high) + 0.02)));
    else
        figure_range(figure, "y", y);
    if (scatter->diagonal && x.high > 0)
        figure_set(figure, "set arrow from 0,0 to %.6g,%.6g  nohead linecolor rgb " GREY, x.high,
                   x.high);
}

static void draw_scatter(struct page *page, const struct scatter *scatter,
                         const struct evolution *evolution)
{
    struct figure *figure = page_figure(page, scatter->name, 340);
    struct cloud cloud = {figure, .x = SPAN_EMPTY, .y = SPAN_EMPTY};
    gather(&cloud, scatter, evolution);
    set_axes(&cloud, scatter);
    for (size_t fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
        for (int filled = 0; filled <= 1; filled++)
            figure_layer(figure, cloud.tables[fitness][filled],
                         "using 'x':'y' with points %s pointsize 0.8 notitle",
                         figure_mark(figure, fitness, filled));
        if (evolution_best_run(evolution, (int)fitness))
            figure_key(figure, "with points %s pointsize 0.8 title '%s runs'",
                       figure_mark(figure, fitness, true), evolution_fitness_names[fitness]);
    }
    figure_layer(figure, cloud.exploits,
                 "using 'x':'y' with points pointtype 2 pointsize 1.1 linecolor rgb " INK
                 " title 'exploit'");
    figure_plot(figure);
    page_caption(page, figure, scatter->title, "%s%s", scatter->note, MARKS);
}

void evolution_draw_measures(struct page *page, const struct evolution *evolution)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scatters); i++)
        draw_scatter(page, &scatters[i], evolution);
}
