#include "bluez.h"

#include <poll.h>
#include <stdarg.h>

#define SERVICE "org.bluez"
#define AGENT_PATH "/org/motherlab/agent"

static constexpr double call_s = 60;   // pairing pages the radio and then reads its services
static constexpr double scan_s = 12;   // one whole inquiry
static constexpr double search_s = 30; // for a radio that should be there
static constexpr double scan_poll_s = 0.5;

struct bluez {
    struct loop *loop;
    sd_bus *bus;
    struct loop_watch *watch; // null once the bus has failed
    sd_bus_message *reply;    // to the latest call
    struct bluez_object adapter;
    struct bluez_object pairing; // the one device that is told the PIN
    const char *pin;
};

static void process(void *context, [[maybe_unused]] short revents)
{
    struct bluez *bluez = context;
    int result = 0;
    do
        result = sd_bus_process(bluez->bus, nullptr);
    while (result > 0);
    int events = sd_bus_get_events(bluez->bus);
    if (result < 0 || events < 0) {
        loop_watch_free(bluez->watch);
        bluez->watch = nullptr;
    } else {
        loop_watch_set(bluez->watch, (short)events);
    }
}

static int keep_reply(sd_bus_message *reply, void *context, [[maybe_unused]] sd_bus_error *failure)
{
    struct bluez *bluez = context;
    bluez->reply = sd_bus_message_ref(reply);
    return 1;
}

static bool call_is_over(void *context)
{
    const struct bluez *bluez = context;
    return bluez->reply || !bluez->watch;
}

static const char *explain(const sd_bus_error *failure)
{
    if (sd_bus_error_has_names(failure, SD_BUS_ERROR_SERVICE_UNKNOWN,
                               SD_BUS_ERROR_NAME_HAS_NO_OWNER))
        return "bluetoothd is not running; install bluez and start bluetooth.service";
    if (sd_bus_error_has_name(failure, SD_BUS_ERROR_ACCESS_DENIED))
        return "this user may not talk to bluetoothd; add the user to the group bluetooth";
    if (sd_bus_error_has_names(failure, "org.bluez.Error.AuthenticationFailed",
                               "org.bluez.Error.AuthenticationRejected"))
        return "the radio refused the PIN; set cubes.pin, which is usually \"1234\" or \"0000\"";
    return failure->message ? failure->message : failure->name;
}

// Asynchronous, since the agent must be able to answer meanwhile. Leaves the reply in `bluez`.
static bool call(struct bluez *bluez, struct error *error, const char *path, const char *interface,
                 const char *method, const char *types, ...)
{
    bluez->reply = sd_bus_message_unref(bluez->reply);
    sd_bus_slot *slot = nullptr;
    va_list arguments;
    va_start(arguments, types);
    int result = sd_bus_call_method_asyncv(bluez->bus, &slot, SERVICE, path, interface, method,
                                           keep_reply, bluez, types, arguments);
    va_end(arguments);
    if (result >= 0 && bluez->watch) {
        process(bluez, 0);
        loop_wait(bluez->loop, loop_now(bluez->loop) + call_s, call_is_over, bluez);
    }
    sd_bus_slot_unref(slot);
    if (!bluez->reply)
        return error_set(error, ERROR_PERSON,
                         "bluetoothd did not answer %s; restart bluetooth.service", method);
    const sd_bus_error *failure = sd_bus_message_get_error(bluez->reply);
    return !failure || error_set(error, ERROR_PERSON, "%s failed: %s", method, explain(failure));
}

static GArray *list_objects(struct bluez *bluez, struct error *error)
{
    if (!call(bluez, error, "/", "org.freedesktop.DBus.ObjectManager", "GetManagedObjects", ""))
        return nullptr;
    return bluez_objects_read(bluez->reply);
}

static bool choose_adapter(struct bluez *bluez, const char *address, struct error *error)
{
    g_autoptr(GArray) objects = list_objects(bluez, error);
    if (!objects)
        return false;
    for (guint i = 0; i < objects->len; i++) {
        const struct bluez_object *object = &g_array_index(objects, struct bluez_object, i);
        if (object->powered && (!address || g_ascii_strcasecmp(address, object->address) == 0)) {
            bluez->adapter = *object;
            return true;
        }
    }
    return error_set(error, ERROR_PERSON,
                     "no Bluetooth adapter%s%s is switched on; plug it in, or run `bluetoothctl "
                     "power on`",
                     address ? " " : "", address ? address : "");
}

static bool asks_for_pairing(const struct bluez *bluez, sd_bus_message *request)
{
    const char *device = nullptr;
    return bluez->pin && sd_bus_message_read(request, "o", &device) > 0 &&
           g_str_equal(device, bluez->pairing.path);
}

// The agent: old modules ask for the PIN as text, and newer ones as a number.
static int answer_agent(sd_bus_message *request, void *context,
                        [[maybe_unused]] sd_bus_error *failure)
{
    const struct bluez *bluez = context;
    const char *agent = "org.bluez.Agent1";
    if (!asks_for_pairing(bluez, request))
        return 0;
    if (sd_bus_message_is_method_call(request, agent, "RequestPinCode") > 0)
        return sd_bus_reply_method_return(request, "s", bluez->pin);
    if (sd_bus_message_is_method_call(request, agent, "RequestPasskey") > 0)
        return sd_bus_reply_method_return(request, "u",
                                          (uint32_t)g_ascii_strtoull(bluez->pin, nullptr, 10));
    return 0;
}

static bool join_bus(struct bluez *bluez, struct error *error)
{
    int result = sd_bus_open_system(&bluez->bus);
    if (result >= 0)
        result = sd_bus_add_object(bluez->bus, nullptr, AGENT_PATH, answer_agent, bluez);
    if (result >= 0)
        result = sd_bus_set_method_call_timeout(bluez->bus, (uint64_t)(call_s * G_USEC_PER_SEC));
    if (result < 0)
        return error_set(error, ERROR_PERSON,
                         "bluetoothd cannot be reached on the system bus (%s); install bluez and "
                         "start bluetooth.service",
                         g_strerror(-result));
    bluez->watch = loop_watch_new(bluez->loop, sd_bus_get_fd(bluez->bus), POLLIN, process, bluez);
    return true;
}

struct bluez *bluez_open(struct loop *loop, const char *adapter, struct error *error)
{
    struct bluez *bluez = g_new0(struct bluez, 1);
    bluez->loop = loop;
    if (join_bus(bluez, error) && choose_adapter(bluez, adapter, error) &&
        call(bluez, error, "/org/bluez", "org.bluez.AgentManager1", "RegisterAgent", "os",
             AGENT_PATH, "KeyboardOnly"))
        return bluez;
    bluez_close(bluez);
    return nullptr;
}

// Leaving the bus also ends our agent and any discovery.
void bluez_close(struct bluez *bluez)
{
    if (!bluez)
        return;
    loop_watch_free(bluez->watch);
    sd_bus_message_unref(bluez->reply);
    sd_bus_close_unref(bluez->bus);
    g_free(bluez);
}

static GArray *list_devices(struct bluez *bluez, struct error *error)
{
    GArray *objects = list_objects(bluez, error);
    for (guint i = objects ? objects->len : 0; i-- > 0;)
        if (!g_str_equal(g_array_index(objects, struct bluez_object, i).adapter_path,
                         bluez->adapter.path))
            g_array_remove_index(objects, i);
    return objects;
}

static bool call_adapter(struct bluez *bluez, const char *method, struct error *error)
{
    return call(bluez, error, bluez->adapter.path, BLUEZ_ADAPTER, method, "");
}

GArray *bluez_scan(struct bluez *bluez, struct error *error)
{
    if (!call_adapter(bluez, "StartDiscovery", error))
        return nullptr;
    loop_sleep(bluez->loop, scan_s);
    return call_adapter(bluez, "StopDiscovery", error) ? list_devices(bluez, error) : nullptr;
}

// Leaves `bluez->pairing` zeroed if bluetoothd does not know the radio.
static bool look_up(struct bluez *bluez, const char *radio, struct error *error)
{
    bluez->pairing = (struct bluez_object){};
    g_autoptr(GArray) devices = list_devices(bluez, error);
    for (guint i = 0; devices && i < devices->len; i++) {
        const struct bluez_object *device = &g_array_index(devices, struct bluez_object, i);
        if (g_ascii_strcasecmp(device->address, radio) == 0)
            bluez->pairing = *device;
    }
    return devices != nullptr;
}

static bool discover(struct bluez *bluez, const char *radio, struct error *error)
{
    if (!call_adapter(bluez, "StartDiscovery", error))
        return false;
    double deadline_s = loop_now(bluez->loop) + search_s;
    do {
        loop_sleep(bluez->loop, scan_poll_s);
        if (!look_up(bluez, radio, error))
            return false;
    } while (!bluez->pairing.may_be_classic && loop_now(bluez->loop) < deadline_s);
    if (!call_adapter(bluez, "StopDiscovery", error))
        return false;
    if (bluez->pairing.may_be_classic)
        return true;
    if (bluez->pairing.like_hm10)
        return error_set(error, ERROR_PERSON,
                         "%s has only Bluetooth Low Energy, like an HM-10; fit an HC-05 or HC-06 "
                         "with a classic serial port",
                         radio);
    return error_set(error, ERROR_PERSON,
                     "%s was not found; switch the cube on, bring it near, and check the address",
                     radio);
}

bool bluez_pair(struct bluez *bluez, const char *radio, const char *pin, bool afresh,
                struct error *error)
{
    if (!look_up(bluez, radio, error))
        return false;
    if (bluez->pairing.paired && !afresh)
        return true;
    if (bluez->pairing.paired && !call(bluez, error, bluez->adapter.path, BLUEZ_ADAPTER,
                                       "RemoveDevice", "o", bluez->pairing.path))
        return false;
    bluez->pin = pin;
    bool paired = discover(bluez, radio, error) &&
                  call(bluez, error, bluez->pairing.path, BLUEZ_DEVICE, "Pair", "");
    bluez->pin = nullptr;
    return paired;
}
