#include "reply.h"

#include <math.h>
#include <string.h>

// Keeps sums of squares, and the clocks, far from overflow.
static constexpr double largest_fitness = 1e100;
static constexpr double longest_s = 1e9;

// Python writes NaN and Infinity, which JSON lacks. They are read as null.
static json_t *load(const char *line, json_error_t *problem)
{
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL;
    json_t *json = json_loads(line, flags, problem);
    if (json)
        return json;
    g_autoptr(GString) mended = g_string_new(line);
    g_string_replace(mended, "-Infinity", "null", 0);
    g_string_replace(mended, "Infinity", "null", 0);
    g_string_replace(mended, "NaN", "null", 0);
    return json_loads(mended->str, flags, nullptr);
}

// Each of these returns what is wrong, or null.
static const char *read_seconds(struct reply *reply, const json_t *seconds)
{
    if (!seconds)
        return nullptr;
    if (!json_is_number(seconds) || json_number_value(seconds) < 0 ||
        json_number_value(seconds) > longest_s)
        return "\"seconds\" must be a number from 0 to 1e9";
    reply->seconds = json_number_value(seconds);
    return nullptr;
}

static const char *read_fitness(struct reply *reply, const json_t *fitness)
{
    if (!json_is_number(fitness) && !json_is_null(fitness))
        return "a trial that is ok needs a number as \"fitness\"";
    if (json_is_number(fitness) && fabs(json_number_value(fitness)) <= largest_fitness) {
        reply->fitness = json_number_value(fitness);
        return nullptr;
    }
    reply->outcome = REPLY_RIG_FAULT;
    g_strlcpy(reply->reason, "the fitness is not a finite number up to 1e100",
              sizeof reply->reason);
    return nullptr;
}

static const char *read_failure(struct reply *reply, const json_t *json)
{
    const char *blame = json_string_value(json_object_get(json, "blame"));
    if (blame && g_ascii_strcasecmp(blame, "design") == 0)
        reply->outcome = REPLY_DESIGN_FAILURE;
    else if (blame && g_ascii_strcasecmp(blame, "rig") == 0)
        reply->outcome = REPLY_RIG_FAULT;
    else
        return "a failure needs a \"blame\" of \"design\" or \"rig\"";
    const char *reason = json_string_value(json_object_get(json, "reason"));
    g_strlcpy(reply->reason, reason ? reason : "it gave no reason", sizeof reply->reason);
    const char *end = nullptr;
    g_utf8_validate(reply->reason, -1, &end); // the cut may have split a character
    reply->reason[end - reply->reason] = '\0';
    return nullptr;
}

static const char *read_reply(struct reply *reply, const json_t *json, int trial)
{
    const json_t *ok = json_object_get(json, "ok"), *echo = json_object_get(json, "trial");
    if (!json_is_boolean(ok))
        return "it must be an object with \"ok\" as true or false";
    if (trial && json_is_number(echo) && json_number_value(echo) != trial)
        return "\"trial\" is not the number that was asked for";
    const char *wrong = read_seconds(reply, json_object_get(json, "seconds"));
    if (wrong)
        return wrong;
    if (json_is_false(ok))
        return read_failure(reply, json);
    return trial ? read_fitness(reply, json_object_get(json, "fitness")) : nullptr;
}

static json_t *other_members(json_t *json)
{
    static const char *const known[] = {"ok", "trial", "seconds", "fitness", "blame", "reason"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        json_object_del(json, known[i]);
    return json_object_size(json) ? json_incref(json) : nullptr;
}

bool reply_parse(struct reply *reply, const char *line, int trial, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *reply = (struct reply){.fitness = NAN, .seconds = NAN};
    if (g_str_has_prefix(line, byte_order_mark))
        line += strlen(byte_order_mark);
    json_error_t problem;
    json_auto_t *json = load(line, &problem);
    if (!json)
        return error_set(error, ERROR_RETRY, "answered '%.200s', which is not JSON: %s", line,
                         problem.text);
    const char *wrong = read_reply(reply, json, trial);
    if (wrong)
        return error_set(error, ERROR_RETRY, "answered '%.200s', but %s", line, wrong);
    reply->details = other_members(json);
    return true;
}
