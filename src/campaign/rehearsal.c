#include "rehearsal.h"

#include "motherlab/record/folder.h"

enum { MOST_FAULTS = 5 };

bool rehearsal_start(struct rehearsal *rehearsal, const struct campaign *campaign,
                     const struct rig_opener *opener, const struct stop *stop,
                     const struct log *log, struct error *error)
{
    g_autoptr(GError) failure = nullptr;
    rehearsal->campaign = campaign;
    rehearsal->folder = g_dir_make_tmp("motherlab-XXXXXX", &failure);
    if (!rehearsal->folder)
        return error_set(error, ERROR_STOP, "%s", failure->message);
    rehearsal->id = g_uuid_string_random();
    rehearsal->open.options = (struct rig_options){
        .folder = rehearsal->folder, .campaign = rehearsal->id, .stop = stop, .log = log};
    return open_rig_start(&rehearsal->open, campaign, opener, error);
}

void rehearsal_end(struct rehearsal *rehearsal)
{
    struct error ignored;
    open_rig_end(&rehearsal->open);
    if (rehearsal->folder)
        folder_remove(rehearsal->folder, &ignored);
    g_free(rehearsal->folder);
    g_free(rehearsal->id);
}

static bool build(struct rehearsal *rehearsal, const struct rig_values *morphology, bool fresh,
                  struct error *error)
{
    struct rig *rig = rehearsal->open.rig;
    if (morphology->count == 0 || (!fresh && rig_quote(rig, morphology).access == RIG_IN_ARENA))
        return true;
    struct rig_build_result result;
    bool built = rig_build(rig, &result,
                           &(struct rig_build){rehearsal->builds + 1, morphology, fresh}, error);
    json_decref(result.details);
    rehearsal->builds += built;
    return built && (!result.design_failure ||
                     error_set(error, ERROR_STOP, "the body cannot be made: %s", result.reason));
}

static bool is_passing(struct rig *rig, struct error *error)
{
    struct rig_request request = {};
    g_strlcpy(request.text, error->text, sizeof request.text);
    if (error->kind == ERROR_PERSON && rig->attend && rig->attend(rig->attend_context, &request))
        return rig_answer(rig, "", error);
    return error->kind == ERROR_RETRY;
}

bool rehearsal_try(struct rig_trial_result *result, struct rehearsal *rehearsal,
                   const struct design *design, bool fresh, struct error *error)
{
    struct rig *rig = rehearsal->open.rig;
    struct rig_values morphology = design_morphology(rehearsal->campaign, design);
    struct rig_values control = design_control(rehearsal->campaign, design);
    for (int faults = 0; faults == 0 || (faults < MOST_FAULTS && is_passing(rig, error));
         faults++) {
        if (!build(rehearsal, &morphology, fresh, error))
            continue;
        fresh = false;
        struct rig_trial order = {++rehearsal->trials, &morphology, &control};
        bool tried = rig_trial(rig, result, &order, error);
        g_clear_pointer(&result->details, json_decref);
        if (result->design_failure)
            result->fitness = rehearsal->campaign->task.failure_fitness;
        if (tried)
            return true;
    }
    return false;
}
