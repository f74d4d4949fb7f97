#include "motherlab/arm/settings.h"

#include <glib.h>
#include <string.h>

static const char *const pin_names[] = {
    "standard_0",     "standard_1",     "standard_2",     "standard_3",     "standard_4",
    "standard_5",     "standard_6",     "standard_7",     "configurable_0", "configurable_1",
    "configurable_2", "configurable_3", "configurable_4", "configurable_5", "configurable_6",
    "configurable_7", "tool_0",         "tool_1",         "none",           nullptr,
};

static const char *const register_names[] = {"auto", "upper", "lower", nullptr};

static const struct setting box_settings[] = {
    {SETTING(struct arm_box, "name", name, SETTING_TEXT), .help = "What messages call the box."},
    {SETTING(struct arm_box, "from", from, SETTING_VECTOR), .count = 3, .unit = "m", .low = -10,
     .high = 10, .help = "One corner."},
    {SETTING(struct arm_box, "to", to, SETTING_VECTOR), .count = 3, .unit = "m", .low = -10,
     .high = 10, .help = "The opposite corner."},
    {},
};

static const struct setting box_item = {SETTING_ITEM(struct arm_box, SETTING_SECTION),
                                        .settings = box_settings};

static const struct setting tool_settings[] = {
    {SETTING(struct arm_tool, "centre", centre, SETTING_VECTOR), .count = 3, .unit = "m",
     .low = -0.5, .high = 0.5, .fallback = "[0mm, 0mm, 160mm]",
     .help = "The point between the jaws, from the flange."},
    {SETTING(struct arm_tool, "mass", mass_kg, SETTING_NUMBER), .unit = "kg", .low = 0,
     .high = ARM_MAX_PAYLOAD_KG, .fallback = "0.9kg",
     .help = "The mass of everything on the flange, with empty jaws."},
    {SETTING(struct arm_tool, "centre_of_mass", centre_of_mass, SETTING_VECTOR), .count = 3,
     .unit = "m", .low = -0.5, .high = 0.5, .fallback = "[0mm, 0mm, 60mm]",
     .help = "The tool's centre of mass, from the flange."},
    {SETTING(struct arm_tool, "boxes", boxes, SETTING_LIST), .item = &box_item, .low = 1,
     .high = ARM_MAX_TOOL_BOXES / 2.0,
     .fallback = "[{name: gripper, from: [-45mm, -45mm, 0mm], to: [45mm, 45mm, 110mm]},"
                 " {name: fingers, from: [-12mm, -47.5mm, 110mm], to: [12mm, 47.5mm, 170mm]}]",
     .help = "Boxes that enclose the tool with its jaws open, in the flange's frame."},
    {SETTING(struct arm_tool, "voltage", voltage_v, SETTING_NUMBER), .unit = "V", .low = 0,
     .high = 24, .optional = true,
     .help = "0 V, 12 V or 24 V at the tool connector; left out, the pendant's setting stands."},
    {},
};

static const struct setting pin_settings[] = {
    {SETTING(struct arm_pins, "gripper", gripper, SETTING_CHOICE), .choices = pin_names,
     .fallback = "tool_0", .help = "The output that closes the jaws when high."},
    {SETTING(struct arm_pins, "gripper_sensor", gripper_sensor, SETTING_CHOICE),
     .choices = pin_names, .fallback = "tool_0",
     .help = "The input that is high while the jaws bear on something."},
    {SETTING(struct arm_pins, "valve", valve, SETTING_CHOICE), .choices = pin_names,
     .fallback = "standard_0", .help = "The output that lets glue flow when high."},
    {SETTING(struct arm_pins, "heater", heater, SETTING_CHOICE), .choices = pin_names,
     .fallback = "standard_1", .help = "The output that enables the glue gun's thermostat."},
    {SETTING(struct arm_pins, "glue_ready", glue_ready, SETTING_CHOICE), .choices = pin_names,
     .fallback = "standard_0",
     .help = "The input, if any, that is high while the glue is hot enough."},
    {},
};

static const struct setting speed_settings[] = {
    {SETTING(struct arm_speeds, "joint", joint, SETTING_NUMBER), .unit = "rad/s", .low = 0.01,
     .high = M_PI, .fallback = "60deg/s", .help = "The top speed of a joint in a joint move."},
    {SETTING(struct arm_speeds, "joint_acceleration", joint_acceleration, SETTING_NUMBER),
     .unit = "rad/s2", .low = 0.1, .high = 10, .fallback = "80deg/s2",
     .help = "The acceleration of a joint in a joint move."},
    {SETTING(struct arm_speeds, "linear", linear, SETTING_NUMBER), .unit = "m/s", .low = 0.001,
     .high = 1, .fallback = "250mm/s", .help = "The top speed of the tool in a straight move."},
    {SETTING(struct arm_speeds, "linear_acceleration", linear_acceleration, SETTING_NUMBER),
     .unit = "m/s2", .low = 0.05, .high = 5, .fallback = "1.2m/s2",
     .help = "The acceleration of the tool in a straight move."},
    {},
};

const struct setting arm_settings_table[] = {
    {SETTING(struct arm_settings, "address", address, SETTING_TEXT),
     .help = "The controller's host name or IP address, or `unix:@NAME` for a twin."},
    {SETTING(struct arm_settings, "model", model, SETTING_CHOICE), .choices = arm_model_names,
     .fallback = "ur5", .help = "The arm: a UR5 on a CB3 controller, or a UR5e."},
    {SETTING(struct arm_settings, "registers", registers, SETTING_CHOICE),
     .choices = register_names, .fallback = "auto",
     .help = "The RTDE registers to use: 24 to 47, 0 to 23, or the upper ones if there are any."},
    {SETTING(struct arm_settings, "rate", rate_hz, SETTING_NUMBER), .unit = "Hz", .low = 10,
     .high = 125, .fallback = "10Hz", .help = "How often the controller sends its state."},
    {SETTING(struct arm_settings, "heartbeat_timeout", heartbeat_timeout_s, SETTING_NUMBER),
     .unit = "s", .low = 0.2, .high = 2, .fallback = "350ms",
     .help = "How long a move or a bead goes on without a heartbeat."},
    {SETTING(struct arm_settings, "valve_limit", valve_limit_s, SETTING_NUMBER), .unit = "s",
     .low = 0.5, .high = 60, .fallback = "10s",
     .help = "The longest that the controller leaves the glue valve open."},
    {SETTING(struct arm_settings, "gripper_time", gripper_time_s, SETTING_NUMBER), .unit = "s",
     .low = 0.05, .high = 10, .fallback = "500ms",
     .help = "How long the jaws take to open or close."},
    {SETTING(struct arm_settings, "home", home, SETTING_VECTOR), .count = JOINT_COUNT,
     .unit = "rad", .low = -2 * M_PI, .high = 2 * M_PI,
     .fallback = "[180deg, -90deg, 90deg, -90deg, -90deg, 0deg]",
     .help = "Joint angles clear of everything, in the posture that the arm works in."},
    {SETTING(struct arm_settings, "tool", tool, SETTING_SECTION), .settings = tool_settings,
     .help = "The gripper."},
    {SETTING(struct arm_settings, "pins", pins, SETTING_SECTION), .settings = pin_settings,
     .help = "The controller's digital inputs and outputs."},
    {SETTING(struct arm_settings, "speeds", speeds, SETTING_SECTION), .settings = speed_settings,
     .help = "Limits that no move exceeds."},
    {SETTING(struct arm_settings, "table_height", table_height, SETTING_NUMBER), .unit = "m",
     .low = -1, .high = 1, .fallback = "0mm", .help = "The table's top, above the arm's base."},
    {SETTING(struct arm_settings, "clearance", clearance, SETTING_NUMBER), .unit = "m",
     .low = 0.003, .high = 0.2, .fallback = "10mm",
     .help = "The gap kept from keep-out boxes, and between the links and the table."},
    {SETTING(struct arm_settings, "keep_out", keep_out, SETTING_LIST), .item = &box_item, .low = 0,
     .high = ARM_MAX_KEEP_OUT / 2.0, .fallback = "[]",
     .help = "Boxes in the base frame that neither arm, tool nor load may enter."},
    {},
};

static bool check_address(const char *address, const struct node *node, struct error *error)
{
    const char *colon = strchr(address, ':');
    const bool has_port = colon && !g_hostname_is_ip_address(address);
    if (g_str_has_prefix(address, "unix:") || (*address && !has_port && !strpbrk(address, "/ ")))
        return true;
    return node_error(node_to_blame(node, "address"), error,
                      "the address '%s' should be a host name or IP address alone: the "
                      "controller's ports are fixed",
                      address);
}

static bool check_pins(const struct arm_pins *pins, const struct node *node, struct error *error)
{
    const struct {
        const char *key;
        enum arm_pin pin;
        bool output, needed;
    } uses[] = {
        {"pins.gripper", pins->gripper, true, true},
        {"pins.valve", pins->valve, true, true},
        {"pins.heater", pins->heater, true, true},
        {"pins.gripper_sensor", pins->gripper_sensor, false, true},
        {"pins.glue_ready", pins->glue_ready, false, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        if (uses[i].needed && uses[i].pin == ARM_PIN_NONE)
            return node_error(node_to_blame(node, uses[i].key), error,
                              "%s needs a pin, such as standard_2", uses[i].key);
        for (size_t k = 0; k < i; k++) {
            if (uses[k].pin != uses[i].pin || uses[k].output != uses[i].output)
                continue;
            const char *written = node_find(node, uses[i].key) ? uses[i].key : uses[k].key;
            return node_error(node_to_blame(node, written), error,
                              "%s and %s are both on %s; give each a pin of its own", uses[k].key,
                              uses[i].key, pin_names[uses[i].pin]);
        }
    }
    return true;
}

bool arm_settings_check(const struct arm_settings *settings, const struct node *node,
                        struct error *error)
{
    const double voltage_v = settings->tool.voltage_v;
    if (!isnan(voltage_v) && fmod(voltage_v, 12) != 0)
        return node_error(node_to_blame(node, "tool.voltage"), error,
                          "the tool connector gives 0 V, 12 V or 24 V, not %g V", voltage_v);
    return check_address(settings->address, node, error) &&
           check_pins(&settings->pins, node, error);
}

int arm_cycle_ms(enum arm_model model)
{
    return model == ARM_UR5E ? 2 : 8;
}

struct transform arm_flange_from_tool(const struct arm_settings *settings)
{
    const struct vec3 centre = settings->tool.centre;
    return transform_translation(centre.x, centre.y, centre.z);
}

char *arm_port_address(const char *address, enum arm_port port)
{
    if (g_str_has_prefix(address, "unix:"))
        return g_strdup_printf("%s.%d", address, port);
    return g_strdup_printf(strchr(address, ':') ? "tcp:[%s]:%d" : "tcp:%s:%d", address, port);
}
