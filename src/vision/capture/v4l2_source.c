// Streaming from a V4L2 device. Its queue is drained all the time, so no frame grows old in it.
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "v4l2_setup.h"

#define SCHEME "v4l2:"
enum { BUFFERS = 4, NONE_KEPT = -1 };

struct device {
    struct source_setup setup;
    int fd;
    struct loop_watch *watch; // null once it has failed
    size_t stride;
    struct {
        void *bytes;
        size_t size;
    } buffers[BUFFERS];
    int kept; // the buffer that the listener holds
};

static struct v4l2_buffer buffer_at(uint32_t index)
{
    return (struct v4l2_buffer){
        .index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
}

static bool enqueue(const struct device *device, uint32_t index)
{
    struct v4l2_buffer buffer = buffer_at(index);
    return v4l2_call(device->fd, VIDIOC_QBUF, &buffer);
}

static void fail(struct device *device, int code)
{
    g_clear_pointer(&device->watch, loop_watch_free);
    device->setup.listener.failed(device->setup.listener.context, code);
}

// The driver stamps a frame as it starts to arrive, or sometimes as it ends; its exposure began
// before that. Without a stamp on a known clock, it is taken to be as old as a full queue.
static double frame_age(const struct v4l2_buffer *buffer, const struct camera_mode *mode)
{
    if ((buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) != V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC)
        return BUFFERS / mode->rate_hz;
    gint64 stamp_us = buffer->timestamp.tv_sec * G_USEC_PER_SEC + buffer->timestamp.tv_usec;
    double age_s = (double)(g_get_monotonic_time() - stamp_us) / G_USEC_PER_SEC;
    return fmax(age_s, 0) + mode->exposure_s;
}

static bool offer(const struct device *device, const struct v4l2_buffer *buffer)
{
    const struct source_setup *setup = &device->setup;
    const struct frame frame = {
        .bytes = device->buffers[buffer->index].bytes,
        .size = MIN(buffer->bytesused, device->buffers[buffer->index].size),
        .encoding = setup->mode->format == CAMERA_FORMAT_MJPEG ? FRAME_JPEG : FRAME_YUYV,
        .stride = device->stride,
        .time_s = loop_now(setup->loop) - frame_age(buffer, setup->mode),
        .damaged = buffer->flags & V4L2_BUF_FLAG_ERROR,
    };
    return setup->listener.arrived(setup->listener.context, &frame);
}

static void readable(void *context, short revents)
{
    struct device *device = context;
    struct v4l2_buffer buffer = buffer_at(0);
    if (!v4l2_call(device->fd, VIDIOC_DQBUF, &buffer)) {
        if (errno != EAGAIN || revents & (POLLERR | POLLHUP))
            fail(device, errno == EAGAIN ? ENODEV : errno);
    } else if (device->kept == NONE_KEPT && offer(device, &buffer)) {
        device->kept = (int)buffer.index;
    } else if (!enqueue(device, buffer.index)) {
        fail(device, errno);
    }
}

static void request(void *source)
{
    struct device *device = source;
    if (device->watch && device->kept != NONE_KEPT && !enqueue(device, (uint32_t)device->kept))
        fail(device, errno);
    device->kept = NONE_KEPT;
}

static bool start_streaming(struct device *device)
{
    struct v4l2_requestbuffers wish = {
        .count = BUFFERS, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    if (!v4l2_call(device->fd, VIDIOC_REQBUFS, &wish))
        return false;
    for (uint32_t i = 0; i < MIN(wish.count, BUFFERS); i++) {
        struct v4l2_buffer buffer = buffer_at(i);
        if (!v4l2_call(device->fd, VIDIOC_QUERYBUF, &buffer))
            return false;
        void *bytes =
            mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device->fd, buffer.m.offset);
        if (bytes == MAP_FAILED)
            return false;
        device->buffers[i].bytes = bytes;
        device->buffers[i].size = buffer.length;
        if (!enqueue(device, i))
            return false;
    }
    return v4l2_call(device->fd, VIDIOC_STREAMON, &wish.type);
}

struct opening {
    struct device *device;
    struct error *error;
    bool streaming;
};

static void open_blocking(void *context)
{
    struct opening *opening = context;
    struct device *device = opening->device;
    device->fd = open(device->setup.address + strlen(SCHEME), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    opening->streaming =
        (device->fd >= 0 || source_explain(opening->error, errno)) &&
        v4l2_configure(&device->stride, device->fd, &device->setup, opening->error) &&
        (start_streaming(device) || source_explain(opening->error, errno));
}

// Closing the last reference stops the stream, which can block on a camera that has hung.
static void close_blocking(void *context)
{
    struct device *device = context;
    for (int i = 0; i < BUFFERS && device->buffers[i].bytes; i++)
        munmap(device->buffers[i].bytes, device->buffers[i].size);
    if (device->fd >= 0)
        close(device->fd);
}

static void close_device(void *source)
{
    struct device *device = source;
    loop_watch_free(device->watch);
    loop_work(device->setup.loop, close_blocking, device);
    g_free(device);
}

static void *open_device(const struct source_setup *setup, struct error *error)
{
    struct device *device = g_new0(struct device, 1);
    device->setup = *setup;
    device->kept = NONE_KEPT;
    struct opening opening = {device, error, false};
    loop_work(setup->loop, open_blocking, &opening);
    if (!opening.streaming) {
        close_device(device);
        return nullptr;
    }
    device->watch = loop_watch_new(setup->loop, device->fd, POLLIN, readable, device);
    return device;
}

const struct source_driver v4l2_source = {SCHEME, 3, open_device, request, close_device};
