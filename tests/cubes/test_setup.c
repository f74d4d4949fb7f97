// The `cubes:` section, and commissioning. Pairing needs bluetoothd: see bench/cubes-bluetooth.
#include "desk.h"
#include "motherlab/cubes/setup.h"

static bool read_section(const char *text, struct error *error)
{
    struct document *document = document_of(text);
    struct cubes_settings settings;
    bool ok = settings_read(&settings, cubes_settings, document_root(document), error) &&
              cubes_settings_check(&settings, document_root(document), error);
    document_free(document);
    return ok;
}

static void mistakes_in_the_section_are_named_with_their_place(void **state)
{
    const char *const cases[][2] = {
        {"devices:\n- {id: 1, address: '02:00:00:00:00:01'}", ":2:20: '02:00:00:00:00:01' is not"},
        {"devices:\n- {id: 1, address: 'rfcomm:02:00:00:00:01'}", "is not a cube's address"},
        {"devices:\n- {id: 1, address: 'serial:ttyUSB0'}", "serial:/dev/NAME"},
        {"devices:\n- {id: 1}\n- {id: 1}", ":3:8: cube 1 is listed twice"},
        {"devices:\n- {id: 1, address: 'rfcomm:02:00:00:00:00:aa'}\n"
         "- {id: 2, address: 'RFCOMM: 02:00:00:00:00:AA'}",
         ":3:20: cube 1 has this address too"},
        {"adapter: hci0", ":1:10: 'hci0' is not a Bluetooth address"},
        {"count: 3\ndevices: [{id: 1}]", "leave count out"},
        {"address_prefix: 'tcp:127.0.0.1:'", "is not a cube's address"},
        {"battery: {low: 3.2V}", "rising order"},
        {"servo: {quarter_turn: 0}", "no servo turns"},
        {"pin: ''", "a PIN has"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error;
        assert_false(read_section(cases[i][0], &error));
        assert_contains(error.text, cases[i][1]);
    }
}

static void a_pin_keeps_its_leading_zeros(void **state)
{
    struct desk *desk = desk_new("{pin: 0012}", "{}", 1);
    assert_string_equal(desk->settings.pin, "0012");
    desk_free(desk);
}

struct watcher {
    struct desk *desk;
    int markers[2]; // stuck on each of the twin's cubes
    double widths_us[2];
};

static bool look(void *context, struct error *error)
{
    struct watcher *watcher = context;
    for (size_t i = 0; i < 2; i++)
        watcher->widths_us[i] = desk_truth(watcher->desk, i).width_us;
    return true;
}

static bool moved(int *id, void *context, struct error *error)
{
    struct watcher *watcher = context;
    *id = 0;
    for (size_t i = 0; i < 2; i++)
        if (fabs(desk_truth(watcher->desk, i).width_us - watcher->widths_us[i]) > 100)
            *id = watcher->markers[i];
    return true;
}

static void commission(struct desk *desk, struct watcher *watcher, bool ready, const char *said)
{
    g_autofree char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct cubes_witness witness = {};
    if (watcher)
        witness = (struct cubes_witness){look, moved, watcher};
    bool result = cubes_commission(desk->cubes, witness, out, &desk->error);
    fclose(out);
    assert_contains(text, said);
    assert_int_equal(result, ready);
}

static void each_cube_is_checked_against_its_marker(void **state)
{
    struct desk *desk = desk_new("{}", "{}", 1);
    commission(desk, &(struct watcher){desk, {1, 2}}, true, "watchdog works, marker matches");
    assert_int_equal(desk_truth(desk, 1).boots, 2);
    commission(desk, &(struct watcher){desk, {2, 1}}, false, "it was cube 2 that moved");
    commission(desk, &(struct watcher){desk, {0, 2}}, false, "nothing moved");
    assert_contains(desk->error.text, "1 of 2 cubes are not ready");
    desk_free(desk);
}

static void only_a_marker_can_change_a_stored_number(void **state)
{
    struct desk *desk = desk_new("{}", "{}", 1);
    g_autofree char *first = g_strconcat(desk->prefix, "1", nullptr);
    struct cube_device device = {.id = 7, .address = first, .volts_scale = 1};
    desk->settings.devices = (struct setting_list){1, &device};
    desk_restart_host(desk);
    struct cube *cube = cubes_find(desk->cubes, 7);

    commission(desk, nullptr, false, "where cube 1 answers");
    assert_fails(cube_connect(cube, &desk->error), desk, ERROR_PERSON, "where cube 1 answers");
    commission(desk, &(struct watcher){desk, {7, 2}}, true, "cube 7: 4.1");
    assert_ok(cube_connect(cube, &desk->error), desk->error);
    desk_free(desk);
}

static void stick(void *cube)
{
    twin_cube_inject(cube, TWIN_CUBE_HANG, INFINITY);
}

static void a_board_that_sticks_after_a_watchdog_reset_is_found(void **state)
{
    struct desk *desk = desk_new("{}", "{stall_chance: 0}", 1);
    struct loop_timer *timer = loop_timer_new(desk->loop, stick, desk->twins[0]);
    loop_timer_set(timer, desk_now(desk) + 0.4);
    commission(desk, nullptr, false, "cube 1 did not come back from a watchdog reset");
    loop_timer_free(timer);
    desk_free(desk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_the_section_are_named_with_their_place),
        cmocka_unit_test(a_pin_keeps_its_leading_zeros),
        cmocka_unit_test(each_cube_is_checked_against_its_marker),
        cmocka_unit_test(only_a_marker_can_change_a_stored_number),
        cmocka_unit_test(a_board_that_sticks_after_a_watchdog_reset_is_found),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
