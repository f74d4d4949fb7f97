#include "state.h"

#include "motherlab/daemon/daemon.h"

static const char service_state[] = "/var/lib/motherlab";

char *state_folder(const struct arguments *arguments)
{
    const char *chosen = arguments_text(arguments, "state");
    if (!chosen)
        chosen = g_getenv("MOTHERLAB_STATE");
    if (!chosen && g_file_test(service_state, G_FILE_TEST_IS_DIR))
        chosen = service_state;
    return chosen ? g_strdup(chosen)
                  : g_build_filename(g_get_user_state_dir(), "motherlab", nullptr);
}

json_t *state_call(const struct arguments *arguments, const char *path, json_t *body,
                   struct error *error)
{
    g_autofree char *state = state_folder(arguments);
    return daemon_call(state, path, body, error);
}
