// A map over independent items, on threads and, under mpirun or srun, on every MPI rank.
//
// Each rank runs the same command, reads the same files and opens the same map. One of them leads:
// it hands out items and gets the results, and the others only serve. MPI is started only in a
// process that a launcher started, and such a process may open one map in its life.
//
//     struct parallel *parallel = parallel_open(jobs, run_item, &settings, error);
//     bool ok = parallel_serve(parallel) || lead(parallel, error);
//     parallel_close(parallel);
#ifndef MOTHERLAB_BASE_PARALLEL_H
#define MOTHERLAB_BASE_PARALLEL_H

#include <glib.h>
#include <stddef.h>

#include "motherlab/base/error.h"

enum { PARALLEL_MAX_JOBS = 1024 };

struct parallel;

// Turns one item's input into a new result, or returns null with an error. It runs on any thread
// of any rank, many at once, so only what is in the bytes gets to it and back.
typedef GBytes *parallel_work(void *context, GBytes *input, struct error *error);

// Takes a result, which is borrowed, on the thread that called parallel_map.
typedef bool parallel_done(void *context, size_t index, GBytes *result, struct error *error);

// `jobs` is the number of threads in each process. 0 means one for each core that the process may
// use, or a single one in each of several ranks. Fails only if there are several ranks and MPI
// is missing or does not connect them.
struct parallel *parallel_open(int jobs, parallel_work *work, void *context, struct error *error);

// In the leader, returns false at once. Elsewhere, works until the leader closes and returns true.
bool parallel_serve(struct parallel *parallel);

// How many items can be worked on at once, over all ranks.
size_t parallel_width(const struct parallel *parallel);

// For the leader. Items start in order and reach `done` as they finish. After a failure of `work`
// or `done` the rest are dropped, and the first error is returned when those under way have ended.
bool parallel_map(struct parallel *parallel, size_t count, GBytes *const *inputs,
                  parallel_done *done, void *context, struct error *error);

void parallel_close(struct parallel *parallel);

#endif
