// The sections of an evolution experiment's report.
#ifndef MOTHERLAB_REPORT_EVOLUTION_EVOLUTION_H
#define MOTHERLAB_REPORT_EVOLUTION_EVOLUTION_H

#include "claims.h"
#include "page/numbers.h"
#include "page/page.h"

// Bodies and walks are shown for at most this many runs of each fitness.
enum { MOST_RUNS_SHOWN = 5 };

// The run whose first champion is fittest, among those with this fitness or, for
// EVOLUTION_FITNESSES, the one whose first champion goes farthest. Null if none has a champion.
const struct evolution_run *evolution_best_run(const struct evolution *evolution, int fitness);

struct evolution_totals {
    size_t finished_runs;
    int64_t generations, born, simulated, diverged, steps;
};
struct evolution_totals evolution_totals(const struct evolution *evolution);

void evolution_draw_progress(struct page *page, const struct evolution *evolution);
void evolution_draw_bodies(struct page *page, const struct evolution *evolution);
void evolution_draw_motion(struct page *page, const struct evolution *evolution);
void evolution_draw_paths(struct page *page, const struct evolution *evolution);
void evolution_draw_measures(struct page *page, const struct evolution *evolution);
void evolution_add_player(struct page *page, const struct evolution *evolution);
// Once in a page, after its players.
void evolution_add_player_script(struct page *page);

#endif
