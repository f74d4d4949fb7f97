// Captures from two devices of the kernel's vivid driver, in the guest that bench/vision-v4l2
// boots, and has vivid inject faults into the second.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "vision/capture/capture.h"
#include "vision/capture/v4l2_setup.h"

#define SECOND_LINK "/dev/v4l/by-path/second"

static void expect(bool holds, const char *what)
{
    printf("%s: %s\n", holds ? "ok" : "FAILED", what);
    if (!holds)
        exit(1);
}

// vivid's own controls have no public numbers.
static void set_control(int fd, const char *name, int value)
{
    struct v4l2_queryctrl control = {.id = V4L2_CTRL_FLAG_NEXT_CTRL};
    while (v4l2_call(fd, VIDIOC_QUERYCTRL, &control) && !g_str_equal(control.name, name))
        control.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
    if (!v4l2_call(fd, VIDIOC_S_CTRL, &(struct v4l2_control){control.id, value}))
        expect(false, name);
}

struct bench {
    struct loop *loop;
    struct capture *capture;
    int control_fd; // of the second camera
};

// Takes pictures, and returns the second camera's. The first must always give one.
static const struct exposure *take(const struct bench *bench)
{
    capture_take(bench->capture, CAPTURE_ALL);
    if (!capture_exposure(bench->capture, 0)->image)
        expect(false, capture_exposure(bench->capture, 0)->problem.text);
    return capture_exposure(bench->capture, 1);
}

static void expect_lost(const struct bench *bench, const char *words)
{
    const struct exposure *second = take(bench);
    expect(!second->image && strstr(second->problem.text, words), second->problem.text);
}

static int shade(const struct exposure *exposure, double across)
{
    const struct image *image = exposure->image;
    return image->pixels[image->height / 2 * image->stride + (int)(across * image->width)];
}

static void check_pictures(const struct bench *bench)
{
    enum { COLOUR_BARS = 0, BLACK = 5, WHITE = 6, BARS = 8 };
    set_control(bench->control_fd, "Test Pattern", COLOUR_BARS);
    const struct exposure *second = take(bench);
    expect(second->image, "both cameras give a picture");
    bool falling = true;
    for (int bar = 1; bar < BARS; bar++)
        falling &= shade(second, (bar + 0.5) / BARS) < shade(second, (bar - 0.5) / BARS);
    expect(falling, "the colour bars grow darker from left to right");

    for (int round = 0; round < 6; round++) {
        loop_sleep(bench->loop, round % 3 ? 0 : 0.5);
        g_usleep(round < 3 ? G_USEC_PER_SEC : 0); // a stall, in which the driver's queue fills
        set_control(bench->control_fd, "Test Pattern", round % 2 ? WHITE : BLACK);
        double asked_s = loop_now(bench->loop);
        second = take(bench);
        expect(second->image && second->time_s >= asked_s && second->time_s < loop_now(bench->loop),
               "a picture is stamped after it was asked for");
        expect((shade(second, 0.5) > UINT8_MAX / 2) == round % 2,
               "and shows a change made just before that");
    }
}

static void check_faults(struct bench *bench)
{
    set_control(bench->control_fd, "Percentage of Dropped Buffers", 100);
    loop_sleep(bench->loop, 0.5);
    expect_lost(bench, "no new frames");
    set_control(bench->control_fd, "Percentage of Dropped Buffers", 0);
    set_control(bench->control_fd, "Inject VIDIOC_STREAMON Error", 1);
    expect_lost(bench, "plug it in again");
    expect(take(bench)->image, "it rejoins");
    set_control(bench->control_fd, "Inject Fatal Streaming Error", 1);
    loop_sleep(bench->loop, 0.5);
    expect(take(bench)->image, "it is reopened after a fatal streaming error");

    set_control(bench->control_fd, "Disconnect", 1);
    close(bench->control_fd);
    unlink(SECOND_LINK);
    loop_sleep(bench->loop, 0.5);
    expect_lost(bench, "not connected");
    expect(symlink("/dev/video2", SECOND_LINK) == 0 && take(bench)->image,
           "it rejoins under another node with the same stable name");
}

static void check_refusal(struct loop *loop, struct cameras_config config, const char *words)
{
    struct capture *capture = capture_new(loop, &config, nullptr);
    capture_take(capture, CAPTURE_ALL);
    const struct exposure *first = capture_exposure(capture, 0);
    expect(!first->image && strstr(first->problem.text, words), first->problem.text);
    capture_free(capture);
}

int main(void)
{
    struct camera_config devices[] = {{"first", "v4l2:/dev/v4l/by-path/first"},
                                      {"second", "v4l2:" SECOND_LINK}};
    const struct cameras_config config = {
        .devices = {2, devices}, .mode = {640, 360, 10, CAMERA_FORMAT_YUYV, 0.008}, .timeout_s = 3};
    const struct log log = log_to_stderr(LOG_LEVEL_INFO);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    struct bench bench = {loop_new((struct loop_clock){}), nullptr, open(SECOND_LINK, O_RDWR)};
    struct cameras_config wrong = config;
    wrong.mode.format = CAMERA_FORMAT_MJPEG;
    check_refusal(bench.loop, wrong, "cannot send mjpeg");
    wrong = config;
    wrong.mode.width = 600;
    check_refusal(bench.loop, wrong, "the nearest for cameras.mode is 640x360");
    bench.capture = capture_new(bench.loop, &config, &log);
    check_pictures(&bench);
    check_refusal(bench.loop, config, "another program");
    check_faults(&bench);
    capture_free(bench.capture);
    loop_free(bench.loop);
    return 0;
}
