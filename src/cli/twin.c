// motherlab twin: serves the simulated lab alone.
#include <limits.h>
#include <poll.h>
#include <stdio.h>

#include "file_kind.h"
#include "open_lab.h"

static void serve(const struct lab_site *site, struct stop *stop)
{
    printf("Serving a simulated %s at %s, with %zu cubes and %zu cameras. Ctrl-C ends it.\n",
           arm_model_names[site->settings.arm.model], site->settings.arm.address,
           cubes_settings_count(&site->settings.cubes), site->settings.cameras.devices.count);
    (void)fflush(stdout);
    loop_await_fd(site->loop, stop_fd(stop), POLLIN, INFINITY);
}

static bool run_twin(const struct arguments *arguments, struct error *error)
{
    const char *address = arguments_text(arguments, "listen");
    int seed = 1;

    if (!arguments_int(&seed, arguments, "seed", 0, INT_MAX, error))
        return false;

    struct document *lab = file_kind_load(FILE_LAB, arguments, arguments->operands[0], error);
    if (!lab)
        return false;

    struct stop *stop = stop_new_on_signals();
    const struct rig_options options = {.lab = lab,
                                        .folder = arguments_text(arguments, "state"),
                                        .seed = (uint64_t)seed,
                                        .log = arguments->log};
    struct lab_site *site = lab_site_serve(&options, address ? address : "127.0.0.1", error);
    const bool served = site != nullptr;
    if (served)
        serve(site, stop);
    lab_site_close(site);
    stop_free(stop);
    document_free(lab);
    return served;
}

static const struct command_option options[] = {
    {"listen", "ADDRESS", "Serve the controller's ports there (default: 127.0.0.1)", false},
    {"state", "DIR", "Keep the room and its ground truth there, and go on from it", false},
    {"seed", "N", "Seed of the noise and the faults (default: 1)", false},
    OPTION_SET,
    {},
};

const struct command twin_command = {
    "twin", "LAB.yaml", 1, 1, "Serve the simulated lab alone", options, run_twin,
};
