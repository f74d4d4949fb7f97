#include "motherlab/twin/cube.h"

#define CUBE(key, member, kind) SETTING(struct twin_cube_settings, key, member, kind)

const struct setting twin_cube_settings[] = {
    {CUBE("delay", delay_s, SETTING_NUMBER), .unit = "s", .fallback = "10ms", .high = 1,
     .help = "The least time that a message spends in the air."},
    {CUBE("jitter", jitter_s, SETTING_NUMBER), .unit = "s", .fallback = "40ms", .high = 1,
     .help = "A uniform part of this is added to each message's delay."},
    {CUBE("stall_chance", stall_chance, SETTING_NUMBER), .fallback = "0.002", .high = 1,
     .help = "The chance that a message is held up for 100 to 500 ms."},
    {CUBE("sniff", sniff, SETTING_BOOL), .fallback = "true",
     .help = "Whether the first message after 5 s of quiet is held up for as much as 500 ms."},
    {CUBE("holds_unpowered", holds_unpowered, SETTING_BOOL), .fallback = "false",
     .help = "Whether a servo keeps its angle when its pulses end, as some digital ones do."},
    {CUBE("clock_error", clock_error_ppm, SETTING_NUMBER), .unit = "ppm", .fallback = "1500ppm",
     .high = 10000, .help = "Odd cubes' clocks are this much fast, and even ones' this much slow."},
    {CUBE("capacity", capacity_mah, SETTING_NUMBER), .unit = "mAh", .fallback = "2500mAh", .low = 1,
     .high = 1e6,
     .help = "The true capacity of each battery; left out, it is `cubes.battery.capacity`."},
    {CUBE("charge", charge, SETTING_NUMBER), .fallback = "1", .high = 1,
     .help = "The part of its capacity that each battery has at first."},
    {CUBE("idle_current", idle_ma, SETTING_NUMBER), .unit = "mA", .fallback = "55mA", .high = 5000,
     .help = "What a cube always draws."},
    {CUBE("linked_current", linked_ma, SETTING_NUMBER), .unit = "mA", .fallback = "35mA",
     .high = 5000, .help = "What it draws besides while its link is open."},
    {CUBE("holding_current", holding_ma, SETTING_NUMBER), .unit = "mA", .fallback = "10mA",
     .high = 5000, .help = "What it draws besides while its plate is held."},
    {CUBE("moving_current", moving_ma, SETTING_NUMBER), .unit = "mA", .fallback = "250mA",
     .high = 5000, .help = "What it draws besides while its plate moves."},
    {},
};
