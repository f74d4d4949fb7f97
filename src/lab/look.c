#include "look.h"

// From a child's tracked point to its farthest marker, with some to spare.
static constexpr double CHILD_RADIUS = 0.080;
// Long enough for a passing shadow or reflection to move on.
static constexpr double LOOK_AGAIN_S = 2.0;
// A child can slide for seconds after its plates have stopped. It is at rest when two looks agree
// this well; one that creeps on for ever is taken as it is after the last look.
static constexpr double REST_SHIFT = 0.00015;
#define REST_TURN radians(0.25)
enum { MOST_LOOKS_FOR_REST = 10 };

static void note_cameras(struct lab *lab)
{
    for (int i = 0; i < cameras_count(lab->cameras); i++) {
        const struct camera_health *health = cameras_health(lab->cameras, i);
        const unsigned bit = 1U << i;
        if (health->state == CAMERA_OK) {
            lab->cameras_unwell &= ~bit;
        } else if (!(lab->cameras_unwell & bit)) {
            lab->cameras_unwell |= bit;
            if (lab->options.note)
                lab->options.note(lab->options.note_context, RIG_NOTE_FAULT, health->problem);
        }
    }
}

static bool is_a_camera_missing(const struct lab *lab)
{
    for (int i = 0; i < cameras_count(lab->cameras); i++) {
        const enum camera_state state = cameras_health(lab->cameras, i)->state;
        if (state == CAMERA_LOST || state == CAMERA_DARK)
            return true;
    }
    return false;
}

static GArray *survey(struct lab *lab, struct vec3 centre, double reach, struct error *error)
{
    GArray *sightings = cameras_survey(lab->cameras, centre, reach, error);
    note_cameras(lab);
    if (sightings)
        return sightings;
    lab->unseen_since_s = NAN; // time in the dark does not count against the child
    // Cameras that contradict each other may be outvoted once a missing one is back.
    if (error->kind == ERROR_PERSON && is_a_camera_missing(lab))
        error->kind = ERROR_WAIT;
    return nullptr;
}

GArray *look_round(struct lab *lab, struct error *error)
{
    return survey(lab, lab_origin(lab).t, lab->cell->arena.half_size * M_SQRT2 + CHILD_RADIUS,
                  error);
}

static void pause_before(struct lab *lab, int attempt)
{
    loop_sleep(lab->rig.loop, attempt ? LOOK_AGAIN_S * attempt : lab->settings->handling.settle_s);
}

bool look_failed(struct lab *lab, const char *noun, int id, struct error *error)
{
    // Patience runs only while every camera works: the one that is out may have the only view.
    if (isnan(lab->unseen_since_s) || lab->cameras_unwell)
        lab->unseen_since_s = lab_now(lab);
    if (lab_now(lab) - lab->unseen_since_s < lab->settings->recovery.sight_patience_s)
        return error_set(error, ERROR_WAIT, "the cameras do not find %s %d in the arena", noun, id);
    return lab_ask(lab, CHORE_CLEAR, error,
                   "the cameras do not find %s %d, which may have left the arena or be covered",
                   noun, id);
}

// Takes over the sightings, which may be null.
static bool recognize(struct child_view *view, struct lab *lab, const struct stock_child *child,
                      GArray *sightings)
{
    g_autoptr(GArray) seen = sightings;
    const struct shape shape = shape_of_child(child->front_from_rear);
    if (!seen ||
        !sight_child(view, &shape, (struct sighting *)seen->data, seen->len, lab->last_seen))
        return false;
    lab->last_seen = view->pose;
    lab->unseen_since_s = NAN;
    return true;
}

// A small window is searched far faster than the arena.
static bool glance(struct child_view *view, struct lab *lab, const struct stock_child *child)
{
    struct error unseen;
    return recognize(view, lab, child, survey(lab, lab->last_seen.t, CHILD_RADIUS, &unseen)) &&
           view->seen[CUBE_FRONT] && view->seen[CUBE_REAR];
}

bool look_for_child(struct child_view *view, struct lab *lab, const struct stock_child *child,
                    struct error *error)
{
    for (int attempt = 0; attempt < lab->settings->recovery.attempts; attempt++) {
        pause_before(lab, attempt);
        if (attempt == 0 && lab->heading_sure && glance(view, lab, child))
            return true;
        GArray *seen = look_round(lab, error);
        if (!seen)
            return false;
        if (recognize(view, lab, child, seen)) {
            if (attempt > 0)
                lab_note(lab, "child %d was hidden for a moment", child->id);
            return true;
        }
    }
    return look_failed(lab, "child", child->id, error);
}

bool look_at_rest(struct child_view *view, struct lab *lab, const struct stock_child *child,
                  struct error *error)
{
    if (!look_for_child(view, lab, child, error))
        return false;
    for (int look = 0; look < MOST_LOOKS_FOR_REST; look++) {
        const struct transform before = view->pose;
        pause_before(lab, 0);
        if (!glance(view, lab, child) && !look_for_child(view, lab, child, error))
            return false;
        if (vec3_distance(view->pose.t, before.t) < REST_SHIFT &&
            transform_angle(view->pose, before) < REST_TURN)
            break;
    }
    return true;
}

bool look_for_cube(struct transform *pose, struct lab *lab, int id, struct error *error)
{
    for (int attempt = 0; attempt < lab->settings->recovery.attempts; attempt++) {
        pause_before(lab, attempt);
        g_autoptr(GArray) seen = look_round(lab, error);
        if (!seen)
            return false;
        if (sight_cube(pose, (struct sighting *)seen->data, seen->len)) {
            lab->unseen_since_s = NAN;
            return true;
        }
    }
    return look_failed(lab, "cube", id, error);
}

bool look_inside(const struct lab *lab, struct vec3 point)
{
    const struct vec3 local = transform_point(transform_inverse(lab_origin(lab)), point);
    return fmax(fabs(local.x), fabs(local.y)) <= lab->cell->arena.half_size;
}
