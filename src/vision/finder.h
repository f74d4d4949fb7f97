// From one picture of each camera to the markers in a region, and to the cameras that are wrong.
// It does no input or output, and so can run on a worker.
#ifndef MOTHERLAB_VISION_FINDER_H
#define MOTHERLAB_VISION_FINDER_H

#include "fusion.h"
#include "motherlab/vision/drawing.h"

struct finder;

struct region {
    struct vec3 centre;
    double reach; // to the middle of a marker
    bool moving;  // cameras are not in step, so views of what moves are not held against them
};

struct findings {
    GArray *markers;  // of struct fused_marker; some may lie outside the region
    unsigned discord; // cameras that contradicted each other, with no majority, when last at rest
};

// The calibration's cameras are in the order of the pictures. Both arguments must outlast it.
struct finder *finder_new(const struct calibration *calibration,
                          const struct cameras_config *config, struct error *error);
void finder_free(struct finder *finder);

// A camera without a picture has null. The findings last until the next call.
const struct findings *finder_look(struct finder *finder, const struct image *const *images,
                                   struct region region);

// Cameras that others have outvoted. One is trusted again once two others bear it out.
unsigned finder_suspects(const struct finder *finder);

// Fills in the boards that one camera showed in the last look.
void finder_boards(struct drawing *drawing, const struct finder *finder, int camera);

#endif
