// The controller's side of RTDE.
#include "motherlab/base/random.h"
#include "peers.h"

static constexpr double longest_jitter_s = 0.15;
static constexpr double jitter_loss = 0.3; // of output packets

enum { MAX_NAMES_SIZE = 2048, MAX_INPUT_RECIPES = 254, MAX_NUMBERS = RTDE_MAX_FIELDS * POSE_SIZE };

struct served_recipe {
    struct rtde_recipe recipe;
    size_t slots[RTDE_MAX_FIELDS];
};

struct rtde_client {
    int version;
    bool has_outputs, started, silent;
    struct served_recipe outputs;
    GArray *inputs; // struct served_recipe, by id from 1
    int64_t stride, next_cycle;
    GByteArray *packet; // the last one sent
    GByteArray *late;   // input frames that jitter holds back
    double late_s;
};

static double draw(struct controller *controller)
{
    return ldexp((double)random_seed(0, "controller jitter", controller->jitter_draws++), -64);
}

static void complain(struct peer *peer, const char *text)
{
    if (peer->controller->switches.closes_on_bad_request)
        peer_close(peer);
    else
        rtde_encode_text(peer->out, peer->rtde->version, text);
}

static bool is_taken(const struct peer *peer, struct field field)
{
    const struct controller *controller = peer->controller;
    const struct peer *owner = controller->owners[field.slot];
    return (owner && owner != peer) ||
           controller_time(controller) < controller->held_until_s[field.slot] ||
           controller_suffers(controller, CONTROLLER_FAULT_INPUTS_TAKEN) ||
           (field.fieldbus && controller_suffers(controller, CONTROLLER_FAULT_FIELDBUS));
}

// False if any field is unknown or taken.
static bool read_recipe(struct served_recipe *served, const struct peer *peer, enum rtde_kind setup,
                        struct wire payload)
{
    char list[MAX_NAMES_SIZE + 1];
    wire_text(list, sizeof list, payload);
    g_auto(GStrv) names = g_strsplit(list, ",", RTDE_MAX_FIELDS);
    bool whole = names[0] && payload.left <= MAX_NAMES_SIZE;
    served->recipe.count = 0;
    // Some clients end the list with a comma.
    for (size_t i = 0; names[i] && (*names[i] || names[i + 1]); i++) {
        struct field field = field_find(names[i], peer->controller->software);
        if (setup == RTDE_SETUP_INPUTS && !field.writable)
            field.type = RTDE_NOT_FOUND;
        else if (setup == RTDE_SETUP_INPUTS && is_taken(peer, field))
            field.type = RTDE_IN_USE;
        whole = whole && field.type < RTDE_NOT_FOUND;
        served->slots[i] = field.slot;
        served->recipe.types[served->recipe.count++] = field.type;
    }
    return whole;
}

static void set_up_outputs(struct peer *peer, struct wire payload)
{
    const struct controller *controller = peer->controller;
    struct rtde_client *client = peer->rtde;
    const double top_hz = round(1 / controller->cycle_s);
    const double rate_hz = client->version >= 2 ? wire_get_double(&payload) : top_hz;
    if (client->started || !(rate_hz >= 1 && rate_hz <= top_hz)) {
        complain(peer, "Outputs need a valid frequency, and cannot be set up while started");
        return;
    }
    const bool down = controller->setup.model == ARM_UR5 || controller->switches.rate_rounds_down;
    client->stride = (int64_t)(top_hz / rate_hz + (down ? 0 : 0.5));
    client->has_outputs = read_recipe(&client->outputs, peer, RTDE_SETUP_OUTPUTS, payload);
    client->outputs.recipe.id = client->has_outputs;
    rtde_encode_recipe(peer->out, client->version, RTDE_SETUP_OUTPUTS, &client->outputs.recipe);
}

static void set_up_inputs(struct peer *peer, struct wire payload)
{
    struct rtde_client *client = peer->rtde;
    if (client->started || client->inputs->len == MAX_INPUT_RECIPES) {
        complain(peer, "No more inputs can be set up now");
        return;
    }
    struct served_recipe served = {};
    if (read_recipe(&served, peer, RTDE_SETUP_INPUTS, payload)) {
        served.recipe.id = (uint8_t)(client->inputs->len + 1);
        g_array_append_val(client->inputs, served);
        for (size_t i = 0; i < served.recipe.count; i++)
            peer->controller->owners[served.slots[i]] = peer;
    }
    rtde_encode_recipe(peer->out, client->version, RTDE_SETUP_INPUTS, &served.recipe);
}

static void carry_out_requests(struct controller *controller)
{
    struct signals *signals = &controller->signals;
    if (signals->slider_mask != 0)
        drive_set_slider(controller, fmin(fmax(signals->slider, 0), 1));
    signals->slider_mask = 0;
    for (unsigned bank = 0; bank < PIN_BANK_COUNT; bank++) {
        const unsigned shift = bank * ARM_PIN_CONFIGURABLE_0;
        controller_set_outputs(controller, (uint32_t)signals->pin_masks[bank] << shift,
                               (uint32_t)signals->pin_values[bank] << shift);
        signals->pin_masks[bank] = 0;
    }
}

static void take_inputs(struct peer *peer, struct wire payload)
{
    const GArray *recipes = peer->rtde->inputs;
    const size_t id = payload.left > 0 ? payload.bytes[0] : 0;
    const struct served_recipe *served = id >= 1 && id <= recipes->len
                                             ? &g_array_index(recipes, struct served_recipe, id - 1)
                                             : nullptr;
    double values[MAX_NUMBERS];
    if (!served || !rtde_decode_data(values, true, &served->recipe, payload)) {
        complain(peer, "The data package matches no input recipe");
        return;
    }
    const double *value = values;
    for (size_t i = 0; i < served->recipe.count; i++) {
        const size_t count = rtde_type_count(served->recipe.types[i]);
        memcpy(field_values(&peer->controller->signals, served->slots[i]), value,
               count * sizeof *value);
        value += count;
        playback_feed_watchdogs(peer->controller, served->slots[i]);
    }
    carry_out_requests(peer->controller);
}

static void agree_version(struct peer *peer, struct wire payload)
{
    const struct controller *controller = peer->controller;
    const uint64_t version = wire_get(&payload, 2);
    const bool accepted =
        version == 1 || (version == 2 && software_has(controller->software, SOFTWARE_RTDE_V2));
    if (controller->safety.mode == ROBOT_BOOTING)
        rtde_encode_text(peer->out, 1, "SafetySetup has not been confirmed yet");
    if (accepted)
        peer->rtde->version = (int)version;
    rtde_encode_verdict(peer->out, RTDE_PROTOCOL_VERSION, accepted);
}

static void answer(struct peer *peer, struct wire_frame frame)
{
    struct rtde_client *client = peer->rtde;
    switch (frame.type) {
    case RTDE_PROTOCOL_VERSION:
        agree_version(peer, frame.payload);
        break;
    case RTDE_SOFTWARE_VERSION:
        rtde_encode_software(peer->out, peer->controller->software);
        break;
    case RTDE_SETUP_OUTPUTS:
        set_up_outputs(peer, frame.payload);
        break;
    case RTDE_SETUP_INPUTS:
        set_up_inputs(peer, frame.payload);
        break;
    case RTDE_START:
        client->started = client->has_outputs;
        client->next_cycle = peer->controller->cycle + 1;
        rtde_encode_verdict(peer->out, RTDE_START, client->started);
        break;
    case RTDE_PAUSE:
        client->started = false;
        rtde_encode_verdict(peer->out, RTDE_PAUSE, true);
        break;
    case RTDE_DATA:
        take_inputs(peer, frame.payload);
        break;
    case RTDE_TEXT:
        break;
    default:
        complain(peer, "Unknown package type");
    }
    if (client->silent)
        g_byte_array_set_size(peer->out, 0);
    else if (peer->out->len > 0)
        peer_send(peer);
}

static bool streams(const struct peer *peer)
{
    return peer->rtde->started && !peer->rtde->silent &&
           peer->controller->safety.mode != ROBOT_BOOTING;
}

static void schedule(struct peer *peer)
{
    const struct rtde_client *client = peer->rtde;
    peer->due_s =
        streams(peer) ? controller_cycle_time(peer->controller, client->next_cycle) : INFINITY;
    if (client->late->len > 0)
        peer->due_s = fmin(peer->due_s, client->late_s);
}

static size_t received(struct peer *peer, const uint8_t *bytes, size_t size)
{
    struct controller *controller = peer->controller;
    struct rtde_client *client = peer->rtde;
    struct wire_frame frame;
    const enum frame_status status = wire_frame_decode(&frame, FRAMING_RTDE, bytes, size);
    if (status == FRAME_MALFORMED)
        peer_close(peer);
    if (status != FRAME_COMPLETE)
        return 0;
    if (client->late->len > 0 || controller_suffers(controller, CONTROLLER_FAULT_JITTER)) {
        if (client->late->len == 0)
            client->late_s = controller_time(controller) + longest_jitter_s * draw(controller);
        g_byte_array_append(client->late, bytes, (guint)frame.size);
    } else {
        answer(peer, frame);
    }
    schedule(peer);
    return frame.size;
}

static void answer_late_frames(struct peer *peer)
{
    GByteArray *late = peer->rtde->late;
    struct wire_frame frame;
    for (size_t at = 0; at < late->len && peer->stream; at += frame.size) {
        wire_frame_decode(&frame, FRAMING_RTDE, late->data + at, late->len - at);
        answer(peer, frame);
    }
    g_byte_array_set_size(late, 0);
}

static void build_packet(struct peer *peer)
{
    struct rtde_client *client = peer->rtde;
    const struct served_recipe *served = &client->outputs;
    double values[MAX_NUMBERS];
    double *value = values;
    controller_refresh_signals(peer->controller);
    for (size_t i = 0; i < served->recipe.count; i++) {
        const size_t count = rtde_type_count(served->recipe.types[i]);
        memcpy(value, field_values(&peer->controller->signals, served->slots[i]),
               count * sizeof *value);
        value += count;
    }
    g_byte_array_set_size(client->packet, 0);
    rtde_encode_data(client->packet, client->version >= 2, &served->recipe, values);
}

static void send_state(struct peer *peer)
{
    struct controller *controller = peer->controller;
    struct rtde_client *client = peer->rtde;
    const int64_t missed = (controller->cycle - client->next_cycle) / client->stride;
    client->next_cycle += (missed + 1) * client->stride;
    if (controller_suffers(controller, CONTROLLER_FAULT_JITTER) && draw(controller) < jitter_loss)
        return;
    if (!controller_suffers(controller, CONTROLLER_FAULT_FROZEN) || client->packet->len == 0)
        build_packet(peer);
    g_byte_array_append(peer->out, client->packet->data, client->packet->len);
    peer_send(peer);
    // A slow reader gets what the socket's buffer holds, and then the end.
    if (peer->stream && stream_unsent(peer->stream) > 0)
        peer_close(peer);
}

static void due(struct peer *peer)
{
    if (peer->rtde->late_s <= controller_time(peer->controller))
        answer_late_frames(peer);
    if (streams(peer) && peer->rtde->next_cycle <= peer->controller->cycle)
        send_state(peer);
    schedule(peer);
}

void rtde_server_fall_silent(struct controller *controller)
{
    for (guint i = 0; i < controller->peers->len; i++) {
        struct peer *peer = controller->peers->pdata[i];
        if (!peer->rtde || !streams(peer))
            continue;
        g_byte_array_append(peer->out, peer->rtde->packet->data, peer->rtde->packet->len / 2);
        peer_send(peer);
        peer->rtde->silent = true;
    }
}

static void opened(struct peer *peer)
{
    peer->rtde = g_new0(struct rtde_client, 1);
    peer->rtde->version = 1;
    peer->rtde->inputs = g_array_new(false, false, sizeof(struct served_recipe));
    peer->rtde->packet = g_byte_array_new();
    peer->rtde->late = g_byte_array_new();
}

static void closed(struct peer *peer)
{
    struct controller *controller = peer->controller;
    for (size_t slot = 0; slot < SIGNAL_COUNT; slot++) {
        if (controller->owners[slot] != peer)
            continue;
        controller->owners[slot] = nullptr;
        controller->held_until_s[slot] =
            fmax(controller->fault_until_s[CONTROLLER_FAULT_LINK_RESET],
                 controller->fault_until_s[CONTROLLER_FAULT_BLACK_HOLE]);
        if (!controller->switches.registers_survive && !peer->cut_off)
            *field_values(&controller->signals, slot) = 0;
    }
}

static void freed(struct peer *peer)
{
    g_array_unref(peer->rtde->inputs);
    g_byte_array_unref(peer->rtde->packet);
    g_byte_array_unref(peer->rtde->late);
    g_free(peer->rtde);
}

const struct protocol rtde_server = {opened, received, due, closed, freed};
