// What the twin's controller promises to the room and to any client.
#include <unistd.h>

#include "dashboard_link.h"
#include "fixture.h"
#include "motherlab/arm/rtde.h"
#include "motherlab/base/socket.h"

static const struct arm_move usual = {};

static int connect_to(struct fixture *f, enum arm_port port)
{
    g_autofree char *address = arm_port_address(f->settings.address, port);
    const int fd = socket_connect(f->loop, address, loop_now(f->loop) + 1, &f->error);
    assert_ok(fd >= 0, f->error);
    return fd;
}

// Sends the request and closes after `duration_s`. Returns the type bytes of the frames that came.
static char *converse(struct fixture *f, enum arm_port port, const void *request, size_t size,
                      double duration_s)
{
    const enum framing framing = port == ARM_PORT_RTDE ? FRAMING_RTDE : FRAMING_PRIMARY;
    const int fd = connect_to(f, port);
    uint8_t bytes[65536];
    assert_int_equal(write(fd, request, size), size);
    loop_sleep(f->loop, duration_s);
    const ssize_t count = read(fd, bytes, sizeof bytes);
    close(fd);
    GString *types = g_string_new(nullptr);
    struct wire_frame frame;
    for (ssize_t at = 0; at < count; at += (ssize_t)frame.size) {
        assert_int_equal(wire_frame_decode(&frame, framing, bytes + at, (size_t)(count - at)),
                         FRAME_COMPLETE);
        g_string_append_c(types, (char)frame.type);
    }
    return g_string_free(types, false);
}

static void expect_rtde(const char *switches, double rate_hz, const char *expected)
{
    struct fixture *f = fixture_new("model: ur5e", switches);
    g_autoptr(GByteArray) out = g_byte_array_new();
    rtde_encode_protocol_request(out, 2);
    rtde_encode_empty(out, RTDE_START); // refused, as nothing is set up
    rtde_encode_setup(out, 2, RTDE_SETUP_OUTPUTS, rate_hz, "timestamp,input_bit_register_64,");
    rtde_encode_empty(out, RTDE_START);
    g_autofree char *types = converse(f, ARM_PORT_RTDE, out->data, out->len, 0.025);
    assert_string_equal(types, expected);
    fixture_free(f);
}

static void the_rtde_switches_change_what_clients_see([[maybe_unused]] void **state)
{
    expect_rtde("", 180, "VSOSUUUUUU");
    expect_rtde("switches: {rate_rounds_down: false}", 180, "VSOSUUUU");
    expect_rtde("", 501, "VSMS");
    expect_rtde("switches: {closes_on_bad_request: true}", 501, "VS");
}

static void errors_reach_the_secondary_port_only_if_switched_on([[maybe_unused]] void **state)
{
    for (size_t on = 0; on <= 1; on++) {
        struct fixture *f = fixture_new("", on ? "switches: {errors_on_secondary: true}" : "");
        g_autofree char *types = converse(f, ARM_PORT_SECONDARY, "txtmsg(1)\n", 10, 0.1);
        assert_int_equal(strlen(types), 2 + on); // the version and one state come first
        fixture_free(f);
    }
}

static void expect_reply(struct fixture *f, const char *command, const char *expected)
{
    char reply[DASHBOARD_LINE_SIZE];
    assert_ok(dashboard_ask(reply, f->loop, f->settings.address, command, &f->error), f->error);
    assert_contains(reply, expected);
}

static void the_dashboard_powers_unlocks_and_resumes([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("", "powered: false");
    expect_reply(f, "is in remote control", "could not understand");
    expect_reply(f, "power on", "Powering on");
    expect_reply(f, "robotmode", "POWER_OFF");
    loop_sleep(f->loop, 5);
    expect_reply(f, "robotmode", "IDLE");
    expect_reply(f, "brake release", "Brake releasing");
    loop_sleep(f->loop, 5);

    static const char away[] = "movej([2, -1.5, 1.5, -1.5, -1.5, 0])\n";
    g_free(converse(f, ARM_PORT_PRIMARY, away, strlen(away), 0.5));
    controller_stop(f->controller, CONTROLLER_STOP_PROTECTIVE);
    expect_reply(f, "unlock protective stop", "Cannot unlock");
    loop_sleep(f->loop, 5);
    expect_reply(f, "unlock protective stop", "releasing");
    expect_reply(f, "programState", "PAUSED");
    expect_reply(f, "play", "Starting program");
    loop_sleep(f->loop, 5);
    assert_near(controller_truth(f->controller).joints.q[JOINT_BASE], 2, 1e-9);
    assert_int_equal(controller_truth(f->controller).unlocks, 2);
    fixture_free(f);
}

static void an_unchecked_line_through_the_base_is_a_protective_stop([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("", "");
    static const char across[] = "movel(p[-0.48, -0.1, 0.43, 2.2214, -2.2214, 0])\n";
    g_free(converse(f, ARM_PORT_PRIMARY, across, strlen(across), 10));
    assert_true(controller_truth(f->controller).needs_person);
    fixture_free(f);
}

static void the_room_hears_as_often_as_it_asks([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("", "");
    f->room_allowance = 0.02;
    assert_ok(arm_move_to(f->arm, tool_down(0.2, -0.6, 0.1, 90), usual, &f->error), f->error);
    assert_ok(arm_move_linear(f->arm, tool_down(0.6, 0.1, 0.1, 90), usual, &f->error), f->error);
    assert_between(f->longest_unreported, 0.015, 0.02 + 1e-9);
    assert_near(pose_distance(f->flange, controller_truth(f->controller).base_from_flange), 0,
                1e-12);
    fixture_free(f);
}

static void uneventful_cycles_are_skipped([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("model: ur5e", "");
    loop_sleep(f->loop, 3600);
    assert_between((double)controller_truth(f->controller).cycles_run, 0, 1);
    assert_ok(arm_wait(f->arm, 100, &f->error), f->error);
    assert_between((double)controller_truth(f->controller).cycles_run, 1000, 2500); // of 50,000
    fixture_free(f);
}

static void a_saved_controller_comes_back_at_rest([[maybe_unused]] void **state)
{
    struct fixture *f = fixture_new("", "");
    const struct transform pose = tool_down(0.3, -0.4, 0.2, 30);
    assert_ok(arm_move_to(f->arm, pose, usual, &f->error), f->error);
    assert_ok(arm_grip(f->arm, cube_load(), &f->error), f->error);
    assert_ok(arm_heat(f->arm, 60, &f->error), f->error);
    json_t *running = controller_save(f->controller);
    controller_stop(f->controller, CONTROLLER_STOP_PROTECTIVE);
    json_t *stopped = controller_save(f->controller);
    fixture_free(f);

    f = fixture_new("", "");
    assert_ok(controller_restore(f->controller, running, &f->error), f->error);
    assert_near(pose_distance(fixture_tool(f), pose), 0, 1e-5);
    assert_int_equal(f->outputs, GRIPPER);
    assert_ok(arm_move_to(f->arm, fixture_home(f), usual, &f->error), f->error);
    fixture_restart_daemon(f);
    assert_ok(controller_restore(f->controller, stopped, &f->error), f->error);
    assert_fails(f, arm_start(f->arm, &f->error), ERROR_PERSON, "protective stop");
    json_object_set_new(stopped, "format", json_integer(2));
    assert_fails(f, controller_restore(f->controller, stopped, &f->error), ERROR_STOP, "newer");
    json_decref(running);
    json_decref(stopped);
    fixture_free(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rtde_switches_change_what_clients_see),
        cmocka_unit_test(errors_reach_the_secondary_port_only_if_switched_on),
        cmocka_unit_test(the_dashboard_powers_unlocks_and_resumes),
        cmocka_unit_test(an_unchecked_line_through_the_base_is_a_protective_stop),
        cmocka_unit_test(the_room_hears_as_often_as_it_asks),
        cmocka_unit_test(uneventful_cycles_are_skipped),
        cmocka_unit_test(a_saved_controller_comes_back_at_rest),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
