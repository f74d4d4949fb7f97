#include "motherlab/arm/rtde.h"

#include <string.h>

enum { TEXT_LEVEL_ERROR = 1 };

enum element { ELEMENT_UINT8, ELEMENT_INT32, ELEMENT_UINT32, ELEMENT_UINT64, ELEMENT_DOUBLE };

static const struct type {
    const char *name;
    enum element element;
    size_t element_size, count;
} types[] = {
    [RTDE_BOOL] = {"BOOL", ELEMENT_UINT8, 1, 1},
    [RTDE_UINT8] = {"UINT8", ELEMENT_UINT8, 1, 1},
    [RTDE_INT32] = {"INT32", ELEMENT_INT32, 4, 1},
    [RTDE_UINT32] = {"UINT32", ELEMENT_UINT32, 4, 1},
    [RTDE_UINT64] = {"UINT64", ELEMENT_UINT64, 8, 1},
    [RTDE_DOUBLE] = {"DOUBLE", ELEMENT_DOUBLE, 8, 1},
    [RTDE_VECTOR3D] = {"VECTOR3D", ELEMENT_DOUBLE, 8, 3},
    [RTDE_VECTOR6D] = {"VECTOR6D", ELEMENT_DOUBLE, 8, 6},
    [RTDE_VECTOR6INT32] = {"VECTOR6INT32", ELEMENT_INT32, 4, 6},
    [RTDE_VECTOR6UINT32] = {"VECTOR6UINT32", ELEMENT_UINT32, 4, 6},
    [RTDE_NOT_FOUND] = {"NOT_FOUND", ELEMENT_UINT8, 0, 0},
    [RTDE_IN_USE] = {"IN_USE", ELEMENT_UINT8, 0, 0},
};

size_t rtde_type_count(enum rtde_type type)
{
    return types[type].count;
}

// Outputs have no recipe id in version 1.
static bool has_recipe_id(int version, enum rtde_kind setup)
{
    return version >= 2 || setup == RTDE_SETUP_INPUTS;
}

static size_t begin(GByteArray *out, enum rtde_kind kind)
{
    return wire_frame_begin(out, FRAMING_RTDE, (uint8_t)kind);
}

static void end(GByteArray *out, size_t start)
{
    wire_frame_end(out, FRAMING_RTDE, start);
}

void rtde_encode_empty(GByteArray *out, enum rtde_kind kind)
{
    end(out, begin(out, kind));
}

void rtde_encode_protocol_request(GByteArray *out, int version)
{
    const size_t start = begin(out, RTDE_PROTOCOL_VERSION);
    wire_put(out, (uint64_t)version, 2);
    end(out, start);
}

void rtde_encode_setup(GByteArray *out, int version, enum rtde_kind setup, double rate_hz,
                       const char *names)
{
    const size_t start = begin(out, setup);
    if (version >= 2 && setup == RTDE_SETUP_OUTPUTS)
        wire_put_doubles(out, &rate_hz, 1);
    wire_put_text(out, names);
    end(out, start);
}

void rtde_encode_verdict(GByteArray *out, enum rtde_kind kind, bool accepted)
{
    const size_t start = begin(out, kind);
    wire_put(out, accepted, 1);
    end(out, start);
}

void rtde_encode_software(GByteArray *out, struct software software)
{
    const size_t start = begin(out, RTDE_SOFTWARE_VERSION);
    wire_put(out, software.major, 4);
    wire_put(out, software.minor, 4);
    wire_put(out, software.bugfix, 4);
    wire_put(out, software.build, 4);
    end(out, start);
}

void rtde_encode_recipe(GByteArray *out, int version, enum rtde_kind setup,
                        const struct rtde_recipe *recipe)
{
    const size_t start = begin(out, setup);
    if (has_recipe_id(version, setup))
        wire_put(out, recipe->id, 1);
    for (size_t i = 0; i < recipe->count; i++) {
        if (i > 0)
            wire_put_text(out, ",");
        wire_put_text(out, types[recipe->types[i]].name);
    }
    end(out, start);
}

void rtde_encode_text(GByteArray *out, int version, const char *text)
{
    const size_t start = begin(out, RTDE_TEXT);
    if (version >= 2) {
        wire_put_short_text(out, text);
        wire_put_short_text(out, "RTDE");
        wire_put(out, TEXT_LEVEL_ERROR, 1);
    } else {
        wire_put(out, TEXT_LEVEL_ERROR, 1);
        wire_put_text(out, text);
    }
    end(out, start);
}

static void put_field(GByteArray *out, const struct type *type, const double *values)
{
    if (type->element == ELEMENT_DOUBLE) {
        wire_put_doubles(out, values, type->count);
        return;
    }
    for (size_t i = 0; i < type->count; i++)
        wire_put(out, (uint64_t)(int64_t)values[i], type->element_size);
}

void rtde_encode_data(GByteArray *out, bool with_id, const struct rtde_recipe *recipe,
                      const double *values)
{
    const size_t start = begin(out, RTDE_DATA);
    if (with_id)
        wire_put(out, recipe->id, 1);
    for (size_t i = 0; i < recipe->count; i++) {
        const struct type *type = &types[recipe->types[i]];
        put_field(out, type, values);
        values += type->count;
    }
    end(out, start);
}

bool rtde_decode_verdict(bool *accepted, struct wire payload)
{
    *accepted = wire_get(&payload, 1) != 0;
    return !payload.overrun;
}

bool rtde_decode_software(struct software *software, struct wire payload)
{
    software->major = (uint32_t)wire_get(&payload, 4);
    software->minor = (uint32_t)wire_get(&payload, 4);
    software->bugfix = (uint32_t)wire_get(&payload, 4);
    // Old controllers send no build number.
    software->build = payload.left > 0 ? (uint32_t)wire_get(&payload, 4) : 0;
    return !payload.overrun;
}

static bool decode_type(enum rtde_type *type, struct wire name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strlen(types[i].name) == name.left && !memcmp(types[i].name, name.bytes, name.left)) {
            *type = (enum rtde_type)i;
            return true;
        }
    }
    return false;
}

bool rtde_decode_recipe(struct rtde_recipe *recipe, int version, enum rtde_kind setup,
                        struct wire payload)
{
    recipe->id = has_recipe_id(version, setup) ? (uint8_t)wire_get(&payload, 1) : 0;
    for (recipe->count = 0; payload.left > 0; recipe->count++) {
        const uint8_t *comma = memchr(payload.bytes, ',', payload.left);
        const size_t length = comma ? (size_t)(comma - payload.bytes) : payload.left;
        if (recipe->count == RTDE_MAX_FIELDS ||
            !decode_type(&recipe->types[recipe->count], wire_take(&payload, length)))
            return false;
        wire_take(&payload, comma ? 1 : 0);
    }
    return !payload.overrun;
}

bool rtde_decode_text(char text[RTDE_TEXT_SIZE], int version, struct wire payload)
{
    const size_t length_or_level = wire_get(&payload, 1);
    wire_text(text, RTDE_TEXT_SIZE, version >= 2 ? wire_take(&payload, length_or_level) : payload);
    return !payload.overrun;
}

static double get_element(struct wire *payload, enum element element)
{
    switch (element) {
    case ELEMENT_DOUBLE:
        return wire_get_double(payload);
    case ELEMENT_INT32:
        return wire_get_int32(payload);
    case ELEMENT_UINT32:
        return (uint32_t)wire_get(payload, sizeof(uint32_t));
    case ELEMENT_UINT64:
        return (uint32_t)wire_get(payload, sizeof(uint64_t));
    default:
        return (uint8_t)wire_get(payload, sizeof(uint8_t));
    }
}

bool rtde_decode_data(double *values, bool with_id, const struct rtde_recipe *recipe,
                      struct wire payload)
{
    if (with_id && wire_get(&payload, 1) != recipe->id)
        return false;
    for (size_t i = 0; i < recipe->count; i++) {
        const struct type *type = &types[recipe->types[i]];
        for (size_t k = 0; k < type->count; k++)
            *values++ = get_element(&payload, type->element);
    }
    return !payload.overrun && payload.left == 0;
}
