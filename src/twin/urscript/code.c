#include "code.h"

static void function_free(void *pointer)
{
    struct script_function *function = pointer;
    g_ptr_array_unref(function->locals);
    g_array_unref(function->code);
    g_free(function);
}

struct script *script_new(void)
{
    struct script *script = g_new0(struct script, 1);
    script->strings = g_string_chunk_new(4096);
    script->functions = g_ptr_array_new_with_free_func(function_free);
    script->globals = g_hash_table_new(nullptr, nullptr);
    script->constants = g_array_new(false, false, sizeof(struct script_value));
    script->arguments = g_array_new(false, false, sizeof(struct script_argument));
    return script;
}

void script_free(struct script *script)
{
    if (!script)
        return;
    g_string_chunk_free(script->strings);
    g_ptr_array_unref(script->functions);
    g_hash_table_unref(script->globals);
    g_array_unref(script->constants);
    g_array_unref(script->arguments);
    g_free(script);
}

struct script_function *script_add_function(struct script *script, const char *name)
{
    struct script_function *function = g_new0(struct script_function, 1);
    function->name = name;
    function->locals = g_ptr_array_new();
    function->code = g_array_new(false, false, sizeof(struct instruction));
    g_ptr_array_add(script->functions, function);
    return function;
}

void script_add_global(struct script *script, const char *name)
{
    if (!g_hash_table_contains(script->globals, name))
        g_hash_table_insert(script->globals, (void *)name,
                            GUINT_TO_POINTER(g_hash_table_size(script->globals)));
}

size_t script_add_local(struct script_function *function, const char *name)
{
    guint slot;
    if (g_ptr_array_find(function->locals, name, &slot))
        return slot;
    g_ptr_array_add(function->locals, (void *)name);
    return function->locals->len - 1;
}

const char *script_name(const struct script *script)
{
    const struct script_function *program = script->functions->pdata[0];
    return program->name;
}

bool script_is_secondary(const struct script *script)
{
    return script->secondary;
}

bool script_fail(struct script_fault *fault, struct script_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    fault->place = place;
    return false;
}
