// The twin: a simulated room behind the real wires.
//
// It serves the arm's controller, the cubes and the cameras at the addresses that their settings
// give. It is never told a design: a child is whatever the arm glued together, and its gait is
// whatever the servo pulses do. What really happened goes into truth.jsonl in its folder, which
// only tests read; docs/twin.md describes it.
#ifndef MOTHERLAB_TWIN_TWIN_H
#define MOTHERLAB_TWIN_TWIN_H

#include "motherlab/body/cell.h"
#include "motherlab/cubes/settings.h"
#include "motherlab/twin/settings.h"

struct twin;

// All of it must outlive the twin.
struct twin_options {
    struct loop *loop;
    const struct log *log;
    const struct twin_settings *settings;
    const struct cell *cell;
    const struct arm_settings *arm;
    const struct cubes_settings *cubes;
    const struct cameras_config *cameras;
    // Where the room is kept between runs; it is made if need be. With null nothing is kept.
    const char *folder;
    uint64_t seed;
    // It has a process of its own: outside clients may connect, and a `crash` fault is left out.
    bool alone;
};

enum twin_chore {
    TWIN_CHORE_RESTOCK, // split the children, and put every cube, clean and charged, in its slot
    TWIN_CHORE_ARM,     // clear a stop on the pendant
    TWIN_CHORE_CLEAR,   // take away all that is neither in the tray nor on the shelf
    TWIN_CHORE_REPAIR,  // put the cameras and the lights right
};

// Opens the room as it was left in the folder, or a fresh one with a full tray.
struct twin *twin_open(const struct twin_options *options, struct error *error);
// Gives the controller a few seconds to notice that its client has gone, and saves the room.
void twin_close(struct twin *twin);

// A person does it, at once.
void twin_do_chore(struct twin *twin, enum twin_chore chore);

// A person holds a board where the cameras see it, or with null takes it away.
void twin_show_board(struct twin *twin, const struct scene_board *board);

#endif
