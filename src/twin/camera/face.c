#include "face.h"

#include "motherlab/base/vectorized.h"

static constexpr float INK_SHADE = 0.12F; // as a share of the paper's
static constexpr double PAPER_THICKNESS = 0.0004;

static struct ray_function ray_function(struct vec3 coefficients, double scale)
{
    return (struct ray_function){(float)(coefficients.x * scale), (float)(coefficients.y * scale),
                                 (float)(coefficients.z * scale)};
}

static inline float evaluate(struct ray_function function, float x, float y)
{
    return function.a * x + function.b * y + function.c;
}

// Edges bend in the picture, so points along them count too. A corner that the lens cannot show
// leaves the bounds open, for face_touches to settle.
static bool find_bounds(struct window *bounds, const struct vec3 corners[FACE_EDGES],
                        const struct lens *lens, double blur_reach)
{
    const double bend_px = 2;
    const double straight = 0.1; // an edge that spans this angle bends by less
    struct pixel low = {INFINITY, INFINITY};
    struct pixel high = {-INFINITY, -INFINITY};
    *bounds = (struct window){0, 0, lens->width, lens->height};
    for (int i = 0; i < FACE_EDGES; i++) {
        struct vec3 edge = vec3_sub(corners[(i + 1) % FACE_EDGES], corners[i]);
        int steps = 1 + (int)fmin(vec3_norm(edge) / vec3_norm(corners[i]) / straight, 30);
        for (int step = 0; step < steps; step++) {
            struct pixel pixel;
            if (!lens_project(&pixel, lens,
                              vec3_add(corners[i], vec3_scale(edge, (double)step / steps))))
                return true;
            low = (struct pixel){fmin(low.x, pixel.x), fmin(low.y, pixel.y)};
            high = (struct pixel){fmax(high.x, pixel.x), fmax(high.y, pixel.y)};
        }
    }
    double margin = blur_reach + bend_px;
    *bounds = (struct window){
        (int)CLAMP(low.x - margin, 0, lens->width), (int)CLAMP(low.y - margin, 0, lens->height),
        (int)CLAMP(high.x + margin, 0, lens->width), (int)CLAMP(high.y + margin, 0, lens->height)};
    return bounds->left < bounds->right && bounds->top < bounds->bottom;
}

// `nearness` gives 1 / z of the board's plane, and `blur_reach` is in the units of rays.
static void print_board(struct face *face, const struct rectangle *rectangle, struct vec3 nearness,
                        double blur_reach)
{
    const struct board *board = rectangle->board;
    struct vec3 centre = rectangle->pose.t;
    const struct vec3 axes[2] = {
        vec3_scale(transform_axis(rectangle->pose, 0), 1 / board->square),
        vec3_scale(transform_axis(rectangle->pose, 1), -1 / board->square)};
    const int squares[2] = {board->columns + 1, board->rows + 1};

    for (int i = 0; i < 2; i++) {
        struct vec3 from_centre =
            vec3_sub(axes[i], vec3_scale(nearness, vec3_dot(axes[i], centre)));
        face->coordinates[i] =
            ray_function(vec3_add(from_centre, vec3_scale(nearness, squares[i] / 2.0)), 1);
        face->squares[i] = (float)squares[i];
        face->sharpness[i] =
            (float)(1 / (hypot(from_centre.x, from_centre.y) * centre.z * blur_reach));
    }
    face->printed = true;
}

bool face_project(struct face *face, const struct rectangle *rectangle, const struct lens *lens,
                  double blur_px)
{
    const struct transform pose = rectangle->pose;
    struct vec3 normal = transform_axis(pose, 2);
    double height = vec3_dot(normal, pose.t); // of the plane above the camera
    if (height > -PAPER_THICKNESS || pose.t.z <= 0)
        return false;
    double x = rectangle->width / 2;
    double y = rectangle->height / 2;
    const struct vec3 corners[FACE_EDGES] = {transform_point(pose, (struct vec3){-x, -y, 0}),
                                             transform_point(pose, (struct vec3){x, -y, 0}),
                                             transform_point(pose, (struct vec3){x, y, 0}),
                                             transform_point(pose, (struct vec3){-x, y, 0})};
    // The blur is a parabola, whose half-width is root 5 deviations; a pixel's own width adds to
    // it.
    double blur_reach_px = sqrt(5 * (blur_px * blur_px + 1.0 / 12));
    *face = (struct face){.distance = vec3_norm(pose.t), .shade = (float)rectangle->shade};
    if (!find_bounds(&face->bounds, corners, lens, blur_reach_px))
        return false;
    for (int i = 0; i < FACE_EDGES; i++) {
        struct vec3 line = vec3_cross(corners[(i + 1) % FACE_EDGES], corners[i]);
        face->edges[i] = ray_function(line, lens->fx / blur_reach_px / hypot(line.x, line.y));
    }
    face->nearness = ray_function(normal, 1 / height);
    if (rectangle->board)
        print_board(face, rectangle, vec3_scale(normal, 1 / height), blur_reach_px / lens->fx);
    return true;
}

bool face_touches(const struct face *face, const struct pixel corners[4])
{
    for (int edge = 0; edge < FACE_EDGES; edge++) {
        bool any_inside = false;
        for (int i = 0; i < 4; i++)
            any_inside |=
                evaluate(face->edges[edge], (float)corners[i].x, (float)corners[i].y) > -1;
        if (!any_inside)
            return false;
    }
    return true;
}

// A blurred step from -1 to 1.
static inline float step(float at)
{
    float size = MIN(fabsf(at), 1);
    at = copysignf(size, at);
    return at * (1.5F - 0.5F * at * at);
}

// How much of a pixel lies between two edges.
static inline float between(float inside_first, float inside_second)
{
    return (step(inside_first) + step(inside_second)) / 2;
}

// A blurred square wave: 1 from 0 to 1, -1 from 1 to 2, and so on.
static inline float wave(float at, float sharpness)
{
    int whole = (int)at;
    float part = at - (float)whole;
    return (float)(1 - 2 * (whole & 1)) *
           (step(part * sharpness) + step((1 - part) * sharpness) - 1);
}

// How much of each pixel is on the pattern along one of its axes, and the wave along that axis.
struct stripes {
    float inside[TILE_PIXELS], wave[TILE_PIXELS];
};

VECTORIZED static void find_stripes(struct stripes *restrict stripes,
                                    const struct tile *restrict tile,
                                    const struct face *restrict face, int axis)
{
    const float squares = face->squares[axis];
    const float sharpness = face->sharpness[axis];
    float at[TILE_PIXELS];
    for (int i = 0; i < TILE_PIXELS; i++) {
        float nearness = evaluate(face->nearness, tile->x[i], tile->y[i]);
        at[i] = evaluate(face->coordinates[axis], tile->x[i], tile->y[i]) /
                (fabsf(nearness) + FLT_EPSILON);
        stripes->inside[i] = between(at[i] * sharpness, (squares - at[i]) * sharpness);
    }
    // Half a square inside the border the wave stops, and `inside` takes over.
    for (int i = 0; i < TILE_PIXELS; i++)
        at[i] = CLAMP(at[i], 0.5F, squares - 0.5F);
    for (int i = 0; i < TILE_PIXELS; i++)
        stripes->wave[i] = wave(at[i], sharpness);
}

static inline void paint_pixel(struct tile *restrict tile, int i, const struct face *face,
                               float nearness, float shade)
{
    float x = tile->x[i];
    float y = tile->y[i];
    float cover = between(evaluate(face->edges[0], x, y), evaluate(face->edges[2], x, y)) *
                  between(evaluate(face->edges[1], x, y), evaluate(face->edges[3], x, y));
    float before = tile->nearness[i];
    cover = nearness > before ? cover : 0;
    tile->shade[i] += cover * (shade - tile->shade[i]);
    tile->nearness[i] = cover > 0.5F ? nearness : before;
}

VECTORIZED static void paint_plain(struct tile *restrict tile, const struct face *restrict face)
{
    for (int i = 0; i < TILE_PIXELS; i++)
        paint_pixel(tile, i, face, evaluate(face->nearness, tile->x[i], tile->y[i]), face->shade);
}

VECTORIZED static void paint_printed(struct tile *restrict tile, const struct face *restrict face)
{
    // It is drawn where it is, but counts as a little nearer than the face that it is stuck on.
    const float lead = (float)(1 + PAPER_THICKNESS / face->distance);
    struct stripes across;
    struct stripes down;
    find_stripes(&across, tile, face, 0);
    find_stripes(&down, tile, face, 1);
    for (int i = 0; i < TILE_PIXELS; i++) {
        float ink = across.inside[i] * down.inside[i] * (1 + across.wave[i] * down.wave[i]) / 2;
        paint_pixel(tile, i, face, lead * evaluate(face->nearness, tile->x[i], tile->y[i]),
                    face->shade * (1 - ink * (1 - INK_SHADE)));
    }
}

void face_paint(struct tile *tile, const struct face *face)
{
    if (face->printed)
        paint_printed(tile, face);
    else
        paint_plain(tile, face);
}
