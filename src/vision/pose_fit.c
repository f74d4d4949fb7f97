#include "pose_fit.h"

#include <glib.h>
#include <gsl/gsl_poly.h>

#include "least_squares.h"

// A frame at the camera whose z points along `ray`.
static struct transform camera_from_sight(struct vec3 ray)
{
    struct vec3 z = vec3_unit(ray);
    struct vec3 x = vec3_unit(vec3_cross((struct vec3){0, 1, 0}, z));
    return transform_from_axes((struct vec3){0, 0, 0}, x, vec3_cross(z, x), z);
}

// The affine map that best takes the target's plane to the plane z = 1 of a frame at the camera.
struct affine_view {
    struct transform camera_from_sight;
    struct vec3 model_centre, centre; // the points' mean, in the target and on that plane
    struct vec3 x, y;                 // the images of the target's axes
};

static struct affine_view fit_affine(const struct view *view)
{
    struct affine_view fit = {};
    struct pixel middle = {0, 0};
    for (int i = 0; i < view->count; i++) {
        fit.model_centre =
            vec3_add(fit.model_centre, vec3_scale(view->model[i], 1.0 / view->count));
        middle.x += view->corners[i].x / view->count;
        middle.y += view->corners[i].y / view->count;
    }
    fit.camera_from_sight = camera_from_sight(lens_ray(&view->camera->lens, middle));
    struct transform sight_from_camera = transform_inverse(fit.camera_from_sight);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    struct vec3 by_x = {0, 0, 0};
    struct vec3 by_y = {0, 0, 0};
    for (int i = 0; i < view->count; i++) {
        struct vec3 ray =
            transform_direction(sight_from_camera, lens_ray(&view->camera->lens, view->corners[i]));
        ray = vec3_scale(ray, 1 / ray.z);
        struct vec3 point = vec3_sub(view->model[i], fit.model_centre);
        xx += point.x * point.x;
        xy += point.x * point.y;
        yy += point.y * point.y;
        by_x = vec3_add(by_x, vec3_scale(ray, point.x));
        by_y = vec3_add(by_y, vec3_scale(ray, point.y));
        fit.centre = vec3_add(fit.centre, vec3_scale(ray, 1.0 / view->count));
    }
    double scale = 1 / (xx * yy - xy * xy);
    fit.x = vec3_sub(vec3_scale(by_x, yy * scale), vec3_scale(by_y, xy * scale));
    fit.y = vec3_sub(vec3_scale(by_y, xx * scale), vec3_scale(by_x, xy * scale));
    return fit;
}

// The target's axes are unit vectors at right angles. The direction in which their images are
// longest is not foreshortened and gives the distance, which leaves their depth known but for its
// sign (Collins and Bartoli, "Infinitesimal plane-based pose estimation", 2014).
void view_planar_poses(struct transform poses[2], const struct view *view)
{
    struct affine_view fit = fit_affine(view);
    double xx = vec3_dot(fit.x, fit.x);
    double xy = vec3_dot(fit.x, fit.y);
    double yy = vec3_dot(fit.y, fit.y);
    double longest = (xx + yy + hypot(xx - yy, 2 * xy)) / 2;
    double distance = 1 / sqrt(longest);
    struct vec3 x = vec3_scale(fit.x, distance);
    struct vec3 y = vec3_scale(fit.y, distance);
    x.z = sqrt(fmax(0, 1 - xx / longest));
    y.z = -copysign(sqrt(fmax(0, 1 - yy / longest)), xy);
    struct transform table_from_sight = transform_compose(
        transform_inverse(view->camera->camera_from_table), fit.camera_from_sight);
    for (int i = 0; i < 2; i++) {
        struct transform pose =
            transform_from_axes(vec3_scale(fit.centre, distance), x, y, vec3_cross(x, y));
        pose.t = transform_point(pose, vec3_scale(fit.model_centre, -1));
        poses[i] = transform_compose(table_from_sight, pose);
        x.z = -x.z;
        y.z = -y.z;
    }
}

double view_residual(const struct view *view, struct transform pose)
{
    struct transform camera_from_target = transform_compose(view->camera->camera_from_table, pose);
    double sum = 0;
    for (int i = 0; i < view->count; i++) {
        struct pixel pixel;
        if (!lens_project(&pixel, &view->camera->lens,
                          transform_point(camera_from_target, view->model[i])))
            return INFINITY;
        sum += pow(pixel.x - view->corners[i].x, 2) + pow(pixel.y - view->corners[i].y, 2);
    }
    return sqrt(sum / view->count);
}

struct views {
    const struct view *items;
    int count;
};

static void measure_view(struct normal_equations *equations, const struct view *view,
                         const struct transform *pose)
{
    static const size_t indices[POSE_PARAMETERS] = {0, 1, 2, 3, 4, 5};
    struct transform camera_from_target = transform_compose(view->camera->camera_from_table, *pose);
    struct transform table_from_camera = transform_inverse(view->camera->camera_from_table);
    for (int i = 0; i < view->count; i++) {
        struct vec3 point = transform_point(camera_from_target, view->model[i]);
        struct vec3 lever = transform_direction(*pose, view->model[i]);
        struct pixel pixel;
        struct vec3 gradients[2];
        lens_project(&pixel, &view->camera->lens, point);
        lens_slopes(gradients, &view->camera->lens, point);
        const double residuals[2] = {pixel.x - view->corners[i].x, pixel.y - view->corners[i].y};
        for (int axis = 0; axis < 2; axis++) {
            double slopes[POSE_PARAMETERS];
            pose_slopes(slopes, lever, transform_direction(table_from_camera, gradients[axis]));
            normal_equations_add(equations, residuals[axis], slopes, indices, POSE_PARAMETERS);
        }
    }
}

static void measure(struct normal_equations *equations, const void *state, const void *context)
{
    const struct views *views = context;
    for (int i = 0; i < views->count; i++)
        measure_view(equations, &views->items[i], state);
}

static void move(void *state, const double *step, [[maybe_unused]] const void *context)
{
    struct transform *pose = state;
    *pose = pose_move(*pose, step);
}

// The root of the largest eigenvalue of the 3x3 block that starts on the diagonal at `first`.
static double worst_deviation(const double *covariance, size_t first)
{
    struct vec3 rows[3];
    for (size_t i = 0; i < 3; i++) {
        const double *row = covariance + (first + i) * POSE_PARAMETERS + first;
        rows[i] = (struct vec3){row[0], row[1], row[2]};
    }
    double trace = rows[0].x + rows[1].y + rows[2].z;
    double minors = vec3_cross(rows[1], rows[2]).x + vec3_cross(rows[2], rows[0]).y +
                    vec3_cross(rows[0], rows[1]).z;
    double roots[3] = {};
    gsl_poly_solve_cubic(-trace, minors, -vec3_dot(rows[0], vec3_cross(rows[1], rows[2])),
                         &roots[0], &roots[1], &roots[2]);
    double largest = fmax(roots[0], roots[2]);
    return largest > 0 ? sqrt(largest) : INFINITY;
}

struct pose_fit pose_refine(const struct view *views, int count, struct transform start)
{
    const struct least_squares problem = {POSE_PARAMETERS, sizeof start, measure, move,
                                          &(struct views){views, count}};
    double covariance[POSE_PARAMETERS * POSE_PARAMETERS];
    double cost = least_squares_solve(&start, covariance, &problem);
    int corners = 0;
    for (int i = 0; i < count; i++)
        corners += views[i].count;
    return (struct pose_fit){start, isfinite(cost) ? sqrt(cost / corners) : INFINITY,
                             worst_deviation(covariance, 0), worst_deviation(covariance, 3)};
}

struct pose_fit pose_fit(const struct view *views, int count)
{
    struct pose_fit best = {transform_identity(), INFINITY, INFINITY, INFINITY};
    const struct view *fullest = views;
    for (int i = 1; i < count; i++)
        if (views[i].count > fullest->count)
            fullest = &views[i];
    struct transform starts[2];
    view_planar_poses(starts, fullest);
    for (int i = 0; i < 2; i++) {
        struct pose_fit fit = pose_refine(views, count, starts[i]);
        if (fit.residual_px < best.residual_px)
            best = fit;
    }
    return best;
}
