// The parts of the adaptive strategy before its confirmation.
#ifndef MOTHERLAB_SEARCH_ADAPTIVE_H
#define MOTHERLAB_SEARCH_ADAPTIVE_H

#include "strategy.h"

// Whether too few designs have been tried for a model to be of use.
bool opening_is_due(const struct turn *turn);

// One trial far from all others, on the body in the arena if it has an untried control.
bool opening_next(struct search_batch *batch, const struct turn *turn, bool may_build);

enum { LEADERS = 6 };

// How things stand for one decision.
struct outlook {
    const struct turn *turn;
    const struct model *model;
    struct ranked leaders[LEADERS]; // the best tried designs, earlier campaigns' included
    size_t leader_count;
    const struct design *home; // the body in the arena; null if there is none
    // What is left for searching if the home body stays, and if it goes.
    double seconds_at_home, seconds_away;
    double progress; // the share of the budget that is spent
};

bool outlook_is_home(const struct outlook *outlook, const struct design *design);

// How many trials of a design could follow the fetching of its body.
int outlook_trials_for(const struct outlook *outlook, const struct design *design);

// What a design's cost takes from its log acquisition; INFINITY if it is ruled out.
double outlook_penalty(const struct outlook *outlook, const struct design *design);

struct shortlist {
    struct design designs[GP_BLOCK];
    size_t count;
};

// Designs that might be the best, and others whose trials would tell about them. Those on other
// bodies are looked for only with `away`.
void shortlist_draw(struct shortlist *shortlist, const struct outlook *outlook,
                    const struct objective *objective, bool away);

#endif
