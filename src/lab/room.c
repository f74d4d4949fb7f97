#include "room.h"

#include <stdarg.h>

static constexpr double STOP_POLL_S = 1.0;

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        g_vsnprintf(text, sizeof(text), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

struct commit {
    const struct lab *lab;
    char entry[ERROR_TEXT_SIZE];
    struct error *error;
    bool done;
};

static void write_commit(void *context)
{
    struct commit *commit = context;
    commit->done =
        stock_commit(commit->lab->file, &commit->lab->stock, commit->entry, commit->error);
}

bool lab_commit(struct lab *lab, struct error *error, const char *format, ...)
{
    struct commit commit = {.lab = lab, .error = error};
    FORMAT_INTO(commit.entry, format);
    log_write(lab->options.log, LOG_LEVEL_DEBUG, "%s", commit.entry);
    const char *lock = arm_lock_reason(lab->arm);
    g_strlcpy(lab->stock.arm_lock, lock ? lock : "", sizeof lab->stock.arm_lock);
    loop_work(lab->rig.loop, write_commit, &commit);
    return commit.done;
}

bool lab_ask(struct lab *lab, enum chore chore, struct error *error, const char *format, ...)
{
    char request[ERROR_TEXT_SIZE];
    FORMAT_INTO(request, format);
    lab->stock.chore = chore;
    if (chore == CHORE_CLEAR)
        return error_set(error, ERROR_PERSON,
                         "%s; take away all that is in the jaws or is not in a tray or shelf slot",
                         request);
    return error_set(error, ERROR_PERSON, "%s", request);
}

void lab_note(const struct lab *lab, const char *format, ...)
{
    char text[ERROR_TEXT_SIZE];
    FORMAT_INTO(text, format);
    log_write(lab->options.log, LOG_LEVEL_WARNING, "%s", text);
    if (lab->options.note)
        lab->options.note(lab->options.note_context, RIG_NOTE_FAULT, text);
}

void lab_doing(struct lab *lab, const char *format, ...)
{
    FORMAT_INTO(lab->activity, format);
}

bool lab_may_go_on(const struct lab *lab, struct error *error)
{
    return !stop_requested(lab->options.stop) ||
           error_set(error, ERROR_INTERRUPTED, "stopped while %s", lab->activity);
}

bool lab_wait(struct lab *lab, double duration_s, struct error *error)
{
    const double until_s = lab_now(lab) + duration_s;
    while (lab_now(lab) < until_s)
        if (!lab_may_go_on(lab, error) ||
            !arm_wait(lab->arm, CLAMP(until_s - lab_now(lab), STOP_POLL_S / 100, STOP_POLL_S),
                      error))
            return false;
    return true;
}

struct transform lab_origin(const struct lab *lab)
{
    return transform_compose(transform_inverse(lab->base_from_table),
                             station_pose(lab->cell->arena.origin));
}

struct morphology morphology_of(const struct stock_child *child)
{
    return (struct morphology){(enum orientation)child->orientation, child->offset};
}

struct shape shape_of_item(const struct lab *lab, const struct stock_act *act)
{
    return act->of_child ? shape_of_child(stock_find_child(&lab->stock, act->item)->front_from_rear)
                         : shape_of_cube();
}

void lab_retire(struct lab *lab, struct stock_child *child, const char *format, ...)
{
    if (child->defect[0])
        return;
    FORMAT_INTO(child->defect, format);
    lab_note(lab, "child %d is out of service: %s", child->id, child->defect);
}
