#include "motherlab/twin/settings.h"

static constexpr double YEAR_S = 3.2e7;
#define DISPLACEMENT(key, member)                                                                  \
    SETTING(struct twin_displacement, key, member, SETTING_VECTOR), .count = 3, .unit = "m",       \
        .fallback = "[0, 0, 0]", .low = -0.5, .high = 0.5

const char *const twin_fault_names[TWIN_FAULTS + 1] = {
    [TWIN_MISSED_GRASP] = "missed_grasp",
    [TWIN_SLIP] = "slip",
    [TWIN_DROPPED_CHILD] = "dropped_child",
    [TWIN_TIPPED_CHILD] = "tipped_child",
    [TWIN_BAD_JOINT] = "bad_joint",
    [TWIN_CROOKED_JOINT] = "crooked_joint",
    [TWIN_HIDDEN_MARKER] = "hidden_marker",
    [TWIN_LIGHTS_OUT] = "lights_out",
    [TWIN_LOST_CAMERA] = "lost_camera",
    [TWIN_SILENT_CAMERA] = "silent_camera",
    [TWIN_BROKEN_FRAMES] = "broken_frames",
    [TWIN_KNOCKED_CAMERA] = "knocked_camera",
    [TWIN_LOST_LINK] = "lost_link",
    [TWIN_SILENT_LINK] = "silent_link",
    [TWIN_NOISY_LINK] = "noisy_link",
    [TWIN_BROWN_OUT] = "brown_out",
    [TWIN_FLAT_BATTERY] = "flat_battery",
    [TWIN_LOST_ARM_LINK] = "lost_arm_link",
    [TWIN_PROGRAM_ERROR] = "program_error",
    [TWIN_SAFEGUARD_STOP] = "safeguard_stop",
    [TWIN_PROTECTIVE_STOP] = "protective_stop",
    [TWIN_EMERGENCY_STOP] = "emergency_stop",
    [TWIN_CONTROLLER_RESTART] = "controller_restart",
    [TWIN_CRASH] = "crash",
};

static const struct setting fault_settings[] = {
    {SETTING(struct twin_fault_rule, "kind", kind, SETTING_CHOICE), .choices = twin_fault_names,
     .help = "What goes wrong."},
    {SETTING(struct twin_fault_rule, "at", at_s, SETTING_NUMBER), .unit = "s", .optional = true,
     .low = 0, .high = YEAR_S, .help = "When it first happens, from the room's first start."},
    {SETTING(struct twin_fault_rule, "every", every_s, SETTING_NUMBER), .unit = "s",
     .optional = true, .low = 1, .high = YEAR_S,
     .help = "The mean time between repeats, which come at seeded random times."},
    {SETTING(struct twin_fault_rule, "lasts", lasts_s, SETTING_NUMBER), .unit = "s",
     .optional = true, .low = 0.01, .high = YEAR_S,
     .help = "How long it lasts, if it is one that passes; each kind has a usual time."},
    {},
};

static const struct setting fault_item = {SETTING_ITEM(struct twin_fault_rule, SETTING_SECTION),
                                          .settings = fault_settings};

static const struct setting displacement_settings[] = {
    {DISPLACEMENT("tray", tray), .help = "Of the tray."},
    {DISPLACEMENT("shelf", shelf), .help = "Of the shelf."},
    {DISPLACEMENT("glue", glue), .help = "Of the glue station."},
    {DISPLACEMENT("regrasp", regrasp), .help = "Of the regrasp stand."},
    {DISPLACEMENT("purge", purge), .help = "Of the purge cup."},
    {},
};

static const struct setting glue_settings[] = {
    {SETTING(struct twin_glue_settings, "warm_up", warm_up_s, SETTING_NUMBER), .unit = "s",
     .fallback = "3min", .low = 1, .high = 3600, .help = "From cold until glue flows."},
    {SETTING(struct twin_glue_settings, "open", open_s, SETTING_NUMBER), .unit = "s",
     .fallback = "60s", .low = 1, .high = 3600, .help = "How long a bead stays tacky."},
    {SETTING(struct twin_glue_settings, "set", set_s, SETTING_NUMBER), .unit = "s",
     .fallback = "2min", .low = 1, .high = 3600, .help = "How long a joint must be held still."},
    {},
};

const struct setting twin_settings_table[] = {
    {SETTING(struct twin_settings, "in_process", in_process, SETTING_BOOL), .fallback = "true",
     .help = "Whether a campaign starts the twin itself, or finds `motherlab twin` running."},
    {SETTING(struct twin_settings, "speed", speed, SETTING_NUMBER), .optional = true, .low = 0.01,
     .high = 1e6,
     .help = "Room seconds for each real one; by default as many as possible in process, else 1."},
    {SETTING(struct twin_settings, "noise", noise, SETTING_NUMBER), .fallback = "1", .low = 0,
     .high = 1.2, .help = "Scales the trial-to-trial noise of placement, friction and servos."},
    {SETTING(struct twin_settings, "operator", has_operator, SETTING_BOOL), .fallback = "false",
     .help = "Whether a simulated person does every chore that the lab asks for."},
    {SETTING(struct twin_settings, "chore", chore_s, SETTING_NUMBER), .unit = "s",
     .fallback = "10min", .low = 0, .high = 86400, .help = "How long that person takes over one."},
    {SETTING(struct twin_settings, "displace", displace, SETTING_SECTION),
     .settings = displacement_settings,
     .help = "How far stations really are from where `cell` says, in the arm's base frame."},
    {SETTING(struct twin_settings, "glue", glue, SETTING_SECTION), .settings = glue_settings,
     .help = "How the glue really behaves."},
    {SETTING(struct twin_settings, "faults", faults, SETTING_LIST), .item = &fault_item,
     .optional = true, .low = 0, .high = 200, .help = "What goes wrong, and when or how often."},
    {SETTING(struct twin_settings, "controller", controller, SETTING_SECTION),
     .settings = controller_settings_table, .help = "The simulated controller."},
    {SETTING(struct twin_settings, "cubes", cubes, SETTING_SECTION), .settings = twin_cube_settings,
     .help = "The simulated cubes."},
    {SETTING(struct twin_settings, "cameras", cameras, SETTING_SECTION),
     .settings = twin_cameras_settings, .help = "The simulated cameras."},
    {},
};

bool twin_settings_read(struct twin_settings *settings, const struct node *node,
                        struct error *error)
{
    if (!settings_read(settings, twin_settings_table, node, error))
        return false;

    const struct twin_fault_rule *rules = settings->faults.items;
    for (size_t i = 0; i < settings->faults.count; i++) {
        if (isnan(rules[i].at_s) && isnan(rules[i].every_s))
            return node_error(node_find(node, "faults")->items[i], error,
                              "this fault never happens; give it 'at', 'every' or both");
    }
    return true;
}
