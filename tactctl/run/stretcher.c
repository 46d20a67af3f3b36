#include "tactctl/run/stretcher.h"

#include <math.h>

#include "common/util.h"

#define DOWN_FROM 0.5F
#define UP_BELOW 0.4F

/* A change that stretching alone makes this late is part of a backlog. No hand is that fast. */
#define BACKLOG_US (100 * US_PER_MS)

/* ---- Adding ---- */

static int8_t side_of(float value, int8_t before)
{
	bool stays = value * (float)before > 0;

	if (fabsf(value) < (stays ? UP_BELOW : DOWN_FROM))
		return 0;
	return value > 0 ? 1 : -1;
}

static bool is_ordered(const struct change *change)
{
	return change->type == CHANGE_BUTTON || change->type == CHANGE_TEXT;
}

static bool is_axis(const struct change *change)
{
	return change->type == CHANGE_AXIS || change->type == CHANGE_RAW_AXIS;
}

/* Movement that piles up becomes one change. */
static bool merge(struct stretcher *stretcher, const struct change *change)
{
	for (size_t i = stretcher->count; !is_ordered(change) && i-- > 0;) {
		struct change *earlier = &stretcher->changes[i];

		if (is_ordered(earlier) && !is_axis(change))
			return false;
		if (earlier->control != change->control)
			continue;
		if (earlier->type != change->type || earlier->side != change->side)
			return false;
		if (change->type == CHANGE_DELTA)
			earlier->value += change->value;
		else
			*earlier = *change;
		return true;
	}
	return false;
}

static uint64_t paced_time_us(const struct stretcher *stretcher, const struct change *change)
{
	for (size_t i = stretcher->count; change->type == CHANGE_BUTTON && i-- > 0;) {
		const struct change *earlier = &stretcher->changes[i];

		if (earlier->type == CHANGE_BUTTON && earlier->source == change->source)
			return MAX(change->time_us,
				   earlier->paced_us + (earlier->control == change->control ?
								stretcher->least_us :
								0));
	}
	return change->time_us;
}

bool stretcher_add(struct stretcher *stretcher, struct change change)
{
	struct control_timing *timing = &stretcher->controls[change.control];
	struct change *changes = NULL;

	if (change.type == CHANGE_AXIS)
		change.side = timing->queued_side = side_of(change.value, timing->queued_side);
	if (merge(stretcher, &change))
		return true;
	change.paced_us = paced_time_us(stretcher, &change);
	if (!change.text || stretcher->count < MAX_WAITING_CHANGES)
		changes = array_grow(stretcher->changes, stretcher->count, &stretcher->capacity,
				     sizeof(change));
	if (!changes) {
		free(change.text);
		return false;
	}
	stretcher->changes = changes;
	changes[stretcher->count++] = change;
	return true;
}

bool stretcher_has(const struct stretcher *stretcher, uint32_t source, uint16_t control)
{
	for (size_t i = 0; i < stretcher->count; i++) {
		const struct change *change = &stretcher->changes[i];

		if (change->source == source &&
		    (!control || (change->control == control && change->value != 0)))
			return true;
	}
	return false;
}

/* ---- Taking ---- */

/* What the earlier changes of the queue are still waiting with. */
struct waiting {
	uint32_t sources[16]; /* that have a button or text waiting */
	size_t source_count;
	bool press; /* or text; it is no backlog, so other sources' presses wait for it too */
	bool click; /* movement must not pass it */
	bool flick; /* an axis's edge, which a later button may depend on, as in a menu */
	struct control_set axes;
};

static bool has_source(const struct waiting *waiting, uint32_t source)
{
	for (size_t i = 0; i < waiting->source_count; i++)
		if (waiting->sources[i] == source)
			return true;
	return waiting->source_count == LENGTH(waiting->sources);
}

static bool begins_something(const struct change *change)
{
	return change->type == CHANGE_TEXT || (change->type == CHANGE_BUTTON && change->value != 0);
}

static bool must_wait(const struct stretcher *stretcher, const struct waiting *waiting,
		      const struct change *change)
{
	if (is_axis(change))
		return control_set_has(&waiting->axes, change->control) ||
		       (waiting->press && change->side &&
			change->side != stretcher->controls[change->control].side);
	if (!is_ordered(change))
		return waiting->click;
	return waiting->flick || has_source(waiting, change->source) ||
	       (waiting->press && begins_something(change));
}

static bool is_unread(const struct stretcher *stretcher, uint16_t control)
{
	return stretcher->controls[control].mark > stretcher->read_mark;
}

static void note_waiting(const struct stretcher *stretcher, struct waiting *waiting,
			 const struct change *change)
{
	if (is_axis(change))
		control_set_add(&waiting->axes, change->control);
	waiting->flick |= change->type == CHANGE_AXIS;
	if (!is_ordered(change))
		return;
	if (!has_source(waiting, change->source))
		waiting->sources[waiting->source_count++] = change->source;
	waiting->press |=
		begins_something(change) && change->paced_us - change->time_us < BACKLOG_US;
	waiting->click |= begins_something(change) || is_unread(stretcher, change->control);
}

/* The side on which the change leaves its control. */
static int8_t side_after(const struct control_timing *timing, const struct change *change)
{
	if (change->type == CHANGE_BUTTON)
		return (int8_t)(change->value != 0 || (timing->holders > 1 && timing->side));
	return (int8_t)(change->type == CHANGE_AXIS ? change->side : timing->side);
}

/* A stick that swings through the centre to its other side makes no gap that could be missed. */
static uint64_t due_us(struct stretcher *stretcher, const struct change *change)
{
	const struct control_timing *timing = &stretcher->controls[change->control];
	int8_t side = side_after(timing, change);
	bool ends_press = timing->side != 0 && side != timing->side;
	bool ends_gap = timing->side == 0 && side != 0 && side == timing->side_before;

	if (!ends_press && !ends_gap)
		return 0;
	stretcher->awaits_read |= is_unread(stretcher, change->control);
	return is_unread(stretcher, change->control) ? NEVER :
						       timing->changed_us + stretcher->least_us;
}

static void set_side(struct control_timing *timing, int8_t side, uint64_t now_us)
{
	timing->side_before = timing->side;
	timing->side = side;
	timing->changed_us = now_us;
}

static struct change remove_change(struct stretcher *stretcher, size_t index, uint64_t now_us)
{
	struct change change = stretcher->changes[index];
	struct control_timing *timing = &stretcher->controls[change.control];

	array_remove(stretcher->changes, &stretcher->count, index, sizeof(change));
	change.side = side_after(timing, &change);
	change.is_edge = change.side != timing->side;
	if (change.is_edge)
		set_side(timing, change.side, now_us);
	if (change.type == CHANGE_BUTTON && change.value != 0)
		timing->holders++;
	else if (change.type == CHANGE_BUTTON && timing->holders)
		timing->holders--;
	stretcher->is_typing |= change.type == CHANGE_TEXT;
	return change;
}

bool stretcher_take(struct stretcher *stretcher, uint64_t now_us, struct change *change,
		    uint64_t *wake_us)
{
	struct waiting waiting = { .press = stretcher->is_typing, .click = stretcher->is_typing };
	uint64_t next_us = NEVER;

	stretcher->awaits_read = false;
	for (size_t i = 0; i < stretcher->count;) {
		const struct change *next = &stretcher->changes[i];
		uint64_t next_due_us =
			must_wait(stretcher, &waiting, next) ? NEVER : due_us(stretcher, next);

		if (next_due_us > now_us && !(stretcher_is_flooded(stretcher) && !next->text)) {
			next_us = MIN(next_us, next_due_us);
			note_waiting(stretcher, &waiting, &stretcher->changes[i++]);
			continue;
		}
		*change = remove_change(stretcher, i, now_us);
		if (change->is_edge || change->type != CHANGE_BUTTON)
			return true;
	}
	*wake_us = MIN(*wake_us, next_us);
	return false;
}

void stretcher_note_sent(struct stretcher *stretcher, uint16_t control, uint64_t sent_us,
			 uint64_t mark)
{
	stretcher->controls[control].changed_us = sent_us;
	stretcher->controls[control].mark = mark;
}

void stretcher_lift(struct stretcher *stretcher, uint16_t control, uint64_t now_us)
{
	if (stretcher->controls[control].side)
		set_side(&stretcher->controls[control], 0, now_us);
}

void stretcher_clear(struct stretcher *stretcher)
{
	while (stretcher->count) {
		const struct change *change = &stretcher->changes[--stretcher->count];

		stretcher->controls[change->control].holders = 0;
		free(change->text);
	}
}

void stretcher_finish(struct stretcher *stretcher)
{
	stretcher_clear(stretcher);
	free(stretcher->changes);
}
