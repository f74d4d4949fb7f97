#include "support.h"

#include "motherlab/base/random.h"
#include "motherlab/base/settings.h"
#include "motherlab/base/units.h"

enum colour { RED, GREEN };

struct glue {
    double bond_s;
    bool heated;
};

struct sample {
    const char *name, *file, *token;
    int count;
    double budget_s, limit, target[2];
    enum colour colour;
    struct glue glue;
    struct setting_list joints;
};

static const char *const colours[] = {"red", "green", nullptr};
static const struct setting glue_settings[] = {
    {SETTING(struct glue, "bond", bond_s, SETTING_NUMBER), .unit = "s", .fallback = "5min",
     .low = 1, .high = 3600},
    {SETTING(struct glue, "heated", heated, SETTING_BOOL), .fallback = "true"},
    {},
};
static const struct setting joint_item = {SETTING_ITEM(struct glue, SETTING_SECTION),
                                          .settings = glue_settings};
static const struct setting sample_settings[] = {
    {SETTING(struct sample, "name", name, SETTING_TEXT), .fallback = "night"},
    {SETTING(struct sample, "file", file, SETTING_PATH), .optional = true},
    {SETTING(struct sample, "token", token, SETTING_TEXT), .optional = true, .secret = true},
    {SETTING(struct sample, "count", count, SETTING_INT), .fallback = "3", .low = 1, .high = 99},
    {SETTING(struct sample, "budget", budget_s, SETTING_NUMBER), .unit = "s", .help = "Rig time."},
    {SETTING(struct sample, "limit", limit, SETTING_NUMBER), .optional = true},
    {SETTING(struct sample, "target", target, SETTING_VECTOR), .count = 2, .unit = "m",
     .fallback = "[150mm, 0]"},
    {SETTING(struct sample, "colour", colour, SETTING_CHOICE), .choices = colours,
     .fallback = "red"},
    {SETTING(struct sample, "glue", glue, SETTING_SECTION), .settings = glue_settings},
    {SETTING(struct sample, "joints", joints, SETTING_LIST), .item = &joint_item, .fallback = "[]"},
    {},
};

// The settings as JSON, or the error's text.
static char *outcome(const char *text, size_t size, const char *assignment)
{
    struct error error = {};
    struct sample sample;
    char *result = nullptr;
    struct document *document = document_parse("a.yaml", "/lab", text, size, &error);
    if (document && (!assignment || document_set(document, assignment, &error)) &&
        settings_read(&sample, sample_settings, document_root(document), &error)) {
        json_t *json = settings_to_json(&sample, sample_settings);
        result = json_dumps(json, JSON_COMPACT);
        json_decref(json);
    } else {
        assert_int_equal(error.kind, ERROR_INPUT);
        result = strdup(error.text);
    }
    document_free(document);
    return result;
}

static void expect_with(const char *text, const char *assignment, const char *part)
{
    char *result = outcome(text, strlen(text), assignment);
    assert_contains(result, part);
    free(result);
}

static void expect(const char *text, const char *part)
{
    expect_with(text, nullptr, part);
}

static void defaults_fill_what_is_left_out(void **state)
{
    expect("budget: 15h", "{\"name\":\"night\",\"count\":3,\"budget\":\"54000s\",\"target\":"
                          "[\"0.15m\",\"0m\"],\"colour\":\"red\",\"glue\":{\"bond\":\"300s\","
                          "\"heated\":true},\"joints\":[]}");
}

static void resolved_settings_read_back_the_same(void **state)
{
    const char *text = "budget: 0.1h\nfile: ../x\nlimit: 0\ntarget: [1.1mm, -3cm]\ncolour: green\n"
                       "joints: [{bond: 1.5min}, {heated: false}]\ntoken: hush\n";
    char *first = outcome(text, strlen(text), nullptr),
         *second = outcome(first, strlen(first), nullptr);
    assert_string_equal(first, second);
    assert_contains(first, "\"file\":\"/x\"");
    assert_contains(first, "\"limit\":0");
    assert_null(strstr(first, "hush"));
    free(first);
    free(second);
}

static void files_as_people_save_them_read_the_same(void **state)
{
    static const char *const forms[] = {
        "\ufeffbudget: 90min\r\ncolour: green\r\n",
        "---\nBudget:\t1.5 H\nCOLOUR: Green\n...\n",
        "budget: \"1h 30min\"   # comment\ncolour: 'green'\nglue:\nlimit:\n---\n",
        "{\"budget\": \"1h30min\", \"colour\": \"green\"}",
        "budget: 1.5\u00a0hours\ncolour: green",
        "budget: 0.0625 days\ncolour\u00a0: \u00a0green\u200b\u00a0",
        "name: &c green\nbudget: 90min\ncolour: *c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        expect(forms[i], "\"budget\":\"5400s\"");
        expect(forms[i], "\"colour\":\"green\"");
    }
    size_t size = 0;
    g_autofree char *wide =
        g_convert("budget: 2s\r\n", -1, "UTF-16", "UTF-8", nullptr, &size, nullptr);
    char *result = outcome(wide, size, nullptr);
    assert_contains(result, "\"budget\":\"2s\"");
    free(result);
}

static void values_as_people_type_them_keep_their_meaning(void **state)
{
    expect("budget: 1h\nglue: {heated: No}\njoints: [{heated: on}]",
           "\"heated\":false},\"joints\":[{\"bond\":\"300s\",\"heated\":true}");
    expect("budget: 1h\ntarget: [−1m,\u00a0–2m]", "[\"-1m\",\"-2m\"]");
    expect("budget: 1h\ntarget: [0,2m]", "[\"0m\",\"2m\"]");
    expect("{budget: 1h,count: 2,limit: 5}", "\"limit\":5");
    expect("budget: 1h\nname: '“a”'", "\"“a”\"");
    expect("budget: 1h\nname: l’été – 2", "\"l’été – 2\"");
    expect_with("budget: 1h\nglue: &a {bond: 7s}\njoints: [*a]", "glue.bond=9s",
                "\"9s\",\"heated\":true},\"joints\":[{\"bond\":\"7s\"");
}

static void aliases_count_towards_the_limits(void **state)
{
    g_autoptr(GString) many = g_string_new("a0: &a0 [1, 1]\n");
    g_autoptr(GString) deep = g_string_new(many->str);
    for (int i = 1; i < 40; i++) {
        g_string_append_printf(many, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
        g_string_append_printf(deep, "a%d: &a%d [*a%d]\n", i, i, i - 1);
    }
    expect(many->str, "more than 400000 values");
    expect(deep->str, "nested more than 32 deep");
    g_autofree char *word = g_strnfill(DOCUMENT_MAX_BYTES / 3, 'x');
    g_autofree char *large = g_strdup_printf("a: &a %s\nb: [*a, *a, *a]", word);
    expect(large, "larger than 4 MiB");
}

static void mistakes_are_located_and_explained(void **state)
{
    static const char *const cases[][2] = {
        {"budget: 1h\nglue: {bnod: 3s}", "a.yaml:2:8: unknown key 'bnod'; did you mean 'bond'?"},
        {"budget: 1h\nBudget: 2h", "a.yaml:2:1: 'Budget' is repeated (first on line 1)"},
        {"budget: 15", "a.yaml:1:9: budget: '15' needs a unit (us, ms, s, min, h, d)"},
        {"budget: 15mm", "a.yaml:1:9: budget: '15mm' is not a number with one of the units"},
        {"budget: 1,5h", "has a comma"},
        {"budget: 0x10s", "not a number"},
        {"budget: [1h]", "'budget' needs a number, but has a list"},
        {"budget:", "'budget' needs a number, but has nothing"},
        {"# empty", "a.yaml:1:1: 'budget' is missing. Rig time."},
        {"budget: 1h\ncount: 100", "a.yaml:2:8: 'count' is 100, but must be from 1 to 99"},
        {"budget: 1h\ncount: 2.5", "must be a whole number"},
        {"budget: 1h\ncolour: gren", "did you mean 'green'?"},
        {"budget: 1h\ntarget: [1mm]", "a list of 2 numbers"},
        {"budget: 1h\nglue: {heated: 1}", "'heated' must be true or false"},
        {"budget: 1h\nglue:\n\tbond: 2s", "indent with spaces"},
        {"name: \"open\nbudget: 1h\n", "a.yaml:1:7: "},
        {"name: x\nbudget:\u00a01h\ncount: 2", "no-break spaces"},
        {"budget:1h", "a space after each colon"},
        {"name: x\nfile: *a", "a.yaml:2:7: no '&a' comes before this"},
        {"joints: &a [*a]", "no '&a' comes before this"},
        {"glue: &a {bond: 2s}\njoints: [{<<: *a}]", "merges ('<<') are not read"},
        {"budget: 1h30", "such as 1.5h or 1h 30min"},
        {"{budget: 1,5h, limit: 2,5}", "a.yaml:1:10: '1,5h' has a comma"},
        {"budget: 1h\ntarget: [1,5mm, 2mm]", "a.yaml:2:10: '1,5mm' has a comma"},
        {"budget: 1h\ntoken: “1234”", "a.yaml:2:8: “1234” has curly quotes"},
        {"glue:\n\u00a0\u00a0bond: 2s", "a.yaml:2:1: this key is indented with no-break spaces"},
        {"glue:\nbond: 2s", "There is such a key under 'glue:'"},
        {"glue.bond: 2s", "put 'bond' indented under 'glue:'"},
        {"speed: 2", "unknown key 'speed' (valid: name, "},
        {"budget: 1h\nfile: ..\\lab.yaml", "'file' is a Windows path"},
        {"```yaml\nbudget: 1h\n```", "remove the ``` lines"},
        {"budget: 1h\n---\nbudget: 2h", "a.yaml:3:1: a second document"},
        {"budget: 1h\nname: caf\xe9 x", "save the file as UTF-8"},
        {"budget: 1h\nname: \"a\\0b\"", "NUL"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect(cases[i][0], cases[i][1]);
}

static void files_past_the_limits_are_refused(void **state)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    expect(deep, "nested more than 32 deep");
    g_autofree char *large = g_strnfill(DOCUMENT_MAX_BYTES + 1, ' ');
    expect(large, "larger than 4 MiB");
    g_autoptr(GString) many = g_string_new("joints: [");
    for (int i = 0; i < DOCUMENT_MAX_NODES; i++)
        g_string_append(many, "1,");
    expect(many->str, "more than 400000 values");
    struct error error = {};
    assert_null(document_load("/dev/zero", &error));
    assert_contains(error.text, "larger than");
    assert_null(document_load("config", &error));
    assert_contains(error.text, "config: cannot read the file");
}

static void assignments_override_the_file(void **state)
{
    expect_with("budget: 1h", "budget=2s", "\"budget\":\"2s\"");
    expect_with("budget: 1h", "glue.bond=7s", "\"bond\":\"7s\"");
    expect_with("budget: 1h\njoints: [{}, {}]", "joints.1={bond: 9s}", "},{\"bond\":\"9s\"");
    expect_with("budget: 1h\njoints: [{}]", "joints.1.bond=9s", "there is no '1' in that list");
    expect_with("budget: 1h", "glue.bnd=7s", "--set glue.bnd=7s: unknown key 'bnd'");
    expect_with("budget: 1h", "budget.x=1", "there is no 'x' in that value");
    expect_with("budget: 1h", "budget", "write dotted.key=value");
    expect_with("budget: 1h", "a..b=1", "is not a key");
}

static void the_schema_follows_the_table(void **state)
{
    json_t *schema = settings_schema(sample_settings);
    char *text = json_dumps(schema, JSON_COMPACT);
    assert_contains(text, "\"required\":[\"budget\"]");
    assert_contains(text, "\"count\":{\"type\":\"integer\",\"minimum\":1,\"maximum\":99");
    assert_contains(text, "\"enum\":[\"red\",\"green\"]");
    free(text);
    json_decref(schema);
}

static void every_number_prints_and_reads_back_exactly(void **state)
{
    gsl_rng *random = random_stream(1, "numbers", 0);
    char text[NUMBER_TEXT_SIZE];
    for (int i = 0; i < 5000; i++) {
        const double number =
            ldexp(gsl_rng_uniform(random) / 3 - 0.1, (int)gsl_rng_uniform_int(random, 200) - 100);
        double read = 0;
        assert_true(number_parse(&read, number_format(text, number)));
        assert_true(read == number);
    }
    assert_string_equal(number_format(text, 0.1), "0.1");
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_fill_what_is_left_out),
        cmocka_unit_test(resolved_settings_read_back_the_same),
        cmocka_unit_test(files_as_people_save_them_read_the_same),
        cmocka_unit_test(values_as_people_type_them_keep_their_meaning),
        cmocka_unit_test(aliases_count_towards_the_limits),
        cmocka_unit_test(mistakes_are_located_and_explained),
        cmocka_unit_test(files_past_the_limits_are_refused),
        cmocka_unit_test(assignments_override_the_file),
        cmocka_unit_test(the_schema_follows_the_table),
        cmocka_unit_test(every_number_prints_and_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
