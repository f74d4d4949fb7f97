// Random faults at random moments of random commands, and what must hold through all of them.
#include "fixture.h"
#include "motherlab/base/random.h"

enum { ROUNDS = 40 };

static bool give_command(struct fixture *f, gsl_rng *random, struct transform target)
{
    const struct arm_move usual = {};
    bool touched;
    switch (gsl_rng_uniform_int(random, 4)) {
    case 0:
        return arm_move_to(f->arm, target, usual, &f->error);
    case 1:
        return arm_move_until_force(&touched, f->arm, target, 30, usual, &f->error);
    case 2:
        return arm_heat(f->arm, 60, &f->error) && arm_lay_bead(f->arm, target, usual, &f->error);
    default:
        return arm_move_linear(f->arm, target, usual, &f->error);
    }
}

static void run_round(struct fixture *f, gsl_rng *random)
{
    const double x = 0.45 + 0.1 * gsl_rng_uniform(random);
    const double y = 0.3 * gsl_rng_uniform(random) - 0.1;
    const struct transform target = tool_down(x, y, 0.25, 0);
    const enum controller_fault fault = gsl_rng_uniform_int(random, CONTROLLER_FAULT_COUNT);
    const double duration_s = 12 * pow(gsl_rng_uniform(random), 2);
    fixture_inject_later(f, 2 * gsl_rng_uniform(random), fault, duration_s);

    const unsigned long moves = controller_truth(f->controller).moves;
    const bool done = give_command(f, random, target);
    const struct controller_truth after = controller_truth(f->controller);
    assert_in_range(after.moves, moves + done, moves + 1);
    if (done)
        assert_near(pose_distance(fixture_tool(f), target), 0, 1e-5);

    // Whatever it said, nothing goes on afterwards, even when a person lifts every stop.
    loop_sleep(f->loop, 2);
    controller_release(f->controller);
    loop_sleep(f->loop, 13);
    const struct controller_truth later = controller_truth(f->controller);
    assert_int_equal(later.moves, after.moves);
    assert_near(vec3_distance(later.base_from_flange.t, after.base_from_flange.t), 0, 0.005);
    assert_int_equal(later.outputs & VALVE, 0);
    assert_true(later.stop_code == 0 || later.stop_code == 157); // only the injected collision
    assert_int_equal(later.unlocks, 0);

    assert_ok(arm_resume(f->arm, &f->error) && arm_start(f->arm, &f->error), f->error);
}

static void every_command_runs_at_most_once_and_ends_safe(void **state)
{
    struct fixture *f = *state;
    g_autofree char *variant = g_compute_checksum_for_data(
        G_CHECKSUM_MD5, (const guchar *)&f->controller_settings.switches,
        sizeof f->controller_settings.switches);
    gsl_rng *random = random_stream(1, variant, f->settings.model);
    for (int round = 0; round < ROUNDS; round++)
        run_round(f, random);
    gsl_rng_free(random);
}

int main(void)
{
    const struct scenario scenarios[] = {SCENARIO(every_command_runs_at_most_once_and_ends_safe)};
    return run_under_every_switch(scenarios, G_N_ELEMENTS(scenarios)) > 0;
}
