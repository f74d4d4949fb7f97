#include "bluez_objects.h"

#define SERIAL_PORT_SERVICE "00001101-"
#define HM10_SERVICE "0000ffe0-"

struct reading {
    struct bluez_object object;
    char address_type[BLUEZ_TEXT_SIZE];
    bool classic; // it has a device class or a serial port
};

static void read_text(char text[BLUEZ_TEXT_SIZE], sd_bus_message *message, const char *type)
{
    const char *value = nullptr;
    if (sd_bus_message_read(message, "v", type, &value) > 0)
        g_strlcpy(text, value, BLUEZ_TEXT_SIZE);
}

static bool read_flag(sd_bus_message *message)
{
    int value = 0;
    return sd_bus_message_read(message, "v", "b", &value) > 0 && value;
}

static void read_services(struct reading *reading, sd_bus_message *message)
{
    g_auto(GStrv) services = nullptr;
    if (sd_bus_message_enter_container(message, 'v', "as") <= 0)
        return;
    sd_bus_message_read_strv(message, &services);
    sd_bus_message_exit_container(message);
    for (size_t i = 0; services && services[i]; i++) {
        reading->classic |= g_str_has_prefix(services[i], SERIAL_PORT_SERVICE);
        reading->object.like_hm10 |= g_str_has_prefix(services[i], HM10_SERVICE);
    }
}

static void read_property(void *context, const char *name, sd_bus_message *message)
{
    struct reading *reading = context;
    struct bluez_object *object = &reading->object;
    if (g_str_equal(name, "Address")) {
        read_text(object->address, message, "s");
    } else if (g_str_equal(name, "AddressType")) {
        read_text(reading->address_type, message, "s");
    } else if (g_str_equal(name, "Name")) {
        read_text(object->name, message, "s");
    } else if (g_str_equal(name, "Adapter")) {
        read_text(object->adapter_path, message, "o");
    } else if (g_str_equal(name, "Powered")) {
        object->powered = read_flag(message);
    } else if (g_str_equal(name, "Paired")) {
        object->paired = read_flag(message);
    } else if (g_str_equal(name, "UUIDs")) {
        read_services(reading, message);
    } else {
        reading->classic |= g_str_equal(name, "Class");
        sd_bus_message_skip(message, "v");
    }
}

// Calls `read_value` with each key of the dictionary that comes next, whose entries have `type`.
static void read_dictionary(sd_bus_message *message, const char *type,
                            void (*read_value)(void *context, const char *key,
                                               sd_bus_message *message),
                            void *context)
{
    if (sd_bus_message_enter_container(message, 'a', nullptr) <= 0)
        return;
    while (sd_bus_message_enter_container(message, 'e', type) > 0) {
        const char *key = nullptr;
        if (sd_bus_message_read_basic(message, type[0], &key) <= 0)
            return;
        read_value(context, key, message);
        if (sd_bus_message_exit_container(message) < 0)
            return;
    }
    sd_bus_message_exit_container(message);
}

static void read_interface(void *reading, const char *name, sd_bus_message *message)
{
    if (g_str_equal(name, BLUEZ_ADAPTER) || g_str_equal(name, BLUEZ_DEVICE))
        read_dictionary(message, "sv", read_property, reading);
    else
        sd_bus_message_skip(message, "a{sv}");
}

static void read_object(void *objects, const char *path, sd_bus_message *message)
{
    struct reading reading = {};
    struct bluez_object *object = &reading.object;
    g_strlcpy(object->path, path, sizeof object->path);
    read_dictionary(message, "sa{sv}", read_interface, &reading);
    object->may_be_classic =
        reading.classic || (!object->like_hm10 && !g_str_equal(reading.address_type, "random"));
    if (object->address[0] != '\0')
        g_array_append_vals(objects, object, 1);
}

GArray *bluez_objects_read(sd_bus_message *reply)
{
    GArray *objects = g_array_new(false, false, sizeof(struct bluez_object));
    read_dictionary(reply, "oa{sa{sv}}", read_object, objects);
    return objects;
}
