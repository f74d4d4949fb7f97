// The exact scan. A posterior mean is cheap and a variance is dear, so the grid is cut into small
// tiles, and the variance is at first computed at their centres alone. A posterior deviation is a
// norm, so it can differ between two designs by no more than the prior deviation of their
// difference. That bounds the acquisition over each tile, and tiles are opened in the order of
// their bounds until none can beat the best design found. With ceilings from an earlier scan, those
// are the bounds.
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "mean_grid.h"

enum { TILE_EDGE = 3, TILE_AXES = 3, TILE_CELLS = TILE_EDGE * TILE_EDGE * TILE_EDGE };

// Bounds are raised by this share of the prior deviation, which is far more than rounding moves
// a mean or the root of a variance.
static constexpr double rounding_margin = 1e-6;

struct ceilings {
    double *sds;       // laid out as the grid of means; null until there has been a scan
    size_t first_axis; // with `corner`, the designs that they are of
    struct design corner;
};

struct ceilings *ceilings_new(void)
{
    return g_new0(struct ceilings, 1);
}

void ceilings_forget(struct ceilings *ceilings)
{
    g_clear_pointer(&ceilings->sds, g_free);
}

void ceilings_free(struct ceilings *ceilings)
{
    if (ceilings != nullptr) {
        ceilings_forget(ceilings);
        g_free(ceilings);
    }
}

struct tile {
    size_t index;
    double sd, bound; // the most that any of its designs can have
};

struct scan {
    const struct objective *objective;
    size_t first_axis;
    size_t edge[SPACE_MAX_PARAMETERS]; // of a tile, in levels
    size_t wide_axes[TILE_AXES], wide_count;
    struct tile *tiles;
    size_t tile_count;
    struct mean_grid grid;
    double *ceilings; // laid out as the grid, or null
    double margin;
    struct gp_block *block;
    struct design pending[GP_BLOCK]; // designs that wait for a full prediction
    size_t pending_count;
    struct candidate best;
};

static size_t levels(const struct scan *scan, size_t axis)
{
    return scan->objective->space->parameters[axis].levels;
}

static size_t tiles_along(const struct scan *scan, size_t axis)
{
    return (levels(scan, axis) + scan->edge[axis] - 1) / scan->edge[axis];
}

// Tiles extend along the axes where one step changes the function least.
static void shape_tiles(struct scan *scan)
{
    const struct kernel *kernel = &scan->objective->gp->kernel;
    for (size_t axis = 0; axis < kernel->axes; axis++) {
        scan->edge[axis] = 1;
    }
    while (scan->wide_count < TILE_AXES) {
        size_t smoothest = kernel->axes;
        for (size_t axis = scan->first_axis; axis < kernel->axes; axis++) {
            if (scan->edge[axis] == 1 && levels(scan, axis) > 1 &&
                (smoothest == kernel->axes || kernel->length[axis] > kernel->length[smoothest])) {
                smoothest = axis;
            }
        }
        if (smoothest == kernel->axes) {
            break;
        }
        scan->edge[smoothest] = TILE_EDGE;
        scan->wide_axes[scan->wide_count++] = smoothest;
    }
    scan->tile_count = 1;
    for (size_t axis = scan->first_axis; axis < kernel->axes; axis++) {
        scan->tile_count *= tiles_along(scan, axis);
    }
}

static struct design tile_corner(const struct scan *scan, size_t index)
{
    const struct objective *objective = scan->objective;
    struct design corner = objective_corner(objective);
    for (size_t axis = objective->space->count; axis-- > scan->first_axis;) {
        const size_t tiles = tiles_along(scan, axis);
        corner.level[axis] = (uint16_t)(index % tiles * scan->edge[axis]);
        index /= tiles;
    }
    return corner;
}

static struct design tile_centre(const struct scan *scan, size_t index)
{
    struct design centre = tile_corner(scan, index);
    for (size_t i = 0; i < scan->wide_count; i++) {
        const size_t axis = scan->wide_axes[i];
        centre.level[axis] = (uint16_t)MIN(centre.level[axis] + 1U, levels(scan, axis) - 1);
    }
    return centre;
}

// A tile's designs, with an upper bound on the mean of each.
struct cells {
    size_t count;
    struct design designs[TILE_CELLS];
    size_t places[TILE_CELLS]; // in the grid
    double means[TILE_CELLS];
};

static void list_cells(struct cells *cells, const struct scan *scan, const struct tile *tile)
{
    const struct design corner = tile_corner(scan, tile->index);
    size_t *places = cells->places;
    places[0] = mean_grid_index(&scan->grid, &corner);
    size_t count = 1;
    cells->designs[0] = corner;
    for (size_t i = 0; i < scan->wide_count; i++) {
        const size_t axis = scan->wide_axes[i];
        const size_t layer = count;
        const size_t edge = MIN(TILE_EDGE, levels(scan, axis) - corner.level[axis]);
        for (; count < layer * edge; count++) {
            cells->designs[count] = cells->designs[count - layer];
            cells->designs[count].level[axis]++;
            places[count] = places[count - layer] + scan->grid.stride[axis];
        }
    }
    for (size_t i = 0; i < count; i++) {
        cells->means[i] = scan->grid.means[places[i]] + scan->margin;
    }
    cells->count = count;
}

// The prior deviation of the difference between a tile's centre and its farthest design.
static double tile_radius(const struct scan *scan)
{
    const struct kernel *kernel = &scan->objective->gp->kernel;
    const struct design corner = tile_corner(scan, 0);
    const struct design centre = tile_centre(scan, 0);
    struct points pair = points_new(kernel->axes, 2);
    points_append(&pair, kernel->axes, &corner);
    points_append(&pair, kernel->axes, &centre);
    double covariances[KERNEL_LANES];
    kernel_row(covariances, kernel, &pair, 0, &pair, pair.count);
    g_free(pair.coordinates);
    return sqrt(2 * fmax(0, covariances[0] - covariances[1]));
}

static void predict_pending(struct scan *scan)
{
    objective_predict(scan->block, scan->objective, scan->pending, scan->pending_count);
    for (size_t i = 0; i < scan->pending_count; i++) {
        objective_offer(&scan->best, scan->objective, &scan->pending[i], scan->block, i);
        if (scan->ceilings != nullptr) {
            scan->ceilings[mean_grid_index(&scan->grid, &scan->pending[i])] =
                sqrt(scan->block->variance[i]) + scan->margin;
        }
    }
    scan->pending_count = 0;
}

static void bound_deviations(struct scan *scan)
{
    const struct gp_reference *reference = scan->objective->reference;
    const double reference_variance = reference != nullptr ? reference->variance : 0;
    const double ceiling =
        sqrt(kernel_variance(&scan->objective->gp->kernel)) + sqrt(reference_variance);
    const double radius = tile_radius(scan);
    for (size_t first = 0; first < scan->tile_count; first += GP_BLOCK) {
        const size_t count = MIN(GP_BLOCK, scan->tile_count - first);
        for (size_t i = 0; i < count; i++) {
            scan->pending[scan->pending_count++] = tile_centre(scan, first + i);
        }
        predict_pending(scan);
        for (size_t i = 0; i < count; i++) {
            const double variance =
                scan->block->variance[i] + reference_variance - 2 * scan->block->covariance[i];
            const double sd = fmin(sqrt(fmax(variance, 0)) + radius, ceiling) + scan->margin;
            scan->tiles[first + i] = (struct tile){.index = first + i, .sd = sd};
        }
    }
}

// Bounds the deviations afresh only if the ceilings are not yet known for these designs.
static void take_ceilings(struct scan *scan, struct ceilings *ceilings)
{
    const struct design corner = objective_corner(scan->objective);
    const bool known = ceilings->sds != nullptr && ceilings->first_axis == scan->first_axis &&
                       design_equal(&ceilings->corner, &corner);
    if (!known) {
        bound_deviations(scan);
        ceilings_forget(ceilings);
        *ceilings = (struct ceilings){g_new(double, scan->grid.size), scan->first_axis, corner};
    }
    scan->ceilings = ceilings->sds;
    for (size_t t = 0; t < scan->tile_count; t++) {
        struct tile *tile = &scan->tiles[t];
        struct cells cells;
        tile->index = t;
        list_cells(&cells, scan, tile);
        for (size_t i = 0; i < cells.count; i++) {
            if (known) {
                tile->sd = MAX(tile->sd, scan->ceilings[cells.places[i]]);
            } else {
                scan->ceilings[cells.places[i]] = tile->sd;
            }
        }
    }
}

static void bound_scores(struct scan *scan)
{
    for (size_t t = 0; t < scan->tile_count; t++) {
        struct tile *tile = &scan->tiles[t];
        struct cells cells;
        list_cells(&cells, scan, tile);
        double highest = -INFINITY;
        for (size_t i = 0; i < cells.count; i++) {
            highest = MAX(highest, cells.means[i]);
        }
        tile->bound = objective_bound(scan->objective, highest, tile->sd);
    }
}

static bool could_win(const struct scan *scan, double bound)
{
    return !scan->best.found || bound >= scan->best.score;
}

static int by_falling_bound(const void *a, const void *b)
{
    const struct tile *first = a;
    const struct tile *second = b;
    return (first->bound < second->bound) - (first->bound > second->bound);
}

static void keep_promising_tiles(struct scan *scan)
{
    size_t kept = 0;
    for (size_t t = 0; t < scan->tile_count; t++) {
        if (could_win(scan, scan->tiles[t].bound)) {
            scan->tiles[kept++] = scan->tiles[t];
        }
    }
    scan->tile_count = kept;
    qsort(scan->tiles, kept, sizeof *scan->tiles, by_falling_bound);
}

static bool is_worth_predicting(const struct scan *scan, const struct tile *tile,
                                const struct cells *cells, size_t cell)
{
    const struct objective *objective = scan->objective;
    const double sd = scan->ceilings != nullptr ? scan->ceilings[cells->places[cell]] : tile->sd;
    if (!could_win(scan, objective_bound(objective, cells->means[cell], sd))) {
        return false;
    }
    // The many tried designs of a long campaign have the best bounds of all.
    return scan->ceilings == nullptr || objective->penalty == nullptr ||
           isfinite(objective->penalty(objective->context, &cells->designs[cell]));
}

static void search_tiles(struct scan *scan)
{
    for (size_t t = 0; t < scan->tile_count && could_win(scan, scan->tiles[t].bound); t++) {
        const struct tile *tile = &scan->tiles[t];
        struct cells cells;
        list_cells(&cells, scan, tile);
        for (size_t i = 0; i < cells.count; i++) {
            if (is_worth_predicting(scan, tile, &cells, i)) {
                scan->pending[scan->pending_count++] = cells.designs[i];
            }
            if (scan->pending_count == GP_BLOCK) {
                predict_pending(scan);
            }
        }
    }
    predict_pending(scan);
}

struct candidate maximize_by_scan(const struct objective *objective)
{
    struct scan scan = {
        .objective = objective,
        .first_axis = objective_first_axis(objective),
        .grid = mean_grid_compute(objective),
        .margin = rounding_margin * sqrt(kernel_variance(&objective->gp->kernel)),
        .block = gp_block_new(objective->gp),
    };
    shape_tiles(&scan);
    scan.tiles = g_new0(struct tile, scan.tile_count);
    if (objective->ceilings != nullptr) {
        take_ceilings(&scan, objective->ceilings);
    } else {
        bound_deviations(&scan);
    }
    bound_scores(&scan);
    keep_promising_tiles(&scan);
    search_tiles(&scan);
    if (objective->ceilings != nullptr && scan.best.found) {
        // A prediction's last bits depend on its block, which here depends on the earlier scans.
        scan.pending[scan.pending_count++] = scan.best.design;
        scan.best.found = false;
        predict_pending(&scan);
    }
    g_free(scan.tiles);
    g_free(scan.grid.means);
    gp_block_free(scan.block);
    return scan.best;
}
