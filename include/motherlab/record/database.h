// A versioned SQLite file in WAL mode, whose commits survive a power cut.
//
// The first failure is latched: later statements do nothing and return no rows, until
// database_commit or database_check reports it. So a transaction is straight-line code:
//
//     database_begin(db);
//     database_run(db, "INSERT INTO cube VALUES (?, ?)", SQL(sql_text(name), sql_real(volts)));
//     return database_commit(db, error);
//
// A full or failing disk and a lock held by another process are an ERROR_WAIT, damage is an
// ERROR_INPUT, and anything else an ERROR_STOP. One thread at a time may use a database.
//
// Every change belongs in a transaction. The file stays as it was until the first one begins, so
// read and check it before that.
#ifndef MOTHERLAB_RECORD_DATABASE_H
#define MOTHERLAB_RECORD_DATABASE_H

#include <glib.h>
#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#include "motherlab/base/error.h"

struct database;
struct query;

struct database_schema {
    const char *name; // for messages, such as "campaign record"
    int32_t id;       // SQLite's application_id, which tells our kinds of file apart
    // The SQL that takes a file from each version to the next, ending with null. The first makes
    // version 1. Never change a released step; add one.
    const char *const *steps;
    const char *remedy; // for damage, if there is no copy; null if the file can just be moved away
    bool secret;        // a new file is readable by its owner alone
};

enum database_mode {
    DATABASE_PEEK,  // reads without first checking every page for damage
    DATABASE_READ,  // beside a writer if there is one; an older file is migrated in memory
    DATABASE_WRITE, // creates or migrates the file
};

enum sql_type { SQL_END, SQL_NULL, SQL_INT, SQL_REAL, SQL_TEXT, SQL_BLOB, SQL_JSON };

struct sql_value {
    enum sql_type type;
    int64_t integer; // or a blob's size
    double real;
    const void *pointer;
};

// The values of a statement's parameters. Pass null if it has none.
#define SQL(...) ((const struct sql_value[]){__VA_ARGS__, {.type = SQL_END}})

// NAN and null pointers are stored as null. Values are copied.
struct sql_value sql_int(int64_t value);
struct sql_value sql_real(double value);
struct sql_value sql_text(const char *text);
struct sql_value sql_blob(const void *bytes, size_t size);
struct sql_value sql_json(const json_t *json);

// A file that is damaged, of another kind or of a newer version is an ERROR_INPUT, as is a missing
// one when reading. A new file appears with all its tables or not at all, so an empty one is
// damaged. Only one process at a time may write.
struct database *database_open(const char *path, const struct database_schema *schema,
                               enum database_mode mode, struct error *error);
void database_close(struct database *db);

// Stops waiting for the disk at each commit. A power cut may then lose the latest commits, but
// leaves the file whole: right for work that repeats exactly.
void database_relax(struct database *db);

// A reader's transaction sees one moment of the file.
void database_begin(struct database *db);
// After any failure since the last report, rolls back and reports it.
bool database_commit(struct database *db, struct error *error);
// Reports and clears a failure outside a transaction.
bool database_check(struct database *db, struct error *error);

// Latches that the file is damaged, with a few words on where.
void database_damaged(struct database *db, const char *where);

// Runs one statement and returns the last rowid inserted. Statements are prepared once.
int64_t database_run(struct database *db, const char *sql, const struct sql_value *values);

// The first column of the first row, or 0 if there is none.
int64_t database_int(struct database *db, const char *sql, const struct sql_value *values);

// Call query_next until it is false, or end early with query_end. The query belongs to the
// database, and the same SQL cannot be running twice.
struct query *database_query(struct database *db, const char *sql, const struct sql_value *values);
bool query_next(struct query *query);
void query_end(struct query *query);

// Columns count from 0. Null reads as 0, NAN or null, and a value of another type is damage. Text
// and bytes last until the next row.
int64_t query_int(struct query *query, int column);
double query_real(struct query *query, int column);
const char *query_text(struct query *query, int column);
const void *query_blob(struct query *query, int column, size_t *size);
// A copy in `strings`, as valid UTF-8.
const char *query_kept_text(struct query *query, int column, GStringChunk *strings);
// A new reference.
json_t *query_json(struct query *query, int column, json_type type);

// For these, null and any value but those allowed are damage, and read as the least allowed.
int query_between(struct query *query, int column, int low, int high);
int query_count(struct query *query, int column);
double query_amount(struct query *query, int column); // finite and not negative
// The index in `names`, which ends with null.
unsigned query_name(struct query *query, int column, const char *const *names);

// Latches damage in that column unless `sound`, which it returns.
bool query_require(struct query *query, int column, bool sound);

#endif
