#include "motherlab/report/report.h"

#include "motherlab/record/kind.h"
#include "parts.h"

static bool (*const reporters[])(struct page *page, const char *const *folders, size_t count,
                                 struct error *error) = {
    [KIND_CAMPAIGN] = report_campaigns,
    [KIND_STUDY] = report_studies,
    [KIND_EVOLUTION] = report_evolutions,
};

static bool find_common_kind(enum record_kind *common, const char *const *folders, size_t count,
                             struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const enum record_kind kind = record_kind_in(folders[i]);
        if (kind == KIND_NONE)
            return error_set(
                error, ERROR_INPUT,
                "%s holds no record; name a folder that was the --out of run, study or evolve",
                folders[i]);
        if (i > 0 && kind != *common)
            return error_set(error, ERROR_INPUT,
                             "%s holds %s and %s holds %s; compare records of one kind", folders[0],
                             record_kind_name(*common), folders[i], record_kind_name(kind));
        *common = kind;
    }
    return true;
}

bool report_write(const char *const *folders, size_t count, const char *out, struct error *error)
{
    if (count < 1 || count > REPORT_MAX_FOLDERS)
        return error_set(error, ERROR_INPUT,
                         "a report takes 1 to %d folders; to compare more campaigns, run a study",
                         REPORT_MAX_FOLDERS);
    enum record_kind kind = KIND_CAMPAIGN;
    if (!find_common_kind(&kind, folders, count, error))
        return false;
    struct page *page = page_new();
    bool ok = reporters[kind](page, folders, count, error) && page_write(page, out, error);
    page_free(page);
    return ok;
}
