#include "sight.h"

// Loose enough to know a child with a bad joint, yet well short of one marker's distance and angle
// to the next.
static constexpr double MATCH_DISTANCE = 0.020;
#define MATCH_ANGLE radians(20)
// A turned plate lifts a child by 12 mm at most.
static constexpr double FLOOR_TOLERANCE = 0.015;

static bool rests_on_table(const struct shape *shape, struct transform pose)
{
    return fabs(shape_bottom(shape, pose)) < FLOOR_TOLERANCE;
}

static const struct sighting *sighting_at(struct transform marker, const struct sighting *sightings,
                                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (vec3_distance(sightings[i].pose.t, marker.t) < MATCH_DISTANCE &&
            transform_angle(sightings[i].pose, marker) < MATCH_ANGLE)
            return &sightings[i];
    return nullptr;
}

static struct transform cube_with(struct transform marker_pose, enum cube_marker marker)
{
    return transform_compose(marker_pose, transform_inverse(cube_from_marker(marker)));
}

// Counts the cube's markers that were seen where `view->pose` puts them, and keeps the best.
// False if none was.
static bool match_cube(struct child_view *view, const struct shape *shape, enum cube_place place,
                       const struct sighting *sightings, size_t count)
{
    const struct transform cube = transform_compose(view->pose, shape->cubes[place]);
    const struct sighting *best = nullptr;
    const int before = view->markers;
    for (enum cube_marker marker = MARKER_TOP; marker <= MARKER_BACK; marker++) {
        const struct sighting *seen =
            sighting_at(transform_compose(cube, cube_from_marker(marker)), sightings, count);
        view->markers += seen != nullptr;
        if (seen && !seen->weak && (!best || seen->position_sigma < best->position_sigma)) {
            best = seen;
            view->cubes[place] = cube_with(seen->pose, marker);
        }
    }
    if (!best)
        return view->markers > before;
    view->seen[place] = true;
    view->sigma[place] = best->position_sigma;
    view->cameras = MIN(view->cameras, best->camera_count);
    view->residual_px = fmax(view->residual_px, best->residual_px);
    return true;
}

static struct transform child_with(const struct shape *shape, struct transform cube,
                                   enum cube_place place)
{
    return transform_compose(cube, transform_inverse(shape->cubes[place]));
}

// What the sightings show if the child is about there. Two cubes' errors are averaged.
static struct child_view view_at(struct transform pose, const struct shape *shape,
                                 const struct sighting *sightings, size_t count)
{
    struct child_view view = {.pose = pose, .sigma = {INFINITY, INFINITY}, .cameras = CAMERAS_MAX};
    if (!rests_on_table(shape, pose))
        return view;
    // The markers of one cube fit either end of any child.
    if (!match_cube(&view, shape, CUBE_FRONT, sightings, count) ||
        !match_cube(&view, shape, CUBE_REAR, sightings, count))
        return (struct child_view){.pose = pose};
    if (view.seen[CUBE_FRONT] && view.seen[CUBE_REAR]) {
        view.pose = transform_interpolate(child_with(shape, view.cubes[CUBE_FRONT], CUBE_FRONT),
                                          child_with(shape, view.cubes[CUBE_REAR], CUBE_REAR), 0.5);
        view.pose.t = child_pose(view.cubes[CUBE_FRONT], view.cubes[CUBE_REAR]).t;
    }
    return view;
}

static void keep_better(struct child_view *best, struct child_view other, struct transform expected)
{
    if (other.markers < best->markers)
        return;
    if (other.markers > best->markers) {
        *best = other;
        return;
    }
    const bool reversible = best->reversible || transform_angle(other.pose, best->pose) > M_PI / 2;
    if (transform_angle(other.pose, expected) < transform_angle(best->pose, expected))
        *best = other;
    best->reversible = reversible;
}

bool sight_child(struct child_view *view, const struct shape *shape,
                 const struct sighting *sightings, size_t count, struct transform expected)
{
    *view = (struct child_view){.pose = expected};
    // All markers look alike, so each sighting is tried as each of the child's four.
    for (size_t i = 0; i < count; i++) {
        if (sightings[i].weak)
            continue;
        for (enum cube_place place = CUBE_FRONT; place <= CUBE_REAR; place++)
            for (enum cube_marker marker = MARKER_TOP; marker <= MARKER_BACK; marker++) {
                const struct transform pose =
                    child_with(shape, cube_with(sightings[i].pose, marker), place);
                keep_better(view, view_at(pose, shape, sightings, count), expected);
            }
    }
    return view->markers > 0;
}

struct transform sight_by_cube(const struct child_view *view, const struct shape *shape,
                               enum cube_place place)
{
    return child_with(shape, view->cubes[place], place);
}

bool sight_cube(struct transform *pose, const struct sighting *sightings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct transform marker = sightings[i].pose;
        if (sightings[i].weak || transform_axis(marker, 2).z < cos(MATCH_ANGLE))
            continue;
        // On its plate a cube stands 4 mm taller, with its back marker up.
        const bool on_plate = marker.t.z > (3 * CUBE_SIDE / 2 + PLATE_REACH) / 2;
        *pose = cube_with(marker, on_plate ? MARKER_BACK : MARKER_TOP);
        return true;
    }
    return false;
}
