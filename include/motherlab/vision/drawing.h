// Pictures for people, with the boards that were found drawn in.
#ifndef MOTHERLAB_VISION_DRAWING_H
#define MOTHERLAB_VISION_DRAWING_H

#include "motherlab/vision/board.h"
#include "motherlab/vision/image.h"
#include "motherlab/vision/lens.h"

struct drawing {
    const struct image *image;   // null is drawn as a crossed-out panel
    const struct pixel *corners; // as detector_find gives them
    int board_count;
};

// A JPEG of pictures of one size, two to a row, each reduced `shrink` times. A green line joins a
// board's corners in their order, and a red box marks the first. The caller unrefs it.
GBytes *drawings_to_jpeg(const struct drawing *drawings, int count, const struct board *board,
                         int width, int height, int shrink);

#endif
