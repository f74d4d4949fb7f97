#include "motherlab/report/report.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

#include "command.h"

static bool report(const struct arguments *arguments, struct error *error)
{
    const char *out = arguments_text(arguments, "out");
    if (!out)
        out = arguments->operands[0];
    if (!report_write((const char *const *)arguments->operands, arguments->count, out, error))
        return false;
    g_autofree char *page = g_build_filename(out, REPORT_PAGE, nullptr);
    puts(page);
    return true;
}

const struct command report_command = {
    .name = "report",
    .operands = "DIR...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Write report.html and its figures; several folders are compared",
    .options =
        (const struct command_option[]){
            {"out", "DIR", "Where to write them (default: the first DIR)", false},
            {},
        },
    .run = report,
};
