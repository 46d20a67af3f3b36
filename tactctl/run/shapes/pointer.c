/* An absolute pointer, which stands for one player's light gun or pen. */
#include "tactctl/run/shapes/shape.h"

static bool has(uint32_t control)
{
	return control >= BTN_LEFT && control <= BTN_TASK;
}

static void describe(struct libevdev *evdev)
{
	for (uint32_t button = BTN_LEFT; button <= BTN_TASK; button++)
		libevdev_enable_event_code(evdev, EV_KEY, button, NULL);
	shape_add_position(evdev, ABS_X);
	shape_add_position(evdev, ABS_Y);
}

static void encode(struct writer *writer, const struct step *step)
{
	if (step->type == STEP_BUTTON) {
		writer_add(writer, EV_KEY, step->control, writer_is_down(writer, step->control));
		return;
	}
	writer_add(writer, EV_ABS, ABS_X, (int32_t)step->x);
	writer_add(writer, EV_ABS, ABS_Y, (int32_t)step->y);
}

const struct shape pointer_shape = {
	.label = "pointer",
	.name = "tact pointer",
	.id = { BUS_VIRTUAL },
	.is_numbered = true,
	.describe = describe,
	.has = has,
	.encode = encode,
};
