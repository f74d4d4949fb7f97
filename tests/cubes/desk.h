// Two of the twin's cubes and the host's drivers on one simulated clock.
#ifndef MOTHERLAB_TESTS_CUBES_DESK_H
#define MOTHERLAB_TESTS_CUBES_DESK_H

#include "motherlab/cubes/cubes.h"
#include "motherlab/twin/cube.h"
#include "support.h"

static constexpr double DEG = G_PI / 180;
static constexpr double DURATION_S = 2.5;

struct pulse {
    double when_s, width_us;
};

struct desk {
    struct loop *loop;
    struct document *host_document, *twin_document;
    struct cubes_settings settings;
    struct twin_cube_settings twin_settings;
    struct log log;
    GString *logged;
    char *prefix; // twin cube N listens at this and N
    struct twin_cube *twins[2];
    GArray *pulses[2]; // of struct pulse: every change
    struct cubes *cubes;
    struct cube *pair[2];
    struct cubes_run run;
    struct error error;
};

extern const struct cube_gait paper_gaits[2];

// The two are YAML maps: the `cubes` section, and the twin's.
struct desk *desk_new(const char *host, const char *twin, uint64_t seed);
void desk_free(struct desk *desk);

// As when the daemon is killed and started again.
void desk_restart_host(struct desk *desk);

// The paper's gaits.
bool desk_start(struct desk *desk);
bool desk_run(struct desk *desk);

double desk_now(const struct desk *desk);
void desk_sleep_until(struct desk *desk, double when_s);
struct twin_cube_truth desk_truth(struct desk *desk, size_t index);
double desk_true_skew_s(struct desk *desk);
size_t desk_count_logged(const struct desk *desk, const char *text);

double gait_width_us(const struct cube_gait *gait, double time_s);
size_t open_descriptors(void);

#define assert_fails(call, desk, error_kind, part)                                                 \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_contains((desk)->error.text, part);                                                 \
        assert_int_equal((desk)->error.kind, error_kind);                                          \
    } while (0)

#endif
