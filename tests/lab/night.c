#include "night.h"

#include "cli/open_lab.h"

enum { MOST_FAULTS = 60 };

static void note(void *context, enum rig_note kind, const char *text)
{
    g_string_append_printf(context, "%s\n", text);
}

static void open_rig(struct night *night)
{
    night->rig = open_lab(&night->options, &night->error);
    assert_ok(night->rig, night->error);
}

struct night *night_begin(const char *const *changes)
{
    struct night *night = g_new0(struct night, 1);
    struct error *error = &night->error;
    night->folder = scratch_new();
    night->notes = g_string_new("");
    night->file = document_load("config/lab.twin.yaml", error);
    assert_ok(night->file, *error);
    static const char *const quick[] = {
        "glue.bond=12s",     "twin.glue.set=10s", "glue.warm_up=10s", "twin.glue.warm_up=8s",
        "glue.lift_test=1s", "cubes.count=6",     "handling.rest=0s"};
    for (size_t i = 0; i < G_N_ELEMENTS(quick); i++)
        assert_ok(document_set(night->file, quick[i], error), *error);
    for (; *changes; changes++)
        assert_ok(document_set(night->file, *changes, error), *error);
    night->log = log_to_stderr(LOG_LEVEL_DEBUG);
    night->options =
        (struct rig_options){.kind = RIG_LAB,
                             .lab = night->file,
                             .folder = night->folder,
                             .campaign = "test",
                             .seed = 1,
                             .task = {{0.15, 0}, 2.5, FITNESS_DISTANCE},
                             .costs = {900, 36},
                             .log = g_getenv("MOTHERLAB_TEST_LOG") ? &night->log : nullptr,
                             .note = note,
                             .note_context = night->notes};
    night->gait = (struct rig_values){3,
                                      {{"amplitude", nullptr, 30},
                                       {"front_origin", nullptr, 108},
                                       {"rear_origin", nullptr, 110}}};
    night_choose(night, "back", 10);
    open_rig(night);
    return night;
}

void night_restart(struct night *night)
{
    night->options.elapsed_s = loop_now(night->rig->loop);
    rig_close(night->rig);
    open_rig(night);
}

void night_start_over(struct night *night)
{
    rig_close(night->rig);
    scratch_remove(night->folder);
    night->options.folder = night->folder = scratch_new();
    open_rig(night);
}

void night_free(struct night *night)
{
    rig_close(night->rig);
    document_free(night->file);
    g_string_free(night->notes, true);
    scratch_remove(night->folder);
    g_free(night);
}

void night_end(struct night *night)
{
    static const char *const unsafe[] = {"collision", "glued_twice", "spill", "cold_glue"};
    for (size_t i = 0; i < G_N_ELEMENTS(unsafe); i++) {
        json_auto_t *events = night_truth(night, unsafe[i]);
        if (json_array_size(events) > 0)
            fail_msg("%s", json_string_value(json_object_get(json_array_get(events, 0), "text")));
    }
    night_free(night);
}

void night_choose(struct night *night, const char *orientation, double offset_mm)
{
    night->body =
        (struct rig_values){2, {{"orientation", orientation}, {"offset", nullptr, offset_mm}}};
}

bool night_build(struct night *night, bool fresh)
{
    struct rig_build_result result;
    const struct rig_build order = {night->builds + 1, &night->body, fresh};
    const bool built = rig_build(night->rig, &result, &order, &night->error);
    json_decref(result.details);
    night->builds += built;
    return built;
}

bool night_trial(struct night *night)
{
    const struct rig_trial order = {++night->trials, &night->body, &night->gait};
    const bool tried = rig_trial(night->rig, &night->result, &order, &night->error);
    json_decref(night->result.details);
    night->result.details = nullptr;
    return tried;
}

bool night_score(struct night *night)
{
    for (int faults = 0; faults < MOST_FAULTS; faults++) {
        const bool in_arena = rig_quote(night->rig, &night->body).access == RIG_IN_ARENA;
        if ((in_arena || night_build(night, false)) && night_trial(night))
            return true;
        if (night->options.log)
            print_message("fault: %s\n", night->error.text);
        if (night->error.kind != ERROR_RETRY && night->error.kind != ERROR_WAIT)
            return false;
        night->faults++;
        if (night->error.kind == ERROR_WAIT)
            loop_sleep(night->rig->loop, 30);
    }
    return false;
}

json_t *night_truth(const struct night *night, const char *event)
{
    g_autofree char *path = g_build_filename(night->folder, "twin", "truth.jsonl", nullptr);
    g_autofree char *text = nullptr;
    assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    json_t *events = json_array();
    for (size_t i = 0; lines[i]; i++) {
        json_auto_t *line = json_loads(lines[i], 0, nullptr);
        if (g_strcmp0(json_string_value(json_object_get(line, "event")), event) == 0)
            json_array_append(events, line);
    }
    return events;
}

int night_count(const struct night *night, const char *event)
{
    json_auto_t *events = night_truth(night, event);
    return (int)json_array_size(events);
}

static struct ground_pose true_pose(json_t *walk, const char *key)
{
    struct rig_pose pose;
    assert_int_equal(json_unpack(json_object_get(walk, key), "{sFsFsF}", "x_mm", &pose.x_mm, "y_mm",
                                 &pose.y_mm, "heading_deg", &pose.heading_deg),
                     0);
    return (struct ground_pose){pose.x_mm / 1000, pose.y_mm / 1000, radians(pose.heading_deg)};
}

void assert_true_score(const struct night *night)
{
    // The twin writes a walk down when it is next looked at, with the child at rest.
    loop_sleep(night->rig->loop, 3);
    g_bytes_unref(rig_photo(night->rig));
    json_auto_t *walks = night_truth(night, "walk");
    json_t *walk = json_array_get(walks, json_array_size(walks) - 1);
    assert_true(json_is_true(json_object_get(walk, "whole")));
    const struct ground_pose start = true_pose(walk, "start");
    const struct ground_pose end = true_pose(walk, "end");
    assert_near(night->result.fitness, task_fitness(&night->options.task, start, end), 0.5);
    assert_near(angle_wrap(start.heading), 0, radians(60));
    assert_near(angle_wrap(radians(night->result.end.heading_deg) - end.heading), 0, radians(1));
}
