#include "console.h"
#include "motherlab/arm/arm.h"
#include "room.h"
#include "stations.h"

#define MOST_TILT radians(3)
// A rack's far slot must be this near to where its pitch puts it.
static constexpr double PITCH_TOLERANCE = 0.003;

enum gauge {
    BY_CUBE,   // the jaws hold a cube that stands on the station
    BY_NOZZLE, // the nozzle's tip is at the station
    BY_TCP,
};

struct lesson {
    const char *key; // under `cell`
    enum gauge gauge;
    const char *instruction;
    const struct rack *rack; // whose direction is then taken from the end of its first row
};

struct classroom {
    struct console console;
    struct loop *loop;
    struct arm *arm;
    const struct cell *cell;
    const struct node *file;
};

static struct station station_under(const struct classroom *room, enum gauge gauge,
                                    struct transform tool)
{
    struct station station = {tool.t, transform_yaw(tool)};
    if (gauge == BY_CUBE)
        station.position.z -= CUBE_SIDE / 2;
    if (gauge == BY_NOZZLE)
        station.position = transform_point(tool, room->cell->nozzle.tip);
    return station;
}

// Old controllers report it only while the program runs, and no arm can be guided while it does.
static bool read_true_pose(struct arm_state *state, struct arm *arm, struct error *error)
{
    if (!arm_read(state, arm, error))
        return false;
    if (!state->nominal)
        return true;
    const bool read = arm_start(arm, error) && arm_read(state, arm, error);
    arm_rest(arm);
    return read;
}

// Asks until the arm stands as it should. `taught` is false if the person skips it.
static bool read_station(struct station *station, bool *taught, const struct classroom *room,
                         enum gauge gauge, const char *instruction, struct error *error)
{
    for (;;) {
        g_autofree char *answer = console_ask(room->console, room->loop, error,
                                              "%s, then press Enter (s skips):", instruction);
        struct arm_state state;
        *taught = answer && answer[0] != 's';
        if (!*taught)
            return answer != nullptr;
        if (answer[0] != '\0') // "no" or "quit" must not teach wherever the arm happens to be
            continue;
        if (!read_true_pose(&state, room->arm, error))
            return false;
        const double tilt = acos(CLAMP(-transform_axis(state.base_from_tool, 2).z, -1, 1));
        *station = station_under(room, gauge, state.base_from_tool);
        if (state.moving)
            fprintf(room->console.out, "The arm is still moving.\n");
        else if (gauge == BY_CUBE && tilt > MOST_TILT)
            fprintf(room->console.out, "The tool leans by %.1f deg; it must point straight down.\n",
                    degrees(tilt));
        else
            return true;
    }
}

// A wrist set by eye is a degree out, which is a centimetre at the far end of a rack.
static bool aim_rack(struct station *first, const struct classroom *room, const struct rack *rack,
                     struct error *error)
{
    const double length = (rack->columns - 1) * rack->pitch;
    g_autofree char *instruction =
        g_strdup_printf("Stand it in slot %d, the last of that row", rack->columns);
    for (;;) {
        struct station last;
        bool taught;
        if (!read_station(&last, &taught, room, BY_CUBE, instruction, error))
            return false;
        if (!taught)
            return true;
        const struct vec3 row = vec3_sub(last.position, first->position);
        if (fabs(vec3_norm(row) - length) <= PITCH_TOLERANCE) {
            first->yaw = atan2(row.y, row.x);
            return true;
        }
        fprintf(room->console.out, "That is %.1f mm from the first slot; the lab file says %.1f.\n",
                vec3_norm(row) * MM_PER_M, length * MM_PER_M);
    }
}

// What was taught for such a station would be kept, and never used.
static bool is_fixed_by_file(const struct classroom *room, const struct lesson *lesson)
{
    g_autofree char *key = g_strconcat("cell.", lesson->key, nullptr);
    if (!node_find(room->file, key))
        return false;
    fprintf(room->console.out, "The lab file sets %s; take that out to teach it.\n", key);
    return true;
}

static bool give_lessons(const struct classroom *room, const char *path, struct error *error)
{
    const struct lesson lessons[] = {
        {"arena.origin", BY_CUBE, "Stand the cube on the arena's origin, with the nozzle ahead"},
        {"tray.first", BY_CUBE, "Stand it in tray slot 1, with the nozzle along the row",
         &room->cell->tray},
        {"shelf.first", BY_CUBE, "Stand it in shelf slot 1, with the nozzle along the row",
         &room->cell->shelf},
        {"glue.station", BY_CUBE,
         "Stand it on the pedestal against the stop, nozzle over the stop"},
        {"regrasp.station", BY_CUBE,
         "Stand it on the regrasp stand, nozzle anticlockwise round the base"},
        {"purge", BY_NOZZLE,
         "Tilt the tool and hold the nozzle's tip in the middle of the cup's rim"},
        {"park", BY_TCP, "Guide the tool to where it hides the arena from no camera"},
    };
    fprintf(
        room->console.out,
        "Close the jaws on a cube from the pendant: across its two plain faces, with the TCP at "
        "its centre and its plate away from the nozzle. Guide the arm by hand.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(lessons); i++) {
        const struct lesson *lesson = &lessons[i];
        struct station station;
        bool taught;
        if (is_fixed_by_file(room, lesson))
            continue;
        if (!read_station(&station, &taught, room, lesson->gauge, lesson->instruction, error))
            return false;
        if (!taught)
            continue;
        if (lesson->rack && lesson->rack->columns > 1 &&
            !aim_rack(&station, room, lesson->rack, error))
            return false;
        if (!stations_save(path, lesson->key, station, error))
            return false;
        fprintf(room->console.out, "%s is at (%.1f, %.1f, %.1f) mm, turned by %.1f deg.\n",
                lesson->key, station.position.x * MM_PER_M, station.position.y * MM_PER_M,
                station.position.z * MM_PER_M, degrees(station.yaw));
    }
    fprintf(room->console.out, "Put the cube back in its slot, and guide the tool well clear.\n");
    return true;
}

bool lab_teach(struct document *lab, struct console console, const struct log *log,
               struct error *error)
{
    const struct node *root = document_root(lab);
    struct lab_settings settings;
    if (!settings_read(&settings, lab_settings_table, root, error))
        return false;
    if (!settings.stations)
        return node_error(root, error, "add `stations: stations.yaml` to keep what is taught");
    struct loop *loop = loop_new((struct loop_clock){});
    const struct classroom room = {console, loop, arm_new(loop, &settings.arm, log), &settings.cell,
                                   root};
    struct arm_state state;
    const bool taught =
        arm_read(&state, room.arm, error) && give_lessons(&room, settings.stations, error);
    arm_free(room.arm);
    loop_free(loop);
    return taught;
}
