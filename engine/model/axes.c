#include "engine/model/axes.h"

#include "common/util.h"

#define REST_AFTER_US (300 * US_PER_MS)

static struct axis *find(const struct axes *axes, uint16_t control)
{
	for (size_t i = 0; i < axes->count; i++)
		if (axes->items[i].control == control)
			return &axes->items[i];
	return NULL;
}

static struct axis *find_or_add(struct axes *axes, uint16_t control)
{
	struct axis *axis = find(axes, control);

	if (axis)
		return axis;
	axis = array_grow(axes->items, axes->count, &axes->capacity, sizeof(*axis));
	if (!axis)
		return NULL;
	axes->items = axis;
	axis[axes->count] = (struct axis){ .control = control };
	return &axis[axes->count++];
}

static float rest_of(const struct axis *axis, uint64_t now_us)
{
	return now_us - axis->changed_us >= REST_AFTER_US ? axis->value : axis->rest;
}

const struct axis *axes_note(struct axes *axes, const struct event *event, uint64_t now_us)
{
	/* A d-pad's button is no axis, but the hat behind it is. */
	bool is_axis = control_is_axis(event->control), has_alias = control_is_axis(event->alias);
	bool negative = event->flags & EVENT_ALIAS_NEGATIVE;
	struct axis *axis = NULL;

	if (is_axis || has_alias)
		axis = find_or_add(axes, is_axis ? event->control : event->alias);
	if (!axis)
		return NULL;
	axis->alias = is_axis && has_alias ? event->alias : 0;
	axis->alias_is_negative = negative;
	axis->rest = rest_of(axis, now_us);
	axis->value = !is_axis && negative ? -event->value : event->value;
	axis->changed_us = now_us;
	if (event->flags & EVENT_INHERITED)
		axis->rest = axis->value;
	return axis;
}

float axes_rest(const struct axes *axes, uint16_t control, uint64_t now_us)
{
	const struct axis *axis = find(axes, control);

	return axis ? rest_of(axis, now_us) : 0;
}

void axes_settle(struct axes *axes)
{
	for (size_t i = 0; i < axes->count; i++)
		axes->items[i].rest = axes->items[i].value;
}

void axes_finish(struct axes *axes)
{
	free(axes->items);
}
