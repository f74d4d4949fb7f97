#include <stdlib.h>

#include "csv.h"
#include "support.h"

static void assert_written(const char *text, const char *expected)
{
    char *written = nullptr;
    size_t size = 0;
    struct csv csv = {.file = open_memstream(&written, &size)};
    csv_text(&csv, text);
    assert_int_equal(fclose(csv.file), 0);
    assert_string_equal(written, expected);
    free(written);
}

static void no_text_becomes_a_formula(void **state)
{
    for (const char *sign = "=+-@"; *sign; sign++) {
        for (int spaces = 0; spaces < 2; spaces++) {
            g_autofree char *text = g_strdup_printf("%*s%cSUM(A1)", spaces, "", *sign);
            g_autofree char *marked = g_strconcat("'", text, nullptr);
            assert_written(text, marked);
        }
    }
    assert_written("\t=1+\"a\"", "\"'\t=1+\"\"a\"\"\"");
}

static void numbers_and_plain_text_are_left_alone(void **state)
{
    static const char *const texts[] = {"-1.5", "+2e3", "-", "a=b", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_written(texts[i], texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_becomes_a_formula),
        cmocka_unit_test(numbers_and_plain_text_are_left_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
