#include "motherlab/arm/kinematics.h"

const char *const arm_model_names[] = {"ur5", "ur5e", nullptr};
const char *const joint_names[JOINT_COUNT] = {"the base joint", "the shoulder", "the elbow",
                                              "wrist 1",        "wrist 2",      "wrist 3"};

// How far a cosine may pass 1 through rounding alone.
static constexpr double rounding = 1e-9;

const struct dh_table *kinematics_table(enum arm_model model)
{
    // From Universal Robots' ROS 2 description of the arms.
    static const struct dh_table tables[] = {
        [ARM_UR5] = {.a = {0, -0.425, -0.39225, 0, 0, 0},
                     .d = {0.089159, 0, 0, 0.10915, 0.09465, 0.0823},
                     .alpha = {M_PI_2, 0, 0, M_PI_2, -M_PI_2, 0}},
        [ARM_UR5E] = {.a = {0, -0.425, -0.3922, 0, 0, 0},
                      .d = {0.1625, 0, 0, 0.1333, 0.0997, 0.0996},
                      .alpha = {M_PI_2, 0, 0, M_PI_2, -M_PI_2, 0}},
    };
    return &tables[model];
}

static struct vec3 combine(double a, struct vec3 u, double b, struct vec3 v)
{
    return vec3_add(vec3_scale(u, a), vec3_scale(v, b));
}

// Carries the axes from link to link, which is transform_compose without the products with zero.
void kinematics_frames(struct transform frames[JOINT_COUNT], enum arm_model model,
                       struct joints joints)
{
    const struct dh_table *table = kinematics_table(model);
    struct vec3 x = {1, 0, 0};
    struct vec3 y = {0, 1, 0};
    struct vec3 z = {0, 0, 1};
    struct vec3 origin = {0, 0, 0};
    for (enum joint joint = JOINT_BASE; joint < JOINT_COUNT; joint++) {
        const double c = cos(joints.q[joint]);
        const double s = sin(joints.q[joint]);
        const double twist = table->alpha[joint] / M_PI_2; // none, or a right angle either way
        const struct vec3 turned_y = combine(c, y, -s, x);
        x = combine(c, x, s, y);
        origin = vec3_add(origin, combine(table->a[joint], x, table->d[joint], z));
        y = twist == 0 ? turned_y : vec3_scale(z, twist);
        z = twist == 0 ? z : vec3_scale(turned_y, -twist);
        frames[joint] =
            (struct transform){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, origin};
    }
}

struct transform kinematics_forward(enum arm_model model, struct joints joints)
{
    struct transform frames[JOINT_COUNT];
    kinematics_frames(frames, model, joints);
    return frames[JOINT_WRIST_3];
}

// Each bit of a branch picks one of the two solutions at a singularity of struct posture.
enum { BRANCH_SHOULDER = 1, BRANCH_ELBOW = 2, BRANCH_WRIST = 4 };

static double side(unsigned branch, unsigned bit)
{
    return branch & bit ? -1 : 1;
}

// The plane in which the arm folds, and where wrist 1 is in it.
struct fold {
    double out, up;           // from the shoulder
    double hand_out, hand_up; // the direction of wrist 2's axis
};

// The wrist's centre is always d4 from that plane, which fixes the base joint. Wrists 2 and 3 then
// follow from how the flange is turned against the plane's normal.
static bool solve_base_and_wrist(double q[JOINT_COUNT], struct fold *fold,
                                 const struct dh_table *table, const struct transform *flange,
                                 unsigned branch)
{
    const double (*r)[3] = flange->r;
    const struct vec3 x = {r[0][0], r[1][0], r[2][0]};
    const struct vec3 y = {r[0][1], r[1][1], r[2][1]};
    const struct vec3 z = {r[0][2], r[1][2], r[2][2]};
    const struct vec3 centre = combine(1, flange->t, -table->d[JOINT_WRIST_3], z);
    const double aside = table->d[JOINT_WRIST_1];
    const double range_squared = centre.x * centre.x + centre.y * centre.y;
    const double ahead_squared = range_squared - aside * aside;
    if (!(ahead_squared >= -rounding * aside * aside))
        return false;
    const double ahead = side(branch, BRANCH_SHOULDER) * sqrt(fmax(ahead_squared, 0));
    const struct vec3 normal = {(aside * centre.x - ahead * centre.y) / range_squared,
                                (aside * centre.y + ahead * centre.x) / range_squared, 0};
    const struct vec3 outward = {-normal.y, normal.x, 0};
    q[JOINT_BASE] = atan2(outward.y, outward.x);

    const double wrist = side(branch, BRANCH_WRIST);
    const struct vec3 across = {vec3_dot(normal, x), vec3_dot(normal, y), 0};
    const double sine = vec3_norm(across);
    q[JOINT_WRIST_2] = wrist * atan2(sine, vec3_dot(normal, z));
    // Where wrists 1 and 3 are parallel, wrist 3 may stay as it is.
    const struct vec3 roll =
        sine > rounding ? (struct vec3){wrist * across.x / sine, -wrist * across.y / sine, 0}
                        : (struct vec3){cos(q[JOINT_WRIST_3]), sin(q[JOINT_WRIST_3]), 0};
    q[JOINT_WRIST_3] = atan2(roll.y, roll.x);

    const struct vec3 hand = combine(-roll.y, x, -roll.x, y);
    const struct vec3 wrist_1 = combine(1, centre, -table->d[JOINT_WRIST_2], hand);
    *fold = (struct fold){vec3_dot(wrist_1, outward), wrist_1.z - table->d[JOINT_BASE],
                          vec3_dot(hand, outward), hand.z};
    return true;
}

// What is left is a planar arm of two links.
static bool solve_planar(double q[JOINT_COUNT], const struct fold *fold,
                         const struct dh_table *table, unsigned branch)
{
    const double upper = table->a[JOINT_SHOULDER];
    const double fore = table->a[JOINT_ELBOW];
    const double span_squared = fold->out * fold->out + fold->up * fold->up;
    const double cosine = (span_squared - upper * upper - fore * fore) / (2 * upper * fore);
    if (!(fabs(cosine) <= 1 + rounding))
        return false;
    const double sine = side(branch, BRANCH_ELBOW) * sqrt(fmax(1 - cosine * cosine, 0));
    const double along = upper + fore * cosine;
    const double beside = fore * sine;
    q[JOINT_ELBOW] = atan2(sine, cosine);
    q[JOINT_SHOULDER] =
        atan2(fold->up * along - fold->out * beside, fold->out * along + fold->up * beside);
    q[JOINT_WRIST_1] = atan2(fold->hand_out, -fold->hand_up) - q[JOINT_SHOULDER] - q[JOINT_ELBOW];
    return true;
}

static bool solve(struct joints *joints, const struct dh_table *table, struct transform flange,
                  unsigned branch, struct joints near)
{
    struct joints found = near;
    struct fold fold;
    if (!solve_base_and_wrist(found.q, &fold, table, &flange, branch) ||
        !solve_planar(found.q, &fold, table, branch))
        return false;
    for (size_t i = 0; i < JOINT_COUNT; i++)
        joints->q[i] = found.q[i] - 2 * M_PI * rint((found.q[i] - near.q[i]) / (2 * M_PI));
    return true;
}

size_t kinematics_solutions(struct joints solutions[KINEMATICS_MAX_SOLUTIONS], enum arm_model model,
                            struct transform base_from_flange, struct joints near)
{
    size_t count = 0;
    for (unsigned branch = 0; branch < KINEMATICS_MAX_SOLUTIONS; branch++)
        count += solve(&solutions[count], kinematics_table(model), base_from_flange, branch, near);
    return count;
}

bool kinematics_inverse(struct joints *joints, enum arm_model model,
                        struct transform base_from_flange, struct joints near)
{
    struct joints solutions[KINEMATICS_MAX_SOLUTIONS];
    const size_t count = kinematics_solutions(solutions, model, base_from_flange, near);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || joints_distance(solutions[i], near) < joints_distance(*joints, near))
            *joints = solutions[i];
    }
    return count > 0;
}

bool kinematics_follow(struct joints *joints, enum arm_model model,
                       struct transform base_from_flange, struct joints from)
{
    const struct posture posture = kinematics_posture(model, from);
    const unsigned branch = (posture.shoulder > 0 ? BRANCH_SHOULDER : 0U) |
                            (posture.elbow < 0 ? BRANCH_ELBOW : 0U) |
                            (posture.wrist < 0 ? BRANCH_WRIST : 0U);
    return solve(joints, kinematics_table(model), base_from_flange, branch, from);
}

struct posture kinematics_posture(enum arm_model model, struct joints joints)
{
    const struct dh_table *table = kinematics_table(model);
    const double upper = joints.q[JOINT_SHOULDER];
    const double fore = upper + joints.q[JOINT_ELBOW];
    const double hand = fore + joints.q[JOINT_WRIST_1];
    return (struct posture){
        .shoulder = table->a[JOINT_SHOULDER] * cos(upper) + table->a[JOINT_ELBOW] * cos(fore) +
                    table->d[JOINT_WRIST_2] * sin(hand),
        .elbow = sin(joints.q[JOINT_ELBOW]),
        .wrist = sin(joints.q[JOINT_WRIST_2]),
    };
}

double joints_distance(struct joints a, struct joints b)
{
    double largest = 0;
    for (size_t i = 0; i < JOINT_COUNT; i++)
        largest = fmax(largest, fabs(a.q[i] - b.q[i]));
    return largest;
}

double joints_sweep(struct joints from, struct joints to, double radius)
{
    // The farthest that the flange can be from each joint's axis, on either model.
    static const double levers[JOINT_COUNT] = {1.05, 1.02, 0.6, 0.15, 0.1, 0};
    double sweep = 0;
    for (size_t i = 0; i < JOINT_COUNT; i++)
        sweep += fabs(to.q[i] - from.q[i]) * (levers[i] + radius);
    return sweep;
}

struct joints joints_interpolate(struct joints from, struct joints to, double fraction)
{
    for (size_t i = 0; i < JOINT_COUNT; i++)
        from.q[i] += fraction * (to.q[i] - from.q[i]);
    return from;
}

struct transform pose_to_transform(const double pose[POSE_SIZE])
{
    return transform_from_rotation_vector((struct vec3){pose[0], pose[1], pose[2]},
                                          (struct vec3){pose[3], pose[4], pose[5]});
}

void pose_from_transform(double pose[POSE_SIZE], struct transform transform)
{
    const struct vec3 rotation = transform_rotation_vector(transform);
    pose[0] = transform.t.x;
    pose[1] = transform.t.y;
    pose[2] = transform.t.z;
    pose[3] = rotation.x;
    pose[4] = rotation.y;
    pose[5] = rotation.z;
}

double pose_distance(struct transform a, struct transform b)
{
    return fmax(vec3_distance(a.t, b.t), transform_angle(a, b));
}
