#include "motherlab/cubes/settings.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "link.h"

enum { LONGEST_PIN = 16 };

static const struct setting device_settings[] = {
    {SETTING(struct cube_device, "id", id, SETTING_INT), .low = 1, .high = CUBE_MAX_ID,
     .help = "The cube's number, which its markers show and `setup cubes` stores in it."},
    {SETTING(struct cube_device, "address", address, SETTING_TEXT), .optional = true,
     .help = "Where it is reached: \"rfcomm:XX:XX:XX:XX:XX:XX\", \"serial:/dev/...\" or "
             "\"unix:PATH\"."},
    {SETTING(struct cube_device, "adapter", adapter, SETTING_TEXT), .optional = true,
     .help = "The Bluetooth address of the adapter that calls this cube."},
    {SETTING(struct cube_device, "trim", trim_rad, SETTING_NUMBER), .unit = "rad",
     .fallback = "0deg", .low = -0.35, .high = 0.35,
     .help = "The angle at which its plate is square with it."},
    {SETTING(struct cube_device, "voltage_scale", volts_scale, SETTING_NUMBER), .fallback = "1",
     .low = 0.8, .high = 1.2,
     .help = "Its battery's voltage on a meter, divided by the voltage that the cube reads."},
    {},
};

static const struct setting device_item = {SETTING_ITEM(struct cube_device, SETTING_SECTION),
                                           .settings = device_settings};

static const struct setting battery_settings[] = {
    {SETTING(struct cube_battery_settings, "capacity", capacity_mah, SETTING_NUMBER), .unit = "mAh",
     .fallback = "2500mAh", .low = 10, .high = 100000, .help = "The capacity of a cube's cell."},
    {SETTING(struct cube_battery_settings, "idle_current", idle_ma, SETTING_NUMBER), .unit = "mA",
     .fallback = "55mA", .low = 0.01, .high = 5000,
     .help = "What a cube draws while it waits, for forecasts."},
    {SETTING(struct cube_battery_settings, "awake_current", awake_ma, SETTING_NUMBER), .unit = "mA",
     .fallback = "115mA", .low = 0.01, .high = 5000,
     .help = "What a cube draws on average during a batch of trials, for forecasts."},
    {SETTING(struct cube_battery_settings, "warn", warn_v, SETTING_NUMBER), .unit = "V",
     .fallback = "3.6V", .low = 3, .high = 4.2, .help = "Below this at rest, a warning is logged."},
    {SETTING(struct cube_battery_settings, "low", low_v, SETTING_NUMBER), .unit = "V",
     .fallback = "3.5V", .low = 3, .high = 4.2, .help = "Below this at rest, no gait starts."},
    {SETTING(struct cube_battery_settings, "cutoff", cutoff_v, SETTING_NUMBER), .unit = "V",
     .fallback = "3.3V", .low = 3, .high = 4.2,
     .help = "Below this under load, the firmware stops the servo."},
    {},
};

static const struct setting servo_settings[] = {
    {SETTING(struct cube_servo_settings, "neutral", neutral_us, SETTING_NUMBER), .unit = "us",
     .fallback = "1500us", .low = 1000, .high = 2000,
     .help = "The pulse that holds a plate square with its cube."},
    {SETTING(struct cube_servo_settings, "quarter_turn", quarter_turn_us, SETTING_NUMBER),
     .unit = "us", .fallback = "900us", .low = -2000, .high = 2000,
     .help = "What is added to the pulse to turn a plate 90 degrees anticlockwise, seen from "
             "outside; negative for servos that turn the other way."},
    {SETTING(struct cube_servo_settings, "limit", limit_rad, SETTING_NUMBER), .unit = "rad",
     .fallback = "90deg", .low = 0.1, .high = G_PI,
     .help = "No plate is sent further than this from square."},
    {SETTING(struct cube_servo_settings, "speed", speed_rad_s, SETTING_NUMBER), .unit = "rad/s",
     .fallback = "300deg/s", .low = 0.3, .high = 20,
     .help = "How fast a plate moves to an angle that it is to hold."},
    {},
};

const struct setting cubes_settings[] = {
    {SETTING(struct cubes_settings, "devices", devices, SETTING_LIST), .optional = true,
     .item = &device_item, .high = CUBE_MAX_ID, .help = "The lab's cubes."},
    {SETTING(struct cubes_settings, "count", count, SETTING_INT), .fallback = "0",
     .high = CUBE_MAX_ID, .help = "In place of `devices`: cubes 1 to this number."},
    {SETTING(struct cubes_settings, "address_prefix", address_prefix, SETTING_TEXT),
     .optional = true,
     .help = "A cube without an address is at this text followed by its number, as with "
             "\"serial:/dev/rfcomm\"."},
    {SETTING(struct cubes_settings, "adapter", adapter, SETTING_TEXT), .optional = true,
     .help = "The Bluetooth address of the adapter to call from; by default, any."},
    {SETTING(struct cubes_settings, "pin", pin, SETTING_TEXT), .fallback = "\"1234\"",
     .secret = true, .help = "The radio modules' PIN, for pairing."},
    {SETTING(struct cubes_settings, "baud", baud, SETTING_INT), .fallback = "9600", .low = 9600,
     .high = 115200, .help = "The speed of `serial:` links, which must be the firmware's."},
    {SETTING(struct cubes_settings, "channel", channel, SETTING_INT), .fallback = "1", .low = 1,
     .high = 30, .help = "The RFCOMM channel of the radio modules."},
    {SETTING(struct cubes_settings, "connect_timeout", connect_timeout_s, SETTING_NUMBER),
     .unit = "s", .fallback = "20s", .low = 0.1, .high = 600,
     .help = "How long new attempts are made to reach a cube."},
    {SETTING(struct cubes_settings, "battery", battery, SETTING_SECTION),
     .settings = battery_settings, .help = "The cubes' lithium-polymer cells."},
    {SETTING(struct cubes_settings, "servo", servo, SETTING_SECTION), .settings = servo_settings,
     .help = "The cubes' servos."},
    {},
};

size_t cubes_settings_count(const struct cubes_settings *settings)
{
    return settings->devices.count > 0 ? settings->devices.count : (size_t)settings->count;
}

struct cube_device cubes_settings_device(const struct cubes_settings *settings, size_t index)
{
    const struct cube_device *listed = settings->devices.items;
    struct cube_device device = {.id = (int)index + 1, .volts_scale = 1};
    if (settings->devices.count > 0)
        device = listed[index];
    if (!device.adapter)
        device.adapter = settings->adapter;
    return device;
}

char *cubes_settings_address(const struct cubes_settings *settings, size_t index)
{
    struct cube_device device = cubes_settings_device(settings, index);
    if (device.address || !settings->address_prefix)
        return g_strdup(device.address);
    return g_strdup_printf("%s%d", settings->address_prefix, device.id);
}

static bool check_adapter(const char *adapter, const struct node *section, struct error *error)
{
    if (!adapter || link_is_bluetooth_address(adapter))
        return true;
    return node_error(node_to_blame(section, "adapter"), error,
                      "'%s' is not a Bluetooth address; write it as \"00:11:22:AA:BB:CC\", as "
                      "`bluetoothctl list` shows it",
                      adapter);
}

static bool check_address(const char *address, const struct node *node, struct error *error)
{
    if (link_parse(address).kind != LINK_MALFORMED)
        return true;
    return node_error(node, error,
                      "'%s' is not a cube's address; write \"rfcomm:00:11:22:AA:BB:CC\", "
                      "\"serial:/dev/NAME\" or \"unix:PATH\"",
                      address);
}

static bool check_device(const struct cube_device *devices, size_t index, const struct node *node,
                         struct error *error)
{
    const struct cube_device *device = &devices[index];
    if (device->address && !check_address(device->address, node_to_blame(node, "address"), error))
        return false;
    for (const struct cube_device *other = devices; other < device; other++) {
        if (other->id == device->id)
            return node_error(node_to_blame(node, "id"), error,
                              "cube %d is listed twice; give each cube its own id", device->id);
        if (other->address && device->address && link_same(other->address, device->address))
            return node_error(node_to_blame(node, "address"), error,
                              "cube %d has this address too; give each cube its own", other->id);
    }
    return check_adapter(device->adapter, node, error);
}

static bool check_devices(const struct cubes_settings *settings, const struct node *node,
                          struct error *error)
{
    size_t listed = settings->devices.count;
    if (listed > 0 && settings->count > 0 && (size_t)settings->count != listed)
        return node_error(node_to_blame(node, "count"), error,
                          "count is %d but %zu devices are listed; leave count out",
                          settings->count, listed);
    for (size_t i = 0; i < listed; i++)
        if (!check_device(settings->devices.items, i, node_to_blame(node, "devices")->items[i],
                          error))
            return false;
    if (!settings->address_prefix)
        return true;
    g_autofree char *first = g_strconcat(settings->address_prefix, "1", nullptr);
    return check_address(first, node_to_blame(node, "address_prefix"), error);
}

bool cubes_settings_check(const struct cubes_settings *settings, const struct node *node,
                          struct error *error)
{
    const struct cube_battery_settings *battery = &settings->battery;
    if (battery->cutoff_v > battery->low_v || battery->low_v > battery->warn_v)
        return node_error(node_to_blame(node, "battery"), error,
                          "cutoff (%g V), low (%g V) and warn (%g V) must be in rising order",
                          battery->cutoff_v, battery->low_v, battery->warn_v);
    if (fabs(settings->servo.quarter_turn_us) < 100)
        return node_error(node_to_blame(node, "servo.quarter_turn"), error,
                          "no servo turns 90 degrees for %g us; most need 500us to 1000us",
                          settings->servo.quarter_turn_us);
    if (settings->pin && (settings->pin[0] == '\0' || strlen(settings->pin) > LONGEST_PIN))
        return node_error(node_to_blame(node, "pin"), error, "a PIN has 1 to %d characters",
                          LONGEST_PIN);
    return check_adapter(settings->adapter, node, error) && check_devices(settings, node, error);
}
