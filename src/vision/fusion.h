// From the boards that each camera found to markers on the table, and to the cameras at fault.
//
// A set of cameras is a bit mask of their indices.
#ifndef MOTHERLAB_VISION_FUSION_H
#define MOTHERLAB_VISION_FUSION_H

#include "motherlab/vision/cameras.h"

struct detection {
    int camera;
    const struct pixel *corners;
};

struct fusion {
    const struct calibration *calibration; // its cameras are in the order of the indices
    const struct board *marker;
    unsigned suspects; // these count only where two other cameras bear them out
    double slack_px;   // how much more than at rest the views may differ
};

struct fused_marker {
    struct sighting sighting; // without its times
    // The other pose that a lone camera's view allows; the same pose if the first is clearly right.
    struct transform mirrored;
    double residuals_px[CAMERAS_MAX];
    unsigned outvoted; // cameras that see it, but not where the others do
    bool disputed;     // there is no majority among the cameras that see it
};

// A GArray of struct fused_marker, which the caller frees.
GArray *fusion_markers(const struct fusion *fusion, const struct detection *detections, int count);

struct verdict {
    unsigned wrong; // contradicted by more cameras than agree with them
    unsigned tied;  // contradicted, with no majority on either side
};

// A camera that was turned or swapped sees markers where no other does, and misses those that the
// others agree on. `markers` must come from searches of whole frames.
struct verdict fusion_judge(const struct fusion *fusion, const GArray *markers);

static inline int camera_set_size(unsigned cameras)
{
    return __builtin_popcount(cameras);
}

static inline bool camera_set_has(unsigned cameras, int camera)
{
    return cameras >> camera & 1U;
}

#endif
