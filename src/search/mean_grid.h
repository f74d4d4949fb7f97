// The posterior mean of every design in a grid.
#ifndef MOTHERLAB_SEARCH_MEAN_GRID_H
#define MOTHERLAB_SEARCH_MEAN_GRID_H

#include "maximize.h"

// A design's mean is at the sum of its levels times the strides.
struct mean_grid {
    size_t stride[SPACE_MAX_PARAMETERS];
    size_t size;
    double *means; // to g_free
};

// Covers the designs that the objective does.
struct mean_grid mean_grid_compute(const struct objective *objective);

size_t mean_grid_index(const struct mean_grid *grid, const struct design *design);

#endif
