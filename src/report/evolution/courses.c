// Lines over time: champions' paths on the floor (the paper's figure 7), and runs by generation.
#include "evolution.h"

enum { MOST_LINES = 20 }; // of each fitness

static struct table *fitness_table(struct figure *figure, const char *part, int fitness,
                                   const char *columns)
{
    g_autofree char *name = g_strdup_printf("%s-%s", part, evolution_fitness_names[fitness]);
    return figure_table(figure, name, columns);
}

struct map {
    struct table *paths[EVOLUTION_FITNESSES], *chords[EVOLUTION_FITNESSES];
    struct span north, east;
};

static void add_path(struct map *map, const struct evolution *evolution,
                     const struct evolution_run *run)
{
    struct evolution_walk walk;
    evolution_read_walk(&walk, evolution, run, 1);
    const float *points = (void *)walk.path->data;
    double east = 0, north = 0;
    for (guint i = 0; i + 1 < walk.path->len; i += 2) {
        east = points[i] - points[0];
        north = points[i + 1] - points[1];
        TABLE_ADD(map->paths[run->fitness], run->number, north, east);
        span_add(&map->north, north);
        span_add(&map->east, east);
    }
    table_break(map->paths[run->fitness]);
    TABLE_ADD(map->chords[run->fitness], run->number, north, east);
    evolution_walk_clear(&walk);
}

void evolution_draw_paths(struct page *page, const struct evolution *evolution)
{
    enum { HEIGHT = 440, MARGINS = 85 };
    int panels = 0;
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++)
        panels += evolution_best_run(evolution, fitness) != nullptr;
    struct figure *figure = page_figure(page, "trajectories", HEIGHT);
    struct map map = {.north = {0, 0}, .east = {0, 0}};
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
        map.paths[fitness] = fitness_table(figure, "paths", fitness, "run,north,east");
        map.chords[fitness] = fitness_table(figure, "ends", fitness, "run,north,east");
    }
    for (size_t i = 0; i < evolution->run_count; i++)
        if (evolution->runs[i].champion_count > 0 && evolution->runs[i].number <= MOST_LINES)
            add_path(&map, evolution, &evolution->runs[i]);
    figure_set(figure,
               "set multiplot layout 1,%d\nset xlabel 'East (links)'\nset ylabel 'North (links)'",
               panels);
    figure_map(figure, span_widened(map.east, 0.03), span_widened(map.north, 0.03),
               ((double)FIGURE_WIDTH / panels - MARGINS) / (HEIGHT - MARGINS));
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
        if (!evolution_best_run(evolution, fitness))
            continue;
        figure_layer(figure, map.chords[fitness],
                     "using (0):(0):'east':'north' with vectors nohead linewidth 0.5 "
                     "linecolor rgb " INK " notitle");
        figure_layer(figure, map.paths[fitness],
                     "using 'east':'north' with lines linewidth 1.5 linecolor rgb %s "
                     "title '%s'",
                     figure_colour((size_t)fitness), evolution_fitness_names[fitness]);
        figure_layer(figure, map.chords[fitness],
                     "using 'east':'north':(sprintf('%%d', column('run'))) with labels "
                     "offset 0,0.6 notitle");
        figure_plot(figure);
    }
    page_caption(page, figure, "Trajectories",
                 "The centre of mass of each run's best agent, from above. "
                 "Thin lines join start and end, and numbers name the runs.");
}

static void draw_generations(struct figure *figure, struct table *const *tables, const char *column,
                             bool with_key)
{
    for (size_t fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++)
        figure_layer(figure, tables[fitness],
                     "using 'generation':'%s' with lines %s linewidth 1.3 title '%s'", column,
                     figure_line(figure, fitness),
                     with_key ? evolution_fitness_names[fitness] : "");
    figure_plot(figure);
}

void evolution_draw_progress(struct page *page, const struct evolution *evolution)
{
    struct figure *figure = page_figure(page, "generations", 500);
    struct table *tables[EVOLUTION_FITNESSES];
    struct span distances = {0, 0};
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++)
        tables[fitness] =
            fitness_table(figure, "runs", fitness, "run,generation,distance,symmetry");
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        for (size_t j = 0; run->number <= MOST_LINES && j < run->generation_count; j++) {
            const struct evolution_generation *generation = &run->generations[j];
            TABLE_ADD(tables[run->fitness], run->number, generation->number,
                      generation->best_distance, generation->best_symmetry);
            span_add(&distances, generation->best_distance);
        }
        table_break(tables[run->fitness]);
    }
    figure_set(figure,
               "set multiplot layout 2,1\nset lmargin 9\nset ylabel 'Distance d (links)'\n"
               "set xrange [0:%d]",
               evolution->generations);
    figure_range(figure, "y", distances);
    draw_generations(figure, tables, "distance", true);
    figure_set(figure, "set xlabel 'Generation'\nset ylabel 'Symmetry s'");
    figure_range(figure, "y", (struct span){0, 1});
    draw_generations(figure, tables, "symmetry", false);
    page_caption(page, figure, "The fittest agent of each generation", "Each line is one run.");
}
