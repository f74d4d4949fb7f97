// The URScript program, and the registers through which it is commanded.
#ifndef MOTHERLAB_ARM_PROGRAM_H
#define MOTHERLAB_ARM_PROGRAM_H

#include <stdint.h>

#include "motherlab/arm/settings.h"

// Integer input registers, counted from the first of the range in use.
enum program_input {
    INPUT_HEARTBEAT, // must keep changing
    INPUT_PERMIT,    // the program ends unless this is its nonce
    INPUT_SEQUENCE,  // a change starts a command
    INPUT_COMMAND,
    INPUT_AMOUNT,
    INPUT_COUNT,
};

// Integer output registers.
enum program_output {
    OUTPUT_ECHO, // the nonce, once the program is ready
    OUTPUT_DONE, // the sequence number of the last command that ended
    OUTPUT_RESULT,
    OUTPUT_ENDING,
    OUTPUT_COUNT,
};

enum program_command {
    PROGRAM_MOVE_TO = 1,
    PROGRAM_MOVE_LINEAR,
    PROGRAM_BEAD,
    PROGRAM_GRIPPER,
    PROGRAM_HEAT,
    PROGRAM_PAYLOAD,
};

enum program_result { RESULT_DONE, RESULT_TOUCHED, RESULT_CUT_SHORT };
enum program_ending { ENDING_NONE, ENDING_REVOKED, ENDING_SILENCE, ENDING_VALVE };

// The float input registers, in order.
struct order_numbers {
    double pose[POSE_SIZE]; // or the payload's centre of mass
    struct joints joints;   // the posture in which to reach the pose
    double speed, acceleration;
    double limit; // the force in N that ends a move, if not 0; or the payload in kg
};

struct order {
    enum program_command command;
    int32_t amount; // 1 closes the gripper; the heater's lease in ms
    struct order_numbers numbers;
};

enum {
    ORDER_NUMBER_COUNT = sizeof(struct order_numbers) / sizeof(double),
    // How often it looks at the registers, except in a bead or a guarded move.
    PROGRAM_STEP_MS = 80,
    // Without a heartbeat, an idle program lasts this long, and so does the heater.
    PROGRAM_IDLE_PATIENCE_MS = 3000,
};

// The text to upload. Only numbers and fixed words go into it. Free it with g_free.
char *program_text(const struct arm_settings *settings, int first_register, int32_t nonce);
// A secondary program that shuts off valve and heater, whether the main one is running or not.
char *program_shutoff_text(const struct arm_settings *settings);

#endif
