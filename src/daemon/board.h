// What the campaign's thread and the API's threads show each other.
//
// Its lock is held only to pass references, never across disk, network or formatting, so no client
// can delay the rig. JSON that has been posted is never changed.
#ifndef MOTHERLAB_DAEMON_BOARD_H
#define MOTHERLAB_DAEMON_BOARD_H

#include "motherlab/rig/rig.h"

enum { BOARD_CAMERAS = 16 };

enum board_item {
    BOARD_QUEUE,    // as queue_list gives it
    BOARD_CAMPAIGN, // the running campaign's progress
    BOARD_RIG,      // as rig_status gives it
    BOARD_REQUEST,  // what a person is asked to do
    BOARD_ITEMS,
};

struct board;

struct board *board_new(void);
void board_free(struct board *board);

// Takes over the value, which may be null.
void board_post(struct board *board, enum board_item item, json_t *value);
// A copy, or null.
json_t *board_read(struct board *board, enum board_item item);
// Takes down all but the queue, when a campaign has ended.
void board_clear(struct board *board);

void board_ask(struct board *board, const struct rig_request *request);
GBytes *board_request_photo(struct board *board);
// `request_id` guards against answering a newer request than the one that was read; 0 means any.
bool board_answer(struct board *board, json_int_t request_id, const char *text,
                  struct error *error);
// The answer, once, to g_free; null until there is one.
char *board_take_answer(struct board *board);

// Pictures are made only while someone looks. This gives the latest, or null, and asks for more.
GBytes *board_picture(struct board *board, size_t camera);
// Makes at most one picture that is being looked at and has aged.
void board_refresh_picture(struct board *board, struct rig *rig);

#endif
