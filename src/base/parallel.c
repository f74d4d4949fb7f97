// Items wait in one queue. This process's threads take from it, and so does the leader on behalf of
// each idle thread of another rank.
#include "motherlab/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "ranks.h"

enum { LEADER = 0, POLL_INTERVAL_NS = 500000, SECOND_NS = 1000000000 };
enum { TAG_THREADS, TAG_ITEM, TAG_CLOSE };

struct item {
    struct item_head {
        size_t index;
        enum error_kind failure;
    } head;
    GBytes *bytes; // the input, then the result or the text of the error
};

struct parallel {
    parallel_work *work;
    void *context;
    struct ranks ranks;
    int *idle_threads; // of each other rank, known to the leader
    size_t width;
    int thread_count;
    pthread_t *threads;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t item_waits, item_finished;
    GQueue waiting, finished;
    bool closing;
};

static void item_free(void *pointer)
{
    struct item *item = pointer;
    g_bytes_unref(item->bytes);
    g_free(item);
}

static void work_on(struct item *item, const struct parallel *parallel)
{
    struct error error = {ERROR_STOP, ""};
    g_autoptr(GBytes) input = item->bytes;
    item->bytes = parallel->work(parallel->context, input, &error);
    if (!item->bytes) {
        item->head.failure = error.kind;
        item->bytes = g_bytes_new(error.text, strlen(error.text) + 1);
    }
}

static void *run_thread(void *context)
{
    struct parallel *parallel = context;
    pthread_mutex_lock(&parallel->lock);
    while (!parallel->closing) {
        struct item *item = g_queue_pop_head(&parallel->waiting);
        if (!item) {
            pthread_cond_wait(&parallel->item_waits, &parallel->lock);
            continue;
        }
        pthread_mutex_unlock(&parallel->lock);
        work_on(item, parallel);
        pthread_mutex_lock(&parallel->lock);
        g_queue_push_tail(&parallel->finished, item);
        pthread_cond_signal(&parallel->item_finished);
    }
    pthread_mutex_unlock(&parallel->lock);
    return nullptr;
}

static void enqueue(struct parallel *parallel, struct item *item)
{
    pthread_mutex_lock(&parallel->lock);
    g_queue_push_tail(&parallel->waiting, item);
    pthread_cond_signal(&parallel->item_waits);
    pthread_mutex_unlock(&parallel->lock);
}

static struct item *take_waiting(struct parallel *parallel)
{
    pthread_mutex_lock(&parallel->lock);
    struct item *item = g_queue_pop_head(&parallel->waiting);
    pthread_mutex_unlock(&parallel->lock);
    return item;
}

// An item that one of our threads finished, or null when it is time to look for messages again.
static struct item *await_finished(struct parallel *parallel)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += parallel->ranks.count > 1 ? POLL_INTERVAL_NS : SECOND_NS;
    deadline.tv_sec += deadline.tv_nsec / SECOND_NS;
    deadline.tv_nsec %= SECOND_NS;
    pthread_mutex_lock(&parallel->lock);
    if (g_queue_is_empty(&parallel->finished))
        pthread_cond_clockwait(&parallel->item_finished, &parallel->lock, CLOCK_MONOTONIC,
                               &deadline);
    struct item *item = g_queue_pop_head(&parallel->finished);
    pthread_mutex_unlock(&parallel->lock);
    return item;
}

static void send_copy(struct parallel *parallel, int rank, int tag, const void *bytes, size_t size)
{
    g_autoptr(GBytes) message = g_bytes_new(bytes, size);
    ranks_send(&parallel->ranks, rank, tag, message);
}

// Takes over the item.
static void send_item(struct parallel *parallel, int rank, struct item *item)
{
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&item->head, sizeof item->head);
    g_byte_array_append(message, g_bytes_get_data(item->bytes, nullptr),
                        (guint)g_bytes_get_size(item->bytes));
    send_copy(parallel, rank, TAG_ITEM, message->data, message->len);
    item_free(item);
}

static struct item *item_from_message(GBytes *message)
{
    struct item *item = g_new0(struct item, 1);
    size_t size, head = sizeof item->head;
    memcpy(&item->head, g_bytes_get_data(message, &size), head);
    item->bytes = g_bytes_new_from_bytes(message, head, size - head);
    return item;
}

static void count_other_threads(struct parallel *parallel)
{
    for (int heard = 1; heard < parallel->ranks.count;) {
        struct rank_message message;
        if (!ranks_receive(&message, &parallel->ranks)) {
            g_usleep(POLL_INTERVAL_NS / 1000);
            continue;
        }
        g_autoptr(GBytes) bytes = message.bytes;
        int count = *(const int *)g_bytes_get_data(bytes, nullptr);
        parallel->idle_threads[message.sender] = count;
        parallel->width += (size_t)count;
        heard++;
    }
}

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

struct parallel *parallel_open(int jobs, parallel_work *work, void *context, struct error *error)
{
    struct ranks ranks;
    if (!ranks_open(&ranks, error))
        return nullptr;
    if (jobs == 0)
        jobs = ranks.count > 1 ? 1 : usable_cores();
    struct parallel *parallel = g_new(struct parallel, 1);
    *parallel = (struct parallel){
        .work = work,
        .context = context,
        .ranks = ranks,
        .idle_threads = g_new0(int, (size_t)ranks.count),
        .width = (size_t)jobs,
        .thread_count = jobs,
        .threads = g_new0(pthread_t, (size_t)jobs),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .item_waits = PTHREAD_COND_INITIALIZER,
        .item_finished = PTHREAD_COND_INITIALIZER,
    };
    for (int i = 0; i < jobs; i++)
        if (pthread_create(&parallel->threads[i], nullptr, run_thread, parallel) != 0)
            g_error("cannot start %d threads", jobs);
    if (ranks.own == LEADER)
        count_other_threads(parallel);
    else
        send_copy(parallel, LEADER, TAG_THREADS, &jobs, sizeof jobs);
    return parallel;
}

bool parallel_serve(struct parallel *parallel)
{
    if (parallel->ranks.own == LEADER)
        return false;
    for (;;) {
        struct rank_message message;
        while (ranks_receive(&message, &parallel->ranks)) {
            g_autoptr(GBytes) bytes = message.bytes;
            if (message.tag == TAG_CLOSE)
                return true;
            enqueue(parallel, item_from_message(bytes));
        }
        struct item *item = await_finished(parallel);
        if (item)
            send_item(parallel, LEADER, item);
    }
}

size_t parallel_width(const struct parallel *parallel)
{
    return parallel->width;
}

static void hand_out(struct parallel *parallel)
{
    for (int rank = LEADER + 1; rank < parallel->ranks.count; rank++) {
        for (; parallel->idle_threads[rank] > 0; parallel->idle_threads[rank]--) {
            struct item *item = take_waiting(parallel);
            if (!item)
                return;
            send_item(parallel, rank, item);
        }
    }
}

static struct item *collect(struct parallel *parallel)
{
    struct item *item = nullptr;
    while (!item) {
        hand_out(parallel);
        struct rank_message message;
        if (ranks_receive(&message, &parallel->ranks)) {
            g_autoptr(GBytes) bytes = message.bytes;
            parallel->idle_threads[message.sender]++;
            return item_from_message(bytes);
        }
        item = await_finished(parallel);
    }
    return item;
}

static bool deliver(const struct item *item, parallel_done *done, void *context,
                    struct error *error)
{
    if (item->head.failure == ERROR_NONE)
        return done(context, item->head.index, item->bytes, error);
    return error_set(error, item->head.failure, "%s",
                     (const char *)g_bytes_get_data(item->bytes, nullptr));
}

bool parallel_map(struct parallel *parallel, size_t count, GBytes *const *inputs,
                  parallel_done *done, void *context, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct item *item = g_new0(struct item, 1);
        item->head.index = i;
        item->bytes = g_bytes_ref(inputs[i]);
        enqueue(parallel, item);
    }
    bool ok = true;
    for (size_t left = count; left > 0; left--) {
        struct item *item = ok ? nullptr : take_waiting(parallel);
        if (!item)
            item = collect(parallel);
        ok = ok && deliver(item, done, context, error);
        item_free(item);
    }
    return ok;
}

void parallel_close(struct parallel *parallel)
{
    if (!parallel)
        return;
    pthread_mutex_lock(&parallel->lock);
    parallel->closing = true;
    pthread_cond_broadcast(&parallel->item_waits);
    pthread_mutex_unlock(&parallel->lock);
    for (int i = 0; i < parallel->thread_count; i++)
        pthread_join(parallel->threads[i], nullptr);
    for (int rank = LEADER + 1; parallel->ranks.own == LEADER && rank < parallel->ranks.count;
         rank++)
        send_copy(parallel, rank, TAG_CLOSE, nullptr, 0);
    ranks_close(&parallel->ranks);
    g_free(parallel->threads);
    g_free(parallel->idle_threads);
    g_free(parallel);
}
