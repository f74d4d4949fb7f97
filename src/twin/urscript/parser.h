// A recursive-descent parser that emits instructions as it goes. Statements are in statement.c, and
// expressions in expression.c.
#ifndef MOTHERLAB_TWIN_URSCRIPT_PARSER_H
#define MOTHERLAB_TWIN_URSCRIPT_PARSER_H

#include "lexer.h"

struct parser {
    struct script *script;
    struct script_function *function; // being parsed
    struct parser_loop *loop;         // the innermost in that function, or null
    const struct token *token;        // the next
    int depth;
    struct script_fault *fault;
};

bool parser_sees(const struct token *token, const char *symbol);
bool parser_accept(struct parser *parser, const char *symbol);
bool parser_expect(struct parser *parser, const char *symbol);
// Returns the token's text, or null.
const char *parser_expect_kind(struct parser *parser, enum token_kind kind);
// Fails at the next token.
bool parser_unexpected(struct parser *parser);
// Goes one level deeper, unless that is too deep. The caller takes the level off `depth` again.
bool parser_descend(struct parser *parser);

// Gives it the place of the last token, unless it has one. Returns its address.
size_t parser_emit(struct parser *parser, struct instruction instruction);
void parser_emit_constant(struct parser *parser, struct script_value value);

bool parse_expression(struct parser *parser);

#endif
