/* What moves the pointer: mice, absolute pointers and wheels, and other relative controls. */
#pragma once

#include "engine/model/root.h"

/* Where an event's x and y lie in the client's viewport. */
struct tact_vector pointer_locate(const struct client *client, const struct device *device,
				  const struct event *event);

void pointer_warp(struct client *client, struct tact_vector position);

/* Tells the client where its pointer is, after something else has moved it. */
void pointer_announce(struct client *client);
