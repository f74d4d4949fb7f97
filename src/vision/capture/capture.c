#include "capture.h"

#include <errno.h>

#include "source.h"

enum {
    MAX_DAMAGED_FRAMES = 5, // in one take; webcams start with one or two
    REST_FACTOR = 20,       // a lost camera rests this many times as long as it held up the others
};

enum stage {
    STAGE_CLOSED,
    STAGE_WAITING, // for a frame
    STAGE_ARRIVED, // but not yet decoded
    STAGE_READY,
};

struct feed {
    const struct source_driver *driver;
    void *source;
    enum stage stage;
    int failure; // the errno with which the source ended; 0 while it works
    double wanted_after_s, deadline_s, reopen_s;
    struct frame frame;
    struct picture decoded;
    struct image image;
    bool whole;          // whether the frame could be decoded
    struct error damage; // if not
    int damaged_frames;  // in this take
    struct exposure exposure;
};

struct capture {
    struct loop *loop;
    const struct cameras_config *config;
    const struct log *log;
    size_t count;
    struct feed feeds[];
};

struct capture *capture_new(struct loop *loop, const struct cameras_config *config,
                            const struct log *log)
{
    const struct camera_config *devices = config->devices.items;
    struct capture *capture =
        g_malloc0(sizeof *capture + config->devices.count * sizeof(struct feed));
    *capture = (struct capture){loop, config, log, config->devices.count};
    for (size_t i = 0; i < capture->count; i++) {
        bool is_v4l2 = g_str_has_prefix(devices[i].address, v4l2_source.scheme);
        capture->feeds[i].driver = is_v4l2 ? &v4l2_source : &socket_source;
        capture->feeds[i].reopen_s = -INFINITY;
    }
    return capture;
}

void capture_free(struct capture *capture)
{
    if (!capture)
        return;
    for (struct feed *feed = capture->feeds; feed < capture->feeds + capture->count; feed++) {
        g_clear_pointer(&feed->source, feed->driver->close);
        picture_clear(&feed->decoded);
    }
    g_free(capture);
}

static bool arrived(void *context, const struct frame *frame)
{
    struct feed *feed = context;
    if (feed->stage != STAGE_WAITING || frame->time_s < feed->wanted_after_s)
        return false;
    feed->frame = *frame;
    feed->stage = STAGE_ARRIVED;
    return true;
}

// A worker may be reading the last frame, so the source is not closed here.
static void failed(void *context, int code)
{
    struct feed *feed = context;
    feed->failure = code;
}

static void close_feed(struct feed *feed)
{
    g_clear_pointer(&feed->source, feed->driver->close);
    feed->stage = STAGE_CLOSED;
    feed->failure = 0;
}

// Its exposure's problem must have been filled in.
static void lose(struct feed *feed, const struct capture *capture, double began_s)
{
    close_feed(feed);
    double now_s = loop_now(capture->loop);
    feed->reopen_s = now_s + REST_FACTOR * (now_s - began_s);
}

static void open_feed(struct capture *capture, size_t index)
{
    const struct camera_config *devices = capture->config->devices.items;
    struct feed *feed = &capture->feeds[index];
    const struct source_setup setup = {capture->loop,
                                       devices[index].address,
                                       &capture->config->mode,
                                       {arrived, failed, feed},
                                       capture->log};
    double began_s = loop_now(capture->loop);
    feed->source = feed->driver->open(&setup, &feed->exposure.problem);
    if (!feed->source)
        lose(feed, capture, began_s);
}

static void ask(struct feed *feed)
{
    feed->stage = STAGE_WAITING;
    feed->driver->request(feed->source);
}

static void begin_take(struct capture *capture, enum capture_need need)
{
    for (size_t i = 0; i < capture->count; i++) {
        struct feed *feed = &capture->feeds[i];
        feed->exposure.image = nullptr;
        feed->damaged_frames = 0;
        if (feed->failure) {
            source_explain(&feed->exposure.problem, feed->failure);
            close_feed(feed);
        }
        bool due = need == CAPTURE_FRESH && loop_now(capture->loop) >= feed->reopen_s;
        if (!feed->source && (due || need == CAPTURE_ALL))
            open_feed(capture, i);
    }
    double now_s = loop_now(capture->loop);
    for (struct feed *feed = capture->feeds; feed < capture->feeds + capture->count; feed++) {
        if (!feed->source)
            continue;
        bool warm = feed->stage != STAGE_CLOSED;
        feed->wanted_after_s =
            need == CAPTURE_NEXT ? nextafter(feed->exposure.time_s, INFINITY) : now_s;
        feed->deadline_s =
            now_s + capture->config->timeout_s + (warm ? 0 : feed->driver->warm_up_s);
        ask(feed);
    }
}

static bool decode(struct feed *feed, const struct camera_mode *mode)
{
    const struct frame *frame = &feed->frame;
    if (frame->damaged ||
        (frame->encoding != FRAME_JPEG && frame->size < frame->stride * (size_t)mode->height))
        return error_set(&feed->damage, ERROR_RETRY, "the frame is incomplete");
    if (frame->encoding == FRAME_GREY) {
        feed->image =
            (struct image){frame->bytes, mode->width, mode->height, (ptrdiff_t)frame->stride};
        return true;
    }
    if (frame->encoding == FRAME_YUYV)
        picture_from_yuyv(&feed->decoded, frame->bytes, mode->width, mode->height,
                          (ptrdiff_t)frame->stride);
    else if (!picture_decode(&feed->decoded, frame->bytes, frame->size, &feed->damage))
        return false;
    feed->image = feed->decoded.image;
    return (feed->image.width == mode->width && feed->image.height == mode->height) ||
           error_set(&feed->damage, ERROR_RETRY, "the frame is %dx%d in place of %dx%d",
                     feed->image.width, feed->image.height, mode->width, mode->height);
}

struct decoding {
    const struct camera_mode *mode;
    struct feed *feeds[CAMERAS_MAX];
    int count;
};

static void decode_all(void *context)
{
    const struct decoding *decoding = context;
    for (int i = 0; i < decoding->count; i++)
        decoding->feeds[i]->whole = decode(decoding->feeds[i], decoding->mode);
}

static void accept_frame(struct feed *feed, const struct capture *capture, double began_s)
{
    struct exposure *exposure = &feed->exposure;
    exposure->frames++;
    if (feed->whole) {
        feed->stage = STAGE_READY;
        exposure->image = &feed->image;
        exposure->time_s = feed->frame.time_s;
        return;
    }
    exposure->damaged_frames++;
    if (++feed->damaged_frames < MAX_DAMAGED_FRAMES) {
        ask(feed);
        return;
    }
    error_set(&exposure->problem, ERROR_WAIT,
              "its frames are damaged: %s; try another cable, or another USB controller",
              feed->damage.text);
    lose(feed, capture, began_s);
}

static void decode_arrivals(struct capture *capture, double began_s)
{
    struct decoding decoding = {.mode = &capture->config->mode};
    for (size_t i = 0; i < capture->count; i++)
        if (capture->feeds[i].stage == STAGE_ARRIVED)
            decoding.feeds[decoding.count++] = &capture->feeds[i];
    if (decoding.count > 0)
        loop_work(capture->loop, decode_all, &decoding);
    for (int i = 0; i < decoding.count; i++)
        accept_frame(decoding.feeds[i], capture, began_s);
}

static bool has_news(void *context)
{
    const struct capture *capture = context;
    for (const struct feed *feed = capture->feeds; feed < capture->feeds + capture->count; feed++)
        if (feed->stage == STAGE_ARRIVED || (feed->stage == STAGE_WAITING && feed->failure))
            return true;
    return false;
}

// INFINITY if no feed is unfinished.
static double next_deadline(const struct capture *capture)
{
    double deadline_s = INFINITY;
    for (const struct feed *feed = capture->feeds; feed < capture->feeds + capture->count; feed++)
        if (feed->stage == STAGE_WAITING || feed->stage == STAGE_ARRIVED)
            deadline_s = fmin(deadline_s, feed->deadline_s);
    return deadline_s;
}

void capture_take(struct capture *capture, enum capture_need need)
{
    begin_take(capture, need);
    double began_s = loop_now(capture->loop);
    while (isfinite(next_deadline(capture))) {
        loop_wait(capture->loop, next_deadline(capture), has_news, capture);
        for (struct feed *feed = capture->feeds; feed < capture->feeds + capture->count; feed++) {
            bool late = loop_now(capture->loop) >= feed->deadline_s;
            if (feed->stage == STAGE_WAITING && (late || feed->failure)) {
                source_explain(&feed->exposure.problem, feed->failure ? feed->failure : ETIMEDOUT);
                lose(feed, capture, began_s);
            }
        }
        decode_arrivals(capture, began_s);
    }
}

const struct exposure *capture_exposure(const struct capture *capture, int camera)
{
    return &capture->feeds[camera].exposure;
}
