/* dead_zone and axial. A stick has its device's dead zone unless the action sets one. */
#include <math.h>

#include "engine/action/modifier.h"

static float value_of(const struct device *device, uint16_t control)
{
	FOR_EACH_PRESS_OF(device, press)
		if (press_is(press, control))
			return press_value(press, control);
	return 0;
}

/* The other axis of the stick, or 0 if this one stands alone, as a wheel's or a pedal's does. */
static uint16_t partner_on(const struct device *device, uint16_t control)
{
	uint16_t partner = control_partner(control);
	bool is_rotation = partner == TACT_ABS + ABS_RX || partner == TACT_ABS + ABS_RY;
	bool is_right = partner == TACT_PAD_RIGHT_X || partner == TACT_PAD_RIGHT_Y;
	uint32_t lone = is_rotation || is_right ? DEVICE_LONE_RX_RY : DEVICE_LONE_X_Y;

	return device->info.options & lone ? 0 : partner;
}

/* Rescales what lies outside the dead zone, so that the value rises smoothly from 0 to 1. */
static void shape(const struct action_options *options, struct active_binding active,
		  struct axis_value *axis)
{
	const struct device *device = active.press->device;
	uint16_t partner = partner_on(device, active.control);
	bool is_asked_for =
		device->info.options & DEVICE_OWN_DEAD_ZONE && control_partner(active.control);
	float dead_zone = partner || is_asked_for ? device->info.dead_zone : 0;
	float length = axis->length;

	if (option_is_set(options, OPTION_DEAD_ZONE))
		dead_zone = option_value(options, OPTION_DEAD_ZONE);
	if (partner && !option_is_set(options, OPTION_AXIAL))
		length = hypotf(axis->value, value_of(device, partner));

	axis->dead_zone = dead_zone;
	axis->length = length;
	if (length <= dead_zone) {
		axis->value = axis->length = 0;
	} else if (length < 1) {
		axis->value = axis->value * (length - dead_zone) / ((1 - dead_zone) * length);
		axis->length = (length - dead_zone) / (1 - dead_zone);
	}
}

const struct modifier dead_zone_modifier = { .option = OPTION_COUNT, .shape = shape };
