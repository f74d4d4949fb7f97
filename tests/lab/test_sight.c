#include <gsl/gsl_randist.h>

#include "motherlab/base/random.h"
#include "sight.h"
#include "support.h"

static struct sighting marker_of(const struct shape *shape, struct transform child,
                                 enum cube_place place, enum cube_marker marker)
{
    return (struct sighting){.pose =
                                 transform_compose(transform_compose(child, shape->cubes[place]),
                                                   cube_from_marker(marker)),
                             .camera_count = 4};
}

static void any_body_is_found_anywhere_from_its_upper_markers(void **state)
{
    gsl_rng *random = random_stream(1, "sight", 0);
    for (int i = 0; i < 500; i++) {
        const struct morphology body = {i % ORIENTATIONS, 0.005 * (i % 7)};
        const struct shape shape = shape_of_child(designed_joint(body));
        const struct vec3 at = {gsl_ran_flat(random, -0.2, 0.2), gsl_ran_flat(random, -0.2, 0.2),
                                0};
        const struct transform pose =
            transform_compose(transform_from_yaw(at, gsl_ran_flat(random, -M_PI, M_PI)),
                              shape_lying(&shape, transform_identity()));
        struct sighting seen[CHILD_CUBES];
        for (int place = 0; place < CHILD_CUBES; place++)
            seen[(place + i / 21) % 2] =
                marker_of(&shape, pose, place, child_upper_marker(body, place));

        struct child_view view;
        assert_true(sight_child(&view, &shape, seen, 2, transform_identity()));
        assert_int_equal(view.reversible, body.orientation == ORIENTATION_RIGHT);
        assert_near(vec3_distance(view.pose.t, pose.t), 0, 1e-9);
        const bool backwards = view.reversible && fabs(transform_yaw(pose)) > M_PI / 2;
        assert_near(transform_angle(view.pose, pose), backwards ? M_PI : 0, 1e-6);
    }
    gsl_rng_free(random);
}

static void one_cube_or_weak_markers_are_no_child(void **state)
{
    const struct shape shape =
        shape_of_child(designed_joint((struct morphology){ORIENTATION_BACK}));
    const struct transform pose = shape_lying(&shape, transform_identity());
    struct sighting seen[] = {marker_of(&shape, pose, CUBE_FRONT, MARKER_TOP),
                              marker_of(&shape, pose, CUBE_REAR, MARKER_TOP)};
    struct child_view view;
    assert_false(sight_child(&view, &shape, seen, 1, pose));
    const struct sighting lone[] = {seen[0], marker_of(&shape, pose, CUBE_FRONT, MARKER_BACK)};
    assert_false(sight_child(&view, &shape, lone, 2, pose));
    seen[0].weak = seen[1].weak = true;
    assert_false(sight_child(&view, &shape, seen, 2, pose));
}

static void a_child_in_the_air_is_not_on_the_table(void **state)
{
    const struct shape shape =
        shape_of_child(designed_joint((struct morphology){ORIENTATION_BACK}));
    const struct transform pose = transform_translation(0, 0, 0.1);
    const struct sighting seen[] = {marker_of(&shape, pose, CUBE_FRONT, MARKER_TOP),
                                    marker_of(&shape, pose, CUBE_REAR, MARKER_TOP)};
    struct child_view view;
    assert_false(sight_child(&view, &shape, seen, 2, pose));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_body_is_found_anywhere_from_its_upper_markers),
        cmocka_unit_test(one_cube_or_weak_markers_are_no_child),
        cmocka_unit_test(a_child_in_the_air_is_not_on_the_table),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
