#include "truth.h"

#include <errno.h>

#include "body.h"
#include "motherlab/body/task.h"

enum { TRUTH_DIGITS = 12 };

bool truth_open(struct room *room, struct error *error)
{
    if (!room->options.folder)
        return true;

    g_autofree char *path = g_build_filename(room->options.folder, "truth.jsonl", nullptr);
    room->truth = fopen(path, "ae");
    return room->truth ||
           error_set(error, ERROR_STOP, "cannot write %s: %s", path, g_strerror(errno));
}

void truth_close(struct room *room)
{
    if (room->truth)
        (void)fclose(room->truth);
}

void truth_write(struct room *room, const char *event, json_t *details)
{
    json_t *line = json_pack("{s:f, s:s}", "time_s", room_now(room), "event", event);

    json_object_update_new(line, details);
    if (room->truth) {
        json_dumpf(line, room->truth, JSON_COMPACT | JSON_REAL_PRECISION(TRUTH_DIGITS));
        (void)fputc('\n', room->truth);
        (void)fflush(room->truth);
    }
    json_decref(line);
}

void truth_mishap(struct room *room, const char *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    log_write(room->options.log, LOG_LEVEL_WARNING, "twin: %s", text);
    truth_write(room, event, json_pack("{s:s}", "text", text));
}

static json_t *ground_json(struct transform pose)
{
    const struct ground_pose ground = ground_pose_of(pose);
    return json_pack("{s:f, s:f, s:f}", "x_mm", 1000 * ground.x, "y_mm", 1000 * ground.y,
                     "heading_deg", degrees(ground.heading));
}

static json_t *vector_json(struct vec3 vector, double factor)
{
    return json_pack("[f, f, f]", factor * vector.x, factor * vector.y, factor * vector.z);
}

static json_t *cubes_json(const struct body *body)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < body->count; i++)
        json_array_append_new(ids, json_integer(body->cubes[i]->id));
    return ids;
}

void truth_walk(struct room *room, const struct body *body, bool at_rest)
{
    const struct transform end = body_tracked_pose(body);
    bool whole = true;
    double end_s = -INFINITY;

    for (size_t i = 0; i < body->count; i++) {
        const struct twin_cube_truth *cube = twin_cube_peek(body->cubes[i]->device);
        whole = whole && cube->gaits_completed == body->walk.completed[i] + 1;
        end_s = fmax(end_s, cube->gait_end_s + room->clock_offset_s);
    }
    truth_write(room, "walk",
                json_pack("{s:o, s:f, s:f, s:o, s:o, s:b, s:b, s:b}", "cubes", cubes_json(body),
                          "start_s", body->walk.start_s, "end_s", end_s, "start",
                          ground_json(body->walk.start), "end", ground_json(end), "whole", whole,
                          "tipped", child_tipped(end), "at_rest", at_rest));
}

void truth_joint(struct room *room, const struct body *body)
{
    const struct transform child_from_table = transform_inverse(body_tracked_pose(body));
    const struct transform rear =
        transform_compose(child_from_table, body_cube_pose(body, CUBE_REAR));

    truth_write(room, "joint",
                json_pack("{s:o, s:o, s:o, s:o}", "cubes", cubes_json(body), "rear_from_front_mm",
                          vector_json(rear.t, 2 * 1000), "rear_plate",
                          vector_json(transform_axis(rear, 0), 1), "rear_top",
                          vector_json(transform_axis(rear, 2), 1)));
}

void truth_glue_gun(struct room *room, const char *event)
{
    const struct arm_pins *pins = &room->options.arm->pins;

    truth_write(room, event,
                json_pack("{s:b, s:b}", "valve", room_output(room, pins->valve), "heater",
                          room_output(room, pins->heater)));
}
