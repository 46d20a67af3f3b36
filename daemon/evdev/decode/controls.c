/* Keys, buttons and absolute axes, under their pad names where a mapping gives them any. */
#include "daemon/devices/pad.h"
#include "daemon/evdev/decode/decoder.h"
#include "daemon/evdev/decode/right-stick.h"

struct controls {
	const struct decoder_source *source;
	struct pad pad;
	bool stick_in_doubt;

	/* Keys wait for the end of the report, so that they follow all of its movement. */
	size_t key_count;
	struct {
		uint16_t code;
		bool down;
	} keys[KEY_CNT];
};

static bool probe(void *state, const struct decoder_source *source)
{
	struct controls *controls = state;

	controls->source = source;
	pad_init(&controls->pad, source->evdev, source->mapping);
	controls->stick_in_doubt = source->alternative->count > 0;
	return true;
}

static void settle_right_stick(struct controls *controls, struct report *report)
{
	const struct decoder_source *source = controls->source;
	enum right_stick found = right_stick_find(source->evdev);

	controls->stick_in_doubt = found == RIGHT_STICK_UNKNOWN;
	if (found ==
	    (mapping_has_stick_on_z(source->mapping) ? RIGHT_STICK_NOT_ON_Z : RIGHT_STICK_ON_Z))
		pad_remap(&controls->pad, report, source->alternative);
}

/* A keyboard that is also a joystick must not give away a desktop's passwords. */
static bool is_private(const struct controls *controls, uint32_t key)
{
	return *controls->source->desktop_active && control_class(key) == CLASS_KEYBOARD &&
	       !pad_maps(&controls->pad, key);
}

static bool take_event(void *state, struct input_event *event, struct report *report)
{
	struct controls *controls = state;

	if (event->type == EV_ABS) {
		if (controls->stick_in_doubt)
			settle_right_stick(controls, report);
		pad_change(&controls->pad, report, TACT_ABS + event->code, event->value);
		return true;
	}
	if (event->type != EV_KEY || !control_is_key(event->code))
		return false;
	if (controls->key_count < LENGTH(controls->keys) &&
	    !(event->value && is_private(controls, event->code))) {
		controls->keys[controls->key_count].code = event->code;
		controls->keys[controls->key_count++].down = event->value;
	}
	return true;
}

static void end_report(void *state, struct report *report)
{
	struct controls *controls = state;

	for (size_t i = 0; i < controls->key_count; i++)
		pad_change(&controls->pad, report, controls->keys[i].code, controls->keys[i].down);
	controls->key_count = 0;
}

const struct decoder controls_decoder = {
	.state_size = sizeof(struct controls),
	.probe = probe,
	.event = take_event,
	.end_report = end_report,
};
