// The other end of the control socket.
#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "control.h"
#include "motherlab/daemon/daemon.h"

enum { TIMEOUT_S = 60, HTTP_BAD_REQUEST = 400 };

static size_t collect(char *bytes, size_t size, size_t count, void *reply)
{
    g_string_append_len(reply, bytes, (gssize)(size * count));
    return size * count;
}

static bool cannot_reach(const char *state, int code, struct error *error)
{
    if (code == EACCES)
        return error_set(error, ERROR_STOP,
                         "%s: permission denied; run this as the daemon's user, or join its group",
                         state);
    return error_set(
        error, ERROR_STOP,
        "%s: no daemon is running there; start 'motherlab daemon', or give its --state", state);
}

static bool exchange(GString *reply, long *status, const char *state, const char *path,
                     const char *body, struct error *error)
{
    const int state_fd = open(state, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (state_fd < 0)
        return cannot_reach(state, errno, error);
    g_autofree char *socket_path = control_socket_path(state_fd);
    g_autofree char *url = g_strconcat("http://localhost", path, nullptr);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, socket_path);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    if (body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    const int obstacle = access(socket_path, W_OK) == 0 ? 0 : errno;
    close(state_fd);
    if (code == CURLE_COULDNT_CONNECT)
        return cannot_reach(state, obstacle, error);
    return code == CURLE_OK || error_set(error, ERROR_STOP, "%s: the daemon did not answer: %s",
                                         state, curl_easy_strerror(code));
}

json_t *daemon_call(const char *state, const char *path, json_t *body, struct error *error)
{
    g_autofree char *text = body ? json_dumps(body, JSON_COMPACT) : nullptr;
    json_decref(body);
    g_autoptr(GString) reply = g_string_new(nullptr);
    long status = 0;
    if (!exchange(reply, &status, state, path, text, error))
        return nullptr;
    json_t *answer = json_loadb(reply->str, reply->len, 0, nullptr);
    if (answer && status < HTTP_BAD_REQUEST)
        return answer;
    const char *reason = json_string_value(json_object_get(answer, "error"));
    error_set(error, status == HTTP_BAD_REQUEST ? ERROR_INPUT : ERROR_STOP, "%s",
              reason ? reason : "the daemon's answer is not JSON");
    json_decref(answer);
    return nullptr;
}
