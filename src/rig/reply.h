// A command rig's answer to one request.
#ifndef MOTHERLAB_RIG_REPLY_H
#define MOTHERLAB_RIG_REPLY_H

#include "motherlab/rig/rig.h"

enum reply_outcome { REPLY_OK, REPLY_DESIGN_FAILURE, REPLY_RIG_FAULT };

struct reply {
    enum reply_outcome outcome;
    double fitness; // finite after a trial that was ok
    double seconds; // NAN if the rig gave none
    char reason[RIG_REASON_SIZE];
    json_t *details; // the members that mean nothing to us, or null; the caller frees them
};

// `line` is UTF-8, and `trial` is the number of the trial that was asked for, or 0 for a build.
// Nonsense is an ERROR_RETRY that quotes the line.
bool reply_parse(struct reply *reply, const char *line, int trial, struct error *error);

#endif
