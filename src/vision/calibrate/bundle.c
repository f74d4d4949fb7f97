#include "bundle.h"

#include "../least_squares.h"

// A camera's parameters are its lens's, in the order of struct lens, and then its pose's. Those of
// all cameras come before those of the boards.
enum { LENS_PARAMETERS = 9, CAMERA_PARAMETERS = LENS_PARAMETERS + POSE_PARAMETERS };

struct layout {
    const struct shots *shots;
    const bool *chosen;
    const struct vec3 *model;
    size_t first_parameter[MOST_SHOTS]; // of each board; 0 for one that does not move
};

// The derivatives of a pixel's x and y by the lens's parameters.
static void lens_parameter_slopes(double *of_x, double *of_y, const struct lens *lens,
                                  struct vec3 point, struct pixel pixel)
{
    double x = point.x / point.z;
    double y = point.y / point.z;
    double r2 = x * x + y * y;
    double fx = lens->fx;
    double fy = lens->fy;
    const double by_x[LENS_PARAMETERS] = {(pixel.x - lens->cx) / fx,
                                          0,
                                          1,
                                          0,
                                          fx * x * r2,
                                          fx * x * r2 * r2,
                                          fx * 2 * x * y,
                                          fx * (r2 + 2 * x * x),
                                          fx * x * r2 * r2 * r2};
    const double by_y[LENS_PARAMETERS] = {0,
                                          (pixel.y - lens->cy) / fy,
                                          0,
                                          1,
                                          fy * y * r2,
                                          fy * y * r2 * r2,
                                          fy * (r2 + 2 * y * y),
                                          fy * 2 * x * y,
                                          fy * y * r2 * r2 * r2};
    memcpy(of_x, by_x, sizeof by_x);
    memcpy(of_y, by_y, sizeof by_y);
}

static void measure_view(struct normal_equations *equations, const struct bundle *bundle,
                         const struct layout *layout, guint shot, int index)
{
    const struct calibrated_camera *camera = &bundle->rig.cameras[index];
    const struct pixel *corners = shots_at(layout->shots, shot)->corners[index];
    struct transform table_from_camera = transform_inverse(camera->camera_from_table);
    size_t indices[CAMERA_PARAMETERS + POSE_PARAMETERS];
    size_t count = 0;
    for (size_t i = 0; i < CAMERA_PARAMETERS; i++)
        indices[count++] = (size_t)index * CAMERA_PARAMETERS + i;
    for (size_t i = 0; i < POSE_PARAMETERS && layout->first_parameter[shot]; i++)
        indices[count++] = layout->first_parameter[shot] + i;
    for (int i = 0; i < board_corner_count(&layout->shots->board); i++) {
        struct vec3 on_table = transform_point(bundle->boards[shot], layout->model[i]);
        struct vec3 point = transform_point(camera->camera_from_table, on_table);
        struct pixel pixel;
        struct vec3 gradients[2];
        double slopes[2][CAMERA_PARAMETERS + POSE_PARAMETERS];
        lens_project(&pixel, &camera->lens, point);
        lens_slopes(gradients, &camera->lens, point);
        lens_parameter_slopes(slopes[0], slopes[1], &camera->lens, point, pixel);
        const double residuals[2] = {pixel.x - corners[i].x, pixel.y - corners[i].y};
        for (int axis = 0; axis < 2; axis++) {
            pose_slopes(slopes[axis] + LENS_PARAMETERS,
                        vec3_sub(point, camera->camera_from_table.t), gradients[axis]);
            pose_slopes(slopes[axis] + CAMERA_PARAMETERS,
                        vec3_sub(on_table, bundle->boards[shot].t),
                        transform_direction(table_from_camera, gradients[axis]));
            normal_equations_add(equations, residuals[axis], slopes[axis], indices, count);
        }
    }
}

static void measure(struct normal_equations *equations, const void *state, const void *context)
{
    const struct layout *layout = context;
    for (guint shot = 0; shot < layout->shots->list->len; shot++)
        for (int camera = 0; layout->chosen[shot] && camera < layout->shots->rig.count; camera++)
            if (shots_at(layout->shots, shot)->corners[camera])
                measure_view(equations, state, layout, shot, camera);
}

static void move(void *state, const double *step, const void *context)
{
    struct bundle *bundle = state;
    const struct layout *layout = context;
    for (int i = 0; i < bundle->rig.count; i++) {
        struct calibrated_camera *camera = &bundle->rig.cameras[i];
        struct lens *lens = &camera->lens;
        double *terms[LENS_PARAMETERS] = {&lens->fx, &lens->fy, &lens->cx, &lens->cy, &lens->k1,
                                          &lens->k2, &lens->p1, &lens->p2, &lens->k3};
        const double *own = step + i * CAMERA_PARAMETERS;
        for (int term = 0; term < LENS_PARAMETERS; term++)
            *terms[term] += own[term];
        camera->camera_from_table = pose_move(camera->camera_from_table, own + LENS_PARAMETERS);
    }
    for (guint shot = 0; shot < layout->shots->list->len; shot++)
        if (layout->first_parameter[shot])
            bundle->boards[shot] =
                pose_move(bundle->boards[shot], step + layout->first_parameter[shot]);
}

double bundle_adjust(struct bundle *bundle, const struct shots *shots, const bool *chosen)
{
    g_autofree struct vec3 *model = board_model(&shots->board);
    struct layout layout = {shots, chosen, model};
    size_t parameters = (size_t)shots->rig.count * CAMERA_PARAMETERS;
    int views = 0;
    for (guint shot = 0; shot < shots->list->len; shot++) {
        if (!chosen[shot])
            continue;
        if (views > 0) {
            layout.first_parameter[shot] = parameters;
            parameters += POSE_PARAMETERS;
        }
        for (int camera = 0; camera < shots->rig.count; camera++)
            views += shots_at(shots, shot)->corners[camera] != nullptr;
    }
    const struct least_squares problem = {parameters, sizeof *bundle, measure, move, &layout};
    return sqrt(least_squares_solve(bundle, nullptr, &problem) /
                (views * board_corner_count(&shots->board)));
}
