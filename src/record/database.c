// A database's file: making, checking, migrating and closing it.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"

enum { BUSY_TIMEOUT_MS = 5000 };

static void query_free(void *pointer)
{
    struct query *query = pointer;
    sqlite3_finalize(query->statement);
    g_free(query);
}

static void disconnect(struct database *db)
{
    g_hash_table_remove_all(db->queries);
    sqlite3_close(db->handle);
    db->handle = nullptr;
}

static void connect_to(struct database *db, const char *name, int flags, const char *vfs)
{
    disconnect(db);
    connection_latch(db, sqlite3_open_v2(name, &db->handle, flags | SQLITE_OPEN_NOMUTEX, vfs));
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    // Closing would otherwise write a killed process's log into a file that may be damaged.
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

static bool has_companion(const struct database *db, const char *suffix)
{
    g_autofree char *path = g_strconcat(db->path, suffix, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static int64_t latest_version(const struct database_schema *schema)
{
    int64_t version = 0;
    while (schema->steps[version])
        version++;
    return version;
}

static void run_steps(struct database *db, int64_t version)
{
    for (; db->schema->steps[version]; version++) {
        g_autofree char *stamp =
            g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %lld",
                            db->schema->id, (long long)version + 1);
        connection_run_script(db, db->schema->steps[version]);
        connection_run_script(db, stamp);
    }
}

// What a deleted file left behind would be taken for part of the new one.
static void remove_companions(const struct database *db)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(db->path, suffixes[i], nullptr);
        unlink(path);
    }
}

static bool create_file(struct database *db, struct error *error)
{
    connect_to(db, ":memory:", SQLITE_OPEN_READWRITE, nullptr);
    run_steps(db, 0);
    if (!database_check(db, error))
        return false;
    remove_companions(db);
    sqlite3_int64 size = 0;
    void *bytes = sqlite3_serialize(db->handle, "main", &size, 0);
    g_autoptr(GError) problem = nullptr;
    g_file_set_contents_full(db->path, bytes, size,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                             db->schema->secret ? 0600 : 0644, &problem);
    sqlite3_free(bytes);
    if (!problem)
        return true;
    const bool barred = problem->code == G_FILE_ERROR_ACCES || problem->code == G_FILE_ERROR_ROFS;
    return error_set(error, barred ? ERROR_INPUT : ERROR_WAIT, "%s", problem->message);
}

static void move_to_memory(struct database *db)
{
    sqlite3 *memory = nullptr;
    connection_latch(db, sqlite3_open(":memory:", &memory));
    sqlite3_backup *backup = sqlite3_backup_init(memory, "main", db->handle, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    connection_latch(db, sqlite3_backup_finish(backup));
    disconnect(db);
    db->handle = memory;
}

// Reading a file in WAL mode takes a -shm file, which a read-only folder may lack. A writer would
// have made one, so there is none, and the file and its log can be copied without locks.
static void copy_unlocked(struct database *db)
{
    g_autofree char *escaped = g_uri_escape_string(db->path, nullptr, false);
    g_autofree char *uri =
        g_strconcat("file:", escaped, has_companion(db, "-wal") ? "" : "?immutable=1", nullptr);
    connect_to(db, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, "unix-none");
    // In this mode the log's index is kept in memory.
    connection_run_script(db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version");
    if (!connection_failed(db))
        move_to_memory(db);
}

static void open_file(struct database *db)
{
    // A reader may have to recover the file after a crash. SQLite falls back to reading only.
    connect_to(db, db->path, SQLITE_OPEN_READWRITE, nullptr);
    if (connection_failed(db))
        return;
    const int code = sqlite3_exec(db->handle, "PRAGMA user_version", nullptr, nullptr, nullptr);
    if ((code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && db->mode != DATABASE_WRITE &&
        !has_companion(db, "-shm") && !has_companion(db, "-journal"))
        copy_unlocked(db);
    else
        connection_latch(db, code);
}

static int64_t read_version(struct database *db)
{
    const struct database_schema *schema = db->schema;
    const int64_t version = database_int(db, "PRAGMA user_version", nullptr);
    const int64_t id = database_int(db, "PRAGMA application_id", nullptr);
    if (database_int(db, "SELECT count(*) FROM sqlite_master", nullptr) == 0)
        database_damaged(db, "it has no tables");
    if (connection_failed(db))
        return 0;
    if (id != schema->id || version < 1)
        error_set(&db->failure, ERROR_INPUT, "%s is not a motherlab %s", db->path, schema->name);
    else if (version > latest_version(schema))
        error_set(&db->failure, ERROR_INPUT,
                  "%s is a version %lld %s, which needs a newer motherlab", db->path,
                  (long long)version, schema->name);
    return version;
}

static void check_pages(struct database *db, off_t size)
{
    struct query *verdict = database_query(db, "PRAGMA quick_check(1)", nullptr);
    db->sound = true;
    while (query_next(verdict))
        if (g_strcmp0(query_text(verdict, 0), "ok") != 0)
            database_damaged(db, "it fails SQLite's quick_check");
    // SQLite pads a short last page with zeros. Only a log can make up for one.
    const int64_t page_size = database_int(db, "PRAGMA page_size", nullptr);
    if (page_size && size % page_size && !has_companion(db, "-wal"))
        database_damaged(db, "it is cut short");
}

static bool prepare_file(struct database *db, struct error *error)
{
    struct stat status;
    if (stat(db->path, &status) != 0)
        return error_set(error, ERROR_INPUT, "%s: %s", db->path, g_strerror(errno));
    // Asked before SQLite sees it, which would delete the log of an empty file.
    if (status.st_size == 0)
        database_damaged(db, "it is empty");
    else
        open_file(db);
    if (!database_check(db, error))
        return false;
    database_run(db, "BEGIN", nullptr);
    const int64_t version = read_version(db);
    if (db->mode != DATABASE_PEEK && stat(db->path, &status) == 0)
        check_pages(db, status.st_size);
    if (!database_commit(db, error))
        return false;
    connection_run_script(db, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (version == latest_version(db->schema))
        return database_check(db, error);
    if (db->mode != DATABASE_WRITE)
        move_to_memory(db);
    database_begin(db);
    run_steps(db, version);
    return database_commit(db, error);
}

struct database *database_open(const char *path, const struct database_schema *schema,
                               enum database_mode mode, struct error *error)
{
    struct database *db = g_new(struct database, 1);
    *db = (struct database){
        .path = g_strdup(path),
        .schema = schema,
        .mode = mode,
        .queries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, query_free),
    };
    const bool missing = mode == DATABASE_WRITE && access(path, F_OK) != 0 && errno == ENOENT;
    if ((!missing || create_file(db, error)) && prepare_file(db, error))
        return db;
    database_close(db);
    return nullptr;
}

void database_close(struct database *db)
{
    if (!db)
        return;
    g_hash_table_remove_all(db->queries);
    if (db->handle && db->sound && (db->writing || db->mode == DATABASE_READ))
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    // Out of WAL mode, any client can read the file from a read-only folder, such as an archive.
    // Beside another connection this fails at once, and does no harm.
    if (db->sound && db->writing) {
        sqlite3_busy_timeout(db->handle, 0);
        sqlite3_exec(db->handle, "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
    }
    disconnect(db);
    g_hash_table_destroy(db->queries);
    g_free(db->path);
    g_free(db);
}

void database_relax(struct database *db)
{
    connection_run_script(db, "PRAGMA synchronous = NORMAL");
}
