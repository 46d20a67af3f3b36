/* Switches, such as a lid or a coin door. */
#include "daemon/evdev/decode/decoder.h"

static bool probe(UNUSED void *state, const struct decoder_source *source)
{
	return libevdev_has_event_type(source->evdev, EV_SW);
}

static bool take_event(UNUSED void *state, struct input_event *event, struct report *report)
{
	if (event->type == EV_SW)
		report_switch(report, event->code, event->value);
	return event->type == EV_SW;
}

static void end_report(UNUSED void *state, UNUSED struct report *report)
{
}

const struct decoder switches_decoder = {
	.state_size = 1,
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
