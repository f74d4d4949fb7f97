#include "motherlab/physics/walker.h"

#include <glib.h>

#include "motherlab/physics/engine.h"

// The servo: a capped spring towards the commanded angle, with its gears' damping and inertia.
static constexpr double SERVO_STIFFNESS_NM_RAD = 2.0;
static constexpr double SERVO_TORQUE_NM = 0.30;
static constexpr double SERVO_DAMPING_NMS_RAD = 0.03;
static constexpr double SERVO_INERTIA_KG_M2 = 0.0002;

// Soft contacts never quite stop creeping; this is 0.1 mm/s at a cube's edge.
static constexpr double REST_SPEED_M_S = 1e-4;
static constexpr double REST_SPEED_RAD_S = (REST_SPEED_M_S / (CUBE_SIDE / 2));
static constexpr double REST_S = 0.02;

// The free joint comes first in MuJoCo's state, then a hinge for each plate.
enum { FREE_POSITIONS = 7, LINEAR_SPEEDS = 3 };

struct walker {
    struct engine engine;
    size_t count;
    double height;
    bool limp[CHILD_CUBES];
    double still_s;
};

static void append_pose(GString *xml, struct transform pose)
{
    double q[4];
    transform_quaternion(q, pose);
    g_string_append_printf(xml, " pos='%.9f %.9f %.9f' quat='%.12f %.12f %.12f %.12f'", pose.t.x,
                           pose.t.y, pose.t.z, q[0], q[1], q[2], q[3]);
}

static void append_box(GString *xml, const char *name, size_t cube, struct box box, double mass_kg)
{
    g_string_append_printf(xml, "<geom name='%s%zu' type='box' size='%g %g %g' mass='%g'", name,
                           cube, box.half_size.x, box.half_size.y, box.half_size.z, mass_kg);
    append_pose(xml, box.pose);
    g_string_append(xml, "/>");
}

static void append_cube(GString *xml, size_t cube, struct transform body_from_cube)
{
    append_box(xml, "shell", cube, cube_shell_box(body_from_cube), CUBE_SHELL_MASS_KG);
    g_string_append(xml, "<body");
    append_pose(xml, body_from_cube);
    g_string_append_printf(xml, "><joint name='servo%zu' axis='1 0 0' damping='%g' armature='%g'/>",
                           cube, SERVO_DAMPING_NMS_RAD, SERVO_INERTIA_KG_M2);
    append_box(xml, "plate", cube, cube_plate_box(transform_identity(), 0), PLATE_MASS_KG);
    g_string_append(xml, "</body>");
}

// The parts cannot touch each other, so their contacts with the floor are listed and not searched.
// The Gauss-Seidel solver would save a quarter of the time, but lets a standing child creep.
static char *model_text(const struct transform *body_from_cubes, size_t count)
{
    GString *xml = g_string_new(nullptr);

    g_string_append(xml,
                    "<mujoco><size nconmax='16' njmax='48' nstack='20000'/>"
                    "<option cone='elliptic' impratio='10' jacobian='dense'"
                    " tolerance='1e-4'/>"
                    "<default><geom contype='0' conaffinity='0'/>"
                    "<pair solref='0.01 1' solimp='0.95 0.99 0.001'/></default>"
                    "<worldbody><geom name='floor' type='plane' size='0 0 1'/><body><freejoint/>");
    for (size_t i = 0; i < count; i++)
        append_cube(xml, i, body_from_cubes[i]);
    g_string_append(xml, "</body></worldbody>");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(
            xml,
            "<contact><pair geom1='floor' geom2='shell%zu'/>"
            "<pair geom1='floor' geom2='plate%zu'/></contact><actuator>"
            "<position joint='servo%zu' kp='%g' forcelimited='true' forcerange='%g %g'/>"
            "</actuator>",
            i, i, i, SERVO_STIFFNESS_NM_RAD, -SERVO_TORQUE_NM, SERVO_TORQUE_NM);
    }
    g_string_append(xml, "</mujoco>");
    return g_string_free(xml, false);
}

struct walker *walker_new(const struct transform *body_from_cubes, size_t count,
                          struct error *error)
{
    g_autofree char *text = model_text(body_from_cubes, count);
    struct walker *walker = g_new0(struct walker, 1);

    walker->count = count;
    for (size_t i = 0; i < count; i++) {
        const struct box shell = cube_shell_box(body_from_cubes[i]);
        const struct box plate = cube_plate_box(body_from_cubes[i], 0);
        walker->height = fmax(walker->height, -fmin(box_bottom(&shell), box_bottom(&plate)));
    }
    if (!engine_open(&walker->engine, text, error)) {
        g_free(walker);
        return nullptr;
    }
    return walker;
}

void walker_free(struct walker *walker)
{
    if (!walker)
        return;
    engine_close(&walker->engine);
    g_free(walker);
}

double walker_height(const struct walker *walker)
{
    return walker->height;
}

void walker_place(struct walker *walker, struct transform floor_from_body, const double *angles,
                  double friction)
{
    mjModel *model = walker->engine.model;
    mjData *data = walker->engine.data;

    mj_resetData(model, data);
    data->qpos[0] = floor_from_body.t.x;
    data->qpos[1] = floor_from_body.t.y;
    data->qpos[2] = floor_from_body.t.z;
    transform_quaternion(data->qpos + 3, floor_from_body);
    for (size_t i = 0; i < walker->count; i++) {
        data->qpos[FREE_POSITIONS + i] = data->ctrl[i] = angles[i];
        walker->limp[i] = false;
    }
    // Each pair has five coefficients, of which the first two are for sliding.
    for (size_t pair = 0; pair < (size_t)model->npair; pair++)
        model->pair_friction[5 * pair] = model->pair_friction[5 * pair + 1] = friction;
    walker->still_s = 0;
}

void walker_drive(struct walker *walker, size_t cube, double angle)
{
    double *command = &walker->engine.data->ctrl[cube];
    const bool limp = isnan(angle);

    if (limp != walker->limp[cube] || (!limp && angle != *command))
        walker->still_s = 0;
    walker->limp[cube] = limp;
    if (!limp)
        *command = angle;
}

void walker_set_strength(struct walker *walker, size_t cube, double part)
{
    double *range = &walker->engine.model->actuator_forcerange[2 * cube];
    range[0] = -part * SERVO_TORQUE_NM;
    range[1] = part * SERVO_TORQUE_NM;
}

static bool is_still(const struct engine *engine)
{
    for (int i = 0; i < engine->model->nv; i++) {
        if (fabs(engine->data->qvel[i]) > (i < LINEAR_SPEEDS ? REST_SPEED_M_S : REST_SPEED_RAD_S))
            return false;
    }
    return true;
}

bool walker_step(struct walker *walker, double step_s)
{
    walker->engine.model->opt.timestep = step_s;
    for (size_t i = 0; i < walker->count; i++) {
        if (walker->limp[i])
            walker->engine.data->ctrl[i] = walker_plate_angle(walker, i);
    }
    if (!engine_step(&walker->engine))
        return false;
    walker->still_s = is_still(&walker->engine) ? walker->still_s + step_s : 0;
    return true;
}

bool walker_at_rest(const struct walker *walker)
{
    return walker->still_s >= REST_S;
}

struct transform walker_pose(const struct walker *walker)
{
    const double *position = walker->engine.data->qpos;
    return transform_from_quaternion((struct vec3){position[0], position[1], position[2]},
                                     position + 3);
}

double walker_plate_angle(const struct walker *walker, size_t cube)
{
    return walker->engine.data->qpos[FREE_POSITIONS + cube];
}
