// Eight faults that people have reported with such boards and radios. Each runs under every
// setting of what is unconfirmed about real cubes: sniff mode, and servos that hold without pulses.
#include <errno.h>

#include "cable.h"
#include "fake_bluetooth.h"
#include "motherlab/base/socket.h"

static bool finish(struct desk *desk)
{
    return cubes_finish(&desk->run, desk->pair, &desk->error);
}

static bool connect_first(struct desk *desk)
{
    return cube_connect(desk->pair[0], &desk->error);
}

static void fail_connects(struct desk *desk, int code, double duration_s)
{
    fake_bluetooth.connect_code = code;
    fake_bluetooth.failing_until_s = desk_now(desk) + duration_s;
}

static void assert_let_go(struct desk *desk, size_t index)
{
    assert_false(desk_truth(desk, index).in_gait);
    assert_true(desk->twin_settings.holds_unpowered || desk_truth(desk, index).width_us == 0);
}

// github.com/nodebotsau/simplebot/issues/3
static void a_servo_resets_the_board(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    twin_cube_inject(desk->twins[1], TWIN_CUBE_BROWN_OUT, 0.2);
    assert_fails(desk_run(desk), desk, ERROR_RETRY, "cube 2 rebooted");
    assert_int_equal(cube_fault(desk->pair[0]), CUBE_FAULT_NONE);
    assert_int_equal(cube_fault(desk->pair[1]), CUBE_FAULT_REBOOT);
    assert_let_go(desk, 0);
    assert_between(desk_truth(desk, 0).gait_end_s - desk_truth(desk, 1).gait_end_s, 0, 1.3);

    assert_ok(desk_run(desk), desk->error);
    assert_near(desk_true_skew_s(desk), 0, 0.005);

    for (int attempt = 1; attempt <= 3; attempt++) {
        twin_cube_inject(desk->twins[1], TWIN_CUBE_BROWN_OUT, attempt == 2 ? 2.49 : 0.2);
        assert_fails(desk_run(desk), desk, attempt < 3 ? ERROR_RETRY : ERROR_PERSON,
                     attempt < 3 ? "cube 2 rebooted" : "cube 2 rebooted 3 times");
    }
    assert_int_equal(fake_bluetooth.connects, 2);
    desk_free(desk);
}

// github.com/robocup-junior/soccer-communication-module/issues/10
static void the_robot_keeps_going_after_the_link_dies(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        bool killed = variant & 1;
        struct desk *desk = fake_bluetooth_desk(*state);
        assert_ok(desk_start(desk), desk->error);
        desk_sleep_until(desk, desk->run.start_s + (variant & 2 ? 1 : -0.2));
        double died_s = desk_now(desk);
        if (killed)
            desk_restart_host(desk);
        for (size_t i = 0; !killed && i < 2; i++)
            twin_cube_inject(desk->twins[i], TWIN_CUBE_SILENCE, 10);

        desk_sleep_until(desk, desk->run.start_s + DURATION_S + 0.03);
        assert_false(desk_truth(desk, 0).in_gait || desk_truth(desk, 1).in_gait);
        desk_sleep_until(desk, died_s + 3.1);
        assert_let_go(desk, 0);
        assert_let_go(desk, 1);
        if (!killed)
            assert_fails(finish(desk), desk, ERROR_RETRY, "fell silent");
        assert_ok(desk_run(desk), desk->error);
        assert_int_equal(desk_truth(desk, 0).gaits_started, 2);
        desk_free(desk);
    }
}

static void a_restarted_daemon_first_stops_the_cubes(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    assert_ok(desk_start(desk), desk->error);
    desk_sleep_until(desk, desk->run.start_s + 0.2);
    desk_restart_host(desk);
    assert_ok(connect_first(desk), desk->error);
    assert_let_go(desk, 0);
    assert_true(desk_truth(desk, 1).in_gait);
    desk_free(desk);
}

// github.com/sigrokproject/libsigrok/pull/44
static void a_quick_reconnect_is_refused(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    size_t descriptors = open_descriptors();
    for (int i = 0; i < 3; i++)
        assert_ok(desk_run(desk), desk->error);
    assert_int_equal(fake_bluetooth.connects, 2);

    cube_sleep(desk->pair[0]);
    cube_sleep(desk->pair[1]);
    fail_connects(desk, EBUSY, 2);
    assert_ok(connect_first(desk), desk->error);
    assert_between(fake_bluetooth.connects - 2, 3, 6);

    cube_sleep(desk->pair[0]);
    fail_connects(desk, EBUSY, INFINITY);
    assert_fails(connect_first(desk), desk, ERROR_WAIT, "another program may hold the cube");
    assert_between(fake_bluetooth.connects, 10, 20);
    assert_int_equal(fake_bluetooth.sockets, fake_bluetooth.connects);
    assert_int_equal(open_descriptors(), descriptors);
    desk_free(desk);
}

// A cable to one of the twin's cubes.
struct lead {
    struct cable cable;
    struct stream *to_cube;
};

static size_t pass_on(void *stream, const uint8_t *bytes, size_t size)
{
    stream_write(*(struct stream **)stream, bytes, size);
    return size;
}

static void plug(struct lead *lead, struct desk *desk, const char *path, int id)
{
    g_autofree char *address = g_strdup_printf("%s%d", desk->prefix, id);
    int fd = socket_connect(desk->loop, address, desk_now(desk) + 1, &desk->error);
    lead->to_cube = stream_new(desk->loop, fd,
                               (struct stream_handler){pass_on, .context = &lead->cable.far_end});
    cable_plug(&lead->cable, desk->loop, path,
               (struct stream_handler){pass_on, .context = &lead->to_cube});
}

static void unplug(struct lead *lead)
{
    stream_free(lead->to_cube);
    cable_unplug(&lead->cable);
}

static bool count_turn(void *count)
{
    return ++*(int *)count > 1000;
}

// github.com/esp-rs/espmonitor/issues/12
static void a_vanished_port_spins_the_cpu(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "by-id", nullptr);
    g_autofree char *host = g_strdup_printf(
        "{devices: [{id: 1, address: 'serial:%s'}, {id: 2, address: 'serial:/none'}]}", path);
    struct desk *desk = desk_new(host, *state, 1);
    struct lead lead;
    plug(&lead, desk, path, 1);
    assert_ok(cubes_hold(desk->pair, &(double){0.1}, 1, &desk->error), desk->error);

    stream_write(lead.cable.far_end, "\0\x05half", 6);
    loop_sleep(desk->loop, 0.001);
    unplug(&lead);
    int turns = 0;
    assert_false(loop_wait(desk->loop, desk_now(desk) + 60, count_turn, &turns));
    assert_between(turns, 1, 20);
    assert_fails(cube_check_held(desk->pair[0], &desk->error), desk, ERROR_RETRY, "lost its link");
    assert_fails(connect_first(desk), desk, ERROR_WAIT, "no such port");

    plug(&lead, desk, path, 2);
    assert_fails(connect_first(desk), desk, ERROR_PERSON, "where cube 2 answers");
    unplug(&lead);
    plug(&lead, desk, path, 1);
    assert_ok(connect_first(desk), desk->error);

    struct cubes *rival = cubes_new(desk->loop, &desk->settings, nullptr, nullptr);
    assert_fails(cube_connect(cubes_find(rival, 1), &desk->error), desk, ERROR_WAIT,
                 "another program");
    cubes_free(rival);
    unplug(&lead);
    desk_free(desk);
    scratch_remove(folder);
}

static void request_stop(void *stop)
{
    stop_request(stop);
}

static void a_stop_cuts_the_connecting_short_and_blames_no_cube(void **state)
{
    struct desk *desk = desk_new("{}", *state, 1);
    struct stop *stop = stop_new();
    struct cubes *cubes = cubes_new(desk->loop, &desk->settings, nullptr, stop);
    struct loop_timer *timer = loop_timer_new(desk->loop, request_stop, stop);
    twin_cube_inject(desk->twins[0], TWIN_CUBE_DROP_LINK, INFINITY);
    const double stop_s = desk_now(desk) + 2.5;
    loop_timer_set(timer, stop_s);
    assert_fails(cube_connect(cubes_find(cubes, 1), &desk->error), desk, ERROR_INTERRUPTED,
                 "stopped while connecting to cube 1");
    assert_near(desk_now(desk), stop_s, 0.01);
    assert_int_equal(cube_fault(cubes_find(cubes, 1)), CUBE_FAULT_NONE);
    assert_ok(cube_connect(cubes_find(cubes, 2), &desk->error), desk->error);
    loop_timer_free(timer);
    cubes_free(cubes);
    stop_free(stop);
    desk_free(desk);
}

// github.com/espressif/esp-idf/issues/9852
static void the_first_bytes_after_a_pause_are_late(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    assert_ok(desk_run(desk), desk->error);
    for (int i = 0; i < 200; i++) {
        twin_cube_inject(desk->twins[0], TWIN_CUBE_STALL, 0.5);
        loop_sleep(desk->loop, 1.7);
    }
    assert_ok(cube_check_held(desk->pair[0], &desk->error), desk->error);

    // The start command reaches the first cube after its time.
    twin_cube_inject(desk->twins[0], TWIN_CUBE_STALL, 1);
    assert_ok(desk_run(desk), desk->error);
    assert_int_equal(desk_count_logged(desk, "cube 1 was not armed in time"), 1);
    assert_near(desk_true_skew_s(desk), 0, 0.003);
    assert_int_equal(desk_truth(desk, 0).gaits_started, 2);
    assert_int_equal(desk_truth(desk, 1).gaits_started, 2);
    assert_int_equal(fake_bluetooth.connects, 2);
    desk_free(desk);
}

// github.com/arduino/Arduino/issues/6228
static void the_watchdog_leaves_the_board_stuck(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    twin_cube_inject(desk->twins[0], TWIN_CUBE_HANG, INFINITY);
    double from_s = desk_now(desk);
    assert_fails(desk_run(desk), desk, ERROR_PERSON, "its radio answers, its firmware does not");
    assert_contains(desk->error.text, "baud rate and bootloader");
    assert_int_equal(cube_fault(desk->pair[0]), CUBE_FAULT_MUTE);
    assert_between(desk_now(desk) - from_s, 3, 25);
    assert_int_equal(desk_truth(desk, 1).gaits_started, 0);

    twin_cube_replace_battery(desk->twins[0], 1);
    assert_ok(desk_run(desk), desk->error);
    desk_free(desk);
}

// github.com/G4lile0/Bobwi/issues/5
static void the_battery_lasts_an_hour(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    twin_cube_replace_battery(desk->twins[0], 0.105);
    double last_v = INFINITY;
    double from_s = desk_now(desk);
    while (desk_run(desk)) {
        assert_between(desk->run.volts[0], 3.5, last_v + 0.01);
        assert_between(desk->run.volts[0] - desk->run.loaded_volts[0], 0.03, 0.1);
        assert_between(twin_cube_strength(desk->twins[0]), 0.95, 1);
        last_v = desk->run.volts[0];
        loop_sleep(desk->loop, 60);
    }
    assert_fails(false, desk, ERROR_PERSON, "cube 1 is down to 3.50 V, and needs");
    assert_int_equal(cube_fault(desk->pair[0]), CUBE_FAULT_BATTERY);
    assert_between(desk_now(desk) - from_s, 1800, 5400);
    assert_int_equal(desk_count_logged(desk, "cube 1 is down to"), 1);

    assert_ok(cubes_hold(desk->pair, &(double){}, 1, &desk->error), desk->error);
    twin_cube_inject(desk->twins[0], TWIN_CUBE_FLAT, INFINITY);
    fail_connects(desk, EHOSTDOWN, INFINITY);
    from_s = desk_now(desk);
    assert_fails(cube_check_held(desk->pair[0], &desk->error), desk, ERROR_RETRY, "fell silent");
    assert_between(desk_now(desk) - from_s, 2, 4);
    assert_fails(desk_run(desk), desk, ERROR_WAIT, "off, flat or out of range");

    twin_cube_replace_battery(desk->twins[0], 1);
    fail_connects(desk, 0, 0);
    assert_ok(desk_run(desk), desk->error);
    desk_free(desk);
}

// github.com/pop-os/pop/issues/393
static void the_computers_adapter_dies(void **state)
{
    struct desk *desk = fake_bluetooth_desk(*state);
    assert_ok(desk_start(desk), desk->error);
    fake_bluetooth.hang_up_code = ECONNABORTED;
    fail_connects(desk, EHOSTUNREACH, 600);
    for (size_t i = 0; i < 2; i++)
        twin_cube_inject(desk->twins[i], TWIN_CUBE_DROP_LINK, 0);
    assert_fails(finish(desk), desk, ERROR_RETRY, "Bluetooth adapter");

    while (desk_now(desk) < fake_bluetooth.failing_until_s) {
        assert_fails(desk_run(desk), desk, ERROR_WAIT, "Bluetooth adapter");
        assert_null(strstr(desk->error.text, "cube"));
        assert_int_equal(cube_fault(desk->pair[0]), CUBE_FAULT_ADAPTER);
        loop_sleep(desk->loop, 10);
    }
    assert_ok(desk_run(desk), desk->error);
    assert_string_equal(fake_bluetooth.bound, FAKE_ADAPTER);
    assert_int_equal(desk_count_logged(desk, "adapter is missing"), 1);
    assert_int_equal(desk_count_logged(desk, "adapter is back"), 1);
    desk_free(desk);
}

int main(void)
{
    int failures = 0;
    for (int switches = 0; switches < 4; switches++) {
        g_autofree char *twin =
            g_strdup_printf("{stall_chance: 0, sniff: %s, holds_unpowered: %s}",
                            switches & 1 ? "true" : "false", switches & 2 ? "true" : "false");
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(a_stop_cuts_the_connecting_short_and_blames_no_cube, twin),
            cmocka_unit_test_prestate(a_servo_resets_the_board, twin),
            cmocka_unit_test_prestate(the_robot_keeps_going_after_the_link_dies, twin),
            cmocka_unit_test_prestate(a_restarted_daemon_first_stops_the_cubes, twin),
            cmocka_unit_test_prestate(a_quick_reconnect_is_refused, twin),
            cmocka_unit_test_prestate(a_vanished_port_spins_the_cpu, twin),
            cmocka_unit_test_prestate(the_first_bytes_after_a_pause_are_late, twin),
            cmocka_unit_test_prestate(the_watchdog_leaves_the_board_stuck, twin),
            cmocka_unit_test_prestate(the_battery_lasts_an_hour, twin),
            cmocka_unit_test_prestate(the_computers_adapter_dies, twin),
        };
        failures += cmocka_run_group_tests_name(twin, tests, nullptr, nullptr);
    }
    return failures;
}
