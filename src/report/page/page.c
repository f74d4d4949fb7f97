#include "page.h"

#include <errno.h>

#include "figure_files.h"
#include "gnuplot.h"
#include "motherlab/record/folder.h"
#include "motherlab/report/report.h"

static const char report_style[] = {
#embed "style.css" suffix(, 0)
};

// Where a figure's picture goes in the body, once it has been drawn.
struct picture {
    const struct figure *figure;
    size_t offset;
};

struct page {
    GString *title, *body;
    GPtrArray *figures;
    GArray *pictures;
    size_t part;
    int table_count;
    char **columns; // of the open table
    guint next_column;
};

static void append_text(GString *html, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(html, escaped);
}

[[gnu::format(printf, 3, 0)]]
static void append_element(struct page *page, const char *opening, const char *format,
                           va_list arguments, const char *closing)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    page_markup(page, opening);
    append_text(page->body, text);
    page_markup(page, closing);
}

struct page *page_new(void)
{
    struct page *page = g_new(struct page, 1);
    *page = (struct page){
        .title = g_string_new(nullptr),
        .body = g_string_new(nullptr),
        .figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free),
        .pictures = g_array_new(false, false, sizeof(struct picture)),
    };
    return page;
}

void page_free(struct page *page)
{
    g_string_free(page->title, true);
    g_string_free(page->body, true);
    g_ptr_array_unref(page->figures);
    g_array_unref(page->pictures);
    g_free(page);
}

void page_markup(struct page *page, const char *html)
{
    g_string_append(page->body, html);
}

void page_part(struct page *page, size_t number, const char *title, bool simulated)
{
    page->part = number;
    if (page->title->len == 0)
        append_text(page->title, title);
    page_markup(page, "<h1>");
    append_text(page->body, title);
    page_markup(page, simulated ? " <span class=\"badge\">simulated</span></h1>\n" : "</h1>\n");
}

void page_heading(struct page *page, const char *text)
{
    page_markup(page, "<h2>");
    append_text(page->body, text);
    page_markup(page, "</h2>\n");
}

void page_paragraph(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_element(page, "<p>", format, arguments, "</p>\n");
    va_end(arguments);
}

void page_result(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_element(page, "<p class=\"result\">", format, arguments, "</p>\n");
    va_end(arguments);
}

void page_listing(struct page *page, const char *summary, const char *text)
{
    page_markup(page, "<details><summary>");
    append_text(page->body, summary);
    page_markup(page, "</summary><pre>");
    append_text(page->body, text);
    page_markup(page, "</pre></details>\n");
}

void page_table(struct page *page, const char *caption, const char *columns)
{
    page->columns = g_strsplit(columns, "|", 0);
    page->next_column = 0;
    g_string_append_printf(page->body, "<p class=\"caption\" id=\"table-%d\"><b>Table %d.</b> ",
                           page->table_count + 1, page->table_count + 1);
    append_text(page->body, caption);
    g_string_append_printf(page->body,
                           "</p>\n<div class=\"scroll\" tabindex=\"0\">"
                           "<table aria-labelledby=\"table-%d\">\n<tr>",
                           ++page->table_count);
    for (char **column = page->columns; *column; column++) {
        bool numbers = **column == '>';
        page_markup(page, numbers ? "<th class=\"number\">" : "<th>");
        append_text(page->body, *column + numbers);
        page_markup(page, "</th>");
    }
    page_markup(page, "</tr>\n");
}

void page_cell(struct page *page, const char *format, ...)
{
    if (page->next_column == 0)
        page_markup(page, "<tr>");
    bool numbers = *page->columns[page->next_column++] == '>';
    va_list arguments;
    va_start(arguments, format);
    append_element(page, numbers ? "<td class=\"number\">" : "<td>", format, arguments, "</td>");
    va_end(arguments);
    if (!page->columns[page->next_column]) {
        page_markup(page, "</tr>\n");
        page->next_column = 0;
    }
}

void page_table_end(struct page *page)
{
    g_assert(page->next_column == 0);
    g_clear_pointer(&page->columns, g_strfreev);
    page_markup(page, "</table></div>\n");
}

struct figure *page_figure(struct page *page, const char *name, int height)
{
    g_autofree char *numbered = g_strdup_printf("%zu-%s", page->part, name);
    struct figure *figure = figure_new(page->part ? numbered : name, height);
    g_ptr_array_add(page->figures, figure);
    return figure;
}

static void append_links(GString *html, const struct figure *figure)
{
    static const char *const kinds[][2] = {{"svg", "SVG"}, {"pdf", "PDF"}, {"gp", "script"}};
    g_string_append(html, "<span class=\"files\">");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_string_append_printf(html, "<a href=\"" REPORT_FIGURES "/%s.%s\">%s</a> ", figure->name,
                               kinds[i][0], kinds[i][1]);
    for (guint i = 0; i < figure->tables->len; i++) {
        const struct table *table = figure->tables->pdata[i];
        if (table->rows > 0)
            g_string_append_printf(html, "<a href=\"" REPORT_FIGURES "/%s\">%s</a> ", table->file,
                                   table->file + strlen(figure->name) + 1);
    }
    g_string_append(html, "</span>");
}

void page_caption(struct page *page, struct figure *figure, const char *title, const char *format,
                  ...)
{
    g_string_append_printf(page->body, "<figure><img width=\"%d\" height=\"%d\" alt=\"",
                           FIGURE_WIDTH, figure->height);
    append_text(page->body, title);
    page_markup(page, "\" src=\"data:image/svg+xml;base64,");
    g_array_append_vals(page->pictures, &(struct picture){figure, page->body->len}, 1);
    g_string_append_printf(page->body, "\">\n<figcaption><b>Figure %u. ", page->pictures->len);
    append_text(page->body, title);
    va_list arguments;
    va_start(arguments, format);
    append_element(page, ".</b> ", format, arguments, "\n");
    va_end(arguments);
    append_links(page->body, figure);
    page_markup(page, "</figcaption></figure>\n");
}

static bool append_picture(GString *html, const char *workshop, const struct figure *figure,
                           struct error *error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.svg", workshop, figure->name);
    g_autofree char *svg = nullptr;
    g_autoptr(GError) failure = nullptr;
    size_t size;
    if (!g_file_get_contents(path, &svg, &size, &failure))
        return error_set(error, ERROR_STOP, "%s", failure->message);
    if (!g_strrstr_len(svg, (gssize)size, "</svg>"))
        return error_set(error, ERROR_STOP, "%s was cut short; free some space on its disk", path);
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, size);
    g_string_append(html, encoded);
    return true;
}

static bool assemble(GString *html, const struct page *page, const char *workshop,
                     struct error *error)
{
    g_string_printf(html,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n"
                    "<style>\n%s</style>\n</head>\n<body><main>\n",
                    page->title->str, report_style);
    size_t copied = 0;
    for (guint i = 0; i < page->pictures->len; i++) {
        struct picture picture = g_array_index(page->pictures, struct picture, i);
        g_string_append_len(html, page->body->str + copied, (gssize)(picture.offset - copied));
        copied = picture.offset;
        if (!append_picture(html, workshop, picture.figure, error))
            return false;
    }
    g_string_append(html, page->body->str + copied);
    g_string_append(html, "</main></body>\n</html>\n");
    return true;
}

static bool save(const char *folder, const GString *html, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, REPORT_PAGE, nullptr);
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents(path, html->str, (gssize)html->len, &failure) ||
           error_set(error, ERROR_STOP, "%s", failure->message);
}

bool page_write(struct page *page, const char *folder, struct error *error)
{
    // Figures are drawn out of sight, so that no reader or other writer meets half of one.
    g_autofree char *figures = g_build_filename(folder, REPORT_FIGURES, nullptr);
    g_autofree char *workshop = g_build_filename(figures, ".drawing-XXXXXX", nullptr);
    if (g_mkdir_with_parents(figures, 0777) != 0 || !g_mkdtemp(workshop))
        return error_set(error, ERROR_INPUT, "%s: cannot write there: %s", folder,
                         g_strerror(errno));
    g_autoptr(GString) html = g_string_new(nullptr);
    bool ok =
        gnuplot_draw(workshop, (struct figure **)page->figures->pdata, page->figures->len, error) &&
        assemble(html, page, workshop, error) && figure_files_replace(figures, workshop, error) &&
        save(folder, html, error);
    folder_remove(workshop, &(struct error){});
    return ok;
}
