#include <errno.h>
#include <glib.h>

#include "source.h"

static const char *advice(int code)
{
    switch (code) {
    case ENOSPC:
        return "its USB bus has no bandwidth left (this is not about disk space); plug it into "
               "another USB controller, or choose mjpeg and a smaller or slower cameras.mode";
    case EBUSY:
        return "another program is using it; close that program";
    case EACCES:
    case EPERM:
        return "this user may not open it; add the user to the group 'video'";
    case ENOENT:
    case ENODEV:
    case ENXIO:
    case ECONNREFUSED:
    case ECONNRESET:
    case EPIPE:
        return "it is not connected; check its cable and its address";
    case ETIMEDOUT:
        return "it sends no new frames; unplug it and plug it in again";
    case EPROTO:
        return "what answers at its address is not a camera; check the address";
    default:
        return nullptr;
    }
}

bool source_explain(struct error *error, int code)
{
    if (advice(code))
        return error_set(error, ERROR_WAIT, "%s", advice(code));
    return error_set(error, ERROR_WAIT, "%s; unplug it and plug it in again", g_strerror(code));
}
