// What word processors, web pages and other countries' habits leave in a file, and YAML would read
// as something that was not meant.
#include <string.h>

#include "tree.h"

// The bytes of the no-break or invisible space that `text` begins with, or 0.
static size_t odd_space(const char *text)
{
    const gunichar character = g_utf8_get_char(text);
    const bool odd = character > 0x7f && (g_unichar_isspace(character) || character == 0x200b);
    return odd ? (size_t)(g_utf8_next_char(text) - text) : 0;
}

static bool is_blank(const char *text)
{
    return *text == ' ' || odd_space(text);
}

bool typing_tidy(struct node *node, char *text, bool is_key, struct error *error)
{
    if (is_key && odd_space(text))
        return node_error(node, error,
                          "this key is indented with no-break spaces, as pasted text can be: "
                          "retype them as plain ones");
    while (is_blank(text))
        text = g_utf8_next_char(text);
    for (char *last = strchr(text, '\0'); last > text && is_blank(last = g_utf8_prev_char(last));)
        *last = '\0';
    if (*text && g_utf8_strchr("“”„‘’‚", -1, g_utf8_get_char(text)))
        return node_error(node, error, "%.60s has curly quotes; retype them as straight ones",
                          text);
    char *rest = g_utf8_next_char(text);
    if (*text && g_utf8_strchr("−–", -1, g_utf8_get_char(text)) && g_ascii_isdigit(*rest)) {
        text = rest - 1;
        *text = '-';
    }
    node->text = text;
    return true;
}

// Whether the two were written as "1,5".
static bool share_a_number(const struct node *first, const struct node *second)
{
    if (first->kind != NODE_SCALAR || second->kind != NODE_SCALAR || first->quoted ||
        second->quoted || first->line != second->line)
        return false;
    const size_t length = strlen(first->text);
    return strspn(first->text, "+-0123456789") == length && g_ascii_isdigit(*second->text) &&
           (size_t)second->column == (size_t)first->column + length + 1;
}

// Whether a space follows the comma between two single values.
static bool stand_apart(const struct node *first, const struct node *second)
{
    return first->kind == NODE_SCALAR && !first->quoted && first->line == second->line &&
           second->column > first->column + g_utf8_strlen(first->text, -1) + 1;
}

bool typing_check_commas(const struct node *node, struct error *error)
{
    // [1,2,3] is three numbers, but [1,5, 2] is probably two.
    bool doubtful = node->kind == NODE_MAP;
    for (size_t i = 1; !doubtful && i < node->count; i++)
        doubtful = stand_apart(node->items[i - 1], node->items[i]);
    for (size_t i = 1; doubtful && i < node->count; i++) {
        const struct node *first = node->items[i - 1];
        const struct node *second = node->kind == NODE_MAP ? node->keys[i] : node->items[i];
        if (share_a_number(first, second) &&
            (node->kind == NODE_LIST || node->items[i]->kind == NODE_EMPTY))
            return node_error(first, error,
                              "'%.20s,%.20s' has a comma; write a decimal point, or put a space "
                              "after the comma if these are two values",
                              first->text, second->text);
    }
    return true;
}
