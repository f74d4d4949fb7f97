// Measuring markers through the twin's cameras.
#include <gsl/gsl_randist.h>

#include "motherlab/base/random.h"

#include "motherlab/body/child.h"
#include "motherlab/vision/image.h"
#include "studio.h"
#include "support.h"

static const struct vec3 origin = {0, 0, STUDIO_CUBE};

static void assert_pose(struct transform pose, struct transform truth, double limit_mm,
                        double limit_deg)
{
    assert_between(1000 * vec3_distance(pose.t, truth.t), 0, limit_mm);
    assert_between(degrees(transform_angle(pose, truth)), 0, limit_deg);
}

// What one frame of following makes of a query.
static GArray *follow_once(struct studio *studio, struct marker_query query)
{
    return cameras_follow(studio->cameras, &query, loop_now(studio->loop) + 0.0501);
}

static void assert_states(const struct studio *studio, const char *states)
{
    char letters[STUDIO_CAMERAS + 1] = "";
    for (int i = 0; i < STUDIO_CAMERAS; i++)
        letters[i] = ".LDX"[cameras_health(studio->cameras, i)->state];
    assert_string_equal(letters, states);
}

static void poses_are_right_despite_noise_glare_clutter_and_a_poor_calibration(void **state)
{
    int close = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct studio *studio = studio_new((struct studio_options){
            .seed = seed, .imperfect = true, .twin = "{glare: 0.3, clutter: 150}"});
        gsl_rng *random = random_stream(seed, "poses", 0);
        for (int i = 0; i < 25; i++) {
            struct transform truth = studio_random_pose(random, 0.15);
            studio_clear(studio);
            studio_add_cube(studio, truth);
            struct sighting sighting = studio_locate(studio);
            assert_false(sighting.weak);
            assert_pose(sighting.pose, truth, 1, 1);
            close += vec3_distance(sighting.pose.t, truth.t) < 0.0002 &&
                     transform_angle(sighting.pose, truth) < radians(0.25);
            assert_states(studio, "....");
        }
        gsl_rng_free(random);
        studio_free(studio);
    }
    assert_between(close, 190, 200);
}

static void markers_on_the_shelf_are_not_taken_for_the_one_in_the_arena(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    for (int i = 0; i < 5; i++)
        studio_add_cube(studio, studio_marker_pose(0.28, 0.08 * i - 0.16, 0));
    struct error error;
    g_autoptr(GArray) none = studio_survey(studio, &error);
    assert_int_equal(none->len, 0);
    struct transform truth = studio_marker_pose(0.19, 0, 1);
    studio_add_cube(studio, truth);
    assert_pose(studio_locate(studio).pose, truth, 0.1, 0.2);
    g_autoptr(GArray) all = cameras_survey(studio->cameras, origin, 0.4, &error);
    assert_int_equal(all->len, 6);
    assert_pose(g_array_index(all, struct sighting, 0).pose, truth, 0.1, 0.2);
    studio_free(studio);
}

static void a_companion_tells_the_front_marker_from_the_rear(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    const struct transform behind = transform_translation(0.01, -0.06, 0);
    struct transform front = studio_marker_pose(0.1, 0.05, 2);
    studio_add_cube(studio, transform_compose(front, behind));
    const struct marker_query query = {studio_marker_pose(0, 0, 0), 0.25, 0, &behind, 1};
    g_autoptr(GArray) rear_alone = follow_once(studio, query);
    assert_int_equal(rear_alone->len, 0);
    studio_add_cube(studio, front);
    g_autoptr(GArray) both = follow_once(studio, query);
    assert_int_not_equal(both->len, 0);
    assert_pose(g_array_index(both, struct sighting, 0).pose, front, 0.1, 0.2);
    g_autoptr(GArray) untold =
        follow_once(studio, (struct marker_query){query.expected, query.reach});
    assert_int_equal(untold->len, 0);
    studio_free(studio);
}

// A small flat target flips when one camera sees it nearly face on.
// https://github.com/opencv/opencv/issues/8813
static void one_camera_gives_a_weak_pose_that_the_expected_one_settles(void **state)
{
    struct studio *studio = studio_new((struct studio_options){.twin = "{noise: 12}"});
    struct transform camera = transform_inverse(studio->truth.cameras[0].camera_from_table);
    gsl_rng *random = random_stream(1, "flip", 0);
    int doubtful = 0;
    for (int i = 0; i < 40; i++) {
        struct transform truth = transform_compose(
            camera, transform_from_rotation_vector((struct vec3){},
                                                   (struct vec3){M_PI + radians(10), 0, 0}));
        truth = transform_compose(truth,
                                  transform_from_yaw((struct vec3){}, gsl_ran_flat(random, 0, 6)));
        truth.t = origin;
        studio_clear(studio);
        studio_add_cube(studio, truth);
        for (int other = 1; other < STUDIO_CAMERAS; other++)
            studio_hide(studio, other, truth.t);
        struct sighting sighting = studio_locate(studio);
        assert_true(sighting.weak);
        assert_int_equal(sighting.cameras, 1);
        assert_pose(sighting.pose, truth, 10, 6 + degrees(sighting.angle_sigma));
        g_autoptr(GArray) settled = follow_once(studio, (struct marker_query){truth, 0.05});
        assert_int_not_equal(settled->len, 0);
        assert_pose(g_array_index(settled, struct sighting, 0).pose, truth, 10, 6);
        doubtful += sighting.angle_sigma > radians(10);
        assert_states(studio, "....");
    }
    assert_between(doubtful, 1, 40);
    gsl_rng_free(random);
    studio_free(studio);
}

static void a_knocked_camera_is_named_left_out_and_trusted_again_when_put_back(void **state)
{
    const double knocks_deg[] = {0.15, 0.5, 2, 5, 15};
    struct studio *studio = studio_new((struct studio_options){});
    struct transform truth = studio_marker_pose(0.05, -0.03, 1);
    studio_add_cube(studio, truth);
    for (size_t i = 0; i < G_N_ELEMENTS(knocks_deg); i++) {
        twin_camera_knock(studio->devices[2], radians(knocks_deg[i]));
        struct sighting sighting = studio_locate(studio);
        assert_int_equal(sighting.cameras, 0xB);
        assert_pose(sighting.pose, truth, 0.1, 0.2);
        assert_states(studio, "..X.");
        assert_contains(cameras_health(studio->cameras, 2)->problem,
                        "camera south_west: it disagrees");
        twin_camera_knock(studio->devices[2], 0);
        assert_int_equal(studio_locate(studio).cameras, 0xF);
        assert_states(studio, "....");
    }
    studio_free(studio);
}

// Two cameras change places, and their settings do not follow.
// https://github.com/ccrisan/motionpie/issues/176
static void swapped_cameras_are_named_and_never_blended_in(void **state)
{
    gsl_rng *random = random_stream(1, "swaps", 0);
    for (int round = 0; round < 18; round++) {
        int first = round % 3;
        int second = first + 1 + round / 3 % (3 - first);
        struct studio *studio = studio_new((struct studio_options){});
        struct transform truth = studio_random_pose(random, round < 6 ? 0 : 0.15);
        studio_add_cube(studio, truth);
        twin_camera_swap(studio->devices[first], studio->devices[second]);
        struct error error;
        g_autoptr(GArray) seen = studio_survey(studio, &error);
        if (seen) {
            assert_int_equal(seen->len, 1);
            assert_pose(g_array_index(seen, struct sighting, 0).pose, truth, 0.15, 0.25);
            char states[] = "....";
            states[first] = states[second] = 'X';
            assert_states(studio, states);
        } else {
            // Opposite cameras can agree with each other on a table that is turned half round.
            assert_int_equal(second - first, 2);
            assert_int_equal(error.kind, ERROR_PERSON);
            assert_states(studio, "XXXX");
        }
        studio_free(studio);
    }
    gsl_rng_free(random);
}

static void without_a_majority_no_pose_is_given(void **state)
{
    const double knocks_deg[] = {0.5, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(knocks_deg); i++) {
        struct studio *studio = studio_new((struct studio_options){});
        studio_add_cube(studio, studio_marker_pose(0.02, 0, 1));
        twin_camera_set_fault(studio->devices[2], TWIN_CAMERA_UNPLUGGED);
        twin_camera_set_fault(studio->devices[3], TWIN_CAMERA_UNPLUGGED);
        twin_camera_knock(studio->devices[1], radians(knocks_deg[i]));
        struct error error;
        assert_null(studio_survey(studio, &error));
        assert_int_equal(error.kind, ERROR_WAIT);
        assert_contains(error.text, "camera north_east: it disagrees");
        assert_contains(error.text, "camera north_west: it disagrees");

        studio_free(studio);
    }
}

static void a_hidden_view_is_no_fault_of_the_camera(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    studio_add_cube(studio, studio_marker_pose(0, 0, 0));
    studio_add_cube(studio, studio_marker_pose(0.3, -0.1, 0));
    studio_hide(studio, 1, origin);
    assert_int_equal(studio_locate(studio).cameras, 0xD);
    assert_states(studio, "....");
    studio_free(studio);
}

static void two_cameras_that_each_see_only_their_own_marker_are_not_at_odds(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    const struct transform markers[] = {studio_marker_pose(-0.1, 0.1, 0),
                                        studio_marker_pose(0.1, -0.1, 0)};
    for (int marker = 0; marker < 2; marker++) {
        studio_add_cube(studio, markers[marker]);
        for (int camera = 0; camera < STUDIO_CAMERAS; camera++)
            if (camera != marker)
                studio_hide(studio, camera, markers[marker].t);
    }
    assert_true(studio_locate(studio).weak);
    assert_states(studio, "....");
    studio_free(studio);
}

static void add_child(struct studio *studio, struct transform pose, struct morphology morphology)
{
    for (enum cube_place place = CUBE_FRONT; place <= CUBE_REAR; place++) {
        struct transform cube = transform_compose(pose, child_from_cube(morphology, place));
        struct box plate = cube_plate_box(cube, 0.3);
        studio_add_cube(studio, transform_compose(cube, cube_from_marker(MARKER_TOP)));
        studio->boards[studio->scene.board_count++] = (struct scene_board){
            transform_compose(cube, cube_from_marker(MARKER_BACK)), studio->config.marker};
        studio->boxes[studio->scene.box_count++] =
            (struct scene_box){plate.pose, vec3_scale(plate.half_size, 2), 0.5};
    }
}

// Lays a child down any way up, and returns the worst error of a pose that is not weak.
static double survey_tumbled_child(struct studio *studio, gsl_rng *random, double most_roll)
{
    struct transform pose = studio_random_pose(random, 0.2);
    struct vec3 roll = {gsl_ran_flat(random, -most_roll, most_roll), 0, 0};
    struct morphology morphology = {(enum orientation)gsl_rng_uniform_int(random, ORIENTATIONS)};
    morphology.offset = gsl_ran_flat(random, 0, 0.03);
    studio_clear(studio);
    add_child(studio,
              transform_compose(pose, transform_from_rotation_vector((struct vec3){}, roll)),
              morphology);
    struct error error;
    g_autoptr(GArray) seen = cameras_survey(studio->cameras, origin, 0.4, &error);
    double worst = 0;
    for (guint i = 0; seen && i < seen->len; i++) {
        const struct sighting *sighting = &g_array_index(seen, struct sighting, i);
        double nearest = INFINITY;
        for (size_t board = 0; board < studio->scene.board_count; board++)
            nearest = fmin(nearest, vec3_distance(sighting->pose.t, studio->boards[board].pose.t));
        worst = sighting->weak ? worst : fmax(worst, nearest);
    }
    return worst;
}

static void a_child_that_lies_any_way_up_gives_no_false_pose_and_no_false_alarm(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    gsl_rng *random = random_stream(1, "tipped", 0);
    for (int i = 0; i < 200; i++) {
        assert_between(survey_tumbled_child(studio, random, M_PI), 0, 0.0003);
        assert_states(studio, "....");
    }
    gsl_rng_free(random);
    studio_free(studio);
}

static void a_knock_of_any_size_spoils_no_pose_that_may_be_grasped(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    gsl_rng *random = random_stream(1, "knocks", 0);
    for (int i = 0; i < 60; i++) {
        struct twin_camera *victim = studio->devices[i % STUDIO_CAMERAS];
        double angle = radians(0.2) * pow(50, gsl_rng_uniform(random));
        twin_camera_knock(victim, i / STUDIO_CAMERAS % 2 ? angle : -angle);
        // A tumbled child may show to only two cameras, which cannot always tell a small knock.
        assert_between(survey_tumbled_child(studio, random, M_PI), 0, 0.0025);
        assert_between(survey_tumbled_child(studio, random, 0), 0, 0.001);
        twin_camera_knock(victim, 0);
        survey_tumbled_child(studio, random, 0);
        assert_states(studio, "....");
    }
    gsl_rng_free(random);
    studio_free(studio);
}

// Their rays still meet if one is turned towards the other, but not where the marker is.
static void a_small_knock_of_one_of_only_two_cameras_makes_the_pose_weak(void **state)
{
    for (int first = 0; first < STUDIO_CAMERAS; first++) {
        struct studio *studio = studio_new((struct studio_options){});
        gsl_rng *random = random_stream((uint64_t)first, "pairs", 0);
        twin_camera_set_fault(studio->devices[(first + 2) % STUDIO_CAMERAS], TWIN_CAMERA_UNPLUGGED);
        twin_camera_set_fault(studio->devices[(first + 3) % STUDIO_CAMERAS], TWIN_CAMERA_UNPLUGGED);
        for (int i = 0; i < 20; i++)
            assert_between(survey_tumbled_child(studio, random, 0), 1e-9, 0.0003); // 0 if weak
        for (int i = 0; i < 40; i++) {
            twin_camera_knock(studio->devices[first], radians(0.15 + 0.05 * floor(i / 10.0)));
            // A marker that is seen almost edge on tells its range only to a millimetre.
            assert_between(survey_tumbled_child(studio, random, M_PI), 0, 0.003);
        }
        gsl_rng_free(random);
        studio_free(studio);
    }
}

static void two_good_cameras_of_three_outvote_a_knocked_one(void **state)
{
    gsl_rng *random = random_stream(1, "three", 0);
    struct studio *studio = studio_new((struct studio_options){});
    for (int i = 0; i < 36; i++) {
        int knocked = i % STUDIO_CAMERAS;
        int unplugged = (knocked + 1 + i / STUDIO_CAMERAS % 3) % STUDIO_CAMERAS;
        twin_camera_knock(studio->devices[knocked],
                          radians(0.3) * pow(30, gsl_rng_uniform(random)));
        twin_camera_set_fault(studio->devices[unplugged], TWIN_CAMERA_UNPLUGGED);
        assert_between(survey_tumbled_child(studio, random, 0), 1e-9,
                       0.001); // 0 would mean no pose
        twin_camera_knock(studio->devices[knocked], 0);
        twin_camera_set_fault(studio->devices[unplugged], TWIN_CAMERA_WELL);
        survey_tumbled_child(studio, random, 0);
    }
    studio_free(studio);
    gsl_rng_free(random);
}

static struct transform walk_at(double time_s)
{
    return studio_marker_pose(0.08 * time_s, 0.01 * sin(8 * time_s), 0.7 * time_s);
}

static void walk(struct studio *studio)
{
    double now_s = loop_now(studio->loop);
    studio_clear(studio);
    if (now_s < 1 || now_s > 1.3)
        studio_add_cube(studio, walk_at(now_s));
    studio_add_cube(studio, transform_compose(walk_at(now_s), transform_translation(0, -0.06, 0)));
}

static void a_walk_is_followed_frame_by_frame_and_across_a_gap(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    studio->animate = walk;
    const struct transform behind = transform_translation(0, -0.06, 0);
    const struct marker_query query = {walk_at(0), 0.01, radians(20), &behind, 1};
    g_autoptr(GArray) path = cameras_follow(studio->cameras, &query, 2.5);
    assert_near(loop_now(studio->loop), 2.5, 1e-9);
    assert_between(path->len, 42, 44);
    for (guint i = 0; i < path->len; i++) {
        const struct sighting *sighting = &g_array_index(path, struct sighting, i);
        assert_pose(sighting->pose, walk_at(sighting->time_s), 0.1, 0.2);
    }
    studio_free(studio);
}

static void opencv_finds_the_markers_too(void **state)
{
    struct studio *studio = studio_new((struct studio_options){.cameras = "detector: opencv"});
    struct transform truth = studio_marker_pose(0.02, 0.03, 0.4);
    studio_add_cube(studio, truth);
    struct sighting sighting = studio_locate(studio);
    assert_false(sighting.weak);
    assert_pose(sighting.pose, truth, 0.2, 0.5);
    studio_free(studio);
}

static void a_snapshot_shows_every_view(void **state)
{
    struct studio *studio = studio_new((struct studio_options){});
    studio_add_cube(studio, studio_marker_pose(0, 0, 0));
    twin_camera_set_fault(studio->devices[3], TWIN_CAMERA_UNPLUGGED);
    struct error error;
    g_autoptr(GBytes) jpeg = cameras_photograph(studio->cameras);
    struct picture picture = {};
    assert_ok(jpeg && picture_decode(&picture, g_bytes_get_data(jpeg, nullptr),
                                     g_bytes_get_size(jpeg), &error),
              error);
    assert_int_equal(picture.image.width, 1280);
    assert_int_equal(picture.image.height, 720);
    assert_between(picture.image.pixels[10 * 1280 + 300], 90, 130);
    assert_between(picture.image.pixels[370 * 1280 + 940], 0, 5);
    g_autoptr(GBytes) view = cameras_view(studio->cameras, 1);
    assert_ok(
        picture_decode(&picture, g_bytes_get_data(view, nullptr), g_bytes_get_size(view), &error),
        error);
    assert_int_equal(picture.image.width, 640);
    picture_clear(&picture);
    studio_free(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_are_right_despite_noise_glare_clutter_and_a_poor_calibration),
        cmocka_unit_test(markers_on_the_shelf_are_not_taken_for_the_one_in_the_arena),
        cmocka_unit_test(a_companion_tells_the_front_marker_from_the_rear),
        cmocka_unit_test(one_camera_gives_a_weak_pose_that_the_expected_one_settles),
        cmocka_unit_test(a_knocked_camera_is_named_left_out_and_trusted_again_when_put_back),
        cmocka_unit_test(swapped_cameras_are_named_and_never_blended_in),
        cmocka_unit_test(without_a_majority_no_pose_is_given),
        cmocka_unit_test(a_hidden_view_is_no_fault_of_the_camera),
        cmocka_unit_test(a_child_that_lies_any_way_up_gives_no_false_pose_and_no_false_alarm),
        cmocka_unit_test(two_cameras_that_each_see_only_their_own_marker_are_not_at_odds),
        cmocka_unit_test(a_knock_of_any_size_spoils_no_pose_that_may_be_grasped),
        cmocka_unit_test(a_small_knock_of_one_of_only_two_cameras_makes_the_pose_weak),
        cmocka_unit_test(two_good_cameras_of_three_outvote_a_knocked_one),
        cmocka_unit_test(a_walk_is_followed_frame_by_frame_and_across_a_gap),
        cmocka_unit_test(opencv_finds_the_markers_too),
        cmocka_unit_test(a_snapshot_shows_every_view),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
