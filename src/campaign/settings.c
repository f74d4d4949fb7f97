// The keys of a campaign file.
#include "plan.h"

enum { MOST_TRIALS = 100000, MOST_ARGUMENTS = 1000, MOST_RECORDS = 1000 };

static constexpr double YEAR_S = 365 * 86400.0;

static const char *const rig_kinds[] = {"lab", "physics", "command", nullptr};
static const char *const goals[] = {"minimize", "maximize", nullptr};
static const char *const acquisitions[] = {"ei", "pi", nullptr};
static const char *const strategies[] = {"adaptive", "paper", "random", "list", nullptr};
static const char *const modes[] = {"mc", "mc/c", "c", nullptr};

static const struct setting text_item = {SETTING_ITEM(const char *, SETTING_TEXT)};
static const struct setting path_item = {SETTING_ITEM(const char *, SETTING_PATH)};

static const struct setting rig_settings[] = {
    {SETTING(struct rig_section, "kind", kind, SETTING_CHOICE), .choices = rig_kinds,
     .help = "A lab or its twin, the child's physics alone, or a program of your own."},
    {SETTING(struct rig_section, "file", file, SETTING_PATH), .optional = true,
     .help = "The lab file of a lab rig."},
    {SETTING(struct rig_section, "set", set, SETTING_NODE), .optional = true,
     .help = "Dotted keys of the lab file, and the values that they take in this campaign."},
    {SETTING(struct rig_section, "speed", speed, SETTING_NUMBER), .fallback = "0", .high = 1e6,
     .help = "How many times faster than real time a twin runs; 0 is as fast as it can."},
    {SETTING(struct rig_section, "run", run, SETTING_LIST), .item = &text_item, .optional = true,
     .low = 1, .high = MOST_ARGUMENTS, .help = "The program and arguments of a command rig."},
    {SETTING(struct rig_section, "timeout", timeout_s, SETTING_NUMBER), .unit = "s",
     .optional = true, .low = 0.001, .high = YEAR_S,
     .help = "How long a command rig may take to answer; by default five times the request's "
             "cost, and at least 10 s."},
    {SETTING(struct rig_section, "simulated", simulated, SETTING_BOOL), .optional = true,
     .help = "Labels a command rig's results as simulated."},
    {},
};

static const struct setting cost_settings[] = {
    {SETTING(struct rig_costs, "build", build_s, SETTING_NUMBER), .unit = "s", .fallback = "15min",
     .high = YEAR_S, .help = "How long a build is expected to take."},
    {SETTING(struct rig_costs, "trial", trial_s, SETTING_NUMBER), .unit = "s", .fallback = "36s",
     .low = 1e-6, .high = YEAR_S, .help = "How long a trial is expected to take, with its reset."},
    {},
};

static const struct setting task_settings[] = {
    {SETTING(struct task_section, "target", task.target, SETTING_VECTOR), .count = 2, .unit = "m",
     .fallback = "[150mm, 0mm]", .low = -10, .high = 10,
     .help = "How far the target lies ahead and to the left of the observed start pose."},
    {SETTING(struct task_section, "duration", task.duration_s, SETTING_NUMBER), .unit = "s",
     .fallback = "2.5s", .low = 0.1, .high = 60, .help = "How long the child walks."},
    {SETTING(struct task_section, "fitness", task.fitness, SETTING_CHOICE),
     .choices = fitness_names, .fallback = "distance",
     .help = "The distance left to the target, which is minimized; or progress toward it, travel "
             "or turn, which are maximized."},
    {SETTING(struct task_section, "failure_fitness", failure_fitness, SETTING_NUMBER),
     .optional = true, .low = -1e100, .high = 1e100,
     .help = "The score of a design failure; by default worse than any walk, and for a command rig "
             "none."},
    {},
};

static const struct setting space_settings[] = {
    {SETTING(struct space_section, "morphology", morphology, SETTING_NODE), .optional = true,
     .help = "The parameters whose change needs a build, each as {from, to, step}, {choices} or "
             "{value}, with an optional unit."},
    {SETTING(struct space_section, "control", control, SETTING_NODE), .optional = true,
     .help = "The parameters that can change from trial to trial, in the same forms."},
    {},
};

static const struct setting search_settings[] = {
    {SETTING(struct search_section, "strategy", strategy, SETTING_CHOICE), .choices = strategies,
     .fallback = "adaptive", .help = "How designs are chosen."},
    {SETTING(struct search_section, "acquisition", acquisition, SETTING_CHOICE),
     .choices = acquisitions, .fallback = "ei",
     .help = "Expected improvement, or the probability of improvement."},
    {SETTING(struct search_section, "xi", xi, SETTING_NUMBER), .fallback = "0", .high = 1e100,
     .help = "The margin that counts as an improvement, in the fitness's units."},
    {SETTING(struct search_section, "mode", mode, SETTING_CHOICE), .choices = modes,
     .fallback = "mc",
     .help = "Search morphology and control, both and then control alone, or control alone."},
    {SETTING(struct search_section, "alpha", alpha, SETTING_NUMBER), .optional = true, .high = 1,
     .help = "The share of the budget that mode mc/c spends on its first stage."},
    {SETTING(struct search_section, "trials", trials, SETTING_INT), .fallback = "50", .low = 1,
     .high = MOST_TRIALS, .help = "The trials of each design under paper, random and list."},
    {SETTING(struct search_section, "confirm", confirm, SETTING_INT), .fallback = "30",
     .high = MOST_TRIALS,
     .help = "The fresh trials of each finalist under adaptive, inside the budget; 0 for none."},
    {SETTING(struct search_section, "rebuild", rebuild, SETTING_INT), .optional = true, .high = 10,
     .help = "How many confirmed finalists are built again from other cubes, if stock and time "
             "allow; by default 2 on a lab and none elsewhere."},
    {SETTING(struct search_section, "retest", retest_s, SETTING_NUMBER), .unit = "s",
     .optional = true, .high = YEAR_S,
     .help = "The time between retests of a reference design under adaptive, or 0 for none; by "
             "default 90 min on a lab and none elsewhere."},
    {SETTING(struct search_section, "reuse", reuse, SETTING_BOOL), .optional = true,
     .help = "Whether a body that exists is used again instead of built anew; by default under "
             "adaptive and list, and never under paper."},
    {SETTING(struct search_section, "designs", designs, SETTING_NODE), .optional = true,
     .help = "The designs that list runs, each as {morphology: {...}, control: {...}}."},
    {SETTING(struct search_section, "branch_from", branch_from, SETTING_PATH), .optional = true,
     .help = "The folder of an MC campaign whose first alpha this mc/c campaign inherits."},
    {SETTING(struct search_section, "learn_from", learn_from, SETTING_LIST), .item = &path_item,
     .optional = true, .high = MOST_RECORDS,
     .help = "The folders of earlier campaigns whose trials inform the model."},
    {},
};

const struct setting campaign_settings[] = {
    {SETTING(struct campaign, "name", name, SETTING_TEXT), .fallback = "campaign",
     .help = "What the campaign is called in reports and alerts."},
    {SETTING(struct campaign, "seed", seed, SETTING_INT64), .fallback = "1", .high = 0x1p53,
     .help = "Decides every random choice, and a simulated rig's noise."},
    {SETTING(struct campaign, "rig", rig, SETTING_SECTION), .settings = rig_settings,
     .help = "What builds and tries the designs."},
    {SETTING(struct campaign, "budget", budget_s, SETTING_NUMBER), .unit = "s", .low = 0.001,
     .high = 100 * YEAR_S, .help = "The rig time to spend, such as 15h."},
    {SETTING(struct campaign, "costs", costs, SETTING_SECTION), .settings = cost_settings,
     .help = "Forecasts of rig time, in which the paper strategy also counts its budget."},
    {SETTING(struct campaign, "goal", goal, SETTING_CHOICE), .choices = goals,
     .fallback = "minimize",
     .help = "Which way a command rig's fitness improves; on other rigs it follows task.fitness."},
    {SETTING(struct campaign, "task", task, SETTING_SECTION), .settings = task_settings,
     .help = "What a child is asked to do."},
    {SETTING(struct campaign, "space", space_section, SETTING_SECTION), .settings = space_settings,
     .help = "The designs to choose from; by default the paper's 101,871."},
    {SETTING(struct campaign, "search", search, SETTING_SECTION), .settings = search_settings,
     .help = "How the budget is spent."},
    {SETTING(struct campaign, "alerts", alerts, SETTING_NODE), .optional = true, .secret = true,
     .help = "Where alerts and heartbeats are sent. It never enters the record."},
    {},
};
