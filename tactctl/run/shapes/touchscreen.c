/* A multitouch panel. Its first finger is also a single touch, for programs that read only that. */
#include "common/util.h"
#include "tactctl/run/shapes/shape.h"

static void describe(struct libevdev *evdev)
{
	static const uint16_t positions[] = { ABS_X, ABS_Y, ABS_MT_POSITION_X, ABS_MT_POSITION_Y };

	libevdev_enable_property(evdev, INPUT_PROP_DIRECT);
	libevdev_enable_event_code(evdev, EV_KEY, BTN_TOUCH, NULL);
	shape_add_axis(evdev, ABS_MT_SLOT, 0, TACT_MAX_CONTACTS - 1);
	shape_add_axis(evdev, ABS_MT_TRACKING_ID, 0, UINT16_MAX);
	for (size_t i = 0; i < LENGTH(positions); i++)
		shape_add_position(evdev, positions[i]);
}

static bool is_touched(const struct writer *writer)
{
	for (size_t slot = 0; slot < TACT_MAX_CONTACTS; slot++)
		if (writer_is_down(writer, FINGER_CONTROL(slot)))
			return true;
	return false;
}

static void add_position(struct writer *writer, const struct step *step)
{
	if (!writer->first_finger)
		writer->first_finger = step->control;
	writer_add(writer, EV_ABS, ABS_MT_POSITION_X, (int32_t)step->x);
	writer_add(writer, EV_ABS, ABS_MT_POSITION_Y, (int32_t)step->y);
	if (writer->first_finger == step->control) {
		writer_add(writer, EV_ABS, ABS_X, (int32_t)step->x);
		writer_add(writer, EV_ABS, ABS_Y, (int32_t)step->y);
	}
}

static void encode(struct writer *writer, const struct step *step)
{
	bool is_down = writer_is_down(writer, step->control);

	writer_add(writer, EV_ABS, ABS_MT_SLOT, step->control - FINGER_CONTROL(0));
	if (step->type == STEP_BUTTON)
		writer_add(writer, EV_ABS, ABS_MT_TRACKING_ID,
			   is_down ? ++writer->last_touch_id : -1);
	if (is_down)
		add_position(writer, step);
	else if (writer->first_finger == step->control)
		writer->first_finger = 0;
	if (step->type == STEP_BUTTON)
		writer_add(writer, EV_KEY, BTN_TOUCH, is_touched(writer));
}

const struct shape touchscreen_shape = {
	.label = "touchscreen",
	.name = "tact touchscreen",
	.id = { BUS_VIRTUAL },
	.describe = describe,
	.encode = encode,
};
