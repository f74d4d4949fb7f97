// The fast detector searches ever larger copies of the picture, each twice the size of the last.
// Small copies cost little, and in them large or blurred corners look small and sharp.
#include "motherlab/vision/detector.h"

#include <string.h>

#include "../opencv/opencv.h"
#include "lattice.h"
#include "motherlab/base/vectorized.h"

enum {
    MAX_LEVELS = 9,
    MIN_SQUARE_PX = 4,
    EASY_SQUARE_PX = 8, // a copy is worth searching if the squares are this wide in it
    // What clutter may cost in each copy, beyond the needs of the boards themselves.
    SPARE_SADDLES = 1000,
    SPARE_CORNERS = 1000,
    PIXELS_FOR_A_SADDLE = 1000,
};

const char *const detector_names[] = {"fast", "opencv", nullptr};

struct detector {
    const struct opencv *opencv; // null for the fast detector
    struct picture copies[MAX_LEVELS];
    struct image levels[MAX_LEVELS]; // 0 is the window itself
    struct saddles saddles;
    struct lattice lattice;
};

struct detector *detector_new(enum detector_kind kind, struct error *error)
{
    const struct opencv *opencv = kind == DETECTOR_OPENCV ? opencv_load(error) : nullptr;
    if (kind == DETECTOR_OPENCV && !opencv)
        return nullptr;
    struct detector *detector = g_new0(struct detector, 1);
    detector->opencv = opencv;
    return detector;
}

void detector_free(struct detector *detector)
{
    if (!detector)
        return;
    for (int level = 0; level < MAX_LEVELS; level++)
        picture_clear(&detector->copies[level]);
    saddles_clear(&detector->saddles);
    g_free(detector);
}

VECTORIZED static void halve_row(uint8_t *restrict half, const uint8_t *restrict upper,
                                 const uint8_t *restrict lower, ptrdiff_t width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        half[x] =
            (uint8_t)((upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4);
}

static struct image halve(struct picture *half, const struct image *image)
{
    uint8_t *pixels = picture_resize(half, image->width / 2, image->height / 2);
    for (ptrdiff_t y = 0; y < half->image.height; y++) {
        const uint8_t *upper = image->pixels + 2 * y * image->stride;
        halve_row(pixels + y * half->image.width, upper, upper + image->stride, half->image.width);
    }
    return half->image;
}

// Returns the number of levels in which the board could be found.
static int build_levels(struct detector *detector, const struct image *image,
                        const struct board_search *search)
{
    detector->levels[0] = image_crop(image, search->window);
    int room = MIN(detector->levels[0].width, detector->levels[0].height);
    int needed = MIN_SQUARE_PX * MIN(search->board->columns, search->board->rows);
    double square = search->square_px > 0 ? search->square_px : INFINITY;
    if (room < needed)
        return 0;
    int count = 1;
    for (; count < MAX_LEVELS && room >> count >= 2 * needed && square >= EASY_SQUARE_PX << count;
         count++)
        detector->levels[count] = halve(&detector->copies[count], &detector->levels[count - 1]);
    return count;
}

// Carries a lattice from the level where it was found to the picture itself.
static void sharpen(struct detector *detector, int level)
{
    struct lattice *lattice = &detector->lattice;
    lattice_refine(lattice, &detector->levels[level], level == 0);
    while (level-- > 0) {
        for (int i = 0; i < lattice->rows * lattice->columns; i++)
            lattice->corners[i] = point_step((struct point){0.5F, 0.5F}, lattice->corners[i], 2);
        lattice_refine(lattice, &detector->levels[level], level == 0);
    }
}

// The boards found so far.
struct finds {
    const struct board_search *search;
    struct pixel *corners;
    int count;
};

static struct pixel *board_corners(const struct finds *finds, int index)
{
    return &finds->corners[(ptrdiff_t)index * board_corner_count(finds->search->board)];
}

static void add_find(struct finds *finds, const struct lattice *lattice)
{
    struct pixel *corners = board_corners(finds, finds->count++);
    for (int i = 0; i < lattice->rows * lattice->columns; i++)
        corners[i] = (struct pixel){(double)lattice->corners[i].x + finds->search->window.left,
                                    (double)lattice->corners[i].y + finds->search->window.top};
}

// Whether a point of a level is a corner of a board that was found before.
static bool already_found(const struct finds *finds, struct point at, int level)
{
    double scale = 1 << level;
    struct pixel pixel = {(at.x + 0.5) * scale - 0.5 + finds->search->window.left,
                          (at.y + 0.5) * scale - 0.5 + finds->search->window.top};
    double same = scale * MIN_SQUARE_PX * 3 / 4;
    for (const struct pixel *corner = finds->corners; corner < board_corners(finds, finds->count);
         corner++)
        if (fabs(corner->x - pixel.x) < same && fabs(corner->y - pixel.y) < same)
            return true;
    return false;
}

static void search_level(struct finds *finds, struct detector *detector, int level)
{
    const struct board *board = finds->search->board;
    const struct image *image = &detector->levels[level];
    struct saddles *saddles = &detector->saddles;
    struct lattice *lattice = &detector->lattice;
    int own = 2 * board_corner_count(board) * finds->search->most;
    int spare = MAX(SPARE_SADDLES, image->width * image->height / PIXELS_FOR_A_SADDLE);
    saddles_find(saddles, image, own + spare);
    struct growth growth = {image, saddles, 2 * own + SPARE_CORNERS};
    for (int rank = 0; rank < saddles->count && growth.budget > 0; rank++) {
        struct saddle *seed = &saddles->items[saddles->ranking[rank]];
        if (!lattice_grow(lattice, &growth, seed, board) || already_found(finds, seed->at, level))
            continue;
        growth.budget -= board_corner_count(board);
        if (!lattice_is_whole_board(lattice, image))
            continue;
        sharpen(detector, level);
        if (level > 0 && !lattice_is_whole_board(lattice, &detector->levels[0]))
            continue;
        lattice_orient(lattice, &detector->levels[0], board);
        add_find(finds, lattice);
        if (finds->count == finds->search->most)
            return;
    }
}

static void search_with_opencv(struct finds *finds, struct detector *detector,
                               const struct image *whole)
{
    const struct board_search *search = finds->search;
    const struct board *board = search->board;
    struct image window = image_crop(whole, search->window);
    uint8_t *pixels = picture_resize(&detector->copies[0], window.width, window.height);
    for (ptrdiff_t y = 0; y < window.height; y++)
        memcpy(pixels + y * window.width, window.pixels + y * window.stride, (size_t)window.width);
    size_t floats = 2 * (size_t)board_corner_count(board);
    g_autofree float *found = g_new(float, floats *(size_t)search->most);
    int count = search->square_px > 0
                    ? detector->opencv->find_markers(found, search->most, pixels, window.width,
                                                     window.height, board->columns, board->rows,
                                                     search->square_px)
                    : detector->opencv->find_board(found, pixels, window.width, window.height,
                                                   board->columns, board->rows, OPENCV_CLASSIC);
    struct lattice *lattice = &detector->lattice;
    for (size_t i = 0; i < (size_t)count; i++) {
        lattice->columns = board->columns;
        lattice->rows = board->rows;
        memcpy(lattice->corners, found + i * floats, floats * sizeof *found);
        if (search->square_px > 0 && !lattice_is_whole_board(lattice, &window))
            continue;
        lattice_orient(lattice, &window, board);
        add_find(finds, lattice);
    }
}

int detector_find(struct pixel *corners, struct detector *detector, const struct image *image,
                  const struct board_search *search)
{
    struct finds finds = {search, corners, 0};
    if (search->window.right <= search->window.left || search->window.bottom <= search->window.top)
        return 0;
    if (detector->opencv) {
        search_with_opencv(&finds, detector, image);
        return finds.count;
    }
    for (int level = build_levels(detector, image, search) - 1;
         level >= 0 && finds.count < search->most; level--)
        search_level(&finds, detector, level);
    return finds.count;
}
