#include "desk.h"

#include <unistd.h>

const struct cube_gait paper_gaits[2] = {
    {.origin_rad = 18 * DEG, .amplitude_rad = 30 * DEG, .frequency_hz = 1.2},
    {.origin_rad = -20 * DEG, .amplitude_rad = 30 * DEG, .frequency_hz = 1.2, .phase_rad = -G_PI_2},
};

static void keep_line(void *context, [[maybe_unused]] enum log_level level, const char *line)
{
    g_string_append_printf(context, "%s\n", line);
}

static void keep_pulse(void *context, double when_s, double width_us)
{
    struct pulse pulse = {when_s, width_us};
    g_array_append_val(context, pulse);
}

static void read_settings(struct desk *desk, const char *host, const char *twin)
{
    desk->host_document = document_of(host);
    desk->twin_document = document_of(twin);
    const struct node *root = document_root(desk->host_document);
    assert_ok(settings_read(&desk->settings, cubes_settings, root, &desk->error), desk->error);
    assert_ok(cubes_settings_check(&desk->settings, root, &desk->error), desk->error);
    assert_ok(settings_read(&desk->twin_settings, twin_cube_settings,
                            document_root(desk->twin_document), &desk->error),
              desk->error);
    desk->settings.count = 2;
    desk->settings.address_prefix = desk->prefix;
}

struct desk *desk_new(const char *host, const char *twin, uint64_t seed)
{
    struct desk *desk = g_new0(struct desk, 1);
    desk->loop = loop_new((struct loop_clock){.simulated = true, .start_s = 1000});
    desk->logged = g_string_new("");
    desk->log = (struct log){LOG_LEVEL_DEBUG, keep_line, desk->logged};
    desk->prefix = g_strdup_printf("unix:@motherlab-test-%d-cube-", getpid());
    read_settings(desk, host, twin);
    for (int i = 0; i < 2; i++) {
        g_autofree char *address = g_strdup_printf("%s%d", desk->prefix, i + 1);
        desk->pulses[i] = g_array_new(false, false, sizeof(struct pulse));
        const struct twin_cube_options options = {
            i + 1, address, seed, &desk->twin_settings, keep_pulse, desk->pulses[i]};
        desk->twins[i] = twin_cube_new(desk->loop, &options, &desk->error);
        assert_ok(desk->twins[i], desk->error);
    }
    desk_restart_host(desk);
    return desk;
}

void desk_free(struct desk *desk)
{
    cubes_free(desk->cubes);
    for (size_t i = 0; i < 2; i++) {
        twin_cube_free(desk->twins[i]);
        g_array_unref(desk->pulses[i]);
    }
    loop_free(desk->loop);
    document_free(desk->host_document);
    document_free(desk->twin_document);
    g_string_free(desk->logged, true);
    g_free(desk->prefix);
    g_free(desk);
}

void desk_restart_host(struct desk *desk)
{
    cubes_free(desk->cubes);
    desk->cubes = cubes_new(desk->loop, &desk->settings, &desk->log, nullptr);
    for (int i = 0; i < 2; i++)
        desk->pair[i] = cubes_find(desk->cubes, i + 1);
}

bool desk_start(struct desk *desk)
{
    return cubes_start(&desk->run, desk->pair, paper_gaits, DURATION_S, &desk->error);
}

bool desk_run(struct desk *desk)
{
    return cubes_run(&desk->run, desk->pair, paper_gaits, DURATION_S, &desk->error);
}

double desk_now(const struct desk *desk)
{
    return loop_now(desk->loop);
}

void desk_sleep_until(struct desk *desk, double when_s)
{
    loop_sleep(desk->loop, when_s - desk_now(desk));
}

struct twin_cube_truth desk_truth(struct desk *desk, size_t index)
{
    return twin_cube_truth(desk->twins[index]);
}

double desk_true_skew_s(struct desk *desk)
{
    return desk_truth(desk, 1).gait_start_s - desk_truth(desk, 0).gait_start_s;
}

size_t desk_count_logged(const struct desk *desk, const char *text)
{
    size_t count = 0;
    for (const char *at = desk->logged->str; (at = strstr(at, text)); at++)
        count++;
    return count;
}

double gait_width_us(const struct cube_gait *gait, double time_s)
{
    double phase = 2 * G_PI * gait->frequency_hz * time_s + gait->phase_rad;
    return 1500 + 10 * (gait->origin_rad + gait->amplitude_rad * sin(phase)) / DEG;
}

size_t open_descriptors(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, nullptr);
    size_t count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}
