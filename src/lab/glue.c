#include "glue.h"

#include "carry.h"

// From the end of the warm-up to the end of the bead, with missed grasps and a slow arm.
static constexpr double WORKING_LEASE_S = 900.0;
// No tank is still at working temperature after this long without heat.
static constexpr double SURELY_COLD_S = 3600.0;
static constexpr double THERMOSTAT_POLL_S = 1.0;

const char *glue_missing_safeguard(const struct safeguards *safeguards)
{
    if (!safeguards->thermal_cutout)
        return "thermal_cutout";
    if (!safeguards->smoke_interlock)
        return "smoke_interlock";
    if (!safeguards->guarded_entry)
        return "guarded_entry";
    return safeguards->approved ? nullptr : "approved";
}

void glue_cool(struct lab *lab)
{
    if (!lab->heating)
        return;
    struct error ignored;
    arm_heat(lab->arm, 0, &ignored);
    lab->heating = false;
    lab->heater_off_s = lab_now(lab);
}

static bool trip(struct lab *lab, const char *fault, struct error *error)
{
    g_strlcpy(lab->stock.glue_fault, fault, sizeof lab->stock.glue_fault);
    return error_set(error, ERROR_RETRY, "no more children are built: %s", fault);
}

bool glue_check_cold(struct lab *lab, struct error *error)
{
    struct arm_state state;
    if (lab->heating || lab_now(lab) - lab->heater_off_s < SURELY_COLD_S)
        return true;
    if (!arm_read(&state, lab->arm, error))
        return false;
    if (!state.glue_ready)
        return true;
    trip(lab,
         "the glue reads as hot with its heater long off; cut the heater's supply, and check its "
         "relay and the glue-ready input",
         error);
    return lab_ask(lab, CHORE_REPAIR, error, "%s", lab->stock.glue_fault);
}

bool glue_warm_up(struct lab *lab, struct error *error)
{
    const struct glue_settings *glue = &lab->settings->glue;
    const double began_s = lab_now(lab);
    struct arm_state state;
    lab_doing(lab, "warming the glue");
    lab->heating = true;
    if (!arm_heat(lab->arm, glue->warm_up_limit_s + WORKING_LEASE_S, error))
        return false;
    do {
        if (lab_now(lab) - began_s > glue->warm_up_limit_s + THERMOSTAT_POLL_S)
            return trip(lab,
                        "the glue did not reach its temperature; check the heater and its "
                        "cutout",
                        error);
        if (!lab_wait(lab, THERMOSTAT_POLL_S, error) || !arm_read(&state, lab->arm, error))
            return false;
        if (!state.heating)
            return error_set(error, ERROR_RETRY, "the controller ended the glue heater's lease");
    } while (!state.glue_ready || lab_now(lab) - began_s < glue->warm_up_s);
    return arm_heat(lab->arm, WORKING_LEASE_S, error);
}

static bool check_hot(struct lab *lab, struct error *error)
{
    struct arm_state state;
    return arm_read(&state, lab->arm, error) &&
           (state.glue_ready || !lab->heating ||
            error_set(error, ERROR_RETRY, "the glue is no longer at its temperature"));
}

static bool let_flow(struct lab *lab, const struct stroke *stroke, double speed,
                     struct error *error)
{
    const struct arm_move how = {.speed = speed, .may_enter = stroke->end.zone};
    return arm_lay_bead(lab->arm, stroke->end.tool, how, error) &&
           arm_follow(lab, route_out(lab->cell, &stroke->end), error);
}

bool glue_purge(struct lab *lab, struct error *error)
{
    const struct stroke purge = plan_purge(lab->cell);
    const double length = vec3_distance(purge.start.tool.t, purge.end.tool.t);
    lab_doing(lab, "purging the nozzle");
    return arm_follow(lab, route_in(lab->cell, &purge.start), error) &&
           let_flow(lab, &purge, length / lab->settings->glue.purge_s, error);
}

bool glue_bead(struct lab *lab, struct morphology morphology, struct error *error)
{
    const struct stroke bead = plan_bead(lab->cell, morphology);
    if (!arm_follow(lab, route_in(lab->cell, &bead.start), error) || !check_hot(lab, error))
        return false;
    lab->stock.act.kind = ACT_GLUE;
    if (lab_commit(lab, error, "laying glue on cube %d",
                   stock_cube_in(&lab->stock, PLACE_PEDESTAL)->id))
        return let_flow(lab, &bead, lab->settings->glue.bead_speed, error);
    lab->stock.act.kind = ACT_CARRY; // the valve stayed shut
    return false;
}
