#include "acquisition.h"
#include "expected.h"
#include "maximize.h"
#include "motherlab/base/random.h"
#include "simulation.h"
#include "support.h"

// Scores every design. `ei_sum` gains their expected improvements.
static struct candidate scan_unpruned(double *ei_sum, const struct objective *objective)
{
    struct gp_block *block = gp_block_new(objective->gp);
    struct candidate best = {};
    struct design design = {};
    for (bool more = true; more;) {
        struct design designs[GP_BLOCK];
        size_t count = 0;
        for (; more && count < GP_BLOCK; more = space_next_design(&design, objective->space)) {
            if (!objective->body || design_same_body(objective->space, &design, objective->body)) {
                designs[count++] = design;
            }
        }
        objective_predict(block, objective, designs, count);
        for (size_t i = 0; i < count; i++) {
            objective_offer(&best, objective, &designs[i], block, i);
            *ei_sum += exp(acquisition_log(SEARCH_EI, block->mean[i] - objective->threshold,
                                           sqrt(block->variance[i])));
        }
    }
    gp_block_free(block);
    return best;
}

static double rule_out_taken(const void *context, const struct design *design)
{
    const GArray *taken = context;
    for (guint i = 0; i < taken->len; i++) {
        if (design_equal(design, &g_array_index(taken, struct design, i))) {
            return INFINITY;
        }
    }
    return 0;
}

static void check_ranking(struct objective objective, const json_t *ranking)
{
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(struct design));
    objective.penalty = rule_out_taken;
    objective.context = taken;
    for (size_t place = 0; place < json_array_size(ranking); place++) {
        const json_t *expected = json_array_get(ranking, place);
        const struct candidate best = maximize_by_scan(&objective);
        for (size_t axis = 0; axis < objective.space->count; axis++) {
            assert_int_equal(best.design.level[axis], (int)item_of(expected, "cell", axis));
        }
        assert_near(exp(best.score), number_of(expected, "value"), 1e-10);
        g_array_append_val(taken, best.design);
    }
    assert_int_equal(taken->len, 5);
}

static void ranks_the_papers_grid_as_scikit_learn_does(void **state)
{
    const struct space space = SPACE(2, 3, 7, 11, 21, 21);
    json_t *cases = expected_cases("grid_scan.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *example = json_array_get(cases, i);
        struct gp *gp = expected_gp(example);
        struct objective objective = {
            .space = &space,
            .gp = gp,
            .threshold = number_of(example, "best") + number_of(example, "xi"),
            .optimism = 1,
        };
        double sum = 0;
        scan_unpruned(&sum, &objective);
        assert_near(sum / number_of(example, "sum_ei"), 1, 1e-10);
        check_ranking(objective, json_object_get(example, "top_ei"));
        objective.acquisition = SEARCH_PI;
        check_ranking(objective, json_object_get(example, "top_pi"));
        gp_free(gp);
    }
    json_decref(cases);
}

static double uneven_penalty(const void *context, const struct design *design)
{
    return design->level[0] == 1 ? INFINITY : 0.5 * (design->level[1] % 2);
}

static struct space random_space(gsl_rng *rng)
{
    int levels[5] = {};
    const size_t count = 1 + gsl_rng_uniform_int(rng, 4);
    for (size_t axis = 0; axis < count; axis++) {
        levels[axis] = (1 + (int)gsl_rng_uniform_int(rng, 11)) * (gsl_rng_get(rng) % 4 ? 1 : -1);
    }
    return space_of(gsl_rng_uniform_int(rng, count + 1), levels);
}

static void pruning_never_changes_the_choice(void **state)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        gsl_rng *rng = random_stream(seed, "scan", 0);
        const struct space space = random_space(rng);
        struct gp *gp = random_gp(&space, 1 + gsl_rng_uniform_int(rng, 60), rng);
        const struct design other = space_random_design(&space, rng);
        struct gp_reference *reference = gp_reference_new(gp, &other);
        const struct objective objective = {
            .space = &space,
            .gp = gp,
            .body = seed % 5 == 0 ? &other : nullptr,
            .acquisition = seed % 2 ? SEARCH_EI : SEARCH_PI,
            .threshold = 2 * gsl_rng_uniform(rng),
            .optimism = 1 + gsl_rng_uniform(rng),
            .reference = seed % 3 == 0 ? reference : nullptr,
            .noise = 0.01,
            .penalty = seed % 7 == 0 ? uneven_penalty : nullptr,
        };
        double sum = 0;
        const struct candidate expected = scan_unpruned(&sum, &objective);
        const struct candidate best = maximize_by_scan(&objective);
        assert_int_equal(best.found, expected.found);
        // Designs that tie can swap places in the last bit, with their places in a block.
        assert_near(best.score, expected.score, 1e-9 * fmax(1, fabs(expected.score)));
        gp_reference_free(reference);
        gp_free(gp);
        gsl_rng_free(rng);
    }
}

static void climbing_comes_close_to_the_scan(void **state)
{
    const struct space space = SPACE(2, -3, 7, 11, 21, 21);
    int exact = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        gsl_rng *rng = random_stream(seed, "climb", 0);
        struct gp *gp = random_gp(&space, 30, rng);
        const struct objective objective = {
            .space = &space, .gp = gp, .threshold = 1, .optimism = 1};
        const struct climb_plan plan = {.samples = 2048, .climbers = 16, .rng = rng};
        const double shortfall =
            maximize_by_scan(&objective).score - maximize_by_climbing(&objective, &plan).score;
        assert_between(shortfall, -1e-9, 0.1);
        exact += shortfall < 1e-9;
        gp_free(gp);
        gsl_rng_free(rng);
    }
    assert_true(exact >= 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_the_papers_grid_as_scikit_learn_does),
        cmocka_unit_test(pruning_never_changes_the_choice),
        cmocka_unit_test(climbing_comes_close_to_the_scan),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
