// The space that the arm, its tool and its load take up in one posture.
#ifndef MOTHERLAB_ARM_OUTLINE_H
#define MOTHERLAB_ARM_OUTLINE_H

#include "motherlab/arm/path.h"
#include "solids.h"

enum part { PART_BASE, PART_UPPER_ARM, PART_FOREARM, PART_WRIST, PART_TOOL, PART_LOAD, PART_COUNT };
extern const char *const part_names[PART_COUNT];

enum { PART_MOST_BALLS = 12 };

// A link is a row of balls. The tool and the load are boxes, or none.
struct outline_part {
    size_t ball_count, box_count;
    struct solid_ball balls[PART_MOST_BALLS];
    struct solid_box boxes[ARM_MAX_TOOL_BOXES];
    struct bounds bounds; // which touch it on every side
};

struct outline {
    struct outline_part parts[PART_COUNT];
};

void outline_place(struct outline *outline, const struct path_rules *rules, struct joints joints);

// The distance from the flange to the farthest corner of the tool or the load.
double outline_tool_radius(const struct path_rules *rules);

// Gaps, as in solids.h, that are measured closely only if they are under `enough`. INFINITY for a
// part that is not there.
double part_box_gap(const struct outline_part *part, const struct solid_box *box, double enough);
double part_link_gap(const struct outline_part *part, const struct outline_part *link,
                     double enough);

#endif
