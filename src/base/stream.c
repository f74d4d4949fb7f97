#include "motherlab/base/stream.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_LIMIT = 1 << 20, READ_SIZE = 1 << 16 };

struct stream {
    struct loop *loop;
    int fd;
    bool is_socket;
    struct stream_handler handler;
    struct loop_watch *watch;   // null once the stream has ended
    struct loop_timer *failure; // reports a failed write from the loop, not from the writer's call
    int write_code;
    GByteArray *input, *output;
    size_t sent; // of the output
    bool delivering, freed;
};

static void destroy(struct stream *stream)
{
    g_byte_array_unref(stream->input);
    g_byte_array_unref(stream->output);
    g_free(stream);
}

static void stop_watching(struct stream *stream)
{
    g_clear_pointer(&stream->watch, loop_watch_free);
    g_clear_pointer(&stream->failure, loop_timer_free);
}

void stream_free(struct stream *stream)
{
    if (!stream)
        return;
    stop_watching(stream);
    close(stream->fd);
    stream->freed = true;
    if (!stream->delivering)
        destroy(stream);
}

// The handler may free the stream.
static void end(struct stream *stream, int code)
{
    stop_watching(stream);
    if (stream->handler.closed)
        stream->handler.closed(stream->handler.context, code);
}

// False if the handler freed the stream.
static bool deliver(struct stream *stream)
{
    GByteArray *input = stream->input;
    size_t used = 0;
    stream->delivering = true;
    for (size_t taken = 1; taken > 0 && used < input->len && !stream->freed; used += taken)
        taken = stream->handler.received(stream->handler.context, input->data + used,
                                         input->len - used);
    stream->delivering = false;
    if (stream->freed) {
        destroy(stream);
        return false;
    }
    g_byte_array_remove_range(input, 0, (guint)used);
    return true;
}

enum reading { READ_SOME, READ_NOTHING, READ_ENDED };

// After READ_ENDED the stream may have been freed.
static enum reading receive(struct stream *stream)
{
    GByteArray *input = stream->input;
    const guint held = input->len;
    g_byte_array_set_size(input, held + READ_SIZE);
    const ssize_t count = read(stream->fd, input->data + held, READ_SIZE);
    const int code = count < 0 ? errno : 0;
    g_byte_array_set_size(input, held + (guint)MAX(count, 0));
    if (code == EAGAIN || code == EINTR)
        return READ_NOTHING;
    if (count <= 0) {
        // The writing end of a pipe cannot be read: it is woken when the reader has gone.
        end(stream, code == EBADF ? EPIPE : code);
        return READ_ENDED;
    }
    if (!deliver(stream))
        return READ_ENDED;
    if (input->len > stream->handler.limit) {
        end(stream, EMSGSIZE);
        return READ_ENDED;
    }
    return READ_SOME;
}

static void fail_write(struct stream *stream, int code)
{
    stream->write_code = code;
    loop_timer_set(stream->failure, loop_now(stream->loop));
}

static void report_failure(void *context)
{
    struct stream *stream = context;
    // A peer that has gone may have left its last words; one that will not read may talk for ever.
    enum reading reading = stream->write_code == ENOBUFS ? READ_NOTHING : READ_SOME;
    while (reading == READ_SOME)
        reading = receive(stream);
    if (reading != READ_ENDED)
        end(stream, stream->write_code);
}

static size_t send_some(struct stream *stream, const uint8_t *bytes, size_t size)
{
    const ssize_t count = stream->is_socket ? send(stream->fd, bytes, size, MSG_NOSIGNAL)
                                            : write(stream->fd, bytes, size);
    if (count < 0 && errno != EAGAIN && errno != EINTR)
        fail_write(stream, errno);
    return (size_t)MAX(count, 0);
}

size_t stream_unsent(const struct stream *stream)
{
    return stream->output->len - stream->sent;
}

static void watch_for_room(struct stream *stream)
{
    const bool waiting = stream_unsent(stream) > 0 && !stream->write_code;
    loop_watch_set(stream->watch, waiting ? POLLIN | POLLOUT : POLLIN);
}

static void flush(struct stream *stream)
{
    stream->sent += send_some(stream, stream->output->data + stream->sent, stream_unsent(stream));
    if (stream->sent >= stream_unsent(stream)) {
        g_byte_array_remove_range(stream->output, 0, (guint)stream->sent);
        stream->sent = 0;
    }
    watch_for_room(stream);
}

void stream_write(struct stream *stream, const void *bytes, size_t size)
{
    if (!stream->watch || stream->write_code || size == 0)
        return;
    const size_t sent = stream_unsent(stream) == 0 ? send_some(stream, bytes, size) : 0;
    if (sent == size || stream->write_code)
        return;
    if (stream_unsent(stream) + size - sent > stream->handler.limit)
        fail_write(stream, ENOBUFS);
    else
        g_byte_array_append(stream->output, (const uint8_t *)bytes + sent, (guint)(size - sent));
    watch_for_room(stream);
}

static void ready(void *context, short revents)
{
    struct stream *stream = context;
    if (revents & POLLOUT)
        flush(stream);
    // A dead RFCOMM link reports its error once and then only hangs up, with nothing to read.
    if ((revents & ~POLLOUT) && receive(stream) == READ_NOTHING && (revents & (POLLHUP | POLLERR)))
        end(stream, ECONNRESET);
}

struct stream *stream_new(struct loop *loop, int fd, struct stream_handler handler)
{
    struct stream *stream = g_new0(struct stream, 1);
    struct stat status;
    stream->loop = loop;
    stream->fd = fd;
    stream->is_socket = fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode);
    stream->handler = handler;
    if (handler.limit == 0)
        stream->handler.limit = DEFAULT_LIMIT;
    stream->input = g_byte_array_new();
    stream->output = g_byte_array_new();
    g_unix_set_fd_nonblocking(fd, true, nullptr);
    stream->watch = loop_watch_new(loop, fd, POLLIN, ready, stream);
    stream->failure = loop_timer_new(loop, report_failure, stream);
    return stream;
}
