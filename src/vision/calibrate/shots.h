// Collecting shots, and judging whether they are varied enough.
#ifndef MOTHERLAB_VISION_CALIBRATE_SHOTS_H
#define MOTHERLAB_VISION_CALIBRATE_SHOTS_H

#include "../pose_fit.h"
#include "motherlab/vision/calibrate.h"
#include "motherlab/vision/detector.h"

// With the cameras and the picture size of `config`.
struct shots *shots_new(const struct cameras_config *config);

struct shot *shot_new(const char *name);
void shot_free(struct shot *shot);

struct board_finder {
    struct detector *fast, *opencv;
};

bool board_finder_open(struct board_finder *finder, struct error *error);
void board_finder_close(struct board_finder *finder);
// The corners, to g_free, or null. If `thorough`, OpenCV looks where the fast detector has failed.
struct pixel *board_finder_find(const struct board_finder *finder, const struct image *image,
                                const struct board *board, bool thorough);

static inline const struct shot *shots_at(const struct shots *shots, guint index)
{
    return g_ptr_array_index(shots->list, index);
}

// What each camera's views must come to.
struct spread {
    int views;
    int cells;  // of the twelve into which its picture is cut
    int shared; // shots that link it to the other cameras
};

// Fails with what to show next, and to which camera (ERROR_PERSON).
bool shots_check_spread(const struct shots *shots, struct spread needed, struct error *error);

#endif
