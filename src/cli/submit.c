#include <glib.h>
#include <stdio.h>

#include "file_kind.h"
#include "state.h"

// The daemon may be unable to read the file, so it is sent the bytes, whatever their encoding.
static json_t *read_submission(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments->operands[0];
    struct document *document = file_kind_load(FILE_CAMPAIGN, arguments, path, error);
    if (!document)
        return nullptr;
    size_t size = 0;
    const char *bytes = document_bytes(document, &size);
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);
    json_t *submission = json_pack("{s:s, s:s, s:s, s:[]}", "base64", encoded, "file", path,
                                   "folder", document_folder(document), "set");
    for (const char *const *set = arguments_list(arguments, "set"); *set; set++)
        json_array_append_new(json_object_get(submission, "set"), json_string(*set));
    if (!submission)
        error_set(error, ERROR_INPUT, "%s: the file's path must be UTF-8 text", path);
    document_free(document);
    return submission;
}

static bool submit(const struct arguments *arguments, struct error *error)
{
    json_t *submission = read_submission(arguments, error);
    json_auto_t *receipt =
        submission ? state_call(arguments, "/api/campaigns", submission, error) : nullptr;
    if (!receipt)
        return false;
    printf("Queued as campaign %d, to be recorded in %s\n",
           (int)json_integer_value(json_object_get(receipt, "id")),
           json_string_value(json_object_get(receipt, "folder")));
    if (json_is_true(json_object_get(receipt, "paused")))
        log_write(arguments->log, LOG_LEVEL_WARNING,
                  "the queue is paused; nothing starts until 'motherlab resume'");
    return true;
}

static const struct command_option options[] = {OPTION_STATE, OPTION_SET, {}};

const struct command submit_command = {
    "submit", "CAMPAIGN.yaml", 1, 1, "Add a campaign to the daemon's queue", options, submit};
