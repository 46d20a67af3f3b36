#include "protocol/fold.h"

#include <math.h>

#include "common/util.h"
#include "protocol/event.h"

static uint64_t down_until(const struct action_change *change, uint64_t start_us, uint64_t end_us)
{
	uint64_t since_us = change->flags & CHANGE_TOUCHED ? change->last_us : start_us;
	bool held = change->flags & CHANGE_HELD;

	return change->down_us + (held && end_us > since_us ? end_us - since_us : 0);
}

static void fold_times(struct action_change *into, const struct action_change *next)
{
	if (!(into->flags & CHANGE_TOUCHED))
		into->first_us = next->first_us;
	if (into->presses)
		fold_age_press(into, next->last_us - MIN(into->last_us, next->last_us));
	else
		into->press_age_us = next->press_age_us;
	into->last_us = next->last_us;
}

static void fold_values(struct action_change *into, const struct action_change *next)
{
	into->delta += next->delta;
	into->value = next->value;
	if (fabsf(next->peak) >= fabsf(into->peak))
		into->peak = next->peak;
}

void fold_action(struct action_change *into, const struct action_change *next, uint64_t start_us)
{
	/* A stick that moves below its threshold is not down and has no edge. */
	if (!((into->flags | next->flags) & ~(uint32_t)CHANGE_TOUCHED) &&
	    !(next->presses | next->releases | next->down_us | next->repeats)) {
		fold_times(into, next);
		fold_values(into, next);
		into->flags = CHANGE_TOUCHED;
		return;
	}

	uint32_t releases = next->releases;
	uint16_t flags = next->flags | CHANGE_TOUCHED;

	/* The press was dropped here, so its release must go too. */
	if (fold_began_reported(next) && !(into->flags & CHANGE_REPORTED)) {
		if (releases)
			releases--;
		else
			flags &= (uint16_t)~CHANGE_REPORTED;
	}

	into->down_us = down_until(into, start_us, next->first_us) + next->down_us;
	fold_times(into, next);
	fold_values(into, next);
	into->presses += next->presses;
	into->releases += releases;
	into->cancels += MIN(next->cancels, releases);
	if (next->presses)
		into->device = next->device;
	else
		flags |= into->flags & CHANGE_NEGATIVE;
	into->flags = flags;
	fold_add_repeats(into, next->repeats);
}

void fold_drop_edges(struct action_change *change)
{
	uint32_t owed = fold_began_reported(change) && change->releases;
	uint16_t kept = change->presses ? CHANGE_HELD : CHANGE_HELD | CHANGE_REPORTED;

	*change = (struct action_change){
		.value = change->value,
		.releases = owed,
		.cancels = owed,
		.flags = change->flags & kept,
	};
}

uint64_t fold_down_us(const struct action_change *change, struct window window)
{
	return MIN(down_until(change, window.start_us, window.end_us),
		   window.end_us - window.start_us);
}

struct tact_action_state fold_read(const struct action_change *change, bool stretch,
				   struct window window)
{
	bool stretched = fold_is_stretched(change, stretch);
	bool held = stretched || change->flags & CHANGE_HELD;
	uint64_t interval_us = window.end_us - window.start_us;

	return (struct tact_action_state){
		.value = stretched ? change->peak : (float)(change->value + change->delta),
		.down_fraction = interval_us ?
					 (float)fold_down_us(change, window) / (float)interval_us :
					 (float)held,
		.presses = change->presses,
		.releases = change->releases - stretched,
		.cancels = change->cancels,
		.held = held,
		.repeats = change->repeats,
		.negative = change->flags & CHANGE_NEGATIVE,
	};
}

struct tact_pointer fold_read_pointer(const struct pointer_change *change)
{
	return (struct tact_pointer){
		.x = change->x,
		.y = change->y,
		.dx = change->dx,
		.dy = change->dy,
		.wheel = (float)change->wheel_v120 / NOTCH_V120,
		.hwheel = (float)change->hwheel_v120 / NOTCH_V120,
	};
}
