// The `cubes:` section of a lab file.
#ifndef MOTHERLAB_CUBES_SETTINGS_H
#define MOTHERLAB_CUBES_SETTINGS_H

#include "motherlab/base/settings.h"

enum { CUBE_MAX_ID = 1000 };

struct cube_device {
    int id;              // from 1; stored in the cube, and the number of its markers
    const char *address; // "rfcomm:", "serial:" or "unix:"; null for `address_prefix` plus the id
    const char *adapter; // the Bluetooth address of the adapter to call from, or null
    double trim_rad;     // added to every angle, to make zero square with the cube
    double volts_scale;  // the true voltage over the one that the cube reads
};

struct cube_battery_settings {
    double capacity_mah;
    double idle_ma, awake_ma; // for forecasts
    double warn_v, low_v;     // at rest; no gait starts below `low_v`
    double cutoff_v;          // under load; the firmware stops the servo
};

struct cube_servo_settings {
    double neutral_us;      // the pulse that holds the plate square with the cube
    double quarter_turn_us; // added to turn it +90 degrees about its outward normal
    double limit_rad;       // no plate is sent further from square
    double speed_rad_s;     // of moves to a held angle
};

struct cubes_settings {
    struct setting_list devices; // of struct cube_device
    int count;                   // without `devices`: cubes 1 to `count`
    const char *address_prefix;  // or null; whoever starts a twin points it there
    const char *adapter;         // for cubes that name none, or null
    const char *pin;
    int baud, channel;
    double connect_timeout_s;
    struct cube_battery_settings battery;
    struct cube_servo_settings servo;
};

extern const struct setting cubes_settings[];

// What the table cannot check: addresses, repeats, and the order of the voltages. `node` is the
// section that was read.
bool cubes_settings_check(const struct cubes_settings *settings, const struct node *node,
                          struct error *error);

// The cubes, whether listed or counted.
size_t cubes_settings_count(const struct cubes_settings *settings);
struct cube_device cubes_settings_device(const struct cubes_settings *settings, size_t index);

// Free with g_free. Null if the cube has no address and there is no prefix.
char *cubes_settings_address(const struct cubes_settings *settings, size_t index);

#endif
