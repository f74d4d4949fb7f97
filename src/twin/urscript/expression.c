#include <math.h>

#include "parser.h"

// How tightly operators bind, loosest first.
enum level { LEVEL_OR, LEVEL_AND, LEVEL_NOT, LEVEL_COMPARE, LEVEL_ADD, LEVEL_MULTIPLY, LEVEL_SIGN };

static const struct {
    const char *symbol;
    enum level level;
} operators[] = {
    [SCRIPT_OR] = {"or", LEVEL_OR},
    [SCRIPT_XOR] = {"xor", LEVEL_OR},
    [SCRIPT_AND] = {"and", LEVEL_AND},
    [SCRIPT_EQUAL] = {"==", LEVEL_COMPARE},
    [SCRIPT_UNEQUAL] = {"!=", LEVEL_COMPARE},
    [SCRIPT_LESS] = {"<", LEVEL_COMPARE},
    [SCRIPT_LESS_OR_EQUAL] = {"<=", LEVEL_COMPARE},
    [SCRIPT_GREATER] = {">", LEVEL_COMPARE},
    [SCRIPT_GREATER_OR_EQUAL] = {">=", LEVEL_COMPARE},
    [SCRIPT_ADD] = {"+", LEVEL_ADD},
    [SCRIPT_SUBTRACT] = {"-", LEVEL_ADD},
    [SCRIPT_MULTIPLY] = {"*", LEVEL_MULTIPLY},
    [SCRIPT_DIVIDE] = {"/", LEVEL_MULTIPLY},
    [SCRIPT_REMAINDER] = {"%", LEVEL_MULTIPLY},
};

static bool parse_level(struct parser *parser, enum level level);

static bool parse_items(struct parser *parser, enum opcode opcode)
{
    size_t count = 0;
    for (; !parser_accept(parser, "]"); count++) {
        if ((count > 0 && !parser_expect(parser, ",")) || !parse_expression(parser))
            return false;
    }
    parser_emit(parser, (struct instruction){opcode, count});
    return true;
}

static bool parse_call(struct parser *parser, enum opcode opcode)
{
    struct instruction call = {opcode, .place = parser->token->place};
    struct script_argument arguments[SCRIPT_MAX_PARAMETERS];
    call.name = parser_expect_kind(parser, TOKEN_NAME);
    if (!call.name || !parser_expect(parser, "("))
        return false;
    for (; !parser_accept(parser, ")"); call.operand++) {
        if (call.operand == SCRIPT_MAX_PARAMETERS)
            return script_fail(parser->fault, call.place, "syntax_error: too many arguments");
        if (call.operand > 0 && !parser_expect(parser, ","))
            return false;
        const bool named = parser->token->kind == TOKEN_NAME && parser_sees(parser->token + 1, "=");
        arguments[call.operand] = (struct script_argument){named ? parser->token->text : nullptr};
        parser->token += named ? 2 : 0;
        if (!parse_expression(parser))
            return false;
    }
    call.first_argument = parser->script->arguments->len;
    g_array_append_vals(parser->script->arguments, arguments, (guint)call.operand);
    parser_emit(parser, call);
    return true;
}

static bool parse_literal(struct parser *parser)
{
    const struct token *token = parser->token;
    struct script_value value;
    if (token->kind == TOKEN_STRING) {
        value = (struct script_value){.kind = SCRIPT_STRING, .text = token->text};
    } else if (token->kind == TOKEN_INTEGER || token->kind == TOKEN_FLOAT) {
        const double number = g_ascii_strtod(token->text, nullptr);
        if (!isfinite(number))
            return parser_unexpected(parser);
        const bool whole = token->kind == TOKEN_INTEGER && number <= INT32_MAX;
        value = script_scalar(whole ? SCRIPT_INTEGER : SCRIPT_FLOAT, number);
    } else if (parser_sees(token, "True") || parser_sees(token, "False")) {
        value = script_scalar(SCRIPT_BOOLEAN, parser_sees(token, "True"));
    } else {
        return parser_unexpected(parser);
    }
    parser_emit_constant(parser, value);
    parser->token++;
    return true;
}

static bool parse_atom(struct parser *parser)
{
    if (parser_accept(parser, "("))
        return parse_expression(parser) && parser_expect(parser, ")");
    if (parser_accept(parser, "["))
        return parse_items(parser, OP_LIST);
    if (parser_accept(parser, "p["))
        return parse_items(parser, OP_POSE);
    if (parser_accept(parser, "run"))
        return parse_call(parser, OP_RUN);
    if (parser->token->kind != TOKEN_NAME)
        return parse_literal(parser);
    if (parser_sees(parser->token + 1, "("))
        return parse_call(parser, OP_CALL);
    const char *name = parser->token++->text;
    parser_emit(parser, (struct instruction){OP_LOAD, .name = name});
    return true;
}

// "-x" is "0 - x", and "not x" is "True xor x".
static bool parse_prefixed(struct parser *parser, struct script_value left,
                           enum script_operator operation, enum level level)
{
    parser_emit_constant(parser, left);
    if (!parse_level(parser, level))
        return false;
    parser_emit(parser, (struct instruction){OP_BINARY, operation});
    return true;
}

static bool parse_operand(struct parser *parser)
{
    if (parser_accept(parser, "not"))
        return parse_prefixed(parser, script_scalar(SCRIPT_BOOLEAN, true), SCRIPT_XOR, LEVEL_NOT);
    if (parser_accept(parser, "-"))
        return parse_prefixed(parser, script_scalar(SCRIPT_INTEGER, 0), SCRIPT_SUBTRACT,
                              LEVEL_SIGN);
    if (!parse_atom(parser))
        return false;
    while (parser_accept(parser, "[")) {
        if (!parse_expression(parser) || !parser_expect(parser, "]"))
            return false;
        parser_emit(parser, (struct instruction){OP_GET_ITEM});
    }
    return true;
}

static bool accept_operator(size_t *found, struct parser *parser, enum level level)
{
    for (*found = 0; *found < G_N_ELEMENTS(operators); ++*found) {
        if (operators[*found].level >= level && parser_accept(parser, operators[*found].symbol))
            return true;
    }
    return false;
}

// An expression whose operators all bind at least as tightly as `level`.
static bool parse_level(struct parser *parser, enum level level)
{
    if (!parser_descend(parser) || !parse_operand(parser))
        return false;
    size_t found;
    while (accept_operator(&found, parser, level)) {
        const struct script_place place = parser->token[-1].place;
        if (!parse_level(parser, operators[found].level + 1))
            return false;
        parser_emit(parser, (struct instruction){OP_BINARY, found, place});
    }
    parser->depth--;
    return true;
}

bool parse_expression(struct parser *parser)
{
    return parse_level(parser, LEVEL_OR);
}
