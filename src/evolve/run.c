#include "run.h"

#include "job.h"
#include "replay.h"

struct known_score {
    uint64_t key;
    double distance;
};

static void remember_score(void *context, uint64_t key, double distance)
{
    struct run *run = context;
    struct known_score *score = g_new(struct known_score, 1);
    *score = (struct known_score){key, distance};
    g_hash_table_add(run->scores, score);
}

static bool restore_member(void *context, const struct evolution_member *stored)
{
    struct population *population = &((struct run *)context)->population;
    struct member member = {.born = stored->born, .distance = stored->distance};
    if (!genome_parse(&member.genome, stored->genome) || member.genome.count < GENOME_MIN_GROUPS)
        return false;
    member_describe(&member, population->fitness);
    g_array_append_val(stored->champion ? population->champions : population->members, member);
    return true;
}

bool run_resume(struct run *run, struct evolution_writer *writer,
                const struct experiment *experiment, enum evolution_fitness fitness, int number,
                struct error *error)
{
    *run = (struct run){
        .id = evolution_run_id(writer, fitness, number),
        .scores = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr),
    };
    struct population *population = &run->population;
    population_init(population, experiment, fitness, number);
    population->generation = evolution_run_generations(writer, run->id);
    int expected = population->generation > 0 ? experiment->population : 0;
    struct evolution_checkpoint_reader reader = {restore_member, remember_score, run, expected};
    return evolution_read_checkpoint(writer, run->id, reader, error);
}

void run_clear(struct run *run)
{
    population_clear(&run->population);
    g_hash_table_unref(run->scores);
}

void run_begin_generation(struct run *run, GArray *errands)
{
    struct population *population = &run->population;
    bool short_cuts = population->experiment->short_cuts != SHORT_CUTS_NONE;
    run->summary = (struct evolution_generation){};
    run->first_child = population_breed(population);
    for (guint i = run->first_child; i < population->members->len; i++) {
        const struct member *child = member_at(population->members, i);
        if (short_cuts && (child->reward == 0 || g_hash_table_contains(run->scores, &child->key)))
            continue;
        remember_score(run, child->key, NAN); // so that its twins wait for it
        g_array_append_vals(errands, &(struct errand){run, i}, 1);
    }
}

void run_take_score(struct errand errand, struct evolution_writer *writer, GBytes *result)
{
    struct run *run = errand.run;
    struct job_result done = job_read_result(nullptr, result);
    struct member *child = member_at(run->population.members, errand.index);
    child->distance = done.score.distance;
    remember_score(run, child->key, child->distance);
    run->summary.simulated++;
    run->summary.steps += done.score.steps_taken;
    evolution_write_score(writer, run->id, child->key, child->distance);
    evolution_add_busy_time(writer, done.busy_s);
}

static void write_members(struct evolution_writer *writer, const struct run *run, bool champions)
{
    const GArray *members = champions ? run->population.champions : run->population.members;
    for (guint i = 0; i < members->len; i++) {
        const struct member *member = member_at(members, i);
        char genome[GENOME_MAX_GROUPS + 1];
        evolution_write_member(writer, run->id,
                               &(struct evolution_member){champions,
                                                          genome_format(genome, &member->genome),
                                                          member->born, member->distance});
    }
}

void run_end_generation(struct run *run, struct evolution_writer *writer)
{
    struct population *population = &run->population;
    for (guint i = run->first_child; i < population->members->len; i++) {
        struct member *child = member_at(population->members, i);
        const struct known_score *known = g_hash_table_lookup(run->scores, &child->key);
        if (child->reward == 0)
            child->distance = 0;
        else if (population->experiment->short_cuts != SHORT_CUTS_NONE)
            child->distance = known->distance;
    }
    population_rank(population);
    population_summarize(&run->summary, population);
    evolution_write_generation(writer, run->id, &run->summary);
    write_members(writer, run, false);
    write_members(writer, run, true);
}

static json_t *body_to_json(const struct agent *agent)
{
    json_t *body = json_array();
    for (int i = 0; i < agent->unit_count; i++) {
        const struct unit *unit = &agent->units[i];
        json_array_append_new(body, json_pack("{s[iii] si si}", "cell", unit->cell.x, unit->cell.y,
                                              unit->cell.z, "parent", unit->parent, "hinge",
                                              unit->hinge_axis));
    }
    return body;
}

void run_take_replay(struct errand errand, struct evolution_writer *writer, GBytes *result)
{
    const struct member *member = member_at(errand.run->population.champions, errand.index);
    struct agent agent;
    agent_decode(&agent, &member->genome);
    struct evolution_walk walk;
    evolution_walk_init(&walk);
    walk.body = body_to_json(&agent);
    struct job_result done = job_read_result(&walk, result);
    if (errand.index > 0)
        g_array_set_size(walk.frames, 0);
    char genome[GENOME_MAX_GROUPS + 1];
    struct evolution_champion champion = {
        .rank = (int)errand.index + 1,
        .born = member->born,
        .genome = genome_format(genome, &member->genome),
        .fitness = member_fitness(member),
        .symmetry = member->symmetry,
        .units = agent.unit_count,
        .hinges = agent_hinge_count(&agent),
        .neurons = agent.neuron_count,
        .synapses = agent.synapse_count,
        .measures = done.usual,
        .fine_distance = done.finer.distance,
        .fine_ground_covered = done.finer.ground_covered,
        .exploit = replay_is_exploit(&done.usual, &done.finer),
    };
    evolution_write_champion(writer, errand.run->id, &champion, &walk);
    evolution_add_busy_time(writer, done.busy_s);
    evolution_walk_clear(&walk);
}
