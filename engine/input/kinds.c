#include "engine/input/kinds.h"

extern const struct input_kind pointer_input, pointer_change_input, wheel_input, touch_input,
	button_input, axis_parts_input, keyboard_input, sensors_input, touchpad_input,
	battery_input, scanner_input;

/* On an unplug, fingers lift before buttons come up, and keys before their modifiers are dropped. */
static const struct input_kind *const table[] = {
	&pointer_input,	 &pointer_change_input, &wheel_input,	 &touch_input,
	&button_input,	 &axis_parts_input,	&keyboard_input, &sensors_input,
	&touchpad_input, &battery_input,	&scanner_input,
};

static_assert(LENGTH(table) <= MAX_BLOCKS, "each kind may need a block of its own");

#define CALL_EACH(function, ...)                                   \
	do {                                                       \
		for (size_t row = 0; row < LENGTH(table); row++)   \
			if (table[row]->function)                  \
				table[row]->function(__VA_ARGS__); \
	} while (0)

bool inputs_init(struct engine *engine)
{
	for (size_t row = 0; row < LENGTH(table); row++)
		if (!blocks_add(&engine->input_state, table[row], table[row]->engine_state_size))
			return false;
	CALL_EACH(init, engine);
	return true;
}

bool inputs_add_device_state(struct device *device)
{
	for (size_t row = 0; row < LENGTH(table); row++)
		if (!blocks_add(&device->input_state, table[row], table[row]->device_state_size))
			return false;
	return true;
}

bool inputs_add_client_state(struct client *client)
{
	for (size_t row = 0; row < LENGTH(table); row++)
		if (!blocks_add(&client->input_state, table[row], table[row]->client_state_size))
			return false;
	return true;
}

void inputs_finish(struct engine *engine)
{
	CALL_EACH(finish, engine);
}

void inputs_handle(struct engine *engine, struct device *device, const struct event *event)
{
	assert(event->type < EVENT_TYPE_END);
	for (size_t row = 0; row < LENGTH(table); row++)
		if (table[row]->takes && table[row]->takes(engine, device, event))
			return;
	CALL_EACH(handle[event->type], engine, device, event);
}

void inputs_configure_device(struct engine *engine, struct device *device,
			     const struct device_info *before)
{
	CALL_EACH(configure_device, engine, device, before);
}

void inputs_cancel_device(struct engine *engine, struct device *device)
{
	CALL_EACH(cancel_device, engine, device);
}

void inputs_focus_changed(struct engine *engine, uint32_t changes)
{
	CALL_EACH(focus_changed, engine, changes);
}

size_t inputs_publish_size(void)
{
	size_t size = 0;

	for (size_t row = 0; row < LENGTH(table); row++)
		size += table[row]->publish_size;
	return size;
}

void inputs_publish_changes(struct client *client)
{
	CALL_EACH(publish_changes, client);
}

void inputs_publish(struct client *client)
{
	CALL_EACH(publish, client);
}
