#include "motherlab/rig/child.h"

#include <assert.h>

static constexpr double MM_PER_M = 1000;

static double choice_index(const char *const *choices, const char *text)
{
    int index = 0;
    while (choices[index] && !g_str_equal(choices[index], text))
        index++;
    assert(choices[index]);
    return index;
}

static void apply(struct child_values *child, const struct rig_values *values)
{
    for (size_t i = 0; values && i < values->count; i++) {
        const struct rig_value *value = &values->items[i];
        int id = child_parameter_find(value->name);
        assert(id >= 0);
        const char *const *choices = child_parameters[id].choices;
        child->of[id] = choices ? choice_index(choices, value->text) : value->number;
    }
}

struct child_values rig_child_values(const struct rig_values *morphology,
                                     const struct rig_values *control)
{
    struct child_values child = child_values_default();
    apply(&child, morphology);
    apply(&child, control);
    return child;
}

struct rig_pose rig_pose_of(struct ground_pose pose)
{
    return (struct rig_pose){pose.x * MM_PER_M, pose.y * MM_PER_M, degrees(pose.heading)};
}

void rig_score(struct rig_trial_result *result, const struct task *task, struct ground_pose start,
               struct ground_pose end)
{
    struct ground_point target = task_target(task, start);
    result->start = rig_pose_of(start);
    result->end = rig_pose_of(end);
    result->target_x_mm = target.x * MM_PER_M;
    result->target_y_mm = target.y * MM_PER_M;
    result->fitness = task_fitness(task, start, end);
}
