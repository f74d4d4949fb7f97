// What happens when cameras fail.
#include "studio.h"
#include "support.h"

static int open_studio(void **state)
{
    struct studio *studio = *state = studio_new((struct studio_options){});
    studio_add_cube(studio, studio_marker_pose(0, 0, 0));
    return 0;
}

static int close_studio(void **state)
{
    studio_free(*state);
    return 0;
}

static void assert_health(const struct studio *studio, int camera, enum camera_state state,
                          const char *words)
{
    assert_int_equal(cameras_health(studio->cameras, camera)->state, state);
    assert_contains(cameras_health(studio->cameras, camera)->problem, words);
}

// The detector runs for minutes on a nearly black frame.
// https://github.com/opencv/opencv/issues/23558
static void a_covered_lens_costs_the_others_nothing(void **state)
{
    struct studio *studio = *state;
    twin_camera_set_fault(studio->devices[0], TWIN_CAMERA_COVERED);
    assert_int_equal(studio_locate(studio).cameras, 0xE);
    assert_between(loop_now(studio->loop), 0, 0.051);
    assert_health(studio, 0, CAMERA_DARK, "camera north_east: its picture is dark");
}

static void with_the_lights_out_the_answer_is_to_wait(void **state)
{
    struct studio *studio = *state;
    struct error error;
    studio->scene.light = 0.02;
    assert_null(studio_survey(studio, &error));
    assert_int_equal(error.kind, ERROR_WAIT);
    assert_contains(error.text, "turn on the lights");
    studio->scene.light = 0.25;
    assert_int_equal(studio_locate(studio).cameras, 0xF);
}

// A read after a pause gives an old picture.
// https://github.com/opencv/opencv/issues/13145
static void an_answer_comes_only_from_frames_taken_after_the_question(void **state)
{
    struct studio *studio = *state;
    studio_locate(studio);
    loop_sleep(studio->loop, 2.5);
    studio_clear(studio);
    studio_add_cube(studio, studio_marker_pose(0.005, 0, 0));
    twin_camera_set_fault(studio->devices[1], TWIN_CAMERA_STALE);
    double asked_s = loop_now(studio->loop);
    struct sighting sighting = studio_locate(studio);
    assert_int_equal(sighting.cameras, 0xD);
    assert_near(sighting.pose.t.x, 0.005, 0.0001);
    assert_between(sighting.time_s, asked_s, asked_s + 0.051);
    assert_near(sighting.age_s, loop_now(studio->loop) - sighting.time_s, 1e-9);
    assert_health(studio, 1, CAMERA_LOST, "no new frames");
}

// The third camera fails with "No space left on device".
// https://github.com/tonyzhaozh/aloha/issues/37
static void a_full_usb_bus_is_called_by_its_name(void **state)
{
    struct studio *studio = *state;
    struct error error;
    twin_camera_set_fault(studio->devices[2], TWIN_CAMERA_NO_BANDWIDTH);
    assert_false(cameras_probe(studio->cameras, &error));
    assert_contains(error.text, "camera south_west: its USB bus has no bandwidth left");
    assert_health(studio, 2, CAMERA_LOST, "another USB controller");
    assert_int_equal(studio_locate(studio).cameras, 0xB);
}

// The read from an unplugged camera never returns.
// https://github.com/raymanfx/libv4l-rs/issues/16
static void a_silent_camera_is_lost_in_time_and_rejoins(void **state)
{
    struct studio *studio = *state;
    studio_locate(studio);
    twin_camera_set_fault(studio->devices[3], TWIN_CAMERA_SILENT);
    double began_s = loop_now(studio->loop);
    for (int i = 0; i < 10; i++)
        assert_int_equal(studio_locate(studio).cameras, 0x7);
    assert_between(loop_now(studio->loop) - began_s, 1, 1.5);
    assert_health(studio, 3, CAMERA_LOST, "camera south_east");
    twin_camera_set_fault(studio->devices[3], TWIN_CAMERA_WELL);
    loop_sleep(studio->loop, 30);
    assert_int_equal(studio_locate(studio).cameras, 0xF);
    assert_health(studio, 3, CAMERA_OK, "");
}

static void an_unplugged_camera_rejoins_at_once(void **state)
{
    struct studio *studio = *state;
    studio_locate(studio);
    twin_camera_set_fault(studio->devices[0], TWIN_CAMERA_UNPLUGGED);
    assert_int_equal(studio_locate(studio).cameras, 0xE);
    assert_int_equal(studio_locate(studio).cameras, 0xE);
    assert_health(studio, 0, CAMERA_LOST, "not connected");
    twin_camera_set_fault(studio->devices[0], TWIN_CAMERA_WELL);
    assert_int_equal(studio_locate(studio).cameras, 0xF);
}

static void half_frames_are_dropped_and_counted(void **state)
{
    struct studio *studio = *state;
    twin_camera_set_fault(studio->devices[1], TWIN_CAMERA_HALF_FRAMES);
    assert_int_equal(studio_locate(studio).cameras, 0xD);
    assert_health(studio, 1, CAMERA_LOST, "cut short");
    assert_int_equal(cameras_health(studio->cameras, 1)->damaged_frames, 5);
}

static void a_second_program_is_told_that_the_cameras_are_busy(void **state)
{
    struct studio *studio = *state;
    studio_locate(studio);
    struct error error;
    struct cameras *second = cameras_open(studio->loop, &studio->config, nullptr, &error);
    assert_false(cameras_probe(second, &error));
    assert_contains(error.text, "another program is using it");
    cameras_close(second);
    assert_int_equal(studio_locate(studio).cameras, 0xF);
}

static void a_missing_video_device_is_named(void **state)
{
    struct studio *studio = *state;
    struct camera_config *devices = studio->config.devices.items;
    g_autofree char *missing = g_strconcat("v4l2:", studio->folder, "/none", nullptr);
    g_autofree char *plain_file = g_strconcat("v4l2:", studio->config.calibration, nullptr);
    devices[0].address = missing;
    devices[1].address = plain_file;
    struct error error;
    cameras_close(studio->cameras);
    studio->cameras = cameras_open(studio->loop, &studio->config, nullptr, &error);
    assert_int_equal(studio_locate(studio).cameras, 0xC);
    assert_health(studio, 0, CAMERA_LOST, "not connected");
    assert_health(studio, 1, CAMERA_LOST, "not a camera");
}

static void compressed_frames_are_decoded_on_a_worker_in_real_time(void **state)
{
    struct studio *studio = studio_new((struct studio_options){
        .real_clock = true, .cameras = "timeout: 30s", .twin = "{mjpeg: true}"});
    studio_add_cube(studio, studio_marker_pose(0.1, 0, 0));
    for (int i = 0; i < 2; i++)
        assert_near(studio_locate(studio).pose.t.x, 0.1, 0.0001);
    studio_free(studio);
}

#define studio_test(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(a_covered_lens_costs_the_others_nothing),
        studio_test(with_the_lights_out_the_answer_is_to_wait),
        studio_test(an_answer_comes_only_from_frames_taken_after_the_question),
        studio_test(a_full_usb_bus_is_called_by_its_name),
        studio_test(a_silent_camera_is_lost_in_time_and_rejoins),
        studio_test(an_unplugged_camera_rejoins_at_once),
        studio_test(half_frames_are_dropped_and_counted),
        studio_test(a_second_program_is_told_that_the_cameras_are_busy),
        studio_test(a_missing_video_device_is_named),
        cmocka_unit_test(compressed_frames_are_decoded_on_a_worker_in_real_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
