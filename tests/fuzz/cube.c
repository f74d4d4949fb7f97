// Both ends of a cube's link. The input is a script of raw bytes, of sound frames with arbitrary
// contents (which the checksum would otherwise keep out), and of pauses.
#include <assert.h>
#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/core.h"
#include "cubes/cube.h"

static void ignore_bytes(void *context, const uint8_t *bytes, uint8_t size)
{
    assert(size <= WIRE_MAX_FRAME);
}

static void check_pulse(void *context, uint32_t at_us, uint16_t width)
{
    assert(width == 0 || (width >= WIRE_LEAST_WIDTH && width <= WIRE_MOST_WIDTH));
}

static uint16_t battery_mv(void *context)
{
    return 3700;
}

static void ignore_number(void *context, uint16_t number)
{
}

static void ignore_hang(void *context)
{
}

struct ends {
    struct core core;
    uint32_t now_us;
    struct loop *loop;
    int fd; // the host reads what is written here
};

static void deliver(struct ends *ends, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        core_receive(&ends->core, bytes[i], ends->now_us);
    send(ends->fd, bytes, size, MSG_NOSIGNAL);
}

// Returns how many bytes the step took.
static size_t play_step(struct ends *ends, uint8_t step, const uint8_t *data, size_t size)
{
    uint8_t amount = step / 4;
    if (step % 4 == 0) {
        ends->now_us += amount * 10000;
        core_advance(&ends->core, ends->now_us);
        loop_sleep(ends->loop, amount * 0.01);
        return 0;
    }
    if (step % 4 == 1) {
        deliver(ends, data, MIN(size, amount));
        return MIN(size, amount);
    }
    struct wire_message message = {};
    uint8_t frame[WIRE_MAX_FRAME];
    size = MIN(size, MIN(amount, sizeof message));
    memcpy(&message, data, size);
    message.gait.start_us += ends->now_us;
    deliver(ends, frame, wire_encode(frame, &message));
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct core_board board = {ignore_bytes, check_pulse, battery_mv, ignore_number,
                                     ignore_hang};
    const struct cubes_settings settings = {.count = 1, .address_prefix = "unix:@unused"};
    int fds[2];
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, fds);
    struct ends ends = {.now_us = UINT32_MAX - 1000000,
                        .loop = loop_new((struct loop_clock){.simulated = true}),
                        .fd = fds[1]};
    core_boot(&ends.core, &board, 1);
    struct cubes *cubes = cubes_new(ends.loop, &settings, nullptr, nullptr);
    struct cube *cube = cubes_find(cubes, 1);
    cube_attach(cube, fds[0]);
    cube_send(cube, &(struct wire_message){.type = WIRE_HELLO, .token = 1});

    for (size_t at = 0; at < size; at++)
        at += play_step(&ends, data[at], data + at + 1, size - at - 1);

    // Whatever it was told, a cube that hears no more lets go.
    core_advance(&ends.core, ends.now_us + WIRE_LEASE_MS * 1000 + 2 * WIRE_FRAME_US);
    assert(ends.core.motion.state == WIRE_LIMP);
    if (cube->clock.added > 0)
        clock_fit_tick((struct clock_fit[]){cube_clock_fit(&cube->clock)}, loop_now(ends.loop));
    cubes_free(cubes);
    close(ends.fd);
    loop_free(ends.loop);
    return 0;
}
