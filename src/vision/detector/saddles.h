// The first stage of the detector: pixels that look like the meeting of four squares.
#ifndef MOTHERLAB_VISION_DETECTOR_SADDLES_H
#define MOTHERLAB_VISION_DETECTOR_SADDLES_H

#include "point.h"

struct saddle {
    struct point at;
    // The unit vector at twice the angle of the bright diagonal. Corners that share an edge have
    // opposite phases.
    struct point phase;
    int strength; // in grey levels
    bool used;    // by a lattice that has been tried
};

// Starts zeroed, and keeps its memory from one search to the next.
struct saddles {
    struct saddle *items; // in the order of the blocks that they lie in
    int count;
    int *ranking; // indices, strongest first
    // The picture is cut into square blocks, so that a saddle's neighbours are quickly found.
    int block_columns, block_rows;
    int *block_starts;    // the index of each block's first item, row by row, and then `count`
    struct saddle *peaks; // as they are found
    int capacity;
    struct picture rows;
};

// Keeps at most `most`, the strongest.
void saddles_find(struct saddles *saddles, const struct image *image, int most);
void saddles_clear(struct saddles *saddles);

// The one nearest to `at` and within `radius`, or null.
struct saddle *saddles_near(const struct saddles *saddles, struct point at, float radius);

// Guesses from its neighbours the square that a saddle is a corner of.
bool saddles_cell(struct cell *cell, const struct saddles *saddles, const struct saddle *corner);

#endif
