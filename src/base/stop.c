#include "motherlab/base/stop.h"

#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

// One Ctrl-C can arrive twice, from the terminal and from a wrapper such as sudo or timeout.
enum { ECHO_US = 250000 };

struct stop {
    atomic_bool requested;
    int fd;
    bool on_signals;
    int signal_fd, quit_fd;
    pthread_t watcher;
};

struct stop *stop_new(void)
{
    struct stop *stop = g_new0(struct stop, 1);
    stop->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return stop;
}

static void *watch_signals(void *context)
{
    struct stop *stop = context;
    struct pollfd fds[] = {{stop->signal_fd, POLLIN, 0}, {stop->quit_fd, POLLIN, 0}};
    gint64 first_us = 0;
    while (!fds[1].revents) {
        struct signalfd_siginfo signal;
        if (poll(fds, G_N_ELEMENTS(fds), -1) <= 0 || read(fds[0].fd, &signal, sizeof signal) <= 0)
            continue;
        if (first_us == 0)
            first_us = g_get_monotonic_time();
        else if (g_get_monotonic_time() - first_us > ECHO_US)
            _exit(EXIT_FAILURE);
        stop_request(stop);
    }
    return nullptr;
}

struct stop *stop_new_on_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // Under nohup a closed terminal must not end the night; blocking would queue its signal.
    struct sigaction hang_up;
    if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    struct stop *stop = stop_new();
    stop->on_signals = true;
    stop->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    stop->quit_fd = eventfd(0, EFD_CLOEXEC);
    if (pthread_create(&stop->watcher, nullptr, watch_signals, stop) != 0)
        g_error("cannot start a thread");
    return stop;
}

void stop_unblock_signals([[maybe_unused]] void *context)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

void stop_free(struct stop *stop)
{
    if (!stop)
        return;
    if (stop->on_signals) {
        eventfd_write(stop->quit_fd, 1);
        pthread_join(stop->watcher, nullptr);
        close(stop->signal_fd);
        close(stop->quit_fd);
    }
    close(stop->fd);
    g_free(stop);
}

void stop_request(struct stop *stop)
{
    atomic_store(&stop->requested, true);
    eventfd_write(stop->fd, 1);
}

bool stop_requested(const struct stop *stop)
{
    return stop && atomic_load(&stop->requested);
}

int stop_fd(const struct stop *stop)
{
    return stop->fd;
}
