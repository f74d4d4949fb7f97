// CSV as RFC 4180 has it, which pandas, R and spreadsheets read with no options.
#ifndef MOTHERLAB_REPORT_CSV_H
#define MOTHERLAB_REPORT_CSV_H

#include <stdio.h>

struct csv {
    FILE *file;
    bool in_row;
};

// Null is an empty field. Text that a spreadsheet would take for a formula gets a ' before it.
void csv_text(struct csv *csv, const char *text);
// Each of a list that ends with null.
void csv_texts(struct csv *csv, const char *const *texts);
// Exactly; an empty field unless it is finite.
void csv_number(struct csv *csv, double number);
void csv_end_row(struct csv *csv);

#endif
