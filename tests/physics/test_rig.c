#include "motherlab/rig/physics.h"
#include "support.h"

static const struct rig_values back = {2, {{"orientation", "back"}, {"offset", nullptr, 10}}};
static const struct rig_values down = {2, {{"orientation", "down"}, {"offset", nullptr, 10}}};
static const struct rig_values control = {
    3, {{"amplitude", nullptr, 30}, {"front_origin", nullptr, 108}, {"rear_origin", nullptr, 110}}};

static struct rig *open_rig(const struct rig_values *held)
{
    const struct rig_options options = {
        .seed = 3, .task = {{0.150, 0}, 2.5}, .costs = {900, 36}, .held = held, .held_build = 1};
    struct error error;
    struct rig *rig = rig_physics_open(&options, &error);

    assert_ok(rig, error);
    return rig;
}

static double fitness_of(struct rig *rig, int number)
{
    struct rig_trial_result result;
    struct error error;

    assert_ok(rig_trial(rig, &result, &(struct rig_trial){number, &back, &control}, &error), error);
    assert_near(result.seconds, 36, 0);
    assert_near(result.fitness,
                hypot(result.target_x_mm - result.end.x_mm, result.target_y_mm - result.end.y_mm),
                1e-9);
    return result.fitness;
}

static void only_another_body_costs_a_build(void **state)
{
    struct rig *rig = open_rig(nullptr);
    struct rig_build_result built;
    struct error error;

    assert_near(rig_quote(rig, &back).seconds, 900, 0);
    assert_ok(rig_build(rig, &built, &(struct rig_build){1, &back}, &error), error);
    assert_near(built.seconds, 900, 0);
    assert_int_equal(rig_quote(rig, &back).access, RIG_IN_ARENA);
    assert_int_equal(rig_quote(rig, &down).access, RIG_NEEDS_BUILD);
    rig_close(rig);
}

static void a_resumed_rig_repeats_a_trial_exactly(void **state)
{
    struct rig *unbroken = open_rig(&back);
    struct rig *resumed = open_rig(&back);
    const double first = fitness_of(unbroken, 1);
    const double second = fitness_of(unbroken, 2);

    assert_true(first != second);
    assert_between(second, 85, 120);
    assert_near(fitness_of(resumed, 2), second, 0);
    rig_close(unbroken);
    rig_close(resumed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_another_body_costs_a_build),
        cmocka_unit_test(a_resumed_rig_repeats_a_trial_exactly),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
