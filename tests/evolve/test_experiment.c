// The genetic algorithm, and whole experiments on threads.
#include "population.h"
#include "support.h"

static void selection_keeps_the_better_half_and_favours_the_fit(void **state)
{
    enum { SIZE = 3000 };
    struct experiment experiment = {.population = SIZE, .tournament = 3, .champions = 5};
    struct population population;
    population_init(&population, &experiment, EVOLVE_DISTANCE, 1);
    assert_int_equal(population_breed(&population), 0);
    for (guint i = 0; i < SIZE; i++) {
        struct member *member = member_at(population.members, i);
        // The length of the genome, which mutation keeps, tells whose child it is.
        member->genome.count = GENOME_MIN_GROUPS + (i >= SIZE / 2);
        member->reward = 1;
        member->distance = i == SIZE - 1 ? NAN : i;
        member->key = i / 2;
    }
    population_rank(&population);
    struct evolution_generation summary = {};
    population_summarize(&summary, &population);
    assert_int_equal(summary.diverged, 1);
    assert_true(summary.best_fitness == SIZE - 2);
    assert_true(member_at(population.champions, 2)->distance == SIZE - 5); // twins count once

    assert_int_equal(population_breed(&population), SIZE / 2);
    assert_true(member_at(population.members, SIZE / 2 - 1)->distance == SIZE / 2.0 - 1);
    int of_the_fit = 0;
    for (guint i = SIZE / 2; i < SIZE; i++)
        of_the_fit += member_at(population.members, i)->genome.count > GENOME_MIN_GROUPS;
    assert_near(2.0 * of_the_fit / SIZE, 1 - 1.0 / 8, 0.03);
    population_clear(&population);
}

static void each_fitness_weighs_distance_by_symmetry(void **state)
{
    // A T with one leg, whose s is 2/3; and a flat body.
    const char *const genomes[] = {"20000"
                                   "010000"
                                   "100000"
                                   "200000"
                                   "500000",
                                   "00000"
                                   "200000"};
    const double rewards[][EVOLUTION_FITNESSES] = {{2.0 / 3, 1.0 / 3, 1}, {0, 0, 0}};
    for (int body = 0; body < 2; body++) {
        for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
            struct member member = {.distance = 6};
            assert_true(genome_parse(&member.genome, genomes[body]));
            member_describe(&member, fitness);
            assert_near(member_fitness(&member), 6 * rewards[body][fitness], 1e-12);
        }
    }
}

static struct evolution *evolve(const char *short_cuts, int jobs)
{
    g_autofree char *text = g_strdup_printf(
        "{runs: 1, generations: 6, population: 12, steps: 500, champions: 2, short_cuts: %s}",
        short_cuts);
    struct document *document = document_of(text);
    struct experiment experiment;
    struct error error;
    char *folder = scratch_new();
    struct experiment_options options = {.folder = folder, .jobs = jobs};
    bool led;
    assert_ok(experiment_read(&experiment, document, &error), error);
    assert_ok(experiment_run(&led, &experiment, &options, &error), error);
    struct evolution *evolution = evolution_read(folder, &error);
    assert_ok(evolution, error);
    scratch_remove(folder);
    document_free(document);
    return evolution;
}

static void exact_short_cuts_and_threads_change_nothing(void **state)
{
    struct evolution *plain = evolve("none", 1), *quick = evolve("exact", 3);
    int spared = 0;
    assert_int_equal(quick->run_count, 2);
    for (size_t i = 0; i < plain->run_count; i++) {
        const struct evolution_run *a = &plain->runs[i], *b = &quick->runs[i];
        for (size_t j = 0; j < 6; j++) {
            assert_true(a->generations[j].mean_fitness == b->generations[j].mean_fitness);
            assert_int_equal(a->generations[j].simulated, a->generations[j].born);
            spared += a->generations[j].simulated - b->generations[j].simulated;
        }
        assert_int_equal(a->champion_count, b->champion_count);
        for (size_t j = 0; j < a->champion_count; j++)
            assert_string_equal(a->champions[j].genome, b->champions[j].genome);
    }
    assert_true(spared > 20);
    assert_true(plain->runs[0].champion_count + plain->runs[1].champion_count > 0);
    evolution_free(plain);
    evolution_free(quick);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selection_keeps_the_better_half_and_favours_the_fit),
        cmocka_unit_test(each_fitness_weighs_distance_by_symmetry),
        cmocka_unit_test(exact_short_cuts_and_threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
