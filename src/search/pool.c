#include "pool.h"

#include <math.h>

static guint hash_design(const void *key)
{
    const guint multiplier = 10007; // a prime above the most levels
    const struct design *design = key;
    guint hash = 0;
    for (size_t axis = 0; axis < SPACE_MAX_PARAMETERS; axis++) {
        hash = hash * multiplier + design->level[axis];
    }
    return hash;
}

static gboolean same_design(const void *a, const void *b)
{
    return design_equal(a, b);
}

struct pool *pool_new(void)
{
    struct pool *pool = g_new(struct pool, 1);
    pool->observations = g_array_new(false, false, sizeof(struct observation));
    pool->tried_by = g_ptr_array_new();
    pool->tried = g_ptr_array_new_with_free_func(g_free);
    pool->by_design = g_hash_table_new(hash_design, same_design);
    pool->run_starts = g_array_new(false, false, sizeof(size_t));
    return pool;
}

void pool_free(struct pool *pool)
{
    if (pool != nullptr) {
        g_array_unref(pool->run_starts);
        g_hash_table_unref(pool->by_design);
        g_ptr_array_unref(pool->tried);
        g_ptr_array_unref(pool->tried_by);
        g_array_unref(pool->observations);
        g_free(pool);
    }
}

static bool same_observation(const struct observation *a, const struct observation *b)
{
    return design_equal(&a->design, &b->design) && a->purpose == b->purpose &&
           a->failed == b->failed &&
           (a->fitness == b->fitness || (isnan(a->fitness) && isnan(b->fitness)));
}

bool pool_leads_to(const struct pool *pool, const struct history *history)
{
    bool same = pool->observations->len <= history->count;
    for (size_t i = 0; same && i < pool->observations->len; i++) {
        same = same_observation(pool_observation(pool, i), &history->observations[i]);
    }
    return same;
}

static void add(struct pool *pool, const struct observation *observation)
{
    struct tried *tried = g_hash_table_lookup(pool->by_design, &observation->design);
    if (tried == nullptr) {
        tried = g_new(struct tried, 1);
        *tried = (struct tried){.design = observation->design, .index = pool->tried->len};
        g_ptr_array_add(pool->tried, tried);
        g_hash_table_insert(pool->by_design, &tried->design, tried);
    }
    tried->trials++;
    if (observation->failed) {
        tried->failures++;
        tried->failure_score = observation->fitness;
    }
    if (observation->purpose != SEARCH_PURPOSE_EARLIER) {
        tried->own_trials++;
        tried->own_scored += isfinite(observation->fitness) != 0;
        tried->own_successes += !observation->failed && isfinite(observation->fitness);
        const size_t index = pool->observations->len;
        if (pool->run_starts->len == 0 || pool_tried_by(pool, index - 1) != tried) {
            g_array_append_val(pool->run_starts, index);
        }
    }
    g_array_append_vals(pool->observations, observation, 1);
    g_ptr_array_add(pool->tried_by, tried);
}

void pool_catch_up(struct pool *pool, const struct history *history)
{
    for (size_t i = pool->observations->len; i < history->count; i++) {
        add(pool, &history->observations[i]);
    }
}

const struct tried *pool_find(const struct pool *pool, const struct design *design)
{
    return g_hash_table_lookup(pool->by_design, design);
}
