#include "motherlab/campaign/check.h"

#include <math.h>
#include <sys/statvfs.h>

#include "earlier.h"
#include "forecast.h"
#include "motherlab/base/units.h"
#include "rehearsal.h"

// On the disk of the folder, or of the nearest one above it that exists.
static double free_bytes_at(const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(folder, nullptr);
    struct statvfs disk;
    if (statvfs(path, &disk) == 0)
        return (double)disk.f_bavail * (double)disk.f_frsize;
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, path) ? INFINITY : free_bytes_at(parent);
}

// A body that exists is preferred, so that a rehearsal need not use up cubes.
static struct design rehearsal_design(const struct campaign *campaign, struct rig *rig)
{
    enum { MOST_BODIES = 1024 };
    if (campaign->design_count)
        return campaign->designs[0];
    const struct space *space = &campaign->space;
    struct design middle = {}, body = {};
    for (size_t i = 0; i < space->count; i++)
        middle.level[i] =
            space->parameters[i].values ? (uint16_t)(space->parameters[i].levels / 2) : 0;
    int asked = 0;
    do {
        struct rig_values morphology = design_morphology(campaign, &body);
        enum rig_access access = rig_quote(rig, &morphology).access;
        if (access == RIG_IN_ARENA || access == RIG_ON_SHELF)
            return design_on_body(space, &middle, &body);
    } while (++asked < MOST_BODIES && space_next_body(&body, space));
    return middle;
}

static bool rehearse(json_t *findings, struct rehearsal *rehearsal, struct error *error)
{
    const struct campaign *campaign = rehearsal->campaign;
    struct rig *rig = rehearsal->open.rig;
    struct design design = rehearsal_design(campaign, rig);
    struct rig_trial_result result;
    struct error parking;
    bool tried = rehearsal_try(&result, rehearsal, &design, false, error);
    bool parked = rig_park(rig, tried ? error : &parking);
    if (!tried)
        return error_prefix(error, "the trial failed");
    struct record_design recorded = design_to_record(&design);
    g_autofree char *text = record_design_text(&campaign->identity, &recorded);
    g_autofree char *outcome = result.design_failure
                                   ? g_strconcat("a design failure: ", result.reason, nullptr)
                                   : g_strdup_printf("a fitness of %.5g", result.fitness);
    char took[NUMBER_TEXT_SIZE];
    json_array_append_new(findings, json_sprintf("A trial of %s took %s and gave %s.", text,
                                                 duration_format(took, result.seconds), outcome));
    return parked;
}

static bool check_earlier_records(const struct campaign *campaign, const struct log *log,
                                  struct error *error)
{
    struct record *record = earlier_gather(campaign, log, error);
    bool gathered = record != nullptr;
    record_free(record);
    return gathered;
}

bool campaign_check(struct campaign_check *check, const struct campaign *campaign,
                    const struct campaign_check_options *options, struct error *error)
{
    *check = (struct campaign_check){.designs = space_size(&campaign->space),
                                     .bodies = space_body_count(&campaign->space),
                                     .findings = json_array()};
    struct rehearsal rehearsal = {};
    bool ready = check_earlier_records(campaign, options->log, error) &&
                 rehearsal_start(&rehearsal, campaign, &options->opener, options->stop,
                                 options->log, error) &&
                 rig_probe(rehearsal.open.rig, check->findings, error) &&
                 (!options->trial || rehearse(check->findings, &rehearsal, error));
    if (ready) {
        struct rig *rig = rehearsal.open.rig;
        check->simulated = rig->simulated;
        check->forecast = forecast_make(campaign, rig_forecast(rig), rig->attend != nullptr,
                                        free_bytes_at(options->folder));
    }
    rehearsal_end(&rehearsal);
    return ready;
}
