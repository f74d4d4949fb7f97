// The geometry of a cube, and of the child that two cubes make.
//
// A cube's frame is at the centre of its shell: x is the outward normal of the turning plate and z
// is the normal of the top marker. A child's frame lies midway between its two cubes' centres, with
// x forward (from the rear cube to the front one), y to the left and z up.
#ifndef MOTHERLAB_BODY_CHILD_H
#define MOTHERLAB_BODY_CHILD_H

#include "motherlab/base/transform.h"

static constexpr double CUBE_SIDE = 0.060;
static constexpr double CUBE_SHELL_MASS_KG = 0.135;
// The plate is as wide and as tall as the shell, and stands 1 mm clear of it.
static constexpr double PLATE_THICKNESS = 0.003;
static constexpr double PLATE_DISTANCE = 0.0325; // from the cube's centre to the plate's
static constexpr double PLATE_MASS_KG = 0.015;
static constexpr double CUBE_MASS_KG = CUBE_SHELL_MASS_KG + PLATE_MASS_KG;
// From the cube's centre to the outer face of its plate.
static constexpr double PLATE_REACH = PLATE_DISTANCE + PLATE_THICKNESS / 2;

enum cube_place { CUBE_FRONT, CUBE_REAR };
enum { CHILD_CUBES = 2 };

// A marker's frame is at the centre of its face, with z outwards and y along the cube's y.
enum cube_marker {
    MARKER_TOP,  // on +z
    MARKER_BACK, // on -x, opposite the plate
};
enum { CUBE_MARKERS = 2 };

// Where the rear cube's plate faces; the front cube's faces left. Both top markers face up, except
// that with the plate down the rear cube's faces backwards, and its back marker up.
enum orientation { ORIENTATION_RIGHT, ORIENTATION_BACK, ORIENTATION_DOWN };
enum { ORIENTATIONS = 3 };

// "right", "back", "down", null.
extern const char *const orientation_names[ORIENTATIONS + 1];

struct morphology {
    enum orientation orientation;
    double offset; // how far the front cube lies to the left of the rear one
};

struct box {
    struct transform pose; // of its centre
    struct vec3 half_size;
};

// The plate's centre, turned by `angle` about x from square with the shell.
struct transform cube_from_plate(double angle);
struct transform cube_from_marker(enum cube_marker marker);
struct transform child_from_cube(struct morphology morphology, enum cube_place place);

// The solids of a cube, in the frame in which its pose is given.
struct box cube_shell_box(struct transform cube);
struct box cube_plate_box(struct transform cube, double angle);

// The marker that faces up when the child stands.
enum cube_marker child_upper_marker(struct morphology morphology, enum cube_place place);

// The pose of the child that two cubes make, however they are glued: it lies midway between them
// and takes its axes from the front cube.
struct transform child_pose(struct transform front, struct transform rear);

// Whether a child with this pose, in a frame whose z is up, has fallen over.
bool child_tipped(struct transform child);

// The least distance that would part two boxes. If it is negative, they are at least that far
// apart.
double box_overlap(const struct box *a, const struct box *b);
// The height of its lowest corner.
double box_bottom(const struct box *box);

#endif
