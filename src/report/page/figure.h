// A figure: a gnuplot script and the tables of numbers that it draws.
//
// Figures are 7.2 inches wide, a journal's two columns. The colours are Okabe and Ito's, which stay
// apart for colour-blind readers, and series differ in their marks too.
#ifndef MOTHERLAB_REPORT_PAGE_FIGURE_H
#define MOTHERLAB_REPORT_PAGE_FIGURE_H

#include <glib.h>
#include <math.h>

#define BLUE "'#0072b2'"
#define ORANGE "'#d55e00'"
#define GREEN "'#009e73'"
#define GREY "'#999999'"
#define INK "'#222222'"

enum { FIGURE_WIDTH = 720 }; // in hundredths of an inch, which are the SVG's pixels

struct table {
    char *file;
    GString *text;
    size_t rows;
};

struct figure {
    char *name;
    int height;
    GString *script;
    GPtrArray *tables;
    GString *layers; // of the plot being put together
    bool has_data;   // those layers are more than entries of the key
    GStringChunk *strings;
};

// The values that an axis must hold. Start from SPAN_EMPTY.
struct span {
    double low, high;
};
#define SPAN_EMPTY ((struct span){INFINITY, -INFINITY})

// Ignores what is not finite.
void span_add(struct span *span, double value);
// With a margin of that share on both sides, and never empty.
struct span span_widened(struct span span, double share);

struct figure *figure_new(const char *name, int height);
void figure_free(struct figure *figure);

// A CSV file named after the figure and `part`, with these comma-separated column names.
struct table *figure_table(struct figure *figure, const char *part, const char *columns);
void table_add(struct table *table, const double *values, size_t count);
#define TABLE_ADD(table, ...)                                                                      \
    table_add(table, (const double[]){__VA_ARGS__},                                                \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
// Lifts the pen between two rows.
void table_break(struct table *table);

// Adds commands. Text from users or devices must come through figure_text or figure_tic.
[[gnu::format(printf, 2, 3)]]
void figure_set(struct figure *figure, const char *format, ...);
// A string literal that shows the text and can do nothing else. It lasts as long as the figure.
[[gnu::format(printf, 2, 3)]]
const char *figure_text(struct figure *figure, const char *format, ...);
// Puts a label on the "x" or "y" axis, after `set xtics ()` has cleared it.
void figure_tic(struct figure *figure, const char *axis, double at, const char *label);
// Sets an axis to a span with a small margin.
void figure_range(struct figure *figure, const char *axis, struct span span);
// Sets both axes to hold the spans at one scale, in a plot of that width over height.
void figure_map(struct figure *figure, struct span x, struct span y, double aspect);

// The colour, dashes and mark of a series, as they follow `with`. They last as long as the figure.
const char *figure_colour(size_t series);
const char *figure_line(struct figure *figure, size_t series);
const char *figure_mark(struct figure *figure, size_t series, bool filled);

// Adds a layer that draws the table, unless that is empty. The text follows the file's name.
[[gnu::format(printf, 3, 4)]]
void figure_layer(struct figure *figure, const struct table *table, const char *format, ...);
// Adds an entry to the key alone.
[[gnu::format(printf, 2, 3)]]
void figure_key(struct figure *figure, const char *format, ...);
// Draws the layers added since the last plot. Both ranges must have been set.
void figure_plot(struct figure *figure);

// The whole script, which writes NAME.svg and NAME.pdf in its own folder. Free it with g_free.
char *figure_script(const struct figure *figure);

#endif
