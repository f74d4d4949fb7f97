// The lab as a rig: it assembles children, runs their trials, keeps stock and recovers from faults.
#ifndef MOTHERLAB_LAB_LAB_H
#define MOTHERLAB_LAB_LAB_H

#include "motherlab/lab/settings.h"
#include "motherlab/record/stock.h"
#include "motherlab/rig/rig.h"

// What the lab runs on.
struct lab_host {
    struct loop *loop;
    // The room was made from the lab file, so its layout needs no calibration or rehearsal.
    bool layout_proven;
    // Called last when the rig is closed, to free the loop and whatever else was made for it. Not
    // called if lab_open fails. May be null.
    void (*release)(void *context);
    void *context;
};

// Takes the lab for this process and opens its stock database. Nothing moves, and no device is
// reached, until the rig is used. `settings` must outlive the rig; whoever runs a twin first points
// their device addresses and `database` at it.
struct rig *lab_open(const struct lab_settings *settings, const struct rig_options *options,
                     struct lab_host host, struct error *error);

// The `context` of the host that it was opened on.
void *lab_host_context(const struct rig *rig);

// What the last ERROR_PERSON asked for, until it is answered or no longer needed.
enum chore lab_chore(const struct rig *rig);

// The lab's belief about its cubes and children.
const struct stock *lab_stock(const struct rig *rig);

// A person has emptied the cell, split the children, and put every cube in its own tray slot.
bool lab_restock(struct rig *rig, struct error *error);

#endif
