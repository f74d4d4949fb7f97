// A row's values, each checked as it is read.
#include <math.h>

#include "connection.h"

bool query_require(struct query *query, int column, bool sound)
{
    if (!sound && !connection_failed(query->db)) {
        const char *name = sqlite3_column_name(query->statement, column);
        g_autofree char *where = name ? g_strdup_printf("a bad value in the column '%s'", name)
                                      : g_strdup("a column is missing");
        database_damaged(query->db, where);
    }
    return sound;
}

// False for null, and for damage.
static bool holds(struct query *query, int column, int type)
{
    const int found = sqlite3_column_type(query->statement, column);
    if (found == type || (found == SQLITE_INTEGER && type == SQLITE_FLOAT))
        return true;
    query_require(query, column,
                  found == SQLITE_NULL && column < sqlite3_column_count(query->statement));
    return false;
}

int64_t query_int(struct query *query, int column)
{
    return holds(query, column, SQLITE_INTEGER) ? sqlite3_column_int64(query->statement, column)
                                                : 0;
}

double query_real(struct query *query, int column)
{
    return holds(query, column, SQLITE_FLOAT) ? sqlite3_column_double(query->statement, column)
                                              : NAN;
}

const char *query_text(struct query *query, int column)
{
    if (!holds(query, column, SQLITE_TEXT))
        return nullptr;
    return (const char *)sqlite3_column_text(query->statement, column);
}

const void *query_blob(struct query *query, int column, size_t *size)
{
    const void *bytes =
        holds(query, column, SQLITE_BLOB) ? sqlite3_column_blob(query->statement, column) : nullptr;
    *size = bytes ? (size_t)sqlite3_column_bytes(query->statement, column) : 0;
    return bytes;
}

const char *query_kept_text(struct query *query, int column, GStringChunk *strings)
{
    const char *text = query_text(query, column);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    return valid ? g_string_chunk_insert_const(strings, valid) : nullptr;
}

json_t *query_json(struct query *query, int column, json_type type)
{
    const char *text = query_text(query, column);
    json_t *json = text ? json_loads(text, 0, nullptr) : nullptr;
    if (text && !query_require(query, column, json && json_typeof(json) == type))
        g_clear_pointer(&json, json_decref);
    return json;
}

int query_between(struct query *query, int column, int low, int high)
{
    const bool whole = holds(query, column, SQLITE_INTEGER);
    const int64_t value = sqlite3_column_int64(query->statement, column);
    return query_require(query, column, whole && value >= low && value <= high) ? (int)value : low;
}

int query_count(struct query *query, int column)
{
    return query_between(query, column, 0, INT_MAX);
}

double query_amount(struct query *query, int column)
{
    const double value = query_real(query, column);
    return query_require(query, column, isfinite(value) && value >= 0) ? value : 0;
}

unsigned query_name(struct query *query, int column, const char *const *names)
{
    const char *text = query_text(query, column);
    for (unsigned i = 0; names[i]; i++)
        if (g_strcmp0(text, names[i]) == 0)
            return i;
    query_require(query, column, false);
    return 0;
}
