#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "motherlab/base/stream.h"
#include "motherlab/base/units.h"

// How long it may take to answer after a stop, to leave once its input has closed, and to obey
// SIGTERM.
static constexpr double grace_s = 2;
static constexpr double exit_poll_s = 0.002;
// After its first answers, which are to a build and a trial, it is watched this long for more.
enum { WATCHED_ANSWERS = 2 };
static constexpr double watch_s = 0.02;

struct process {
    struct loop *loop;
    GPid pid;
    struct stream *input, *output;
    int input_reader_fd; // held open, so that writing to a dead process raises no SIGPIPE
    char *line;          // the first that has come since the last answer
    bool extra_line;
    int answers_watched;
    bool closed, overflowed;
    siginfo_t exit; // si_pid is 0 while it lives
    const struct stop *stop;
};

static size_t take_line(void *context, const uint8_t *bytes, size_t size)
{
    struct process *process = context;
    const uint8_t *end = memchr(bytes, '\n', size);
    if (!end)
        return 0;
    g_autofree char *line = g_strstrip(g_utf8_make_valid((const char *)bytes, end - bytes));
    if (*line && process->line)
        process->extra_line = true;
    else if (*line)
        process->line = g_steal_pointer(&line);
    return (size_t)(end - bytes) + 1;
}

static void note_closed(void *context, int code)
{
    struct process *process = context;
    process->closed = true;
    process->overflowed = code == EMSGSIZE;
}

// Runs between fork and exec.
static void prepare_child(void *context)
{
    stop_unblock_signals(context);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTTOU, SIG_IGN); // it may write to a terminal from its background group
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

struct process *process_start(struct loop *loop, char **argv, char **environment,
                              const char *folder, struct error *error)
{
    g_autoptr(GError) failure = nullptr;
    int input[2] = {-1, -1}, output_fd = -1;
    GPid pid = 0;
    if (!g_unix_open_pipe(input, FD_CLOEXEC, &failure) ||
        !g_spawn_async_with_pipes_and_fds(
            folder, (const char *const *)argv, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, nullptr, input[0], -1, -1, nullptr, nullptr,
            0, &pid, nullptr, &output_fd, nullptr, &failure)) {
        close(input[0]);
        close(input[1]);
        error_set(error, ERROR_RETRY, "could not be started: %s", failure->message);
        return nullptr;
    }
    struct process *process = g_new(struct process, 1);
    *process = (struct process){.loop = loop, .pid = pid, .input_reader_fd = input[0]};
    struct stream_handler handler = {take_line, note_closed, process, PROCESS_MAX_LINE};
    process->input = stream_new(loop, input[1], handler);
    process->output = stream_new(loop, output_fd, handler);
    return process;
}

// The process is not reaped, so its id stays ours to signal.
static bool await_exit(struct process *process)
{
    double deadline_s = loop_now(process->loop) + grace_s;
    while (waitid(P_PID, (id_t)process->pid, &process->exit, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !process->exit.si_pid && loop_now(process->loop) < deadline_s)
        loop_sleep(process->loop, exit_poll_s);
    return process->exit.si_pid != 0;
}

void process_end(struct process *process)
{
    if (!process)
        return;
    stream_free(process->input);
    if (!await_exit(process)) {
        kill(-process->pid, SIGTERM);
        await_exit(process);
    }
    kill(-process->pid, SIGKILL);
    waitpid(process->pid, nullptr, 0);
    stream_free(process->output);
    close(process->input_reader_fd);
    g_free(process->line);
    g_free(process);
}

static bool has_spoken(void *context)
{
    const struct process *process = context;
    return process->line || process->closed;
}

static bool has_spoken_or_must_stop(void *context)
{
    const struct process *process = context;
    return has_spoken(context) || stop_requested(process->stop);
}

static void wake(void *context, short revents)
{
    (void)context, (void)revents;
}

static void await_line(struct process *process, double timeout_s)
{
    struct loop *loop = process->loop;
    struct loop_watch *watch =
        process->stop ? loop_watch_new(loop, stop_fd(process->stop), POLLIN, wake, nullptr)
                      : nullptr;
    bool in_time = loop_wait(loop, loop_now(loop) + timeout_s, has_spoken_or_must_stop, process);
    loop_watch_free(watch);
    if (in_time)
        loop_wait(loop, loop_now(loop) + grace_s, has_spoken, process);
}

static bool explain_silence(struct process *process, double timeout_s, struct error *error)
{
    char number[NUMBER_TEXT_SIZE];
    if (stop_requested(process->stop))
        return error_set(error, ERROR_INTERRUPTED, "was stopped before it answered");
    if (process->overflowed)
        return error_set(error, ERROR_RETRY, "wrote a line of more than %d bytes",
                         PROCESS_MAX_LINE);
    if (!process->closed)
        return error_set(error, ERROR_RETRY,
                         "timed out with no answer after %s s; it must end and flush each line, "
                         "and if it needs longer, raise rig.timeout",
                         number_format(number, timeout_s));
    if (!await_exit(process))
        return error_set(error, ERROR_RETRY, "closed its standard output without answering");
    if (process->exit.si_code == CLD_EXITED)
        return error_set(error, ERROR_RETRY, "exited with status %d without answering",
                         process->exit.si_status);
    return error_set(error, ERROR_RETRY, "died of signal %d (%s) without answering",
                     process->exit.si_status, g_strsignal(process->exit.si_status));
}

// A surplus line could be taken for the answer to a later request, and score the wrong design.
static char *refuse_surplus(const struct process *process, struct error *error)
{
    error_set(error, ERROR_RETRY,
              "wrote more than one line for a request, among them '%.200s'; send anything else to "
              "standard error",
              process->line);
    return nullptr;
}

static bool has_said_too_much(void *context)
{
    const struct process *process = context;
    return process->extra_line || process->closed;
}

// A second line that came after the next request would pass for its answer, so a program with
// that habit must be caught at its start.
static void watch_for_surplus(struct process *process)
{
    if (!process->line || process->answers_watched == WATCHED_ANSWERS)
        return;
    process->answers_watched++;
    loop_wait(process->loop, loop_now(process->loop) + watch_s, has_said_too_much, process);
}

char *process_ask(struct process *process, const char *line, double timeout_s,
                  const struct stop *stop, struct error *error)
{
    loop_sleep(process->loop, 0); // takes in whatever has come unasked
    if (process->line)
        return refuse_surplus(process, error);
    process->stop = stop;
    g_autofree char *ended = g_strconcat(line, "\n", nullptr);
    stream_write(process->input, ended, strlen(ended));
    await_line(process, timeout_s);
    watch_for_surplus(process);
    if (process->extra_line)
        return refuse_surplus(process, error);
    if (!process->line)
        explain_silence(process, timeout_s, error);
    return g_steal_pointer(&process->line);
}
