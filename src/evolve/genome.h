// Variable-length bit strings, and the operators that vary them.
#ifndef MOTHERLAB_EVOLVE_GENOME_H
#define MOTHERLAB_EVOLVE_GENOME_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

enum {
    GROUP_BITS = 4,
    GENOME_MIN_GROUPS = 800 / GROUP_BITS,
    GENOME_MAX_GROUPS = 2400 / GROUP_BITS
};

struct genome {
    int count;
    uint8_t groups[GENOME_MAX_GROUPS]; // four bits each
};

// A genome of the least length.
void genome_random(struct genome *genome, gsl_rng *random);

// Flips each bit with probability 1 / length.
void genome_mutate(struct genome *genome, gsl_rng *random);

// The head of `first` and the tail of `second`, cut between groups: half the time at the same
// place, otherwise at two, which changes the length. It stays within the least and the most.
void genome_cross(struct genome *child, const struct genome *first, const struct genome *second,
                  gsl_rng *random);

// One hexadecimal digit for each group. Returns `text`.
const char *genome_format(char text[GENOME_MAX_GROUPS + 1], const struct genome *genome);
bool genome_parse(struct genome *genome, const char *text);

#endif
