// Pictures, calibrations and settings as they come from disk.
#include <png.h>

#include "motherlab/base/random.h"
#include "motherlab/vision/cameras.h"
#include "motherlab/vision/image.h"
#include "support.h"

enum { SIDE = 64 };

static GBytes *sample_picture(bool as_png)
{
    uint8_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = (uint8_t)(i % SIDE * 3 + random_seed(1, "", (uint64_t)i) % 8);
    if (!as_png)
        return jpeg_encode(pixels, SIDE, SIDE, 1, 95);
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_GRAY};
    size_t size = 2 * sizeof pixels;
    void *bytes = g_malloc(size);
    assert_true(png_image_write_to_memory(&png, bytes, &size, 0, pixels, 0, nullptr));
    return g_bytes_new_take(bytes, size);
}

static void a_picture_is_read_whole_or_refused(void **state)
{
    const size_t png_ending = 12; // a chunk that holds no pixels
    for (int as_png = 0; as_png < 2; as_png++) {
        g_autoptr(GBytes) file = sample_picture(as_png);
        size_t size = 0;
        const uint8_t *bytes = g_bytes_get_data(file, &size);
        struct picture picture = {};
        struct error error;
        assert_ok(picture_decode(&picture, bytes, size, &error), error);
        assert_int_equal(picture.image.width, SIDE);
        assert_near(picture.image.pixels[10 * SIDE + 50], 154, 8);
        for (size_t cut = 0; cut < size - (as_png ? png_ending : 0); cut += 7) {
            assert_false(picture_decode(&picture, bytes, cut, &error));
            assert_int_equal(error.kind, ERROR_INPUT);
            assert_contains(error.text, cut > 0 ? "cut short" : "not a JPEG or PNG");
        }
        picture_clear(&picture);
    }
}

static void the_padding_of_a_webcams_frame_is_no_damage(void **state)
{
    GByteArray *bytes = g_bytes_unref_to_array(sample_picture(false));
    g_byte_array_set_size(bytes, bytes->len - 2);
    g_byte_array_append(
        bytes, (const uint8_t[]){0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xD9, 0, 0}, 16);
    struct picture picture = {};
    struct error error;
    assert_ok(picture_decode(&picture, bytes->data, bytes->len, &error), error);
    picture_clear(&picture);
    g_byte_array_unref(bytes);
}

static void an_oversized_picture_is_refused_before_memory_is_spent(void **state)
{
    GByteArray *bytes = g_bytes_unref_to_array(sample_picture(false));
    uint8_t *frame_header = memmem(bytes->data, bytes->len, "\xFF\xC0", 2);
    memset(frame_header + 5, 0x60, 4); // height and width
    struct picture picture = {};
    struct error error;
    assert_false(picture_decode(&picture, bytes->data, bytes->len, &error));
    assert_contains(error.text, "too large at 24672x24672");
    assert_null(picture.memory);
    g_byte_array_unref(bytes);
}

static void yuyv_gives_its_luma(void **state)
{
    const uint8_t rows[] = {1, 9, 2, 9, 0, 0, 3, 9, 4, 9, 0, 0};
    struct picture picture = {};
    picture_from_yuyv(&picture, rows, 2, 2, 6);
    assert_memory_equal(picture.image.pixels, "\1\2\3\4", 4);
    picture_clear(&picture);
}

static void a_calibration_reads_back_and_keeps_its_forerunners(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "calibration.json", nullptr);
    g_autofree char *forerunner = g_strconcat(path, ".1", nullptr);
    struct calibration saved;
    struct calibration read;
    struct error error;
    assert_ok(calibration_load(&saved, "config/calibration.twin.json", &error), error);
    saved.has_arm = false;
    assert_ok(calibration_save(&saved, path, &error), error);
    saved.has_arm = true;
    saved.base_from_table = transform_from_yaw((struct vec3){0.5, 0.1, 0}, 1);
    saved.arm_error = 0.0002;
    assert_ok(calibration_save(&saved, path, &error), error);
    assert_ok(calibration_load(&read, path, &error), error);
    assert_int_equal(read.revision, 2);
    assert_memory_equal(&read.cameras[3].lens, &saved.cameras[3].lens, sizeof(struct lens));
    assert_near(transform_yaw(read.base_from_table), 1, 1e-9);
    assert_near(read.arm_error, 0.0002, 1e-12);
    assert_ok(calibration_load(&read, forerunner, &error), error);
    assert_false(read.has_arm);
    scratch_remove(folder);
}

static void a_calibration_that_cannot_be_read_is_not_overwritten(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "calibration.json", nullptr);
    struct calibration calibration;
    struct error error;
    assert_ok(calibration_load(&calibration, "config/calibration.twin.json", &error), error);
    assert_int_equal(symlink(path, path), 0); // which even root cannot read
    assert_false(calibration_save(&calibration, path, &error));
    assert_contains(error.text, "the old one cannot be kept");
    assert_int_equal(unlink(path), 0);
    scratch_remove(folder);
}

static void a_spoiled_calibration_is_refused_with_the_cause(void **state)
{
    const char *const cases[][3] = {
        {"\"version\": 1", "\"version\": 2", "only version 1"},
        {"motherlab-calibration", "other", "not a motherlab calibration"},
        {"camera_matrix", "matrix", "'camera_matrix' must hold 9 numbers"},
        {"\"revision\"", "revision", "calibration.json:4:"},
        {"\"cols\": 4,\n    \"dt\": \"d\",\n    \"data\": [",
         "\"data\": [2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], \"was\": [", "not a rigid transform"},
    };
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "calibration.json", nullptr);
    g_autofree char *good = nullptr;
    assert_true(g_file_get_contents("config/calibration.twin.json", &good, nullptr, nullptr));
    struct error error;
    assert_false(calibration_load(&(struct calibration){}, path, &error));
    assert_contains(error.text, "No such file or directory; `motherlab setup cameras`");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(good);
        g_string_replace(text, cases[i][0], cases[i][1], 1);
        assert_true(g_file_set_contents(path, text->str, -1, nullptr));
        assert_false(calibration_load(&(struct calibration){}, path, &error));
        assert_contains(error.text, cases[i][2]);
    }
    scratch_remove(folder);
}

#define FIRST_DEVICE                                                                               \
    "calibration: config/calibration.twin.json\ndevices:\n- {name: north_east, address: "          \
    "'unix:@a'}\n"
#define TWO_DEVICES FIRST_DEVICE "- {name: north_west, address: 'unix:@b'}\n"

static void settings_that_cannot_work_are_refused(void **state)
{
    const char *const cases[][2] = {
        {TWO_DEVICES "marker: {columns: 3, rows: 5}",
         "test.yaml:5:9: a board of 3x5 inner corners looks the same"},
        {FIRST_DEVICE "- {name: b, address: 'v4l2:/dev/video2'}", "/dev/v4l/by-path"},
        {FIRST_DEVICE "- {name: b, address: camera}", "a camera's address is"},
        {FIRST_DEVICE "- {name: b, address: 'unix:@a'}", "has this address too"},
        {FIRST_DEVICE "- {name: North_East, address: 'unix:@b'}", "two cameras are named"},
        {FIRST_DEVICE "- {name: ../b, address: 'unix:@b'}", "a camera's name is"},
        {FIRST_DEVICE "- {name: roof, address: 'unix:@b'}", "has no camera 'roof'"},
        {TWO_DEVICES "mode: {width: 640}", "at 1280x720, but cameras.mode is 640x720"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct document *document = document_of(cases[i][0]);
        struct cameras_config config;
        struct error error;
        assert_ok(settings_read(&config, cameras_settings, document_root(document), &error), error);
        assert_false(cameras_config_check(&config, document_root(document), &error) &&
                     cameras_open(nullptr, &config, nullptr, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.text, cases[i][1]);
        document_free(document);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_read_whole_or_refused),
        cmocka_unit_test(the_padding_of_a_webcams_frame_is_no_damage),
        cmocka_unit_test(an_oversized_picture_is_refused_before_memory_is_spent),
        cmocka_unit_test(yuyv_gives_its_luma),
        cmocka_unit_test(a_calibration_reads_back_and_keeps_its_forerunners),
        cmocka_unit_test(a_calibration_that_cannot_be_read_is_not_overwritten),
        cmocka_unit_test(a_spoiled_calibration_is_refused_with_the_cause),
        cmocka_unit_test(settings_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
