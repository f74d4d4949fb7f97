#include "program.h"

#include <glib.h>
#include <string.h>

static const char program_template[] = {
#embed "program.urscript" suffix(, 0)
};

[[gnu::format(printf, 3, 4)]]
static void fill(GString *text, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *blank = g_strconcat("{{", name, "}}", nullptr);
    g_string_replace(text, blank, value, 0);
}

static void fill_pin(GString *text, const char *bank_name, const char *pin_name, enum arm_pin pin)
{
    static const char *const banks[] = {"standard", "configurable", "tool"};
    const unsigned bank_size = ARM_PIN_CONFIGURABLE_0;
    fill(text, bank_name, "%s", banks[pin / bank_size]);
    fill(text, pin_name, "%u", pin % bank_size);
}

static void fill_pins(GString *text, const struct arm_pins *pins)
{
    fill_pin(text, "GRIPPER_BANK", "GRIPPER_PIN", pins->gripper);
    fill_pin(text, "VALVE_BANK", "VALVE_PIN", pins->valve);
    fill_pin(text, "HEATER_BANK", "HEATER_PIN", pins->heater);
}

static void fill_integers(GString *text, const struct arm_settings *settings, int first,
                          int32_t nonce)
{
    const struct {
        const char *name;
        long value;
    } integers[] = {
        {"FIRST", first},
        {"HEARTBEAT", first + INPUT_HEARTBEAT},
        {"PERMIT", first + INPUT_PERMIT},
        {"SEQUENCE", first + INPUT_SEQUENCE},
        {"COMMAND", first + INPUT_COMMAND},
        {"AMOUNT", first + INPUT_AMOUNT},
        {"ECHO", first + OUTPUT_ECHO},
        {"DONE", first + OUTPUT_DONE},
        {"RESULT", first + OUTPUT_RESULT},
        {"ENDING", first + OUTPUT_ENDING},
        {"MOVE_TO", PROGRAM_MOVE_TO},
        {"BEAD", PROGRAM_BEAD},
        {"GRIPPER", PROGRAM_GRIPPER},
        {"HEAT", PROGRAM_HEAT},
        {"PAYLOAD", PROGRAM_PAYLOAD},
        {"RESULT_DONE", RESULT_DONE},
        {"RESULT_TOUCHED", RESULT_TOUCHED},
        {"RESULT_CUT_SHORT", RESULT_CUT_SHORT},
        {"ENDING_REVOKED", ENDING_REVOKED},
        {"ENDING_SILENCE", ENDING_SILENCE},
        {"ENDING_VALVE", ENDING_VALVE},
        {"NONCE", nonce},
        {"STEP_MS", PROGRAM_STEP_MS},
        {"CYCLE_MS", arm_cycle_ms(settings->model)},
        {"IDLE_PATIENCE_MS", PROGRAM_IDLE_PATIENCE_MS},
        {"BUSY_PATIENCE_MS", lround(settings->heartbeat_timeout_s * 1000)},
        {"VALVE_LIMIT_MS", lround(settings->valve_limit_s * 1000)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        fill(text, integers[i].name, "%ld", integers[i].value);
}

// The controller takes a line that is not indented for the program's end, even an empty one.
static char *without_comments(const char *source)
{
    GString *text = g_string_new(nullptr);
    g_auto(GStrv) lines = g_strsplit(source, "\n", 0);
    for (size_t i = 0; lines[i]; i++) {
        const char first = lines[i][strspn(lines[i], " ")];
        if (first != '\0' && first != '#')
            g_string_append_printf(text, "%s\n", lines[i]);
    }
    return g_string_free(text, false);
}

char *program_text(const struct arm_settings *settings, int first_register, int32_t nonce)
{
    const struct arm_tool *tool = &settings->tool;
    g_autoptr(GString) text = g_string_new(program_template);
    fill_integers(text, settings, first_register, nonce);
    fill_pins(text, &settings->pins);
    fill(text, "TOOL", "p[%.6f, %.6f, %.6f, 0.0, 0.0, 0.0]", tool->centre.x, tool->centre.y,
         tool->centre.z);
    if (isnan(tool->voltage_v))
        fill(text, "SET_TOOL_VOLTAGE", "%s", "");
    else
        fill(text, "SET_TOOL_VOLTAGE", "set_tool_voltage(%.0f)", tool->voltage_v);
    return without_comments(text->str);
}

char *program_shutoff_text(const struct arm_settings *settings)
{
    GString *text = g_string_new("sec motherlab_shutoff():\n"
                                 "  set_{{VALVE_BANK}}_digital_out({{VALVE_PIN}}, False)\n"
                                 "  set_{{HEATER_BANK}}_digital_out({{HEATER_PIN}}, False)\n"
                                 "end\n");
    fill_pins(text, &settings->pins);
    return g_string_free(text, false);
}
