// The JSON Schemas and the reference of every key, from the tables that read the files.
#include <stdio.h>
#include <string.h>

#include "describe.h"
#include "motherlab/base/units.h"
#include "motherlab/campaign/study.h"
#include "motherlab/daemon/alerts.h"
#include "motherlab/evolve/experiment.h"
#include "motherlab/lab/settings.h"
#include "motherlab/twin/settings.h"

static const char configuration_introduction[] = {
#embed "introduction.md" suffix(, 0)
};

static const struct file_kind {
    const char *name, *title;
    const struct setting *settings;
    // A section that a folder further up reads, so the file's own table cannot describe it.
    const char *section;
    const struct setting *section_settings;
} kinds[] = {
    {"campaign", "A campaign file", campaign_settings, "alerts", alert_settings},
    {"lab", "A lab file", lab_settings_table, "twin", twin_settings_table},
    {"study", "A study file", study_settings, nullptr, nullptr},
    {"experiment", "An evolution experiment", experiment_settings, nullptr, nullptr},
};

static json_t *schema_of(const struct file_kind *kind)
{
    json_t *schema = json_pack("{s:s, s:s}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", kind->title);
    json_object_update_new(schema, settings_schema(kind->settings));
    if (kind->section)
        json_object_update_new(
            json_object_get(json_object_get(schema, "properties"), kind->section),
            settings_schema(kind->section_settings));
    return schema;
}

bool describe_schema(const char *kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *name = g_strconcat(kinds[i].name, ".schema.json", nullptr);
        if (g_str_equal(name, kind)) {
            json_auto_t *schema = schema_of(&kinds[i]);
            return json_dumpf(schema, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(10)) == 0;
        }
    }
    return false;
}

static const char *text_of(const json_t *schema, const char *key)
{
    return json_string_value(json_object_get(schema, key));
}

// In the unit that makes it shortest: "24h" reads better than "86400s".
static void print_limit(double limit, const char *unit)
{
    static const char *const others[] = {"h", "min", "ms", "mm", "deg", "deg/s", "mm/s"};
    g_autofree char *best = g_strdup_printf("%.9g%s", limit, unit && limit != 0 ? unit : "");
    for (size_t i = 0; unit && i < G_N_ELEMENTS(others); i++) {
        double factor = 0;
        if (!unit_factor(&factor, unit, others[i]))
            continue;
        g_autofree char *text = g_strdup_printf("%.9g%s", limit * factor, others[i]);
        if (strlen(text) < strlen(best)) {
            g_free(best);
            best = g_steal_pointer(&text);
        }
    }
    fputs(best, stdout);
}

static void print_number(const json_t *schema)
{
    const double no_real_limit = 1e15;
    const char *unit = text_of(schema, "x-unit");
    const json_t *low = json_object_get(schema, unit ? "x-minimum" : "minimum");
    const json_t *high = json_object_get(schema, unit ? "x-maximum" : "maximum");
    if (!low || json_number_value(low) < -no_real_limit) {
        fputs(unit ? unit : "number", stdout);
        return;
    }
    print_limit(json_number_value(low), unit);
    const bool open = json_number_value(high) > no_real_limit;
    fputs(open ? " or more" : " to ", stdout);
    if (!open)
        print_limit(json_number_value(high), unit);
}

static void print_values(const json_t *schema)
{
    const json_t *choices = json_object_get(schema, "enum"),
                 *type = json_object_get(schema, "type");
    const char *name = json_string_value(json_is_array(type) ? json_array_get(type, 0) : type);
    for (size_t i = 0; i < json_array_size(choices); i++)
        printf("%s`%s`", i ? ", " : "", json_string_value(json_array_get(choices, i)));
    if (!name)
        return;
    if (g_str_equal(name, "array")) {
        const json_int_t count = json_integer_value(json_object_get(schema, "minItems"));
        if (count)
            printf("%d × ", (int)count);
        else
            fputs("list of ", stdout);
        const json_t *item = json_object_get(schema, "items");
        if (json_object_size(item) == 0)
            fputs("entries", stdout);
        print_values(item);
    } else if (g_str_equal(name, "integer") || g_str_equal(name, "number") ||
               text_of(schema, "x-unit")) {
        print_number(schema);
    } else {
        fputs(g_str_equal(name, "boolean")  ? "`true`, `false`"
              : g_str_equal(name, "string") ? "text"
                                            : "keys below",
              stdout);
    }
}

static bool is_required(const json_t *section, const char *key)
{
    const json_t *required = json_object_get(section, "required");
    for (size_t i = 0; i < json_array_size(required); i++)
        if (g_str_equal(json_string_value(json_array_get(required, i)), key))
            return true;
    return false;
}

static void print_rows(const json_t *section, const char *prefix)
{
    const char *key = nullptr;
    json_t *schema = nullptr;
    json_object_foreach(json_object_get(section, "properties"), key, schema)
    {
        const char *fallback = text_of(schema, "x-default"), *help = text_of(schema, "description");
        printf("| `%s%s` | ", prefix, key);
        print_values(schema);
        if (fallback)
            printf(" | `%s`", fallback);
        else
            printf(" | %s", is_required(section, key) ? "required" : "");
        printf(" | %s |\n", help ? help : "");
        const json_t *item = json_object_get(schema, "items");
        g_autofree char *deeper = g_strconcat(prefix, key, item ? ".N." : ".", nullptr);
        print_rows(item ? item : schema, deeper);
    }
}

void describe_keys(void)
{
    fputs(configuration_introduction, stdout);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        json_auto_t *schema = schema_of(&kinds[i]);
        printf("\n## %s\n\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n",
               kinds[i].title);
        print_rows(schema, "");
    }
}
