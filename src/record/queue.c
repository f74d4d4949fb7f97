#include "motherlab/record/queue.h"

#include "motherlab/record/database.h"

enum { LONGEST_FOLDER_NAME = 40 };

static const char *const steps[] = {
    "CREATE TABLE campaign (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL,"
    " folder TEXT NOT NULL, state TEXT NOT NULL, message TEXT, submitted TEXT NOT NULL,"
    " submission TEXT NOT NULL);"
    "CREATE INDEX campaign_by_state ON campaign (state, id);"
    "CREATE TABLE queue (paused INTEGER NOT NULL);"
    "INSERT INTO queue VALUES (0);",
    nullptr,
};
static const struct database_schema schema = {
    .name = "daemon's queue",
    .id = 0x4d4c5155 /* "MLQU" */,
    .steps = steps,
    .remedy = "move the whole state folder away, and submit the campaigns again",
    .secret = true};

static const char *const state_names[] = {"queued",  "running", "finished",
                                          "stopped", "failed",  nullptr};

struct queue {
    struct database *db;
};

static bool check_rows(struct database *db, struct error *error)
{
    if (database_int(db, "SELECT count(*) = 1 AND paused IN (0, 1) FROM queue", nullptr) == 0)
        database_damaged(db, "it does not say whether it is paused");
    struct query *row = database_query(
        db, "SELECT id, state, name, folder, message, submitted, submission FROM campaign",
        nullptr);
    while (query_next(row)) {
        query_between(row, 0, 1, INT_MAX);
        for (int column = 2; column <= 5; column++) {
            const char *text = query_text(row, column);
            query_require(row, column, !text || g_utf8_validate(text, -1, nullptr));
        }
        // A finished campaign is never loaded again.
        if (query_name(row, 1, state_names) != QUEUE_FINISHED)
            json_decref(query_json(row, 6, JSON_OBJECT));
    }
    return database_check(db, error);
}

struct queue *queue_open(const char *path, struct error *error)
{
    struct queue *queue = g_new(struct queue, 1);
    queue->db = database_open(path, &schema, DATABASE_WRITE, error);
    if (!queue->db || !check_rows(queue->db, error))
        g_clear_pointer(&queue, queue_close);
    return queue;
}

void queue_close(struct queue *queue)
{
    if (queue)
        database_close(queue->db);
    g_free(queue);
}

void queue_entry_clear(struct queue_entry *entry)
{
    g_free(entry->name);
    g_free(entry->folder);
    json_decref(entry->submission);
    *entry = (struct queue_entry){};
}

bool queue_find(struct queue *queue, struct queue_entry *entry, int id, struct error *error)
{
    *entry = (struct queue_entry){};
    struct query *row = database_query(
        queue->db, "SELECT name, folder, submission, state FROM campaign WHERE id = ?",
        SQL(sql_int(id)));
    while (query_next(row))
        *entry =
            (struct queue_entry){id, query_name(row, 3, state_names), g_strdup(query_text(row, 0)),
                                 g_strdup(query_text(row, 1)), query_json(row, 2, JSON_OBJECT)};
    return database_check(queue->db, error);
}

bool queue_next(struct queue *queue, struct queue_entry *entry, struct error *error)
{
    const int64_t id = database_int(queue->db,
                                    "SELECT id FROM campaign WHERE state IN ('running', 'queued')"
                                    " ORDER BY state = 'queued', id LIMIT 1",
                                    nullptr);
    return queue_find(queue, entry, (int)id, error);
}

static int64_t count_queued(struct queue *queue)
{
    return database_int(queue->db, "SELECT count(*) FROM campaign WHERE state = 'queued'", nullptr);
}

bool queue_add(struct queue *queue, struct queue_entry *entry, const char *name,
               const json_t *submission, struct error *error)
{
    if (count_queued(queue) >= QUEUE_MAX_WAITING)
        return error_set(error, ERROR_WAIT, "the queue already holds %d campaigns; stop one first",
                         QUEUE_MAX_WAITING);
    g_autofree char *plain = g_strndup(name, LONGEST_FOLDER_NAME);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    database_begin(queue->db);
    const int64_t id = database_run(queue->db,
                                    "INSERT INTO campaign VALUES (NULL, ?, '', 'queued', NULL,"
                                    " strftime('%Y-%m-%dT%H:%M:%SZ'), ?)",
                                    SQL(sql_text(name), sql_json(submission)));
    database_run(queue->db, "UPDATE campaign SET folder = id || '-' || ? WHERE id = ?",
                 SQL(sql_text(plain), sql_int(id)));
    return database_commit(queue->db, error) && queue_find(queue, entry, (int)id, error);
}

bool queue_set_state(struct queue *queue, int id, enum queue_state state, const char *message,
                     struct error *error)
{
    database_begin(queue->db);
    database_run(queue->db, "UPDATE campaign SET state = ?, message = ? WHERE id = ?",
                 SQL(sql_text(state_names[state]), sql_text(message), sql_int(id)));
    return database_commit(queue->db, error);
}

bool queue_set_paused(struct queue *queue, bool paused, struct error *error)
{
    database_begin(queue->db);
    database_run(queue->db, "UPDATE queue SET paused = ?", SQL(sql_int(paused)));
    return database_commit(queue->db, error);
}

json_t *queue_list(struct queue *queue, struct error *error)
{
    json_t *entries = json_array();
    struct query *row =
        database_query(queue->db,
                       "SELECT id, name, folder, state, message, submitted FROM campaign"
                       " WHERE state IN ('running', 'queued')"
                       " OR id IN (SELECT id FROM campaign WHERE state NOT IN ('running', 'queued')"
                       " ORDER BY id DESC LIMIT ?) ORDER BY id",
                       SQL(sql_int(QUEUE_LISTED_ENDED)));
    while (query_next(row))
        json_array_append_new(
            entries, json_pack("{s:I, s:s, s:s, s:s, s:s?, s:s}", "id",
                               (json_int_t)query_int(row, 0), "name", query_text(row, 1), "folder",
                               query_text(row, 2), "state", query_text(row, 3), "message",
                               query_text(row, 4), "submitted", query_text(row, 5)));
    json_t *list = json_pack("{s:b, s:I, s:o}", "paused",
                             database_int(queue->db, "SELECT paused FROM queue", nullptr) != 0,
                             "queued", (json_int_t)count_queued(queue), "queue", entries);
    if (database_check(queue->db, error))
        return list;
    json_decref(list);
    return nullptr;
}
