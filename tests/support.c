#include "support.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "motherlab/base/numerics.h"

// Every test program starts as the real one does.
[[gnu::constructor]]
static void prepare(void)
{
    signal(SIGPIPE, SIG_IGN);
    numerics_prepare();
}

void check_between(double value, double low, double high, const char *name, const char *file,
                   int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s is %.17g, not between %.17g and %.17g\n", name, value, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

void fail_with(const struct error *error, const char *file, int line)
{
    print_error("%s\n", error->text);
    _fail(file, line);
    abort();
}

char *reference_path(const char *relative)
{
    const char *folder = getenv("MOTHERLAB_REFERENCE_DATA");
    if (!folder || !*folder)
        skip();
    return g_build_filename(folder, relative, nullptr);
}

char *scratch_new(void)
{
    char *folder = g_strdup("/dev/shm/motherlab-test-XXXXXX");
    assert_non_null(g_mkdtemp(folder));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

void scratch_remove(char *folder)
{
    assert_int_equal(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    g_free(folder);
}

struct document *document_of(const char *text)
{
    struct error error = {};
    struct document *document = document_parse("test.yaml", ".", text, strlen(text), &error);
    assert_ok(document, error);
    return document;
}
