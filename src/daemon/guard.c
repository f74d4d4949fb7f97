#include "guard.h"

#include <errno.h>
#include <microhttpd.h>
#include <string.h>
#include <sys/random.h>

#include "motherlab/base/socket.h"

enum { SHORTEST_TOKEN = 16 };

static bool write_token(const char *path, struct error *error)
{
    guchar secret[32];
    if (getentropy(secret, sizeof secret) != 0)
        return error_set(error, ERROR_STOP, "cannot make a token: %s", g_strerror(errno));
    g_autofree char *token = g_compute_checksum_for_data(G_CHECKSUM_SHA256, secret, sizeof secret);
    g_autofree char *line = g_strconcat(token, "\n", nullptr);
    g_autoptr(GError) problem = nullptr;
    return g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                    &problem) ||
           error_set(error, ERROR_STOP, "%s", problem->message);
}

static bool read_token(struct guard *guard, const char *state, struct error *error)
{
    g_autofree char *path = g_build_filename(state, "token", nullptr);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !write_token(path, error))
        return false;
    g_autoptr(GError) problem = nullptr;
    if (!g_file_get_contents(path, &guard->token, nullptr, &problem))
        return error_set(error, ERROR_STOP, "%s", problem->message);
    return strlen(g_strstrip(guard->token)) >= SHORTEST_TOKEN ||
           error_set(error, ERROR_INPUT,
                     "%s: a token needs at least %d characters; delete the file to get a new one",
                     path, SHORTEST_TOKEN);
}

bool guard_init(struct guard *guard, const char *state, const char *listening_host,
                const char *const *further_hosts, struct error *error)
{
    // Further names mean that a proxy brings other machines' requests to a loopback socket.
    *guard = (struct guard){.open_reading = host_is_loopback(listening_host) && !further_hosts[0]};
    g_autoptr(GStrvBuilder) hosts = g_strv_builder_new();
    g_autofree char *multicast_name = g_strconcat(g_get_host_name(), ".local", nullptr);
    g_strv_builder_add(hosts, "localhost");
    if (!guard->open_reading)
        g_strv_builder_add_many(hosts, listening_host, g_get_host_name(), multicast_name, nullptr);
    g_strv_builder_addv(hosts, (const char **)further_hosts);
    guard->hosts = g_strv_builder_end(hosts);
    if (!read_token(guard, state, error))
        return false;
    guard->read_key = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)guard->token,
                                                strlen(guard->token), "read", -1);
    return true;
}

void guard_clear(struct guard *guard)
{
    g_free(guard->token);
    g_free(guard->read_key);
    g_strfreev(guard->hosts);
}

// Another site can point a name of its own at this machine, but an address is nobody's name.
static bool is_own_host(const struct guard *guard, const char *header)
{
    g_autofree char *address = g_strconcat("//", header, nullptr);
    g_autofree char *user = nullptr, *host = nullptr;
    if (!g_uri_split(address, G_URI_FLAGS_NONE, nullptr, &user, &host, nullptr, nullptr, nullptr,
                     nullptr, nullptr) ||
        user || !host)
        return false;
    for (char **name = guard->hosts; *name; name++)
        if (g_ascii_strcasecmp(*name, host) == 0)
            return true;
    return g_hostname_is_ip_address(host);
}

static bool is_own_origin(const struct http_request *request)
{
    const char *authority = strstr(request->origin, "://");
    return authority && g_ascii_strcasecmp(authority + strlen("://"), request->host) == 0;
}

// Comparing digests takes a time that says nothing about the secret.
static bool matches(const char *offered, const char *secret)
{
    if (!offered)
        return false;
    g_autofree char *a = g_compute_checksum_for_string(G_CHECKSUM_SHA256, offered, -1);
    g_autofree char *b = g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
    return g_str_equal(a, b);
}

static const char *bearer_token(const char *header)
{
    static const char scheme[] = "Bearer ";
    return header && g_ascii_strncasecmp(header, scheme, strlen(scheme)) == 0
               ? header + strlen(scheme)
               : nullptr;
}

struct http_response guard_admit(const struct guard *guard, const struct http_request *request,
                                 bool secret)
{
    if (!request->host || !is_own_host(guard, request->host))
        return http_refusal(MHD_HTTP_FORBIDDEN,
                            "the daemon does not answer to that name; add it with --host");
    if (request->origin && !is_own_origin(request))
        return http_refusal(MHD_HTTP_FORBIDDEN, "pages of other sites may not call the daemon");
    const char *token = bearer_token(request->authorization);
    const bool may_read = !secret || guard->open_reading || matches(token, guard->read_key) ||
                          matches(request->key, guard->read_key);
    if ((!request->post && may_read) || matches(token, guard->token))
        return (struct http_response){};
    return http_refusal(MHD_HTTP_UNAUTHORIZED,
                        "this needs the daemon's token, which 'motherlab status --link' prints");
}
