#include "earlier.h"

#include <math.h>

#include "motherlab/base/units.h"

static constexpr double M_PER_MM = 1e-3;

static struct record *read_earlier(const struct campaign *campaign, const char *key,
                                   const char *folder, struct error *error)
{
    struct record *record = record_read(folder, RECORD_EVERYTHING, error);
    if (!record)
        node_error(plan_node(campaign, key), error, "%s (a path is relative to this file)",
                   error->text);
    return record;
}

static const json_t *config_at(const json_t *config, const char *dotted_key)
{
    g_auto(GStrv) names = g_strsplit(dotted_key, ".", -1);
    for (char **name = names; *name; name++)
        config = json_object_get(config, *name);
    return config;
}

static bool check_same(const struct campaign *campaign, const char *key,
                       const struct record *earlier, const char *const *shared, struct error *error)
{
    for (; *shared; shared++)
        if (!json_equal(config_at(campaign->identity.config, *shared),
                        config_at(earlier->identity.config, *shared)))
            return node_error(plan_node(campaign, key), error,
                              "the campaign '%s' has another %s than this one; they must agree",
                              earlier->identity.name, *shared);
    return true;
}

// Branching

static int count_inherited(const struct record *trunk, double end_s)
{
    int count = 0;
    for (size_t i = 0; i < trunk->iteration_count; i++, count++) {
        const struct record_iteration *iteration = &trunk->iterations[i];
        if (!iteration->done || iteration->used_s > end_s || iteration->stage != STAGE_MC ||
            iteration->purpose == PURPOSE_CONFIRM)
            break;
    }
    return count;
}

static bool check_trunk(const struct campaign *campaign, const struct record *trunk, double end_s,
                        struct error *error)
{
    static const char *const shared[] = {"rig.kind", "space",           "task",          "goal",
                                         "costs",    "search.strategy", "search.trials", nullptr};
    const struct node *node = plan_node(campaign, "search.branch_from");
    if (!check_same(campaign, "search.branch_from", trunk, shared, error))
        return false;
    if (!plan_same_order(&campaign->identity, &trunk->identity))
        return node_error(node, error, "that campaign lists its parameters in another order");
    if (!g_str_equal(trunk->identity.mode, "mc"))
        return node_error(node, error, "that campaign's mode is %s, but must be mc",
                          trunk->identity.mode);
    bool finished = trunk->status.state == RECORD_FINISHED;
    double reached_s = finished ? trunk->identity.budget_s : trunk->status.used_s;
    int count = count_inherited(trunk, end_s);
    char reached[NUMBER_TEXT_SIZE], needed[NUMBER_TEXT_SIZE];
    if (reached_s < end_s - 2 * budget_slack_s)
        return node_error(node, error, "that campaign has run for %s, but alpha needs its first %s",
                          duration_format(reached, reached_s), duration_format(needed, end_s));
    return (count > 0 && trunk->iterations[count - 1].best.trials) ||
           node_error(node, error, "that campaign scored no trial within alpha");
}

// Cuts the trunk down to what is inherited.
static void prune(struct record *trunk, int iterations)
{
    const struct record_iteration *last = &trunk->iterations[iterations - 1];
    trunk->iteration_count = (size_t)iterations;
    for (int i = 0; i < iterations; i++)
        trunk->iterations[i].inherited = true;
    while (trunk->build_count && trunk->builds[trunk->build_count - 1].iteration > iterations)
        trunk->build_count--;
    while (trunk->trials[trunk->trial_count - 1].iteration > iterations)
        trunk->trial_count--;
    trunk->status.used_s = last->used_s;
    trunk->status.elapsed_s = trunk->trials[trunk->trial_count - 1].elapsed_s;
    trunk->status.best = last->best;
}

static struct record *inherit(const struct campaign *campaign, struct error *error)
{
    struct record *trunk =
        read_earlier(campaign, "search.branch_from", campaign->search.branch_from, error);
    double end_s = campaign->search.alpha * campaign->budget_s + budget_slack_s;
    if (!trunk || !check_trunk(campaign, trunk, end_s, error)) {
        record_free(trunk);
        return nullptr;
    }
    prune(trunk, count_inherited(trunk, end_s));
    return trunk;
}

// Learning

// False if the design lies outside this campaign's space.
static bool translate(struct record_design *design, const struct record_identity *ours,
                      const struct record_identity *theirs, const struct record_design *original)
{
    *design = (struct record_design){};
    for (size_t i = 0; i < ours->parameter_count; i++) {
        int level = -1;
        for (size_t j = 0; j < theirs->parameter_count; j++) {
            const struct record_parameter *other = &theirs->parameters[j];
            if (g_str_equal(ours->parameters[i].name, other->name) &&
                g_strcmp0(ours->parameters[i].unit, other->unit) == 0)
                level = design_find_level(&ours->parameters[i],
                                          json_array_get(other->levels, original->level[j]));
        }
        if (level < 0)
            return false;
        design->level[i] = (uint16_t)level;
    }
    return ours->parameter_count == theirs->parameter_count;
}

static struct ground_pose ground_pose_from(struct record_pose pose)
{
    return (struct ground_pose){pose.x_mm * M_PER_MM, pose.y_mm * M_PER_MM,
                                radians(pose.heading_deg)};
}

// A walk is scored afresh from its poses, so it teaches about any target.
static double rescore(const struct campaign *campaign, const struct record_trial *trial)
{
    if (trial->outcome == OUTCOME_DESIGN_FAILURE)
        return campaign->task.failure_fitness;
    if (!plan_makes_children(campaign) || isnan(trial->end.x_mm))
        return trial->fitness;
    return task_fitness(&campaign->task.task, ground_pose_from(trial->start),
                        ground_pose_from(trial->end));
}

static void add_lessons(GArray *lessons, const struct campaign *campaign,
                        const struct record *teacher)
{
    int earlier_batches =
        lessons->len ? g_array_index(lessons, struct record_lesson, lessons->len - 1).batch : 0;
    for (size_t i = 0; i < teacher->trial_count; i++) {
        const struct record_trial *trial = &teacher->trials[i];
        struct record_lesson lesson = {.batch = earlier_batches + trial->iteration,
                                       .failed = trial->outcome == OUTCOME_DESIGN_FAILURE,
                                       .fitness = rescore(campaign, trial)};
        if ((trial->outcome == OUTCOME_OK || lesson.failed) &&
            translate(&lesson.design, &campaign->identity, &teacher->identity,
                      &teacher->iterations[trial->iteration - 1].design))
            g_array_append_val(lessons, lesson);
    }
}

static bool learn(GArray *lessons, const struct campaign *campaign, const char *folder,
                  const struct log *log, struct error *error)
{
    static const char *const with_poses[] = {"task.duration", nullptr};
    static const char *const without_poses[] = {"goal", nullptr};
    const char *key = "search.learn_from";
    struct record *teacher = read_earlier(campaign, key, folder, error);
    bool posed = teacher && teacher->identity.fitness && plan_makes_children(campaign);
    bool suits =
        teacher && check_same(campaign, key, teacher, posed ? with_poses : without_poses, error);
    guint before = lessons->len;
    if (suits)
        add_lessons(lessons, campaign, teacher);
    record_free(teacher);
    if (!suits)
        return false;
    if (lessons->len == before)
        return node_error(plan_node(campaign, key), error,
                          "no trial in %s lies in this space; both need the same parameters and "
                          "units, and some values in common",
                          folder);
    log_write(log, LOG_LEVEL_INFO, "Learning from %u trials of %s", lessons->len - before, folder);
    return true;
}

struct record *earlier_gather(const struct campaign *campaign, const struct log *log,
                              struct error *error)
{
    struct record *record = campaign->search.branch_from ? inherit(campaign, error) : record_new();
    if (!record)
        return nullptr;
    GArray *lessons = g_array_new(false, false, sizeof(struct record_lesson));
    const char *const *folders = campaign->search.learn_from.items;
    bool learned = true;
    for (size_t i = 0; learned && i < campaign->search.learn_from.count; i++)
        learned = learn(lessons, campaign, folders[i], log, error);
    g_free(record->lessons);
    record->lesson_count = lessons->len;
    record->lessons = (void *)g_array_free(lessons, false);
    if (!learned)
        g_clear_pointer(&record, record_free);
    return record;
}
