#include "motherlab/daemon/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "api.h"
#include "control.h"
#include "motherlab/base/socket.h"
#include "runner.h"

struct daemon {
    const struct daemon_options *options;
    int state_fd; // holds the lock on the state folder
    struct service *service;
    struct guard guard;
    struct progress_cache progress;
    char *link, *socket_path;
    struct api web_api, control_api;
    struct http_server *web, *control;
};

static bool claim_state(struct daemon *daemon, struct error *error)
{
    const char *state = daemon->options->state;
    if (g_mkdir_with_parents(state, 0750) == 0)
        daemon->state_fd = open(state, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (daemon->state_fd < 0)
        return error_set(error, ERROR_INPUT, "%s: cannot use the state folder: %s", state,
                         g_strerror(errno));
    return flock(daemon->state_fd, LOCK_EX | LOCK_NB) == 0 ||
           error_set(error, ERROR_STOP, "%s: another daemon is using this state folder", state);
}

static int listen_at(char **bound, const char *scheme, const char *place, struct error *error)
{
    g_autofree char *address = g_strconcat(scheme, place, nullptr);
    struct loop *loop = loop_new((struct loop_clock){});
    const int fd = socket_listen(bound, loop, address, error);
    loop_free(loop);
    return fd;
}

static bool start_web(struct daemon *daemon, struct error *error)
{
    const struct daemon_options *options = daemon->options;
    g_autofree char *bound = nullptr;
    int fd = listen_at(&bound, "tcp:", options->http, error);
    if (fd < 0 && options->any_port) {
        log_write(options->log, LOG_LEVEL_WARNING, "%s", error->text);
        fd = listen_at(&bound, "tcp:", "127.0.0.1:0", error);
    }
    if (fd < 0)
        return error_prefix(error, "choose another --http HOST:PORT");
    const char *authority = bound + strlen("tcp:"), *port = strrchr(authority, ':');
    g_autofree char *host = g_strndup(authority, (size_t)(port - authority));
    if (!guard_init(&daemon->guard, options->state, host, options->hosts, error)) {
        close(fd);
        return false;
    }
    const bool everywhere = g_str_equal(host, "0.0.0.0") || g_str_equal(host, "[::]");
    g_autofree char *url =
        g_strdup_printf("http://%s%s/", everywhere ? g_get_host_name() : host, port);
    log_write(options->log, LOG_LEVEL_INFO,
              "the live page is at %s; 'motherlab status --link' gives a link that can also steer",
              url);
    daemon->link = g_strconcat(url, "#token=", daemon->guard.token, nullptr);
    daemon->web_api = (struct api){daemon->service, &daemon->progress, &daemon->guard, nullptr};
    daemon->web = http_start(fd, api_handler(&daemon->web_api), error);
    return daemon->web != nullptr;
}

// Whoever can write to the socket can move the arm and run programs as the daemon. That is its
// owner, and its group too where the state folder has been shared by giving it the set-group-ID
// bit.
static bool start_control(struct daemon *daemon, struct error *error)
{
    struct stat folder;
    const bool shared = fstat(daemon->state_fd, &folder) == 0 && (folder.st_mode & S_ISGID);
    g_autofree char *path = control_socket_path(daemon->state_fd);
    g_autofree char *bound = nullptr;
    const mode_t usual = umask(shared ? 0117 : 0177);
    const int fd = listen_at(&bound, "unix:", path, error);
    umask(usual);
    if (fd < 0)
        return error_prefix(error, "the control socket in %s", daemon->options->state);
    daemon->socket_path = g_steal_pointer(&path);
    daemon->control_api = (struct api){daemon->service, &daemon->progress, nullptr, daemon->link};
    daemon->control = http_start(fd, api_handler(&daemon->control_api), error);
    return daemon->control != nullptr;
}

static bool start(struct daemon *daemon, struct error *error)
{
    const struct daemon_options *options = daemon->options;
    if (options->labs && !g_file_test(options->labs, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_INPUT, "%s: --labs must be a folder", options->labs);
    if (!claim_state(daemon, error))
        return false;
    daemon->service = service_open(options, error);
    return daemon->service && (!options->http || start_web(daemon, error)) &&
           start_control(daemon, error);
}

static void finish(struct daemon *daemon)
{
    if (daemon->socket_path)
        unlink(daemon->socket_path);
    http_stop(daemon->control);
    http_stop(daemon->web);
    service_close(daemon->service);
    guard_clear(&daemon->guard);
    progress_cache_clear(&daemon->progress);
    g_free(daemon->link);
    g_free(daemon->socket_path);
    if (daemon->state_fd >= 0)
        close(daemon->state_fd);
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
    struct daemon daemon = {.options = options, .state_fd = -1};
    const bool started = start(&daemon, error);
    if (started) {
        sd_notify(0, "READY=1\nSTATUS=Idle");
        runner_serve(daemon.service);
    }
    finish(&daemon);
    return started;
}
