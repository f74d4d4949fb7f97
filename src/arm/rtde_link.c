#include "rtde_link.h"

#include <string.h>

#include "motherlab/arm/rtde.h"
#include "motherlab/base/socket.h"
#include "motherlab/base/stream.h"

static constexpr double reply_timeout_s = 3;
// How much slower than ours the controller's clock may run. A loaded simulator's does.
static constexpr double clock_drift = 0.1;

enum { SAMPLE_NUMBER_COUNT = sizeof(struct sample) / sizeof(double) };

struct rtde_link {
    struct loop *loop;
    struct rtde_link_setup setup;
    struct stream *stream;
    const char *fault;
    int version, first_register;
    struct software software;
    struct rtde_recipe outputs, heartbeat, order;
    GByteArray *request, *reply;
    int awaited; // the enum rtde_kind of the reply that is due, or 0
    char last_text[RTDE_TEXT_SIZE];
    bool described;                    // the outputs are set up
    bool sampled, advancing;           // one sample has come; a later one too
    double timestamp, read_s, taken_s; // of the newest sample: theirs, and two on our clock
};

// A recipe as we ask for it.
struct wish {
    GString *names;
    struct rtde_recipe recipe;
};

static void take_sample(struct rtde_link *link, struct wire payload)
{
    double values[SAMPLE_NUMBER_COUNT] = {};
    bool sound = rtde_decode_data(values, link->version >= 2, &link->outputs, payload);
    for (size_t i = 0; i < SAMPLE_NUMBER_COUNT; i++)
        sound = sound && isfinite(values[i]);
    if (!sound) {
        link->fault = "the controller sent malformed state";
        return;
    }
    struct sample sample;
    memcpy(&sample, values, sizeof sample);
    const double advance_s = sample.timestamp - link->timestamp;
    if (link->sampled && advance_s == 0)
        return;

    // A backlog is read all at once, so the controller's clock tells a sample's age, not ours.
    const double now_s = loop_now(link->loop);
    const double latest_s = link->taken_s + advance_s + clock_drift * (now_s - link->read_s);
    link->taken_s = link->sampled && advance_s > 0 ? fmin(now_s, latest_s) : now_s;
    link->read_s = now_s;
    link->timestamp = sample.timestamp;
    link->advancing = link->sampled;
    link->sampled = true;
    link->setup.sampled(link->setup.context, &sample);
}

static void take_reply(struct rtde_link *link, struct wire_frame frame)
{
    g_byte_array_set_size(link->reply, 0);
    g_byte_array_append(link->reply, frame.payload.bytes, (guint)frame.payload.left);
    link->awaited = 0;
}

static size_t received(void *context, const uint8_t *bytes, size_t size)
{
    struct rtde_link *link = context;
    struct wire_frame frame;
    const enum frame_status status = wire_frame_decode(&frame, FRAMING_RTDE, bytes, size);
    if (status == FRAME_MALFORMED)
        link->fault = "the controller sent a malformed frame";
    if (link->fault)
        return size;
    if (status == FRAME_INCOMPLETE)
        return 0;

    // State and text may come at any moment, even in place of a reply.
    if (frame.type == RTDE_DATA && link->described)
        take_sample(link, frame.payload);
    else if (frame.type == RTDE_TEXT &&
             rtde_decode_text(link->last_text, link->version, frame.payload))
        log_write(link->setup.log, LOG_LEVEL_DEBUG, "arm: RTDE says: %s", link->last_text);
    else if (frame.type == link->awaited)
        take_reply(link, frame);
    return frame.size;
}

static void closed(void *context, int code)
{
    struct rtde_link *link = context;
    if (!link->fault)
        link->fault = code ? g_strerror(code) : "the controller closed the connection";
}

static void send_request(struct rtde_link *link)
{
    if (!link->fault)
        stream_write(link->stream, link->request->data, link->request->len);
    g_byte_array_set_size(link->request, 0);
}

static bool replied(void *context)
{
    const struct rtde_link *link = context;
    return link->fault || !link->awaited;
}

static bool streaming(void *context)
{
    const struct rtde_link *link = context;
    return link->fault || link->advancing;
}

static bool await(struct rtde_link *link, bool (*done)(void *context), struct error *error)
{
    if (loop_wait(link->loop, loop_now(link->loop) + reply_timeout_s, done, link) && !link->fault)
        return true;
    const char *cause = link->fault ? link->fault : "the controller sends nothing new";
    if (*link->last_text)
        return error_set(error, ERROR_RETRY, "%s, after saying '%s'", cause, link->last_text);
    return error_set(error, ERROR_RETRY, "%s", cause);
}

// Sends the encoded request. `reply` is valid until the next one.
static bool exchange(struct wire *reply, struct rtde_link *link, enum rtde_kind kind,
                     struct error *error)
{
    link->awaited = (int)kind;
    send_request(link);
    if (!await(link, replied, error))
        return false;
    *reply = (struct wire){.bytes = link->reply->data, .left = link->reply->len};
    return true;
}

static bool bad_reply(enum rtde_kind kind, struct error *error)
{
    return error_set(error, ERROR_RETRY, "the controller refused or garbled RTDE request '%c'",
                     kind);
}

static bool agree_versions(struct rtde_link *link, struct error *error)
{
    struct wire reply;
    bool accepted = false;
    rtde_encode_protocol_request(link->request, 2);
    if (!exchange(&reply, link, RTDE_PROTOCOL_VERSION, error))
        return false;
    if (!rtde_decode_verdict(&accepted, reply))
        return bad_reply(RTDE_PROTOCOL_VERSION, error);
    link->version = accepted ? 2 : 1;

    rtde_encode_empty(link->request, RTDE_SOFTWARE_VERSION);
    if (!exchange(&reply, link, RTDE_SOFTWARE_VERSION, error))
        return false;
    if (!rtde_decode_software(&link->software, reply))
        return bad_reply(RTDE_SOFTWARE_VERSION, error);

    const enum arm_registers choice = link->setup.settings->registers;
    const bool upper = choice == ARM_REGISTERS_AUTO
                           ? software_has(link->software, SOFTWARE_UPPER_REGISTERS)
                           : choice == ARM_REGISTERS_UPPER;
    link->first_register = upper ? RTDE_REGISTER_RANGE : 0;
    return true;
}

static void wish_for(struct wish *wish, enum rtde_type type, const char *name)
{
    g_string_append_printf(wish->names, wish->recipe.count ? ",%s" : "%s", name);
    wish->recipe.types[wish->recipe.count++] = type;
}

static void wish_for_registers(struct wish *wish, enum rtde_type type, const char *stem, int first,
                               int count)
{
    for (int i = first; i < first + count; i++) {
        g_autofree char *name = g_strdup_printf("%s_register_%d", stem, i);
        wish_for(wish, type, name);
    }
}

static bool refused(bool *in_use, const struct wish *wish, size_t field, enum rtde_type answer,
                    struct error *error)
{
    g_auto(GStrv) names = g_strsplit(wish->names->str, ",", 0);
    *in_use = answer == RTDE_IN_USE;
    if (*in_use)
        return error_set(error, ERROR_RETRY,
                         "%s is in use by another RTDE client, a URCap, or EtherNet/IP or PROFINET "
                         "(which own registers 0 to 23); end that, or change arm.registers",
                         names[field]);
    return error_set(error, ERROR_STOP,
                     "the controller's software does not have the RTDE field %s; update it, or "
                     "set arm.registers to auto",
                     names[field]);
}

static bool set_up(struct rtde_recipe *recipe, bool *in_use, struct rtde_link *link,
                   enum rtde_kind kind, const struct wish *wish, struct error *error)
{
    struct wire reply;
    rtde_encode_setup(link->request, link->version, kind, link->setup.settings->rate_hz,
                      wish->names->str);
    if (!exchange(&reply, link, kind, error))
        return false;
    if (!rtde_decode_recipe(recipe, link->version, kind, reply) ||
        recipe->count != wish->recipe.count)
        return bad_reply(kind, error);
    for (size_t i = 0; i < recipe->count; i++) {
        if (recipe->types[i] != wish->recipe.types[i])
            return refused(in_use, wish, i, recipe->types[i], error);
    }
    return true;
}

static bool set_up_outputs(bool *in_use, struct rtde_link *link, struct error *error)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    struct wish wish = {.names = names};
    wish_for(&wish, RTDE_DOUBLE, "timestamp");
    wish_for(&wish, RTDE_VECTOR6D, "actual_q");
    wish_for(&wish, RTDE_VECTOR6D, "target_qd"); // unlike the measured speeds, exactly 0 at rest
    wish_for(&wish, RTDE_VECTOR6D, "actual_TCP_pose");
    wish_for(&wish, RTDE_UINT64, "actual_digital_input_bits");
    wish_for(&wish, RTDE_UINT64, "actual_digital_output_bits");
    wish_for(&wish, RTDE_INT32, "robot_mode");
    wish_for(&wish, RTDE_INT32, "safety_mode");
    wish_for(&wish, RTDE_UINT32, "runtime_state");
    wish_for_registers(&wish, RTDE_INT32, "output_int", link->first_register, OUTPUT_COUNT);
    if (software_has(link->software, SOFTWARE_TCP_OFFSET))
        wish_for(&wish, RTDE_VECTOR6D, "tcp_offset");
    link->described = set_up(&link->outputs, in_use, link, RTDE_SETUP_OUTPUTS, &wish, error);
    return link->described;
}

static bool set_up_inputs(bool *in_use, struct rtde_link *link, struct error *error)
{
    const int first = link->first_register;
    g_autoptr(GString) heartbeat_names = g_string_new(nullptr);
    g_autoptr(GString) order_names = g_string_new(nullptr);
    struct wish heartbeat = {.names = heartbeat_names};
    struct wish order = {.names = order_names};
    wish_for_registers(&heartbeat, RTDE_INT32, "input_int", first, INPUT_SEQUENCE);
    wish_for_registers(&order, RTDE_INT32, "input_int", first + INPUT_SEQUENCE,
                       INPUT_COUNT - INPUT_SEQUENCE);
    wish_for_registers(&order, RTDE_DOUBLE, "input_double", first, ORDER_NUMBER_COUNT);
    return set_up(&link->heartbeat, in_use, link, RTDE_SETUP_INPUTS, &heartbeat, error) &&
           set_up(&link->order, in_use, link, RTDE_SETUP_INPUTS, &order, error);
}

static bool start(struct rtde_link *link, struct error *error)
{
    struct wire reply;
    bool accepted = false;
    rtde_encode_empty(link->request, RTDE_START);
    if (!exchange(&reply, link, RTDE_START, error))
        return false;
    if (!rtde_decode_verdict(&accepted, reply) || !accepted)
        return bad_reply(RTDE_START, error);
    return await(link, streaming, error);
}

struct rtde_link *rtde_link_open(bool *in_use, struct loop *loop, struct rtde_link_setup setup,
                                 struct error *error)
{
    *in_use = false;
    g_autofree char *address = arm_port_address(setup.settings->address, ARM_PORT_RTDE);
    const int fd = socket_connect(loop, address, loop_now(loop) + reply_timeout_s, error);
    if (fd < 0)
        return nullptr;
    struct rtde_link *link = g_new0(struct rtde_link, 1);
    link->loop = loop;
    link->setup = setup;
    link->version = 1;
    link->request = g_byte_array_new();
    link->reply = g_byte_array_new();
    link->stream = stream_new(
        loop, fd, (struct stream_handler){.received = received, .closed = closed, .context = link});
    if (agree_versions(link, error) && set_up_outputs(in_use, link, error) &&
        (!setup.commanding || set_up_inputs(in_use, link, error)) && start(link, error))
        return link;
    rtde_link_close(link);
    return nullptr;
}

void rtde_link_close(struct rtde_link *link)
{
    if (!link)
        return;
    stream_free(link->stream);
    g_byte_array_unref(link->request);
    g_byte_array_unref(link->reply);
    g_free(link);
}

struct software rtde_link_software(const struct rtde_link *link)
{
    return link->software;
}

int rtde_link_first_register(const struct rtde_link *link)
{
    return link->first_register;
}

bool rtde_link_commanding(const struct rtde_link *link)
{
    return link->setup.commanding;
}

const char *rtde_link_fault(const struct rtde_link *link)
{
    return link->fault;
}

double rtde_link_taken_s(const struct rtde_link *link)
{
    return link->taken_s;
}

void rtde_link_send_heartbeat(struct rtde_link *link, int32_t beat, int32_t permit)
{
    rtde_encode_data(link->request, true, &link->heartbeat, (const double[]){beat, permit});
    send_request(link);
}

void rtde_link_send_order(struct rtde_link *link, int32_t sequence, const struct order *order)
{
    enum { INTEGERS = INPUT_COUNT - INPUT_SEQUENCE };
    double values[INTEGERS + ORDER_NUMBER_COUNT] = {sequence, order->command, order->amount};
    memcpy(&values[INTEGERS], &order->numbers, sizeof order->numbers);
    rtde_encode_data(link->request, true, &link->order, values);
    send_request(link);
}
