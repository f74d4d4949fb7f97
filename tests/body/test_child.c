#include "motherlab/base/random.h"
#include "motherlab/body/parameters.h"
#include "support.h"

static void assert_vector(struct vec3 vector, double x, double y, double z)
{
    assert_near(vec3_distance(vector, (struct vec3){x, y, z}), 0, 1e-12);
}

static struct transform random_pose(gsl_rng *random, double reach)
{
    double v[6];
    for (int i = 0; i < 6; i++)
        v[i] = 2 * gsl_rng_uniform(random) - 1;
    return transform_from_rotation_vector(vec3_scale((struct vec3){v[0], v[1], v[2]}, reach),
                                          vec3_scale((struct vec3){v[3], v[4], v[5]}, 2));
}

static void plates_face_as_the_orientation_says(void **state)
{
    const struct vec3 faces[ORIENTATIONS] = {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}};

    for (enum orientation orientation = 0; orientation <= ORIENTATION_DOWN; orientation++) {
        const struct morphology body = {orientation, 0.010};
        const struct transform front = child_from_cube(body, CUBE_FRONT);
        const struct transform rear = child_from_cube(body, CUBE_REAR);
        const struct transform marker = cube_from_marker(child_upper_marker(body, CUBE_REAR));
        const struct vec3 face = faces[orientation];

        assert_vector(front.t, 0.030, 0.005, 0);
        assert_vector(rear.t, -0.030, -0.005, 0);
        assert_vector(transform_axis(front, 0), 0, 1, 0);
        assert_vector(transform_axis(rear, 0), face.x, face.y, face.z);
        assert_vector(transform_axis(transform_compose(rear, marker), 2), 0, 0, 1);
    }
}

static void a_child_is_found_from_its_cubes_in_any_pose(void **state)
{
    gsl_rng *random = random_stream(1, "test", 0);

    for (int i = 0; i < 21 * 5; i++) {
        const struct morphology body = {i % 3, 0.005 * (i % 7)};
        const struct transform pose = random_pose(random, 1);
        const struct transform found =
            child_pose(transform_compose(pose, child_from_cube(body, CUBE_FRONT)),
                       transform_compose(pose, child_from_cube(body, CUBE_REAR)));
        assert_near(vec3_distance(found.t, pose.t), 0, 1e-12);
        assert_near(transform_angle(found, pose), 0, 1e-7);
    }
    gsl_rng_free(random);
}

static void a_turned_plate_digs_in_a_corner(void **state)
{
    const struct box plate = cube_plate_box(transform_identity(), radians(45));
    assert_near(box_bottom(&plate), -0.030 * M_SQRT2, 1e-12);
}

static void overlap_is_the_depth_or_minus_the_gap(void **state)
{
    const struct box cube = cube_shell_box(transform_identity());
    const struct box into = cube_shell_box(transform_translation(0.058, 0.02, 0));
    const struct box apart = cube_shell_box(transform_translation(0.061, 0, 0.1));

    assert_near(box_overlap(&cube, &into), 0.002, 1e-12);
    assert_near(box_overlap(&cube, &apart), -0.040, 1e-12);
}

// Two boxes that are said to be apart share no point.
static void boxes_with_a_common_point_overlap(void **state)
{
    gsl_rng *random = random_stream(2, "test", 0);
    int apart = 0;

    for (int i = 0; i < 500; i++) {
        const struct box a = cube_shell_box(random_pose(random, 0.05));
        const struct box b = cube_shell_box(random_pose(random, 0.05));
        assert_near(box_overlap(&a, &b), box_overlap(&b, &a), 1e-12);
        if (box_overlap(&a, &b) > 0)
            continue;
        apart++;
        for (int k = 0; k < 200; k++) {
            const struct vec3 in_a = transform_point(a.pose, random_pose(random, 0.03).t);
            const struct vec3 in_b = transform_point(transform_inverse(b.pose), in_a);
            assert_true(fmax(fabs(in_b.x), fmax(fabs(in_b.y), fabs(in_b.z))) >= 0.03);
        }
    }
    assert_between(apart, 50, 450);
    gsl_rng_free(random);
}

static void the_searched_parameters_span_the_papers_space(void **state)
{
    double designs = 1;

    for (int id = 0; id < CHILD_PARAMETERS; id++) {
        const struct child_parameter *parameter = &child_parameters[id];
        assert_int_equal(child_parameter_find(parameter->name), id);
        if (parameter->step > 0)
            designs *= (parameter->to - parameter->from) / parameter->step + 1;
    }
    assert_near(designs, 101871, 0);
    assert_int_equal(child_parameter_find("legs"), -1);
}

static void the_rear_plate_lags_and_may_swing_by_its_own_amplitude(void **state)
{
    struct child_values values = child_values_default();
    values.of[CHILD_FRONT_ORIGIN] = 100;
    values.of[CHILD_REAR_AMPLITUDE] = 12;
    const struct gait gait = child_gait(&values);
    const double quarter_s = 0.25 / 1.2;

    assert_near(degrees(gait_angle(&gait, CUBE_FRONT, quarter_s)), 30, 1e-9);
    assert_near(degrees(gait_angle(&gait, CUBE_REAR, 0)), -12, 1e-9);
    assert_near(degrees(gait_angle(&gait, CUBE_REAR, 2 * quarter_s)), 12, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plates_face_as_the_orientation_says),
        cmocka_unit_test(a_child_is_found_from_its_cubes_in_any_pose),
        cmocka_unit_test(a_turned_plate_digs_in_a_corner),
        cmocka_unit_test(overlap_is_the_depth_or_minus_the_gap),
        cmocka_unit_test(boxes_with_a_common_point_overlap),
        cmocka_unit_test(the_searched_parameters_span_the_papers_space),
        cmocka_unit_test(the_rear_plate_lags_and_may_swing_by_its_own_amplitude),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
