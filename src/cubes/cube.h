// The host's state for one cube, and its conversation over an open link.
#ifndef MOTHERLAB_CUBES_CUBE_H
#define MOTHERLAB_CUBES_CUBE_H

#include "clock.h"
#include "core/wire.h"
#include "link.h"
#include "motherlab/base/stream.h"
#include "motherlab/cubes/cubes.h"
#include "servo.h"

struct cubes {
    struct loop *loop;
    const struct cubes_settings *settings;
    const struct log *log;
    const struct stop *stop; // or null
    size_t count;
    struct cube *cubes;
    bool adapter_down; // and logged
};

// Lasts as long as the link.
struct conversation {
    struct stream *stream; // null without a link
    int fd;                // the stream's
    struct wire_decoder decoder;
    bool greeted;
    bool hurried;                 // probing as fast as replies come
    double sent_s[UINT8_MAX + 1]; // by sequence number; NAN unless a reply is due
    double last_sent_s;
    int unanswered; // frames sent since the last reply

    bool asking; // `request` is repeated until `reply` comes
    struct wire_message request;
    struct wire_message reply;
};

// A cube's part in the gait between cubes_start and cubes_finish.
struct cube_part {
    struct cube *partner; // null at other times
    struct cube_gait gait;
    double duration_s;
    struct clock_fit fit;
    struct wire_gait sent;
};

struct cube {
    struct cubes *cubes;
    struct cube_device device;
    char *address; // or null
    struct loop_timer *timer;
    struct conversation talk;
    uint8_t sequence;
    int link_code; // the errno of the latest attempt to open a link

    uint16_t token; // 0 until this boot has been greeted
    int reboots;
    int reboots_since_gait; // since the last one that was completed
    bool reboot_wanted;     // by the test of its watchdog
    struct cube_clock clock;
    struct servo servo;
    double volts; // the latest, or NAN
    bool battery_warned;

    bool held; // at `held_rad`, without a break
    double held_rad;
    struct cube_part part;

    // The first thing to go wrong since cube_connect, whether in a call or between calls.
    enum cube_fault fault;
    struct error trouble;
};

double cube_now(const struct cube *cube);

// Takes over the descriptor and starts the heartbeat.
void cube_attach(struct cube *cube, int fd);
void cube_detach(struct cube *cube);

// Notes the trouble, with "cube N" before the text, unless there is one already, and
// relaxes the cube's partner. Returns false.
[[gnu::format(printf, 4, 5)]]
bool cube_fail(struct cube *cube, enum cube_fault fault, enum error_kind kind, const char *format,
               ...);
void cube_clear_trouble(struct cube *cube);

// Fails with the first trouble of these cubes, if they have any.
bool cubes_untroubled(struct cube *const *cubes, size_t count, struct error *error);

// Sends a request in place of any earlier one, and repeats it until it is answered.
void cube_send(struct cube *cube, const struct wire_message *request);
void cube_hurry(struct cube *cube, bool hurried);

// Waits until `done` holds for every cube. False at the deadline, or as soon as one has trouble.
bool cubes_wait(struct cube *const *cubes, size_t count, double deadline_s,
                bool (*done)(const struct cube *cube));
bool cube_answered(const struct cube *cube);
// Waits until then, or until one has trouble.
void cubes_idle(struct cube *const *cubes, size_t count, double until_s);

// Waits for the replies to what was sent, and fails unless each says that it was done.
bool cubes_collect(struct cube *const *cubes, size_t count, struct error *error);
// Sends each cube a request without arguments, and collects.
bool cubes_ask(struct cube *const *cubes, size_t count, enum wire_type type, struct error *error);

// Relaxes those that still have a link, whatever their trouble, and adds none.
void cubes_relax_quietly(struct cube *const *cubes, size_t count);

// cube_connect without the check of the number, which is left in `talk.reply` after a greeting.
bool cube_connect_unchecked(struct cube *cube, struct error *error);

double cube_volts(const struct cube *cube, uint16_t battery_mv);
// Fails the cube unless its latest voltage is enough to start a gait.
bool cube_check_battery(struct cube *cube);
// Fails a cube whose plate should have been held, blaming its battery if that is low.
void cube_fail_limp(struct cube *cube);

// From now on, trouble with this cube or its partner no longer stops the other.
void cube_leave_partner(struct cube *cube);

// The two halves of cubes_hold.
bool cubes_connect(struct cube *const *cubes, size_t count, struct error *error);
bool cubes_move(struct cube *const *cubes, const double *angles_rad, size_t count,
                struct error *error);

#endif
