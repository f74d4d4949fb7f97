// Finding chessboards in a picture.
#ifndef MOTHERLAB_VISION_DETECTOR_H
#define MOTHERLAB_VISION_DETECTOR_H

#include "motherlab/vision/image.h"
#include "motherlab/vision/lens.h"
#include "motherlab/vision/settings.h"

// Holds scratch memory, so each thread needs its own.
struct detector;

struct board_search {
    const struct board *board; // only its columns and rows matter
    struct window window;      // must lie inside the image
    int most;                  // the search ends when it has found this many boards
    double square_px;          // roughly, or 0; it saves time, and OpenCV needs it to find several
};

// "fast", "opencv", null.
extern const char *const detector_names[];

// Fails if OpenCV is asked for and cannot be loaded.
struct detector *detector_new(enum detector_kind kind, struct error *error);
void detector_free(struct detector *detector);

// Returns how many whole boards it found, and writes their corners one board after another, each in
// the order of board.h. The fast detector's time is bounded by the size of the window.
int detector_find(struct pixel *corners, struct detector *detector, const struct image *image,
                  const struct board_search *search);

#endif
