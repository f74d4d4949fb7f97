// HTTP on a listening socket, with a thread for each connection and limits on all that a client
// can ask for.
#ifndef MOTHERLAB_DAEMON_HTTP_H
#define MOTHERLAB_DAEMON_HTTP_H

#include <glib.h>
#include <jansson.h>

#include "motherlab/base/error.h"

// Room for the largest campaign file when it is written as a JSON string.
enum { HTTP_MAX_BODY = 8 << 20, HTTP_MAX_CONNECTIONS = 128, HTTP_IDLE_S = 20 };

struct http_request {
    bool post; // else GET or HEAD
    const char *path;
    const char *host, *origin, *authorization; // each null if absent
    const char *key;                           // the query's `key`, or null
    const char *body;
    size_t size;
};

struct http_response {
    unsigned status;
    const char *type;
    GBytes *body;       // the server frees it
    const char *policy; // a Content-Security-Policy, or null for one that allows nothing
};

// Both are called on many threads at once.
struct http_handler {
    // Judges a request before its body is read. A status of 0 lets it in.
    struct http_response (*admit)(void *context, const struct http_request *request);
    struct http_response (*answer)(void *context, const struct http_request *request);
    void *context;
};

struct http_server;

// Takes over the descriptor.
struct http_server *http_start(int listening_fd, struct http_handler handler, struct error *error);
void http_stop(struct http_server *server);

// Consumes the value.
struct http_response http_json(unsigned status, json_t *value);
// {"error": TEXT}
struct http_response http_refusal(unsigned status, const char *text);

#endif
