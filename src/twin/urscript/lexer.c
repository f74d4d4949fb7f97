#include "lexer.h"

#include <string.h>

#define DIGITS "0123456789"

struct lexer {
    GArray *tokens;
    GStringChunk *strings;
    const char *next, *line_start;
    uint32_t line;
    int brackets;
};

static struct script_place place_of(const struct lexer *lexer)
{
    return (struct script_place){lexer->line, (uint32_t)(lexer->next - lexer->line_start) + 1};
}

static void take(struct lexer *lexer, enum token_kind kind, size_t length)
{
    static const char *const keywords[] = {
        "and",           "break", "continue", "def",    "elif", "else",  "end", "False",
        "global",        "halt",  "if",       "join",   "kill", "local", "not", "or",
        "return",        "run",   "sec",      "thread", "True", "while", "xor", "enter_critical",
        "exit_critical", nullptr,
    };
    const size_t quote = kind == TOKEN_STRING ? 1 : 0;
    g_autofree char *text = g_strndup(lexer->next + quote, length - 2 * quote);
    const struct token token = {
        .kind = kind == TOKEN_NAME && g_strv_contains(keywords, text) ? TOKEN_SYMBOL : kind,
        .text = g_string_chunk_insert_const(lexer->strings, text),
        .place = place_of(lexer),
    };
    g_array_append_val(lexer->tokens, token);
    lexer->next += length;
}

static void end_statement(struct lexer *lexer)
{
    const guint count = lexer->tokens->len;
    if (count > 0 && g_array_index(lexer->tokens, struct token, count - 1).kind != TOKEN_NEWLINE)
        take(lexer, TOKEN_NEWLINE, 0);
}

static bool awaits_operand(const struct lexer *lexer)
{
    static const char *const operators[] = {"and", "or", "xor", "+",  "-", "*",  "/",    "%",
                                            "==",  "!=", "<",   "<=", ">", ">=", nullptr};
    if (lexer->tokens->len == 0)
        return false;
    const struct token *last = &g_array_index(lexer->tokens, struct token, lexer->tokens->len - 1);
    return last->kind == TOKEN_SYMBOL && g_strv_contains(operators, last->text);
}

static void take_newline(struct lexer *lexer)
{
    if (lexer->brackets <= 0 && !awaits_operand(lexer))
        end_statement(lexer);
    lexer->line++;
    lexer->line_start = ++lexer->next;
}

static void take_number(struct lexer *lexer)
{
    const char *text = lexer->next;
    const size_t whole = strspn(text, DIGITS);
    size_t length = whole;
    if (text[length] == '.')
        length += 1 + strspn(text + length + 1, DIGITS);
    if (g_ascii_tolower(text[length]) == 'e') {
        const size_t sign = text[length + 1] == '-' || text[length + 1] == '+' ? 1 : 0;
        const size_t exponent = strspn(text + length + 1 + sign, DIGITS);
        length += exponent > 0 ? 1 + sign + exponent : 0;
    }
    take(lexer, length == whole ? TOKEN_INTEGER : TOKEN_FLOAT, length);
}

static void take_name(struct lexer *lexer)
{
    size_t length = 1;
    while (g_ascii_isalnum(lexer->next[length]) || lexer->next[length] == '_')
        length++;
    take(lexer, TOKEN_NAME, length);
}

static bool take_string(struct lexer *lexer, struct script_fault *fault)
{
    const size_t length = strcspn(lexer->next + 1, "\"\n");
    if (lexer->next[1 + length] != '"')
        return script_fail(fault, place_of(lexer), "syntax_error: the string does not end");
    take(lexer, TOKEN_STRING, length + 2);
    return true;
}

static bool take_symbol(struct lexer *lexer, struct script_fault *fault)
{
    const char first = lexer->next[0];
    const bool pair = first == 'p' || (strchr("=!<>", first) && lexer->next[1] == '=');
    if (!pair && !strchr("()[],:=<>+-*/%", first))
        return script_fail(fault, place_of(lexer), "syntax_error: unexpected character");
    if (strchr("p([", first))
        lexer->brackets++;
    else if (strchr(")]", first))
        lexer->brackets--;
    take(lexer, TOKEN_SYMBOL, pair ? 2 : 1);
    return true;
}

static bool take_next(struct lexer *lexer, struct script_fault *fault)
{
    const char first = lexer->next[0];
    if (first == '\n')
        take_newline(lexer);
    else if (g_ascii_isspace(first))
        lexer->next++;
    else if (first == '#' || first == '$') // a comment, or one of PolyScope's line labels
        lexer->next += strcspn(lexer->next, "\n");
    else if (g_ascii_isdigit(first) || (first == '.' && g_ascii_isdigit(lexer->next[1])))
        take_number(lexer);
    else if ((g_ascii_isalpha(first) || first == '_') && strncmp(lexer->next, "p[", 2) != 0)
        take_name(lexer);
    else
        return first == '"' ? take_string(lexer, fault) : take_symbol(lexer, fault);
    return true;
}

bool script_tokenize(GArray *tokens, GStringChunk *strings, const char *text,
                     struct script_fault *fault)
{
    struct lexer lexer = {tokens, strings, .next = text, .line_start = text, .line = 1};
    while (*lexer.next) {
        if (!take_next(&lexer, fault))
            return false;
    }
    end_statement(&lexer);
    take(&lexer, TOKEN_END, 0);
    return true;
}
