// The `twin:` section of a lab file: how the simulated room behaves, and what goes wrong in it.
#ifndef MOTHERLAB_TWIN_SETTINGS_H
#define MOTHERLAB_TWIN_SETTINGS_H

#include "motherlab/twin/camera.h"
#include "motherlab/twin/controller.h"
#include "motherlab/twin/cube.h"

enum twin_fault {
    // These wait for the next chance to happen.
    TWIN_MISSED_GRASP,
    TWIN_SLIP,
    TWIN_DROPPED_CHILD,
    TWIN_TIPPED_CHILD,
    TWIN_BAD_JOINT,
    TWIN_CROOKED_JOINT,
    // These strike at once.
    TWIN_HIDDEN_MARKER,
    TWIN_LIGHTS_OUT,
    TWIN_LOST_CAMERA,
    TWIN_SILENT_CAMERA,
    TWIN_BROKEN_FRAMES,
    TWIN_KNOCKED_CAMERA,
    TWIN_LOST_LINK,
    TWIN_SILENT_LINK,
    TWIN_NOISY_LINK,
    TWIN_BROWN_OUT,
    TWIN_FLAT_BATTERY,
    TWIN_LOST_ARM_LINK,
    TWIN_PROGRAM_ERROR,
    TWIN_SAFEGUARD_STOP,
    TWIN_PROTECTIVE_STOP,
    TWIN_EMERGENCY_STOP,
    TWIN_CONTROLLER_RESTART,
    TWIN_CRASH,
};
enum { TWIN_FAULTS = TWIN_CRASH + 1 };

extern const char *const twin_fault_names[TWIN_FAULTS + 1]; // ends with null

// Times that were left out are NAN.
struct twin_fault_rule {
    enum twin_fault kind;
    double at_s;    // the first time, on the room's clock
    double every_s; // the mean time between random repeats
    double lasts_s;
};

// How far each station really is from where the lab file says, in the arm's base frame.
struct twin_displacement {
    struct vec3 tray, shelf, glue, regrasp, purge;
};

struct twin_glue_settings {
    double warm_up_s, open_s, set_s;
};

struct twin_settings {
    bool in_process;
    double speed; // NAN if left out
    double noise;
    bool has_operator;
    double chore_s;
    struct twin_displacement displace;
    struct twin_glue_settings glue;
    struct setting_list faults; // of struct twin_fault_rule
    struct controller_settings controller;
    struct twin_cube_settings cubes;
    struct twin_cameras_config cameras;
};

extern const struct setting twin_settings_table[];

// Reads and checks the section. The settings last as long as the node's document.
bool twin_settings_read(struct twin_settings *settings, const struct node *node,
                        struct error *error);

#endif
