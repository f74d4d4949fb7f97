#include "motherlab/record/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

static int open_lock_file(const char *folder, int flags)
{
    g_autofree char *path = g_build_filename(folder, "lock", nullptr);
    return open(path, flags | O_CLOEXEC, 0666);
}

int folder_lock(const char *folder, struct error *error)
{
    int fd = -1;
    if (g_mkdir_with_parents(folder, 0777) == 0)
        fd = open_lock_file(folder, O_RDWR | O_CREAT);
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return fd;
    if (errno == EAGAIN)
        error_set(error, ERROR_INPUT, "%s is in use by a running motherlab; stop that first",
                  folder);
    else
        error_set(error, ERROR_INPUT, "%s: cannot write there: %s", folder, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

bool folder_is_locked(const char *folder)
{
    int fd = open_lock_file(folder, O_RDONLY);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK};
    bool locked = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return locked;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

bool folder_remove(const char *folder, struct error *error)
{
    const int most_descriptors = 16;
    if (nftw(folder, remove_entry, most_descriptors, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return true;
    return error_set(error, ERROR_STOP, "%s: cannot remove it: %s", folder, g_strerror(errno));
}
