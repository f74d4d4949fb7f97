#include "motherlab/vision/print.h"

// Pages are drawn in millimetres, from the bottom left.
static constexpr double POINTS_PER_MM = 72 / 25.4;
static constexpr double A4_SHORT = 210.0;
static constexpr double A4_LONG = 297.0;
static constexpr double MARGIN = 12.0;
static constexpr double FOOTER = 14.0; // for the ruler and the instructions
static constexpr double RULER = 100.0;

struct page {
    double width, height;
    GString *drawing;
};

static void clear_page(void *page)
{
    g_string_free(((struct page *)page)->drawing, true);
}

// The text is the program's own, and has no brackets or backslashes.
static void draw_text(GString *drawing, double x, double y, const char *text)
{
    g_string_append_printf(drawing, "BT /F 2.8 Tf %.3f %.3f Td (%s) Tj ET\n", x, y, text);
}

static GString *add_page(GArray *pages, double width, double height, const char *instruction)
{
    struct page page = {width, height, g_string_new(nullptr)};
    g_string_append_printf(page.drawing, "%.8f 0 0 %.8f 0 0 cm 0.1 w\n", POINTS_PER_MM,
                           POINTS_PER_MM);
    g_string_append_printf(page.drawing, "%.3f %.3f %.3f 1 re f\n", MARGIN, MARGIN, RULER);
    draw_text(page.drawing, MARGIN + RULER + 3, MARGIN,
              "Print at actual size: this bar must be 100 mm long.");
    draw_text(page.drawing, MARGIN, MARGIN + 4, instruction);
    g_array_append_val(pages, page);
    return page.drawing;
}

// With an arrow along its x axis, `clearance` beyond the pattern.
static void draw_board(GString *drawing, const struct board *board, double x, double y,
                       double clearance)
{
    double square = board->square * 1000;
    double left = x - square * (board->columns + 1) / 2;
    double top = y + square * (board->rows + 1) / 2;
    for (int row = 0; row <= board->rows; row++)
        for (int column = row % 2; column <= board->columns; column += 2)
            g_string_append_printf(drawing, "%.4f %.4f %.4f %.4f re\n", left + column * square,
                                   top - (row + 1) * square, square, square);
    double arrow = 2 * x - left + clearance;
    g_string_append_printf(drawing, "f 0.5 g %.3f %.3f m %.3f %.3f l %.3f %.3f l f 0 g\n", arrow,
                           y - 1.5, arrow + 2, y, arrow, y + 1.5);
}

static void add_marker_pages(GArray *pages, const struct board *marker, int count, double face)
{
    const double gap = 1;
    double pitch = face + gap;
    double width = fmax(A4_SHORT, pitch + 2 * MARGIN);
    double height = fmax(A4_LONG, pitch + 2 * MARGIN + FOOTER);
    int columns = MAX((int)((width - 2 * MARGIN) / pitch), 1);
    int rows = MAX((int)((height - 2 * MARGIN - FOOTER) / pitch), 1);
    GString *drawing = nullptr;
    for (int i = 0; i < count; i++) {
        if (i % (columns * rows) == 0)
            drawing = add_page(pages, width, height,
                               "Two for each cube. On top, the arrow points at the plate. On the "
                               "face opposite the plate, it points at the top.");
        int row = i / columns % rows;
        double x = MARGIN + (i % columns + 0.5) * pitch;
        double y = MARGIN + FOOTER + (row + 0.5) * pitch;
        g_string_append_printf(drawing, "0.7 G %.3f %.3f %.3f %.3f re S\n", x - face / 2,
                               y - face / 2, face, face);
        draw_board(drawing, marker, x, y, marker->square * 1000 / 2);
    }
}

static void add_calibration_page(GArray *pages, const struct board *board)
{
    const double clearance = 10;
    double square = board->square * 1000;
    double width = fmax(A4_LONG, square * (board->columns + 1) + 2 * (MARGIN + clearance));
    double height = fmax(A4_SHORT, square * (board->rows + 1) + 2 * MARGIN + FOOTER);
    g_autofree char *instruction = g_strdup_printf("Calibration board, %dx%d inner corners, %g mm "
                                                   "squares. Glue it to something stiff and flat. "
                                                   "The arrow is its x axis.",
                                                   board->columns, board->rows, square);
    draw_board(add_page(pages, width, height, instruction), board, width / 2, (height + FOOTER) / 2,
               clearance);
}

struct pdf {
    GString *text;
    GString *index; // of the objects' offsets
    unsigned objects;
};

static void begin_object(struct pdf *pdf)
{
    g_string_append_printf(pdf->index, "%010zu 00000 n \n", pdf->text->len);
    g_string_append_printf(pdf->text, "%u 0 obj\n", ++pdf->objects);
}

static GBytes *write_pdf(const GArray *pages)
{
    enum { FIRST_PAGE = 3 }; // after the catalogue and the list of pages; each page is two objects
    g_autoptr(GString) index = g_string_new("0000000000 65535 f \n");
    struct pdf pdf = {g_string_new("%PDF-1.6\n"), index, 0};
    begin_object(&pdf);
    g_string_append(
        pdf.text,
        "<</Type/Catalog/Pages 2 0 R/ViewerPreferences<</PrintScaling/None>>>>\nendobj\n");
    begin_object(&pdf);
    g_string_append_printf(pdf.text, "<</Type/Pages/Count %u/Kids[", pages->len);
    for (guint i = 0; i < pages->len; i++)
        g_string_append_printf(pdf.text, "%u 0 R ", FIRST_PAGE + 2 * i);
    g_string_append(pdf.text, "]>>\nendobj\n");
    for (guint i = 0; i < pages->len; i++) {
        const struct page *page = &g_array_index(pages, struct page, i);
        begin_object(&pdf);
        g_string_append_printf(
            pdf.text,
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 %.3f %.3f]/Contents %u 0 R\n"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>\nendobj\n",
            page->width * POINTS_PER_MM, page->height * POINTS_PER_MM, pdf.objects + 1);
        begin_object(&pdf);
        g_string_append_printf(pdf.text, "<</Length %zu>>\nstream\n%s\nendstream\nendobj\n",
                               page->drawing->len, page->drawing->str);
    }
    g_string_append_printf(
        pdf.text, "xref\n0 %u\n%strailer\n<</Size %u/Root 1 0 R>>\nstartxref\n%zu\n%%%%EOF\n",
        pdf.objects + 1, index->str, pdf.objects + 1, pdf.text->len);
    return g_string_free_to_bytes(pdf.text);
}

GBytes *print_boards(const struct cameras_config *config, int count, double face)
{
    g_autoptr(GArray) pages = g_array_new(false, false, sizeof(struct page));
    g_array_set_clear_func(pages, clear_page);
    add_marker_pages(pages, &config->marker, count, face * 1000);
    add_calibration_page(pages, &config->calibration_board);
    return write_pdf(pages);
}
