#include "motherlab/record/kind.h"

#include "motherlab/record/campaign.h"
#include "motherlab/record/evolution.h"
#include "motherlab/record/study.h"

enum record_kind record_kind_in(const char *folder)
{
    if (evolution_exists(folder))
        return KIND_EVOLUTION;
    if (study_record_exists(folder))
        return KIND_STUDY;
    return record_exists(folder) ? KIND_CAMPAIGN : KIND_NONE;
}

const char *record_kind_name(enum record_kind kind)
{
    static const char *const names[] = {[KIND_NONE] = "no record",
                                        [KIND_CAMPAIGN] = "a campaign",
                                        [KIND_STUDY] = "a study",
                                        [KIND_EVOLUTION] = "an evolution experiment"};
    return names[kind];
}

bool record_kind_may_write(const char *folder, enum record_kind kind, struct error *error)
{
    const enum record_kind held = record_kind_in(folder);
    return held == KIND_NONE || held == kind ||
           error_set(error, ERROR_INPUT, "%s holds %s; choose another --out", folder,
                     record_kind_name(held));
}
