// Times the detectors and the whole measuring chain on rendered pictures, and scores its poses.
// With arguments, COLUMNSxROWS PICTURE..., it compares the detectors on those pictures instead.
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <time.h>

#include "../tests/vision/studio.h"
#include "motherlab/base/random.h"
#include "motherlab/vision/detector.h"
#include "twin/camera/renderer.h"
#include "vision/finder.h"
#include "vision/opencv/opencv.h"

enum { FAST, CLASSIC, SECTOR, FINDERS, JPEG_QUALITY = 85 };
static const char *const finder_names[FINDERS] = {"motherlab", "OpenCV classic", "OpenCV SB"};

static double processor_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void *must(void *result, const struct error *error)
{
    if (!result)
        g_error("%s", error->text);
    return result;
}

static GArray *series_new(void)
{
    return g_array_new(false, false, sizeof(double));
}

static void series_add(GArray *series, double value)
{
    g_array_append_val(series, value);
}

static double quantile(GArray *series, double share)
{
    gsl_sort((double *)series->data, 1, series->len);
    return series->len
               ? gsl_stats_quantile_from_sorted_data((double *)series->data, 1, series->len, share)
               : NAN;
}

struct race {
    struct board board;
    struct detector *detector;
    const struct opencv *opencv;
    GArray *times_ms[FINDERS];
    GArray *distances_px; // from ours to the classic finder's corners
    int found[FINDERS];
    int missed; // by ours, where the classic finder succeeds
};

static struct race race_begin(struct board board)
{
    struct error error;
    return (struct race){board,
                         must(detector_new(DETECTOR_FAST, &error), &error),
                         must((void *)opencv_load(&error), &error),
                         {series_new(), series_new(), series_new()},
                         series_new()};
}

static double corner_distance(const struct pixel *ours, const float *theirs, int count)
{
    double sums[2] = {0, 0};
    for (int reversed = 0; reversed < 2; reversed++)
        for (int i = 0; i < count; i++)
            sums[reversed] += pow(pixel_distance(ours[reversed ? count - 1 - i : i],
                                                 (struct pixel){theirs[2 * i], theirs[2 * i + 1]}),
                                  2);
    return sqrt(fmin(sums[0], sums[1]) / count);
}

static void race_on(struct race *race, const struct image *image, int finders)
{
    struct pixel ours[BOARD_MAX_CORNERS];
    float theirs[FINDERS][2 * BOARD_MAX_CORNERS];
    bool found[FINDERS] = {false};
    for (int finder = 0; finder < finders; finder++) {
        double began_ms = processor_ms();
        if (finder == FAST)
            found[finder] =
                detector_find(ours, race->detector, image,
                              &(struct board_search){&race->board, image_window(image), 1});
        else
            found[finder] = race->opencv->find_board(
                theirs[finder], image->pixels, image->width, image->height, race->board.columns,
                race->board.rows, finder == CLASSIC ? OPENCV_CLASSIC : OPENCV_SECTOR);
        series_add(race->times_ms[finder], processor_ms() - began_ms);
        race->found[finder] += found[finder];
    }
    race->missed += found[CLASSIC] && !found[FAST];
    if (found[FAST] && found[CLASSIC])
        series_add(race->distances_px,
                   corner_distance(ours, theirs[CLASSIC], board_corner_count(&race->board)));
}

static void race_end(struct race *race, const char *title)
{
    printf("%s\n", title);
    for (int finder = 0; finder < FINDERS; finder++) {
        GArray *times_ms = race->times_ms[finder];
        printf("  %-15s found %3d of %3u   median %8.2f ms   worst %8.2f ms\n",
               finder_names[finder], race->found[finder], times_ms->len, quantile(times_ms, 0.5),
               quantile(times_ms, 1));
        g_array_unref(times_ms);
    }
    if (race->found[CLASSIC] > 0)
        printf("  of classic's finds, missed %d; corners from its own: median %.2f px, worst %.2f "
               "px RMS\n",
               race->missed, quantile(race->distances_px, 0.5), quantile(race->distances_px, 1));
    g_array_unref(race->distances_px);
    detector_free(race->detector);
}

// The studio's four views as JPEGs, drawn apart from its cameras so that drawing is not timed.
struct film {
    struct studio *studio;
    struct renderer *renderers[STUDIO_CAMERAS];
    struct picture drawn[STUDIO_CAMERAS], decoded[STUDIO_CAMERAS];
    GBytes *jpegs[STUDIO_CAMERAS];
    gsl_rng *random;
};

static void film_open(struct film *film)
{
    *film = (struct film){studio_new((struct studio_options){.twin = "{glare: 0.3, clutter: 150}"}),
                          .random = random_stream(1, "film", 0)};
    for (int i = 0; i < STUDIO_CAMERAS; i++) {
        const struct calibrated_camera *camera = &film->studio->truth.cameras[i];
        film->renderers[i] = renderer_new(camera, &film->studio->twin, (uint64_t)i);
        picture_resize(&film->drawn[i], camera->lens.width, camera->lens.height);
    }
}

static void film_close(struct film *film)
{
    for (int i = 0; i < STUDIO_CAMERAS; i++) {
        renderer_free(film->renderers[i]);
        picture_clear(&film->drawn[i]);
        picture_clear(&film->decoded[i]);
        g_bytes_unref(film->jpegs[i]);
    }
    gsl_rng_free(film->random);
    studio_free(film->studio);
}

static void film_shoot(struct film *film, bool with_board, double light)
{
    studio_clear(film->studio);
    studio_add_cube(film->studio, studio_random_pose(film->random, 0.15));
    film->studio->scene.board_count = with_board;
    film->studio->scene.light = light;
    for (int i = 0; i < STUDIO_CAMERAS; i++) {
        const struct image *image = &film->drawn[i].image;
        renderer_draw(film->drawn[i].memory, film->renderers[i], &film->studio->scene);
        g_bytes_unref(film->jpegs[i]);
        film->jpegs[i] = jpeg_encode(image->pixels, image->width, image->height, 1, JPEG_QUALITY);
    }
}

static const struct image *film_decode(struct film *film, int camera)
{
    struct error error;
    GBytes *jpeg = film->jpegs[camera];
    bool decoded = picture_decode(&film->decoded[camera], g_bytes_get_data(jpeg, nullptr),
                                  g_bytes_get_size(jpeg), &error);
    return must(decoded ? &film->decoded[camera].image : nullptr, &error);
}

// OpenCV gets only the first few frames, as it can take seconds over each.
static void time_search(struct film *film, const char *title, bool with_board, double light,
                        int opencv_frames)
{
    struct race race = race_begin(film->studio->config.marker);
    for (int frame = 0; frame < 200; frame++) {
        if (frame % STUDIO_CAMERAS == 0)
            film_shoot(film, with_board, light);
        race_on(&race, film_decode(film, frame % STUDIO_CAMERAS),
                frame < opencv_frames ? FINDERS : 1);
    }
    race_end(&race, title);
}

static void time_chain(struct film *film, const char *title, double reach)
{
    struct error error;
    struct finder *finder =
        must(finder_new(&film->studio->truth, &film->studio->config, &error), &error);
    g_autoptr(GArray) decoding_ms = series_new();
    g_autoptr(GArray) total_ms = series_new();
    unsigned poses = 0;
    for (int round = 0; round < 100; round++) {
        film_shoot(film, true, 1);
        const struct image *images[STUDIO_CAMERAS];
        double began_ms = processor_ms();
        for (int i = 0; i < STUDIO_CAMERAS; i++)
            images[i] = film_decode(film, i);
        series_add(decoding_ms, processor_ms() - began_ms);
        poses += finder_look(finder, images, (struct region){film->studio->boards[0].pose.t, reach})
                     ->markers->len;
        series_add(total_ms, processor_ms() - began_ms);
    }
    printf("%s\n  %u poses from %u rounds   median %.2f ms (decoding %.2f)   worst %.2f ms\n",
           title, poses, total_ms->len, quantile(total_ms, 0.5), quantile(decoding_ms, 0.5),
           quantile(total_ms, 1));
    finder_free(finder);
}

struct score {
    GArray *errors_mm, *errors_deg;
    int tries, close, false_poses;
};

// A child's two top markers, of which the first is scored, and cubes on a shelf.
static void score_pose(struct score *score, struct studio *studio, gsl_rng *random)
{
    const double same_marker = 0.002;
    struct transform truth = studio_random_pose(random, 0.15);
    studio_clear(studio);
    studio_add_cube(studio, truth);
    studio_add_cube(studio,
                    transform_compose(
                        truth, transform_translation(0.005 * (double)gsl_rng_uniform_int(random, 7),
                                                     -STUDIO_CUBE, 0)));
    for (int i = 0; i < 4; i++)
        studio_add_cube(studio, studio_marker_pose(0.4, 0.1 * i - 0.15, 0));
    struct error error;
    g_autoptr(GArray) seen = cameras_survey(studio->cameras, (struct vec3){0, 0, 0}, 0.32, &error);
    score->tries++;
    for (guint i = 0; seen && i < seen->len; i++) {
        const struct sighting *sighting = &g_array_index(seen, struct sighting, i);
        double distance = vec3_distance(sighting->pose.t, truth.t);
        double angle_deg = degrees(transform_angle(sighting->pose, truth));
        if (distance < same_marker && angle_deg < 2 && !sighting->weak) {
            series_add(score->errors_mm, 1000 * distance);
            series_add(score->errors_deg, angle_deg);
            score->close += distance < 0.0002 && angle_deg < 0.25;
        } else {
            score->false_poses +=
                vec3_distance(sighting->pose.t, studio->boards[1].pose.t) >= same_marker;
        }
    }
}

static void score_poses(const char *twin, int rigs, int poses)
{
    struct score score = {series_new(), series_new()};
    for (uint64_t seed = 0; seed < (uint64_t)rigs; seed++) {
        struct studio *studio = studio_new(
            (struct studio_options){.twin = twin, .seed = 100 + seed, .imperfect = true});
        gsl_rng *random = random_stream(seed, "score", 0);
        for (int i = 0; i < poses; i++)
            score_pose(&score, studio, random);
        gsl_rng_free(random);
        studio_free(studio);
    }
    printf("Poses with %s\n  found %u of %d, false %d, within 0.2 mm and 0.25 deg %.1f%%\n", twin,
           score.errors_mm->len, score.tries, score.false_poses, 100.0 * score.close / score.tries);
    printf("  median, 95%%, worst: %.3f %.3f %.3f mm; %.3f %.3f %.3f deg\n",
           quantile(score.errors_mm, 0.5), quantile(score.errors_mm, 0.95),
           quantile(score.errors_mm, 1), quantile(score.errors_deg, 0.5),
           quantile(score.errors_deg, 0.95), quantile(score.errors_deg, 1));
    g_array_unref(score.errors_mm);
    g_array_unref(score.errors_deg);
}

static void compare_on_files(const char *size, char **paths)
{
    struct board board;
    struct error error;
    struct picture picture = {};
    must(board_parse(&board, size, &error) ? &board : nullptr, &error);
    struct race race = race_begin(board);
    for (; *paths; paths++)
        race_on(&race,
                must(picture_load(&picture, *paths, &error) ? &picture.image : nullptr, &error),
                FINDERS);
    race_end(&race, "Pictures");
    picture_clear(&picture);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        compare_on_files(argv[1], argv + 2);
        return 0;
    }
    struct film film;
    film_open(&film);
    time_search(&film, "Whole 720p frame with the marker", true, 1, 12);
    time_search(&film, "Whole 720p frame without it", false, 1, 4);
    time_search(&film, "Whole 720p frame in the dark", false, 0, 2);
    time_chain(&film, "Four JPEGs to one pose, whole frames", INFINITY);
    time_chain(&film, "Four JPEGs to one pose, in a window round the last", 0.03);
    film_close(&film);
    score_poses("{glare: 0.3, clutter: 150, mjpeg: true}", 40, 25);
    score_poses("{glare: 0.5, clutter: 600, blur: 1.3px, noise: 5}", 40, 25);
    return 0;
}
