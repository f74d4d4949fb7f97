#include "motherlab/vision/cameras.h"

#include "capture/capture.h"
#include "finder.h"
#include "identify.h"

struct cameras {
    struct loop *loop;
    const struct cameras_config *config;
    const struct log *log;
    struct calibration stored;  // as in the file
    struct calibration ordered; // as the devices are
    struct capture *capture;
    struct finder *finder;
    const struct image *lit[CAMERAS_MAX]; // null for a camera that is lost or dark
    struct camera_health health[CAMERAS_MAX];
    // What the worker is asked, and what it answers.
    struct region region;
    const struct findings *findings;
    bool looking;               // the frames and the findings are being replaced
    GBytes *views[CAMERAS_MAX]; // as cameras_view last drew them
    unsigned views_current;     // the set of those that show the last look
};

static bool order_calibration(struct cameras *cameras, struct error *error)
{
    const struct cameras_config *config = cameras->config;
    const struct camera_config *devices = config->devices.items;
    for (size_t i = 0; i < config->devices.count; i++) {
        const struct calibrated_camera *camera =
            calibration_camera(&cameras->stored, devices[i].name);
        if (!camera)
            return error_set(error, ERROR_INPUT,
                             "%s has no camera '%s'; run `motherlab setup cameras`",
                             config->calibration, devices[i].name);
        if (camera->lens.width != config->mode.width || camera->lens.height != config->mode.height)
            return error_set(error, ERROR_INPUT,
                             "%s has camera '%s' at %dx%d, but cameras.mode is %dx%d; change the "
                             "mode back, or run `motherlab setup cameras`",
                             config->calibration, devices[i].name, camera->lens.width,
                             camera->lens.height, config->mode.width, config->mode.height);
        cameras->ordered.cameras[cameras->ordered.count++] = *camera;
        cameras->health[i] = (struct camera_health){.name = devices[i].name, .residual_px = NAN};
    }
    return true;
}

struct cameras *cameras_open(struct loop *loop, const struct cameras_config *config,
                             const struct log *log, struct error *error)
{
    struct cameras *cameras = g_new0(struct cameras, 1);
    cameras->loop = loop;
    cameras->config = config;
    cameras->log = log;
    cameras->capture = capture_new(loop, config, log);
    if (calibration_load(&cameras->stored, config->calibration, error) &&
        order_calibration(cameras, error))
        cameras->finder = finder_new(&cameras->ordered, config, error);
    if (!cameras->finder)
        g_clear_pointer(&cameras, cameras_close);
    return cameras;
}

void cameras_close(struct cameras *cameras)
{
    if (!cameras)
        return;
    for (int i = 0; i < CAMERAS_MAX; i++)
        g_bytes_unref(cameras->views[i]);
    finder_free(cameras->finder);
    capture_free(cameras->capture);
    g_free(cameras);
}

const struct calibration *cameras_calibration(const struct cameras *cameras)
{
    return &cameras->stored;
}

int cameras_count(const struct cameras *cameras)
{
    return cameras->ordered.count;
}

const struct camera_health *cameras_health(const struct cameras *cameras, int index)
{
    return &cameras->health[index];
}

// Whether hardly anything on a coarse grid of pixels is brighter than a sensor's noise.
static bool is_dark(const struct image *image)
{
    enum { GRID = 24, DIMMEST = 24, STRAY_POINTS = GRID * GRID / 50 };
    int bright = 0;
    for (int row = 0; row < GRID && bright <= STRAY_POINTS; row++) {
        const uint8_t *pixels = image->pixels + row * image->height / GRID * image->stride;
        for (int column = 0; column < GRID; column++)
            bright += pixels[column * image->width / GRID] > DIMMEST;
    }
    return bright <= STRAY_POINTS;
}

static void set_state(struct cameras *cameras, int index, enum camera_state state,
                      const char *problem)
{
    struct camera_health *health = &cameras->health[index];
    health->problem[0] = '\0';
    if (state != CAMERA_OK)
        g_snprintf(health->problem, sizeof health->problem, "camera %s: %s", health->name, problem);
    if (state != health->state && state == CAMERA_OK)
        log_write(cameras->log, LOG_LEVEL_INFO, "camera %s is well again", health->name);
    else if (state != health->state)
        log_write(cameras->log, LOG_LEVEL_WARNING, "%s", health->problem);
    health->state = state;
}

static void update_health(struct cameras *cameras, int index)
{
    const struct exposure *exposure = capture_exposure(cameras->capture, index);
    struct camera_health *health = &cameras->health[index];
    health->frames = exposure->frames;
    health->damaged_frames = exposure->damaged_frames;
    if (!exposure->image)
        set_state(cameras, index, CAMERA_LOST, exposure->problem.text);
    else if (!cameras->lit[index])
        set_state(cameras, index, CAMERA_DARK,
                  "its picture is dark; turn on the lights, uncover its lens, or lengthen "
                  "cameras.mode.exposure");
    else if (camera_set_has(finder_suspects(cameras->finder) | cameras->findings->discord, index))
        set_state(cameras, index, CAMERA_DISAGREES,
                  "it disagrees with the others, so it was knocked or its cable was swapped; put "
                  "that right, or run `motherlab setup cameras`");
    else
        set_state(cameras, index, CAMERA_OK, nullptr);
}

static void stamp(struct fused_marker *marker, struct cameras *cameras)
{
    struct sighting *sighting = &marker->sighting;
    sighting->time_s = INFINITY;
    for (int i = 0; i < cameras_count(cameras); i++) {
        if (camera_set_has(sighting->cameras, i)) {
            sighting->time_s =
                fmin(sighting->time_s, capture_exposure(cameras->capture, i)->time_s);
            cameras->health[i].residual_px = marker->residuals_px[i];
        }
    }
    sighting->age_s = loop_now(cameras->loop) - sighting->time_s;
}

static void find_markers(void *context)
{
    struct cameras *cameras = context;
    cameras->findings = finder_look(cameras->finder, cameras->lit, cameras->region);
}

// The markers last until the next look.
static const GArray *look(struct cameras *cameras, enum capture_need need, struct region region)
{
    cameras->looking = true;
    capture_take(cameras->capture, need);
    for (int i = 0; i < cameras_count(cameras); i++) {
        const struct image *image = capture_exposure(cameras->capture, i)->image;
        cameras->lit[i] = image && !is_dark(image) ? image : nullptr;
    }
    cameras->region = region;
    loop_work(cameras->loop, find_markers, cameras);
    GArray *markers = cameras->findings->markers;
    for (guint i = 0; i < markers->len; i++)
        stamp(&g_array_index(markers, struct fused_marker, i), cameras);
    for (int i = 0; i < cameras_count(cameras); i++)
        update_health(cameras, i);
    cameras->looking = false;
    cameras->views_current = 0;
    return markers;
}

static int count_well(const struct cameras *cameras)
{
    int count = 0;
    for (int i = 0; i < cameras_count(cameras); i++)
        count += cameras->health[i].state == CAMERA_OK;
    return count;
}

// Something that still rocks makes the cameras differ too, so a discord must last to be believed.
static const GArray *look_at_rest(struct cameras *cameras, struct vec3 centre, double reach)
{
    enum { MOST_LOOKS = 3 };
    const double pause_s = 0.3;
    for (int looks = 1;; looks++) {
        enum capture_need need = count_well(cameras) < 2 ? CAPTURE_ALL : CAPTURE_FRESH;
        const GArray *markers = look(cameras, need, (struct region){centre, reach, false});
        if (!cameras->findings->discord || looks == MOST_LOOKS)
            return markers;
        loop_sleep(cameras->loop, pause_s);
    }
}

static bool report_problems(const struct cameras *cameras, enum error_kind kind,
                            struct error *error)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int i = 0; i < cameras_count(cameras); i++)
        if (cameras->health[i].state != CAMERA_OK)
            g_string_append_printf(text, "%s%s", text->len ? ". " : "", cameras->health[i].problem);
    return error_set(error, kind, "%s", text->str);
}

// A camera that comes back may settle a discord.
static enum error_kind discord_kind(const struct cameras *cameras)
{
    for (int i = 0; i < cameras_count(cameras); i++)
        if (!cameras->lit[i])
            return ERROR_WAIT;
    return ERROR_PERSON;
}

static int compare_distances(const void *first, const void *second, void *context)
{
    const struct vec3 *centre = context;
    double a = vec3_distance(((const struct sighting *)first)->pose.t, *centre);
    double b = vec3_distance(((const struct sighting *)second)->pose.t, *centre);
    return (a > b) - (a < b);
}

GArray *cameras_survey(struct cameras *cameras, struct vec3 centre, double reach,
                       struct error *error)
{
    const GArray *markers = look_at_rest(cameras, centre, reach);
    g_autoptr(GArray) near = g_array_new(false, false, sizeof(struct sighting));
    for (guint i = 0; i < markers->len; i++) {
        const struct sighting *sighting = &g_array_index(markers, struct fused_marker, i).sighting;
        if (vec3_distance(sighting->pose.t, centre) <= reach)
            g_array_append_vals(near, sighting, 1);
    }
    bool discord = cameras->findings->discord != 0;
    if (discord || (near->len == 0 && count_well(cameras) < 2)) {
        report_problems(cameras, discord ? discord_kind(cameras) : ERROR_WAIT, error);
        return nullptr;
    }
    g_array_sort_with_data(near, compare_distances, &centre);
    return g_steal_pointer(&near);
}

GArray *cameras_follow(struct cameras *cameras, const struct marker_query *query, double until_s)
{
    const double top_speed = 0.3; // m/s
    const double top_turn_rate = 6;
    const double least_reach = 0.01;
    const double period_s = 1 / cameras->config->mode.rate_hz;
    GArray *path = g_array_new(false, false, sizeof(struct sighting));
    struct marker_query last = *query;
    double seen_s = loop_now(cameras->loop);
    for (enum capture_need need = CAPTURE_FRESH; loop_now(cameras->loop) + period_s <= until_s;
         need = CAPTURE_NEXT) {
        double unseen_s = loop_now(cameras->loop) + period_s - seen_s;
        struct marker_query next = last;
        next.reach += top_speed * unseen_s;
        next.turn += last.turn > 0 ? top_turn_rate * unseen_s : 0;
        const GArray *markers =
            look(cameras, need, (struct region){next.expected.t, query_extent(&next), true});
        struct sighting sighting;
        if (identify_marker(&sighting, markers, &next)) {
            g_array_append_val(path, sighting);
            last.expected = sighting.pose;
            last.reach = least_reach;
            last.turn = radians(20);
            seen_s = sighting.time_s;
        } else if (count_well(cameras) == 0) {
            break;
        }
    }
    loop_sleep(cameras->loop, until_s - loop_now(cameras->loop));
    return path;
}

bool cameras_probe(struct cameras *cameras, struct error *error)
{
    look(cameras, CAPTURE_ALL, (struct region){.reach = INFINITY});
    return count_well(cameras) == cameras_count(cameras) ||
           report_problems(cameras, ERROR_WAIT, error);
}

// The last look of `count` cameras from `first` on.
static GBytes *draw(const struct cameras *cameras, int first, int count)
{
    enum { PANEL_WIDTH = 640 };
    const struct camera_mode *mode = &cameras->config->mode;
    struct drawing drawings[CAMERAS_MAX];
    for (int i = 0; i < count; i++) {
        drawings[i].image = capture_exposure(cameras->capture, first + i)->image;
        finder_boards(&drawings[i], cameras->finder, first + i);
    }
    return drawings_to_jpeg(drawings, count, &cameras->config->marker, mode->width, mode->height,
                            MAX(mode->width / PANEL_WIDTH, 1));
}

GBytes *cameras_view(struct cameras *cameras, int index)
{
    if (cameras->findings && !cameras->looking && !camera_set_has(cameras->views_current, index)) {
        g_bytes_unref(cameras->views[index]);
        cameras->views[index] = draw(cameras, index, 1);
        cameras->views_current |= 1U << index;
    }
    return cameras->views[index] ? g_bytes_ref(cameras->views[index]) : nullptr;
}

struct photograph {
    const struct cameras *cameras;
    GBytes *jpeg;
};

static void draw_photograph(void *context)
{
    struct photograph *photograph = context;
    photograph->jpeg = draw(photograph->cameras, 0, cameras_count(photograph->cameras));
}

GBytes *cameras_photograph(struct cameras *cameras)
{
    // Whatever is in view may be moving, and a picture for people must not change who is trusted.
    look(cameras, CAPTURE_FRESH, (struct region){.reach = INFINITY, .moving = true});
    struct photograph photograph = {cameras, nullptr};
    loop_work(cameras->loop, draw_photograph, &photograph);
    return photograph.jpeg;
}
