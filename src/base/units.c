#include "motherlab/base/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_QUANTITY = 200 };

enum measure {
    TIME,
    LENGTH,
    ANGLE,
    FREQUENCY,
    MASS,
    VOLTAGE,
    CURRENT,
    CHARGE,
    FORCE,
    SPEED,
    ACCELERATION,
    TURN_RATE,
    TURN_ACCELERATION,
    DATA,
    RATIO,
    PIXELS,
};

struct unit {
    const char *name;
    enum measure measure;
    double size;         // in the measure's smallest unit, so that most conversions are exact
    const char *aliases; // each between spaces
};

static const struct unit units[] = {
    {"us", TIME, 1, " µs μs "},
    {"ms", TIME, 1e3, " msec "},
    {"s", TIME, 1e6, " sec secs second seconds "},
    {"min", TIME, 60e6, " mins minute minutes "},
    {"h", TIME, 3600e6, " hr hrs hour hours "},
    {"d", TIME, 86400e6, " day days "},
    {"um", LENGTH, 1, " µm μm "},
    {"mm", LENGTH, 1e3, ""},
    {"cm", LENGTH, 1e4, ""},
    {"m", LENGTH, 1e6, ""},
    {"deg", ANGLE, 1, " ° º ˚ degree degrees "},
    {"rad", ANGLE, 180 / M_PI, ""},
    {"Hz", FREQUENCY, 1, " fps "},
    {"g", MASS, 1, ""},
    {"kg", MASS, 1e3, ""},
    {"mV", VOLTAGE, 1, ""},
    {"V", VOLTAGE, 1e3, ""},
    {"mA", CURRENT, 1, ""},
    {"A", CURRENT, 1e3, ""},
    {"mAh", CHARGE, 1, ""},
    {"Ah", CHARGE, 1e3, ""},
    {"N", FORCE, 1, ""},
    {"mm/s", SPEED, 1, ""},
    {"m/s", SPEED, 1e3, ""},
    {"mm/s2", ACCELERATION, 1, " mm/s^2 mm/s² "},
    {"m/s2", ACCELERATION, 1e3, " m/s^2 m/s² "},
    {"deg/s", TURN_RATE, 1, " °/s "},
    {"rad/s", TURN_RATE, 180 / M_PI, ""},
    {"deg/s2", TURN_ACCELERATION, 1, " deg/s^2 deg/s² "},
    {"rad/s2", TURN_ACCELERATION, 180 / M_PI, " rad/s^2 rad/s² "},
    {"kB", DATA, 1, ""},
    {"MB", DATA, 1e3, ""},
    {"GB", DATA, 1e6, ""},
    {"ppm", RATIO, 1, ""},
    {"%", RATIO, 1e4, ""},
    {"px", PIXELS, 1, ""},
};

static const struct unit *find_unit(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *alias = g_strconcat(" ", lower, " ", nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(units[i].name, name) == 0 || strstr(units[i].aliases, alias))
            return &units[i];
    return nullptr;
}

bool unit_factor(double *factor, const char *from, const char *to)
{
    const struct unit *source = find_unit(from), *target = find_unit(to);
    if (!source || !target || source->measure != target->measure)
        return false;
    *factor = source->size / target->size;
    return true;
}

// Reads a decimal number and moves past it. Refuses what else strtod takes: hex, inf and nan.
static bool take_number(double *number, const char **text)
{
    char *end = nullptr;
    *number = g_ascii_strtod(*text, &end);
    const size_t length = (size_t)(end - *text);
    const bool decimal = length > 0 && strspn(*text, "+-.0123456789eE") >= length;
    *text = end;
    return decimal && isfinite(*number);
}

bool number_parse(double *number, const char *text)
{
    return take_number(number, &text) && *text == '\0';
}

const char *number_format(char text[NUMBER_TEXT_SIZE], double number)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, NUMBER_TEXT_SIZE, formats[i], number), nullptr) ==
            number)
            break;
    return text;
}

// Spaces of every kind, as text pasted from a paper or a web page has no-break ones.
static const char *skip_spaces(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char_validated(text, -1)))
        text = g_utf8_next_char(text);
    return text;
}

static char *take_word(const char **text)
{
    const char *start = *text, *end = start;
    while (*end && skip_spaces(end) == end)
        end++;
    // A digit begins the next part of "1h30min", except in a unit such as m/s2.
    if (!memchr(start, '/', (size_t)(end - start)))
        end = MIN(end, start + strcspn(start, "0123456789"));
    *text = skip_spaces(end);
    return g_strndup(start, (size_t)(end - start));
}

// Only a duration may have several parts.
static bool parse_parts(double *value, const char *text, const struct unit *wanted)
{
    double total = 0;
    bool first = true;
    do {
        double number = 0;
        if (!take_number(&number, &text) || (!first && (number < 0 || total < 0)))
            return false;
        text = skip_spaces(text);
        g_autofree char *name = take_word(&text);
        const struct unit *unit = find_unit(name);
        if (!unit || unit->measure != wanted->measure)
            return false;
        total += unit == wanted ? number : number * unit->size / wanted->size;
        first = false;
    } while (*text && wanted->measure == TIME);
    *value = total;
    return *text == '\0' && isfinite(total);
}

static bool refuse_quantity(const char *text, const struct unit *wanted, struct error *error)
{
    if (strchr(text, ','))
        return error_set(error, ERROR_INPUT,
                         "'%.60s' has a comma; write a decimal point, and no separator between "
                         "thousands",
                         text);
    if (!wanted)
        return error_set(error, ERROR_INPUT, "'%.60s' is not a plain number", text);
    g_autoptr(GString) names = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (units[i].measure == wanted->measure)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", units[i].name);
    double number = 0;
    if (number_parse(&number, text))
        return error_set(error, ERROR_INPUT, "'%.60s' needs a unit (%s)", text, names->str);
    return error_set(error, ERROR_INPUT, "'%.60s' is not a number with one of the units %s%s", text,
                     names->str, wanted->measure == TIME ? ", such as 1.5h or 1h 30min" : "");
}

bool quantity_parse(double *value, const char *text, const char *unit, struct error *error)
{
    const struct unit *wanted = unit ? find_unit(unit) : nullptr;
    g_assert(wanted || !unit);
    if (number_parse(value, text) && (!wanted || *value == 0))
        return true;
    return (wanted && strlen(text) <= LONGEST_QUANTITY &&
            parse_parts(value, skip_spaces(text), wanted)) ||
           refuse_quantity(text, wanted, error);
}

const char *duration_format(char text[NUMBER_TEXT_SIZE], double duration_s)
{
    if (duration_s < 99.5)
        g_snprintf(text, NUMBER_TEXT_SIZE, "%.0f s", duration_s);
    else if (duration_s < 59.5 * 60)
        g_snprintf(text, NUMBER_TEXT_SIZE, "%.0f min", duration_s / 60);
    else
        g_snprintf(text, NUMBER_TEXT_SIZE, "%.1f h", duration_s / 3600);
    return text;
}
