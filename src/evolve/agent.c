#include "agent.h"

#include <assert.h>
#include <string.h>

enum { DIRECTIONS = 6, MOST_CHILDREN = 4, MOST_NEURONS = 4, MOST_SYNAPSES = 3, FIRST_MOTOR_B = 14 };

// One unit's part of the genome, as values of groups.
struct gene {
    int direction, children, neuron_count, local_count, outgoing_count;
    int neurons[MOST_NEURONS];
    struct synapse_gene {
        int source, neighbour, destination, weight;
    } local[MOST_SYNAPSES], outgoing[MOST_SYNAPSES];
};

struct reader {
    const struct genome *genome;
    int position;
};

// Past the end, groups read as zero.
static int read_group(struct reader *reader)
{
    return reader->position < reader->genome->count ? reader->genome->groups[reader->position++]
                                                    : 0;
}

static int read_synapses(struct synapse_gene *synapses, struct reader *reader, bool outgoing)
{
    int count = read_group(reader) % (MOST_SYNAPSES + 1);
    for (int i = 0; i < count; i++) {
        synapses[i].source = read_group(reader);
        synapses[i].neighbour = outgoing ? read_group(reader) : 0;
        synapses[i].destination = read_group(reader);
        synapses[i].weight = (read_group(reader) ^ 8) - 8; // two's complement
    }
    return count;
}

static void read_gene(struct gene *gene, struct reader *reader, bool root)
{
    gene->direction = root ? 0 : read_group(reader);
    gene->children = read_group(reader) % MOST_CHILDREN + root;
    gene->neuron_count = 1 + read_group(reader) % MOST_NEURONS;
    for (int i = 0; i < gene->neuron_count; i++)
        gene->neurons[i] = read_group(reader);
    gene->local_count = read_synapses(gene->local, reader, false);
    gene->outgoing_count = read_synapses(gene->outgoing, reader, true);
}

// Finds the first free cell round the parent from `direction` on: east, west, north, south, up,
// down.
static bool place_unit(struct unit *unit, const struct agent *agent, int direction)
{
    static const struct cell steps[DIRECTIONS] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                  {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    struct cell from = agent->units[unit->parent].cell;
    for (int i = 0; i < DIRECTIONS; i++) {
        struct cell step = steps[(direction + i) % DIRECTIONS];
        unit->cell = (struct cell){from.x + step.x, from.y + step.y, from.z + step.z};
        if (agent_unit_at(agent, unit->cell) < 0)
            return true;
    }
    return false;
}

// Motors A and B turn about the first and the second axis across the link to the parent.
static int hinge_axis(struct cell cell, struct cell parent, bool motor_b)
{
    if (motor_b)
        return cell.z != parent.z ? 1 : 2;
    return cell.x != parent.x ? 1 : 0;
}

static void add_neuron(struct agent *agent, int unit_index, int value)
{
    static const enum neuron_kind kind_of_pair[] = {
        NEURON_INTERNAL, NEURON_INTERNAL, NEURON_CONTACT, NEURON_CONTACT,
        NEURON_ANGLE,    NEURON_RANGE,    NEURON_MOTOR,   NEURON_MOTOR};
    struct unit *unit = &agent->units[unit_index];
    enum neuron_kind kind = kind_of_pair[value / 2];
    if (kind == NEURON_MOTOR && (unit->parent == NO_PARENT || unit->hinge_axis != NO_HINGE))
        kind = NEURON_INTERNAL;
    if (kind == NEURON_MOTOR)
        unit->hinge_axis =
            hinge_axis(unit->cell, agent->units[unit->parent].cell, value >= FIRST_MOTOR_B);
    agent->neurons[agent->neuron_count++] = (struct neuron){kind, unit_index};
}

// Reads units breadth first, and keeps the gene of each that found room.
static void grow_body(struct agent *agent, struct gene *genes, const struct genome *genome)
{
    struct reader reader = {genome, 0};
    int parents[1 + AGENT_MAX_UNITS * MOST_CHILDREN] = {NO_PARENT};
    int pending = 1;
    for (int next = 0; next < pending && agent->unit_count < AGENT_MAX_UNITS; next++) {
        bool root = next == 0;
        if (!root && genome->count - reader.position < 2)
            break;
        struct gene gene;
        read_gene(&gene, &reader, root);
        struct unit unit = {.parent = parents[next], .hinge_axis = NO_HINGE};
        if (!root && !place_unit(&unit, agent, gene.direction))
            continue;
        int index = agent->unit_count++;
        agent->units[index] = unit;
        genes[index] = gene;
        for (int i = 0; i < gene.children; i++)
            parents[pending++] = index;
    }
}

// The units linked to one: its parent first, then its children.
static int list_neighbours(int neighbours[DIRECTIONS], const struct agent *agent, int unit)
{
    int count = 0;
    for (int other = 0; other < agent->unit_count; other++)
        if (agent->units[unit].parent == other || agent->units[other].parent == unit)
            neighbours[count++] = other;
    return count;
}

static int pick_neuron(const int *first_neuron, int unit, int value)
{
    int count = first_neuron[unit + 1] - first_neuron[unit];
    assert(count > 0);
    return first_neuron[unit] + value % count;
}

static void add_synapse(struct agent *agent, const struct synapse_gene *gene,
                        const int *first_neuron, int from, int to)
{
    agent->synapses[agent->synapse_count++] =
        (struct synapse){pick_neuron(first_neuron, from, gene->source),
                         pick_neuron(first_neuron, to, gene->destination), gene->weight};
}

static void grow_network(struct agent *agent, const struct gene *genes)
{
    int first_neuron[AGENT_MAX_UNITS + 1] = {};
    for (int unit = 0; unit < agent->unit_count; unit++) {
        for (int i = 0; i < genes[unit].neuron_count; i++)
            add_neuron(agent, unit, genes[unit].neurons[i]);
        first_neuron[unit + 1] = agent->neuron_count;
    }
    for (int unit = 0; unit < agent->unit_count; unit++) {
        const struct gene *gene = &genes[unit];
        for (int i = 0; i < gene->local_count; i++)
            add_synapse(agent, &gene->local[i], first_neuron, unit, unit);
        int neighbours[DIRECTIONS];
        int count = list_neighbours(neighbours, agent, unit);
        for (int i = 0; count > 0 && i < gene->outgoing_count; i++)
            add_synapse(agent, &gene->outgoing[i], first_neuron, unit,
                        neighbours[gene->outgoing[i].neighbour % count]);
    }
}

void agent_decode(struct agent *agent, const struct genome *genome)
{
    struct gene genes[AGENT_MAX_UNITS];
    memset(agent, 0, sizeof *agent);
    grow_body(agent, genes, genome);
    grow_network(agent, genes);
}

int agent_unit_at(const struct agent *agent, struct cell cell)
{
    for (int i = 0; i < agent->unit_count; i++) {
        struct cell other = agent->units[i].cell;
        if (other.x == cell.x && other.y == cell.y && other.z == cell.z)
            return i;
    }
    return -1;
}

int agent_hinge_count(const struct agent *agent)
{
    int count = 0;
    for (int i = 0; i < agent->unit_count; i++)
        count += agent->units[i].hinge_axis != NO_HINGE;
    return count;
}
