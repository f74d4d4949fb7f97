#include "command.h"

#include <glib.h>
#include <stdio.h>

struct option_value {
    gboolean flag;
    char **texts;
};

static size_t option_count(const struct command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

static const struct option_value *find_value(const struct arguments *arguments, const char *name)
{
    for (size_t i = 0; i < option_count(arguments->command); i++)
        if (g_str_equal(arguments->command->options[i].name, name))
            return &arguments->values[i];
    g_error("the command %s has no option %s", arguments->command->name, name);
}

bool arguments_flag(const struct arguments *arguments, const char *name)
{
    return find_value(arguments, name)->flag;
}

const char *const *arguments_list(const struct arguments *arguments, const char *name)
{
    static const char *const none[] = {nullptr};
    char **texts = find_value(arguments, name)->texts;
    return texts ? (const char *const *)texts : none;
}

const char *arguments_text(const struct arguments *arguments, const char *name)
{
    const char *last = nullptr;
    for (const char *const *text = arguments_list(arguments, name); *text; text++)
        last = *text;
    return last;
}

bool arguments_int(int *value, const struct arguments *arguments, const char *name, int low,
                   int high, struct error *error)
{
    const char *text = arguments_text(arguments, name);
    gint64 number = *value;
    if (text && !g_ascii_string_to_signed(text, 10, low, high, &number, nullptr))
        return error_set(error, ERROR_INPUT,
                         "--%s is '%s', but must be a whole number from %d to %d", name, text, low,
                         high);
    *value = (int)number;
    return true;
}

bool arguments_apply(struct document *document, const struct arguments *arguments,
                     struct error *error)
{
    for (const char *const *set = arguments_list(arguments, "set"); *set; set++)
        if (!document_set(document, *set, error))
            return false;
    return true;
}

struct document *arguments_document(const struct arguments *arguments, const char *path,
                                    struct error *error)
{
    struct document *document = document_load(path, error);
    if (document && !arguments_apply(document, arguments, error))
        g_clear_pointer(&document, document_free);
    return document;
}

char *command_usage(const struct command *command)
{
    GString *usage = g_string_new(command->name);
    if (command->operands && *command->operands)
        g_string_append_printf(usage, " %s", command->operands);
    for (size_t i = 0; i < option_count(command); i++)
        if (command->options[i].required)
            g_string_append_printf(usage, " --%s %s", command->options[i].name,
                                   command->options[i].value);
    return g_string_free(usage, false);
}

static void print_option(const struct command_option *option)
{
    g_autofree char *form = g_strjoin(" ", option->name, option->value, nullptr);
    printf("  --%-20s %s\n", form, option->help);
}

const struct command_option common_options[] = {
    {"quiet", nullptr, "Log only warnings and errors", false},
    {"verbose", nullptr, "Log every step", false},
    {"help", nullptr, "Show this help", false},
    {},
};
enum { COMMON_QUIET, COMMON_VERBOSE, COMMON_HELP, COMMON_COUNT };

static void print_help(const struct command *command)
{
    g_autofree char *usage = command_usage(command);
    printf("Usage: motherlab %s [OPTION...]\n\n%s\n\nOptions:\n", usage, command->summary);
    for (size_t i = 0; i < option_count(command); i++)
        print_option(&command->options[i]);
    for (size_t i = 0; i < COMMON_COUNT; i++)
        print_option(&common_options[i]);
}

// Takes the options out of `words`. The common ones' values follow the command's own.
static bool parse_options(struct option_value *values, char ***words, const struct command *command,
                          struct error *error)
{
    const size_t own = option_count(command);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, own + COMMON_COUNT + 1);
    for (size_t i = 0; i < own + COMMON_COUNT; i++) {
        const struct command_option *option =
            i < own ? &command->options[i] : &common_options[i - own];
        // As file names, values stay the bytes that were typed, whatever the locale.
        entries[i] = (GOptionEntry){
            .long_name = option->name,
            .short_name = i == own + COMMON_HELP ? 'h' : '\0',
            .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = option->value ? (void *)&values[i].texts : (void *)&values[i].flag};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) problem = nullptr;
    return g_option_context_parse_strv(context, words, &problem) ||
           error_set(error, ERROR_INPUT, "%s; see 'motherlab %s --help'", problem->message,
                     command->name);
}

static bool check_usage(const struct arguments *arguments, struct error *error)
{
    const struct command *command = arguments->command;
    g_autofree char *usage = command_usage(command);
    if (arguments->count > command->most)
        return error_set(error, ERROR_INPUT, "'%s' is one word too many; usage: motherlab %s",
                         arguments->operands[command->most], usage);
    if (arguments->count < command->least)
        return error_set(error, ERROR_INPUT, "usage: motherlab %s", usage);
    for (size_t i = 0; i < option_count(command); i++)
        if (command->options[i].required && !arguments->values[i].texts)
            return error_set(error, ERROR_INPUT, "--%s is missing; usage: motherlab %s",
                             command->options[i].name, usage);
    return true;
}

static bool run_parsed(const struct command *command, char **operands, struct option_value *values,
                       struct error *error)
{
    const struct option_value *common = values + option_count(command);
    if (common[COMMON_HELP].flag) {
        print_help(command);
        return true;
    }
    const struct log log = log_to_stderr(common[COMMON_VERBOSE].flag ? LOG_LEVEL_DEBUG
                                         : common[COMMON_QUIET].flag ? LOG_LEVEL_WARNING
                                                                     : LOG_LEVEL_INFO);
    if (operands[0] && g_str_equal(operands[0], "--"))
        operands++;
    const struct arguments arguments = {command, g_strv_length(operands), operands, &log, values};
    return check_usage(&arguments, error) && command->run(&arguments, error);
}

bool command_execute(const struct command *command, char **argv, struct error *error)
{
    const size_t count = option_count(command) + COMMON_COUNT;
    g_autofree struct option_value *values = g_new0(struct option_value, count);
    g_auto(GStrv) words = g_strdupv(argv);
    const bool ok = parse_options(values, &words, command, error) &&
                    run_parsed(command, words + 1, values, error);
    for (size_t i = 0; i < count; i++)
        g_strfreev(values[i].texts);
    return ok;
}
