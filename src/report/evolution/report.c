#include "evolution.h"
#include "groups.h"
#include "parts.h"

static void tell_state(struct page *page, const struct evolution *evolution)
{
    struct evolution_totals totals = evolution_totals(evolution);
    page_paragraph(
        page,
        "The experiment is %s, with %zu of %zu runs of %d generations done in MuJoCo %s. "
        "Of %" G_GINT64_FORMAT " agents, %" G_GINT64_FORMAT " needed a trial of their "
        "own, and %" G_GINT64_FORMAT " diverged and scored zero. Lengths are in links, "
        "the distance between two joined spheres.",
        evolution->state, totals.finished_runs, evolution->run_count, evolution->generations,
        evolution->engine, totals.born, totals.simulated, totals.diverged);
}

static void tabulate_claims(struct page *page, const struct evolution *evolution,
                            enum claim_basis basis, const char *whom)
{
    struct claim claim = claim_test(evolution, MEASURE_NORTH, basis);
    if (MIN(claim.runs[0], claim.runs[1]) < 2) {
        page_paragraph(page,
                       "A test of %s needs two finished runs on each side that have any; there are "
                       "%zu symmetric and %zu asymmetric.",
                       whom, claim.runs[0], claim.runs[1]);
        return;
    }
    g_autofree char *caption =
        g_strdup_printf("%zu symmetric runs against %zu asymmetric ones, by the means of %s, with "
                        "95%% intervals. \u00d7 marks a ratio; the rest are differences.",
                        claim.runs[0], claim.runs[1], whom);
    page_table(page, caption,
               "Measure|>Sym.|>Asym.|>As found|>Hedges' g|>At equal distance|>p|Verdict");
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        const char *sign = measure_kinds[measure].ratio ? "\u00d7" : "";
        bool matched = measure != MEASURE_NORTH;
        claim = claim_test(evolution, measure, basis);
        page_cell(page, "%s", measure_kinds[measure].name);
        page_cell(page, "%s", phrase_number(claim.means[0], 3).text);
        page_cell(page, "%s", phrase_number(claim.means[1], 3).text);
        page_cell(page, "%s%s", sign, phrase_estimate(claim.plain.difference).text);
        page_cell(page, "%s", phrase_estimate(claim.effect).text);
        page_cell(page, "%s%s", matched ? sign : "",
                  phrase_estimate(claim.matched.difference).text);
        page_cell(page, "%s", phrase_p(matched ? claim.matched.p : claim.plain.p).text);
        page_cell(page, "%s", claim_verdict(&claim, measure));
    }
    page_table_end(page);
}

static void tell_claims(struct page *page, const struct evolution *evolution)
{
    if (!evolution_best_run(evolution, EVOLVE_SYMMETRIC) ||
        !evolution_best_run(evolution, EVOLVE_ASYMMETRIC))
        return;
    page_heading(page, "Does symmetry make walking more efficient?");
    page_paragraph(
        page, "Bongard and Paul found that symmetric agents have a higher path efficiency "
              "(P.E.) and locomotive effectiveness (L.E.) and a lower metabolic cost (M.E.). A "
              "run's champions are relatives, so here each run counts once. \u201cAs "
              "found\u201d is Welch's test. \u201cAt equal distance\u201d is an analysis of "
              "covariance on the logarithm of the distance north, and gives the p and the "
              "verdict of each efficiency; no p allows for there being several.");
    tabulate_claims(page, evolution, BASIS_ALL, "all champions");
    tabulate_claims(page, evolution, BASIS_STRICT,
                    "the champions that are in their class (s \u2265 0.9 or s \u2264 0.1) and "
                    "survive a finer step");
}

static void list_champions(struct page *page, const struct evolution *evolution)
{
    page_heading(page, "Champions");
    page_table(page,
               "The best distinct agents of each run. Ground is the path sampled once a second, at "
               "the usual time step and at a quarter of it. An agent that keeps less than half is "
               "flagged as exploiting the solver.",
               "Name|>Fitness|>d|>s|>Units|>Hinges|>P.E.|>L.E.|>M.E.|>Ground|>Finer|Flag");
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        for (size_t j = 0; j < run->champion_count; j++) {
            const struct evolution_champion *champion = &run->champions[j];
            const struct evolution_measures *found = &champion->measures;
            page_cell(page, "%s-%d-%d", evolution_fitness_names[run->fitness], run->number,
                      champion->rank);
            page_cell(page, "%s", phrase_number(champion->fitness, 3).text);
            page_cell(page, "%s", phrase_number(found->distance, 3).text);
            page_cell(page, "%.2f", champion->symmetry);
            page_cell(page, "%d", champion->units);
            page_cell(page, "%d", champion->hinges);
            page_cell(page, "%s", phrase_number(found->path_efficiency, 2).text);
            page_cell(page, "%s", phrase_number(found->locomotive_effectiveness, 2).text);
            page_cell(page, "%s", phrase_number(found->metabolic_efficiency, 3).text);
            page_cell(page, "%s", phrase_number(found->ground_covered, 3).text);
            page_cell(page, "%s", phrase_number(champion->fine_ground_covered, 3).text);
            page_cell(page, "%s", champion->exploit ? "exploit" : "");
        }
    }
    page_table_end(page);
}

static void describe(struct page *page, const struct evolution *evolution)
{
    bool champions = evolution_best_run(evolution, EVOLUTION_FITNESSES) != nullptr;
    tell_state(page, evolution);
    if (champions) {
        tell_claims(page, evolution);
        page_heading(page, "Bodies and walks");
        evolution_add_player(page, evolution);
        evolution_draw_bodies(page, evolution);
        evolution_draw_motion(page, evolution);
        evolution_draw_paths(page, evolution);
        page_heading(page, "Distance and efficiency");
        evolution_draw_measures(page, evolution);
    }
    if (evolution_totals(evolution).generations > 0) {
        page_heading(page, "The course of evolution");
        evolution_draw_progress(page, evolution);
    }
    if (champions)
        list_champions(page, evolution);
    report_settings(page, evolution->config);
}

static void add_distances(GArray *groups, const struct evolution *evolution, const char *label)
{
    GArray *distances = nullptr;
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        if (i == 0 || run->fitness != run[-1].fitness) {
            g_autofree char *name =
                g_strdup_printf("%s: %s", label, evolution_fitness_names[run->fitness]);
            distances = groups_add(groups, name);
        }
        if (run->champion_count > 0 && isfinite(run->champions[0].measures.distance))
            g_array_append_vals(distances, &run->champions[0].measures.distance, 1);
    }
}

static void compare(struct page *page, const GPtrArray *evolutions, char *const *labels)
{
    g_autoptr(GArray) groups = groups_new();
    for (guint i = 0; i < evolutions->len; i++)
        add_distances(groups, evolutions->pdata[i], labels[i]);
    g_autofree char *title = g_strdup_printf("%u experiments compared", evolutions->len);
    page_part(page, 0, title, true);
    page_caption(page, groups_figure(page, "comparison", groups, "Distance d (links)"),
                 "How far each run's best agent went",
                 "Circles are runs; diamonds are means with 95%% intervals.");
    groups_test(page, groups, "runs");
}

bool report_evolutions(struct page *page, const char *const *folders, size_t count,
                       struct error *error)
{
    g_autoptr(GPtrArray) evolutions =
        g_ptr_array_new_with_free_func((GDestroyNotify)evolution_free);
    const char *names[REPORT_MAX_FOLDERS];
    for (size_t i = 0; i < count; i++) {
        struct evolution *evolution = evolution_read(folders[i], error);
        if (!evolution)
            return false;
        g_ptr_array_add(evolutions, evolution);
        names[i] = evolution->name;
    }
    g_auto(GStrv) labels = report_labels(names, folders, count);
    if (count > 1)
        compare(page, evolutions, labels);
    for (size_t i = 0; i < count; i++) {
        page_part(page, count > 1 ? i + 1 : 0, labels[i], true);
        describe(page, evolutions->pdata[i]);
    }
    evolution_add_player_script(page);
    return true;
}
