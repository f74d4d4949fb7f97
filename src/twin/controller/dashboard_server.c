// The controller's side of the dashboard. The twin's pendant has no program files.
#include "motherlab/arm/dashboard.h"
#include "peers.h"

static constexpr double unlock_delay_s = 5;

static char *power_on(struct controller *controller)
{
    safety_change_mode(controller, ROBOT_IDLE);
    return g_strdup("Powering on");
}

static char *power_off(struct controller *controller)
{
    safety_change_mode(controller, ROBOT_POWER_OFF);
    return g_strdup("Powering off");
}

static char *release_brakes(struct controller *controller)
{
    safety_change_mode(controller, ROBOT_RUNNING);
    return g_strdup("Brake releasing");
}

static char *unlock(struct controller *controller)
{
    controller->unlocks++;
    if (controller->safety.protective &&
        controller_time(controller) < controller->safety.protective_s + unlock_delay_s)
        return g_strdup("Cannot unlock protective stop until 5s after occurrence. Always inspect "
                        "cause of protective stop before unlocking");
    controller->safety.protective = false;
    return g_strdup("Protective stop releasing");
}

static char *play(struct controller *controller)
{
    if (controller->switches.play_resumes_upload)
        playback_resume(controller);
    const bool playing = playback_state(controller) == RUNTIME_PLAYING;
    return g_strdup(playing ? "Starting program" : "Failed to execute: play");
}

static char *pause_program(struct controller *controller)
{
    playback_pause(controller);
    return g_strdup(controller->playback.paused ? "Pausing program" : "Failed to execute: pause");
}

static char *stop_program(struct controller *controller)
{
    playback_stop(controller);
    return g_strdup("Stopped");
}

static char *tell_robot_mode(struct controller *controller)
{
    return g_strdup_printf("Robotmode: %s", robot_mode_name(controller->safety.mode));
}

static char *tell_safety_mode(struct controller *controller)
{
    return g_strdup_printf("Safetymode: %s",
                           safety_mode_name((int)safety_present_mode(controller)));
}

static char *tell_safety_status(struct controller *controller)
{
    return g_strdup_printf("Safetystatus: %s",
                           safety_mode_name((int)safety_present_mode(controller)));
}

static char *tell_remote(struct controller *controller)
{
    return g_strdup(controller_suffers(controller, CONTROLLER_FAULT_LOCAL_MODE) ? "false" : "true");
}

static char *tell_running(struct controller *controller)
{
    const bool playing = playback_state(controller) == RUNTIME_PLAYING;
    return g_strdup_printf("Program running: %s", playing ? "true" : "false");
}

static char *tell_program_state(struct controller *controller)
{
    const enum runtime_state state = playback_state(controller);
    return g_strdup_printf("%s <unnamed>", state == RUNTIME_PLAYING  ? "PLAYING"
                                           : state == RUNTIME_PAUSED ? "PAUSED"
                                                                     : "STOPPED");
}

static char *tell_version(struct controller *controller)
{
    const struct software software = controller->software;
    return g_strdup_printf("URSoftware %u.%u.%u.%u (simulated)", software.major, software.minor,
                           software.bugfix, software.build);
}

static const struct dashboard_command {
    const char *name; // ends with a space if an argument follows
    char *(*carry_out)(struct controller *controller);
    const char *reply; // in place of that
    enum software_feature feature;
    bool needs_remote;
} commands[] = {
    {"power on", power_on, .needs_remote = true},
    {"power off", power_off, .needs_remote = true},
    {"brake release", release_brakes, .needs_remote = true},
    {"unlock protective stop", unlock, .needs_remote = true},
    {"close safety popup", .reply = "closing safety popup", .needs_remote = true},
    {"play", play, .needs_remote = true},
    {"pause", pause_program, .needs_remote = true},
    {"stop", stop_program, .needs_remote = true},
    {"load ", .reply = "File not found: the twin has no programs", .needs_remote = true},
    {"robotmode", tell_robot_mode},
    {"safetymode", tell_safety_mode},
    {"safetystatus", tell_safety_status, .feature = SOFTWARE_SAFETY_STATUS},
    {"is in remote control", tell_remote, .feature = SOFTWARE_REMOTE_QUERY},
    {"running", tell_running},
    {"programState", tell_program_state},
    {"PolyscopeVersion", tell_version},
    {"get robot model", .reply = "UR5", .feature = SOFTWARE_MODEL_QUERY},
    {"popup ", .reply = "showing popup"},
    {"close popup", .reply = "closing popup"},
    {"addToLog ", .reply = "Added log message"},
    {"quit", .reply = "Disconnected"},
};

static bool matches(const struct dashboard_command *command, const char *line)
{
    const size_t length = strlen(command->name);
    return g_ascii_strncasecmp(line, command->name, length) == 0 &&
           (line[length] == '\0' || command->name[length - 1] == ' ');
}

static char *reply_to(const struct peer *peer, const char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const struct dashboard_command *command = &commands[i];
        if (!matches(command, line) || !software_has(peer->controller->software, command->feature))
            continue;
        if (command->needs_remote && peer->read_only)
            return g_strdup("Command is not allowed due to safety reasons, please switch robot to "
                            "Remote Control mode and reconnect to port 29999");
        if (command->needs_remote && peer->controller->safety.mode == ROBOT_BOOTING)
            return g_strdup_printf("Failed to execute: %s", line);
        return command->reply ? g_strdup(command->reply) : command->carry_out(peer->controller);
    }
    return g_strdup_printf("could not understand: '%s'", line);
}

static size_t received(struct peer *peer, const uint8_t *bytes, size_t size)
{
    struct controller *controller = peer->controller;
    char line[DASHBOARD_LINE_SIZE];
    const size_t used = dashboard_decode_line(line, bytes, size);
    if (used == 0)
        return 0;
    g_autofree char *reply = reply_to(peer, line);
    const bool held_up = peer->out->len > 0;
    wire_put_text(peer->out, reply);
    wire_put_text(peer->out, "\n");
    if (controller->dashboard_delay_s > 0) {
        peer_send_part(peer, peer->out->len / 2);
        peer->due_s = controller_time(controller) + controller->dashboard_delay_s;
        controller->dashboard_delay_s = 0;
    } else if (!held_up) {
        peer_send(peer);
    }
    if (g_ascii_strcasecmp(line, "quit") == 0)
        peer_close(peer);
    return used;
}

static void opened(struct peer *peer)
{
    wire_put_text(peer->out, "Connected: Universal Robots Dashboard Server\n");
    peer_send(peer);
}

const struct protocol dashboard_server = {opened, received, peer_send};
