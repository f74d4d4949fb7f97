// URScript's values and operators. What the manuals leave open, such as a number as a condition, is
// an error here, so a program that runs on the twin does not depend on it.
#ifndef MOTHERLAB_TWIN_URSCRIPT_VALUE_H
#define MOTHERLAB_TWIN_URSCRIPT_VALUE_H

#include <stddef.h>

enum script_kind {
    SCRIPT_NONE,
    SCRIPT_BOOLEAN,
    SCRIPT_INTEGER,
    SCRIPT_FLOAT,
    SCRIPT_STRING,
    SCRIPT_POSE,
    SCRIPT_LIST,
};

// Lists hold a few numbers or booleans, so that values can be copied and never freed.
enum { SCRIPT_MAX_ITEMS = 8 };

struct script_value {
    enum script_kind kind, item_kind;
    size_t count;
    union {
        double number;    // of a boolean too
        const char *text; // lasts as long as the script
        double items[SCRIPT_MAX_ITEMS];
    };
};

enum script_operator {
    SCRIPT_OR,
    SCRIPT_XOR,
    SCRIPT_AND,
    SCRIPT_EQUAL,
    SCRIPT_UNEQUAL,
    SCRIPT_LESS,
    SCRIPT_LESS_OR_EQUAL,
    SCRIPT_GREATER,
    SCRIPT_GREATER_OR_EQUAL,
    SCRIPT_ADD,
    SCRIPT_SUBTRACT,
    SCRIPT_MULTIPLY,
    SCRIPT_DIVIDE,
    SCRIPT_REMAINDER,
};

struct script_value script_scalar(enum script_kind kind, double number);
// A pose or a list of floats.
struct script_value script_vector(enum script_kind kind, const double *items, size_t count);
bool script_is_number(const struct script_value *value);
void script_round_to_single(struct script_value *value);

// Each changes its first argument in place, and returns null or what is wrong.
const char *script_apply(struct script_value *left, enum script_operator operation,
                         const struct script_value *right);
const char *script_assign(struct script_value *variable, const struct script_value *value);
const char *script_collect(struct script_value *first, enum script_kind kind, size_t count);
const char *script_get_item(struct script_value *vector, const struct script_value *index);
const char *script_set_item(struct script_value *vector, const struct script_value *index,
                            const struct script_value *item);

#endif
