// What `show` prints of a campaign or a study, for people and as JSON.
#ifndef MOTHERLAB_REPORT_SUMMARY_H
#define MOTHERLAB_REPORT_SUMMARY_H

#include <stdio.h>

#include "motherlab/record/campaign.h"
#include "motherlab/record/study.h"

// A RECORD_SUMMARY is enough for both.
json_t *summary_to_json(const struct record *record);
void summary_print(FILE *file, const struct record *record);

// The paper's 1-based notation, such as "(1 2)(1 20 1)", to g_free. A child's levels are counted on
// the paper's grid, whatever the campaign's; null if the design is not on it.
char *summary_notation(const struct record_identity *identity, const struct record_design *design);

json_t *summary_study_to_json(const struct study_record *study);
void summary_study_print(FILE *file, const struct study_record *study);

// Prints one line, in which control characters become spaces, so users' text cannot steer a
// terminal.
[[gnu::format(printf, 2, 3)]]
void summary_line(FILE *file, const char *format, ...);

#endif
