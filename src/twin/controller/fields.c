#include "fields.h"

#include <string.h>

#define SLOT(member) (offsetof(struct signals, member) / sizeof(double))

struct named_field {
    const char *name;
    enum rtde_type type;
    enum software_feature feature;
    size_t slot;
};

static const struct named_field outputs[] = {
    {"timestamp", RTDE_DOUBLE, .slot = SLOT(timestamp)},
    {"actual_q", RTDE_VECTOR6D, .slot = SLOT(joints)},
    {"target_q", RTDE_VECTOR6D, .slot = SLOT(joints)},
    {"actual_qd", RTDE_VECTOR6D, .slot = SLOT(speeds)},
    {"target_qd", RTDE_VECTOR6D, .slot = SLOT(speeds)},
    {"actual_TCP_pose", RTDE_VECTOR6D, .slot = SLOT(tcp_pose)},
    {"target_TCP_pose", RTDE_VECTOR6D, .slot = SLOT(tcp_pose)},
    {"actual_TCP_speed", RTDE_VECTOR6D, .slot = SLOT(tcp_speed)},
    {"target_TCP_speed", RTDE_VECTOR6D, .slot = SLOT(tcp_speed)},
    {"actual_TCP_force", RTDE_VECTOR6D, .slot = SLOT(tcp_force)},
    {"tcp_force_scalar", RTDE_DOUBLE, .slot = SLOT(force)},
    {"tcp_offset", RTDE_VECTOR6D, SOFTWARE_TCP_OFFSET, SLOT(tcp_offset)},
    {"payload", RTDE_DOUBLE, SOFTWARE_PAYLOAD, SLOT(payload_kg)},
    {"payload_cog", RTDE_VECTOR3D, SOFTWARE_PAYLOAD, SLOT(payload_centre)},
    {"robot_mode", RTDE_INT32, .slot = SLOT(robot_mode)},
    {"safety_mode", RTDE_INT32, .slot = SLOT(safety_mode)},
    {"safety_status", RTDE_INT32, SOFTWARE_SAFETY_STATUS, SLOT(safety_mode)},
    {"runtime_state", RTDE_UINT32, .slot = SLOT(runtime_state)},
    {"robot_status_bits", RTDE_UINT32, .slot = SLOT(robot_status_bits)},
    {"safety_status_bits", RTDE_UINT32, .slot = SLOT(safety_status_bits)},
    {"actual_digital_input_bits", RTDE_UINT64, .slot = SLOT(digital_inputs)},
    {"actual_digital_output_bits", RTDE_UINT64, .slot = SLOT(digital_outputs)},
    {"target_speed_fraction", RTDE_DOUBLE, .slot = SLOT(speed_fraction)},
    {"speed_scaling", RTDE_DOUBLE, .slot = SLOT(speed_scaling)},
    {"tool_output_voltage", RTDE_INT32, .slot = SLOT(tool_voltage)},
    {"output_bit_registers0_to_31", RTDE_UINT32, .slot = SLOT(outputs.words[0])},
    {"output_bit_registers32_to_63", RTDE_UINT32, .slot = SLOT(outputs.words[1])},
    {},
};

// All of these belong to a fieldbus when there is one.
static const struct named_field inputs[] = {
    {"input_bit_registers0_to_31", RTDE_UINT32, .slot = SLOT(inputs.words[0])},
    {"input_bit_registers32_to_63", RTDE_UINT32, .slot = SLOT(inputs.words[1])},
    {"speed_slider_mask", RTDE_UINT32, .slot = SLOT(slider_mask)},
    {"speed_slider_fraction", RTDE_DOUBLE, .slot = SLOT(slider)},
    {"standard_digital_output_mask", RTDE_UINT8, .slot = SLOT(pin_masks[0])},
    {"standard_digital_output", RTDE_UINT8, .slot = SLOT(pin_values[0])},
    {"configurable_digital_output_mask", RTDE_UINT8, .slot = SLOT(pin_masks[1])},
    {"configurable_digital_output", RTDE_UINT8, .slot = SLOT(pin_values[1])},
    {"tool_digital_output_mask", RTDE_UINT8, .slot = SLOT(pin_masks[2])},
    {"tool_digital_output", RTDE_UINT8, .slot = SLOT(pin_values[2])},
    {"standard_analog_output_mask", RTDE_UINT8, .slot = SLOT(ignored[0])},
    {"standard_analog_output_type", RTDE_UINT8, .slot = SLOT(ignored[1])},
    {"standard_analog_output_0", RTDE_DOUBLE, .slot = SLOT(ignored[2])},
    {"standard_analog_output_1", RTDE_DOUBLE, .slot = SLOT(ignored[3])},
    {"external_force_torque", RTDE_VECTOR6D, .slot = SLOT(ignored[4])},
    {},
};

// Outputs that other people's clients ask for, and that always read zero here.
static const struct {
    enum rtde_type type;
    const char *names; // each between spaces
} unmodelled[] = {
    {RTDE_VECTOR6D, " target_qdd target_current target_moment actual_current joint_control_output"
                    " joint_temperatures actual_joint_voltage "},
    {RTDE_VECTOR6INT32, " joint_mode "},
    {RTDE_VECTOR3D, " actual_tool_accelerometer elbow_position elbow_velocity "},
    {RTDE_UINT32, " analog_io_types tool_mode tool_analog_input_types "},
    {RTDE_DOUBLE, " actual_execution_time actual_momentum actual_main_voltage actual_robot_voltage"
                  " actual_robot_current io_current joint_position_deviation_ratio"
                  " standard_analog_input0 standard_analog_input1 standard_analog_output0"
                  " standard_analog_output1 tool_analog_input0 tool_analog_input1"
                  " tool_output_current tool_temperature "},
};

static const struct register_bank {
    const char *stem;
    enum rtde_type type;
    bool writable;
    size_t slot;
} banks[] = {
    {"output_int_register_", RTDE_INT32, false, SLOT(outputs.integers)},
    {"output_double_register_", RTDE_DOUBLE, false, SLOT(outputs.floats)},
    {"output_bit_register_", RTDE_BOOL, false, SLOT(outputs.bits)},
    {"input_int_register_", RTDE_INT32, true, SLOT(inputs.integers)},
    {"input_double_register_", RTDE_DOUBLE, true, SLOT(inputs.floats)},
    {"input_bit_register_", RTDE_BOOL, true, SLOT(inputs.bits)},
};

static const struct field not_found = {.type = RTDE_NOT_FOUND};

static struct field find_register(const struct register_bank *bank, const char *digits,
                                  struct software software)
{
    const bool bit = bank->type == RTDE_BOOL;
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits, 10, bit ? PACKED_BIT_COUNT : 0,
                                    (bit ? BIT_REGISTER_COUNT : REGISTER_COUNT) - 1, &number,
                                    nullptr))
        return not_found;
    const bool lower = number < RTDE_REGISTER_RANGE;
    if (!lower && !software_has(software, SOFTWARE_UPPER_REGISTERS))
        return not_found;
    return (struct field){bank->type, bank->slot + number, bank->writable, lower};
}

static const struct named_field *find_named(const struct named_field *table, const char *name,
                                            struct software software)
{
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0 && software_has(software, table->feature))
            return table;
    }
    return nullptr;
}

struct field field_find(const char *name, struct software software)
{
    const struct named_field *input = find_named(inputs, name, software);
    const struct named_field *named = input ? input : find_named(outputs, name, software);
    if (named)
        return (struct field){named->type, named->slot, input != nullptr, input != nullptr};
    for (size_t i = 0; i < G_N_ELEMENTS(banks); i++) {
        if (g_str_has_prefix(name, banks[i].stem))
            return find_register(&banks[i], name + strlen(banks[i].stem), software);
    }
    g_autofree char *word = g_strconcat(" ", name, " ", nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(unmodelled); i++) {
        if (!strchr(name, ' ') && strstr(unmodelled[i].names, word))
            return (struct field){.type = unmodelled[i].type, .slot = SLOT(zeros)};
    }
    return not_found;
}

double *field_values(struct signals *signals, size_t slot)
{
    return (double *)signals + slot;
}
