// The service: runs a queue of campaigns, and serves its API and the live page.
#ifndef MOTHERLAB_DAEMON_DAEMON_H
#define MOTHERLAB_DAEMON_DAEMON_H

#include "motherlab/campaign/campaign.h"

struct daemon_options {
    const char *state; // holds the queue, the control socket, the token and each DIR
    const char *http;  // HOST:PORT, or null to serve the control socket alone
    bool any_port;    // take a free loopback port if that one is in use, as by another lab's daemon
    const char *labs; // the folder of lab files that HTTP clients may name, or null
    const char *const *hosts; // further names by which it is reached, ending with null
    struct rig_opener opener;
    // Validates what a submitted campaign refers to, such as its lab file, touching no device.
    bool (*check)(const struct campaign *campaign, struct error *error);
    const struct stop *stop;
    const struct log *log;
};

// Serves until the stop is requested. A campaign that was running is parked, and resumes at the
// next start.
bool daemon_run(const struct daemon_options *options, struct error *error);

// The log that suits how the process was started: the journal under systemd, else `terminal`.
struct log daemon_log(const struct log *terminal);

// Calls the API over the control socket of a state folder: a GET, or a POST if there is a body,
// which it consumes. A refusal comes back as the error that the daemon gave.
json_t *daemon_call(const char *state, const char *path, json_t *body, struct error *error);

#endif
