// The designs that the adaptive strategy weighs against each other: peaks of the acquisition, the
// leaders, and variations of both.
#include <assert.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "adaptive.h"

enum { SHORTLISTED = 48, LISTED_LEADERS = 3 };
enum { HOME_SAMPLES = 32, HOME_CLIMBERS = 3, AWAY_SAMPLES = 64, AWAY_CLIMBERS = 5 };

// The most designs times observations for which an exact scan is added to the climbing.
static constexpr double most_scan_work = 1e5;

// How far a variation strays, as a share of the length scale, or as the chance of a new category.
static constexpr double stray = 0.2;

static void add(struct shortlist *shortlist, const struct design *design)
{
    for (size_t i = 0; i < shortlist->count; i++) {
        if (design_equal(&shortlist->designs[i], design)) {
            return;
        }
    }
    if (shortlist->count < SHORTLISTED) {
        shortlist->designs[shortlist->count++] = *design;
    }
}

// The peaks that climbers reach, and the very highest too where a scan is cheap.
static void add_peaks(struct shortlist *shortlist, const struct objective *objective,
                      const struct climb_plan *plan)
{
    g_autofree struct candidate *peaks = g_new0(struct candidate, plan->climbers + 1);
    climb_to_peaks(peaks, objective, plan);
    if (objective_size(objective) * (double)objective->gp->points.count <= most_scan_work) {
        peaks[plan->climbers] = maximize_by_scan(objective);
    }
    for (size_t i = 0; i <= plan->climbers; i++) {
        if (peaks[i].found) {
            add(shortlist, &peaks[i].design);
        }
    }
}

static double home_penalty(const void *outlook, const struct design *design)
{
    return outlook_penalty(outlook, design);
}

static double away_penalty(const void *outlook, const struct design *design)
{
    return outlook_is_home(outlook, design) ? INFINITY : outlook_penalty(outlook, design);
}

static void add_home_peaks(struct shortlist *shortlist, const struct outlook *outlook,
                           struct objective objective)
{
    const struct pool *pool = outlook->turn->search->pool;
    struct design starts[LEADERS + 1] = {
        pool_observation(pool, pool->observations->len - 1)->design};
    for (size_t i = 0; i < outlook->leader_count; i++) {
        starts[i + 1] = outlook->leaders[i].tried->design;
    }
    objective.body = outlook->home;
    objective.penalty = home_penalty;
    objective.context = outlook;
    add_peaks(shortlist, &objective,
              &(struct climb_plan){.starts = starts,
                                   .start_count = outlook->leader_count + 1,
                                   .samples = HOME_SAMPLES,
                                   .climbers = HOME_CLIMBERS,
                                   .rng = outlook->turn->rng});
}

// Climbers start from the leaders, and from the first one's control on the shelved bodies and on
// those that differ from its own in one parameter.
static GArray *away_starts(const struct outlook *outlook)
{
    const struct turn *turn = outlook->turn;
    const struct space *space = turn->search->space;
    const struct design *leader = &outlook->leaders[0].tried->design;
    GArray *starts = g_array_new(false, false, sizeof(struct design));
    for (size_t i = 0; i < outlook->leader_count; i++) {
        g_array_append_vals(starts, &outlook->leaders[i].tried->design, 1);
    }
    for (size_t i = 0; i < turn->situation->quote_count; i++) {
        const struct design start = design_on_body(space, leader, &turn->situation->quotes[i].body);
        g_array_append_vals(starts, &start, 1);
    }
    for (size_t axis = 0; axis < space->morphology_count; axis++) {
        const size_t levels = space->parameters[axis].levels;
        struct design start = *leader;
        start.level[axis] = (uint16_t)((leader->level[axis] + 1U) % levels);
        g_array_append_vals(starts, &start, 1);
        start.level[axis] = (uint16_t)((leader->level[axis] + levels - 1) % levels);
        g_array_append_vals(starts, &start, 1);
    }
    return starts;
}

static void add_away_peaks(struct shortlist *shortlist, const struct outlook *outlook,
                           struct objective objective)
{
    const struct search_situation *situation = outlook->turn->situation;
    const bool can_build = situation->build_seconds < outlook->seconds_away;
    g_autoptr(GArray) starts = away_starts(outlook);
    objective.penalty = away_penalty;
    objective.context = outlook;
    add_peaks(shortlist, &objective,
              &(struct climb_plan){.starts = &g_array_index(starts, struct design, 0),
                                   .start_count = starts->len,
                                   .samples = AWAY_SAMPLES,
                                   .bodies = situation->quotes,
                                   .body_count = can_build ? 0 : situation->quote_count,
                                   .climbers = AWAY_CLIMBERS,
                                   .rng = outlook->turn->rng});
}

// A design nearby: ordered parameters move by a fraction of their length scale, and now and then
// a control's category changes.
static struct design vary(const struct outlook *outlook, const struct design *original)
{
    const struct space *space = outlook->turn->search->space;
    gsl_rng *rng = outlook->turn->rng;
    struct design design = *original;
    const size_t first = outlook_is_home(outlook, original) ? space->morphology_count : 0;
    for (size_t axis = first; axis < space->count; axis++) {
        const struct parameter *parameter = &space->parameters[axis];
        if (parameter->choices == nullptr) {
            const double length =
                fmin(outlook->model->gp->kernel.length[axis], (double)parameter->levels);
            const double level =
                design.level[axis] + round(gsl_ran_gaussian_ziggurat(rng, stray * length));
            design.level[axis] = (uint16_t)CLAMP(level, 0, (double)parameter->levels - 1);
        } else if (axis >= space->morphology_count && gsl_rng_uniform(rng) < stray) {
            design.level[axis] = (uint16_t)gsl_rng_uniform_int(rng, parameter->levels);
        }
    }
    return design;
}

void shortlist_draw(struct shortlist *shortlist, const struct outlook *outlook,
                    const struct objective *objective, bool away)
{
    const struct space *space = objective->space;
    shortlist->count = 0;
    for (size_t i = 0; i < MIN(outlook->leader_count, LISTED_LEADERS); i++) {
        add(shortlist, &outlook->leaders[i].tried->design);
    }
    if (outlook->home != nullptr) {
        add_home_peaks(shortlist, outlook, *objective);
    }
    if (away) {
        add_away_peaks(shortlist, outlook, *objective);
    }
    // Trials at home can tell much about the same control on another body, for no build.
    for (size_t i = 0, count = shortlist->count; outlook->home != nullptr && i < count; i++) {
        const struct design twin = design_on_body(space, &shortlist->designs[i], outlook->home);
        add(shortlist, &twin);
    }
    assert(shortlist->count > 0); // a model has a leader
    for (size_t i = 0, count = shortlist->count; count + i < SHORTLISTED; i++) {
        const struct design nearby = vary(outlook, &shortlist->designs[i % count]);
        add(shortlist, &nearby);
    }
}
