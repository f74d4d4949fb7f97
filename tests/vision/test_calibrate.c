#include <glib/gstdio.h>
#include <gsl/gsl_randist.h>
#include <unistd.h>

#include "calibrate/shots.h"
#include "motherlab/base/random.h"
#include "motherlab/vision/hand_eye.h"
#include "studio.h"
#include "support.h"

// Links the reference pictures PREFIX*SUFFIX into FOLDER/CAMERA, named without the prefix.
static void link_pictures(const char *folder, const char *camera, const char *source,
                          const char *prefix)
{
    g_autofree char *target = g_build_filename(folder, camera, nullptr);
    g_mkdir(target, 0700);
    g_autofree char *absolute = g_canonicalize_filename(source, nullptr);
    g_autoptr(GDir) directory = g_dir_open(source, 0, nullptr);
    for (const char *file; (file = g_dir_read_name(directory));) {
        g_autofree char *from = g_build_filename(absolute, file, nullptr);
        if (g_str_has_prefix(file, prefix)) {
            g_autofree char *to = g_build_filename(target, file + strlen(prefix), nullptr);
            assert_int_equal(symlink(from, to), 0);
        }
    }
}

static struct shots *read_pair(const char *set, const char *first, const char *second,
                               struct board board, const char *table, struct error *error)
{
    g_autofree char *source = reference_path(set);
    char *folder = scratch_new();
    link_pictures(folder, "left", source, first);
    link_pictures(folder, "right", source, second);
    struct camera_config devices[] = {{"left"}, {"right"}};
    const struct cameras_config config = {
        .devices = {2, devices}, .mode = {640, 480}, .calibration_board = board};
    struct shots *shots = shots_from_folder(&config, folder, table, nullptr, error);
    scratch_remove(folder);
    return shots;
}

static struct shots *read_stereo_set(const char *table, struct error *error)
{
    return read_pair("photos/opencv-stereo", "left", "right", (struct board){9, 6, 0.025}, table,
                     error);
}

static struct vec3 position_of(const struct calibrated_camera *camera)
{
    return transform_inverse(camera->camera_from_table).t;
}

static void the_stereo_set_gives_its_known_baseline(void **state)
{
    struct error error;
    struct shots *shots = read_stereo_set("01", &error);
    assert_ok(shots, error);
    struct calibration calibration;
    struct calibration_report report;
    assert_ok(calibrate(&calibration, &report, shots, 0, &error), error);
    double baseline_mm = 1000 * vec3_distance(position_of(&calibration.cameras[0]),
                                              position_of(&calibration.cameras[1]));
    print_message("%.4f px, %.4f px left out, baseline %.2f mm\n", report.fit_px,
                  report.left_out_px, baseline_mm);
    assert_int_equal(report.shots, 13);
    assert_between(report.fit_px, 0.1, 0.21);
    assert_between(report.left_out_px, 0.1, 0.25);
    assert_near(baseline_mm, 83.2, 0.5);
    shots_free(shots);
}

static void a_shot_whose_pictures_do_not_belong_together_is_set_aside(void **state)
{
    struct error error;
    struct shots *shots = read_stereo_set("01", &error);
    for (int i = 0; i < 54; i++)
        shots_at(shots, 5)->corners[1][i].y += 6;
    struct calibration calibration;
    struct calibration_report report;
    assert_ok(calibrate(&calibration, &report, shots, 0, &error), error);
    assert_int_equal(report.spoiled_shots, 1);
    assert_between(report.fit_px, 0.1, 0.21);
    shots_free(shots);
}

static void a_board_that_stays_in_one_place_is_refused(void **state)
{
    struct error error;
    struct shots *shots = read_pair("photos/small-4x5", "m-0-", "m-1-", (struct board){4, 5, 0.01},
                                    "capt0026", &error);
    assert_ok(shots, error);
    assert_false(
        calibrate(&(struct calibration){}, &(struct calibration_report){}, shots, 0, &error));
    assert_contains(error.text, "too little of its picture; show it at the top");
    shots_free(shots);
}

static void a_folder_needs_the_table_shot(void **state)
{
    struct error error;
    assert_null(read_stereo_set("table", &error));
    assert_contains(error.text, "no picture named 'table'");
}

struct helper {
    struct studio *studio;
    gsl_rng *random;
};

static bool hold_board(void *context, enum guide_step step, const char *text, struct error *error)
{
    struct helper *helper = context;
    struct studio *studio = helper->studio;
    struct transform pose = transform_translation(0, 0, 0.003);
    if (step == GUIDE_MOVE_BOARD)
        pose = twin_cameras_held_board(&studio->twin, &studio->config.mode, helper->random);
    studio->boards[0] = (struct scene_board){pose, studio->config.calibration_board};
    studio->scene.board_count = 1;
    return true;
}

static void unknown_cameras_are_calibrated_from_nothing(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    struct helper helper = {studio, random_stream(1, "helper", 0)};
    struct error error;
    struct shots *shots = shots_from_cameras(studio->loop, &studio->config,
                                             (struct guide){hold_board, &helper}, nullptr, &error);
    assert_ok(shots, error);
    struct calibration calibration;
    struct calibration_report report;
    assert_ok(calibrate(&calibration, &report, shots, 0.003, &error), error);
    print_message("%d shots in %.0f s, %.3f px left out\n", report.shots, loop_now(studio->loop),
                  report.left_out_px);
    for (int i = 0; i < STUDIO_CAMERAS; i++) {
        const struct calibrated_camera *found = &calibration.cameras[i];
        const struct calibrated_camera *truth = &studio->truth.cameras[i];
        assert_near(found->lens.fx, truth->lens.fx, 0.5);
        assert_near(found->lens.cx, truth->lens.cx, 0.5);
        assert_between(vec3_distance(position_of(found), position_of(truth)), 0, 0.0005);
        assert_between(found->error_px, 0.001, 0.1);
    }
    shots_free(shots);
    gsl_rng_free(helper.random);
    studio_free(studio);
}

static void views_that_are_all_level_are_refused(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    struct shots *shots = shots_new(&studio->config);
    g_autofree struct vec3 *model = board_model(&shots->board);
    for (int place = 0; place < 25; place++) {
        struct shot *shot = shot_new("level");
        struct transform pose = transform_from_yaw(
            (struct vec3){place % 5 * 0.15 - 0.3, floor(place / 5.0) * 0.15 - 0.3, 0}, place);
        for (int camera = 0; camera < STUDIO_CAMERAS; camera++) {
            const struct calibrated_camera *truth = &studio->truth.cameras[camera];
            shot->corners[camera] = g_new(struct pixel, 54);
            for (int i = 0; i < 54; i++)
                lens_project(
                    &shot->corners[camera][i], &truth->lens,
                    transform_point(transform_compose(truth->camera_from_table, pose), model[i]));
        }
        g_ptr_array_add(shots->list, shot);
    }
    struct error error;
    assert_false(
        calibrate(&(struct calibration){}, &(struct calibration_report){}, shots, 0, &error));
    assert_contains(error.text, "tilt it");
    shots_free(shots);
    studio_free(studio);
}

static struct transform jitter(gsl_rng *random, double distance, struct vec3 angles)
{
    double values[6];
    for (int i = 0; i < 6; i++)
        values[i] = gsl_ran_flat(random, -1, 1);
    return transform_from_rotation_vector(
        vec3_scale((struct vec3){values[0], values[1], values[2]}, distance),
        (struct vec3){values[3] * angles.x, values[4] * angles.y, values[5] * angles.z});
}

// Returns the truth.
static struct hand_eye make_samples(struct hand_eye_sample samples[12], uint64_t seed, double tilt)
{
    gsl_rng *random = random_stream(seed, "hand and eye", 0);
    struct hand_eye truth;
    truth.base_from_table = jitter(random, 0.6, (struct vec3){0.1, 0.1, 3});
    truth.tool_from_marker = jitter(random, 0.05, (struct vec3){2, 2, 2});
    for (int i = 0; i < 12; i++) {
        struct transform marker = jitter(random, 0.12, (struct vec3){0, 0, 1.5});
        marker = transform_compose(marker, jitter(random, 0, (struct vec3){tilt, tilt, 0}));
        samples[i].base_from_tool =
            transform_compose(transform_compose(truth.base_from_table, marker),
                              transform_inverse(truth.tool_from_marker));
        samples[i].table_from_marker =
            transform_compose(marker, jitter(random, 0.0001, (struct vec3){0.002, 0.002, 0.002}));
    }
    gsl_rng_free(random);
    return truth;
}

static void the_arm_is_located_from_tilted_poses(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct hand_eye_sample samples[12];
        struct hand_eye truth = make_samples(samples, seed, radians(25));
        struct hand_eye found;
        struct error error;
        assert_ok(hand_eye_solve(&found, samples, 12, &error), error);
        assert_between(vec3_distance(found.base_from_table.t, truth.base_from_table.t), 0, 0.0005);
        assert_between(degrees(transform_angle(found.base_from_table, truth.base_from_table)), 0,
                       0.1);
        assert_between(found.error, 0.00002, 0.0003);
    }
}

// A wrong answer, without complaint, from poorly spread poses.
// https://github.com/opencv/opencv/issues/20974
static void poses_that_only_turn_about_the_vertical_are_refused(void **state)
{
    struct hand_eye_sample samples[12];
    struct error error;
    make_samples(samples, 1, radians(1));
    assert_false(hand_eye_solve(&(struct hand_eye){}, samples, 12, &error));
    assert_contains(error.text, "add poses that tilt");
}

static void a_slipping_grip_and_too_few_poses_are_refused(void **state)
{
    struct hand_eye_sample samples[12];
    struct error error;
    make_samples(samples, 1, radians(25));
    assert_false(hand_eye_solve(&(struct hand_eye){}, samples, 5, &error));
    assert_contains(error.text, "8 are needed");
    for (int i = 6; i < 12; i++)
        samples[i].table_from_marker =
            transform_compose(samples[i].table_from_marker, transform_translation(0.008, 0, 0));
    assert_false(hand_eye_solve(&(struct hand_eye){}, samples, 12, &error));
    assert_contains(error.text, "left out of the fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stereo_set_gives_its_known_baseline),
        cmocka_unit_test(a_shot_whose_pictures_do_not_belong_together_is_set_aside),
        cmocka_unit_test(a_board_that_stays_in_one_place_is_refused),
        cmocka_unit_test(a_folder_needs_the_table_shot),
        cmocka_unit_test(unknown_cameras_are_calibrated_from_nothing),
        cmocka_unit_test(views_that_are_all_level_are_refused),
        cmocka_unit_test(the_arm_is_located_from_tilted_poses),
        cmocka_unit_test(poses_that_only_turn_about_the_vertical_are_refused),
        cmocka_unit_test(a_slipping_grip_and_too_few_poses_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
