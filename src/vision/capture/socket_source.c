// The client's end of frame_wire.h.
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "motherlab/base/socket.h"
#include "source.h"

struct connection {
    struct source_setup setup;
    int fd;
    struct loop_watch *watch; // null once it has failed
    uint8_t *memory;
    size_t memory_size;
};

static void fail(struct connection *connection, int code)
{
    g_clear_pointer(&connection->watch, loop_watch_free);
    connection->setup.listener.failed(connection->setup.listener.context, code);
}

static void request(void *source)
{
    struct connection *connection = source;
    const struct camera_mode *mode = connection->setup.mode;
    const struct frame_request wish = {FRAME_WIRE_MAGIC, (uint16_t)mode->width,
                                       (uint16_t)mode->height, mode->rate_hz};
    if (connection->watch && send(connection->fd, &wish, sizeof wish, MSG_NOSIGNAL) != sizeof wish)
        fail(connection, EPIPE);
}

// Memory that could shrink would let the other end crash this one.
static void map_memory(struct connection *connection, int fd)
{
    struct stat status;
    int seals = fcntl(fd, F_GET_SEALS);
    if (connection->memory || seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(fd, &status) != 0)
        return;
    void *memory = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return;
    connection->memory = memory;
    connection->memory_size = (size_t)status.st_size;
}

// Returns 0 or an errno.
static int receive_notice(struct frame_notice *notice, struct connection *connection)
{
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){notice, sizeof *notice},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t size = recvmsg(connection->fd, &message, MSG_CMSG_CLOEXEC);
    if (size <= 0)
        return size < 0 ? errno : ECONNRESET;
    const struct cmsghdr *attachment = CMSG_FIRSTHDR(&message);
    if (attachment && attachment->cmsg_type == SCM_RIGHTS) {
        int fd = -1;
        memcpy(&fd, CMSG_DATA(attachment), sizeof fd);
        map_memory(connection, fd);
        close(fd);
    }
    if (size != sizeof *notice || notice->magic != FRAME_WIRE_MAGIC)
        return EPROTO;
    if (notice->failure)
        return notice->failure;
    bool sound = connection->memory && notice->encoding <= FRAME_JPEG && notice->age_s >= 0 &&
                 notice->size <= connection->memory_size &&
                 notice->offset <= connection->memory_size - notice->size;
    return sound ? 0 : EPROTO;
}

static void readable(void *context, [[maybe_unused]] short revents)
{
    struct connection *connection = context;
    const struct source_setup *setup = &connection->setup;
    struct frame_notice notice = {};
    int code = receive_notice(&notice, connection);
    if (code == EAGAIN)
        return;
    if (code != 0) {
        fail(connection, code);
        return;
    }
    const struct frame frame = {
        .bytes = connection->memory + notice.offset,
        .size = notice.size,
        .encoding = notice.encoding,
        .stride = (size_t)setup->mode->width * (notice.encoding == FRAME_YUYV ? 2 : 1),
        .time_s = loop_now(setup->loop) - notice.age_s,
    };
    if (!setup->listener.arrived(setup->listener.context, &frame))
        request(connection);
}

static void *open_connection(const struct source_setup *setup, struct error *error)
{
    const double patience_s = 0.5;
    int fd = socket_connect(setup->loop, setup->address, loop_now(setup->loop) + patience_s, error);
    if (fd < 0) {
        if (error->kind != ERROR_INPUT)
            source_explain(error, errno);
        return nullptr;
    }
    struct connection *connection = g_new0(struct connection, 1);
    connection->setup = *setup;
    connection->fd = fd;
    connection->watch = loop_watch_new(setup->loop, fd, POLLIN, readable, connection);
    return connection;
}

static void close_connection(void *source)
{
    struct connection *connection = source;
    loop_watch_free(connection->watch);
    close(connection->fd);
    if (connection->memory)
        munmap(connection->memory, connection->memory_size);
    g_free(connection);
}

const struct source_driver socket_source = {"unix:", 0, open_connection, request, close_connection};
