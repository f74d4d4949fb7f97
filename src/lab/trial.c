#include "trial.h"

#include "children.h"
#include "crew.h"
#include "inspect.h"
#include "motherlab/body/path.h"
#include "motherlab/rig/child.h"

// Turning the plates to their starting angles can twist a child 30 mm away from the origin.
static constexpr double PLACEMENT_TOLERANCE = 0.060;
// The paper's widest gait: 30 degrees for three cycles. No such walk leaves the default arena, or
// turns a child far enough to be taken for its other end. Livelier ones are watched.
#define TAME_STROKES (radians(30) * 3.001)
#define TAME_TURN radians(80)
static constexpr double WATCH_INTERVAL_S = 0.25;
static constexpr double WATCH_REACH = 0.050;

struct trial {
    struct lab *lab;
    struct stock_child *child;
    struct cube_gait gaits[CHILD_CUBES];
    struct cubes_run run;
    struct child_view start, end;
    GArray *trail; // of struct ground_pose, for as long as the cameras followed the child
    bool halted;   // at the edge of the arena
};

static bool is_tame(const struct trial *trial)
{
    const struct cube_gait *gaits = trial->gaits;
    return fmax(gaits[CUBE_FRONT].amplitude_rad, gaits[CUBE_REAR].amplitude_rad) *
               gaits[CUBE_FRONT].frequency_hz * trial->lab->options.task.duration_s <=
           TAME_STROKES;
}

static bool check_placement(struct trial *trial, struct error *error)
{
    struct lab *lab = trial->lab;
    const struct vec3 off = vec3_sub(trial->start.pose.t, lab_origin(lab).t);
    if (hypot(off.x, off.y) < PLACEMENT_TOLERANCE && !child_tipped(trial->start.pose)) {
        lab->misplacements = 0;
        return true;
    }
    if (++lab->misplacements < lab->settings->recovery.attempts)
        return error_set(error, ERROR_RETRY, "child %d did not come to stand on the origin",
                         trial->child->id);
    return lab_ask(lab, CHORE_REPAIR, error,
                   "children keep landing %.0f mm from the origin; calibrate with `setup arm`",
                   hypot(off.x, off.y) * MM_PER_M);
}

// Moving the plates shifts the child, so it is measured at rest with them held.
static bool measure(struct child_view *view, struct trial *trial, struct error *error)
{
    return look_at_rest(view, trial->lab, trial->child, error) &&
           crew_check_held(trial->lab, trial->child->cubes, error);
}

static bool prepare(struct trial *trial, struct error *error)
{
    struct lab *lab = trial->lab;
    const int *cubes = trial->child->cubes;
    for (size_t i = 0; i < CHILD_CUBES; i++)
        if (!cube_gait_check(&lab->settings->cubes, &trial->gaits[i], lab->options.task.duration_s,
                             error) ||
            !crew_check(lab, cubes[i], error))
            return false;
    return child_to_origin(lab, trial->child, error) &&
           lab_wait(lab, lab->settings->handling.rest_s, error) &&
           crew_hold(lab, cubes, cube_gait_start_rad(&trial->gaits[CUBE_FRONT]),
                     cube_gait_start_rad(&trial->gaits[CUBE_REAR]), error) &&
           measure(&trial->start, trial, error) && check_placement(trial, error) &&
           inspect_again(lab, trial->child, &trial->start, error);
}

static struct transform upper_marker(const struct trial *trial, enum cube_place place)
{
    const struct shape shape = shape_of_child(trial->child->front_from_rear);
    return transform_compose(shape.cubes[place], cube_from_marker(child_upper_marker(
                                                     morphology_of(trial->child), place)));
}

// Follows the walk, and halts it if the child leaves the arena.
static void watch(struct trial *trial)
{
    struct lab *lab = trial->lab;
    const struct transform child_from_marker = upper_marker(trial, CUBE_FRONT);
    const struct transform marker_from_child = transform_inverse(child_from_marker);
    const struct transform rear =
        transform_compose(marker_from_child, upper_marker(trial, CUBE_REAR));
    const double end_s = trial->run.start_s + lab->options.task.duration_s;
    while (lab_now(lab) < end_s && !trial->halted) {
        const struct marker_query query = {.expected =
                                               transform_compose(lab->last_seen, child_from_marker),
                                           .reach = WATCH_REACH,
                                           .turn = TAME_TURN,
                                           .companions = &rear,
                                           .companion_count = 1};
        g_autoptr(GArray) seen =
            cameras_follow(lab->cameras, &query, fmin(end_s, lab_now(lab) + WATCH_INTERVAL_S));
        for (size_t i = 0; i < seen->len; i++) {
            const struct sighting *marker = &g_array_index(seen, struct sighting, i);
            lab->last_seen = transform_compose(marker->pose, marker_from_child);
            const struct ground_pose pose = ground_pose_of(lab->last_seen);
            if (marker->time_s >= trial->run.start_s)
                g_array_append_val(trial->trail, pose);
        }
        trial->halted = !look_inside(lab, lab->last_seen.t);
    }
}

static bool walk(struct trial *trial, struct error *error)
{
    struct lab *lab = trial->lab;
    const struct pair pair = crew_pair(lab, trial->child->cubes);
    lab_doing(lab, "child %d is walking", trial->child->id);
    lab->heading_sure = false;
    if (!cubes_start(&trial->run, pair.cubes, trial->gaits, lab->options.task.duration_s, error))
        return crew_failed(lab, trial->child->cubes, error);
    if (lab->settings->cameras.record_paths || !is_tame(trial))
        watch(trial);
    const bool sound = trial->halted ? cubes_halt(pair.cubes, error)
                                     : cubes_finish(&trial->run, pair.cubes, error);
    return sound || crew_failed(lab, trial->child->cubes, error);
}

static bool measure_end(struct trial *trial, struct error *error)
{
    struct lab *lab = trial->lab;
    struct child_view *end = &trial->end;
    if (trial->halted)
        return look_at_rest(end, lab, trial->child, error);
    if (!measure(end, trial, error))
        return false;
    lab->heading_sure = is_tame(trial) && transform_angle(trial->start.pose, end->pose) < TAME_TURN;
    if (lab->heading_sure || !end->reversible || child_tipped(end->pose))
        return true;
    struct child_view square;
    if (!child_find(&square, lab, trial->child, error))
        return false;
    if (transform_angle(square.pose, end->pose) > M_PI / 2)
        end->pose = transform_compose(end->pose, transform_from_yaw((struct vec3){}, M_PI));
    return true;
}

// An arm that has been stopped meanwhile may mean that someone was in the cell.
static bool check_undisturbed(struct lab *lab, double since_s, struct error *error)
{
    struct arm_state state;
    return arm_read(&state, lab->arm, error) && (state.can_move || arm_probe(lab->arm, error)) &&
           (state.guard_open_s <= since_s ||
            error_set(error, ERROR_RETRY, "the cell's guard was opened during the trial"));
}

static json_t *gait_to_json(const struct cube_gait *gait)
{
    return json_pack("{sfsfsfsf}", "origin_deg", SERVO_NEUTRAL_DEG + degrees(gait->origin_rad),
                     "amplitude_deg", degrees(gait->amplitude_rad), "frequency_hz",
                     gait->frequency_hz, "phase_deg", degrees(gait->phase_rad));
}

static void report_path(struct rig_trial_result *result, const struct trial *trial)
{
    const struct ground_pose start = ground_pose_of(trial->start.pose);
    const struct ground_pose end = ground_pose_of(trial->end.pose);
    g_array_prepend_val(trial->trail, start);
    g_array_append_val(trial->trail, end);
    const struct ground_pose *poses = (const struct ground_pose *)trial->trail->data;
    const size_t count = trial->trail->len;
    struct path path = path_begin((struct ground_point){start.x, start.y});
    for (size_t i = 1; i < count; i++)
        path_extend(&path, (struct ground_point){poses[i].x, poses[i].y});
    result->path_count = MIN(count, RIG_MAX_PATH);
    result->path[0] = rig_pose_of(start);
    for (size_t i = 1; i < result->path_count; i++)
        result->path[i] = rig_pose_of(poses[i * (count - 1) / (result->path_count - 1)]);
    const struct ground_point target = task_target(&trial->lab->options.task, start);
    json_object_set_new(result->details, "path_efficiency", json_real(path_efficiency(&path)));
    json_object_set_new(result->details, "locomotive_effectiveness",
                        json_real(path_effectiveness(&path, target)));
}

static void report(struct rig_trial_result *result, const struct trial *trial)
{
    const struct cubes_run *run = &trial->run;
    rig_score(result, &trial->lab->options.task, ground_pose_of(trial->start.pose),
              ground_pose_of(trial->end.pose));
    const bool tipped = child_tipped(trial->end.pose);
    result->design_failure = tipped || trial->halted || !look_inside(trial->lab, trial->end.pose.t);
    if (result->design_failure)
        g_strlcpy(result->reason, tipped ? "tipped over" : "left the arena", sizeof result->reason);
    result->details =
        json_pack("{sisf}", "cameras", MIN(trial->start.cameras, trial->end.cameras), "residual_px",
                  fmax(trial->start.residual_px, trial->end.residual_px));
    if (trial->trail->len > 0)
        report_path(result, trial);
    if (trial->halted)
        return;
    result->front.volts = run->loaded_volts[CUBE_FRONT];
    result->rear.volts = run->loaded_volts[CUBE_REAR];
    json_object_update_new(
        result->details,
        json_pack("{sososfsf}", "front_gait", gait_to_json(&run->gaits[CUBE_FRONT]), "rear_gait",
                  gait_to_json(&run->gaits[CUBE_REAR]), "skew_ms", run->skew_s * 1000,
                  "skew_bound_ms", run->skew_bound_s * 1000));
}

bool trial_run(struct rig_trial_result *result, struct lab *lab, struct stock_child *child,
               const struct gait *gait, struct error *error)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(struct ground_pose));
    struct trial trial = {.lab = lab, .child = child, .trail = trail};
    for (size_t i = 0; i < CHILD_CUBES; i++) {
        const struct swing *swing = &gait->swings[i];
        trial.gaits[i] =
            (struct cube_gait){swing->origin, swing->amplitude, gait->frequency_hz, -swing->lag};
    }
    g_snprintf(result->child, sizeof result->child, "child %d", child->id);
    g_snprintf(result->front.name, sizeof result->front.name, "cube %d", child->cubes[CUBE_FRONT]);
    g_snprintf(result->rear.name, sizeof result->rear.name, "cube %d", child->cubes[CUBE_REAR]);
    const double began_s = lab_now(lab);
    if (!prepare(&trial, error) || !walk(&trial, error) || !measure_end(&trial, error) ||
        !check_undisturbed(lab, began_s, error))
        return false;
    report(result, &trial);
    return true;
}
