#include "dashboard_link.h"

#include <string.h>

#include "motherlab/arm/settings.h"
#include "motherlab/base/socket.h"
#include "motherlab/base/stream.h"

static constexpr double connect_timeout_s = 3;
static constexpr double reply_timeout_s = 20; // users report replies that took 15 s

struct question {
    struct stream *stream;
    const char *line;
    char *reply;
    bool greeted, answered, failed;
};

static size_t received(void *context, const uint8_t *bytes, size_t size)
{
    struct question *question = context;
    if (question->answered || question->failed)
        return size;
    const size_t used = dashboard_decode_line(question->reply, bytes, size);
    if (used == 0)
        return 0;
    if (question->greeted) {
        question->answered = true;
    } else if (dashboard_decode_reply(question->reply) == DASHBOARD_GREETING) {
        question->greeted = true;
        stream_write(question->stream, question->line, strlen(question->line));
    } else {
        question->failed = true;
    }
    return used;
}

static void closed(void *context, [[maybe_unused]] int code)
{
    struct question *question = context;
    question->failed = true;
}

static bool over(void *context)
{
    const struct question *question = context;
    return question->answered || question->failed;
}

bool dashboard_ask(char reply[DASHBOARD_LINE_SIZE], struct loop *loop,
                   const char *controller_address, const char *command, struct error *error)
{
    g_autofree char *address = arm_port_address(controller_address, ARM_PORT_DASHBOARD);
    g_autofree char *line = g_strconcat(command, "\n", nullptr);
    struct question question = {.line = line, .reply = reply};
    const int fd = socket_connect(loop, address, loop_now(loop) + connect_timeout_s, error);
    if (fd >= 0) {
        question.stream = stream_new(
            loop, fd,
            (struct stream_handler){.received = received, .closed = closed, .context = &question});
        loop_wait(loop, loop_now(loop) + reply_timeout_s, over, &question);
        stream_free(question.stream);
    }
    return question.answered ||
           error_set(error, ERROR_WAIT,
                     "the arm's dashboard at %s did not answer '%s'; on an e-Series, enable it "
                     "under Security",
                     address, command);
}
