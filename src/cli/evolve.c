#include "file_kind.h"
#include "motherlab/base/parallel.h"
#include "motherlab/evolve/experiment.h"
#include "show.h"

static bool run_experiment(const struct experiment *experiment, const struct arguments *arguments,
                           struct error *error)
{
    struct experiment_options options = {.folder = arguments_text(arguments, "out"),
                                         .log = arguments->log};
    if (!arguments_int(&options.jobs, arguments, "jobs", 1, PARALLEL_MAX_JOBS, error))
        return false;
    struct stop *stop = stop_new_on_signals();
    options.stop = stop;
    bool led;
    bool ok = experiment_run(&led, experiment, &options, error);
    stop_free(stop);
    return ok && (!led || show_folder(options.folder, arguments_flag(arguments, "json"), error));
}

static bool evolve(const struct arguments *arguments, struct error *error)
{
    struct experiment experiment;
    struct document *document =
        file_kind_load(FILE_EXPERIMENT, arguments, arguments->operands[0], error);
    bool ok = document && experiment_read(&experiment, document, error) &&
              run_experiment(&experiment, arguments, error);
    document_free(document);
    return ok;
}

const struct command evolve_command = {
    .name = "evolve",
    .operands = "EXPERIMENT.yaml",
    .least = 1,
    .most = 1,
    .summary = "Evolve simulated bodies and brains; run it again to resume",
    .options =
        (const struct command_option[]){
            {"out", "DIR", "The folder of the experiment's record", true},
            OPTION_SET,
            OPTION_JOBS,
            OPTION_JSON,
            {},
        },
    .run = evolve,
};
