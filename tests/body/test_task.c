#include "motherlab/body/path.h"
#include "support.h"

static void each_fitness_is_measured_from_the_observed_start(void **state)
{
    const struct ground_pose start = {1, 2, radians(90)};
    const struct ground_pose end = {1.03, 2.11, radians(-170)};
    const double expected[FITNESS_KINDS] = {50, 100, hypot(30, 110), 100};

    for (enum fitness_kind kind = 0; kind <= FITNESS_TURN; kind++) {
        const struct task task = {{0.150, 0}, 2.5, kind};
        const double worse = fitness_is_maximized(kind) ? -1 : 1;
        assert_near(task_fitness(&task, start, end), expected[kind], 1e-9);
        assert_true(worse * (task_failure_fitness(&task) - expected[kind]) > 0);
    }
}

static void a_target_to_the_left_turns_with_the_child(void **state)
{
    const struct task task = {{0, 0.1}, 2.5, FITNESS_DISTANCE};
    const struct ground_point target = task_target(&task, (struct ground_pose){0, 0, radians(90)});

    assert_near(target.x, -0.1, 1e-12);
    assert_near(target.y, 0, 1e-12);
}

static void the_default_task_fails_at_300(void **state)
{
    assert_near(task_failure_fitness(&(struct task){{0.150, 0}, 2.5, FITNESS_DISTANCE}), 300, 1e-9);
}

static void a_dogleg_is_less_efficient_than_a_line(void **state)
{
    const struct ground_point north = {1, 11};
    struct path path = path_begin((struct ground_point){1, 1});

    assert_near(path_efficiency(&path), 0, 0);
    assert_near(path_effectiveness(&path, north), 0, 0);
    path_extend(&path, (struct ground_point){1, 5});
    assert_near(path_efficiency(&path), 1, 1e-12);
    assert_near(path_effectiveness(&path, north), 1, 1e-12);
    path_extend(&path, (struct ground_point){4, 5});
    assert_near(path_efficiency(&path), 5.0 / 7, 1e-12);
    assert_near(path_effectiveness(&path, north), 4.0 / 7, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fitness_is_measured_from_the_observed_start),
        cmocka_unit_test(a_target_to_the_left_turns_with_the_child),
        cmocka_unit_test(the_default_task_fails_at_300),
        cmocka_unit_test(a_dogleg_is_less_efficient_than_a_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
