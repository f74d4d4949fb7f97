#include "parser.h"

#include <string.h>

enum { MAX_DEPTH = 200 };

bool parser_sees(const struct token *token, const char *symbol)
{
    return token->kind == TOKEN_SYMBOL && strcmp(token->text, symbol) == 0;
}

bool parser_accept(struct parser *parser, const char *symbol)
{
    if (!parser_sees(parser->token, symbol))
        return false;
    parser->token++;
    return true;
}

bool parser_unexpected(struct parser *parser)
{
    const struct token *token = parser->token;
    if (token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END)
        return script_fail(parser->fault, token->place, "syntax_error: unexpected end of the %s",
                           token->kind == TOKEN_END ? "program" : "line");
    return script_fail(parser->fault, token->place, "syntax_error: unexpected '%s'", token->text);
}

bool parser_expect(struct parser *parser, const char *symbol)
{
    return parser_accept(parser, symbol) || parser_unexpected(parser);
}

const char *parser_expect_kind(struct parser *parser, enum token_kind kind)
{
    if (parser->token->kind == kind)
        return parser->token++->text;
    parser_unexpected(parser);
    return nullptr;
}

bool parser_descend(struct parser *parser)
{
    return ++parser->depth <= MAX_DEPTH ||
           script_fail(parser->fault, parser->token->place, "syntax_error: nested too deeply");
}

size_t parser_emit(struct parser *parser, struct instruction instruction)
{
    if (instruction.place.line == 0)
        instruction.place = parser->token[-1].place;
    g_array_append_val(parser->function->code, instruction);
    return parser->function->code->len - 1;
}

void parser_emit_constant(struct parser *parser, struct script_value value)
{
    GArray *constants = parser->script->constants;
    parser_emit(parser, (struct instruction){OP_CONSTANT, constants->len, parser->token->place});
    g_array_append_val(constants, value);
}
