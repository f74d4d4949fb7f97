// A rig builds bodies and tries them: the lab, the bare physics, or any program.
//
// A kind of rig puts a `struct rig` first in its own struct and fills in the methods. All of them
// are called on the thread that opened the rig. When `build` or `trial` fails, that is a rig fault,
// and the error's kind tells the campaign what to do:
//
//   ERROR_RETRY        repeat at once, a bounded number of times
//   ERROR_WAIT         repeat after a pause that grows
//   ERROR_PERSON       park, ask a person, call `answer`, and repeat
//   ERROR_INTERRUPTED  the stop was requested; park and end
//   any other          park and fail
//
// After each fault the campaign asks for a new quote before it goes on.
#ifndef MOTHERLAB_RIG_RIG_H
#define MOTHERLAB_RIG_RIG_H

#include <glib.h>
#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#include "motherlab/base/document.h"
#include "motherlab/base/error.h"
#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"
#include "motherlab/base/stop.h"
#include "motherlab/body/task.h"

enum {
    RIG_MAX_VALUES = 32,
    RIG_MAX_PATH = 64,
    RIG_NAME_SIZE = 64,
    RIG_REASON_SIZE = 256,
};

enum rig_kind { RIG_LAB, RIG_PHYSICS, RIG_COMMAND };

// One parameter of a design. The strings last as long as the rig.
struct rig_value {
    const char *name;
    const char *text; // of a choice that is not a number; otherwise null
    double number;
    bool boolean; // the text is "true" or "false", written without quotes
};

// A morphology or a control. child.h turns these into a body and a gait.
struct rig_values {
    size_t count;
    struct rig_value items[RIG_MAX_VALUES];
};

struct rig_costs {
    double build_s, trial_s;
};

enum rig_note {
    RIG_NOTE_FAULT,    // something went wrong and the rig recovered by itself
    RIG_NOTE_OPERATOR, // a person, real or simulated, did something
    RIG_NOTE_INFO,
};

// What a rig is opened with. All of it outlasts the rig. Opening moves nothing.
struct rig_options {
    enum rig_kind kind;
    const struct document *lab; // the lab file, with the campaign's `rig.set` applied
    const char *const *command; // a command rig's program and arguments, ending with null
    const char *command_folder;
    double timeout_s; // real seconds that a command rig may take to answer

    const char *folder;   // the campaign's DIR, which exists; a twin keeps its world there
    const char *campaign; // unique to this record, and the same when it is resumed
    uint64_t seed;
    struct task task;
    struct rig_costs costs;
    bool reuse; // whether a body that leaves the arena may be wanted again

    // For rigs with no memory of their own: the body that the record says was built last, or
    // null, and the number of that build.
    const struct rig_values *held;
    int held_build;
    double elapsed_s; // of the campaign so far
    double speed;     // of a simulated lab's clock, as in struct loop_clock

    const struct stop *stop; // may be null
    const struct log *log;
    // Adds a line to the record's timeline. It never waits, so a callback may call it. May be null.
    void (*note)(void *context, enum rig_note kind, const char *text);
    void *note_context;
};

enum rig_access { RIG_IN_ARENA, RIG_ON_SHELF, RIG_NEEDS_BUILD, RIG_UNAVAILABLE };

// What it takes now to have a body in the arena.
struct rig_quote {
    enum rig_access access;
    double seconds;       // 0 in the arena, INFINITY if unavailable
    bool can_build_fresh; // there is stock for a new child, whether or not one exists
};

struct rig_build {
    // Counts the campaign's builds and swaps from 1. After a crash or a fault the same number
    // comes again: a child that was already made for it is used, not made twice.
    int number;
    const struct rig_values *morphology;
    // A new child from other cubes, even if this body exists. If there is no stock for it, or for
    // an unavailable body, the build fails with ERROR_PERSON and the chore.
    bool fresh;
};

// Both results come zeroed, with every double NAN. `seconds` is the rig time used, without any
// wait for a person, and is set even after a fault; NAN means the time that passed on the loop.
struct rig_build_result {
    double seconds;
    bool reused;               // it came from the shelf
    char child[RIG_NAME_SIZE]; // names this physical child
    bool design_failure;       // the body as designed cannot be made
    char reason[RIG_REASON_SIZE];
    json_t *details; // further measurements for the record, or null; the caller frees them
};

struct rig_trial {
    int number; // counts every attempt from 1
    const struct rig_values *morphology, *control;
};

// In the table's frame.
struct rig_pose {
    double x_mm, y_mm, heading_deg;
};

struct rig_cube {
    char name[RIG_NAME_SIZE];
    double volts; // the lowest under load
};

struct rig_trial_result {
    double seconds;
    bool design_failure; // tipped over or left the arena: a result, which the campaign scores
    char reason[RIG_REASON_SIZE];
    double fitness; // rig_score fills this and the target from the poses
    char child[RIG_NAME_SIZE];
    struct rig_pose start, end;
    double target_x_mm, target_y_mm;
    size_t path_count;
    struct rig_pose path[RIG_MAX_PATH]; // at even times from start to end, where it was observed
    struct rig_cube front, rear;
    json_t *details; // such as the acknowledged gait and camera quality; the caller frees them
};

// What is asked of a person.
struct rig_request {
    char text[ERROR_TEXT_SIZE];
    GBytes *photo; // a JPEG picture, or null
};

// What will end a campaign before its budget does. INFINITY where there is no limit.
struct rig_forecast {
    double builds;            // that the stock allows now
    double builds_per_refill; // that a full tray allows
    double battery_s;         // rig time until no child can walk
};

struct rig;

struct rig_methods {
    // Never waits or moves.
    struct rig_quote (*quote)(struct rig *rig, const struct rig_values *morphology);
    // Puts the body in the arena, by a swap or a build.
    bool (*build)(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
                  struct error *error);
    bool (*trial)(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
                  struct error *error);
    // Frees the rig and its loop.
    void (*close)(struct rig *rig);

    // The rest may be null. Call them through the functions below.
    bool (*probe)(struct rig *rig, json_t *findings, struct error *error);
    struct rig_forecast (*forecast)(struct rig *rig);
    void (*read_batteries)(struct rig *rig);
    double (*stamina_s)(struct rig *rig, const struct rig_values *morphology, double until_s);
    bool (*park)(struct rig *rig, struct error *error);
    bool (*answer)(struct rig *rig, const char *text, struct error *error);
    GBytes *(*photo)(struct rig *rig);
    json_t *(*describe)(struct rig *rig);
    json_t *(*chores)(struct rig *rig);
    json_t *(*status)(struct rig *rig);
    GBytes *(*snapshot)(struct rig *rig, size_t camera);
};

struct rig {
    const struct rig_methods *methods;
    struct loop *loop; // whoever holds the rig awaits slow work through this, so heartbeats go on
    bool simulated;
    // A simulated operator, or null; whoever opens a twin sets it. It is offered each request
    // before a real person is, may wait through the loop, and returns true if it did the chore.
    bool (*attend)(void *context, const struct rig_request *request);
    void *attend_context;
};

// Opens a rig of any kind. The error is an ERROR_INPUT for a bad lab file or command.
struct rig_opener {
    struct rig *(*open)(void *context, const struct rig_options *options, struct error *error);
    void *context;
};

const char *rig_kind_name(enum rig_kind kind);
bool rig_values_equal(const struct rig_values *a, const struct rig_values *b);
// Whole numbers are JSON integers.
json_t *rig_value_to_json(const struct rig_value *value);
// An object with a member for each value.
json_t *rig_values_to_json(const struct rig_values *values);
// A result in which nothing is known.
struct rig_trial_result rig_trial_unmeasured(void);

struct rig_quote rig_quote(struct rig *rig, const struct rig_values *morphology);
bool rig_build(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
               struct error *error);
bool rig_trial(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
               struct error *error);
void rig_close(struct rig *rig);

// Checks every device, the calibration and the stock without moving anything. Appends a sentence
// for each finding to the array, and fails on whatever forbids an unattended start.
bool rig_probe(struct rig *rig, json_t *findings, struct error *error);
struct rig_forecast rig_forecast(struct rig *rig);
// Renews what the forecast and the stamina rest on. It waits, but moves nothing.
void rig_read_batteries(struct rig *rig);
// How long the child with that body can work and still have charge `until_s` from now. INFINITY if
// there is no such child, or no battery.
double rig_stamina_s(struct rig *rig, const struct rig_values *morphology, double until_s);

// Makes the rig safe to leave: arm at rest if it may move, glue cooling. It works after the stop
// was requested. The next build or trial wakes the rig and looks at it again.
bool rig_park(struct rig *rig, struct error *error);

// A person has dealt with the open request, which may date from an earlier process.
bool rig_answer(struct rig *rig, const char *text, struct error *error);
// A JPEG picture of what the last ERROR_PERSON was about, or null. It may wait.
GBytes *rig_photo(struct rig *rig);

// For the record: the resolved lab file, calibration, and device and firmware versions.
json_t *rig_describe(struct rig *rig);
// An array of sentences: what a person should do before the next campaign.
json_t *rig_chores(struct rig *rig);

// These two never wait, and are called from a loop callback in the middle of a build or trial.
// The status is an object, with "activity" (a few words) and whatever else the rig knows.
json_t *rig_status(struct rig *rig);
// That camera's latest picture as a JPEG, or null.
GBytes *rig_snapshot(struct rig *rig, size_t camera);

#endif
