// Twelve faults that users of UR's own clients have reported (docs/arm-twin.md has the sources),
// and the death of the daemon.
#include <unistd.h>

#include "dashboard_link.h"
#include "fixture.h"
#include "motherlab/arm/rtde.h"
#include "motherlab/base/socket.h"
#include "primary_link.h"

static const struct arm_move usual = {};

// About 4 s from home, straight and level.
static bool move_across(struct fixture *f, bool with_glue)
{
    struct transform target = fixture_tool(f);
    target.t.y = -0.1;
    return (with_glue ? arm_lay_bead : arm_move_linear)(
        f->arm, target, (struct arm_move){.speed = 0.05}, &f->error);
}

static void start_hot(struct fixture *f)
{
    assert_ok(arm_heat(f->arm, 600, &f->error), f->error);
}

// Nothing is hot, open or moving, and it stays so.
static void assert_safe_and_still(struct fixture *f)
{
    const struct controller_truth before = controller_truth(f->controller);
    loop_sleep(f->loop, 20);
    const struct controller_truth after = controller_truth(f->controller);
    assert_near(joints_distance(before.joints, after.joints), 0, 0);
    assert_int_equal(after.moves, before.moves);
    assert_int_equal(after.outputs & (VALVE | HEATER), 0);
    assert_int_equal(after.unlocks, 0);
}

// The next command is planned from where the arm is, and is the only move that is made.
static void assert_recovers(struct fixture *f)
{
    const unsigned long moves = controller_truth(f->controller).moves;
    const struct transform target = tool_down(0.45, 0.2, 0.3, (double)(moves % 10));
    assert_ok(arm_move_linear(f->arm, target, usual, &f->error), f->error);
    assert_near(pose_distance(fixture_tool(f), target), 0, 1e-5);
    assert_int_equal(controller_truth(f->controller).moves, moves + 1);
    assert_false(controller_truth(f->controller).stopped);
}

static void ask(struct fixture *f, const char *command, const char *expected)
{
    char reply[DASHBOARD_LINE_SIZE];
    assert_ok(dashboard_ask(reply, f->loop, f->settings.address, command, &f->error), f->error);
    assert_contains(reply, expected);
}

// Someone else's program, sent from a connection that is then closed.
static void upload(struct fixture *f, const char *text)
{
    struct primary_link *link = primary_link_open(f->loop, f->settings.address, &f->error);
    assert_ok(link, f->error);
    primary_link_send(link, text);
    loop_sleep(f->loop, 0.1);
    primary_link_close(link);
}

static void fault_1_a_slow_reader_is_cut_off_and_ours_is_not(void **state)
{
    struct fixture *f = *state;
    g_autofree char *address = arm_port_address(f->settings.address, ARM_PORT_RTDE);
    static const char handshake[] = "\0\x0bOactual_q\0\x03S";
    const int fd = socket_connect(f->loop, address, loop_now(f->loop) + 1, &f->error);
    assert_int_equal(write(fd, handshake, sizeof handshake - 1), sizeof handshake - 1);
    start_hot(f);

    loop_sleep(f->loop, 120); // as any other wait of the lab
    char backlog[4096];
    ssize_t size;
    size_t total = 0;
    while ((size = read(fd, backlog, sizeof backlog)) > 0)
        total += (size_t)size;
    assert_true(total > 0 && size == 0);
    close(fd);

    assert_recovers(f);
    assert_int_equal(controller_truth(f->controller).programs, 1);
    assert_int_equal(f->outputs, HEATER);
}

static void fault_2_silence_in_mid_frame(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_SILENCE, 0);
    assert_fails(f, move_across(f, true), ERROR_RETRY, "stopped coming");
    assert_between(f->last_motion_s - f->fault_s, 0, 1.3);
    assert_safe_and_still(f);
    assert_recovers(f);
}

static void fault_2_frozen_state_forbids_commands(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    controller_inject(f->controller, CONTROLLER_FAULT_FROZEN, 60);
    loop_sleep(f->loop, 0.5);
    assert_fails(f, move_across(f, false), ERROR_WAIT, "sends nothing");
    assert_int_equal(controller_truth(f->controller).moves, 0);
    loop_sleep(f->loop, 60);
    assert_recovers(f);
}

static void fault_3_the_link_breaks_in_mid_move(void **state)
{
    struct fixture *f = *state;
    const enum controller_fault faults[] = {CONTROLLER_FAULT_LINK_RESET,
                                            CONTROLLER_FAULT_BLACK_HOLE};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        start_hot(f);
        fixture_inject_later(f, 1, faults[i], 3);
        assert_fails(f, move_across(f, true), ERROR_RETRY, "program ended");
        assert_true(fixture_tool(f).t.y > 0);
        assert_safe_and_still(f);
        assert_recovers(f);
    }
}

static void fault_3_a_move_that_ended_unseen_counts_once(void **state)
{
    struct fixture *f = *state;
    assert_ok(arm_move_linear(f->arm, tool_down(0.5, 0, 0.3, 0), usual, &f->error), f->error);
    fixture_inject_later(f, 0.15, CONTROLLER_FAULT_BLACK_HOLE, 2);
    assert_ok(arm_move_linear(f->arm, tool_down(0.5, 0, 0.295, 0), usual, &f->error), f->error);
    assert_true(loop_now(f->loop) > f->fault_s + 2);
    assert_int_equal(controller_truth(f->controller).moves, 2);
    assert_near(fixture_tool(f).t.z, 0.295, 1e-6);
    assert_recovers(f);
}

static void fault_3_a_long_outage_is_waited_out(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_LINK_RESET, 25);
    assert_fails(f, move_across(f, false), ERROR_WAIT, "in use");
    assert_safe_and_still(f);
    assert_recovers(f);
}

static void fault_4_inputs_belong_to_someone_else(void **state)
{
    struct fixture *f = *state;
    controller_inject(f->controller, CONTROLLER_FAULT_FIELDBUS, INFINITY);
    f->settings.registers = ARM_REGISTERS_LOWER;
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "input_int_register_0 is in use");
    assert_contains(f->error.text, "EtherNet/IP");
    assert_between(loop_now(f->loop), 2, 7);

    f->settings.registers = ARM_REGISTERS_AUTO;
    controller_inject(f->controller, CONTROLLER_FAULT_INPUTS_TAKEN, 3);
    assert_recovers(f);
}

static void fault_4_a_second_daemon_can_look_but_not_command(void **state)
{
    struct fixture *f = *state;
    struct arm_state now;
    start_hot(f);
    struct arm *second = arm_new(f->loop, &f->settings, nullptr);
    assert_ok(arm_read(&now, second, &f->error), f->error);
    assert_fails(f, arm_start(second, &f->error), ERROR_PERSON, "another RTDE client");
    arm_free(second);
    assert_recovers(f);
    assert_int_equal(f->outputs, HEATER);
}

static void fault_5_a_restart_needs_a_person(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_REBOOT, 60);
    assert_fails(f, move_across(f, true), ERROR_WAIT, "no RTDE link");
    loop_sleep(f->loop, 30);
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_WAIT, "SafetySetup has not been confirmed");
    loop_sleep(f->loop, 30);
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "controller restarted");
    assert_safe_and_still(f);
    assert_false(controller_truth(f->controller).powered);
    assert_ok(arm_resume(f->arm, &f->error), f->error);
    assert_recovers(f);
}

static void fault_5_a_restart_long_ago_is_still_noticed(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    controller_inject(f->controller, CONTROLLER_FAULT_REBOOT, 60);
    loop_sleep(f->loop, 800); // its clock has long passed the reading that we last saw
    ask(f, "brake release", "Brake releasing");
    loop_sleep(f->loop, 10);
    assert_fails(f, move_across(f, false), ERROR_PERSON, "controller restarted");
}

static void fault_6_a_stop_voids_the_move_and_locks_the_arm(void **state)
{
    struct fixture *f = *state;
    const enum controller_fault faults[] = {CONTROLLER_FAULT_PROTECTIVE_STOP,
                                            CONTROLLER_FAULT_EMERGENCY_STOP};
    const char *const causes[] = {"protective stop (C157A0)", "emergency stop"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        start_hot(f);
        fixture_inject_later(f, 1, faults[i], 0);
        assert_fails(f, move_across(f, true), ERROR_PERSON, causes[i]);
        assert_between(f->valve_shut_s - f->fault_s, -0.01, 0.15);
        assert_fails(f, arm_resume(f->arm, &f->error), ERROR_PERSON, "clear it on the pendant");

        controller_release(f->controller);
        ask(f, "play", "Failed");
        assert_safe_and_still(f);
        assert_fails(f, move_across(f, false), ERROR_PERSON, causes[i]);
        assert_ok(arm_resume(f->arm, &f->error), f->error);
        assert_recovers(f);
    }
}

static void fault_6_nothing_resumes_after_a_safeguard_stop(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_SAFEGUARD, 10);
    assert_fails(f, move_across(f, true), ERROR_WAIT, "safeguard stop");
    assert_safe_and_still(f);
    assert_between(f->last_motion_s - f->fault_s, -0.01, 0);
    assert_recovers(f);
}

// The primary port is deaf here, so the paused program does resume, and must end by itself.
static void fault_6_a_resumed_program_finds_its_permit_gone(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    controller_inject(f->controller, CONTROLLER_FAULT_UPLOAD_IGNORED, 15);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_SAFEGUARD, 10);
    assert_fails(f, move_across(f, false), ERROR_WAIT, "safeguard stop");
    const struct transform stopped_at = fixture_tool(f);
    assert_true(loop_now(f->loop) < f->fault_s + 10);
    loop_sleep(f->loop, 10);
    assert_between(pose_distance(fixture_tool(f), stopped_at), 1e-6, 0.005);
    assert_safe_and_still(f);
    assert_recovers(f);
}

static void fault_6_a_stored_lock_holds_after_a_daemon_restart(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 5, CONTROLLER_FAULT_PROTECTIVE_STOP, 0);
    assert_fails(f, arm_wait(f->arm, 300, &f->error), ERROR_PERSON, "protective stop");
    g_autofree char *reason = g_strdup(arm_lock_reason(f->arm));
    controller_release(f->controller);
    fixture_restart_daemon(f);
    arm_lock(f->arm, reason);
    assert_fails(f, move_across(f, false), ERROR_PERSON, "C157A0");
}

static void fault_7_a_paused_program_is_stopped_first(void **state)
{
    struct fixture *f = *state;
    controller_inject(f->controller, CONTROLLER_FAULT_PAUSED, 0);
    upload(f, "sleep(100)\n");
    assert_int_equal(controller_truth(f->controller).programs, 0); // the fault as reported

    controller_inject(f->controller, CONTROLLER_FAULT_PAUSED, 0);
    assert_ok(arm_start(f->arm, &f->error), f->error);
    assert_between(loop_now(f->loop), 0, 1); // the first upload took
    assert_recovers(f);
}

static void fault_8_local_mode_waits_for_the_person(void **state)
{
    struct fixture *f = *state;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_LOCAL_MODE, INFINITY);
    assert_fails(f, move_across(f, true), ERROR_RETRY, "Local mode");
    assert_fails(f, move_across(f, false), ERROR_PERSON, "select Remote Control");
    // Without the dashboard's answer, as before software 5.6, the upload's C210 tells.
    controller_inject(f->controller, CONTROLLER_FAULT_SLOW_DASHBOARD, INFINITY);
    assert_fails(f, move_across(f, false), ERROR_PERSON, "select Remote Control");
    assert_safe_and_still(f);
    controller_release(f->controller);
    assert_recovers(f);
}

static void fault_9_the_dashboard_answers_late_or_never(void **state)
{
    struct fixture *f = *state;
    const double delays_s[] = {2, 15, 25, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(delays_s); i++) {
        ask(f, "power off", "Powering off");
        loop_sleep(f->loop, 1);
        assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "POWER_OFF");
        controller_inject(f->controller, CONTROLLER_FAULT_SLOW_DASHBOARD, delays_s[i]);
        assert_ok(arm_resume(f->arm, &f->error), f->error);
        start_hot(f);
        ask(f, "robotmode", "Robotmode: RUNNING");
    }
    controller_inject(f->controller, CONTROLLER_FAULT_SLOW_DASHBOARD, 15);
    ask(f, "running", "true");
    assert_int_equal(f->outputs, HEATER); // the heartbeat went on meanwhile
}

static void fault_10_a_bad_script_is_reported(void **state)
{
    struct fixture *f = *state;
    controller_inject(f->controller, CONTROLLER_FAULT_COMPILE_ERROR, 30);
    if (f->controller_settings.switches.reports_script_errors)
        assert_fails(f, arm_start(f->arm, &f->error), ERROR_STOP,
                     "line 2, column 3: compile_error");
    else
        assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "did not start in 3 attempts");
    assert_between(loop_now(f->loop), 0, 20);
    loop_sleep(f->loop, 30);
    assert_recovers(f);
}

static void fault_10_uploads_are_repeated_a_few_times(void **state)
{
    struct fixture *f = *state;
    controller_inject(f->controller, CONTROLLER_FAULT_UPLOAD_IGNORED, 22);
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "did not start in 3 attempts");
    assert_recovers(f); // whose first two uploads vanish too
}

static void fault_10_a_run_time_error_in_mid_bead(void **state)
{
    struct fixture *f = *state;
    const bool reported = f->controller_settings.switches.reports_script_errors;
    start_hot(f);
    fixture_inject_later(f, 1, CONTROLLER_FAULT_RUNTIME_ERROR, 0);
    if (reported) {
        assert_fails(f, move_across(f, true), ERROR_RETRY, "line 1, column 1");
    } else { // it looks just like the pendant's Stop
        assert_fails(f, move_across(f, true), ERROR_PERSON, "stopped or paused");
        assert_ok(arm_resume(f->arm, &f->error), f->error);
    }
    assert_between(f->valve_shut_s - f->fault_s, -0.01, 0.15);
    assert_safe_and_still(f);
    assert_recovers(f);
}

static void fault_11_jitter_disturbs_no_move(void **state)
{
    struct fixture *f = *state;
    controller_inject(f->controller, CONTROLLER_FAULT_JITTER, INFINITY);
    for (int i = 0; i < 10; i++) {
        assert_ok(move_across(f, true), f->error);
        assert_recovers(f);
    }
    assert_int_equal(controller_truth(f->controller).programs, 1);
}

// The twin punishes these two mistakes, so the other tests show that our program makes neither.
static void fault_11_two_movers_or_a_kill_without_a_stop(void **state)
{
    struct fixture *f = *state;
    const char *const opening =
        "def wrong():\n thread away():\n  movej([2, -1.5, 1.5, -1.5, -1.5, 0])\n"
        " end\n handle = run away()\n sleep(0.5)\n";
    g_autofree char *two_movers = g_strconcat(opening, " stopj(2)\n sleep(100)\nend\n", nullptr);
    g_autofree char *no_stop = g_strconcat(opening, " kill handle\n sleep(100)\nend\n", nullptr);
    upload(f, two_movers);
    loop_sleep(f->loop, 1);
    assert_false(controller_truth(f->controller).program_running);
    assert_int_equal(controller_truth(f->controller).stop_code, 0);
    upload(f, no_stop);
    loop_sleep(f->loop, 1);
    assert_int_equal(controller_truth(f->controller).stop_code, CODE_PATH_CHECK);
}

static void fault_12_a_watchdog_stop_is_never_unlocked(void **state)
{
    struct fixture *f = *state;
    upload(f, "def watched():\n rtde_set_watchdog(\"input_int_register_0\", 2, \"stop\")\n"
              " set_standard_digital_out(0, True)\n sleep(100)\nend\n");
    loop_sleep(f->loop, 10);
    assert_true(f->outputs & VALVE);
    if (f->controller_settings.switches.watchdog_stops) {
        assert_int_equal(controller_truth(f->controller).stop_code, CODE_INPUT_LOST);
        assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "protective stop");
        assert_safe_and_still(f);
        controller_release(f->controller);
        assert_ok(arm_resume(f->arm, &f->error), f->error);
    }
    assert_recovers(f);
    assert_int_equal(f->outputs, 0);
}

// To the controller, a killed daemon is a reset, and a dead computer or cable is a black hole.
static void fault_12_a_dead_daemon_leaves_all_off_without_a_stop(void **state)
{
    struct fixture *f = *state;
    for (int i = 0; i < 20; i++) { // at every phase of the heartbeat and of the program's steps
        start_hot(f);
        fixture_inject_later(f, 0.5 + 0.021 * i,
                             i % 2 ? CONTROLLER_FAULT_LINK_RESET : CONTROLLER_FAULT_BLACK_HOLE, 25);
        assert_false(move_across(f, true));
        assert_safe_and_still(f);
        assert_between(f->valve_shut_s - f->fault_s, 0, 0.37);
        assert_between(f->last_motion_s - f->fault_s, 0, 0.5);
        assert_between(f->heater_off_s - f->fault_s, 0, 0.5);
        assert_recovers(f);
    }
    start_hot(f);
    fixture_inject_later(f, 10, CONTROLLER_FAULT_BLACK_HOLE, INFINITY);
    loop_sleep(f->loop, 60);
    assert_between(f->heater_off_s - f->fault_s, 0, 3.2);
    assert_int_equal(controller_truth(f->controller).stop_code, 0);
}

static void set_slider(struct fixture *f, double fraction)
{
    g_autofree char *address = arm_port_address(f->settings.address, ARM_PORT_RTDE);
    g_autoptr(GByteArray) out = g_byte_array_new();
    const struct rtde_recipe recipe = {1, 2, {RTDE_UINT32, RTDE_DOUBLE}};
    rtde_encode_setup(out, 1, RTDE_SETUP_INPUTS, 0, "speed_slider_mask,speed_slider_fraction,");
    rtde_encode_data(out, true, &recipe, (const double[]){1, fraction});
    const int fd = socket_connect(f->loop, address, loop_now(f->loop) + 1, &f->error);
    assert_int_equal(write(fd, out->data, out->len), out->len);
    loop_sleep(f->loop, 0.1);
    close(fd);
}

static void the_slider_slows_moves_but_not_the_valve_limit(void **state)
{
    struct fixture *f = *state;
    set_slider(f, 0.1);
    assert_fails(f, move_across(f, true), ERROR_RETRY, "valve_limit");
    assert_between(f->valve_shut_s - f->valve_opened_s, 9.8, 10);
    assert_ok(move_across(f, false), f->error);
    assert_true(loop_now(f->loop) > 40);
    set_slider(f, 0);
    assert_fails(f, arm_move_to(f->arm, fixture_home(f), usual, &f->error), ERROR_PERSON, "slider");
}

static void a_low_slider_does_not_delay_the_shutoff(void **state)
{
    struct fixture *f = *state;
    set_slider(f, 0.3);
    start_hot(f);
    fixture_inject_later(f, 2, CONTROLLER_FAULT_BLACK_HOLE, 20);
    assert_false(arm_lay_bead(f->arm, tool_down(0.48, -0.1, 0.25, 0), usual, &f->error));
    assert_between(f->valve_shut_s - f->fault_s, 0, 0.37);
    loop_sleep(f->loop, 20);

    // At rest this may take the controller's watchdog, and with it a protective stop.
    start_hot(f);
    fixture_inject_later(f, 2, CONTROLLER_FAULT_BLACK_HOLE, INFINITY);
    loop_sleep(f->loop, 20);
    const struct controller_switches *switches = &f->controller_settings.switches;
    if (!switches->slider_slows_sleep || switches->low_when_paused)
        assert_between(f->heater_off_s - f->fault_s, 0, 4.6);
}

static void the_pendants_stop_and_pause_are_not_overridden(void **state)
{
    struct fixture *f = *state;
    const char *const buttons[][2] = {{"stop", "Stopped"}, {"pause", "Pausing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++) {
        start_hot(f);
        ask(f, buttons[i][0], buttons[i][1]);
        assert_fails(f, move_across(f, false), ERROR_PERSON, "stopped or paused");
        assert_safe_and_still(f);
        assert_ok(arm_resume(f->arm, &f->error), f->error);
        assert_recovers(f);
    }
}

static void fault_10_a_run_time_error_at_the_start_is_retried(void **state)
{
    struct fixture *f = *state;
    for (int i = 0; i < 12; i++) {
        fixture_inject_later(f, 0.01 + 0.02 * i, CONTROLLER_FAULT_RUNTIME_ERROR, 0);
        if (!arm_wait(f->arm, 1, &f->error))
            assert_int_not_equal(f->error.kind, ERROR_STOP);
        assert_ok(arm_resume(f->arm, &f->error), f->error);
        arm_rest(f->arm);
    }
}

static void another_running_program_is_left_alone(void **state)
{
    struct fixture *f = *state;
    upload(f, "sleep(100)\n");
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "another program");
    assert_true(controller_truth(f->controller).program_running);
}

int main(void)
{
    const struct scenario scenarios[] = {
        SCENARIO(fault_1_a_slow_reader_is_cut_off_and_ours_is_not),
        SCENARIO(fault_2_silence_in_mid_frame),
        SCENARIO(fault_2_frozen_state_forbids_commands),
        SCENARIO(fault_3_the_link_breaks_in_mid_move),
        SCENARIO(fault_3_a_move_that_ended_unseen_counts_once),
        SCENARIO(fault_3_a_long_outage_is_waited_out),
        SCENARIO(fault_4_inputs_belong_to_someone_else),
        SCENARIO(fault_4_a_second_daemon_can_look_but_not_command),
        SCENARIO(fault_5_a_restart_needs_a_person),
        SCENARIO(fault_5_a_restart_long_ago_is_still_noticed),
        SCENARIO(fault_6_a_stop_voids_the_move_and_locks_the_arm),
        SCENARIO(fault_6_nothing_resumes_after_a_safeguard_stop),
        SCENARIO(fault_6_a_resumed_program_finds_its_permit_gone),
        SCENARIO(fault_6_a_stored_lock_holds_after_a_daemon_restart),
        SCENARIO(fault_7_a_paused_program_is_stopped_first),
        {"fault_8_local_mode_waits_for_the_person", fault_8_local_mode_waits_for_the_person,
         "ur5e"},
        SCENARIO(fault_9_the_dashboard_answers_late_or_never),
        SCENARIO(fault_10_a_bad_script_is_reported),
        SCENARIO(fault_10_uploads_are_repeated_a_few_times),
        SCENARIO(fault_10_a_run_time_error_in_mid_bead),
        SCENARIO(fault_10_a_run_time_error_at_the_start_is_retried),
        SCENARIO(fault_11_jitter_disturbs_no_move),
        SCENARIO(fault_11_two_movers_or_a_kill_without_a_stop),
        SCENARIO(fault_12_a_watchdog_stop_is_never_unlocked),
        SCENARIO(fault_12_a_dead_daemon_leaves_all_off_without_a_stop),
        SCENARIO(the_slider_slows_moves_but_not_the_valve_limit),
        SCENARIO(a_low_slider_does_not_delay_the_shutoff),
        SCENARIO(the_pendants_stop_and_pause_are_not_overridden),
        SCENARIO(another_running_program_is_left_alone),
    };
    return run_under_every_switch(scenarios, G_N_ELEMENTS(scenarios)) > 0;
}
