// Literal values were computed with SciPy 1.18.1 and statsmodels 0.15.0, unless a test says
// otherwise.
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_randist.h>
#include <jansson.h>

#include "motherlab/base/random.h"
#include "page/numbers.h"
#include "statistics/anova.h"
#include "statistics/mann_whitney.h"
#include "statistics/range.h"
#include "support.h"

#define assert_close(value, expected, relative)                                                    \
    assert_near(value, expected, (relative) * fabs(expected) + 1e-300)

enum { MOST_GROUPS = 64 };

// NIST's numbers are strings.
static double number_of(const json_t *json)
{
    assert_non_null(json);
    return json_is_string(json) ? g_ascii_strtod(json_string_value(json), nullptr)
                                : json_number_value(json);
}

static double field(const json_t *object, const char *key)
{
    return number_of(json_object_get(object, key));
}

static struct sample sample_from(const json_t *list)
{
    double *values = g_new(double, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        values[i] = number_of(json_array_get(list, i));
    return sample_of(values, json_array_size(list));
}

static size_t groups_from(struct sample *groups, const json_t *example)
{
    const json_t *lists = json_object_get(example, "groups");
    for (size_t i = 0; i < json_array_size(lists); i++)
        groups[i] = sample_from(json_array_get(lists, i));
    return json_array_size(lists);
}

static void free_groups(struct sample *groups, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_free((double *)groups[i].values);
}

static void for_each_case(const char *file, size_t count, void (*check)(const json_t *example))
{
    g_autofree char *path = reference_path(file);
    json_t *root = json_load_file(path, 0, nullptr);
    const json_t *cases = json_object_get(root, "cases");
    assert_int_equal(json_array_size(cases), count);
    for (size_t i = 0; i < count; i++)
        check(json_array_get(cases, i));
    json_decref(root);
}

static void check_range_test(struct contrast found, const json_t *expected)
{
    assert_close(found.statistic, field(expected, "q"), 1e-9);
    assert_close(found.p, field(expected, "p_tail"), 1e-8);
    double reach = field(expected, "high") - field(expected, "low");
    assert_near(found.difference.low, field(expected, "low"), 1e-7 * reach);
    assert_near(found.difference.high, field(expected, "high"), 1e-7 * reach);
}

static void check_anova(const json_t *example)
{
    struct sample groups[MOST_GROUPS];
    size_t count = groups_from(groups, example);
    struct anova classic = anova_classic(groups, count);
    const json_t *expected = json_object_get(example, "anova");
    assert_close(classic.squares_between, field(expected, "ss_between"), 1e-9);
    assert_close(classic.squares_within, field(expected, "ss_within"), 1e-9);
    assert_close(classic.test.f, field(expected, "f"), 1e-9);
    assert_close(classic.test.p, field(expected, "p"), 1e-8);
    struct f_test welch = anova_welch(groups, count);
    expected = json_object_get(example, "welch_anova");
    assert_close(welch.f, field(expected, "f"), 1e-9);
    assert_close(welch.df_within, field(expected, "df2"), 1e-9);
    assert_close(welch.p, field(expected, "p"), 1e-8);
    const json_t *pairs = json_object_get(example, "pairs");
    for (size_t n = 0; n < json_array_size(pairs); n++) {
        const json_t *pair = json_array_get(pairs, n);
        size_t i = (size_t)field(pair, "i"), j = (size_t)field(pair, "j");
        check_range_test(anova_tukey(groups, count, i, j), json_object_get(pair, "tukey"));
        check_range_test(anova_games_howell(groups, count, i, j),
                         json_object_get(pair, "games_howell"));
        struct contrast t = sample_welch(&groups[i], &groups[j]);
        assert_close(t.statistic, field(json_object_get(pair, "welch_t"), "t"), 1e-9);
        assert_close(t.p, field(json_object_get(pair, "welch_t"), "p"), 1e-8);
    }
    free_groups(groups, count);
}

static void anova_and_pairs_match_the_reference(void **state)
{
    for_each_case("numerics/anova.json", 6, check_anova);
}

static void check_certified(const json_t *example)
{
    struct sample groups[MOST_GROUPS];
    size_t count = groups_from(groups, example);
    struct anova found = anova_classic(groups, count);
    const json_t *certified = json_object_get(example, "certified");
    // The hard sets lose digits on becoming doubles, so the bar is what SciPy achieves.
    double relative = 3 * field(example, "scipy_f_relative_error") + 1e-13;
    assert_close(found.test.f, field(certified, "f"), relative);
    assert_close(found.squares_between, field(certified, "ss_between"), 3 * relative);
    assert_close(found.squares_within, field(certified, "ss_within"), 3 * relative);
    assert_true(found.test.df_within == field(certified, "df_within"));
    free_groups(groups, count);
}

static void anova_matches_nist(void **state)
{
    for_each_case("numerics/nist_anova.json", 8, check_certified);
}

static void check_tail(const json_t *example)
{
    double tail = range_tail(field(example, "q"), field(example, "k"), field(example, "df"));
    assert_close(tail, field(example, "sf"), 1e-9);
}

static void check_quantile(const json_t *example)
{
    double q = range_critical(1 - field(example, "p"), field(example, "k"), field(example, "df"));
    assert_close(q, field(example, "q"), 1e-8);
}

static void studentized_range_matches_the_reference(void **state)
{
    for_each_case("numerics/studentized_range.json", 48, check_tail);
    for_each_case("numerics/studentized_range_quantiles.json", 12, check_quantile);
}

static void check_ranks(const json_t *example)
{
    struct sample groups[] = {sample_from(json_object_get(example, "x")),
                              sample_from(json_object_get(example, "y"))};
    struct mann_whitney found = mann_whitney(&groups[0], &groups[1]);
    bool exact = groups[0].count + groups[1].count <= MANN_WHITNEY_MOST_EXACT;
    const json_t *expected = json_object_get(example, exact ? "exact" : "normal_continuity");
    assert_true(found.u == field(example, "u"));
    assert_close(found.p, field(expected, "two_sided"), 1e-10);
    free_groups(groups, 2);
}

static void mann_whitney_matches_the_reference(void **state)
{
    for_each_case("numerics/mann_whitney.json", 6, check_ranks);
}

static void three_small_groups(void **state)
{
    const double values[][5] = {{8.459, 10.328, 10.8, 9.775, 11.128},
                                {9.563, 11.284, 9.878, 11.343, 11.979},
                                {12.674, 11.671, 13.904, 13.515, 13.292}};
    struct sample groups[] = {sample_of(values[0], 5), sample_of(values[1], 5),
                              sample_of(values[2], 5)};
    assert_close(anova_classic(groups, 3).test.p, 0.0014700213894340809, 1e-10);
    assert_close(anova_welch(groups, 3).p, 0.0039120280759130975, 1e-10);
    assert_close(anova_tukey(groups, 3, 0, 1).difference.low, -2.380027759715495, 1e-9);
    assert_close(anova_games_howell(groups, 3, 0, 1).p, 0.5522749249314098, 1e-10);
    // By hand: -0.7114 over a pooled deviation of 1.04260, times 28/31.
    assert_near(sample_effect(&groups[0], &groups[1]).value, -0.6163, 1e-4);
}

static void the_range_of_two_is_students_t(void **state)
{
    gsl_rng *random = random_stream(1, "range", 0);
    for (int i = 0; i < 50; i++) {
        double q = gsl_ran_flat(random, 0, 30), df = exp(gsl_ran_flat(random, 0, 8));
        assert_close(range_tail(q, 2, df), gsl_cdf_fdist_Q(q * q / 2, 1, df), 1e-9);
    }
    gsl_rng_free(random);
}

static void matching_is_a_regression_on_group_and_covariate(void **state)
{
    enum { A = 5, COUNT = 11 };
    gsl_rng *random = random_stream(1, "matched", 0);
    double x[COUNT], y[COUNT], design[COUNT][3], fitted[3], covariance[3][3], squares;
    for (int i = 0; i < COUNT; i++) {
        x[i] = gsl_ran_gaussian(random, 1) + (i < A);
        y[i] = 2 * x[i] + 0.5 * (i < A) + gsl_ran_gaussian(random, 0.3);
        memcpy(design[i], (double[]){1, x[i], i < A}, sizeof design[i]);
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(*design, COUNT, 3);
    gsl_matrix_view errors = gsl_matrix_view_array(*covariance, 3, 3);
    gsl_vector_view observed = gsl_vector_view_array(y, COUNT);
    gsl_vector_view terms = gsl_vector_view_array(fitted, 3);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(COUNT, 3);
    gsl_multifit_linear(&matrix.matrix, &observed.vector, &terms.vector, &errors.matrix, &squares,
                        work);
    struct sample a = sample_of(y, A), a_at = sample_of(x, A);
    struct sample b = sample_of(y + A, COUNT - A), b_at = sample_of(x + A, COUNT - A);
    struct contrast found = sample_matched(&a, &a_at, &b, &b_at).contrast;
    assert_close(found.difference.value, fitted[2], 1e-10);
    assert_close(found.statistic, fitted[2] / sqrt(covariance[2][2]), 1e-10);
    assert_true(found.df == COUNT - 3);
    gsl_multifit_linear_free(work);
    gsl_rng_free(random);
}

// The report quotes this rate in its warning about the paper's test.
static void four_builds_of_one_design_differ_in_most_tests(void **state)
{
    enum { BUILDS = 4, TRIALS = 50, REPEATS = 4000 };
    gsl_rng *random = random_stream(1, "builds", 0);
    double alarms = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double trials[BUILDS][TRIALS];
        struct sample groups[BUILDS];
        for (int build = 0; build < BUILDS; build++) {
            double quirk = gsl_ran_gaussian(random, 0.5);
            for (int i = 0; i < TRIALS; i++)
                trials[build][i] = quirk + gsl_ran_gaussian(random, 2);
            groups[build] = sample_of(trials[build], TRIALS);
        }
        alarms += anova_classic(groups, BUILDS).test.p < SIGNIFICANCE;
    }
    assert_near(alarms / REPEATS, 0.58, 0.025);
    gsl_rng_free(random);
}

static void unequal_spreads_are_noticed(void **state)
{
    const double narrow[] = {-1, 0, 1, -0.5, 0.5, 0.2, -0.2}, wide[] = {-9, 0, 9, -5, 5, 7, -7};
    const double shifted[] = {9, 10, 11, 9.5, 10.5, 10.3, 9.8};
    struct sample groups[] = {sample_of(wide, 7), sample_of(narrow, 7), sample_of(shifted, 7)};
    assert_between(anova_spread(groups, 2).p, 0, 0.01);
    assert_between(anova_spread(groups + 1, 2).p, 0.5, 1);
}

static void data_without_spread_give_no_p(void **state)
{
    struct sample groups[] = {sample_of((double[]){1, 1}, 2), sample_of((double[]){2, 2}, 2)};
    assert_true(isnan(anova_classic(groups, 2).test.p));
    assert_true(isnan(anova_welch(groups, 2).p));
    assert_true(isnan(anova_tukey(groups, 2, 0, 1).p));
    assert_true(isnan(anova_games_howell(groups, 2, 0, 1).p));
    assert_true(isnan(sample_effect(&groups[0], &groups[1]).value));
    assert_true(isnan(sample_matched(&groups[0], &groups[0], &groups[1], &groups[1]).contrast.p));
}

static void a_lopsided_interval_keeps_its_estimate(void **state)
{
    assert_string_equal(phrase_estimate((struct estimate){1.23, 0.81, 1.62}).text,
                        "1.23 (0.81 to 1.62)");
    assert_string_equal(phrase_estimate((struct estimate){0.52, 0.0047, 57}).text,
                        "0.52 (0.0047 to 57)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lopsided_interval_keeps_its_estimate),
        cmocka_unit_test(anova_and_pairs_match_the_reference),
        cmocka_unit_test(anova_matches_nist),
        cmocka_unit_test(studentized_range_matches_the_reference),
        cmocka_unit_test(mann_whitney_matches_the_reference),
        cmocka_unit_test(three_small_groups),
        cmocka_unit_test(the_range_of_two_is_students_t),
        cmocka_unit_test(matching_is_a_regression_on_group_and_covariate),
        cmocka_unit_test(four_builds_of_one_design_differ_in_most_tests),
        cmocka_unit_test(unequal_spreads_are_noticed),
        cmocka_unit_test(data_without_spread_give_no_p),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
