/* Relative axes: pointer motion, wheels and dials. */
#include "daemon/evdev/decode/decoder.h"

struct relative {
	const struct libevdev *evdev;
	bool moves_pointer; /* a device with only one of the two axes is a spinner */
	struct event motion, scroll; /* summed over the report; without a type while unused */
};

static bool probe(void *state, const struct decoder_source *source)
{
	struct relative *relative = state;

	relative->evdev = source->evdev;
	relative->moves_pointer = libevdev_has_event_code(source->evdev, EV_REL, REL_X) &&
				  libevdev_has_event_code(source->evdev, EV_REL, REL_Y);
	return libevdev_has_event_type(source->evdev, EV_REL);
}

static void add_to(struct event *sum, uint16_t type, bool horizontal, float delta)
{
	float *axis = horizontal ? &sum->dx : &sum->dy;

	sum->type = type;
	*axis = report_bounded(*axis + delta);
}

static bool take_event(void *state, struct input_event *event, struct report *report)
{
	struct relative *relative = state;
	uint32_t code = event->code;
	float delta = report_bounded(event->value);

	if (event->type != EV_REL)
		return false;
	if (relative->moves_pointer && (code == REL_X || code == REL_Y)) {
		add_to(&relative->motion, EVENT_MOTION, code == REL_X, delta);
	} else if (code == REL_WHEEL_HI_RES || code == REL_HWHEEL_HI_RES) {
		add_to(&relative->scroll, EVENT_SCROLL, code == REL_HWHEEL_HI_RES, delta);
	} else if (code == REL_WHEEL || code == REL_HWHEEL) {
		uint32_t fine = code == REL_WHEEL ? REL_WHEEL_HI_RES : REL_HWHEEL_HI_RES;

		/* A wheel with fine steps sends its whole notches too, and must not count twice. */
		if (!libevdev_has_event_code(relative->evdev, EV_REL, fine))
			add_to(&relative->scroll, EVENT_SCROLL, code == REL_HWHEEL,
			       delta * NOTCH_V120);
	} else {
		report_add(report, (struct event){ .type = EVENT_RELATIVE,
						   .control = (uint16_t)(TACT_REL + code),
						   .value = delta });
	}
	return true;
}

static void end_report(void *state, struct report *report)
{
	struct relative *relative = state;

	relative->motion.x = relative->motion.dx;
	relative->motion.y = relative->motion.dy;
	if (relative->motion.type)
		report_add(report, relative->motion);
	if (relative->scroll.type)
		report_add(report, relative->scroll);
	relative->motion = relative->scroll = (struct event){ 0 };
}

const struct decoder relative_decoder = {
	.state_size = sizeof(struct relative),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
