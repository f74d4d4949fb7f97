// Settings, read from a document into a struct by a table.
//
// The table is the one description of a key: its type, unit, range, default and meaning. The
// resolved configuration in a record, the JSON Schema and the reference page all come from it.
//
//     static const struct setting glue_settings[] = {
//         {SETTING(struct glue, "bond", bond_s, SETTING_NUMBER), .unit = "s", .fallback = "5min",
//          .low = 1, .high = 3600, .help = "How long a joint is held still."},
//         {0},
//     };
#ifndef MOTHERLAB_BASE_SETTINGS_H
#define MOTHERLAB_BASE_SETTINGS_H

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#include "motherlab/base/document.h"

// Each with the type of the member that it fills. Pointers last as long as the document.
enum setting_type {
    SETTING_BOOL,    // bool
    SETTING_INT,     // int
    SETTING_INT64,   // int64_t
    SETTING_NUMBER,  // double, in `unit`
    SETTING_VECTOR,  // `count` doubles in a row, such as an array or a struct vec3, in `unit`
    SETTING_TEXT,    // const char *
    SETTING_PATH,    // const char *, made absolute from the file's folder
    SETTING_CHOICE,  // an enum: the index in `choices`
    SETTING_SECTION, // a struct, described by `settings`
    SETTING_LIST,    // struct setting_list, whose items are described by `item`
    SETTING_NODE,    // const struct node *, for the caller to read; `settings` may describe it
};

struct setting_list {
    size_t count;
    void *items;
};

struct setting {
    const char *name;
    size_t offset, size;
    enum setting_type type;
    // A key that is left out takes `fallback`, which is YAML; a section takes its keys' defaults.
    // Without a fallback it is required, unless it is optional: then numbers are NAN and all else
    // is zero. A section's fallback, if it has one, stands only when the whole section is left out.
    bool optional;
    bool secret; // never written by settings_to_json
    const char *fallback;
    const char *help;
    // The member's unit (see units.h). Users may write any unit of the same kind, and must write
    // one, except after 0.
    const char *unit;
    double low, high;           // inclusive, in `unit`; for a list, its length; both 0 for no limit
    size_t count;               // of a vector
    const char *const *choices; // ends with null
    const struct setting *settings; // ends with {0}
    const struct setting *item;     // made with SETTING_ITEM
};

#define SETTING(owner, key, member, kind)                                                          \
    .name = (key), .offset = offsetof(owner, member), .size = sizeof(((owner *)0)->member),        \
    .type = (kind)
#define SETTING_ITEM(item_type, kind) .size = sizeof(item_type), .type = (kind)

// Fills `result` from a map, or from defaults alone if the node is empty. Keys and choices are
// matched in any letter case, and an unknown one is refused with the nearest valid name.
bool settings_read(void *result, const struct setting *settings, const struct node *node,
                   struct error *error);

// Reads one value as `setting` describes it into `member`, ignoring the setting's offset.
bool setting_read(void *member, const struct setting *setting, const struct node *node,
                  struct error *error);

// Every value, defaults included, as JSON that reads back as the same settings.
json_t *settings_to_json(const void *values, const struct setting *settings);

// A node as JSON. Unquoted scalars that are numbers or booleans become such.
json_t *node_to_json(const struct node *node);

// The JSON Schema of a map with these settings.
json_t *settings_schema(const struct setting *settings);

#endif
