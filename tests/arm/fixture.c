#include "fixture.h"

#include <unistd.h>

void fixture_feel(struct fixture *fixture)
{
    const double depth =
        fixture->floor_height - transform_point(fixture->flange, fixture->settings.tool.centre).z;
    controller_set_force(fixture->controller,
                         (struct vec3){0, 0, fmax(0, depth) * 20000 + fixture->force_error_n});
}

static double moved(void *context, struct transform flange)
{
    struct fixture *fixture = context;
    fixture->longest_unreported =
        fmax(fixture->longest_unreported, vec3_distance(flange.t, fixture->flange.t));
    fixture->flange = flange;
    fixture_feel(fixture);
    fixture->last_motion_s = loop_now(fixture->loop);
    return fixture->room_allowance;
}

static void outputs_changed(void *context, uint32_t outputs)
{
    struct fixture *fixture = context;
    const double now_s = loop_now(fixture->loop);
    const uint32_t fallen = fixture->outputs & ~outputs;
    if (outputs & ~fixture->outputs & VALVE)
        fixture->valve_opened_s = now_s;
    if (fallen & VALVE)
        fixture->valve_shut_s = now_s;
    if (fallen & HEATER)
        fixture->heater_off_s = now_s;
    if ((fixture->outputs ^ outputs) & GRIPPER)
        controller_set_input(fixture->controller, ARM_PIN_TOOL_0,
                             outputs & GRIPPER ? !fixture->jaws_find_nothing : fixture->jaws_stick);
    fixture->outputs = outputs;
}

static void inject(void *context)
{
    struct fixture *fixture = context;
    fixture->fault_s = loop_now(fixture->loop);
    controller_inject(fixture->controller, fixture->fault, fixture->fault_duration_s);
}

struct document *arm_settings_of(struct arm_settings *settings, const char *keys)
{
    struct error error;
    g_autofree char *text = g_strdup_printf("{address: 'unix:@arm-test-%d', %s}", getpid(), keys);
    struct document *document = document_of(text);
    assert_ok(settings_read(settings, arm_settings_table, document_root(document), &error), error);
    assert_ok(arm_settings_check(settings, document_root(document), &error), error);
    return document;
}

struct fixture *fixture_new(const char *arm_keys, const char *controller_keys)
{
    struct fixture *fixture = g_new0(struct fixture, 1);
    g_autofree char *text = g_strdup_printf("{%s}", controller_keys);
    fixture->arm_document = arm_settings_of(&fixture->settings, arm_keys);
    fixture->controller_document = document_of(text);
    assert_ok(settings_read(&fixture->controller_settings, controller_settings_table,
                            document_root(fixture->controller_document), &fixture->error),
              fixture->error);
    fixture->loop = loop_new((struct loop_clock){.simulated = true});
    fixture->timer = loop_timer_new(fixture->loop, inject, fixture);
    fixture->flange = kinematics_forward(fixture->settings.model, fixture->settings.home);
    const struct controller_setup setup = {
        .address = fixture->settings.address,
        .model = fixture->settings.model,
        .joints = fixture->settings.home,
        .settings = &fixture->controller_settings,
        .room = {moved, outputs_changed, fixture},
    };
    fixture->controller = controller_new(fixture->loop, setup, &fixture->error);
    assert_ok(fixture->controller, fixture->error);
    fixture->arm = arm_new(fixture->loop, &fixture->settings, nullptr);
    return fixture;
}

void fixture_free(struct fixture *fixture)
{
    arm_free(fixture->arm);
    controller_free(fixture->controller);
    loop_timer_free(fixture->timer);
    loop_free(fixture->loop);
    document_free(fixture->arm_document);
    document_free(fixture->controller_document);
    g_free(fixture);
}

void fixture_restart_daemon(struct fixture *fixture)
{
    arm_free(fixture->arm);
    fixture->arm = arm_new(fixture->loop, &fixture->settings, nullptr);
}

void fixture_inject_later(struct fixture *fixture, double delay_s, enum controller_fault fault,
                          double duration_s)
{
    fixture->fault = fault;
    fixture->fault_duration_s = duration_s;
    loop_timer_set(fixture->timer, loop_now(fixture->loop) + delay_s);
}

struct transform fixture_home(const struct fixture *fixture)
{
    const struct arm_settings *settings = &fixture->settings;
    return transform_compose(kinematics_forward(settings->model, settings->home),
                             arm_flange_from_tool(settings));
}

struct transform fixture_tool(struct fixture *fixture)
{
    return transform_compose(controller_truth(fixture->controller).base_from_flange,
                             arm_flange_from_tool(&fixture->settings));
}

struct transform tool_down(double x, double y, double z, double yaw_deg)
{
    const struct transform down =
        transform_from_rotation_vector((struct vec3){}, (struct vec3){M_PI, 0, 0});
    return transform_compose(transform_from_yaw((struct vec3){x, y, z}, radians(yaw_deg - 90)),
                             down);
}

struct arm_load cube_load(void)
{
    return (struct arm_load){transform_identity(), {0.06, 0.06, 0.06}, 0.15};
}

struct variant {
    const char *model, *switches;
};

static int set_up(void **state)
{
    const struct variant *variant = *state;
    g_autofree char *arm_keys = g_strdup_printf("model: %s", variant->model);
    g_autofree char *controller_keys = g_strdup_printf("switches: {%s}", variant->switches);
    *state = fixture_new(arm_keys, controller_keys);
    return 0;
}

static int tear_down(void **state)
{
    fixture_free(*state);
    return 0;
}

// From the settings table, so that a new switch is covered as soon as it exists.
static GPtrArray *switch_settings(void)
{
    const struct setting *section = controller_settings_table;
    while (strcmp(section->name, "switches") != 0)
        section++;
    GPtrArray *flips = g_ptr_array_new_null_terminated(0, g_free, true);
    for (const struct setting *row = section->settings; row->name; row++) {
        if (row->type == SETTING_BOOL)
            g_ptr_array_add(flips,
                            g_strdup_printf("%s: %s", row->name,
                                            strcmp(row->fallback, "true") ? "true" : "false"));
        else
            g_ptr_array_add(flips, g_strdup_printf("%s: %.0f", row->name, row->low));
    }
    g_ptr_array_add(flips, g_strjoinv(", ", (char **)flips->pdata));
    g_ptr_array_insert(flips, 0, g_strdup(""));
    return flips;
}

int run_under_every_switch(const struct scenario *scenarios, size_t count)
{
    g_autoptr(GPtrArray) switches = switch_settings();
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(struct CMUnitTest));
    for (const struct scenario *scenario = scenarios; scenario < scenarios + count; scenario++) {
        for (const char *const *model = arm_model_names; *model; model++) {
            if (scenario->only_model && strcmp(scenario->only_model, *model) != 0)
                continue;
            const bool each_alone = model[1] == nullptr;
            for (guint i = 0; i < switches->len; i += each_alone ? 1 : switches->len - 1) {
                struct variant *variant = g_new(struct variant, 1);
                *variant = (struct variant){*model, switches->pdata[i]};
                char *name =
                    g_strdup_printf("%s [%s %.40s]", scenario->name, *model, variant->switches);
                const struct CMUnitTest test = {name, scenario->run, set_up, tear_down, variant};
                g_array_append_val(tests, test);
                g_ptr_array_add(owned, variant);
                g_ptr_array_add(owned, name);
            }
        }
    }
    return _cmocka_run_group_tests("scenarios", &g_array_index(tests, struct CMUnitTest, 0),
                                   tests->len, nullptr, nullptr);
}
