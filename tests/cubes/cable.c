#include "cable.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include "support.h"

// The kernel moves a terminal's bytes when it finds time, which a simulated clock does not wait
// for, or when poll() asks.
void cable_push(const struct cable *cable)
{
    struct pollfd ends[2] = {{cable->far_fd, POLLIN}, {cable->near_fd, POLLIN}};
    poll(ends, 2, 0);
}

static void push_bytes(void *context)
{
    struct cable *cable = context;
    cable_push(cable);
    loop_timer_set(cable->timer, loop_now(cable->loop) + 0.002);
}

void cable_plug(struct cable *cable, struct loop *loop, const char *path,
                struct stream_handler far_end)
{
    int fd = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(fd >= 0 && grantpt(fd) == 0 && unlockpt(fd) == 0);
    assert_int_equal(symlink(ptsname(fd), path), 0);
    *cable = (struct cable){.far_end = stream_new(loop, fd, far_end),
                            .loop = loop,
                            .timer = loop_timer_new(loop, push_bytes, cable),
                            .far_fd = fd,
                            .near_fd = open(path, O_RDWR | O_NOCTTY),
                            .path = g_strdup(path)};
    push_bytes(cable);
}

void cable_unplug(struct cable *cable)
{
    loop_timer_free(cable->timer);
    stream_free(cable->far_end);
    close(cable->near_fd);
    unlink(cable->path);
    g_free(cable->path);
    *cable = (struct cable){};
}

// libserialport wants an entry in sysfs and modem lines, which a pseudo-terminal lacks. These
// definitions take the place of the C library's for the whole test program.

static bool is_terminal_entry(const char *path)
{
    return g_str_has_prefix(path, "/sys/class/tty/pts/");
}

int lstat(const char *file, struct stat *buf)
{
    if (!is_terminal_entry(file))
        return fstatat(AT_FDCWD, file, buf, AT_SYMLINK_NOFOLLOW);
    *buf = (struct stat){.st_mode = S_IFLNK};
    return 0;
}

int __lxstat([[maybe_unused]] int version, const char *file, struct stat *buf)
{
    return lstat(file, buf);
}

ssize_t readlink(const char *path, char *buf, size_t len)
{
    if (!is_terminal_entry(path))
        return readlinkat(AT_FDCWD, path, buf, len);
    return (ssize_t)g_strlcpy(buf, "virtual", len);
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    int *argument = va_arg(arguments, int *);
    va_end(arguments);
    if (request == TIOCMGET)
        *argument = 0;
    if (request == TIOCMGET || request == TIOCMBIS || request == TIOCMBIC)
        return 0;
    return (int)syscall(SYS_ioctl, fd, request, argument);
}
