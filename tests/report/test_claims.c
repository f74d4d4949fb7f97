// The verdict on the paper's claims, from champions whose truth is known.
#include "evolution/claims.h"
#include "support.h"

enum { RUNS = 10, CHAMPIONS = 2 };

struct made_up {
    struct evolution evolution;
    struct evolution_run runs[RUNS];
    struct evolution_champion champions[RUNS][CHAMPIONS];
};

// Symmetric runs go twice as far. Path efficiency follows distance alone; at any one distance the
// symmetric cost is half, and their effectiveness 0.2 less.
static void make_up(struct made_up *made)
{
    *made = (struct made_up){.evolution = {.run_count = RUNS, .runs = made->runs}};
    for (int i = 0; i < RUNS; i++) {
        bool symmetric = i < RUNS / 2;
        double north = (symmetric ? 40 : 20) * (1 + 0.1 * (i % 5)), noise = 0.002 * (i * 7 % 3 - 1);
        made->runs[i] =
            (struct evolution_run){symmetric ? EVOLVE_SYMMETRIC : EVOLVE_ASYMMETRIC,
                                   .champion_count = CHAMPIONS, .champions = made->champions[i]};
        for (int j = 0; j < CHAMPIONS; j++)
            made->champions[i][j] = (struct evolution_champion){
                .symmetry = symmetric,
                .measures = {.north = north,
                             .path_efficiency = 0.2 * log(north) + noise,
                             .locomotive_effectiveness = 0.7 - 0.2 * symmetric + noise,
                             .metabolic_efficiency = (symmetric ? 50 : 100) / north * (1 + noise)},
            };
    }
}

static void efficiencies_are_judged_at_equal_distance(void **state)
{
    struct made_up made;
    make_up(&made);
    const char *const verdicts[] = {"symmetric better", "no clear difference", "asymmetric better",
                                    "symmetric better"};
    struct claim claims[G_N_ELEMENTS(verdicts)];
    for (enum measure measure = 0; measure < G_N_ELEMENTS(verdicts); measure++) {
        claims[measure] = claim_test(&made.evolution, measure, BASIS_ALL);
        assert_string_equal(claim_verdict(&claims[measure], measure), verdicts[measure]);
    }
    assert_near(claims[MEASURE_NORTH].plain.difference.value, 2, 1e-12);
    assert_between(claims[MEASURE_PATH_EFFICIENCY].plain.p, 0, 0.001);
    assert_near(claims[MEASURE_METABOLIC].plain.difference.value, 0.25, 0.01);
    assert_near(claims[MEASURE_METABOLIC].matched.difference.value, 0.5, 0.01);
    assert_true(claims[MEASURE_METABOLIC].matched.df == RUNS - 3); // runs, not champions
}

static void the_strict_test_drops_exploits_and_the_half_symmetric(void **state)
{
    struct made_up made;
    make_up(&made);
    made.champions[0][0].exploit = made.champions[1][0].exploit = true;
    made.champions[0][1].symmetry = 0.89;
    made.champions[9][0].symmetry = made.champions[9][1].symmetry = 0.11;
    struct claim claim = claim_test(&made.evolution, MEASURE_NORTH, BASIS_STRICT);
    assert_true(claim.runs[0] == 4 && claim.runs[1] == 4);
    made.evolution.run_count = 6;
    claim = claim_test(&made.evolution, MEASURE_METABOLIC, BASIS_ALL);
    assert_string_equal(claim_verdict(&claim, MEASURE_METABOLIC), "too few runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(efficiencies_are_judged_at_equal_distance),
        cmocka_unit_test(the_strict_test_drops_exploits_and_the_half_symmetric),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
