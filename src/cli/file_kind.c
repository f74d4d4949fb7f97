#include "file_kind.h"

#include <glib.h>

#include "motherlab/campaign/study.h"
#include "motherlab/evolve/experiment.h"
#include "motherlab/lab/settings.h"

static const struct {
    const struct setting *settings;
    const char *name, *use;
} kinds[] = {
    [FILE_CAMPAIGN] = {campaign_settings, "a campaign",
                       "give it to 'motherlab run' or 'motherlab submit'"},
    [FILE_STUDY] = {study_settings, "a study", "give it to 'motherlab study'"},
    [FILE_EXPERIMENT] = {experiment_settings, "an evolution experiment",
                         "give it to 'motherlab evolve'"},
    [FILE_LAB] = {lab_settings_table, "a lab file", "name it in a campaign's rig.file"},
};

static int count_known_keys(const struct document *document, enum file_kind kind)
{
    int known = 0;
    for (const struct setting *setting = kinds[kind].settings; setting->name; setting++)
        known += node_find(document_root(document), setting->name) != nullptr;
    return known;
}

enum file_kind file_kind_of(const struct document *document, enum file_kind likely)
{
    for (unsigned kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        if (count_known_keys(document, kind) > count_known_keys(document, likely))
            likely = kind;
    return likely;
}

struct document *file_kind_load(enum file_kind wanted, const struct arguments *arguments,
                                const char *path, struct error *error)
{
    struct document *document = arguments_document(arguments, path, error);
    const enum file_kind found = document ? file_kind_of(document, wanted) : wanted;
    if (found == wanted)
        return document;
    node_error(document_root(document), error, "'%s' needs %s, but this is %s; %s",
               arguments->command->name, kinds[wanted].name, kinds[found].name, kinds[found].use);
    document_free(document);
    return nullptr;
}
