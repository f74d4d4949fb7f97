// Shots from folders of pictures.
#include <string.h>

#include "shots.h"

struct reading {
    struct shots *shots;
    struct board_finder finder;
    struct picture picture;
    const struct log *log;
};

// The file's name without its ending, to g_free, or null if it is not that of a picture.
static char *shot_name(const char *file)
{
    const char *ending = strrchr(file, '.');
    bool picture = ending && (g_ascii_strcasecmp(ending, ".jpg") == 0 ||
                              g_ascii_strcasecmp(ending, ".jpeg") == 0 ||
                              g_ascii_strcasecmp(ending, ".png") == 0);
    return picture && file[0] != '.' ? g_strndup(file, (size_t)(ending - file)) : nullptr;
}

// Null if there would be too many.
static struct shot *find_or_add(struct shots *shots, const char *name)
{
    for (guint i = 0; i < shots->list->len; i++)
        if (g_ascii_strcasecmp(shots_at(shots, i)->name, name) == 0)
            return g_ptr_array_index(shots->list, i);
    if (shots->list->len == MOST_SHOTS)
        return nullptr;
    struct shot *shot = shot_new(name);
    g_ptr_array_add(shots->list, shot);
    return shot;
}

static bool read_picture(struct reading *reading, int camera, const char *path, const char *name,
                         struct error *error)
{
    const struct lens *lens = &reading->shots->rig.cameras[camera].lens;
    const struct image *image = &reading->picture.image;
    struct shot *shot = find_or_add(reading->shots, name);
    if (!shot)
        return error_set(error, ERROR_INPUT,
                         "%s: there are more than %d shots; 30 to 60 are enough, and a shot's "
                         "picture has the same name in each camera's folder",
                         path, MOST_SHOTS);
    if (shot->corners[camera])
        return error_set(error, ERROR_INPUT, "%s: another picture in this folder has the same name",
                         path);
    if (!picture_load(&reading->picture, path, error))
        return false;
    if (image->width != lens->width || image->height != lens->height)
        return error_set(error, ERROR_INPUT,
                         "%s: the picture is %dx%d, but cameras.mode is %dx%d; calibrate in the "
                         "mode that is used",
                         path, image->width, image->height, lens->width, lens->height);
    const struct board *board = &reading->shots->board;
    shot->corners[camera] = board_finder_find(&reading->finder, image, board, true);
    if (!shot->corners[camera])
        log_write(reading->log, LOG_LEVEL_INFO, "%s: no whole %dx%d board", path, board->columns,
                  board->rows);
    return true;
}

static bool read_camera(struct reading *reading, int camera, const char *root, struct error *error)
{
    g_autofree char *folder =
        g_build_filename(root, reading->shots->rig.cameras[camera].name, nullptr);
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GDir) directory = g_dir_open(folder, 0, &failure);
    if (!directory)
        return error_set(error, ERROR_INPUT, "%s; each camera needs a folder of its own name",
                         failure->message);
    for (const char *file = nullptr; (file = g_dir_read_name(directory));) {
        g_autofree char *name = shot_name(file);
        g_autofree char *path = g_build_filename(folder, file, nullptr);
        if (name && !read_picture(reading, camera, path, name, error))
            return false;
    }
    return true;
}

static int compare_names(const void *first, const void *second)
{
    return g_ascii_strcasecmp((*(struct shot *const *)first)->name,
                              (*(struct shot *const *)second)->name);
}

struct shots *shots_from_folder(const struct cameras_config *config, const char *folder,
                                const char *table, const struct log *log, struct error *error)
{
    struct reading reading = {.shots = shots_new(config), .log = log};
    struct shot *first = find_or_add(reading.shots, table);
    bool read = board_finder_open(&reading.finder, error);
    bool table_seen = false;
    for (int camera = 0; read && camera < reading.shots->rig.count; camera++) {
        read = read_camera(&reading, camera, folder, error);
        table_seen |= first->corners[camera] != nullptr;
    }
    board_finder_close(&reading.finder);
    picture_clear(&reading.picture);
    if (read && !table_seen)
        read =
            error_set(error, ERROR_INPUT,
                      "%s: no picture named '%s' shows the board; one shot must have it lying at "
                      "the table's origin, and --table gives that shot's name",
                      folder, table);
    if (!read) {
        shots_free(reading.shots);
        return nullptr;
    }
    // A folder's order differs from one disk to the next.
    qsort(reading.shots->list->pdata + 1, reading.shots->list->len - 1, sizeof(void *),
          compare_names);
    return reading.shots;
}
