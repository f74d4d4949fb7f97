// Each side of a lattice is dealt with by turning the lattice until that side is the last row.
#include "lattice.h"

#include <string.h>

#include "corner.h"

// Relative to a neighbouring corner's; glare or a shadow may take the rest.
static constexpr float FAINTEST_CONTRAST = 0.2F;

enum { SIDES = 4 };

static struct point corner_at(const struct lattice *lattice, int row, int column)
{
    return lattice->corners[row * lattice->columns + column];
}

static struct cell cell_at(const struct lattice *lattice, int row, int column)
{
    int left = MAX(column - 1, 0);
    int right = MIN(column + 1, lattice->columns - 1);
    int top = MAX(row - 1, 0);
    int bottom = MIN(row + 1, lattice->rows - 1);
    struct point across = point_sub(corner_at(lattice, row, right), corner_at(lattice, row, left));
    struct point down =
        point_sub(corner_at(lattice, bottom, column), corner_at(lattice, top, column));
    return (struct cell){point_scale(across, 1 / (float)(right - left)),
                         point_scale(down, 1 / (float)(bottom - top))};
}

static float contrast_at(const struct lattice *lattice, const struct image *image, int row,
                         int column)
{
    return corner_contrast(image, corner_at(lattice, row, column), cell_at(lattice, row, column));
}

// Makes columns of the rows: by a quarter turn, or else as a mirror image.
static void exchange_axes(struct lattice *lattice, bool turn)
{
    struct point old[G_N_ELEMENTS(lattice->corners)];
    int columns = lattice->rows;
    int rows = lattice->columns;
    memcpy(old, lattice->corners, (size_t)(rows * columns) * sizeof *old);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            lattice->corners[row * columns + column] =
                old[(turn ? columns - 1 - column : column) * rows + row];
    lattice->columns = columns;
    lattice->rows = rows;
}

// A corner that should exist if the board goes on.
struct guess {
    struct point at;
    struct cell cell;
    float neighbour_contrast; // which this corner's must be opposite to
};

static struct guess guess_below(const struct lattice *lattice, const struct image *image,
                                int column)
{
    const float most_perspective = 1.25F; // from one square to the next
    int last = lattice->rows - 1;
    struct cell cell = cell_at(lattice, last, column);
    if (last >= 2) {
        struct point before =
            point_sub(corner_at(lattice, last - 1, column), corner_at(lattice, last - 2, column));
        float ratio = point_length(cell.down) / point_length(before);
        cell.down = point_scale(cell.down, CLAMP(ratio, 1 / most_perspective, most_perspective));
    }
    return (struct guess){cell_point(corner_at(lattice, last, column), cell, 0, 1), cell,
                          contrast_at(lattice, image, last, column)};
}

// The contrast at a place relative to that of the guess's neighbour, if it is the other way round.
static float continuation(const struct image *image, struct point at, const struct guess *guess)
{
    float contrast = corner_contrast(image, at, guess->cell);
    return contrast * guess->neighbour_contrast < 0 ? -contrast / guess->neighbour_contrast : 0;
}

// Looks for the guessed corner, at a saddle if one is near and otherwise in the picture itself.
static bool confirm(struct point *corner, const struct image *image, const struct saddles *saddles,
                    const struct guess *guess)
{
    const float most_error = 0.3F; // in squares
    const float largest_radius = 4;
    const float precision = 0.2F;
    float width = cell_width(guess->cell);
    if (!(width > 1) || image_margin(image, guess->at) < 0)
        return false;
    const struct saddle *saddle = saddles_near(saddles, guess->at, most_error * width);
    *corner = saddle && continuation(image, saddle->at, guess) > FAINTEST_CONTRAST ? saddle->at
                                                                                   : guess->at;
    return continuation(image, *corner, guess) > FAINTEST_CONTRAST &&
           corner_refine(corner, image, MIN(width / 2, largest_radius), width / 2, precision) &&
           cell_fraction(guess->cell, point_sub(*corner, guess->at)) < most_error &&
           continuation(image, *corner, guess) > FAINTEST_CONTRAST;
}

static bool add_row(struct lattice *lattice, struct growth *growth)
{
    struct point *row = &lattice->corners[(ptrdiff_t)lattice->rows * lattice->columns];
    for (int column = 0; column < lattice->columns; column++) {
        struct guess guess = guess_below(lattice, growth->image, column);
        if (growth->budget-- <= 0 || !confirm(&row[column], growth->image, growth->saddles, &guess))
            return false;
    }
    lattice->rows++;
    return true;
}

static bool plant(struct lattice *lattice, struct growth *growth, const struct saddle *seed)
{
    struct cell cell;
    if (!saddles_cell(&cell, growth->saddles, seed))
        return false;
    float contrast = corner_contrast(growth->image, seed->at, cell);
    if (contrast == 0)
        return false;
    lattice->columns = lattice->rows = 2;
    for (int row = 1; row >= 0; row--) {
        for (int column = 1; column >= 0; column--) {
            struct guess guess = {cell_point(seed->at, cell, (float)column, (float)row), cell,
                                  row == column ? -contrast : contrast};
            growth->budget--;
            if (!confirm(&lattice->corners[2 * row + column], growth->image, growth->saddles,
                         &guess))
                return false;
        }
    }
    return true;
}

static void mark_used(const struct lattice *lattice, struct saddles *saddles)
{
    const float same_corner_px = 2.5F;
    for (int i = 0; i < lattice->rows * lattice->columns; i++) {
        struct saddle *saddle = saddles_near(saddles, lattice->corners[i], same_corner_px);
        if (saddle)
            saddle->used = true;
    }
}

bool lattice_grow(struct lattice *lattice, struct growth *growth, struct saddle *seed,
                  const struct board *board)
{
    if (seed->used || !plant(lattice, growth, seed))
        return false;
    for (int failures = 0; failures < SIDES; exchange_axes(lattice, true))
        failures = lattice->rows < LATTICE_MAX_SIDE && add_row(lattice, growth) ? 0 : failures + 1;
    if (lattice->rows > 2 && lattice->columns > 2)
        mark_used(lattice, growth->saddles);
    return (lattice->columns == board->columns && lattice->rows == board->rows) ||
           (lattice->columns == board->rows && lattice->rows == board->columns);
}

// How much of the picture round a corner belongs to its four squares.
static float radius_at(const struct lattice *lattice, int row, int column)
{
    // In squares. Beyond an outer corner there may be only half a square.
    const float inner = 0.6F;
    const float outer = 0.5F;
    bool on_border =
        row == 0 || column == 0 || row == lattice->rows - 1 || column == lattice->columns - 1;
    return cell_width(cell_at(lattice, row, column)) * (on_border ? outer : inner);
}

void lattice_refine(struct lattice *lattice, const struct image *image, bool final)
{
    const float reach_px = 3;
    const float precision_px = final ? 0.02F : 0.2F;
    for (int row = 0; row < lattice->rows; row++) {
        for (int column = 0; column < lattice->columns; column++) {
            struct point *corner = &lattice->corners[row * lattice->columns + column];
            float radius = radius_at(lattice, row, column);
            if (corner_refine(corner, image, radius, reach_px, precision_px) && final)
                corner_temper(corner, image, radius);
        }
    }
}

// The brightness in the middle of the square below and to the right of a corner.
static float square_shade(const struct lattice *lattice, const struct image *image, int row,
                          int column)
{
    struct point corner = corner_at(lattice, row, column);
    struct point diagonal = point_sub(corner_at(lattice, row + 1, column + 1), corner);
    return image_sample(image, point_step(corner, diagonal, 0.5F));
}

// Whether the squares down each column are dark and bright in turn.
static bool columns_alternate(const struct lattice *lattice, const struct image *image)
{
    for (int row = 1; row < lattice->rows - 1; row++) {
        for (int column = 0; column < lattice->columns - 1; column++) {
            float darkening = square_shade(lattice, image, row - 1, column) -
                              square_shade(lattice, image, row, column);
            if (darkening * contrast_at(lattice, image, row, column) < 0)
                return false;
        }
    }
    return true;
}

// Perspective changes the spacing of the rows steadily. It jumps where a lattice has crossed the
// paper between two markers that lie side by side.
static bool columns_are_smooth(const struct lattice *lattice)
{
    const float most_bend = 0.3F; // the change from one step to the next, in squares
    const float most_jump = 0.16F;
    const float most_waver = 0.07F; // the mean bend to the side, which no perspective explains
    float waver = 0;
    float last_stretch = NAN;
    for (int row = 1; row < lattice->rows - 1; row++) {
        float stretch = 0;
        for (int column = 0; column < lattice->columns; column++) {
            struct cell cell = cell_at(lattice, row, column);
            struct point corner = corner_at(lattice, row, column);
            struct point bend = point_sub(point_sub(corner_at(lattice, row + 1, column), corner),
                                          point_sub(corner, corner_at(lattice, row - 1, column)));
            if (!(cell_fraction(cell, bend) < most_bend))
                return false;
            waver += fabsf(point_cross(bend, cell.down) / point_cross(cell.across, cell.down));
            stretch += point_dot(bend, cell.down) / point_dot(cell.down, cell.down) /
                       (float)lattice->columns;
        }
        if (fabsf(stretch - last_stretch) > most_jump)
            return false;
        last_stretch = stretch;
    }
    return waver < most_waver * (float)((lattice->rows - 2) * lattice->columns);
}

// A row that failed to grow may be partly hidden, or partly outside the picture. Faint signs of it
// count for less, as a striped shirt behind the board gives some.
static bool goes_on_below(const struct lattice *lattice, const struct image *image)
{
    const float least_margin = 3;
    const float clear_contrast = 0.5F;
    int visible = 0;
    int faint = 0;
    int clear = 0;
    for (int column = 0; column < lattice->columns; column++) {
        struct guess guess = guess_below(lattice, image, column);
        float margin = image_margin(image, guess.at);
        float contrast = margin >= 0 ? continuation(image, guess.at, &guess) : 0;
        visible += margin >= least_margin;
        faint += contrast > FAINTEST_CONTRAST;
        clear += contrast > clear_contrast;
    }
    return faint > 0 && (2 * faint >= visible || 3 * clear > visible);
}

bool lattice_is_whole_board(struct lattice *lattice, const struct image *image)
{
    for (int side = 0; side < SIDES; side++, exchange_axes(lattice, true)) {
        bool regular =
            side >= 2 || (columns_are_smooth(lattice) && columns_alternate(lattice, image));
        if (!regular || goes_on_below(lattice, image))
            return false;
    }
    return true;
}

// Lower is better: a black first square matters most, then a first corner near the top left.
static float orientation_cost(const struct lattice *lattice, const struct image *image)
{
    float darkness = 0;
    for (int row = 0; row < lattice->rows - 1; row++)
        for (int column = 0; column < lattice->columns - 1; column++)
            darkness += ((row + column) % 2 ? 1.0F : -1.0F) *
                        (square_shade(lattice, image, row, column) -
                         image_sample(image, corner_at(lattice, row, column)));
    return (darkness > 0 ? 0 : 2.0F * IMAGE_MAX_SIDE) + lattice->corners[0].x +
           lattice->corners[0].y;
}

void lattice_orient(struct lattice *lattice, const struct image *image, const struct board *board)
{
    struct cell cell = cell_at(lattice, 0, 0);
    if (point_cross(cell.across, cell.down) < 0)
        exchange_axes(lattice, false);
    int best = 0;
    float least = INFINITY;
    for (int turns = 0; turns < SIDES; turns++, exchange_axes(lattice, true)) {
        float cost =
            lattice->columns == board->columns ? orientation_cost(lattice, image) : INFINITY;
        if (cost < least) {
            least = cost;
            best = turns;
        }
    }
    while (best-- > 0)
        exchange_axes(lattice, true);
}
