#include "mjcf.h"

#include <glib.h>
#include <stdlib.h>

enum { ROWS_PER_CONTACT = 4, STACK_NUMBERS_PER_UNIT = 4000 };

struct writer {
    GString *text;
    const struct agent *agent;
    const struct unit *sorted[AGENT_MAX_UNITS]; // by cell
    bool scenery;
};

int mjcf_segment(const struct agent *agent, int unit)
{
    while (unit != 0 && agent->units[unit].hinge_axis == NO_HINGE)
        unit = agent->units[unit].parent;
    return unit;
}

const char *mjcf_name(char name[MJCF_NAME_SIZE], const struct unit *unit)
{
    g_snprintf(name, MJCF_NAME_SIZE, "%d,%d,%d", unit->cell.x, unit->cell.y, unit->cell.z);
    return name;
}

static int compare_cells(const void *left, const void *right)
{
    struct cell a = (*(const struct unit *const *)left)->cell;
    struct cell b = (*(const struct unit *const *)right)->cell;
    return a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
}

static struct cell offset_from(struct cell origin, struct cell cell)
{
    return (struct cell){cell.x - origin.x, cell.y - origin.y, cell.z - origin.z};
}

static void write_link(const struct writer *writer, struct cell origin, const struct unit *unit)
{
    struct cell from = offset_from(origin, writer->agent->units[unit->parent].cell);
    struct cell to = offset_from(origin, unit->cell);
    g_string_append_printf(writer->text, "<geom class=\"link\" fromto=\"%d %d %d %d %d %d\"/>\n",
                           from.x, from.y, from.z, to.x, to.y, to.z);
}

// The contents of the body that starts at unit `head`. The depth is at most the number of units.
// NOLINTNEXTLINE(misc-no-recursion)
static void write_segment(const struct writer *writer, int head)
{
    const struct agent *agent = writer->agent;
    struct cell origin = agent->units[head].cell;
    for (int i = 0; i < agent->unit_count; i++) {
        const struct unit *unit = writer->sorted[i];
        int index = (int)(unit - agent->units), axis = unit->hinge_axis;
        struct cell at = offset_from(origin, unit->cell);
        char name[MJCF_NAME_SIZE];
        if (mjcf_segment(agent, index) == head)
            g_string_append_printf(writer->text, "<geom name=\"%s\" pos=\"%d %d %d\"/>\n",
                                   mjcf_name(name, unit), at.x, at.y, at.z);
        if (unit->parent == NO_PARENT || mjcf_segment(agent, unit->parent) != head)
            continue;
        if (writer->scenery)
            write_link(writer, origin, unit);
        if (axis == NO_HINGE)
            continue;
        g_string_append_printf(
            writer->text, "<body pos=\"%d %d %d\">\n<joint name=\"%s\" axis=\"%d %d %d\"/>\n", at.x,
            at.y, at.z, mjcf_name(name, unit), axis == 0, axis == 1, axis == 2);
        write_segment(writer, index);
        g_string_append(writer->text, "</body>\n");
    }
}

// An armature of damping times step makes the springs' damping implicit, and so stable, without the
// second factorization that MuJoCo's own joint damping costs.
static void write_options(const struct writer *writer, double time_step_s)
{
    int units = writer->agent->unit_count;
    g_string_append_printf(
        writer->text,
        "<option timestep=\"%.9g\" jacobian=\"dense\"/>\n"
        "<size nconmax=\"%d\" njmax=\"%d\" nstack=\"%d\"/>\n"
        "<default>\n"
        "<geom size=\"%g\" mass=\"1\" contype=\"0\" conaffinity=\"0\" rgba=\"0 0.45 0.7 1\"/>\n"
        "<pair solref=\"%g 1\" solimp=\"%g %g 0.001\"/>\n"
        "<joint armature=\"%.9g\"/>\n"
        "<general gainprm=\"%g\" biastype=\"affine\" biasprm=\"0 %g %g\" ctrllimited=\"true\" "
        "ctrlrange=\"-1.5708 1.5708\"/>\n"
        "<default class=\"link\">\n"
        "<geom type=\"capsule\" size=\"0.04\" mass=\"0\" rgba=\"0.3 0.3 0.3 1\"/>\n"
        "</default>\n</default>\n",
        time_step_s, units, ROWS_PER_CONTACT * units, STACK_NUMBERS_PER_UNIT * (units + 1),
        UNIT_RADIUS, FLOOR_TIME_S, FLOOR_IMPEDANCE, FLOOR_IMPEDANCE, SPRING_DAMPING * time_step_s,
        SPRING_STIFFNESS, -SPRING_STIFFNESS, -SPRING_DAMPING);
}

static void write_world(const struct writer *writer)
{
    int lowest = 0;
    for (int i = 0; i < writer->agent->unit_count; i++)
        lowest = MIN(lowest, writer->agent->units[i].cell.z);
    g_string_append(writer->text, "<worldbody>\n<geom name=\"floor\" type=\"plane\" "
                                  "size=\"0 0 1\" rgba=\"0.9 0.9 0.9 1\"/>\n");
    if (writer->scenery)
        g_string_append_printf(writer->text,
                               "<light directional=\"true\" pos=\"0 0 10\" dir=\"0.3 0.3 -1\"/>\n"
                               "<site name=\"target\" pos=\"0 %g 0\" size=\"0.2\" "
                               "rgba=\"0.84 0.37 0 1\"/>\n",
                               TARGET_NORTH);
    g_string_append_printf(writer->text, "<body pos=\"0 0 %g\">\n<freejoint/>\n",
                           UNIT_RADIUS - lowest);
    write_segment(writer, 0);
    g_string_append(writer->text, "</body>\n</worldbody>\n");
}

static void write_contacts_and_springs(const struct writer *writer)
{
    char name[MJCF_NAME_SIZE];
    g_string_append(writer->text, "<contact>\n");
    for (int i = 0; i < writer->agent->unit_count; i++)
        g_string_append_printf(writer->text, "<pair geom1=\"floor\" geom2=\"%s\"/>\n",
                               mjcf_name(name, writer->sorted[i]));
    g_string_append(writer->text, "</contact>\n<actuator>\n");
    for (int i = 0; i < writer->agent->unit_count; i++)
        if (writer->sorted[i]->hinge_axis != NO_HINGE)
            g_string_append_printf(writer->text, "<general name=\"%s\" joint=\"%s\"/>\n",
                                   mjcf_name(name, writer->sorted[i]), name);
    g_string_append(writer->text, "</actuator>\n");
}

char *mjcf_write(const struct agent *agent, double time_step_s, bool scenery)
{
    struct writer writer = {g_string_new("<mujoco model=\"agent\">\n"), agent, {}, scenery};
    for (int i = 0; i < agent->unit_count; i++)
        writer.sorted[i] = &agent->units[i];
    qsort(writer.sorted, (size_t)agent->unit_count, sizeof(const struct unit *), compare_cells);
    write_options(&writer, time_step_s);
    write_world(&writer);
    write_contacts_and_springs(&writer);
    g_string_append(writer.text, "</mujoco>\n");
    return g_string_free(writer.text, false);
}
