// Calibrating lenses and camera poses together, from shots of a chessboard.
#ifndef MOTHERLAB_VISION_CALIBRATE_H
#define MOTHERLAB_VISION_CALIBRATE_H

#include <glib.h>

#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "motherlab/vision/calibration.h"

enum { MOST_SHOTS = 200 };

// The board in one place, as each camera saw it.
struct shot {
    char *name;
    struct pixel *corners[CAMERAS_MAX]; // null where it was not seen whole
};

// In the first shot the board lies on the table, and its frame there becomes the table's.
struct shots {
    struct board board;
    struct calibration rig; // the cameras' names and picture sizes
    GPtrArray *list;        // of struct shot
};

void shots_free(struct shots *shots);

// Reads FOLDER/CAMERA/NAME.jpg or .png, where equal names are one shot. `table` names the first.
struct shots *shots_from_folder(const struct cameras_config *config, const char *folder,
                                const char *table, const struct log *log, struct error *error);

enum guide_step {
    GUIDE_LAY_BOARD,  // return once it lies there
    GUIDE_MOVE_BOARD, // asked before each look, often in the same words; return at once
};

// The way to the person who holds the board. Failing ends the session.
struct guide {
    bool (*ask)(void *context, enum guide_step step, const char *text, struct error *error);
    void *context;
};

// Takes a shot whenever the board is held still in a new place, until there are enough.
struct shots *shots_from_cameras(struct loop *loop, const struct cameras_config *config,
                                 struct guide guide, const struct log *log, struct error *error);

struct calibration_report {
    int shots;          // that were fitted
    int spoiled_shots;  // set aside because the board moved or was bent
    int left_out_shots; // of a first fit, to measure each camera's error_px
    int views[CAMERAS_MAX];
    double fit_px, left_out_px; // RMS
};

// `thickness` is that of the board's backing. Refuses, with advice, shots that are too few or too
// alike, and a result that is poor on the shots left out (ERROR_PERSON).
bool calibrate(struct calibration *calibration, struct calibration_report *report,
               const struct shots *shots, double thickness, struct error *error);

#endif
