#include "v4l2_setup.h"

#include <errno.h>
#include <glib.h>
#include <sys/ioctl.h>

bool v4l2_call(int fd, unsigned long request, void *argument)
{
    int result = 0;
    do
        result = ioctl(fd, request, argument);
    while (result < 0 && errno == EINTR);
    return result >= 0;
}

static bool check_capabilities(int fd, struct error *error)
{
    const uint32_t needed = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    struct v4l2_capability capability = {};
    if (!v4l2_call(fd, VIDIOC_QUERYCAP, &capability))
        return source_explain(error, errno == ENOTTY ? EPROTO : errno);
    return (capability.device_caps & needed) == needed ||
           error_set(error, ERROR_WAIT,
                     "this node gives no pictures; use the one whose name ends in video-index0");
}

static bool set_format(size_t *stride, int fd, const struct camera_mode *mode, struct error *error)
{
    bool compressed = mode->format == CAMERA_FORMAT_MJPEG;
    const struct v4l2_pix_format wanted = {
        .width = (uint32_t)mode->width,
        .height = (uint32_t)mode->height,
        .pixelformat = compressed ? V4L2_PIX_FMT_MJPEG : V4L2_PIX_FMT_YUYV,
        .field = V4L2_FIELD_NONE,
    };
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .fmt.pix = wanted};
    if (!v4l2_call(fd, VIDIOC_S_FMT, &format))
        return source_explain(error, errno);
    const struct v4l2_pix_format *given = &format.fmt.pix;
    if (given->pixelformat != wanted.pixelformat)
        return error_set(error, ERROR_WAIT, "it cannot send %s; try %s as cameras.mode.format",
                         compressed ? "mjpeg" : "yuyv", compressed ? "yuyv" : "mjpeg");
    if (given->width != wanted.width || given->height != wanted.height)
        return error_set(error, ERROR_WAIT,
                         "it has no frames of %dx%d; the nearest for cameras.mode is %ux%u",
                         mode->width, mode->height, given->width, given->height);
    *stride = MAX(given->bytesperline, 2 * given->width);
    return true;
}

// Any rate will do, so a camera that cannot choose one is left as it is.
static void set_rate(int fd, double rate_hz)
{
    enum { RESOLUTION = 1000 };
    struct v4l2_streamparm parameters = {
        .type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
        .parm.capture.timeperframe = {RESOLUTION, (uint32_t)lround(rate_hz * RESOLUTION)},
    };
    v4l2_call(fd, VIDIOC_S_PARM, &parameters);
}

// Controls go by number, as their names differ between kernels.
struct control {
    uint32_t id;
    int value;
    const char *name;
    bool expected; // its absence is worth a warning
};

static bool set_control(int fd, const struct control *control, const struct source_setup *setup,
                        struct error *error)
{
    struct v4l2_queryctrl range = {.id = control->id};
    if (!v4l2_call(fd, VIDIOC_QUERYCTRL, &range) || range.flags & V4L2_CTRL_FLAG_DISABLED) {
        if (control->expected)
            log_write(setup->log, LOG_LEVEL_WARNING, "%s has no control for %s", setup->address,
                      control->name);
        return true;
    }
    int wanted = CLAMP(control->value, range.minimum, range.maximum);
    struct v4l2_control setting = {control->id, wanted};
    if (!v4l2_call(fd, VIDIOC_S_CTRL, &setting) || !v4l2_call(fd, VIDIOC_G_CTRL, &setting))
        return error_set(error, ERROR_WAIT, "its %s cannot be set (%s)", control->name,
                         g_strerror(errno));
    if (abs(setting.value - control->value) >= MAX(range.step, 1))
        log_write(setup->log, LOG_LEVEL_WARNING, "%s set its %s to %d in place of %d",
                  setup->address, control->name, setting.value, control->value);
    return true;
}

bool v4l2_configure(size_t *stride, int fd, const struct source_setup *setup, struct error *error)
{
    const double exposure_unit_s = 100e-6;
    const struct camera_mode *mode = setup->mode;
    // Each automatic goes off before the value that it would override is set.
    const struct control controls[] = {
        {V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL, "exposure mode", false},
        {V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0, "variable frame rate", false},
        {V4L2_CID_EXPOSURE_ABSOLUTE, (int)lround(mode->exposure_s / exposure_unit_s),
         "exposure time", true},
        {V4L2_CID_FOCUS_AUTO, 0, "autofocus", false},
        {V4L2_CID_FOCUS_ABSOLUTE, mode->focus, "focus", false},
    };
    if (!check_capabilities(fd, error) || !set_format(stride, fd, mode, error))
        return false;
    set_rate(fd, mode->rate_hz);
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++)
        if (!set_control(fd, &controls[i], setup, error))
            return false;
    return true;
}
