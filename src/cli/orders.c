// The commands that steer the daemon: pause, resume, stop and answer.
#include <glib.h>
#include <stdint.h>
#include <stdio.h>

#include "state.h"

static bool give(const struct arguments *arguments, const char *path, json_t *body,
                 const char *receipt, struct error *error)
{
    json_auto_t *status = state_call(arguments, path, body, error);
    if (!status)
        return false;
    puts(receipt);
    if (json_is_true(json_object_get(status, "paused")))
        puts("Nothing goes on or starts until 'motherlab resume'.");
    return true;
}

// To the campaign that the operand names, or else to the running one.
static bool give_to_campaign(const struct arguments *arguments, const char *receipt,
                             struct error *error)
{
    const char *id = arguments->operands[0], *order = arguments->command->name;
    if (id && !g_ascii_string_to_unsigned(id, 10, 1, 999999999, nullptr, nullptr))
        return error_set(error, ERROR_INPUT,
                         "'%s' is not a campaign's number in the daemon's queue; see the status. A "
                         "campaign that 'motherlab run' began is resumed by that same command",
                         id);
    g_autofree char *path =
        id ? g_strdup_printf("/api/campaigns/%s/%s", id, order) : g_strdup_printf("/api/%s", order);
    return give(arguments, path, json_object(), receipt, error);
}

static bool order_pause(const struct arguments *arguments, struct error *error)
{
    return give(arguments, "/api/pause", json_object(), "Pausing after the step under way.", error);
}

static bool order_resume(const struct arguments *arguments, struct error *error)
{
    return give_to_campaign(arguments, "Resuming.", error);
}

static bool order_stop(const struct arguments *arguments, struct error *error)
{
    return give_to_campaign(arguments, "Stopping; 'motherlab resume ID' would take it up again.",
                            error);
}

static bool order_answer(const struct arguments *arguments, struct error *error)
{
    g_autofree char *words = g_strjoinv(" ", arguments->operands);
    g_autofree char *note = g_utf8_make_valid(*words ? words : "done", -1);
    return give(arguments, "/api/answer", json_pack("{s:s}", "text", note),
                "Answered. The arm may move now.", error);
}

static const struct command_option options[] = {OPTION_STATE, {}};

const struct command pause_command = {
    "pause", "", 0, 0, "Park the daemon's rig and hold its queue", options, order_pause};
const struct command resume_command = {
    "resume", "[ID]",      0, 1, "Go on after a pause, or queue a stopped campaign again",
    options,  order_resume};
const struct command stop_command = {
    "stop", "[ID]", 0, 1, "Stop the running campaign, or a queued one", options, order_stop};
const struct command answer_command = {
    "answer", "[NOTE...]", 0, SIZE_MAX, "Tell the daemon that its request has been dealt with",
    options,  order_answer};
