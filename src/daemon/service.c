#include "service.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "submission.h"

static void lock(struct service *service)
{
    pthread_mutex_lock(&service->lock);
}

// Shows the queue as it now is, and passes `ok` on.
static bool unlock(struct service *service, bool ok)
{
    struct error ignored;
    json_t *list = queue_list(service->queue, &ignored);
    if (list)
        board_post(service->board, BOARD_QUEUE, list);
    pthread_mutex_unlock(&service->lock);
    return ok;
}

static bool unlock_and_wake(struct service *service, bool ok)
{
    unlock(service, ok);
    eventfd_write(service->wake_fd, 1);
    return ok;
}

struct service *service_open(const struct daemon_options *options, struct error *error)
{
    struct service *service = g_new0(struct service, 1);
    service->options = options;
    service->folder = g_canonicalize_filename(options->state, nullptr);
    service->labs = options->labs ? g_canonicalize_filename(options->labs, nullptr) : nullptr;
    service->board = board_new();
    service->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_mutex_init(&service->lock, nullptr);

    g_autofree char *path = g_build_filename(service->folder, "queue.db", nullptr);
    service->queue = queue_open(path, error);
    json_t *list = service->queue ? queue_list(service->queue, error) : nullptr;
    if (!list) {
        service_close(service);
        return nullptr;
    }
    service->paused = json_is_true(json_object_get(list, "paused"));
    board_post(service->board, BOARD_QUEUE, list);
    return service;
}

void service_close(struct service *service)
{
    if (!service)
        return;
    queue_close(service->queue);
    board_free(service->board);
    close(service->wake_fd);
    g_free(service->folder);
    g_free(service->labs);
    g_free(service);
}

static json_t *enqueue(struct service *service, const char *name, const json_t *submission,
                       struct error *error)
{
    struct queue_entry entry = {};
    lock(service);
    if (!unlock_and_wake(service, queue_add(service->queue, &entry, name, submission, error)))
        return nullptr;
    log_write(service->options->log, LOG_LEVEL_INFO, "queued campaign %d, %s", entry.id, name);
    g_autofree char *folder = g_build_filename(service->folder, entry.folder, nullptr);
    json_t *receipt = json_pack("{s:i, s:s, s:o*, s:b}", "id", entry.id, "name", name, "folder",
                                json_string(folder), "paused", (bool)service->paused);
    queue_entry_clear(&entry);
    return receipt;
}

json_t *service_submit(struct service *service, json_t *submission, bool confined,
                       struct error *error)
{
    if (confined)
        json_object_set_new(submission, "folder", json_string(service->labs ? service->labs : "/"));
    struct submission loaded;
    json_t *receipt = nullptr;
    if (submission_load(&loaded, submission, error) &&
        (!confined || submission_check_confined(&loaded, service->labs, error)) &&
        service->options->check(loaded.campaign, error))
        receipt = enqueue(service, campaign_name(loaded.campaign), submission, error);
    submission_clear(&loaded);
    return receipt;
}

// A pause takes effect even if the disk will not store it; a resume does not.
static bool set_paused(struct service *service, bool paused, struct error *error)
{
    if (paused)
        service->paused = true;
    if (!queue_set_paused(service->queue, paused, error))
        return false;
    service->paused = paused;
    return true;
}

bool service_pause(struct service *service, struct error *error)
{
    lock(service);
    return unlock(service, set_paused(service, true, error));
}

static bool find_state(struct service *service, enum queue_state *state, int id,
                       struct error *error)
{
    struct queue_entry entry;
    const bool found =
        queue_find(service->queue, &entry, id, error) &&
        (entry.id || error_set(error, ERROR_INPUT, "there is no campaign %d; see the status", id));
    *state = entry.state;
    queue_entry_clear(&entry);
    return found;
}

static bool requeue(struct service *service, int id, struct error *error)
{
    enum queue_state state;
    if (!find_state(service, &state, id, error))
        return false;
    if (state == QUEUE_FINISHED)
        return error_set(error, ERROR_STOP, "campaign %d has finished", id);
    if (id == service->running_id && service->stopping)
        return error_set(error, ERROR_STOP, "campaign %d is still stopping; try again shortly", id);
    return state == QUEUE_QUEUED || state == QUEUE_RUNNING ||
           queue_set_state(service->queue, id, QUEUE_QUEUED, nullptr, error);
}

bool service_resume(struct service *service, int id, struct error *error)
{
    lock(service);
    return unlock_and_wake(service, (id == 0 || requeue(service, id, error)) &&
                                        set_paused(service, false, error));
}

static bool others_wait(struct service *service)
{
    json_t *list = board_read(service->board, BOARD_QUEUE);
    const bool any = json_integer_value(json_object_get(list, "queued")) > 0;
    json_decref(list);
    return any;
}

// The running campaign; or, in a daemon that started paused, the one that would go on.
static bool find_current(struct service *service, int *id, struct error *error)
{
    *id = service->running_id;
    struct queue_entry entry = {};
    if (*id == 0 && !queue_next(service->queue, &entry, error))
        return false;
    if (entry.state == QUEUE_RUNNING)
        *id = entry.id;
    queue_entry_clear(&entry);
    return *id ||
           error_set(error, ERROR_STOP, "no campaign is running; name a queued one by its id");
}

static bool stop_campaign(struct service *service, int id, struct error *error)
{
    if (id == 0 && !find_current(service, &id, error))
        return false;
    if (id == service->running_id)
        service->stopping = true;
    enum queue_state state;
    if (!find_state(service, &state, id, error))
        return false;
    if (state == QUEUE_FINISHED || state == QUEUE_FAILED)
        return error_set(error, ERROR_STOP, "campaign %d has already ended", id);
    // A pause is stored before the stop and lifted after it, so that a crash starts nothing.
    return (state != QUEUE_RUNNING || !others_wait(service) || set_paused(service, true, error)) &&
           queue_set_state(service->queue, id, QUEUE_STOPPED, nullptr, error) &&
           (state != QUEUE_RUNNING || others_wait(service) || set_paused(service, false, error));
}

bool service_stop(struct service *service, int id, struct error *error)
{
    lock(service);
    return unlock(service, stop_campaign(service, id, error));
}

char *service_campaign_folder(struct service *service, int id)
{
    struct queue_entry entry;
    struct error ignored;
    lock(service);
    queue_find(service->queue, &entry, id, &ignored);
    pthread_mutex_unlock(&service->lock);
    char *folder = entry.id ? g_build_filename(service->folder, entry.folder, nullptr) : nullptr;
    queue_entry_clear(&entry);
    return folder;
}

static const char *state_name(const struct service *service, bool running, bool asking)
{
    if (running && service->stopping)
        return "stopping";
    if (asking)
        return "waiting";
    if (service->paused)
        return "paused";
    return running ? "running" : "idle";
}

json_t *service_status(struct service *service)
{
    json_t *list = board_read(service->board, BOARD_QUEUE);
    json_t *campaign = board_read(service->board, BOARD_CAMPAIGN);
    json_t *request = board_read(service->board, BOARD_REQUEST);
    json_t *status =
        json_pack("{s:s, s:s, s:b, s:o?, s:o?, s:o?, s:O}", "version", MOTHERLAB_VERSION, "state",
                  state_name(service, campaign, request), "paused", (bool)service->paused,
                  "campaign", campaign, "request", request, "rig",
                  board_read(service->board, BOARD_RIG), "queue", json_object_get(list, "queue"));
    json_decref(list);
    return status;
}

bool service_begin(struct service *service, struct queue_entry *entry, struct error *error)
{
    *entry = (struct queue_entry){};
    lock(service);
    const bool ok =
        service->paused ||
        (queue_next(service->queue, entry, error) &&
         (!entry->id || queue_set_state(service->queue, entry->id, QUEUE_RUNNING, nullptr, error)));
    if (!ok)
        queue_entry_clear(entry);
    service->running_id = entry->id;
    service->stopping = false;
    return unlock(service, ok);
}

bool service_end(struct service *service, enum queue_state state, const char *message,
                 struct error *error)
{
    lock(service);
    if (state == QUEUE_RUNNING && service->stopping)
        state = QUEUE_STOPPED;
    const bool ok = queue_set_state(service->queue, service->running_id, state, message, error);
    service->running_id = 0;
    return unlock(service, ok);
}
