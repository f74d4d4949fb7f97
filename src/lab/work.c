#include "work.h"

#include "assemble.h"
#include "charge.h"
#include "children.h"
#include "crew.h"
#include "glue.h"
#include "inspect.h"
#include "motherlab/rig/child.h"
#include "recover.h"
#include "supply.h"
#include "trial.h"

// Shelving one child and fetching another is two carries, and a trial is one and a walk.
static constexpr double SWAP_IN_TRIALS = 1.5;

static struct morphology morphology_from(const struct rig_values *morphology)
{
    const struct child_values values = rig_child_values(morphology, nullptr);
    return child_morphology(&values);
}

static bool has_body(const struct stock_child *child, struct morphology morphology)
{
    return child->orientation == (int)morphology.orientation && child->offset == morphology.offset;
}

// The child in service with that body: the one in the arena, or else the newest.
static struct stock_child *child_with_body(const struct lab *lab, struct morphology morphology)
{
    struct stock_child *found = nullptr;
    for (size_t i = 0; i < lab->stock.children->len; i++) {
        struct stock_child *child = stock_child_at(&lab->stock, i);
        if (!child->defect[0] && has_body(child, morphology) &&
            !(found && found->place == PLACE_ARENA))
            found = child;
    }
    return found;
}

static struct stock_child *child_of_order(const struct lab *lab, struct morphology morphology,
                                          int build)
{
    for (size_t i = 0; i < lab->stock.children->len; i++) {
        struct stock_child *child = stock_child_at(&lab->stock, i);
        if (child_is_fit(child) && has_body(child, morphology) && child->build == build &&
            g_strcmp0(child->campaign, lab->options.campaign) == 0)
            return child;
    }
    return nullptr;
}

struct rig_quote work_quote(struct rig *rig, const struct rig_values *morphology)
{
    const struct lab *lab = lab_of(rig);
    const struct rig_costs *costs = &lab->options.costs;
    const struct stock_child *child = child_with_body(lab, morphology_from(morphology));
    const bool fresh = supply_builds(lab) > 0;
    if (child && !child->inspected)
        return (struct rig_quote){RIG_NEEDS_BUILD, costs->build_s, true};
    const bool arena_changing = lab->stock.act.kind != ACT_NONE && lab->stock.act.to != PLACE_ARENA;
    if (child && child->place == PLACE_ARENA && !arena_changing)
        return (struct rig_quote){RIG_IN_ARENA, 0, fresh};
    if (child)
        return (struct rig_quote){RIG_ON_SHELF, SWAP_IN_TRIALS * costs->trial_s, fresh};
    return fresh ? (struct rig_quote){RIG_NEEDS_BUILD, costs->build_s, true}
                 : (struct rig_quote){RIG_UNAVAILABLE, INFINITY, false};
}

double work_stamina_s(struct rig *rig, const struct rig_values *morphology, double until_s)
{
    const struct lab *lab = lab_of(rig);
    const struct stock_child *child = child_with_body(lab, morphology_from(morphology));
    double stamina_s = INFINITY;
    for (size_t i = 0; child && i < CHILD_CUBES; i++) {
        const struct stock_cube *cube = stock_find_cube(&lab->stock, child->cubes[i]);
        stamina_s = fmin(stamina_s, charge_stamina_s(lab, cube, until_s));
    }
    return stamina_s;
}

bool work_rehearsed(const struct lab *lab, struct error *error)
{
    return lab->host.layout_proven || g_str_equal(lab->stock.rehearsed, lab->layout_digest) ||
           error_set(error, ERROR_INPUT,
                     "the arm has not been through this layout yet; `motherlab setup arm` takes it "
                     "through slowly, a step at a time, with the glue off");
}

bool work_allowed(struct lab *lab, struct error *error)
{
    if (!work_rehearsed(lab, error))
        return false;
    if (!lab->host.layout_proven && !cameras_calibration(lab->cameras)->has_arm)
        return error_set(error, ERROR_INPUT,
                         "the cameras do not know where the arm stands; run "
                         "`motherlab setup arm --part calibrate`");
    return supply_matches_file(lab) ||
           lab_ask(lab, CHORE_RESTOCK, error,
                   "the lab file's cubes are not those of the stock; empty the cell, put each cube "
                   "in its own tray slot, and run `motherlab setup stock`");
}

// The arm's own errors do not say whether they are a person's business, but the arm does.
static void store_request(struct lab *lab, const struct error *error)
{
    struct stock *stock = &lab->stock;
    struct error refusal;
    const bool refuses = !arm_probe(lab->arm, &refusal);
    g_strlcpy(lab->arm_problem, refuses ? refusal.text : "", sizeof lab->arm_problem);
    if (error->kind == ERROR_PERSON && stock->chore == CHORE_NONE)
        stock->chore = refuses && refusal.kind == ERROR_PERSON ? CHORE_ARM : CHORE_REPAIR;
}

bool work_end(struct lab *lab, bool done, struct error *error)
{
    if (done) {
        lab->arm_problem[0] = '\0';
        lab_doing(lab, "ready");
        return true;
    }
    lab->in_order = false;
    lab->heading_sure = false;
    glue_cool(lab);
    crew_sleep_all(lab);
    store_request(lab, error);
    // If this fails too, the last commit still leads a new process to the same findings.
    struct error unstored;
    lab_commit(lab, &unstored, "fault: %s", error->text);
    lab_doing(lab, error->kind == ERROR_PERSON ? "waiting for a person" : "recovering");
    return false;
}

static bool begin(struct lab *lab, struct error *error)
{
    lab->stock.chore = CHORE_NONE;
    return lab_may_go_on(lab, error) && work_allowed(lab, error) && recover_room(lab, error) &&
           glue_check_cold(lab, error);
}

static bool refuse_build(struct lab *lab, struct error *error)
{
    if (lab->stock.glue_fault[0])
        return lab_ask(lab, CHORE_REPAIR, error, "%s", lab->stock.glue_fault);
    // A twin keeps its room with the campaign.
    g_autofree char *where =
        lab->rig.simulated ? g_strconcat(" --out ", lab->options.folder, nullptr) : g_strdup("");
    return lab_ask(lab, CHORE_RESTOCK, error,
                   "the tray is out of cubes; split the children, put every cube, cleaned and "
                   "charged, in its own slot, and answer; or, with motherlab stopped, run "
                   "`motherlab setup stock %s%s`",
                   lab->options.lab ? document_root(lab->options.lab)->source : "LAB.yaml", where);
}

static bool make_child(struct lab *lab, struct morphology morphology, int build,
                       struct error *error)
{
    const char *missing = glue_missing_safeguard(&lab->settings->safeguards);
    if (missing)
        return error_set(error, ERROR_INPUT,
                         "no glue is heated until the lab file declares safeguards.%s; see "
                         "docs/safety.md",
                         missing);
    if (supply_builds(lab) == 0)
        return refuse_build(lab, error);
    if (!assemble_child(lab, morphology, build, error))
        return false;
    const int id = lab->stock.children_made;
    if (!inspect_child(lab, stock_find_child(&lab->stock, id), error))
        return false;
    const struct stock_child *child = stock_find_child(&lab->stock, id);
    return (child && child_is_fit(child)) ||
           error_set(error, ERROR_RETRY, "child %d was rejected: %s", id,
                     child ? child->defect : "its joint gave way in the lift test");
}

static void report_child(struct rig_build_result *result, const struct stock_child *child)
{
    const struct joint_error off = inspect_joint_error(child);
    const struct shape shape = shape_of_child(child->front_from_rear);
    g_snprintf(result->child, sizeof result->child, "child %d", child->id);
    result->details =
        json_pack("{sisisfsfsf}", "front_cube", child->cubes[CUBE_FRONT], "rear_cube",
                  child->cubes[CUBE_REAR], "measured_offset_mm",
                  (shape.cubes[CUBE_FRONT].t.y - shape.cubes[CUBE_REAR].t.y) * MM_PER_M,
                  "joint_error_mm", off.distance * MM_PER_M, "joint_error_deg", degrees(off.angle));
}

static bool build(struct rig_build_result *result, struct lab *lab, const struct rig_build *order,
                  struct error *error)
{
    const struct morphology morphology = morphology_from(order->morphology);
    const struct rig_quote quoted = work_quote(&lab->rig, order->morphology);
    if (!begin(lab, error))
        return false;
    struct stock_child *child = child_of_order(lab, morphology, order->number);
    if (!child && !order->fresh) {
        child = child_with_body(lab, morphology);
        result->reused = child != nullptr;
    }
    // Tidying up may have cost the stock that the campaign counted on, and it may have other work.
    if (!child && supply_builds(lab) == 0 && quoted.can_build_fresh)
        return error_set(error, ERROR_RETRY, "the stock no longer allows a build");
    if (!child && !make_child(lab, morphology, order->number, error))
        return false;
    if (child && child->place == PLACE_SHELF && !child_fetch(lab, child, error))
        return false;
    report_child(result, stock_child_in(&lab->stock, PLACE_ARENA));
    json_object_set_new(result->details, "arm_software", json_string(arm_software(lab->arm)));
    return true;
}

bool work_build(struct rig *rig, struct rig_build_result *result, const struct rig_build *order,
                struct error *error)
{
    struct lab *lab = lab_of(rig);
    return work_end(lab, build(result, lab, order, error), error);
}

static bool trial(struct rig_trial_result *result, struct lab *lab, const struct rig_trial *order,
                  struct error *error)
{
    const struct child_values values = rig_child_values(order->morphology, order->control);
    const struct gait gait = child_gait(&values);
    if (!begin(lab, error))
        return false;
    struct stock_child *child = stock_child_in(&lab->stock, PLACE_ARENA);
    if (!child || !child_is_fit(child) || !has_body(child, child_morphology(&values)))
        return error_set(error, ERROR_RETRY, "the arena holds no child in service with that body");
    return trial_run(result, lab, child, &gait, error);
}

bool work_trial(struct rig *rig, struct rig_trial_result *result, const struct rig_trial *order,
                struct error *error)
{
    struct lab *lab = lab_of(rig);
    return work_end(lab, trial(result, lab, order, error), error);
}

bool work_park(struct rig *rig, struct error *error)
{
    struct lab *lab = lab_of(rig);
    glue_cool(lab);
    crew_sleep_all(lab);
    // An arm that may not move, or a room that a person has to clear, is safest as it is.
    const enum chore chore = lab->stock.chore;
    struct error refusal;
    const bool may_move = lab->arm_used && chore != CHORE_CLEAR && arm_probe(lab->arm, &refusal);
    const bool parked = !may_move || lab->in_order || recover_arm(lab, error);
    lab->stock.chore = chore;
    arm_rest(lab->arm);
    lab->arm_used = lab->in_order = lab->heading_sure = false;
    lab_doing(lab, chore == CHORE_NONE ? "parked" : "waiting for a person");
    return parked && lab_commit(lab, error, "parked");
}
