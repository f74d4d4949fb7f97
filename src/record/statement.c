// Statements and transactions, and the failure that they latch.
#include <math.h>

#include "connection.h"

struct sql_value sql_int(int64_t value)
{
    return (struct sql_value){.type = SQL_INT, .integer = value};
}

struct sql_value sql_real(double value)
{
    return (struct sql_value){.type = isnan(value) ? SQL_NULL : SQL_REAL, .real = value};
}

struct sql_value sql_text(const char *text)
{
    return (struct sql_value){.type = text ? SQL_TEXT : SQL_NULL, .pointer = text};
}

struct sql_value sql_blob(const void *bytes, size_t size)
{
    return (struct sql_value){
        .type = bytes ? SQL_BLOB : SQL_NULL, .pointer = bytes, .integer = (int64_t)size};
}

struct sql_value sql_json(const json_t *json)
{
    return (struct sql_value){.type = json ? SQL_JSON : SQL_NULL, .pointer = json};
}

void database_damaged(struct database *db, const char *where)
{
    const char *remedy = db->schema->remedy ? db->schema->remedy : "move it away to start afresh";
    db->sound = false;
    if (!connection_failed(db))
        error_set(&db->failure, ERROR_INPUT,
                  "%s is damaged (%s), and has been left as it is; restore it from a copy, or %s",
                  db->path, where, remedy);
}

void connection_latch(struct database *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || connection_failed(db))
        return;
    const char *cause = sqlite3_errmsg(db->handle);
    switch (code) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: // a table or a column is missing
        database_damaged(db, cause);
        break;
    case SQLITE_FULL:
    case SQLITE_IOERR:
        error_set(&db->failure, ERROR_WAIT, "%s: %s; free some space on its disk", db->path, cause);
        break;
    case SQLITE_BUSY:
        error_set(&db->failure, ERROR_WAIT, "%s: %s", db->path, cause);
        break;
    default:
        error_set(&db->failure, code == SQLITE_CANTOPEN ? ERROR_INPUT : ERROR_STOP, "%s: %s",
                  db->path, cause);
    }
}

void connection_run_script(struct database *db, const char *sql)
{
    if (!connection_failed(db))
        connection_latch(db, sqlite3_exec(db->handle, sql, nullptr, nullptr, nullptr));
}

static int bind(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    switch (value->type) {
    case SQL_INT:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, index, value->pointer, -1, SQLITE_TRANSIENT);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, index, value->pointer, (uint64_t)value->integer,
                                   SQLITE_TRANSIENT);
    case SQL_JSON:
        return sqlite3_bind_text(
            statement, index, json_dumps(value->pointer, JSON_COMPACT | JSON_ENCODE_ANY), -1, free);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

struct query *database_query(struct database *db, const char *sql, const struct sql_value *values)
{
    struct query *query = g_hash_table_lookup(db->queries, sql);
    if (!query) {
        query = g_new0(struct query, 1);
        query->db = db;
        g_hash_table_insert(db->queries, g_strdup(sql), query);
    }
    query_end(query);
    if (!query->statement && !connection_failed(db))
        connection_latch(db, sqlite3_prepare_v2(db->handle, sql, -1, &query->statement, nullptr));
    for (int i = 0; values && values[i].type != SQL_END && !connection_failed(db); i++)
        connection_latch(db, bind(query->statement, i + 1, &values[i]));
    return query;
}

bool query_next(struct query *query)
{
    int code = connection_failed(query->db) ? SQLITE_DONE : sqlite3_step(query->statement);
    connection_latch(query->db, code);
    if (code != SQLITE_ROW)
        query_end(query);
    return code == SQLITE_ROW;
}

void query_end(struct query *query)
{
    sqlite3_reset(query->statement);
}

int64_t database_run(struct database *db, const char *sql, const struct sql_value *values)
{
    struct query *query = database_query(db, sql, values);
    while (query_next(query))
        continue;
    return sqlite3_last_insert_rowid(db->handle);
}

int64_t database_int(struct database *db, const char *sql, const struct sql_value *values)
{
    struct query *query = database_query(db, sql, values);
    int64_t value = query_next(query) ? query_int(query, 0) : 0;
    query_end(query);
    return value;
}

void database_begin(struct database *db)
{
    if (db->mode == DATABASE_WRITE && !db->writing) {
        connection_run_script(db, "PRAGMA journal_mode = WAL");
        db->writing = !connection_failed(db);
    }
    database_run(db, db->mode == DATABASE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", nullptr);
}

bool database_check(struct database *db, struct error *error)
{
    if (!connection_failed(db))
        return true;
    *error = db->failure;
    db->failure.kind = ERROR_NONE;
    return false;
}

bool database_commit(struct database *db, struct error *error)
{
    database_run(db, "COMMIT", nullptr);
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", nullptr, nullptr, nullptr);
    return database_check(db, error);
}
