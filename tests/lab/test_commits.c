// A crash or a failed write at every commit of the stock, in a build, a trial and a swap.
#include <sqlite3.h>

#include "night.h"

enum mishap { CRASH_BEFORE_COMMIT, CRASH_AFTER_COMMIT, FAILED_WRITE };

// SQLite's hooks for every connection take no context.
static struct {
    enum mishap mishap;
    int commits, fatal; // the count so far, and the one that goes wrong; 0 for none
} disk;

static bool struck(void)
{
    return disk.fatal > 0 && disk.commits >= disk.fatal;
}

// Nothing that a dead process would have written after its death reaches the file.
static int before_commit(void *context)
{
    disk.commits++;
    return struck() && !(disk.mishap == CRASH_AFTER_COMMIT && disk.commits == disk.fatal);
}

// The commit stands, but the lab takes no further step.
static int after_commit(void *context, sqlite3 *db, const char *name, int pages)
{
    return struck() ? SQLITE_IOERR : SQLITE_OK;
}

static int on_statement(unsigned event, void *db, void *statement, void *text)
{
    sqlite3_wal_hook(db, after_commit, nullptr);
    return 0;
}

static int watch_connection(sqlite3 *db, char **message, const void *api)
{
    sqlite3_commit_hook(db, before_commit, nullptr);
    sqlite3_trace_v2(db, SQLITE_TRACE_STMT, on_statement, db);
    return SQLITE_OK;
}

static void score_through(struct night *night, const char *orientation, bool *happened)
{
    night_choose(night, orientation, 20);
    if (!(night_build(night, false) && night_trial(night))) {
        assert_true(struck());
        *happened = true;
        disk.fatal = 0;
        if (disk.mishap != FAILED_WRITE)
            night_restart(night);
        assert_ok(night_score(night), night->error);
    }
}

// `down` uses every station; the second body adds the shelving of the first, and its return.
static bool survives(enum mishap mishap, int commit)
{
    disk.fatal = 0;
    struct night *night = NIGHT("cubes.count=6");
    bool happened = false;
    disk.mishap = mishap;
    disk.commits = 0;
    disk.fatal = commit;
    score_through(night, "down", &happened);
    if (!happened)
        score_through(night, "right", &happened);
    if (!happened)
        score_through(night, "down", &happened);
    disk.fatal = 0;
    assert_true_score(night);

    // One cube may have been glued in vain, and nothing else is lost.
    const struct stock *stock = lab_stock(night->rig);
    int spoilt = 0;
    for (size_t i = 0; i < stock->cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(stock, i);
        spoilt += cube->defect[0] != '\0';
        assert_true(cube->place == PLACE_TRAY || cube->place == PLACE_CHILD);
    }
    assert_in_range(spoilt, 0, 1);
    assert_int_equal(night_count(night, "joint"), stock->children->len);
    night_end(night);
    return happened;
}

static void sweep(enum mishap mishap)
{
    int commit = 1;
    while (survives(mishap, commit))
        commit++;
    print_message("%d commit points\n", commit - 1);
    assert_in_range(commit, 30, 60);
}

static void a_crash_before_each_commit_recovers(void **state)
{
    sweep(CRASH_BEFORE_COMMIT);
}

static void a_crash_after_each_commit_recovers(void **state)
{
    sweep(CRASH_AFTER_COMMIT);
}

static void a_failed_write_at_each_commit_recovers(void **state)
{
    sweep(FAILED_WRITE);
}

int main(int count, char **arguments)
{
    sqlite3_auto_extension((void (*)(void))watch_connection);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_before_each_commit_recovers),
        cmocka_unit_test(a_crash_after_each_commit_recovers),
        cmocka_unit_test(a_failed_write_at_each_commit_recovers),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
