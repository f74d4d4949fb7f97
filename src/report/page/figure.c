#include "figure.h"

#include <string.h>

enum { MOST_LABEL_BYTES = 72 };

static const char preamble[] =
    "# Run gnuplot on this file, in its folder, to draw the figure again.\n"
    "do for [format in 'svg pdf'] {\n"
    "reset\n"
    "set encoding utf8\n"
    "if (format eq 'svg') {\n"
    "    set terminal svg size %d,%d noenhanced font 'sans-serif,12' background 'white'\n"
    "    set xtics offset 0,0.4\n"
    "    set xlabel offset 0,0.7\n"
    "    set ytics offset 0.4,0\n"
    "    set ylabel offset 0.8,0\n"
    "} else {\n"
    "    set terminal pdfcairo size %.2fin,%.2fin noenhanced font 'sans-serif,13' "
    "linewidth 1.1 pointscale 1.3\n"
    "}\n"
    "set output '%s.'.format\n"
    "set datafile separator comma columnheaders\n"
    "set border 3 linecolor rgb " INK "\n"
    "set tics nomirror out scale 0.6\n"
    "set key above left Left reverse samplen 2\n"
    "set errorbars small\n"
    "set style fill solid noborder\n\n";

void span_add(struct span *span, double value)
{
    if (isfinite(value))
        *span = (struct span){fmin(span->low, value), fmax(span->high, value)};
}

struct span span_widened(struct span span, double share)
{
    if (span.low > span.high)
        return (struct span){0, 1};
    double size = fmax(fabs(span.low), fabs(span.high)), margin = share * (span.high - span.low);
    if (span.high - span.low <= 1e-9 * size)
        margin = size > 0 ? size / 20 : 1;
    return (struct span){span.low - margin, span.high + margin};
}

static void table_free(void *pointer)
{
    struct table *table = pointer;
    g_free(table->file);
    g_string_free(table->text, true);
    g_free(table);
}

struct figure *figure_new(const char *name, int height)
{
    struct figure *figure = g_new(struct figure, 1);
    *figure = (struct figure){
        .name = g_strdup(name),
        .height = height,
        .script = g_string_new(nullptr),
        .tables = g_ptr_array_new_with_free_func(table_free),
        .layers = g_string_new(nullptr),
        .strings = g_string_chunk_new(1024),
    };
    return figure;
}

void figure_free(struct figure *figure)
{
    g_free(figure->name);
    g_string_free(figure->script, true);
    g_ptr_array_unref(figure->tables);
    g_string_free(figure->layers, true);
    g_string_chunk_free(figure->strings);
    g_free(figure);
}

struct table *figure_table(struct figure *figure, const char *part, const char *columns)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){.file = g_strdup_printf("%s.%s.csv", figure->name, part),
                            .text = g_string_append_c(g_string_new(columns), '\n')};
    g_ptr_array_add(figure->tables, table);
    return table;
}

void table_add(struct table *table, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE] = "NaN";
        if (isfinite(values[i]))
            g_snprintf(number, sizeof number, "%.12g", values[i]);
        g_string_append_c(g_string_append(table->text, number), i + 1 < count ? ',' : '\n');
    }
    table->rows++;
}

void table_break(struct table *table)
{
    if (table->rows > 0 && !g_str_has_suffix(table->text->str + table->text->len - 2, "\n\n"))
        g_string_append_c(table->text, '\n');
}

void figure_set(struct figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->script, format, arguments);
    va_end(arguments);
    g_string_append_c(figure->script, '\n');
}

// Takes over the text.
static const char *keep(struct figure *figure, char *text)
{
    const char *kept = g_string_chunk_insert(figure->strings, text);
    g_free(text);
    return kept;
}

// Between single quotes gnuplot runs no command and expands no macro, so only the quote and the
// line's end must go. Its terminals still read "&#x", "\U+" and "\n" as escapes; an invisible word
// joiner after the first character stops that.
static GString *literal_of(const char *raw, size_t most_bytes)
{
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    GString *literal = g_string_new("'");
    const char *at = text;
    for (; *at && literal->len <= most_bytes; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\'')
            g_string_append(literal, "\u2019");
        else
            g_string_append_unichar(literal, g_unichar_isprint(character) ? character : ' ');
        if (character == '&' || character == '\\')
            g_string_append(literal, "\u2060");
    }
    return g_string_append(literal, *at ? "\u2026'" : "'");
}

const char *figure_text(struct figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(figure, g_string_free(literal_of(text, MOST_LABEL_BYTES), false));
}

void figure_tic(struct figure *figure, const char *axis, double at, const char *label)
{
    // With a % in it a tic's label is a format, whose result gnuplot cuts at 50 bytes, even in the
    // middle of a character.
    enum { MOST_FORMAT_BYTES = 40 };
    g_autoptr(GString) literal =
        literal_of(label, strchr(label, '%') ? MOST_FORMAT_BYTES : MOST_LABEL_BYTES);
    g_string_replace(literal, "%", "%%", 0);
    figure_set(figure, "set %stics add (%s %.12g)", axis, literal->str, at);
}

void figure_range(struct figure *figure, const char *axis, struct span span)
{
    span = span_widened(span, 0.04);
    figure_set(figure, "set %srange [%.12g:%.12g]", axis, span.low, span.high);
}

static struct span grown_to(struct span span, double size)
{
    double margin = fmax(0, size - (span.high - span.low)) / 2;
    return (struct span){span.low - margin, span.high + margin};
}

void figure_map(struct figure *figure, struct span x, struct span y, double aspect)
{
    x = span_widened(x, 0);
    y = span_widened(y, 0);
    figure_range(figure, "x", grown_to(x, (y.high - y.low) * aspect));
    figure_range(figure, "y", grown_to(y, (x.high - x.low) / aspect));
    figure_set(figure, "set size ratio -1");
}

static const char *const colours[] = {BLUE,        ORANGE,      GREEN, "'#cc79a7'",
                                      "'#e69f00'", "'#56b4e9'", INK};

const char *figure_colour(size_t series)
{
    return colours[series % G_N_ELEMENTS(colours)];
}

const char *figure_line(struct figure *figure, size_t series)
{
    enum { DASH_TYPES = 4 };
    return keep(figure, g_strdup_printf("linecolor rgb %s dashtype %zu", figure_colour(series),
                                        series % DASH_TYPES + 1));
}

const char *figure_mark(struct figure *figure, size_t series, bool filled)
{
    static const int open_shapes[] = {6, 8, 4, 12, 10}; // circle, triangle, square, diamond, nabla
    return keep(figure, g_strdup_printf("linecolor rgb %s pointtype %d", figure_colour(series),
                                        open_shapes[series % G_N_ELEMENTS(open_shapes)] + filled));
}

static void begin_layer(struct figure *figure)
{
    if (figure->layers->len > 0)
        g_string_append(figure->layers, ", \\\n     ");
}

void figure_layer(struct figure *figure, const struct table *table, const char *format, ...)
{
    if (table->rows == 0)
        return;
    begin_layer(figure);
    figure->has_data = true;
    g_string_append_printf(figure->layers, "'%s' ", table->file);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->layers, format, arguments);
    va_end(arguments);
}

void figure_key(struct figure *figure, const char *format, ...)
{
    begin_layer(figure);
    g_string_append(figure->layers, "keyentry ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->layers, format, arguments);
    va_end(arguments);
}

void figure_plot(struct figure *figure)
{
    figure_set(figure, "plot %s", figure->has_data ? figure->layers->str : "NaN notitle");
    figure->has_data = false;
    g_string_truncate(figure->layers, 0);
}

char *figure_script(const struct figure *figure)
{
    GString *script = g_string_new(nullptr);
    g_string_printf(script, preamble, FIGURE_WIDTH, figure->height, FIGURE_WIDTH / 100.0,
                    figure->height / 100.0, figure->name);
    g_string_append_printf(script, "%s\nunset multiplot\nunset output\n}\n", figure->script->str);
    return g_string_free(script, false);
}
