// The lab's own database: where every cube and child is, and the act that is under way.
//
// The lab keeps a `struct stock` in memory and commits all of it before each physical act (the
// intent) and after it (the outcome). An act that is still open when the file is read was cut
// short, and the lab looks at the room to learn how far it got.
#ifndef MOTHERLAB_RECORD_STOCK_H
#define MOTHERLAB_RECORD_STOCK_H

#include <glib.h>

#include "motherlab/base/error.h"
#include "motherlab/base/transform.h"

enum { STOCK_TEXT_SIZE = 256 };

// What the lab asks of a person.
enum chore {
    CHORE_NONE,
    CHORE_RESTOCK, // split the children, and put every cube, charged, in its own tray slot
    CHORE_ARM,     // find the cause of a stop or restart, and clear it on the pendant
    CHORE_CLEAR,   // take away all that is not in a tray or shelf slot
    CHORE_REPAIR,  // see to a device, as the request says
};

enum place {
    PLACE_TRAY,
    PLACE_PEDESTAL,
    PLACE_STAND,
    PLACE_ARENA,
    PLACE_SHELF,
    PLACE_CHILD, // a cube that is part of a child
    PLACE_GONE,  // out of the cell
};

// By enum place.
extern const char *const place_names[];

struct stock_cube {
    int id;
    int slot; // its own place in the tray
    enum place place;
    char defect[STOCK_TEXT_SIZE]; // why it is out of service; empty if it is not
    double volts;                 // when last read, or NAN
    double charge;                // the usable part of the capacity, when last read
};

struct stock_child {
    int id; // never used twice in one lab
    int orientation;
    double offset;
    int cubes[2];                     // ids, front then rear
    struct transform front_from_rear; // as designed, and as measured once inspected
    bool inspected;
    enum place place;
    int slot; // its own place on the shelf
    char defect[STOCK_TEXT_SIZE];
    char campaign[STOCK_TEXT_SIZE]; // with `build`, the order that it was made for
    int build;
};

enum act_kind {
    ACT_NONE,
    ACT_CARRY, // the item is at `from`, in the jaws, or at `to`
    ACT_GLUE,  // also, the cube on the pedestal may carry glue
    ACT_BOND,  // the item is a new child, held still while its joint sets
};

// Until the act is over, the item's own `place` stays `from`.
struct stock_act {
    enum act_kind kind;
    bool of_child;
    int item; // a cube's or a child's id
    enum place from, to;
    struct transform tool_from_item;
    struct transform tool_at_from, tool_at_to; // in the arm's base frame
};

struct stock {
    GArray *cubes;    // of struct stock_cube
    GArray *children; // of struct stock_child: those in the cell
    int children_made;
    struct stock_act act;
    int bad_builds;                   // in a row
    char glue_fault[STOCK_TEXT_SIZE]; // why nothing is built any more; empty if all is well
    enum chore chore;                 // of the open request
    char arm_lock[ERROR_TEXT_SIZE];   // why the arm waits for a person; empty if it does not
    char rehearsed[STOCK_TEXT_SIZE];  // a digest of the layout that was last rehearsed
};

struct stock_file;

// Creates the file if need be, and reads it into `stock`, which the caller clears. Only one process
// at a time can have it open; another gets an ERROR_STOP.
struct stock_file *stock_open(struct stock *stock, const char *path, struct error *error);
void stock_close(struct stock_file *file);
void stock_clear(struct stock *stock);

// Stores the whole stock, and adds `entry` to the journal, in one transaction.
bool stock_commit(struct stock_file *file, const struct stock *stock, const char *entry,
                  struct error *error);

// Pointers last until the array changes. The first two give null for an unknown id.
struct stock_cube *stock_find_cube(const struct stock *stock, int id);
struct stock_child *stock_find_child(const struct stock *stock, int id);

static inline struct stock_cube *stock_cube_at(const struct stock *stock, size_t index)
{
    return &g_array_index(stock->cubes, struct stock_cube, index);
}

static inline struct stock_child *stock_child_at(const struct stock *stock, size_t index)
{
    return &g_array_index(stock->children, struct stock_child, index);
}

// The first at that place, or null.
struct stock_cube *stock_cube_in(const struct stock *stock, enum place place);
struct stock_child *stock_child_in(const struct stock *stock, enum place place);

// Takes a child out of the stock, and leaves its cubes at these places.
void stock_remove_child(struct stock *stock, int id, enum place front, enum place rear);

#endif
