#include "brain.h"

#include <math.h>
#include <string.h>

#include "hash.h"

static constexpr double activation_steps = 0x1p32;

static bool is_sensor(const struct neuron *neuron)
{
    return neuron->kind != NEURON_INTERNAL && neuron->kind != NEURON_MOTOR;
}

// Sensors ignore their inputs.
static bool carries(const struct agent *agent, const struct synapse *synapse)
{
    return synapse->weight != 0 && !is_sensor(&agent->neurons[synapse->destination]);
}

static void mark_needed(bool *needed, const struct agent *agent)
{
    for (int i = 0; i < agent->neuron_count; i++)
        needed[i] = agent->neurons[i].kind == NEURON_MOTOR;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < agent->synapse_count; i++) {
            const struct synapse *synapse = &agent->synapses[i];
            if (carries(agent, synapse) && needed[synapse->destination] && !needed[synapse->source])
                grew = needed[synapse->source] = true;
        }
    }
}

void brain_build(struct brain *brain, const struct agent *agent)
{
    bool needed[AGENT_MAX_NEURONS] = {};
    int kept_as[AGENT_MAX_NEURONS] = {};
    mark_needed(needed, agent);
    memset(brain, 0, sizeof *brain);
    for (int i = 0; i < agent->neuron_count; i++) {
        kept_as[i] = brain->neuron_count;
        if (needed[i])
            brain->neurons[brain->neuron_count++] = agent->neurons[i];
    }
    for (int i = 0; i < agent->synapse_count; i++) {
        const struct synapse *synapse = &agent->synapses[i];
        if (carries(agent, synapse) && needed[synapse->destination])
            brain->synapses[brain->synapse_count++] = (struct synapse){
                kept_as[synapse->source], kept_as[synapse->destination], synapse->weight};
    }
}

static double quantize(double activation)
{
    return rint(activation * activation_steps) / activation_steps;
}

// 1 / (1 + exp(-a)) - 1/2, in a form that is exactly odd.
static double sigmoid(double input)
{
    return copysign(1 / (1 + exp(-fabs(input))) - 0.5, input);
}

void brain_update(struct brain *brain, brain_sensor *sense, const void *context)
{
    double inputs[AGENT_MAX_NEURONS];
    memset(inputs, 0, (size_t)brain->neuron_count * sizeof *inputs);
    for (int i = 0; i < brain->neuron_count; i++)
        if (is_sensor(&brain->neurons[i]))
            brain->activations[i] = quantize(sense(context, &brain->neurons[i]));
    for (int i = 0; i < brain->synapse_count; i++) {
        const struct synapse *synapse = &brain->synapses[i];
        inputs[synapse->destination] += synapse->weight * brain->activations[synapse->source];
    }
    for (int i = 0; i < brain->neuron_count; i++)
        if (!is_sensor(&brain->neurons[i]))
            brain->activations[i] = quantize(sigmoid(inputs[i]));
}

// Odd and zero at zero, like the sigmoid that it stands for.
static uint64_t hash_sigmoid(uint64_t input)
{
    return hash_mix(input) - hash_mix(-input);
}

static uint64_t hash_sensor(const struct agent *agent, const struct neuron *neuron)
{
    const struct unit *unit = &agent->units[neuron->unit];
    if (neuron->kind == NEURON_ANGLE && unit->hinge_axis == NO_HINGE)
        return 0;
    return hash_add_cell(hash_add(0, (int)neuron->kind), unit->cell);
}

// Runs the network on hashes in place of numbers. Two networks that still agree after as many
// updates as they have neurons between them agree for ever.
void brain_fingerprint(uint64_t motors[AGENT_MAX_UNITS], const struct brain *brain,
                       const struct agent *agent)
{
    enum { SIZE_CLASS = 32 }; // networks of about one size get the same number of updates
    int count = brain->neuron_count;
    uint64_t hashes[AGENT_MAX_NEURONS] = {}, inputs[AGENT_MAX_NEURONS] = {};
    for (int i = 0; i < count; i++)
        if (is_sensor(&brain->neurons[i]))
            hashes[i] = hash_sensor(agent, &brain->neurons[i]);
    for (int update = 0; update < 2 * SIZE_CLASS * (count / SIZE_CLASS + 1); update++) {
        for (int i = 0; i < brain->synapse_count; i++) {
            const struct synapse *synapse = &brain->synapses[i];
            inputs[synapse->destination] += (uint64_t)synapse->weight * hashes[synapse->source];
        }
        for (int i = 0; i < count; i++) {
            if (!is_sensor(&brain->neurons[i]))
                hashes[i] = hash_sigmoid(inputs[i]);
            inputs[i] = 0;
        }
    }
    memset(motors, 0, AGENT_MAX_UNITS * sizeof *motors);
    for (int i = 0; i < count; i++)
        if (brain->neurons[i].kind == NEURON_MOTOR)
            motors[brain->neurons[i].unit] = hashes[i];
}

bool brain_senses_range(const struct brain *brain)
{
    for (int i = 0; i < brain->neuron_count; i++)
        if (brain->neurons[i].kind == NEURON_RANGE)
            return true;
    return false;
}
