#include "open_rig.h"

#include "motherlab/rig/command.h"
#include "motherlab/rig/physics.h"
#include "open_lab.h"

static struct rig *open_any([[maybe_unused]] void *context, const struct rig_options *options,
                            struct error *error)
{
    switch (options->kind) {
    case RIG_LAB:
        return open_lab(options, error);
    case RIG_PHYSICS:
        return rig_physics_open(options, error);
    case RIG_COMMAND:
        return rig_command_open(options, error);
    }
    g_assert_not_reached();
}

const struct rig_opener any_rig_opener = {.open = open_any};
