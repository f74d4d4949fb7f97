// The controller's modes and software versions, as all of its ports report them.
#ifndef MOTHERLAB_ARM_MODES_H
#define MOTHERLAB_ARM_MODES_H

#include <stdint.h>

enum robot_mode {
    ROBOT_NO_CONTROLLER = -1,
    ROBOT_DISCONNECTED,
    ROBOT_CONFIRM_SAFETY,
    ROBOT_BOOTING,
    ROBOT_POWER_OFF,
    ROBOT_POWER_ON,
    ROBOT_IDLE,
    ROBOT_BACKDRIVE,
    ROBOT_RUNNING, // the brakes are released; it says nothing of a program
    ROBOT_UPDATING_FIRMWARE,
};

enum safety_mode {
    SAFETY_NORMAL = 1,
    SAFETY_REDUCED,
    SAFETY_PROTECTIVE_STOP,
    SAFETY_RECOVERY,
    SAFETY_SAFEGUARD_STOP,
    SAFETY_SYSTEM_EMERGENCY_STOP,
    SAFETY_ROBOT_EMERGENCY_STOP,
    SAFETY_VIOLATION,
    SAFETY_FAULT,
};

enum runtime_state {
    RUNTIME_STOPPING,
    RUNTIME_STOPPED,
    RUNTIME_PLAYING,
    RUNTIME_PAUSING,
    RUNTIME_PAUSED,
    RUNTIME_RESUMING,
};

// The dashboard's names, such as "POWER_OFF"; "UNKNOWN" for a value that is not listed above.
const char *robot_mode_name(int mode);
const char *safety_mode_name(int mode);

struct software {
    uint32_t major, minor, bugfix, build;
};

// What only some software has.
enum software_feature {
    SOFTWARE_ANY,
    SOFTWARE_RTDE_V2, // from which version is unconfirmed; the client asks and does not assume
    SOFTWARE_UPPER_REGISTERS,
    SOFTWARE_SAFETY_STATUS,
    SOFTWARE_PAYLOAD,
    SOFTWARE_TCP_OFFSET,
    SOFTWARE_MODEL_QUERY,
    SOFTWARE_REMOTE_QUERY,
    SOFTWARE_E_SERIES,
};

bool software_has(struct software software, enum software_feature feature);
// Reads "3.15", "3.15.8" or "3.15.8.106339".
bool software_parse(struct software *software, const char *text);

#endif
