// The lab's ordinary work, on a twin without faults.
#include "night.h"

static void each_orientation_is_built_tried_shelved_and_fetched(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    for (int round = 0; round < 2; round++)
        for (int way = 0; way < ORIENTATIONS; way++) {
            night_choose(night, orientation_names[way], 15 * way);
            assert_int_equal(rig_quote(night->rig, &night->body).access,
                             round == 0 ? RIG_NEEDS_BUILD : RIG_ON_SHELF);
            assert_ok(night_build(night, false), night->error);
            assert_int_equal(rig_quote(night->rig, &night->body).access, RIG_IN_ARENA);
            assert_ok(night_trial(night) && night_trial(night), night->error);
            assert_true_score(night);
        }
    assert_int_equal(night_count(night, "joint"), ORIENTATIONS);
    assert_string_equal(night->notes->str, "");
    night_end(night);
}

static void an_empty_tray_is_a_chore_and_existing_bodies_stay_available(void **state)
{
    struct night *night = NIGHT("cubes.count=2");
    assert_ok(night_score(night), night->error);
    assert_false(rig_quote(night->rig, &night->body).can_build_fresh);

    night_choose(night, "right", 0);
    assert_int_equal(rig_quote(night->rig, &night->body).access, RIG_UNAVAILABLE);
    assert_false(night_build(night, false));
    assert_int_equal(night->error.kind, ERROR_PERSON);
    assert_contains(night->error.text, "setup stock");
    json_auto_t *chores = rig_chores(night->rig);
    assert_contains(json_string_value(json_array_get(chores, 0)), "Split child 1 (cubes 1 and 2");

    night_restart(night);
    assert_int_equal(lab_chore(night->rig), CHORE_RESTOCK);
    assert_ok(rig_answer(night->rig, "done", &night->error), night->error);
    assert_ok(night_score(night), night->error);
    assert_string_equal(night->result.child, "child 2");
    night_end(night);
}

static void a_repeated_order_gets_its_child_and_a_fresh_one_another(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    assert_ok(night_build(night, true), night->error);
    night->builds = 0;
    night_restart(night);
    assert_ok(night_build(night, true), night->error);
    assert_int_equal(night_count(night, "joint"), 1);
    assert_ok(night_build(night, true) && night_trial(night), night->error);
    assert_string_equal(night->result.front.name, "cube 3");
    night_end(night);
}

static void a_followed_walk_has_a_path(void **state)
{
    struct night *night = NIGHT("cameras.record_paths=true");
    assert_ok(night_score(night), night->error);
    assert_between((double)night->result.path_count, 30, RIG_MAX_PATH);
    assert_near(night->result.path[night->result.path_count - 1].x_mm, night->result.end.x_mm,
                1e-9);
    assert_true_score(night);
    night_end(night);
}

static void a_child_that_leaves_the_arena_is_halted_and_brought_back(void **state)
{
    struct night *night = NIGHT("cell.arena.half_size=100mm");
    night->options.task.duration_s = 20;
    night_restart(night);
    night_choose(night, "down", 30);
    for (int i = 0; i < 2; i++) {
        assert_ok(night_score(night), night->error);
        assert_true(night->result.design_failure);
        assert_string_equal(night->result.reason, "left the arena");
        assert_between(fmax(fabs(night->result.end.x_mm), fabs(night->result.end.y_mm)), 85, 140);
    }
    assert_int_equal(night->faults, 0);
    night_end(night);
}

// With its rear plate to the right, a child looks the same from both ends.
static void a_symmetric_child_is_never_run_backwards(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    night->options.task.duration_s = 11;
    night_restart(night);
    night_choose(night, "right", 0);
    night->gait.items[1].number = 70;
    double most_deg = 0;
    for (int i = 0; i < 3; i++) {
        assert_ok(night_score(night), night->error);
        assert_true_score(night);
        most_deg = fmax(most_deg, fabs(night->result.end.heading_deg));
        night_restart(night);
    }
    assert_between(most_deg, 100, 180);
    night_end(night);
}

static void the_probe_moves_nothing_and_wants_every_safeguard(void **state)
{
    struct night *night = NIGHT("safeguards.smoke_interlock=false");
    json_auto_t *findings = json_array();
    assert_false(rig_probe(night->rig, findings, &night->error));
    assert_contains(night->error.text, "safeguards.smoke_interlock");
    assert_false(night_build(night, false));
    assert_contains(night->error.text, "safeguards.smoke_interlock");
    night_end(night);

    night = NIGHT("cubes.battery.capacity=500mAh");
    assert_ok(rig_probe(night->rig, findings, &night->error), night->error);
    assert_int_equal(json_array_size(findings), 4);
    const struct rig_forecast forecast = rig_forecast(night->rig);
    assert_near(forecast.builds, 3, 0);
    assert_between(forecast.battery_s / 3600, 4, 9);
    night_end(night);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_orientation_is_built_tried_shelved_and_fetched),
        cmocka_unit_test(an_empty_tray_is_a_chore_and_existing_bodies_stay_available),
        cmocka_unit_test(a_repeated_order_gets_its_child_and_a_fresh_one_another),
        cmocka_unit_test(a_followed_walk_has_a_path),
        cmocka_unit_test(a_child_that_leaves_the_arena_is_halted_and_brought_back),
        cmocka_unit_test(a_symmetric_child_is_never_run_backwards),
        cmocka_unit_test(the_probe_moves_nothing_and_wants_every_safeguard),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
