// The record of one campaign: what it holds, and reading it. docs/formats.md gives the tables.
//
// Two clocks run through it. `used_s` is the budget's, and `elapsed_s` includes everything. In a
// row, both are as they stood when the act ended. A number that is unknown is NAN, a text null.
#ifndef MOTHERLAB_RECORD_CAMPAIGN_H
#define MOTHERLAB_RECORD_CAMPAIGN_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "motherlab/base/error.h"

enum { RECORD_MAX_PARAMETERS = 32 };

enum record_state {
    RECORD_RUNNING,
    RECORD_WAITING,
    RECORD_PAUSED,
    RECORD_FINISHED,
    RECORD_STOPPED,
    RECORD_FAILED,
};
enum record_stage { STAGE_MC, STAGE_C };
enum record_purpose { PURPOSE_SEARCH, PURPOSE_CONFIRM, PURPOSE_REFERENCE };
enum record_outcome { OUTCOME_OK, OUTCOME_DESIGN_FAILURE, OUTCOME_RIG_FAULT, OUTCOME_INTERRUPTED };
enum record_event_kind {
    EVENT_INFO,
    EVENT_FAULT,    // one that spoiled no attempt; the others are the attempts' reasons
    EVENT_WAIT,     // for a fault to clear
    EVENT_REQUEST,  // to a person
    EVENT_OPERATOR, // what a person did, after `seconds` of waiting
    EVENT_PAUSE,
};

// As they are stored and shown. Each ends with null.
extern const char *const record_state_names[];
extern const char *const record_stage_names[];
extern const char *const record_purpose_names[];
extern const char *const record_outcome_names[];
extern const char *const record_event_names[];

struct record_parameter {
    const char *name, *unit;
    bool morphology;
    bool ordered;   // its levels are ascending numbers, not categories
    json_t *levels; // an array of its values; a fixed parameter has one
};

// A zero-based level for each parameter. Unused entries are 0.
struct record_design {
    uint16_t level[RECORD_MAX_PARAMETERS];
};

struct record_best {
    int trials; // that the figures rest on; 0 if there is no best design yet
    struct record_design design;
    double mean, low, high; // with a 95% interval
    bool confirmed;         // the figures come from fresh trials alone
};

// What a campaign is. Only its budget, and with it `config`, can change.
struct record_identity {
    const char *id, *name;
    const char *rig, *strategy, *mode; // as in a campaign file
    bool simulated;
    int64_t seed;
    double budget_s, alpha;
    bool maximize;
    const char *fitness, *unit; // such as "distance" and "mm"; null for a command rig
    json_t *config;             // the campaign file with every default filled in
    size_t parameter_count;     // morphology first
    struct record_parameter parameters[RECORD_MAX_PARAMETERS];
};

struct record_status {
    enum record_state state;
    const char *reason; // why it waits or has ended
    double used_s, elapsed_s;
    int builds; // children made; swaps and failed builds do not count
    int trials; // scored
    int attempts, iterations;
    struct record_best best;
    json_t *chores; // an array of sentences
};

struct record_iteration {
    int number; // from 1, without gaps
    enum record_stage stage;
    enum record_purpose purpose;
    // Why it was chosen: initial, explore, exploit, repeat, confirm, random, listed, reference, or
    // rebuild for a finalist made again from other cubes.
    const char *reason;
    struct record_design design;
    int trials;     // planned
    bool fresh;     // it begins with a new child, whatever exists
    bool inherited; // from the record that this campaign branched from
    double predicted_mean, predicted_sd, log_acquisition; // the model's view beforehand
    json_t *quotes; // the time left and the costs under which it was chosen; not read back
    bool done;
    bool skipped;            // it ended without a result, because the design could not be tried
    double used_s;           // once it is done
    struct record_best best; // likewise
};

// An attempt to put a body in the arena.
struct record_build {
    int attempt; // from 1, without gaps
    int iteration;
    enum record_outcome outcome;
    bool reused; // a swap from the shelf
    const char *child, *reason;
    double seconds, used_s, elapsed_s;
    json_t *details; // not read back
};

// In the table's frame.
struct record_pose {
    double x_mm, y_mm, heading_deg;
};

struct record_trial {
    int number; // from 1, without gaps
    int iteration;
    enum record_outcome outcome;
    double fitness; // NAN unless it was scored
    const char *child, *reason;
    double seconds, used_s, elapsed_s;
    struct record_pose start, end;
    double target_x_mm, target_y_mm;
    const char *front_cube, *rear_cube;
    double front_volts, rear_volts;
    // Not read back with the rest: see record_read_path.
    json_t *details;
    const struct record_pose *path;
    size_t path_count;
};

struct record_event {
    enum record_event_kind kind;
    const char *text;
    double seconds; // how long it lasted; 0 for a moment
    double used_s, elapsed_s;
    GBytes *photo; // not read back
};

// The model over two parameters, through the design that was best when it was made.
struct record_slice {
    size_t row_parameter, column_parameter; // the same if there is a single row
    size_t rows, columns;
    struct record_design through;
    double *mean, *sd; // row-major
};

// A trial of another campaign that informs this one's model.
struct record_lesson {
    struct record_design design;
    int batch;
    bool failed;
    double fitness;
};

// One moment of a record. Iteration N is iterations[N - 1], and trial N is trials[N - 1].
struct record {
    struct record_identity identity;
    struct record_status status;
    const char *started, *updated; // in UTC, as ISO 8601
    const char *version;           // of the program that wrote to it last

    // Empty in a summary.
    size_t iteration_count, build_count, trial_count, event_count, slice_count, lesson_count;
    struct record_iteration *iterations;
    struct record_build *builds;
    struct record_trial *trials;
    struct record_event *events;
    struct record_slice *slices;
    struct record_lesson *lessons;

    struct database *db;
    GStringChunk *strings;
};

enum record_detail {
    RECORD_SUMMARY,
    RECORD_EVERYTHING, // but an attempt that is under way
    RECORD_AS_STORED,  // for the process that holds the folder's lock
};

bool record_exists(const char *folder);

// Works while the campaign runs. One whose process has died reads as stopped. A folder without a
// record is an ERROR_INPUT.
struct record *record_read(const char *folder, enum record_detail detail, struct error *error);
// One that holds nothing, and is stored nowhere.
struct record *record_new(void);
void record_free(struct record *record);

// A new array of struct record_pose at even times, which is empty if the rig saw no path.
GArray *record_read_path(const struct record *record, int trial);

// A parameter's value as text, without its unit. Free it with g_free.
char *record_level_text(const struct record_parameter *parameter, size_t level);
// {"morphology": {NAME: VALUE, ...}, "control": {...}}
json_t *record_design_to_json(const struct record_identity *identity,
                              const struct record_design *design);
// "orientation back, offset 10 mm, amplitude 30 deg". Free it with g_free.
char *record_design_text(const struct record_identity *identity,
                         const struct record_design *design);

#endif
