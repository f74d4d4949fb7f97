// Stream sockets by address: "tcp:HOST:PORT", "unix:PATH", or "unix:@NAME" for an abstract socket.
//
// A Unix socket delivers before send() returns, and TCP, even on loopback, need not. Peers that
// share a simulated clock therefore use "unix:" addresses.
#ifndef MOTHERLAB_BASE_SOCKET_H
#define MOTHERLAB_BASE_SOCKET_H

#include "motherlab/base/error.h"
#include "motherlab/base/loop.h"

struct listener;

// Whether a host's name or address can only mean this machine.
bool host_is_loopback(const char *host);

// Returns a connected, non-blocking descriptor, or -1 with errno set and an ERROR_RETRY
// (ERROR_INPUT for a malformed address). It waits through the loop, so no callback may call it.
int socket_connect(struct loop *loop, const char *address, double deadline_s, struct error *error);

// Waits until a connect() begun on `fd` has ended. Returns 0 or an errno, ETIMEDOUT at the
// deadline.
int socket_await(struct loop *loop, int fd, double deadline_s);

// Returns a listening, non-blocking descriptor, or -1. `bound` is as listener_address, to g_free.
int socket_listen(char **bound, struct loop *loop, const char *address, struct error *error);

// `accepted` owns each new descriptor. An abstract socket accepts only this user's processes.
struct listener *listener_new(struct loop *loop, const char *address,
                              void (*accepted)(void *context, int fd), void *context,
                              struct error *error);
// Where it can be reached, with the port filled in if port 0 was asked for.
const char *listener_address(const struct listener *listener);
void listener_free(struct listener *listener);

#endif
