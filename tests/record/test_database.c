#include <unistd.h>

#include "motherlab/record/database.h"
#include "motherlab/record/folder.h"
#include "support.h"

static const char first_step[] = "CREATE TABLE cube (name TEXT PRIMARY KEY, volts REAL)";
static const struct database_schema old = {"tray", 7, (const char *const[]){first_step, nullptr}};
static const struct database_schema new = {
    "tray", 7, (const char *const[]){first_step, "ALTER TABLE cube ADD slot DEFAULT 3", nullptr}};
static const struct database_schema other = {"shelf", 8,
                                             (const char *const[]){first_step, nullptr}};

static void add_cube(struct database *db, const char *name, double volts)
{
    database_run(db, "INSERT INTO cube (name, volts) VALUES (?, ?)",
                 SQL(sql_text(name), sql_real(volts)));
}

static void a_transaction_is_whole_or_absent(void **state)
{
    struct error error = {};
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "db", nullptr);
    struct database *db = database_open(path, &old, DATABASE_WRITE, &error);
    assert_ok(db, error);
    database_begin(db);
    add_cube(db, "a", 3.7);
    add_cube(db, "a", 3.8);
    add_cube(db, "b", 3.9);
    assert_false(database_commit(db, &error));
    assert_contains(error.text, "UNIQUE");
    assert_int_equal(database_int(db, "SELECT count(*) FROM cube", nullptr), 0);

    database_begin(db);
    add_cube(db, "'); DROP TABLE cube; --", NAN);
    struct database *reader = database_open(path, &old, DATABASE_READ, &error);
    assert_ok(reader, error);
    assert_int_equal(database_int(reader, "SELECT count(*) FROM cube", nullptr), 0);
    assert_ok(database_commit(db, &error), error);
    struct query *row =
        database_query(reader, "SELECT name FROM cube WHERE volts IS NULL", nullptr);
    assert_true(query_next(row));
    assert_string_equal(query_text(row, 0), "'); DROP TABLE cube; --");
    database_close(reader);
    database_close(db);
    scratch_remove(folder);
}

static void every_commit_reaches_the_disk(void **state)
{
    enum { SYNCHRONOUS_FULL = 2 };
    struct error error = {};
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "db", nullptr);
    struct database *db = database_open(path, &old, DATABASE_WRITE, &error);
    assert_ok(db, error);
    assert_int_equal(database_int(db, "PRAGMA synchronous", nullptr), SYNCHRONOUS_FULL);
    database_close(db);
    scratch_remove(folder);
}

static void only_a_writer_migrates_the_file(void **state)
{
    struct error error = {};
    char *folder = scratch_new();
    g_autofree char *path = g_build_filename(folder, "db", nullptr);
    struct database *db = database_open(path, &old, DATABASE_WRITE, &error);
    add_cube(db, "a", 3.7);
    database_close(db);
    for (enum database_mode mode = DATABASE_READ; mode <= DATABASE_WRITE; mode++) {
        db = database_open(path, &new, mode, &error);
        assert_ok(db, error);
        assert_int_equal(database_int(db, "SELECT slot FROM cube WHERE volts = 3.7", nullptr), 3);
        database_close(db);
        db = database_open(path, &old, DATABASE_READ, &error);
        assert_int_equal(db != nullptr, mode == DATABASE_READ);
        database_close(db);
    }
    assert_contains(error.text, "needs a newer motherlab");
    assert_null(database_open(path, &other, DATABASE_WRITE, &error));
    assert_contains(error.text, "is not a motherlab shelf");
    assert_true(g_file_set_contents(path, "this is not a database at all", -1, nullptr));
    assert_null(database_open(path, &old, DATABASE_WRITE, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    scratch_remove(folder);
}

static void a_folder_has_one_writer(void **state)
{
    struct error error = {};
    char *folder = scratch_new();
    assert_false(folder_is_locked(folder));
    int fd = folder_lock(folder, &error);
    assert_true(folder_is_locked(folder));
    assert_int_equal(folder_lock(folder, &error), -1);
    assert_contains(error.text, "in use");
    close(fd);
    assert_false(folder_is_locked(folder));
    scratch_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transaction_is_whole_or_absent),
        cmocka_unit_test(every_commit_reaches_the_disk),
        cmocka_unit_test(only_a_writer_migrates_the_file),
        cmocka_unit_test(a_folder_has_one_writer),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
