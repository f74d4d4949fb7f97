// What every test program includes. Tests run from the project's root.
#ifndef MOTHERLAB_TESTS_SUPPORT_H
#define MOTHERLAB_TESTS_SUPPORT_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on
#include <glib.h>
#include <math.h>
#include <string.h>

#include "motherlab/base/document.h"
#include "motherlab/base/error.h"

#define assert_near(value, expected, tolerance)                                                    \
    check_between((value), (expected) - (tolerance), (expected) + (tolerance), #value, __FILE__,   \
                  __LINE__)
#define assert_between(value, low, high)                                                           \
    check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
// Fails with the error's text unless the call gave true or a pointer.
#define assert_ok(call, error) ((call) ? (void)0 : fail_with(&(error), __FILE__, __LINE__))

void check_between(double value, double low, double high, const char *name, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);
[[noreturn]] void fail_with(const struct error *error, const char *file, int line);

// The path of a file under $MOTHERLAB_REFERENCE_DATA, to g_free. Without that variable the calling
// test is skipped, so call it before allocating anything.
char *reference_path(const char *relative);

// A new empty folder in memory. scratch_remove deletes it with its contents and frees the name.
char *scratch_new(void);
void scratch_remove(char *folder);

// Parses YAML that must be well formed, as the file "test.yaml".
struct document *document_of(const char *text);

#endif
