#include "layout.h"

#include <string.h>

#include "plan.h"

static constexpr double NOZZLE_THICKNESS = 0.010;

static struct arm_box *extend_boxes(struct setting_list *list, size_t more,
                                    struct document *document)
{
    struct arm_box *boxes = document_alloc(document, list->count + more, sizeof *boxes);
    if (list->count > 0)
        memcpy(boxes, list->items, list->count * sizeof *boxes);
    *list = (struct setting_list){.count = list->count + more, .items = boxes};
    return &boxes[list->count - more];
}

void layout_inform_arm(struct lab_settings *settings, struct document *document)
{
    const struct cell *cell = &settings->cell;
    struct arm_tool *tool = &settings->arm.tool;
    plan_zones(extend_boxes(&settings->arm.keep_out, ZONES, document), cell);

    struct cell_box parts[CELL_TOOL_PARTS];
    cell_tool_parts(parts, cell, cell->gripper.opening, tool->centre.z);
    struct arm_box *outline = extend_boxes(&tool->boxes, CELL_TOOL_PARTS + 1, document);
    for (size_t i = 0; i < CELL_TOOL_PARTS; i++) {
        const struct vec3 centre = vec3_add(tool->centre, parts[i].box.pose.t);
        outline[i] = (struct arm_box){parts[i].name, vec3_sub(centre, parts[i].box.half_size),
                                      vec3_add(centre, parts[i].box.half_size)};
    }
    const struct vec3 tip = vec3_add(tool->centre, cell->nozzle.tip);
    outline[CELL_TOOL_PARTS] =
        (struct arm_box){"the nozzle",
                         {tool->centre.x, tip.y - NOZZLE_THICKNESS / 2, tip.z - NOZZLE_THICKNESS},
                         {tip.x, tip.y + NOZZLE_THICKNESS / 2, tip.z}};
}

// All that a move's check depends on. It has no padding, so its bytes are a key.
struct move {
    struct path_rules rules;
    struct joints from;
    struct transform to;
    size_t swings;
};

// An arm on paper.
struct walk {
    const struct cell *cell;
    struct path_rules rules;
    struct joints joints;
    GHashTable *passed; // the joints at the end of each move so far: most come again and again
};

static bool walk_leg(struct walk *walk, struct leg leg, struct error *error)
{
    const struct move move = {walk->rules, walk->joints, leg.to, leg.kind == LEG_SWING};
    g_autoptr(GBytes) key = g_bytes_new(&move, sizeof move);
    const struct joints *end = g_hash_table_lookup(walk->passed, key);
    if (end) {
        walk->joints = *end;
        return true;
    }
    if (!(move.swings ? path_plan_joints : path_check_linear)(&walk->joints, &move.rules, move.from,
                                                              move.to, error))
        return false;
    g_hash_table_insert(walk->passed, g_steal_pointer(&key),
                        g_memdup2(&walk->joints, sizeof walk->joints));
    return true;
}

static bool walk_route(struct walk *walk, struct route route, struct error *error)
{
    for (size_t i = 0; i < route.count; i++) {
        walk->rules.may_enter = route.legs[i].kind == LEG_SWING ? nullptr : route.zone;
        if (!walk_leg(walk, route.legs[i], error))
            return false;
    }
    return true;
}

// Goes to a spot, and leaves it holding `load`.
static bool walk_visit(struct walk *walk, struct spot spot, struct arm_load load,
                       struct error *error)
{
    if (!walk_route(walk, route_in(walk->cell, &spot), error))
        return false;
    walk->rules.load = load;
    return walk_route(walk, route_out(walk->cell, &spot), error);
}

static bool walk_take(struct walk *walk, struct stock_act carry, const struct shape *shape,
                      struct error *error)
{
    return walk_visit(walk, spot_to_take(&carry), shape_load(shape, carry.tool_from_item), error) ||
           error_prefix(error, "taking from the %s", place_names[carry.from]);
}

static bool walk_put(struct walk *walk, struct stock_act carry, struct error *error)
{
    return walk_visit(walk, spot_to_put(walk->cell, &carry), (struct arm_load){}, error) ||
           error_prefix(error, "putting down at the %s", place_names[carry.to]);
}

static bool walk_carry(struct walk *walk, struct stock_act carry, const struct shape *shape,
                       struct error *error)
{
    return walk_take(walk, carry, shape, error) && walk_put(walk, carry, error);
}

static bool walk_stroke(struct walk *walk, struct stroke stroke, struct error *error)
{
    return walk_route(walk, route_in(walk->cell, &stroke.start), error) &&
           walk_leg(walk, (struct leg){LEG_LINE, stroke.end.tool}, error) &&
           walk_route(walk, route_out(walk->cell, &stroke.end), error);
}

static bool walk_park(struct walk *walk, struct error *error)
{
    return walk_route(walk, route_to_park(walk->cell), error) || error_prefix(error, "parking");
}

static bool walk_build(struct walk *walk, struct morphology morphology, int slot,
                       struct error *error)
{
    const struct cell *cell = walk->cell;
    const struct shape cube = shape_of_cube();
    const struct shape child = shape_of_child(designed_joint(morphology));
    const struct stock_act joined = plan_new_child(cell, morphology);
    if (morphology.orientation == ORIENTATION_DOWN &&
        !walk_carry(walk, plan_turn_cube(cell, slot), &cube, error))
        return false;
    if (!walk_take(walk, plan_rear_cube(cell, slot, morphology.orientation), &cube, error))
        return false;
    if (!walk_stroke(walk, plan_bead(cell, morphology), error))
        return error_prefix(error, "laying the bead");
    if (!walk_visit(walk, spot_to_press(cell, &joined), shape_load(&child, joined.tool_from_item),
                    error))
        return error_prefix(error, "pressing the cubes together");
    return walk_put(walk, joined, error);
}

// The offset shifts the tool by millimetres only, so the slots take turns at its two ends.
static bool walk_tray_slot(struct walk *walk, int slot, struct error *error)
{
    const struct shape cube = shape_of_cube();
    bool fits = walk_carry(walk, plan_front_cube(walk->cell, slot), &cube, error);
    for (enum orientation way = ORIENTATION_RIGHT; fits && way <= ORIENTATION_DOWN; way++)
        fits =
            walk_build(walk, (struct morphology){way, slot % 2 ? CUBE_SIDE / 2 : 0}, slot, error);
    return fits || error_prefix(error, "with the cube of tray slot %d", slot + 1);
}

static struct shape widest_child(void)
{
    return shape_of_child(designed_joint((struct morphology){ORIENTATION_RIGHT, CUBE_SIDE / 2}));
}

// From a pose on the arena's floor to the surface at another place.
static bool walk_child(struct walk *walk, struct transform start, enum place to,
                       struct transform surface, struct error *error)
{
    const struct shape child = widest_child();
    const struct transform pose =
        transform_compose(transform_compose(station_pose(walk->cell->arena.origin), start),
                          shape_lying(&child, transform_identity()));
    return walk_carry(walk, plan_carry(&child, PLACE_ARENA, pose, to, surface), &child, error) &&
           walk_park(walk, error);
}

// A child in each corner, facing out of it, puts the tool as far out as it can be.
static bool walk_arena(struct walk *walk, struct error *error)
{
    const struct arena *arena = &walk->cell->arena;
    for (unsigned i = 0; i < 4; i++) {
        const struct vec3 corner = {i & 1 ? arena->half_size : -arena->half_size,
                                    i & 2 ? arena->half_size : -arena->half_size, 0};
        if (!walk_child(walk, transform_from_yaw(corner, atan2(corner.y, corner.x)), PLACE_ARENA,
                        station_pose(arena->origin), error))
            return error_prefix(error, "with a child at (%.0f, %.0f) mm of the arena",
                                corner.x * 1000, corner.y * 1000);
    }
    return true;
}

bool layout_check(const struct lab_settings *settings, struct error *error)
{
    const struct cell *cell = &settings->cell;
    const int cubes = (int)cubes_settings_count(&settings->cubes);
    g_autoptr(GHashTable) passed =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    struct walk walk = {cell, {.settings = &settings->arm}, settings->arm.home, passed};
    if (!walk_park(&walk, error) || !walk_arena(&walk, error))
        return false;
    if (!walk_stroke(&walk, plan_purge(cell), error))
        return error_prefix(error, "purging the nozzle");
    for (int slot = 0; slot < cubes; slot++)
        if (!walk_tray_slot(&walk, slot, error))
            return false;
    for (int slot = 0; slot < cubes / CHILD_CUBES; slot++)
        if (!walk_child(&walk, transform_identity(), PLACE_SHELF,
                        rack_slot_pose(&cell->shelf, slot), error))
            return error_prefix(error, "with a child for shelf slot %d", slot + 1);
    return true;
}

char *layout_digest(const struct lab_settings *settings)
{
    json_auto_t *arm = settings_to_json(&settings->arm, arm_settings_table);
    json_object_del(arm, "address");
    json_auto_t *both = json_pack("[Oo]", arm, settings_to_json(&settings->cell, cell_settings));
    g_autofree char *text = json_dumps(both, JSON_SORT_KEYS);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
