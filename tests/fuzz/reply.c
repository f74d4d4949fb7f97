// A command rig's answers: whatever is accepted must be usable. Seed it with the folder replies/.
#include "rig/reply.h"

#include <assert.h>
#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *line = g_utf8_make_valid((const char *)data, (gssize)size);
    for (int trial = 0; trial < 2; trial++) {
        struct reply reply;
        struct error error;
        if (!reply_parse(&reply, line, trial, &error))
            continue;
        assert(isnan(reply.seconds) || reply.seconds >= 0);
        assert(!trial || reply.outcome != REPLY_OK || isfinite(reply.fitness));
        assert(g_utf8_validate(reply.reason, -1, nullptr));
        json_decref(reply.details);
    }
    return 0;
}
