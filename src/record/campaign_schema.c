#include "campaign_schema.h"

#include "motherlab/record/campaign.h"

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "paths are stored as they lie in memory");

const char *const record_state_names[] = {"running", "waiting", "paused", "finished",
                                          "stopped", "failed",  nullptr};
const char *const record_stage_names[] = {"mc", "c", nullptr};
const char *const record_purpose_names[] = {"search", "confirm", "reference", nullptr};
const char *const record_outcome_names[] = {"ok", "design_failure", "rig_fault", "interrupted",
                                            nullptr};
const char *const record_event_names[] = {"info",     "fault", "wait", "request",
                                          "operator", "pause", nullptr};

static const char version_1[] =
    "CREATE TABLE campaign (id TEXT NOT NULL, name TEXT NOT NULL, rig TEXT NOT NULL,"
    " strategy TEXT NOT NULL, mode TEXT NOT NULL, simulated INTEGER, seed INTEGER, budget_s REAL,"
    " alpha REAL, maximize INTEGER, fitness TEXT, unit TEXT, config TEXT);"

    "CREATE TABLE parameter (position INTEGER PRIMARY KEY, name TEXT NOT NULL, unit TEXT,"
    " morphology INTEGER, ordered INTEGER, levels TEXT);"

    "CREATE TABLE session (started TEXT NOT NULL, version TEXT NOT NULL, budget_s REAL,"
    " used_s REAL, rig TEXT);"

    "CREATE TABLE status (state TEXT, reason TEXT, used_s REAL, elapsed_s REAL, builds INTEGER,"
    " trials INTEGER, attempts INTEGER, iterations INTEGER, chores TEXT, updated TEXT,"
    " best_levels TEXT, best_mean REAL, best_low REAL, best_high REAL, best_trials INTEGER,"
    " best_confirmed INTEGER);"

    "CREATE TABLE iteration (number INTEGER PRIMARY KEY, stage TEXT, purpose TEXT,"
    " reason TEXT NOT NULL, levels TEXT, design TEXT, trials INTEGER, fresh INTEGER,"
    " inherited INTEGER, predicted_mean REAL, predicted_sd REAL, log_acquisition REAL, quotes TEXT,"
    " done INTEGER, skipped INTEGER, used_s REAL, best_levels TEXT, best_mean REAL, best_low REAL,"
    " best_high REAL, best_trials INTEGER, best_confirmed INTEGER);"

    "CREATE TABLE build (attempt INTEGER PRIMARY KEY, iteration INTEGER, outcome TEXT,"
    " reused INTEGER, child TEXT, reason TEXT, seconds REAL, used_s REAL, elapsed_s REAL,"
    " details TEXT, at TEXT);"

    "CREATE TABLE trial (number INTEGER PRIMARY KEY, iteration INTEGER, outcome TEXT, fitness REAL,"
    " child TEXT, reason TEXT, seconds REAL, used_s REAL, elapsed_s REAL, start_x_mm REAL,"
    " start_y_mm REAL, start_heading_deg REAL, end_x_mm REAL, end_y_mm REAL, end_heading_deg REAL,"
    " target_x_mm REAL, target_y_mm REAL, front_cube TEXT, rear_cube TEXT, front_volts REAL,"
    " rear_volts REAL, at TEXT, details TEXT, path BLOB);"

    "CREATE TABLE event (kind TEXT, text TEXT NOT NULL, seconds REAL, used_s REAL, elapsed_s REAL,"
    " at TEXT, photo BLOB);"

    "CREATE TABLE slice (row_parameter INTEGER, column_parameter INTEGER, through TEXT, mean TEXT,"
    " sd TEXT);"

    "CREATE TABLE lesson (levels TEXT, batch INTEGER, failed INTEGER, fitness REAL);";

const struct database_schema campaign_schema = {
    .name = "campaign record",
    .id = 0x4d4c4341, // "MLCA"
    .steps = (const char *const[]){version_1, nullptr},
};

char *campaign_schema_path(const char *folder)
{
    return g_build_filename(folder, "campaign.sqlite", nullptr);
}
