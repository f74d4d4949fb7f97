#include "motherlab/twin/controller.h"

#define SWITCH(member, usual)                                                                      \
    SETTING(struct controller_switches, #member, member, SETTING_BOOL), .fallback = #usual

static const struct setting switch_settings[] = {
    {SWITCH(registers_survive, true),
     .help = "Registers keep their values over a disconnect and the start of a program."},
    {SWITCH(rate_rounds_down, true),
     .help = "An e-Series sends every floor(500/f)-th cycle, rather than the nearest number."},
    {SWITCH(closes_on_bad_request, false),
     .help = "A malformed RTDE request ends the connection, rather than drawing a text message."},
    {SWITCH(errors_on_secondary, false), .help = "Messages come on port 30002 as well as 30001."},
    {SWITCH(reports_script_errors, true), .help = "Compile and run-time errors are reported."},
    {SWITCH(short_error_codes, false), .help = "Error codes come without their data and text."},
    {SWITCH(low_when_paused, true),
     .help = "Outputs that are low when no program runs also go low when one is paused."},
    {SWITCH(run_state_outlives, true),
     .help = "A script's request for such an output still holds once the script has ended."},
    {SWITCH(watchdog_stops, true), .help = "An RTDE watchdog trips as protective stop C207A0."},
    {SWITCH(slider_slows_sleep, false), .help = "The speed slider stretches a script's `sleep`."},
    {SWITCH(single_floats, true), .help = "A script's floats have 32 bits."},
    {SWITCH(play_resumes_upload, true),
     .help = "The dashboard's `play` resumes an uploaded program that was paused."},
    {SETTING(struct controller_switches, "send_buffer", send_buffer, SETTING_INT), .low = 4096,
     .high = 1 << 24, .fallback = "131072",
     .help = "The bytes of socket buffer that an RTDE client may fill before it is cut off."},
    {},
};

const struct setting controller_settings_table[] = {
    {SETTING(struct controller_settings, "software", software, SETTING_TEXT), .optional = true,
     .help = "The software version to play; 3.15.8 for a UR5 and 5.12.0 for a UR5e if left out."},
    {SETTING(struct controller_settings, "powered", powered, SETTING_BOOL), .fallback = "true",
     .help = "The arm starts with its power on and its brakes released."},
    {SETTING(struct controller_settings, "switches", switches, SETTING_SECTION),
     .settings = switch_settings, .help = "Behaviour of real controllers that no source confirms."},
    {},
};
