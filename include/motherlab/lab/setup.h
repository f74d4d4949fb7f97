// Commissioning a lab, with a person beside the arm.
#ifndef MOTHERLAB_LAB_SETUP_H
#define MOTHERLAB_LAB_SETUP_H

#include <stdio.h>

#include "motherlab/lab/lab.h"

// The person's terminal. The end of `in` stops the work with an ERROR_PERSON.
struct console {
    FILE *in, *out;
    bool harmless; // nothing real moves, so the end of `in` is leave to go on
};

// Asks for each station in turn, reads where the person has guided the arm, and writes the lab
// file's `stations`. It moves nothing, and works on a lab file whose layout is not yet right.
bool lab_teach(struct document *lab, struct console console, const struct log *log,
               struct error *error);

// Takes the arm through a build and to the far slots, slowly, a step at a time, with the glue off.
// A lab does no other work in a layout until this has been done there.
bool lab_rehearse(struct rig *rig, struct console console, struct error *error);

// Shows a cube to the cameras in many poses, and saves where the arm stands in their calibration.
bool lab_calibrate_arm(struct rig *rig, struct console console, struct error *error);

// Pairs, tests and numbers the cubes. With `witnessed`, the person says which one moved. It needs
// no other device, and no calibration.
bool lab_commission_cubes(const struct lab_settings *settings, struct loop *loop,
                          struct console console, bool witnessed, const struct log *log,
                          struct error *error);

#endif
