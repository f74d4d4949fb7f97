// On a grid, a covariance depends only on how many levels apart two designs are on each axis. So
// the kernel is tabulated once, and the means are a sum of shifted copies of that table, with one
// multiplication for each design and observation.
//
// Both are laid out in lines along the longest axis. The table's lines run from the most negative
// distance to the most positive, so that any shifted line is contiguous.
#include "mean_grid.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "motherlab/base/vectorized.h"

enum { LANES = 8 }; // lines of means are padded to a multiple of this

struct layout {
    const struct space *space;
    const struct gp *gp;
    struct design corner;                     // the grid's first design
    size_t first_axis, long_axis;             // axes before the first are held
    size_t length, padded, table_length;      // of a line
    size_t lines, step[SPACE_MAX_PARAMETERS]; // lines from one level of an axis to the next
};

static struct layout lay_out(const struct objective *objective)
{
    const struct space *space = objective->space;
    struct layout layout = {
        .space = space,
        .gp = objective->gp,
        .corner = objective_corner(objective),
        .first_axis = objective_first_axis(objective),
        .long_axis = space->count,
        .length = 1,
        .lines = 1,
    };
    for (size_t axis = layout.first_axis; axis < space->count; axis++) {
        if (space->parameters[axis].levels > layout.length) {
            layout.long_axis = axis;
            layout.length = space->parameters[axis].levels;
        }
    }
    layout.padded = (layout.length + LANES - 1) / LANES * LANES;
    layout.table_length = 2 * layout.length - 1;
    for (size_t axis = space->count; axis-- > layout.first_axis;) {
        if (axis != layout.long_axis) {
            layout.step[axis] = layout.lines;
            layout.lines *= space->parameters[axis].levels;
        }
    }
    return layout;
}

// Moves to the first design of the next line.
static void next_line(struct design *start, const struct layout *layout)
{
    for (size_t axis = layout->space->count; axis-- > layout->first_axis;) {
        if (axis != layout->long_axis) {
            if (++start->level[axis] < layout->space->parameters[axis].levels) {
                return;
            }
            start->level[axis] = 0;
        }
    }
}

static size_t level_of(const struct gp *gp, size_t row, size_t axis)
{
    return axis < gp->kernel.axes ? (size_t)gp->points.coordinates[axis * gp->points.stride + row]
                                  : 0;
}

// The covariance at every distance from `origin`, which is at level 0 of each free axis. Distances
// are symmetric, so each line's covariances are those between its start and the origin's own line.
static void tabulate(double *table, const struct layout *layout, struct design origin)
{
    const struct kernel *kernel = &layout->gp->kernel;
    struct points line = points_new(kernel->axes, layout->length);
    for (size_t level = 0; level < layout->length; level++) {
        points_append(&line, kernel->axes, &origin);
        if (level + 1 < layout->length) {
            origin.level[layout->long_axis]++;
        }
    }
    struct points point = points_new(kernel->axes, 1);
    struct design start = layout->corner;
    for (size_t i = 0; i < layout->lines; i++, next_line(&start, layout)) {
        double *middle = table + i * layout->table_length + layout->length - 1;
        point.count = 0;
        points_append(&point, kernel->axes, &start);
        kernel_row(middle, kernel, &point, 0, &line, line.count);
        for (size_t distance = 1; distance < layout->length; distance++) {
            *(middle - distance) = middle[distance];
        }
    }
    g_free(point.coordinates);
    g_free(line.coordinates);
}

// The observations that one table serves: those that agree on the held axes.
struct group {
    size_t count;
    double *weights;
    int *levels; // by axis, in rows of the process's stride
    int *shifts; // where each one's copy starts within a line of the table
    int *places; // scratch
};

VECTORIZED static void add_group(double *means, const struct layout *layout, const double *table,
                                 const struct group *group)
{
    const size_t count = group->count;
    int *restrict places = group->places;
    struct design start = layout->corner;
    for (size_t line = 0; line < layout->lines; line++, next_line(&start, layout)) {
        memcpy(places, group->shifts, count * sizeof *places);
        for (size_t axis = layout->first_axis; axis < layout->space->count; axis++) {
            const int *levels = group->levels + axis * layout->gp->points.stride;
            const int level = start.level[axis];
            const int step = (int)(layout->step[axis] * layout->table_length);
#pragma omp simd
            for (size_t i = 0; i < count; i++) {
                places[i] += abs(levels[i] - level) * step;
            }
        }
        for (size_t first = 0; first < layout->padded; first += LANES, means += LANES) {
            double sums[LANES] = {};
            for (size_t i = 0; i < count; i++) {
                const double *copy = table + places[i] + first;
#pragma GCC unroll 8
                for (size_t lane = 0; lane < LANES; lane++) {
                    sums[lane] += group->weights[i] * copy[lane];
                }
            }
            for (size_t lane = 0; lane < LANES; lane++) {
                means[lane] += sums[lane];
            }
        }
    }
}

static struct design held_levels(const struct layout *layout, size_t row)
{
    struct design held = {};
    for (size_t axis = 0; axis < layout->first_axis; axis++) {
        held.level[axis] = (uint16_t)level_of(layout->gp, row, axis);
    }
    return held;
}

static void gather(struct group *group, bool *gathered, const struct layout *layout,
                   const struct design *origin)
{
    const struct gp *gp = layout->gp;
    group->count = 0;
    for (size_t row = 0; row < gp->points.count; row++) {
        const struct design held = held_levels(layout, row);
        if (!design_equal(&held, origin)) {
            continue;
        }
        for (size_t axis = 0; axis < gp->kernel.axes; axis++) {
            group->levels[axis * gp->points.stride + group->count] = (int)level_of(gp, row, axis);
        }
        group->shifts[group->count] =
            (int)(layout->length - 1 - level_of(gp, row, layout->long_axis));
        group->weights[group->count++] = gp->weights[row];
        gathered[row] = true;
    }
}

static void add_observations(double *means, const struct layout *layout)
{
    const struct gp *gp = layout->gp;
    const size_t stride = gp->points.stride;
    g_autofree double *table = g_new0(double, layout->lines * layout->table_length + KERNEL_LANES);
    g_autofree bool *gathered = g_new0(bool, stride);
    g_autofree double *weights = g_new(double, stride);
    g_autofree int *numbers = g_new(int, (gp->kernel.axes + 2) * stride);
    struct group group = {.weights = weights,
                          .shifts = numbers,
                          .places = numbers + stride,
                          .levels = numbers + 2 * stride};
    for (size_t row = 0; row < gp->points.count; row++) {
        if (!gathered[row]) {
            const struct design origin = held_levels(layout, row);
            gather(&group, gathered, layout, &origin);
            tabulate(table, layout, origin);
            add_group(means, layout, table, &group);
        }
    }
}

struct mean_grid mean_grid_compute(const struct objective *objective)
{
    const struct layout layout = lay_out(objective);
    struct mean_grid grid = {.size = layout.lines * layout.padded};
    grid.means = g_new(double, grid.size);
    for (size_t axis = 0; axis < layout.space->count; axis++) {
        grid.stride[axis] = axis == layout.long_axis ? 1 : layout.step[axis] * layout.padded;
    }
    for (size_t i = 0; i < grid.size; i++) {
        grid.means[i] = layout.gp->mean;
    }
    add_observations(grid.means, &layout);
    return grid;
}

size_t mean_grid_index(const struct mean_grid *grid, const struct design *design)
{
    size_t index = 0;
    for (size_t axis = 0; axis < SPACE_MAX_PARAMETERS; axis++) {
        index += design->level[axis] * grid->stride[axis];
    }
    return index;
}
