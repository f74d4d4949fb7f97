// The twin's URScript, run on a host that only records numbers and counts cycles.
#include "controller/state.h"
#include "fixture.h"
#include "program.h"

static const char *note(struct script_call *call)
{
    g_string_append_printf(call->host, "%.9g ", call->arguments[0].number);
    return nullptr;
}

static const char *wait_for(struct script_call *call)
{
    call->wait_cycles = (int64_t)call->arguments[0].number;
    return nullptr;
}

static const struct script_builtin builtins[] = {
    {"note", "value", "a", note},
    {"wait", "cycles", "i", wait_for},
    {},
};

// What the text notes, then the cycle in which it ends or where and why it fails.
static void expect(const char *text, bool single_floats, const char *expected)
{
    g_autoptr(GString) notes = g_string_new(nullptr);
    struct script_fault fault;
    enum machine_status status = MACHINE_FAILED;
    int64_t cycle = 0;
    struct script *script = script_parse(text, strlen(text), &fault);
    if (script && script_link(script, builtins, &fault)) {
        struct machine *machine = machine_new(g_steal_pointer(&script), notes, single_floats);
        while ((status = machine_run(machine, cycle, &fault)) == MACHINE_RUNNING)
            cycle = machine_next_cycle(machine);
        machine_free(machine);
    }
    script_free(script);
    if (status == MACHINE_ENDED)
        g_string_append_printf(notes, "end %d", (int)cycle);
    else
        g_string_append_printf(notes, "%u:%u %s", fault.place.line, fault.place.column, fault.text);
    assert_true(g_str_has_prefix(notes->str, expected) || (print_error("%s\n", notes->str), false));
}

static void expect_all(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect(cases[i][0], false, cases[i][1]);
}

static void expressions_and_statements([[maybe_unused]] void **state)
{
    static const char *const cases[][2] = {
        {"note(1 + 2 * 3 - -4)\nnote(10 - 3 - 2)\nnote(7 % 4 + .5e1)", "11 5 8 end 0"},
        {"note(not 1 > 2 and True)\nnote(True or True and False)\nnote(True xor True)",
         "1 1 0 end"},
        {"a = [1,\n 2.5]  # comment\na[0] = 4\nnote(a[0] + a[1])\nnote(p[1,2,3,4,5,6][5])",
         "6.5 6 end"},
        {"note(\"a#\" == \"a#\")\nnote([1, 2] != [1, 3])", "1 1 end"},
        {"i = 0\nwhile True:\n i = i + 1\n if i == 2:\n  continue\n elif i > 3:\n  break\n else:\n "
         " note(i)\n end\nend",
         "1 3 end"},
        {"def main():\n def f(a, b=2):\n  return a - b\n end\n note(f(5))\n note(f(b=1, "
         "a=9))\nend\n",
         "3 8 end"},
        {"x = False or\n  True\nnote(x)", "1 end"},
        {"note(1)\nhalt\nnote(2)", "1 end"},
    };
    expect_all(cases, G_N_ELEMENTS(cases));
    expect("note(0.1)\nnote(16777217)", true, "0.100000001 16777217 end");
}

static void scopes([[maybe_unused]] void **state)
{
    expect("def main():\n shared = 1\n kept = 1\n"
           " def f():\n  shared = 2\n  local kept = 2\n  global made = 3\n  own = 4\n end\n"
           " f()\n note(shared)\n note(kept)\n note(made)\nend\n",
           false, "2 1 3 end");
    expect("def main():\n def f():\n  own = 4\n end\n note(own)\nend\n", false,
           "5:7 compile_error_name_not_found:own:");
}

static void threads([[maybe_unused]] void **state)
{
    static const char *const cases[][2] = {
        {"thread t():\n note(1)\n wait(5)\n note(2)\nend\nh = run t()\nnote(0)\njoin h\nnote(3)",
         "0 1 2 3 end 5"},
        {"thread child():\n while True:\n  note(7)\n  wait(2)\n end\nend\n"
         "thread parent():\n c = run child()\n wait(100)\nend\n"
         "h = run parent()\nwait(3)\nkill h\nwait(1000)",
         "7 7 end 1003"},
        {"thread t():\n wait(9)\n note(1)\nend\nrun t()\nwait(2)", "end 2"},
    };
    expect_all(cases, G_N_ELEMENTS(cases));
}

static void mistakes_are_reported_with_their_place([[maybe_unused]] void **state)
{
    static const char *const cases[][2] = {
        {"note(1)\nif False:\n txtmsg(1)\nend", "3:2 compile_error_name_not_found:txtmsg:"},
        {"note(1, 2)", "1:1 compile_error_wrong_arguments"},
        {"wait(time=1)", "1:1 compile_error_wrong_arguments"},
        {"if True:\n note(1)", "2:9 syntax_error: unexpected end of the program"},
        {"x =\n", "1:4 syntax_error: unexpected end of the line"},
        {"break", "1:1 syntax_error"},
        {"if 1:\nend", "1:4 type_error"},
        {"x = 1\nx = True", "2:1 type_error"},
        {"x = [1]\nnote(x[1])", "2:9 index out of range"},
        {"note(2147483647 + 1)", "1:17 integer overflow"},
        {"wait(1.5)", "1:1 type_error"},
        {"x = 0\ndef f():\n f()\nend\nf()", "3:2 the calls or expressions are nested too deeply"},
    };
    expect_all(cases, G_N_ELEMENTS(cases));
    expect("while True:\nend", false, "1:");
    g_autofree char *brackets = g_strnfill(100000, '(');
    g_autofree char *deep = g_strconcat("x = ", brackets, nullptr);
    expect(deep, false, "1:204 syntax_error: nested too deeply");
}

static void our_program_is_laid_out_as_the_controller_needs([[maybe_unused]] void **state)
{
    struct arm_settings settings;
    struct document *document = arm_settings_of(&settings, "");
    g_autofree char *text = program_text(&settings, 24, 1);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    const size_t count = g_strv_length(lines);
    assert_string_equal(lines[0], "def motherlab():");
    for (size_t i = 1; i < count - 2; i++)
        assert_true(lines[i][0] == ' ' && *g_strstrip(lines[i]) && !strpbrk(lines[i], "#{"));
    assert_true(g_str_has_suffix(text, "\nend\n"));
    document_free(document);
}

static void functions_of_later_software_do_not_compile([[maybe_unused]] void **state)
{
    const char *const later[] = {"get_inverse_kin_has_solution",
                                 "set_target_payload",
                                 "get_forward_kin",
                                 "get_steptime",
                                 "zero_ftsensor",
                                 "tool_contact"};
    for (size_t i = 0; i < G_N_ELEMENTS(later); i++) {
        struct script_fault fault;
        g_autofree char *text = g_strconcat(later[i], "()\n", nullptr);
        struct script *script = script_parse(text, strlen(text), &fault);
        assert_false(script_link(script, controller_builtins, &fault));
        assert_contains(fault.text, "compile_error_name_not_found");
        script_free(script);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_and_statements),
        cmocka_unit_test(scopes),
        cmocka_unit_test(threads),
        cmocka_unit_test(mistakes_are_reported_with_their_place),
        cmocka_unit_test(our_program_is_laid_out_as_the_controller_needs),
        cmocka_unit_test(functions_of_later_software_do_not_compile),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
