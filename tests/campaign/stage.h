// Campaigns on a scripted rig that has a shelf, a stock and a simulated clock.
#ifndef MOTHERLAB_TESTS_CAMPAIGN_STAGE_H
#define MOTHERLAB_TESTS_CAMPAIGN_STAGE_H

#include "motherlab/campaign/campaign.h"
#include "motherlab/record/campaign.h"
#include "support.h"

enum { STAGE_BODIES = 21 };

struct stage {
    // What the rig is like. The fitness is a bowl whose lowest point is at back, 10, 26, 100, 80.
    double build_s, trial_s, swap_s;
    double jitter; // times vary by up to this share
    int stock;     // builds; a refill brings `refill` more
    int refill;
    bool real;
    // Decides each act, builds and trials counted together from 1. Null for no faults.
    enum error_kind (*fault)(struct stage *stage, int act, bool is_trial);
    int stop_after_act;

    // What it has done.
    int acts, builds, swaps, trials, parks, answers;
    double spent_s;
    int child_of[STAGE_BODIES];
    int arena; // a body, or -1

    struct campaign_hooks hooks;
    const char *answer;
    struct stop *stop;
    struct error error;
    char *folder;
    struct record *record; // of the last run
};

struct stage *stage_new(void);
void stage_free(struct stage *stage);

// Runs the campaign into that subfolder. `rig:` is added to the YAML.
bool stage_run_in(struct stage *stage, const char *name, const char *yaml);
bool stage_run(struct stage *stage, const char *yaml);

// Gives each caller its own default stage, and is safe on any thread.
extern const struct rig_opener stage_opener;

int stage_count_iterations(const struct stage *stage, enum record_stage which);
int stage_count_trials(const struct stage *stage, enum record_purpose purpose);
int stage_count_outcomes(const struct stage *stage, enum record_outcome outcome);
int stage_count_events(const struct stage *stage, enum record_event_kind kind);
// The design, purpose and fitness of every trial, as text to g_free.
char *stage_transcript(const struct stage *stage);

#endif
