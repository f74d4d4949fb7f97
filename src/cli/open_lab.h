// Opens the lab that a lab file describes, with its twin if the file has a `twin:` section.
#ifndef MOTHERLAB_CLI_OPEN_LAB_H
#define MOTHERLAB_CLI_OPEN_LAB_H

#include "motherlab/lab/settings.h"
#include "motherlab/rig/rig.h"
#include "motherlab/twin/twin.h"

// A lab file, read, with a clock to run it on.
struct lab_site {
    struct document *document; // a copy of the file's, which the settings point into
    struct lab_settings settings;
    bool simulated, stock_in_folder;
    struct twin_settings twin_settings; // the defaults if the file has no such section
    struct loop *loop;
    struct twin *twin; // null unless it runs in this process
};

// Uses the options' lab, folder, seed, speed, elapsed time and log. A simulated lab's devices are
// pointed at its twin, and its world and stock are kept in the folder.
struct lab_site *lab_site_open(const struct rig_options *options, struct error *error);
// Starts the twin of any lab file alone, on the wall clock, with its controller at `address`. The
// folder may be null.
struct lab_site *lab_site_serve(const struct rig_options *options, const char *address,
                                struct error *error);
void lab_site_close(struct lab_site *site);

struct rig *open_lab(const struct rig_options *options, struct error *error);
// Whether the stock is in the options' folder, and not in the lab file's own database.
bool open_lab_keeps_stock_in_folder(const struct rig *rig);
// In a twin, does what a person does before `setup stock`. A real lab is left alone.
void open_lab_refill(struct rig *rig);

bool check_lab_file(const struct document *document, struct error *error);

#endif
