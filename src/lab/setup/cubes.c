#include "console.h"
#include "motherlab/cubes/setup.h"
#include "room.h"

// The cameras do not see the tray, so the person is the witness.
struct witness {
    const struct cubes_settings *cubes;
    struct loop *loop;
    struct console console;
};

static bool look(void *context, struct error *error)
{
    const struct witness *witness = context;
    return console_confirm(witness->console, witness->loop,
                           "Watch the tray: one cube will turn its plate", error);
}

static bool moved(int *id, void *context, struct error *error)
{
    const struct witness *witness = context;
    const struct cubes_settings *cubes = witness->cubes;
    for (;;) {
        g_autofree char *answer = console_ask(witness->console, witness->loop, error,
                                              "In which slot did a plate turn? (0 for none)");
        guint64 slot;
        if (!answer)
            return false;
        if (g_ascii_string_to_unsigned(answer, 10, 0, cubes_settings_count(cubes), &slot,
                                       nullptr)) {
            *id = slot > 0 ? cubes_settings_device(cubes, slot - 1).id : 0;
            return true;
        }
    }
}

bool lab_commission_cubes(const struct lab_settings *settings, struct loop *loop,
                          struct console console, bool witnessed, const struct log *log,
                          struct error *error)
{
    struct witness person = {&settings->cubes, loop, console};
    const struct cubes_witness witness =
        witnessed ? (struct cubes_witness){look, moved, &person} : (struct cubes_witness){};
    // Holding the stock keeps a campaign from using the cubes meanwhile.
    struct stock stock = {};
    struct stock_file *file = stock_open(&stock, settings->database, error);
    struct cubes *cubes = file ? cubes_new(loop, &settings->cubes, log, nullptr) : nullptr;
    const bool done = cubes && cubes_commission(cubes, witness, console.out, error);
    cubes_free(cubes);
    stock_close(file);
    stock_clear(&stock);
    return done;
}
