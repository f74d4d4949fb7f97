// A lab file: one room, with its devices, stations and procedures.
#ifndef MOTHERLAB_LAB_SETTINGS_H
#define MOTHERLAB_LAB_SETTINGS_H

#include "motherlab/arm/settings.h"
#include "motherlab/body/cell.h"
#include "motherlab/cubes/settings.h"
#include "motherlab/vision/settings.h"

struct glue_settings {
    double warm_up_s; // the least; the glue-ready input may make it longer
    double warm_up_limit_s;
    double purge_s;
    double bead_speed;
    double bond_s;
    double lift_test_s;
    double tolerance, tolerance_rad; // of a joint, against its design
};

struct handling_settings {
    double approach_speed; // of the last and first centimetres at a station
    double settle_s;       // before a pose is measured
    double rest_s;         // for the servos, before each gait
};

struct recovery_settings {
    int attempts;   // of one step, such as a grasp
    int bad_builds; // in a row, after which no more children are built
    double cube_patience_s, sight_patience_s;
};

// What the operator declares to be there.
struct safeguards {
    bool thermal_cutout, smoke_interlock, guarded_entry, approved;
};

struct lab_settings {
    const char *name;
    const char *database; // path of the stock database
    const char *stations; // path of the taught stations, or null
    struct arm_settings arm;
    struct cubes_settings cubes;
    struct cameras_config cameras;
    struct cell cell;
    struct glue_settings glue;
    struct handling_settings handling;
    struct recovery_settings recovery;
    struct safeguards safeguards;
    const struct node *twin; // null in a real lab; the lab itself never looks at it
};

extern const struct setting lab_settings_table[];

// Reads a lab file, and checks that the arm can make every move of every build in that layout. The
// settings last as long as the document.
bool lab_settings_read(struct lab_settings *settings, struct document *document,
                       struct error *error);

#endif
