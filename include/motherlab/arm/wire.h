// The big-endian, unpadded numbers and size-prefixed frames of UR's binary protocols.
#ifndef MOTHERLAB_ARM_WIRE_H
#define MOTHERLAB_ARM_WIRE_H

#include <glib.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Reading past the end gives zeros and sets `overrun`, so a decoder checks once, when it is done.
struct wire {
    const uint8_t *bytes;
    size_t left;
    bool overrun;
};

// The next `size` bytes as a wire of their own.
static inline struct wire wire_take(struct wire *wire, size_t size)
{
    if (size > wire->left) {
        wire->left = 0;
        wire->overrun = true;
        return *wire;
    }
    const struct wire taken = {.bytes = wire->bytes, .left = size};
    wire->bytes += size;
    wire->left -= size;
    return taken;
}

// `size` is 1 to 8 bytes.
static inline uint64_t wire_get(struct wire *wire, size_t size)
{
    const struct wire number = wire_take(wire, size);
    uint64_t big_endian = 0;
    if (!number.overrun)
        memcpy((uint8_t *)&big_endian + sizeof big_endian - size, number.bytes, size);
    return GUINT64_FROM_BE(big_endian);
}

static inline int32_t wire_get_int32(struct wire *wire)
{
    return (int32_t)(uint32_t)wire_get(wire, sizeof(int32_t));
}

static inline double wire_get_double(struct wire *wire)
{
    const uint64_t bits = wire_get(wire, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// All of `source`, cut to fit, with '?' for whatever is not printable ASCII.
void wire_text(char *text, size_t capacity, struct wire source);

void wire_put(GByteArray *out, uint64_t value, size_t size);
void wire_put_int32(GByteArray *out, int32_t value);
void wire_put_doubles(GByteArray *out, const double *values, size_t count);
void wire_put_text(GByteArray *out, const char *text);
// After its length in one byte.
void wire_put_short_text(GByteArray *out, const char *text);

// A frame is its size (which counts the header), a type byte and a payload. Each value here is the
// width of a protocol's size field.
enum framing { FRAMING_RTDE = 2, FRAMING_PRIMARY = 4 };
enum { FRAME_MAX_SIZE = 65535 };

enum frame_status { FRAME_INCOMPLETE, FRAME_COMPLETE, FRAME_MALFORMED };

struct wire_frame {
    size_t size;
    uint8_t type;
    struct wire payload; // points into the bytes that were decoded
};

enum frame_status wire_frame_decode(struct wire_frame *frame, enum framing framing,
                                    const uint8_t *bytes, size_t size);
// Returns where the frame starts, for wire_frame_end, which fills in its size. Frames may nest.
size_t wire_frame_begin(GByteArray *out, enum framing framing, uint8_t type);
void wire_frame_end(GByteArray *out, enum framing framing, size_t start);

#endif
