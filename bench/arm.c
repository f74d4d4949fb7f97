// Measures the arm's client against the twin's controller:
//   bench_arm cost   CPU time of decoding, of path checks, and of 15 simulated hours of picking and
//   placing bench_arm kill   what stays on after SIGKILL, on the wall clock, over loopback TCP
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "motherlab/arm/arm.h"
#include "motherlab/arm/rtde.h"
#include "motherlab/twin/controller.h"

enum { KILLS = 10, CHECKS = 2000, PACKETS = 2000000 };

struct bench {
    struct loop *loop;
    struct arm_settings settings;
    struct controller_settings controller_settings;
    struct controller *controller;
    uint32_t outputs;
    double last_high_s[ARM_PIN_COUNT];
    struct error error;
};

static void require(const struct bench *bench, bool ok)
{
    if (ok)
        return;
    (void)fprintf(stderr, "%s\n", bench->error.text);
    exit(EXIT_FAILURE);
}

static void read_settings(struct bench *bench, void *result, const struct setting *table,
                          const char *text)
{
    const struct document *document =
        document_parse("bench", ".", text, strlen(text), &bench->error);
    require(bench,
            document && settings_read(result, table, document_root(document), &bench->error));
}

static void outputs_changed(void *context, uint32_t outputs)
{
    struct bench *bench = context;
    for (unsigned pin = 0; pin < ARM_PIN_COUNT; pin++) {
        if (bench->outputs >> pin & 1)
            bench->last_high_s[pin] = loop_now(bench->loop);
    }
    bench->outputs = outputs;
    controller_set_input(bench->controller, bench->settings.pins.gripper_sensor,
                         outputs >> bench->settings.pins.gripper & 1);
}

static void start_controller(struct bench *bench, bool simulated)
{
    bench->loop = loop_new((struct loop_clock){.simulated = simulated});
    read_settings(bench, &bench->controller_settings, controller_settings_table, "{}");
    const struct controller_setup setup = {.address = bench->settings.address,
                                           .joints = bench->settings.home,
                                           .settings = &bench->controller_settings,
                                           .room = {nullptr, outputs_changed, bench}};
    bench->controller = controller_new(bench->loop, setup, &bench->error);
    require(bench, bench->controller);
}

static struct transform from_home(const struct bench *bench, double x, double y, double z)
{
    const struct transform home =
        transform_compose(kinematics_forward(bench->settings.model, bench->settings.home),
                          arm_flange_from_tool(&bench->settings));
    return transform_compose(transform_translation(x, y, z), home);
}

static double cpu_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void time_checks(struct bench *bench, size_t box_count)
{
    struct arm_settings settings = bench->settings;
    struct arm_box boxes[ARM_MAX_KEEP_OUT];
    for (size_t i = 0; i < box_count; i++) { // posts in a ring round the arm
        const double angle = 2 * M_PI * (double)i / (double)box_count;
        const struct vec3 foot = {0.75 * cos(angle), 0.75 * sin(angle), 0};
        boxes[i] = (struct arm_box){"post", foot, vec3_add(foot, (struct vec3){0.05, 0.05, 0.1})};
    }
    settings.keep_out = (struct setting_list){box_count, boxes};
    const struct path_rules rules = {&settings, {transform_identity(), {0.12, 0.09, 0.06}, 0.3}};
    const double start_s = cpu_s();
    struct joints end;
    for (int i = 0; i < CHECKS; i++)
        require(bench, path_check_linear(&end, &rules, settings.home,
                                         from_home(bench, 0, -0.4, -0.24), &bench->error));
    printf("check of a 470 mm line among %3zu boxes: %.0f us\n", box_count,
           (cpu_s() - start_s) / CHECKS * 1e6);
}

// A packet with the fields that the client asks for, and the force on the tool.
static void time_decoding(void)
{
    const struct rtde_recipe recipe = {1,
                                       15,
                                       {RTDE_DOUBLE, RTDE_VECTOR6D, RTDE_VECTOR6D, RTDE_VECTOR6D,
                                        RTDE_VECTOR6D, RTDE_UINT64, RTDE_UINT64, RTDE_INT32,
                                        RTDE_INT32, RTDE_UINT32, RTDE_INT32, RTDE_INT32, RTDE_INT32,
                                        RTDE_INT32, RTDE_VECTOR6D}};
    double values[40] = {};
    g_autoptr(GByteArray) packet = g_byte_array_new();
    rtde_encode_data(packet, true, &recipe, values);
    const double start_s = cpu_s();
    for (int i = 0; i < PACKETS; i++) {
        struct wire_frame frame;
        wire_frame_decode(&frame, FRAMING_RTDE, packet->data, packet->len);
        g_assert(rtde_decode_data(values, true, &recipe, frame.payload));
    }
    printf("decoding a state packet of %u bytes: %.0f ns\n", packet->len,
           (cpu_s() - start_s) / PACKETS * 1e9);
}

static void pick_and_place(struct bench *bench, struct arm *arm)
{
    const struct arm_move usual = {};
    const struct arm_load cube = {transform_identity(), {0.06, 0.06, 0.06}, 0.15};
    struct error *error = &bench->error;
    for (int leg = 0; leg < 2; leg++) {
        const struct transform above = from_home(bench, 0, -0.2 * leg, -0.1);
        require(bench,
                arm_move_to(arm, above, usual, error) &&
                    arm_move_linear(arm, from_home(bench, 0, -0.2 * leg, -0.24), usual, error) &&
                    (leg ? arm_release(arm, error) : arm_grip(arm, cube, error)) &&
                    arm_move_linear(arm, above, usual, error));
    }
    require(bench, arm_move_to(arm, from_home(bench, 0, 0, 0), usual, error));
}

static void measure_cost(struct bench *bench)
{
    const double night_s = 15 * 3600;
    const double trial_s = 36;
    time_decoding();
    time_checks(bench, 10);
    time_checks(bench, 100);
    start_controller(bench, true);
    struct arm *arm = arm_new(bench->loop, &bench->settings, nullptr);
    const double start_s = cpu_s();
    for (int trial = 1; trial * trial_s <= night_s; trial++) {
        pick_and_place(bench, arm);
        require(bench, arm_wait(arm, trial * trial_s - loop_now(bench->loop), &bench->error));
    }
    const struct controller_truth truth = controller_truth(bench->controller);
    printf("15 h, %lu moves: %.1f CPU s; %.0f%% of the control cycles ran\n", truth.moves,
           cpu_s() - start_s, 100 * (double)truth.cycles_run / (night_s * 125));
}

// The victim: a daemon that heats, and perhaps lays a bead, until it is killed.
static void be_daemon(struct bench *bench, bool bead)
{
    struct arm *arm = arm_new(loop_new((struct loop_clock){}), &bench->settings, nullptr);
    const struct transform far = from_home(bench, 0, -0.3, 0);
    require(bench, arm_heat(arm, 600, &bench->error));
    require(bench, bead ? arm_lay_bead(arm, far, (struct arm_move){.speed = 0.05}, &bench->error)
                        : arm_wait(arm, 60, &bench->error));
    exit(EXIT_FAILURE);
}

static bool is_hot(void *context)
{
    const struct bench *bench = context;
    return bench->outputs != 0;
}

static bool is_cold(void *context)
{
    return !is_hot(context);
}

// Returns when the daemon died.
static double kill_daemon(struct bench *bench, bool bead, double after_s)
{
    controller_guide(bench->controller, bench->settings.home);
    const pid_t daemon = fork();
    if (daemon == 0)
        be_daemon(bench, bead);
    g_assert(daemon > 0);
    const bool started = loop_wait(bench->loop, loop_now(bench->loop) + 20, is_hot, bench);
    loop_sleep(bench->loop, after_s);
    kill(daemon, SIGKILL);
    const double killed_s = loop_now(bench->loop);
    g_assert(started && (!bead || bench->outputs >> bench->settings.pins.valve & 1));
    loop_wait(bench->loop, killed_s + 20, is_cold, bench);
    loop_sleep(bench->loop, 0.5);
    waitpid(daemon, nullptr, 0);
    g_assert(!is_hot(bench) && !controller_truth(bench->controller).stopped);
    return killed_s;
}

static void measure_kills(struct bench *bench)
{
    const struct arm_pins *pins = &bench->settings.pins;
    start_controller(bench, false);
    for (int bead = 1; bead >= 0; bead--) {
        double valve_s = 0;
        double heater_s = 0;
        for (int i = 0; i < KILLS; i++) {
            const double killed_s = kill_daemon(bench, bead, 1 + 0.113 * i);
            valve_s = fmax(valve_s, bench->last_high_s[pins->valve] - killed_s);
            heater_s = fmax(heater_s, bench->last_high_s[pins->heater] - killed_s);
        }
        printf("worst of %d kills %s: valve open %.2f s, heater on %.2f s, no protective stop\n",
               KILLS, bead ? "in mid-bead" : "at rest", valve_s, heater_s);
        (void)fflush(stdout);
    }
}

int main(int argc, char **argv)
{
    struct bench bench = {};
    const bool kills = argc == 2 && strcmp(argv[1], "kill") == 0;
    if (!kills && (argc != 2 || strcmp(argv[1], "cost") != 0)) {
        (void)fputs("usage: bench_arm cost|kill\n", stderr);
        return 2;
    }
    g_autofree char *text = kills ? g_strdup("address: 127.0.0.78")
                                  : g_strdup_printf("address: unix:@bench-arm-%d", getpid());
    read_settings(&bench, &bench.settings, arm_settings_table, text);
    (kills ? measure_kills : measure_cost)(&bench);
    return 0;
}
