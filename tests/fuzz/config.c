// The YAML reader, with the rules of campaign, lab and experiment files, and a study's keys. Seed
// it with the folder config/.
#include <assert.h>

#include "campaign/forecast.h"
#include "campaign/study_plan.h"
#include "motherlab/evolve/experiment.h"
#include "motherlab/lab/settings.h"
#include "motherlab/twin/settings.h"

static void load_campaign(struct document *document)
{
    struct error error = {};
    struct campaign *campaign = campaign_load(document, &error);
    assert(campaign || error.kind == ERROR_INPUT);
    if (campaign) {
        assert(campaign->space.count > 0 && campaign->identity.config);
        forecast_make(campaign, (struct rig_forecast){6, 6, 1e4}, false, 1e9);
    }
    campaign_free(campaign);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct document *document = document_parse("fuzz.yaml", "/", (const char *)data, size, &error);
    if (!document)
        return 0;
    const struct node *root = document_root(document), *twin = node_find(root, "twin");
    load_campaign(document);
    settings_read(&(struct study){}, study_settings, root, &error);
    settings_read(&(struct lab_settings){}, lab_settings_table, root, &error);
    experiment_read(&(struct experiment){}, document, &error);
    if (twin)
        twin_settings_read(&(struct twin_settings){}, twin, &error);
    document_free(document);
    return 0;
}
