/* Mice, absolute pointers and dials. */
#pragma once

#include "engine/model/root.h"

/* Where an event's x and y lie in the client's viewport. */
struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event);

/* Applies an EVENT_MOTION. */
void pointer_take_motion(struct engine *engine, struct device *device, const struct event *event);
