#include <jansson.h>
#include <stdio.h>
#include <time.h>

#include "command.h"
#include "motherlab/vision/detector.h"
#include "motherlab/vision/drawing.h"

struct job {
    const struct arguments *arguments;
    struct board board;
    struct detector *detector;
    struct picture picture;
    struct pixel corners[BOARD_MAX_CORNERS];
};

// Of this thread, so that a busy machine does not count.
static double processor_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static json_t *thousandths(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static void print_json(const struct job *job, const char *path, bool found, double elapsed_ms)
{
    enum { DIGITS = 9 };
    json_t *corners = found ? json_array() : json_null();
    for (int i = 0; found && i < board_corner_count(&job->board); i++)
        json_array_append_new(corners, json_pack("[o, o]", thousandths(job->corners[i].x),
                                                 thousandths(job->corners[i].y)));
    g_autofree char *name = g_utf8_make_valid(path, -1);
    json_auto_t *line = json_pack("{s:s, s:o, s:o}", "image", name, "corners", corners, "ms",
                                  thousandths(elapsed_ms));
    json_dumpf(line, stdout, JSON_REAL_PRECISION(DIGITS));
    putchar('\n');
}

static void print_text(const struct job *job, const char *path, bool found, double elapsed_ms)
{
    const struct pixel *first = job->corners;
    const struct pixel *last = first + board_corner_count(&job->board) - 1;
    if (found)
        printf("%s: %dx%d board from (%.2f, %.2f) to (%.2f, %.2f), %.2f ms\n", path,
               job->board.columns, job->board.rows, first->x, first->y, last->x, last->y,
               elapsed_ms);
    else
        printf("%s: no %dx%d board, %.2f ms\n", path, job->board.columns, job->board.rows,
               elapsed_ms);
}

static bool draw(const struct job *job, const char *path, bool found, const char *folder,
                 struct error *error)
{
    const struct image *image = &job->picture.image;
    g_autoptr(GBytes) jpeg = drawings_to_jpeg(&(struct drawing){image, job->corners, found}, 1,
                                              &job->board, image->width, image->height, 1);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *output = g_strdup_printf("%s/%s.found.jpg", folder, name);
    g_autoptr(GError) failure = nullptr;
    g_mkdir_with_parents(folder, 0777); // if it fails, so does the write, with the reason
    return g_file_set_contents(output, g_bytes_get_data(jpeg, nullptr),
                               (gssize)g_bytes_get_size(jpeg), &failure) ||
           error_set(error, ERROR_STOP, "%s", failure->message);
}

static bool detect_in(struct job *job, const char *path, struct error *error)
{
    if (!picture_load(&job->picture, path, error))
        return false;
    const struct image *image = &job->picture.image;
    const struct board_search search = {&job->board, image_window(image), .most = 1};
    double began_ms = processor_ms();
    bool found = detector_find(job->corners, job->detector, image, &search) > 0;
    double elapsed_ms = processor_ms() - began_ms;
    if (arguments_flag(job->arguments, "json"))
        print_json(job, path, found, elapsed_ms);
    else
        print_text(job, path, found, elapsed_ms);
    const char *folder = arguments_text(job->arguments, "draw");
    return !folder || draw(job, path, found, folder, error);
}

// One bad file does not keep the others from being searched.
static bool detect_in_all(struct job *job, struct error *error)
{
    const struct arguments *arguments = job->arguments;
    size_t failures = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        struct error problem;
        if (detect_in(job, arguments->operands[i], &problem))
            continue;
        if (failures++ > 0)
            log_write(arguments->log, LOG_LEVEL_ERROR, "%s", error->text);
        *error = problem;
    }
    return failures == 0;
}

static bool choose_detector(enum detector_kind *kind, const char *name, struct error *error)
{
    for (*kind = DETECTOR_FAST; detector_names[*kind]; ++*kind)
        if (!name || g_ascii_strcasecmp(name, detector_names[*kind]) == 0)
            return true;
    return error_set(error, ERROR_INPUT, "unknown detector '%s'; choose fast or opencv", name);
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct job job = {.arguments = arguments};
    const char *board = arguments_text(arguments, "board");
    enum detector_kind kind;
    if (!board_parse(&job.board, board ? board : "4x5", error) ||
        !choose_detector(&kind, arguments_text(arguments, "detector"), error))
        return false;
    job.detector = detector_new(kind, error);
    bool done = job.detector && detect_in_all(&job, error);
    detector_free(job.detector);
    picture_clear(&job.picture);
    return done;
}

static const struct command_option options[] = {
    {"board", "COLUMNSxROWS", "The board's inner corners (default: 4x5)", false},
    {"detector", "NAME", "fast (the default) or opencv", false},
    {"draw", "DIR", "Write each picture to DIR/NAME.found.jpg with the board drawn in", false},
    OPTION_JSON,
    {},
};

const struct command detect_command = {
    .name = "detect",
    .operands = "IMAGE...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Find a chessboard in JPEG or PNG pictures",
    .options = options,
    .run = run,
};
