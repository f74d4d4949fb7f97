// Messages for people. A log is passed to whatever writes to it; null is a silent one.
#ifndef MOTHERLAB_BASE_LOG_H
#define MOTHERLAB_BASE_LOG_H

#include <stdarg.h>

enum log_level { LOG_LEVEL_ERROR, LOG_LEVEL_WARNING, LOG_LEVEL_INFO, LOG_LEVEL_DEBUG };

struct log {
    enum log_level most_detail;
    // Gets one line without its newline, possibly from several threads at once.
    void (*sink)(void *context, enum log_level level, const char *line);
    void *context;
};

struct log log_to_stderr(enum log_level most_detail);

// Formats one line, to g_free. Control characters become spaces, so text from a user or a device
// can neither forge a line nor steer a terminal.
[[gnu::format(printf, 1, 0)]]
char *log_format_line(const char *format, va_list arguments);

// Writes such a line.
[[gnu::format(printf, 3, 4)]]
void log_write(const struct log *log, enum log_level level, const char *format, ...);

#endif
