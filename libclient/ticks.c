#include "libclient/ticks.h"

#include <math.h>

#include "libclient/context.h"
#include "libclient/latch.h"

#define DEFAULT_BACKLOG_MS 250

void ticks_init(struct ticks *ticks, uint64_t now_us)
{
	*ticks = (struct ticks){ .start_us = now_us, .backlog_us = DEFAULT_BACKLOG_MS * US_PER_MS };
}

void ticks_finish(struct ticks *ticks)
{
	free(ticks->waiting);
}

static struct tact_slot slot_of(const struct action_change *change, bool stretch,
				struct window window)
{
	struct tact_action_state state = fold_read(change, stretch, window);

	return (struct tact_slot){
		.value = state.value,
		.presses = state.presses,
		.releases = state.releases,
		.cancels = state.cancels,
		.down = (uint16_t)lrintf(state.down_fraction * UINT16_MAX),
		.held = state.held,
	};
}

/* The slots are those of the newest map asked for, which is the one that the game reads with. */
static void make_command(const struct ticks *ticks, struct context *context, uint32_t flags,
			 struct window window)
{
	const struct table *table = context->table;
	size_t known = context->view.table->names.count;
	bool changed = context->latched_changed;

	context->command = (struct tact_command){
		.tick = ticks->number,
		.sequence = ticks->sequence,
		.fingerprint = table->fingerprint,
		.flags = flags,
		.pointer = fold_read_pointer(&ticks->pointers[view_is_hosts(&context->view)]),
	};
	for (size_t slot = 0; slot < table->slot_count; slot++)
		if (table->slots[slot] < known)
			context->command.slots[slot] = slot_of(
				&context->latched[table->slots[slot]], table->stretch, window);

	context->latched_changed =
		changed && fold_restart_all(context->latched, known, table->stretch);
}

static void run_tick(struct tact *tact, uint64_t end_us, uint32_t flags)
{
	struct ticks *ticks = &tact->ticks;
	struct window window = { MIN(ticks->start_us, end_us), end_us };
	LOCKED(tact);

	ticks->sequence++;
	for (struct view *view = tact->frame.views; view; view = view->next)
		make_command(ticks, context_of(view), flags, window);
	latch_drop_deltas(ticks);
	ticks->number++;
	ticks->start_us = end_us;
	ticks->crowded = false;
}

bool tact_next_tick(struct tact *tact)
{
	struct ticks *ticks = &tact->ticks;

	if (!ticks_are_running(ticks))
		return false;

	uint64_t end_us = grid_start_us(&ticks->grid, ticks->step + 1);

	if (end_us > ticks->horizon_us)
		return false;

	uint64_t ended = grid_step(&ticks->grid, ticks->horizon_us);
	uint64_t last_end_us = grid_start_us(&ticks->grid, ended);
	bool folded = ticks->crowded || last_end_us - end_us > ticks->backlog_us;

	if (folded) {
		ticks->number += ended - 1 - ticks->step;
		ticks->step = ended - 1;
		end_us = last_end_us;
	}
	ticks->step++;
	latch_until(tact, end_us);
	run_tick(tact, end_us, folded ? TACT_COMMAND_FOLDED : 0);
	return true;
}

void tact_begin_tick(struct tact *tact)
{
	latch_until(tact, NEVER);
	run_tick(tact, tact->frame.info.time_us, 0);
}

/* Lays the grid anew from now, and tells the daemon where ticks end. */
static void restart_clock(struct tact *tact)
{
	struct ticks *ticks = &tact->ticks;

	latch_until(tact, NEVER);
	ticks->grid.origin_us = ticks->start_us = tact->backend->now_us(tact);
	ticks->step = 0;

	LOCKED(tact);
	tact->wishes.state.ticks = ticks_are_running(ticks) ? ticks->grid : (struct grid){ 0 };
	wishes_send(tact, WISH_STATE);
}

int tact_set_tick_rate(struct tact *tact, uint32_t numerator, uint32_t denominator)
{
	struct ticks *ticks = &tact->ticks;

	if (numerator && !grid_is_tick_rate(numerator, denominator))
		return fail(
			-EINVAL,
			"the tick rate %u/%u is outside the limits: 1 to %d a second, with terms up to %d",
			numerator, denominator, MAX_TICK_HZ, MAX_RATE_TERM);
	if (numerator == ticks->grid.numerator && denominator == ticks->grid.denominator)
		return 0;
	if (!latch_make_room(ticks))
		return fail(-ENOMEM, "out of memory");
	ticks->grid = (struct grid){ .numerator = numerator, .denominator = denominator };
	restart_clock(tact);
	return 0;
}

void tact_set_paused(struct tact *tact, bool paused)
{
	struct ticks *ticks = &tact->ticks;

	if (paused == ticks->paused)
		return;
	if (!paused)
		latch_drop_edges(tact);
	ticks->paused = paused;
	restart_clock(tact);
	if (paused)
		return;
	ticks->resumed_us = ticks->start_us;
	ticks->resuming = tact->ring.ring;
	ticks->resumed_head = ticks->resuming ? ring_head(&tact->ring) : 0;
}

void tact_set_backlog_limit(struct tact *tact, uint32_t limit_ms)
{
	tact->ticks.backlog_us = limit_ms * US_PER_MS;
}

float tact_tick_fraction(const struct tact *tact)
{
	const struct ticks *ticks = &tact->ticks;

	if (!ticks_are_running(ticks))
		return 0;

	uint64_t start_us = grid_start_us(&ticks->grid, ticks->step);
	uint64_t end_us = grid_start_us(&ticks->grid, ticks->step + 1);
	uint64_t now_us = tact->backend->now_us(tact);

	return (float)(CLAMP(now_us, start_us, end_us) - start_us) / (float)(end_us - start_us);
}

uint64_t ticks_own_deadline_us(const struct tact *tact)
{
	if (!ticks_are_running(&tact->ticks) || tact->status == TACT_STATUS_FOCUSED)
		return NEVER;
	return grid_end_us(&tact->ticks.grid, tact->ticks.horizon_us);
}

int tact_set_view(struct tact *tact, tact_context handle, const float quaternion[4])
{
	LOCKED(tact);
	struct context *context = context_find(tact, handle.id);

	if (!context)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	for (size_t i = 0; i < 4; i++)
		if (!isfinite(quaternion[i]))
			return fail(-EINVAL, "a view must be finite");
	memcpy(context->orientation, quaternion, sizeof(context->orientation));
	return 0;
}

struct tact_command tact_command(struct tact *tact, tact_context handle)
{
	LOCKED(tact);
	const struct context *context = context_find(tact, handle.id);
	struct tact_command command = { .view = { 0, 0, 0, 1 } };

	if (!context || !context->table)
		return command;
	command = context->command;
	memcpy(command.view, context->orientation, sizeof(command.view));

	/* A context that is newer than the tick has an empty command for it. */
	if (!command.fingerprint) {
		command.tick = tact->ticks.number - (tact->ticks.number > 0);
		command.sequence = tact->ticks.sequence;
		command.fingerprint = context->table->fingerprint;
	}
	return command;
}
