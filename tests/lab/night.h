// A lab on its twin, driven as a campaign would drive it, and judged by the twin's ground truth.
#ifndef MOTHERLAB_TESTS_LAB_NIGHT_H
#define MOTHERLAB_TESTS_LAB_NIGHT_H

#include "motherlab/lab/lab.h"
#include "support.h"

struct night {
    char *folder;
    struct document *file;
    struct log log;
    struct rig_options options;
    struct rig *rig;
    struct rig_values body, gait;
    int builds, trials;
    int faults;         // that reached the campaign
    GString *notes;     // of the timeline
    struct error error; // the last
    struct rig_trial_result result;
};

// Opens config/lab.twin.yaml with these "key=value" changes, ending with null, and a short bond.
struct night *night_begin(const char *const *changes);
#define NIGHT(...) night_begin((const char *const[]){__VA_ARGS__, nullptr})

// Drops the rig without parking it, as a crash does, and opens it again.
void night_restart(struct night *night);

// Opens a fresh room with the options as they are now.
void night_start_over(struct night *night);

// Checks that the twin saw nothing unsafe, and frees the night.
void night_end(struct night *night);
void night_free(struct night *night);

void night_choose(struct night *night, const char *orientation, double offset_mm);

// One attempt each.
bool night_build(struct night *night, bool fresh);
bool night_trial(struct night *night);

// Gets one trial of the chosen body scored, past any faults that need no person.
bool night_score(struct night *night);

// The events of one kind in the ground truth, as an array.
json_t *night_truth(const struct night *night, const char *event);
int night_count(const struct night *night, const char *event);

// That the last result is what the child really did.
void assert_true_score(const struct night *night);

#endif
