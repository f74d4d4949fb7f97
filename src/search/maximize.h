// Finding the design that an acquisition ranks highest.
#ifndef MOTHERLAB_SEARCH_MAXIMIZE_H
#define MOTHERLAB_SEARCH_MAXIMIZE_H

#include "gp.h"
#include "motherlab/search/search.h"

// What earlier scans found of each design's deviation. A new row of the process can only lower it,
// so until the kernel changes these spare a scan nearly all of its work.
struct ceilings;

struct ceilings *ceilings_new(void);
void ceilings_forget(struct ceilings *ceilings);
void ceilings_free(struct ceilings *ceilings);

struct objective {
    const struct space *space;
    const struct gp *gp;
    const struct design *body; // holds the search to this body; null for all of them

    enum search_acquisition acquisition;
    double threshold; // the value to improve on
    double optimism;  // multiplies the deviation
    // With a reference, the deviation is that of the change in a design's lead over the reference
    // which a measurement of the design, with an error of variance `noise`, would bring.
    const struct gp_reference *reference;
    double noise;

    // Taken from the log acquisition: at least 0, and INFINITY for a design that is ruled out.
    double (*penalty)(const void *context, const struct design *design);
    const void *context;

    struct ceilings *ceilings; // may be null, and must be with a reference
};

struct candidate {
    bool found;
    struct design design;
    double score; // the log acquisition less the penalty
    double mean, variance;
};

// The first design that the objective covers, the first axis it leaves free, and how many it
// covers.
struct design objective_corner(const struct objective *objective);
size_t objective_first_axis(const struct objective *objective);
double objective_size(const struct objective *objective);

// An upper bound on the score of a design with at most this mean, whose lead over the reference
// (or whose value, without one) has at most the deviation `sd`.
double objective_bound(const struct objective *objective, double mean, double sd);

// Predicts up to GP_BLOCK designs into `block`.
void objective_predict(struct gp_block *block, const struct objective *objective,
                       const struct design *designs, size_t count);

// Makes `design`, predicted at `index` of the block, the best if it beats that. Of equals, the
// one that comes first in the space wins, so the order of offers does not matter.
bool objective_offer(struct candidate *best, const struct objective *objective,
                     const struct design *design, const struct gp_block *block, size_t index);

// The exact maximum.
struct candidate maximize_by_scan(const struct objective *objective);

// Climbers set out from the best of `starts` and of `samples` random designs.
struct climb_plan {
    const struct design *starts;
    size_t start_count, samples;
    const struct body_quote *bodies; // if there are any, the random designs are put on these
    size_t body_count;
    size_t climbers; // at least 2
    gsl_rng *rng;
};

// The local maximum that each climber reaches.
void climb_to_peaks(struct candidate *peaks, const struct objective *objective,
                    const struct climb_plan *plan);

// The highest of them.
struct candidate maximize_by_climbing(const struct objective *objective,
                                      const struct climb_plan *plan);

#endif
