// Seeded storms of every fault that needs no person, far denser than in any night, with a restart
// of the lab now and then. `lab_test_storm FIRST LAST` runs those seeds.
#include <stdlib.h>

#include "motherlab/base/random.h"
#include "night.h"

enum { TRIALS = 12, TRIALS_OF_A_BODY = 3 };

static const char *const faults =
    "twin.faults=[{kind: missed_grasp, every: 5min}, {kind: slip, every: 8min},"
    " {kind: dropped_child, every: 8min}, {kind: tipped_child, every: 60min},"
    " {kind: bad_joint, every: 40min}, {kind: crooked_joint, every: 40min},"
    " {kind: hidden_marker, every: 10min}, {kind: lights_out, every: 20min, lasts: 1min},"
    " {kind: lost_camera, every: 20min}, {kind: broken_frames, every: 20min},"
    " {kind: lost_link, every: 8min}, {kind: silent_link, every: 8min},"
    " {kind: noisy_link, every: 8min}, {kind: brown_out, every: 5min},"
    " {kind: lost_arm_link, every: 4min}, {kind: program_error, every: 4min},"
    " {kind: safeguard_stop, every: 10min, lasts: 20s}]";

static void weather(struct night *night, uint64_t seed)
{
    gsl_rng *random = random_stream(seed, "storm", 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        if (trial % TRIALS_OF_A_BODY == 0)
            night_choose(night, orientation_names[gsl_rng_uniform_int(random, ORIENTATIONS)],
                         30.0 * (double)gsl_rng_uniform_int(random, 2));
        if (gsl_rng_uniform_int(random, TRIALS) == 0)
            night_restart(night);
        assert_ok(night_score(night), night->error);
        assert_false(night->result.design_failure);
        assert_true_score(night);
    }
    gsl_rng_free(random);
}

static void every_trial_is_scored_truly_without_a_person(void **state)
{
    const uint64_t seed = GPOINTER_TO_UINT(*state);
    struct night *night = NIGHT(faults, "cubes.count=24", "recovery.bad_builds=10");
    night->options.seed = seed;
    night_start_over(night);
    weather(night, seed);
    assert_true(night_count(night, "fault") >= 5);
    night_end(night);
}

int main(int count, char **arguments)
{
    const unsigned first = count > 2 ? (unsigned)strtoul(arguments[1], nullptr, 10) : 1;
    const unsigned last = count > 2 ? (unsigned)strtoul(arguments[2], nullptr, 10) : 3;
    int failures = 0;
    for (unsigned seed = first; seed <= last; seed++) {
        g_autofree char *name = g_strdup_printf("storm of seed %u", seed);
        const struct CMUnitTest tests[] = {{name, every_trial_is_scored_truly_without_a_person,
                                            .initial_state = GUINT_TO_POINTER(seed)}};
        failures += cmocka_run_group_tests(tests, nullptr, nullptr);
    }
    return failures > 0;
}
