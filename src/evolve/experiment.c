#include "motherlab/evolve/experiment.h"

#include "mjcf.h"

static const char *const short_cut_names[] = {"all", "exact", "none", nullptr};

static const struct setting fitness_item = {SETTING_ITEM(enum evolution_fitness, SETTING_CHOICE),
                                            .choices = evolution_fitness_names};

#define KEY(name, member, kind) SETTING(struct experiment, name, member, kind)

const struct setting experiment_settings[] = {
    {KEY("name", name, SETTING_TEXT), .fallback = "evolution",
     .help = "The experiment's name in reports."},
    {KEY("seed", seed, SETTING_INT64), .fallback = "1",
     .help = "With the other keys, it decides every result."},
    {KEY("fitness", fitness, SETTING_LIST), .item = &fitness_item, .low = 1,
     .high = EVOLUTION_FITNESSES, .fallback = "[symmetric, asymmetric]",
     .help = "What to reward: symmetric is d s, asymmetric is d (1 - s), and distance is d alone."},
    {KEY("runs", runs, SETTING_INT), .fallback = "5", .low = 1, .high = 1000,
     .help = "Independent runs for each fitness."},
    {KEY("generations", generations, SETTING_INT), .fallback = "300", .low = 1, .high = 100000,
     .help = "Generations in a run, the random first one included."},
    {KEY("population", population, SETTING_INT), .fallback = "300", .low = 2, .high = 100000,
     .help = "Agents in a generation, of which the better half survives."},
    {KEY("steps", steps, SETTING_INT), .fallback = "20000", .low = 1, .high = 10000000,
     .help = "Time steps in an agent's trial."},
    {KEY("time_step", time_step_s, SETTING_NUMBER), .unit = "s", .fallback = "5ms", .low = 1e-4,
     .high = 0.05, .help = "The length of a time step."},
    {KEY("steps_per_update", steps_per_update, SETTING_INT), .fallback = "10", .low = 1,
     .high = 10000,
     .help = "Time steps between updates of the network; the paper's 1 breeds gaits that only work "
             "in one simulator."},
    {KEY("tournament", tournament, SETTING_INT), .fallback = "3", .low = 1, .high = 1000,
     .help = "Agents drawn for each tournament, of which the fittest becomes a parent."},
    {KEY("crossover", crossover, SETTING_NUMBER), .fallback = "0.5", .low = 0, .high = 1,
     .help = "The chance that a child has two parents."},
    {KEY("champions", champions, SETTING_INT), .fallback = "5", .low = 1, .high = 100,
     .help = "How many of each run's best distinct agents are measured."},
    {KEY("short_cuts", short_cuts, SETTING_CHOICE), .choices = short_cut_names, .fallback = "all",
     .help = "exact reuses scores and skips agents that must score zero; all also ends a trial "
             "that has come to rest or repeats itself."},
    {},
};

bool experiment_read(struct experiment *experiment, const struct document *document,
                     struct error *error)
{
    const struct node *root = document_root(document);
    if (root->count == 0)
        return node_error(
            root, error,
            "the file is empty; config/walker.yaml is a small experiment to start from");
    if (!settings_read(experiment, experiment_settings, root, error))
        return false;
    const enum evolution_fitness *fitness = experiment->fitness.items;
    for (size_t i = 0; i < experiment->fitness.count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (fitness[earlier] == fitness[i])
                return node_error(node_find(root, "fitness")->items[i], error,
                                  "'%s' is listed twice; to repeat it, raise 'runs'",
                                  evolution_fitness_names[fitness[i]]);
    return true;
}

static bool recorded_time_step(double *time_step_s, const struct evolution *evolution,
                               struct error *error)
{
    g_autofree char *text = json_dumps(evolution->config, 0);
    struct document *document = document_parse("the record", ".", text, strlen(text), error);
    struct experiment experiment;
    bool ok = document && experiment_read(&experiment, document, error);
    if (ok)
        *time_step_s = experiment.time_step_s;
    document_free(document);
    return ok;
}

char *experiment_champion_mjcf(const struct evolution *evolution,
                               const struct evolution_champion *champion, struct error *error)
{
    struct genome genome;
    struct agent agent;
    double time_step_s;
    if (!recorded_time_step(&time_step_s, evolution, error))
        return nullptr;
    if (!genome_parse(&genome, champion->genome)) {
        error_set(error, ERROR_INPUT, "the champion's genome is damaged");
        return nullptr;
    }
    agent_decode(&agent, &genome);
    return mjcf_write(&agent, time_step_s, true);
}
