#include "motherlab/campaign/study.h"

#include "file_kind.h"
#include "motherlab/base/parallel.h"
#include "open_rig.h"
#include "show.h"

static bool run_study(const struct study *study, const struct arguments *arguments,
                      struct error *error)
{
    struct study_options options = {.folder = arguments_text(arguments, "out"),
                                    .opener = any_rig_opener,
                                    .log = arguments->log};
    if (!arguments_int(&options.jobs, arguments, "jobs", 1, PARALLEL_MAX_JOBS, error))
        return false;
    struct stop *stop = stop_new_on_signals();
    options.stop = stop;
    bool led = false;
    bool finished = study_run(&led, study, &options, error);
    stop_free(stop);
    if (!finished && error->kind == ERROR_INTERRUPTED)
        return error_set(error, error->kind, "Stopped. Run the same command again to resume.");
    return finished && (!led || show_folder(options.folder, false, error));
}

static bool study(const struct arguments *arguments, struct error *error)
{
    struct document *document =
        file_kind_load(FILE_STUDY, arguments, arguments->operands[0], error);
    struct study *loaded = document ? study_load(document, error) : nullptr;
    bool finished = loaded && run_study(loaded, arguments, error);
    study_free(loaded);
    document_free(document);
    return finished;
}

const struct command study_command = {
    .name = "study",
    .operands = "STUDY.yaml",
    .least = 1,
    .most = 1,
    .summary = "Repeat a campaign over settings and seeds; run it again to resume",
    .options =
        (const struct command_option[]){
            {"out", "DIR", "The folder of the study's record", true},
            OPTION_SET,
            OPTION_JOBS,
            {},
        },
    .run = study,
};
