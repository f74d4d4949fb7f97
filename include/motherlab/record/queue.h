// The daemon's queue of campaigns, which outlasts the daemon. One thread at a time may use it.
#ifndef MOTHERLAB_RECORD_QUEUE_H
#define MOTHERLAB_RECORD_QUEUE_H

#include <jansson.h>

#include "motherlab/base/error.h"

enum { QUEUE_MAX_WAITING = 100, QUEUE_LISTED_ENDED = 50 };

enum queue_state { QUEUE_QUEUED, QUEUE_RUNNING, QUEUE_FINISHED, QUEUE_STOPPED, QUEUE_FAILED };

struct queue_entry {
    int id;
    enum queue_state state;
    char *name;
    char *folder;       // its DIR's name in the state folder
    json_t *submission; // what the campaign is loaded from
};

struct queue;

// The file is readable by its owner alone, since a submission may hold a webhook's secrets.
struct queue *queue_open(const char *path, struct error *error);
void queue_close(struct queue *queue);

// Each entry that these give is freed with queue_entry_clear. Its id is 0 if there is none.
bool queue_add(struct queue *queue, struct queue_entry *entry, const char *name,
               const json_t *submission, struct error *error);
bool queue_find(struct queue *queue, struct queue_entry *entry, int id, struct error *error);
// The one that was running when the daemon ended, or else the oldest that is queued.
bool queue_next(struct queue *queue, struct queue_entry *entry, struct error *error);
void queue_entry_clear(struct queue_entry *entry);

// `message` says why it ended, or is null.
bool queue_set_state(struct queue *queue, int id, enum queue_state state, const char *message,
                     struct error *error);
bool queue_set_paused(struct queue *queue, bool paused, struct error *error);

// {"paused": BOOL, "queued": COUNT, "queue": [{id, name, folder, state, message, submitted}, ...]},
// with every campaign still to end and the latest that have ended, oldest first.
json_t *queue_list(struct queue *queue, struct error *error);

#endif
