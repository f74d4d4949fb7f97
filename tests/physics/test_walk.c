#include <gsl/gsl_statistics.h>
#include <pthread.h>

#include "motherlab/base/random.h"
#include "motherlab/body/parameters.h"
#include "motherlab/physics/engine.h"
#include "motherlab/physics/walk.h"
#include "support.h"

struct attempt {
    struct child_values design;
    uint64_t seed;
    double noise;
    double dx_mm, dy_mm;
};

static struct child_values design_of(enum orientation orientation, double offset_mm,
                                     double front_deg, double rear_deg)
{
    struct child_values values = child_values_default();
    values.of[CHILD_ORIENTATION] = orientation;
    values.of[CHILD_OFFSET] = offset_mm;
    values.of[CHILD_AMPLITUDE] = 30;
    values.of[CHILD_FRONT_ORIGIN] = front_deg;
    values.of[CHILD_REAR_ORIGIN] = rear_deg;
    return values;
}

static void *try_design(void *context)
{
    struct attempt *attempt = context;
    struct error error;
    struct walk walk;
    gsl_rng *random = random_stream(attempt->seed, "test", 0);
    const struct trial_noise noise = trial_noise_draw(random, attempt->noise);
    const struct gait gait = child_gait(&attempt->design);
    struct walker *walker = walker_for_child(child_morphology(&attempt->design), &error);

    attempt->dx_mm = attempt->dy_mm = NAN;
    if (walker && walk_run(&walk, walker, &gait, 2.5, &noise, &error) && !walk.tipped) {
        attempt->dx_mm = 1000 * (walk.poses[WALK_POSES - 1].x - walk.poses[0].x);
        attempt->dy_mm = 1000 * (walk.poses[WALK_POSES - 1].y - walk.poses[0].y);
    }
    walker_free(walker);
    gsl_rng_free(random);
    return nullptr;
}

// The same child in the Open Dynamics Engine 0.16.2 gains 49 mm on a target ahead with the first
// design, and goes 130 mm to the right with the second. Engines agree least on such fast designs.
static void the_best_known_designs_walk_as_in_another_engine(void **state)
{
    struct attempt ahead = {design_of(ORIENTATION_BACK, 10, 108, 110)};
    struct attempt right = {design_of(ORIENTATION_DOWN, 20, 108, 78)};

    try_design(&ahead);
    try_design(&right);
    assert_near(150 - hypot(150 - ahead.dx_mm, ahead.dy_mm), 49, 15);
    assert_near(right.dy_mm, -130, 45);
}

static void a_child_that_does_not_swing_stays_put(void **state)
{
    for (enum orientation orientation = 0; orientation <= ORIENTATION_DOWN; orientation++) {
        struct attempt still = {design_of(orientation, 30, 110, 70)};
        still.design.of[CHILD_AMPLITUDE] = 0;
        try_design(&still);
        assert_between(hypot(still.dx_mm, still.dy_mm), 0, 0.2);
    }
}

static void trials_scatter_by_millimetres(void **state)
{
    enum { TRIALS = 12 };
    double x[TRIALS];
    double y[TRIALS];

    for (int i = 0; i < TRIALS; i++) {
        struct attempt attempt = {design_of(ORIENTATION_BACK, 10, 108, 110), (uint64_t)i, 1};
        try_design(&attempt);
        x[i] = attempt.dx_mm;
        y[i] = attempt.dy_mm;
    }
    assert_between(hypot(gsl_stats_sd(x, 1, TRIALS), gsl_stats_sd(y, 1, TRIALS)), 0.7, 8);
}

static void two_threads_get_the_same_walk_from_one_seed(void **state)
{
    struct attempt first = {design_of(ORIENTATION_DOWN, 5, 80, 96), 7, 1};
    struct attempt second = first;
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, nullptr, try_design, &first), 0);
    try_design(&second);
    pthread_join(thread, nullptr);
    assert_near(first.dx_mm, second.dx_mm, 0);
    assert_near(first.dy_mm, second.dy_mm, 0);
}

static void a_limp_plate_lets_the_child_down(void **state)
{
    struct error error;
    struct walker *walker = walker_for_child((struct morphology){ORIENTATION_RIGHT, 0}, &error);
    const double turned[CHILD_CUBES] = {radians(8), 0};

    walker_place(walker, transform_translation(0, 0, 0.035), turned, WALKER_FRICTION);
    for (int i = 0; i < 250; i++)
        assert_true(walker_step(walker, WALKER_STEP_S));
    assert_true(walker_at_rest(walker));
    assert_between(degrees(walker_plate_angle(walker, 0)), 6, 8.5);

    walker_drive(walker, 0, NAN);
    assert_false(walker_at_rest(walker));
    for (int i = 0; i < 1000; i++)
        assert_true(walker_step(walker, WALKER_STEP_S));
    assert_between(degrees(walker_plate_angle(walker, 0)), -1, 3);
    walker_free(walker);
}

static void mujoco_fails_without_leaving_a_log_file(void **state)
{
    struct engine engine;
    struct error error;

    assert_false(engine_open(&engine, "<mujoco><nonsense/></mujoco>", &error));
    assert_contains(error.text, "nonsense");
    assert_ok(engine_open(&engine,
                          "<mujoco><worldbody><body><freejoint/><geom size='1'/></body>"
                          "</worldbody></mujoco>",
                          &error),
              error);
    engine.data->qvel[0] = NAN;
    assert_false(engine_step(&engine));
    assert_false(g_file_test("MUJOCO_LOG.TXT", G_FILE_TEST_EXISTS));
    engine_close(&engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_known_designs_walk_as_in_another_engine),
        cmocka_unit_test(a_child_that_does_not_swing_stays_put),
        cmocka_unit_test(trials_scatter_by_millimetres),
        cmocka_unit_test(two_threads_get_the_same_walk_from_one_seed),
        cmocka_unit_test(a_limp_plate_lets_the_child_down),
        cmocka_unit_test(mujoco_fails_without_leaving_a_log_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
