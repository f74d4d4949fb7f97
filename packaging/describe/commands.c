// The manual page and the shell completion, from the table of commands.
#include <glib.h>
#include <stdio.h>

#include "command.h"
#include "describe.h"

static void print_roff(const char *format, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_replace(escaped, "~", "\\(ti", 0);
    printf("%s\\&%s\n", format, escaped->str);
}

static void print_options(const struct command_option *options)
{
    for (const struct command_option *option = options; option && option->name; option++) {
        g_autofree char *name = g_strconcat("--", option->name, nullptr);
        g_autofree char *form = g_strjoin(" ", name, option->value, nullptr);
        print_roff(".TP\n.B ", form);
        print_roff("", option->help);
    }
}

void describe_manual(void)
{
    puts(".TH MOTHERLAB 1 \"\" \"motherlab " MOTHERLAB_VERSION "\" \"User Commands\"\n"
         ".SH NAME\nmotherlab \\- build, test and optimize child robots\n"
         ".SH SYNOPSIS\n.B motherlab\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
         ".SH DESCRIPTION\n"
         "A robot arm glues two servo cubes into a child robot, cameras measure how it walks,\n"
         "and a Bayesian optimizer picks the next body and gait.\n"
         "A simulated twin can stand in for the lab.\n"
         "Results go to standard output, progress and logs to standard error.\n"
         ".SH COMMANDS");
    for (const struct command *const *command = commands; *command; command++) {
        g_autofree char *usage = command_usage(*command);
        print_roff(".SS ", usage);
        print_roff("", (*command)->summary);
        print_options((*command)->options);
    }
    puts(".SH OPTIONS OF EVERY COMMAND");
    print_options(common_options);
    puts(
        ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nFailed, or stopped by a signal.\n"
        ".TP\n2\nBad usage or a bad file.\n.TP\n3\nStopped because a person is needed.\n"
        ".SH FILES\n.TP\n.I /usr/share/doc/motherlab\nThe manual; begin with README.md.\n"
        ".TP\n.I /usr/share/motherlab\nExample files, JSON Schemas and the firmware of the cubes.\n"
        ".TP\n.IR /etc/motherlab \", \" /var/lib/motherlab\n"
        "The lab files and the records of the service.");
}

static void print_option_words(const struct command_option *options)
{
    for (const struct command_option *option = options; option && option->name; option++)
        printf(" --%s", option->name);
}

void describe_completion(void)
{
    fputs("# Bash completion for motherlab. Whatever is not a command or an option is a file.\n"
          "_motherlab() {\n    local words=''\n    if ((COMP_CWORD == 1)); then\n        words='",
          stdout);
    for (const struct command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("--help --version'\n    elif [[ $2 == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (const struct command *const *command = commands; *command; command++) {
        printf("        %s) words='", (*command)->name);
        print_option_words((*command)->options);
        print_option_words(common_options);
        puts("' ;;");
    }
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _motherlab motherlab");
}
