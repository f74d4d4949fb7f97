// The scenario of bench/cubes-bluetooth. The product's drivers call from adapters 0 and 1, and two
// of the twin's cubes answer behind RFCOMM listeners on adapters 2 and 3. Each cube needs a calling
// adapter of its own, because btvirt cannot carry two links from one.
#include <bluetooth/bluetooth.h>
#include <bluetooth/rfcomm.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-bus.h>

#include "motherlab/base/socket.h"
#include "motherlab/base/stream.h"
#include "motherlab/cubes/setup.h"
#include "motherlab/twin/cube.h"

enum { TRIALS = 10 };

static const char lab_text[] =
    "connect_timeout: 2s\n"
    "devices:\n"
    "- {id: 1, address: 'rfcomm:00:AA:01:02:00:02', adapter: '00:AA:01:00:00:00'}\n"
    "- {id: 2, address: 'rfcomm:00:AA:01:03:00:03', adapter: '00:AA:01:01:00:01'}\n";

// Stands for an HC-06: it passes bytes between an RFCOMM link and a cube's UART.
struct module {
    struct loop *loop;
    int listener;
    struct twin_cube *cube;
    struct stream *air, *uart;
};

struct scene {
    struct loop *loop;
    sd_bus *bus; // the modules' own connection to bluetoothd
    bool commissioning;
    struct cubes_settings settings;
    struct module modules[2];
    struct cubes *cubes;
    struct cube *pair[2];
    struct error error;
};

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    printf("FAILED: %s\n", what);
    exit(EXIT_FAILURE);
}

static size_t pass_on(void *stream, const uint8_t *bytes, size_t size)
{
    if (*(struct stream **)stream)
        stream_write(*(struct stream **)stream, bytes, size);
    return size;
}

static size_t from_air(void *context, const uint8_t *bytes, size_t size)
{
    return pass_on(&((struct module *)context)->uart, bytes, size);
}

static void on_hang_up(void *context, int code)
{
    g_clear_pointer(&((struct module *)context)->air, stream_free);
}

static void on_call(void *context, short revents)
{
    struct module *module = context;
    int fd = accept(module->listener, nullptr, nullptr);
    if (fd < 0)
        return;
    stream_free(module->air);
    module->air =
        stream_new(module->loop, fd, (struct stream_handler){from_air, on_hang_up, module});
}

static void start_module(struct scene *scene, size_t index, const struct twin_cube_settings *twin)
{
    struct module *module = &scene->modules[index];
    struct cube_device device = cubes_settings_device(&scene->settings, index);
    g_autofree char *uart = g_strdup_printf("unix:@uart-%d", device.id);
    module->loop = scene->loop;
    module->cube = twin_cube_new(scene->loop, &(struct twin_cube_options){device.id, uart, 1, twin},
                                 &scene->error);
    require(module->cube, scene->error.text);
    module->uart = stream_new(
        scene->loop, socket_connect(scene->loop, uart, loop_now(scene->loop) + 5, &scene->error),
        (struct stream_handler){pass_on, .context = &module->air});

    struct sockaddr_rc address = {.rc_family = AF_BLUETOOTH, .rc_channel = 1};
    str2ba(device.address + strlen("rfcomm:"), &address.rc_bdaddr);
    const struct bt_security paired_only = {.level = BT_SECURITY_MEDIUM};
    int fd = module->listener = socket(AF_BLUETOOTH, SOCK_STREAM | SOCK_NONBLOCK, BTPROTO_RFCOMM);
    require(fd >= 0 &&
                setsockopt(fd, SOL_BLUETOOTH, BT_SECURITY, &paired_only, sizeof paired_only) == 0 &&
                bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, 1) == 0,
            "listening on RFCOMM");
    loop_watch_new(scene->loop, fd, POLLIN, on_call, module);
}

static bool computer_has_key(struct scene *scene, int index)
{
    g_autofree char *path =
        g_strdup_printf("/org/bluez/hci%d/dev_00_AA_01_0%d_00_0%d", index, index + 2, index + 2);
    int paired = 0;
    sd_bus_get_property_trivial(scene->bus, "org.bluez", path, "org.bluez.Device1", "Paired",
                                nullptr, 'b', &paired);
    return paired;
}

// Answers for the modules' adapters only, so the product has to bring its own PIN. It answers only
// when the product may be pairing: btvirt keeps a PIN that the other side did not match, and then
// breaks the next pairing.
static int give_pin(sd_bus_message *request, void *context, sd_bus_error *failure)
{
    struct scene *scene = context;
    const char *device = "";
    sd_bus_message_read(request, "o", &device);
    for (int index = 0; index < 2 && scene->commissioning; index++) {
        g_autofree char *adapter = g_strdup_printf("/org/bluez/hci%d/", index + 2);
        if (g_str_has_prefix(device, adapter) && !computer_has_key(scene, index))
            return sd_bus_reply_method_return(request, "s", "1234");
    }
    return 0;
}

static void serve_bus(void *bus, short revents)
{
    while (sd_bus_process(bus, nullptr) > 0)
        continue;
}

static void start_agent(struct scene *scene)
{
    const char *manager = "org.bluez.AgentManager1";
    require(sd_bus_open_system(&scene->bus) >= 0 &&
                sd_bus_add_object(scene->bus, nullptr, "/modules", give_pin, scene) >= 0 &&
                sd_bus_call_method(scene->bus, "org.bluez", "/org/bluez", manager, "RegisterAgent",
                                   nullptr, nullptr, "os", "/modules", "KeyboardOnly") >= 0 &&
                sd_bus_call_method(scene->bus, "org.bluez", "/org/bluez", manager,
                                   "RequestDefaultAgent", nullptr, nullptr, "o", "/modules") >= 0,
            "registering the modules' agent");
    loop_watch_new(scene->loop, sd_bus_get_fd(scene->bus), POLLIN, serve_bus, scene->bus);
}

static void expect_error(struct scene *scene, bool succeeded, const char *part)
{
    require(!succeeded, part);
    require(strstr(scene->error.text, part), scene->error.text);
    printf("as expected: %s\n", scene->error.text);
}

static void commission(struct scene *scene, struct cubes *cubes, bool ready, const char *part)
{
    g_autofree char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    loop_sleep(scene->loop, 6); // until the links of the last step have closed
    scene->commissioning = true;
    bool result = cubes_commission(cubes, (struct cubes_witness){}, out, &scene->error);
    scene->commissioning = false;
    fclose(out);
    fputs(text, stdout);
    require(result == ready && strstr(text, part), result ? part : scene->error.text);
}

static bool run_gait(struct scene *scene, struct cubes_run *run)
{
    const struct cube_gait gaits[2] = {{0.3, 0.5, 1.2, 0}, {-0.3, 0.5, 1.2, -G_PI_2}};
    return cubes_run(run, scene->pair, gaits, 2.5, &scene->error);
}

static void run_trials(struct scene *scene, int count)
{
    for (int i = 0; i < count; i++) {
        struct cubes_run run;
        struct twin_cube_truth truths[2];
        int before = twin_cube_truth(scene->modules[0].cube).gaits_completed;
        require(run_gait(scene, &run), scene->error.text);
        for (size_t k = 0; k < 2; k++)
            truths[k] = twin_cube_truth(scene->modules[k].cube);
        double skew_s = truths[1].gait_start_s - truths[0].gait_start_s;
        printf("trial: %.2f V and %.2f V, true skew %+.2f ms\n", run.volts[0], run.volts[1],
               skew_s * 1e3);
        require(truths[0].gaits_completed == before + 1 && truths[1].gaits_completed == before + 1,
                "each cube walks once");
        require(fabs(skew_s - run.skew_s) <= run.skew_bound_s, "the skew is within its bound");
    }
}

static void discover_and_pair(struct scene *scene)
{
    puts("== Discovery");
    struct cubes_settings unlisted = {.adapter = "00:AA:01:00:00:00"};
    struct cubes *none = cubes_new(scene->loop, &unlisted, nullptr, nullptr);
    commission(scene, none, false, "rfcomm:00:AA:01:03:00:03");
    cubes_free(none);

    puts("== Before pairing");
    expect_error(scene, cube_connect(scene->pair[0], &scene->error), "pair it with");

    puts("== A wrong PIN");
    scene->settings.pin = "9999";
    commission(scene, scene->cubes, false, "refused the PIN");

    puts("== The right PIN");
    scene->settings.pin = "1234";
    commission(scene, scene->cubes, true, "watchdog works");
}

static void power_adapter(struct scene *scene, bool on)
{
    require(sd_bus_set_property(scene->bus, "org.bluez", "/org/bluez/hci0", "org.bluez.Adapter1",
                                "Powered", nullptr, "b", on) >= 0,
            "switching the adapter");
    loop_sleep(scene->loop, 1);
}

static void lose_adapter(struct scene *scene)
{
    puts("== The adapter is switched off, and on again");
    power_adapter(scene, false);
    expect_error(scene, run_gait(scene, &(struct cubes_run){}), "adapter is missing or switched");
    power_adapter(scene, true);
    run_trials(scene, 1);
}

static void lose_key(struct scene *scene)
{
    puts("== A module forgets its key");
    cube_sleep(scene->pair[0]);
    require(sd_bus_call_method(scene->bus, "org.bluez", "/org/bluez/hci2", "org.bluez.Adapter1",
                               "RemoveDevice", nullptr, nullptr, "o",
                               "/org/bluez/hci2/dev_00_AA_01_00_00_00") >= 0,
            "removing the key");
    loop_sleep(scene->loop, 3);
    expect_error(scene, cube_connect(scene->pair[0], &scene->error), "pair it with");
    commission(scene, scene->cubes, true, "watchdog works");
    run_trials(scene, 1);
}

static void read_settings(void *result, const struct setting *settings, const char *text)
{
    struct error error;
    struct document *document = document_parse("scenario", "/", text, strlen(text), &error);
    require(document && settings_read(result, settings, document_root(document), &error),
            error.text);
}

int main(void)
{
    struct scene scene = {.loop = loop_new((struct loop_clock){})};
    struct twin_cube_settings twin;
    read_settings(&scene.settings, cubes_settings, lab_text);
    read_settings(&twin, twin_cube_settings, "{stall_chance: 0}");
    scene.cubes = cubes_new(scene.loop, &scene.settings, nullptr, nullptr);
    start_agent(&scene);
    for (size_t i = 0; i < 2; i++) {
        start_module(&scene, i, &twin);
        scene.pair[i] = cubes_find(scene.cubes, (int)i + 1);
    }

    discover_and_pair(&scene);
    puts("== Trials");
    run_trials(&scene, TRIALS);
    lose_adapter(&scene);
    lose_key(&scene);
    puts("PASSED");
    return EXIT_SUCCESS;
}
