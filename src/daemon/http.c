#include "http.h"

#include <microhttpd.h>
#include <string.h>

struct http_server {
    struct MHD_Daemon *daemon;
    struct http_handler handler;
};

struct http_response http_json(unsigned status, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    return (struct http_response){status, "application/json",
                                  g_bytes_new_with_free_func(text, strlen(text), free, text),
                                  nullptr};
}

struct http_response http_refusal(unsigned status, const char *text)
{
    return http_json(status, json_pack("{s:s}", "error", text));
}

static void release_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

static enum MHD_Result respond(struct MHD_Connection *connection, struct http_response response)
{
    size_t size = 0;
    const void *bytes = response.body ? g_bytes_get_data(response.body, &size) : nullptr;
    struct MHD_Response *reply = MHD_create_response_from_buffer_with_free_callback_cls(
        size, (void *)bytes, release_bytes, response.body);
    const char *const headers[][2] = {
        {"Content-Type", response.type},
        {"Content-Security-Policy", response.policy ? response.policy : "default-src 'none'"},
        {"Cache-Control", "no-store"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
        {"WWW-Authenticate", response.status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : nullptr},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(reply, headers[i][0], headers[i][1]);
    const enum MHD_Result result = MHD_queue_response(connection, response.status, reply);
    MHD_destroy_response(reply);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static struct http_response screen(const struct http_server *server,
                                   struct MHD_Connection *connection, const char *method,
                                   const struct http_request *request)
{
    if (!request->post && !g_str_equal(method, "GET") && !g_str_equal(method, "HEAD"))
        return http_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "use GET or POST");
    const char *length = header(connection, "Content-Length");
    if (header(connection, "Transfer-Encoding"))
        return http_refusal(MHD_HTTP_LENGTH_REQUIRED, "send the body with a Content-Length");
    if (length && !g_ascii_string_to_unsigned(length, 10, 0, request->post ? HTTP_MAX_BODY : 0,
                                              nullptr, nullptr))
        return http_refusal(MHD_HTTP_CONTENT_TOO_LARGE,
                            "a POST may carry at most 8 MiB, and a GET nothing");
    return server->handler.admit(server->handler.context, request);
}

// The library calls this with the headers, then with each piece of the body, then once more.
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, [[maybe_unused]] const char *version,
                              const char *piece, size_t *piece_size, void **state)
{
    const struct http_server *server = context;
    GString *body = *state;
    if (body && *piece_size > 0) {
        g_string_append_len(body, piece, (gssize)*piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    const struct http_request request = {
        .post = g_str_equal(method, "POST"),
        .path = url,
        .host = header(connection, "Host"),
        .origin = header(connection, "Origin"),
        .authorization = header(connection, "Authorization"),
        .key = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "key"),
        .body = body ? body->str : "",
        .size = body ? body->len : 0,
    };
    if (body)
        return respond(connection, server->handler.answer(server->handler.context, &request));
    const struct http_response refusal = screen(server, connection, method, &request);
    if (refusal.status)
        return respond(connection, refusal);
    *state = g_string_new(nullptr);
    return MHD_YES;
}

static void completed([[maybe_unused]] void *context,
                      [[maybe_unused]] struct MHD_Connection *connection, void **state,
                      [[maybe_unused]] enum MHD_RequestTerminationCode code)
{
    if (*state)
        g_string_free(g_steal_pointer(state), true);
}

struct http_server *http_start(int listening_fd, struct http_handler handler, struct error *error)
{
    struct http_server *server = g_new0(struct http_server, 1);
    server->handler = handler;
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr,
        nullptr, handle, server, MHD_OPTION_LISTEN_SOCKET, listening_fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)HTTP_MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)HTTP_IDLE_S, MHD_OPTION_NOTIFY_COMPLETED, completed, nullptr, MHD_OPTION_END);
    if (server->daemon)
        return server;
    g_free(server);
    error_set(error, ERROR_STOP, "cannot start the HTTP server");
    return nullptr;
}

void http_stop(struct http_server *server)
{
    if (server)
        MHD_stop_daemon(server->daemon);
    g_free(server);
}
