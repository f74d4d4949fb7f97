// A table with cubes on it, the twin's four cameras, and the product's cameras looking through
// them.
#ifndef MOTHERLAB_TESTS_VISION_STUDIO_H
#define MOTHERLAB_TESTS_VISION_STUDIO_H

#include <gsl/gsl_rng.h>

#include "motherlab/twin/camera.h"
#include "motherlab/vision/cameras.h"

enum { STUDIO_CAMERAS = 4, STUDIO_MOST_THINGS = 64 };
static constexpr double STUDIO_CUBE = 0.06;

struct studio_options {
    const char *cameras; // more keys for the `cameras:` section, as lines of YAML
    const char *twin;    // the `twin.cameras` section
    bool real_clock;
    uint64_t seed;
    // Spoils each focal length by 0.3% and each centre by 2 px (one sigma), and then locates the
    // cameras from an exact board on the table.
    bool imperfect;
};

struct studio {
    char *folder;
    struct loop *loop;
    struct document *documents[2];
    struct cameras_config config;
    struct twin_cameras_config twin;
    struct twin_camera *devices[STUDIO_CAMERAS];
    struct calibration truth;
    struct cameras *cameras;
    struct scene_box boxes[STUDIO_MOST_THINGS];
    struct scene_board boards[STUDIO_MOST_THINGS];
    struct scene scene;
    void (*animate)(struct studio *studio); // called before each frame, if it is set
};

// It ends the program if it cannot be built.
struct studio *studio_new(struct studio_options options);
void studio_free(struct studio *studio);

// The markers within 0.25 m of the middle of the arena, as cameras_survey gives them.
GArray *studio_survey(struct studio *studio, struct error *error);
// The nearest of them. It ends the program if there is none.
struct sighting studio_locate(struct studio *studio);

void studio_clear(struct studio *studio);
// The pose of the top marker of a cube that stands on the table.
struct transform studio_marker_pose(double x, double y, double yaw);
// Adds a cube with a marker at this pose.
void studio_add_cube(struct studio *studio, struct transform marker);
// Puts a screen between one camera and a point.
void studio_hide(struct studio *studio, int camera, struct vec3 point);
// Anywhere within `spread` of the origin each way, at any heading, tilted by up to 10 degrees.
struct transform studio_random_pose(gsl_rng *random, double spread);

#endif
