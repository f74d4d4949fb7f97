#include "motherlab/body/child.h"

#include <stddef.h>

// A walking child leans by under 30 degrees, and one that has fallen lies at 90.
static constexpr double TIPPED_DEG = 45.0;

const char *const orientation_names[ORIENTATIONS + 1] = {"right", "back", "down", nullptr};

static const struct vec3 forward = {1, 0, 0};
static const struct vec3 backward = {-1, 0, 0};
static const struct vec3 left = {0, 1, 0};
static const struct vec3 right = {0, -1, 0};
static const struct vec3 up = {0, 0, 1};
static const struct vec3 down = {0, 0, -1};

static struct transform frame(struct vec3 position, struct vec3 x, struct vec3 z)
{
    return transform_from_axes(position, x, vec3_cross(z, x), z);
}

struct transform cube_from_plate(double angle)
{
    return transform_from_rotation_vector((struct vec3){PLATE_DISTANCE, 0, 0},
                                          (struct vec3){angle, 0, 0});
}

struct transform cube_from_marker(enum cube_marker marker)
{
    if (marker == MARKER_TOP)
        return frame(vec3_scale(up, CUBE_SIDE / 2), forward, up);
    return frame(vec3_scale(backward, CUBE_SIDE / 2), up, backward);
}

struct transform child_from_cube(struct morphology morphology, enum cube_place place)
{
    const struct vec3 front = {CUBE_SIDE / 2, morphology.offset / 2, 0};
    const struct vec3 rear = vec3_scale(front, -1);

    if (place == CUBE_FRONT)
        return frame(front, left, up);
    if (morphology.orientation == ORIENTATION_DOWN)
        return frame(rear, down, backward);
    return frame(rear, morphology.orientation == ORIENTATION_RIGHT ? right : backward, up);
}

struct box cube_shell_box(struct transform cube)
{
    return (struct box){cube, {CUBE_SIDE / 2, CUBE_SIDE / 2, CUBE_SIDE / 2}};
}

struct box cube_plate_box(struct transform cube, double angle)
{
    return (struct box){transform_compose(cube, cube_from_plate(angle)),
                        {PLATE_THICKNESS / 2, CUBE_SIDE / 2, CUBE_SIDE / 2}};
}

enum cube_marker child_upper_marker(struct morphology morphology, enum cube_place place)
{
    const bool plate_down = place == CUBE_REAR && morphology.orientation == ORIENTATION_DOWN;
    return plate_down ? MARKER_BACK : MARKER_TOP;
}

struct transform child_pose(struct transform front, struct transform rear)
{
    return frame(vec3_scale(vec3_add(front.t, rear.t), 0.5), transform_direction(front, right),
                 transform_direction(front, up));
}

bool child_tipped(struct transform child)
{
    return transform_axis(child, 2).z < cos(radians(TIPPED_DEG));
}
