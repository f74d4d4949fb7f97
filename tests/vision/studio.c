#include "studio.h"

#include <glib/gstdio.h>
#include <gsl/gsl_randist.h>

#include "../../src/vision/pose_fit.h"
#include "motherlab/base/random.h"

static const char *const names[STUDIO_CAMERAS] = {"north_east", "north_west", "south_west",
                                                  "south_east"};

static void require(bool ok, const struct error *error)
{
    if (!ok)
        g_error("%s", error->text);
}

static struct document *read_section(void *section, const struct setting *settings,
                                     const char *folder, const char *text)
{
    struct error error;
    struct document *document = document_parse("studio.yaml", folder, text, strlen(text), &error);
    require(document && settings_read(section, settings, document_root(document), &error), &error);
    return document;
}

static void describe(void *context, struct scene *scene)
{
    struct studio *studio = context;
    if (studio->animate)
        studio->animate(studio);
    *scene = studio->scene;
}

static void spoil(struct calibrated_camera *camera, const struct board *board, gsl_rng *random)
{
    g_autofree struct vec3 *model = board_model(board);
    struct pixel corners[BOARD_MAX_CORNERS];
    for (int i = 0; i < board_corner_count(board); i++)
        lens_project(&corners[i], &camera->lens,
                     transform_point(camera->camera_from_table, model[i]));
    double scale = 1 + gsl_ran_gaussian(random, 0.003);
    camera->lens.fx *= scale;
    camera->lens.fy *= scale;
    camera->lens.cx += gsl_ran_gaussian(random, 2);
    camera->lens.cy += gsl_ran_gaussian(random, 2);
    camera->camera_from_table = transform_identity();
    camera->camera_from_table =
        pose_fit(&(struct view){camera, model, corners, board_corner_count(board)}, 1).pose;
}

static void calibrate(struct studio *studio, const struct studio_options *options)
{
    const struct twin_camera_config *views = studio->twin.views.items;
    for (int i = 0; i < STUDIO_CAMERAS; i++, studio->truth.count++) {
        studio->truth.cameras[i] =
            twin_camera_truth(&views[i], studio->config.mode.width, studio->config.mode.height);
        g_strlcpy(studio->truth.cameras[i].name, names[i], CAMERA_NAME_SIZE);
    }
    struct calibration calibration = studio->truth;
    gsl_rng *random = random_stream(options->seed, "calibration", 0);
    for (int i = 0; options->imperfect && i < STUDIO_CAMERAS; i++)
        spoil(&calibration.cameras[i], &studio->config.calibration_board, random);
    gsl_rng_free(random);
    struct error error;
    require(calibration_save(&calibration, studio->config.calibration, &error), &error);
}

struct studio *studio_new(struct studio_options options)
{
    struct studio *studio = g_new0(struct studio, 1);
    studio->folder = g_mkdtemp(g_strdup("/dev/shm/motherlab-studio-XXXXXX"));
    studio->loop = loop_new((struct loop_clock){.simulated = !options.real_clock});
    studio->scene = (struct scene){.boxes = studio->boxes, .boards = studio->boards, .light = 1};
    g_autoptr(GString) text = g_string_new("devices:\n");
    for (int i = 0; i < STUDIO_CAMERAS; i++)
        g_string_append_printf(text, "- {name: %s, address: 'unix:@%s/%d'}\n", names[i],
                               studio->folder, i);
    g_string_append(text, options.cameras ? options.cameras : "");
    studio->documents[0] =
        read_section(&studio->config, cameras_settings, studio->folder, text->str);
    studio->documents[1] = read_section(&studio->twin, twin_cameras_settings, studio->folder,
                                        options.twin ? options.twin : "{}");
    calibrate(studio, &options);
    struct error error;
    const struct camera_config *devices = studio->config.devices.items;
    for (size_t i = 0; i < STUDIO_CAMERAS; i++) {
        studio->devices[i] =
            twin_camera_new(studio->loop, devices[i].address, &studio->twin, i, options.seed,
                            (struct scene_source){describe, studio}, &error);
        require(studio->devices[i], &error);
    }
    studio->cameras = cameras_open(studio->loop, &studio->config, nullptr, &error);
    require(studio->cameras, &error);
    return studio;
}

void studio_free(struct studio *studio)
{
    cameras_close(studio->cameras);
    for (int i = 0; i < STUDIO_CAMERAS; i++)
        twin_camera_free(studio->devices[i]);
    loop_free(studio->loop);
    g_remove(studio->config.calibration);
    g_rmdir(studio->folder);
    document_free(studio->documents[0]);
    document_free(studio->documents[1]);
    g_free(studio->folder);
    g_free(studio);
}

GArray *studio_survey(struct studio *studio, struct error *error)
{
    return cameras_survey(studio->cameras, studio_marker_pose(0, 0, 0).t, 0.25, error);
}

struct sighting studio_locate(struct studio *studio)
{
    struct error error = {.text = "no marker is seen"};
    g_autoptr(GArray) seen = studio_survey(studio, &error);
    require(seen && seen->len > 0, &error);
    return g_array_index(seen, struct sighting, 0);
}

void studio_clear(struct studio *studio)
{
    studio->scene.box_count = studio->scene.board_count = 0;
}

struct transform studio_marker_pose(double x, double y, double yaw)
{
    return transform_from_yaw((struct vec3){x, y, STUDIO_CUBE}, yaw);
}

void studio_add_cube(struct studio *studio, struct transform marker)
{
    studio->boxes[studio->scene.box_count++] =
        (struct scene_box){transform_compose(marker, transform_translation(0, 0, -STUDIO_CUBE / 2)),
                           {STUDIO_CUBE, STUDIO_CUBE, STUDIO_CUBE},
                           0.7};
    studio->boards[studio->scene.board_count++] =
        (struct scene_board){marker, studio->config.marker};
}

void studio_hide(struct studio *studio, int camera, struct vec3 point)
{
    struct vec3 lens = transform_inverse(studio->truth.cameras[camera].camera_from_table).t;
    struct vec3 place = vec3_add(vec3_scale(lens, 0.7), vec3_scale(point, 0.3));
    studio->boxes[studio->scene.box_count++] =
        (struct scene_box){transform_from_yaw(place, 0), {0.03, 0.03, 0.03}, 0.3};
}

struct transform studio_random_pose(gsl_rng *random, double spread)
{
    double x = gsl_ran_flat(random, -spread, spread);
    double y = gsl_ran_flat(random, -spread, spread);
    struct transform level = studio_marker_pose(x, y, gsl_ran_flat(random, -M_PI, M_PI));
    struct vec3 tilt = {};
    gsl_ran_dir_2d(random, &tilt.x, &tilt.y);
    tilt = vec3_scale(tilt, gsl_ran_flat(random, 0, radians(10)));
    return transform_compose(level, transform_from_rotation_vector((struct vec3){}, tilt));
}
