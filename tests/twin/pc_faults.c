// Preloaded into motherlab, this makes its PC fail at chosen commits to its SQLite databases.
//
// PC_FAULTS is a list such as "f3 f3 j9 a12", in order, of a fault and the number of its commit:
//   b, a  the process is killed just before or after it
//   f     one attempt at it finds the disk full
//   j     the date jumps, by turns a day forward and two days back
// PC_LOG names a file that gets the letter of each fault, and a dot for each commit.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static constexpr long day_s = 86400;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t faults_read; // letters of PC_FAULTS
static atomic_long commits, date_shift_s;
static atomic_bool unsynced;

static bool is_write_ahead_log(int fd)
{
    char link[32];
    char path[PATH_MAX];

    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const ssize_t length = readlink(link, path, sizeof path);
    return length > 4 && memcmp(path + length - 4, "-wal", 4) == 0;
}

static void note(char letter)
{
    const char *path = getenv("PC_LOG");
    const int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;

    if (fd >= 0 && (write(fd, &letter, 1) != 1 || close(fd) != 0))
        abort();
}

static bool strikes(char kind, long commit)
{
    const char *faults = getenv("PC_FAULTS");
    char *end = nullptr;

    pthread_mutex_lock(&lock);
    const bool due = faults && faults[faults_read] == kind &&
                     strtol(faults + faults_read + 1, &end, 10) <= commit;
    if (due) {
        faults_read = (size_t)(end - faults) + (*end == ' ');
        note(kind);
    }
    pthread_mutex_unlock(&lock);
    return due;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    if (is_write_ahead_log(fd)) {
        if (strikes('b', commits + 1))
            (void)raise(SIGKILL);
        if (strikes('j', commits + 1))
            date_shift_s = date_shift_s > 0 ? -day_s : day_s;
        if (strikes('f', commits + 1)) {
            errno = ENOSPC;
            return -1;
        }
        unsynced = true;
    }
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fdatasync(int fildes)
{
    if (is_write_ahead_log(fildes) && atomic_exchange(&unsynced, false)) {
        note('.');
        if (strikes('a', ++commits))
            (void)raise(SIGKILL);
    }
    return (int)syscall(SYS_fdatasync, fildes);
}

int fsync(int fd)
{
    return fdatasync(fd);
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static int (*_Atomic real)(clockid_t, struct timespec *);

    if (!real)
        real = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    const int status = real(clock_id, tp);
    if (clock_id == CLOCK_REALTIME)
        tp->tv_sec += date_shift_s;
    return status;
}

int gettimeofday(struct timeval *restrict tv, void *restrict tz)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    TIMESPEC_TO_TIMEVAL(tv, &now);
    return 0;
}

time_t time(time_t *timer)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    if (timer)
        *timer = now.tv_sec;
    return now.tv_sec;
}
