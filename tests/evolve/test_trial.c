// The simulation, its short cuts, and the measures of a walk.
#include "cycle.h"
#include "mjcf.h"
#include "motherlab/base/random.h"
#include "replay.h"
#include "support.h"

enum { SEED = 1 };

static const struct trial_plan brief = {.steps = 300, .time_step_s = 0.005, .steps_per_update = 10};

static struct agent random_agent(struct genome *genome, int index)
{
    struct agent agent;
    gsl_rng *random = random_stream(SEED, "trial", index);
    genome_random(genome, random);
    gsl_rng_free(random);
    agent_decode(&agent, genome);
    return agent;
}

static struct trial_score score_of(const struct agent *agent, struct trial_plan plan)
{
    struct trial_score score;
    struct error error;
    assert_ok(trial_score(&score, agent, plan, &error), error);
    return score;
}

// Unlike the distance, this is not clamped at zero.
static double north_after(const struct agent *agent, struct trial_plan plan)
{
    struct trial trial;
    struct error error;
    assert_ok(trial_open(&trial, agent, plan, &error), error);
    while (trial.steps_taken < plan.steps)
        assert_true(trial_step(&trial));
    double north = trial_trailing_north(&trial);
    trial_close(&trial);
    return north;
}

static double constant_half(const void *context, const struct neuron *neuron)
{
    return 0.5;
}

static void signals_cross_one_synapse_in_each_update(void **state)
{
    struct agent agent = {
        .neuron_count = 4,
        .neurons = {{NEURON_CONTACT}, {NEURON_INTERNAL}, {NEURON_INTERNAL}, {NEURON_MOTOR}},
        .synapse_count = 4,
        .synapses = {{0, 1, 4}, {1, 3, -6}, {3, 2, 5}, {3, 0, 7}},
    };
    struct brain brain;
    brain_build(&brain, &agent);
    assert_int_equal(brain.neuron_count, 3); // one cannot affect the motor
    brain_update(&brain, constant_half, nullptr);
    assert_true(brain.activations[2] == 0);
    brain_update(&brain, constant_half, nullptr);
    double middle = 1 / (1 + exp(-2)) - 0.5;
    assert_near(brain.activations[2], 1 / (1 + exp(6 * middle)) - 0.5, 1e-9);
}

static void the_fast_step_is_mujocos(void **state)
{
    int contacts = 0;
    for (int index = 0; index < 12; index++) {
        struct genome genome;
        struct agent agent = random_agent(&genome, index);
        struct trial_plan plan = {.time_step_s = index % 3 ? 0.005 : 0.02, .steps_per_update = 4};
        struct trial fast;
        struct mechanism plain;
        struct error error;
        assert_ok(trial_open(&fast, &agent, plan, &error), error);
        assert_ok(mechanism_open(&plain, &agent, plan.time_step_s, &error), error);
        mjModel *model = plain.engine.model;
        mjData *ours = fast.mechanism.engine.data, *theirs = plain.engine.data;
        model->opt.tolerance = fast.mechanism.engine.model->opt.tolerance = 1e-14;
        for (int step = 0; step < 300; step++) {
            mju_copy(theirs->qpos, ours->qpos, model->nq);
            mju_copy(theirs->qvel, ours->qvel, model->nv);
            assert_true(trial_step(&fast));
            memcpy(plain.rest_angles, fast.mechanism.rest_angles, sizeof plain.rest_angles);
            assert_true(mechanism_step_plainly(&plain));
            contacts += theirs->ncon;
            // At the very start spheres graze the floor, and rounding says whether they touch.
            for (int i = 0; step > 0 && i < model->nv; i++)
                assert_near(ours->qvel[i], theirs->qvel[i], 1e-8);
        }
        mechanism_close(&plain);
        trial_close(&fast);
    }
    assert_true(contacts > 5000);
}

static void agents_with_one_key_walk_alike_to_the_last_bit(void **state)
{
    int twins = 0, others = 0;
    gsl_rng *random = random_stream(SEED, "twins", 0);
    for (int index = 0; index < 10; index++) {
        struct genome genome;
        struct agent parent = random_agent(&genome, index), child;
        double north = north_after(&parent, brief);
        for (int sample = 0; sample < 12; sample++) {
            struct genome mutant = genome;
            for (int i = 0; i < 3; i++)
                genome_mutate(&mutant, random);
            agent_decode(&child, &mutant);
            if (trial_key(&child) != trial_key(&parent)) {
                others++;
            } else if (memcmp(&child, &parent, sizeof child) != 0) {
                twins++;
                assert_true(north_after(&child, brief) == north);
            }
        }
    }
    assert_true(twins >= 15 && others >= 15);
    gsl_rng_free(random);
}

static void skipping_cycles_moves_no_distance_by_a_twentieth_of_a_link(void **state)
{
    struct trial_plan whole = brief, cut = brief;
    whole.steps = cut.steps = 4000;
    cut.skip_cycles = true;
    int shortened = 0;
    for (int index = 0; index < 30; index++) {
        struct genome genome;
        struct agent agent = random_agent(&genome, index);
        struct trial_score score = score_of(&agent, cut);
        if (score.steps_taken == cut.steps)
            continue;
        shortened++;
        assert_near(score.distance, fmax(0, north_after(&agent, whole)), 0.05);
    }
    assert_true(shortened >= 10);
}

// Feeds a gait of that period and stride, which turns by `drift` in each pose.
static struct cycle watch_gait(int period, double stride, double drift, bool place_bound)
{
    enum { POSES = 2000 };
    struct cycle cycle = {};
    struct cycle_watch *watch = cycle_watch_new(4, place_bound);
    for (int i = 0; i < POSES / 2 && cycle.period == 0; i++) {
        double pose[] = {0, stride * i / period, sin(2 * M_PI * i / period), drift * i};
        cycle_watch_add(&cycle, watch, pose, POSES - i);
    }
    cycle_watch_free(watch);
    return cycle;
}

static void only_a_true_cycle_is_skipped(void **state)
{
    struct cycle walk = watch_gait(17, 0.4, 0, false);
    assert_int_equal(walk.period, 17);
    assert_near(walk.north, 0.4, 1e-12);
    assert_int_equal(watch_gait(1, 0, 0, true).period, 1);
    assert_int_equal(watch_gait(17, 0.4, 1e-6, false).period, 0);
    assert_int_equal(watch_gait(17, 0.4, 0, true).period, 0);
}

static void a_diverged_agent_has_no_distance(void **state)
{
    struct genome genome;
    struct agent agent = random_agent(&genome, 0);
    struct trial_plan wild = {.steps = 2000, .time_step_s = 1, .steps_per_update = 1};
    for (int way = 0; way < 3; way++) {
        wild.skip_cycles = way == 1;
        wild.plain = way == 2;
        assert_true(isnan(score_of(&agent, wild).distance));
    }
}

static void a_replay_repeats_the_trial_and_its_measures_agree(void **state)
{
    for (int index = 0; index < 8; index++) {
        struct genome genome;
        struct agent agent = random_agent(&genome, index);
        struct evolution_measures found;
        struct evolution_walk walk;
        struct error error;
        evolution_walk_init(&walk);
        assert_ok(replay(&found, &walk, &agent, brief, &error), error);
        assert_true(found.distance == score_of(&agent, brief).distance);
        const float *path = (void *)walk.path->data, *end = path + walk.path->len - 2;
        assert_near(found.north, end[1] - path[1], 1e-5);
        assert_near(found.straight, hypotf(end[0] - path[0], end[1] - path[1]), 1e-5);
        assert_between(found.ground_covered, found.straight - 1e-12, found.path_length + 1e-12);
        assert_near(found.path_efficiency * found.path_length, found.straight, 1e-12);
        assert_near(found.locomotive_effectiveness * found.path_length, found.north, 1e-12);
        assert_true(isnan(found.metabolic_efficiency) == (found.north <= 0));
        assert_int_equal(walk.frames->len, 31 * 3 * agent.unit_count);
        evolution_walk_clear(&walk);
    }
}

// A stool with an arm: the spring holds one sphere out level, at one link from the hinge.
static void metabolic_energy_is_torque_times_time_over_stiffness(void **state)
{
    struct agent agent = {
        .unit_count = 8,
        .units = {{{0, 0, 0}, NO_PARENT, NO_HINGE},
                  {{1, 0, 0}, 0, NO_HINGE},
                  {{-1, 0, 0}, 0, NO_HINGE},
                  {{0, 1, 0}, 0, NO_HINGE},
                  {{0, -1, 0}, 0, NO_HINGE},
                  {{0, 0, 1}, 0, NO_HINGE},
                  {{0, 0, 2}, 5, 1},
                  {{1, 0, 2}, 6, NO_HINGE}},
        .neuron_count = 1,
        .neurons = {{NEURON_MOTOR, 6}},
    };
    struct trial_plan plan = brief;
    plan.steps = 2000;
    struct evolution_measures found;
    struct error error;
    assert_ok(replay(&found, nullptr, &agent, plan, &error), error);
    double sag = 9.81 / SPRING_STIFFNESS;
    assert_near(found.metabolic_energy, 10 * sag * cos(sag), 0.01);
}

static void a_walk_that_is_gone_at_a_finer_step_is_flagged(void **state)
{
    struct evolution_measures usual = {.ground_covered = 10};
    assert_false(replay_is_exploit(&usual, &(struct evolution_measures){.ground_covered = 6}));
    assert_true(replay_is_exploit(&usual, &(struct evolution_measures){.ground_covered = 4}));
    assert_true(replay_is_exploit(&usual, &(struct evolution_measures){.ground_covered = NAN}));
}

static void the_viewers_model_moves_like_the_trials(void **state)
{
    struct genome genome;
    struct agent agent = random_agent(&genome, 3);
    struct engine engines[2];
    struct error error;
    for (int scenery = 0; scenery < 2; scenery++) {
        g_autofree char *mjcf = mjcf_write(&agent, brief.time_step_s, scenery);
        assert_ok(engine_open(&engines[scenery], mjcf, &error), error);
        for (int step = 0; step < 100; step++)
            assert_true(engine_step(&engines[scenery]));
    }
    assert_near(mj_getTotalmass(engines[1].model), agent.unit_count, 1e-9);
    for (int i = 0; i < engines[0].model->nq; i++)
        assert_near(engines[1].data->qpos[i], engines[0].data->qpos[i], 1e-6);
    engine_close(&engines[0]);
    engine_close(&engines[1]);
}

static void the_largest_body_is_simulated(void **state)
{
    g_autoptr(GString) text = g_string_new("00000");
    for (int i = 0; i < 99; i++)
        g_string_append(text, i % 2 ? "010c00" : "210e00");
    struct genome genome;
    struct agent agent;
    assert_true(genome_parse(&genome, text->str));
    agent_decode(&agent, &genome);
    assert_int_equal(agent_hinge_count(&agent), AGENT_MAX_UNITS - 1);
    struct trial_plan plan = brief;
    plan.steps = 4;
    assert_near(north_after(&agent, plan), 0, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signals_cross_one_synapse_in_each_update),
        cmocka_unit_test(the_fast_step_is_mujocos),
        cmocka_unit_test(agents_with_one_key_walk_alike_to_the_last_bit),
        cmocka_unit_test(skipping_cycles_moves_no_distance_by_a_twentieth_of_a_link),
        cmocka_unit_test(only_a_true_cycle_is_skipped),
        cmocka_unit_test(a_diverged_agent_has_no_distance),
        cmocka_unit_test(a_replay_repeats_the_trial_and_its_measures_agree),
        cmocka_unit_test(metabolic_energy_is_torque_times_time_over_stiffness),
        cmocka_unit_test(a_walk_that_is_gone_at_a_finer_step_is_flagged),
        cmocka_unit_test(the_viewers_model_moves_like_the_trials),
        cmocka_unit_test(the_largest_body_is_simulated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
