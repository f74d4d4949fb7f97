// motherlab setup markers and cameras. Both need only the lab file's `cameras:` section, so they
// work before the rest of the room is described.
#include <stdio.h>
#include <unistd.h>

#include "motherlab/base/random.h"
#include "motherlab/base/units.h"
#include "motherlab/vision/calibrate.h"
#include "motherlab/vision/print.h"
#include "open_lab.h"
#include "setup.h"

static bool read_cameras(struct cameras_config *config, const struct document *lab,
                         struct error *error)
{
    const struct node *section = node_find(document_root(lab), "cameras");
    if (!section)
        return node_error(document_root(lab), error, "a lab file needs a `cameras:` section");
    return settings_read(config, cameras_settings, section, error) &&
           cameras_config_check(config, section, error);
}

bool setup_markers(const struct arguments *arguments, const struct rig_options *options,
                   struct error *error)
{
    struct cameras_config config;
    int count = 24;
    if (!read_cameras(&config, options->lab, error) ||
        !arguments_int(&count, arguments, "count", 0, 1000, error))
        return false;
    const struct board *marker = &config.marker;
    double side = marker->square * (MAX(marker->columns, marker->rows) + 1);
    if (side >= CUBE_SIDE)
        return error_set(
            error, ERROR_INPUT,
            "cameras.marker is %.0f mm long, and must fit on a %.0f mm cube with white round it",
            side * 1000, CUBE_SIDE * 1000);
    const char *out = arguments_text(arguments, "out");
    g_autofree char *path = out && !g_file_test(out, G_FILE_TEST_IS_DIR)
                                ? g_strdup(out)
                                : g_build_filename(out ? out : ".", "markers.pdf", nullptr);
    g_autoptr(GBytes) pdf = print_boards(&config, count, CUBE_SIDE);
    g_autoptr(GError) failure = nullptr;
    if (!g_file_set_contents(path, g_bytes_get_data(pdf, nullptr), (gssize)g_bytes_get_size(pdf),
                             &failure))
        return error_set(error, ERROR_STOP, "%s", failure->message);
    printf("%s has %d markers and the calibration board. Print it at actual size on matt paper.\n",
           path, count);
    return true;
}

// The person who holds the board, or the twin's stand-in for them.
struct helper {
    const struct log *log;
    const struct lab_site *site; // null unless a twin runs in this process
    gsl_rng *random;
    double thickness;
    char last_text[ERROR_TEXT_SIZE];
};

static void hold_simulated_board(const struct helper *helper, enum guide_step step)
{
    const struct cameras_config *config = &helper->site->settings.cameras;
    struct scene_board held = {transform_translation(0, 0, helper->thickness),
                               config->calibration_board};
    if (step == GUIDE_MOVE_BOARD)
        held.pose = twin_cameras_held_board(&helper->site->twin_settings.cameras, &config->mode,
                                            helper->random);
    twin_show_board(helper->site->twin, &held);
}

static bool ask(void *context, enum guide_step step, const char *text, struct error *error)
{
    struct helper *helper = context;
    bool waits = step == GUIDE_LAY_BOARD && !helper->site;
    if (!g_str_equal(text, helper->last_text))
        log_write(helper->log, waits ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO, "%s%s", text,
                  waits ? ", then press Enter." : ".");
    g_strlcpy(helper->last_text, text, sizeof helper->last_text);
    if (helper->site)
        hold_simulated_board(helper, step);
    for (int key = 0; waits && key != '\n'; key = getchar())
        if (key == EOF)
            return error_set(error, ERROR_PERSON,
                             "this step needs a person at the terminal, or pictures in --from DIR");
    return true;
}

static struct shots *shoot_in_twin(const struct rig_options *options, double thickness,
                                   struct error *error)
{
    struct lab_site *site = lab_site_open(options, error);
    if (!site)
        return nullptr;
    struct shots *shots = nullptr;
    struct helper helper = {options->log, site, random_stream(options->seed, "helper", 0),
                            thickness};
    if (site->twin) {
        shots = shots_from_cameras(site->loop, &site->settings.cameras,
                                   (struct guide){ask, &helper}, options->log, error);
        twin_show_board(site->twin, nullptr);
    } else {
        error_set(
            error, ERROR_INPUT,
            "nobody can hold a board in a twin that runs alone; add --set twin.in_process=true");
    }
    gsl_rng_free(helper.random);
    lab_site_close(site);
    return shots;
}

static struct shots *collect(const struct cameras_config *config, const struct arguments *arguments,
                             const struct rig_options *options, double thickness,
                             struct error *error)
{
    const char *folder = arguments_text(arguments, "from");
    const char *table = arguments_text(arguments, "table");
    if (folder)
        return shots_from_folder(config, folder, table ? table : "table", options->log, error);
    if (node_find(document_root(options->lab), "twin"))
        return shoot_in_twin(options, thickness, error);
    struct loop *loop = loop_new((struct loop_clock){});
    struct shots *shots = shots_from_cameras(
        loop, config, (struct guide){ask, &(struct helper){options->log}}, options->log, error);
    loop_free(loop);
    return shots;
}

static void print_report(const struct calibration *calibration,
                         const struct calibration_report *report)
{
    struct vec3 first = transform_inverse(calibration->cameras[0].camera_from_table).t;
    printf("%-16s %5s %8s %11s %24s %13s\n", "camera", "views", "focal px", "left out px",
           "position mm", "to first mm");
    for (int i = 0; i < calibration->count; i++) {
        const struct calibrated_camera *camera = &calibration->cameras[i];
        struct vec3 place = transform_inverse(camera->camera_from_table).t;
        printf("%-16s %5d %8.1f %11.3f %8.1f%8.1f%8.1f %13.2f\n", camera->name, report->views[i],
               camera->lens.fx, camera->error_px, place.x * 1000, place.y * 1000, place.z * 1000,
               vec3_distance(place, first) * 1000);
    }
    printf(
        "RMS error: %.3f px over %d shots, and %.3f px on %d that were left out of a first fit.\n",
        report->fit_px, report->shots, report->left_out_px, report->left_out_shots);
    if (report->spoiled_shots > 0)
        printf("Shots set aside because their views disagree: %d.\n", report->spoiled_shots);
}

static bool read_thickness(double *thickness, const struct arguments *arguments,
                           struct error *error)
{
    const double thickest = 0.05;
    const char *text = arguments_text(arguments, "thickness");
    if (!quantity_parse(thickness, text ? text : "0", "m", error))
        return error_prefix(error, "--thickness");
    return (*thickness >= 0 && *thickness <= thickest) ||
           error_set(error, ERROR_INPUT, "--thickness must be from 0 to %.0fmm", thickest * 1000);
}

bool setup_cameras(const struct arguments *arguments, const struct rig_options *options,
                   struct error *error)
{
    struct cameras_config config;
    double thickness = 0;
    if (!read_cameras(&config, options->lab, error) ||
        !read_thickness(&thickness, arguments, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(config.calibration);
    if (access(folder, W_OK) != 0)
        return error_set(error, ERROR_INPUT,
                         "%s cannot be written; set cameras.calibration to a file that can",
                         config.calibration);
    struct shots *shots = collect(&config, arguments, options, thickness, error);
    struct calibration calibration;
    struct calibration_report report;
    bool done = shots && calibrate(&calibration, &report, shots, thickness, error) &&
                calibration_save(&calibration, config.calibration, error);
    shots_free(shots);
    if (done) {
        print_report(&calibration, &report);
        printf("Saved revision %d of %s. Next, run `motherlab setup arm --part calibrate`.\n",
               calibration.revision, config.calibration);
    }
    return done;
}
