#include "evolution_schema.h"

static const char version_1[] =
    "CREATE TABLE experiment (id INTEGER PRIMARY KEY CHECK (id = 1), name TEXT NOT NULL,"
    " config TEXT NOT NULL, engine TEXT NOT NULL, generations INTEGER NOT NULL,"
    " busy_s REAL NOT NULL DEFAULT 0);"

    "CREATE TABLE run (id INTEGER PRIMARY KEY, fitness TEXT NOT NULL, number INTEGER NOT NULL,"
    " finished INTEGER NOT NULL DEFAULT 0, UNIQUE (fitness, number));"

    "CREATE TABLE generation (run INTEGER REFERENCES run, number INTEGER, best_fitness REAL,"
    " best_distance REAL, best_symmetry REAL, mean_fitness REAL, mean_symmetry REAL,"
    " mean_units REAL, mean_bits REAL, born INTEGER, diverged INTEGER, simulated INTEGER,"
    " steps INTEGER, PRIMARY KEY (run, number)) WITHOUT ROWID;"

    "CREATE TABLE member (run INTEGER NOT NULL REFERENCES run, champion INTEGER NOT NULL,"
    " genome TEXT NOT NULL, born INTEGER NOT NULL, distance REAL);"
    "CREATE INDEX member_by_run ON member (run);"

    "CREATE TABLE score (run INTEGER NOT NULL REFERENCES run, key INTEGER NOT NULL, distance REAL);"
    "CREATE INDEX score_by_run ON score (run);"

    "CREATE TABLE champion (run INTEGER REFERENCES run, rank INTEGER, born INTEGER, genome TEXT,"
    " fitness REAL, symmetry REAL, units INTEGER, hinges INTEGER, neurons INTEGER,"
    " synapses INTEGER, distance REAL, north REAL, straight REAL, path_length REAL,"
    " path_efficiency REAL, locomotive_effectiveness REAL, metabolic_energy REAL,"
    " metabolic_efficiency REAL, work REAL, ground_covered REAL, fine_distance REAL,"
    " fine_ground_covered REAL, exploit INTEGER, body TEXT, frame_step_s REAL, path BLOB,"
    " frames BLOB, PRIMARY KEY (run, rank));";

const struct database_schema evolution_schema = {
    .name = "evolution record",
    .id = 0x4d4c4556, // "MLEV"
    .steps = (const char *const[]){version_1, nullptr},
};
