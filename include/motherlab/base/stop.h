// A request to stop at the next safe point, which any thread may make or look at.
#ifndef MOTHERLAB_BASE_STOP_H
#define MOTHERLAB_BASE_STOP_H

struct stop;

struct stop *stop_new(void);

// A stop that SIGINT, SIGTERM or SIGHUP requests; a second signal ends the process at once. It
// blocks those signals, so make it before any thread, and unblock them in a child process.
struct stop *stop_new_on_signals(void);
// For between fork and exec, in the form that g_spawn takes. It ignores its argument.
void stop_unblock_signals(void *context);

void stop_free(struct stop *stop);
void stop_request(struct stop *stop);

// False for null, which stands for a stop that nobody can request.
bool stop_requested(const struct stop *stop);

// Readable from the request on, to wake a loop. Do not read from it.
int stop_fd(const struct stop *stop);

#endif
