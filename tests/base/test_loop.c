#include "support.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "motherlab/base/socket.h"
#include "motherlab/base/stop.h"
#include "motherlab/base/stream.h"

static const struct loop_clock simulated = {.simulated = true, .start_s = 100};

struct mark {
    GString *order;
    char letter;
};

static void write_mark(void *context)
{
    const struct mark *mark = context;
    g_string_append_c(mark->order, mark->letter);
}

static void timers_fire_by_time_then_in_the_order_set(void **state)
{
    struct loop *loop = loop_new(simulated);
    g_autoptr(GString) order = g_string_new(nullptr);
    struct mark marks[5];
    struct loop_timer *timers[5];
    const double times_s[] = {5000, 200, 200, 300, 9000};
    for (int i = 0; i < 5; i++) {
        marks[i] = (struct mark){order, (char)('a' + i)};
        timers[i] = loop_timer_new(loop, write_mark, &marks[i]);
        loop_timer_set(timers[i], times_s[i]);
    }
    loop_timer_cancel(timers[3]);
    loop_sleep(loop, 4900);
    assert_string_equal(order->str, "bca");
    assert_true(loop_now(loop) == 5000);
    for (int i = 0; i < 5; i++)
        loop_timer_free(timers[i]);
    loop_free(loop);
}

struct end {
    struct loop *loop;
    struct stream *stream;
    size_t received, limit;
    bool closed, leaves;
    int code;
};

static size_t take_in_fours(void *context, const uint8_t *bytes, size_t size)
{
    struct end *end = context;
    end->received += size / 4 * 4;
    if (end->leaves)
        g_clear_pointer(&end->stream, stream_free);
    return size / 4 * 4;
}

static void note_close(void *context, int code)
{
    struct end *end = context;
    end->closed = true;
    end->code = code;
    g_clear_pointer(&end->stream, stream_free);
}

static void open_end(void *context, int fd)
{
    struct end *end = context;
    end->stream = stream_new(end->loop, fd,
                             (struct stream_handler){take_in_fours, note_close, end, end->limit});
}

static bool is_closed(void *context)
{
    return ((struct end *)context)->closed;
}

static void a_simulated_clock_stands_still_while_bytes_flow(void **state)
{
    struct loop *loop = loop_new(simulated);
    struct end a = {.loop = loop, .limit = 8 << 20}, b = {.loop = loop};
    int fds[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), 0);
    open_end(&a, fds[0]);
    open_end(&b, fds[1]);
    g_autofree char *frame = g_malloc0(4 << 20);
    stream_write(a.stream, frame, (4 << 20) - 1);
    loop_sleep(loop, 0);
    assert_int_equal(b.received, (4 << 20) - 4);
    assert_true(loop_now(loop) == 100);

    b.leaves = true;
    stream_write(a.stream, frame, 1);
    assert_true(loop_wait(loop, 101, is_closed, &a));
    assert_int_equal(a.code, 0);
    assert_false(b.closed);
    loop_free(loop);
}

static void a_peer_that_does_not_read_is_cut_off(void **state)
{
    struct loop *loop = loop_new(simulated);
    struct end writer = {.loop = loop, .limit = 1000};
    int fds[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), 0);
    open_end(&writer, fds[0]);
    for (int i = 0; i < 100000; i++)
        stream_write(writer.stream, "0123456789", 10);
    assert_true(loop_wait(loop, 101, is_closed, &writer));
    assert_int_equal(writer.code, ENOBUFS);
    close(fds[1]);
    loop_free(loop);
}

static void sockets_connect_by_address(void **state)
{
    char *folder = scratch_new();
    g_autofree char *file = g_strconcat("unix:", folder, "/socket", nullptr);
    g_autofree char *abstract = g_strconcat("unix:@", folder, nullptr);
    const char *const addresses[] = {"tcp:127.0.0.1:0", file, abstract};
    struct loop *loop = loop_new((struct loop_clock){});
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        struct error error = {};
        struct end server = {.loop = loop};
        struct listener *listener = listener_new(loop, addresses[i], open_end, &server, &error);
        assert_ok(listener, error);
        g_autofree char *address = g_strdup(listener_address(listener));
        const int fd = socket_connect(loop, address, loop_now(loop) + 30, &error);
        assert_ok(fd >= 0, error);
        assert_int_equal(write(fd, "12345678", 8), 8);
        close(fd);
        assert_true(loop_wait(loop, loop_now(loop) + 30, is_closed, &server));
        assert_int_equal(server.received, 8);
        assert_null(listener_new(loop, address, open_end, &server, &error));
        assert_contains(error.text, "in use");
        listener_free(listener);
    }
    struct error error = {};
    assert_int_equal(socket_connect(loop, file, INFINITY, &error), -1);
    assert_int_equal(error.kind, ERROR_RETRY);
    assert_int_equal(socket_connect(loop, "tcp:127.0.0.1", INFINITY, &error), -1);
    assert_int_equal(error.kind, ERROR_INPUT);
    loop_free(loop);
    scratch_remove(folder);
}

static void count_pulse(void *pulses)
{
    atomic_fetch_add((atomic_int *)pulses, 1);
}

static void wait_for_pulses(void *pulses)
{
    while (atomic_load((atomic_int *)pulses) < 3)
        g_usleep(1000);
}

static void the_loop_keeps_turning_while_work_runs(void **state)
{
    struct loop *loop = loop_new((struct loop_clock){});
    atomic_int pulses = 0;
    loop_set_pulse(loop, 0.001, count_pulse, &pulses);
    loop_work(loop, wait_for_pulses, &pulses);
    assert_true(pulses >= 3);
    loop_free(loop);
}

static void a_paced_clock_does_not_outrun_its_speed(void **state)
{
    const gint64 start_us = g_get_monotonic_time();
    struct loop *loop = loop_new((struct loop_clock){.simulated = true, .speed = 1000});
    loop_sleep(loop, 50);
    assert_true(loop_now(loop) == 50);
    assert_true(g_get_monotonic_time() - start_us >= 49999);
    loop_free(loop);
}

static void a_signal_requests_the_stop(void **state)
{
    struct stop *stop = stop_new_on_signals();
    struct loop *loop = loop_new((struct loop_clock){});
    assert_false(stop_requested(stop));
    kill(getpid(), SIGTERM);
    assert_true(loop_await_fd(loop, stop_fd(stop), POLLIN, loop_now(loop) + 30));
    assert_true(stop_requested(stop));
    loop_free(loop);
    stop_free(stop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_fire_by_time_then_in_the_order_set),
        cmocka_unit_test(a_simulated_clock_stands_still_while_bytes_flow),
        cmocka_unit_test(a_peer_that_does_not_read_is_cut_off),
        cmocka_unit_test(sockets_connect_by_address),
        cmocka_unit_test(the_loop_keeps_turning_while_work_runs),
        cmocka_unit_test(a_paced_clock_does_not_outrun_its_speed),
        cmocka_unit_test(a_signal_requests_the_stop),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
