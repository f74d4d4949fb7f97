// What the arm does when nothing is wrong with the controller.
#include "fixture.h"

static const struct arm_move usual = {};

static void assert_at(struct fixture *f, struct transform target)
{
    struct arm_state state;
    assert_ok(arm_read(&state, f->arm, &f->error), f->error);
    assert_near(pose_distance(fixture_tool(f), target), 0, 1e-5);
    assert_near(pose_distance(state.base_from_tool, target), 0, 1e-5);
    assert_false(state.moving);
}

static void pick_and_place(struct fixture *f)
{
    const struct transform above = tool_down(0.3, -0.4, 0.2, 30);
    const struct transform cube = tool_down(0.3, -0.4, 0.03, 30);
    assert_ok(arm_move_to(f->arm, above, usual, &f->error), f->error);
    assert_at(f, above);
    assert_ok(arm_move_linear(f->arm, cube, usual, &f->error), f->error);
    assert_at(f, cube);
    assert_ok(arm_grip(f->arm, cube_load(), &f->error), f->error);
    assert_ok(arm_move_linear(f->arm, above, usual, &f->error), f->error);
    assert_near(controller_truth(f->controller).payload_kg, 1.05, 1e-6);
    assert_ok(arm_release(f->arm, &f->error), f->error);
    assert_ok(arm_move_to(f->arm, fixture_home(f), usual, &f->error), f->error);

    const struct controller_truth truth = controller_truth(f->controller);
    assert_near(joints_distance(truth.joints, f->settings.home), 0, 1e-6);
    assert_near(truth.payload_kg, 0.9, 1e-6);
    assert_int_equal(truth.programs, 1);
    assert_int_equal(truth.moves, 4);
    assert_false(truth.stopped);
}

static void picks_and_places(void **state)
{
    pick_and_place(*state);
}

static void reading_and_probing_upload_nothing(void **state)
{
    struct fixture *f = *state;
    struct arm_state now;
    assert_ok(arm_read(&now, f->arm, &f->error), f->error);
    assert_ok(arm_probe(f->arm, &f->error), f->error);
    assert_near(pose_distance(now.base_from_tool, fixture_tool(f)), 0, 1e-7);
    assert_true(now.can_move && !now.nominal);
    assert_int_equal(controller_truth(f->controller).programs, 0);
}

static void a_bead_opens_the_valve_for_the_move_alone(void **state)
{
    struct fixture *f = *state;
    assert_ok(arm_move_to(f->arm, tool_down(0.5, 0, 0.2, 0), usual, &f->error), f->error);
    const struct arm_move slow = {.speed = 0.02};
    assert_ok(arm_lay_bead(f->arm, tool_down(0.54, 0, 0.2, 0), slow, &f->error), f->error);
    assert_near(f->valve_shut_s - f->valve_opened_s, 2.02, 0.02);
    assert_fails(f, arm_lay_bead(f->arm, tool_down(0.3, 0, 0.2, 0), slow, &f->error), ERROR_STOP,
                 "valve_limit");
    assert_int_equal(controller_truth(f->controller).moves, 2);
}

static void the_heater_lease_lapses(void **state)
{
    struct fixture *f = *state;
    assert_ok(arm_heat(f->arm, 20, &f->error), f->error);
    assert_ok(arm_wait(f->arm, 15, &f->error), f->error);
    assert_ok(arm_heat(f->arm, 20, &f->error), f->error);
    const double renewed_s = loop_now(f->loop);
    assert_int_equal(f->outputs, HEATER);
    assert_ok(arm_wait(f->arm, 30, &f->error), f->error);
    assert_near(f->heater_off_s - renewed_s, 20, 0.2);

    assert_ok(arm_heat(f->arm, 20, &f->error), f->error);
    arm_rest(f->arm);
    assert_int_equal(f->outputs, 0);
    assert_false(controller_truth(f->controller).program_running);
}

static void a_guarded_move_stops_at_the_force(void **state)
{
    struct fixture *f = *state;
    const struct arm_move slow = {.speed = 0.01};
    bool touched = true;
    f->floor_height = 0.1;
    assert_ok(arm_move_to(f->arm, tool_down(0.5, 0, 0.12, 0), usual, &f->error), f->error);
    assert_ok(
        arm_move_until_force(&touched, f->arm, tool_down(0.5, 0, 0.11, 0), 30, slow, &f->error),
        f->error);
    assert_false(touched);
    assert_ok(
        arm_move_until_force(&touched, f->arm, tool_down(0.5, 0, 0.05, 0), 30, slow, &f->error),
        f->error);
    assert_true(touched);
    assert_between(fixture_tool(f).t.z, 0.0981, 0.0985);
    assert_ok(arm_move_linear(f->arm, tool_down(0.5, 0, 0.12, 0), usual, &f->error), f->error);
    assert_int_equal(controller_truth(f->controller).programs, 1);
}

// Makes the force 100 N wrong in every seventh control cycle.
struct glitches {
    struct fixture *fixture;
    struct loop_timer *timer;
    int cycle;
};

static void glitch(void *context)
{
    struct glitches *glitches = context;
    struct fixture *f = glitches->fixture;
    f->force_error_n = glitches->cycle++ % 7 == 0 ? -100 : 0;
    fixture_feel(f);
    loop_timer_set(glitches->timer, loop_now(f->loop) + arm_cycle_ms(f->settings.model) * 1e-3);
}

static void stray_force_samples_neither_end_a_guarded_move_nor_prolong_it(void **state)
{
    struct fixture *f = *state;
    const struct arm_move slow = {.speed = 0.01};
    f->floor_height = 0.1;
    // At each phase, so that one falls on the samples from before the move.
    for (int phase = 0; phase < 7; phase++) {
        assert_ok(arm_move_to(f->arm, tool_down(0.5, 0, 0.102, 0), usual, &f->error), f->error);
        struct glitches glitches = {f, .cycle = phase};
        glitches.timer = loop_timer_new(f->loop, glitch, &glitches);
        loop_timer_set(glitches.timer, loop_now(f->loop) + 0.0007); // between two cycles
        bool touched = false;
        assert_ok(
            arm_move_until_force(&touched, f->arm, tool_down(0.5, 0, 0.05, 0), 30, slow, &f->error),
            f->error);
        loop_timer_free(glitches.timer);
        assert_true(touched);
        assert_between(fixture_tool(f).t.z, 0.098, 0.0985);
    }
}

static void the_sensor_confirms_each_grasp(void **state)
{
    struct fixture *f = *state;
    f->jaws_find_nothing = true;
    assert_fails(f, arm_grip(f->arm, cube_load(), &f->error), ERROR_RETRY, "closed on nothing");
    assert_ok(arm_release(f->arm, &f->error), f->error);
    f->jaws_find_nothing = false;
    assert_ok(arm_grip(f->arm, cube_load(), &f->error), f->error);
    controller_set_input(f->controller, ARM_PIN_TOOL_0, false);
    assert_fails(f, arm_move_to(f->arm, tool_down(0.5, 0, 0.2, 0), usual, &f->error), ERROR_RETRY,
                 "lost its load");
    f->jaws_stick = true;
    assert_fails(f, arm_release(f->arm, &f->error), ERROR_RETRY, "did not let go");
}

static void refused_and_empty_moves_are_never_sent(void **state)
{
    struct fixture *f = *state;
    assert_fails(f, arm_move_linear(f->arm, tool_down(0.5, 0.1, 0.005, 0), usual, &f->error),
                 ERROR_STOP, "the tool would hit the table");
    assert_fails(f, arm_move_to(f->arm, tool_down(NAN, 0, 0.2, 0), usual, &f->error), ERROR_STOP,
                 "refuses");
    assert_ok(arm_move_linear(f->arm, fixture_tool(f), usual, &f->error), f->error);
    assert_ok(arm_move_to(f->arm, fixture_tool(f), usual, &f->error), f->error);
    arm_set_load(f->arm, (struct arm_load){.tool_from_box = transform_identity(), .mass_kg = 4.5});
    assert_fails(f, arm_move_to(f->arm, tool_down(0.5, 0, 0.2, 0), usual, &f->error), ERROR_STOP,
                 "5 kg");
    assert_int_equal(controller_truth(f->controller).moves, 0);
}

static void a_move_to_a_pose_unwinds_wrist_3(void **state)
{
    struct fixture *f = *state;
    for (int yaw_deg = 0; yaw_deg <= 300; yaw_deg += 100)
        assert_ok(arm_move_linear(f->arm, tool_down(0.5, 0.1, 0.25, yaw_deg), usual, &f->error),
                  f->error);
    assert_fails(f, arm_move_linear(f->arm, tool_down(0.5, 0.1, 0.25, 400), usual, &f->error),
                 ERROR_STOP, "wrist 3 would pass its limit");
    assert_ok(arm_move_to(f->arm, fixture_tool(f), usual, &f->error), f->error);
    assert_between(controller_truth(f->controller).joints.q[JOINT_WRIST_3], -M_PI, M_PI);
}

static bool approve_beads(void *context, const char *step, struct error *error)
{
    ++*(int *)context;
    return strstr(step, "dry bead") || error_set(error, ERROR_INTERRUPTED, "declined: %s", step);
}

static void a_first_run_is_slow_dry_and_stepwise(void **state)
{
    struct fixture *f = *state;
    int asked = 0;
    struct transform target = fixture_tool(f);
    target.t.z -= 0.1;
    arm_set_caution(f->arm, (struct arm_caution){0.1, true, approve_beads, &asked});
    assert_ok(arm_heat(f->arm, 60, &f->error), f->error);
    assert_ok(arm_lay_bead(f->arm, target, usual, &f->error), f->error);
    assert_between(loop_now(f->loop), 4.2, 5.5);
    assert_fails(f, arm_grip(f->arm, cube_load(), &f->error), ERROR_INTERRUPTED, "close the jaws");
    assert_int_equal(asked, 2);
    assert_true(f->outputs == 0 && f->valve_opened_s == 0);
}

static void a_new_daemon_finds_the_load_still_held(void **state)
{
    struct fixture *f = *state;
    struct arm_state now;
    assert_ok(arm_grip(f->arm, cube_load(), &f->error), f->error);
    assert_ok(arm_move_to(f->arm, tool_down(0.5, 0, 0.2, 0), usual, &f->error), f->error);
    fixture_restart_daemon(f);
    assert_ok(arm_wait(f->arm, 2, &f->error), f->error);
    assert_ok(arm_read(&now, f->arm, &f->error), f->error);
    assert_true(now.holding && f->outputs & GRIPPER);
    assert_int_equal(controller_truth(f->controller).moves, 1);
}

static void works_on_every_generation_of_software([[maybe_unused]] void **state)
{
    static const char *const cases[][2] = {
        {"model: ur5", "software: 3.3.4"}, // RTDE version 1, and the lower registers only
        {"model: ur5", "software: 3.9.0"},
        {"registers: lower, rate: 125Hz", ""},
        {"model: ur5e", "software: 5.0.0"},
        {"model: ur5e, tool: {voltage: 24V}, pins: {valve: configurable_3, heater: tool_1}",
         "software: 5.24"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct fixture *f = fixture_new(cases[i][0], cases[i][1]);
        pick_and_place(f);
        fixture_free(f);
    }
}

static void old_software_gives_a_true_pose_only_under_our_program([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("", "software: 3.12.2");
    struct arm_state now;
    assert_ok(arm_read(&now, f->arm, &f->error), f->error);
    assert_true(now.nominal);
    assert_near(pose_distance(now.base_from_tool, fixture_tool(f)), 0, 1e-7);
    assert_ok(arm_start(f->arm, &f->error) && arm_read(&now, f->arm, &f->error), f->error);
    assert_false(now.nominal);
    fixture_free(f);
}

static void settings_that_do_not_fit_the_controller_are_named([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("registers: upper", "software: 3.8");
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_STOP, "output_int_register_24");
    f->settings.registers = ARM_REGISTERS_AUTO;
    f->settings.model = ARM_UR5E;
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_STOP, "set it to ur5");
    fixture_free(f);
}

static void the_chosen_pins_are_the_ones_that_switch([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("pins: {heater: configurable_5, glue_ready: tool_1}", "");
    struct arm_state now;
    controller_set_input(f->controller, ARM_PIN_TOOL_0 + 1, true);
    assert_ok(arm_heat(f->arm, 10, &f->error), f->error);
    assert_ok(arm_read(&now, f->arm, &f->error), f->error);
    assert_int_equal(f->outputs, 1 << 13);
    assert_true(now.heating && now.glue_ready);
    fixture_free(f);
}

static void bad_settings_are_refused([[maybe_unused]] void **state)
{
    static const char *const cases[][2] = {
        {"{address: a, pins: {valve: standard_1}}",
         "pins.valve and pins.heater are both on standard_1"},
        {"{address: a, pins: {gripper_sensor: none}}", "needs a pin"},
        {"{address: 'a:30004'}", "ports are fixed"},
        {"{address: a, tool: {voltage: 5V}}", "12 V or 24 V"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct document *document = document_of(cases[i][0]);
        struct arm_settings settings;
        struct error error;
        assert_ok(settings_read(&settings, arm_settings_table, document_root(document), &error),
                  error);
        assert_false(arm_settings_check(&settings, document_root(document), &error));
        assert_contains(error.text, "test.yaml:1:");
        assert_contains(error.text, cases[i][1]);
        document_free(document);
    }
}

int main(void)
{
    const struct scenario scenarios[] = {
        SCENARIO(picks_and_places),
        SCENARIO(reading_and_probing_upload_nothing),
        SCENARIO(a_bead_opens_the_valve_for_the_move_alone),
        SCENARIO(the_heater_lease_lapses),
        SCENARIO(a_guarded_move_stops_at_the_force),
        SCENARIO(stray_force_samples_neither_end_a_guarded_move_nor_prolong_it),
        SCENARIO(the_sensor_confirms_each_grasp),
        SCENARIO(refused_and_empty_moves_are_never_sent),
        SCENARIO(a_move_to_a_pose_unwinds_wrist_3),
        SCENARIO(a_first_run_is_slow_dry_and_stepwise),
        SCENARIO(a_new_daemon_finds_the_load_still_held),
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(works_on_every_generation_of_software),
        cmocka_unit_test(old_software_gives_a_true_pose_only_under_our_program),
        cmocka_unit_test(settings_that_do_not_fit_the_controller_are_named),
        cmocka_unit_test(the_chosen_pins_are_the_ones_that_switch),
        cmocka_unit_test(bad_settings_are_refused),
    };
    const int failures = run_under_every_switch(scenarios, G_N_ELEMENTS(scenarios));
    return failures + cmocka_run_group_tests(tests, nullptr, nullptr) > 0;
}
