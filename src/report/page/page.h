// The report's HTML page. All text is escaped here, so callers pass users' words as they are.
#ifndef MOTHERLAB_REPORT_PAGE_PAGE_H
#define MOTHERLAB_REPORT_PAGE_PAGE_H

#include "figure.h"
#include "motherlab/base/error.h"

struct page;

struct page *page_new(void);
void page_free(struct page *page);

// Starts what belongs to one record, or to their comparison. The first part names the page. Figures
// of a part with a number from 1 carry it in their files' names.
void page_part(struct page *page, size_t number, const char *title, bool simulated);
void page_heading(struct page *page, const char *text);
[[gnu::format(printf, 2, 3)]]
void page_paragraph(struct page *page, const char *format, ...);
// A paragraph that stands out.
[[gnu::format(printf, 2, 3)]]
void page_result(struct page *page, const char *format, ...);
// Folded away until it is asked for.
void page_listing(struct page *page, const char *summary, const char *text);
// Our own markup, which is not escaped.
void page_markup(struct page *page, const char *html);

// `columns` are separated by '|', and those that start with '>' hold numbers. Cells fill the rows
// from the left.
void page_table(struct page *page, const char *caption, const char *columns);
[[gnu::format(printf, 2, 3)]]
void page_cell(struct page *page, const char *format, ...);
void page_table_end(struct page *page);

// The figure belongs to the page, and appears where page_caption is called for it.
struct figure *page_figure(struct page *page, const char *name, int height);
[[gnu::format(printf, 4, 5)]]
void page_caption(struct page *page, struct figure *figure, const char *title, const char *format,
                  ...);

// Draws the figures, and puts them and the page into the folder.
bool page_write(struct page *page, const char *folder, struct error *error);

#endif
