// Gives each variable its slot, and each call its function and the order of its arguments.
#include <string.h>

#include "code.h"

struct linker {
    struct script *script;
    const struct script_builtin *builtins;
    struct script_fault *fault;
};

struct signature {
    const char *const *names;
    size_t count, required_count;
};

static bool not_found(const struct linker *linker, const struct instruction *instruction)
{
    return script_fail(linker->fault, instruction->place,
                       "compile_error_name_not_found:%s:", instruction->name);
}

static bool link_variable(const struct linker *linker, const struct script_function *function,
                          struct instruction *instruction)
{
    guint local;
    void *global;
    if (!instruction->global && g_ptr_array_find(function->locals, instruction->name, &local)) {
        instruction->operand = local;
        return true;
    }
    if (!g_hash_table_lookup_extended(linker->script->globals, instruction->name, nullptr, &global))
        return not_found(linker, instruction);
    instruction->global = true;
    instruction->operand = GPOINTER_TO_UINT(global);
    return true;
}

static size_t position_of(struct signature signature, const char *name)
{
    size_t position = 0;
    while (position < signature.count && strcmp(signature.names[position], name) != 0)
        position++;
    return position;
}

static bool link_arguments(const struct linker *linker, const struct instruction *call,
                           struct signature signature)
{
    bool given[SCRIPT_MAX_PARAMETERS] = {false};
    bool fits = true;
    for (size_t i = 0; fits && i < call->operand; i++) {
        struct script_argument *argument = &g_array_index(
            linker->script->arguments, struct script_argument, call->first_argument + i);
        argument->position = argument->name ? position_of(signature, argument->name) : i;
        fits = argument->position < signature.count && !given[argument->position];
        if (fits)
            given[argument->position] = true;
    }
    for (size_t i = 0; i < signature.required_count; i++)
        fits = fits && given[i];
    return fits ||
           script_fail(linker->fault, call->place, "compile_error_wrong_arguments:%s:", call->name);
}

static bool link_builtin(const struct linker *linker, struct instruction *call)
{
    const struct script_builtin *builtin = linker->builtins;
    while (builtin->name && strcmp(builtin->name, call->name) != 0)
        builtin++;
    if (!builtin->name || call->opcode == OP_RUN)
        return not_found(linker, call);
    call->builtin = builtin;
    g_auto(GStrv) names = g_strsplit(builtin->parameters, " ", 0);
    const struct signature signature = {(const char *const *)names, g_strv_length(names),
                                        strspn(builtin->kinds, G_CSET_a_2_z)};
    return link_arguments(linker, call, signature);
}

static bool link_call(const struct linker *linker, struct instruction *call)
{
    const GPtrArray *functions = linker->script->functions;
    for (guint i = 1; i < functions->len; i++) {
        const struct script_function *function = functions->pdata[i];
        if (function->name != call->name || function->is_thread != (call->opcode == OP_RUN))
            continue;
        call->function = function;
        const struct signature signature = {(const char *const *)function->locals->pdata,
                                            function->parameter_count, function->required_count};
        return link_arguments(linker, call, signature);
    }
    return link_builtin(linker, call);
}

static bool link_function(const struct linker *linker, struct script_function *function)
{
    struct instruction *code = &g_array_index(function->code, struct instruction, 0);
    // An assignment changes the global of that name if there is one, and is local otherwise.
    for (guint i = 0; i < function->code->len; i++) {
        if (code[i].opcode == OP_STORE &&
            !g_hash_table_contains(linker->script->globals, code[i].name))
            script_add_local(function, code[i].name);
    }
    for (guint i = 0; i < function->code->len; i++) {
        const bool call = code[i].opcode == OP_CALL || code[i].opcode == OP_RUN;
        if (code[i].name &&
            !(call ? link_call(linker, &code[i]) : link_variable(linker, function, &code[i])))
            return false;
    }
    return true;
}

bool script_link(struct script *script, const struct script_builtin *builtins,
                 struct script_fault *fault)
{
    const struct linker linker = {script, builtins, fault};
    for (guint i = 0; i < script->functions->len; i++) {
        if (!link_function(&linker, script->functions->pdata[i]))
            return false;
    }
    return true;
}
