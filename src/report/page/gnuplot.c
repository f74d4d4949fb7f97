#include "gnuplot.h"

#include "motherlab/base/stop.h"

static bool write_file(const char *folder, const char *name, const char *text, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &failure) ||
           error_set(error, ERROR_STOP, "%s", failure->message);
}

static bool write_sources(const char *folder, const struct figure *figure, const char *script_name,
                          struct error *error)
{
    for (guint i = 0; i < figure->tables->len; i++) {
        const struct table *table = figure->tables->pdata[i];
        if (table->rows > 0 && !write_file(folder, table->file, table->text->str, error))
            return false;
    }
    g_autofree char *script = figure_script(figure);
    return write_file(folder, script_name, script, error);
}

static bool run(const char *folder, char **command, struct error *error)
{
    g_autoptr(GError) failure = nullptr;
    g_autofree char *complaint = nullptr;
    int status;
    if (!g_spawn_sync(folder, command, nullptr, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      stop_unblock_signals, nullptr, nullptr, &complaint, &status, &failure))
        return error_set(error, ERROR_STOP, "%s; reports need gnuplot (Debian's gnuplot-nox)",
                         failure->message);
    if (g_spawn_check_wait_status(status, &failure))
        return true;
    const char *last_line = strrchr(g_strchomp(complaint), '\n');
    return error_set(error, ERROR_STOP, "gnuplot could not draw a figure: %s",
                     last_line    ? last_line + 1
                     : *complaint ? complaint
                                  : failure->message);
}

bool gnuplot_draw(const char *folder, struct figure *const *figures, size_t count,
                  struct error *error)
{
    // One process draws them all, since loading fonts costs more than a figure does.
    g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, true);
    g_ptr_array_add(command, g_strdup("gnuplot"));
    g_ptr_array_add(command, g_strdup("--default-settings"));
    for (size_t i = 0; i < count; i++) {
        char *script_name = g_strconcat(figures[i]->name, ".gp", nullptr);
        g_ptr_array_add(command, script_name);
        if (!write_sources(folder, figures[i], script_name, error))
            return false;
    }
    return count == 0 || run(folder, (char **)command->pdata, error);
}
