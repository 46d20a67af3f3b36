/* outer_zone: this much of the travel at the rim already reads 1, so a worn stick still gets there. */
#include "engine/action/modifier.h"

static void shape(const struct action_options *options, UNUSED struct active_binding active,
		  struct axis_value *axis)
{
	float full = 1 - option_value(options, OPTION_OUTER_ZONE) / (1 - axis->dead_zone);

	if (axis->length > 0)
		axis_set_length(axis, axis->length < full ? axis->length / full : 1);
}

const struct modifier outer_zone_modifier = { .option = OPTION_OUTER_ZONE, .shape = shape };
