#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>

#include "command.h"
#include "motherlab/base/numerics.h"

enum exit_status { STATUS_DONE, STATUS_FAILED, STATUS_BAD_INPUT, STATUS_PERSON_NEEDED };

static void print_help(FILE *file)
{
    fputs("Usage: motherlab COMMAND [ARGUMENT...]\n\n"
          "Builds, tests and optimizes child robots, in a lab or in its simulated twin.\n\n"
          "Commands:\n",
          file);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(file, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'motherlab COMMAND --help' tells more, and 'motherlab --version' gives the version.\n",
          file);
}

static bool refuse_command(const char *name, struct error *error)
{
    static const char *const names[] = {
#define COMMAND(command) #command,
#include "commands.def"
#undef COMMAND
        nullptr};
    return node_unknown(&(struct node){.source = "motherlab", .text = name}, "command", names,
                        error);
}

static bool dispatch(char **argv, struct error *error)
{
    const char *name = argv[0];
    if (g_str_equal(name, "--version")) {
        puts("motherlab " MOTHERLAB_VERSION);
        return true;
    }
    if (g_str_equal(name, "help") && argv[1] && !g_str_equal(argv[1], name))
        return dispatch((char *[]){argv[1], (char[]){"--help"}, nullptr}, error);
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help")) {
        print_help(stdout);
        return true;
    }
    for (const struct command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return command_execute(*command, argv, error);
    return refuse_command(name, error);
}

// A reader that has seen enough, such as `head`, is no failure; a full disk is.
static bool flush_results(struct error *error)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return true;
    return error_set(error, ERROR_STOP, "cannot write the output: %s", g_strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    signal(SIGPIPE, SIG_IGN);
    numerics_prepare();

    struct error error = {};
    if (dispatch(argv + 1, &error) && flush_results(&error))
        return STATUS_DONE;
    fprintf(stderr, "%s\n", error.text);
    if (error.kind == ERROR_INPUT)
        return STATUS_BAD_INPUT;
    return error.kind == ERROR_PERSON ? STATUS_PERSON_NEEDED : STATUS_FAILED;
}
