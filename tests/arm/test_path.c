#include "fixture.h"
#include "motherlab/base/random.h"
#include "outline.h"

static const char obstacles[] =
    "keep_out: [{name: wall, from: [400mm, -1mm, 0mm], to: [700mm, 1mm, 150mm]},"
    "           {name: lamp, from: [100mm, 300mm, 900mm], to: [300mm, 400mm, 480mm]}]";

struct cell {
    struct document *document;
    struct arm_settings settings;
    struct path_rules rules;
    struct error error;
};

static int set_up(void **state)
{
    struct cell *cell = *state = g_new0(struct cell, 1);
    cell->document = arm_settings_of(&cell->settings, obstacles);
    cell->rules.settings = &cell->settings;
    return 0;
}

static int tear_down(void **state)
{
    struct cell *cell = *state;
    document_free(cell->document);
    g_free(cell);
    return 0;
}

static struct joints joints_for(const struct cell *cell, struct transform tool)
{
    const struct transform flange =
        transform_compose(tool, transform_inverse(arm_flange_from_tool(&cell->settings)));
    struct joints joints;
    assert_true(kinematics_follow(&joints, ARM_UR5, flange, cell->settings.home));
    return joints;
}

static bool line(struct cell *cell, struct transform from, struct transform to)
{
    struct joints end;
    return path_check_linear(&end, &cell->rules, joints_for(cell, from), to, &cell->error);
}

static void a_thin_wall_between_two_good_points_is_found(void **state)
{
    struct cell *cell = *state;
    const struct transform left = tool_down(0.55, 0.2, 0.1, 0);
    const struct transform right = tool_down(0.55, -0.2, 0.1, 0);
    assert_fails(cell, line(cell, left, right), ERROR_STOP, "keep-out box 'wall'");
    assert_fails(cell,
                 path_check_joints(&cell->rules, joints_for(cell, left), joints_for(cell, right),
                                   &cell->error),
                 ERROR_STOP, "keep-out box 'wall'");
    cell->rules.may_enter = "wall";
    assert_ok(line(cell, left, right), cell->error);
}

static void the_load_counts(void **state)
{
    struct cell *cell = *state;
    const struct transform left = tool_down(0.55, 0.1, 0.18, 0);
    const struct transform right = tool_down(0.55, -0.2, 0.18, 0);
    assert_ok(line(cell, left, right), cell->error);
    assert_ok(line(cell, right, tool_down(0.55, -0.2, 0.02, 0)), cell->error);
    cell->rules.load = cube_load();
    assert_fails(cell, line(cell, left, right), ERROR_STOP, "the load would come within 10 mm");
    assert_fails(cell, line(cell, right, tool_down(0.55, -0.2, 0.02, 0)), ERROR_STOP,
                 "the load would hit the table");
    assert_ok(line(cell, right, tool_down(0.55, -0.2, 0.03, 0)), cell->error);
}

static void the_links_count(void **state)
{
    struct cell *cell = *state;
    struct joints to = cell->settings.home;
    to.q[JOINT_BASE] += M_PI / 2;
    assert_fails(cell, path_check_joints(&cell->rules, cell->settings.home, to, &cell->error),
                 ERROR_STOP, "'lamp'");
    to = (struct joints){{M_PI, -1.2, 2.7, 0, -M_PI / 2, 0}};
    assert_fails(cell, path_check_joints(&cell->rules, cell->settings.home, to, &cell->error),
                 ERROR_STOP, "would hit the");
}

static void reach_and_singularities_are_checked_along_the_line(void **state)
{
    struct cell *cell = *state;
    const struct transform start = tool_down(0.4, -0.3, 0.2, 0);
    cell->settings.keep_out.count = 0;
    struct joints end;
    assert_fails(cell, line(cell, tool_down(0.4, -0.13, 0.4, 0), tool_down(-0.4, -0.13, 0.4, 0)),
                 ERROR_STOP, "base's axis");
    assert_fails(cell, line(cell, start, tool_down(0.9, -0.6, 0.2, 0)), ERROR_STOP, "reach");
    assert_fails(cell,
                 path_plan_joints(&end, &cell->rules, cell->settings.home,
                                  tool_down(1.2, 0, 0.2, 0), &cell->error),
                 ERROR_STOP, "cannot reach [1200, 0, 200] mm");
    assert_fails(cell, line(cell, start, tool_down(0.4, -0.3, 0.2, 180)), ERROR_STOP,
                 "half a turn");

    struct joints from = cell->settings.home;
    struct joints to = from;
    from.q[JOINT_WRIST_2] = -0.4;
    to.q[JOINT_WRIST_2] = 0.4;
    const struct transform beyond =
        transform_compose(kinematics_forward(ARM_UR5, to), arm_flange_from_tool(&cell->settings));
    assert_fails(cell, path_check_linear(&end, &cell->rules, from, beyond, &cell->error),
                 ERROR_STOP, "line up");
    assert_ok(path_check_joints(&cell->rules, from, to, &cell->error), cell->error);
}

static void an_arm_that_is_too_near_can_only_back_out(void **state)
{
    struct cell *cell = *state;
    const struct transform near = tool_down(0.55, 0, 0.165, 0);
    assert_ok(line(cell, near, tool_down(0.55, 0, 0.3, 0)), cell->error);
    assert_fails(cell, line(cell, near, tool_down(0.55, 0, 0.163, 0)), ERROR_STOP, "'wall'");
}

// The least gap that a fine, even sampling of a joint move finds to anything fixed.
static double least_gap(const struct cell *cell, struct joints from, struct joints to)
{
    const struct arm_box *boxes = cell->settings.keep_out.items;
    const struct transform base = transform_identity();
    double least = INFINITY;
    for (int step = 0; step <= 400; step++) {
        struct outline outline;
        outline_place(&outline, &cell->rules, joints_interpolate(from, to, step / 400.0));
        for (enum part part = PART_UPPER_ARM; part < PART_COUNT; part++) {
            least = fmin(least, outline.parts[part].bounds.low.z + 0.013); // the load's margin
            for (size_t i = 0; i < cell->settings.keep_out.count; i++) {
                struct solid_box box;
                solid_box_between(&box, &base, &boxes[i]);
                least = fmin(least, part_box_gap(&outline.parts[part], &box, 0.02));
            }
        }
    }
    return least;
}

static void no_accepted_move_comes_near_anything(void **state)
{
    struct cell *cell = *state;
    gsl_rng *random = random_stream(1, "paths", 0);
    cell->rules.load = cube_load();
    struct joints from = cell->settings.home;
    int accepted = 0;
    for (int round = 0; round < 400; round++) {
        const double x = 0.25 + 0.45 * gsl_rng_uniform(random);
        const double y = gsl_rng_uniform(random) - 0.5;
        const double z = 0.35 * gsl_rng_uniform(random);
        const struct transform target = tool_down(x, y, z, 360 * gsl_rng_uniform(random));
        struct joints to;
        if (!path_plan_joints(&to, &cell->rules, from, target, &cell->error))
            continue;
        assert_between(least_gap(cell, from, to), 0.009, INFINITY);
        from = to;
        accepted++;
    }
    assert_between(accepted, 100, 350);
    gsl_rng_free(random);
}

static void a_rough_gap_is_never_wider_than_the_true_one(void **state)
{
    struct cell *cell = *state;
    gsl_rng *random = random_stream(1, "gaps", 0);
    cell->rules.load = cube_load();
    for (int round = 0; round < 300; round++) {
        struct joints joints;
        for (size_t i = 0; i < JOINT_COUNT; i++)
            joints.q[i] = 2 * M_PI * gsl_rng_uniform(random);
        struct outline outline;
        outline_place(&outline, &cell->rules, joints);
        const struct outline_part *load = &outline.parts[PART_LOAD];
        const struct solid_box *box = &load->boxes[0];
        for (enum part i = PART_BASE; i < PART_TOOL; i++) {
            const struct outline_part *link = &outline.parts[i];
            double exact = INFINITY;
            for (size_t ball = 0; ball < link->ball_count; ball++)
                exact = fmin(exact, ball_box_gap(link->balls[ball], box));
            assert_between(part_box_gap(link, box, 0.02), fmin(exact, 0.02), exact + 1e-12);
            assert_between(part_link_gap(load, link, 0.02), fmin(exact, 0.02), exact + 1e-12);
        }
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_thin_wall_between_two_good_points_is_found, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_rough_gap_is_never_wider_than_the_true_one, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_load_counts, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_links_count, set_up, tear_down),
        cmocka_unit_test_setup_teardown(reach_and_singularities_are_checked_along_the_line, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(an_arm_that_is_too_near_can_only_back_out, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(no_accepted_move_comes_near_anything, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
