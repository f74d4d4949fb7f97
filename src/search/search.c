#include "motherlab/base/random.h"
#include "strategy.h"

struct search *search_new(const struct space *space, const struct search_settings *settings)
{
    struct search *search = g_new(struct search, 1);
    *search = (struct search){.space = space, .settings = *settings, .pool = pool_new()};
    return search;
}

void search_free(struct search *search)
{
    if (search != nullptr) {
        model_free(search->model);
        pool_free(search->pool);
        g_free(search);
    }
}

void search_observe(struct search *search, const struct history *history)
{
    if (!pool_leads_to(search->pool, history)) {
        model_free(search->model);
        search->model = nullptr;
        pool_free(search->pool);
        search->pool = pool_new();
    }
    pool_catch_up(search->pool, history);
}

const struct model *search_model(struct search *search, size_t count)
{
    model_update(&search->model, search->space, &search->settings, search->pool, count);
    return search->model;
}

enum search_status search_next(struct search_batch *batch, struct search *search,
                               const struct history *history,
                               const struct search_situation *situation)
{
    static enum search_status (*const strategies[])(struct search_batch *, const struct turn *) = {
        [SEARCH_ADAPTIVE] = adaptive_next,
        [SEARCH_PAPER] = paper_next,
        [SEARCH_RANDOM] = random_next,
        [SEARCH_LIST] = list_next,
    };
    search_observe(search, history);
    const struct turn turn = {
        .search = search,
        .situation = situation,
        .rng = random_stream(search->settings.seed, "search", (uint64_t)situation->iteration),
    };
    const enum search_status status = strategies[search->settings.strategy](batch, &turn);
    gsl_rng_free(turn.rng);
    return status;
}

const char *search_reason_name(enum search_reason reason)
{
    static const char *const names[] = {
        [SEARCH_REASON_INITIAL] = "initial", [SEARCH_REASON_EXPLORE] = "explore",
        [SEARCH_REASON_EXPLOIT] = "exploit", [SEARCH_REASON_REPEAT] = "repeat",
        [SEARCH_REASON_CONFIRM] = "confirm", [SEARCH_REASON_RANDOM] = "random",
        [SEARCH_REASON_LISTED] = "listed",
    };
    return names[reason];
}
