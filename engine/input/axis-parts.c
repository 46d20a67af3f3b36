/*
 * Parts of axes, such as PAD_LEFT_Y.NEG. Each is a press of its own, so it has its own edges and can
 * be a part of a chord. Only those that the seat holder binds are made.
 */
#include "engine/action/context.h"
#include "engine/input/kind.h"
#include "engine/input/press.h"

static float part_value(const struct axis *axis, enum axis_part part)
{
	float full = control_is_one_sided(axis->control) ? axis->value : (axis->value + 1) / 2;
	const float values[] = {
		[PART_POS] = axis->value,
		[PART_NEG] = -axis->value,
		[PART_FULL] = full,
		[PART_INV] = 1 - full,
	};

	return CLAMP(values[part], 0, 1);
}

static bool is_wanted(const struct engine *engine, uint16_t control)
{
	const struct client *client = engine->focus.holder;

	return client && (control_set_has(&client->contexts->index.bound, control) ||
			  control_set_has(&client->contexts->index.needs.chord_parts, control));
}

/* Releases go first, so that a flick across the centre never has both halves down. */
static void update_parts(struct engine *engine, struct device *device, const struct axis *axis,
			 uint16_t flags)
{
	for (int pressing = 0; pressing < 2; pressing++) {
		for (enum axis_part part = 0; part < PART_COUNT; part++) {
			enum axis_part of_alias =
				axis->alias_is_negative ? part_opposite(part) : part;
			struct event event = {
				.flags = flags,
				.control = control_part(axis->control, part),
				.alias = axis->alias ? control_part(axis->alias, of_alias) : 0,
				.value = part_value(axis, part),
			};

			if ((event.value > 0) == pressing &&
			    (is_wanted(engine, event.control) || is_wanted(engine, event.alias) ||
			     device_find_press(device, event.control)))
				press_apply(engine, device, &event);
		}
	}
}

static void handle_control(struct engine *engine, struct device *device, const struct event *event)
{
	if (!control_is_axis(event->control) && !control_is_axis(event->alias))
		return;

	const struct client *client = engine->focus.holder;
	const struct axis *axis = axes_note(&device->axes, event, engine->clock.now_us);
	bool continues = engine->report.continues;

	if (!axis)
		return;
	device->axes.has_parts |= client && client->contexts->index.needs.has_parts;
	if (!device->axes.has_parts)
		return;

	/* An axis and its parts change together. */
	engine->report.continues = true;
	update_parts(engine, device, axis, event->flags & EVENT_INHERITED);
	engine->report.continues = continues;
}

/* A new context inherits the parts of axes that are already away from rest. */
static void focus_changed(struct engine *engine, uint32_t changes)
{
	if (!(changes & FOCUS_CONTEXTS) || !engine->focus.holder->contexts->index.needs.has_parts)
		return;
	for (size_t i = 0; i < engine->devices.count; i++) {
		struct device *device = engine->devices.items[i];

		device->axes.has_parts = true;
		for (size_t j = 0; j < device->axes.count; j++)
			update_parts(engine, device, &device->axes.items[j], EVENT_INHERITED);
	}
}

const struct input_kind axis_parts_input = {
	.handle = { [EVENT_CONTROL] = handle_control },
	.focus_changed = focus_changed,
};
