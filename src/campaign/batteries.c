// Ending a search in time to confirm its finalists before their batteries are flat.
#include <math.h>

#include "forecast.h"
#include "session.h"

// All batteries are read again after this share of the life that they had left, or this long.
static constexpr double reading_share = 0.1;
static constexpr double shortest_reading_interval_s = 300;
// A child keeps this many times the charge that it needs if every finalist has its body.
static constexpr double confirmation_margin = 1.2;

void batteries_read(struct session *session)
{
    struct batteries *batteries = &session->batteries;
    struct record_status *status = &session->ledger.status;
    const struct record_iteration *latest = ledger_latest(&session->ledger);
    // A deadline that moved during the confirmation could cut it short, or start the search again.
    bool confirming = latest && latest->purpose == PURPOSE_CONFIRM;
    if (!forecast_minds_batteries(session->campaign) ||
        (batteries->read && (confirming || status->used_s < batteries->reading_due_s)))
        return;
    double began_s = loop_now(session->rig->loop);
    rig_read_batteries(session->rig);
    status->used_s += loop_now(session->rig->loop) - began_s;
    double life_s = rig_forecast(session->rig).battery_s;
    *batteries = (struct batteries){
        .read = true,
        .reading_due_s = status->used_s + fmax(reading_share * life_s, shortest_reading_interval_s),
        .shortfall_s =
            fmax(session->campaign->budget_s - forecast_deadline_s(status->used_s + life_s), 0),
    };
}

double batteries_left_s(const struct session *session, enum record_stage stage)
{
    double share = stage == STAGE_MC ? session->campaign->search.alpha : 1;
    return ledger_left_s(&session->ledger, stage) - share * session->batteries.shortfall_s;
}

bool batteries_need_rest(const struct session *session, const struct design *body)
{
    struct rig_values morphology = design_morphology(session->campaign, body);
    double confirmation_s = SEARCH_MOST_FINALISTS * session->campaign->search.confirm *
                            ledger_trial_s(&session->ledger);
    return session->batteries.read &&
           rig_stamina_s(session->rig, &morphology, batteries_left_s(session, STAGE_C)) <
               confirmation_margin * confirmation_s;
}
