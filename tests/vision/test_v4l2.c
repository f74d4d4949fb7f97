// The V4L2 code against an imitation of a UVC webcam, for what the kernel's vivid driver lacks:
// MJPEG, exposure and focus. The device is a FIFO, with a byte in it for each finished frame, and
// the linker sends ioctl and mmap here.
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/capture.h"
#include "support.h"

enum { SIDE = 64, BUFFERS = 4, BUFFER_SIZE = 4096, CONTROLS = 4 };
enum { EXPOSURE_MODE, EXPOSURE, AUTOFOCUS, FOCUS };
static const uint32_t control_ids[CONTROLS] = {V4L2_CID_EXPOSURE_AUTO, V4L2_CID_EXPOSURE_ABSOLUTE,
                                               V4L2_CID_FOCUS_AUTO, V4L2_CID_FOCUS_ABSOLUTE};

static struct webcam {
    char *folder, *address;
    int fifo;
    struct loop *loop;
    struct loop_timer *beat;
    struct camera_config device;
    struct cameras_config config;
    struct capture *capture;
    int controls[CONTROLS];
    uint8_t *memory[BUFFERS];
    struct v4l2_buffer buffers[BUFFERS];
    GQueue empty;               // of buffers
    int start_failure, failure; // errnos
    int cut_frames, flagged_frames;
    uint8_t shade;
} webcam;

static void plug_in(void)
{
    const int automatic[CONTROLS] = {V4L2_EXPOSURE_APERTURE_PRIORITY, 333, 1, 250};
    memcpy(webcam.controls, automatic, sizeof automatic);
    webcam.failure = 0;
    for (uint8_t index; read(webcam.fifo, &index, 1) == 1;)
        continue;
}

static void finish_frame(void *context)
{
    loop_timer_set(webcam.beat, loop_now(webcam.loop) + 0.05);
    struct v4l2_buffer *buffer = g_queue_pop_head(&webcam.empty);
    if (!buffer)
        return;
    uint8_t pixels[SIDE * SIDE];
    memset(pixels, webcam.shade, sizeof pixels);
    g_autoptr(GBytes) jpeg = jpeg_encode(pixels, SIDE, SIDE, 1, 90);
    memcpy(webcam.memory[buffer->index], g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg));
    buffer->bytesused = (uint32_t)g_bytes_get_size(jpeg) - (webcam.cut_frames-- > 0 ? 20 : 0);
    buffer->flags =
        V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC | (webcam.flagged_frames-- > 0 ? V4L2_BUF_FLAG_ERROR : 0);
    assert_int_equal(write(webcam.fifo, &(uint8_t){(uint8_t)buffer->index}, 1), 1);
}

static int control(unsigned long request, void *argument)
{
    struct v4l2_control *setting = argument;
    int which = 0;
    while (which < CONTROLS && control_ids[which] != setting->id)
        which++;
    if (which == CONTROLS)
        return EINVAL;
    bool overridden =
        (which == EXPOSURE && webcam.controls[EXPOSURE_MODE] != V4L2_EXPOSURE_MANUAL) ||
        (which == FOCUS && webcam.controls[AUTOFOCUS]);
    if (request == VIDIOC_QUERYCTRL)
        ((struct v4l2_queryctrl *)argument)->maximum = 2047;
    else if (request == VIDIOC_G_CTRL)
        setting->value = webcam.controls[which];
    else if (overridden)
        return EACCES;
    else
        webcam.controls[which] = setting->value;
    return 0;
}

static int dequeue(struct v4l2_buffer *buffer)
{
    uint8_t index;
    if (read(webcam.fifo, &index, 1) != 1)
        return EAGAIN;
    *buffer = webcam.buffers[index];
    // In the future, which counts as now however slowly this test runs.
    buffer->timestamp.tv_sec = g_get_monotonic_time() / G_USEC_PER_SEC + 100;
    return 0;
}

static int answer(unsigned long request, void *argument)
{
    struct v4l2_buffer *buffer = argument;
    switch (request) {
    case VIDIOC_QUERYCAP:
        ((struct v4l2_capability *)argument)->device_caps =
            V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    case VIDIOC_QUERYCTRL:
    case VIDIOC_G_CTRL:
    case VIDIOC_S_CTRL:
        return control(request, argument);
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER_SIZE;
        buffer->m.offset = buffer->index * BUFFER_SIZE;
        webcam.buffers[buffer->index] = *buffer;
        return 0;
    case VIDIOC_QBUF:
        g_queue_push_tail(&webcam.empty, &webcam.buffers[buffer->index]);
        return 0;
    case VIDIOC_DQBUF:
        return dequeue(buffer);
    case VIDIOC_STREAMON:
        if (webcam.start_failure)
            g_queue_clear(&webcam.empty);
        return webcam.start_failure;
    default:
        return 0;
    }
}

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
    errno = webcam.failure ? webcam.failure : answer(request, argument);
    return errno ? -1 : 0;
}

void *__real_mmap(void *place, size_t size, int protection, int flags, int fd, off_t offset);

void *__wrap_mmap(void *place, size_t size, int protection, int flags, int fd, off_t offset)
{
    return webcam.memory[offset / BUFFER_SIZE] = __real_mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static int set_up(void **state)
{
    webcam = (struct webcam){.folder = scratch_new(),
                             .loop = loop_new((struct loop_clock){.simulated = true})};
    webcam.address = g_strconcat("v4l2:", webcam.folder, "/webcam", nullptr);
    const char *path = strchr(webcam.address, '/');
    assert_int_equal(mkfifo(path, 0600), 0);
    webcam.fifo = open(path, O_RDWR | O_NONBLOCK);
    webcam.beat = loop_timer_new(webcam.loop, finish_frame, nullptr);
    loop_timer_set(webcam.beat, 0.05);
    webcam.device = (struct camera_config){"webcam", webcam.address};
    webcam.config =
        (struct cameras_config){.devices = {1, &webcam.device},
                                .mode = {SIDE, SIDE, 20, CAMERA_FORMAT_MJPEG, 0.008, 30},
                                .timeout_s = 1};
    webcam.capture = capture_new(webcam.loop, &webcam.config, nullptr);
    plug_in();
    return 0;
}

static int tear_down(void **state)
{
    capture_free(webcam.capture);
    g_queue_clear(&webcam.empty);
    loop_timer_free(webcam.beat);
    loop_free(webcam.loop);
    close(webcam.fifo);
    g_free(webcam.address);
    scratch_remove(webcam.folder);
    return 0;
}

static const struct exposure *take(void)
{
    capture_take(webcam.capture, CAPTURE_ALL);
    return capture_exposure(webcam.capture, 0);
}

static void assert_fixed_controls(void)
{
    assert_memory_equal(webcam.controls, ((int[]){V4L2_EXPOSURE_MANUAL, 80, 0, 30}),
                        sizeof webcam.controls);
}

static void exposure_and_focus_are_fixed_again_after_unplugging(void **state)
{
    assert_non_null(take()->image);
    assert_fixed_controls();
    loop_sleep(webcam.loop, 0.2);
    webcam.failure = ENODEV;
    loop_sleep(webcam.loop, 0.2);
    assert_null(take()->image);
    assert_contains(take()->problem.text, "not connected");
    g_queue_clear(&webcam.empty);
    plug_in();
    assert_non_null(take()->image);
    assert_fixed_controls();
}

static void a_frame_whose_exposure_began_before_the_request_is_passed_over(void **state)
{
    take();
    loop_sleep(webcam.loop, 2.545);
    webcam.shade = 200;
    double asked_s = loop_now(webcam.loop);
    const struct exposure *exposure = take();
    assert_int_equal(exposure->image->pixels[0], 200);
    assert_near(exposure->time_s - asked_s, 0.047, 1e-6);
}

static void cut_and_flagged_frames_are_dropped(void **state)
{
    webcam.cut_frames = 2;
    assert_non_null(take()->image);
    webcam.flagged_frames = 2;
    assert_int_equal(take()->damaged_frames, 4);
}

static void no_space_at_the_start_of_the_stream_means_bandwidth(void **state)
{
    webcam.start_failure = ENOSPC;
    assert_contains(take()->problem.text, "USB bus has no bandwidth");
}

#define webcam_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        webcam_test(exposure_and_focus_are_fixed_again_after_unplugging),
        webcam_test(a_frame_whose_exposure_began_before_the_request_is_passed_over),
        webcam_test(cut_and_flagged_frames_are_dropped),
        webcam_test(no_space_at_the_start_of_the_stream_means_bandwidth),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
