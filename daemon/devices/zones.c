#include "daemon/devices/zones.h"

/* Where zones overlap, the first counts. A finger beyond the edge is on the edge, as it is for a game. */
static uint16_t control_at(const struct zone_list *list, const float matrix[6],
			   const struct event *event)
{
	const float slack = 1e-6F;
	float x = CLAMP(matrix[0] * event->x + matrix[1] * event->y + matrix[2], 0, 1);
	float y = CLAMP(matrix[3] * event->x + matrix[4] * event->y + matrix[5], 0, 1);

	for (const struct zone *zone = list->items; zone < list->items + list->count; zone++)
		if (x >= zone->left && x <= zone->left + zone->width + slack && y >= zone->top &&
		    y <= zone->top + zone->height + slack)
			return zone->control;
	return 0;
}

static bool is_held(const struct zones *zones, uint16_t control)
{
	for (size_t i = 0; i < zones->finger_count; i++)
		if (zones->fingers[i].control == control)
			return true;
	return false;
}

bool zones_divert(struct zones *zones, const float matrix[6], struct event *event)
{
	size_t i = 0;
	uint16_t control;

	if (event->type == EVENT_UNPLUG)
		zones->finger_count = 0;
	if (event->type != EVENT_TOUCH)
		return false;
	while (i < zones->finger_count && zones->fingers[i].number != event->number)
		i++;
	if (i == zones->finger_count) {
		if (event->control != TACT_PHASE_PRESS || i == LENGTH(zones->fingers) ||
		    !(control = control_at(&zones->list, matrix, event)))
			return false;
		zones->fingers[i].number = event->number;
		zones->fingers[zones->finger_count++].control = control;
	} else if (event->control == TACT_PHASE_RELEASE || event->control == TACT_PHASE_CANCEL) {
		control = zones->fingers[i].control;
		array_remove(zones->fingers, &zones->finger_count, i, sizeof(zones->fingers[0]));
		/* Only a reset of the whole panel lets go of a button with no release. */
		if (event->control == TACT_PHASE_CANCEL && !is_held(zones, control)) {
			zones->finger_count = 0;
			*event = (struct event){ event->time_us, event->device, EVENT_UNPLUG };
			return false;
		}
	} else {
		return true;
	}
	*event = (struct event){ event->time_us, event->device, EVENT_CONTROL,
				 event->flags,	 control,	.value = is_held(zones, control) };
	return false;
}
