#include "claims.h"
#include "csv.h"
#include "motherlab/report/evolution.h"

// clang-format off
static const char *const champion_columns[] = {
    "reward", "run", "rank", "generation", "fitness", "distance", "symmetry", "units", "hinges",
    "neurons", "synapses", "north", "straight", "path_length", "path_efficiency",
    "locomotive_effectiveness", "metabolic_energy", "metabolic_efficiency", "work",
    "ground_covered", "fine_distance", "fine_ground_covered", "exploit", "class", "genome", nullptr};
static const char *const generation_columns[] = {
    "reward", "run", "generation", "best_fitness", "best_distance", "best_symmetry",
    "mean_fitness", "mean_symmetry", "mean_units", "mean_bits", "born", "simulated", "diverged",
    "steps", nullptr};
// clang-format on

static void begin_row(struct csv *csv, const struct evolution_run *run, const double *numbers,
                      size_t count)
{
    csv_text(csv, evolution_fitness_names[run->fitness]);
    csv_number(csv, run->number);
    for (size_t i = 0; i < count; i++)
        csv_number(csv, numbers[i]);
}

static const char *class_of(const struct evolution_champion *champion)
{
    for (enum evolution_fitness side = EVOLVE_SYMMETRIC; side <= EVOLVE_ASYMMETRIC; side++)
        if (champion_is_in_class(champion, side))
            return evolution_fitness_names[side];
    return "between";
}

static void write_champion(struct csv *csv, const struct evolution_run *run,
                           const struct evolution_champion *champion)
{
    const struct evolution_measures *found = &champion->measures;
    // clang-format off
    const double numbers[] = {
        champion->rank, champion->born, champion->fitness, found->distance, champion->symmetry,
        champion->units, champion->hinges, champion->neurons, champion->synapses, found->north,
        found->straight, found->path_length, found->path_efficiency,
        found->locomotive_effectiveness, found->metabolic_energy, found->metabolic_efficiency,
        found->work, found->ground_covered, champion->fine_distance, champion->fine_ground_covered,
        champion->exploit};
    // clang-format on
    begin_row(csv, run, numbers, G_N_ELEMENTS(numbers));
    csv_text(csv, class_of(champion));
    csv_text(csv, champion->genome);
    csv_end_row(csv);
}

void export_champions(FILE *file, const struct evolution *evolution)
{
    struct csv csv = {file};
    csv_texts(&csv, champion_columns);
    csv_end_row(&csv);
    for (size_t i = 0; i < evolution->run_count; i++)
        for (size_t j = 0; j < evolution->runs[i].champion_count; j++)
            write_champion(&csv, &evolution->runs[i], &evolution->runs[i].champions[j]);
}

static void write_generation(struct csv *csv, const struct evolution_run *run,
                             const struct evolution_generation *row)
{
    const double numbers[] = {row->number,        row->best_fitness, row->best_distance,
                              row->best_symmetry, row->mean_fitness, row->mean_symmetry,
                              row->mean_units,    row->mean_bits,    row->born,
                              row->simulated,     row->diverged,     (double)row->steps};
    begin_row(csv, run, numbers, G_N_ELEMENTS(numbers));
    csv_end_row(csv);
}

void export_generations(FILE *file, const struct evolution *evolution)
{
    struct csv csv = {file};
    csv_texts(&csv, generation_columns);
    csv_end_row(&csv);
    for (size_t i = 0; i < evolution->run_count; i++)
        for (size_t j = 0; j < evolution->runs[i].generation_count; j++)
            write_generation(&csv, &evolution->runs[i], &evolution->runs[i].generations[j]);
}
