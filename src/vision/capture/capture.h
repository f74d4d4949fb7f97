// Fresh, whole pictures from all of a lab's cameras, with no need of a calibration.
#ifndef MOTHERLAB_VISION_CAPTURE_CAPTURE_H
#define MOTHERLAB_VISION_CAPTURE_CAPTURE_H

#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "motherlab/vision/image.h"
#include "motherlab/vision/settings.h"

struct capture;

// One camera's part in the last capture_take.
struct exposure {
    const struct image *image; // null if the camera is lost
    double time_s;
    struct error problem; // why it is lost; the text does not name it
    long frames, damaged_frames;
};

// Opens nothing yet. `config` and `log` must outlast it.
struct capture *capture_new(struct loop *loop, const struct cameras_config *config,
                            const struct log *log);
void capture_free(struct capture *capture);

enum capture_need {
    CAPTURE_NEXT,  // anything newer than the last take, from the cameras that are open
    CAPTURE_FRESH, // taken after this call; a lost camera is tried as often as costs little time
    CAPTURE_ALL,   // the same, but every lost camera is tried
};

// Waits until each camera has given a picture or is lost.
void capture_take(struct capture *capture, enum capture_need need);

// Lasts until the next capture_take.
const struct exposure *capture_exposure(const struct capture *capture, int camera);

#endif
