#include "motherlab/rig/command.h"
#include "reply.h"
#include "support.h"

static const struct rig_values nothing = {};

struct shell_rig {
    const char *command[4];
    struct rig_options options;
    struct rig *rig;
    struct rig_trial_result result;
    struct error error;
};

static void open_shell(struct shell_rig *shell, const char *script, double timeout_s)
{
    *shell = (struct shell_rig){.command = {"sh", "-c", script}};
    shell->options = (struct rig_options){
        .command = shell->command, .command_folder = "/", .timeout_s = timeout_s, .seed = 42};
    shell->rig = rig_command_open(&shell->options, &shell->error);
    assert_ok(shell->rig, shell->error);
}

static bool try_once(struct shell_rig *shell, const struct rig_values *control)
{
    bool tried = rig_trial(shell->rig, &shell->result, &(struct rig_trial){7, &nothing, control},
                           &shell->error);
    json_decref(shell->result.details);
    return tried;
}

static void a_request_says_what_the_user_wrote(void **state)
{
    struct shell_rig shell;
    open_shell(&shell,
               "read -r line; [ \"$PWD $line\" = '/ {\"op\": \"trial\", \"trial\": 7, "
               "\"morphology\": {}, \"control\": {\"x\": 0.1, \"n\": 3, \"on\": true, "
               "\"say\": \"a\\\"b\"}}' ] && printf '\\n{\"ok\": true, \"fitness\": %s}\\r\\n' "
               "$MOTHERLAB_SEED",
               60);
    struct rig_values control = {
        4,
        {{"x", nullptr, 0.1}, {"n", nullptr, 3}, {"on", "true", .boolean = true}, {"say", "a\"b"}}};
    assert_ok(try_once(&shell, &control), shell.error);
    assert_near(shell.result.fitness, 42, 0);
    assert_between(shell.result.seconds, 0, 60);
    rig_close(shell.rig);
}

static void a_broken_program_is_a_rig_fault_with_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"exit 3", "exited with status 3"},
        {"read -r line; kill -TERM $$", "died of signal 15"},
        {"read -r line; echo ready", "answered 'ready', which is not JSON"},
        {"read -r line; printf '\\377\\n'", "not JSON"},
        {"read -r line; printf '{\"ok\": true, \"fitness\": 1}\\n{}\\n'", "more than one line"},
        {"read -r line; head -c 100000 /dev/zero", "more than 65536 bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct shell_rig shell;
        open_shell(&shell, cases[i][0], 60);
        for (int attempt = 1; attempt <= 5; attempt++) {
            assert_false(try_once(&shell, &nothing));
            assert_contains(shell.error.text, cases[i][1]);
            assert_int_equal(shell.error.kind, attempt < 5 ? ERROR_RETRY : ERROR_STOP);
        }
        rig_close(shell.rig);
    }
}

static void a_program_that_hangs_is_ended(void **state)
{
    struct shell_rig shell;
    open_shell(&shell, "sleep 1000", 0.05);
    assert_false(try_once(&shell, &nothing));
    assert_contains(shell.error.text, "no answer after 0.05 s");
    rig_close(shell.rig);
}

static void replies_are_results_faults_or_nonsense(void **state)
{
    struct reply reply;
    struct error error;
    assert_ok(reply_parse(&reply, "{\"ok\": true, \"fitness\": -2, \"seconds\": 36, \"t\": 1}", 1,
                          &error),
              error);
    assert_true(reply.outcome == REPLY_OK && reply.fitness == -2 && reply.seconds == 36);
    assert_int_equal(json_object_size(reply.details), 1);
    json_decref(reply.details);
    assert_ok(reply_parse(&reply, "{\"ok\": false, \"blame\": \"design\", \"reason\": \"fell\"}", 1,
                          &error),
              error);
    assert_true(reply.outcome == REPLY_DESIGN_FAILURE && g_str_equal(reply.reason, "fell"));
    assert_ok(reply_parse(&reply, "{\"ok\": true, \"fitness\": NaN, \"seconds\": 9}", 1, &error),
              error);
    assert_true(reply.outcome == REPLY_RIG_FAULT && reply.seconds == 9);

    static const char *const nonsense[] = {
        "[]",
        "{\"ok\": 1, \"fitness\": 1}",
        "{\"ok\": true}",
        "{\"ok\": true, \"fitness\": \"1\"}",
        "{\"ok\": true, \"fitness\": 1, \"fitness\": 2}",
        "{\"ok\": true, \"fitness\": 1, \"seconds\": -1}",
        "{\"ok\": true, \"fitness\": 1, \"trial\": 2}",
        "{\"ok\": false}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(nonsense); i++) {
        assert_false(reply_parse(&reply, nonsense[i], 1, &error));
        assert_contains(error.text, nonsense[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_says_what_the_user_wrote),
        cmocka_unit_test(a_broken_program_is_a_rig_fault_with_its_cause),
        cmocka_unit_test(a_program_that_hangs_is_ended),
        cmocka_unit_test(replies_are_results_faults_or_nonsense),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
