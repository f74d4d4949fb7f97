#include "console.h"

#include <stdarg.h>
#include <stdlib.h>
#include <termios.h>

struct reading {
    FILE *in;
    char *line;
};

static void read_line(void *context)
{
    struct reading *reading = context;
    char *line = nullptr;
    size_t size = 0;
    if (getline(&line, &size, reading->in) >= 0)
        reading->line = g_ascii_strdown(g_strstrip(line), -1);
    free(line);
}

char *console_ask(struct console console, struct loop *loop, struct error *error,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *question = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // An Enter that was pressed twice, or during a move, must not approve a step that nobody read.
    // This does nothing to a pipe or a file.
    tcflush(fileno(console.in), TCIFLUSH);
    fprintf(console.out, "%s ", question);
    fflush(console.out);
    struct reading reading = {.in = console.in};
    loop_work(loop, read_line, &reading);
    if (!reading.line)
        error_set(error, ERROR_PERSON, "this step needs a person at the terminal");
    return reading.line;
}

bool console_confirm(struct console console, struct loop *loop, const char *step,
                     struct error *error)
{
    g_autofree char *answer = console_ask(console, loop, error, "%s. Go on? [Y/n]", step);
    if (!answer && console.harmless)
        return fputs("y\n", console.out) >= 0;
    return answer && (g_strv_contains((const char *const[]){"", "y", "yes", nullptr}, answer) ||
                      error_set(error, ERROR_PERSON, "stopped at your word; run `setup` again"));
}
