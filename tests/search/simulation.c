#include "simulation.h"

#include <gsl/gsl_randist.h>

#include "motherlab/base/random.h"
#include "support.h"

struct space space_of(size_t morphology_count, const int *levels)
{
    // The search asks only which of the two is set.
    static const double values[1];
    static const char *const choices[1];
    struct space space = {.morphology_count = morphology_count};
    for (; *levels != 0; levels++) {
        space.parameters[space.count++] = (struct parameter){
            .levels = (size_t)abs(*levels),
            .values = *levels > 0 ? values : nullptr,
            .choices = *levels < 0 ? choices : nullptr,
        };
    }
    return space;
}

struct gp *random_gp(const struct space *space, size_t count, gsl_rng *rng)
{
    struct kernel kernel = kernel_for_space(space);
    for (size_t axis = 0; axis < space->count; axis++) {
        kernel.length[axis] = gsl_ran_lognormal(rng, 1.5, 1);
    }
    for (size_t term = 0; term < KERNEL_TERMS; term++) {
        kernel.variance[term] = gsl_ran_lognormal(rng, -2.0 * (double)term, 1);
    }
    struct gp *gp = gp_new(&kernel, count + 8);
    const double noise = gsl_ran_lognormal(rng, -3, 2);
    for (size_t i = 0; i < count; i++) {
        const struct design design = space_random_design(space, rng);
        const double trend = sin(design.level[0] + 0.3 * design.level[space->count - 1]);
        gp_add(gp, &design, trend + gsl_ran_gaussian(rng, 0.2), noise);
    }
    gp_factor(gp);
    return gp;
}

static void prepare(struct simulation *simulation)
{
    if (simulation->observations == nullptr) {
        simulation->observations = g_array_new(false, false, sizeof(struct observation));
        simulation->batches = g_array_new(false, false, sizeof(struct search_batch));
        simulation->bodies = g_array_new(false, false, sizeof(struct body_quote));
    }
}

void simulation_clear(struct simulation *simulation)
{
    g_clear_pointer(&simulation->observations, g_array_unref);
    g_clear_pointer(&simulation->batches, g_array_unref);
    g_clear_pointer(&simulation->bodies, g_array_unref);
}

void simulation_observe(struct simulation *simulation, struct observation observation)
{
    prepare(simulation);
    g_array_append_val(simulation->observations, observation);
}

struct history simulation_history(const struct simulation *simulation)
{
    return (struct history){(void *)simulation->observations->data, simulation->observations->len};
}

const struct search_batch *batch_at(const struct simulation *simulation, size_t index)
{
    return &g_array_index(simulation->batches, struct search_batch, index);
}

bool batch_repeats(const struct simulation *simulation, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (design_equal(&batch_at(simulation, i)->design, &batch_at(simulation, index)->design)) {
            return true;
        }
    }
    return false;
}

static struct search_situation situation_of(const struct simulation *simulation)
{
    const bool stocked =
        simulation->most_builds == 0 || simulation->builds < simulation->most_builds;
    return (struct search_situation){
        .iteration = (int)simulation->batches->len,
        .seconds_spent = simulation->spent,
        .seconds_left = simulation->budget - simulation->spent,
        .last_stage = true,
        .trial_seconds = 1,
        .build_seconds = stocked ? simulation->build_seconds : INFINITY,
        .quotes = (void *)simulation->bodies->data,
        .quote_count = simulation->bodies->len,
    };
}

static void fetch_body(struct simulation *simulation, const struct design *design)
{
    bool quoted = false;
    for (guint i = 0; i < simulation->bodies->len; i++) {
        struct body_quote *quote = &g_array_index(simulation->bodies, struct body_quote, i);
        const bool wanted = design_same_body(&simulation->space, &quote->body, design);
        if (wanted) {
            quoted = true;
            simulation->spent += quote->seconds;
            simulation->swaps += quote->seconds > 0;
        }
        quote->seconds = wanted ? 0 : simulation->swap_seconds;
    }
    if (quoted) {
        return;
    }
    simulation->spent += situation_of(simulation).build_seconds;
    simulation->builds++;
    if (simulation->swap_seconds == 0) {
        g_array_set_size(simulation->bodies, 0);
    }
    // The other strategies rebuild at every iteration while they can.
    if (simulation->settings.strategy == SEARCH_ADAPTIVE || simulation->most_builds > 0) {
        g_array_append_vals(simulation->bodies, &(struct body_quote){*design, 0}, 1);
    }
}

static void run_batch(struct simulation *simulation, const struct search_batch *batch)
{
    const guint iteration = simulation->batches->len;
    gsl_rng *rng = random_stream(simulation->settings.seed, "noise", iteration);
    const double truth = simulation->truth(&batch->design);
    const double failure = simulation->failure_fitness != 0 ? simulation->failure_fitness : NAN;
    fetch_body(simulation, &batch->design);
    for (int i = 0; i < batch->trials; i++) {
        const struct observation observation = {
            .design = batch->design,
            .purpose = batch->reason == SEARCH_REASON_CONFIRM ? SEARCH_PURPOSE_CONFIRM
                                                              : SEARCH_PURPOSE_SEARCH,
            .iteration = (int)iteration,
            .failed = isnan(truth),
            .fitness = isnan(truth) ? failure : truth + gsl_ran_gaussian(rng, simulation->noise),
        };
        simulation_observe(simulation, observation);
    }
    simulation->spent += batch->trials;
    g_array_append_vals(simulation->batches, batch, 1);
    gsl_rng_free(rng);
}

static void check_batch(const struct simulation *simulation, const struct search_batch *batch)
{
    assert_true(batch->trials > 0);
    for (size_t axis = 0; axis < SPACE_MAX_PARAMETERS; axis++) {
        assert_true(batch->design.level[axis] < MAX(simulation->space.parameters[axis].levels, 1));
    }
}

void simulate(struct simulation *simulation)
{
    prepare(simulation);
    struct search *search = search_new(&simulation->space, &simulation->settings);
    for (;;) {
        if (simulation->restarts) {
            search_free(search);
            search = search_new(&simulation->space, &simulation->settings);
        }
        const struct history history = simulation_history(simulation);
        const struct search_situation situation = situation_of(simulation);
        struct search_batch batch;
        simulation->status = search_next(&batch, search, &history, &situation);
        if (simulation->status != SEARCH_CONTINUE) {
            simulation->has_best = search_recommend(&simulation->best, search, &history);
            break;
        }
        check_batch(simulation, &batch);
        run_batch(simulation, &batch);
        assert_between(simulation->spent, 0, simulation->budget + 1e-6);
    }
    search_free(search);
}
