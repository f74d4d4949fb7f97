// URScript, compiled to instructions for a stack machine (machine.h). The language is here; the
// functions that a controller offers are passed in.
#ifndef MOTHERLAB_TWIN_URSCRIPT_SCRIPT_H
#define MOTHERLAB_TWIN_URSCRIPT_SCRIPT_H

#include <stdint.h>

#include "value.h"

enum { SCRIPT_FAULT_SIZE = 200, SCRIPT_MAX_PARAMETERS = 16 };

struct script_place {
    uint32_t line, column; // from 1
};

struct script_fault {
    struct script_place place;
    char text[SCRIPT_FAULT_SIZE];
};

#define SCRIPT_UNTIL_WOKEN INT64_MAX

// One call of a built-in function.
struct script_call {
    void *host;
    int thread;
    int variant;                          // from struct script_builtin
    const struct script_value *arguments; // in order; SCRIPT_NONE for one that was left out
    struct script_value result;
    int64_t wait_cycles; // set it to make the thread wait; may be SCRIPT_UNTIL_WOKEN
};

struct script_builtin {
    const char *name;
    const char *parameters; // their names, with spaces between
    // A letter for each: b boolean, i integer, n number, s string, p pose, l list, v a pose or a
    // list of six, a anything. A capital may be left out.
    const char *kinds;
    const char *(*call)(struct script_call *call); // returns null or a run-time error
    int variant;
};

struct script;

// Checks the syntax of "def NAME(): ... end", "sec NAME(): ... end", or bare statements.
struct script *script_parse(const char *text, size_t size, struct script_fault *fault);
// Resolves every name, which it must have done before it can run. `builtins` ends with {0}.
bool script_link(struct script *script, const struct script_builtin *builtins,
                 struct script_fault *fault);
void script_free(struct script *script);

const char *script_name(const struct script *script);
bool script_is_secondary(const struct script *script);

#endif
