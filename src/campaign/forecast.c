#include "forecast.h"

#include <math.h>

#include "plan.h"

// Measured on a lab's record with paths, and rounded up.
static constexpr double trial_bytes = 2000;
static constexpr double report_bytes = 10e6;
// About how much of its time the adaptive strategy spends on building.
static constexpr double adaptive_build_share = 0.3;
// Charge for this long, or this share of its whole life, is left in the average battery at the end
// of a confirmed search. That lets the best children do more than their share of the work.
static constexpr double battery_reserve_s = 3600;
static constexpr double battery_reserve_share = 0.15;

const char *campaign_limit_name(enum campaign_limit limit)
{
    static const char *const names[] = {"budget", "designs", "cubes", "batteries", "disk"};
    return names[limit];
}

static double build_cost_s(const struct campaign *campaign)
{
    return campaign->space.morphology_count ? campaign->costs.build_s : 0;
}

static double batch_s(const struct campaign *campaign)
{
    return campaign->search.trials * campaign->costs.trial_s;
}

static void plan_adaptive(struct campaign_forecast *forecast, const struct campaign *campaign)
{
    const struct search_section *search = &campaign->search;
    double build_s = build_cost_s(campaign);
    if (campaign->space.morphology_count) {
        double affordable =
            floor(adaptive_build_share * search->alpha * campaign->budget_s / fmax(build_s, 1));
        forecast->builds = CLAMP(affordable, 1, space_body_count(&campaign->space));
    }
    forecast->narrows = forecast->builds > forecast->stock_builds && forecast->stock_builds >= 1;
    if (forecast->narrows)
        forecast->builds = forecast->stock_builds;
    forecast->total_s = campaign->budget_s;
    forecast->trials =
        floor((campaign->budget_s - forecast->builds * build_s) / campaign->costs.trial_s);
}

static bool is_new_body(const struct campaign *campaign, size_t index)
{
    // Only a lab has a shelf.
    size_t first = campaign->rig.kind == RIG_LAB || index == 0 ? 0 : index - 1;
    bool reuse = campaign->search.reuse || campaign->search.mode == MODE_C;
    for (size_t i = first; reuse && i < index; i++)
        if (design_same_body(&campaign->space, &campaign->designs[i], &campaign->designs[index]))
            return false;
    return campaign->space.morphology_count > 0;
}

static void plan_list(struct campaign_forecast *forecast, const struct campaign *campaign)
{
    for (size_t i = 0; i < campaign->design_count; i++) {
        bool builds = is_new_body(campaign, i);
        double iteration_s = builds * build_cost_s(campaign) + batch_s(campaign);
        if (forecast->total_s + iteration_s > campaign->budget_s + budget_slack_s)
            return;
        forecast->total_s += iteration_s;
        forecast->builds += builds;
        forecast->trials += campaign->search.trials;
    }
    forecast->limit = LIMIT_DESIGNS;
}

// A build and a batch in stage MC, and batches alone in stage C.
static void plan_batches(struct campaign_forecast *forecast, const struct campaign *campaign)
{
    const struct search_section *search = &campaign->search;
    const struct space *space = &campaign->space;
    double build_s = build_cost_s(campaign), budget_s = campaign->budget_s + budget_slack_s;
    double mc_fit = floor((search->alpha * campaign->budget_s + budget_slack_s) /
                          (build_s + batch_s(campaign)));
    double mc = fmin(mc_fit, space_size(space));
    double mc_s = search->mode == MODE_C ? build_s : mc * (build_s + batch_s(campaign));
    double c_fit = search->alpha < 1 ? floor((budget_s - mc_s) / batch_s(campaign)) : 0;
    double c = fmin(c_fit, space_size(space) / space_body_count(space));
    forecast->total_s = mc_s + c * batch_s(campaign);
    forecast->trials = (mc + c) * search->trials;
    if (space->morphology_count)
        forecast->builds = (search->branch_from ? 0 : mc) + (c > 0);
    if (search->branch_from) {
        forecast->total_s -= mc_s;
        forecast->trials -= mc * search->trials;
    }
    if (search->alpha < 1 ? c < c_fit : mc < mc_fit)
        forecast->limit = LIMIT_DESIGNS;
}

bool forecast_minds_batteries(const struct campaign *campaign)
{
    return campaign->search.strategy == SEARCH_ADAPTIVE && campaign->search.confirm > 0;
}

double forecast_deadline_s(double flat_s)
{
    return flat_s - fmin(battery_reserve_s, battery_reserve_share * flat_s);
}

static void limit(struct campaign_forecast *forecast, enum campaign_limit cause, double at_s)
{
    if (at_s < forecast->stop_s) {
        forecast->limit = cause;
        forecast->stop_s = fmax(at_s, 0);
    }
}

struct campaign_forecast forecast_make(const struct campaign *campaign, struct rig_forecast supply,
                                       bool attended, double free_bytes)
{
    struct campaign_forecast forecast = {.stock_builds = supply.builds, .free_bytes = free_bytes};
    if (campaign->search.strategy == SEARCH_ADAPTIVE)
        plan_adaptive(&forecast, campaign);
    else if (campaign->search.strategy == SEARCH_LIST)
        plan_list(&forecast, campaign);
    else
        plan_batches(&forecast, campaign);
    forecast.stop_s = forecast.total_s;
    forecast.record_bytes = report_bytes + forecast.trials * trial_bytes;

    if (forecast.builds > supply.builds)
        forecast.visits = ceil((forecast.builds - supply.builds) / supply.builds_per_refill);
    if (forecast.visits > 0 && !attended)
        limit(&forecast, LIMIT_CUBES, supply.builds * (build_cost_s(campaign) + batch_s(campaign)));
    if (forecast_minds_batteries(campaign))
        limit(&forecast, LIMIT_BATTERIES, forecast_deadline_s(supply.battery_s));
    else if (!attended || forecast.visits == 0) // each refill brings charged cubes
        limit(&forecast, LIMIT_BATTERIES, supply.battery_s);
    limit(&forecast, LIMIT_DISK, forecast.total_s * free_bytes / forecast.record_bytes);
    return forecast;
}
