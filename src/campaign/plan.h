// A campaign as its file plans it.
#ifndef MOTHERLAB_CAMPAIGN_PLAN_H
#define MOTHERLAB_CAMPAIGN_PLAN_H

#include "motherlab/campaign/campaign.h"
#include "motherlab/record/campaign.h"
#include "motherlab/search/search.h"

enum goal { GOAL_MINIMIZE, GOAL_MAXIMIZE };
enum mode { MODE_MC, MODE_MC_C, MODE_C };

struct rig_section {
    enum rig_kind kind;
    const char *file;
    const struct node *set;
    double speed;
    struct setting_list run; // of const char *
    double timeout_s;
    bool simulated;
};

struct task_section {
    struct task task;
    double failure_fitness; // NAN leaves failures unscored
};

struct space_section {
    const struct node *morphology, *control;
};

struct search_section {
    enum search_strategy strategy;
    enum search_acquisition acquisition;
    double xi;
    enum mode mode;
    double alpha; // 1 in mode mc and 0 in mode c
    int trials, confirm, rebuild;
    double retest_s;
    bool reuse;
    const struct node *designs;
    const char *branch_from;
    struct setting_list learn_from; // of const char *
};

struct campaign {
    // The keys of the file, with every default filled in.
    const char *name;
    int64_t seed;
    struct rig_section rig;
    double budget_s;
    struct rig_costs costs;
    enum goal goal;
    struct task_section task;
    struct space_section space_section;
    struct search_section search;
    const struct node *alerts;

    struct document *document;
    struct space space;
    struct design *designs; // of the list strategy
    size_t design_count;
    struct record_identity identity; // without its id
};

// Budgets are compared with this much slack, so that rounding cannot lose the last iteration.
static constexpr double budget_slack_s = 1e-6;

// The node at a dotted key, or the nearest above it that the file has: where an error points.
const struct node *plan_node(const struct campaign *campaign, const char *dotted_key);

// The lab and physics rigs make two-cube children, whose parameters and task we know.
bool plan_makes_children(const struct campaign *campaign);

// space_file.c: fills in the space and the identity's parameters.
bool plan_read_space(struct campaign *campaign, struct error *error);

// design_list.c: a new array of the node that each listed design has for a parameter. It is empty
// unless the strategy is list and every design has one.
GPtrArray *plan_listed_values(const struct campaign *campaign, const char *name);
bool plan_read_designs(struct campaign *campaign, struct error *error);

// identity.c: fills in the rest of the identity.
void plan_make_identity(struct campaign *campaign);
// The first dotted key, other than the budget, at which two resolved configurations describe
// different campaigns; null if there is none. Free it with g_free.
char *plan_first_difference(const json_t *stored, const json_t *given);
// Levels are stored by position, so two records agree only if this holds as well.
bool plan_same_order(const struct record_identity *a, const struct record_identity *b);

// designs.c
struct record_design design_to_record(const struct design *design);
struct design design_from_record(const struct record_design *design);
struct rig_values design_morphology(const struct campaign *campaign, const struct design *design);
struct rig_values design_control(const struct campaign *campaign, const struct design *design);
// The level that has this value, or -1.
int design_find_level(const struct record_parameter *parameter, const json_t *value);

#endif
