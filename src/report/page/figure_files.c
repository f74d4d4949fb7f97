// A hidden file lists what reports have written, with checksums, which tells it from a user's work.
#include "figure_files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char list_name[] = ".written.json";
enum { LIST_VERSION = 1 };

// Null if it cannot be read.
static json_t *checksum_of(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr), *bytes = nullptr;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, nullptr))
        return nullptr;
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, size);
    return json_string(sum);
}

// Checksums by name; none if the list is missing, damaged or of another version.
static json_t *read_list(const char *figures)
{
    g_autofree char *path = g_build_filename(figures, list_name, nullptr);
    json_auto_t *list = json_load_file(path, 0, nullptr);
    json_t *files = json_object_get(list, "files");
    bool known = json_integer_value(json_object_get(list, "version")) == LIST_VERSION;
    return known && json_is_object(files) ? json_incref(files) : json_object();
}

static bool write_list(const char *figures, json_t *files, struct error *error)
{
    g_autofree char *path = g_build_filename(figures, list_name, nullptr);
    json_auto_t *list = json_pack("{s:i, s:O}", "version", LIST_VERSION, "files", files);
    g_autofree char *text = json_dumps(list, JSON_INDENT(1) | JSON_SORT_KEYS);
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    &failure) ||
           error_set(error, ERROR_STOP, "%s", failure->message);
}

static bool is_edited(const char *figures, const json_t *written, const char *name)
{
    const json_t *listed = json_object_get(written, name);
    json_auto_t *now = listed ? checksum_of(figures, name) : nullptr;
    return now && !json_equal(now, listed);
}

static bool move(const char *source, const char *target, struct error *error)
{
    return rename(source, target) == 0 ||
           error_set(error, ERROR_STOP, "%s: %s", target, g_strerror(errno));
}

static bool set_aside(const char *figures, const char *name, struct error *error)
{
    g_autofree char *path = g_build_filename(figures, name, nullptr);
    for (int number = 1;; number++) {
        g_autofree char *aside = g_strdup_printf("%s/edited-%d.%s", figures, number, name);
        if (!g_file_test(aside, G_FILE_TEST_EXISTS))
            return move(path, aside, error);
    }
}

// Takes each new file out of `old`, and lists it in `written`.
static bool move_in(json_t *written, json_t *old, const char *figures, const char *drawn,
                    struct error *error)
{
    g_autoptr(GDir) listing = g_dir_open(drawn, 0, nullptr);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *source = g_build_filename(drawn, name, nullptr);
        g_autofree char *target = g_build_filename(figures, name, nullptr);
        if ((is_edited(figures, old, name) && !set_aside(figures, name, error)) ||
            !move(source, target, error))
            return false;
        json_object_set_new(written, name, checksum_of(figures, name));
        json_object_del(old, name);
    }
    return true;
}

static char *figure_of(const char *name)
{
    return g_strndup(name, strcspn(name, "."));
}

// What stays is listed in `written`.
static void remove_unused(json_t *written, json_t *unused, const char *figures)
{
    g_autoptr(GHashTable) restyled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    const char *name = nullptr;
    json_t *checksum = nullptr;
    json_object_foreach(unused, name, checksum)
    {
        if (is_edited(figures, unused, name))
            g_hash_table_add(restyled, figure_of(name));
    }
    json_object_foreach(unused, name, checksum)
    {
        g_autofree char *figure = figure_of(name), *path = g_build_filename(figures, name, nullptr);
        json_auto_t *now = checksum_of(figures, name);
        if (g_hash_table_contains(restyled, figure))
            json_object_set(written, name, checksum);
        else if (json_equal(now, checksum) && !strchr(name, '/'))
            unlink(path);
    }
}

bool figure_files_replace(const char *figures, const char *drawn, struct error *error)
{
    // Two reports at once would take each other's files for edited ones.
    const int lock = open(figures, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return error_set(error, ERROR_STOP, "%s: %s", figures, g_strerror(errno));
    flock(lock, LOCK_EX);
    json_auto_t *old = read_list(figures);
    json_auto_t *written = json_object();
    const bool moved = move_in(written, old, figures, drawn, error);
    if (moved)
        remove_unused(written, old, figures);
    const bool replaced = moved && write_list(figures, written, error);
    close(lock);
    return replaced;
}
