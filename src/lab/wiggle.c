#include "wiggle.h"

#include "crew.h"

// It lifts a plate's centre by 11 mm.
#define WIGGLE radians(30)
static constexpr double LEAST_RISE = 0.004;
// A plate that faces down lifts nothing, and only shifts the child a little.
static constexpr double LEAST_SHIFT = 0.0005;
#define LEAST_TURN radians(0.5)

static double plate_height(const struct stock_child *child, struct transform pose,
                           enum cube_place place)
{
    const struct transform cube =
        transform_compose(pose, child_from_cube(morphology_of(child), place));
    return transform_compose(cube, cube_from_plate(0)).t.z;
}

static double plate_rise(const struct stock_child *child, const struct child_view *before,
                         const struct child_view *after, enum cube_place place)
{
    return plate_height(child, after->pose, place) - plate_height(child, before->pose, place);
}

// Whether that plate rose clearly, and more than the other.
static bool lifted(const struct stock_child *child, const struct child_view *before,
                   const struct child_view *after, enum cube_place place)
{
    const enum cube_place other = place == CUBE_FRONT ? CUBE_REAR : CUBE_FRONT;
    return plate_rise(child, before, after, place) >
           fmax(LEAST_RISE, plate_rise(child, before, after, other));
}

static bool shifted(const struct child_view *before, const struct child_view *after)
{
    return vec3_distance(before->pose.t, after->pose.t) > LEAST_SHIFT ||
           transform_angle(before->pose, after->pose) > LEAST_TURN;
}

static bool turn_and_look(struct child_view *view, struct lab *lab, const struct stock_child *child,
                          double front_rad, double rear_rad, struct error *error)
{
    return crew_hold(lab, child->cubes, front_rad, rear_rad, error) &&
           look_for_child(view, lab, child, error) && crew_check_held(lab, child->cubes, error);
}

bool wiggle_identity(bool *right, struct lab *lab, const struct stock_child *child,
                     const struct child_view *square, struct error *error)
{
    // A plate that faces down grips the floor only while the front plate tips the child onto it.
    const bool down = child->orientation == ORIENTATION_DOWN;
    struct child_view front;
    struct child_view rear;
    if (!turn_and_look(&front, lab, child, WIGGLE, 0, error) ||
        !turn_and_look(&rear, lab, child, down ? WIGGLE : 0, WIGGLE, error))
        return false;
    *right = lifted(child, square, &front, CUBE_FRONT) &&
             (down ? shifted(&front, &rear) : lifted(child, square, &rear, CUBE_REAR));
    return crew_hold(lab, child->cubes, 0, 0, error);
}

bool wiggle_heading(struct child_view *square, struct lab *lab, const struct stock_child *child,
                    struct error *error)
{
    struct child_view turned;
    if (!turn_and_look(&turned, lab, child, WIGGLE, 0, error))
        return false;
    if (lifted(child, square, &turned, CUBE_REAR))
        lab->last_seen =
            transform_compose(lab->last_seen, transform_from_yaw((struct vec3){}, M_PI));
    else if (!lifted(child, square, &turned, CUBE_FRONT))
        return error_set(error, ERROR_RETRY, "child %d does not move when cube %d turns its plate",
                         child->id, child->cubes[CUBE_FRONT]);
    lab->heading_sure = true;
    return turn_and_look(square, lab, child, 0, 0, error);
}
