// The best child, drawn: its body from two sides, and its gait.
#include "campaign.h"
#include "motherlab/body/parameters.h"
#include "page/camera.h"

enum { SOLIDS = 2 * CHILD_CUBES, GAIT_POINTS = 100 };

struct solid {
    struct box box;
    guint32 colour;
    double nearness;
};

static struct child_values values_of(const struct record_identity *identity,
                                     const struct record_design *design)
{
    struct child_values values = child_values_default();
    for (size_t i = 0; i < identity->parameter_count; i++) {
        int id = child_parameter_find(identity->parameters[i].name);
        if (id < 0)
            continue;
        const json_t *value = json_array_get(identity->parameters[i].levels, design->level[i]);
        const char *const *choices = child_parameters[id].choices;
        values.of[id] = json_number_value(value);
        for (int choice = 0; choices && choices[choice]; choice++)
            if (g_strcmp0(choices[choice], json_string_value(value)) == 0)
                values.of[id] = choice;
    }
    return values;
}

static guint32 shaded(guint32 colour, double light)
{
    guint32 result = 0;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (guint32)((colour >> shift & 0xff) * light) << shift;
    return result;
}

// Draws the face across one of the box's axes that is turned to the camera, if either is.
static void draw_face(struct figure *figure, const struct solid *solid, struct camera camera,
                      int axis)
{
    static const double corners[][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 1}};
    const struct box *box = &solid->box;
    struct vec3 normal = transform_axis(box->pose, axis);
    double facing = camera_view(camera, normal).z;
    if (fabs(facing) < 1e-9)
        return;
    g_autoptr(GString) outline = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        double sign[3];
        sign[axis] = copysign(1, facing);
        sign[(axis + 1) % 3] = corners[i][0];
        sign[(axis + 2) % 3] = corners[i][1];
        struct vec3 corner = {sign[0] * box->half_size.x, sign[1] * box->half_size.y,
                              sign[2] * box->half_size.z};
        struct vec3 at = camera_view(camera, vec3_scale(transform_point(box->pose, corner), 1000));
        g_string_append_printf(outline, " %s %.2f,%.2f", i ? "to" : "from", at.x, at.y);
    }
    double light = 0.74 + 0.26 * fabs(normal.z) + 0.12 * fabs(normal.y) * (1 - fabs(normal.z));
    figure_set(figure, "set object polygon%s fillcolor rgb '#%06x' fillstyle solid border rgb " INK,
               outline->str, shaded(solid->colour, light));
}

static int farther_first(const void *left, const void *right)
{
    double a = ((const struct solid *)left)->nearness, b = ((const struct solid *)right)->nearness;
    return (a > b) - (a < b);
}

static void draw_body(struct figure *figure, const struct child_values *values,
                      struct camera camera)
{
    static const guint32 shell = 0xf2f2f2, plates[CHILD_CUBES] = {0x0072b2, 0xd55e00};
    struct gait gait = child_gait(values);
    struct solid solids[SOLIDS], *next = solids;
    for (enum cube_place place = CUBE_FRONT; place <= CUBE_REAR; place++) {
        struct transform cube = child_from_cube(child_morphology(values), place);
        *next++ = (struct solid){cube_shell_box(cube), shell};
        *next++ = (struct solid){cube_plate_box(cube, gait.swings[place].origin), plates[place]};
    }
    for (int i = 0; i < SOLIDS; i++)
        solids[i].nearness = camera_view(camera, solids[i].box.pose.t).z;
    qsort(solids, SOLIDS, sizeof *solids, farther_first);
    figure_set(figure, "unset object");
    for (int i = 0; i < SOLIDS; i++)
        for (int axis = 0; axis < 3; axis++)
            draw_face(figure, &solids[i], camera, axis);
    figure_plot(figure);
}

static void draw_gait(struct figure *figure, const struct child_values *values)
{
    struct gait gait = child_gait(values);
    struct table *table = figure_table(figure, "gait", "time_s,front_deg,rear_deg");
    struct span angles = SPAN_EMPTY;
    double length_s = 2 / gait.frequency_hz;
    for (int i = 0; i <= GAIT_POINTS; i++) {
        double time_s = length_s * i / GAIT_POINTS;
        double front = SERVO_NEUTRAL_DEG + degrees(gait_angle(&gait, CUBE_FRONT, time_s));
        double rear = SERVO_NEUTRAL_DEG + degrees(gait_angle(&gait, CUBE_REAR, time_s));
        TABLE_ADD(table, time_s, front, rear);
        span_add(&angles, front);
        span_add(&angles, rear);
    }
    figure_set(figure, "unset object\nunset label\nunset arrow\nunset title\nset size noratio\n"
                       "set border 3\nset tics scale 0.6\nset format\n"
                       "set lmargin at screen 0.69\nset rmargin at screen 0.98\n"
                       "set bmargin at screen 0.2\nset tmargin at screen 0.84\n"
                       "set key at screen 0.69,0.97 top left horizontal maxrows 1\n"
                       "set xlabel 'Time (s)'\nset ylabel 'Servo angle (deg)'");
    figure_set(figure, "set xrange [0:%.6g]\nset xtics %.1g", length_s, length_s / 3);
    figure_range(figure, "y", angles);
    figure_layer(figure, table,
                 "using 'time_s':'front_deg' with lines %s linewidth 2 title 'front'",
                 figure_line(figure, CUBE_FRONT));
    figure_layer(figure, table, "using 'time_s':'rear_deg' with lines %s linewidth 2 title 'rear'",
                 figure_line(figure, CUBE_REAR));
    figure_plot(figure);
}

void campaign_draw_child(struct page *page, const struct record *record)
{
    if (!record->identity.fitness)
        return;
    struct child_values values = values_of(&record->identity, &record->status.best.design);
    struct figure *figure = page_figure(page, "best-design", 260);
    figure_set(figure,
               "set multiplot\nunset border\nset tics scale 0\nset format ''\nset size ratio -1\n"
               "set xrange [-85:85]\nset yrange [-85:75]\n"
               "set bmargin at screen 0.03\nset tmargin at screen 0.85\n"
               "set lmargin at screen 0.01\nset rmargin at screen 0.3\n"
               "set title 'From behind and the right'");
    draw_body(figure, &values, (struct camera){-40, 22});
    figure_set(figure, "set lmargin at screen 0.3\nset rmargin at screen 0.59\n"
                       "set title 'From above'\nset arrow from -25,-62 to 25,-62 filled\n"
                       "set label 'forward, 50 mm' at 0,-76 center");
    draw_body(figure, &values, (struct camera){0, 90});
    draw_gait(figure, &values);
    page_caption(page, figure, "The best design",
                 "The front cube's plate is blue and the rear cube's is orange. Both are drawn at "
                 "the middle of their swing; at 90 deg a plate is square with its cube.");
}
