// The lab's cameras as one instrument that measures the poses of markers on the table.
//
// Poses are in the table's frame (z up, 0 on its surface), and a marker's own frame is in board.h.
// Every answer comes from frames taken after the call began. The calls wait through the loop, so no
// callback may make them. A camera that fails is left out, and reopened when it is next needed.
#ifndef MOTHERLAB_VISION_CAMERAS_H
#define MOTHERLAB_VISION_CAMERAS_H

#include <glib.h>

#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "motherlab/vision/calibration.h"

struct cameras;

// All markers look alike, so a query says where the wanted one can be.
struct marker_query {
    struct transform expected; // table_from_marker
    double reach;              // how far its middle may be from there
    double turn;               // how far it may be rotated from there; 0 for any angle
    // Other markers on the same body, as poses in the wanted marker's frame, right to within 8 mm
    // and 10 degrees. They tell the front cube's marker from the rear one's, and may be hidden as
    // long as only one reading of what is seen is within `reach` and `turn`.
    const struct transform *companions;
    size_t companion_count;
};

struct sighting {
    struct transform pose; // table_from_marker
    double time_s;         // when its oldest frame was taken, on the loop's clock
    double age_s;          // of that frame when the answer was given
    unsigned cameras;      // bit i is set if camera i took part in the fit
    int camera_count;
    double residual_px;    // RMS reprojection error
    double position_sigma; // standard uncertainty along the worst direction
    double angle_sigma;    // and about the worst axis
    bool weak;             // seen by one camera only, or too uncertain: never grasp by it
};

enum camera_state {
    CAMERA_OK,
    CAMERA_LOST,      // cannot be opened, or sends no usable frames
    CAMERA_DARK,      // lights out, or a covered lens
    CAMERA_DISAGREES, // knocked or swapped: left out for as long as it contradicts the others
};

struct camera_health {
    const char *name;
    enum camera_state state;
    char problem[ERROR_TEXT_SIZE]; // a sentence with the name and the remedy; empty if all is well
    long frames, damaged_frames;
    double residual_px; // in the last fit that it took part in; NAN before that
};

// Fails only over the settings or the calibration file; devices are opened when first needed.
// `config` and `log` must outlast the cameras.
struct cameras *cameras_open(struct loop *loop, const struct cameras_config *config,
                             const struct log *log, struct error *error);
void cameras_close(struct cameras *cameras);

const struct calibration *cameras_calibration(const struct cameras *cameras);

// Every marker at rest within `reach` of a point, nearest first, as a GArray of struct sighting
// that the caller frees. It takes about one frame period. It fails if nothing is seen and under two
// cameras are well (ERROR_WAIT), or if the cameras contradict each other with no majority
// (ERROR_PERSON, or ERROR_WAIT while one is out).
GArray *cameras_survey(struct cameras *cameras, struct vec3 centre, double reach,
                       struct error *error);

// Follows a marker from the pose that `query` expects until `until_s`, in place of sleeping. Gives
// a GArray of struct sighting, one for each frame that showed it, which the caller frees.
GArray *cameras_follow(struct cameras *cameras, const struct marker_query *query, double until_s);

// Takes a frame from every camera. Fails with the problem of each that is not well (ERROR_WAIT).
bool cameras_probe(struct cameras *cameras, struct error *error);

// A JPEG of new frames from all cameras side by side, with the markers that were found drawn in and
// lost cameras crossed out. The caller unrefs it.
GBytes *cameras_photograph(struct cameras *cameras);

// These three tell of the last frames. They never wait, so a callback may use them.
int cameras_count(const struct cameras *cameras);
const struct camera_health *cameras_health(const struct cameras *cameras, int index);
// One camera's part of such a photograph, to unref, or null if there is none yet. Drawing it takes
// a millisecond or two; in the middle of another call, it is the one that was drawn last.
GBytes *cameras_view(struct cameras *cameras, int index);

#endif
