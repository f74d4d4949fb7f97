// What a child is asked to do, and how a trial is scored from its start and end poses.
#ifndef MOTHERLAB_BODY_TASK_H
#define MOTHERLAB_BODY_TASK_H

#include "motherlab/base/transform.h"

// A pose on the table, seen from above.
struct ground_pose {
    double x, y, heading;
};

struct ground_point {
    double x, y;
};

enum fitness_kind {
    FITNESS_DISTANCE, // mm from the end to the target; the only one for which lower is better
    FITNESS_PROGRESS, // mm nearer to the target than at the start
    FITNESS_TRAVEL,   // mm from the start to the end
    FITNESS_TURN,     // degrees between the start and end headings, either way
};
enum { FITNESS_KINDS = FITNESS_TURN + 1 };

// "distance", "progress", "travel", "turn", null.
extern const char *const fitness_names[FITNESS_KINDS + 1];

struct task {
    struct ground_point target; // ahead and to the left of the observed start pose
    double duration_s;
    enum fitness_kind fitness;
};

struct ground_pose ground_pose_of(struct transform table_from_child);

// The target on the table.
struct ground_point task_target(const struct task *task, struct ground_pose start);
// In fitness_unit().
double task_fitness(const struct task *task, struct ground_pose start, struct ground_pose end);
// A fitness worse than any walk's: 300 for the default task.
double task_failure_fitness(const struct task *task);

// "mm" or "deg".
const char *fitness_unit(enum fitness_kind kind);
bool fitness_is_maximized(enum fitness_kind kind);

#endif
