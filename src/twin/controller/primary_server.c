// The primary and secondary ports: URScript comes in, and state and messages go out.
#include "peers.h"

static constexpr double state_period_s = 0.1;

enum package { PACKAGE_MODES = 0, PACKAGE_JOINTS = 1, PACKAGE_POSE = 4, PACKAGE_CALIBRATION = 5 };
enum { JOINT_MODE_RUNNING = 253 };

static void put_zeros(GByteArray *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        wire_put(out, 0, 1);
}

static void put_modes(GByteArray *out, const struct controller *controller)
{
    const struct signals *signals = &controller->signals;
    const bool flags[] = {
        true, // a robot is connected
        true, // and enabled
        controller->safety.mode > ROBOT_POWER_OFF,
        controller->safety.emergency,
        controller->safety.protective,
        playback_state(controller) == RUNTIME_PLAYING,
        playback_state(controller) == RUNTIME_PAUSED,
    };
    wire_put(out, (uint64_t)(signals->timestamp * G_USEC_PER_SEC), 8);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        wire_put(out, flags[i], 1);
    wire_put(out, (uint8_t)controller->safety.mode, 1);
    wire_put(out, 0, 1); // position control
    wire_put_doubles(out, (const double[]){signals->speed_fraction, signals->speed_scaling, 1}, 3);
    wire_put(out, 0, 1); // reserved
}

static void put_joints(GByteArray *out, const struct controller *controller)
{
    for (size_t i = 0; i < JOINT_COUNT; i++) {
        const double angle = controller->drive.joints.q[i];
        wire_put_doubles(out, (const double[]){angle, angle, controller->drive.speeds.q[i]}, 3);
        put_zeros(out, 4 * sizeof(float)); // current, voltage and two temperatures
        wire_put(out, JOINT_MODE_RUNNING, 1);
    }
}

static void put_pose(GByteArray *out, const struct controller *controller)
{
    wire_put_doubles(out, controller->signals.tcp_pose, POSE_SIZE);
    wire_put_doubles(out, controller->signals.tcp_offset, POSE_SIZE);
}

static void put_calibration(GByteArray *out, const struct controller *controller)
{
    const struct dh_table *table = kinematics_table(controller->setup.model);
    for (size_t i = 0; i < JOINT_COUNT; i++)
        wire_put(out, UINT32_MAX, 4); // the checksums of an arm that has no calibration
    wire_put_doubles(out, controller->signals.zeros, JOINT_COUNT);
    wire_put_doubles(out, table->a, JOINT_COUNT);
    wire_put_doubles(out, table->d, JOINT_COUNT);
    wire_put_doubles(out, table->alpha, JOINT_COUNT);
    wire_put(out, 0, 4); // status
}

static void send_state(struct peer *peer)
{
    static const struct {
        enum package type;
        void (*put)(GByteArray *out, const struct controller *controller);
    } packages[] = {
        {PACKAGE_MODES, put_modes},
        {PACKAGE_JOINTS, put_joints},
        {PACKAGE_POSE, put_pose},
        {PACKAGE_CALIBRATION, put_calibration},
    };
    controller_refresh_signals(peer->controller);
    const size_t frame = wire_frame_begin(peer->out, FRAMING_PRIMARY, PRIMARY_STATE);
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++) {
        const size_t package =
            wire_frame_begin(peer->out, FRAMING_PRIMARY, (uint8_t)packages[i].type);
        packages[i].put(peer->out, peer->controller);
        wire_frame_end(peer->out, FRAMING_PRIMARY, package);
    }
    wire_frame_end(peer->out, FRAMING_PRIMARY, frame);
    peer_send(peer);
    if (peer->controller->setup.streams_primary)
        peer->due_s = controller_time(peer->controller) + state_period_s;
}

static void opened(struct peer *peer)
{
    const struct primary_message version = {.kind = PRIMARY_VERSION,
                                            .software = peer->controller->software,
                                            .title = "URControl",
                                            .text = "simulated"};
    primary_encode(peer->out, &version);
    send_state(peer);
}

void primary_server_announce(struct controller *controller, const struct primary_message *message)
{
    for (guint i = 0; i < controller->peers->len; i++) {
        struct peer *peer = controller->peers->pdata[i];
        if (peer->port == ARM_PORT_PRIMARY ||
            (peer->port == ARM_PORT_SECONDARY && controller->switches.errors_on_secondary)) {
            primary_encode(peer->out, message);
            peer_send(peer);
        }
    }
}

static bool starts_with(const char *text, size_t size, const char *opening)
{
    return size >= strlen(opening) && memcmp(text, opening, strlen(opening)) == 0;
}

// One line, or from "def" or "sec" to "end", all in the first column. 0 if it is not complete yet.
static size_t script_size(const char *text, size_t size)
{
    const bool block = starts_with(text, size, "def ") || starts_with(text, size, "sec ");
    const char *last_line = block ? memmem(text, size, "\nend", strlen("\nend")) : text;
    if (!last_line)
        return 0;
    last_line += block;
    const char *newline = memchr(last_line, '\n', size - (size_t)(last_line - text));
    return newline ? (size_t)(newline - text) + 1 : 0;
}

static size_t received(struct peer *peer, const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes;
    if (g_ascii_isspace(*text))
        return 1;
    size = script_size(text, size);
    if (size == 0 || controller_suffers(peer->controller, CONTROLLER_FAULT_UPLOAD_IGNORED))
        return size;
    if (peer->read_only) {
        primary_encode(peer->out, &(struct primary_message){
                                      .kind = PRIMARY_ERROR_CODE,
                                      .code = CODE_READ_ONLY,
                                      .brief = peer->controller->switches.short_error_codes});
        peer_send(peer);
    } else if (starts_with(text, size, "stop program")) {
        playback_stop(peer->controller);
    } else {
        playback_upload(peer->controller, text, size);
    }
    return size;
}

const struct protocol primary_server = {opened, received, send_state};
