#include "motherlab/lab/settings.h"

#include <glib.h>
#include <string.h>

#include "layout.h"
#include "stations.h"

#define DURATION(owner, key, member, usual, least, most)                                           \
    SETTING(owner, key, member, SETTING_NUMBER), .unit = "s", .fallback = (usual), .low = (least), \
        .high = (most)
#define SECTION(key, member, table)                                                                \
    SETTING(struct lab_settings, key, member, SETTING_SECTION), .settings = (table)

// The arena's floor and the arm's table are one surface, measured twice.
static constexpr double TABLE_TOLERANCE = 0.002;
static constexpr double NOZZLE_CLEARANCE = 0.006;

static const struct setting glue_settings[] = {
    {DURATION(struct glue_settings, "warm_up", warm_up_s, "3min", 0, 2400),
     .help = "The least time for which the glue is heated before a build."},
    {DURATION(struct glue_settings, "warm_up_limit", warm_up_limit_s, "15min", 10, 2400),
     .help = "If the glue is not at temperature by then, the heater is taken to be faulty."},
    {DURATION(struct glue_settings, "purge", purge_s, "1s", 0.2, 10),
     .help = "How long old glue is let out over the cup before each build."},
    {SETTING(struct glue_settings, "bead_speed", bead_speed, SETTING_NUMBER), .unit = "m/s",
     .fallback = "25mm/s", .low = 0.005, .high = 0.2,
     .help = "The nozzle's speed along a bead, which is at most 44 mm long."},
    {DURATION(struct glue_settings, "bond", bond_s, "10min", 1, 3600),
     .help = "How long a joint is held still."},
    {DURATION(struct glue_settings, "lift_test", lift_test_s, "10s", 0, 600),
     .help = "How long a new child hangs by its rear cube just above the pedestal."},
    {SETTING(struct glue_settings, "tolerance", tolerance, SETTING_NUMBER), .unit = "m",
     .fallback = "1.5mm", .low = 0.0003, .high = 0.01,
     .help = "A child whose rear cube is measured farther than this from its design is rejected."},
    {SETTING(struct glue_settings, "angle_tolerance", tolerance_rad, SETTING_NUMBER), .unit = "rad",
     .fallback = "1.5deg", .low = 0.005, .high = 0.2,
     .help = "The same for the angle of its joint."},
    {},
};

static const struct setting handling_settings[] = {
    {SETTING(struct handling_settings, "approach_speed", approach_speed, SETTING_NUMBER),
     .unit = "m/s", .fallback = "50mm/s", .low = 0.005, .high = 0.25,
     .help = "The tool's speed in the last and first 45 mm at a station."},
    {DURATION(struct handling_settings, "settle", settle_s, "500ms", 0.1, 30),
     .help = "How long a child is left to come to rest before it is measured."},
    {DURATION(struct handling_settings, "rest", rest_s, "0s", 0, 3600),
     .help = "A further pause before each trial, for servos that run hot."},
    {},
};

static const struct setting recovery_settings[] = {
    {SETTING(struct recovery_settings, "attempts", attempts, SETTING_INT), .fallback = "4",
     .low = 1, .high = 20, .help = "How often one grasp or one look is tried."},
    {SETTING(struct recovery_settings, "bad_builds", bad_builds, SETTING_INT), .fallback = "3",
     .low = 1, .high = 100, .help = "After this many rejected children in a row, building stops."},
    {DURATION(struct recovery_settings, "cube_patience", cube_patience_s, "5min", 10, 86400),
     .help = "A cube that cannot be reached for this long is taken out of service."},
    {DURATION(struct recovery_settings, "sight_patience", sight_patience_s, "20min", 10, 86400),
     .help = "If working cameras do not find the child for this long, a person is asked."},
    {},
};

static const struct setting safeguard_settings[] = {
    {SETTING(struct safeguards, "thermal_cutout", thermal_cutout, SETTING_BOOL),
     .fallback = "false", .help = "The glue tank has a cutout that needs no software."},
    {SETTING(struct safeguards, "smoke_interlock", smoke_interlock, SETTING_BOOL),
     .fallback = "false", .help = "A smoke detector cuts the heater's supply."},
    {SETTING(struct safeguards, "guarded_entry", guarded_entry, SETTING_BOOL), .fallback = "false",
     .help = "Entering the cell stops the arm through its safety inputs."},
    {SETTING(struct safeguards, "approved", approved, SETTING_BOOL), .fallback = "false",
     .help = "Whoever answers for the room allows hot glue and batteries there unattended."},
    {},
};

const struct setting lab_settings_table[] = {
    {SETTING(struct lab_settings, "name", name, SETTING_TEXT), .fallback = "lab",
     .help = "What the room is called in records."},
    {SETTING(struct lab_settings, "database", database, SETTING_PATH), .optional = true,
     .help = "The stock database; by default the lab file's name with .db added."},
    {SETTING(struct lab_settings, "stations", stations, SETTING_PATH), .optional = true,
     .help = "Where `setup arm` keeps the stations it was taught; `cell` overrides them."},
    {SECTION("arm", arm, arm_settings_table), .help = "The arm, its tool and its pins."},
    {SECTION("cubes", cubes, cubes_settings), .help = "The cubes, in the order of their slots."},
    {SECTION("cameras", cameras, cameras_settings), .help = "The cameras over the arena."},
    {SECTION("cell", cell, cell_settings), .help = "Where things stand, in the arm's base frame."},
    {SECTION("glue", glue, glue_settings), .help = "How joints are made and judged."},
    {SECTION("handling", handling, handling_settings), .help = "The pace of the work."},
    {SECTION("recovery", recovery, recovery_settings), .help = "The bounds of each remedy."},
    {SECTION("safeguards", safeguards, safeguard_settings),
     .help = "Hardware that software cannot replace; no glue is heated until all are true."},
    {SETTING(struct lab_settings, "twin", twin, SETTING_NODE), .optional = true,
     .help = "Makes this a simulated lab."},
    {},
};

// Within a rack the arm's own checks are lifted.
static bool check_nozzle(const struct cell *cell, const struct node *root, struct error *error)
{
    if (-cell->nozzle.tip.z < PLATE_REACH + NOZZLE_CLEARANCE)
        return node_error(node_to_blame(root, "cell.nozzle"), error,
                          "the nozzle would touch the cubes beside the jaws; its tip's z must be "
                          "%.0f mm or less",
                          -(PLATE_REACH + NOZZLE_CLEARANCE) * 1000);
    const double least_pitch = CUBE_SIDE / 2 + cell->nozzle.tip.x + NOZZLE_CLEARANCE;
    if (cell->shelf.pitch < least_pitch)
        return node_error(node_to_blame(root, "cell.shelf"), error,
                          "the nozzle would touch a fallen child in the next shelf slot; the pitch "
                          "must be at least %.0f mm",
                          least_pitch * 1000);
    return true;
}

static bool check_room(const struct lab_settings *settings, const struct node *root,
                       struct error *error)
{
    const struct cell *cell = &settings->cell;
    const int cubes = (int)cubes_settings_count(&settings->cubes);
    if (cubes < CHILD_CUBES)
        return node_error(node_to_blame(root, "cubes"), error, "a lab needs at least two cubes");
    if (cubes > rack_slots(&cell->tray))
        return node_error(node_to_blame(root, "cubes"), error,
                          "%d cubes do not fit the %d slots of cell.tray", cubes,
                          rack_slots(&cell->tray));
    if (cubes / CHILD_CUBES > rack_slots(&cell->shelf))
        return node_error(node_to_blame(root, "cubes"), error,
                          "%d cubes make %d children, and cell.shelf has only %d slots", cubes,
                          cubes / CHILD_CUBES, rack_slots(&cell->shelf));
    if (fabs(cell->arena.origin.position.z - settings->arm.table_height) > TABLE_TOLERANCE)
        return node_error(node_to_blame(root, "arm.table_height"), error,
                          "the arena's floor is at %.1f mm, so arm.table_height must be too",
                          cell->arena.origin.position.z * 1000);
    if (settings->glue.warm_up_s > settings->glue.warm_up_limit_s)
        return node_error(node_to_blame(root, "glue"), error,
                          "glue.warm_up must not be longer than glue.warm_up_limit");
    struct error refusal;
    return layout_check(settings, &refusal) ||
           node_error(node_to_blame(root, "cell"), error, "the arm cannot work in this cell: %s",
                      refusal.text);
}

static const char *default_database(struct document *document)
{
    g_autofree char *name = g_path_get_basename(document_root(document)->source);
    g_autofree char *path = g_strdup_printf("%s/%s.db", document_folder(document), name);
    return memcpy(document_alloc(document, strlen(path) + 1, 1), path, strlen(path));
}

bool lab_settings_read(struct lab_settings *settings, struct document *document,
                       struct error *error)
{
    const struct node *root = document_root(document);
    if (!settings_read(settings, lab_settings_table, root, error))
        return false;
    if (settings->stations && !(stations_apply(document, settings->stations, error) &&
                                settings_read(settings, lab_settings_table, root, error)))
        return false;
    if (!settings->database)
        settings->database = default_database(document);
    if (!node_find(root, "arm.table_height"))
        settings->arm.table_height = settings->cell.arena.origin.position.z;
    if (!arm_settings_check(&settings->arm, node_to_blame(root, "arm"), error) ||
        !cubes_settings_check(&settings->cubes, node_to_blame(root, "cubes"), error) ||
        !cameras_config_check(&settings->cameras, node_to_blame(root, "cameras"), error))
        return false;
    layout_inform_arm(settings, document);
    return check_nozzle(&settings->cell, root, error) && check_room(settings, root, error);
}
