// Reading campaign files, and the forecast that follows from one.
#include "forecast.h"
#include "motherlab/base/random.h"
#include "plan.h"
#include "support.h"

#define PHYSICS "rig: {kind: physics}\nbudget: 37.5h\n"
#define COMMAND "rig: {kind: command, run: [x]}\nbudget: 10h\n"

static struct campaign *load(const char *yaml)
{
    struct error error = {};
    struct campaign *campaign = campaign_load(document_of(yaml), &error);
    assert_ok(campaign, error);
    return campaign;
}

static void unload(struct campaign *campaign)
{
    struct document *document = campaign->document;
    campaign_free(campaign);
    document_free(document);
}

static void assert_levels(const struct campaign *campaign, size_t parameter, const char *expected)
{
    json_auto_t *json = json_loads(expected, 0, nullptr);
    assert_true(json_equal(campaign->identity.parameters[parameter].levels, json));
}

static void the_default_space_is_the_papers(void **state)
{
    const char *const files[] = {PHYSICS, COMMAND};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct campaign *campaign = load(files[i]);
        assert_near(space_size(&campaign->space), 101871, 0);
        assert_near(space_body_count(&campaign->space), 21, 0);
        assert_int_equal(isnan(campaign->task.failure_fitness) != 0, i == 1);
        unload(campaign);
    }
}

static void a_childs_parameters_take_its_order_names_and_units(void **state)
{
    struct campaign *campaign =
        load(PHYSICS "task: {fitness: travel}\nspace:\n"
                     "  control: {Frequency: {value: 1.5, unit: Hz}, amplitude: [20, 10deg]}\n"
                     "  morphology: {offset: {from: 0, to: 3, step: 1.5, unit: cm}, "
                     "orientation: [Down, back]}");
    assert_int_equal(campaign->space.count, 6);
    assert_levels(campaign, 0, "[\"down\", \"back\"]");
    assert_levels(campaign, 1, "[0, 15, 30]");
    assert_levels(campaign, 2, "[10, 20]");
    assert_string_equal(campaign->space.parameters[5].name, "frequency");
    assert_true(campaign->identity.maximize);
    unload(campaign);
}

static void a_list_brings_the_values_that_the_space_leaves_out(void **state)
{
    struct campaign *campaign =
        load(PHYSICS "space: {control: {front_origin: 90, rear_origin: 90}}\n"
                     "search: {strategy: list, designs: [\n"
                     "  {orientation: down, offset: 7, amplitude: 15, phase: 0},\n"
                     "  {morphology: {orientation: back, offset: 7}, amplitude: 0, phase: 0}]}");
    assert_levels(campaign, 1, "[7]");
    assert_levels(campaign, 2, "[0, 15]");
    assert_string_equal(campaign->space.parameters[5].name, "phase");
    assert_true(campaign->designs[0].level[2] == 1 && campaign->designs[1].level[2] == 0);
    unload(campaign);
}

static void a_command_rig_has_only_its_own_parameters(void **state)
{
    struct campaign *campaign =
        load(COMMAND "space: {control: {x: {from: -0.3, to: 0.35, step: 0.1, unit: mL}, "
                     "y: [8, 0.30000000000000004], z: [true, '1', 2, auto]}}");
    assert_int_equal(campaign->space.count, 3);
    assert_levels(campaign, 0, "[-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]");
    assert_levels(campaign, 1, "[0.30000000000000004, 8]");
    assert_levels(campaign, 2, "[true, \"1\", 2, \"auto\"]");
    assert_true(campaign->space.parameters[1].values && campaign->space.parameters[2].choices);
    unload(campaign);
}

static void decimal_ranges_give_the_numbers_that_a_person_would_write(void **state)
{
    gsl_rng *rng = random_stream(1, "ranges", 0);
    for (int round = 0; round < 300; round++) {
        long from = (long)gsl_rng_uniform_int(rng, 2000) - 1000;
        long step = 1 + (long)gsl_rng_uniform_int(rng, 99), steps = 1 + round % 40;
        int power = (int)gsl_rng_uniform_int(rng, 12) - 9;
        g_autofree char *yaml = g_strdup_printf(
            COMMAND "space: {control: {x: {from: %lde%d, to: %lde%d, step: %lde%d}}}", from, power,
            from + steps * step, power, step, power);
        struct campaign *campaign = load(yaml);
        assert_int_equal(campaign->space.parameters[0].levels, steps + 1);
        for (long i = 0; i <= steps; i++) {
            g_autofree char *text = g_strdup_printf("%lde%d", from + i * step, power);
            assert_near(campaign->space.parameters[0].values[i], g_ascii_strtod(text, nullptr), 0);
        }
        unload(campaign);
    }
    gsl_rng_free(rng);
}

static void mistakes_are_refused_where_they_stand(void **state)
{
    static const char *const cases[][3] = {
        {"budget: 1h", ":1:1:", "'kind' is missing"},
        {"rig: {kind: lab}\nbudget: 1h", ":1:13:", "needs rig.file"},
        {"rig: {kind: command}\nbudget: 1h", ":1:13:", "needs rig.run"},
        {"rig: {kind: physics}\nbudget: 15", ":2:9:", "needs a unit"},
        {"rig: {kind: physics}\nbudget: 10min", ":2:9:", "too small for a build and 1 trial"},
        {PHYSICS "serach: {}", ":3:1:", "'search'"},
        {PHYSICS "goal: maximize", ":3:7:", "always minimized"},
        {PHYSICS "search: {mode: mc/c}", ":3:16:", "needs search.alpha"},
        {PHYSICS "search: {mode: mc/c, alpha: 0}", ":3:29:", "too small"},
        {PHYSICS "search: {alpha: 0.4}", ":3:17:", "unless search.mode is mc/c"},
        {PHYSICS "search: {mode: c}", ":3:16:", "fixed morphology"},
        {PHYSICS "search: {strategy: paper, reuse: true}", ":3:34:", "other than paper"},
        {PHYSICS "search: {strategy: list}", ":3:20:", "needs search.designs"},
        {PHYSICS "search: {strategy: list, designs: [{offset: 7}, {}]}",
         ":3:45:", "no offset of '7'"},
        {PHYSICS "search: {strategy: list, designs: [{offset: 5}]}", ":3:36:", "for orientation"},
        {PHYSICS "space: {control: {amplitde: 10}}", ":3:19:", "'amplitude'"},
        {PHYSICS "space: {control: {offset: 10}}", ":3:19:", "under space.morphology"},
        {PHYSICS "space: {control: {amplitude: 90}}", ":3:30:", "from 0 to 45 deg"},
        {PHYSICS "space: {control: {amplitude: {value: 9, unit: mm}}}", ":3:47:", "use deg"},
        {PHYSICS "space: {morphology: {orientation: [rigth]}}", ":3:36:", "'right'"},
        {COMMAND "space: {control: {x: {from: 2, to: 1, step: 1}}}", ":3:36:", "at least 'from'"},
        {COMMAND "space: {control: {x: {from: 0, to: 1, step: 0}}}", ":3:45:", "above 0"},
        {COMMAND "space: {control: {x: {from: 0, to: 1, step: 1e-9}}}", ":3:45:", "wider step"},
        {COMMAND "space:\n control:\n  x:\n  - 0,5", ":6:5:", "'0,5' is not a number"},
        {COMMAND "space: {control: {x: [1 2 3]}}", ":3:23:", "is not a number"},
        {COMMAND "space: {control: {x: 1..9}}", ":3:22:", "is not a number"},
        {COMMAND "space: {control: {x: {from: 0, to: 1}}}", ":3:22:", "'step'"},
        {COMMAND "space: {control: {x: {value: 1, choices: [1]}}}", ":3:22:", "only one of"},
        {COMMAND "space: {control: {x: [1, 1.0]}}", ":3:22:", "twice"},
        {COMMAND "space: {control: {x: [a, a]}}", ":3:26:", "twice"},
        {COMMAND "space: {control: {x: []}}", ":3:22:", "1 to 10000"},
        {COMMAND "space: {morphology: {x: 1}, control: {X: 1}}", ":3:39:", "in both"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {};
        struct document *document = document_of(cases[i][0]);
        assert_null(campaign_load(document, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.text, cases[i][1]);
        assert_contains(error.text, cases[i][2]);
        document_free(document);
    }
}

static void an_override_may_leave_keys_without_effect(void **state)
{
    struct error error = {};
    struct document *document = document_load("config/paper-mcc.yaml", &error);
    assert_ok(document && document_set(document, "rig.kind=physics", &error) &&
                  document_set(document, "search.mode=mc", &error),
              error);
    struct campaign *campaign = campaign_load(document, &error);
    assert_ok(campaign, error);
    assert_null(campaign_lab_path(campaign));
    assert_near(campaign->search.alpha, 1, 0);
    unload(campaign);
}

static void the_resolved_configuration_reads_back_and_keeps_no_secret(void **state)
{
    const char *const files[] = {
        PHYSICS "alerts: {webhook: secret}\nsearch: {mode: mc/c, alpha: 0.3, reuse: false}",
        COMMAND "space: {control: {x: {from: 0, to: 1, step: 0.1, unit: mL}, y: [a, '2']}}\n"
                "search: {strategy: list, designs: [{x: 0.3, y: '2'}]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct campaign *first = load(files[i]);
        char *text = json_dumps(first->identity.config, 0);
        assert_null(strstr(text, "secret"));
        struct campaign *second = load(text);
        assert_true(json_equal(first->identity.config, second->identity.config));
        free(text);
        unload(first);
        unload(second);
    }
}

static void a_confined_campaign_names_no_program_or_record(void **state)
{
    const char *const files[] = {COMMAND, PHYSICS "search: {learn_from: [a]}",
                                 "rig: {kind: lab, file: a, set: {b: c}}\nbudget: 1h", PHYSICS};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct error error;
        struct campaign *campaign = load(files[i]);
        assert_int_equal(campaign_check_confined(campaign, &error), i == 3);
        unload(campaign);
    }
}

static struct campaign_forecast forecast_of(const char *yaml, double builds, double battery_h,
                                            bool attended, double free_bytes)
{
    struct campaign *campaign = load(yaml);
    struct campaign_forecast forecast = forecast_make(
        campaign, (struct rig_forecast){builds, 6, battery_h * 3600}, attended, free_bytes);
    unload(campaign);
    return forecast;
}

static void the_forecast_names_what_ends_the_night_first(void **state)
{
    const char *paper = PHYSICS "search: {strategy: paper}";
    struct campaign_forecast forecast = forecast_of(paper, 6, 20, true, 1e12);
    assert_int_equal(forecast.limit, LIMIT_BUDGET);
    assert_true(forecast.builds == 50 && forecast.trials == 2500 && forecast.visits == 8);

    forecast = forecast_of(paper, 6, 20, false, 1e12);
    assert_int_equal(forecast.limit, LIMIT_CUBES);
    assert_near(forecast.stop_s, 4.5 * 3600, 0);

    forecast = forecast_of(PHYSICS "search: {strategy: paper, mode: mc/c, alpha: 0.4}", INFINITY,
                           INFINITY, false, 1e12);
    assert_near(forecast.trials, 65 * 50, 0);

    forecast = forecast_of(PHYSICS, 6, 4, false, 1e12);
    assert_true(forecast.limit == LIMIT_BATTERIES && forecast.narrows && forecast.visits == 0);
    assert_near(forecast.stop_s, 0.85 * 4 * 3600, 1e-6);

    assert_int_equal(forecast_of(PHYSICS, 6, 50, false, 1e6).limit, LIMIT_DISK);
    assert_near(forecast_of(PHYSICS, 0, 50, false, 1e12).stop_s, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_space_is_the_papers),
        cmocka_unit_test(a_childs_parameters_take_its_order_names_and_units),
        cmocka_unit_test(a_list_brings_the_values_that_the_space_leaves_out),
        cmocka_unit_test(a_command_rig_has_only_its_own_parameters),
        cmocka_unit_test(decimal_ranges_give_the_numbers_that_a_person_would_write),
        cmocka_unit_test(mistakes_are_refused_where_they_stand),
        cmocka_unit_test(an_override_may_leave_keys_without_effect),
        cmocka_unit_test(the_resolved_configuration_reads_back_and_keeps_no_secret),
        cmocka_unit_test(a_confined_campaign_names_no_program_or_record),
        cmocka_unit_test(the_forecast_names_what_ends_the_night_first),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
