// The compiled form of a script, shared by the parser, the linker and the machine.
#ifndef MOTHERLAB_TWIN_URSCRIPT_CODE_H
#define MOTHERLAB_TWIN_URSCRIPT_CODE_H

#include <glib.h>

#include "script.h"

// Each with the meaning of its `operand`.
enum opcode {
    OP_CONSTANT,    // its index
    OP_LOAD,        // the variable's slot
    OP_STORE,       // the same
    OP_GIVEN,       // the same: whether a parameter was passed
    OP_GET_ITEM,    //
    OP_SET_ITEM,    //
    OP_LIST,        // the number of items
    OP_POSE,        // the same
    OP_BINARY,      // an enum script_operator
    OP_JUMP,        // where to
    OP_JUMP_UNLESS, // the same
    OP_CALL,        // the number of arguments
    OP_RUN,         // the same
    OP_RETURN,
    OP_DISCARD,
    OP_JOIN,
    OP_KILL,
    OP_HALT,
};

struct script_function {
    const char *name;
    bool is_thread;
    size_t parameter_count, required_count;
    GPtrArray *locals; // names, the parameters first
    GArray *code;      // struct instruction
};

struct instruction {
    enum opcode opcode;
    size_t operand;
    struct script_place place;
    const char *name; // of a variable or function
    bool global;      // of a variable
    // Of a call: where its struct script_argument begin, and one of the two that it can call.
    size_t first_argument;
    const struct script_function *function;
    const struct script_builtin *builtin;
};

struct script_argument {
    const char *name; // null if it is passed by position
    size_t position;  // of its parameter
};

// Names are interned in `strings`, so equal names are equal pointers.
struct script {
    bool secondary;
    GStringChunk *strings;
    GPtrArray *functions; // the program's own statements first
    GHashTable *globals;  // from a name to its slot
    GArray *constants;    // struct script_value
    GArray *arguments;    // struct script_argument
};

struct script *script_new(void);
struct script_function *script_add_function(struct script *script, const char *name);
void script_add_global(struct script *script, const char *name);
// Returns its slot.
size_t script_add_local(struct script_function *function, const char *name);

// Returns false.
[[gnu::format(printf, 3, 4)]]
bool script_fail(struct script_fault *fault, struct script_place place, const char *format, ...);

#endif
