// The messages of RTDE, the controller's real-time data exchange, in versions 1 and 2. No I/O.
#ifndef MOTHERLAB_ARM_RTDE_H
#define MOTHERLAB_ARM_RTDE_H

#include "motherlab/arm/modes.h"
#include "motherlab/arm/wire.h"

// The type byte of a frame.
enum rtde_kind {
    RTDE_PROTOCOL_VERSION = 'V',
    RTDE_SOFTWARE_VERSION = 'v',
    RTDE_SETUP_OUTPUTS = 'O',
    RTDE_SETUP_INPUTS = 'I',
    RTDE_START = 'S',
    RTDE_PAUSE = 'P',
    RTDE_DATA = 'U',
    RTDE_TEXT = 'M',
};

enum rtde_type {
    RTDE_BOOL,
    RTDE_UINT8,
    RTDE_INT32,
    RTDE_UINT32,
    RTDE_UINT64,
    RTDE_DOUBLE,
    RTDE_VECTOR3D,
    RTDE_VECTOR6D,
    RTDE_VECTOR6INT32,
    RTDE_VECTOR6UINT32,
    // What the controller answers in place of a type. Either voids the recipe.
    RTDE_NOT_FOUND,
    RTDE_IN_USE,
};

enum {
    RTDE_MAX_FIELDS = 512,
    RTDE_TEXT_SIZE = 256,
    RTDE_REGISTER_RANGE = 24, // the lower range starts at 0 and the upper one here
};

struct rtde_recipe {
    uint8_t id;
    size_t count;
    enum rtde_type types[RTDE_MAX_FIELDS];
};

// How many numbers a field of this type holds.
size_t rtde_type_count(enum rtde_type type);

// Each encoder appends one frame.
void rtde_encode_empty(GByteArray *out, enum rtde_kind kind);
void rtde_encode_protocol_request(GByteArray *out, int version);
void rtde_encode_setup(GByteArray *out, int version, enum rtde_kind setup, double rate_hz,
                       const char *names);
void rtde_encode_verdict(GByteArray *out, enum rtde_kind kind, bool accepted);
void rtde_encode_software(GByteArray *out, struct software software);
void rtde_encode_recipe(GByteArray *out, int version, enum rtde_kind setup,
                        const struct rtde_recipe *recipe);
void rtde_encode_text(GByteArray *out, int version, const char *text);
// `values` has every number of every field in turn. Whole numbers must fit their types.
void rtde_encode_data(GByteArray *out, bool with_id, const struct rtde_recipe *recipe,
                      const double *values);

// Each decoder takes a frame's payload, and returns false if it is malformed.
bool rtde_decode_verdict(bool *accepted, struct wire payload);
bool rtde_decode_software(struct software *software, struct wire payload);
bool rtde_decode_recipe(struct rtde_recipe *recipe, int version, enum rtde_kind setup,
                        struct wire payload);
bool rtde_decode_text(char text[RTDE_TEXT_SIZE], int version, struct wire payload);
// Fails for another recipe's id. A UINT64 gives its low 32 bits, which hold every pin.
bool rtde_decode_data(double *values, bool with_id, const struct rtde_recipe *recipe,
                      struct wire payload);

#endif
