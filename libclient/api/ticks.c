/* The public calls for ticks and commands. */
#include <math.h>

#include "libclient/api/recording.h"
#include "libclient/command/command.h"

static void make_commands(struct tact *tact, const struct tick *tick)
{
	LOCKED(&tact->lock);
	accumulator_end_tick(&tact->accumulator, tick);
}

static void end_tick(struct tact *tact, const struct tick *tick)
{
	make_commands(tact, tick);
	if (UNLIKELY(tact->recording))
		recording_add_tick(tact);
}

static COLD bool play_tick(struct tact *tact, bool only_ended)
{
	bool has_tick = playback_next_tick(tact, only_ended);
	LOCKED(&tact->lock);

	LIST_FOR_EACH(struct attached_context, context, &tact->desired.contexts.list, desired.link)
		context->tick.has_new_view &= !has_tick;
	return has_tick;
}

static COLD void get_played(const struct tact *tact, const struct attached_context *context,
			    struct tact_command *parts, size_t part_count)
{
	playback_get_command(tact, context ? context->desired.id : 0, parts, part_count);
	if (context && context->tick.has_new_view)
		memcpy(parts->view, context->tick.view, sizeof(parts->view));
}

static COLD void warn_of_no_rate(struct tact *tact)
{
	LOCKED(&tact->lock);
	warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_NO_TICK_RATE);
}

bool tact_next_tick(struct tact *tact)
{
	struct tick tick;

	if (UNLIKELY(tact->is_playing))
		return play_tick(tact, true);
	if (UNLIKELY(!tact->clock.has_had_rate))
		warn_of_no_rate(tact);
	if (!tick_clock_next(&tact->clock, tact->accumulator.overflowed, &tick))
		return false;

	/* Polled input is dated when it was found, and may well have happened within this tick. */
	bool takes_all = tact->polled_us >= tick.end_us && !tick_clock_has_next(&tact->clock);

	accumulator_drain(&tact->accumulator, takes_all ? NEVER : tick.end_us);
	end_tick(tact, &tick);
	return true;
}

void tact_begin_tick(struct tact *tact)
{
	if (UNLIKELY(tact->is_playing)) {
		play_tick(tact, false);
		return;
	}

	struct tick tick = tick_clock_step(&tact->clock, tact->frame.info.time_us);

	accumulator_drain(&tact->accumulator, NEVER);
	end_tick(tact, &tick);
}

/* Tells the accumulator and the daemon that the clock has started, stopped or changed its rate. */
static void announce_clock(struct tact *tact, uint64_t now_us)
{
	bool running = tick_clock_is_running(&tact->clock);

	if (!running || !tact->accumulator.queueing)
		accumulator_restart(&tact->accumulator, now_us, running);

	LOCKED(&tact->lock);
	tact->desired.state.ticks = tick_clock_grid(&tact->clock);
	desired_send(&tact->desired, DESIRED_STATE);
}

int tact_set_tick_rate(struct tact *tact, uint32_t numerator, uint32_t denominator)
{
	if (numerator && !grid_is_tick_rate(numerator, denominator))
		return fail(
			-EINVAL,
			"the tick rate %u/%u is outside the limits: 1 to %d a second, with terms up to %d",
			numerator, denominator, MAX_TICK_HZ, MAX_RATE_TERM);
	if (numerator == tact->clock.grid.numerator && denominator == tact->clock.grid.denominator)
		return 0;
	if (!accumulator_allocate_queue(&tact->accumulator))
		return fail(-ENOMEM, "out of memory");

	uint64_t now_us = tact->backend->now_us(tact);

	tick_clock_set_rate(&tact->clock, numerator, denominator, now_us);
	announce_clock(tact, now_us);
	return 0;
}

void tact_set_paused(struct tact *tact, bool paused)
{
	if (paused == tact->clock.paused)
		return;

	uint64_t now_us = tact->backend->now_us(tact);

	if (paused) {
		tick_clock_pause(&tact->clock);
		announce_clock(tact, now_us);
		return;
	}
	accumulator_drop_edges(&tact->accumulator, now_us);
	tick_clock_resume(&tact->clock, now_us);
	announce_clock(tact, now_us);

	/* Last, because a local engine publishes its open poll when it gets the request. */
	tick_clock_mark_paused_entries(&tact->clock, &tact->session.reader);
}

void tact_set_backlog_limit(struct tact *tact, uint32_t limit_ms)
{
	tick_clock_set_backlog_limit(&tact->clock, limit_ms);
}

float tact_tick_fraction(const struct tact *tact)
{
	if (tact->is_playing)
		return playback_state(tact)->tick_fraction;

	/* A recording has the fraction as of the update, so the game gets that one too. */
	return tick_clock_fraction(&tact->clock, tact->recording ? tact->frame.info.time_us :
								   tact->backend->now_us(tact));
}

int tact_set_view(struct tact *tact, tact_context handle, const float quaternion[4])
{
	LOCKED(&tact->lock);
	struct attached_context *context = context_find(&tact->desired.contexts, handle.id);

	if (!context)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	for (size_t i = 0; i < 4; i++)
		if (!isfinite(quaternion[i]))
			return fail(-EINVAL, "a view must be finite");
	memcpy(context->tick.view, quaternion, sizeof(context->tick.view));
	context->tick.has_new_view = true;
	return 0;
}

static struct tact_command first_part(struct tact *tact, const struct attached_context *context)
{
	const struct tick_clock *clock = &tact->clock;

	if (UNLIKELY(tact->is_playing)) {
		struct tact_command played;

		get_played(tact, context, &played, 1);
		return played;
	}
	if (UNLIKELY(!clock->number) && (!clock->has_had_rate || tick_clock_has_next(clock)))
		warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_NO_TICK);
	if (!context || !context->desired.table)
		return (struct tact_command){ .view[3] = 1 };

	struct tact_command command = context->tick.command;

	memcpy(command.view, context->tick.view, sizeof(command.view));

	/* A context that was attached after the tick ended gets an empty command for it. */
	if (!command.fingerprint) {
		command.tick = tact->clock.number - (tact->clock.number > 0);
		command.sequence = tact->clock.sequence;
		command.fingerprint = context->desired.table->fingerprint;
	}
	return command;
}

struct tact_command tact_command(struct tact *tact, tact_context handle)
{
	LOCKED(&tact->lock);
	const struct attached_context *context = context_find(&tact->desired.contexts, handle.id);

	if (UNLIKELY(context && context->tick.later_part_count && !context->tick.is_read_wide))
		warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_NARROW_COMMAND);
	return first_part(tact, context);
}

void tact_wide_get(struct tact *tact, tact_context handle, struct tact_wide_command *command)
{
	LOCKED(&tact->lock);
	struct attached_context *context = context_find(&tact->desired.contexts, handle.id);

	if (context)
		context->tick.is_read_wide = true;
	if (UNLIKELY(tact->is_playing)) {
		get_played(tact, context, command->parts, TACT_WIDE_PARTS);
		return;
	}
	command->parts[0] = first_part(tact, context);
	command_copy(&command->parts[1], TACT_WIDE_PARTS - 1,
		     context ? context->desired.later_parts : NULL,
		     context ? context->tick.later_part_count : 0);
}

uint64_t tact_tick_start_us(const struct tact *tact)
{
	return tact->is_playing ? playback_state(tact)->tick_start_us :
				  tact->accumulator.last_start_us;
}
