// Each remedy of docs/faults.md, against the twin's fault.
#include "lab/room.h"
#include "night.h"

static struct night *night_with(const char *faults)
{
    g_autofree char *change = g_strconcat("twin.faults=[", faults, "]", nullptr);
    return NIGHT(change);
}

static void score_until(struct night *night, double until_s)
{
    do
        assert_ok(night_score(night), night->error);
    while (loop_now(night->rig->loop) < until_s);
}

// The fault strikes during the build, and again among the trials.
static void passes_by_itself(void **state)
{
    g_autofree char *faults = g_strdup_printf("{kind: %s, at: 30s}, {kind: %s, at: 260s}",
                                              (const char *)*state, (const char *)*state);
    struct night *night = night_with(faults);
    score_until(night, 340);
    assert_ok(night_score(night), night->error);
    assert_true_score(night);
    assert_in_range(night_count(night, "fault"), 1, 2);
    assert_int_equal(night_count(night, "chore"), 0);
    night_end(night);
}

static void waits_for_a_person(void **state)
{
    g_autofree char *faults = g_strdup_printf("{kind: %s, at: 260s}", (const char *)*state);
    struct night *night = night_with(faults);
    while (night_score(night))
        assert_between(loop_now(night->rig->loop), 0, 400);
    assert_int_equal(night->error.kind, ERROR_PERSON);
    assert_int_equal(lab_chore(night->rig), CHORE_ARM);
    assert_ok(rig_park(night->rig, &night->error), night->error);

    const int walks = night_count(night, "walk");
    night_restart(night);
    assert_false(night_score(night));
    assert_int_equal(lab_chore(night->rig), CHORE_ARM);
    assert_in_range(night_count(night, "walk"), walks, walks + 1);

    assert_ok(rig_answer(night->rig, "cleared", &night->error), night->error);
    assert_ok(night_score(night), night->error);
    assert_true_score(night);
    night_end(night);
}

static void a_joint_that_gives_way_costs_its_two_cubes(void **state)
{
    for (int way = 0; way < ORIENTATIONS; way++) {
        struct night *night = night_with("{kind: bad_joint, at: 0s}");
        night_choose(night, orientation_names[way], 10);
        assert_ok(night_score(night), night->error);
        assert_contains(night->notes->str, "gave way in the lift test");
        assert_string_equal(night->result.front.name, "cube 3");
        assert_int_equal(stock_find_cube(lab_stock(night->rig), 2)->place, PLACE_TRAY);
        night_end(night);
    }
}

static void a_crooked_child_is_shelved_and_never_tried(void **state)
{
    struct night *night = night_with("{kind: crooked_joint, at: 0s}");
    assert_ok(night_score(night), night->error);
    assert_contains(night->notes->str, "off the design");
    assert_string_equal(night->result.child, "child 2");
    assert_int_equal(stock_find_child(lab_stock(night->rig), 1)->place, PLACE_SHELF);
    night_end(night);
}

static void a_joint_that_has_moved_is_not_scored(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    assert_ok(night_score(night), night->error);
    stock_find_child(lab_stock(night->rig), 1)->front_from_rear.t.x += 0.002;
    assert_ok(night_score(night), night->error);
    assert_contains(night->notes->str, "its joint has come loose");
    assert_string_equal(night->result.child, "child 2");
    night_end(night);
}

static void a_fallen_child_is_put_aside(void **state)
{
    for (int i = 0; i < 2 * ORIENTATIONS; i++) {
        struct night *night = night_with("{kind: tipped_child, at: 260s}");
        night_choose(night, orientation_names[i / 2], i % 2 ? 30 : 0);
        score_until(night, 340);
        assert_contains(night->notes->str, "fell over");
        assert_string_equal(night->result.child, "child 2");
        night_end(night);
    }
}

static void building_stops_after_bad_joints_in_a_row(void **state)
{
    struct night *night =
        NIGHT("twin.faults=[{kind: crooked_joint, every: 5s}]", "recovery.bad_builds=2");
    assert_false(night_score(night));
    assert_int_equal(lab_chore(night->rig), CHORE_REPAIR);
    assert_contains(night->error.text, "2 builds in a row failed");
    assert_int_equal(night_count(night, "joint"), 2);
    night_end(night);
}

static void a_heater_that_does_not_rise_is_switched_off(void **state)
{
    struct night *night = NIGHT("twin.glue.warm_up=10min", "glue.warm_up_limit=1min");
    assert_false(night_score(night));
    assert_contains(night->error.text, "did not reach its temperature");
    json_auto_t *switches = night_truth(night, "glue_gun");
    assert_int_equal(json_array_size(switches), 2);
    assert_true(json_is_false(json_object_get(json_array_get(switches, 1), "heater")));
    assert_int_equal(night_count(night, "bead"), 0);
    night_end(night);
}

static void glue_that_stays_hot_calls_a_person(void **state)
{
    struct night *night = NIGHT("twin.glue.warm_up=5min", "glue.warm_up=7min");
    assert_ok(night_build(night, true), night->error);
    assert_ok(rig_park(night->rig, &night->error), night->error);

    // The twin shares these settings, and leaves the input high while it has no pin to drive.
    struct arm_pins *pins = (struct arm_pins *)&lab_of(night->rig)->settings->arm.pins;
    const enum arm_pin pin = pins->glue_ready;
    pins->glue_ready = ARM_PIN_NONE;
    loop_sleep(night->rig->loop, 3700);
    pins->glue_ready = pin;

    assert_false(night_trial(night));
    assert_int_equal(night->error.kind, ERROR_PERSON);
    assert_contains(night->error.text, "reads as hot with its heater long off");
    night_restart(night);
    assert_false(night_build(night, true));
    assert_int_equal(lab_chore(night->rig), CHORE_REPAIR);
    assert_int_equal(night_count(night, "bead"), 1);

    assert_ok(rig_answer(night->rig, "mended", &night->error), night->error);
    assert_ok(night_build(night, true), night->error);
    night_end(night);
}

static void nothing_moves_while_the_arena_holds_what_it_should_not(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    assert_ok(night_build(night, false), night->error);
    const int switches = night_count(night, "glue_gun");
    // The person says that the tray is full again, and has left the child where it was.
    assert_ok(lab_restock(night->rig, &night->error), night->error);
    assert_false(night_build(night, false));
    assert_int_equal(lab_chore(night->rig), CHORE_CLEAR);
    assert_contains(night->error.text, "should be empty");
    assert_int_equal(night_count(night, "glue_gun"), switches);
    night_end(night);
}

static void a_misplaced_tray_ends_in_one_request(void **state)
{
    struct night *night = NIGHT("twin.displace.tray=[0mm, 0mm, -45mm]");
    assert_false(night_score(night));
    assert_int_equal(lab_chore(night->rig), CHORE_REPAIR);
    assert_contains(night->error.text, "miss one thing after another");
    night_free(night);
}

static void a_child_that_stays_hidden_ends_in_a_request_with_a_photograph(void **state)
{
    struct night *night = NIGHT("twin.faults=[{kind: hidden_marker, at: 260s, lasts: 6min}]",
                                "recovery.sight_patience=4min");
    while (night_score(night))
        assert_between(loop_now(night->rig->loop), 0, 400);
    assert_int_equal(lab_chore(night->rig), CHORE_CLEAR);
    g_autoptr(GBytes) photo = rig_photo(night->rig);
    assert_non_null(photo);
    assert_ok(rig_answer(night->rig, "", &night->error), night->error);
    assert_ok(night_score(night), night->error);
    assert_string_equal(night->result.child, "child 2");
    night_end(night);
}

static void a_dead_cube_retires_its_child(void **state)
{
    struct night *night = night_with("{kind: flat_battery, at: 260s}");
    score_until(night, 340);
    assert_string_equal(night->result.child, "child 2");
    assert_int_equal(stock_find_child(lab_stock(night->rig), 1)->place, PLACE_SHELF);
    night_end(night);
}

static void cubes_in_each_others_slots_are_found_out(void **state)
{
    // The twin stands cubes in the order of the file, and the lab goes by its stock.
    for (int way = 0; way < ORIENTATIONS; way++)
        for (int wrong = 0; wrong < 2; wrong++) {
            struct night *night = NIGHT("twin.noise=1");
            const struct stock *stock = lab_stock(night->rig);
            stock_cube_at(stock, (size_t)wrong)->slot = 5;
            stock_cube_at(stock, 5)->slot = wrong;
            night_choose(night, orientation_names[way], 10);
            assert_false(night_build(night, false));
            assert_contains(night->error.text, "were they in their own slots?");
            night_end(night);
        }
}

static void stops_do_not_prolong_a_bond(void **state)
{
    struct night *night = NIGHT("glue.bond=10min", "twin.faults=[{kind: safeguard_stop, at: 4min}, "
                                                   "{kind: safeguard_stop, at: 8min}]");
    assert_ok(night_score(night), night->error);
    assert_in_range(night->faults, 2, 8);
    assert_between(loop_now(night->rig->loop), 600, 800);
    night_end(night);
}

static void a_trial_that_someone_walked_into_is_not_scored(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    assert_ok(night_score(night), night->error);
    g_autofree char *visit = g_strdup_printf("{kind: safeguard_stop, at: %.1fs, lasts: 500ms}",
                                             loop_now(night->rig->loop) - 2);
    night_end(night);

    night = night_with(visit);
    assert_ok(night_build(night, false), night->error);
    assert_false(night_trial(night));
    assert_contains(night->error.text, "guard was opened");
    assert_ok(night_score(night), night->error);
    assert_true_score(night);
    night_end(night);
}

static void request_stop(void *context)
{
    stop_request(context);
}

static void a_stop_at_any_time_of_a_build_parks_and_resumes(void **state)
{
    for (int at_s = 5; at_s < 130; at_s += 12) {
        struct night *night = NIGHT("twin.noise=1");
        struct stop *stop = stop_new();
        night->options.stop = stop;
        night_restart(night);
        night_choose(night, "down", 5);
        struct loop_timer *timer = loop_timer_new(night->rig->loop, request_stop, stop);
        loop_timer_set(timer, loop_now(night->rig->loop) + at_s);
        while (night_score(night))
            continue;
        assert_int_equal(night->error.kind, ERROR_INTERRUPTED);
        loop_timer_free(timer);
        assert_ok(rig_park(night->rig, &night->error), night->error);
        json_auto_t *status = rig_status(night->rig);
        g_autofree char *text = json_dumps(status, 0);
        assert_contains(text, "heater off");

        night->options.stop = nullptr;
        night_restart(night);
        stop_free(stop);
        assert_ok(night_score(night), night->error);
        assert_string_equal(night->result.child, "child 1");
        assert_string_equal(night->result.front.name, "cube 1");
        night_end(night);
    }
}

#define WITH(test, kind) {kind, test, .initial_state = (kind)}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        WITH(passes_by_itself, "missed_grasp"),
        WITH(passes_by_itself, "slip"),
        WITH(passes_by_itself, "dropped_child"),
        WITH(passes_by_itself, "hidden_marker"),
        WITH(passes_by_itself, "lights_out"),
        WITH(passes_by_itself, "lost_camera"),
        WITH(passes_by_itself, "lost_link"),
        WITH(passes_by_itself, "silent_link"),
        WITH(passes_by_itself, "brown_out"),
        WITH(passes_by_itself, "lost_arm_link"),
        WITH(passes_by_itself, "program_error"),
        WITH(passes_by_itself, "safeguard_stop"),
        WITH(waits_for_a_person, "protective_stop"),
        WITH(waits_for_a_person, "emergency_stop"),
        WITH(waits_for_a_person, "controller_restart"),
        cmocka_unit_test(a_joint_that_gives_way_costs_its_two_cubes),
        cmocka_unit_test(a_crooked_child_is_shelved_and_never_tried),
        cmocka_unit_test(a_joint_that_has_moved_is_not_scored),
        cmocka_unit_test(a_fallen_child_is_put_aside),
        cmocka_unit_test(building_stops_after_bad_joints_in_a_row),
        cmocka_unit_test(a_heater_that_does_not_rise_is_switched_off),
        cmocka_unit_test(glue_that_stays_hot_calls_a_person),
        cmocka_unit_test(nothing_moves_while_the_arena_holds_what_it_should_not),
        cmocka_unit_test(a_misplaced_tray_ends_in_one_request),
        cmocka_unit_test(a_child_that_stays_hidden_ends_in_a_request_with_a_photograph),
        cmocka_unit_test(a_dead_cube_retires_its_child),
        cmocka_unit_test(cubes_in_each_others_slots_are_found_out),
        cmocka_unit_test(stops_do_not_prolong_a_bond),
        cmocka_unit_test(a_trial_that_someone_walked_into_is_not_scored),
        cmocka_unit_test(a_stop_at_any_time_of_a_build_parks_and_resumes),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
