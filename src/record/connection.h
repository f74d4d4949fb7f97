// The inside of a database, shared by its file, its statements and its columns.
#ifndef MOTHERLAB_RECORD_CONNECTION_H
#define MOTHERLAB_RECORD_CONNECTION_H

#include <sqlite3.h>

#include "motherlab/record/database.h"

struct query {
    struct database *db;
    sqlite3_stmt *statement; // null if it could not be prepared
};

struct database {
    sqlite3 *handle;
    char *path;
    const struct database_schema *schema;
    enum database_mode mode;
    bool writing;        // a writer has put the file in WAL mode
    bool sound;          // every page has been checked, and no damage has been seen
    GHashTable *queries; // by their SQL
    struct error failure;
};

static inline bool connection_failed(const struct database *db)
{
    return db->failure.kind != ERROR_NONE;
}

// Keeps the first of SQLite's result codes that is a failure.
void connection_latch(struct database *db, int code);
void connection_run_script(struct database *db, const char *sql);

#endif
