// Teaching stations at a terminal and on the wall clock, with the test as the person at the arm.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "motherlab/lab/setup.h"
#include "motherlab/twin/controller.h"
#include "support.h"

struct course {
    char *folder;
    struct document *file, *controller_file;
    struct lab_settings usual;
    struct controller_settings controller_settings;
    struct loop *loop;
    struct controller *controller;
    struct console console;
    int keyboard, screen;
    pthread_t teacher;
    bool taught;
    struct error error;
};

static void *teach(void *context)
{
    struct course *course = context;
    course->taught = lab_teach(course->file, course->console, nullptr, &course->error);
    fclose(course->console.out);
    return nullptr;
}

static void open_terminal(struct course *course)
{
    int ends[2];
    course->keyboard = posix_openpt(O_RDWR | O_NOCTTY);
    assert_int_equal(unlockpt(course->keyboard), 0);
    assert_int_equal(pipe(ends), 0);
    course->screen = ends[0];
    const int terminal = open(ptsname(course->keyboard), O_RDONLY | O_NOCTTY);
    g_assert(terminal >= 0);
    course->console = (struct console){fdopen(terminal, "r"), fdopen(ends[1], "w")};
}

static struct course *course_begin(const char *controller_keys, const char *setting)
{
    struct course *course = g_new0(struct course, 1);
    struct error error;
    course->folder = scratch_new();
    g_autofree char *stations = g_strdup_printf("stations=%s/stations.yaml", course->folder);
    g_autofree char *address = g_strdup_printf("arm.address=unix:@teach-test-%d", getpid());
    course->file = document_load("config/lab.example.yaml", &error);
    course->controller_file = document_of(controller_keys);
    assert_ok(course->file && document_set(course->file, stations, &error) &&
                  document_set(course->file, address, &error) &&
                  document_set(course->file, "arm.rate=125Hz", &error) &&
                  (!setting || document_set(course->file, setting, &error)) &&
                  lab_settings_read(&course->usual, course->file, &error) &&
                  settings_read(&course->controller_settings, controller_settings_table,
                                document_root(course->controller_file), &error),
              error);
    course->loop = loop_new((struct loop_clock){});
    const struct controller_setup setup = {.address = course->usual.arm.address,
                                           .joints = course->usual.arm.home,
                                           .settings = &course->controller_settings};
    course->controller = controller_new(course->loop, setup, &error);
    assert_ok(course->controller, error);
    open_terminal(course);
    assert_int_equal(pthread_create(&course->teacher, nullptr, teach, course), 0);
    return course;
}

// Reads up to the next question, or to the end.
static void expect(struct course *course, const char *part)
{
    g_autoptr(GString) shown = g_string_new("");
    char letter;
    while (!g_str_has_suffix(shown->str, "skips): ")) {
        assert_true(
            loop_await_fd(course->loop, course->screen, POLLIN, loop_now(course->loop) + 30));
        if (read(course->screen, &letter, 1) != 1)
            break;
        g_string_append_c(shown, letter);
    }
    assert_contains(shown->str, part);
}

static void reply(struct course *course, const char *part, const char *keys)
{
    expect(course, part);
    assert_int_equal(write(course->keyboard, keys, strlen(keys)), strlen(keys));
}

static void show(struct course *course, const char *part, struct transform tool, const char *keys)
{
    const struct arm_settings *arm = &course->usual.arm;
    const struct transform flange =
        transform_compose(tool, transform_inverse(arm_flange_from_tool(arm)));
    struct joints joints;
    expect(course, part);
    assert_true(kinematics_inverse(&joints, arm->model, flange, arm->home));
    controller_guide(course->controller, joints);
    loop_sleep(course->loop, 0.1);
    assert_int_equal(write(course->keyboard, keys, strlen(keys)), strlen(keys));
}

// Gives the cell that the lab file now describes, which lasts until course_free.
static struct cell course_end(struct course *course)
{
    struct lab_settings settings;
    expect(course, "Put the cube back");
    pthread_join(course->teacher, nullptr);
    assert_ok(course->taught, course->error);
    assert_ok(lab_settings_read(&settings, course->file, &course->error), course->error);
    return settings.cell;
}

static void course_free(struct course *course)
{
    fclose(course->console.in);
    close(course->keyboard);
    close(course->screen);
    controller_free(course->controller);
    loop_free(course->loop);
    document_free(course->controller_file);
    document_free(course->file);
    scratch_remove(course->folder);
    g_free(course);
}

// The tool in a level frame, pointing down, with its nozzle along x and dipped by `tilt`.
static struct transform tool_in(struct transform frame, double tilt)
{
    return transform_compose(frame, transform_from_axes((struct vec3){},
                                                        (struct vec3){cos(tilt), 0, -sin(tilt)},
                                                        (struct vec3){0, -1, 0},
                                                        (struct vec3){-sin(tilt), 0, -cos(tilt)}));
}

static struct transform holding_cube_in(const struct rack *rack, int slot, double wrist_error)
{
    const struct transform centre =
        transform_from_yaw((struct vec3){0, 0, CUBE_SIDE / 2}, wrist_error);
    return tool_in(transform_compose(rack_slot_pose(rack, slot), centre), 0);
}

static void assert_same_station(struct station taught, struct station truth)
{
    assert_near(vec3_distance(taught.position, truth.position), 0, 0.0001);
    assert_near(angle_wrap(taught.yaw - truth.yaw), 0, radians(0.02));
}

static void a_rack_takes_its_direction_from_its_row(void **state)
{
    struct course *course = course_begin("{}", nullptr);
    struct rack tray = course->usual.cell.tray;
    tray.first.position.x += 0.004;
    tray.first.yaw += radians(0.5);
    const struct transform first = holding_cube_in(&tray, 0, radians(2));

    reply(course, "arena's origin", "no\n");
    reply(course, "arena's origin", "s\n");
    show(course, "tray slot 1", tool_in(rack_slot_pose(&tray, 0), radians(10)), "\n");
    show(course, "leans by 10.0 deg", first, "\n");
    show(course, "slot 6", holding_cube_in(&tray, 4, 0), "\n");
    // An Enter too many answers nothing.
    show(course, "the lab file says 500.0", holding_cube_in(&tray, 5, 0), "\n\n");
    const char *const skipped[] = {"shelf slot 1", "pedestal", "regrasp", "cup's rim", "camera"};
    for (size_t i = 0; i < G_N_ELEMENTS(skipped); i++) {
        expect(course, skipped[i]);
        loop_sleep(course->loop, 0.05);
        assert_int_equal(write(course->keyboard, "s\n", 2), 2);
    }

    const struct cell cell = course_end(course);
    assert_same_station(cell.tray.first, tray.first);
    assert_same_station(cell.shelf.first, course->usual.cell.shelf.first);
    assert_same_station(cell.arena.origin, course->usual.cell.arena.origin);
    course_free(course);
}

static void the_cup_is_taught_by_the_nozzle_on_old_software(void **state)
{
    struct course *course = course_begin("{software: 3.3.4}", nullptr);
    const struct nozzle *nozzle = &course->usual.cell.nozzle;
    struct station cup = course->usual.cell.purge;
    cup.position.y += 0.005;
    cup.yaw += radians(3);
    struct transform tool = tool_in(station_pose(cup), nozzle->tilt);
    tool.t = vec3_sub(tool.t, transform_direction(tool, nozzle->tip));

    for (int i = 0; i < 5; i++)
        reply(course, "Stand", "s\n");
    show(course, "cup's rim", tool, "\n");
    reply(course, "camera", "s\n");

    assert_same_station(course_end(course).purge, cup);
    assert_false(controller_truth(course->controller).program_running);
    assert_int_equal(controller_truth(course->controller).moves, 0);
    course_free(course);
}

static void a_station_that_the_file_sets_is_not_taught_in_vain(void **state)
{
    struct course *course = course_begin("{}", "cell.purge={position: [420mm, -550mm, 40mm]}");
    for (int i = 0; i < 5; i++)
        reply(course, "Stand", "s\n");
    reply(course, "sets cell.purge; take that out to teach it.\nGuide the tool", "s\n");
    course_end(course);
    course_free(course);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rack_takes_its_direction_from_its_row),
        cmocka_unit_test(the_cup_is_taught_by_the_nozzle_on_old_software),
        cmocka_unit_test(a_station_that_the_file_sets_is_not_taught_in_vain),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
