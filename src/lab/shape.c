#include "shape.h"

// A cube and its plate together are a box that is longer towards the plate.
static constexpr double BOX_SHIFT = ((PLATE_REACH - CUBE_SIDE / 2) / 2);

static struct box cube_box(struct transform cube)
{
    return (struct box){transform_compose(cube, transform_translation(BOX_SHIFT, 0, 0)),
                        {CUBE_SIDE / 2 + BOX_SHIFT, CUBE_SIDE / 2, CUBE_SIDE / 2}};
}

struct shape shape_of_cube(void)
{
    return (struct shape){.count = 1, .cubes = {transform_identity()}};
}

struct shape shape_of_child(struct transform front_from_rear)
{
    const struct transform front =
        transform_inverse(child_pose(transform_identity(), front_from_rear));
    return (struct shape){.count = CHILD_CUBES,
                          .cubes = {front, transform_compose(front, front_from_rear)}};
}

struct transform designed_joint(struct morphology morphology)
{
    return transform_compose(transform_inverse(child_from_cube(morphology, CUBE_FRONT)),
                             child_from_cube(morphology, CUBE_REAR));
}

double shape_bottom(const struct shape *shape, struct transform pose)
{
    double bottom = INFINITY;
    for (int i = 0; i < shape->count; i++) {
        const struct box box = cube_box(transform_compose(pose, shape->cubes[i]));
        bottom = fmin(bottom, box_bottom(&box));
    }
    return bottom;
}

// The six ways to have one axis upright, with x kept along x where it is not that axis.
enum face_down { DOWN_BOTTOM, DOWN_TOP, DOWN_RIGHT, DOWN_LEFT, DOWN_FRONT, DOWN_REAR, FACES };

static struct transform face_down(enum face_down face)
{
    static const struct vec3 turns[FACES] = {
        {0, 0, 0},         {M_PI, 0, 0},     {M_PI / 2, 0, 0},
        {-M_PI / 2, 0, 0}, {0, M_PI / 2, 0}, {0, -M_PI / 2, 0},
    };
    return transform_from_rotation_vector((struct vec3){}, turns[face]);
}

// How far it reaches from its origin towards that face.
static double reach(const struct shape *shape, enum face_down face)
{
    return -shape_bottom(shape, face_down(face));
}

struct arm_load shape_load(const struct shape *shape, struct transform tool_from_item)
{
    const struct vec3 high = {reach(shape, DOWN_FRONT), reach(shape, DOWN_LEFT),
                              reach(shape, DOWN_TOP)};
    const struct vec3 low = {-reach(shape, DOWN_REAR), -reach(shape, DOWN_RIGHT),
                             -reach(shape, DOWN_BOTTOM)};
    const struct transform centre = transform_from_yaw(vec3_scale(vec3_add(high, low), 0.5), 0);
    return (struct arm_load){.tool_from_box = transform_compose(tool_from_item, centre),
                             .size = vec3_sub(high, low),
                             .mass_kg = shape->count * CUBE_MASS_KG};
}

// The upward direction in the frame that has this pose.
static struct vec3 upward(struct transform pose)
{
    return transform_axis(transform_inverse(pose), 2);
}

struct transform shape_lying(const struct shape *shape, struct transform pose)
{
    enum face_down best = DOWN_BOTTOM;
    for (enum face_down face = DOWN_TOP; face < FACES; face++)
        if (vec3_dot(upward(face_down(face)), upward(pose)) >
            vec3_dot(upward(face_down(best)), upward(pose)))
            best = face;
    struct transform lying = face_down(best);
    lying.t.z = reach(shape, best);
    return lying;
}

struct transform shape_grip(const struct shape *shape, enum cube_place cube,
                            struct transform level_from_item)
{
    const struct transform level_from_cube = transform_compose(level_from_item, shape->cubes[cube]);
    struct transform level_from_tool = face_down(DOWN_TOP);
    level_from_tool.t = level_from_cube.t;
    level_from_tool.t.y = cube_box(level_from_cube).pose.t.y; // the jaws centre what they close on
    return transform_compose(transform_inverse(level_from_tool), level_from_item);
}
