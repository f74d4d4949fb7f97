#include "trial.h"

#include <glib.h>

#include "cycle.h"
#include "hash.h"
#include "mjcf.h"

enum { LEAST_STEPS_PER_POSE = 10 };

// A sphere this near the floor feels it. Wiring the sensor to the solver's own contacts would let
// evolution build gaits on their flicker.
static constexpr double touch_gap = 0.05;
static constexpr double full_signal = 0.5;

bool trial_open(struct trial *trial, const struct agent *agent, struct trial_plan plan,
                struct error *error)
{
    trial->plan = plan;
    trial->steps_taken = 0;
    brain_build(&trial->brain, agent);
    return mechanism_open(&trial->mechanism, agent, plan.time_step_s, error);
}

void trial_close(struct trial *trial)
{
    mechanism_close(&trial->mechanism);
}

static double sense(const void *context, const struct neuron *neuron)
{
    const struct mechanism *mechanism = context;
    struct vec3 position = mechanism_position(mechanism, neuron->unit);
    int hinge = mechanism->hinge_of_unit[neuron->unit];
    if (neuron->kind == NEURON_CONTACT)
        return position.z - UNIT_RADIUS < touch_gap ? full_signal : -full_signal;
    if (neuron->kind == NEURON_ANGLE)
        return hinge == NO_HINGE ? 0 : mechanism_angle(mechanism, hinge) / (2 * M_PI);
    return full_signal / fmax(1, vec3_distance(position, (struct vec3){0, TARGET_NORTH, 0}));
}

static void think(struct brain *brain, struct mechanism *mechanism)
{
    brain_update(brain, sense, mechanism);
    for (int i = 0; i < brain->neuron_count; i++)
        if (brain->neurons[i].kind == NEURON_MOTOR)
            mechanism->rest_angles[mechanism->hinge_of_unit[brain->neurons[i].unit]] =
                M_PI * brain->activations[i];
}

bool trial_step(struct trial *trial)
{
    if (trial->steps_taken++ % trial->plan.steps_per_update == 0)
        think(&trial->brain, &trial->mechanism);
    return trial->plan.plain ? mechanism_step_plainly(&trial->mechanism)
                             : mechanism_step(&trial->mechanism);
}

double trial_trailing_north(const struct trial *trial)
{
    double north = INFINITY;
    for (int i = 0; i < trial->mechanism.unit_count; i++)
        north = fmin(north, mechanism_position(&trial->mechanism, i).y);
    return north;
}

static bool take_steps(struct trial *trial, int count)
{
    for (int i = 0; i < count; i++)
        if (!trial_step(trial))
            return false;
    return true;
}

// Walks until the gait repeats, and takes the whole periods that remain off `steps_left`. Returns
// how far north they lead, or NAN if the simulation diverged.
static double skip_cycles(struct trial *trial, int *steps_left)
{
    int update = trial->plan.steps_per_update;
    int stride = (LEAST_STEPS_PER_POSE + update - 1) / update * update;
    double pose[POSE_MAX_SIZE], north = 0;
    struct cycle_watch *watch =
        cycle_watch_new(mechanism_pose(pose, &trial->mechanism), brain_senses_range(&trial->brain));
    for (; *steps_left >= stride; *steps_left -= stride) {
        struct cycle cycle;
        mechanism_pose(pose, &trial->mechanism);
        if (cycle_watch_add(&cycle, watch, pose, *steps_left / stride)) {
            int periods = *steps_left / (cycle.period * stride);
            *steps_left -= periods * cycle.period * stride;
            north = periods * cycle.north;
            break;
        }
        if (!take_steps(trial, stride)) {
            north = NAN;
            break;
        }
    }
    cycle_watch_free(watch);
    return north;
}

bool trial_score(struct trial_score *score, const struct agent *agent, struct trial_plan plan,
                 struct error *error)
{
    struct trial trial;
    if (!trial_open(&trial, agent, plan, error))
        return false;
    int steps_left = plan.steps;
    double skipped = plan.skip_cycles ? skip_cycles(&trial, &steps_left) : 0;
    bool sound = !isnan(skipped) && take_steps(&trial, steps_left);
    // A negative distance would turn the reward for symmetry upside down.
    score->distance = sound ? fmax(0, trial_trailing_north(&trial) + skipped) : NAN;
    score->steps_taken = trial.steps_taken;
    trial_close(&trial);
    return true;
}

uint64_t trial_key(const struct agent *agent)
{
    struct brain brain;
    uint64_t motors[AGENT_MAX_UNITS];
    brain_build(&brain, agent);
    brain_fingerprint(motors, &brain, agent);
    uint64_t key = brain_senses_range(&brain);
    for (int i = 0; i < agent->unit_count; i++) {
        const struct unit *unit = &agent->units[i];
        int carrier = mjcf_segment(agent, unit->hinge_axis == NO_HINGE ? i : unit->parent);
        uint64_t hash = hash_add_cell(hash_add(motors[i], unit->hinge_axis), unit->cell);
        key += hash_add_cell(hash, agent->units[carrier].cell); // a sum, so in any order
    }
    return key;
}
