// An estimate of a cube's clock, from probes. No I/O.
//
// A cube reads its clock between our send and our receive, so each probe bounds the offset from
// both sides. A slow probe only gives loose bounds, so stalls do no harm.
#ifndef MOTHERLAB_CUBES_CLOCK_H
#define MOTHERLAB_CUBES_CLOCK_H

#include <stddef.h>
#include <stdint.h>

// About six minutes of heartbeats: a warming resonator bends a longer line.
enum { CUBE_CLOCK_PROBES = 384 };

// Probes that come faster than this never span the time over which a rate is measured.
static constexpr double cube_clock_least_interval_s = 0.05;

struct clock_probe {
    double sent_s, received_s;
    int64_t cube_us; // without wraps
};

// Starts zeroed.
struct cube_clock {
    struct clock_probe probes[CUBE_CLOCK_PROBES];
    size_t added;
};

struct clock_fit {
    int64_t cube_us;
    double host_s;  // when the cube's clock read that
    double rate;    // the cube's seconds in one of ours
    double bound_s; // the most by which `host_s` can be wrong
};

// Forgets the earlier probes if this one cannot be from the same run of the clock.
void cube_clock_add(struct cube_clock *clock, double sent_s, double received_s, uint32_t tick_us);
void cube_clock_forget(struct cube_clock *clock);

// Whether there are enough probes, recent enough and far enough apart, to start a gait by.
bool cube_clock_ready(const struct cube_clock *clock, double now_s);

// Needs at least one probe.
struct clock_fit cube_clock_fit(const struct cube_clock *clock);

// The median of recent probes, or NAN.
double cube_clock_round_trip_s(const struct cube_clock *clock);

uint32_t clock_fit_tick(const struct clock_fit *fit, double host_s);
// For a tick within half an hour of the fit.
double clock_fit_time(const struct clock_fit *fit, uint32_t tick_us);

#endif
