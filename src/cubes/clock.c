#include "clock.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    OFFSET_PROBES = 96, // the tightest bound of n probes is jitter / n loose, on average
    ROUND_TRIP_PROBES = 31,
    RATE_BISECTIONS = 20,
};

static constexpr double most_age_s = 120; // of the probes that give the offset
static constexpr double most_age_in_spans = 0.5;
static constexpr double least_span_s = 15;      // over which a rate can be measured
static constexpr double most_rate_error = 0.02; // twice that of a poor ceramic resonator
static constexpr double us = 1e-6;

static size_t kept(const struct cube_clock *clock)
{
    return MIN(clock->added, CUBE_CLOCK_PROBES);
}

// Age 0 is the newest.
static const struct clock_probe *probe_at(const struct cube_clock *clock, size_t age)
{
    return &clock->probes[(clock->added - 1 - age) % CUBE_CLOCK_PROBES];
}

// The reading with these low 32 bits that is nearest to the expected one.
static int64_t unwrap(uint32_t tick_us, int64_t expected_us)
{
    return expected_us + (int32_t)(tick_us - (uint32_t)expected_us);
}

static bool can_follow(const struct clock_probe *earlier, const struct clock_probe *later)
{
    double elapsed_s = (double)(later->cube_us - earlier->cube_us) * us;
    return elapsed_s >= (later->sent_s - earlier->received_s) * (1 - most_rate_error) - us &&
           elapsed_s <= (later->received_s - earlier->sent_s) * (1 + most_rate_error) + us;
}

void cube_clock_forget(struct cube_clock *clock)
{
    clock->added = 0;
}

void cube_clock_add(struct cube_clock *clock, double sent_s, double received_s, uint32_t tick_us)
{
    struct clock_probe probe = {sent_s, received_s, tick_us};
    if (clock->added > 0) {
        const struct clock_probe *last = probe_at(clock, 0);
        probe.cube_us = unwrap(tick_us, last->cube_us + llround((sent_s - last->sent_s) / us));
        if (!can_follow(last, &probe))
            cube_clock_forget(clock);
    }
    clock->probes[clock->added++ % CUBE_CLOCK_PROBES] = probe;
}

bool cube_clock_ready(const struct cube_clock *clock, double now_s)
{
    if (kept(clock) < OFFSET_PROBES)
        return false;
    double span_s = probe_at(clock, 0)->sent_s - probe_at(clock, kept(clock) - 1)->sent_s;
    double age_s = now_s - probe_at(clock, OFFSET_PROBES - 1)->sent_s;
    // The offset is carried forward by the rate, which is only as good as its span is long.
    return span_s >= least_span_s && age_s <= fmin(span_s * most_age_in_spans, most_age_s);
}

// When, on our clock, the cube took its newest reading.
struct bounds {
    double earliest_s, latest_s;
    size_t earliest_age, latest_age; // of the probes that set them
};

static struct bounds tightest_bounds(const struct cube_clock *clock, size_t count, double rate)
{
    struct bounds bounds = {.earliest_s = -INFINITY, .latest_s = INFINITY};
    const int64_t newest_us = probe_at(clock, 0)->cube_us;
    const double seconds_per_tick = us / rate;
    for (size_t age = 0; age < count; age++) {
        const struct clock_probe *probe = probe_at(clock, age);
        double since_s = (double)(newest_us - probe->cube_us) * seconds_per_tick;
        if (probe->sent_s + since_s > bounds.earliest_s) {
            bounds.earliest_s = probe->sent_s + since_s;
            bounds.earliest_age = age;
        }
        if (probe->received_s + since_s < bounds.latest_s) {
            bounds.latest_s = probe->received_s + since_s;
            bounds.latest_age = age;
        }
    }
    return bounds;
}

// The rate that leaves the widest gap between the bounds. The gap has one peak, and a higher rate
// widens it if the lower bound comes from the older probe.
static double fit_rate(const struct cube_clock *clock)
{
    double low = 1 - most_rate_error;
    double high = 1 + most_rate_error;
    for (int i = 0; i < RATE_BISECTIONS; i++) {
        double middle = (low + high) / 2;
        struct bounds bounds = tightest_bounds(clock, kept(clock), middle);
        if (bounds.earliest_age >= bounds.latest_age)
            low = middle;
        if (bounds.earliest_age <= bounds.latest_age)
            high = middle;
    }
    return (low + high) / 2;
}

struct clock_fit cube_clock_fit(const struct cube_clock *clock)
{
    double rate = fit_rate(clock);
    struct bounds bounds = tightest_bounds(clock, MIN(kept(clock), OFFSET_PROBES), rate);
    return (struct clock_fit){
        .cube_us = probe_at(clock, 0)->cube_us,
        .host_s = (bounds.earliest_s + bounds.latest_s) / 2,
        .rate = rate,
        .bound_s = fabs(bounds.latest_s - bounds.earliest_s) / 2,
    };
}

double cube_clock_round_trip_s(const struct cube_clock *clock)
{
    double trips[ROUND_TRIP_PROBES];
    size_t count = MIN(kept(clock), ROUND_TRIP_PROBES);
    for (size_t age = 0; age < count; age++)
        trips[age] = probe_at(clock, age)->received_s - probe_at(clock, age)->sent_s;
    return count > 0 ? gsl_stats_median(trips, 1, count) : NAN;
}

uint32_t clock_fit_tick(const struct clock_fit *fit, double host_s)
{
    return (uint32_t)(fit->cube_us + llround((host_s - fit->host_s) * fit->rate / us));
}

double clock_fit_time(const struct clock_fit *fit, uint32_t tick_us)
{
    return fit->host_s + (double)(unwrap(tick_us, fit->cube_us) - fit->cube_us) * us / fit->rate;
}
