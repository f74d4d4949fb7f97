#include "study_plan.h"

#include "overrides.h"

enum { MOST_VARIANTS = 1000, MOST_SEEDS = 100000, MOST_RUNS = 1000000 };

static const struct setting node_item = {SETTING_ITEM(const struct node *, SETTING_NODE)};

const struct setting study_settings[] = {
    {SETTING(struct study, "name", name, SETTING_TEXT), .fallback = "study",
     .help = "What the study is called in reports."},
    {SETTING(struct study, "campaign", campaign_path, SETTING_PATH),
     .help = "The campaign file to repeat."},
    {SETTING(struct study, "seeds", seeds, SETTING_INT), .low = 1, .high = MOST_SEEDS,
     .help = "How many seeds each variant is run with."},
    {SETTING(struct study, "first_seed", first_seed, SETTING_INT), .fallback = "1", .high = 1e9,
     .help = "The first of those seeds, which replace the campaign's own."},
    {SETTING(struct study, "set", set, SETTING_NODE), .optional = true,
     .help = "Dotted keys of the campaign, and the values that they take in every run."},
    {SETTING(struct study, "vary", vary, SETTING_NODE), .optional = true,
     .help = "Dotted keys of the campaign, each with a list of values; every combination is run."},
    {SETTING(struct study, "cases", cases, SETTING_LIST), .item = &node_item, .optional = true,
     .high = MOST_VARIANTS,
     .help = "Sets of dotted keys that change together; each is run with every combination."},
    {SETTING(struct study, "validate", validate, SETTING_INT), .fallback = "0", .high = 100000,
     .help = "Fresh trials of each run's best design, outside its budget, by which runs are then "
             "compared."},
    {},
};

// The settings that make a variant: its case, then a value on each axis, the last axis fastest.
static GArray *variant_overrides(const struct study *study, size_t variant)
{
    size_t case_count = MAX(study->cases.count, 1);
    const struct node *const *cases = study->cases.items;
    GArray *overrides = overrides_of(study->cases.count ? cases[variant % case_count] : nullptr);
    size_t rest = variant / case_count, first_axis = overrides->len;
    for (guint i = study->axes->len; i-- > 0;) {
        const struct override *axis = &g_array_index(study->axes, struct override, i);
        struct override chosen = {g_strdup(axis->key),
                                  axis->value->items[rest % axis->value->count]};
        g_array_insert_val(overrides, (guint)first_axis, chosen);
        rest /= axis->value->count;
    }
    return overrides;
}

bool study_campaign_load(struct study_campaign *loaded, const struct study *study, size_t variant,
                         int64_t seed, struct error *error)
{
    size_t size = 0;
    const char *text = document_bytes(study->base, &size);
    struct document *document =
        document_parse(study->campaign_path, document_folder(study->base), text, size, error);
    *loaded = (struct study_campaign){document, nullptr};
    g_autoptr(GArray) common = overrides_of(study->set);
    g_autoptr(GArray) varied = variant_overrides(study, variant);
    g_autofree char *seeding = g_strdup_printf("seed=%lld", (long long)seed);
    if (document && overrides_apply(document, common, error) &&
        overrides_apply(document, varied, error) && document_set(document, seeding, error))
        loaded->campaign = campaign_load(document, error);
    return loaded->campaign != nullptr;
}

void study_campaign_clear(struct study_campaign *loaded)
{
    campaign_free(loaded->campaign);
    document_free(loaded->document);
}

static bool check_map(const struct node *node, const char *example, struct error *error)
{
    if (node && node->kind != NODE_MAP && node->kind != NODE_EMPTY)
        return node_error(node, error, "dotted keys of the campaign belong here, such as %s",
                          example);
    const struct node *seed = node ? node_find(node, "seed") : nullptr;
    return !seed || node_error(seed, error, "a study's seeds come from 'seeds' and 'first_seed'");
}

static bool count_variants(struct study *study, struct error *error)
{
    size_t count = MAX(study->cases.count, 1);
    for (guint i = 0; i < study->axes->len; i++) {
        const struct override *axis = &g_array_index(study->axes, struct override, i);
        if (axis->value->kind != NODE_LIST || axis->value->count == 0)
            return node_error(axis->value, error, "%s needs a list of values, such as [1, 2]",
                              axis->key);
        count *= axis->value->count;
        if (count > MOST_VARIANTS)
            return node_error(axis->value, error, "a study may have at most %d variants",
                              MOST_VARIANTS);
    }
    study->plan.variant_count = count;
    study->plan.variants = g_new0(struct study_variant, count);
    return count * (size_t)study->seeds <= MOST_RUNS ||
           node_error(node_find(document_root(study->document), "seeds"), error,
                      "a study may have at most %d runs", MOST_RUNS);
}

static void append_value(GString *text, const struct node *node)
{
    if (node->kind == NODE_SCALAR || node->kind == NODE_EMPTY) {
        g_string_append(text, node->kind == NODE_SCALAR ? node->text : "null");
        return;
    }
    g_string_append_c(text, node->kind == NODE_MAP ? '{' : '[');
    for (size_t i = 0; i < node->count; i++) {
        g_string_append(text, i ? ", " : "");
        if (node->kind == NODE_MAP)
            g_string_append_printf(text, "%s: ", node->keys[i]->text);
        append_value(text, node->items[i]);
    }
    g_string_append_c(text, node->kind == NODE_MAP ? '}' : ']');
}

static void describe_variant(struct study *study, size_t index, const struct campaign *campaign)
{
    g_autoptr(GArray) overrides = variant_overrides(study, index);
    g_autoptr(GString) label = g_string_new(overrides->len ? "" : "as written");
    json_t *settings = json_object();
    for (guint i = 0; i < overrides->len; i++) {
        const struct override *override = &g_array_index(overrides, struct override, i);
        g_string_append_printf(label, "%s%s=", i ? " " : "", override->key);
        append_value(label, override->value);
        json_object_set_new(settings, override->key, node_to_json(override->value));
    }
    const struct record_identity *identity = &campaign->identity;
    study->plan.variants[index] = (struct study_variant){
        .label = g_string_chunk_insert(study->plan.strings, label->str),
        .settings = settings,
        .budget_s = identity->budget_s,
        .maximize = identity->maximize,
        .fitness = identity->fitness,
        .unit = identity->unit,
    };
    study->plan.rig = identity->rig;
    study->plan.simulated &= plan_makes_children(campaign) || campaign->rig.simulated;
    json_array_append(json_object_get(study->plan.config, "variants"), identity->config);
}

static bool plan_variants(struct study *study, struct error *error)
{
    study->plan.name = study->name;
    study->plan.seeds = study->seeds;
    study->plan.simulated = true;
    study->plan.config = json_pack("{s:i, s:i, s:[]}", "first_seed", study->first_seed, "validate",
                                   study->validate, "variants");
    bool planned = count_variants(study, error);
    for (size_t i = 0; planned && i < study->plan.variant_count; i++) {
        struct study_campaign loaded;
        planned = study_campaign_load(&loaded, study, i, study->first_seed, error);
        if (planned)
            describe_variant(study, i, loaded.campaign);
        study_campaign_clear(&loaded);
    }
    return planned;
}

static bool read_study(struct study *study, struct error *error)
{
    const struct node *root = document_root(study->document);
    if (!settings_read(study, study_settings, root, error) ||
        !check_map(study->set, "{budget: 5h}", error) ||
        !check_map(study->vary, "{search.xi: [0, 1]}", error))
        return false;
    for (size_t i = 0; i < study->cases.count; i++)
        if (!check_map(((const struct node *const *)study->cases.items)[i], "{budget: 5h}", error))
            return false;
    if (!g_file_test(study->campaign_path, G_FILE_TEST_IS_REGULAR))
        return node_error(node_find(root, "campaign"), error,
                          "there is no campaign file %s; a path is relative to the study's file",
                          study->campaign_path);
    study->axes = overrides_of(study->vary);
    study->base = document_load(study->campaign_path, error);
    return study->base && plan_variants(study, error);
}

struct study *study_load(struct document *document, struct error *error)
{
    struct study *study = g_new0(struct study, 1);
    study->document = document;
    study->plan.strings = g_string_chunk_new(4096);
    if (!read_study(study, error))
        g_clear_pointer(&study, study_free);
    return study;
}

void study_free(struct study *study)
{
    if (!study)
        return;
    for (size_t i = 0; i < study->plan.variant_count; i++)
        json_decref(study->plan.variants[i].settings);
    g_free(study->plan.variants);
    json_decref(study->plan.config);
    g_string_chunk_free(study->plan.strings);
    g_clear_pointer(&study->axes, g_array_unref);
    document_free(study->base);
    g_free(study);
}

size_t study_variant_count(const struct study *study)
{
    return study->plan.variant_count;
}

int study_seed_count(const struct study *study)
{
    return study->seeds;
}
