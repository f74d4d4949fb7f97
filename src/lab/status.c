#include "status.h"

#include "crew.h"
#include "glue.h"
#include "supply.h"
#include "work.h"

static bool probe_safeguards(const struct lab *lab, json_t *findings, struct error *error)
{
    const char *missing = glue_missing_safeguard(&lab->settings->safeguards);
    if (missing)
        return error_set(error, ERROR_STOP,
                         "the lab file does not declare safeguards.%s; see docs/safety.md",
                         missing);
    json_array_append_new(findings, json_string("All four safeguards are declared. The lab cannot "
                                                "see how much glue is in the tank."));
    if (lab->settings->arm.pins.glue_ready == ARM_PIN_NONE)
        json_array_append_new(findings, json_string("Without arm.pins.glue_ready, a dead heater "
                                                    "shows only in failed joints."));
    return true;
}

static bool probe_arm(struct lab *lab, json_t *findings, struct error *error)
{
    if (!arm_probe(lab->arm, error))
        return false;
    json_array_append_new(findings, json_sprintf("The %s is ready, with software %s.",
                                                 arm_model_names[lab->settings->arm.model],
                                                 arm_software(lab->arm)));
    return true;
}

static bool probe_cameras(struct lab *lab, json_t *findings, struct error *error)
{
    if (!cameras_probe(lab->cameras, error))
        return false;
    json_array_append_new(findings, json_sprintf("%d cameras are lit, with calibration %d.",
                                                 cameras_count(lab->cameras),
                                                 cameras_calibration(lab->cameras)->revision));
    return true;
}

static bool probe_cubes(struct lab *lab, json_t *findings, struct error *error)
{
    const struct stock *stock = &lab->stock;
    int ready = 0;
    double lowest_v = INFINITY;
    crew_roll_call(lab);
    for (size_t i = 0; i < stock->cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(stock, i);
        if (!isnan(lab->silent_since_s[i]) && !cube->defect[0])
            return error_set(error, ERROR_WAIT, "cube %d does not answer; switch it on", cube->id);
        if (cube->defect[0]) {
            json_array_append_new(
                findings, json_sprintf("Cube %d is out of service: %s.", cube->id, cube->defect));
        } else if (cube->place != PLACE_GONE && !isnan(cube->volts)) {
            ready++;
            lowest_v = fmin(lowest_v, cube->volts);
        }
    }
    if (ready < CHILD_CUBES)
        return error_set(error, ERROR_PERSON, "fewer than two cubes answer and are in service");
    json_array_append_new(findings,
                          json_sprintf("%d cubes answer, the lowest at %.2f V; %d are in the tray.",
                                       ready, lowest_v, crew_spares(lab)));
    return !stock->glue_fault[0] || error_set(error, ERROR_PERSON, "%s", stock->glue_fault);
}

bool status_probe(struct rig *rig, json_t *findings, struct error *error)
{
    struct lab *lab = lab_of(rig);
    return probe_safeguards(lab, findings, error) && work_allowed(lab, error) &&
           probe_arm(lab, findings, error) && probe_cameras(lab, findings, error) &&
           probe_cubes(lab, findings, error);
}

json_t *status_describe(struct rig *rig)
{
    const struct lab *lab = lab_of(rig);
    return json_pack("{soso}", "lab", settings_to_json(lab->settings, lab_settings_table),
                     "calibration", calibration_to_json(cameras_calibration(lab->cameras)));
}

static json_t *device(const char *name, const char *problem, const char *otherwise)
{
    return json_pack("{sssbss}", "name", name, "ok", !problem[0], "detail",
                     problem[0] ? problem : otherwise);
}

static json_t *devices(const struct lab *lab)
{
    const struct stock *stock = &lab->stock;
    const struct stock_child *child = stock_child_in(stock, PLACE_ARENA);
    json_t *list = json_pack(
        "[o]", device("arm", lab->arm_problem, lab->heating ? "heater on" : "heater off"));
    for (int i = 0; i < cameras_count(lab->cameras); i++) {
        const struct camera_health *health = cameras_health(lab->cameras, i);
        json_array_append_new(list, device(health->name, health->problem, "lit"));
    }
    for (size_t i = 0; i < stock->cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(stock, i);
        g_autofree char *name = g_strdup_printf("cube %d", cube->id);
        if (cube->defect[0] ||
            (child && (child->cubes[0] == cube->id || child->cubes[1] == cube->id)))
            json_array_append_new(list, device(name, cube->defect, "at work"));
    }
    return list;
}

static json_t *cube_place(const struct stock *stock, const struct stock_cube *cube)
{
    for (size_t i = 0; !cube->defect[0] && i < stock->children->len; i++) {
        const struct stock_child *child = stock_child_at(stock, i);
        if (child->cubes[CUBE_FRONT] == cube->id || child->cubes[CUBE_REAR] == cube->id)
            return json_sprintf("child %d", child->id);
    }
    return json_string(cube->defect[0] ? "retired" : place_names[cube->place]);
}

static json_t *cubes(const struct stock *stock)
{
    json_t *list = json_array();
    for (size_t i = 0; i < stock->cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(stock, i);
        // A voltage that was never read is no JSON number, and is left out.
        json_array_append_new(
            list, json_pack("{sososo*}", "name", json_sprintf("cube %d", cube->id), "place",
                            cube_place(stock, cube), "volts", json_real(cube->volts)));
    }
    return list;
}

static json_t *children(const struct stock *stock)
{
    json_t *list = json_array();
    for (size_t i = 0; i < stock->children->len; i++) {
        const struct stock_child *child = stock_child_at(stock, i);
        json_t *place = child->place == PLACE_SHELF ? json_sprintf("shelf %d", child->slot + 1)
                                                    : json_string(place_names[child->place]);
        json_t *body = json_sprintf("%s, %g mm%s", orientation_names[child->orientation],
                                    child->offset * MM_PER_M, child->defect[0] ? ", retired" : "");
        json_array_append_new(list,
                              json_pack("{sososo}", "name", json_sprintf("child %d", child->id),
                                        "place", place, "body", body));
    }
    return list;
}

static json_t *camera_names(const struct lab *lab)
{
    json_t *list = json_array();
    for (int i = 0; i < cameras_count(lab->cameras); i++)
        json_array_append_new(list, json_string(cameras_health(lab->cameras, i)->name));
    return list;
}

json_t *status_now(struct rig *rig)
{
    const struct lab *lab = lab_of(rig);
    const struct vec3 origin_mm = vec3_scale(lab_origin(lab).t, MM_PER_M);
    const double half_mm = lab->cell->arena.half_size * MM_PER_M;
    json_t *status = json_pack(
        "{sssosososos{sfsfsfsf}}", "activity", lab->activity, "devices", devices(lab), "cubes",
        cubes(&lab->stock), "children", children(&lab->stock), "cameras", camera_names(lab),
        "arena", "x_min_mm", origin_mm.x - half_mm, "x_max_mm", origin_mm.x + half_mm, "y_min_mm",
        origin_mm.y - half_mm, "y_max_mm", origin_mm.y + half_mm);
    if (stock_child_in(&lab->stock, PLACE_ARENA)) {
        const struct ground_pose pose = ground_pose_of(lab->last_seen);
        json_object_set_new(status, "child",
                            json_pack("{sfsfsf}", "x_mm", pose.x * MM_PER_M, "y_mm",
                                      pose.y * MM_PER_M, "heading_deg", degrees(pose.heading)));
    }
    return status;
}

GBytes *status_photo(struct rig *rig)
{
    return cameras_photograph(lab_of(rig)->cameras);
}

GBytes *status_snapshot(struct rig *rig, size_t camera)
{
    struct cameras *cameras = lab_of(rig)->cameras;
    return camera < (size_t)cameras_count(cameras) ? cameras_view(cameras, (int)camera) : nullptr;
}
