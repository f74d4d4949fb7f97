// Which kind of record a folder holds. It never holds two.
#ifndef MOTHERLAB_RECORD_KIND_H
#define MOTHERLAB_RECORD_KIND_H

#include "motherlab/base/error.h"

enum record_kind { KIND_NONE, KIND_CAMPAIGN, KIND_STUDY, KIND_EVOLUTION };

// A record that cannot be read counts too.
enum record_kind record_kind_in(const char *folder);
// Such as "a study".
const char *record_kind_name(enum record_kind kind);

// Fails with an ERROR_INPUT if the folder holds a record of another kind.
bool record_kind_may_write(const char *folder, enum record_kind kind, struct error *error);

#endif
