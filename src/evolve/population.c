#include "population.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "motherlab/base/random.h"
#include "symmetry.h"
#include "trial.h"

void member_describe(struct member *member, enum evolution_fitness fitness)
{
    struct agent agent;
    agent_decode(&agent, &member->genome);
    member->units = agent.unit_count;
    member->key = trial_key(&agent);
    member->symmetry = symmetry_of(&agent);
    const double rewards[] = {[EVOLVE_SYMMETRIC] = member->symmetry,
                              [EVOLVE_ASYMMETRIC] = 1 - member->symmetry,
                              [EVOLVE_DISTANCE] = 1};
    member->reward = symmetry_is_degenerate(&agent) ? 0 : rewards[fitness];
}

double member_fitness(const struct member *member)
{
    return isnan(member->distance) ? 0 : member->distance * member->reward;
}

void population_init(struct population *population, const struct experiment *experiment,
                     enum evolution_fitness fitness, int run)
{
    *population = (struct population){
        .experiment = experiment,
        .fitness = fitness,
        .run = run,
        .members = g_array_new(false, true, sizeof(struct member)),
        .champions = g_array_new(false, true, sizeof(struct member)),
    };
}

void population_clear(struct population *population)
{
    g_array_unref(population->members);
    g_array_unref(population->champions);
}

static const struct genome *hold_tournament(const struct population *population, gsl_rng *random)
{
    guint size = population->members->len, winner = size;
    for (int i = 0; i < population->experiment->tournament; i++) {
        guint drawn = (guint)gsl_rng_uniform_int(random, size);
        winner = MIN(winner, drawn);
    }
    return &member_at(population->members, winner)->genome;
}

static void conceive(struct genome *child, const struct population *population, gsl_rng *random)
{
    if (population->members->len == 0) {
        genome_random(child, random);
        return;
    }
    const struct genome *parent = hold_tournament(population, random);
    if (gsl_ran_bernoulli(random, population->experiment->crossover))
        genome_cross(child, parent, hold_tournament(population, random), random);
    else
        *child = *parent;
    genome_mutate(child, random);
}

guint population_breed(struct population *population)
{
    const struct experiment *experiment = population->experiment;
    uint64_t run_seed =
        random_seed((uint64_t)experiment->seed, evolution_fitness_names[population->fitness],
                    (uint64_t)population->run);
    gsl_rng *random = random_stream(run_seed, "generation", (uint64_t)++population->generation);
    guint survivors = population->members->len / 2;
    guint count = (guint)experiment->population - survivors;
    g_autofree struct member *children = g_new0(struct member, count);
    for (guint i = 0; i < count; i++) {
        conceive(&children[i].genome, population, random);
        children[i].born = population->generation;
        member_describe(&children[i], population->fitness);
    }
    gsl_rng_free(random);
    g_array_set_size(population->members, survivors);
    g_array_append_vals(population->members, children, count);
    return survivors;
}

static int fitter_first(const void *left, const void *right)
{
    double a = member_fitness(left), b = member_fitness(right);
    return (a < b) - (a > b);
}

static bool holds_key(const GArray *members, uint64_t key)
{
    for (guint i = 0; i < members->len; i++)
        if (member_at(members, i)->key == key)
            return true;
    return false;
}

static void update_champions(struct population *population)
{
    g_autoptr(GArray) candidates = g_array_copy(population->champions);
    g_array_append_vals(candidates, population->members->data, population->members->len);
    g_array_sort(candidates, fitter_first);
    GArray *champions = g_array_set_size(population->champions, 0);
    guint wanted = (guint)population->experiment->champions;
    for (guint i = 0; i < candidates->len && champions->len < wanted; i++) {
        const struct member *candidate = member_at(candidates, i);
        if (member_fitness(candidate) > 0 && !holds_key(champions, candidate->key))
            g_array_append_vals(champions, candidate, 1);
    }
}

void population_rank(struct population *population)
{
    g_array_sort(population->members, fitter_first); // stable
    update_champions(population);
}

void population_summarize(struct evolution_generation *summary, const struct population *population)
{
    const struct member *best = member_at(population->members, 0);
    summary->number = population->generation;
    summary->best_fitness = member_fitness(best);
    summary->best_distance = best->distance;
    summary->best_symmetry = best->symmetry;
    double size = population->members->len;
    for (guint i = 0; i < population->members->len; i++) {
        const struct member *member = member_at(population->members, i);
        summary->mean_fitness += member_fitness(member) / size;
        summary->mean_symmetry += member->symmetry / size;
        summary->mean_units += member->units / size;
        summary->mean_bits += member->genome.count * GROUP_BITS / size;
        if (member->born == population->generation) {
            summary->born++;
            summary->diverged += isnan(member->distance) != 0;
        }
    }
}
