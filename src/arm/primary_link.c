#include "primary_link.h"

#include <string.h>

#include "motherlab/arm/settings.h"
#include "motherlab/base/socket.h"
#include "motherlab/base/stream.h"

static constexpr double greeting_timeout_s = 5;

struct primary_link {
    struct stream *stream;
    struct primary_news news;
};

static void note(struct primary_news *news, const struct primary_message *message)
{
    const bool coded = message->kind == PRIMARY_ERROR_CODE || message->kind == PRIMARY_SAFETY_MODE;
    news->greeted = true;
    if (message->kind == PRIMARY_SCRIPT_ERROR && news->script_error.kind == PRIMARY_OTHER)
        news->script_error = *message;
    else if (coded && message->code == CODE_READ_ONLY)
        news->read_only = true;
    else if (coded && message->code != 0 && !message->informs)
        news->error_code = *message;
}

static size_t received(void *context, const uint8_t *bytes, size_t size)
{
    struct primary_link *link = context;
    struct wire_frame frame;
    const enum frame_status status = wire_frame_decode(&frame, FRAMING_PRIMARY, bytes, size);
    link->news.closed |= status == FRAME_MALFORMED;
    if (link->news.closed)
        return size;
    if (status == FRAME_INCOMPLETE)
        return 0;
    struct primary_message message;
    if (primary_decode(&message, frame))
        note(&link->news, &message);
    return frame.size;
}

static void closed(void *context, [[maybe_unused]] int code)
{
    struct primary_link *link = context;
    link->news.closed = true;
}

static bool answered(void *context)
{
    const struct primary_link *link = context;
    return link->news.greeted || link->news.closed;
}

struct primary_link *primary_link_open(struct loop *loop, const char *controller_address,
                                       struct error *error)
{
    const double deadline_s = loop_now(loop) + greeting_timeout_s;
    g_autofree char *address = arm_port_address(controller_address, ARM_PORT_PRIMARY);
    const int fd = socket_connect(loop, address, deadline_s, error);
    if (fd >= 0) {
        struct primary_link *link = g_new0(struct primary_link, 1);
        link->stream = stream_new(
            loop, fd,
            (struct stream_handler){.received = received, .closed = closed, .context = link});
        if (loop_wait(loop, deadline_s, answered, link) && !link->news.closed)
            return link;
        primary_link_close(link);
    }
    error_set(error, ERROR_WAIT,
              "the arm's controller does not answer at %s; on an e-Series, select Remote Control "
              "and enable the primary interface under Security",
              address);
    return nullptr;
}

void primary_link_close(struct primary_link *link)
{
    if (!link)
        return;
    stream_free(link->stream);
    g_free(link);
}

void primary_link_send(struct primary_link *link, const char *script)
{
    if (!link->news.closed)
        stream_write(link->stream, script, strlen(script));
}

const struct primary_news *primary_link_news(const struct primary_link *link)
{
    return &link->news;
}
