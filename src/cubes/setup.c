#include "motherlab/cubes/setup.h"

#include <glib.h>

#include "bluez.h"
#include "cube.h"

// Enough for the plate's corner to lift its cube by 8 mm.
static constexpr double nudge_rad = 20 * G_PI / 180;
static constexpr double reset_s = 5;

static bool is_listed(const struct cubes *cubes, const char *address)
{
    for (size_t i = 0; i < cubes->count; i++)
        if (cubes->cubes[i].address && link_same(cubes->cubes[i].address, address))
            return true;
    return false;
}

static bool list_radios(const struct cubes *cubes, FILE *out, struct error *error)
{
    struct bluez *bluez = bluez_open(cubes->loop, cubes->settings->adapter, error);
    g_autoptr(GArray) radios = bluez ? bluez_scan(bluez, error) : nullptr;
    bluez_close(bluez);
    if (!radios)
        return false;
    int found = 0;
    for (guint i = 0; i < radios->len; i++) {
        const struct bluez_object *radio = &g_array_index(radios, struct bluez_object, i);
        g_autofree char *address = g_strconcat("rfcomm:", radio->address, nullptr);
        g_autofree char *name = g_strescape(radio->name, nullptr);
        if (radio->may_be_classic && !is_listed(cubes, address)) {
            fprintf(out, "address: \"%s\"  # %s\n", address, name);
            found++;
        } else if (!radio->may_be_classic && radio->like_hm10) {
            fprintf(out, "# %s (%s) has only Bluetooth Low Energy, and cannot be a cube's radio\n",
                    radio->address, name);
        }
    }
    if (found == 0)
        return error_set(error, ERROR_PERSON,
                         "no new radio is in range; switch the cubes on and run this again");
    return error_set(error, ERROR_PERSON,
                     "put each cube's id and address under cubes.devices and run this again; "
                     "switching on one cube at a time shows which is which");
}

static bool pair_radio(const struct cube *cube, bool afresh, struct error *error)
{
    const struct cubes *cubes = cube->cubes;
    struct bluez *bluez = bluez_open(cubes->loop, cube->device.adapter, error);
    bool paired = bluez && bluez_pair(bluez, link_parse(cube->address).place, cubes->settings->pin,
                                      afresh, error);
    bluez_close(bluez);
    return paired || error_prefix(error, "cube %d", cube_id(cube));
}

static bool pair_and_connect(struct cube *cube, struct error *error)
{
    if (link_parse(cube->address).kind != LINK_RFCOMM)
        return cube_connect_unchecked(cube, error);
    if (!pair_radio(cube, false, error))
        return false;
    if (cube_connect_unchecked(cube, error))
        return true;
    // A module that has lost its key refuses the computer that still has one.
    return link_is_refusal(cube->link_code) && pair_radio(cube, true, error) &&
           cube_connect_unchecked(cube, error);
}

// Some bootloaders never get past a watchdog reset, which must not be found out at night.
static bool test_watchdog(struct cube *cube, struct error *error)
{
    int reboots = cube->reboots;
    if (!cubes_ask(&cube, 1, WIRE_HANG, error))
        return false;
    cube->reboot_wanted = true;
    cubes_idle(&cube, 1, cube_now(cube) + reset_s);
    cube->reboot_wanted = false;
    if (cube_connect_unchecked(cube, error) && cube->reboots > reboots)
        return true;
    return error_set(error, ERROR_PERSON,
                     "cube %d did not come back from a watchdog reset; switch it off and on, and "
                     "replace its bootloader with Optiboot",
                     cube_id(cube));
}

static bool check_marker(struct cube *cube, const struct cubes_witness *witness,
                         struct error *error)
{
    const double square_rad = 0;
    const double turned_rad = MIN(nudge_rad, cube->servo.settings->limit_rad);
    int moved = 0;
    if (!cubes_move(&cube, &square_rad, 1, error) || !witness->look(witness->context, error) ||
        !cubes_move(&cube, &turned_rad, 1, error) ||
        !witness->moved(&moved, witness->context, error) ||
        !cubes_move(&cube, &square_rad, 1, error))
        return false;
    if (moved == 0)
        return error_set(error, ERROR_PERSON,
                         "cube %d was told to turn its plate, and nothing moved; check its servo",
                         cube_id(cube));
    if (moved != cube_id(cube))
        return error_set(error, ERROR_PERSON,
                         "cube %d is listed at %s, but it was cube %d that moved; exchange the "
                         "addresses or the markers",
                         cube_id(cube), cube->address, moved);
    return true;
}

static bool store_number(struct cube *cube, struct error *error)
{
    if (!cubes_ask(&cube, 1, WIRE_RELAX, error))
        return false;
    cube_send(cube, &(struct wire_message){.type = WIRE_NUMBER, .number = (uint16_t)cube_id(cube)});
    return cubes_collect(&cube, 1, error);
}

static bool commission(struct cube *cube, const struct cubes_witness *witness, FILE *out,
                       struct error *error)
{
    if (!pair_and_connect(cube, error) || !test_watchdog(cube, error))
        return false;
    int number = cube->talk.reply.number;
    if (witness->look) {
        if (!check_marker(cube, witness, error))
            return false;
    } else if (number != 0 && number != cube_id(cube)) {
        return error_set(error, ERROR_PERSON,
                         "cube %d is listed at %s, where cube %d answers; correct the address, or "
                         "run this at a terminal and watch the plates, to renumber it",
                         cube_id(cube), cube->address, number);
    }
    if (!store_number(cube, error))
        return false;
    bool low = cube->volts < cube->cubes->settings->battery.low_v;
    fprintf(out, "cube %d: %.2f V%s, round trip %.0f ms, watchdog works, marker %s\n",
            cube_id(cube), cube->volts, low ? " (too low to walk)" : "",
            cube_clock_round_trip_s(&cube->clock) * 1e3, witness->look ? "matches" : "not checked");
    return true;
}

bool cubes_commission(struct cubes *cubes, struct cubes_witness witness, FILE *out,
                      struct error *error)
{
    size_t addressed = 0;
    size_t failed = 0;
    for (size_t i = 0; i < cubes->count; i++) {
        struct cube *cube = &cubes->cubes[i];
        if (!cube->address)
            continue;
        addressed++;
        bool fit = commission(cube, &witness, out, error);
        cube_sleep(cube);
        if (!fit && error->kind == ERROR_INTERRUPTED)
            return false;
        if (!fit) {
            fprintf(out, "%s\n", error->text);
            failed++;
        }
        fflush(out);
    }
    if (addressed == 0 || addressed < cubes->count)
        return list_radios(cubes, out, error);
    return failed == 0 ||
           error_set(error, ERROR_PERSON, "%zu of %zu cubes are not ready", failed, cubes->count);
}
