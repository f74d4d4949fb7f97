// The room's rules, with the arm guided and its outputs switched by hand.
#include <unistd.h>

#include "room/body.h"
#include "room/floor.h"
#include "room/tool.h"
#include "support.h"

struct bench {
    char *folder;
    struct document *document;
    struct twin_settings settings;
    struct cell cell;
    struct arm_settings arm;
    struct cubes_settings cubes;
    struct cameras_config cameras;
    struct loop *loop;
    struct twin *twin;
    struct room *room;
};

static struct twin *try_open(struct bench *bench, struct error *error)
{
    const struct twin_options options = {bench->loop,     nullptr,       &bench->settings,
                                         &bench->cell,    &bench->arm,   &bench->cubes,
                                         &bench->cameras, bench->folder, 1};

    struct twin *twin = twin_open(&options, error);
    if (twin) {
        bench->twin = twin;
        bench->room = (struct room *)twin;
    }
    return twin;
}

static struct bench *open_bench(const char *twin_section)
{
    struct bench *bench = g_new0(struct bench, 1);
    struct error error;
    g_autofree char *text =
        g_strdup_printf("{twin: %s, cell: {}, arm: {address: 'unix:@room-%d'},"
                        " cubes: {count: 3, address_prefix: 'unix:@room-%d-cube-'}}",
                        twin_section, getpid(), getpid());

    bench->folder = scratch_new();
    bench->document = document_of(text);
    bench->loop = loop_new((struct loop_clock){.simulated = true});

    const struct node *root = document_root(bench->document);
    assert_ok(twin_settings_read(&bench->settings, node_find(root, "twin"), &error) &&
                  settings_read(&bench->cell, cell_settings, node_find(root, "cell"), &error) &&
                  settings_read(&bench->arm, arm_settings_table, node_find(root, "arm"), &error) &&
                  settings_read(&bench->cubes, cubes_settings, node_find(root, "cubes"), &error) &&
                  try_open(bench, &error),
              error);
    return bench;
}

static void close_bench(struct bench *bench)
{
    twin_close(bench->twin);
    loop_free(bench->loop);
    document_free(bench->document);
    scratch_remove(bench->folder);
    g_free(bench);
}

static void assert_truth(const struct bench *bench, const char *part)
{
    g_autofree char *path = g_build_filename(bench->folder, "truth.jsonl", nullptr);
    g_autofree char *text = nullptr;

    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    assert_contains(text, part);
}

// The tool at `frame` plus an offset in mm, pointing down, with its jaws along the frame's y.
static struct transform above(struct transform frame, double x_mm, double y_mm, double z_mm)
{
    const struct vec3 offset = vec3_scale((struct vec3){x_mm, y_mm, z_mm}, 1e-3);
    return transform_compose(frame,
                             transform_from_rotation_vector(offset, (struct vec3){M_PI, 0, 0}));
}

static void move(struct bench *bench, struct transform base_from_tool)
{
    const struct transform flange =
        transform_compose(base_from_tool, transform_inverse(arm_flange_from_tool(&bench->arm)));
    struct joints joints;

    assert_true(kinematics_inverse(&joints, bench->arm.model, flange, bench->arm.home));
    controller_guide(bench->room->controller, joints);
}

static void set_pin(struct bench *bench, enum arm_pin pin, bool high)
{
    tool_outputs_changed(bench->room,
                         (bench->room->outputs & ~(1U << pin)) | (uint32_t)high << pin);
}

// Across the plate and the back of a cube in the tray, so 2 mm to the left of its centre.
static void take(struct bench *bench, int slot, double off_mm)
{
    move(bench, above(rack_slot_pose(&bench->cell.tray, slot), off_mm, 2, 30));
    set_pin(bench, bench->arm.pins.gripper, true);
}

static struct transform at_glue_station(const struct bench *bench, double x_mm, double y_mm)
{
    return above(station_pose(bench->cell.glue.station), x_mm, y_mm + 2, 30);
}

static void aim_nozzle(struct bench *bench, double y_mm)
{
    struct transform tool = transform_compose(
        at_glue_station(bench, -32, y_mm),
        transform_from_rotation_vector((struct vec3){0, 0, 0}, (struct vec3){0, -M_PI / 4, 0}));
    tool.t = transform_point(tool, vec3_scale(bench->cell.nozzle.tip, -1));
    move(bench, tool);
}

static void lay_bead(struct bench *bench)
{
    aim_nozzle(bench, -10);
    set_pin(bench, bench->arm.pins.valve, true);
    aim_nozzle(bench, 10);
    set_pin(bench, bench->arm.pins.valve, false);
}

// Stands cube 1 on the pedestal and glues it, with cube 2 in the jaws.
static void prepare_joint(struct bench *bench)
{
    set_pin(bench, bench->arm.pins.heater, true);
    loop_sleep(bench->loop, 200);
    take(bench, 0, 0);
    move(bench, at_glue_station(bench, 0, 0));
    set_pin(bench, bench->arm.pins.gripper, false);
    take(bench, 1, 0);
    lay_bead(bench);
}

// Presses cube 2 on, 5 mm to the right, holds it that long and lifts it.
static size_t press(struct bench *bench, double bond_s)
{
    struct transform pressed = at_glue_station(bench, -59.7, -5);

    move(bench, pressed);
    loop_sleep(bench->loop, bond_s);
    pressed.t.z += 0.1;
    move(bench, pressed);
    return bench->room->gripper.load->count;
}

static void the_jaws_centre_a_near_cube_and_miss_a_far_one(void **state)
{
    struct bench *bench = open_bench("{}");

    take(bench, 0, 3.5);
    assert_null(bench->room->gripper.load);
    assert_truth(bench, "the jaws missed cube 1: it is (-3.5, ");
    set_pin(bench, bench->arm.pins.gripper, false);

    move(bench, above(rack_slot_pose(&bench->cell.tray, 0), 0, 4.5, 30));
    set_pin(bench, bench->arm.pins.gripper, true);
    assert_non_null(bench->room->gripper.load);
    assert_near(bench->room->gripper.tool_from_load.t.y, 0.002, 1e-9);
    close_bench(bench);
}

static void a_finger_on_a_cube_is_a_protective_stop(void **state)
{
    struct bench *bench = open_bench("{}");
    const struct transform slot = rack_slot_pose(&bench->cell.tray, 0);

    move(bench, above(slot, 0, 20, 69.5));
    assert_false(controller_truth(bench->room->controller).stopped);
    move(bench, above(slot, 0, 20, 68));
    assert_true(controller_truth(bench->room->controller).needs_person);
    assert_truth(bench, "a finger ran 2.0 mm into the shell of cube 1");

    twin_do_chore(bench->twin, TWIN_CHORE_ARM);
    move(bench, above(slot, 0, 20, 68.5));
    assert_false(controller_truth(bench->room->controller).stopped);
    close_bench(bench);
}

static void a_child_is_whatever_was_pressed_together(void **state)
{
    struct bench *bench = open_bench("{}");

    prepare_joint(bench);
    assert_int_equal(press(bench, 130), 2);

    const struct vec3 rear = bench->room->gripper.load->body_from_cubes[CUBE_REAR].t;
    assert_near(vec3_distance(rear, (struct vec3){-0.005, 0.060, 0}), 0, 1e-6);
    close_bench(bench);
}

static void a_joint_needs_time_to_set(void **state)
{
    struct bench *bench = open_bench("{}");

    prepare_joint(bench);
    assert_int_equal(press(bench, 100), 1);
    assert_truth(bench, "parted after 100 s");
    close_bench(bench);
}

static void an_old_bead_does_not_bond_and_a_second_one_is_noted(void **state)
{
    struct bench *bench = open_bench("{}");

    prepare_joint(bench);
    loop_sleep(bench->loop, 70);
    assert_int_equal(press(bench, 130), 1);
    assert_truth(bench, "was 70 s old");
    lay_bead(bench);
    assert_truth(bench, "glued_twice");
    close_bench(bench);
}

static void a_cube_slides_off_a_displaced_pedestal(void **state)
{
    struct bench *bench = open_bench("{displace: {glue: [0, 5mm, 0]}}");

    prepare_joint(bench);
    assert_int_equal(bench->room->cubes[0].body->support, SUPPORT_FLOOR);
    assert_int_equal(press(bench, 130), 1);
    close_bench(bench);
}

static void a_fault_waits_for_its_chance_and_strikes_once(void **state)
{
    struct bench *bench = open_bench("{faults: [{kind: missed_grasp, at: 1s}]}");

    loop_sleep(bench->loop, 60);
    take(bench, 0, 0);
    assert_null(bench->room->gripper.load);
    set_pin(bench, bench->arm.pins.gripper, false);
    take(bench, 0, 0);
    assert_non_null(bench->room->gripper.load);
    close_bench(bench);
}

static void put_child_in_arena(struct bench *bench)
{
    prepare_joint(bench);
    press(bench, 130);
    move(bench, above(station_pose(bench->cell.arena.origin), -30, 0, 31));
    set_pin(bench, bench->arm.pins.gripper, false);
    move(bench, above(station_pose(bench->cell.arena.origin), -30, 0, 200));
    loop_sleep(bench->loop, 2);
    floor_catch_up(bench->room);
}

static void a_pulse_lifts_a_child_on_the_floor(void **state)
{
    struct bench *bench = open_bench("{}");

    put_child_in_arena(bench);
    assert_near(room_cube_pose(&bench->room->cubes[0]).t.z, 0.030, 0.0005);
    floor_pulse(&bench->room->cubes[0], loop_now(bench->loop), 1800);
    loop_sleep(bench->loop, 2);
    floor_catch_up(bench->room);
    assert_near(degrees(bench->room->cubes[0].angle), 30, 2.5);
    assert_between(room_cube_pose(&bench->room->cubes[0]).t.z, 0.032, 0.045);
    close_bench(bench);
}

static void a_room_opens_as_it_was_left(void **state)
{
    struct bench *bench = open_bench("{}");
    struct error error;

    put_child_in_arena(bench);

    const struct transform rear = room_cube_pose(&bench->room->cubes[1]);
    const double time_s = room_now(bench->room);
    twin_close(bench->twin);
    assert_ok(try_open(bench, &error), error);
    assert_ptr_equal(bench->room->cubes[0].body, bench->room->cubes[1].body);
    assert_int_equal(bench->room->cubes[0].body->support, SUPPORT_FLOOR);
    assert_near(vec3_distance(room_cube_pose(&bench->room->cubes[1]).t, rear.t), 0, 0.0002);
    assert_true(bench->room->cubes[0].bead.laid);
    assert_between(room_now(bench->room) - time_s, 10, 20);
    close_bench(bench);
}

// Every released format must go on opening.
static void a_world_of_format_1_opens_and_a_damaged_one_is_refused(void **state)
{
    struct bench *bench = open_bench("{}");
    g_autofree char *path = g_build_filename(bench->folder, "world.json", nullptr);
    g_autofree char *text = nullptr;
    struct error error;

    twin_close(bench->twin);
    assert_true(g_file_get_contents("tests/twin/world-1.json", &text, nullptr, nullptr));
    assert_true(g_file_set_contents(path, text, 200, nullptr));
    assert_null(try_open(bench, &error));
    assert_contains(error.text, "world.json: it is damaged");
    assert_true(g_file_set_contents(path, text, -1, nullptr));
    assert_ok(try_open(bench, &error), error);
    assert_int_equal(bench->room->cubes[1].body->count, 2);
    close_bench(bench);
}

static void a_fault_without_a_time_is_refused(void **state)
{
    struct document *document = document_of("faults:\n  - {kind: slip}\n");
    struct twin_settings settings;
    struct error error;

    assert_false(twin_settings_read(&settings, document_root(document), &error));
    assert_contains(error.text, "test.yaml:2:5: this fault never happens");
    document_free(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_jaws_centre_a_near_cube_and_miss_a_far_one),
        cmocka_unit_test(a_finger_on_a_cube_is_a_protective_stop),
        cmocka_unit_test(a_child_is_whatever_was_pressed_together),
        cmocka_unit_test(a_joint_needs_time_to_set),
        cmocka_unit_test(an_old_bead_does_not_bond_and_a_second_one_is_noted),
        cmocka_unit_test(a_cube_slides_off_a_displaced_pedestal),
        cmocka_unit_test(a_fault_waits_for_its_chance_and_strikes_once),
        cmocka_unit_test(a_pulse_lifts_a_child_on_the_floor),
        cmocka_unit_test(a_room_opens_as_it_was_left),
        cmocka_unit_test(a_world_of_format_1_opens_and_a_damaged_one_is_refused),
        cmocka_unit_test(a_fault_without_a_time_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
