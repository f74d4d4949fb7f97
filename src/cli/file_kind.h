// Tells the kinds of YAML file apart by their keys.
#ifndef MOTHERLAB_CLI_FILE_KIND_H
#define MOTHERLAB_CLI_FILE_KIND_H

#include "command.h"

enum file_kind { FILE_CAMPAIGN, FILE_STUDY, FILE_EXPERIMENT, FILE_LAB };

// The kind that knows most of the file's keys, so that a misspelt one still gets its own message.
// A tie goes to `likely`.
enum file_kind file_kind_of(const struct document *document, enum file_kind likely);

// As `arguments_document`, but refuses a file of another kind, and says which command takes it.
struct document *file_kind_load(enum file_kind wanted, const struct arguments *arguments,
                                const char *path, struct error *error);

#endif
