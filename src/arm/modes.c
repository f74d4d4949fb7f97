#include "motherlab/arm/modes.h"

#include <glib.h>

const char *robot_mode_name(int mode)
{
    static const char *const names[] = {
        "NO_CONTROLLER", "DISCONNECTED", "CONFIRM_SAFETY", "BOOTING", "POWER_OFF",
        "POWER_ON",      "IDLE",         "BACKDRIVE",      "RUNNING", "UPDATING_FIRMWARE",
    };
    if (mode < ROBOT_NO_CONTROLLER || mode > ROBOT_UPDATING_FIRMWARE)
        return "UNKNOWN";
    return names[mode - ROBOT_NO_CONTROLLER];
}

const char *safety_mode_name(int mode)
{
    static const char *const names[] = {
        "NORMAL",
        "REDUCED",
        "PROTECTIVE_STOP",
        "RECOVERY",
        "SAFEGUARD_STOP",
        "SYSTEM_EMERGENCY_STOP",
        "ROBOT_EMERGENCY_STOP",
        "VIOLATION",
        "FAULT",
    };
    if (mode < SAFETY_NORMAL || mode > SAFETY_FAULT)
        return "UNKNOWN";
    return names[mode - SAFETY_NORMAL];
}

static bool at_least(struct software software, struct software first)
{
    if (software.major != first.major)
        return software.major > first.major;
    if (software.minor != first.minor)
        return software.minor > first.minor;
    return software.bugfix >= first.bugfix;
}

bool software_has(struct software software, enum software_feature feature)
{
    // The first version of each line with the feature. There is no CB3 software 4: it means never.
    static const struct {
        struct software cb3, e_series;
    } first[] = {
        [SOFTWARE_ANY] = {{0, 0, 0, 0}, {5, 0, 0, 0}},
        [SOFTWARE_RTDE_V2] = {{3, 5, 0, 0}, {5, 0, 0, 0}},
        [SOFTWARE_UPPER_REGISTERS] = {{3, 9, 0, 0}, {5, 3, 0, 0}},
        [SOFTWARE_SAFETY_STATUS] = {{3, 10, 0, 0}, {5, 4, 0, 0}},
        [SOFTWARE_PAYLOAD] = {{3, 11, 0, 0}, {5, 5, 1, 0}},
        [SOFTWARE_TCP_OFFSET] = {{3, 12, 3, 0}, {5, 5, 1, 0}},
        [SOFTWARE_MODEL_QUERY] = {{3, 12, 0, 0}, {5, 6, 0, 0}},
        [SOFTWARE_REMOTE_QUERY] = {{4, 0, 0, 0}, {5, 6, 0, 0}},
        [SOFTWARE_E_SERIES] = {{4, 0, 0, 0}, {5, 0, 0, 0}},
    };
    return at_least(software, software.major >= 5 ? first[feature].e_series : first[feature].cb3);
}

bool software_parse(struct software *software, const char *text)
{
    uint32_t *const fields[] = {&software->major, &software->minor, &software->bugfix,
                                &software->build};
    g_auto(GStrv) parts = g_strsplit(text, ".", G_N_ELEMENTS(fields));
    *software = (struct software){};
    for (size_t i = 0; parts[i]; i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(parts[i], 10, 0, INT32_MAX, &number, nullptr))
            return false;
        *fields[i] = (uint32_t)number;
    }
    return g_strv_length(parts) >= 2;
}
