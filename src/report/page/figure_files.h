// The folder of a report's figures, which also holds whatever its user has put or changed there.
#ifndef MOTHERLAB_REPORT_PAGE_FIGURE_FILES_H
#define MOTHERLAB_REPORT_PAGE_FIGURE_FILES_H

#include "motherlab/base/error.h"

// Moves every file from `drawn` into `figures`, in place of those of the last report. Of these, an
// edited one is renamed and not overwritten, and a figure with an edited file is never removed.
bool figure_files_replace(const char *figures, const char *drawn, struct error *error);

#endif
