#include "motherlab/base/transform.h"

struct transform transform_identity(void)
{
    return transform_translation(0, 0, 0);
}

struct transform transform_translation(double x, double y, double z)
{
    return (struct transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {x, y, z}};
}

struct transform transform_from_yaw(struct vec3 position, double yaw)
{
    const double c = cos(yaw), s = sin(yaw);
    return (struct transform){{{c, -s, 0}, {s, c, 0}, {0, 0, 1}}, position};
}

struct transform transform_from_rotation_vector(struct vec3 position, struct vec3 rotation)
{
    const double angle = vec3_norm(rotation);
    const struct vec3 v = vec3_scale(rotation, angle > 0 ? sin(angle / 2) / angle : 0);
    return transform_from_quaternion(position, (const double[]){cos(angle / 2), v.x, v.y, v.z});
}

struct transform transform_from_quaternion(struct vec3 position, const double quaternion[4])
{
    const double w = quaternion[0], x = quaternion[1], y = quaternion[2], z = quaternion[3];
    const double s = 2 / (w * w + x * x + y * y + z * z);
    return (struct transform){{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                               {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                               {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}},
                              position};
}

struct transform transform_from_axes(struct vec3 position, struct vec3 x, struct vec3 y,
                                     struct vec3 z)
{
    return (struct transform){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, position};
}

// Through a pointer and without a loop, so that it is inlined below and nothing is copied.
static inline struct vec3 rotate(const struct transform *a_from_b, struct vec3 v)
{
    const double (*r)[3] = a_from_b->r;
    return (struct vec3){r[0][0] * v.x + r[0][1] * v.y + r[0][2] * v.z,
                         r[1][0] * v.x + r[1][1] * v.y + r[1][2] * v.z,
                         r[2][0] * v.x + r[2][1] * v.y + r[2][2] * v.z};
}

struct vec3 transform_direction(struct transform a_from_b, struct vec3 direction)
{
    return rotate(&a_from_b, direction);
}

struct vec3 transform_point(struct transform a_from_b, struct vec3 point)
{
    return vec3_add(rotate(&a_from_b, point), a_from_b.t);
}

struct vec3 transform_axis(struct transform a_from_b, int axis)
{
    return (struct vec3){a_from_b.r[0][axis], a_from_b.r[1][axis], a_from_b.r[2][axis]};
}

struct transform transform_compose(struct transform a_from_b, struct transform b_from_c)
{
    return transform_from_axes(vec3_add(rotate(&a_from_b, b_from_c.t), a_from_b.t),
                               rotate(&a_from_b, transform_axis(b_from_c, 0)),
                               rotate(&a_from_b, transform_axis(b_from_c, 1)),
                               rotate(&a_from_b, transform_axis(b_from_c, 2)));
}

struct transform transform_inverse(struct transform a_from_b)
{
    double (*r)[3] = a_from_b.r;
    struct transform b_from_a = {
        {{r[0][0], r[1][0], r[2][0]}, {r[0][1], r[1][1], r[2][1]}, {r[0][2], r[1][2], r[2][2]}}};
    b_from_a.t = vec3_scale(rotate(&b_from_a, a_from_b.t), -1);
    return b_from_a;
}

// Each row of this matrix is the quaternion times four times one of its components. The row with
// the largest diagonal entry is well conditioned at every angle, half turns included.
void transform_quaternion(double quaternion[4], struct transform pose)
{
    const double xx = pose.r[0][0], yy = pose.r[1][1], zz = pose.r[2][2];
    const double wx = pose.r[2][1] - pose.r[1][2], yz = pose.r[2][1] + pose.r[1][2];
    const double wy = pose.r[0][2] - pose.r[2][0], xz = pose.r[0][2] + pose.r[2][0];
    const double wz = pose.r[1][0] - pose.r[0][1], xy = pose.r[1][0] + pose.r[0][1];
    const double products[4][4] = {{1 + xx + yy + zz, wx, wy, wz},
                                   {wx, 1 + xx - yy - zz, xy, xz},
                                   {wy, xy, 1 - xx + yy - zz, yz},
                                   {wz, xz, yz, 1 - xx - yy + zz}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (products[i][i] > products[best][best])
            best = i;
    const double scale = copysign(0.5 / sqrt(products[best][best]), products[best][0]);
    for (int i = 0; i < 4; i++)
        quaternion[i] = products[best][i] * scale;
}

struct vec3 transform_rotation_vector(struct transform pose)
{
    double quaternion[4];
    transform_quaternion(quaternion, pose);
    const struct vec3 v = {quaternion[1], quaternion[2], quaternion[3]};
    const double half_sine = vec3_norm(v);
    return vec3_scale(v, half_sine > 0 ? 2 * atan2(half_sine, quaternion[0]) / half_sine : 0);
}

double transform_yaw(struct transform pose)
{
    return atan2(pose.r[1][0], pose.r[0][0]);
}

static struct vec3 rotation_between(struct transform a, struct transform b)
{
    return transform_rotation_vector(transform_compose(transform_inverse(a), b));
}

double transform_angle(struct transform a, struct transform b)
{
    return vec3_norm(rotation_between(a, b));
}

struct transform transform_interpolate(struct transform from, struct transform to, double fraction)
{
    const struct vec3 turn = vec3_scale(rotation_between(from, to), fraction);
    struct transform pose =
        transform_compose(from, transform_from_rotation_vector((struct vec3){}, turn));
    pose.t = vec3_add(from.t, vec3_scale(vec3_sub(to.t, from.t), fraction));
    return pose;
}
