// Pictures of champions: their bodies, and strips of their motion (the paper's figures 1, 5 and 6).
#include "evolution.h"
#include "page/camera.h"

enum { MOST_UNITS = 128, STRIP_COLUMNS = 4, STRIP_FRAMES = 8, PLAIN_COLOUR = 0xe8e8e8 };

static const struct camera camera = {20, 25};
static constexpr double radius = 0.25;
static constexpr double label_room = 0.2; // in links; of a tile's height

// A body in a pose, with its middle over the origin.
struct pose {
    const json_t *body;
    size_t count;
    struct vec3 units[MOST_UNITS], middle;
};

// Tiles at one scale, each of which shows a pose.
struct gallery {
    struct figure *figure;
    struct table *floor, *shadows, *links, *spheres;
    struct span across, up; // that any pose takes in its tile
    int columns, rows;
};

static int member_of(const json_t *body, size_t unit, const char *key)
{
    return (int)json_integer_value(json_object_get(json_array_get(body, unit), key));
}

static size_t frame_count(const struct evolution_walk *walk)
{
    size_t units = json_array_size(walk->body);
    return units > 0 && units <= MOST_UNITS ? walk->frames->len / (3 * units) : 0;
}

static struct pose pose_at(const struct evolution_walk *walk, size_t frame)
{
    struct pose pose = {walk->body, frame < frame_count(walk) ? json_array_size(walk->body) : 0};
    for (size_t i = 0; i < pose.count; i++) {
        const float *at = &g_array_index(walk->frames, float, 3 * (frame * pose.count + i));
        pose.units[i] = (struct vec3){at[0], at[1], at[2]};
        pose.middle.x += at[0] / (double)pose.count;
        pose.middle.y += at[1] / (double)pose.count;
    }
    for (size_t i = 0; i < pose.count; i++)
        pose.units[i] = vec3_sub(pose.units[i], pose.middle);
    return pose;
}

static struct vec3 shadow_of(struct vec3 point)
{
    return (struct vec3){point.x, point.y, 0};
}

static void make_room(struct gallery *gallery, const struct pose *pose)
{
    for (size_t i = 0; i < pose->count; i++) {
        struct vec3 at = camera_view(camera, pose->units[i]);
        span_add(&gallery->across, at.x - 2 * radius);
        span_add(&gallery->across, at.x + 2 * radius);
        span_add(&gallery->up, at.y + 2 * radius);
        span_add(&gallery->up, camera_view(camera, shadow_of(pose->units[i])).y - radius);
    }
}

static double tile_width(const struct gallery *gallery)
{
    return gallery->across.high - gallery->across.low;
}

static double tile_height(const struct gallery *gallery)
{
    return (gallery->up.high - gallery->up.low) / (1 - label_room);
}

static void open_gallery(struct gallery *gallery, struct page *page, const char *name)
{
    enum { LEAST_TILE_PIXELS = 130, MOST_TILE_PIXELS = 230 };
    double pixels =
        (double)FIGURE_WIDTH / gallery->columns * tile_height(gallery) / tile_width(gallery);
    struct figure *figure = gallery->figure = page_figure(
        page, name, gallery->rows * (int)CLAMP(pixels, LEAST_TILE_PIXELS, MOST_TILE_PIXELS));
    // Stretch the tiles to the figure's shape.
    double aspect = (double)FIGURE_WIDTH / gallery->columns / figure->height * gallery->rows;
    double spare = aspect * tile_height(gallery) - tile_width(gallery);
    if (spare > 0)
        gallery->across =
            (struct span){gallery->across.low - spare / 2, gallery->across.high + spare / 2};
    else
        gallery->up.high -= spare / aspect * (1 - label_room);
    gallery->floor = figure_table(figure, "floor", "x,y");
    gallery->shadows = figure_table(figure, "shadows", "x,y");
    gallery->links = figure_table(figure, "links", "x,y,dx,dy");
    gallery->spheres = figure_table(figure, "spheres", "x,y,rgb");
}

static struct vec3 in_tile(const struct gallery *gallery, int tile, struct vec3 point)
{
    int column = tile % gallery->columns, row = tile / gallery->columns;
    struct vec3 origin = {column * tile_width(gallery) - gallery->across.low,
                          -row * tile_height(gallery) - gallery->up.high, 0};
    return vec3_add(origin, camera_view(camera, point));
}

// Dots that are fixed to the floor, a link apart, so that one sees the body pass over them.
static void draw_floor(struct gallery *gallery, int tile, struct vec3 middle)
{
    int reach = (int)ceil(tile_width(gallery));
    for (int x = -reach; x <= reach; x++) {
        for (int y = -reach; y <= reach; y++) {
            struct vec3 dot = {x + round(middle.x) - middle.x, y + round(middle.y) - middle.y, 0};
            struct vec3 seen = camera_view(camera, dot), at = in_tile(gallery, tile, dot);
            if (seen.x > gallery->across.low + radius && seen.x < gallery->across.high - radius &&
                fabs(seen.y) < -gallery->up.low)
                TABLE_ADD(gallery->floor, at.x, at.y);
        }
    }
}

static int farther_first(const void *left, const void *right, void *context)
{
    const struct vec3 *units = context;
    double a = camera_view(camera, units[*(const size_t *)left]).z;
    double b = camera_view(camera, units[*(const size_t *)right]).z;
    return (a > b) - (a < b);
}

static void draw_pose(struct gallery *gallery, int tile, struct pose *pose, size_t series,
                      const char *label)
{
    size_t order[MOST_UNITS];
    for (size_t i = 0; i < pose->count; i++)
        order[i] = i;
    qsort_r(order, pose->count, sizeof *order, farther_first, pose->units);
    double hinge_colour = (double)strtol(figure_colour(series) + strlen("'#"), nullptr, 16);
    for (size_t i = 0; i < pose->count; i++) {
        size_t unit = order[i], parent = (size_t)member_of(pose->body, unit, "parent");
        struct vec3 at = in_tile(gallery, tile, pose->units[unit]);
        struct vec3 shadow = in_tile(gallery, tile, shadow_of(pose->units[unit]));
        TABLE_ADD(gallery->shadows, shadow.x, shadow.y);
        TABLE_ADD(gallery->spheres, at.x, at.y,
                  member_of(pose->body, unit, "hinge") < 0 ? PLAIN_COLOUR : hinge_colour);
        if (parent < pose->count) {
            struct vec3 link = vec3_sub(in_tile(gallery, tile, pose->units[parent]), at);
            TABLE_ADD(gallery->links, at.x, at.y, link.x, link.y);
        }
    }
    struct vec3 foot = in_tile(gallery, tile, (struct vec3){});
    figure_set(gallery->figure, "set label '%s' at %.4g,%.4g center offset 0,-0.7 font ',10.5'",
               label, foot.x + (gallery->across.low + gallery->across.high) / 2,
               foot.y + gallery->up.low);
}

static void close_gallery(struct gallery *gallery)
{
    struct figure *figure = gallery->figure;
    figure_set(figure,
               "unset border\nunset tics\nunset key\nset margins 0,0,0,0\n"
               "set xrange [0:%.6g]\nset yrange [%.6g:0]",
               gallery->columns * tile_width(gallery), -gallery->rows * tile_height(gallery));
    figure_layer(figure, gallery->shadows,
                 "using 'x':'y':(%g):(%.3f) with ellipses units xy fillcolor rgb '#e0e0e0'",
                 2 * radius, 2 * radius * sin(radians(camera.elevation_deg)));
    figure_layer(figure, gallery->floor,
                 "using 'x':'y' with points pointtype 7 pointsize 0.22 linecolor rgb " GREY);
    figure_layer(figure, gallery->links,
                 "using 'x':'y':'dx':'dy' with vectors nohead linewidth 1.5 linecolor rgb " INK);
    figure_layer(figure, gallery->spheres,
                 "using 'x':'y':(%g):'rgb' with circles linecolor rgb variable linewidth 0.7 "
                 "fillstyle solid border rgb " INK,
                 radius);
    figure_plot(figure);
}

struct portrait {
    const struct evolution_run *run;
    struct evolution_walk walk;
    struct pose pose;
    int row, column;
};

static void portrait_clear(void *pointer)
{
    evolution_walk_clear(&((struct portrait *)pointer)->walk);
}

void evolution_draw_bodies(struct page *page, const struct evolution *evolution)
{
    g_autoptr(GArray) portraits = g_array_new(false, false, sizeof(struct portrait));
    g_array_set_clear_func(portraits, portrait_clear);
    struct gallery gallery = {.across = {-1, 1}, .up = {-1, 1}};
    struct portrait next = {.row = -1};
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        if (run->champion_count == 0 || run->number > MOST_RUNS_SHOWN)
            continue;
        bool new_row = !next.run || next.run->fitness != run->fitness;
        next = (struct portrait){run, .row = next.row + new_row,
                                 .column = new_row ? 0 : next.column + 1};
        evolution_read_walk(&next.walk, evolution, run, 1);
        next.pose = pose_at(&next.walk, 0);
        make_room(&gallery, &next.pose);
        gallery.columns = MAX(gallery.columns, next.column + 1);
        gallery.rows = next.row + 1;
        g_array_append_val(portraits, next);
    }
    if (portraits->len == 0)
        return;
    open_gallery(&gallery, page, "bodies");
    for (guint i = 0; i < portraits->len; i++) {
        struct portrait *portrait = &g_array_index(portraits, struct portrait, i);
        const struct evolution_run *run = portrait->run;
        g_autofree char *label =
            g_strdup_printf("%s %d, s = %.2f", evolution_fitness_names[run->fitness], run->number,
                            run->champions[0].symmetry);
        draw_pose(&gallery, portrait->row * gallery.columns + portrait->column, &portrait->pose,
                  run->fitness, label);
    }
    close_gallery(&gallery);
    page_caption(
        page, gallery.figure, "The best body of each run",
        "In the starting pose and at one scale, seen from behind and a little to the right, "
        "looking north. Coloured spheres are hinges; s is the bilateral symmetry.");
}

static void draw_strip(struct page *page, const struct evolution_run *run,
                       const struct evolution_walk *walk)
{
    enum { USUAL_STRIDE = 4 };
    const char *fitness = evolution_fitness_names[run->fitness];
    size_t frames = frame_count(walk), stride = CLAMP(frames / STRIP_FRAMES, 1, USUAL_STRIDE);
    if (frames < STRIP_FRAMES)
        return;
    size_t first = (frames - 1 - stride * (STRIP_FRAMES - 1)) / 2;
    struct gallery gallery = {.across = {-1, 1},
                              .up = {-1, 1},
                              .columns = STRIP_COLUMNS,
                              .rows = STRIP_FRAMES / STRIP_COLUMNS};
    struct pose poses[STRIP_FRAMES];
    for (size_t i = 0; i < STRIP_FRAMES; i++) {
        poses[i] = pose_at(walk, first + i * stride);
        make_room(&gallery, &poses[i]);
    }
    g_autofree char *name = g_strdup_printf("motion-%s", fitness);
    open_gallery(&gallery, page, name);
    for (size_t i = 0; i < STRIP_FRAMES; i++) {
        g_autofree char *label =
            g_strdup_printf("%.2f s", (double)(first + i * stride) * walk->frame_step_s);
        draw_floor(&gallery, (int)i, poses[i].middle);
        draw_pose(&gallery, (int)i, &poses[i], run->fitness, label);
    }
    close_gallery(&gallery);
    g_autofree char *title =
        g_strdup_printf("The motion of the best agent of %s run %d", fitness, run->number);
    page_caption(page, gallery.figure, title,
                 "The view follows the agent, looking north. The dots are fixed to the floor, one "
                 "link apart.");
}

void evolution_draw_motion(struct page *page, const struct evolution *evolution)
{
    for (int fitness = 0; fitness < EVOLUTION_FITNESSES; fitness++) {
        const struct evolution_run *run = evolution_best_run(evolution, fitness);
        if (!run)
            continue;
        struct evolution_walk walk;
        evolution_read_walk(&walk, evolution, run, 1);
        draw_strip(page, run, &walk);
        evolution_walk_clear(&walk);
    }
}
