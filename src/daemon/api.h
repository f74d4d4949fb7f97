// The routes of the HTTP API and the live page, as docs/api.md describes them.
#ifndef MOTHERLAB_DAEMON_API_H
#define MOTHERLAB_DAEMON_API_H

#include "guard.h"
#include "progress.h"
#include "service.h"

struct api {
    struct service *service;
    struct progress_cache *progress;
    const struct guard *guard; // null on the control socket
    const char *link;          // the page's address with the token, or null; control socket only
};

// `api` must outlast the server.
struct http_handler api_handler(struct api *api);

#endif
