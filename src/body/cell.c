#include "motherlab/body/cell.h"

#define LENGTH(owner, key, member, usual, most)                                                    \
    SETTING(owner, key, member, SETTING_NUMBER), .unit = "m", .fallback = (usual), .low = 0.001,   \
        .high = (most)
#define STATION(owner, key, member, usual)                                                         \
    SETTING(owner, key, member, SETTING_SECTION), .settings = station_settings, .fallback = (usual)

static const struct setting station_settings[] = {
    {SETTING(struct station, "position", position, SETTING_VECTOR), .count = 3, .unit = "m",
     .low = -2, .high = 2, .help = "x, y and z in the arm's base frame."},
    {SETTING(struct station, "yaw", yaw, SETTING_NUMBER), .unit = "rad", .fallback = "0",
     .low = -2 * M_PI, .high = 2 * M_PI,
     .help = "The turn of its x axis from the base's, anticlockwise from above."},
    {},
};

static const struct setting gripper_settings[] = {
    {LENGTH(struct gripper, "opening", opening, "75mm", 0.2),
     .help = "The gap between the open jaws."},
    {LENGTH(struct gripper, "finger_width", finger_width, "20mm", 0.05),
     .help = "A finger's size along the tool's x axis."},
    {LENGTH(struct gripper, "finger_thickness", finger_thickness, "8mm", 0.03),
     .help = "A finger's size in the direction in which it closes."},
    {LENGTH(struct gripper, "finger_reach", finger_reach, "10mm", 0.025),
     .help = "How far the fingertips reach beyond the TCP."},
    {LENGTH(struct gripper, "palm_clearance", palm_clearance, "50mm", 0.2),
     .help = "From the TCP back to the gripper's body."},
    {LENGTH(struct gripper, "palm_width", palm_width, "60mm", 0.3),
     .help = "The body's size along the tool's x axis."},
    {LENGTH(struct gripper, "palm_length", palm_length, "110mm", 0.3),
     .help = "The body's size in the direction in which the jaws close."},
    {},
};

static const struct setting nozzle_settings[] = {
    {SETTING(struct nozzle, "tip", tip, SETTING_VECTOR), .count = 3, .unit = "m",
     .fallback = "[100mm, 0mm, -45mm]", .low = -0.3, .high = 0.3,
     .help = "The nozzle's tip in the tool frame."},
    {SETTING(struct nozzle, "tilt", tilt, SETTING_NUMBER), .unit = "rad", .fallback = "45deg",
     .low = 0, .high = M_PI / 2, .help = "How far the tool is tilted to lay a bead."},
    {LENGTH(struct nozzle, "gap", gap, "2mm", 0.01),
     .help = "From the tip to the face that gets the bead."},
    {},
};

static const struct setting tray_settings[] = {
    {STATION(struct rack, "first", first, "{position: [-350mm, 360mm, 0mm]}"),
     .help = "The middle of the first slot's floor; a cube's plate faces its +y."},
    {SETTING(struct rack, "columns", columns, SETTING_INT), .fallback = "6", .low = 1, .high = 20,
     .help = "Slots along the first slot's x axis."},
    {SETTING(struct rack, "rows", rows, SETTING_INT), .fallback = "4", .low = 1, .high = 20,
     .help = "Slots along the first slot's y axis."},
    {SETTING(struct rack, "pitch", pitch, SETTING_NUMBER), .unit = "m", .fallback = "100mm",
     .low = 0.085, .high = 0.5, .help = "From one slot to the next, leaving room for a finger."},
    {},
};

static const struct setting shelf_settings[] = {
    {STATION(struct rack, "first", first, "{position: [-350mm, -660mm, 0mm]}"),
     .help = "The middle of the first slot's floor; a child faces its +x."},
    {SETTING(struct rack, "columns", columns, SETTING_INT), .fallback = "4", .low = 1, .high = 20,
     .help = "Slots along the first slot's x axis."},
    {SETTING(struct rack, "rows", rows, SETTING_INT), .fallback = "3", .low = 1, .high = 20,
     .help = "Slots along the first slot's y axis."},
    {SETTING(struct rack, "pitch", pitch, SETTING_NUMBER), .unit = "m", .fallback = "150mm",
     .low = 0.14, .high = 0.5, .help = "From one slot to the next."},
    {},
};

static const struct setting glue_station_settings[] = {
    {STATION(struct glue_station, "station", station, "{position: [420mm, -430mm, 10mm]}"),
     .help = "The middle of the pedestal's top, with x towards the stop."},
    {LENGTH(struct glue_station, "pedestal_width", pedestal_width, "50mm", 0.058),
     .help = "The side of the square pedestal, and the width of the stop."},
    {LENGTH(struct glue_station, "stop_height", stop_height, "40mm", 0.06),
     .help = "How far the stop rises above the pedestal."},
    {LENGTH(struct glue_station, "stop_thickness", stop_thickness, "20mm", 0.1),
     .help = "The stop's size along x."},
    {},
};

static const struct setting regrasp_settings[] = {
    {STATION(struct regrasp_stand, "station", station,
             "{position: [330mm, 500mm, 100mm], yaw: 155deg}"),
     .help = "The middle of the stand's top, with x the way the level tool points."},
    {LENGTH(struct regrasp_stand, "width", width, "50mm", 0.058),
     .help = "The side of the square stand."},
    {},
};

static const struct setting arena_settings[] = {
    {STATION(struct arena, "origin", origin, "{position: [520mm, 0mm, 0mm], yaw: 90deg}"),
     .help = "Where each trial starts, with x ahead of the child."},
    {LENGTH(struct arena, "half_size", half_size, "200mm", 1),
     .help = "A child that ends farther than this from the origin, along x or y, has left."},
    {},
};

const struct setting cell_settings[] = {
    {SETTING(struct cell, "travel_height", travel_height, SETTING_NUMBER), .unit = "m",
     .fallback = "250mm", .low = 0.15, .high = 0.6,
     .help = "How far above the table the TCP travels between stations."},
    {STATION(struct cell, "park", park, "{position: [180mm, 330mm, 280mm], yaw: 90deg}"),
     .help = "Where the TCP waits, out of the cameras' way."},
    {SETTING(struct cell, "gripper", gripper, SETTING_SECTION), .settings = gripper_settings,
     .help = "The parallel gripper."},
    {SETTING(struct cell, "nozzle", nozzle, SETTING_SECTION), .settings = nozzle_settings,
     .help = "The glue nozzle on the tool."},
    {SETTING(struct cell, "tray", tray, SETTING_SECTION), .settings = tray_settings,
     .help = "The slots of loose cubes."},
    {SETTING(struct cell, "shelf", shelf, SETTING_SECTION), .settings = shelf_settings,
     .help = "The slots of children."},
    {SETTING(struct cell, "glue", glue, SETTING_SECTION), .settings = glue_station_settings,
     .help = "The pedestal and stop where cubes are joined."},
    {STATION(struct cell, "purge", purge, "{position: [420mm, -550mm, 40mm]}"),
     .help = "The middle of the purge cup's rim, with x the way the nozzle points."},
    {SETTING(struct cell, "regrasp", regrasp, SETTING_SECTION), .settings = regrasp_settings,
     .help = "The stand on which a cube is turned plate down."},
    {SETTING(struct cell, "arena", arena, SETTING_SECTION), .settings = arena_settings,
     .help = "Where children walk."},
    {},
};

struct transform station_pose(struct station station)
{
    return transform_from_yaw(station.position, station.yaw);
}

int rack_slots(const struct rack *rack)
{
    return rack->columns * rack->rows;
}

struct transform rack_slot_pose(const struct rack *rack, int slot)
{
    const int column = slot % rack->columns;
    const int row = slot / rack->columns;
    return transform_compose(station_pose(rack->first),
                             transform_translation(column * rack->pitch, row * rack->pitch, 0));
}

struct transform cell_cube_in_tray(const struct cell *cell, int slot)
{
    return transform_compose(rack_slot_pose(&cell->tray, slot),
                             transform_from_yaw((struct vec3){0, 0, CUBE_SIDE / 2}, M_PI / 2));
}

// A box on the table, `ahead` of a station, whose top is `rise` above the station.
static struct cell_box post(const char *name, const struct cell *cell, struct station station,
                            double ahead, double rise, double length, double width)
{
    const double height = station.position.z + rise - cell->arena.origin.position.z;
    const struct transform centre = transform_translation(ahead, 0, rise - height / 2);
    return (struct cell_box){
        name,
        {transform_compose(station_pose(station), centre), {length / 2, width / 2, height / 2}}};
}

void cell_fixtures(struct cell_box fixtures[CELL_FIXTURES], const struct cell *cell)
{
    const struct glue_station *glue = &cell->glue;
    const struct regrasp_stand *stand = &cell->regrasp;
    fixtures[0] =
        post("the pedestal", cell, glue->station, 0, 0, glue->pedestal_width, glue->pedestal_width);
    fixtures[1] = post("the stop", cell, glue->station, (CUBE_SIDE + glue->stop_thickness) / 2,
                       glue->stop_height, glue->stop_thickness, glue->pedestal_width);
    fixtures[2] = post("the regrasp stand", cell, stand->station, 0, 0, stand->width, stand->width);
}

void cell_tool_parts(struct cell_box parts[CELL_TOOL_PARTS], const struct cell *cell, double width,
                     double tool_length)
{
    const struct gripper *gripper = &cell->gripper;
    const double finger_y = (width + gripper->finger_thickness) / 2;
    const double finger_z = (gripper->finger_reach - gripper->palm_clearance) / 2;
    const struct vec3 finger = {gripper->finger_width / 2, gripper->finger_thickness / 2,
                                (gripper->finger_reach + gripper->palm_clearance) / 2};
    parts[0] =
        (struct cell_box){"a finger", {transform_translation(0, finger_y, finger_z), finger}};
    parts[1] =
        (struct cell_box){"a finger", {transform_translation(0, -finger_y, finger_z), finger}};
    parts[2] = (struct cell_box){
        "the gripper",
        {transform_translation(0, 0, -(tool_length + gripper->palm_clearance) / 2),
         {gripper->palm_width / 2, gripper->palm_length / 2,
          (tool_length - gripper->palm_clearance) / 2}}};
}
