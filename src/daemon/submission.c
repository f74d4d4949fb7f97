#include "submission.h"

static bool apply_assignments(struct document *document, const json_t *list, struct error *error)
{
    if (list && !json_is_array(list))
        return error_set(error, ERROR_INPUT, "\"set\" must be a list of strings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *assignment = json_string_value(json_array_get(list, i));
        if (!document_set(document, assignment ? assignment : "", error))
            return false;
    }
    return true;
}

bool submission_load(struct submission *submission, json_t *json, struct error *error)
{
    *submission = (struct submission){};
    const char *text = nullptr, *encoded = nullptr, *file = "campaign", *folder = "/";
    size_t size = 0;
    json_t *assignments = nullptr;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, JSON_STRICT, "{s?s%, s?s, s?s, s?s, s?o}", "text", &text,
                       &size, "base64", &encoded, "file", &file, "folder", &folder, "set",
                       &assignments) != 0 ||
        !text == !encoded)
        return error_set(error, ERROR_INPUT,
                         "a submission is {\"text\": YAML} or {\"base64\": BYTES}. %s",
                         problem.text);
    g_autofree char *decoded = encoded ? (char *)g_base64_decode(encoded, &size) : nullptr;
    submission->document = document_parse(file, folder, text ? text : decoded, size, error);
    if (!submission->document || !apply_assignments(submission->document, assignments, error))
        return false;
    submission->campaign = campaign_load(submission->document, error);
    return submission->campaign &&
           alert_settings_read(&submission->alerts, submission->document, error);
}

void submission_clear(struct submission *submission)
{
    g_clear_pointer(&submission->campaign, campaign_free);
    g_clear_pointer(&submission->document, document_free);
}

bool submission_check_confined(const struct submission *submission, const char *labs,
                               struct error *error)
{
    if (!campaign_check_confined(submission->campaign, error))
        return false;
    const char *lab = campaign_lab_path(submission->campaign);
    if (!lab)
        return true;
    // The path is already free of "..". Comparing names alone tells nothing of what exists outside.
    g_autofree char *folder = g_path_get_dirname(lab);
    if (labs && g_str_equal(folder, labs) &&
        (g_str_has_suffix(lab, ".yaml") || g_str_has_suffix(lab, ".yml")))
        return true;
    return node_error(node_find(document_root(submission->document), "rig"), error, "%s",
                      labs ? "over HTTP, 'rig.file' must be the name of a lab file in the folder "
                             "that the daemon's --labs gives"
                           : "no lab can be named over HTTP; start the daemon with --labs DIR, or "
                             "use 'motherlab submit'");
}
