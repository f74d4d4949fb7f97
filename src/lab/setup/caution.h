// What the steps of set-up that move the arm have in common.
#ifndef MOTHERLAB_LAB_SETUP_CAUTION_H
#define MOTHERLAB_LAB_SETUP_CAUTION_H

#include "console.h"
#include "room.h"

static constexpr double CAUTIOUS_SPEED = 0.2; // of the usual

// After a stop that locked the arm, asks for the person's word, as a campaign would.
bool caution_unlock(struct lab *lab, struct console console, struct error *error);

// Empties the arena, and gives the first two spare cubes, with their plates square.
bool caution_prepare(int cubes[CHILD_CUBES], struct lab *lab, struct error *error);

// Takes a cube, plate away from the nozzle, so that it goes back to its slot when it is put down.
bool caution_borrow_cube(struct lab *lab, int id, struct error *error);

// Rests the arm where it is, and lifts the caution. Returns `done`.
bool caution_end(struct lab *lab, bool done, struct error *error);

#endif
