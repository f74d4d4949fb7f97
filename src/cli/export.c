#include "motherlab/report/export.h"

#include "command.h"
#include "motherlab/evolve/experiment.h"
#include "motherlab/report/evolution.h"

static bool export_campaign_in(const char *folder, struct error *error)
{
    struct record *record = record_read(folder, RECORD_EVERYTHING, error);
    if (!record)
        return false;
    export_campaign(stdout, record);
    record_free(record);
    return true;
}

static bool export_study_in(const char *folder, struct error *error)
{
    struct study_record *study = study_record_read(folder, error);
    if (!study)
        return false;
    export_study(stdout, study);
    study_record_free(study);
    return true;
}

static bool export_mjcf(const struct evolution *evolution, const char *name, struct error *error)
{
    const struct evolution_champion *champion = champion_named(evolution, name, error);
    g_autofree char *mjcf =
        champion ? experiment_champion_mjcf(evolution, champion, error) : nullptr;
    if (mjcf)
        fputs(mjcf, stdout);
    return mjcf != nullptr;
}

static bool export_evolution_in(const char *folder, const char *champion, bool generations,
                                struct error *error)
{
    struct evolution *evolution = evolution_read(folder, error);
    if (!evolution)
        return false;
    bool ok = true;
    if (champion)
        ok = export_mjcf(evolution, champion, error);
    else if (generations)
        export_generations(stdout, evolution);
    else
        export_champions(stdout, evolution);
    evolution_free(evolution);
    return ok;
}

static bool export(const struct arguments *arguments, struct error *error)
{
    const char *folder = arguments->operands[0];
    const char *champion = arguments_text(arguments, "mjcf");
    bool generations = arguments_flag(arguments, "generations");
    if (champion && generations)
        return error_set(error, ERROR_INPUT, "give either --mjcf or --generations");
    if (evolution_exists(folder))
        return export_evolution_in(folder, champion, generations, error);
    if (champion || generations)
        return error_set(error, ERROR_INPUT,
                         "%s holds no evolution experiment, which --mjcf and --generations need",
                         folder);
    if (study_record_exists(folder))
        return export_study_in(folder, error);
    return export_campaign_in(folder, error);
}

const struct command export_command = {
    .name = "export",
    .operands = "DIR",
    .least = 1,
    .most = 1,
    .summary = "Print every trial, study run or evolved champion as CSV",
    .options =
        (const struct command_option[]){
            {"generations", nullptr, "Of an evolution experiment, print a row for each generation",
             false},
            {"mjcf", "CHAMPION",
             "Print a champion's body for MuJoCo's viewer: best, or such as symmetric-2-1", false},
            {},
        },
    .run = export,
};
