#include "motherlab/vision/drawing.h"

#include <string.h>

enum { CHANNELS = 3, PANELS_IN_A_ROW = 2, QUALITY = 85 };

static const uint8_t green[CHANNELS] = {0, 230, 0};
static const uint8_t red[CHANNELS] = {255, 30, 30};

// A part of the RGB picture that is being drawn.
struct panel {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t stride;
    int shrink;
};

static void draw_image(const struct panel *panel, const struct image *image)
{
    ptrdiff_t shrink = panel->shrink;
    ptrdiff_t diagonal = (shrink - 1) * (image->stride + 1);
    for (ptrdiff_t y = 0; y < panel->height; y++) {
        const uint8_t *source = image->pixels + y * shrink * image->stride;
        uint8_t *row = panel->pixels + y * panel->stride;
        for (ptrdiff_t x = 0; x < panel->width; x++, source += shrink)
            memset(row + x * CHANNELS, (source[0] + source[diagonal]) / 2, CHANNELS);
    }
}

// The ends are in the pixels of the original picture.
static void draw_line(const struct panel *panel, struct pixel from, struct pixel to,
                      const uint8_t colour[CHANNELS])
{
    int steps = (int)(pixel_distance(from, to) / panel->shrink) + 1;
    for (int step = 0; step <= steps; step++) {
        double share = (double)step / steps;
        long x = (long)floor((from.x + (to.x - from.x) * share + 0.5) / panel->shrink);
        long y = (long)floor((from.y + (to.y - from.y) * share + 0.5) / panel->shrink);
        if (x >= 0 && x < panel->width && y >= 0 && y < panel->height)
            memcpy(panel->pixels + y * panel->stride + x * CHANNELS, colour, CHANNELS);
    }
}

static void draw_board(const struct panel *panel, const struct pixel *corners, int count)
{
    for (int i = 1; i < count; i++)
        draw_line(panel, corners[i - 1], corners[i], green);
    double half = fmax(2.0 * panel->shrink, pixel_distance(corners[0], corners[1]) / 4);
    const struct pixel first = corners[0];
    const struct pixel box[] = {{first.x - half, first.y - half},
                                {first.x + half, first.y - half},
                                {first.x + half, first.y + half},
                                {first.x - half, first.y + half}};
    for (size_t i = 0; i < G_N_ELEMENTS(box); i++)
        draw_line(panel, box[i], box[(i + 1) % G_N_ELEMENTS(box)], red);
}

GBytes *drawings_to_jpeg(const struct drawing *drawings, int count, const struct board *board,
                         int width, int height, int shrink)
{
    int columns = MIN(count, PANELS_IN_A_ROW);
    int rows = (count + columns - 1) / columns;
    struct panel panel = {nullptr, width / shrink, height / shrink, 0, shrink};
    panel.stride = (ptrdiff_t)panel.width * columns * CHANNELS;
    g_autofree uint8_t *pixels = g_malloc0((size_t)(panel.stride * panel.height * rows));
    int corner_count = board_corner_count(board);
    for (int i = 0; i < count; i++) {
        panel.pixels = pixels + i / columns * panel.stride * panel.height +
                       i % columns * panel.width * CHANNELS;
        if (drawings[i].image) {
            draw_image(&panel, drawings[i].image);
        } else {
            draw_line(&panel, (struct pixel){0, 0}, (struct pixel){width, height}, red);
            draw_line(&panel, (struct pixel){0, height}, (struct pixel){width, 0}, red);
        }
        for (int found = 0; found < drawings[i].board_count; found++)
            draw_board(&panel, drawings[i].corners + found * corner_count, corner_count);
    }
    return jpeg_encode(pixels, panel.width * columns, panel.height * rows, CHANNELS, QUALITY);
}
