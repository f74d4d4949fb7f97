// What `show` and `export` print of an evolution experiment.
#ifndef MOTHERLAB_REPORT_EVOLUTION_H
#define MOTHERLAB_REPORT_EVOLUTION_H

#include <stdio.h>

#include "motherlab/record/evolution.h"

json_t *summary_evolution_to_json(const struct evolution *evolution);
void summary_evolution_print(FILE *file, const struct evolution *evolution);

// CSV with a row for each champion of each finished run.
void export_champions(FILE *file, const struct evolution *evolution);
// CSV with a row for each generation of each run.
void export_generations(FILE *file, const struct evolution *evolution);

// The champion called "symmetric-2" or "symmetric-2-3" (fitness, run and rank), or "best" for the
// one that goes farthest. Null with an ERROR_INPUT if there is none.
const struct evolution_champion *champion_named(const struct evolution *evolution, const char *name,
                                                struct error *error);

#endif
