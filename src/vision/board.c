#include "motherlab/vision/board.h"

#include <glib.h>

struct vec3 *board_model(const struct board *board)
{
    struct vec3 *corners = g_new(struct vec3, (size_t)board_corner_count(board));
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++)
            corners[row * board->columns + column] =
                (struct vec3){(column - (board->columns - 1) / 2.0) * board->square,
                              ((board->rows - 1) / 2.0 - row) * board->square, 0};
    return corners;
}

static bool parse_side(int *side, char *text)
{
    gint64 value = 0;
    bool valid = g_ascii_string_to_signed(g_strstrip(text), 10, BOARD_MIN_SIDE, BOARD_MAX_SIDE,
                                          &value, nullptr);
    *side = (int)value;
    return valid;
}

bool board_parse(struct board *board, const char *text, struct error *error)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 0);
    if (g_strv_length(sides) == 2 && parse_side(&board->columns, sides[0]) &&
        parse_side(&board->rows, sides[1]))
        return true;
    return error_set(error, ERROR_INPUT,
                     "'%s' is not a board; count its inner corners as COLUMNSxROWS, such as 4x5, "
                     "each from %d to %d",
                     text, BOARD_MIN_SIDE, BOARD_MAX_SIDE);
}
