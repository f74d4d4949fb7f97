// A history, with the trials of each design gathered.
#ifndef MOTHERLAB_SEARCH_POOL_H
#define MOTHERLAB_SEARCH_POOL_H

#include <glib.h>

#include "motherlab/search/search.h"

struct tried {
    struct design design;
    size_t index; // in the order of first trials
    int trials, failures;
    double failure_score;                      // that of the latest failure
    int own_trials, own_scored, own_successes; // by this campaign
};

struct pool {
    GArray *observations; // struct observation
    GPtrArray *tried_by;  // the struct tried of each observation
    GPtrArray *tried;     // struct tried, by index
    GHashTable *by_design;
    // A size_t for each run of this campaign's trials of one design: the observation that begins
    // it.
    GArray *run_starts;
};

struct pool *pool_new(void);
void pool_free(struct pool *pool);

// Whether `history` begins with all that the pool holds.
bool pool_leads_to(const struct pool *pool, const struct history *history);

// Takes in the rest of such a history.
void pool_catch_up(struct pool *pool, const struct history *history);

// Null for a design that was never tried.
const struct tried *pool_find(const struct pool *pool, const struct design *design);

static inline const struct observation *pool_observation(const struct pool *pool, size_t index)
{
    return &g_array_index(pool->observations, struct observation, index);
}

static inline const struct tried *pool_tried_by(const struct pool *pool, size_t observation)
{
    return pool->tried_by->pdata[observation];
}

static inline const struct tried *pool_tried(const struct pool *pool, size_t index)
{
    return pool->tried->pdata[index];
}

#endif
