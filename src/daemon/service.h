// The daemon's state, and the orders that change it. Any thread may call these.
#ifndef MOTHERLAB_DAEMON_SERVICE_H
#define MOTHERLAB_DAEMON_SERVICE_H

#include <pthread.h>
#include <stdatomic.h>

#include "board.h"
#include "motherlab/daemon/daemon.h"
#include "motherlab/record/queue.h"

struct service {
    const struct daemon_options *options;
    char *folder, *labs; // absolute; `labs` may be null
    struct board *board;
    atomic_bool paused;
    atomic_bool stopping; // the operator has stopped the running campaign
    int wake_fd;          // written when there may be a campaign to start

    // Held across disk writes, so the campaign's thread takes it only between campaigns.
    pthread_mutex_t lock;
    struct queue *queue;
    int running_id; // 0 for none
};

// The state folder exists, and belongs to this process.
struct service *service_open(const struct daemon_options *options, struct error *error);
void service_close(struct service *service);

// A `confined` sender may name no program and no file but a configured lab. Returns the new
// campaign's id, name and folder.
json_t *service_submit(struct service *service, json_t *submission, bool confined,
                       struct error *error);
bool service_pause(struct service *service, struct error *error);
// With an id, also queues that stopped or failed campaign again.
bool service_resume(struct service *service, int id, struct error *error);
// Stops the running campaign (id 0), or any other. Nobody who stops the arm expects it to start
// again by itself, so stopping the running one pauses the queue if others wait.
bool service_stop(struct service *service, int id, struct error *error);

// The campaign's DIR, to g_free; null if there is no such campaign.
char *service_campaign_folder(struct service *service, int id);
json_t *service_status(struct service *service);

// For the campaign's thread. The entry's id is 0 if there is nothing to start.
bool service_begin(struct service *service, struct queue_entry *entry, struct error *error);
bool service_end(struct service *service, enum queue_state state, const char *message,
                 struct error *error);

#endif
