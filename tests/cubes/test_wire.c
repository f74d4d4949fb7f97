#include "core/wire.h"
#include "motherlab/base/random.h"
#include "support.h"

static int feed(struct wire_message *message, struct wire_decoder *decoder, const uint8_t *bytes,
                size_t size)
{
    int messages = 0;
    for (size_t i = 0; i < size; i++)
        messages += wire_decode(message, decoder, bytes[i]);
    return messages;
}

// Half its bytes are zero, to exercise the stuffing.
static struct wire_message random_message(gsl_rng *random)
{
    struct wire_message message;
    for (size_t i = 0; i < sizeof message; i++)
        ((uint8_t *)&message)[i] = gsl_rng_get(random) % 2 ? gsl_rng_get(random) : 0;
    message.type = 1 + gsl_rng_get(random) % WIRE_HANG + gsl_rng_get(random) % 2 * WIRE_REPLY;
    return message;
}

// The checksum is that of Python's binascii.crc_hqx with the initial value 0xFFFF.
static void a_frame_has_the_documented_bytes(void **state)
{
    const struct wire_message hold = {.type = WIRE_HOLD, .sequence = 7, .width = 3000, .step = 120};
    const uint8_t expected[] = {0x00, 0x06, 0x03, 0x07, 0xB8, 0x0B, 0x78, 0x03, 0x37, 0xA2, 0x00};
    uint8_t frame[WIRE_MAX_FRAME];
    assert_int_equal(wire_encode(frame, &hold), sizeof expected);
    assert_memory_equal(frame, expected, sizeof expected);
}

static void any_message_survives_any_rubbish_before_it(void **state)
{
    gsl_rng *random = random_stream(1, "test", 0);
    struct wire_decoder decoder = {};
    for (int i = 0; i < 20000; i++) {
        struct wire_message sent = random_message(random);
        struct wire_message received;
        for (size_t left = gsl_rng_get(random) % 300; left > 0; left--)
            wire_decode(&received, &decoder, gsl_rng_get(random));
        uint8_t frame[WIRE_MAX_FRAME];
        uint8_t again[WIRE_MAX_FRAME];
        uint8_t size = wire_encode(frame, &sent);
        assert_null(memchr(frame + 1, 0, size - 2));
        assert_int_equal(feed(&received, &decoder, frame, size), 1);
        assert_int_equal(received.type, sent.type);
        assert_int_equal(wire_encode(again, &received), size);
        assert_memory_equal(again, frame, size);
        if (sent.type == (WIRE_REPORT | WIRE_REPLY)) {
            assert_int_equal(received.now_us, sent.now_us);
            assert_int_equal(received.gait.phase_step, sent.gait.phase_step);
            assert_int_equal(received.lowest_mv, sent.lowest_mv);
        }
    }
    gsl_rng_free(random);
}

static void a_flipped_bit_or_a_lost_byte_spoils_a_frame(void **state)
{
    gsl_rng *random = random_stream(2, "test", 0);
    for (int i = 0; i < 200; i++) {
        struct wire_message message = random_message(random);
        uint8_t frame[WIRE_MAX_FRAME];
        uint8_t size = wire_encode(frame, &message);
        for (int at = 1; at < size - 1; at++) {
            struct wire_decoder decoder = {};
            assert_int_equal(feed(&message, &decoder, frame, at), 0);
            assert_int_equal(feed(&message, &decoder, frame + at + 1, size - at - 1), 0);
            for (int bit = 0; bit < 8; bit++) {
                frame[at] ^= 1 << bit;
                assert_int_equal(feed(&message, &decoder, frame, size), 0);
                frame[at] ^= 1 << bit;
            }
        }
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_has_the_documented_bytes),
        cmocka_unit_test(any_message_survives_any_rubbish_before_it),
        cmocka_unit_test(a_flipped_bit_or_a_lost_byte_spoils_a_frame),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
