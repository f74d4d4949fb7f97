#include "api.h"

#include <microhttpd.h>
#include <string.h>

#include "metrics.h"
#include "motherlab/record/campaign.h"
#include "page.h"

enum { MOST_BODY_VALUES = 10000 };

// A request with what its route has read from it.
struct call {
    const struct api *api;
    struct service *service;
    int number;   // what stood for '#' in the path
    json_t *body; // of a POST; an object
};

static struct http_response refuse(const struct error *error)
{
    const unsigned status = error->kind == ERROR_INPUT  ? MHD_HTTP_BAD_REQUEST
                            : error->kind == ERROR_WAIT ? MHD_HTTP_SERVICE_UNAVAILABLE
                                                        : MHD_HTTP_CONFLICT;
    return http_refusal(status, error->text);
}

static struct http_response get_status(const struct call *call)
{
    json_t *status = service_status(call->service);
    const struct guard *guard = call->api->guard;
    if (guard && !guard->open_reading)
        json_object_set_new(status, "read_key", json_string(guard->read_key));
    return http_json(MHD_HTTP_OK, status);
}

// An order is answered with the status that it led to.
static struct http_response after_order(const struct call *call, bool obeyed,
                                        const struct error *error)
{
    return obeyed ? get_status(call) : refuse(error);
}

static struct http_response get_metrics(const struct call *call)
{
    json_t *status = service_status(call->service);
    GBytes *text = metrics_from_status(status);
    json_decref(status);
    return (struct http_response){MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text,
                                  nullptr};
}

static struct http_response get_link(const struct call *call)
{
    if (!call->api->link)
        return http_refusal(MHD_HTTP_NOT_FOUND, "only the control socket of a daemon that serves "
                                                "the page gives its link");
    return http_json(MHD_HTTP_OK, json_pack("{s:s}", "link", call->api->link));
}

static struct http_response get_labs(const struct call *call)
{
    const char *folder = call->service->labs;
    json_t *labs = json_array();
    g_autoptr(GDir) files = folder ? g_dir_open(folder, 0, nullptr) : nullptr;
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (g_pattern_match_simple("lab*.yaml", name))
            json_array_append_new(labs, json_string(name));
    return http_json(MHD_HTTP_OK, json_pack("{s:o}", "labs", labs));
}

static struct http_response send_picture(GBytes *picture)
{
    return picture ? (struct http_response){MHD_HTTP_OK, "image/jpeg", picture, nullptr}
                   : (struct http_response){.status = MHD_HTTP_NO_CONTENT};
}

static struct http_response get_camera(const struct call *call)
{
    return send_picture(board_picture(call->service->board, (size_t)call->number));
}

static struct http_response get_photo(const struct call *call)
{
    return send_picture(board_request_photo(call->service->board));
}

static struct http_response get_campaign(const struct call *call)
{
    g_autofree char *folder = service_campaign_folder(call->service, call->number);
    if (!folder)
        return http_refusal(MHD_HTTP_NOT_FOUND, "there is no such campaign");
    if (!record_exists(folder))
        return (struct http_response){.status = MHD_HTTP_NO_CONTENT};
    struct error error = {};
    GBytes *json = progress_read(call->api->progress, folder, &error);
    return json ? (struct http_response){MHD_HTTP_OK, "application/json", json, nullptr}
                : http_refusal(MHD_HTTP_CONFLICT, error.text);
}

static struct http_response get_report(const struct call *call)
{
    g_autofree char *folder = service_campaign_folder(call->service, call->number);
    g_autofree char *path = folder ? g_build_filename(folder, "report.html", nullptr) : nullptr;
    char *html = nullptr;
    size_t size = 0;
    if (!path || !g_file_get_contents(path, &html, &size, nullptr))
        return http_refusal(MHD_HTTP_NOT_FOUND,
                            "there is no report yet; it follows within a minute of the start");
    // The sandbox keeps a report from the page's token, whatever text a record holds.
    return (struct http_response){
        MHD_HTTP_OK, "text/html; charset=utf-8", g_bytes_new_take(html, size),
        "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:"};
}

static struct http_response post_campaign(const struct call *call)
{
    struct error error = {};
    json_t *receipt =
        service_submit(call->service, call->body, call->api->guard != nullptr, &error);
    return receipt ? http_json(MHD_HTTP_CREATED, receipt) : refuse(&error);
}

static struct http_response post_pause(const struct call *call)
{
    struct error error = {};
    return after_order(call, service_pause(call->service, &error), &error);
}

static struct http_response post_resume(const struct call *call)
{
    struct error error = {};
    return after_order(call, service_resume(call->service, call->number, &error), &error);
}

static struct http_response post_stop(const struct call *call)
{
    struct error error = {};
    return after_order(call, service_stop(call->service, call->number, &error), &error);
}

static struct http_response post_answer(const struct call *call)
{
    json_int_t request = 0;
    const char *text = "done";
    if (json_unpack(call->body, "{s?I, s?s !}", "request", &request, "text", &text) != 0 ||
        strlen(text) >= ERROR_TEXT_SIZE)
        return http_refusal(MHD_HTTP_BAD_REQUEST, "an answer is {\"request\": ID, \"text\": NOTE}, "
                                                  "with a note of at most 1,023 bytes");
    struct error error = {};
    return after_order(call, board_answer(call->service->board, request, text, &error), &error);
}

static const struct route {
    bool post;
    const char *path;
    struct http_response (*answer)(const struct call *call);
} routes[] = {
    {false, "/api/status", get_status},
    {false, "/api/link", get_link},
    {false, "/api/labs", get_labs},
    {false, "/api/cameras/#", get_camera},
    {false, "/api/request/photo", get_photo},
    {false, "/api/campaigns/#", get_campaign},
    {false, "/api/campaigns/#/report", get_report},
    {false, "/metrics", get_metrics},
    {true, "/api/campaigns", post_campaign},
    {true, "/api/campaigns/#/resume", post_resume},
    {true, "/api/campaigns/#/stop", post_stop},
    {true, "/api/pause", post_pause},
    {true, "/api/resume", post_resume},
    {true, "/api/stop", post_stop},
    {true, "/api/answer", post_answer},
};

static bool path_matches(int *number, const char *path, const char *pattern)
{
    enum { MOST_DIGITS = 9 };
    *number = 0;
    for (; *pattern; pattern++) {
        const size_t length = *pattern == '#' ? strspn(path, G_CSET_DIGITS) : *path == *pattern;
        if (length == 0 || length > MOST_DIGITS)
            return false;
        if (*pattern == '#')
            *number = (int)g_ascii_strtoll(path, nullptr, 10);
        path += length;
    }
    return *path == '\0';
}

// Jansson spends up to 250 bytes on a value, so a body of 8 MiB could cost 600 MB. Each value but
// the first follows one of these marks.
static bool has_too_many_values(const struct http_request *request)
{
    size_t values = 1;
    bool in_string = false;
    for (size_t i = 0; i < request->size; i++) {
        const char c = request->body[i];
        in_string ^= c == '"';
        i += in_string && c == '\\';
        values += !in_string && (c == ',' || c == '[' || c == '{');
    }
    return values > MOST_BODY_VALUES;
}

static struct http_response follow(const struct route *route, struct call call,
                                   const struct http_request *request)
{
    if (has_too_many_values(request))
        return http_refusal(MHD_HTTP_BAD_REQUEST, "a body may have at most 10,000 JSON values");
    json_error_t problem = {.text = "it is not an object"};
    call.body =
        request->size ? json_loadb(request->body, request->size, 0, &problem) : json_object();
    struct error error;
    error_set(&error, ERROR_INPUT, "the body must be a JSON object: %s", problem.text);
    const struct http_response response =
        json_is_object(call.body) ? route->answer(&call) : refuse(&error);
    json_decref(call.body);
    return response;
}

static struct http_response answer(void *context, const struct http_request *request)
{
    const struct api *api = context;
    if (!request->post && page_has(request->path))
        return page_serve(request->path);
    struct call call = {.api = api, .service = api->service};
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (!path_matches(&call.number, request->path, route->path))
            continue;
        if (route->post == request->post)
            return follow(route, call, request);
        return http_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, route->post ? "use POST" : "use GET");
    }
    return http_refusal(MHD_HTTP_NOT_FOUND, "there is no such route");
}

static struct http_response admit(void *context, const struct http_request *request)
{
    const struct api *api = context;
    return api->guard ? guard_admit(api->guard, request, !page_has(request->path))
                      : (struct http_response){};
}

struct http_handler api_handler(struct api *api)
{
    return (struct http_handler){admit, answer, api};
}
