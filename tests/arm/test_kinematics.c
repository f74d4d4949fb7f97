#include <gsl/gsl_linalg.h>

#include "motherlab/arm/kinematics.h"
#include "motherlab/arm/wire.h"
#include "motherlab/base/random.h"
#include "support.h"

static struct joints random_joints(gsl_rng *random)
{
    struct joints joints;
    for (size_t i = 0; i < JOINT_COUNT; i++)
        joints.q[i] = (gsl_rng_uniform(random) - 0.5) * 4 * M_PI;
    return joints;
}

static void both_tables_give_the_simulators_start_pose([[maybe_unused]] void **state)
{
    const struct joints start = {{-1.6007, -1.7271, -2.203, -0.808, 1.5951, -0.031}};
    const double poses[][POSE_SIZE] = {
        [ARM_UR5] = {-0.1201131, -0.4317631, 0.1460726, -0.0012214, 3.1162765, 0.0388919},
        [ARM_UR5E] = {-0.1439687, -0.4356201, 0.2020300, -0.0012214, 3.1162765, 0.0388919},
    };
    for (enum arm_model model = ARM_UR5; model <= ARM_UR5E; model++)
        assert_near(
            pose_distance(kinematics_forward(model, start), pose_to_transform(poses[model])), 0,
            1e-6);
}

// The payload of one sub-package of a primary-port state frame.
static struct wire package_of(struct wire frame, uint8_t type)
{
    struct wire_frame package = {};
    do {
        wire_take(&frame, package.size);
        assert_int_equal(wire_frame_decode(&package, FRAMING_PRIMARY, frame.bytes, frame.left),
                         FRAME_COMPLETE);
    } while (package.type != type);
    return package.payload;
}

static void it_agrees_with_a_state_frame_from_ursim([[maybe_unused]] void **state)
{
    g_autofree char *path = reference_path("arm/ursim_5.8_ur5e_robot_state.bin");
    g_autofree char *bytes = nullptr;
    gsize size;
    struct wire_frame frame;
    assert_true(g_file_get_contents(path, &bytes, &size, nullptr));
    assert_int_equal(wire_frame_decode(&frame, FRAMING_PRIMARY, (uint8_t *)bytes, size),
                     FRAME_COMPLETE);

    struct wire joint_data = package_of(frame.payload, 1);
    struct wire pose_data = package_of(frame.payload, 4);
    struct wire calibration = package_of(frame.payload, 5);
    struct joints joints;
    double pose[POSE_SIZE];
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        joints.q[i] = wire_get_double(&joint_data);
        wire_take(&joint_data, 33);
        pose[i] = wire_get_double(&pose_data);
    }
    const struct transform flange = kinematics_forward(ARM_UR5E, joints);
    assert_near(vec3_distance(flange.t, pose_to_transform(pose).t), 0, 1e-10);
    assert_near(degrees(transform_angle(flange, pose_to_transform(pose))), 0, 1e-7);

    const struct dh_table *table = kinematics_table(ARM_UR5E);
    const double *const columns[] = {table->a, table->d, table->alpha};
    wire_take(&calibration, JOINT_COUNT * (4 + 8)); // checksums and joint offsets
    for (size_t i = 0; i < 3 * JOINT_COUNT; i++) {
        const double value = wire_get_double(&calibration);
        assert_near(value, columns[i / JOINT_COUNT][i % JOINT_COUNT], 1e-9);
    }
}

static void read_six(double values[6], char **header, char **row, const char *first)
{
    while (strcmp(*header, first) != 0) {
        header++;
        row++;
    }
    for (size_t i = 0; i < 6; i++)
        values[i] = g_ascii_strtod(row[i], nullptr);
}

// The worst errors over a recording, in millimetres and degrees.
static void compare_recording(double *position_mm, double *rotation_deg, const char *file)
{
    g_autofree char *path = reference_path(file);
    g_autofree char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    g_auto(GStrv) header = g_strsplit(lines[0], " ", 0);
    *position_mm = *rotation_deg = 0;
    for (size_t i = 1; lines[i]; i++) {
        g_auto(GStrv) row = g_strsplit(lines[i], " ", 0);
        struct joints joints;
        double pose[POSE_SIZE];
        read_six(joints.q, header, row, "actual_q_0");
        read_six(pose, header, row, "actual_TCP_pose_0");
        const struct transform flange = kinematics_forward(ARM_UR5E, joints);
        *position_mm =
            fmax(*position_mm, 1000 * vec3_distance(flange.t, pose_to_transform(pose).t));
        *rotation_deg =
            fmax(*rotation_deg, degrees(transform_angle(flange, pose_to_transform(pose))));
    }
}

static void it_is_within_calibration_of_real_arms([[maybe_unused]] void **state)
{
    double position_mm;
    double rotation_deg;
    compare_recording(&position_mm, &rotation_deg, "arm/ur5e_real_idle_10hz.csv");
    assert_near(position_mm, 1.57, 0.1);
    assert_near(rotation_deg, 0.27, 0.02);
    // This one has an unknown tool, and its rotation vector flips its sign between samples.
    compare_recording(&position_mm, &rotation_deg, "arm/ur5e_real_idle_125hz.csv");
    assert_near(rotation_deg, 0.47, 0.02);
}

static void the_inverse_undoes_the_forward([[maybe_unused]] void **state)
{
    gsl_rng *random = random_stream(1, "inverse", 0);
    for (int round = 0; round < 5000; round++) {
        const enum arm_model model = round % 2 ? ARM_UR5 : ARM_UR5E;
        const struct joints joints = random_joints(random);
        const struct transform flange = kinematics_forward(model, joints);
        struct joints solutions[KINEMATICS_MAX_SOLUTIONS];
        const size_t count = kinematics_solutions(solutions, model, flange, joints);
        for (size_t i = 0; i < count; i++)
            assert_near(pose_distance(kinematics_forward(model, solutions[i]), flange), 0, 1e-7);
        struct joints nearest;
        struct joints followed;
        assert_true(kinematics_inverse(&nearest, model, flange, joints));
        assert_true(kinematics_follow(&followed, model, flange, joints));
        assert_near(joints_distance(nearest, joints), 0, 1e-5);
        assert_near(joints_distance(followed, joints), 0, 1e-5);
    }
    gsl_rng_free(random);
    struct joints none;
    assert_false(
        kinematics_inverse(&none, ARM_UR5, transform_translation(1.1, 0, 0.3), (struct joints){}));
    assert_false(
        kinematics_inverse(&none, ARM_UR5, transform_translation(0, 0, 0.5), (struct joints){}));
}

static double jacobian_determinant(struct joints joints)
{
    struct transform frames[JOINT_COUNT];
    struct vec3 rows[JOINT_COUNT][2];
    kinematics_frames(frames, ARM_UR5, joints);
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        const struct transform frame = i ? frames[i - 1] : transform_identity();
        rows[i][1] = transform_axis(frame, 2);
        rows[i][0] = vec3_cross(rows[i][1], vec3_sub(frames[JOINT_WRIST_3].t, frame.t));
    }
    gsl_matrix_view matrix = gsl_matrix_view_array((double *)rows, JOINT_COUNT, JOINT_COUNT);
    size_t order[JOINT_COUNT];
    int sign;
    gsl_linalg_LU_decomp(&matrix.matrix, &(gsl_permutation){JOINT_COUNT, order}, &sign);
    return gsl_linalg_LU_det(&matrix.matrix, sign);
}

static void the_posture_factors_the_jacobian([[maybe_unused]] void **state)
{
    gsl_rng *random = random_stream(1, "jacobian", 0);
    for (int round = 0; round < 200; round++) {
        const struct joints joints = random_joints(random);
        const struct posture posture = kinematics_posture(ARM_UR5, joints);
        assert_near(fabs(jacobian_determinant(joints)),
                    fabs(0.425 * 0.39225 * posture.shoulder * posture.elbow * posture.wrist),
                    1e-12);
    }
    gsl_rng_free(random);
}

static void no_point_travels_farther_than_the_sweep([[maybe_unused]] void **state)
{
    gsl_rng *random = random_stream(1, "sweep", 0);
    const struct vec3 point = {0.1, 0.2, 0.2};
    for (int round = 0; round < 6000; round++) {
        const struct joints from = random_joints(random);
        struct joints to = from;
        to.q[round % JOINT_COUNT] += 0.01;
        const double travel =
            vec3_distance(transform_point(kinematics_forward(ARM_UR5E, from), point),
                          transform_point(kinematics_forward(ARM_UR5E, to), point));
        assert_between(travel, 0, joints_sweep(from, to, vec3_norm(point)));
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_tables_give_the_simulators_start_pose),
        cmocka_unit_test(it_agrees_with_a_state_frame_from_ursim),
        cmocka_unit_test(it_is_within_calibration_of_real_arms),
        cmocka_unit_test(the_inverse_undoes_the_forward),
        cmocka_unit_test(the_posture_factors_the_jacobian),
        cmocka_unit_test(no_point_travels_farther_than_the_sweep),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
