// The paper's claims, that symmetric agents move more efficiently, tested with the run as the unit.
#ifndef MOTHERLAB_REPORT_EVOLUTION_CLAIMS_H
#define MOTHERLAB_REPORT_EVOLUTION_CLAIMS_H

#include "motherlab/record/evolution.h"
#include "statistics/sample.h"

enum measure {
    MEASURE_NORTH,
    MEASURE_PATH_EFFICIENCY,
    MEASURE_EFFECTIVENESS,
    MEASURE_METABOLIC,
    MEASURE_WORK,
    MEASURES,
};

struct measure_kind {
    const char *key, *name;
    // A cost is better when lower. Distances and costs span orders of magnitude, so they are
    // averaged and compared as logarithms, and their differences are ratios.
    bool cost, ratio;
};

extern const struct measure_kind measure_kinds[MEASURES];

// Symmetric if s is at least 0.9, asymmetric if it is at most 0.1, and otherwise neither.
bool champion_is_in_class(const struct evolution_champion *champion,
                          enum evolution_fitness fitness);

enum claim_basis {
    BASIS_ALL,    // every champion of the symmetric and the asymmetric runs
    BASIS_STRICT, // only those that are in their run's class and do not exploit the solver
    BASES,
};

struct claim {
    size_t runs[2]; // that have such champions: symmetric, asymmetric
    double means[2];
    // Symmetric less, or over, asymmetric: as found, and at equal distance north.
    struct contrast plain, matched;
    struct estimate effect; // Hedges' g of the plain difference
    double matched_effect;
};

// Each run counts once, with the mean of its champions.
struct claim claim_test(const struct evolution *evolution, enum measure measure,
                        enum claim_basis basis);

// "symmetric better", "asymmetric better", "no clear difference" or "too few runs". Efficiencies
// are judged at equal distance.
const char *claim_verdict(const struct claim *claim, enum measure measure);

#endif
