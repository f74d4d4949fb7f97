// Confirmation: the adaptive strategy ends with fresh trials of its finalists.
#ifndef MOTHERLAB_SEARCH_CONFIRM_H
#define MOTHERLAB_SEARCH_CONFIRM_H

#include "strategy.h"

// The observation at which the confirmation that ends the pool began; the pool's size if none does.
size_t confirm_start(const struct pool *pool);

// The seconds to keep for confirmation if the search were to end now or, with `moving`, after a
// stay on another body.
double confirm_seconds(const struct turn *turn, const struct model *model, bool moving);

// The next fresh trials; false if none remain or fit.
bool confirm_next(struct search_batch *batch, const struct turn *turn);

#endif
