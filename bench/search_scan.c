// Times one decision of the paper's strategy, a fit and an exact scan, for bench/search-scan.
//
// usage: bench_search_scan LEVELS... < ROWS, where a row is a design's levels and its fitness.
// The first parameter is a category. Prints the milliseconds, the peak memory in MB, and whether an
// unpruned scan chooses the same design ("-" where the space is too large to scan).
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "motherlab/base/numerics.h"
#include "search/strategy.h"

enum { REPEATS = 5, MOST_SCANNED = 500000 };

static GArray *read_history(const struct space *space)
{
    GArray *history = g_array_new(false, true, sizeof(struct observation));
    char line[1024];
    while (fgets(line, sizeof line, stdin) != nullptr) {
        struct observation observation = {};
        char *rest = line;
        for (size_t axis = 0; axis < space->count; axis++) {
            observation.design.level[axis] = (uint16_t)strtol(rest, &rest, 10);
        }
        observation.fitness = strtod(rest, nullptr);
        g_array_append_val(history, observation);
    }
    return history;
}

// getrusage would count the memory of the process that started this one.
static double peak_megabytes(void)
{
    g_autofree char *status = nullptr;
    g_file_get_contents("/proc/self/status", &status, nullptr, nullptr);
    return strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), nullptr) / 1024;
}

static struct design scan_unpruned(struct search *search)
{
    const struct model *model = search->model;
    struct ranked leader;
    model_rank(&leader, 1, model, false);
    const struct objective objective =
        turn_objective(&(struct turn){.search = search}, model, leader.mean);
    struct gp_block *block = gp_block_new(model->gp);
    struct candidate best = {};
    struct design design = {};
    for (bool more = true; more;) {
        struct design designs[GP_BLOCK];
        size_t count = 0;
        for (; more && count < GP_BLOCK; more = space_next_design(&design, search->space)) {
            designs[count] = design;
            count += pool_find(search->pool, &design) == nullptr;
        }
        objective_predict(block, &objective, designs, count);
        for (size_t i = 0; i < count; i++) {
            objective_offer(&best, &objective, &designs[i], block, i);
        }
    }
    gp_block_free(block);
    return best.design;
}

int main(int argc, char **argv)
{
    numerics_prepare();
    static const double values[1];
    static const char *const choices[1];
    struct space space = {.count = (size_t)argc - 1, .morphology_count = 2};
    for (size_t axis = 0; axis < space.count; axis++) {
        space.parameters[axis] = (struct parameter){.levels = strtoul(argv[axis + 1], nullptr, 10),
                                                    .values = axis > 0 ? values : nullptr,
                                                    .choices = axis > 0 ? nullptr : choices};
    }
    g_autoptr(GArray) rows = read_history(&space);
    const struct history history = {&g_array_index(rows, struct observation, 0), rows->len};
    const struct search_settings settings = {SEARCH_PAPER, .maximize = true, .trials = 1};
    const struct search_situation situation = {.seconds_left = 1, .trial_seconds = 1};

    struct search *search = nullptr;
    struct search_batch batch;
    double fastest = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        search_free(search);
        const clock_t start = clock();
        search = search_new(&space, &settings);
        search_next(&batch, search, &history, &situation);
        fastest = fmin(fastest, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%.2f %.1f ", 1000 * fastest, peak_megabytes());
    if (space_size(&space) <= MOST_SCANNED) {
        const struct design expected = scan_unpruned(search);
        puts(design_equal(&expected, &batch.design) ? "yes" : "NO");
    } else {
        puts("-");
    }
    search_free(search);
    return 0;
}
