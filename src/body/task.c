#include "motherlab/body/task.h"

#include <stddef.h>

// No design of the paper's space moves away from its target this fast.
static constexpr double FASTEST_RETREAT_M_S = 0.060;

const char *const fitness_names[FITNESS_KINDS + 1] = {"distance", "progress", "travel", "turn",
                                                      nullptr};

struct ground_pose ground_pose_of(struct transform table_from_child)
{
    return (struct ground_pose){table_from_child.t.x, table_from_child.t.y,
                                transform_yaw(table_from_child)};
}

struct ground_point task_target(const struct task *task, struct ground_pose start)
{
    const double cosine = cos(start.heading);
    const double sine = sin(start.heading);
    return (struct ground_point){start.x + cosine * task->target.x - sine * task->target.y,
                                 start.y + sine * task->target.x + cosine * task->target.y};
}

static double distance_mm(struct ground_pose pose, struct ground_point point)
{
    return 1000 * hypot(point.x - pose.x, point.y - pose.y);
}

double task_fitness(const struct task *task, struct ground_pose start, struct ground_pose end)
{
    const struct ground_point target = task_target(task, start);

    switch (task->fitness) {
    case FITNESS_DISTANCE:
        return distance_mm(end, target);
    case FITNESS_PROGRESS:
        return distance_mm(start, target) - distance_mm(end, target);
    case FITNESS_TRAVEL:
        return distance_mm(end, (struct ground_point){start.x, start.y});
    case FITNESS_TURN:
        return degrees(fabs(angle_wrap(end.heading - start.heading)));
    }
    return NAN;
}

double task_failure_fitness(const struct task *task)
{
    const double retreat_mm = 1000 * FASTEST_RETREAT_M_S * task->duration_s;

    if (task->fitness == FITNESS_DISTANCE)
        return 1000 * hypot(task->target.x, task->target.y) + retreat_mm;
    return task->fitness == FITNESS_PROGRESS ? -retreat_mm : 0;
}

const char *fitness_unit(enum fitness_kind kind)
{
    return kind == FITNESS_TURN ? "deg" : "mm";
}

bool fitness_is_maximized(enum fitness_kind kind)
{
    return kind != FITNESS_DISTANCE;
}
