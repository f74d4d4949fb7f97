#include "show.h"

#include "command.h"
#include "motherlab/report/evolution.h"
#include "motherlab/report/summary.h"

void show_json(json_t *json)
{
    json_dumpf(json, stdout, 0);
    putchar('\n');
    json_decref(json);
}

static bool show_campaign(const char *folder, bool as_json, struct error *error)
{
    struct record *record = record_read(folder, RECORD_SUMMARY, error);
    if (!record)
        return false;
    if (as_json)
        show_json(summary_to_json(record));
    else
        summary_print(stdout, record);
    record_free(record);
    return true;
}

static bool show_study(const char *folder, bool as_json, struct error *error)
{
    struct study_record *study = study_record_read(folder, error);
    if (!study)
        return false;
    if (as_json)
        show_json(summary_study_to_json(study));
    else
        summary_study_print(stdout, study);
    study_record_free(study);
    return true;
}

static bool show_evolution(const char *folder, bool as_json, struct error *error)
{
    struct evolution *evolution = evolution_read(folder, error);
    if (!evolution)
        return false;
    if (as_json)
        show_json(summary_evolution_to_json(evolution));
    else
        summary_evolution_print(stdout, evolution);
    evolution_free(evolution);
    return true;
}

bool show_folder(const char *folder, bool as_json, struct error *error)
{
    if (evolution_exists(folder))
        return show_evolution(folder, as_json, error);
    if (study_record_exists(folder))
        return show_study(folder, as_json, error);
    return show_campaign(folder, as_json, error);
}

static bool show(const struct arguments *arguments, struct error *error)
{
    return show_folder(arguments->operands[0], arguments_flag(arguments, "json"), error);
}

const struct command show_command = {
    .name = "show",
    .operands = "DIR",
    .least = 1,
    .most = 1,
    .summary = "Print the state and the best result so far",
    .options = (const struct command_option[]){OPTION_JSON, {}},
    .run = show,
};
