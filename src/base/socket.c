#include "motherlab/base/socket.h"

#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

struct endpoint {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
};

struct listener {
    int fd;
    struct endpoint endpoint;
    char *address;
    struct loop_watch *watch;
    void (*accepted)(void *context, int fd);
    void *context;
};

bool host_is_loopback(const char *host)
{
    return g_ascii_strcasecmp(host, "localhost") == 0 || g_str_equal(host, "::1") ||
           g_str_equal(host, "[::1]") ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

static bool is_abstract(const struct endpoint *endpoint)
{
    return endpoint->any.sa_family == AF_UNIX && endpoint->local.sun_path[0] == '\0';
}

static bool is_file(const struct endpoint *endpoint)
{
    return endpoint->any.sa_family == AF_UNIX && !is_abstract(endpoint);
}

static bool resolve_unix(struct endpoint *endpoint, const char *path, struct error *error)
{
    const size_t length = strlen(path), most = sizeof endpoint->local.sun_path - 1;
    if (length == 0 || length > most)
        return error_set(error, ERROR_INPUT, "the socket path '%s' must have 1 to %zu bytes", path,
                         most);
    endpoint->local.sun_family = AF_UNIX;
    g_strlcpy(endpoint->local.sun_path, path, sizeof endpoint->local.sun_path);
    if (path[0] == '@')
        endpoint->local.sun_path[0] = '\0';
    endpoint->size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    return true;
}

struct lookup {
    const char *host, *port;
    struct addrinfo *found;
    int status;
};

static void look_up(void *context)
{
    struct lookup *lookup = context;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    lookup->status = getaddrinfo(lookup->host, lookup->port, &hints, &lookup->found);
}

static bool resolve_tcp(struct endpoint *endpoint, struct loop *loop, const char *host_and_port,
                        struct error *error)
{
    const char *colon = strrchr(host_and_port, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, nullptr, nullptr))
        return error_set(error, ERROR_INPUT, "'%s' must be HOST:PORT", host_and_port);
    g_autofree char *host = g_strndup(host_and_port, (size_t)(colon - host_and_port));
    struct lookup lookup = {.host = g_strstrip(g_strdelimit(host, "[]", ' ')), .port = colon + 1};
    loop_work(loop, look_up, &lookup);
    if (lookup.status != 0)
        return error_set(error, ERROR_RETRY, "cannot find the host '%s': %s", host,
                         gai_strerror(lookup.status));

    // A name with addresses of both families means IPv4, the only one that lab devices speak.
    const struct addrinfo *chosen = lookup.found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    endpoint->size = chosen->ai_addrlen;
    memcpy(&endpoint->any, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(lookup.found);
    return true;
}

static bool resolve(struct endpoint *endpoint, struct loop *loop, const char *address,
                    struct error *error)
{
    if (g_str_has_prefix(address, "unix:"))
        return resolve_unix(endpoint, address + strlen("unix:"), error);
    if (g_str_has_prefix(address, "tcp:"))
        return resolve_tcp(endpoint, loop, address + strlen("tcp:"), error);
    return error_set(error, ERROR_INPUT, "the address '%s' must be tcp:HOST:PORT or unix:PATH",
                     address);
}

// Accepted sockets inherit the listener's options.
static int open_socket(const struct endpoint *endpoint)
{
    const int fd = socket(endpoint->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && endpoint->any.sa_family != AF_UNIX) {
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    }
    return fd;
}

int socket_await(struct loop *loop, int fd, double deadline_s)
{
    if (!loop_await_fd(loop, fd, POLLOUT, deadline_s))
        return ETIMEDOUT;
    int code = 0;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &code, &(socklen_t){sizeof code}) ? errno : code;
}

int socket_connect(struct loop *loop, const char *address, double deadline_s, struct error *error)
{
    struct endpoint endpoint = {};
    if (!resolve(&endpoint, loop, address, error)) {
        errno = EINVAL;
        return -1;
    }
    const int fd = open_socket(&endpoint);
    int code = fd >= 0 && connect(fd, &endpoint.any, endpoint.size) == 0 ? 0 : errno;
    if (code == EINPROGRESS)
        code = socket_await(loop, fd, deadline_s);
    if (code == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    error_set(error, ERROR_RETRY, "cannot connect to %s: %s", address, g_strerror(code));
    errno = code;
    return -1;
}

static bool from_this_user(int fd)
{
    struct ucred peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static void accept_one(void *context, [[maybe_unused]] short revents)
{
    const struct listener *listener = context;
    const int fd = accept4(listener->fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return;
    if (is_abstract(&listener->endpoint) && !from_this_user(fd))
        close(fd);
    else
        listener->accepted(listener->context, fd);
}

// A killed process leaves its socket file behind, where nobody answers any more.
static void remove_stale_file(const struct endpoint *endpoint)
{
    struct stat status;
    if (lstat(endpoint->local.sun_path, &status) != 0 || !S_ISSOCK(status.st_mode))
        return;
    const int probe = open_socket(endpoint);
    if (connect(probe, &endpoint->any, endpoint->size) != 0 && errno == ECONNREFUSED)
        unlink(endpoint->local.sun_path);
    close(probe);
}

static int listen_at(const struct endpoint *endpoint, const char *address, struct error *error)
{
    if (is_file(endpoint))
        remove_stale_file(endpoint);
    const int fd = open_socket(endpoint);
    if (fd >= 0 && bind(fd, &endpoint->any, endpoint->size) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    error_set(error, ERROR_STOP, "cannot listen at %s: %s", address, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

static char *bound_address(int fd, const char *address)
{
    struct endpoint bound = {.size = sizeof bound.local};
    if (getsockname(fd, &bound.any, &bound.size) != 0 || bound.any.sa_family == AF_UNIX)
        return g_strdup(address);
    const in_port_t port = bound.any.sa_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port;
    return g_strdup_printf("%.*s:%u", (int)(strrchr(address, ':') - address), address, ntohs(port));
}

int socket_listen(char **bound, struct loop *loop, const char *address, struct error *error)
{
    struct endpoint endpoint = {};
    const int fd =
        resolve(&endpoint, loop, address, error) ? listen_at(&endpoint, address, error) : -1;
    if (fd >= 0)
        *bound = bound_address(fd, address);
    return fd;
}

struct listener *listener_new(struct loop *loop, const char *address,
                              void (*accepted)(void *context, int fd), void *context,
                              struct error *error)
{
    struct listener made = {.accepted = accepted, .context = context};
    made.fd = socket_listen(&made.address, loop, address, error);
    if (made.fd < 0)
        return nullptr;
    made.endpoint.size = sizeof made.endpoint.local;
    getsockname(made.fd, &made.endpoint.any, &made.endpoint.size);
    struct listener *listener = g_memdup2(&made, sizeof made);
    listener->watch = loop_watch_new(loop, made.fd, POLLIN, accept_one, listener);
    return listener;
}

const char *listener_address(const struct listener *listener)
{
    return listener->address;
}

void listener_free(struct listener *listener)
{
    if (!listener)
        return;
    loop_watch_free(listener->watch);
    close(listener->fd);
    if (is_file(&listener->endpoint))
        unlink(listener->endpoint.local.sun_path);
    g_free(listener->address);
    g_free(listener);
}
