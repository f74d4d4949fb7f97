#include "renderer.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "face.h"
#include "motherlab/base/random.h"
#include "motherlab/base/vectorized.h"

static constexpr float TABLE_SHADE = 0.42F;
static constexpr double PAPER_SHADE = 0.85;
static constexpr float BLACK_LEVEL = 4.0F;

enum { NOISE_PLACES = 4096 }; // where in the table of noise a tile may start

struct renderer {
    struct calibrated_camera camera;
    const struct twin_cameras_config *config;
    int columns, rows;  // of tiles
    struct pixel *rays; // at the tiles' corners
    // For each tile, the sum of its faces' digests; and that plus the light's, as it was drawn.
    uint64_t *wanted, *drawn;
    GArray *clutter, *faces, *last_faces; // of struct face
    gsl_rng *random;
    struct pixel glare_centre;
    float noise[NOISE_PLACES + TILE_PIXELS];
};

// A lamp straight above, and light from all round.
static double lighting(const struct renderer *renderer, struct transform camera_from_face)
{
    struct vec3 up = transform_axis(renderer->camera.camera_from_table, 2);
    return 0.75 + 0.25 * vec3_dot(transform_axis(camera_from_face, 2), up);
}

static void add_rectangle(GArray *faces, const struct renderer *renderer,
                          struct rectangle rectangle)
{
    struct face face;
    rectangle.shade *= lighting(renderer, rectangle.pose);
    if (face_project(&face, &rectangle, &renderer->camera.lens, renderer->config->blur_px))
        g_array_append_val(faces, face);
}

static void add_box(struct renderer *renderer, const struct scene_box *box)
{
    struct transform pose = transform_compose(renderer->camera.camera_from_table, box->pose);
    const double size[3] = {box->size.x, box->size.y, box->size.z};
    for (int axis = 0; axis < 3; axis++) {
        // Of two opposite faces, only the one on the camera's side can be seen.
        struct vec3 normal = transform_axis(pose, axis);
        normal = vec3_scale(normal, vec3_dot(normal, pose.t) > 0 ? -1 : 1);
        struct vec3 across = transform_axis(pose, (axis + 1) % 3);
        struct transform face =
            transform_from_axes(vec3_add(pose.t, vec3_scale(normal, size[axis] / 2)), across,
                                vec3_cross(normal, across), normal);
        add_rectangle(
            renderer->faces, renderer,
            (struct rectangle){face, size[(axis + 1) % 3], size[(axis + 2) % 3], box->shade});
    }
}

static void add_board(struct renderer *renderer, const struct scene_board *printed)
{
    const double border = 1 + 2.0 / 3; // squares beyond the corners: the outer ones, and the paper
    const struct board *board = &printed->board;
    add_rectangle(
        renderer->faces, renderer,
        (struct rectangle){transform_compose(renderer->camera.camera_from_table, printed->pose),
                           board->square * (board->columns + border),
                           board->square * (board->rows + border), PAPER_SHADE, board});
}

// Strips of tape and scraps of paper. They are the same for every camera and every seed.
static void scatter_clutter(struct renderer *renderer)
{
    const double spread = 0.55;
    const double lift = -0.002; // so that whatever lies on the table covers them
    gsl_rng *random = random_stream(0, "clutter", 0);
    for (int i = 0; i < renderer->config->clutter; i++) {
        struct vec3 place = {0, 0, lift * gsl_ran_flat(random, 0.5, 1)};
        place.x = gsl_ran_flat(random, -spread, spread);
        place.y = gsl_ran_flat(random, -spread, spread);
        struct rectangle mark = {
            transform_compose(renderer->camera.camera_from_table,
                              transform_from_yaw(place, gsl_ran_flat(random, 0, M_PI)))};
        mark.width = gsl_ran_flat(random, 0.01, 0.12);
        mark.height = gsl_ran_flat(random, 0.002, 0.04);
        mark.shade = gsl_ran_flat(random, 0.05, 0.9);
        add_rectangle(renderer->clutter, renderer, mark);
    }
    gsl_rng_free(random);
}

struct renderer *renderer_new(const struct calibrated_camera *camera,
                              const struct twin_cameras_config *config, uint64_t seed)
{
    const struct lens *lens = &camera->lens;
    struct renderer *renderer = g_new0(struct renderer, 1);
    renderer->camera = *camera;
    renderer->config = config;
    int columns = renderer->columns = (lens->width + TILE_SIDE - 1) / TILE_SIDE;
    int rows = renderer->rows = (lens->height + TILE_SIDE - 1) / TILE_SIDE;
    renderer->rays = g_new(struct pixel, (size_t)((columns + 1) * (rows + 1)));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            struct vec3 ray = lens_ray(lens, (struct pixel){column * TILE_SIDE, row * TILE_SIDE});
            renderer->rays[row * (columns + 1) + column] = (struct pixel){ray.x, ray.y};
        }
    }
    renderer->drawn = g_new0(uint64_t, (size_t)(columns * rows));
    renderer->wanted = g_new0(uint64_t, (size_t)(columns * rows));
    renderer->clutter = g_array_new(false, false, sizeof(struct face));
    renderer->faces = g_array_new(false, false, sizeof(struct face));
    renderer->last_faces = g_array_new(false, false, sizeof(struct face));
    renderer->random = random_stream(seed, "camera", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(renderer->noise); i++)
        renderer->noise[i] = (float)gsl_ran_gaussian_ziggurat(renderer->random, config->noise);
    renderer->glare_centre.x = lens->width * gsl_ran_flat(renderer->random, 0.4, 0.6);
    renderer->glare_centre.y = lens->height * gsl_ran_flat(renderer->random, 0.4, 0.6);
    scatter_clutter(renderer);
    return renderer;
}

void renderer_free(struct renderer *renderer)
{
    if (!renderer)
        return;
    g_free(renderer->rays);
    g_free(renderer->drawn);
    g_free(renderer->wanted);
    g_array_unref(renderer->clutter);
    g_array_unref(renderer->faces);
    g_array_unref(renderer->last_faces);
    gsl_rng_free(renderer->random);
    g_free(renderer);
}

static void tile_corners(struct pixel corners[4], const struct renderer *renderer, int column,
                         int row)
{
    const struct pixel *upper = &renderer->rays[row * (renderer->columns + 1) + column];
    memcpy(corners, upper, 2 * sizeof *upper);
    memcpy(corners + 2, upper + renderer->columns + 1, 2 * sizeof *upper);
}

VECTORIZED static void clear_tile(struct tile *restrict tile, const struct pixel corners[4])
{
    const float origin[2] = {(float)corners[0].x, (float)corners[0].y};
    const float across[2] = {(float)(corners[1].x - corners[0].x),
                             (float)(corners[1].y - corners[0].y)};
    const float down[2] = {(float)(corners[2].x - corners[0].x),
                           (float)(corners[2].y - corners[0].y)};
    const float twist[2] = {(float)(corners[3].x - corners[2].x) - across[0],
                            (float)(corners[3].y - corners[2].y) - across[1]};
    for (int i = 0; i < TILE_PIXELS; i++) {
        int row = i / TILE_SIDE;
        float u = (float)(i % TILE_SIDE) / TILE_SIDE;
        float v = (float)row / TILE_SIDE;
        tile->x[i] = origin[0] + u * across[0] + v * (down[0] + u * twist[0]);
        tile->y[i] = origin[1] + u * across[1] + v * (down[1] + u * twist[1]);
        tile->shade[i] = TABLE_SHADE;
        tile->nearness[i] = 0;
    }
}

struct sensor {
    float gain, glare; // in grey levels
    float glare_x, glare_y;
    const float *noise;
};

VECTORIZED static void expose_tile(uint8_t *restrict levels, const struct tile *restrict tile,
                                   struct sensor sensor)
{
    const float glare_radius = 0.12F; // as a ray
    for (int i = 0; i < TILE_PIXELS; i++) {
        float x = tile->x[i] - sensor.glare_x;
        float y = tile->y[i] - sensor.glare_y;
        float patch = MAX(1 - (x * x + y * y) * (1 / (glare_radius * glare_radius)), 0);
        float level = BLACK_LEVEL + sensor.gain * tile->shade[i] + sensor.glare * patch * patch +
                      sensor.noise[i];
        levels[i] = (uint8_t)CLAMP((int)level, 0, UINT8_MAX);
    }
}

static bool bounds_overlap(struct window a, struct window b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static void paint_faces(struct tile *tile, const GArray *faces, struct window area,
                        const struct pixel corners[4])
{
    for (guint i = 0; i < faces->len; i++) {
        const struct face *face = &g_array_index(faces, struct face, i);
        if (bounds_overlap(face->bounds, area) && face_touches(face, corners))
            face_paint(tile, face);
    }
}

static void draw_tile(uint8_t *pixels, struct renderer *renderer, int column, int row, double light)
{
    const struct lens *lens = &renderer->camera.lens;
    const struct window area = {column * TILE_SIDE, row * TILE_SIDE,
                                MIN((column + 1) * TILE_SIDE, lens->width),
                                MIN((row + 1) * TILE_SIDE, lens->height)};
    struct pixel corners[4];
    tile_corners(corners, renderer, column, row);
    alignas(64) struct tile tile;
    clear_tile(&tile, corners);
    paint_faces(&tile, renderer->clutter, area, corners);
    paint_faces(&tile, renderer->faces, area, corners);
    const struct sensor sensor = {
        .gain = (float)(UINT8_MAX * light),
        .glare = (float)(UINT8_MAX * light * renderer->config->glare),
        .glare_x = (float)((renderer->glare_centre.x - lens->cx) / lens->fx),
        .glare_y = (float)((renderer->glare_centre.y - lens->cy) / lens->fy),
        .noise = renderer->noise + gsl_rng_get(renderer->random) % NOISE_PLACES,
    };
    uint8_t levels[TILE_PIXELS];
    expose_tile(levels, &tile, sensor);
    for (int y = area.top; y < area.bottom; y++)
        memcpy(pixels + y * lens->width + area.left, levels + (y - area.top) * TILE_SIDE,
               (size_t)(area.right - area.left));
}

// FNV-1a, a word at a time.
static uint64_t digest(const void *bytes, size_t size)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        hash = (hash ^ word) * 0x100000001B3;
    }
    return hash;
}

static uint64_t face_digest(const struct face *face)
{
    return digest(face->edges, sizeof face->edges) + digest(&face->shade, sizeof face->shade);
}

static void add_to_tiles(struct renderer *renderer, const struct face *face, uint64_t hash)
{
    for (int row = face->bounds.top / TILE_SIDE; row * TILE_SIDE < face->bounds.bottom; row++) {
        for (int column = face->bounds.left / TILE_SIDE; column * TILE_SIDE < face->bounds.right;
             column++) {
            struct pixel corners[4];
            tile_corners(corners, renderer, column, row);
            if (face_touches(face, corners))
                renderer->wanted[row * renderer->columns + column] += hash;
        }
    }
}

static int farthest_first(const void *first, const void *second)
{
    double a = ((const struct face *)first)->distance;
    double b = ((const struct face *)second)->distance;
    return (a < b) - (a > b);
}

// Most faces are where they were. Both lists are sorted, so one pass finds those that are not.
static void note_changed_faces(struct renderer *renderer)
{
    const GArray *before = renderer->last_faces;
    const GArray *after = renderer->faces;
    for (guint i = 0, k = 0; i < before->len || k < after->len;) {
        const struct face *gone =
            i < before->len ? &g_array_index(before, struct face, i) : nullptr;
        const struct face *come = k < after->len ? &g_array_index(after, struct face, k) : nullptr;
        if (gone && come && face_digest(gone) == face_digest(come)) {
            i++;
            k++;
        } else if (gone && (!come || gone->distance > come->distance)) {
            add_to_tiles(renderer, gone, -face_digest(gone));
            i++;
        } else if (come) {
            add_to_tiles(renderer, come, face_digest(come));
            k++;
        }
    }
}

bool renderer_draw(uint8_t *pixels, struct renderer *renderer, const struct scene *scene)
{
    GArray *spare = renderer->last_faces;
    renderer->last_faces = renderer->faces;
    renderer->faces = spare;
    g_array_set_size(renderer->faces, 0);
    for (size_t i = 0; i < scene->box_count && scene->light > 0; i++)
        add_box(renderer, &scene->boxes[i]);
    for (size_t i = 0; i < scene->board_count && scene->light > 0; i++)
        add_board(renderer, &scene->boards[i]);
    g_array_sort(renderer->faces, farthest_first);
    int tiles = renderer->columns * renderer->rows;
    uint64_t light = digest(&scene->light, sizeof scene->light);
    note_changed_faces(renderer);
    bool changed = false;
    for (int i = 0; i < tiles; i++) {
        if (renderer->wanted[i] + light != renderer->drawn[i]) {
            draw_tile(pixels, renderer, i % renderer->columns, i / renderer->columns, scene->light);
            renderer->drawn[i] = renderer->wanted[i] + light;
            changed = true;
        }
    }
    return changed;
}
