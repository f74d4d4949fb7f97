// The record of an evolution experiment: what it holds, and reading it.
//
// Lengths are in links, x is east, y north and z up. A number that is undefined is NAN.
#ifndef MOTHERLAB_RECORD_EVOLUTION_H
#define MOTHERLAB_RECORD_EVOLUTION_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "motherlab/base/error.h"

// What multiplies the distance d: the symmetry s, 1 - s, or nothing.
enum evolution_fitness { EVOLVE_SYMMETRIC, EVOLVE_ASYMMETRIC, EVOLVE_DISTANCE };
enum { EVOLUTION_FITNESSES = EVOLVE_DISTANCE + 1 };

// As they are written, stored and shown. Ends with null.
extern const char *const evolution_fitness_names[];

struct evolution_generation {
    int number; // from 1, the random population
    double best_fitness, best_distance, best_symmetry;
    double mean_fitness, mean_symmetry, mean_units, mean_bits;
    int born, diverged; // new agents, and those of them whose simulation blew up
    int simulated;      // those of them that no short cut spared
    int64_t steps;      // that were really taken
};

struct evolution_measures {
    double distance;    // d, of the trailing unit
    double north;       // D_north, of the centre of mass
    double straight;    // D_min
    double path_length; // D_real
    double path_efficiency, locomotive_effectiveness;
    double metabolic_energy;     // T.M.E.
    double metabolic_efficiency; // M.E., which is a cost: T.M.E. over D_north
    double work;                 // positive mechanical work of the springs
    double ground_covered;       // the path sampled once a second, which leaves out shaking
};

// One of the best distinct agents of a finished run.
struct evolution_champion {
    int rank; // from 1
    int born; // in this generation
    const char *genome;
    double fitness, symmetry;
    int units, hinges, neurons, synapses;
    struct evolution_measures measures;
    double fine_distance, fine_ground_covered; // replayed at a finer step
    bool exploit;                              // that replay covers less than half the ground
};

// How a champion looks and moves.
struct evolution_walk {
    json_t *body;   // [{"cell": [x, y, z], "parent": INDEX or -1, "hinge": AXIS or -1}, ...]
    GArray *path;   // floats: x and y of the centre of mass, at even times over the whole trial
    GArray *frames; // floats: x, y and z of each unit in each frame; empty except at rank 1
    double frame_step_s;
};

struct evolution_run {
    enum evolution_fitness fitness;
    int number; // from 1 within its fitness
    bool finished;
    size_t generation_count, champion_count;
    struct evolution_generation *generations;
    struct evolution_champion *champions; // none until the run is finished
};

struct evolution {
    const char *name;
    json_t *config;     // the experiment's file with every default filled in
    const char *engine; // MuJoCo's version
    const char *state;  // running, stopped or finished
    double busy_s;      // processor time spent in trials, over all threads and ranks
    int generations;    // planned for each run
    size_t run_count;   // planned, by fitness and then number
    struct evolution_run *runs;

    struct database *db;
    GStringChunk *strings;
};

bool evolution_exists(const char *folder);

// Works while the experiment runs. A folder without a record is an ERROR_INPUT.
struct evolution *evolution_read(const char *folder, struct error *error);
void evolution_free(struct evolution *evolution);

// Both start a walk, which the caller clears.
void evolution_walk_init(struct evolution_walk *walk);
void evolution_read_walk(struct evolution_walk *walk, const struct evolution *evolution,
                         const struct evolution_run *run, int rank);
void evolution_walk_clear(struct evolution_walk *walk);

#endif
