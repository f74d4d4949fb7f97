// The ground truth: a line of JSON for each thing that really happened. Only tests read it.
#ifndef MOTHERLAB_TWIN_ROOM_TRUTH_H
#define MOTHERLAB_TWIN_ROOM_TRUTH_H

#include "room.h"

// Opens the file in the room's folder, if it has one, to add to it.
bool truth_open(struct room *room, struct error *error);
void truth_close(struct room *room);

// Takes over `details`, an object, and adds the event's name and the room's time.
void truth_write(struct room *room, const char *event, json_t *details);

// Something that a sound lab never causes. The sentence also goes to the log.
[[gnu::format(printf, 3, 4)]]
void truth_mishap(struct room *room, const char *event, const char *format, ...);

// The walk that has just ended.
void truth_walk(struct room *room, const struct body *body, bool at_rest);
// The child that has just been made.
void truth_joint(struct room *room, const struct body *body);
// The valve and the heater, as they are now.
void truth_glue_gun(struct room *room, const char *event);

#endif
