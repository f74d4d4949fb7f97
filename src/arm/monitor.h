// Keeps in touch with the controller over RTDE, and judges from its state whether the arm may move.
#ifndef MOTHERLAB_ARM_MONITOR_H
#define MOTHERLAB_ARM_MONITOR_H

#include "rtde_link.h"

enum { LOCK_TEXT_SIZE = 256, SOFTWARE_TEXT_SIZE = 48 };

// Its owner fills in the first five members, and may read the rest.
struct monitor {
    struct loop *loop;
    const struct arm_settings *settings;
    const struct log *log;
    void (*sampled)(void *context);
    void *context;

    struct rtde_link *link; // null until the first connection, and after a failed one
    struct sample sample;   // the newest, which may be from an earlier link
    double sample_read_s;
    double guard_open_s; // when a sample last showed a safeguard stop, or 0
    bool has_sample, has_commanded;
    struct software software;
    char software_text[SOFTWARE_TEXT_SIZE];
    char lock[LOCK_TEXT_SIZE]; // why a person's word is needed, or ""
};

void monitor_close(struct monitor *monitor);

// Whether the link there is has a sample younger than `age_s`, for which it waits a little.
bool monitor_fresh(struct monitor *monitor, bool commanding, double age_s);
// Replaces the link, trying for a few seconds.
bool monitor_reconnect(struct monitor *monitor, bool commanding, struct error *error);

// Keeps the first reason.
void monitor_lock(struct monitor *monitor, const char *reason);
// Whether the newest sample shows no safety stop, and the arm is powered and not locked.
bool monitor_check(const struct monitor *monitor, struct error *error);
// Catches a wrong arm.model, before a path is checked with the wrong links.
bool monitor_check_model(const struct monitor *monitor, struct error *error);
// An e-Series in Local mode belongs to whoever has the pendant.
bool monitor_check_remote(const struct monitor *monitor, struct error *error);
bool monitor_local_mode(struct error *error);

bool monitor_moving(const struct monitor *monitor);

// Lifts the lock and releases the brakes, unless there is a safety stop.
bool monitor_resume(struct monitor *monitor, struct error *error);

#endif
