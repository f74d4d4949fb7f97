#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>

#include "motherlab/base/random.h"
#include "pose_fit.h"
#include "support.h"

static const struct lens wide_lens = {1280, 720, 890,    895,   630,   365,
                                      -0.3, 0.1, -0.001, 0.003, -0.004};

static void rays_and_slopes_agree_with_the_projection(void **state)
{
    gsl_rng *random = random_stream(1, "lens", 0);
    for (int i = 0; i < 200; i++) {
        struct pixel pixel;
        pixel.x = gsl_ran_flat(random, 0, 1280);
        pixel.y = gsl_ran_flat(random, 0, 720);
        struct vec3 point = vec3_scale(lens_ray(&wide_lens, pixel), 0.7);
        struct pixel back;
        assert_true(lens_project(&back, &wide_lens, point));
        assert_between(pixel_distance(back, pixel), 0, 1e-5);
        struct vec3 nudge;
        struct vec3 slopes[2];
        gsl_ran_dir_3d(random, &nudge.x, &nudge.y, &nudge.z);
        lens_slopes(slopes, &wide_lens, point);
        lens_project(&pixel, &wide_lens, vec3_add(point, vec3_scale(nudge, 1e-7)));
        assert_near((pixel.x - back.x) / 1e-7, vec3_dot(slopes[0], nudge), 0.01);
        assert_near((pixel.y - back.y) / 1e-7, vec3_dot(slopes[1], nudge), 0.01);
    }
    assert_false(lens_project(&(struct pixel){}, &wide_lens, (struct vec3){0, 0, -1}));
    gsl_rng_free(random);
}

static void one_exact_view_gives_the_exact_pose(void **state)
{
    const struct calibrated_camera camera = {.lens = wide_lens,
                                             .camera_from_table = transform_identity()};
    g_autofree struct vec3 *model = board_model(&(struct board){4, 5, 0.009});
    gsl_rng *random = random_stream(1, "poses", 0);
    for (int i = 0; i < 200; i++) {
        double v[6];
        for (int j = 0; j < 6; j++)
            v[j] = gsl_ran_flat(random, -1, 1);
        struct transform truth = transform_compose(
            transform_from_rotation_vector((struct vec3){0.2 * v[0], 0.1 * v[1], 0.7 + 0.3 * v[2]},
                                           (struct vec3){0.6 * v[3], 0.6 * v[4], 0}),
            transform_from_yaw((struct vec3){}, 3 * v[5]));
        struct pixel corners[20];
        for (int j = 0; j < 20; j++)
            lens_project(&corners[j], &wide_lens, transform_point(truth, model[j]));
        struct pose_fit fit = pose_fit(&(struct view){&camera, model, corners, 20}, 1);
        assert_between(vec3_distance(fit.pose.t, truth.t), 0, 1e-7);
        assert_between(transform_angle(fit.pose, truth), 0, 1e-5);
    }
    gsl_rng_free(random);
}

enum { WEBCAMS = 4, POINTS = 12, LEAST_POINTS = 6 };

// The value of a key in one camera's table of the recording's TOML file; its arrays are valid JSON.
static json_t *toml_value(const char *text, int camera, const char *key)
{
    g_autofree char *heading = g_strdup_printf("[cameras.%d]", camera);
    g_autofree char *start = g_strdup_printf("\n%s = ", key);
    return json_loads(strstr(strstr(text, heading), start) + strlen(start), JSON_DISABLE_EOF_CHECK,
                      nullptr);
}

static struct calibrated_camera read_webcam(const char *text, int index)
{
    struct calibrated_camera camera = {};
    struct lens *lens = &camera.lens;
    struct transform *pose = &camera.camera_from_table;
    json_auto_t *matrix = toml_value(text, index, "matrix");
    json_auto_t *terms = toml_value(text, index, "distortions");
    json_auto_t *shift = toml_value(text, index, "translation");
    json_auto_t *turn = toml_value(text, index, "rotation");
    double zero;
    json_unpack(matrix, "[[FFF][FFF]]", &lens->fx, &zero, &lens->cx, &zero, &lens->fy, &lens->cy);
    json_unpack(terms, "[FFFFF]", &lens->k1, &lens->k2, &lens->p1, &lens->p2, &lens->k3);
    json_unpack(shift, "[FFF]", &pose->t.x, &pose->t.y, &pose->t.z);
    for (size_t row = 0; row < 3; row++)
        json_unpack(json_array_get(turn, row), "[FFF]", &pose->r[row][0], &pose->r[row][1],
                    &pose->r[row][2]);
    return camera;
}

struct instant {
    struct vec3 model[WEBCAMS][POINTS];
    struct pixel corners[WEBCAMS][POINTS];
    struct view views[WEBCAMS];
    int count;
};

static void read_instant(struct instant *instant, char **lines, const char *name,
                         const struct calibrated_camera *cameras)
{
    int counts[WEBCAMS] = {};
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, name) || (*line)[strlen(name)] != ',')
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, ",", 0);
        int camera = cells[1][0] - '0';
        instant->corners[camera][counts[camera]] =
            (struct pixel){g_strtod(cells[6], nullptr), g_strtod(cells[7], nullptr)};
        instant->model[camera][counts[camera]++] =
            (struct vec3){g_strtod(cells[8], nullptr), g_strtod(cells[9], nullptr), 0};
    }
    instant->count = 0;
    for (int i = 0; i < WEBCAMS; i++)
        if (counts[i] >= LEAST_POINTS)
            instant->views[instant->count++] =
                (struct view){&cameras[i], instant->model[i], instant->corners[i], counts[i]};
}

static void add_left_out_errors(GArray *errors, const struct instant *instant)
{
    for (int out = 0; instant->count > 2 && out < instant->count; out++) {
        struct view others[WEBCAMS];
        memcpy(others, instant->views, sizeof others);
        others[out] = others[instant->count - 1];
        double error =
            view_residual(&instant->views[out], pose_fit(others, instant->count - 1).pose);
        g_array_append_val(errors, error);
    }
}

static char *reference_text(const char *relative)
{
    g_autofree char *path = reference_path(relative);
    char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return text;
}

static void four_real_webcams_fuse_as_well_as_their_reference(void **state)
{
    g_autofree char *toml = reference_text("photos/four-camera-tracks/camera_array.toml");
    g_autofree char *csv = reference_text("photos/four-camera-tracks/corners.csv");
    g_autofree char *answers = reference_text("photos/four-camera-tracks/expected.json");
    json_auto_t *expected = json_loads(answers, 0, nullptr);
    g_auto(GStrv) lines = g_strsplit(csv, "\n", 0);
    struct calibrated_camera cameras[WEBCAMS];
    for (int i = 0; i < WEBCAMS; i++)
        cameras[i] = read_webcam(toml, i);
    g_autoptr(GArray) fitted = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) left_out = g_array_new(false, false, sizeof(double));
    const char *name;
    json_t *reference;
    json_object_foreach(json_object_get(expected, "poses"), name, reference)
    {
        struct instant instant;
        read_instant(&instant, lines, name, cameras);
        struct pose_fit fit = pose_fit(instant.views, instant.count);
        struct vec3 place_mm;
        double rms_px;
        json_unpack(reference, "{s:[FFF], s:F}", "t_mm", &place_mm.x, &place_mm.y, &place_mm.z,
                    "rms_px", &rms_px);
        assert_between(fit.residual_px, 0, rms_px + 0.0005); // the reference has three decimals
        assert_between(vec3_distance(vec3_scale(fit.pose.t, 1000), place_mm), 0, 0.02);
        g_array_append_val(fitted, fit.residual_px);
        add_left_out_errors(left_out, &instant);
    }
    double fitted_px = gsl_stats_median((double *)fitted->data, 1, fitted->len);
    double left_out_px = gsl_stats_median((double *)left_out->data, 1, left_out->len);
    print_message("median %.3f px, and %.3f px in a camera left out\n", fitted_px, left_out_px);
    assert_int_equal(fitted->len, 48);
    assert_int_equal(left_out->len, 154);
    assert_between(fitted_px, 0, 0.675);
    assert_between(left_out_px, 0, 1.205);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_and_slopes_agree_with_the_projection),
        cmocka_unit_test(one_exact_view_gives_the_exact_pose),
        cmocka_unit_test(four_real_webcams_fuse_as_well_as_their_reference),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
