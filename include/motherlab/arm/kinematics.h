// Nominal kinematics of the UR5 and UR5e, in metres and radians.
//
// A real arm differs from its nominal table by a few millimetres. These functions serve checks and
// the choice of a posture; the controller solves the final poses with its own calibration.
#ifndef MOTHERLAB_ARM_KINEMATICS_H
#define MOTHERLAB_ARM_KINEMATICS_H

#include <stddef.h>

#include "motherlab/base/transform.h"

enum arm_model { ARM_UR5, ARM_UR5E };
extern const char *const arm_model_names[]; // ends with null

enum joint {
    JOINT_BASE,
    JOINT_SHOULDER,
    JOINT_ELBOW,
    JOINT_WRIST_1,
    JOINT_WRIST_2,
    JOINT_WRIST_3,
    JOINT_COUNT
};
extern const char *const joint_names[JOINT_COUNT];

struct joints {
    double q[JOINT_COUNT];
};

// Standard Denavit-Hartenberg parameters: link i is Rz(q) Tz(d) Tx(a) Rx(alpha).
struct dh_table {
    double a[JOINT_COUNT], d[JOINT_COUNT], alpha[JOINT_COUNT];
};

enum { KINEMATICS_MAX_SOLUTIONS = 8 };

const struct dh_table *kinematics_table(enum arm_model model);

// base_from_flange.
struct transform kinematics_forward(enum arm_model model, struct joints joints);

// The frame at the end of each link, in the base frame. The last is the flange.
void kinematics_frames(struct transform frames[JOINT_COUNT], enum arm_model model,
                       struct joints joints);

// Every posture that puts the flange there, each angle within half a turn of `near`'s. Returns how
// many there are: none if the pose is out of reach.
size_t kinematics_solutions(struct joints solutions[KINEMATICS_MAX_SOLUTIONS], enum arm_model model,
                            struct transform base_from_flange, struct joints near);

// The solution nearest to `near`. False if the pose is out of reach.
bool kinematics_inverse(struct joints *joints, enum arm_model model,
                        struct transform base_from_flange, struct joints near);

// The solution in the posture of `from`: where a small straight move from there ends.
bool kinematics_follow(struct joints *joints, enum arm_model model,
                       struct transform base_from_flange, struct joints from);

// The three factors of the Jacobian's determinant. Each is zero at one kind of singularity, and
// their signs tell the eight postures apart.
struct posture {
    double shoulder; // metres from the plane of the base and shoulder axes to the wrist's centre
    double elbow;    // sine of the elbow's angle
    double wrist;    // sine of wrist 2's angle
};

struct posture kinematics_posture(enum arm_model model, struct joints joints);

// The largest turn of any joint.
double joints_distance(struct joints a, struct joints b);
// An upper bound on how far, in a joint move, any link or any point within `radius` of the flange
// travels.
double joints_sweep(struct joints from, struct joints to, double radius);
struct joints joints_interpolate(struct joints from, struct joints to, double fraction);

// A pose as the controller writes it: x, y, z and a rotation vector.
enum { POSE_SIZE = 6 };
struct transform pose_to_transform(const double pose[POSE_SIZE]);
void pose_from_transform(double pose[POSE_SIZE], struct transform transform);
// The length of a linear move as the controller paces it: metres or radians, whichever is more.
double pose_distance(struct transform a, struct transform b);

#endif
