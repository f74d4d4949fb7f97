// The firmware's core, spoken to directly.
#include "core/core.h"
#include "motherlab/base/random.h"
#include "support.h"

struct board {
    struct core core;
    uint32_t now_us;
    struct wire_decoder decoder;
    struct wire_message reply;
    int replies, pulses;
    uint16_t width;
    uint32_t pulse_us;
};

static void keep_reply(void *context, const uint8_t *bytes, uint8_t size)
{
    struct board *board = context;
    for (uint8_t i = 0; i < size; i++)
        board->replies += wire_decode(&board->reply, &board->decoder, bytes[i]);
}

static void keep_pulse(void *context, uint32_t at_us, uint16_t width)
{
    struct board *board = context;
    if (width > 0 && board->width > 0)
        assert_between(at_us - board->pulse_us, 10000, 30000);
    board->pulses += width > 0;
    board->width = width;
    board->pulse_us = at_us;
}

static uint16_t full_battery(void *context)
{
    return 4000;
}

static enum wire_result ask(struct board *board, struct wire_message request)
{
    uint8_t frame[WIRE_MAX_FRAME];
    uint8_t size = wire_encode(frame, &request);
    for (uint8_t i = 0; i < size; i++)
        core_receive(&board->core, frame[i], board->now_us);
    return board->reply.result;
}

static void pass(struct board *board, uint32_t duration_us)
{
    board->now_us += duration_us;
    core_advance(&board->core, board->now_us);
}

static void boot(struct board *board, uint32_t now_us)
{
    *board = (struct board){.now_us = now_us};
    core_boot(&board->core,
              &(struct core_board){keep_reply, keep_pulse, full_battery, .context = board}, 5);
}

static void boot_and_hold(struct board *board, uint32_t now_us)
{
    boot(board, now_us);
    ask(board, (struct wire_message){.type = WIRE_HELLO, .token = 9});
    ask(board, (struct wire_message){.type = WIRE_HOLD, .width = 3000, .step = 100});
    pass(board, 50000);
}

static struct wire_message gait_in(const struct board *board, int32_t delay_us)
{
    return (struct wire_message){.type = WIRE_ARM,
                                 .gait = {.start_us = board->now_us + delay_us,
                                          .phase_step = 1 << 26,
                                          .centre = 3000,
                                          .amplitude = 600,
                                          .frame_us = WIRE_FRAME_US,
                                          .frames = 50}};
}

static void nothing_moves_before_a_greeting_and_the_first_token_stays(void **state)
{
    struct board board;
    boot(&board, 0);
    assert_int_equal(
        ask(&board, (struct wire_message){.type = WIRE_HOLD, .width = 3000, .step = 1}),
        WIRE_NOT_GREETED);
    pass(&board, 1000000);
    assert_int_equal(board.pulses, 0);
    assert_int_equal(board.replies, 1);
    ask(&board, (struct wire_message){.type = WIRE_HELLO, .token = 9});
    ask(&board, (struct wire_message){.type = WIRE_HELLO, .token = 10});
    assert_int_equal(board.reply.token, 9);
    assert_int_equal(board.reply.number, 5);
}

static void a_move_is_ramped_and_an_echo_does_not_renew_the_lease(void **state)
{
    struct board board;
    boot_and_hold(&board, UINT32_MAX - 1000000);
    ask(&board, (struct wire_message){.type = WIRE_HOLD, .width = 2050, .step = 100});
    for (int frame = 1; frame <= 149; frame++) {
        pass(&board, WIRE_FRAME_US);
        assert_int_equal(board.width, MAX(2050, 3000 - 100 * frame));
        ask(&board, board.reply);
    }
    pass(&board, 2 * WIRE_FRAME_US);
    assert_int_equal(board.width, 0);
}

static void unsafe_requests_are_refused(void **state)
{
    struct board board;
    boot_and_hold(&board, 0);
    assert_int_equal(ask(&board, gait_in(&board, -1)), WIRE_LATE);
    assert_int_equal(ask(&board, gait_in(&board, 30000)), WIRE_LATE);
    assert_int_equal(ask(&board, gait_in(&board, 11000000)), WIRE_OUT_OF_RANGE);
    struct wire_message wide = gait_in(&board, 100000);
    wide.gait.amplitude = 2001;
    assert_int_equal(ask(&board, wide), WIRE_OUT_OF_RANGE);
    assert_int_equal(
        ask(&board, (struct wire_message){.type = WIRE_HOLD, .width = 5001, .step = 1}),
        WIRE_OUT_OF_RANGE);
    assert_int_equal(ask(&board, (struct wire_message){.type = WIRE_NUMBER}), WIRE_WRONG_STATE);
    assert_int_equal(board.reply.state, WIRE_HOLDING);
    ask(&board, (struct wire_message){.type = WIRE_RELAX});
    assert_int_equal(ask(&board, gait_in(&board, 100000)), WIRE_WRONG_STATE);
}

static void a_repeated_start_never_runs_twice(void **state)
{
    struct board board;
    boot_and_hold(&board, 0);
    struct wire_message start = gait_in(&board, 300000);
    int walking = 0;
    for (int i = 0; i < 400; i++) {
        assert_int_equal(ask(&board, start), WIRE_DONE);
        walking += board.reply.state == WIRE_WALKING;
        pass(&board, WIRE_FRAME_US);
    }
    assert_int_equal(walking, 50);

    start = gait_in(&board, 300000);
    ask(&board, start);
    ask(&board, (struct wire_message){.type = WIRE_HOLD, .width = 3000, .step = 1000});
    pass(&board, 50000);
    ask(&board, start);
    pass(&board, 1000000);
    ask(&board, (struct wire_message){.type = WIRE_REPORT});
    assert_int_equal(board.reply.outcome, WIRE_NOT_STARTED);
}

static void any_gait_starts_on_its_tick_and_follows_its_sine(void **state)
{
    gsl_rng *random = random_stream(1, "test", 0);
    for (int i = 0; i < 2000; i++) {
        struct board board;
        boot_and_hold(&board, UINT32_MAX - gsl_rng_get(random) % 2000000);
        int32_t delay_us = 40000 + gsl_rng_get(random) % 900000;
        struct wire_message start = gait_in(&board, delay_us);
        struct wire_gait *gait = &start.gait;
        gait->phase = gsl_rng_get(random);
        gait->phase_step = gsl_rng_get(random);
        gait->amplitude = gsl_rng_get(random) % 2001;
        gait->frame_us = 18000 + gsl_rng_get(random) % 4001;
        assert_int_equal(ask(&board, start), WIRE_DONE);
        pass(&board, delay_us);
        for (int k = 0; k <= gait->frames; k++) {
            double turns = gait->phase / 0x1p16 + k * (gait->phase_step / 0x1p32);
            assert_int_equal(board.pulse_us, board.now_us);
            assert_near(board.width, 3000 + gait->amplitude * sin(2 * G_PI * turns), 1);
            pass(&board, gait->frame_us);
        }
        ask(&board, (struct wire_message){.type = WIRE_REPORT});
        assert_int_equal(board.reply.outcome, WIRE_COMPLETED);
        assert_int_equal(board.reply.started_us, gait->start_us);
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_moves_before_a_greeting_and_the_first_token_stays),
        cmocka_unit_test(a_move_is_ramped_and_an_echo_does_not_renew_the_lease),
        cmocka_unit_test(unsafe_requests_are_refused),
        cmocka_unit_test(a_repeated_start_never_runs_twice),
        cmocka_unit_test(any_gait_starts_on_its_tick_and_follows_its_sine),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
