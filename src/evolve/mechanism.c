#include "mechanism.h"

#include <glib.h>

#include "mjcf.h"

// The root's free joint comes first in MuJoCo's vectors.
enum { ROOT_POSITIONS = 7, ROOT_SPEEDS = 6 };

static void locate_spheres(struct mechanism *mechanism)
{
    const mjModel *model = mechanism->engine.model;
    mjData *data = mechanism->engine.data;
    mj_kinematics(&mechanism->skeleton, data);
    mj_comPos(model, data);
    for (ptrdiff_t geom = FIRST_SPHERE; geom < model->ngeom; geom++) {
        const ptrdiff_t body = model->geom_bodyid[geom];
        const double *local = model->geom_pos + 3 * geom, *row = data->xmat + 9 * body;
        for (int i = 0; i < 3; i++, row += 3)
            data->geom_xpos[3 * geom + i] = data->xpos[3 * body + i] + row[0] * local[0] +
                                            row[1] * local[1] + row[2] * local[2];
    }
}

bool mechanism_open(struct mechanism *mechanism, const struct agent *agent, double time_step_s,
                    struct error *error)
{
    *mechanism = (struct mechanism){.unit_count = agent->unit_count};
    g_autofree char *mjcf = mjcf_write(agent, time_step_s, false);
    if (!engine_open(&mechanism->engine, mjcf, error))
        return false;
    const mjModel *model = mechanism->engine.model;
    mechanism->skeleton = *model;
    mechanism->skeleton.ngeom = 0;
    mechanism->hinge_count = agent_hinge_count(agent);
    for (int i = 0; i < agent->unit_count; i++) {
        char name[MJCF_NAME_SIZE];
        mjcf_name(name, &agent->units[i]);
        int joint = mj_name2id(model, mjOBJ_JOINT, name);
        mechanism->geom_of_unit[i] = mj_name2id(model, mjOBJ_GEOM, name);
        mechanism->hinge_of_unit[i] = joint < 0 ? NO_HINGE : joint - 1;
    }
    locate_spheres(mechanism);
    return true;
}

void mechanism_close(struct mechanism *mechanism)
{
    engine_close(&mechanism->engine);
}

bool mechanism_step_plainly(struct mechanism *mechanism)
{
    const int *joints = mechanism->engine.model->actuator_trnid;
    for (ptrdiff_t spring = 0; spring < mechanism->hinge_count; spring++)
        mechanism->engine.data->ctrl[spring] = mechanism->rest_angles[joints[2 * spring] - 1];
    bool sound = engine_step(&mechanism->engine);
    locate_spheres(mechanism);
    return sound;
}

static void add_up_forces(struct mechanism *mechanism)
{
    const mjModel *model = mechanism->engine.model;
    mjData *data = mechanism->engine.data;
    mj_comVel(model, data);
    mj_rne(model, data, 0, data->qfrc_bias);
    for (int hinge = 0; hinge < mechanism->hinge_count; hinge++) {
        double stretch = mechanism->rest_angles[hinge] - mechanism_angle(mechanism, hinge);
        data->qfrc_actuator[ROOT_SPEEDS + hinge] =
            SPRING_STIFFNESS * stretch - SPRING_DAMPING * mechanism_speed(mechanism, hinge);
    }
    mju_sub(data->qfrc_smooth, data->qfrc_actuator, data->qfrc_bias,
            ROOT_SPEEDS + mechanism->hinge_count);
}

static bool blew_up(const mjModel *model, const mjData *data)
{
    for (int i = 0; i < model->nv; i++)
        if (!(fabs(data->qacc[i]) <= mjMAXVAL))
            return true;
    return false;
}

bool mechanism_step(struct mechanism *mechanism)
{
    const mjModel *model = mechanism->engine.model;
    mjData *data = mechanism->engine.data;
    mj_crb(model, data);
    add_up_forces(mechanism);
    if (!floor_accelerate(&mechanism->floor, model, data))
        return mechanism_step_plainly(mechanism);
    if (blew_up(model, data))
        return false;
    mj_Euler(model, data);
    locate_spheres(mechanism);
    return true;
}

int mechanism_pose(double pose[POSE_MAX_SIZE], const struct mechanism *mechanism)
{
    int positions = ROOT_POSITIONS + mechanism->hinge_count;
    mju_copy(pose, mechanism->engine.data->qpos, positions);
    mju_copy(pose + positions, mechanism->rest_angles, mechanism->hinge_count);
    return positions + mechanism->hinge_count;
}

static struct vec3 point_at(const mjtNum *points, ptrdiff_t index)
{
    return (struct vec3){points[3 * index], points[3 * index + 1], points[3 * index + 2]};
}

struct vec3 mechanism_position(const struct mechanism *mechanism, int unit)
{
    return point_at(mechanism->engine.data->geom_xpos, mechanism->geom_of_unit[unit]);
}

struct vec3 mechanism_centre_of_mass(const struct mechanism *mechanism)
{
    return point_at(mechanism->engine.data->subtree_com, 1);
}

double mechanism_angle(const struct mechanism *mechanism, int hinge)
{
    return mechanism->engine.data->qpos[ROOT_POSITIONS + hinge];
}

double mechanism_speed(const struct mechanism *mechanism, int hinge)
{
    return mechanism->engine.data->qvel[ROOT_SPEEDS + hinge];
}

double mechanism_torque(const struct mechanism *mechanism, int hinge)
{
    const mjData *data = mechanism->engine.data;
    int dof = ROOT_SPEEDS + hinge;
    return data->qfrc_actuator[dof] - mechanism->engine.model->dof_armature[dof] * data->qacc[dof];
}
