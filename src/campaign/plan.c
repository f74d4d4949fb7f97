// Loading a campaign file: the defaults and rules that span several keys.
#include "plan.h"

#include <math.h>
#include <string.h>

#include "motherlab/base/units.h"

enum { LONGEST_NAME = 500, LAB_REBUILDS = 2 };
static constexpr double lab_retest_s = 90 * 60;

static const struct node *given(const struct campaign *campaign, const char *dotted_key)
{
    const struct node *node = node_find(document_root(campaign->document), dotted_key);
    return node && node->kind != NODE_EMPTY ? node : nullptr;
}

const struct node *plan_node(const struct campaign *campaign, const char *dotted_key)
{
    g_autofree char *key = g_strdup(dotted_key);
    for (char *dot = nullptr; !given(campaign, key) && (dot = strrchr(key, '.'));)
        *dot = '\0';
    const struct node *node = given(campaign, key);
    return node ? node : document_root(campaign->document);
}

bool plan_makes_children(const struct campaign *campaign)
{
    return campaign->rig.kind != RIG_COMMAND;
}

static bool is_set_from_outside(const struct campaign *campaign, const char *key)
{
    const struct node *node = given(campaign, key);
    return node && !g_str_equal(node->source, document_root(campaign->document)->source);
}

// A key that another key makes pointless is probably a mistake, unless that other key was changed
// from outside the file, as by --set or a study.
static bool check_applies(const struct campaign *campaign, const char *key, bool applies,
                          const char *deciding_key, const char *wanted, struct error *error)
{
    const struct node *node = given(campaign, key);
    if (!node || applies || is_set_from_outside(campaign, deciding_key))
        return true;
    return node_error(node, error, "%s has no effect unless %s is %s", key, deciding_key, wanted);
}

static bool require(const struct campaign *campaign, const char *key, const char *deciding_key,
                    const char *example, struct error *error)
{
    const struct node *decider = given(campaign, deciding_key);
    return given(campaign, key) ||
           node_error(decider, error, "'%s' needs %s, such as %s", decider->text, key, example);
}

static bool resolve_rig(struct campaign *campaign, struct error *error)
{
    struct rig_section *rig = &campaign->rig;
    bool lab = rig->kind == RIG_LAB, command = rig->kind == RIG_COMMAND;
    if (!check_applies(campaign, "rig.file", lab, "rig.kind", "lab", error) ||
        !check_applies(campaign, "rig.set", lab, "rig.kind", "lab", error) ||
        !check_applies(campaign, "rig.run", command, "rig.kind", "command", error) ||
        !check_applies(campaign, "rig.simulated", command || !rig->simulated, "rig.kind", "command",
                       error) ||
        (lab && !require(campaign, "rig.file", "rig.kind", "lab.twin.yaml", error)) ||
        (command && !require(campaign, "rig.run", "rig.kind", "[python3, rig.py]", error)))
        return false;
    rig->set = lab ? given(campaign, "rig.set") : nullptr;
    rig->file = lab ? rig->file : nullptr;
    rig->run = command ? rig->run : (struct setting_list){};
    rig->simulated &= command;
    return !rig->set || rig->set->kind == NODE_MAP ||
           node_error(rig->set, error, "'set' needs dotted keys of the lab file with their values");
}

static bool resolve_task(struct campaign *campaign, struct error *error)
{
    if (!plan_makes_children(campaign))
        return true;
    struct task_section *section = &campaign->task;
    bool maximized = fitness_is_maximized(section->task.fitness);
    bool outdated =
        is_set_from_outside(campaign, "task.fitness") && !is_set_from_outside(campaign, "goal");
    if (given(campaign, "goal") && !outdated && maximized != (campaign->goal == GOAL_MAXIMIZE))
        return node_error(given(campaign, "goal"), error,
                          "the fitness '%s' is always %s; leave 'goal' out, or change task.fitness",
                          fitness_names[section->task.fitness],
                          maximized ? "maximized" : "minimized");
    campaign->goal = maximized ? GOAL_MAXIMIZE : GOAL_MINIMIZE;
    if (isnan(section->failure_fitness))
        section->failure_fitness = task_failure_fitness(&section->task);
    return true;
}

static bool check_fixed_body(const struct campaign *campaign, struct error *error)
{
    for (size_t i = 0; i < campaign->space.morphology_count; i++)
        if (campaign->space.parameters[i].levels > 1)
            return node_error(given(campaign, "search.mode"), error,
                              "mode c needs a fixed morphology; give space.morphology.%s a single "
                              "'value'",
                              campaign->space.parameters[i].name);
    return true;
}

static bool resolve_mode(struct campaign *campaign, struct error *error)
{
    struct search_section *search = &campaign->search;
    bool staged = search->mode == MODE_MC_C;
    if (!check_applies(campaign, "search.alpha", staged, "search.mode", "mc/c", error) ||
        !check_applies(campaign, "search.branch_from", staged, "search.mode", "mc/c", error))
        return false;
    if (staged && search->strategy == SEARCH_LIST)
        return node_error(given(campaign, "search.mode"), error,
                          "a list runs as given and has no stages; use mode mc");
    if (staged)
        return require(campaign, "search.alpha", "search.mode", "0.4", error);
    search->alpha = search->mode == MODE_MC ? 1 : 0;
    search->branch_from = nullptr;
    return search->mode == MODE_MC || check_fixed_body(campaign, error);
}

static bool resolve_strategy(struct campaign *campaign, struct error *error)
{
    struct search_section *search = &campaign->search;
    bool adaptive = search->strategy == SEARCH_ADAPTIVE, list = search->strategy == SEARCH_LIST;
    bool paper = search->strategy == SEARCH_PAPER, lab = campaign->rig.kind == RIG_LAB;
    const char *decider = "search.strategy";
    if (!check_applies(campaign, "search.designs", list, decider, "list", error) ||
        !check_applies(campaign, "search.rebuild", adaptive || search->rebuild == 0, decider,
                       "adaptive", error) ||
        !check_applies(campaign, "search.retest", adaptive || search->retest_s == 0, decider,
                       "adaptive", error) ||
        !check_applies(campaign, "search.reuse", !paper || !search->reuse, decider,
                       "other than paper", error))
        return false;
    if (!given(campaign, "search.rebuild") || !adaptive)
        search->rebuild = adaptive && lab ? LAB_REBUILDS : 0;
    if (!given(campaign, "search.retest") || !adaptive)
        search->retest_s = adaptive && lab ? lab_retest_s : 0;
    if (!given(campaign, "search.reuse") || paper)
        search->reuse = adaptive || list;
    return !list || (require(campaign, "search.designs", decider,
                             "[{morphology: {...}, control: {...}}]", error) &&
                     plan_read_designs(campaign, error));
}

static bool check_budget(const struct campaign *campaign, struct error *error)
{
    const struct search_section *search = &campaign->search;
    bool staged = search->mode == MODE_MC_C, builds = campaign->space.morphology_count > 0;
    int trials = search->strategy == SEARCH_PAPER ? search->trials : 1;
    double needed_s = (builds ? campaign->costs.build_s : 0) + trials * campaign->costs.trial_s;
    if (needed_s <= campaign->budget_s * (staged ? search->alpha : 1) + budget_slack_s)
        return true;
    char needed[NUMBER_TEXT_SIZE];
    return node_error(given(campaign, staged ? "search.alpha" : "budget"), error,
                      "%s is too small for %s%d trial%s, which by 'costs' would take %s",
                      staged ? "alpha's share of the budget" : "the budget",
                      builds ? "a build and " : "", trials, trials == 1 ? "" : "s",
                      duration_format(needed, needed_s));
}

static bool check_name(const struct campaign *campaign, struct error *error)
{
    return strlen(campaign->name) <= LONGEST_NAME ||
           node_error(given(campaign, "name"), error, "a name may have at most %d bytes",
                      LONGEST_NAME);
}

struct campaign *campaign_load(struct document *document, struct error *error)
{
    struct campaign *campaign = g_new0(struct campaign, 1);
    campaign->document = document;
    if (!settings_read(campaign, campaign_settings, document_root(document), error) ||
        !check_name(campaign, error) || !resolve_rig(campaign, error) ||
        !resolve_task(campaign, error) || !plan_read_space(campaign, error) ||
        !resolve_mode(campaign, error) || !resolve_strategy(campaign, error) ||
        !check_budget(campaign, error)) {
        campaign_free(campaign);
        return nullptr;
    }
    plan_make_identity(campaign);
    return campaign;
}

void campaign_free(struct campaign *campaign)
{
    if (!campaign)
        return;
    for (size_t i = 0; i < campaign->identity.parameter_count; i++)
        json_decref(campaign->identity.parameters[i].levels);
    json_decref(campaign->identity.config);
    g_free(campaign);
}

const char *campaign_name(const struct campaign *campaign)
{
    return campaign->name;
}

enum rig_kind campaign_rig_kind(const struct campaign *campaign)
{
    return campaign->rig.kind;
}

const char *campaign_lab_path(const struct campaign *campaign)
{
    return campaign->rig.file;
}

bool campaign_check_confined(const struct campaign *campaign, struct error *error)
{
    static const char *const keys[] = {"rig.run", "rig.set", "search.branch_from",
                                       "search.learn_from"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (given(campaign, keys[i]))
            return node_error(given(campaign, keys[i]), error,
                              "%s is allowed only in a campaign submitted on the lab's own machine",
                              keys[i]);
    return true;
}
