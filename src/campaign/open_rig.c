#include "open_rig.h"

#include "overrides.h"

struct document *campaign_load_lab(const struct campaign *campaign, struct error *error)
{
    if (!g_file_test(campaign->rig.file, G_FILE_TEST_IS_REGULAR)) {
        node_error(plan_node(campaign, "rig.file"), error,
                   "there is no lab file %s; a path is relative to the campaign's file%s",
                   campaign->rig.file,
                   g_str_has_suffix(campaign->rig.file, "/lab.twin.yaml")
                       ? ". Copy the twin's there, from the source's config folder or from "
                         "/usr/share/motherlab/config"
                       : "");
        return nullptr;
    }
    struct document *lab = document_load(campaign->rig.file, error);
    g_autoptr(GArray) overrides = overrides_of(campaign->rig.set);
    if (lab && !overrides_apply(lab, overrides, error))
        g_clear_pointer(&lab, document_free);
    return lab;
}

static void fill_options(struct open_rig *open, const struct campaign *campaign)
{
    const struct rig_section *rig = &campaign->rig;
    open->command = g_new0(const char *, rig->run.count + 1);
    for (size_t i = 0; i < rig->run.count; i++)
        open->command[i] = ((const char *const *)rig->run.items)[i];
    struct rig_options *options = &open->options;
    options->kind = rig->kind;
    options->lab = open->lab;
    options->command = open->command;
    options->command_folder = document_folder(campaign->document);
    options->timeout_s = rig->timeout_s;
    options->seed = (uint64_t)campaign->seed;
    options->task = campaign->task.task;
    options->costs = campaign->costs;
    options->reuse = campaign->search.reuse;
    options->speed = rig->speed;
}

bool open_rig_start(struct open_rig *open, const struct campaign *campaign,
                    const struct rig_opener *opener, struct error *error)
{
    const bool needs_lab = campaign->rig.kind == RIG_LAB;
    open->lab = needs_lab ? campaign_load_lab(campaign, error) : nullptr;
    if (needs_lab && !open->lab)
        return false;
    fill_options(open, campaign);
    open->rig = opener->open(opener->context, &open->options, error);
    if (open->rig)
        open->rig->simulated |= campaign->rig.simulated;
    else if (campaign->rig.kind == RIG_COMMAND && error->kind == ERROR_INPUT)
        node_error(plan_node(campaign, "rig.run"), error, "%s", error->text);
    return open->rig != nullptr;
}

void open_rig_end(struct open_rig *open)
{
    rig_close(open->rig);
    document_free(open->lab);
    g_free(open->command);
}
