#include "motherlab/report/summary.h"

#include "evolution.h"
#include "motherlab/base/units.h"
#include "motherlab/report/evolution.h"

const struct evolution_run *evolution_best_run(const struct evolution *evolution, int fitness)
{
    const struct evolution_run *best = nullptr;
    double record = -INFINITY;
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        bool any = fitness == EVOLUTION_FITNESSES;
        if (run->champion_count == 0 || !(any || (int)run->fitness == fitness))
            continue;
        double score = any ? run->champions[0].measures.distance : run->champions[0].fitness;
        if (score > record) {
            record = score;
            best = run;
        }
    }
    return best;
}

struct evolution_totals evolution_totals(const struct evolution *evolution)
{
    struct evolution_totals totals = {};
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        totals.finished_runs += run->finished;
        for (size_t j = 0; j < run->generation_count; j++) {
            totals.generations++;
            totals.born += run->generations[j].born;
            totals.simulated += run->generations[j].simulated;
            totals.diverged += run->generations[j].diverged;
            totals.steps += run->generations[j].steps;
        }
    }
    return totals;
}

const struct evolution_champion *champion_named(const struct evolution *evolution, const char *name,
                                                struct error *error)
{
    const struct evolution_run *best = evolution_best_run(evolution, EVOLUTION_FITNESSES);
    if (!best) {
        error_set(error, ERROR_INPUT, "there is no champion yet; they are chosen when a run ends");
        return nullptr;
    }
    if (g_ascii_strcasecmp(name, "best") == 0)
        return best->champions;
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        g_autofree char *first =
            g_strdup_printf("%s-%d", evolution_fitness_names[run->fitness], run->number);
        for (size_t j = 0; j < run->champion_count; j++) {
            g_autofree char *full = g_strdup_printf("%s-%zu", first, j + 1);
            if (g_ascii_strcasecmp(name, full) == 0 || g_ascii_strcasecmp(name, first) == 0)
                return &run->champions[j];
        }
    }
    error_set(error, ERROR_INPUT,
              "there is no champion '%s'; name one as best, FITNESS-RUN or FITNESS-RUN-RANK, such "
              "as %s-%d-1",
              name, evolution_fitness_names[best->fitness], best->number);
    return nullptr;
}

static json_t *contrast_to_json(const struct contrast *contrast, double effect)
{
    return json_pack(
        "{s:o?, s:o?, s:o?, s:o?, s:o?}", "value", json_real(contrast->difference.value), "low",
        json_real(contrast->difference.low), "high", json_real(contrast->difference.high), "p",
        json_real(contrast->p), "effect", json_real(effect));
}

static json_t *claims_to_json(const struct evolution *evolution, enum claim_basis basis)
{
    json_t *claims = json_object();
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct claim claim = claim_test(evolution, measure, basis);
        json_object_set_new(
            claims, measure_kinds[measure].key,
            json_pack("{s:[I, I], s:o?, s:o?, s:s, s:o, s:o, s:s}", "runs",
                      (json_int_t)claim.runs[0], (json_int_t)claim.runs[1], "symmetric",
                      json_real(claim.means[0]), "asymmetric", json_real(claim.means[1]),
                      "contrast", measure_kinds[measure].ratio ? "ratio" : "difference", "plain",
                      contrast_to_json(&claim.plain, claim.effect.value), "matched",
                      contrast_to_json(&claim.matched, claim.matched_effect), "verdict",
                      claim_verdict(&claim, measure)));
    }
    return claims;
}

static struct evolution_generation latest_of(const struct evolution_run *run)
{
    if (run->generation_count == 0)
        return (struct evolution_generation){0, NAN, NAN, NAN};
    return run->generations[run->generation_count - 1];
}

static json_t *run_to_json(const struct evolution_run *run)
{
    struct evolution_generation latest = latest_of(run);
    return json_pack(
        "{s:s, s:i, s:b, s:i, s:o?, s:o?, s:o?}", "fitness", evolution_fitness_names[run->fitness],
        "run", run->number, "finished", run->finished, "generations", latest.number, "best_fitness",
        json_real(latest.best_fitness), "best_distance", json_real(latest.best_distance),
        "best_symmetry", json_real(latest.best_symmetry));
}

json_t *summary_evolution_to_json(const struct evolution *evolution)
{
    struct evolution_totals totals = evolution_totals(evolution);
    json_t *runs = json_array();
    for (size_t i = 0; i < evolution->run_count; i++)
        json_array_append_new(runs, run_to_json(&evolution->runs[i]));
    return json_pack("{s:s, s:s, s:b, s:s, s:f, s:i, s:I, s:I, s:I, s:I, s:o, s:o, s:o}", "name",
                     evolution->name, "state", evolution->state, "simulated", true, "mujoco",
                     evolution->engine, "cpu_hours", evolution->busy_s / HOUR_S, "generations",
                     evolution->generations, "agents", (json_int_t)totals.born, "trials",
                     (json_int_t)totals.simulated, "diverged", (json_int_t)totals.diverged, "steps",
                     (json_int_t)totals.steps, "runs", runs, "claims",
                     claims_to_json(evolution, BASIS_ALL), "strict_claims",
                     claims_to_json(evolution, BASIS_STRICT));
}

static void print_claims(FILE *file, const struct evolution *evolution)
{
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct claim claim = claim_test(evolution, measure, BASIS_ALL);
        const struct contrast *test = measure == MEASURE_NORTH ? &claim.plain : &claim.matched;
        if (isnan(test->p))
            continue;
        if (measure == MEASURE_NORTH)
            fprintf(
                file,
                "\n%zu symmetric runs against %zu asymmetric; efficiencies at equal distance:\n",
                claim.runs[0], claim.runs[1]);
        summary_line(file, "  %-25s %s against %s, %s %s: %s", measure_kinds[measure].name,
                     phrase_number(claim.means[0], 3).text, phrase_number(claim.means[1], 3).text,
                     measure_kinds[measure].ratio ? "ratio" : "difference",
                     phrase_estimate(test->difference).text, claim_verdict(&claim, measure));
    }
}

void summary_evolution_print(FILE *file, const struct evolution *evolution)
{
    struct evolution_totals totals = evolution_totals(evolution);
    char busy[NUMBER_TEXT_SIZE];
    summary_line(file, "Experiment  %s (simulated in MuJoCo %s)", evolution->name,
                 evolution->engine);
    summary_line(file, "State       %s, with %zu of %zu runs done", evolution->state,
                 totals.finished_runs, evolution->run_count);
    summary_line(file,
                 "Work        agents %" G_GINT64_FORMAT ", simulated %" G_GINT64_FORMAT
                 ", diverged %" G_GINT64_FORMAT ", in %s of processor time",
                 totals.born, totals.simulated, totals.diverged,
                 duration_format(busy, evolution->busy_s));
    putc('\n', file);
    summary_line(file, "%-11s %4s %12s %13s %9s %9s", "Fitness", "Run", "Generations",
                 "Best fitness", "Distance", "Symmetry");
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        struct evolution_generation latest = latest_of(run);
        if (latest.number > 0)
            summary_line(file, "%-11s %4d %12d %13.2f %9.2f %9.2f",
                         evolution_fitness_names[run->fitness], run->number, latest.number,
                         latest.best_fitness, latest.best_distance, latest.best_symmetry);
    }
    print_claims(file, evolution);
}
