/* Runs the table of input kinds. Each call here asks every kind in turn. */
#pragma once

#include "engine/input/kind.h"

/* These three give false if memory runs out. The owner of the blocks frees them in either case. */
bool inputs_init(struct engine *engine);
bool inputs_add_device_state(struct device *device);
bool inputs_add_client_state(struct client *client);

/* Only after inputs_init() has succeeded. */
void inputs_finish(struct engine *engine);

void inputs_handle(struct engine *engine, struct device *device, const struct event *event);
void inputs_configure_device(struct engine *engine, struct device *device,
			     const struct device_info *before);
void inputs_cancel_device(struct engine *engine, struct device *device);
void inputs_focus_changed(struct engine *engine, uint32_t changes);

size_t inputs_publish_size(void);
void inputs_publish_changes(struct client *client);
void inputs_publish(struct client *client);
