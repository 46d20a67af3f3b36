/* Each client's pointer: motion, absolute positions, the wheel, and blockers. */
#pragma once

#include "engine/state.h"

void pointer_motion(struct engine *engine, struct device *device, const struct event *event);
void pointer_position(struct engine *engine, struct device *device, const struct event *event);
void pointer_scroll(struct engine *engine, struct device *device, const struct event *event);
void pointer_relative(struct engine *engine, struct device *device, const struct event *event);

/* Where an event's x and y lie in the client's viewport. */
struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event);

void pointer_warp(struct client *client, double x, double y);
bool pointer_is_blocked_at(const struct client *client, double x, double y);
bool pointer_is_blocked(const struct client *client);
