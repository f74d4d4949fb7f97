// What the search believes about the fitness, given a pool of observations.
#ifndef MOTHERLAB_SEARCH_MODEL_H
#define MOTHERLAB_SEARCH_MODEL_H

#include "fit.h"
#include "maximize.h"
#include "pool.h"
#include "scale.h"

struct model {
    bool adaptive;
    struct scale scale;
    struct fit fit;
    struct gp *gp;
    // The first `fitted` observations set all of the above, with a row for each design. Each later
    // run of trials of one design is one more row.
    size_t fitted;
    size_t spare; // how many such rows there is room for
    const struct tried **row_tried;
    size_t settled, settled_rows; // observations and rows before the last run, which may yet grow
    size_t count;                 // observations taken in
    struct ceilings *ceilings;    // for scans, if the model will be extended by whole batches
};

// Makes `*model`, which may be null at first, that of the pool's first `count` observations. The
// result does not depend on what it was before. It stays null while they tell nothing.
void model_update(struct model **model, const struct space *space,
                  const struct search_settings *settings, const struct pool *pool, size_t count);
void model_free(struct model *model);

// A tried design and its posterior mean, less what its failures cost.
struct ranked {
    const struct tried *tried;
    double mean;
};

// Finds up to `most` designs, best first, and returns how many. With `own`, only those count
// that have had a trial in this campaign that did not fail.
size_t model_rank(struct ranked *ranking, size_t most, const struct model *model, bool own);

#endif
