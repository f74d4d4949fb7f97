// The camera's end of vision/frame_wire.h. Like a real one, it serves one client at a time.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "motherlab/base/random.h"
#include "motherlab/base/socket.h"
#include "motherlab/vision/frame_wire.h"
#include "motherlab/vision/image.h"
#include "renderer.h"

enum { MAX_SIDE = 4096, JPEG_QUALITY = 85 };

struct client {
    int fd;
    struct loop_watch *watch;
    struct frame_request mode;
    int memory_fd;    // until it has been sent
    uint8_t *memory;  // the picture, and as much room again for its JPEG
    size_t jpeg_size; // 0 if the picture has changed since it was compressed
    struct renderer *renderer;
    double taken_s;
};

struct twin_camera {
    struct loop *loop;
    const struct twin_cameras_config *config;
    size_t view;
    uint64_t seed;
    struct scene_source source;
    struct listener *listener;
    struct loop_timer *shutter;
    struct client *client; // or null
    enum twin_camera_fault fault;
    double knock;
};

static size_t picture_size(const struct client *client)
{
    return (size_t)client->mode.width * client->mode.height;
}

static void drop_client(struct twin_camera *camera)
{
    struct client *client = g_steal_pointer(&camera->client);
    if (!client)
        return;
    loop_timer_cancel(camera->shutter);
    loop_watch_free(client->watch);
    close(client->fd);
    if (client->memory_fd >= 0)
        close(client->memory_fd);
    if (client->memory)
        munmap(client->memory, 2 * picture_size(client));
    renderer_free(client->renderer);
    g_free(client);
}

// Attaches `memory_fd` unless it is -1.
static bool send_notice(int fd, struct frame_notice notice, int memory_fd)
{
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    notice.magic = FRAME_WIRE_MAGIC;
    struct msghdr message = {.msg_iov = &(struct iovec){&notice, sizeof notice}, .msg_iovlen = 1};
    if (memory_fd >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *attachment = CMSG_FIRSTHDR(&message);
        *attachment = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(attachment), &memory_fd, sizeof memory_fd);
    }
    return sendmsg(fd, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == sizeof notice;
}

static struct renderer *aim(const struct twin_camera *camera)
{
    const struct twin_camera_config *views = camera->config->views.items;
    const struct frame_request *mode = &camera->client->mode;
    struct calibrated_camera truth =
        twin_camera_truth(&views[camera->view], mode->width, mode->height);
    struct vec3 turn = vec3_scale((struct vec3){M_SQRT1_2, M_SQRT1_2, 0}, camera->knock);
    truth.camera_from_table = transform_compose(
        transform_from_rotation_vector((struct vec3){0, 0, 0}, turn), truth.camera_from_table);
    return renderer_new(&truth, camera->config, random_seed(camera->seed, "view", camera->view));
}

static void take_picture(struct twin_camera *camera)
{
    struct client *client = camera->client;
    struct scene scene = {};
    if (camera->fault != TWIN_CAMERA_COVERED)
        camera->source.describe(camera->source.context, &scene);
    if (!client->renderer)
        client->renderer = aim(camera);
    if (renderer_draw(client->memory, client->renderer, &scene))
        client->jpeg_size = 0;
    client->taken_s = loop_now(camera->loop);
}

static void compress_picture(struct client *client)
{
    g_autoptr(GBytes) jpeg =
        jpeg_encode(client->memory, client->mode.width, client->mode.height, 1, JPEG_QUALITY);
    client->jpeg_size = MIN(g_bytes_get_size(jpeg), picture_size(client));
    memcpy(client->memory + picture_size(client), g_bytes_get_data(jpeg, nullptr),
           client->jpeg_size);
}

static void release_shutter(void *context)
{
    struct twin_camera *camera = context;
    struct client *client = camera->client;
    if (camera->fault == TWIN_CAMERA_SILENT)
        return;
    if (camera->fault != TWIN_CAMERA_STALE)
        take_picture(camera);
    struct frame_notice notice = {.encoding = FRAME_GREY,
                                  .size = picture_size(client),
                                  .age_s = loop_now(camera->loop) - client->taken_s};
    bool cut = camera->fault == TWIN_CAMERA_HALF_FRAMES;
    if (camera->config->mjpeg || cut) {
        if (client->jpeg_size == 0)
            compress_picture(client);
        notice.encoding = FRAME_JPEG;
        notice.offset = (uint32_t)picture_size(client);
        notice.size = cut ? client->jpeg_size / 2 : client->jpeg_size;
    }
    if (!send_notice(client->fd, notice, client->memory_fd)) {
        drop_client(camera);
    } else if (client->memory_fd >= 0) {
        close(client->memory_fd);
        client->memory_fd = -1;
    }
}

// Returns 0 or an errno.
static int start_stream(struct client *client, const struct frame_request *mode)
{
    if (mode->width < 1 || mode->width > MAX_SIDE || mode->height < 1 || mode->height > MAX_SIDE ||
        !(mode->rate_hz >= 1 && mode->rate_hz <= 1000))
        return EINVAL;
    client->mode = *mode;
    size_t size = 2 * picture_size(client);
    client->memory_fd = memfd_create("frames", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (client->memory_fd < 0 || ftruncate(client->memory_fd, (off_t)size) != 0 ||
        fcntl(client->memory_fd, F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        return errno;
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, client->memory_fd, 0);
    if (memory == MAP_FAILED)
        return errno;
    madvise(memory, picture_size(client), MADV_POPULATE_WRITE); // quicker than a fault a page
    client->memory = memory;
    return 0;
}

static void readable(void *context, [[maybe_unused]] short revents)
{
    struct twin_camera *camera = context;
    struct client *client = camera->client;
    struct frame_request request;
    if (recv(client->fd, &request, sizeof request, 0) != sizeof request ||
        request.magic != FRAME_WIRE_MAGIC) {
        drop_client(camera);
        return;
    }
    int failure = camera->fault == TWIN_CAMERA_NO_BANDWIDTH ? ENOSPC : 0;
    if (!failure && !client->memory)
        failure = start_stream(client, &request);
    if (failure) {
        send_notice(client->fd, (struct frame_notice){.failure = failure}, -1);
        drop_client(camera);
        return;
    }
    // Frames are taken on a steady beat. The margin keeps rounding from giving the last beat again.
    const double margin = 1e-3;
    double beat = floor(loop_now(camera->loop) * client->mode.rate_hz + margin) + 1;
    loop_timer_set(camera->shutter, beat / client->mode.rate_hz);
}

static void accepted(void *context, int fd)
{
    struct twin_camera *camera = context;
    // A client that has left may not have been noticed yet.
    if (camera->client && recv(camera->client->fd, &(char){}, 1, MSG_PEEK) == 0)
        drop_client(camera);
    if (camera->client || camera->fault == TWIN_CAMERA_UNPLUGGED) {
        send_notice(fd, (struct frame_notice){.failure = camera->client ? EBUSY : ENODEV}, -1);
        close(fd);
        return;
    }
    camera->client = g_new0(struct client, 1);
    *camera->client =
        (struct client){.fd = fd,
                        .watch = loop_watch_new(camera->loop, fd, POLLIN, readable, camera),
                        .memory_fd = -1};
}

struct twin_camera *twin_camera_new(struct loop *loop, const char *address,
                                    const struct twin_cameras_config *config, size_t index,
                                    uint64_t seed, struct scene_source source, struct error *error)
{
    if (index >= config->views.count) {
        error_set(
            error, ERROR_INPUT,
            "twin.cameras.views has %zu cameras, fewer than cameras.devices; add a view for each",
            config->views.count);
        return nullptr;
    }
    struct twin_camera *camera = g_new0(struct twin_camera, 1);
    *camera = (struct twin_camera){loop, config, index, seed, source};
    camera->shutter = loop_timer_new(loop, release_shutter, camera);
    camera->listener = listener_new(loop, address, accepted, camera, error);
    if (!camera->listener)
        g_clear_pointer(&camera, twin_camera_free);
    return camera;
}

void twin_camera_free(struct twin_camera *camera)
{
    if (!camera)
        return;
    drop_client(camera);
    listener_free(camera->listener);
    loop_timer_free(camera->shutter);
    g_free(camera);
}

void twin_camera_set_fault(struct twin_camera *camera, enum twin_camera_fault fault)
{
    camera->fault = fault;
    if (fault == TWIN_CAMERA_UNPLUGGED)
        drop_client(camera);
}

static void forget_aim(struct twin_camera *camera)
{
    if (camera->client)
        g_clear_pointer(&camera->client->renderer, renderer_free);
}

void twin_camera_knock(struct twin_camera *camera, double angle)
{
    if (angle != camera->knock)
        forget_aim(camera);
    camera->knock = angle;
}

void twin_camera_swap(struct twin_camera *first, struct twin_camera *second)
{
    const struct twin_camera held = *first;
    first->view = second->view;
    first->knock = second->knock;
    second->view = held.view;
    second->knock = held.knock;
    forget_aim(first);
    forget_aim(second);
}
