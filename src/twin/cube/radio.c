#include "cube/radio.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "motherlab/base/random.h"
#include "motherlab/base/socket.h"
#include "motherlab/base/stream.h"

static constexpr double byte_s = 10.0 / 9600;
static constexpr double least_stall_s = 0.1;
static constexpr double most_stall_s = 0.5;
static constexpr double sniff_after_s = 5;
static constexpr double noise_chance = 0.05;

enum { BUFFER_BYTES = 4096 }; // a module that is fed more than it can hold loses it

struct packet {
    double due_s;
    size_t size;
    uint8_t bytes[];
};

// One direction. Packets keep their order, so a late one holds up those behind it.
struct lane {
    struct radio *radio;
    GQueue packets;
    size_t queued;
    struct loop_timer *timer;
};

struct radio {
    struct loop *loop;
    struct twin_cube_settings settings;
    struct radio_handler handler;
    struct radio_faults faults;
    gsl_rng *random;
    struct listener *listener;
    struct stream *stream;
    struct lane inward, outward;
    double last_traffic_s;
};

static double draw_delay_s(struct radio *radio, double now_s)
{
    const struct twin_cube_settings *settings = &radio->settings;
    double delay_s = settings->delay_s + settings->jitter_s * gsl_rng_uniform(radio->random);
    if (gsl_rng_uniform(radio->random) < settings->stall_chance)
        delay_s += gsl_ran_flat(radio->random, least_stall_s, most_stall_s);
    if (settings->sniff && now_s - radio->last_traffic_s > sniff_after_s)
        delay_s += gsl_ran_flat(radio->random, 0, most_stall_s);
    radio->last_traffic_s = now_s;
    return delay_s;
}

static void corrupt(struct radio *radio, struct packet *packet)
{
    for (size_t i = 0; i < packet->size; i++)
        if (gsl_rng_uniform(radio->random) < noise_chance)
            packet->bytes[i] ^= (uint8_t)(1U << gsl_rng_uniform_int(radio->random, 8));
}

static void lane_push(struct lane *lane, const uint8_t *bytes, size_t size)
{
    struct radio *radio = lane->radio;
    double now_s = loop_now(radio->loop);
    if (!radio->stream || now_s < radio->faults.silent_s || lane->queued + size > BUFFER_BYTES)
        return;
    const struct packet *last = g_queue_peek_tail(&lane->packets);
    struct packet *packet = g_malloc(sizeof *packet + size);
    packet->due_s =
        fmax(now_s + draw_delay_s(radio, now_s), last ? last->due_s : 0) + (double)size * byte_s;
    packet->size = size;
    memcpy(packet->bytes, bytes, size);
    if (now_s < radio->faults.noisy_s)
        corrupt(radio, packet);
    if (!last)
        loop_timer_set(lane->timer, packet->due_s);
    g_queue_push_tail(&lane->packets, packet);
    lane->queued += size;
}

static void lane_deliver(void *context)
{
    struct lane *lane = context;
    struct radio *radio = lane->radio;
    if (loop_now(radio->loop) < radio->faults.stalled_s) {
        loop_timer_set(lane->timer, radio->faults.stalled_s);
        return;
    }
    g_autofree struct packet *packet = g_queue_pop_head(&lane->packets);
    const struct packet *next = g_queue_peek_head(&lane->packets);
    lane->queued -= packet->size;
    if (next)
        loop_timer_set(lane->timer, next->due_s);
    if (lane == &radio->inward)
        radio->handler.received(radio->handler.context, packet->bytes, packet->size);
    else
        stream_write(radio->stream, packet->bytes, packet->size);
}

static void lane_clear(struct lane *lane)
{
    g_queue_clear_full(&lane->packets, g_free);
    lane->queued = 0;
    loop_timer_cancel(lane->timer);
}

void radio_hang_up(struct radio *radio)
{
    radio->handler.link_changing(radio->handler.context);
    stream_free(radio->stream);
    radio->stream = nullptr;
    lane_clear(&radio->inward);
    lane_clear(&radio->outward);
}

static size_t on_bytes(void *context, const uint8_t *bytes, size_t size)
{
    struct radio *radio = context;
    lane_push(&radio->inward, bytes, size);
    return size;
}

static void on_closed(void *context, [[maybe_unused]] int code)
{
    radio_hang_up(context);
}

static void on_call(void *context, int fd)
{
    struct radio *radio = context;
    double now_s = loop_now(radio->loop);
    if (now_s < radio->faults.refusing_s) {
        close(fd);
        return;
    }
    radio_hang_up(radio);
    radio->last_traffic_s = now_s;
    radio->stream = stream_new(
        radio->loop, fd,
        (struct stream_handler){.received = on_bytes, .closed = on_closed, .context = radio});
}

struct radio *radio_new(struct loop *loop, const struct twin_cube_options *options,
                        struct radio_handler handler, struct error *error)
{
    struct radio *radio = g_new(struct radio, 1);
    *radio = (struct radio){
        .loop = loop,
        .settings = *options->settings,
        .handler = handler,
        .random = random_stream(options->seed, "cube radio", (uint64_t)options->id),
        .inward = {.radio = radio, .timer = loop_timer_new(loop, lane_deliver, &radio->inward)},
        .outward = {.radio = radio, .timer = loop_timer_new(loop, lane_deliver, &radio->outward)},
        .listener = listener_new(loop, options->address, on_call, radio, error),
    };
    if (radio->listener)
        return radio;
    radio_free(radio);
    return nullptr;
}

void radio_free(struct radio *radio)
{
    if (!radio)
        return;
    lane_clear(&radio->inward);
    lane_clear(&radio->outward);
    loop_timer_free(radio->inward.timer);
    loop_timer_free(radio->outward.timer);
    stream_free(radio->stream);
    listener_free(radio->listener);
    gsl_rng_free(radio->random);
    g_free(radio);
}

void radio_send(struct radio *radio, const uint8_t *bytes, size_t size)
{
    lane_push(&radio->outward, bytes, size);
}

bool radio_linked(const struct radio *radio)
{
    return radio->stream != nullptr;
}

struct radio_faults *radio_faults(struct radio *radio)
{
    return &radio->faults;
}
