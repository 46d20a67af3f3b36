/* An absolute pointer: a pen, a light gun, or a touchpad that libinput does not read. */
#include "daemon/evdev/decode/decoder.h"

struct position {
	const struct decoder_source *source;
	bool changed;
};

static bool probe(void *state, const struct decoder_source *source)
{
	struct position *position = state;

	position->source = source;
	return source->kind == TACT_DEVICE_TABLET || (source->kind == TACT_DEVICE_TOUCHPAD &&
						      !(source->flags & TACT_DEVICE_HAS_TOUCHPAD));
}

static bool take_event(void *state, struct input_event *event, UNUSED struct report *report)
{
	struct position *position = state;

	if (event->type == EV_ABS) {
		position->changed |= event->code == ABS_X || event->code == ABS_Y;
		return !(position->source->flags & TACT_DEVICE_IS_GUN); /* its axes bind too */
	}
	if (event->type != EV_KEY)
		return false;
	position->changed = true;
	if (event->code == BTN_TOUCH)
		event->code = BTN_LEFT;
	return is_tool_code(event->code);
}

static float along(const struct libevdev *evdev, uint32_t code)
{
	return surface_position(evdev, code, libevdev_get_event_value(evdev, EV_ABS, code));
}

static void end_report(void *state, struct report *report)
{
	struct position *position = state;
	const struct libevdev *evdev = position->source->evdev;

	if (position->changed && !(report->flags & EVENT_INHERITED))
		report_position(report, position->source,
				(struct event){ .type = EVENT_POSITION,
						.x = along(evdev, ABS_X),
						.y = along(evdev, ABS_Y) });
	position->changed = false;
}

const struct decoder position_decoder = {
	.state_size = sizeof(struct position),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
