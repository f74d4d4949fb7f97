// Lab files, taught stations and the stock's file.
#include "layout.h"
#include "motherlab/record/stock.h"
#include "stations.h"
#include "support.h"

static struct document *lab_file(const char *change)
{
    struct error error;
    struct document *file = document_load("config/lab.example.yaml", &error);
    assert_ok(file && document_set(file, change, &error), error);
    return file;
}

static void both_arms_can_work_a_full_tray(void **state)
{
    static const char *const models[] = {"arm.model=ur5", "arm.model=ur5e"};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        struct error error;
        struct lab_settings settings;
        struct document *file = lab_file(models[i]);
        assert_ok(document_set(file, "cubes={count: 24}", &error), error);
        assert_ok(lab_settings_read(&settings, file, &error), error);
        document_free(file);
    }
}

static void an_unworkable_cell_is_refused_with_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {"cell.tray.first={position: [900mm, 500mm, 0mm]}", "tray slot 1"},
        {"cell.shelf.first={position: [-900mm, -500mm, 0mm]}", "shelf slot 1"},
        {"cell.arena.half_size=500mm", "of the arena"},
        {"cell.purge={position: [420mm, -460mm, 40mm]}", "the glue station"},
        {"cell.travel_height=150mm", "the regrasp stand"},
        {"arm.keep_out=[{name: post, from: [500mm, 0mm, 0mm], to: [520mm, 20mm, 1m]}]", "post"},
        {"arm.table_height=20mm", "arm.table_height"},
        {"cubes={count: 25}", "24 slots"},
        {"cubes={count: 1}", "at least two"},
        {"cell.shelf={columns: 1, rows: 1}", "only 1 slots"},
        {"cell.nozzle.tip=[100mm, 0mm, -30mm]", "-40 mm or less"},
        {"cell.nozzle.tip=[130mm, 0mm, -45mm]", "at least 166 mm"},
        {"glue.warm_up=20min", "warm_up_limit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {};
        struct lab_settings settings;
        struct document *file = lab_file(cases[i][0]);
        lab_settings_read(&settings, file, &error);
        assert_contains(error.text, cases[i][1]);
        assert_int_equal(error.kind, ERROR_INPUT);
        document_free(file);
    }
}

static void taught_stations_count_unless_the_file_overrides_them(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "stations.yaml", nullptr);
    g_autofree char *change = g_strconcat("stations=", path, nullptr);
    struct error error;
    struct lab_settings settings;
    struct document *file = lab_file(change);
    assert_ok(lab_settings_read(&settings, file, &error), error);
    g_autofree char *untaught = layout_digest(&settings);
    document_free(file);

    assert_ok(
        stations_save(path, "tray.first", (struct station){{1, 1, 1}}, &error) &&
            stations_save(path, "purge", (struct station){{0.43, -0.56, 0.04}}, &error) &&
            stations_save(path, "tray.first", (struct station){{-0.34, 0.37, 0}, 0.01}, &error),
        error);
    file = lab_file(change);
    assert_ok(document_set(file, "cell.purge={position: [420mm, -570mm, 40mm]}", &error), error);
    assert_ok(lab_settings_read(&settings, file, &error), error);
    assert_near(settings.cell.tray.first.position.x, -0.34, 1e-5);
    assert_near(settings.cell.tray.first.yaw, 0.01, 1e-5);
    assert_near(settings.cell.purge.position.y, -0.57, 1e-9);
    g_autofree char *taught = layout_digest(&settings);
    assert_string_not_equal(taught, untaught);
    document_free(file);
    scratch_remove(folder);
}

static void the_stock_reads_back_and_has_one_owner(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "stock.db", nullptr);
    struct error error;
    struct stock stock = {};
    struct stock_file *file = stock_open(&stock, path, &error);
    assert_ok(file, error);
    const struct transform pose = transform_from_yaw((struct vec3){0.1, 0.2, 0.3}, 2);
    const struct stock_cube cube = {7, 0, PLACE_CHILD, "flat", NAN, 0.25};
    const struct stock_child child = {3,           2, 0.015, {7, 8},  pose, true,
                                      PLACE_SHELF, 4, "",    "night", 9};
    g_array_append_val(stock.cubes, cube);
    g_array_append_vals(stock.cubes, &(struct stock_cube){8, 1, PLACE_CHILD}, 1);
    stock.children_made = 3;
    g_array_append_val(stock.children, child);
    stock.act =
        (struct stock_act){ACT_BOND, true, 3, PLACE_PEDESTAL, PLACE_ARENA, pose, pose, pose};
    stock.chore = CHORE_ARM;
    assert_ok(stock_commit(file, &stock, "test", &error), error);
    stock_clear(&stock);

    assert_null(stock_open(&stock, path, &error));
    assert_contains(error.text, "another motherlab process");
    stock_close(file);
    file = stock_open(&stock, path, &error);
    assert_ok(file, error);
    assert_string_equal(stock_find_cube(&stock, 7)->defect, "flat");
    assert_true(isnan(stock_find_cube(&stock, 7)->volts));
    assert_true(stock_child_in(&stock, PLACE_SHELF)->offset == 0.015);
    assert_string_equal(stock_find_child(&stock, 3)->campaign, "night");
    assert_int_equal(stock.act.kind, ACT_BOND);
    assert_int_equal(stock.chore, CHORE_ARM);
    assert_near(transform_angle(stock.act.tool_at_to, pose), 0, 1e-7);
    stock_close(file);
    stock_clear(&stock);
    scratch_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_arms_can_work_a_full_tray),
        cmocka_unit_test(an_unworkable_cell_is_refused_with_the_cause),
        cmocka_unit_test(taught_stations_count_unless_the_file_overrides_them),
        cmocka_unit_test(the_stock_reads_back_and_has_one_owner),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
