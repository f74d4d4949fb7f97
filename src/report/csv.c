#include "csv.h"

#include <math.h>
#include <string.h>

#include "motherlab/base/units.h"

static void begin_field(struct csv *csv)
{
    if (csv->in_row)
        putc(',', csv->file);
    csv->in_row = true;
}

static bool looks_like_formula(const char *text)
{
    double number = 0;
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start) && start[1] && !number_parse(&number, start);
}

void csv_text(struct csv *csv, const char *text)
{
    begin_field(csv);
    if (!text)
        return;
    // Some spreadsheets also split at a semicolon or a tab.
    bool quoted = strpbrk(text, ",\";\t\r\n") != nullptr;
    if (quoted)
        putc('"', csv->file);
    if (looks_like_formula(text))
        putc('\'', csv->file);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', csv->file);
        putc(*text, csv->file);
    }
    if (quoted)
        putc('"', csv->file);
}

void csv_texts(struct csv *csv, const char *const *texts)
{
    for (; *texts; texts++)
        csv_text(csv, *texts);
}

void csv_number(struct csv *csv, double number)
{
    char text[NUMBER_TEXT_SIZE];
    begin_field(csv);
    if (isfinite(number))
        fputs(number_format(text, number), csv->file);
}

void csv_end_row(struct csv *csv)
{
    putc('\n', csv->file);
    csv->in_row = false;
}
