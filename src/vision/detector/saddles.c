// The response is a relative of ChESS (Bennett and Lasenby, 2014), made of operations on single
// bytes so that a vector instruction handles 16 to 64 pixels.
#include "saddles.h"

#include <string.h>

#include "motherlab/base/vectorized.h"

enum {
    RING_RADIUS = 3, // fits between the corners of squares 4 px wide
    RING_SIZE = 16,
    MIN_STRENGTH = 4,
    LONGEST_SIDE = 36, // larger squares are found in a smaller copy of the picture
    MOST_NEIGHBOURS = 128,
    BLOCK_SIDE = 32,
    STRENGTHS = UINT8_MAX + 1,
    SPARE_FACTOR = 4, // how many times `most` saddles are held before the weak are dropped
};

static const int ring_x[RING_SIZE] = {3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1, 0, 1, 2, 3};
static const int ring_y[RING_SIZE] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};

struct span {
    ptrdiff_t first, end;
};

// Covers a row with two overlapping spans of whole vectors, as a remainder that is done one pixel
// at a time would take longer than all the rest.
static void cover_row(struct span spans[2], ptrdiff_t width)
{
    enum { VECTOR = 64 };
    ptrdiff_t end = width - RING_RADIUS;
    spans[0] = (struct span){RING_RADIUS, end - (end - RING_RADIUS) % VECTOR};
    spans[1] = (struct span){MAX(end - VECTOR, RING_RADIUS), end};
}

static inline uint8_t lesser(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t greater(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static inline uint8_t excess(uint8_t a, uint8_t b)
{
    return (uint8_t)(greater(a, b) - b);
}

static inline uint8_t mean(uint8_t a, uint8_t b)
{
    return (uint8_t)((a + b + 1) >> 1);
}

// Of the four ring pixels at `arm` and at right angles to it, by how much one opposite pair is
// brighter than the other pair. It is 0 on a plain edge.
static inline uint8_t cross_contrast(const uint8_t *centre, ptrdiff_t stride, int arm)
{
    ptrdiff_t along = ring_y[arm] * stride + ring_x[arm];
    ptrdiff_t square = ring_x[arm] * stride - ring_y[arm];
    uint8_t a = centre[along];
    uint8_t b = centre[-along];
    uint8_t c = centre[square];
    uint8_t d = centre[-square];
    return excess(lesser(a, b), greater(c, d)) | excess(lesser(c, d), greater(a, b));
}

static inline uint8_t cross_mean(const uint8_t *centre, ptrdiff_t stride, int x, int y)
{
    ptrdiff_t along = y * stride + x;
    ptrdiff_t square = x * stride - y;
    return mean(mean(centre[along], centre[-along]), mean(centre[square], centre[-square]));
}

VECTORIZED static void respond(uint8_t *restrict response, const uint8_t *restrict row,
                               ptrdiff_t stride, struct span span)
{
    for (ptrdiff_t x = span.first; x < span.end; x++) {
        const uint8_t *at = row + x;
        uint8_t contrast = mean(mean(cross_contrast(at, stride, 0), cross_contrast(at, stride, 1)),
                                mean(cross_contrast(at, stride, 2), cross_contrast(at, stride, 3)));
        // A thin line has contrast too, but its middle is unlike the ring.
        uint8_t ring = mean(cross_mean(at, stride, RING_RADIUS, 0), cross_mean(at, stride, 2, 2));
        uint8_t middle = cross_mean(at, stride, 1, 0);
        response[x] = excess(contrast, (uint8_t)(greater(ring, middle) - lesser(ring, middle)));
    }
}

// Marks with 1 the local maxima above `weakest`. Of equal neighbours, the last one counts.
VECTORIZED static void mark_peaks(uint8_t *restrict marks, const uint8_t *restrict above,
                                  const uint8_t *restrict row, const uint8_t *restrict below,
                                  struct span span, uint8_t weakest)
{
    for (ptrdiff_t x = span.first; x < span.end; x++) {
        uint8_t before =
            greater(greater(above[x - 1], above[x]), greater(above[x + 1], row[x - 1]));
        uint8_t after = greater(greater(below[x - 1], below[x]), greater(below[x + 1], row[x + 1]));
        marks[x] = (row[x] >= before) & (row[x] > greater(after, weakest));
    }
}

// Keeps fewer than `most`, and returns the greatest strength that it dropped.
static uint8_t drop_weak(struct saddles *saddles, int most)
{
    int histogram[STRENGTHS] = {};
    for (int i = 0; i < saddles->count; i++)
        histogram[saddles->peaks[i].strength]++;
    int cut = UINT8_MAX;
    for (int stronger = 0; cut > 0 && stronger + histogram[cut] < most; cut--)
        stronger += histogram[cut];
    int kept = 0;
    for (int i = 0; i < saddles->count; i++) {
        saddles->peaks[kept] = saddles->peaks[i];
        kept += saddles->peaks[i].strength > cut;
    }
    saddles->count = kept;
    return (uint8_t)cut;
}

static void collect_peaks(struct saddles *saddles, const struct image *image, int most)
{
    enum { KEPT_ROWS = 3 };
    ptrdiff_t width = image->width;
    uint8_t *rows = picture_resize(&saddles->rows, image->width, KEPT_ROWS + 1);
    uint8_t *marks = rows + KEPT_ROWS * width;
    memset(rows, 0, (size_t)width * (KEPT_ROWS + 1));
    uint8_t weakest = MIN_STRENGTH - 1;
    struct span spans[2];
    cover_row(spans, width);
    for (int y = RING_RADIUS; y < image->height - RING_RADIUS; y++) {
        uint8_t *below = rows + y % KEPT_ROWS * width;
        const uint8_t *row = rows + (y - 1) % KEPT_ROWS * width;
        for (int i = 0; i < 2; i++)
            respond(below, image->pixels + y * image->stride, image->stride, spans[i]);
        for (int i = 0; i < 2; i++)
            mark_peaks(marks, rows + (y - 2) % KEPT_ROWS * width, row, below, spans[i], weakest);
        for (const uint8_t *mark = marks; (mark = memchr(mark, 1, (size_t)(marks + width - mark)));
             mark++) {
            if (saddles->count == SPARE_FACTOR * most)
                weakest = greater(weakest, drop_weak(saddles, most));
            saddles->peaks[saddles->count++] = (struct saddle){
                .at = {(float)(mark - marks), (float)(y - 1)}, .strength = row[mark - marks]};
        }
    }
    if (saddles->count > most)
        drop_weak(saddles, most);
}

// Round a corner the ring goes dark and bright twice, so most of its variance is in the second
// harmonic. Sets the phase from that, and is false for the irregular rings of foliage and gravel.
static bool measure_ring(struct saddle *saddle, const struct image *image)
{
    const float least_share = 0.5F;
    const uint8_t *centre = image->pixels + (int)saddle->at.y * image->stride + (int)saddle->at.x;
    struct point harmonic = {0, 0};
    float sum = 0;
    float squares = 0;
    for (int i = 0; i < RING_SIZE; i++) {
        struct point doubled = {(float)(ring_x[i] * ring_x[i] - ring_y[i] * ring_y[i]),
                                (float)(2 * ring_x[i] * ring_y[i])};
        float shade = centre[ring_y[i] * image->stride + ring_x[i]];
        harmonic = point_step(harmonic, doubled,
                              shade / (float)(ring_x[i] * ring_x[i] + ring_y[i] * ring_y[i]));
        sum += shade;
        squares += shade * shade;
    }
    saddle->phase = point_scale(harmonic, 1 / (point_length(harmonic) + FLT_MIN));
    return 2 * point_dot(harmonic, harmonic) > least_share * (RING_SIZE * squares - sum * sum);
}

static int block_along(float place, int blocks)
{
    return (int)CLAMP(place / BLOCK_SIDE, 0, (float)(blocks - 1));
}

static int block_of(const struct saddles *saddles, struct point at)
{
    return block_along(at.y, saddles->block_rows) * saddles->block_columns +
           block_along(at.x, saddles->block_columns);
}

static void sort_into_blocks(struct saddles *saddles, const struct image *image)
{
    saddles->block_columns = image->width / BLOCK_SIDE + 1;
    saddles->block_rows = image->height / BLOCK_SIDE + 1;
    int blocks = saddles->block_columns * saddles->block_rows;
    g_free(saddles->block_starts);
    int *starts = saddles->block_starts = g_new0(int, (size_t)blocks + 1);
    for (int i = 0; i < saddles->count; i++)
        starts[block_of(saddles, saddles->peaks[i].at)]++;
    for (int block = 1; block <= blocks; block++)
        starts[block] += starts[block - 1];
    for (int i = 0; i < saddles->count; i++)
        saddles->items[--starts[block_of(saddles, saddles->peaks[i].at)]] = saddles->peaks[i];
}

static void rank_by_strength(struct saddles *saddles)
{
    int place[STRENGTHS] = {};
    for (int i = 0; i < saddles->count; i++)
        place[saddles->items[i].strength]++;
    for (int strength = UINT8_MAX - 1; strength >= 0; strength--)
        place[strength] += place[strength + 1];
    for (int i = saddles->count - 1; i >= 0; i--)
        saddles->ranking[--place[saddles->items[i].strength]] = i;
}

void saddles_find(struct saddles *saddles, const struct image *image, int most)
{
    if (saddles->capacity < most) {
        saddles->capacity = most;
        saddles->peaks = g_renew(struct saddle, saddles->peaks, (size_t)most * SPARE_FACTOR);
        saddles->items = g_renew(struct saddle, saddles->items, (size_t)most);
        saddles->ranking = g_renew(int, saddles->ranking, (size_t)most);
    }
    saddles->count = 0;
    collect_peaks(saddles, image, most);
    int kept = 0;
    for (int i = 0; i < saddles->count; i++) {
        saddles->peaks[kept] = saddles->peaks[i];
        kept += measure_ring(&saddles->peaks[kept], image);
    }
    saddles->count = kept;
    sort_into_blocks(saddles, image);
    rank_by_strength(saddles);
}

void saddles_clear(struct saddles *saddles)
{
    g_free(saddles->items);
    g_free(saddles->peaks);
    g_free(saddles->block_starts);
    g_free(saddles->ranking);
    picture_clear(&saddles->rows);
    *saddles = (struct saddles){};
}

// The blocks that a square round a point touches.
static struct window blocks_near(const struct saddles *saddles, struct point at, float radius)
{
    return (struct window){block_along(at.x - radius, saddles->block_columns),
                           block_along(at.y - radius, saddles->block_rows),
                           block_along(at.x + radius, saddles->block_columns) + 1,
                           block_along(at.y + radius, saddles->block_rows) + 1};
}

// The indices of the items in one row of those blocks.
static struct span items_in(const struct saddles *saddles, struct window blocks, int row)
{
    const int *starts = &saddles->block_starts[row * saddles->block_columns];
    return (struct span){starts[blocks.left], starts[blocks.right]};
}

struct saddle *saddles_near(const struct saddles *saddles, struct point at, float radius)
{
    struct saddle *nearest = nullptr;
    float least = radius * radius;
    struct window blocks = blocks_near(saddles, at, radius);
    for (int row = blocks.top; row < blocks.bottom; row++) {
        struct span span = items_in(saddles, blocks, row);
        for (ptrdiff_t i = span.first; i < span.end; i++) {
            struct point offset = point_sub(saddles->items[i].at, at);
            if (point_dot(offset, offset) < least) {
                least = point_dot(offset, offset);
                nearest = &saddles->items[i];
            }
        }
    }
    return nearest;
}

// The steps to those saddles that could be at the other end of one of the corner's edges.
static int list_neighbours(struct point *steps, const struct saddles *saddles,
                           const struct saddle *corner)
{
    const float opposite = -0.5F; // the cosine between the phases
    struct window blocks = blocks_near(saddles, corner->at, LONGEST_SIDE);
    int count = 0;
    for (int row = blocks.top; row < blocks.bottom; row++) {
        struct span span = items_in(saddles, blocks, row);
        for (ptrdiff_t i = span.first; i < span.end && count < MOST_NEIGHBOURS; i++) {
            const struct saddle *other = &saddles->items[i];
            steps[count] = point_sub(other->at, corner->at);
            // Without branches, which would be mispredicted half of the time.
            count += (3 * other->strength >= corner->strength) &
                     (point_dot(corner->phase, other->phase) < opposite);
        }
    }
    return count;
}

// The shortest step that is not along the line of `avoid`.
static bool shortest_step(struct point *shortest, const struct point *steps, int count,
                          struct point avoid)
{
    const float least_px = 3;
    const float least_sine = 0.4F; // of the angle between two sides of a square
    float spread = least_sine * least_sine * point_dot(avoid, avoid);
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        float squared = point_dot(steps[i], steps[i]);
        float cross = point_cross(steps[i], avoid);
        if (squared < least && squared >= least_px * least_px &&
            cross * cross >= spread * squared) {
            least = squared;
            *shortest = steps[i];
        }
    }
    return least < INFINITY;
}

bool saddles_cell(struct cell *cell, const struct saddles *saddles, const struct saddle *corner)
{
    struct point steps[MOST_NEIGHBOURS];
    int count = list_neighbours(steps, saddles, corner);
    return shortest_step(&cell->across, steps, count, (struct point){0, 0}) &&
           shortest_step(&cell->down, steps, count, cell->across);
}
