// The real client and the twin's controller on one simulated clock, in a room that only watches.
#ifndef MOTHERLAB_TESTS_ARM_FIXTURE_H
#define MOTHERLAB_TESTS_ARM_FIXTURE_H

#include "motherlab/arm/arm.h"
#include "motherlab/twin/controller.h"
#include "support.h"

enum { VALVE = 1 << 0, HEATER = 1 << 1, GRIPPER = 1 << ARM_PIN_TOOL_0 }; // the default pins

struct fixture {
    struct loop *loop;
    struct document *arm_document, *controller_document;
    struct arm_settings settings;
    struct controller_settings controller_settings;
    struct controller *controller;
    struct arm *arm;
    struct error error;

    bool jaws_find_nothing, jaws_stick;
    double floor_height;   // of the tool, below which it meets 20 N for each millimetre
    double force_error_n;  // added to that
    double room_allowance; // what the room answers
    double longest_unreported;
    struct transform flange;
    uint32_t outputs;
    double valve_opened_s, valve_shut_s, heater_off_s, last_motion_s;

    struct loop_timer *timer;
    enum controller_fault fault;
    double fault_duration_s, fault_s;
};

// Both are the insides of a YAML map, such as "model: ur5e". The installation shuts nothing off, so
// the tests see what the product does by itself.
struct fixture *fixture_new(const char *arm_keys, const char *controller_keys);
void fixture_free(struct fixture *fixture);
void fixture_restart_daemon(struct fixture *fixture);
void fixture_inject_later(struct fixture *fixture, double delay_s, enum controller_fault fault,
                          double duration_s);
struct transform fixture_tool(struct fixture *fixture);
struct transform fixture_home(const struct fixture *fixture); // of the tool
// Tells the controller the force on the tool.
void fixture_feel(struct fixture *fixture);

// Reads the keys of an `arm:` section. Free the document.
struct document *arm_settings_of(struct arm_settings *settings, const char *keys);
// The tool pointing down, turned as at home and then by `yaw_deg`.
struct transform tool_down(double x, double y, double z, double yaw_deg);
struct arm_load cube_load(void);

struct scenario {
    const char *name;
    void (*run)(void **state); // *state is the fixture
    const char *only_model;    // or null
};

#define SCENARIO(function) {#function, function, nullptr}

// Runs each on both models with the usual switches and with all of them flipped, and on the UR5e,
// which every switch bears on, with each one flipped alone.
int run_under_every_switch(const struct scenario *scenarios, size_t count);

#define assert_fails(fixture, call, expected_kind, part)                                           \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_contains((fixture)->error.text, part);                                              \
        assert_int_equal((fixture)->error.kind, expected_kind);                                    \
    } while (0)

#endif
