#include "carry.h"
#include "caution.h"
#include "console.h"
#include "look.h"
#include "motherlab/vision/hand_eye.h"
#include "recover.h"
#include "work.h"

// The poses in which a cube is shown: the tool leans back until the cube's back marker faces up.
static constexpr double SHOW_HEIGHT = 0.14;
static constexpr double SHOW_RADIUS = 0.10;
#define SHOW_LEAN radians(65)
#define SHOW_SWAY radians(20)
#define MOST_MARKER_TILT radians(55)
enum { SHOW_POSES = 16 };

static struct transform turn(double x, double y, double z)
{
    return transform_from_rotation_vector((struct vec3){}, (struct vec3){x, y, z});
}

// Round a circle over the arena, pointing round the base and swaying about all three axes.
static struct transform show_pose(const struct cell *cell, int index)
{
    const double phase = 2 * M_PI * index / SHOW_POSES;
    const struct vec3 centre = cell->arena.origin.position;
    const struct vec3 offset = {SHOW_RADIUS * cos(phase), SHOW_RADIUS * sin(phase), SHOW_HEIGHT};
    const struct transform level =
        transform_from_yaw(vec3_add(centre, offset),
                           atan2(centre.y, centre.x) + M_PI / 2 + SHOW_SWAY * sin(3 * phase));
    const struct transform leaning =
        transform_compose(turn(0, -SHOW_LEAN + SHOW_SWAY * cos(5 * phase), 0), turn(M_PI, 0, 0));
    return transform_compose(transform_compose(level, leaning),
                             turn(0, 0, SHOW_SWAY * sin(2 * phase)));
}

// Adds a sample unless the pose is out of reach or the marker is not seen well.
static bool show(GArray *samples, struct lab *lab, struct transform pose, struct error *error)
{
    if (!arm_move_to(lab->arm, pose, (struct arm_move){}, error))
        return error->kind == ERROR_STOP;
    struct arm_state state;
    if (!arm_wait(lab->arm, lab->settings->handling.settle_s, error) ||
        !arm_read(&state, lab->arm, error))
        return false;
    g_autoptr(GArray) seen = look_round(lab, error);
    for (size_t i = 0; seen && i < seen->len; i++) {
        const struct sighting *marker = &g_array_index(seen, struct sighting, i);
        const bool faces_up = transform_axis(marker->pose, 2).z > cos(MOST_MARKER_TILT);
        if (!marker->weak && faces_up && marker->pose.t.z > SHOW_HEIGHT)
            g_array_append_vals(samples,
                                &(struct hand_eye_sample){state.base_from_tool, marker->pose}, 1);
    }
    return seen != nullptr;
}

static bool gather_samples(GArray *samples, struct lab *lab, struct error *error)
{
    int cubes[CHILD_CUBES];
    if (!caution_prepare(cubes, lab, error) || !caution_borrow_cube(lab, cubes[CUBE_FRONT], error))
        return false;
    lab_doing(lab, "showing a cube to the cameras");
    for (int i = 0; i < SHOW_POSES; i++)
        if (!show(samples, lab, show_pose(lab->cell, i), error))
            return false;
    return recover_arm(lab, error);
}

static bool save_calibration(const struct lab *lab, const GArray *samples, FILE *out,
                             struct error *error)
{
    struct hand_eye found;
    if (!hand_eye_solve(&found, (const struct hand_eye_sample *)samples->data, samples->len, error))
        return false;
    struct calibration calibration = *cameras_calibration(lab->cameras);
    calibration.has_arm = true;
    calibration.base_from_table = found.base_from_table;
    calibration.arm_error = found.error;
    if (!calibration_save(&calibration, lab->settings->cameras.calibration, error))
        return false;
    fprintf(out,
            "The arm and the cameras agree to %.2f mm over %u poses, each left out of the fit "
            "in turn. Saved as revision %d of %s.\n",
            found.error * MM_PER_M, samples->len, calibration.revision,
            lab->settings->cameras.calibration);
    return true;
}

bool lab_calibrate_arm(struct rig *rig, struct console console, struct error *error)
{
    struct lab *lab = lab_of(rig);
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(struct hand_eye_sample));
    arm_set_caution(lab->arm, (struct arm_caution){.speed_fraction = CAUTIOUS_SPEED, .dry = true});
    const bool done =
        work_rehearsed(lab, error) && caution_unlock(lab, console, error) &&
        console_confirm(console, rig->loop,
                        "The arm will slowly show a cube to the cameras, over the arena", error) &&
        gather_samples(samples, lab, error) && save_calibration(lab, samples, console.out, error);
    return caution_end(lab, done, error);
}
