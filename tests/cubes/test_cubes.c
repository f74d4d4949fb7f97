// The drivers against the twin's cubes.
#include <gsl/gsl_randist.h>

#include "desk.h"
#include "motherlab/base/random.h"

static void assert_walked(struct desk *desk, size_t index, const struct cube_gait *gait,
                          double duration_s)
{
    struct twin_cube_truth truth = desk_truth(desk, index);
    assert_near(truth.gait_start_s, desk->run.start_s, 0.02);
    assert_near(truth.gait_end_s - truth.gait_start_s, duration_s, 0.005);
    const GArray *pulses = desk->pulses[index];
    for (guint i = pulses->len; i-- > 0;) {
        struct pulse pulse = g_array_index(pulses, struct pulse, i);
        if (pulse.when_s < truth.gait_start_s)
            break;
        assert_near(pulse.width_us, gait_width_us(gait, pulse.when_s - truth.gait_start_s), 3);
    }
    assert_near(truth.width_us, gait_width_us(gait, duration_s), 3);
}

static void any_gait_is_walked_and_acknowledged(void **state)
{
    struct desk *desk = desk_new("{}", "{stall_chance: 0}", 1);
    gsl_rng *random = random_stream(1, "test", 0);
    assert_ok(desk_run(desk), desk->error);
    loop_sleep(desk->loop, 200);
    for (int i = 0; i < 100; i++) {
        struct cube_gait gaits[2];
        for (size_t k = 0; k < 2; k++)
            gaits[k] = (struct cube_gait){
                gsl_ran_flat(random, -45, 45) * DEG, gsl_ran_flat(random, -45, 45) * DEG,
                gsl_ran_flat(random, 0, 3), gsl_ran_flat(random, -10, 10)};
        double duration_s = gsl_ran_flat(random, 0.2, 8);
        assert_ok(cubes_run(&desk->run, desk->pair, gaits, duration_s, &desk->error), desk->error);
        for (size_t k = 0; k < 2; k++) {
            assert_walked(desk, k, &gaits[k], duration_s);
            assert_near(desk->run.gaits[k].origin_rad, gaits[k].origin_rad, 0.03 * DEG);
            assert_near(desk->run.gaits[k].amplitude_rad, gaits[k].amplitude_rad, 0.03 * DEG);
            assert_near(desk->run.gaits[k].frequency_hz, gaits[k].frequency_hz, 1e-6);
            assert_near(desk->run.gaits[k].phase_rad, gaits[k].phase_rad, 1e-4);
        }
    }
    gsl_rng_free(random);
    desk_free(desk);
}

static void trim_and_direction_are_applied(void **state)
{
    struct desk *desk = desk_new(
        "{servo: {quarter_turn: -900us}, devices: [{id: 1, trim: 2deg}, {id: 2}]}", "{}", 1);
    assert_ok(desk_run(desk), desk->error);
    assert_walked(desk, 0, &(struct cube_gait){-20 * DEG, -30 * DEG, 1.2, 0}, DURATION_S);
    assert_near(desk->run.gaits[0].origin_rad, 18 * DEG, 0.03 * DEG);
    assert_near(desk->run.gaits[0].phase_rad, 0, 1e-4);
    desk_free(desk);
}

static void gaits_that_a_servo_cannot_do_are_refused_before_anything_moves(void **state)
{
    struct desk *desk = desk_new("{}", "{}", 1);
    const struct {
        struct cube_gait gait;
        double duration_s;
        const char *cause;
    } cases[] = {
        {{70 * DEG, 30 * DEG, 1}, 2.5, "100 deg from square"},
        {{NAN, 0, 1}, 2.5, "from square"},
        {{0, 0, 11}, 2.5, "frequency up to 10 Hz"},
        {{0, 0, 1, INFINITY}, 2.5, "phase"},
        {{0, 0, 1}, 0.1, "lasts 0.2 s to 1200 s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct cube_gait gaits[2] = {paper_gaits[0], cases[i].gait};
        assert_fails(cubes_run(&desk->run, desk->pair, gaits, cases[i].duration_s, &desk->error),
                     desk, ERROR_INPUT, cases[i].cause);
    }
    assert_int_equal(desk->pulses[0]->len, 0);
    desk_free(desk);
}

static void a_plate_is_held_until_its_cube_sleeps(void **state)
{
    struct desk *desk = desk_new("{}", "{}", 1);
    assert_ok(cubes_hold(desk->pair, (double[]){0.5, -0.3}, 2, &desk->error), desk->error);
    assert_near(twin_cube_angle_rad(desk_truth(desk, 0).width_us), 0.5, 0.4 * DEG);
    loop_sleep(desk->loop, 600);
    assert_near(twin_cube_angle_rad(desk_truth(desk, 1).width_us), -0.3, 0.4 * DEG);
    assert_ok(cube_check_held(desk->pair[1], &desk->error), desk->error);

    cube_sleep(desk->pair[1]);
    loop_sleep(desk->loop, 0.1);
    assert_true(desk_truth(desk, 1).width_us == 0 && !desk_truth(desk, 1).linked);
    assert_fails(cube_check_held(desk->pair[1], &desk->error), desk, ERROR_RETRY, "limp");
    desk_free(desk);
}

static void sleep_ends_a_gait_at_once(void **state)
{
    struct desk *desk = desk_new("{}", "{stall_chance: 0}", 1);
    assert_ok(desk_start(desk), desk->error);
    desk_sleep_until(desk, desk->run.start_s + 1);
    cube_sleep(desk->pair[0]);
    cube_sleep(desk->pair[1]);
    for (size_t i = 0; i < 2; i++)
        assert_between(desk_truth(desk, i).gait_end_s - desk->run.start_s, 1, 1.25);
    assert_ok(desk_run(desk), desk->error);
    desk_free(desk);
}

static void a_reboot_while_asleep_is_noticed(void **state)
{
    struct desk *desk = desk_new("{}", "{charge: 0.55}", 1);
    assert_ok(desk_run(desk), desk->error);
    cube_sleep(desk->pair[0]);
    twin_cube_inject(desk->twins[0], TWIN_CUBE_REBOOT, 0);
    struct cube_status status;
    assert_ok(cube_status(&status, desk->pair[0], &desk->error), desk->error);
    assert_int_equal(status.reboots, 1);
    assert_near(status.charge, 0.5, 0.07);
    assert_ok(desk_run(desk), desk->error);
    assert_near(desk_true_skew_s(desk), 0, 0.005);
    desk_free(desk);
}

struct mishap {
    struct twin_cube *cube;
    enum twin_cube_fault fault;
    double duration_s;
};

static void strike(void *context)
{
    const struct mishap *mishap = context;
    twin_cube_inject(mishap->cube, mishap->fault, mishap->duration_s);
}

static void whatever_happens_a_run_that_succeeds_was_walked_once_and_whole(void **state)
{
    struct desk *desk = desk_new("{}", "{stall_chance: 0.02}", 1);
    gsl_rng *random = random_stream(2, "test", 0);
    struct mishap mishap;
    struct loop_timer *timer = loop_timer_new(desk->loop, strike, &mishap);
    int successes = 0;
    for (int i = 0; i < 600; i++) {
        mishap = (struct mishap){desk->twins[i % 2], gsl_rng_uniform_int(random, TWIN_CUBE_FLAT),
                                 gsl_ran_exponential(random, 1.5)};
        loop_timer_set(timer, desk_now(desk) + gsl_ran_flat(random, 0, 5));
        struct twin_cube_truth before[2] = {desk_truth(desk, 0), desk_truth(desk, 1)};
        bool ok = desk_run(desk);
        successes += ok;
        for (size_t k = 0; k < 2; k++) {
            struct twin_cube_truth truth = desk_truth(desk, k);
            assert_between(truth.gaits_started - before[k].gaits_started, ok, 1);
            assert_between(truth.gaits_completed - before[k].gaits_completed, ok, 1);
        }
        if (ok)
            assert_near(desk_true_skew_s(desk), 0, 0.01);
        else
            assert_true(cube_fault(desk->pair[0]) || cube_fault(desk->pair[1]));
        loop_sleep(desk->loop, 6);
    }
    assert_between(successes, 200, 500);
    loop_timer_free(timer);
    gsl_rng_free(random);
    desk_free(desk);
}

static void a_twin_cube_drains_and_is_restored(void **state)
{
    struct desk *desk = desk_new("{}", "{capacity: 550mAh}", 1);
    loop_sleep(desk->loop, 4 * 3600);
    twin_cube_inject(desk->twins[0], TWIN_CUBE_HANG, INFINITY);
    json_t *saved = twin_cube_save(desk->twins[0]);
    desk_free(desk);

    desk = desk_new("{}", "{capacity: 550mAh}", 1);
    assert_ok(twin_cube_restore(desk->twins[0], saved, &desk->error), desk->error);
    assert_near(desk_truth(desk, 0).charge, 0.6, 1e-6);
    assert_fails(desk_run(desk), desk, ERROR_PERSON, "mute");
    json_object_set_new(saved, "version", json_integer(2));
    assert_fails(twin_cube_restore(desk->twins[0], saved, &desk->error), desk, ERROR_STOP, "later");

    loop_sleep(desk->loop, 10 * 3600);
    assert_fails(cube_connect(desk->pair[1], &desk->error), desk, ERROR_WAIT, "off, flat");
    json_decref(saved);
    desk_free(desk);
}

static void a_halted_gait_counts_only_if_nothing_had_spoilt_it(void **state)
{
    const enum twin_cube_fault faults[] = {TWIN_CUBE_REBOOT, TWIN_CUBE_FLAT, TWIN_CUBE_DROP_LINK};
    for (size_t i = 0; i <= G_N_ELEMENTS(faults); i++) {
        const bool spoilt = i < G_N_ELEMENTS(faults);
        struct desk *desk = desk_new("{count: 2}", "{}", i);
        assert_ok(desk_start(desk), desk->error);
        desk_sleep_until(desk, desk->run.start_s + 0.2);
        if (spoilt)
            twin_cube_inject(desk->twins[1], faults[i], 60);
        desk_sleep_until(desk, desk->run.start_s + 1);
        assert_int_equal(cubes_halt(desk->pair, &desk->error), !spoilt);
        assert_false(desk_truth(desk, 0).in_gait);
        assert_int_equal(desk_truth(desk, 0).gaits_completed, 0);
        desk_free(desk);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_halted_gait_counts_only_if_nothing_had_spoilt_it),
        cmocka_unit_test(any_gait_is_walked_and_acknowledged),
        cmocka_unit_test(trim_and_direction_are_applied),
        cmocka_unit_test(gaits_that_a_servo_cannot_do_are_refused_before_anything_moves),
        cmocka_unit_test(a_plate_is_held_until_its_cube_sleeps),
        cmocka_unit_test(sleep_ends_a_gait_at_once),
        cmocka_unit_test(a_reboot_while_asleep_is_noticed),
        cmocka_unit_test(whatever_happens_a_run_that_succeeds_was_walked_once_and_whole),
        cmocka_unit_test(a_twin_cube_drains_and_is_restored),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
