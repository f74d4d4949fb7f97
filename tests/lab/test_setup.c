// Commissioning, with the twin standing in for a room whose layout nobody has vouched for.
#include "cli/open_lab.h"
#include "motherlab/lab/setup.h"
#include "night.h"

static void close_site(void *context)
{
    lab_site_close(context);
}

static void reopen_unproven(struct night *night)
{
    rig_close(night->rig);
    struct lab_site *site = lab_site_open(&night->options, &night->error);
    assert_ok(site, night->error);
    const struct lab_host host = {site->loop, false, close_site, site};
    night->rig = lab_open(&site->settings, &night->options, host, &night->error);
    assert_ok(night->rig, night->error);
}

// The person presses Enter that many times, and then says no.
static bool attend(bool (*step)(struct rig *, struct console, struct error *), struct night *night,
                   size_t approvals, int *questions)
{
    g_autofree char *enters = g_strnfill(approvals, '\n');
    g_autofree char *typed = g_strconcat(enters, " No \r\n", nullptr);
    g_autofree char *shown = nullptr;
    size_t size;
    const struct console console = {fmemopen(typed, strlen(typed), "r"),
                                    open_memstream(&shown, &size)};
    const bool done = step(night->rig, console, &night->error);
    *questions = (int)ftell(console.in);
    fclose(console.in);
    fclose(console.out);
    return done;
}

static void a_new_lab_works_only_after_rehearsal_and_calibration(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "calibration.json", nullptr);
    g_autofree char *change = g_strconcat("cameras.calibration=", path, nullptr);
    struct calibration calibration;
    struct error error;
    assert_ok(calibration_load(&calibration, "config/calibration.twin.json", &error) &&
                  calibration_save(&calibration, path, &error),
              error);
    struct night *night = NIGHT(change);
    int questions;
    reopen_unproven(night);
    assert_false(night_build(night, false));
    assert_contains(night->error.text, "setup arm");

    assert_false(attend(lab_rehearse, night, 30, &questions));
    assert_contains(night->error.text, "at your word");
    assert_false(night_build(night, false));

    assert_ok(attend(lab_rehearse, night, 500, &questions), night->error);
    assert_in_range(questions, 80, 200);
    assert_int_equal(night_count(night, "bead"), 0);
    assert_false(night_build(night, false));
    assert_contains(night->error.text, "--part calibrate");

    assert_ok(attend(lab_calibrate_arm, night, 1, &questions), night->error);
    assert_ok(calibration_load(&calibration, path, &error), error);
    const struct transform truth = transform_from_yaw((struct vec3){0.52, 0, 0}, M_PI / 2);
    assert_near(vec3_distance(calibration.base_from_table.t, truth.t), 0, 0.0005);
    assert_near(transform_angle(calibration.base_from_table, truth), 0, radians(0.2));

    reopen_unproven(night);
    assert_ok(night_score(night), night->error);
    assert_string_equal(night->result.front.name, "cube 1");

    assert_ok(document_set(night->file, "cell.travel_height=255mm", &error), error);
    reopen_unproven(night);
    assert_false(night_trial(night));
    assert_contains(night->error.text, "has not been through this layout");
    night_end(night);
    scratch_remove(folder);
}

static void a_rehearsal_goes_on_after_an_emergency_stop_at_a_persons_word(void **state)
{
    struct night *night = NIGHT("twin.faults=[{kind: emergency_stop, at: 60s}]");
    int questions;
    assert_false(attend(lab_rehearse, night, 500, &questions));
    assert_contains(night->error.text, "emergency stop");

    night_restart(night);
    assert_false(attend(lab_rehearse, night, 0, &questions));
    assert_contains(lab_stock(night->rig)->arm_lock, "emergency stop");

    night_restart(night);
    assert_ok(attend(lab_rehearse, night, 500, &questions), night->error);
    night_end(night);
}

static void a_twins_file_never_drives_an_arm_elsewhere(void **state)
{
    struct night *night = NIGHT("twin.noise=1");
    struct error error;
    assert_ok(document_set(night->file, "twin.in_process=false", &error) &&
                  document_set(night->file, "arm.address=ur5.invalid", &error),
              error);
    assert_null(lab_site_open(&night->options, &error));
    assert_contains(error.text, "drives only a twin");
    night_end(night);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_twins_file_never_drives_an_arm_elsewhere),
        cmocka_unit_test(a_rehearsal_goes_on_after_an_emergency_stop_at_a_persons_word),
        cmocka_unit_test(a_new_lab_works_only_after_rehearsal_and_calibration),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
