// The real .hex in simavr, against the real drivers through libserialport.
#include <stdio.h>

#include "chip.h"
#include "motherlab/cubes/setup.h"

struct board_test {
    struct desk *desk;
    char *folder, *prefix;
    struct chip *chips[2];
};

static bool commission(struct desk *desk)
{
    FILE *out = tmpfile();
    g_assert(out);
    bool ready = cubes_commission(desk->cubes, (struct cubes_witness){}, out, &desk->error);
    fclose(out);
    return ready;
}

static int plug_in(void **state)
{
    struct board_test *test = *state = g_new0(struct board_test, 1);
    test->desk = desk_new("{}", "{}", 1);
    test->folder = scratch_new();
    test->prefix = g_strdup_printf("serial:%s/cube", test->folder);
    test->desk->settings.address_prefix = test->prefix;
    desk_restart_host(test->desk);
    for (int i = 0; i < 2; i++) {
        g_autofree char *path = g_strdup_printf("%s/cube%d", test->folder, i + 1);
        test->chips[i] = chip_new(test->desk->loop, path, i == 0 ? 2000 : -3000);
    }
    return 0;
}

static int unplug(void **state)
{
    struct board_test *test = *state;
    for (size_t i = 0; i < 2; i++)
        chip_free(test->chips[i]);
    desk_free(test->desk);
    scratch_remove(test->folder);
    g_free(test->prefix);
    g_free(test);
    return 0;
}

static const struct pulse *first_pulse_from(const struct chip *chip, double when_s)
{
    const struct pulse *pulses = (const struct pulse *)chip->pulses->data;
    size_t i = 0;
    while (i < chip->pulses->len && pulses[i].when_s < when_s)
        i++;
    assert_true(i < chip->pulses->len);
    return &pulses[i];
}

static double last_pulse_s(const struct chip *chip)
{
    return g_array_index(chip->pulses, struct pulse, chip->pulses->len - 1).when_s;
}

// The 126 pulses of a gait end with the last change of width.
static const struct pulse *gait_pulses(const struct chip *chip, double start_s)
{
    const struct pulse *pulse = first_pulse_from(chip, start_s + DURATION_S + 0.1);
    while (fabs(pulse[-1].width_us - pulse[0].width_us) < 1.5)
        pulse--;
    return pulse - 125;
}

static void a_new_board_is_refused_until_setup_has_numbered_it(void **state)
{
    struct board_test *test = *state;
    struct desk *desk = test->desk;
    assert_fails(cube_connect(desk->pair[0], &desk->error), desk, ERROR_PERSON, "no number yet");
    assert_ok(commission(desk), desk->error);
    assert_int_equal(desk_count_logged(desk, "has rebooted"), 2); // by the watchdog

    chip_brown_out(test->chips[1]);
    struct cube_status status;
    assert_ok(cube_status(&status, desk->pair[1], &desk->error), desk->error);
    assert_int_equal(status.reboots, 2);
    assert_near(status.volts, 3.9, 0.01);
}

static void pulses_are_within_2_us_of_the_gait(void **state)
{
    struct board_test *test = *state;
    struct desk *desk = test->desk;
    assert_ok(commission(desk), desk->error);
    double worst_us = 0;
    const struct cube_gait wide[2] = {{0, 90 * DEG, 3.1, 1}, {-40 * DEG, -45 * DEG, 0.4, -7}};
    for (int round = 0; round < 2; round++) {
        const struct cube_gait *gaits = round == 0 ? paper_gaits : wide;
        assert_ok(cubes_run(&desk->run, desk->pair, gaits, DURATION_S, &desk->error), desk->error);
        loop_sleep(desk->loop, 0.2);
        double started_s[2];
        for (size_t i = 0; i < 2; i++) {
            const struct pulse *pulses = gait_pulses(test->chips[i], desk->run.start_s);
            started_s[i] = pulses[0].when_s;
            for (int k = 0; k <= 125; k++) {
                double time_s = pulses[k].when_s - started_s[i];
                double error_us = pulses[k].width_us - gait_width_us(&gaits[i], k * 0.02);
                worst_us = fmax(worst_us, fabs(error_us));
                assert_near(time_s, k * 0.02, 0.0005);
                // The paper's gait is slow enough to be judged with the timing error included.
                if (gaits == paper_gaits)
                    assert_near(pulses[k].width_us, gait_width_us(&gaits[i], time_s), 2);
            }
        }
        assert_near(started_s[0], desk->run.start_s, 0.01);
        assert_near(started_s[1], started_s[0], 0.002);
    }
    print_message("the worst of 504 pulses is %.2f us from its gait\n", worst_us);
    assert_between(worst_us, 0, 2);
}

static void without_the_host_the_gait_and_the_pulses_end(void **state)
{
    struct board_test *test = *state;
    struct desk *desk = test->desk;
    assert_ok(commission(desk) && desk_start(desk), desk->error);
    desk_sleep_until(desk, desk->run.start_s + 1.5);
    assert_true(chip_powers_servo(test->chips[0]));
    desk_restart_host(desk);
    double killed_s = desk_now(desk);
    loop_sleep(desk->loop, 5);
    for (size_t i = 0; i < 2; i++) {
        const struct chip *chip = test->chips[i];
        assert_between(last_pulse_s(chip), desk->run.start_s + DURATION_S, killed_s + 3.05);
        assert_near(first_pulse_from(chip, desk->run.start_s + DURATION_S + 0.1)->width_us,
                    gait_width_us(&paper_gaits[i], DURATION_S), 2);
        assert_false(chip_powers_servo(chip));
    }

    const struct chip *chip = test->chips[0];
    avr_cycle_count_t slept = chip->slept_cycles;
    loop_sleep(desk->loop, 1);
    assert_between((double)(chip->slept_cycles - slept) / chip->hertz, 0.99, 1.01);
}

static void a_battery_that_collapses_under_load_stops_the_servo(void **state)
{
    struct board_test *test = *state;
    struct desk *desk = test->desk;
    assert_ok(commission(desk) && desk_start(desk), desk->error);
    desk_sleep_until(desk, desk->run.start_s + 0.5);
    chip_set_battery(test->chips[1], 3.2);
    double collapsed_s = desk_now(desk);
    assert_fails(cubes_finish(&desk->run, desk->pair, &desk->error), desk, ERROR_PERSON,
                 "cube 2 stopped when its battery fell to 3.20 V");
    assert_between(last_pulse_s(test->chips[1]) - collapsed_s, 0.04, 0.12);
}

int main(void)
{
#define BOARD_TEST(test) cmocka_unit_test_setup_teardown(test, plug_in, unplug)
    const struct CMUnitTest tests[] = {
        BOARD_TEST(a_new_board_is_refused_until_setup_has_numbered_it),
        BOARD_TEST(pulses_are_within_2_us_of_the_gait),
        BOARD_TEST(without_the_host_the_gait_and_the_pulses_end),
        BOARD_TEST(a_battery_that_collapses_under_load_stops_the_servo),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
