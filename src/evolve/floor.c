// Each contact pushes along the four edges of a pyramid: up, plus or minus east or north. The
// edges' forces f solve (A + R) f + b >= 0, f >= 0, one of the two being zero for each edge. A is
// the inverse inertia along the edges, R the floor's softness, and b the free acceleration less
// that which the floor's spring and damper ask for. See "Computation" in MuJoCo's manual.
//
// A contact's edges are the lanes of one vector. No sum runs across lanes in an order of the
// compiler's choice, so every instruction set gives the same bits.
#include "floor.h"

#include <math.h>
#include <stddef.h>

#include "mjcf.h"
#include "motherlab/base/vectorized.h"

enum { EDGES = 4, MOST_CONTACTS = 12, MOST_EDGES = EDGES * MOST_CONTACTS, MOST_DOFS = 48 };
enum { UP = 2, ROUNDS_OF_BLOCKS = 4, MOST_ROUNDS = 64 };

typedef double edges [[gnu::vector_size(EDGES * sizeof(double))]];

struct problem {
    int contacts, geoms[MOST_CONTACTS], last_dofs[MOST_CONTACTS];
    // The inertia, in rows of nv, becomes L of L'DL. The edges' Jacobian and the smooth force are
    // multiplied by the inverse of L' on the way, so products of two of them over D accelerate.
    double inertia[MOST_DOFS * MOST_DOFS], inverse_d[MOST_DOFS], smooth[MOST_DOFS];
    edges pushes[MOST_DOFS][MOST_CONTACTS];
    // A + R, and b. A pushing edge has been exchanged, so that its value is its force.
    edges matrix[MOST_EDGES][MOST_CONTACTS];
    double values[MOST_EDGES];
    bool pushing[MOST_EDGES];
};

static double depth_of(const mjData *data, ptrdiff_t geom)
{
    return UNIT_RADIUS - data->geom_xpos[3 * geom + UP];
}

static bool find_contacts(struct problem *problem, const mjModel *model, const mjData *data)
{
    problem->contacts = 0;
    for (int geom = FIRST_SPHERE; geom < model->ngeom; geom++) {
        const int body = model->geom_bodyid[geom];
        if (depth_of(data, geom) <= 0)
            continue;
        if (problem->contacts == MOST_CONTACTS)
            return false;
        problem->last_dofs[problem->contacts] =
            model->body_dofadr[body] + model->body_dofnum[body] - 1;
        problem->geoms[problem->contacts++] = geom;
    }
    return true;
}

static double floor_time_s(const mjModel *model)
{
    return fmax(FLOOR_TIME_S, 2 * model->opt.timestep);
}

// The contact's Jacobian, and what its spring and damper ask for.
static void add_contact(struct problem *problem, const mjModel *model, const mjData *data,
                        int contact)
{
    const ptrdiff_t geom = problem->geoms[contact];
    const double *centre = data->geom_xpos + 3 * geom, *origin = data->subtree_com + 3;
    const double depth = depth_of(data, geom), time_s = floor_time_s(model);
    const double x = centre[0] - origin[0], y = centre[1] - origin[1], z = -depth / 2 - origin[UP];
    edges speed = {};
    for (int dof = 0; dof < model->nv; dof++)
        problem->pushes[dof][contact] = speed;
    for (ptrdiff_t dof = problem->last_dofs[contact]; dof >= 0; dof = model->dof_parentid[dof]) {
        const double *turn = data->cdof + 6 * dof, *shift = turn + 3;
        const double east = shift[0] + turn[1] * z - turn[2] * y;
        const double north = shift[1] + turn[2] * x - turn[0] * z;
        const double up = shift[2] + turn[0] * y - turn[1] * x;
        const edges push = up + (edges){east, -east, north, -north};
        problem->pushes[dof][contact] = push;
        speed += push * data->qvel[dof];
    }
    const edges asked = (2 * speed - depth / time_s) / (FLOOR_IMPEDANCE * time_s);
    for (int edge = 0; edge < EDGES; edge++)
        problem->values[EDGES * contact + edge] = asked[edge];
}

// From the leaves to the root, which keeps the tree's zeros.
static void divide_by_inertia(struct problem *problem, const mjModel *model, const mjData *data)
{
    const ptrdiff_t dofs = model->nv;
    const int *parents = model->dof_parentid;
    mj_fullM(model, problem->inertia, data->qM);
    for (int dof = 0; dof < dofs; dof++)
        problem->smooth[dof] = data->qfrc_smooth[dof];
    for (ptrdiff_t dof = dofs - 1; dof >= 0; dof--) {
        double *row = problem->inertia + dof * dofs;
        problem->inverse_d[dof] = 1 / row[dof];
        for (int above = parents[dof]; above >= 0; above = parents[above]) {
            const double factor = row[above] * problem->inverse_d[dof];
            for (int column = above; column >= 0; column = parents[column])
                problem->inertia[above * dofs + column] -= factor * row[column];
            for (int contact = 0; contact < problem->contacts; contact++)
                problem->pushes[above][contact] -= factor * problem->pushes[dof][contact];
            problem->smooth[above] -= factor * problem->smooth[dof];
            row[above] = factor;
        }
    }
}

// The contact's rows of A + R, and its free acceleration.
static void couple(struct problem *problem, const mjModel *model, int contact)
{
    const ptrdiff_t body = model->geom_bodyid[problem->geoms[contact]];
    const double softness =
        EDGES * model->body_invweight0[2 * body] * (1 - FLOOR_IMPEDANCE) / FLOOR_IMPEDANCE;
    int chain[MOST_DOFS], length = 0;
    edges scaled[MOST_DOFS], free = {};
    for (int dof = problem->last_dofs[contact]; dof >= 0; dof = model->dof_parentid[dof]) {
        scaled[length] = problem->pushes[dof][contact] * problem->inverse_d[dof];
        free += scaled[length] * problem->smooth[dof];
        chain[length++] = dof;
    }
    for (int other = 0; other < problem->contacts; other++) {
        const double own = other == contact ? softness : 0;
        edges rows[EDGES] = {{own, 0, 0, 0}, {0, own, 0, 0}, {0, 0, own, 0}, {0, 0, 0, own}};
        for (int i = 0; i < length; i++)
#pragma GCC unroll EDGES
            for (int edge = 0; edge < EDGES; edge++)
                rows[edge] += scaled[i][edge] * problem->pushes[chain[i]][other];
        for (int edge = 0; edge < EDGES; edge++)
            problem->matrix[EDGES * contact + edge][other] = rows[edge];
    }
    for (int edge = 0; edge < EDGES; edge++)
        problem->values[EDGES * contact + edge] += free[edge];
}

// A principal pivot: the edge's force and its acceleration change sides. The matrix began positive
// definite, so its diagonal stays positive.
static void exchange(struct problem *problem, unsigned edge)
{
    static const edges units[EDGES] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    const unsigned home = edge / EDGES, lane = edge % EDGES;
    const int contacts = problem->contacts;
    const double inverse = 1 / problem->matrix[edge][home][lane];
    const double value = -problem->values[edge] * inverse;
    edges pivot[MOST_CONTACTS];
    for (int contact = 0; contact < contacts; contact++)
        pivot[contact] = problem->matrix[edge][contact] * -inverse;
    pivot[home] += units[lane] * inverse;
    for (int row = 0; row < EDGES * contacts; row++) {
        const double factor = problem->matrix[row][home][lane];
        for (int contact = 0; contact < contacts; contact++)
            problem->matrix[row][contact] += factor * pivot[contact];
        problem->values[row] += factor * value;
    }
    for (int contact = 0; contact < contacts; contact++)
        problem->matrix[edge][contact] = pivot[contact];
    problem->matrix[edge][home] += units[lane];
    problem->values[edge] = value;
    problem->pushing[edge] = !problem->pushing[edge];
}

// An edge that would pull lets go, and one that would sink pushes. Changing all of them at once is
// quick but can cycle; changing only the first cannot (Murty's rule).
static bool settle(struct problem *problem, struct floor *floor)
{
    const unsigned count = EDGES * (unsigned)problem->contacts;
    unsigned wrong[MOST_EDGES], changes = 0;
    for (unsigned i = 0; i < count; i++) {
        problem->pushing[i] = false;
        if (!floor->slack[problem->geoms[i / EDGES]][i % EDGES])
            wrong[changes++] = i;
    }
    for (int round = 0; round == 0 || changes > 0; round++) {
        if (round == MOST_ROUNDS)
            return false;
        for (unsigned i = 0; i < (round < ROUNDS_OF_BLOCKS ? changes : 1); i++)
            exchange(problem, wrong[i]);
        changes = 0;
        for (unsigned i = 0; i < count; i++)
            if (problem->values[i] < 0)
                wrong[changes++] = i;
    }
    for (unsigned i = 0; i < count; i++)
        floor->slack[problem->geoms[i / EDGES]][i % EDGES] = !problem->pushing[i];
    return true;
}

static void accelerate(mjData *data, const struct problem *problem, const mjModel *model)
{
    edges forces[MOST_CONTACTS];
    for (int contact = 0; contact < problem->contacts; contact++)
        for (int edge = 0, i = EDGES * contact; edge < EDGES; edge++, i++)
            forces[contact][edge] = problem->pushing[i] ? problem->values[i] : 0;
    for (ptrdiff_t dof = 0; dof < model->nv; dof++) {
        edges push = {};
        for (int contact = 0; contact < problem->contacts; contact++)
            push += problem->pushes[dof][contact] * forces[contact];
        const double force = problem->smooth[dof] + ((push[0] + push[1]) + (push[2] + push[3]));
        double acceleration = force * problem->inverse_d[dof];
        for (int above = model->dof_parentid[dof]; above >= 0; above = model->dof_parentid[above])
            acceleration -= problem->inertia[dof * model->nv + above] * data->qacc[above];
        data->qacc[dof] = acceleration;
    }
}

VECTORIZED [[gnu::flatten]] bool floor_accelerate(struct floor *floor, const mjModel *model,
                                                  mjData *data)
{
    struct problem problem;
    if (model->nv > MOST_DOFS || !find_contacts(&problem, model, data))
        return false;
    for (int contact = 0; contact < problem.contacts; contact++)
        add_contact(&problem, model, data, contact);
    divide_by_inertia(&problem, model, data);
    for (int contact = 0; contact < problem.contacts; contact++)
        couple(&problem, model, contact);
    if (!settle(&problem, floor))
        return false;
    accelerate(data, &problem, model);
    return true;
}
