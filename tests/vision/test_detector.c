#include <gsl/gsl_randist.h>

#include "../../src/twin/camera/renderer.h"
#include "motherlab/base/random.h"
#include "motherlab/vision/detector.h"
#include "support.h"

enum { WIDTH = 640, HEIGHT = 480, FOCAL = 600 };

static int find(struct pixel *corners, enum detector_kind kind, const struct image *image,
                struct board board, int most)
{
    struct error error;
    struct detector *detector = detector_new(kind, &error);
    assert_ok(detector, error);
    int count = detector_find(corners, detector, image,
                              &(struct board_search){&board, image_window(image), most});
    detector_free(detector);
    return count;
}

static double rms_distance(const struct pixel *a, const struct pixel *b, int count, bool reversed)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += pow(pixel_distance(a[i], b[reversed ? count - 1 - i : i]), 2);
    return sqrt(sum / count);
}

static void check_photograph(const char *folder, const char *name, json_t *expected)
{
    struct board board;
    struct picture picture = {};
    struct error error;
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    assert_ok(picture_load(&picture, path, &error), error);
    json_unpack(expected, "{s:[ii]}", "inner_corners", &board.columns, &board.rows);
    const json_t *reference = json_object_get(expected, "opencv");
    struct pixel found[BOARD_MAX_CORNERS];
    struct pixel wanted[BOARD_MAX_CORNERS];
    int count = (int)json_array_size(reference);
    if (find(found, DETECTOR_FAST, &picture.image, board, 1) != (count > 0))
        fail_msg("%s: %s", name, count ? "missed" : "a false find");
    for (int i = 0; i < count; i++)
        json_unpack(json_array_get(reference, (size_t)i), "[FF]", &wanted[i].x, &wanted[i].y);
    double distance = count ? rms_distance(found, wanted, count, false) : 0;
    if (count && board_is_symmetric(&board))
        distance = fmin(distance, rms_distance(found, wanted, count, true));
    if (distance > 0.3)
        fail_msg("%s: %.3f px from OpenCV", name, distance);
    const struct board smaller[] = {
        {board.columns - 1, board.rows}, {board.columns, board.rows - 1}, {3, 4}, {3, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(smaller); i++)
        if (count && find(found, DETECTOR_FAST, &picture.image, smaller[i], 1))
            fail_msg("%s: a false %dx%d", name, smaller[i].columns, smaller[i].rows);
    picture_clear(&picture);
}

static void real_photographs_agree_with_opencv(void **state)
{
    const char *const sets[] = {"photos/opencv-chess", "photos/opencv-stereo", "photos/small-4x5"};
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autofree char *folder = reference_path(sets[i]);
        g_autofree char *path = g_build_filename(folder, "expected.json", nullptr);
        json_auto_t *json = json_load_file(path, 0, nullptr);
        const char *name;
        json_t *expected;
        json_object_foreach(json_object_get(json, "images"), name, expected)
        {
            check_photograph(folder, name, expected);
            count++;
        }
    }
    assert_int_equal(count, 53);
}

// One camera at the origin that looks along z.
struct easel {
    struct twin_cameras_config config;
    struct calibrated_camera camera;
    struct renderer *renderer;
    struct picture picture;
};

static struct easel *easel_new(double blur_px)
{
    struct easel *easel = g_new0(struct easel, 1);
    easel->config = (struct twin_cameras_config){.blur_px = blur_px, .noise = 2.5, .glare = 0.1};
    easel->camera.lens =
        (struct lens){WIDTH, HEIGHT, FOCAL, FOCAL, WIDTH / 2.0, HEIGHT / 2.0, -0.08};
    easel->camera.camera_from_table = transform_identity();
    easel->renderer = renderer_new(&easel->camera, &easel->config, 1);
    picture_resize(&easel->picture, WIDTH, HEIGHT);
    return easel;
}

static void easel_free(struct easel *easel)
{
    renderer_free(easel->renderer);
    picture_clear(&easel->picture);
    g_free(easel);
}

// A board that faces the camera, with squares of about this size before it is tilted.
static struct scene_board facing(struct board board, double square_px, double turn, double tilt)
{
    struct vec3 place = {0, 0, FOCAL * board.square / square_px};
    struct transform pose = transform_from_rotation_vector(place, (struct vec3){M_PI + tilt, 0, 0});
    return (struct scene_board){transform_compose(pose, transform_from_yaw((struct vec3){}, turn)),
                                board};
}

static const struct image *draw(struct easel *easel, const struct scene_board *boards, size_t count)
{
    renderer_draw(easel->picture.memory, easel->renderer,
                  &(struct scene){.boards = boards, .board_count = count, .light = 1});
    return &easel->picture.image;
}

static double error_px(const struct pixel *found, const struct easel *easel,
                       const struct scene_board *board)
{
    g_autofree struct vec3 *model = board_model(&board->board);
    struct pixel truth[BOARD_MAX_CORNERS];
    for (int i = 0; i < board_corner_count(&board->board); i++)
        lens_project(&truth[i], &easel->camera.lens, transform_point(board->pose, model[i]));
    return rms_distance(found, truth, board_corner_count(&board->board), false);
}

static const struct board marker = {4, 5, 0.009};

static void squares_from_5_to_50_pixels_are_found_at_any_turn_and_slant(void **state)
{
    gsl_rng *random = random_stream(1, "squares", 0);
    struct easel *easel = easel_new(0.8);
    for (int i = 0; i < 300; i++) {
        double tilt = gsl_ran_flat(random, 0, radians(50));
        double shortest_px = 5 * pow(10, gsl_rng_uniform(random));
        struct scene_board board = facing(marker, fmin(shortest_px / cos(tilt), 50),
                                          gsl_ran_flat(random, 0, 2 * M_PI), tilt);
        struct pixel found[20];
        if (!find(found, DETECTOR_FAST, draw(easel, &board, 1), marker, 1))
            fail_msg("missed board %d, with squares of %.1f px", i, shortest_px);
        assert_between(error_px(found, easel, &board), 0, 0.1);
    }
    easel_free(easel);
    gsl_rng_free(random);
}

static void blurred_and_large_boards_are_found(void **state)
{
    const struct board boards[] = {{3, 4, 0.01}, {9, 6, 0.01}, {17, 12, 0.01}, {32, 31, 0.01}};
    const double squares_px[] = {80, 30, 18, 9};
    const double blurs_px[] = {3, 3, 2, 0.8};
    for (size_t i = 0; i < G_N_ELEMENTS(boards); i++) {
        struct easel *easel = easel_new(blurs_px[i]);
        struct scene_board board = facing(boards[i], squares_px[i], 0.2, 0.3);
        struct pixel found[BOARD_MAX_CORNERS];
        assert_int_equal(find(found, DETECTOR_FAST, draw(easel, &board, 1), boards[i], 1), 1);
        assert_between(error_px(found, easel, &board), 0, 0.15);
        easel_free(easel);
    }
}

// The order of the corners differs between near-identical frames.
// https://github.com/opencv/opencv/issues/22083
static void corner_0_is_the_same_printed_corner_all_round_a_circle(void **state)
{
    struct easel *easel = easel_new(0.8);
    for (int angle_deg = 0; angle_deg < 360; angle_deg += 5) {
        struct scene_board board = facing(marker, 20, radians(angle_deg), 0.5);
        struct image middle = *draw(easel, &board, 1);
        for (enum detector_kind kind = DETECTOR_FAST;
             kind <= (angle_deg % 45 ? DETECTOR_FAST : DETECTOR_OPENCV); kind++) {
            struct pixel found[20];
            assert_int_equal(find(found, kind, &middle, marker, 1), 1);
            assert_between(error_px(found, easel, &board), 0, 0.2);
        }
    }
    easel_free(easel);
}

static void markers_that_continue_each_others_pattern_stay_apart(void **state)
{
    gsl_rng *random = random_stream(1, "pairs", 0);
    struct easel *easel = easel_new(0.8);
    for (int i = 0; i < 300; i++) {
        struct scene_board pair[2];
        double square_px = gsl_ran_flat(random, 8, 14);
        pair[0] = pair[1] = facing(marker, square_px, gsl_ran_flat(random, 0, 2 * M_PI), 0.7);
        pair[1].pose = transform_compose(pair[0].pose, transform_translation(0, 0.06, 0));
        struct pixel found[3 * 20];
        assert_int_equal(find(found, DETECTOR_FAST, draw(easel, pair, 2), marker, 3), 2);
        for (int which = 0; which < 2; which++)
            assert_between(fmin(error_px(found, easel, &pair[which]),
                                error_px(found + 20, easel, &pair[which])),
                           0, 0.1);
    }
    easel_free(easel);
    gsl_rng_free(random);
}

static void a_partly_covered_larger_board_is_not_a_marker(void **state)
{
    struct easel *easel = easel_new(0.8);
    struct scene_board larger = facing((struct board){4, 6, 0.009}, 20, 0.3, 0);
    struct scene_box thumb = {
        transform_compose(larger.pose, transform_translation(0.0135, 0.0225, 0.002)),
        {0.008, 0.008, 0.001},
        0.5};
    renderer_draw(easel->picture.memory, easel->renderer,
                  &(struct scene){&thumb, 1, &larger, 1, 1});
    struct pixel found[24];
    assert_int_equal(find(found, DETECTOR_FAST, &easel->picture.image, marker, 1), 0);
    assert_int_equal(find(found, DETECTOR_FAST, &easel->picture.image, larger.board, 1), 0);
    easel_free(easel);
}

// The pictures are exactly as large as their memory, so that a sanitizer sees any read outside.
static void noise_and_endless_patterns_of_any_size_hold_no_board(void **state)
{
    gsl_rng *random = random_stream(1, "noise", 0);
    for (int i = 0; i < 120; i++) {
        struct picture picture = {};
        bool noise = i % 2;
        int width = noise ? 1 + (int)gsl_rng_uniform_int(random, 300) : 300;
        int height = 1 + (int)gsl_rng_uniform_int(random, 200);
        int grain = 1 + i / 2 % 12;
        uint8_t *pixels = picture_resize(&picture, width, height);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                pixels[y * width + x] =
                    (uint8_t)(noise ? random_seed((uint64_t)i, "",
                                                  (unsigned)(y / grain * width + x / grain))
                                    : (uint64_t)(x / grain + y / grain) % 2 * 255);
        struct pixel found[20];
        assert_int_equal(find(found, DETECTOR_FAST, &picture.image, marker, 1), 0);
        picture_clear(&picture);
    }
    gsl_rng_free(random);
}

static void a_window_gives_the_same_corners_as_the_whole_picture(void **state)
{
    struct easel *easel = easel_new(0.8);
    struct scene_board board = facing(marker, 10, 1, 0.4);
    const struct image *image = draw(easel, &board, 1);
    struct detector *detector = detector_new(DETECTOR_FAST, nullptr);
    struct pixel found[20];
    struct board_search search = {&marker, {271, 193, 371, 293}, 1, 10};
    assert_int_equal(detector_find(found, detector, image, &search), 1);
    assert_between(error_px(found, easel, &board), 0, 0.1);
    search.window = (struct window){0, 0, 300, HEIGHT};
    assert_int_equal(detector_find(found, detector, image, &search), 0);
    detector_free(detector);
    easel_free(easel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_photographs_agree_with_opencv),
        cmocka_unit_test(squares_from_5_to_50_pixels_are_found_at_any_turn_and_slant),
        cmocka_unit_test(blurred_and_large_boards_are_found),
        cmocka_unit_test(corner_0_is_the_same_printed_corner_all_round_a_circle),
        cmocka_unit_test(markers_that_continue_each_others_pattern_stay_apart),
        cmocka_unit_test(a_partly_covered_larger_board_is_not_a_marker),
        cmocka_unit_test(noise_and_endless_patterns_of_any_size_hold_no_board),
        cmocka_unit_test(a_window_gives_the_same_corners_as_the_whole_picture),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
