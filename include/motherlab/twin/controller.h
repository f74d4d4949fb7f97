// A simulated UR controller. It serves RTDE, the dashboard and the primary and secondary ports, and
// parses and runs the URScript that it is sent. Its arm is kinematic, and knows nothing of the room
// but what the room tells it. Poses are in the arm's base frame.
#ifndef MOTHERLAB_TWIN_CONTROLLER_H
#define MOTHERLAB_TWIN_CONTROLLER_H

#include <stdint.h>

#include "motherlab/arm/settings.h"
#include "motherlab/base/log.h"
#include "motherlab/base/loop.h"

struct controller;

// What no public source settles about real controllers. The product must work either way.
struct controller_switches {
    bool registers_survive;     // a disconnect, and the start of a program
    bool rate_rounds_down;      // an e-Series sends every floor(500/f)-th cycle, not the nearest
    bool closes_on_bad_request; // rather than answering a malformed RTDE request with a message
    bool errors_on_secondary;   // program errors come on port 30002 as well
    bool reports_script_errors; // old CB3 software may say nothing
    bool short_error_codes;     // error codes come without their data and text
    bool low_when_paused;       // "low when not running" also covers a paused program
    bool run_state_outlives;    // a script's "low when not running" lasts beyond its end
    bool watchdog_stops;        // an RTDE watchdog trips as protective stop C207A0
    bool slider_slows_sleep;    // the speed slider stretches a script's sleep
    bool single_floats;         // script floats have 32 bits
    bool play_resumes_upload;   // the dashboard's `play` resumes a paused upload
    int send_buffer;            // bytes that an RTDE client may fall behind
};

// The `controller:` part of a lab file's `twin:` section.
struct controller_settings {
    const char *software; // such as "3.15.8"; by default a current one for the model
    bool powered;         // starts with the brakes released
    struct controller_switches switches;
};

extern const struct setting controller_settings_table[];

// The callbacks may call controller_set_input, controller_set_force and controller_stop. Any may
// be null.
struct controller_room {
    // The flange has moved. Returns how far any point within 0.3 m of it may go before the room
    // must hear again (0: every cycle). Whatever it returns, it is called at the end of each move
    // and before each change of outputs. Large answers in free space keep a night cheap.
    double (*moved)(void *context, struct transform base_from_flange);
    // A bit for each enum arm_pin.
    void (*outputs_changed)(void *context, uint32_t outputs);
    void *context;
};

struct controller_setup {
    const char *address; // as struct arm_settings has it
    enum arm_model model;
    struct joints joints; // where the arm stands at first
    // Outputs that the installation has as "low when not running": the valve and the heater.
    uint32_t low_when_stopped;
    // Sends state on ports 30001 and 30002 at 10 Hz, as outside clients expect, and not just once.
    bool streams_primary;
    const struct controller_settings *settings; // must outlive the controller
    struct controller_room room;
    const struct log *log;
};

struct controller *controller_new(struct loop *loop, struct controller_setup setup,
                                  struct error *error);
void controller_free(struct controller *controller);

void controller_set_input(struct controller *controller, enum arm_pin pin, bool high);
void controller_set_force(struct controller *controller, struct vec3 force_n);

enum controller_stop {
    CONTROLLER_STOP_PROTECTIVE, // a collision, C157
    CONTROLLER_STOP_SAFEGUARD,  // someone in the cell
    CONTROLLER_STOP_EMERGENCY,
};

// Halts the arm and pauses the program.
void controller_stop(struct controller *controller, enum controller_stop stop);
// What a person does at the cell: clears any stop and selects Remote mode. A program that a
// safeguard stop paused runs on. After an emergency stop the brakes stay on.
void controller_release(struct controller *controller);
// A person moves the arm by hand, which ends any program.
void controller_guide(struct controller *controller, struct joints joints);

// Faults from users' reports. Each lasts `duration_s`, unless it says otherwise.
enum controller_fault {
    CONTROLLER_FAULT_SILENCE,         // RTDE stops in mid-frame on open connections, for good
    CONTROLLER_FAULT_FROZEN,          // RTDE repeats one sample
    CONTROLLER_FAULT_LINK_RESET,      // every connection drops; its inputs stay IN_USE
    CONTROLLER_FAULT_BLACK_HOLE,      // nothing passes either way; old connections never recover
    CONTROLLER_FAULT_JITTER,          // RTDE inputs come up to 150 ms late, and outputs are lost
    CONTROLLER_FAULT_FIELDBUS,        // EtherNet/IP owns registers 0 to 23, the slider and outputs
    CONTROLLER_FAULT_INPUTS_TAKEN,    // another client owns every input
    CONTROLLER_FAULT_REBOOT,          // boots for that long, and comes up with the power off
    CONTROLLER_FAULT_SAFEGUARD,       // a safeguard stop that clears by itself
    CONTROLLER_FAULT_PROTECTIVE_STOP, // until controller_release
    CONTROLLER_FAULT_EMERGENCY_STOP,  // until controller_release
    CONTROLLER_FAULT_PAUSED,          // once: a paused program, which an upload only clears
    CONTROLLER_FAULT_LOCAL_MODE,      // e-Series: the pendant is switched to Local and back
    CONTROLLER_FAULT_SLOW_DASHBOARD,  // the next reply comes that late, in two pieces
    CONTROLLER_FAULT_COMPILE_ERROR,   // uploads fail to compile
    CONTROLLER_FAULT_UPLOAD_IGNORED,  // uploads vanish
    CONTROLLER_FAULT_RUNTIME_ERROR,   // once: the program dies
    CONTROLLER_FAULT_COUNT,
};

void controller_inject(struct controller *controller, enum controller_fault fault,
                       double duration_s);

// The ground truth, for the room and for tests.
struct controller_truth {
    struct joints joints;
    struct transform base_from_flange;
    uint32_t outputs;
    double payload_kg;
    bool moving, program_running, powered;
    bool stopped;             // by any safety stop
    bool needs_person;        // a stop or Local mode that only controller_release clears
    int stop_code;            // of the last protective stop, such as 157; 0 if there was none
    unsigned long programs;   // started so far
    unsigned long moves;      // begun so far
    unsigned long unlocks;    // attempts to clear a stop through the dashboard
    unsigned long cycles_run; // control cycles that were not skipped
};

struct controller_truth controller_truth(struct controller *controller);

// What outlasts a client: joints, outputs, registers, power, stops and uptime. A restored
// controller is at rest with no program, as it would be soon after its client had died. Restoring
// calls the room's callbacks.
json_t *controller_save(struct controller *controller);
bool controller_restore(struct controller *controller, const json_t *saved, struct error *error);

#endif
