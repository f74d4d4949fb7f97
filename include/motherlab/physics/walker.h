// A child, or a lone cube, on a flat floor at z = 0, moved only by its servos.
#ifndef MOTHERLAB_PHYSICS_WALKER_H
#define MOTHERLAB_PHYSICS_WALKER_H

#include <stddef.h>

#include "motherlab/base/error.h"
#include "motherlab/body/child.h"

// A gait needs the fine step. Settling and slow moves of a plate end much the same at the coarse
// one.
static constexpr double WALKER_STEP_S = 0.002;
static constexpr double WALKER_COARSE_STEP_S = 0.005;
static constexpr double WALKER_FRICTION = 0.6;

struct walker;

// `count` is 1 or 2. The shells are one rigid body, whose frame is the one that the poses are in.
struct walker *walker_new(const struct transform *body_from_cubes, size_t count,
                          struct error *error);
void walker_free(struct walker *walker);

// How far the body's frame is above the floor when it is level, with square plates, and touches it.
double walker_height(const struct walker *walker);

// Starts afresh from rest, with each servo holding its plate's angle.
void walker_place(struct walker *walker, struct transform floor_from_body, const double *angles,
                  double friction);

// Sets the plate angle that a servo seeks. With NAN it goes limp.
void walker_drive(struct walker *walker, size_t cube, double angle);

// Leaves a servo with that part of its full torque.
void walker_set_strength(struct walker *walker, size_t cube, double part);

// False if the simulation blew up; the walker must then be placed again.
bool walker_step(struct walker *walker, double step_s);

// True once it has lain still for a while; it stays so until a servo is given another angle.
bool walker_at_rest(const struct walker *walker);

struct transform walker_pose(const struct walker *walker);
double walker_plate_angle(const struct walker *walker, size_t cube);

#endif
