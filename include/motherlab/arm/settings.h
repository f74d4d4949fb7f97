// The `arm:` section of a lab file. Positions are in the arm's base frame, whose z axis points up.
#ifndef MOTHERLAB_ARM_SETTINGS_H
#define MOTHERLAB_ARM_SETTINGS_H

#include "motherlab/arm/kinematics.h"
#include "motherlab/base/settings.h"

// The controller's digital inputs or outputs, numbered as RTDE numbers their bits. Lab files call
// them standard_0 to standard_7, configurable_0 to configurable_7, tool_0, tool_1 and none.
enum arm_pin {
    ARM_PIN_STANDARD_0 = 0,
    ARM_PIN_CONFIGURABLE_0 = 8,
    ARM_PIN_TOOL_0 = 16,
    ARM_PIN_COUNT = 18,
    ARM_PIN_NONE = ARM_PIN_COUNT,
};

// A lab file may fill half of each list of boxes. The rest is for the lab to add its stations.
enum { ARM_MAX_PAYLOAD_KG = 5, ARM_MAX_TOOL_BOXES = 16, ARM_MAX_KEEP_OUT = 256 };

enum arm_registers { ARM_REGISTERS_AUTO, ARM_REGISTERS_UPPER, ARM_REGISTERS_LOWER };

// A box along the axes of the frame it is given in.
struct arm_box {
    const char *name;
    struct vec3 from, to; // opposite corners
};

// The tool's frame has the flange's axes (z points away from the wrist) and its origin at `centre`.
struct arm_tool {
    struct vec3 centre; // the point between the jaws, in the flange's frame
    double mass_kg;
    struct vec3 centre_of_mass; // in the flange's frame
    struct setting_list boxes;  // struct arm_box: the tool's outline, in the flange's frame
    double voltage_v;           // at the tool connector; NAN leaves it as it is
};

struct arm_pins {
    enum arm_pin gripper;        // output: high closes the jaws
    enum arm_pin gripper_sensor; // input: high while the jaws bear on something
    enum arm_pin valve;          // output: high lets glue flow
    enum arm_pin heater;         // output: high enables the glue gun's thermostat
    enum arm_pin glue_ready;     // input: high while the glue is at temperature; may be none
};

struct arm_speeds {
    double joint, joint_acceleration;   // rad/s and rad/s² of the leading joint
    double linear, linear_acceleration; // m/s and m/s² of the tool
};

struct arm_settings {
    // The controller's host name or IP address; or "unix:PATH" or "unix:@NAME" for a twin.
    const char *address;
    enum arm_model model;
    enum arm_registers registers;
    double rate_hz;             // of state from the controller
    double heartbeat_timeout_s; // while a command runs
    double valve_limit_s;       // the longest that the valve may stay open
    double gripper_time_s;      // for the jaws to travel
    struct joints home;         // a clear posture, which joint moves to a pose keep near to
    struct arm_tool tool;
    struct arm_pins pins;
    struct arm_speeds speeds;
    double table_height;
    double clearance;             // kept from keep-out boxes, and by the links from the table
    struct setting_list keep_out; // struct arm_box
};

extern const struct setting arm_settings_table[];

// What the table cannot say, such as two outputs on one pin. `node` is the `arm:` section.
bool arm_settings_check(const struct arm_settings *settings, const struct node *node,
                        struct error *error);

int arm_cycle_ms(enum arm_model model); // of its controller
struct transform arm_flange_from_tool(const struct arm_settings *settings);

enum arm_port {
    ARM_PORT_DASHBOARD = 29999,
    ARM_PORT_PRIMARY = 30001,
    ARM_PORT_SECONDARY = 30002,
    ARM_PORT_RTDE = 30004,
};

// One port of the controller at `address`, for base/socket.h: "tcp:HOST:PORT", or a Unix address
// with ".PORT" added. Free it with g_free.
char *arm_port_address(const char *address, enum arm_port port);

#endif
