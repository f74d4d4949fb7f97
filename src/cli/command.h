// What a command declares about itself. Its help, the manual page and completion come from this.
#ifndef MOTHERLAB_CLI_COMMAND_H
#define MOTHERLAB_CLI_COMMAND_H

#include <stddef.h>

#include "motherlab/base/document.h"
#include "motherlab/base/error.h"
#include "motherlab/base/log.h"

struct command_option {
    const char *name;  // without the dashes
    const char *value; // what its value is called, such as "DIR"; null for a flag
    const char *help;
    bool required;
};

// clang-format off
#define OPTION_SET {"set", "KEY=VALUE", "Override a dotted key of the file; may be repeated", false}
#define OPTION_JOBS {"jobs", "N", "Number of threads (default: one for each core)", false}
#define OPTION_JSON {"json", nullptr, "Print JSON", false}
// clang-format on

struct arguments {
    const struct command *command;
    size_t count;
    char **operands;
    const struct log *log; // standard error, as --quiet and --verbose leave it
    struct option_value *values;
};

struct command {
    const char *name;
    const char *operands; // as in the usage line, such as "CAMPAIGN.yaml"
    size_t least, most;   // number of operands
    const char *summary;
    const struct command_option *options; // ends with {0}
    // The error's kind decides the exit status, and its text is printed for the command.
    bool (*run)(const struct arguments *arguments, struct error *error);
};

// Those of commands.def, ending with null.
extern const struct command *const commands[];
// The options that every command takes, ending with {0}.
extern const struct command_option common_options[];

// Its name, operands and required options, to g_free.
char *command_usage(const struct command *command);

// Parses `argv`, whose first word is the command's name, and runs the command.
bool command_execute(const struct command *command, char **argv, struct error *error);

bool arguments_flag(const struct arguments *arguments, const char *name);
// The last value given, or null.
const char *arguments_text(const struct arguments *arguments, const char *name);
// Every value given, ending with null.
const char *const *arguments_list(const struct arguments *arguments, const char *name);
// Leaves `value` alone if the option was not given.
bool arguments_int(int *value, const struct arguments *arguments, const char *name, int low,
                   int high, struct error *error);
// Applies each --set.
bool arguments_apply(struct document *document, const struct arguments *arguments,
                     struct error *error);
// Loads a YAML file and applies each --set.
struct document *arguments_document(const struct arguments *arguments, const char *path,
                                    struct error *error);

#endif
