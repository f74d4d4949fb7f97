#include "board.h"

#include <pthread.h>

enum { LOOKING_US = 10 * G_USEC_PER_SEC, PICTURE_AGE_US = G_USEC_PER_SEC };

struct view {
    GBytes *picture;
    gint64 made_us, wanted_until_us;
};

struct board {
    pthread_mutex_t lock;
    json_t *items[BOARD_ITEMS];
    json_int_t request_id;
    GBytes *photo;
    char *answer;
    struct view views[BOARD_CAMERAS];
};

struct board *board_new(void)
{
    struct board *board = g_new0(struct board, 1);
    pthread_mutex_init(&board->lock, nullptr);
    // Counting on from the time keeps an open page from answering a restarted daemon's request.
    board->request_id = g_get_real_time() / G_USEC_PER_SEC;
    return board;
}

void board_free(struct board *board)
{
    if (!board)
        return;
    board_clear(board);
    json_decref(board->items[BOARD_QUEUE]);
    g_free(board);
}

void board_post(struct board *board, enum board_item item, json_t *value)
{
    pthread_mutex_lock(&board->lock);
    json_decref(board->items[item]);
    board->items[item] = value;
    pthread_mutex_unlock(&board->lock);
}

// Jansson's reference counts order no memory, so they change only under the lock.
json_t *board_read(struct board *board, enum board_item item)
{
    pthread_mutex_lock(&board->lock);
    json_t *value = json_incref(board->items[item]);
    pthread_mutex_unlock(&board->lock);
    json_t *copy = json_deep_copy(value);
    pthread_mutex_lock(&board->lock);
    json_decref(value);
    pthread_mutex_unlock(&board->lock);
    return copy;
}

static void withdraw_request(struct board *board)
{
    g_clear_pointer(&board->items[BOARD_REQUEST], json_decref);
    g_clear_pointer(&board->photo, g_bytes_unref);
    g_clear_pointer(&board->answer, g_free);
}

void board_clear(struct board *board)
{
    board_post(board, BOARD_CAMPAIGN, nullptr);
    board_post(board, BOARD_RIG, nullptr);
    pthread_mutex_lock(&board->lock);
    withdraw_request(board);
    for (size_t i = 0; i < BOARD_CAMERAS; i++)
        g_clear_pointer(&board->views[i].picture, g_bytes_unref);
    pthread_mutex_unlock(&board->lock);
}

static GBytes *share(GBytes *bytes)
{
    return bytes ? g_bytes_ref(bytes) : nullptr;
}

void board_ask(struct board *board, const struct rig_request *request)
{
    pthread_mutex_lock(&board->lock);
    withdraw_request(board);
    board->photo = share(request->photo);
    board->items[BOARD_REQUEST] = json_pack("{s:I, s:s, s:b}", "id", ++board->request_id, "text",
                                            request->text, "photo", request->photo != nullptr);
    pthread_mutex_unlock(&board->lock);
}

GBytes *board_request_photo(struct board *board)
{
    pthread_mutex_lock(&board->lock);
    GBytes *photo = share(board->photo);
    pthread_mutex_unlock(&board->lock);
    return photo;
}

bool board_answer(struct board *board, json_int_t request_id, const char *text, struct error *error)
{
    pthread_mutex_lock(&board->lock);
    const bool open = board->items[BOARD_REQUEST] != nullptr;
    const bool accepted = open && (request_id == 0 || request_id == board->request_id);
    if (accepted) {
        withdraw_request(board);
        board->answer = g_strdup(text);
    }
    pthread_mutex_unlock(&board->lock);
    return accepted || error_set(error, ERROR_STOP, "%s",
                                 open ? "a newer request is open; read it before answering"
                                      : "no request is open, so there is nothing to answer");
}

char *board_take_answer(struct board *board)
{
    pthread_mutex_lock(&board->lock);
    char *answer = g_steal_pointer(&board->answer);
    pthread_mutex_unlock(&board->lock);
    return answer;
}

GBytes *board_picture(struct board *board, size_t camera)
{
    if (camera >= BOARD_CAMERAS)
        return nullptr;
    struct view *view = &board->views[camera];
    const gint64 now_us = g_get_monotonic_time();
    pthread_mutex_lock(&board->lock);
    view->wanted_until_us = now_us + LOOKING_US;
    // One left over from an earlier visitor must not pass for the room as it is now.
    GBytes *picture = now_us - view->made_us < LOOKING_US ? share(view->picture) : nullptr;
    pthread_mutex_unlock(&board->lock);
    return picture;
}

void board_refresh_picture(struct board *board, struct rig *rig)
{
    const gint64 now_us = g_get_monotonic_time();
    struct view *oldest = nullptr;
    pthread_mutex_lock(&board->lock);
    for (struct view *view = board->views; view < board->views + BOARD_CAMERAS; view++)
        if (now_us < view->wanted_until_us && now_us - view->made_us >= PICTURE_AGE_US &&
            (!oldest || view->made_us < oldest->made_us))
            oldest = view;
    pthread_mutex_unlock(&board->lock);
    if (!oldest)
        return;

    GBytes *picture = rig_snapshot(rig, (size_t)(oldest - board->views));
    pthread_mutex_lock(&board->lock);
    g_bytes_unref(oldest->picture);
    oldest->picture = picture;
    oldest->made_us = now_us;
    pthread_mutex_unlock(&board->lock);
}
