#include <sqlite3.h>

#include "motherlab/record/stock.h"
#include "support.h"

static void a_stock_of_version_1_opens_whole(void **state)
{
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "lab.db", nullptr), *dump = nullptr;
    assert_true(g_file_get_contents("tests/record/version-1/stock.sql", &dump, nullptr, nullptr));
    sqlite3 *db = nullptr;
    sqlite3_open(path, &db);
    assert_int_equal(sqlite3_exec(db, dump, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(db);

    struct error error;
    struct stock stock;
    struct stock_file *file = stock_open(&stock, path, &error);
    assert_ok(file, error);
    assert_int_equal(stock.cubes->len, 12);
    assert_int_equal(stock_find_cube(&stock, 2)->place, PLACE_CHILD);
    assert_int_equal(stock_find_cube(&stock, 12)->place, PLACE_TRAY);
    assert_int_equal(stock_find_cube(&stock, 12)->slot, 11);
    assert_int_equal(stock.children_made, 1);
    const struct stock_child *child = stock_child_in(&stock, PLACE_PEDESTAL);
    assert_int_equal(child->orientation, 2);
    assert_int_equal(child->cubes[1], 2);
    assert_near(child->offset, 0.01, 1e-12);
    assert_near(child->front_from_rear.t.y, 0.06, 1e-9);
    assert_true(stock.act.kind == ACT_CARRY && stock.act.of_child && stock.act.item == 1);
    assert_true(stock.act.from == PLACE_PEDESTAL && stock.act.to == PLACE_ARENA);
    assert_near(stock.act.tool_at_from.t.x, 0.36, 1e-9);
    stock_close(file);
    stock_clear(&stock);
    scratch_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stock_of_version_1_opens_whole)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
