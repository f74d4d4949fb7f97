// Genomes, their decoding, and the symmetry of bodies.
#include "motherlab/base/random.h"
#include "support.h"
#include "symmetry.h"

enum { SEED = 1, SAMPLES = 3000 };

#define BODY(...)                                                                                  \
    body_of((const int[][4]){__VA_ARGS__}, sizeof((const int[][4]){__VA_ARGS__}) / sizeof(int[4]))

// Each unit after the root is x, y, z and its parent.
static struct agent body_of(const int units[][4], size_t count)
{
    struct agent agent = {.unit_count = count + 1, .units = {{{0, 0, 0}, NO_PARENT, NO_HINGE}}};
    for (size_t i = 0; i < count; i++)
        agent.units[i + 1] =
            (struct unit){{units[i][0], units[i][1], units[i][2]}, units[i][3], NO_HINGE};
    return agent;
}

static struct agent decoded(const char *text)
{
    struct genome genome;
    struct agent agent;
    assert_true(genome_parse(&genome, text));
    agent_decode(&agent, &genome);
    return agent;
}

// Of any length. Some use few values, which gives the densest bodies and networks.
static void any_genome(struct genome *genome, gsl_rng *random)
{
    uint8_t values[16];
    unsigned long kinds = gsl_rng_uniform_int(random, 2) ? 16 : 1 + gsl_rng_uniform_int(random, 3);
    for (unsigned long i = 0; i < kinds; i++)
        values[i] = kinds == 16 ? i : gsl_rng_uniform_int(random, 16);
    int count = gsl_rng_uniform_int(random, 2 * GENOME_MAX_GROUPS);
    genome->count = MIN(count, GENOME_MAX_GROUPS);
    for (int i = 0; i < genome->count; i++)
        genome->groups[i] = values[gsl_rng_uniform_int(random, kinds)];
}

static void worked_symmetry_examples(void **state)
{
    struct agent t = BODY({1, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0});
    struct agent leg = BODY({1, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}, {1, 0, -1, 1});
    struct agent rewired =
        BODY({1, 0, 0, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 3}, {-1, 1, 0, 2});
    struct agent flat = BODY({0, 1, 0, 0}, {0, 1, 1, 1});
    assert_true(symmetry_of(&t) == 1);
    assert_near(symmetry_of(&leg), 2.0 / 3, 1e-15);
    assert_true(symmetry_of(&rewired) == 0.75);
    assert_true(symmetry_of(&flat) == 0);
    assert_true(symmetry_is_degenerate(&flat));
    assert_false(symmetry_is_degenerate(&t));
}

static void the_plane_follows_the_body_and_a_tie_takes_the_larger(void **state)
{
    struct agent rooted_at_a_tip = BODY({1, 0, 0, 0}, {2, 0, 0, 1}, {1, 1, 0, 1});
    assert_true(symmetry_of(&rooted_at_a_tip) == 1);
    // The mean x is 1/2. About x = 0, four of ten parts are mirrored; about x = 1, none.
    struct agent tied = BODY({1, 0, 0, 0}, {-1, 0, 0, 0}, {1, 1, 0, 1}, {1, 2, 0, 3}, {1, 3, 0, 4});
    assert_near(symmetry_of(&tied), 0.4, 1e-15);
}

static void a_straight_bar_is_degenerate(void **state)
{
    struct agent dumbbell = BODY({1, 0, 0, 0}), bent = BODY({1, 0, 0, 0}, {1, 0, 1, 1});
    assert_true(symmetry_is_degenerate(&dumbbell));
    assert_false(symmetry_is_degenerate(&bent));
}

static void a_genome_is_read_field_by_field(void **state)
{
    // clang-format off
    struct agent agent = decoded("1"      // the root: two children,
                                 "1" "4c" // a contact sensor and a motor, which becomes internal,
                                 "1" "01f"  // a local synapse of weight -1,
                                 "1" "1107" // and one to its second neighbour
                                 "0" "0" "1" "ce" "0" "0" // east: motor A, and a second motor
                                 "6" "0" "0" "f" "1" "0"); // east is taken; motor B; cut short
    // clang-format on
    assert_int_equal(agent.unit_count, 3);
    assert_memory_equal(&agent.units[1], (&(struct unit){{1, 0, 0}, 0, 1}), sizeof(struct unit));
    assert_memory_equal(&agent.units[2], (&(struct unit){{-1, 0, 0}, 0, 2}), sizeof(struct unit));
    const struct neuron neurons[] = {{NEURON_CONTACT, 0},
                                     {NEURON_INTERNAL, 0},
                                     {NEURON_MOTOR, 1},
                                     {NEURON_INTERNAL, 1},
                                     {NEURON_MOTOR, 2}};
    const struct synapse synapses[] = {{0, 1, -1}, {1, 4, 7}, {4, 4, 0}};
    assert_int_equal(agent.neuron_count, G_N_ELEMENTS(neurons));
    assert_memory_equal(agent.neurons, neurons, sizeof neurons);
    assert_int_equal(agent.synapse_count, G_N_ELEMENTS(synapses));
    assert_memory_equal(agent.synapses, synapses, sizeof synapses);
}

static void check_unit(const struct agent *agent, int index)
{
    const struct unit *unit = &agent->units[index];
    int motors = 0;
    for (int i = 0; i < agent->neuron_count; i++)
        motors += agent->neurons[i].unit == index && agent->neurons[i].kind == NEURON_MOTOR;
    assert_int_equal(motors, unit->hinge_axis != NO_HINGE);
    assert_int_equal(agent_unit_at(agent, unit->cell), index);
    if (index == 0) {
        assert_true(unit->parent == NO_PARENT && motors == 0);
        return;
    }
    assert_in_range(unit->parent, 0, index - 1);
    struct cell from = agent->units[unit->parent].cell;
    int link[] = {unit->cell.x - from.x, unit->cell.y - from.y, unit->cell.z - from.z};
    assert_int_equal(abs(link[0]) + abs(link[1]) + abs(link[2]), 1);
    assert_true(unit->hinge_axis == NO_HINGE || link[unit->hinge_axis] == 0);
}

static void check_valid(const struct agent *agent)
{
    assert_in_range(agent->unit_count, 1, AGENT_MAX_UNITS);
    assert_in_range(agent->neuron_count, agent->unit_count, AGENT_MAX_NEURONS);
    assert_in_range(agent->synapse_count, 0, AGENT_MAX_SYNAPSES);
    for (int i = 0; i < agent->unit_count; i++)
        check_unit(agent, i);
    for (int i = 0; i < agent->synapse_count; i++) {
        const struct synapse *synapse = &agent->synapses[i];
        assert_in_range(synapse->source, 0, agent->neuron_count - 1);
        assert_in_range(synapse->destination, 0, agent->neuron_count - 1);
        assert_between(synapse->weight, -8, 7);
        int from = agent->neurons[synapse->source].unit;
        int to = agent->neurons[synapse->destination].unit;
        assert_true(from == to || agent->units[from].parent == to ||
                    agent->units[to].parent == from);
    }
}

static void every_bit_string_gives_a_valid_agent_whose_mirror_is_as_symmetric(void **state)
{
    gsl_rng *random = random_stream(SEED, "agents", 0);
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct genome genome;
        struct agent agent;
        any_genome(&genome, random);
        agent_decode(&agent, &genome);
        check_valid(&agent);
        double symmetry = symmetry_of(&agent);
        assert_between(symmetry, 0, 1);
        for (int i = 0; i < agent.unit_count; i++)
            agent.units[i].cell.x *= -1;
        assert_true(symmetry_of(&agent) == symmetry);
    }
    gsl_rng_free(random);
}

static void the_densest_genomes_fit(void **state)
{
    const char *const genes[] = {"010000", "013000000", "21000030013001300130000300003000"};
    for (size_t i = 0; i < G_N_ELEMENTS(genes); i++) {
        g_autoptr(GString) text = g_string_new("00000");
        while (text->len < GENOME_MAX_GROUPS)
            g_string_append(text, genes[i]);
        struct agent agent = decoded(g_string_truncate(text, GENOME_MAX_GROUPS)->str);
        check_valid(&agent);
        assert_true(i > 0 || agent.unit_count == AGENT_MAX_UNITS);
    }
}

static void mutation_flips_one_bit_on_average(void **state)
{
    gsl_rng *random = random_stream(SEED, "mutation", 0);
    for (int count = GENOME_MIN_GROUPS; count <= GENOME_MAX_GROUPS; count *= 3) {
        double flips = 0, places = 0;
        for (int sample = 0; sample < 10 * SAMPLES; sample++) {
            struct genome genome = {.count = count};
            genome_mutate(&genome, random);
            for (int i = 0; i < count; i++) {
                flips += __builtin_popcount(genome.groups[i]);
                places += __builtin_popcount(genome.groups[i]) * (i + 0.5) / count;
            }
        }
        assert_near(flips / (10 * SAMPLES), 1, 0.03);
        assert_near(places / flips, 0.5, 0.01);
    }
    gsl_rng_free(random);
}

static void crossover_joins_a_head_to_a_tail_within_the_limits(void **state)
{
    gsl_rng *random = random_stream(SEED, "crossover", 0);
    int shortest = G_MAXINT, longest = 0, unchanged = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct genome first = {.count = 350}, second = {.count = 400}, child;
        memset(second.groups, 1, sizeof second.groups);
        genome_cross(&child, &first, &second, random);
        for (int i = 1; i < child.count; i++)
            assert_true(child.groups[i - 1] <= child.groups[i]);
        shortest = MIN(shortest, child.count);
        longest = MAX(longest, child.count);
        unchanged += child.count == second.count;
    }
    assert_int_equal(shortest, GENOME_MIN_GROUPS);
    assert_int_equal(longest, GENOME_MAX_GROUPS);
    assert_near((double)unchanged / SAMPLES, 0.5, 0.04);
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_symmetry_examples),
        cmocka_unit_test(the_plane_follows_the_body_and_a_tie_takes_the_larger),
        cmocka_unit_test(a_straight_bar_is_degenerate),
        cmocka_unit_test(a_genome_is_read_field_by_field),
        cmocka_unit_test(every_bit_string_gives_a_valid_agent_whose_mirror_is_as_symmetric),
        cmocka_unit_test(the_densest_genomes_fit),
        cmocka_unit_test(mutation_flips_one_bit_on_average),
        cmocka_unit_test(crossover_joins_a_head_to_a_tail_within_the_limits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
