#include "open_lab.h"

#include <stdio.h>

#include "motherlab/base/socket.h"
#include "motherlab/lab/lab.h"

// A lab rig whose `answer` first has the chore done in the twin.
struct lab_rig {
    struct lab_site *site;
    const struct rig_methods *lab_methods;
    struct rig_methods methods;
};

static const char *keep(struct lab_site *site, char *text)
{
    const size_t size = strlen(text) + 1;
    char *kept = memcpy(document_alloc(site->document, size, 1), text, size);

    g_free(text);
    return kept;
}

static bool read_site(struct lab_site *site, const struct document *lab, struct error *error)
{
    const struct node *root = document_root(lab);
    struct node no_section = {NODE_EMPTY, .source = root->source};

    site->document = document_copy(lab);
    no_section.document = site->document;
    if (!lab_settings_read(&site->settings, site->document, error))
        return false;
    site->simulated = site->settings.twin != nullptr;
    if (!twin_settings_read(&site->twin_settings,
                            site->simulated ? site->settings.twin : &no_section, error))
        return false;
    if (!node_find(root, "twin.cubes.capacity"))
        site->twin_settings.cubes.capacity_mah = site->settings.cubes.battery.capacity_mah;
    return true;
}

// A simulated lab never reaches a radio or a real camera, whatever its file says.
static bool stays(const char *address, bool in_process)
{
    return !in_process && address && g_str_has_prefix(address, "unix:");
}

static void point_at_twin(struct lab_site *site, const char *name, bool in_process)
{
    struct lab_settings *settings = &site->settings;
    struct cube_device *cubes = settings->cubes.devices.items;
    struct camera_config *cameras = settings->cameras.devices.items;
    g_autofree char *stem = g_strconcat("unix:@motherlab-twin-", name, nullptr);

    if (in_process)
        settings->arm.address = keep(site, g_strconcat(stem, "-arm", nullptr));
    if (!stays(settings->cubes.address_prefix, in_process))
        settings->cubes.address_prefix = keep(site, g_strconcat(stem, "-cube-", nullptr));
    for (size_t i = 0; i < settings->cubes.devices.count; i++) {
        if (!stays(cubes[i].address, in_process))
            cubes[i].address = nullptr;
    }
    for (size_t i = 0; i < settings->cameras.devices.count; i++) {
        if (!stays(cameras[i].address, in_process))
            cameras[i].address = keep(site, g_strdup_printf("%s-camera-%zu", stem, i + 1));
    }
}

static bool start_twin(struct lab_site *site, const struct rig_options *options, const char *folder,
                       bool alone, struct error *error)
{
    const struct lab_settings *settings = &site->settings;
    const struct twin_options twin = {
        .loop = site->loop,
        .log = options->log,
        .settings = &site->twin_settings,
        .cell = &settings->cell,
        .arm = &settings->arm,
        .cubes = &settings->cubes,
        .cameras = &settings->cameras,
        .folder = folder,
        .seed = options->seed,
        .alone = alone,
    };

    site->twin = twin_open(&twin, error);
    return site->twin != nullptr;
}

// 0, which is each clock's usual pace, unless the caller or the file sets another.
static double pace(const struct lab_site *site, const struct rig_options *options)
{
    if (options->speed > 0)
        return options->speed;
    return isnan(site->twin_settings.speed) ? 0 : site->twin_settings.speed;
}

// The twin's sockets are named after its folder, so no two processes can open one room.
static bool start_twin_inside(struct lab_site *site, const struct rig_options *options,
                              struct error *error)
{
    const char *folder = keep(site, g_build_filename(options->folder, "twin", nullptr));
    g_autofree char *path = g_canonicalize_filename(folder, nullptr);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1);

    site->loop = loop_new((struct loop_clock){true, pace(site, options), options->elapsed_s});
    point_at_twin(site, name, true);
    return start_twin(site, options, folder, false, error);
}

static bool is_on_this_machine(const char *address)
{
    return g_str_has_prefix(address, "unix:") || host_is_loopback(address);
}

static bool open_site(struct lab_site *site, const struct rig_options *options, struct error *error)
{
    if (!read_site(site, options->lab, error))
        return false;
    if (!site->simulated) {
        site->loop = loop_new((struct loop_clock){});
        return true;
    }
    site->stock_in_folder =
        site->twin_settings.in_process || !node_find(document_root(options->lab), "database");
    if (site->stock_in_folder)
        site->settings.database = keep(site, g_build_filename(options->folder, "lab.db", nullptr));
    if (site->twin_settings.in_process)
        return start_twin_inside(site, options, error);
    // A twin's layout is never rehearsed, and its cameras show nothing real.
    if (!is_on_this_machine(site->settings.arm.address))
        return node_error(node_find(document_root(options->lab), "arm.address"), error,
                          "a lab file with a `twin:` section drives only a twin, at a loopback or "
                          "`unix:` address; for a real arm, start from lab.example.yaml");
    site->loop = loop_new((struct loop_clock){.speed = pace(site, options)});
    point_at_twin(site, site->settings.arm.address, false);
    return true;
}

struct lab_site *lab_site_open(const struct rig_options *options, struct error *error)
{
    struct lab_site *site = g_new0(struct lab_site, 1);

    if (open_site(site, options, error))
        return site;
    lab_site_close(site);
    return nullptr;
}

struct lab_site *lab_site_serve(const struct rig_options *options, const char *address,
                                struct error *error)
{
    struct lab_site *site = g_new0(struct lab_site, 1);

    if (read_site(site, options->lab, error)) {
        site->loop = loop_new((struct loop_clock){.speed = pace(site, options)});
        site->settings.arm.address = address;
        point_at_twin(site, address, false);
        if (start_twin(site, options, options->folder, true, error))
            return site;
    }
    lab_site_close(site);
    return nullptr;
}

void lab_site_close(struct lab_site *site)
{
    if (!site)
        return;
    twin_close(site->twin);
    loop_free(site->loop);
    document_free(site->document);
    g_free(site);
}

static void do_chore(struct twin *twin, enum chore chore)
{
    static const enum twin_chore chores[] = {
        [CHORE_RESTOCK] = TWIN_CHORE_RESTOCK,
        [CHORE_ARM] = TWIN_CHORE_ARM,
        [CHORE_CLEAR] = TWIN_CHORE_CLEAR,
        [CHORE_REPAIR] = TWIN_CHORE_REPAIR,
    };

    if (twin && chore != CHORE_NONE)
        twin_do_chore(twin, chores[chore]);
}

// Nobody can reach into a simulated room, so to answer a request is also to do what it asks.
static bool answer(struct rig *rig, const char *text, struct error *error)
{
    const struct lab_rig *lab = lab_host_context(rig);

    do_chore(lab->site->twin, lab_chore(rig));
    return lab->lab_methods->answer(rig, text, error);
}

static bool attend(void *context, [[maybe_unused]] const struct rig_request *request)
{
    const struct lab_site *site = context;

    loop_sleep(site->loop, site->twin_settings.chore_s);
    return true;
}

static void release(void *context)
{
    struct lab_rig *lab = context;

    lab_site_close(lab->site);
    g_free(lab);
}

// A simulated lab needs no calibration file, since its twin knows where the cameras are.
static bool calibrate_twin(struct lab_site *site, const struct rig_options *options,
                           struct error *error)
{
    struct cameras_config *cameras = &site->settings.cameras;
    if (!site->simulated || g_file_test(cameras->calibration, G_FILE_TEST_EXISTS))
        return true;
    log_write(options->log, LOG_LEVEL_INFO,
              "There is no %s, so the twin's cameras count as exactly calibrated.",
              cameras->calibration);
    const struct setting_list *views = &site->twin_settings.cameras.views;
    struct calibration exact = {.count = (int)MIN(cameras->devices.count, views->count)};
    for (int i = 0; i < exact.count; i++) {
        exact.cameras[i] = twin_camera_truth((const struct twin_camera_config *)views->items + i,
                                             cameras->mode.width, cameras->mode.height);
        g_strlcpy(exact.cameras[i].name,
                  ((const struct camera_config *)cameras->devices.items)[i].name, CAMERA_NAME_SIZE);
    }
    cameras->calibration =
        keep(site, g_build_filename(options->folder, "exact-calibration.json", nullptr));
    (void)remove(cameras->calibration);
    return calibration_save(&exact, cameras->calibration, error);
}

struct rig *open_lab(const struct rig_options *options, struct error *error)
{
    struct lab_site *site = lab_site_open(options, error);
    if (!site)
        return nullptr;

    struct lab_rig *lab = g_new0(struct lab_rig, 1);
    const struct lab_host host = {site->loop, site->simulated, release, lab};
    lab->site = site;
    struct rig *rig = calibrate_twin(site, options, error)
                          ? lab_open(&site->settings, options, host, error)
                          : nullptr;
    if (!rig) {
        release(lab);
        return nullptr;
    }
    lab->lab_methods = rig->methods;
    lab->methods = *rig->methods;
    lab->methods.answer = answer;
    rig->methods = &lab->methods;
    rig->simulated = site->simulated;
    if (site->twin && site->twin_settings.has_operator) {
        rig->attend = attend;
        rig->attend_context = site;
    }
    return rig;
}

bool open_lab_keeps_stock_in_folder(const struct rig *rig)
{
    const struct lab_rig *lab = lab_host_context(rig);

    return lab->site->stock_in_folder;
}

void open_lab_refill(struct rig *rig)
{
    const struct lab_rig *lab = lab_host_context(rig);

    do_chore(lab->site->twin, CHORE_RESTOCK);
}

bool check_lab_file(const struct document *document, struct error *error)
{
    struct lab_site site = {};
    const bool valid = read_site(&site, document, error);

    document_free(site.document);
    return valid;
}
