#include "motherlab/base/error.h"

#include <glib.h>
#include <stdarg.h>

bool error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    // Formatted apart, as an argument may be the error's present text.
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    // Errors end up in JSON and records, which take only UTF-8: mend stray bytes and a cut.
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_strlcpy(error->text, valid, sizeof error->text);
    const char *end = nullptr;
    g_utf8_validate(error->text, -1, &end);
    error->text[end - error->text] = '\0';
    error->kind = kind;
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *context = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, error->kind, "%s: %s", context, error->text);
}
