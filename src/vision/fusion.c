#include "fusion.h"

#include "pose_fit.h"

static constexpr double WEAK_POSITION = 0.001;
#define WEAK_ANGLE radians(2)

// A detection, and where its camera alone puts it.
struct placed_view {
    int camera;
    struct view view;
    struct transform poses[2];
    struct vec3 sight; // from the camera to the marker
    bool taken;
};

// Views of one marker, at most one from each camera.
struct group {
    struct placed_view *members[CAMERAS_MAX];
    int count;
};

static double calibration_error_px(const struct calibration *calibration)
{
    double worst = 0;
    for (int i = 0; i < calibration->count; i++)
        worst = fmax(worst, calibration->cameras[i].error_px);
    return worst;
}

// The most RMS error in a view that agrees with the others.
static double tolerance_px(const struct fusion *fusion)
{
    const double least_px = 0.8;
    return fmax(least_px, 4 * calibration_error_px(fusion->calibration)) + fusion->slack_px;
}

// The squared distance between two placings, in units of what errors could explain. One camera
// knows a marker's direction well and its range poorly, so this is a Mahalanobis distance.
static double separation(const struct placed_view *a, const struct placed_view *b,
                         const struct board *marker)
{
    const double range_error = 0.02;
    double sideways = 0.3 * marker->square * (MAX(marker->columns, marker->rows) + 1);
    struct vec3 gap = vec3_scale(vec3_sub(a->poses[0].t, b->poses[0].t), 1 / sideways);
    struct vec3 u = vec3_scale(a->sight, range_error / sideways);
    struct vec3 v = vec3_scale(b->sight, range_error / sideways);
    // The covariance is I + uu' + vv', inverted by Woodbury's identity.
    double uu = 1 + vec3_dot(u, u);
    double uv = vec3_dot(u, v);
    double vv = 1 + vec3_dot(v, v);
    double along_u = vec3_dot(gap, u);
    double along_v = vec3_dot(gap, v);
    return vec3_dot(gap, gap) -
           (vv * along_u * along_u - 2 * uv * along_u * along_v + uu * along_v * along_v) /
               (uu * vv - uv * uv);
}

static struct group gather(struct placed_view *views, int count, struct placed_view *anchor,
                           const struct fusion *fusion)
{
    struct group group = {{anchor}, 1};
    for (int camera = 0; camera < fusion->calibration->count; camera++) {
        struct placed_view *nearest = nullptr;
        double least = 1;
        for (struct placed_view *view = views; view < views + count; view++) {
            if (view->taken || view->camera != camera || camera == anchor->camera)
                continue;
            double distance = separation(anchor, view, fusion->marker);
            if (distance < least) {
                least = distance;
                nearest = view;
            }
        }
        if (nearest)
            group.members[group.count++] = nearest;
    }
    for (int i = 0; i < group.count; i++)
        group.members[i]->taken = true;
    return group;
}

static unsigned group_cameras(const struct group *group)
{
    unsigned cameras = 0;
    for (int i = 0; i < group->count; i++)
        cameras |= 1U << group->members[i]->camera;
    return cameras;
}

static struct group subgroup(const struct group *group, unsigned cameras)
{
    struct group part = {};
    for (int i = 0; i < group->count; i++)
        if (camera_set_has(cameras, group->members[i]->camera))
            part.members[part.count++] = group->members[i];
    return part;
}

struct group_fit {
    struct group group;
    struct pose_fit fit, mirrored;
    double residuals_px[CAMERAS_MAX];
    double worst_px;
};

// Starts from both planar poses of the first view.
static struct group_fit fit_group(struct group group)
{
    struct view views[CAMERAS_MAX];
    for (int i = 0; i < group.count; i++)
        views[i] = group.members[i]->view;
    struct pose_fit first = pose_refine(views, group.count, group.members[0]->poses[0]);
    struct pose_fit second = pose_refine(views, group.count, group.members[0]->poses[1]);
    bool in_order = first.residual_px <= second.residual_px;
    struct group_fit result = {group, in_order ? first : second, in_order ? second : first};
    for (int i = 0; i < group.count; i++) {
        double residual = view_residual(&views[i], result.fit.pose);
        result.residuals_px[group.members[i]->camera] = residual;
        result.worst_px = fmax(result.worst_px, isnan(residual) ? INFINITY : residual);
    }
    return result;
}

// Leaves out one view at a time, whichever helps most, until the rest agree or one is left.
static struct group_fit find_agreement(struct group group, const struct fusion *fusion)
{
    struct group_fit best = fit_group(group);
    while (best.worst_px > tolerance_px(fusion) && best.group.count > 1) {
        group = best.group;
        for (int i = 0; i < group.count; i++) {
            struct group_fit fit = fit_group(subgroup(&group, ~(1U << group.members[i]->camera)));
            if (i == 0 || fit.worst_px < best.worst_px)
                best = fit;
        }
    }
    return best;
}

// Whether a view's own range, which it takes from the marker's apparent size, bears a pose out.
static bool range_agrees(const struct view *view, struct transform pose, double calibration_px)
{
    const double least_gap = 0.0015;
    const double deviations = 3;
    const struct pose_fit alone = pose_refine(view, 1, pose);
    const double sigma = fmax(alone.residual_px, calibration_px) * alone.position_per_px;
    return vec3_distance(alone.pose.t, pose.t) <= fmax(least_gap, deviations * sigma);
}

// If one of two cameras is turned towards the other, their rays still meet, at the wrong range: a
// turn of 0.3 degrees moves the pose by 5 mm, and leaves only 0.1 px. So a pair must fit far
// better than three, and each must find the same range alone.
static bool pair_is_sound(const struct group_fit *pair, const struct fusion *fusion)
{
    const double least_px = 0.12;
    const double calibration_px = calibration_error_px(fusion->calibration);
    const bool moving = fusion->slack_px > 0;
    if (pair->fit.residual_px > fmax(least_px, 2 * calibration_px) + fusion->slack_px)
        return false;
    return moving || (range_agrees(&pair->group.members[0]->view, pair->fit.pose, calibration_px) &&
                      range_agrees(&pair->group.members[1]->view, pair->fit.pose, calibration_px));
}

static struct fused_marker describe(const struct group_fit *result, const struct fusion *fusion)
{
    const double clearly_worse = 2; // the ratio of residuals that rules out the mirrored pose
    const double least_error_px = 0.1;
    // Errors of calibration are shared by a view's corners, so it counts as only this many.
    const double independent_corners = 4;
    const struct pose_fit *fit = &result->fit;
    double noise_px = fmax(fit->residual_px, least_error_px);
    double error_px =
        noise_px * sqrt(result->group.members[0]->view.count / independent_corners / 2);
    bool settled = result->mirrored.residual_px > clearly_worse * noise_px;
    struct fused_marker marker = {
        .sighting = {.pose = fit->pose,
                     .cameras = group_cameras(&result->group),
                     .camera_count = result->group.count,
                     .residual_px = fit->residual_px,
                     .position_sigma = error_px * fit->position_per_px},
        .mirrored = settled ? fit->pose : result->mirrored.pose,
    };
    struct sighting *sighting = &marker.sighting;
    sighting->angle_sigma =
        fmax(error_px * fit->angle_per_px, transform_angle(fit->pose, marker.mirrored));
    bool loose_pair = sighting->camera_count == 2 && !pair_is_sound(result, fusion);
    sighting->weak = sighting->camera_count < 2 || loose_pair ||
                     sighting->position_sigma > WEAK_POSITION || sighting->angle_sigma > WEAK_ANGLE;
    memcpy(marker.residuals_px, result->residuals_px, sizeof marker.residuals_px);
    return marker;
}

static void fuse_group(GArray *markers, struct group group, const struct fusion *fusion)
{
    struct group_fit agreed = find_agreement(group, fusion);
    unsigned cameras = group_cameras(&agreed.group);
    if (cameras & fusion->suspects && camera_set_size(cameras & ~fusion->suspects) < 2) {
        group = subgroup(&group, ~fusion->suspects);
        if (group.count == 0)
            return;
        agreed = find_agreement(group, fusion);
    }
    if (agreed.worst_px > tolerance_px(fusion))
        return;
    struct fused_marker marker = describe(&agreed, fusion);
    marker.outvoted = group_cameras(&group) & ~marker.sighting.cameras;
    struct group others = subgroup(&group, marker.outvoted & ~fusion->suspects);
    marker.disputed = others.count >= agreed.group.count &&
                      find_agreement(others, fusion).group.count >= agreed.group.count;
    g_array_append_val(markers, marker);
}

// Where three or more cameras agree on something, a pair is trusted only if both are among them.
static void doubt_unconfirmed_pairs(GArray *markers)
{
    unsigned confirmed = 0;
    for (guint i = 0; i < markers->len; i++) {
        const struct sighting *sighting = &g_array_index(markers, struct fused_marker, i).sighting;
        confirmed |= sighting->camera_count > 2 ? sighting->cameras : 0;
    }
    for (guint i = 0; confirmed && i < markers->len; i++) {
        struct sighting *sighting = &g_array_index(markers, struct fused_marker, i).sighting;
        sighting->weak |= (sighting->cameras & ~confirmed) != 0;
    }
}

GArray *fusion_markers(const struct fusion *fusion, const struct detection *detections, int count)
{
    int corner_count = board_corner_count(fusion->marker);
    g_autofree struct vec3 *model = board_model(fusion->marker);
    g_autofree struct placed_view *views = g_new0(struct placed_view, (size_t)count);
    for (int i = 0; i < count; i++) {
        const struct calibrated_camera *camera =
            &fusion->calibration->cameras[detections[i].camera];
        views[i].camera = detections[i].camera;
        views[i].view = (struct view){camera, model, detections[i].corners, corner_count};
        view_planar_poses(views[i].poses, &views[i].view);
        views[i].sight =
            vec3_sub(views[i].poses[0].t, transform_inverse(camera->camera_from_table).t);
    }
    GArray *markers = g_array_new(false, false, sizeof(struct fused_marker));
    for (int i = 0; i < count; i++)
        if (!views[i].taken)
            fuse_group(markers, gather(views, count, &views[i], fusion), fusion);
    doubt_unconfirmed_pairs(markers);
    return markers;
}
