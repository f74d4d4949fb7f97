#include "motherlab/lab/lab.h"

#include "layout.h"
#include "status.h"
#include "supply.h"
#include "work.h"

static void free_lab(struct lab *lab)
{
    cameras_close(lab->cameras);
    cubes_free(lab->cubes);
    arm_free(lab->arm);
    stock_close(lab->file);
    stock_clear(&lab->stock);
    g_free(lab->silent_since_s);
    g_free(lab->layout_digest);
    g_free(lab);
}

static void close_lab(struct rig *rig)
{
    const struct lab_host host = lab_of(rig)->host;
    free_lab(lab_of(rig));
    if (host.release)
        host.release(host.context);
}

static const struct rig_methods lab_methods = {
    .quote = work_quote,
    .build = work_build,
    .trial = work_trial,
    .park = work_park,
    .close = close_lab,
    .forecast = supply_forecast,
    .read_batteries = supply_read_batteries,
    .stamina_s = work_stamina_s,
    .chores = supply_chores,
    .answer = supply_answer,
    .probe = status_probe,
    .describe = status_describe,
    .status = status_now,
    .photo = status_photo,
    .snapshot = status_snapshot,
};

static bool open_stock(struct lab *lab, struct error *error)
{
    lab->file = stock_open(&lab->stock, lab->settings->database, error);
    if (!lab->file)
        return false;
    if (lab->stock.cubes->len == 0)
        supply_fill_tray(lab);
    const size_t cubes = cubes_settings_count(&lab->settings->cubes);
    lab->silent_since_s = g_new(double, cubes);
    for (size_t i = 0; i < cubes; i++)
        lab->silent_since_s[i] = NAN;
    return true;
}

static bool open_devices(struct lab *lab, struct error *error)
{
    const struct lab_settings *settings = lab->settings;
    lab->arm = arm_new(lab->rig.loop, &settings->arm, lab->options.log);
    if (lab->stock.arm_lock[0])
        arm_lock(lab->arm, lab->stock.arm_lock);
    lab->cubes = cubes_new(lab->rig.loop, &settings->cubes, lab->options.log, lab->options.stop);
    lab->cameras = cameras_open(lab->rig.loop, &settings->cameras, lab->options.log, error);
    if (!lab->cameras)
        return false;
    const struct calibration *calibration = cameras_calibration(lab->cameras);
    lab->base_from_table =
        calibration->has_arm ? calibration->base_from_table : station_pose(lab->cell->arena.origin);
    lab->last_seen = lab_origin(lab);
    return true;
}

struct rig *lab_open(const struct lab_settings *settings, const struct rig_options *options,
                     struct lab_host host, struct error *error)
{
    struct lab *lab = g_new(struct lab, 1);
    *lab = (struct lab){.rig = {.methods = &lab_methods, .loop = host.loop},
                        .host = host,
                        .options = *options,
                        .settings = settings,
                        .cell = &settings->cell,
                        .layout_digest = layout_digest(settings),
                        .heater_off_s = loop_now(host.loop),
                        .pressed_s = NAN,
                        .unseen_since_s = NAN,
                        .activity = "parked"};
    if (open_stock(lab, error) && open_devices(lab, error))
        return &lab->rig;
    free_lab(lab);
    return nullptr;
}

void *lab_host_context(const struct rig *rig)
{
    return ((const struct lab *)rig)->host.context;
}

enum chore lab_chore(const struct rig *rig)
{
    return lab_stock(rig)->chore;
}

const struct stock *lab_stock(const struct rig *rig)
{
    return &((const struct lab *)rig)->stock;
}
