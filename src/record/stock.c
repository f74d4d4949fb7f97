#include "motherlab/record/stock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "motherlab/record/database.h"

struct stock_file {
    struct database *db;
    int lock_fd;
};

const char *const place_names[] = {"tray",  "pedestal", "regrasp stand", "arena",
                                   "shelf", "child",    "gone"};

// Enums are stored as their numbers, and poses as [x, y, z, rx, ry, rz] in metres and radians.
static const char *const steps[] = {
    "CREATE TABLE lab (one INTEGER PRIMARY KEY CHECK (one = 1), children_made INTEGER NOT NULL,"
    "  bad_builds INTEGER NOT NULL, glue_fault TEXT NOT NULL, chore INTEGER NOT NULL,"
    "  arm_lock TEXT NOT NULL, rehearsed TEXT NOT NULL);"
    "CREATE TABLE cube (id INTEGER PRIMARY KEY, slot INTEGER NOT NULL,"
    "  place INTEGER NOT NULL CHECK (place BETWEEN 0 AND 6), defect TEXT NOT NULL, volts REAL,"
    "  charge REAL NOT NULL);"
    "CREATE TABLE child (id INTEGER PRIMARY KEY,"
    "  orientation INTEGER NOT NULL CHECK (orientation BETWEEN 0 AND 2), offset REAL NOT NULL,"
    "  front INTEGER NOT NULL, rear INTEGER NOT NULL, front_from_rear TEXT NOT NULL,"
    "  inspected INTEGER NOT NULL, place INTEGER NOT NULL CHECK (place BETWEEN 0 AND 6),"
    "  slot INTEGER NOT NULL, defect TEXT NOT NULL, campaign TEXT NOT NULL,"
    "  build INTEGER NOT NULL);"
    "CREATE TABLE act (one INTEGER PRIMARY KEY CHECK (one = 1), kind INTEGER NOT NULL,"
    "  of_child INTEGER NOT NULL, item INTEGER NOT NULL, source INTEGER NOT NULL,"
    "  target INTEGER NOT NULL, tool_from_item TEXT NOT NULL, tool_at_source TEXT NOT NULL,"
    "  tool_at_target TEXT NOT NULL);"
    "CREATE TABLE journal (number INTEGER PRIMARY KEY,"
    "  time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, entry TEXT NOT NULL);",
    nullptr,
};

static const struct database_schema schema = {
    .name = "stock database",
    .id = 0x4d4c5354 /* "MLST" */,
    .steps = steps,
    .remedy =
        "empty the cell, refill the tray, move the file away and run `motherlab setup stock`"};

// A lab outlives many campaigns, so only its last weeks are kept.
enum { JOURNAL_ENTRIES = 100000 };

static json_t *pose_to_json(struct transform pose)
{
    const struct vec3 turn = transform_rotation_vector(pose);
    return json_pack("[ffffff]", pose.t.x, pose.t.y, pose.t.z, turn.x, turn.y, turn.z);
}

static struct transform query_pose(struct query *query, int column)
{
    json_auto_t *json = query_json(query, column, JSON_ARRAY);
    struct vec3 position = {};
    struct vec3 turn = {};
    query_require(query, column,
                  json_unpack(json, "[FFFFFF!]", &position.x, &position.y, &position.z, &turn.x,
                              &turn.y, &turn.z) == 0);
    return transform_from_rotation_vector(position, turn);
}

static enum place query_place(struct query *query, int column)
{
    return (enum place)query_between(query, column, PLACE_TRAY, PLACE_GONE);
}

static void copy_text(char *text, size_t size, struct query *query, int column)
{
    const char *stored = query_text(query, column);
    g_strlcpy(text, stored ? stored : "", size);
}

static void read_lab(struct stock *stock, struct database *db)
{
    struct query *row = database_query(db, "SELECT * FROM lab", nullptr);
    while (query_next(row)) {
        stock->children_made = query_count(row, 1);
        stock->bad_builds = query_count(row, 2);
        copy_text(stock->glue_fault, sizeof stock->glue_fault, row, 3);
        stock->chore = (enum chore)query_between(row, 4, CHORE_NONE, CHORE_REPAIR);
        copy_text(stock->arm_lock, sizeof stock->arm_lock, row, 5);
        copy_text(stock->rehearsed, sizeof stock->rehearsed, row, 6);
    }
    // Without that row, a lock on the arm would be forgotten.
    if (database_int(db, "SELECT EXISTS (SELECT * FROM journal) != EXISTS (SELECT * FROM lab)",
                     nullptr))
        database_damaged(db, "its lab or its journal is missing");
}

static void read_cubes(struct stock *stock, struct database *db)
{
    struct query *row = database_query(db, "SELECT * FROM cube ORDER BY slot", nullptr);
    for (int slot = 0; query_next(row); slot++) {
        struct stock_cube cube = {.id = query_count(row, 0),
                                  .slot = query_between(row, 1, slot, slot),
                                  .place = query_place(row, 2),
                                  .volts = query_real(row, 4),
                                  .charge = query_real(row, 5)};
        copy_text(cube.defect, sizeof cube.defect, row, 3);
        g_array_append_val(stock->cubes, cube);
    }
}

static void read_children(struct stock *stock, struct database *db)
{
    struct query *row = database_query(db, "SELECT * FROM child ORDER BY id", nullptr);
    while (query_next(row)) {
        struct stock_child child = {.id = query_between(row, 0, 1, stock->children_made),
                                    .orientation = query_between(row, 1, 0, 2),
                                    .offset = query_real(row, 2),
                                    .cubes = {query_count(row, 3), query_count(row, 4)},
                                    .front_from_rear = query_pose(row, 5),
                                    .inspected = query_between(row, 6, 0, 1),
                                    .place = query_place(row, 7),
                                    .slot = query_count(row, 8),
                                    .build = query_count(row, 11)};
        query_require(row, 3, stock_find_cube(stock, child.cubes[0]) != nullptr);
        query_require(row, 4, stock_find_cube(stock, child.cubes[1]) != nullptr);
        copy_text(child.defect, sizeof child.defect, row, 9);
        copy_text(child.campaign, sizeof child.campaign, row, 10);
        g_array_append_val(stock->children, child);
    }
}

static void read_act(struct stock *stock, struct database *db)
{
    struct query *row = database_query(db, "SELECT * FROM act", nullptr);
    while (query_next(row)) {
        stock->act =
            (struct stock_act){.kind = (enum act_kind)query_between(row, 1, ACT_CARRY, ACT_BOND),
                               .of_child = query_between(row, 2, 0, 1),
                               .item = query_count(row, 3),
                               .from = query_place(row, 4),
                               .to = query_place(row, 5),
                               .tool_from_item = query_pose(row, 6),
                               .tool_at_from = query_pose(row, 7),
                               .tool_at_to = query_pose(row, 8)};
        query_require(row, 3,
                      stock->act.of_child ? stock_find_child(stock, stock->act.item) != nullptr
                                          : stock_find_cube(stock, stock->act.item) != nullptr);
    }
}

static bool read_stock(struct stock *stock, struct database *db, struct error *error)
{
    *stock = (struct stock){.cubes = g_array_new(false, true, sizeof(struct stock_cube)),
                            .children = g_array_new(false, true, sizeof(struct stock_child))};
    read_lab(stock, db);
    read_cubes(stock, db);
    read_children(stock, db);
    read_act(stock, db);
    return database_check(db, error);
}

// The kernel lifts the lock when its holder ends, however that happens.
static bool take_lock(struct stock_file *file, const char *path, struct error *error)
{
    g_autofree char *lock_path = g_strconcat(path, ".lock", nullptr);
    file->lock_fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file->lock_fd < 0)
        return error_set(error, ERROR_INPUT,
                         "cannot write %s: %s; set the lab's `database` to a writable place",
                         lock_path, g_strerror(errno));
    if (flock(file->lock_fd, LOCK_EX | LOCK_NB) != 0)
        return error_set(error, ERROR_STOP,
                         "another motherlab process is using this lab (%s); stop that one first",
                         path);
    return true;
}

struct stock_file *stock_open(struct stock *stock, const char *path, struct error *error)
{
    struct stock_file *file = g_new0(struct stock_file, 1);
    if (take_lock(file, path, error))
        file->db = database_open(path, &schema, DATABASE_WRITE, error);
    if (file->db && read_stock(stock, file->db, error))
        return file;
    if (file->db)
        stock_clear(stock);
    stock_close(file);
    return nullptr;
}

void stock_close(struct stock_file *file)
{
    if (!file)
        return;
    database_close(file->db);
    if (file->lock_fd >= 0)
        close(file->lock_fd);
    g_free(file);
}

void stock_clear(struct stock *stock)
{
    g_clear_pointer(&stock->cubes, g_array_unref);
    g_clear_pointer(&stock->children, g_array_unref);
}

static void write_cubes(struct database *db, const struct stock *stock)
{
    database_run(db, "DELETE FROM cube", nullptr);
    for (size_t i = 0; i < stock->cubes->len; i++) {
        const struct stock_cube *cube = stock_cube_at(stock, i);
        database_run(db, "INSERT INTO cube VALUES (?, ?, ?, ?, ?, ?)",
                     SQL(sql_int(cube->id), sql_int(cube->slot), sql_int(cube->place),
                         sql_text(cube->defect), sql_real(cube->volts), sql_real(cube->charge)));
    }
}

static void write_children(struct database *db, const struct stock *stock)
{
    database_run(db, "DELETE FROM child", nullptr);
    for (size_t i = 0; i < stock->children->len; i++) {
        const struct stock_child *child = stock_child_at(stock, i);
        json_auto_t *joint = pose_to_json(child->front_from_rear);
        database_run(db, "INSERT INTO child VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     SQL(sql_int(child->id), sql_int(child->orientation), sql_real(child->offset),
                         sql_int(child->cubes[0]), sql_int(child->cubes[1]), sql_json(joint),
                         sql_int(child->inspected), sql_int(child->place), sql_int(child->slot),
                         sql_text(child->defect), sql_text(child->campaign),
                         sql_int(child->build)));
    }
}

static void write_act(struct database *db, const struct stock_act *act)
{
    database_run(db, "DELETE FROM act", nullptr);
    if (act->kind == ACT_NONE)
        return;
    json_auto_t *grip = pose_to_json(act->tool_from_item);
    json_auto_t *source = pose_to_json(act->tool_at_from);
    json_auto_t *target = pose_to_json(act->tool_at_to);
    database_run(db, "INSERT INTO act VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_int(act->kind), sql_int(act->of_child), sql_int(act->item),
                     sql_int(act->from), sql_int(act->to), sql_json(grip), sql_json(source),
                     sql_json(target)));
}

bool stock_commit(struct stock_file *file, const struct stock *stock, const char *entry,
                  struct error *error)
{
    struct database *db = file->db;
    database_begin(db);
    database_run(db, "REPLACE INTO lab VALUES (1, ?, ?, ?, ?, ?, ?)",
                 SQL(sql_int(stock->children_made), sql_int(stock->bad_builds),
                     sql_text(stock->glue_fault), sql_int(stock->chore), sql_text(stock->arm_lock),
                     sql_text(stock->rehearsed)));
    write_cubes(db, stock);
    write_children(db, stock);
    write_act(db, &stock->act);
    const int64_t number =
        database_run(db, "INSERT INTO journal (entry) VALUES (?)", SQL(sql_text(entry)));
    database_run(db, "DELETE FROM journal WHERE number <= ?",
                 SQL(sql_int(number - JOURNAL_ENTRIES)));
    return database_commit(db, error);
}

struct stock_cube *stock_find_cube(const struct stock *stock, int id)
{
    for (size_t i = 0; i < stock->cubes->len; i++)
        if (stock_cube_at(stock, i)->id == id)
            return stock_cube_at(stock, i);
    return nullptr;
}

struct stock_child *stock_find_child(const struct stock *stock, int id)
{
    for (size_t i = 0; i < stock->children->len; i++)
        if (stock_child_at(stock, i)->id == id)
            return stock_child_at(stock, i);
    return nullptr;
}

struct stock_cube *stock_cube_in(const struct stock *stock, enum place place)
{
    for (size_t i = 0; i < stock->cubes->len; i++)
        if (stock_cube_at(stock, i)->place == place)
            return stock_cube_at(stock, i);
    return nullptr;
}

struct stock_child *stock_child_in(const struct stock *stock, enum place place)
{
    for (size_t i = 0; i < stock->children->len; i++)
        if (stock_child_at(stock, i)->place == place)
            return stock_child_at(stock, i);
    return nullptr;
}

void stock_remove_child(struct stock *stock, int id, enum place front, enum place rear)
{
    const struct stock_child *child = stock_find_child(stock, id);
    stock_find_cube(stock, child->cubes[0])->place = front;
    stock_find_cube(stock, child->cubes[1])->place = rear;
    g_array_remove_index(stock->children, (guint)(child - stock_child_at(stock, 0)));
}
