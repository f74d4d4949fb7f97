#include "parser.h"

struct parser_loop {
    size_t start;
    size_t exit; // a jump out of the loop, which every `break` goes through
};

static bool parse_block(struct parser *parser);

static size_t next_address(const struct parser *parser)
{
    return parser->function->code->len;
}

// Makes an earlier jump lead here.
static void land(struct parser *parser, size_t jump)
{
    g_array_index(parser->function->code, struct instruction, jump).operand = next_address(parser);
}

static bool parse_body(struct parser *parser)
{
    return parser_expect(parser, ":") && parser_expect_kind(parser, TOKEN_NEWLINE) &&
           parse_block(parser);
}

static bool parse_guarded_body(size_t *skip, struct parser *parser)
{
    if (!parse_expression(parser))
        return false;
    *skip = parser_emit(parser, (struct instruction){OP_JUMP_UNLESS});
    return parse_body(parser);
}

static bool parse_if(struct parser *parser)
{
    g_autoptr(GArray) exits = g_array_new(false, false, sizeof(size_t));
    do {
        size_t skip;
        if (!parse_guarded_body(&skip, parser))
            return false;
        const size_t exit = parser_emit(parser, (struct instruction){OP_JUMP});
        g_array_append_val(exits, exit);
        land(parser, skip);
    } while (parser_accept(parser, "elif"));
    if (parser_accept(parser, "else") && !parse_body(parser))
        return false;
    for (guint i = 0; i < exits->len; i++)
        land(parser, g_array_index(exits, size_t, i));
    return parser_expect(parser, "end");
}

static bool parse_while(struct parser *parser)
{
    struct parser_loop loop = {.start = next_address(parser) + 2};
    parser_emit(parser, (struct instruction){OP_JUMP, loop.start});
    loop.exit = parser_emit(parser, (struct instruction){OP_JUMP});

    struct parser_loop *outer = parser->loop;
    size_t skip;
    parser->loop = &loop;
    const bool parsed = parse_guarded_body(&skip, parser);
    parser->loop = outer;
    if (!parsed)
        return false;
    parser_emit(parser, (struct instruction){OP_JUMP, loop.start});
    land(parser, skip);
    land(parser, loop.exit);
    return parser_expect(parser, "end");
}

// A default is worked out at the start of the function, if the argument was left out.
static bool parse_parameter(struct parser *parser)
{
    struct script_function *function = parser->function;
    if (function->parameter_count == SCRIPT_MAX_PARAMETERS || function->is_thread ||
        g_ptr_array_find(function->locals, parser->token->text, nullptr))
        return parser_unexpected(parser);
    const char *name = parser_expect_kind(parser, TOKEN_NAME);
    if (!name)
        return false;
    function->parameter_count = script_add_local(function, name) + 1;
    if (!parser_accept(parser, "=")) {
        function->required_count = function->parameter_count;
        return true;
    }
    parser_emit(parser, (struct instruction){OP_GIVEN, .name = name});
    parser_emit(parser, (struct instruction){OP_JUMP_UNLESS, next_address(parser) + 2});
    const size_t skip = parser_emit(parser, (struct instruction){OP_JUMP});
    if (!parse_expression(parser))
        return false;
    parser_emit(parser, (struct instruction){OP_STORE, .name = name});
    land(parser, skip);
    return true;
}

static void emit_empty_return(struct parser *parser)
{
    parser_emit_constant(parser, script_scalar(SCRIPT_NONE, 0));
    parser_emit(parser, (struct instruction){OP_RETURN, .place = parser->token->place});
}

static bool parse_function(struct parser *outer, bool is_thread)
{
    const char *name = parser_expect_kind(outer, TOKEN_NAME);
    if (!name || !parser_expect(outer, "("))
        return false;
    struct parser parser = *outer;
    parser.function = script_add_function(parser.script, name);
    parser.function->is_thread = is_thread;
    parser.loop = nullptr;
    while (!parser_accept(&parser, ")")) {
        if ((parser.function->parameter_count > 0 && !parser_expect(&parser, ",")) ||
            !parse_parameter(&parser))
            return false;
    }
    if (!parse_body(&parser))
        return false;
    emit_empty_return(&parser);
    outer->token = parser.token;
    return parser_expect(outer, "end");
}

static bool parse_assignment(struct parser *parser)
{
    const bool first_level = parser->function == parser->script->functions->pdata[0];
    const bool local = parser_accept(parser, "local");
    const bool global = !local && parser_accept(parser, "global");
    struct instruction store = {OP_STORE, .place = parser->token->place, .global = global};
    store.name = parser_expect_kind(parser, TOKEN_NAME);
    if (!store.name)
        return false;
    const bool item = parser_accept(parser, "[");
    if (item) {
        parser_emit(parser,
                    (struct instruction){OP_LOAD, .place = store.place, .name = store.name});
        if (!parse_expression(parser) || !parser_expect(parser, "]"))
            return false;
    } else if (global || first_level) {
        script_add_global(parser->script, store.name);
    } else if (local) {
        script_add_local(parser->function, store.name);
    }
    if (!parser_expect(parser, "=") || !parse_expression(parser))
        return false;
    if (item)
        parser_emit(parser, (struct instruction){OP_SET_ITEM});
    parser_emit(parser, store);
    return true;
}

static bool parse_then(struct parser *parser, enum opcode opcode)
{
    if (!parse_expression(parser))
        return false;
    parser_emit(parser, (struct instruction){opcode});
    return true;
}

// The statements that are one word.
static bool accept_word(struct parser *parser)
{
    if (parser_accept(parser, "halt"))
        parser_emit(parser, (struct instruction){OP_HALT});
    else if (parser->loop && parser_accept(parser, "break"))
        parser_emit(parser, (struct instruction){OP_JUMP, parser->loop->exit});
    else if (parser->loop && parser_accept(parser, "continue"))
        parser_emit(parser, (struct instruction){OP_JUMP, parser->loop->start});
    else if (parser->token[1].kind == TOKEN_NEWLINE && parser_accept(parser, "return"))
        emit_empty_return(parser);
    else // threads only take turns where they wait, so every section is critical already
        return parser_accept(parser, "enter_critical") || parser_accept(parser, "exit_critical");
    return true;
}

static bool parse_statement(struct parser *parser)
{
    if (accept_word(parser))
        return true;
    if (parser_accept(parser, "if"))
        return parse_if(parser);
    if (parser_accept(parser, "while"))
        return parse_while(parser);
    if (parser_accept(parser, "def"))
        return parse_function(parser, false);
    if (parser_accept(parser, "thread"))
        return parse_function(parser, true);
    if (parser_accept(parser, "return"))
        return parse_then(parser, OP_RETURN);
    if (parser_accept(parser, "join"))
        return parse_then(parser, OP_JOIN);
    if (parser_accept(parser, "kill"))
        return parse_then(parser, OP_KILL);
    if (parser_sees(parser->token, "run") || parser_sees(parser->token + 1, "("))
        return parse_then(parser, OP_DISCARD);
    return parse_assignment(parser);
}

static bool parse_block(struct parser *parser)
{
    if (!parser_descend(parser))
        return false;
    while (parser->token->kind != TOKEN_END && !parser_sees(parser->token, "end") &&
           !parser_sees(parser->token, "elif") && !parser_sees(parser->token, "else")) {
        if (!parse_statement(parser) || !parser_expect_kind(parser, TOKEN_NEWLINE))
            return false;
    }
    parser->depth--;
    return true;
}

static bool parse_program(struct parser *parser)
{
    parser->script->secondary = parser_accept(parser, "sec");
    if (parser->script->secondary || parser_accept(parser, "def")) {
        if (!parse_function(parser, false) || !parser_expect_kind(parser, TOKEN_NEWLINE))
            return false;
    } else {
        parser->function = script_add_function(parser->script, "unnamed");
        if (!parse_block(parser))
            return false;
        emit_empty_return(parser);
    }
    return parser_expect_kind(parser, TOKEN_END) != nullptr;
}

struct script *script_parse(const char *text, size_t size, struct script_fault *fault)
{
    struct script *script = script_new();
    g_autofree char *terminated = g_strndup(text, size);
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(struct token));
    if (script_tokenize(tokens, script->strings, terminated, fault)) {
        struct parser parser = {script, .token = &g_array_index(tokens, struct token, 0),
                                .fault = fault};
        if (parse_program(&parser))
            return script;
    }
    script_free(script);
    return nullptr;
}
