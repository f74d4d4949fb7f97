// What `setup` measures about the cameras, and its file: JSON that cv::FileStorage can read.
#ifndef MOTHERLAB_VISION_CALIBRATION_H
#define MOTHERLAB_VISION_CALIBRATION_H

#include <jansson.h>

#include "motherlab/vision/lens.h"
#include "motherlab/vision/settings.h"

enum { CAMERA_NAME_SIZE = 32 };

struct calibrated_camera {
    char name[CAMERA_NAME_SIZE];
    struct lens lens;
    struct transform camera_from_table;
    double error_px; // RMS, on views left out of the fit
};

struct calibration {
    int revision; // rises by one each time the file is saved
    int count;
    struct calibrated_camera cameras[CAMERAS_MAX];
    bool has_arm; // whether the two members below have been measured
    struct transform base_from_table;
    double arm_error; // RMS distance, on poses left out of the fit
};

// An ERROR_INPUT names the file and the step of `setup` that makes it.
bool calibration_load(struct calibration *calibration, const char *path, struct error *error);

// Replaces the file atomically, keeps the one before as PATH.REVISION, and sets the new revision.
bool calibration_save(struct calibration *calibration, const char *path, struct error *error);

// The file's content, to store with a campaign. The caller owns it.
json_t *calibration_to_json(const struct calibration *calibration);

// Null if no camera has that name.
const struct calibrated_camera *calibration_camera(const struct calibration *calibration,
                                                   const char *name);

#endif
