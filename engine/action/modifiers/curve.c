/* curve: raises the length to a power. Above 1, it gives finer control near the centre. */
#include <math.h>

#include "engine/action/modifier.h"

static void shape(const struct action_options *options, UNUSED struct active_binding active,
		  struct axis_value *axis)
{
	if (axis->length < 1)
		axis_set_length(axis, powf(axis->length, option_value(options, OPTION_CURVE)));
}

const struct modifier curve_modifier = { .option = OPTION_CURVE, .shape = shape };
