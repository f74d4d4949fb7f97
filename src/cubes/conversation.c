// Requests, replies and heartbeats on one cube's link.
#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <termios.h>

#include "cube.h"

static constexpr double heartbeat_s = 1;
static constexpr double repeat_s = 0.5; // the longest stall of a healthy radio
static constexpr double collect_s = 10; // for a cube that answers, but never what was asked
static constexpr double relax_s = 1.2;

enum {
    MOST_UNANSWERED = 6, // three seconds, which also outlasts an Arduino's bootloader
    MOST_REBOOTS = 3,    // without a completed gait in between
    BUFFER_LIMIT = 64 * 1024,
};

double cube_now(const struct cube *cube)
{
    return loop_now(cube->cubes->loop);
}

static void send_relax(struct cube *cube)
{
    cube->held = false;
    cube_send(cube, &(struct wire_message){.type = WIRE_RELAX});
}

bool cube_fail(struct cube *cube, enum cube_fault fault, enum error_kind kind, const char *format,
               ...)
{
    if (cube->trouble.kind != ERROR_NONE)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cube->fault = fault;
    if (cube->part.partner)
        send_relax(cube->part.partner);
    if (fault == CUBE_FAULT_ADAPTER)
        return error_set(&cube->trouble, kind, "%s", text);
    return error_set(&cube->trouble, kind, "cube %d %s", cube->device.id, text);
}

void cube_clear_trouble(struct cube *cube)
{
    cube->fault = CUBE_FAULT_NONE;
    cube->trouble.kind = ERROR_NONE;
}

bool cubes_untroubled(struct cube *const *cubes, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (cubes[i]->trouble.kind != ERROR_NONE) {
            *error = cubes[i]->trouble;
            return false;
        }
    }
    return true;
}

double cube_volts(const struct cube *cube, uint16_t battery_mv)
{
    return battery_mv * 1e-3 * cube->device.volts_scale;
}

// A repeat has a number of its own, so that every reply times one known frame.
static void transmit(struct cube *cube)
{
    struct conversation *talk = &cube->talk;
    struct wire_message message = {.type = WIRE_PROBE};
    if (talk->asking)
        message = talk->request;
    message.sequence = ++cube->sequence;
    uint8_t frame[WIRE_MAX_FRAME];
    uint8_t size = wire_encode(frame, &message);

    talk->last_sent_s = talk->sent_s[message.sequence] = cube_now(cube);
    loop_timer_set(cube->timer, talk->last_sent_s + repeat_s);
    stream_write(talk->stream, frame, size);
}

static void schedule_probe(struct cube *cube)
{
    const struct conversation *talk = &cube->talk;
    if (talk->stream && !talk->asking)
        loop_timer_set(cube->timer, talk->last_sent_s + (talk->hurried ? cube_clock_least_interval_s
                                                                       : heartbeat_s));
}

// Silence is counted in frames and not in seconds, so a pause of our own is not blamed on the cube.
static void on_timer(void *context)
{
    struct cube *cube = context;
    if (++cube->talk.unanswered <= MOST_UNANSWERED) {
        transmit(cube);
        return;
    }
    if (cube->talk.greeted || cube->talk.request.type != WIRE_HELLO)
        cube_fail(cube, CUBE_FAULT_LINK, ERROR_RETRY, "fell silent");
    else
        cube_fail(cube, CUBE_FAULT_MUTE, ERROR_PERSON,
                  "is mute: its radio answers, its firmware does not; switch it off and on, and "
                  "check its baud rate and bootloader");
    cube_detach(cube);
}

static void note_reboot(struct cube *cube)
{
    cube->reboots++;
    cube->token = 0;
    cube_clock_forget(&cube->clock);
    // Between links it is most likely a change of battery.
    bool alarming = cube->talk.greeted && !cube->reboot_wanted;
    log_write(cube->cubes->log, alarming ? LOG_LEVEL_WARNING : LOG_LEVEL_DEBUG,
              "cube %d has rebooted", cube->device.id);
}

static void fail_for_reboot(struct cube *cube)
{
    note_reboot(cube);
    cube->talk.greeted = cube->talk.asking = cube->held = false;
    if (cube->reboot_wanted || ++cube->reboots_since_gait < MOST_REBOOTS) {
        cube_fail(cube, CUBE_FAULT_REBOOT, ERROR_RETRY, "rebooted");
        return;
    }
    cube->reboots_since_gait = 0;
    cube_fail(cube, CUBE_FAULT_REBOOT, ERROR_PERSON,
              "rebooted %d times without finishing a gait; its servo may be pulling the supply "
              "down, so change its battery or check its wiring",
              MOST_REBOOTS);
}

static bool answers_request(const struct cube *cube, const struct wire_message *reply)
{
    const struct wire_message *request = &cube->talk.request;
    return cube->talk.asking && reply->type == (request->type | WIRE_REPLY) &&
           (uint8_t)(reply->sequence - request->sequence) <=
               (uint8_t)(cube->sequence - request->sequence);
}

static void take_reply(struct cube *cube, const struct wire_message *reply)
{
    struct conversation *talk = &cube->talk;
    double sent_s = talk->sent_s[reply->sequence];
    if (!(reply->type & WIRE_REPLY) || isnan(sent_s))
        return;
    talk->sent_s[reply->sequence] = NAN;
    talk->unanswered = 0;
    cube->volts = cube_volts(cube, reply->battery_mv);

    if (talk->greeted && reply->token != cube->token)
        fail_for_reboot(cube);
    if (answers_request(cube, reply)) {
        talk->asking = false;
        talk->reply = *reply;
        if (talk->request.type == WIRE_HELLO) {
            if (cube->token != 0 && reply->token != cube->token)
                note_reboot(cube);
            cube->token = reply->token;
            talk->greeted = true;
        }
    }
    if (talk->greeted)
        cube_clock_add(&cube->clock, sent_s, cube_now(cube), reply->now_us);
    if (reply->state == WIRE_LIMP)
        cube->held = false;
    schedule_probe(cube);
}

static size_t on_bytes(void *context, const uint8_t *bytes, size_t size)
{
    struct cube *cube = context;
    struct wire_message reply;
    for (size_t i = 0; i < size; i++)
        if (wire_decode(&reply, &cube->talk.decoder, bytes[i]))
            take_reply(cube, &reply);
    return size;
}

static void on_closed(void *context, int code)
{
    struct cube *cube = context;
    enum link_kind kind = link_parse(cube->address).kind;
    if (link_blames_adapter(kind, code))
        cube_fail(cube, CUBE_FAULT_ADAPTER, ERROR_RETRY, "%s", link_explain(kind, code));
    else
        cube_fail(cube, CUBE_FAULT_LINK, ERROR_RETRY, "lost its link (%s)",
                  code == 0 ? "hung up" : g_strerror(code));
    cube_detach(cube);
}

void cube_attach(struct cube *cube, int fd)
{
    struct loop *loop = cube->cubes->loop;
    const struct stream_handler handler = {
        .received = on_bytes, .closed = on_closed, .context = cube, .limit = BUFFER_LIMIT};
    cube->timer = loop_timer_new(loop, on_timer, cube);
    cube->talk = (struct conversation){.stream = stream_new(loop, fd, handler), .fd = fd};
    for (size_t i = 0; i < G_N_ELEMENTS(cube->talk.sent_s); i++)
        cube->talk.sent_s[i] = NAN;
}

void cube_detach(struct cube *cube)
{
    // Closing a serial port that has unsent bytes would block the loop for up to 30 s.
    if (cube->talk.stream)
        tcflush(cube->talk.fd, TCOFLUSH);
    stream_free(cube->talk.stream);
    loop_timer_free(cube->timer);
    cube->talk.stream = nullptr;
    cube->timer = nullptr;
    cube->talk.greeted = cube->talk.asking = cube->held = false;
}

void cube_send(struct cube *cube, const struct wire_message *request)
{
    struct conversation *talk = &cube->talk;
    if (!talk->stream)
        return;
    talk->request = *request;
    talk->request.sequence = (uint8_t)(cube->sequence + 1);
    talk->asking = true;
    transmit(cube);
}

void cube_hurry(struct cube *cube, bool hurried)
{
    cube->talk.hurried = hurried;
    schedule_probe(cube);
}

bool cube_answered(const struct cube *cube)
{
    return !cube->talk.asking;
}

struct wait {
    struct cube *const *cubes;
    size_t count;
    bool (*done)(const struct cube *cube);
};

static bool any_troubled(const struct wait *wait)
{
    for (size_t i = 0; i < wait->count; i++)
        if (wait->cubes[i]->trouble.kind != ERROR_NONE)
            return true;
    return false;
}

static bool all_done(void *context)
{
    const struct wait *wait = context;
    for (size_t i = 0; i < wait->count; i++)
        if (!wait->done(wait->cubes[i]))
            return false;
    return true;
}

static bool wait_is_over(void *context)
{
    return any_troubled(context) || all_done(context);
}

bool cubes_wait(struct cube *const *cubes, size_t count, double deadline_s,
                bool (*done)(const struct cube *cube))
{
    struct wait wait = {cubes, count, done};
    return loop_wait(cubes[0]->cubes->loop, deadline_s, wait_is_over, &wait) &&
           !any_troubled(&wait);
}

static bool never([[maybe_unused]] const struct cube *cube)
{
    return false;
}

void cubes_idle(struct cube *const *cubes, size_t count, double until_s)
{
    cubes_wait(cubes, count, until_s, never);
}

bool cubes_collect(struct cube *const *cubes, size_t count, struct error *error)
{
    cubes_wait(cubes, count, cube_now(cubes[0]) + collect_s, cube_answered);
    if (!cubes_untroubled(cubes, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct cube *cube = cubes[i];
        if (!cube_answered(cube) || cube->talk.reply.result != WIRE_DONE) {
            cube_fail(cube, CUBE_FAULT_LINK, ERROR_RETRY, "did not carry out request %d",
                      cube->talk.request.type);
            cube_detach(cube);
        }
    }
    return cubes_untroubled(cubes, count, error);
}

bool cubes_ask(struct cube *const *cubes, size_t count, enum wire_type type, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        cube_send(cubes[i], &(struct wire_message){.type = (uint8_t)type});
    return cubes_collect(cubes, count, error);
}

void cubes_relax_quietly(struct cube *const *cubes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        send_relax(cubes[i]);
    struct wait wait = {cubes, count, cube_answered};
    loop_wait(cubes[0]->cubes->loop, cube_now(cubes[0]) + relax_s, all_done, &wait);
}
