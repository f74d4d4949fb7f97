// OpenCV calibrates each lens alone, shared shots place the cameras, and one fit improves it all.
#include <gsl/gsl_statistics_double.h>

#include "../opencv/opencv.h"
#include "bundle.h"

static constexpr double WORST_LEFT_OUT_PX = 1.0;

struct work {
    const struct shots *shots;
    const struct vec3 *model;
    int corner_count;
    struct bundle bundle;
    bool chosen[MOST_SHOTS];
};

static bool calibrate_lens(struct work *work, int index, const struct opencv *opencv,
                           struct error *error)
{
    struct calibrated_camera *camera = &work->bundle.rig.cameras[index];
    g_autoptr(GArray) model = g_array_new(false, false, sizeof(float[3]));
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(float[2]));
    for (int i = 0; i < work->corner_count; i++)
        g_array_append_vals(model, (float[]){(float)work->model[i].x, (float)work->model[i].y, 0},
                            1);
    for (guint shot = 0; shot < work->shots->list->len; shot++) {
        const struct pixel *corners = shots_at(work->shots, shot)->corners[index];
        for (int i = 0; corners && i < work->corner_count; i++)
            g_array_append_vals(seen, (float[]){(float)corners[i].x, (float)corners[i].y}, 1);
    }
    double t[OPENCV_LENS_TERMS];
    struct lens *lens = &camera->lens;
    if (!opencv->calibrate_lens(t, (const float *)model->data, (const float *)seen->data,
                                work->corner_count, (int)seen->len / work->corner_count,
                                lens->width, lens->height))
        return error_set(
            error, ERROR_PERSON,
            "no lens fits what camera %s saw; check that the board is flat, and start again",
            camera->name);
    *lens = (struct lens){lens->width, lens->height, t[0], t[1], t[2], t[3],
                          t[4],        t[5],         t[6], t[7], t[8]};
    return true;
}

static struct view view_of(const struct work *work, guint shot, int camera)
{
    return (struct view){&work->bundle.rig.cameras[camera], work->model,
                         shots_at(work->shots, shot)->corners[camera], work->corner_count};
}

// Fits a shot's board to those of `cameras` that saw it. The residual is NAN if none did.
static struct pose_fit locate_board(const struct work *work, guint shot, const bool *cameras)
{
    struct view views[CAMERAS_MAX];
    int count = 0;
    for (int camera = 0; camera < work->shots->rig.count; camera++)
        if ((!cameras || cameras[camera]) && view_of(work, shot, camera).corners)
            views[count++] = view_of(work, shot, camera);
    return count ? pose_fit(views, count) : (struct pose_fit){.residual_px = NAN};
}

// Each shot that it shares with the cameras already `placed` suggests a pose. The one with the
// least median error over those shots is not misled by a few in which the board moved.
static bool place_camera(struct work *work, int index, const bool *placed)
{
    struct calibrated_camera *camera = &work->bundle.rig.cameras[index];
    struct view views[MOST_SHOTS];
    struct transform boards[MOST_SHOTS];
    struct transform suggestions[MOST_SHOTS];
    size_t count = 0;
    for (guint shot = 0; shot < work->shots->list->len; shot++) {
        struct view view = view_of(work, shot, index);
        struct pose_fit board = locate_board(work, shot, placed);
        if (!view.corners || isnan(board.residual_px))
            continue;
        views[count] = view;
        boards[count] = board.pose;
        suggestions[count++] =
            transform_compose(pose_fit(&view, 1).pose, transform_inverse(board.pose));
    }
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double errors[MOST_SHOTS];
        camera->camera_from_table = suggestions[i];
        for (size_t other = 0; other < count; other++)
            errors[other] = fmin(view_residual(&views[other], boards[other]), FLT_MAX);
        double median = gsl_stats_median(errors, 1, count);
        best = median < least ? i : best;
        least = fmin(least, median);
    }
    if (count > 0)
        camera->camera_from_table = suggestions[best];
    return count > 0;
}

// For now the first camera's frame stands in for the table's.
static void place_cameras(struct work *work)
{
    bool placed[CAMERAS_MAX] = {true};
    for (int round = 1; round < work->shots->rig.count; round++)
        for (int camera = 1; camera < work->shots->rig.count; camera++)
            placed[camera] = placed[camera] || place_camera(work, camera, placed);
}

// Chooses the shots that fit about as well as most do. Returns how many it set aside.
static int choose_shots(struct work *work)
{
    const double spoiled_ratio = 4;
    const double harmless_px = 0.6;
    guint count = work->shots->list->len;
    double errors[MOST_SHOTS];
    double known[MOST_SHOTS];
    size_t seen = 0;
    for (guint shot = 0; shot < count; shot++) {
        struct pose_fit fit = locate_board(work, shot, nullptr);
        work->bundle.boards[shot] = fit.pose;
        errors[shot] = fit.residual_px;
        if (!isnan(fit.residual_px))
            known[seen++] = fit.residual_px;
    }
    double limit = fmax(harmless_px, spoiled_ratio * gsl_stats_median(known, 1, seen));
    int spoiled = 0;
    for (guint shot = 0; shot < count; shot++) {
        work->chosen[shot] = errors[shot] <= limit;
        spoiled += errors[shot] > limit;
    }
    return spoiled;
}

// Every fourth shot, and any other that is needed so that each camera has one.
static int leave_out(bool *fitted, const struct work *work)
{
    enum { INTERVAL = 4 };
    bool tested[CAMERAS_MAX] = {false};
    int count = 0;
    for (guint shot = 0, number = 0; shot < work->shots->list->len; shot++) {
        struct pixel *const *corners = shots_at(work->shots, shot)->corners;
        bool out = work->chosen[shot] && ++number % INTERVAL == 0;
        for (int camera = 0; camera < work->shots->rig.count; camera++)
            out |= work->chosen[shot] && number > INTERVAL && corners[camera] && !tested[camera];
        for (int camera = 0; camera < work->shots->rig.count; camera++)
            tested[camera] |= out && corners[camera];
        fitted[shot] = work->chosen[shot] && !out;
        count += out;
    }
    return count;
}

// Fits without some shots, and measures each camera's error on those.
static void cross_check(struct calibration_report *report, struct work *work)
{
    bool fitted[MOST_SHOTS];
    report->left_out_shots = leave_out(fitted, work);
    bundle_adjust(&work->bundle, work->shots, fitted);
    double total = 0;
    int total_views = 0;
    for (int camera = 0; camera < work->shots->rig.count; camera++) {
        double sum = 0;
        int views = 0;
        for (guint shot = 0; shot < work->shots->list->len; shot++) {
            struct view view = view_of(work, shot, camera);
            report->views[camera] += work->chosen[shot] && view.corners;
            if (work->chosen[shot] && !fitted[shot] && view.corners) {
                sum += pow(view_residual(&view, locate_board(work, shot, nullptr).pose), 2);
                views++;
            }
        }
        work->bundle.rig.cameras[camera].error_px = sqrt(sum / views);
        total += sum;
        total_views += views;
    }
    report->left_out_px = sqrt(total / total_views);
}

static bool check_result(const struct work *work, struct error *error)
{
    for (int i = 0; i < work->bundle.rig.count; i++) {
        const struct calibrated_camera *camera = &work->bundle.rig.cameras[i];
        if (!(camera->error_px <= WORST_LEFT_OUT_PX))
            return error_set(
                error, ERROR_PERSON,
                "camera %s is off by %.2f px on views left out of the fit, and %.1f is the "
                "most allowed; use a flatter board, hold it stiller, and move no camera "
                "between shots",
                camera->name, camera->error_px, WORST_LEFT_OUT_PX);
    }
    return work->chosen[0] ||
           error_set(
               error, ERROR_PERSON,
               "the cameras disagree about the board on the table; lay it flat, and start again");
}

bool calibrate(struct calibration *calibration, struct calibration_report *report,
               const struct shots *shots, double thickness, struct error *error)
{
    const struct spread least = {.views = 8, .cells = 8, .shared = 3};
    const struct opencv *opencv = opencv_load(error);
    if (!opencv || !shots_check_spread(shots, least, error))
        return false;
    g_autofree struct vec3 *model = board_model(&shots->board);
    struct work work = {shots, model, board_corner_count(&shots->board), {shots->rig}};
    for (int camera = 0; camera < shots->rig.count; camera++)
        if (!calibrate_lens(&work, camera, opencv, error))
            return false;
    place_cameras(&work);
    choose_shots(&work);
    bundle_adjust(&work.bundle, shots, work.chosen);
    *report = (struct calibration_report){.spoiled_shots = choose_shots(&work)};
    cross_check(report, &work);
    if (!check_result(&work, error))
        return false;
    report->fit_px = bundle_adjust(&work.bundle, shots, work.chosen);
    for (guint shot = 0; shot < shots->list->len; shot++)
        report->shots += work.chosen[shot];
    struct transform table =
        transform_compose(work.bundle.boards[0], transform_translation(0, 0, -thickness));
    *calibration = work.bundle.rig;
    for (int i = 0; i < calibration->count; i++)
        calibration->cameras[i].camera_from_table =
            transform_compose(calibration->cameras[i].camera_from_table, table);
    return true;
}
