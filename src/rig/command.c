#include "motherlab/rig/command.h"

#include <math.h>

#include "process.h"
#include "reply.h"

// A program that breaks this often in a row is not started again.
enum { MOST_BREAKDOWNS = 5 };

// Without `rig.timeout`, an answer may take this many times its cost, and at least this long.
static constexpr double timeout_in_costs = 5;
static constexpr double least_timeout_s = 10;

struct command_rig {
    struct rig rig;
    const struct rig_options *options;
    char **argv, **environment;
    struct process *process;
    int breakdowns;
    bool holds_body;
    struct rig_values body;
    int build_number;
    const char *activity;
};

// With 15 digits where they are exact, so that the program reads 0.1 as the user wrote it.
static char *request_text(const json_t *request)
{
    char *text = json_dumps(request, JSON_REAL_PRECISION(15));
    json_auto_t *read_back = json_loads(text, 0, nullptr);
    if (json_equal(read_back, request))
        return text;
    free(text);
    return json_dumps(request, 0);
}

static bool exchange(struct command_rig *command, struct reply *reply, const json_t *request,
                     int trial, struct error *error)
{
    const struct rig_options *options = command->options;
    if (!command->process)
        command->process = process_start(command->rig.loop, command->argv, command->environment,
                                         options->command_folder, error);
    if (!command->process)
        return false;
    double cost_s = trial ? options->costs.trial_s : options->costs.build_s;
    double timeout_s = options->timeout_s > 0 ? options->timeout_s
                                              : fmax(timeout_in_costs * cost_s, least_timeout_s);
    char *text = request_text(request);
    g_autofree char *line = process_ask(command->process, text, timeout_s, options->stop, error);
    free(text);
    return line && reply_parse(reply, line, trial, error);
}

// Fails for any rig fault, whether the program reports it or is the cause. Frees the request.
static bool ask(struct command_rig *command, struct reply *reply, json_t *request, int trial,
                struct error *error)
{
    *reply = (struct reply){.fitness = NAN, .seconds = NAN};
    command->activity = trial ? "trial" : "building";
    bool answered = exchange(command, reply, request, trial, error);
    command->activity = "idle";
    json_decref(request);
    if (answered) {
        command->breakdowns = 0;
        return reply->outcome != REPLY_RIG_FAULT ||
               error_set(error, ERROR_RETRY, "%s", reply->reason);
    }
    g_clear_pointer(&command->process, process_end);
    if (error->kind == ERROR_RETRY && ++command->breakdowns == MOST_BREAKDOWNS)
        error->kind = ERROR_STOP;
    return error_set(error, error->kind, "the command rig '%s' %s", command->options->command[0],
                     error->text);
}

static void name_child(char child[RIG_NAME_SIZE], const struct command_rig *command)
{
    if (command->holds_body)
        g_snprintf(child, RIG_NAME_SIZE, "%d", command->build_number);
}

static struct rig_quote command_quote(struct rig *rig, const struct rig_values *morphology)
{
    const struct command_rig *command = (struct command_rig *)rig;
    if (command->holds_body && rig_values_equal(&command->body, morphology))
        return (struct rig_quote){RIG_IN_ARENA, 0, true};
    return (struct rig_quote){RIG_NEEDS_BUILD, command->options->costs.build_s, true};
}

static bool command_build(struct rig *rig, struct rig_build_result *result,
                          const struct rig_build *order, struct error *error)
{
    struct command_rig *command = (struct command_rig *)rig;
    json_t *request =
        json_pack("{s:s, s:o}", "op", "build", "morphology", rig_values_to_json(order->morphology));
    struct reply reply;
    bool answered = ask(command, &reply, request, 0, error);
    command->holds_body = answered && reply.outcome == REPLY_OK;
    command->body = *order->morphology;
    command->build_number = order->number;
    result->seconds = reply.seconds;
    result->design_failure = reply.outcome == REPLY_DESIGN_FAILURE;
    result->details = reply.details;
    g_strlcpy(result->reason, reply.reason, sizeof result->reason);
    name_child(result->child, command);
    return answered;
}

static bool command_trial(struct rig *rig, struct rig_trial_result *result,
                          const struct rig_trial *order, struct error *error)
{
    struct command_rig *command = (struct command_rig *)rig;
    json_t *request = json_pack("{s:s, s:i, s:o, s:o}", "op", "trial", "trial", order->number,
                                "morphology", rig_values_to_json(order->morphology), "control",
                                rig_values_to_json(order->control));
    struct reply reply;
    bool answered = ask(command, &reply, request, order->number, error);
    result->seconds = reply.seconds;
    result->fitness = reply.fitness;
    result->design_failure = reply.outcome == REPLY_DESIGN_FAILURE;
    result->details = reply.details;
    g_strlcpy(result->reason, reply.reason, sizeof result->reason);
    name_child(result->child, command);
    return answered;
}

static bool command_probe(struct rig *rig, json_t *findings, [[maybe_unused]] struct error *error)
{
    const struct command_rig *command = (struct command_rig *)rig;
    json_array_append_new(findings, json_sprintf("The program is %s.", command->argv[0]));
    return true;
}

static json_t *command_describe(struct rig *rig)
{
    const struct command_rig *command = (struct command_rig *)rig;
    json_t *description = json_object();
    json_object_set_new(description, "program", json_string(command->argv[0]));
    return description;
}

static json_t *command_status(struct rig *rig)
{
    const struct command_rig *command = (struct command_rig *)rig;
    return json_pack("{s:s}", "activity", command->activity);
}

static void command_close(struct rig *rig)
{
    struct command_rig *command = (struct command_rig *)rig;
    process_end(command->process);
    g_strfreev(command->argv);
    g_strfreev(command->environment);
    loop_free(rig->loop);
    g_free(command);
}

static const struct rig_methods command_methods = {
    .quote = command_quote,
    .build = command_build,
    .trial = command_trial,
    .close = command_close,
    .probe = command_probe,
    .describe = command_describe,
    .status = command_status,
};

// A bare name is looked for on the PATH, and then beside the campaign file.
static char *find_program(const char *name, const char *folder)
{
    char *program = strchr(name, '/') ? nullptr : g_find_program_in_path(name);
    g_autofree char *beside = g_canonicalize_filename(name, folder);
    return program ? program : g_find_program_in_path(beside);
}

struct rig *rig_command_open(const struct rig_options *options, struct error *error)
{
    char *program = find_program(options->command[0], options->command_folder);
    g_autofree char *beside = g_canonicalize_filename(options->command[0], options->command_folder);
    if (!program && g_file_test(beside, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_INPUT,
                  "%s is not executable; name its interpreter first, as in [python3, rig.py], or "
                  "use chmod +x",
                  beside);
        return nullptr;
    }
    if (!program) {
        error_set(error, ERROR_INPUT,
                  "there is no executable program '%s'; 'run' is a list of the program and each "
                  "argument, and no shell reads it",
                  options->command[0]);
        return nullptr;
    }
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, options->seed);
    struct command_rig *command = g_new(struct command_rig, 1);
    *command = (struct command_rig){
        .rig = {.methods = &command_methods, .loop = loop_new((struct loop_clock){})},
        .options = options,
        .argv = g_strdupv((char **)options->command),
        .environment = g_environ_setenv(g_get_environ(), "MOTHERLAB_SEED", seed, true),
        .holds_body = options->held != nullptr,
        .body = options->held ? *options->held : (struct rig_values){},
        .build_number = options->held_build,
        .activity = "idle",
    };
    g_free(command->argv[0]);
    command->argv[0] = program;
    return &command->rig;
}
