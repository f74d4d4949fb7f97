#include "shots.h"

enum { CELL_COLUMNS = 4, CELL_ROWS = 3 };

// Views that all face one way cannot tell a focal length from a distance.
#define LEAST_TILT_SPREAD radians(30)

struct shot *shot_new(const char *name)
{
    struct shot *shot = g_new0(struct shot, 1);
    shot->name = g_strdup(name);
    return shot;
}

void shot_free(struct shot *shot)
{
    if (!shot)
        return;
    for (int i = 0; i < CAMERAS_MAX; i++)
        g_free(shot->corners[i]);
    g_free(shot->name);
    g_free(shot);
}

struct shots *shots_new(const struct cameras_config *config)
{
    const struct camera_config *devices = config->devices.items;
    struct shots *shots = g_new0(struct shots, 1);
    shots->board = config->calibration_board;
    shots->list = g_ptr_array_new_with_free_func((GDestroyNotify)shot_free);
    for (size_t i = 0; i < config->devices.count; i++) {
        struct calibrated_camera *camera = &shots->rig.cameras[shots->rig.count++];
        g_strlcpy(camera->name, devices[i].name, sizeof camera->name);
        camera->lens = (struct lens){config->mode.width, config->mode.height};
        camera->camera_from_table = transform_identity();
    }
    return shots;
}

void shots_free(struct shots *shots)
{
    if (shots)
        g_ptr_array_unref(shots->list);
    g_free(shots);
}

bool board_finder_open(struct board_finder *finder, struct error *error)
{
    finder->opencv = detector_new(DETECTOR_OPENCV, error);
    finder->fast = finder->opencv ? detector_new(DETECTOR_FAST, error) : nullptr;
    return finder->fast != nullptr;
}

void board_finder_close(struct board_finder *finder)
{
    detector_free(finder->fast);
    detector_free(finder->opencv);
}

struct pixel *board_finder_find(const struct board_finder *finder, const struct image *image,
                                const struct board *board, bool thorough)
{
    const struct board_search search = {board, image_window(image), .most = 1};
    g_autofree struct pixel *corners = g_new(struct pixel, (size_t)board_corner_count(board));
    bool found = detector_find(corners, finder->fast, image, &search) ||
                 (thorough && detector_find(corners, finder->opencv, image, &search));
    return found ? g_steal_pointer(&corners) : nullptr;
}

// What one camera has been shown.
struct coverage {
    int views;
    unsigned cells; // a bit for each, row by row
    double tilt_spread;
};

static unsigned cell_bit(const struct lens *lens, struct pixel pixel)
{
    int column = CLAMP((int)(pixel.x * CELL_COLUMNS / lens->width), 0, CELL_COLUMNS - 1);
    int row = CLAMP((int)(pixel.y * CELL_ROWS / lens->height), 0, CELL_ROWS - 1);
    return 1U << (row * CELL_COLUMNS + column);
}

// The lens is not known yet, but a typical webcam's will do for telling tilts apart.
static struct coverage measure_coverage(const struct shots *shots, int index)
{
    struct calibrated_camera camera = shots->rig.cameras[index];
    camera.lens.fx = camera.lens.fy = 0.8 * camera.lens.width;
    camera.lens.cx = camera.lens.width / 2.0;
    camera.lens.cy = camera.lens.height / 2.0;
    int count = board_corner_count(&shots->board);
    g_autofree struct vec3 *model = board_model(&shots->board);
    struct vec3 normals[MOST_SHOTS];
    struct coverage coverage = {};
    for (guint i = 0; i < shots->list->len; i++) {
        const struct pixel *corners = shots_at(shots, i)->corners[index];
        if (!corners)
            continue;
        for (int corner = 0; corner < count; corner++)
            coverage.cells |= cell_bit(&camera.lens, corners[corner]);
        struct vec3 normal =
            transform_axis(pose_fit(&(struct view){&camera, model, corners, count}, 1).pose, 2);
        for (int other = 0; other < coverage.views; other++)
            coverage.tilt_spread =
                fmax(coverage.tilt_spread, acos(fmin(vec3_dot(normal, normals[other]), 1)));
        normals[coverage.views++] = normal;
    }
    return coverage;
}

static bool check_camera(const struct shots *shots, int index, struct spread needed,
                         struct error *error)
{
    static const char *const rows[CELL_ROWS] = {"top", "middle", "bottom"};
    static const char *const columns[CELL_COLUMNS] = {"far left", "left of centre",
                                                      "right of centre", "far right"};
    const char *name = shots->rig.cameras[index].name;
    struct coverage coverage = measure_coverage(shots, index);
    if (coverage.views < needed.views)
        return error_set(
            error, ERROR_PERSON,
            "camera %s has seen the whole board in %d places and needs %d; show it more", name,
            coverage.views, needed.views);
    if (__builtin_popcount(coverage.cells) < needed.cells) {
        int empty = __builtin_ctz(~coverage.cells);
        return error_set(
            error, ERROR_PERSON,
            "camera %s has seen the board in too little of its picture; show it at the %s, %s",
            name, rows[empty / CELL_COLUMNS], columns[empty % CELL_COLUMNS]);
    }
    return coverage.tilt_spread >= LEAST_TILT_SPREAD ||
           error_set(error, ERROR_PERSON,
                     "camera %s has always seen the board at much the same slant; tilt it by 30 "
                     "degrees to each side",
                     name);
}

// The number of shots that a camera shares with any of a set of others.
static int shared_shots(const struct shots *shots, int camera, const bool *others)
{
    int count = 0;
    for (guint i = 0; i < shots->list->len; i++) {
        bool shared = false;
        for (int other = 0; other < shots->rig.count; other++)
            shared |= others[other] && shots_at(shots, i)->corners[other];
        count += shared && shots_at(shots, i)->corners[camera];
    }
    return count;
}

bool shots_check_spread(const struct shots *shots, struct spread needed, struct error *error)
{
    int count = shots->rig.count;
    for (int camera = 0; camera < count; camera++)
        if (!check_camera(shots, camera, needed, error))
            return false;
    bool linked[CAMERAS_MAX] = {true};
    for (int round = 1; round < count; round++)
        for (int camera = 1; camera < count; camera++)
            linked[camera] |= shared_shots(shots, camera, linked) >= needed.shared;
    for (int camera = 1; camera < count; camera++)
        if (!linked[camera])
            return error_set(error, ERROR_PERSON,
                             "camera %s has too seldom seen the board together with the others; "
                             "hold it where camera %s sees it too",
                             shots->rig.cameras[camera].name, shots->rig.cameras[0].name);
    return true;
}
