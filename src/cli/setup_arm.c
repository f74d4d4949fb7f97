// motherlab setup arm: teaches the stations, rehearses the layout, and calibrates the arm.
#include "motherlab/lab/setup.h"
#include "open_lab.h"
#include "setup.h"

static bool teach(const struct rig_options *options, struct console console, struct error *error)
{
    struct document *lab = document_copy(options->lab);
    const bool taught = lab_teach(lab, console, options->log, error);
    document_free(lab);
    return taught;
}

// Each part opens the lab anew, and so works with what the one before has saved.
static bool with_lab(bool (*part)(struct rig *, struct console, struct error *),
                     const struct rig_options *options, struct console console, struct error *error)
{
    struct rig *rig = open_lab(options, error);
    console.harmless = rig && rig->simulated;
    const bool done = rig && part(rig, console, error);
    rig_close(rig);
    return done;
}

bool setup_arm(const struct arguments *arguments, const struct rig_options *options,
               struct error *error)
{
    const struct console console = {stdin, stdout};
    const char *part = arguments_text(arguments, "part");
    if (!part) {
        // Nobody can guide a simulated arm by hand.
        const bool simulated = node_find(document_root(options->lab), "twin") != nullptr;
        return (simulated || teach(options, console, error)) &&
               with_lab(lab_rehearse, options, console, error) &&
               with_lab(lab_calibrate_arm, options, console, error);
    }
    if (g_str_equal(part, "teach"))
        return teach(options, console, error);
    if (g_str_equal(part, "rehearse"))
        return with_lab(lab_rehearse, options, console, error);
    if (g_str_equal(part, "calibrate"))
        return with_lab(lab_calibrate_arm, options, console, error);
    return error_set(error, ERROR_INPUT, "--part is teach, rehearse or calibrate, not '%s'", part);
}
