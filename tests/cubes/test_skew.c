// How closely two cubes start, with 40 ms of jitter, 2% stalls and clocks 3,000 ppm apart.
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "desk.h"

enum { TRIALS = 300 };

static const char *const bad_link = "{jitter: 40ms, stall_chance: 0.02, clock_error: 1500ppm}";

struct skews {
    size_t count;
    double start_s[TRIALS], end_s[TRIALS];
};

static void measure(struct skews *skews, struct desk *desk)
{
    if (!desk_run(desk)) {
        assert_int_equal(desk->error.kind, ERROR_RETRY);
        return;
    }
    double skew_s = desk_true_skew_s(desk);
    assert_true(fabs(skew_s - desk->run.skew_s) <= desk->run.skew_bound_s);
    skews->start_s[skews->count] = fabs(skew_s);
    skews->end_s[skews->count++] =
        fabs(desk_truth(desk, 1).gait_end_s - desk_truth(desk, 0).gait_end_s);
}

static double percentile_95_ms(double *values_s, size_t count)
{
    gsl_sort(values_s, 1, count);
    return gsl_stats_quantile_from_sorted_data(values_s, 1, count, 0.95) * 1e3;
}

static void judge(struct skews *skews)
{
    double start_ms = percentile_95_ms(skews->start_s, skews->count);
    double end_ms = percentile_95_ms(skews->end_s, skews->count);
    print_message("%zu gaits: 95th percentile of skew %.2f ms at the start, %.2f ms at the end\n",
                  skews->count, start_ms, end_ms);
    assert_between(skews->count, 0.99 * TRIALS, TRIALS);
    assert_between(start_ms, 0, 3);
}

static void the_first_gait_after_connecting(void **state)
{
    struct skews skews = {};
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct desk *desk = desk_new("{}", bad_link, seed);
        measure(&skews, desk);
        desk_free(desk);
    }
    judge(&skews);
}

// While the rates are still poorly known.
static void the_next_gaits_in_quick_succession(void **state)
{
    struct skews skews = {};
    for (uint64_t seed = 1; seed <= TRIALS / 4; seed++) {
        struct desk *desk = desk_new("{}", bad_link, seed);
        desk_run(desk);
        for (int i = 0; i < 4; i++) {
            loop_sleep(desk->loop, 10);
            measure(&skews, desk);
        }
        desk_free(desk);
    }
    judge(&skews);
}

// Three hours, so the cubes' 32-bit clocks wrap twice.
static void a_gait_every_36_seconds(void **state)
{
    struct skews skews = {};
    struct desk *desk = desk_new("{}", bad_link, 1);
    for (int i = 0; i < TRIALS; i++) {
        double next_s = desk_now(desk) + 36;
        measure(&skews, desk);
        desk_sleep_until(desk, next_s);
    }
    desk_free(desk);
    judge(&skews);
}

static void gaits_between_long_sleeps(void **state)
{
    struct skews skews = {};
    struct desk *desk = desk_new("{}", bad_link, 1);
    for (int i = 0; i < TRIALS; i++) {
        measure(&skews, desk);
        for (size_t k = 0; k < 2; k++)
            cube_sleep(desk->pair[k]);
        loop_sleep(desk->loop, i % 50 == 0 ? 3 * 3600 : 200);
    }
    desk_free(desk);
    judge(&skews);
}

static void a_cable_needs_no_more_time_than_a_radio(void **state)
{
    struct desk *desk = desk_new("{}", "{delay: 0, jitter: 0, stall_chance: 0}", 1);
    double from_s = desk_now(desk);
    assert_ok(desk_run(desk), desk->error);
    assert_between(desk->run.start_s - from_s, 15, 17);
    assert_near(desk_true_skew_s(desk), 0, 0.0001);
    desk_free(desk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_gait_after_connecting),
        cmocka_unit_test(the_next_gaits_in_quick_succession),
        cmocka_unit_test(a_gait_every_36_seconds),
        cmocka_unit_test(gaits_between_long_sleeps),
        cmocka_unit_test(a_cable_needs_no_more_time_than_a_radio),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
