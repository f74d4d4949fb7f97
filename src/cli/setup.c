// motherlab setup: commissions a lab, one step at a time.
#include "setup.h"

#include <string.h>
#include <unistd.h>

#include "file_kind.h"
#include "motherlab/campaign/campaign.h"
#include "motherlab/lab/setup.h"
#include "motherlab/record/campaign.h"
#include "motherlab/record/folder.h"
#include "open_lab.h"

static bool setup_cubes([[maybe_unused]] const struct arguments *arguments,
                        const struct rig_options *options, struct error *error)
{
    struct lab_site *site = lab_site_open(options, error);
    const bool done =
        site && lab_commission_cubes(&site->settings, site->loop, (struct console){stdin, stdout},
                                     !site->simulated && isatty(STDIN_FILENO), options->log, error);
    lab_site_close(site);
    return done;
}

static bool restock(struct rig *rig, const struct arguments *arguments, struct error *error)
{
    if (open_lab_keeps_stock_in_folder(rig) && !arguments_text(arguments, "out"))
        return error_set(error, ERROR_INPUT,
                         "a simulated lab is kept with its campaign; name that with --out DIR");
    open_lab_refill(rig);
    if (!lab_restock(rig, error))
        return false;
    printf("The tray holds %u cubes, and the rest of the cell is empty.\n",
           lab_stock(rig)->cubes->len);
    return true;
}

static bool setup_stock(const struct arguments *arguments, const struct rig_options *options,
                        struct error *error)
{
    struct rig *rig = open_lab(options, error);
    const bool done = rig && restock(rig, arguments, error);
    rig_close(rig);
    return done;
}

struct step {
    const char *name;
    bool (*run)(const struct arguments *arguments, const struct rig_options *options,
                struct error *error);
    bool writes_out; // --out is its own output, and it opens no lab
};

static const struct step steps[] = {
    {"markers", setup_markers, .writes_out = true},
    {"cubes", setup_cubes},
    {"cameras", setup_cameras},
    {"arm", setup_arm},
    {"stock", setup_stock},
};

static bool run_in_folder(const struct step *step, const struct arguments *arguments,
                          const char *folder, struct error *error)
{
    struct document *lab = file_kind_load(FILE_LAB, arguments, arguments->operands[1], error);
    const struct rig_options options = {
        .kind = RIG_LAB, .lab = lab, .folder = folder, .seed = 1, .log = arguments->log};
    const bool done = lab && step->run(arguments, &options, error);
    document_free(lab);
    return done;
}

// The lab file as a recorded campaign sees it: with its `rig.set`.
static struct document *lab_of_campaign(const struct record *record, const char *path,
                                        struct error *error)
{
    json_t *changes = json_object_get(json_object_get(record->identity.config, "rig"), "set");
    json_auto_t *json = json_pack("{s{sssssO*}ss}", "rig", "kind", "lab", "file", path, "set",
                                  json_is_object(changes) ? changes : nullptr, "budget", "1h");
    g_autofree char *text = json ? json_dumps(json, 0) : nullptr;
    if (!text) {
        error_set(error, ERROR_INPUT, "the lab file's name is not UTF-8");
        return nullptr;
    }
    g_autofree char *here = g_get_current_dir();
    struct document *file = document_parse(path, here, text, strlen(text), error);
    struct campaign *campaign = file ? campaign_load(file, error) : nullptr;
    struct document *lab = campaign ? campaign_load_lab(campaign, error) : nullptr;
    campaign_free(campaign);
    document_free(file);
    return lab;
}

static bool run_for_campaign(const struct step *step, const struct arguments *arguments,
                             const char *folder, struct error *error)
{
    if (folder_is_locked(folder))
        return error_set(error, ERROR_INPUT,
                         "a campaign is running in %s; stop it first, or answer its request",
                         folder);
    struct record *record = record_read(folder, RECORD_SUMMARY, error);
    if (!record)
        return false;
    struct document *lab = lab_of_campaign(record, arguments->operands[1], error);
    const struct rig_options options = {.kind = RIG_LAB,
                                        .lab = lab,
                                        .folder = folder,
                                        .seed = (uint64_t)record->identity.seed,
                                        .elapsed_s = record->status.elapsed_s,
                                        .log = arguments->log};
    const bool done =
        lab && arguments_apply(lab, arguments, error) && step->run(arguments, &options, error);
    document_free(lab);
    record_free(record);
    return done;
}

// Without a campaign's folder, a twin gets a fresh room that is thrown away afterwards.
static bool run_step(const struct step *step, const struct arguments *arguments,
                     struct error *error)
{
    const char *folder = arguments_text(arguments, "out");
    if (step->writes_out)
        return run_in_folder(step, arguments, nullptr, error);
    if (folder)
        return run_for_campaign(step, arguments, folder, error);
    g_autoptr(GError) failure = nullptr;
    g_autofree char *scratch = g_dir_make_tmp("motherlab-setup-XXXXXX", &failure);
    if (!scratch)
        return error_set(error, ERROR_STOP, "%s", failure->message);
    const bool done = run_in_folder(step, arguments, scratch, error);
    folder_remove(scratch, &(struct error){});
    return done;
}

static bool run_setup(const struct arguments *arguments, struct error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (g_ascii_strcasecmp(arguments->operands[0], steps[i].name) == 0)
            return run_step(&steps[i], arguments, error);
    return error_set(error, ERROR_INPUT, "STEP is markers, cubes, cameras, arm or stock, not '%s'",
                     arguments->operands[0]);
}

static const struct command_option options[] = {
    {"out", "PATH", "The campaign folder that keeps a simulated lab; for `markers`, the PDF",
     false},
    {"count", "N", "How many markers to print (default: 24)", false},
    {"from", "DIR", "Calibrate `cameras` from the pictures DIR/CAMERA/SHOT.jpg", false},
    {"table", "SHOT", "The shot in which the board lies at the start point (default: table)",
     false},
    {"thickness", "LENGTH", "That of the calibration board's backing (default: 0)", false},
    {"part", "PART", "Do only this part of `arm`: teach, rehearse or calibrate", false},
    OPTION_SET,
    {},
};

const struct command setup_command = {
    "setup", "STEP LAB.yaml", 2, 2, "Commission a lab: markers, cubes, cameras, arm or stock",
    options, run_setup,
};
