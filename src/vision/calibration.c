#include "motherlab/vision/calibration.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

#define FORMAT_NAME "motherlab-calibration"
enum { FORMAT_VERSION = 1, DIGITS = 12 };

static json_t *matrix_to_json(const double *values, int rows, int columns)
{
    json_t *data = json_array();
    for (int i = 0; i < rows * columns; i++)
        json_array_append_new(data, json_real(values[i]));
    return json_pack("{s:s, s:i, s:i, s:s, s:o}", "type_id", "opencv-matrix", "rows", rows, "cols",
                     columns, "dt", "d", "data", data);
}

static bool matrix_from_json(double *values, size_t count, const json_t *owner, const char *key,
                             struct error *error)
{
    const json_t *data = json_object_get(json_object_get(owner, key), "data");
    bool valid = json_array_size(data) == count;
    for (size_t i = 0; i < count; i++) {
        valid &= json_is_number(json_array_get(data, i));
        values[i] = json_number_value(json_array_get(data, i));
    }
    return valid || error_set(error, ERROR_INPUT, "'%s' must hold %zu numbers", key, count);
}

static json_t *transform_to_json(struct transform pose)
{
    double values[16] = {[3] = pose.t.x, [7] = pose.t.y, [11] = pose.t.z, [15] = 1};
    for (size_t row = 0; row < 3; row++)
        memcpy(&values[4 * row], pose.r[row], sizeof pose.r[row]);
    return matrix_to_json(values, 4, 4);
}

static bool transform_from_json(struct transform *pose, const json_t *owner, const char *key,
                                struct error *error)
{
    const double rounding = 1e-5;
    double m[16];
    if (!matrix_from_json(m, G_N_ELEMENTS(m), owner, key, error))
        return false;
    struct vec3 x = {m[0], m[4], m[8]};
    struct vec3 y = {m[1], m[5], m[9]};
    struct vec3 z = {m[2], m[6], m[10]};
    *pose = transform_from_axes((struct vec3){m[3], m[7], m[11]}, x, y, z);
    return (fabs(vec3_norm(x) - 1) < rounding && fabs(vec3_norm(y) - 1) < rounding &&
            fabs(vec3_dot(x, y)) < rounding && vec3_distance(vec3_cross(x, y), z) < rounding) ||
           error_set(error, ERROR_INPUT, "'%s' is not a rigid transform", key);
}

static json_t *camera_to_json(const struct calibrated_camera *camera)
{
    const struct lens *lens = &camera->lens;
    const double matrix[] = {lens->fx, 0, lens->cx, 0, lens->fy, lens->cy, 0, 0, 1};
    const double distortion[] = {lens->k1, lens->k2, lens->p1, lens->p2, lens->k3};
    return json_pack("{s:s, s:i, s:i, s:f, s:o, s:o, s:o}", "name", camera->name, "image_width",
                     lens->width, "image_height", lens->height, "error_px", camera->error_px,
                     "camera_matrix", matrix_to_json(matrix, 3, 3), "distortion_coefficients",
                     matrix_to_json(distortion, 1, 5), "camera_from_table",
                     transform_to_json(camera->camera_from_table));
}

static bool camera_from_json(struct calibrated_camera *camera, json_t *json, struct error *error)
{
    const char *name = nullptr;
    int width = 0;
    int height = 0;
    double m[9];
    double d[5];
    json_error_t problem;
    if (json_unpack_ex(json, &problem, 0, "{s:s, s:i, s:i, s:F}", "name", &name, "image_width",
                       &width, "image_height", &height, "error_px", &camera->error_px) != 0)
        return error_set(error, ERROR_INPUT, "%s", problem.text);
    g_strlcpy(camera->name, name, sizeof camera->name);
    if (!matrix_from_json(m, G_N_ELEMENTS(m), json, "camera_matrix", error) ||
        !matrix_from_json(d, G_N_ELEMENTS(d), json, "distortion_coefficients", error) ||
        !transform_from_json(&camera->camera_from_table, json, "camera_from_table", error))
        return error_prefix(error, "camera '%s'", camera->name);
    camera->lens =
        (struct lens){width, height, m[0], m[4], m[2], m[5], d[0], d[1], d[2], d[3], d[4]};
    return (m[0] > 0 && m[4] > 0) ||
           error_set(error, ERROR_INPUT, "camera '%s' has no positive focal length", camera->name);
}

json_t *calibration_to_json(const struct calibration *calibration)
{
    json_t *cameras = json_array();
    for (int i = 0; i < calibration->count; i++)
        json_array_append_new(cameras, camera_to_json(&calibration->cameras[i]));
    json_t *json = json_pack("{s:s, s:i, s:i, s:o}", "format", FORMAT_NAME, "version",
                             FORMAT_VERSION, "revision", calibration->revision, "cameras", cameras);
    if (calibration->has_arm)
        json_object_set_new(json, "arm",
                            json_pack("{s:f, s:o}", "error_mm", calibration->arm_error * 1000,
                                      "base_from_table",
                                      transform_to_json(calibration->base_from_table)));
    return json;
}

static bool calibration_from_json(struct calibration *calibration, json_t *json,
                                  struct error *error)
{
    *calibration = (struct calibration){};
    if (g_strcmp0(json_string_value(json_object_get(json, "format")), FORMAT_NAME) != 0)
        return error_set(error, ERROR_INPUT, "this is not a motherlab calibration");
    if (json_integer_value(json_object_get(json, "version")) != FORMAT_VERSION)
        return error_set(error, ERROR_INPUT, "this release reads only version %d of the format",
                         FORMAT_VERSION);
    calibration->revision = (int)json_integer_value(json_object_get(json, "revision"));
    json_t *cameras = json_object_get(json, "cameras");
    if (json_array_size(cameras) < 1 || json_array_size(cameras) > CAMERAS_MAX)
        return error_set(error, ERROR_INPUT, "'cameras' must list 1 to %d cameras", CAMERAS_MAX);
    for (size_t i = 0; i < json_array_size(cameras); i++, calibration->count++)
        if (!camera_from_json(&calibration->cameras[i], json_array_get(cameras, i), error))
            return false;
    const json_t *arm = json_object_get(json, "arm");
    calibration->has_arm = arm != nullptr;
    calibration->arm_error = json_number_value(json_object_get(arm, "error_mm")) / 1000;
    return !arm ||
           transform_from_json(&calibration->base_from_table, arm, "base_from_table", error);
}

bool calibration_load(struct calibration *calibration, const char *path, struct error *error)
{
    const char *remedy = "`motherlab setup cameras` makes the calibration";
    json_error_t problem;
    json_auto_t *json = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    if (!json && json_error_code(&problem) == json_error_cannot_open_file)
        return error_set(error, ERROR_INPUT, "%s: %s; %s", path, g_strerror(errno), remedy);
    if (!json)
        return error_set(error, ERROR_INPUT, "%s:%d:%d: %s; %s", path, problem.line, problem.column,
                         problem.text, remedy);
    struct error cause;
    return calibration_from_json(calibration, json, &cause) ||
           error_set(error, ERROR_INPUT, "%s: %s; %s", path, cause.text, remedy);
}

static bool write_file(const char *path, const char *text, size_t size, struct error *error)
{
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents(path, text, (gssize)size, &failure) ||
           error_set(error, ERROR_STOP, "the calibration was not saved: %s", failure->message);
}

// Copies the present file, whatever it holds, to a name that is free, and gives the number in it.
static bool keep_previous(int *revision, const char *path, struct error *error)
{
    g_autofree char *text = nullptr;
    size_t size = 0;
    *revision = 0;
    g_autoptr(GError) failure = nullptr;
    if (!g_file_get_contents(path, &text, &size, &failure))
        return g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
               error_set(error, ERROR_STOP,
                         "the calibration was not saved, since the old one cannot be kept: %s",
                         failure->message);
    struct calibration previous;
    struct error ignored;
    for (*revision = calibration_load(&previous, path, &ignored) ? previous.revision : 0;;
         ++*revision) {
        g_autofree char *copy = g_strdup_printf("%s.%d", path, *revision);
        if (!g_file_test(copy, G_FILE_TEST_EXISTS))
            return write_file(copy, text, size, error);
    }
}

bool calibration_save(struct calibration *calibration, const char *path, struct error *error)
{
    int previous = 0;
    if (!keep_previous(&previous, path, error))
        return false;
    calibration->revision = previous + 1;
    json_auto_t *json = calibration_to_json(calibration);
    g_autofree char *body = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    g_autofree char *text = g_strconcat(body, "\n", nullptr);
    return write_file(path, text, strlen(text), error);
}

const struct calibrated_camera *calibration_camera(const struct calibration *calibration,
                                                   const char *name)
{
    for (int i = 0; i < calibration->count; i++)
        if (g_ascii_strcasecmp(calibration->cameras[i].name, name) == 0)
            return &calibration->cameras[i];
    return nullptr;
}
