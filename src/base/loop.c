#include "motherlab/base/loop.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum { MOST_EVENTS = 32 };
static constexpr double longest_block_s = 3600;
// A paced clock that has fallen this far behind real time does not race to catch up.
static constexpr double most_lag_s = 0.25;

struct loop {
    struct loop_clock clock;
    double simulated_s;
    double paced_real_s; // the real time at which a paced clock should have read simulated_s
    int epoll_fd;
    struct epoll_event events[MOST_EVENTS]; // being dispatched; a freed watch is struck out
    int event_count;
    GQueue timers; // those that are set, earliest first
    bool in_callback;
    struct {
        void (*call)(void *context);
        void *context;
        double interval_s, next_real_s;
    } pulse;
};

struct loop_timer {
    struct loop *loop;
    GList link; // its data is null while the timer is unset
    double when_s;
    void (*fire)(void *context);
    void *context;
};

struct loop_watch {
    struct loop *loop;
    int fd;
    bool duplicate;
    short events;
    void (*ready)(void *context, short revents);
    void *context;
};

// These calls fail only when memory or descriptors have run out, or on a programming mistake.
static void must(bool succeeded, const char *call)
{
    if (!succeeded)
        g_error("%s: %s", call, g_strerror(errno));
}

static double real_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct loop *loop_new(struct loop_clock clock)
{
    struct loop *loop = g_new0(struct loop, 1);
    loop->clock = clock;
    if (!clock.simulated && clock.speed == 0)
        loop->clock.speed = 1;
    loop->simulated_s = clock.start_s;
    loop->paced_real_s = real_now();
    loop->pulse.next_real_s = INFINITY;
    loop->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    must(loop->epoll_fd >= 0, "epoll_create1");
    return loop;
}

void loop_free(struct loop *loop)
{
    if (!loop)
        return;
    close(loop->epoll_fd);
    g_free(loop);
}

double loop_now(const struct loop *loop)
{
    return loop->clock.simulated ? loop->simulated_s : real_now() * loop->clock.speed;
}

void loop_set_pulse(struct loop *loop, double real_interval_s, void (*pulse)(void *context),
                    void *context)
{
    loop->pulse.call = pulse;
    loop->pulse.context = context;
    loop->pulse.interval_s = real_interval_s;
    loop->pulse.next_real_s = pulse ? real_now() : INFINITY;
}

static void give_pulse(struct loop *loop)
{
    if (loop->pulse.call && real_now() >= loop->pulse.next_real_s) {
        loop->pulse.next_real_s = real_now() + loop->pulse.interval_s;
        loop->pulse.call(loop->pulse.context);
    }
}

// False if no descriptor was ready.
static bool serve_watches(struct loop *loop)
{
    loop->event_count = epoll_wait(loop->epoll_fd, loop->events, MOST_EVENTS, 0);
    const bool any = loop->event_count > 0;
    for (int i = 0; i < loop->event_count; i++) {
        const struct loop_watch *watch = loop->events[i].data.ptr;
        if (watch)
            watch->ready(watch->context, (short)loop->events[i].events);
    }
    loop->event_count = 0;
    return any;
}

// Returns early if a descriptor becomes ready or the pulse is due.
static void block_until(const struct loop *loop, double real_s)
{
    const double wait_s = fmin(fmin(real_s, loop->pulse.next_real_s) - real_now(), longest_block_s);
    if (wait_s <= 0)
        return;
    const struct timespec timeout = {(time_t)wait_s, (long)(fmod(wait_s, 1) * 1e9)};
    ppoll(&(struct pollfd){.fd = loop->epoll_fd, .events = POLLIN}, 1, &timeout, nullptr);
}

static double next_timer_s(const struct loop *loop)
{
    const GList *first = loop->timers.head;
    return first ? ((const struct loop_timer *)first->data)->when_s : INFINITY;
}

static void fire_next_timer(struct loop *loop)
{
    struct loop_timer *timer = g_queue_peek_head(&loop->timers);
    loop_timer_cancel(timer);
    timer->fire(timer->context);
}

// Descriptors go first, so that after a stall a timeout cannot overtake the answer that has come.
static void turn_real(struct loop *loop, double deadline_s)
{
    block_until(loop, fmin(next_timer_s(loop), deadline_s) / loop->clock.speed);
    serve_watches(loop);
    if (next_timer_s(loop) <= loop_now(loop))
        fire_next_timer(loop);
}

// False if real time does not yet allow a simulated clock to jump to `when_s`.
static bool keep_pace(struct loop *loop, double when_s)
{
    if (isinf(when_s)) {
        block_until(loop, INFINITY);
        return false;
    }
    if (loop->clock.speed == 0)
        return true;
    const double due_real_s = loop->paced_real_s + (when_s - loop->simulated_s) / loop->clock.speed;
    block_until(loop, due_real_s);
    if (real_now() < due_real_s)
        return false;
    loop->paced_real_s = fmax(due_real_s, real_now() - most_lag_s);
    return true;
}

// False once nothing is left to happen by the deadline, and the clock stands there.
static bool turn_simulated(struct loop *loop, double deadline_s)
{
    if (serve_watches(loop))
        return true;
    const double timer_s = next_timer_s(loop);
    const double when_s = fmax(fmin(timer_s, deadline_s), loop->simulated_s);
    if (!keep_pace(loop, when_s))
        return true;
    loop->simulated_s = when_s;
    if (timer_s > when_s)
        return false;
    fire_next_timer(loop);
    return true;
}

static bool turn(struct loop *loop, double deadline_s)
{
    give_pulse(loop);
    if (loop->clock.simulated)
        return turn_simulated(loop, deadline_s);
    turn_real(loop, deadline_s);
    return loop_now(loop) < deadline_s;
}

bool loop_wait(struct loop *loop, double deadline_s, bool (*done)(void *context), void *context)
{
    assert(!loop->in_callback && "a loop's callback must not wait");
    assert(!isnan(deadline_s));
    for (bool in_time = true; !done(context);) {
        if (!in_time)
            return false;
        loop->in_callback = true;
        in_time = turn(loop, deadline_s);
        loop->in_callback = false;
    }
    return true;
}

static bool never([[maybe_unused]] void *context)
{
    return false;
}

void loop_sleep(struct loop *loop, double duration_s)
{
    loop_wait(loop, loop_now(loop) + duration_s, never, nullptr);
}

struct job {
    void (*work)(void *context);
    void *context;
    int finished_fd;
};

static void *run_job(void *context)
{
    const struct job *job = context;
    job->work(job->context);
    eventfd_write(job->finished_fd, 1);
    return nullptr;
}

static void raise_flag(void *flag, [[maybe_unused]] short revents)
{
    *(bool *)flag = true;
}

static bool flag_raised(void *flag)
{
    return *(const bool *)flag;
}

bool loop_await_fd(struct loop *loop, int fd, short events, double deadline_s)
{
    bool ready = false;
    struct loop_watch *watch = loop_watch_new(loop, fd, events, raise_flag, &ready);
    loop_wait(loop, deadline_s, flag_raised, &ready);
    loop_watch_free(watch);
    return ready;
}

void loop_work(struct loop *loop, void (*work)(void *context), void *context)
{
    // While a simulated clock stands still nothing else can happen, so no thread is needed.
    if (loop->clock.simulated) {
        work(context);
        return;
    }
    struct job job = {work, context, eventfd(0, EFD_CLOEXEC)};
    must(job.finished_fd >= 0, "eventfd");
    pthread_t thread;
    errno = pthread_create(&thread, nullptr, run_job, &job);
    must(errno == 0, "pthread_create");
    loop_await_fd(loop, job.finished_fd, POLLIN, INFINITY);
    pthread_join(thread, nullptr);
    close(job.finished_fd);
}

struct loop_timer *loop_timer_new(struct loop *loop, void (*fire)(void *context), void *context)
{
    struct loop_timer *timer = g_new(struct loop_timer, 1);
    *timer = (struct loop_timer){.loop = loop, .fire = fire, .context = context};
    return timer;
}

void loop_timer_set(struct loop_timer *timer, double when_s)
{
    assert(!isnan(when_s));
    loop_timer_cancel(timer);
    timer->when_s = when_s;
    timer->link.data = timer;
    GList *later = timer->loop->timers.head;
    while (later && ((const struct loop_timer *)later->data)->when_s <= when_s)
        later = later->next;
    g_queue_insert_before_link(&timer->loop->timers, later, &timer->link);
}

void loop_timer_cancel(struct loop_timer *timer)
{
    if (timer->link.data)
        g_queue_unlink(&timer->loop->timers, &timer->link);
    timer->link.data = nullptr;
}

void loop_timer_free(struct loop_timer *timer)
{
    if (timer)
        loop_timer_cancel(timer);
    g_free(timer);
}

// The event bits of epoll are those of poll.
static bool control(struct loop_watch *watch, int operation)
{
    struct epoll_event event = {.events = (uint16_t)watch->events, .data.ptr = watch};
    return epoll_ctl(watch->loop->epoll_fd, operation, watch->fd, &event) == 0;
}

struct loop_watch *loop_watch_new(struct loop *loop, int fd, short events,
                                  void (*ready)(void *context, short revents), void *context)
{
    struct loop_watch *watch = g_new(struct loop_watch, 1);
    *watch = (struct loop_watch){loop, fd, false, events, ready, context};
    if (!control(watch, EPOLL_CTL_ADD)) {
        // Epoll takes a descriptor only once, so a second watch on it needs a copy.
        must(errno == EEXIST, "epoll_ctl");
        watch->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
        watch->duplicate = true;
        must(control(watch, EPOLL_CTL_ADD), "epoll_ctl");
    }
    return watch;
}

void loop_watch_set(struct loop_watch *watch, short events)
{
    if (events == watch->events)
        return;
    watch->events = events;
    must(control(watch, EPOLL_CTL_MOD), "epoll_ctl");
}

void loop_watch_free(struct loop_watch *watch)
{
    if (!watch)
        return;
    struct loop *loop = watch->loop;
    for (int i = 0; i < loop->event_count; i++)
        if (loop->events[i].data.ptr == watch)
            loop->events[i].data.ptr = nullptr;
    control(watch, EPOLL_CTL_DEL);
    if (watch->duplicate)
        close(watch->fd);
    g_free(watch);
}
