#include "finder.h"

#include "motherlab/vision/detector.h"

enum { MOST_MARKERS = 48 }; // in one picture

// What a marker that walks briskly moves between the frames of two cameras.
static constexpr double MOTION_TOLERANCE_PX = 5.0;

struct finder {
    struct fusion fusion;
    struct detector *detector;
    struct pixel *corners[CAMERAS_MAX];
    int board_counts[CAMERAS_MAX];
    struct findings findings;
};

struct finder *finder_new(const struct calibration *calibration,
                          const struct cameras_config *config, struct error *error)
{
    struct detector *detector = detector_new(config->detector, error);
    if (!detector)
        return nullptr;
    struct finder *finder = g_new0(struct finder, 1);
    finder->fusion = (struct fusion){.calibration = calibration, .marker = &config->marker};
    finder->detector = detector;
    for (int i = 0; i < calibration->count; i++)
        finder->corners[i] =
            g_new(struct pixel, (size_t)(MOST_MARKERS * board_corner_count(&config->marker)));
    return finder;
}

void finder_free(struct finder *finder)
{
    if (!finder)
        return;
    for (int i = 0; i < CAMERAS_MAX; i++)
        g_free(finder->corners[i]);
    g_clear_pointer(&finder->findings.markers, g_array_unref);
    detector_free(finder->detector);
    g_free(finder);
}

// The part of the picture that shows a ball, which is given in the camera's frame.
static struct window ball_window(const struct lens *lens, struct vec3 centre, double radius)
{
    enum { SIDES = 8 };
    const struct window whole = {0, 0, lens->width, lens->height};
    double distance = vec3_norm(centre);
    if (!(radius < centre.z))
        return whole;
    // The corners of a polygon round the ball's outline.
    double extent =
        radius * distance / sqrt(distance * distance - radius * radius) / cos(M_PI / SIDES);
    struct vec3 right = vec3_unit(vec3_cross((struct vec3){0, 1, 0}, centre));
    struct vec3 down = vec3_unit(vec3_cross(centre, right));
    struct pixel low = {lens->width, lens->height};
    struct pixel high = {0, 0};
    for (int i = 0; i < SIDES; i++) {
        double angle = 2 * M_PI * i / SIDES;
        struct vec3 offset = vec3_add(vec3_scale(right, cos(angle)), vec3_scale(down, sin(angle)));
        struct pixel pixel;
        if (!lens_project(&pixel, lens, vec3_add(centre, vec3_scale(offset, extent))))
            return whole;
        low = (struct pixel){fmin(low.x, pixel.x), fmin(low.y, pixel.y)};
        high = (struct pixel){fmax(high.x, pixel.x + 1), fmax(high.y, pixel.y + 1)};
    }
    return (struct window){(int)fmax(low.x, 0), (int)fmax(low.y, 0), (int)fmin(high.x, lens->width),
                           (int)fmin(high.y, lens->height)};
}

static void search(struct finder *finder, const struct image *const *images, struct vec3 centre,
                   double reach)
{
    const struct board *marker = finder->fusion.marker;
    double marker_radius = marker->square * hypot(marker->columns + 2, marker->rows + 2) / 2;
    for (int i = 0; i < finder->fusion.calibration->count; i++) {
        const struct calibrated_camera *camera = &finder->fusion.calibration->cameras[i];
        struct vec3 seen = transform_point(camera->camera_from_table, centre);
        const struct board_search wanted = {
            .board = marker,
            .window = ball_window(&camera->lens, seen, reach + marker_radius),
            .most = MOST_MARKERS,
            .square_px = camera->lens.fx * marker->square / vec3_norm(seen),
        };
        finder->board_counts[i] =
            images[i] ? detector_find(finder->corners[i], finder->detector, images[i], &wanted) : 0;
    }
}

static void fuse(struct finder *finder)
{
    struct detection detections[CAMERAS_MAX * MOST_MARKERS];
    int corner_count = board_corner_count(finder->fusion.marker);
    int count = 0;
    for (int camera = 0; camera < finder->fusion.calibration->count; camera++)
        for (int i = 0; i < finder->board_counts[camera]; i++)
            detections[count++] =
                (struct detection){camera, finder->corners[camera] + i * corner_count};
    g_clear_pointer(&finder->findings.markers, g_array_unref);
    finder->findings.markers = fusion_markers(&finder->fusion, detections, count);
}

// How the cameras stand with each other over all markers.
struct tally {
    unsigned agreeing; // with another camera, on a marker that is not in dispute
    unsigned outvoted; // at least as often as it agreed
    unsigned disputing;
};

static struct tally count_votes(const GArray *markers)
{
    struct tally tally = {};
    int balance[CAMERAS_MAX] = {};
    for (guint i = 0; i < markers->len; i++) {
        const struct fused_marker *marker = &g_array_index(markers, struct fused_marker, i);
        if (marker->disputed) {
            tally.disputing |= marker->sighting.cameras | marker->outvoted;
        } else if (!marker->sighting.weak) {
            tally.agreeing |= marker->sighting.cameras;
            tally.outvoted |= marker->outvoted;
            for (int camera = 0; camera < CAMERAS_MAX; camera++)
                balance[camera] += camera_set_has(marker->sighting.cameras, camera) -
                                   camera_set_has(marker->outvoted, camera);
        }
    }
    for (int camera = 0; camera < CAMERAS_MAX; camera++)
        if (balance[camera] > 0)
            tally.outvoted &= ~(1U << camera);
    return tally;
}

// A trusted camera that agrees with no other may only be hidden from the markers. Whether it is
// wrong shows in what it sees elsewhere, so the whole pictures are then searched.
static void judge_cameras(struct finder *finder, const struct image *const *images,
                          struct region region)
{
    struct fusion *fusion = &finder->fusion;
    struct tally tally = count_votes(finder->findings.markers);
    unsigned working = 0;
    for (int i = 0; i < fusion->calibration->count; i++)
        working |= images[i] ? 1U << i : 0;
    unsigned unexplained = working & ~(tally.agreeing | tally.outvoted | fusion->suspects);
    struct verdict verdict = {};
    if (unexplained && finder->findings.markers->len > 0) {
        search(finder, images, region.centre, INFINITY);
        fuse(finder);
        tally = count_votes(finder->findings.markers);
        verdict = fusion_judge(fusion, finder->findings.markers);
    }
    unsigned suspects = (fusion->suspects & ~tally.agreeing) | tally.outvoted | verdict.wrong;
    if (suspects != fusion->suspects) {
        fusion->suspects = suspects;
        fuse(finder);
        tally = count_votes(finder->findings.markers);
    }
    // If a working camera has no part in the quarrel, the markers are half hidden or edge on, and
    // that is the likelier cause.
    unsigned quarrelling = (verdict.tied | (tally.disputing & ~tally.agreeing)) & ~suspects;
    finder->findings.discord = quarrelling == (working & ~suspects) ? quarrelling : 0;
}

const struct findings *finder_look(struct finder *finder, const struct image *const *images,
                                   struct region region)
{
    finder->fusion.slack_px = region.moving ? MOTION_TOLERANCE_PX : 0;
    search(finder, images, region.centre, region.reach);
    fuse(finder);
    if (!region.moving)
        judge_cameras(finder, images, region);
    GArray *markers = finder->findings.markers;
    for (guint i = markers->len; i-- > 0;)
        if (g_array_index(markers, struct fused_marker, i).disputed)
            g_array_remove_index(markers, i);
    return &finder->findings;
}

unsigned finder_suspects(const struct finder *finder)
{
    return finder->fusion.suspects;
}

void finder_boards(struct drawing *drawing, const struct finder *finder, int camera)
{
    drawing->corners = finder->corners[camera];
    drawing->board_count = finder->board_counts[camera];
}
