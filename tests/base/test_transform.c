#include "support.h"

#include <gsl/gsl_randist.h>

#include "motherlab/base/random.h"
#include "motherlab/base/transform.h"

// One pose in three is a half turn, where rotation vectors wrap.
static struct transform random_pose(gsl_rng *random)
{
    struct vec3 axis, position;
    gsl_ran_dir_3d(random, &axis.x, &axis.y, &axis.z);
    gsl_ran_dir_3d(random, &position.x, &position.y, &position.z);
    const double angle = fmin(M_PI, gsl_ran_flat(random, 0, 1.5 * M_PI));
    return transform_from_rotation_vector(position, vec3_scale(axis, angle));
}

static void assert_same_pose(struct transform a, struct transform b)
{
    assert_near(vec3_distance(a.t, b.t), 0, 1e-12);
    for (int axis = 0; axis < 3; axis++)
        assert_near(vec3_distance(transform_axis(a, axis), transform_axis(b, axis)), 0, 1e-12);
}

static void a_quarter_turn_about_z_takes_x_to_y(void **state)
{
    const struct transform pose =
        transform_from_rotation_vector((struct vec3){1, 0, 0}, (struct vec3){0, 0, M_PI_2});
    assert_near(
        vec3_distance(transform_point(pose, (struct vec3){1, 0, 0}), (struct vec3){1, 1, 0}), 0,
        1e-15);
    assert_near(degrees(transform_yaw(pose)), 90, 1e-12);
    assert_same_pose(pose, transform_from_yaw(pose.t, M_PI_2));
}

static void poses_obey_their_algebra(void **state)
{
    gsl_rng *random = random_stream(1, "poses", 0);
    for (int i = 0; i < 1000; i++) {
        const struct transform a = random_pose(random), b = random_pose(random);
        assert_same_pose(transform_compose(transform_inverse(a), transform_compose(a, b)), b);
        assert_same_pose(transform_from_rotation_vector(a.t, transform_rotation_vector(a)), a);
        assert_same_pose(transform_interpolate(a, b, 1), b);
        assert_near(transform_angle(a, transform_interpolate(a, b, 0.25)),
                    transform_angle(a, b) / 4, 1e-12);
        assert_between(transform_angle(a, b), 0, M_PI + 1e-12);
    }
    gsl_rng_free(random);
}

// Records replay from their seeds, so these may never change.
static void seeds_are_stable_and_distinct(void **state)
{
    assert_int_equal(random_seed(1, "trial", 7), 0x15a6660dd1fa7b9aU);
    assert_int_not_equal(random_seed(1, "trial", 7), random_seed(7, "trial", 1));
    assert_int_not_equal(random_seed(1, "trial", 7), random_seed(1, "build", 7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_turn_about_z_takes_x_to_y),
        cmocka_unit_test(poses_obey_their_algebra),
        cmocka_unit_test(seeds_are_stable_and_distinct),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
