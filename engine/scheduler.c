#include "engine/scheduler.h"

#include "engine/action/action.h"
#include "engine/outbox/outbox.h"
#include "engine/publish.h"
#include "engine/requests.h"
#include "engine/seat/seat.h"

/* Applying requests can open the polls of others, so it waits until the walk is over. */
static void publish_until(struct engine *engine, uint64_t until_us)
{
	struct poll_grid *grid = engine->poll_grid;
	struct client *holder = engine->focus.holder;

	/* The seat holder goes first, so that whoever feeds it input can wait for its own poll. */
	if (holder && outbox_is_open(holder->outbox) && holder->outbox->due_us <= until_us)
		publish_poll(holder);
	LIST_FOR_EACH_SAFE(struct outbox, outbox, &grid->open, open_link) {
		if (outbox->due_us <= until_us && outbox->client != holder)
			publish_poll(outbox->client);
		else
			timer_set_by(&grid->poll_timer, outbox->due_us);
	}
	requests_apply_waiting(engine);

	/* A rate gathers deltas with no further input, so every period has a poll. */
	if (engine->focus.holder && engine->focus.holder->contexts->has_rates)
		outbox_open(engine->focus.holder);
}

void scheduler_publish_due(void *data)
{
	struct engine *engine = data;

	publish_until(engine, engine->clock.now_us);
}

void engine_flush(struct engine *engine)
{
	/* Twice, because the first round applies requests, and they open the next poll. */
	for (int round = 0; round < 2 && !list_is_empty(&engine->poll_grid->open); round++) {
		timer_set(&engine->poll_grid->poll_timer, NEVER);
		publish_until(engine, NEVER);
	}
}

/* What has changed so far is set apart, so that no change spans two of the holder's ticks. */
void scheduler_end_tick(void *data)
{
	struct engine *engine = data;
	struct client *holder = engine->focus.holder;

	assert(holder && holder->state.ticks.numerator);
	outbox_open(holder);
	if (!holder->outbox->stalled)
		publish_changes(holder);

	/* Of the ticks that end before anything else can happen, only the last needs a poll. */
	const struct grid *ticks = &holder->state.ticks;
	uint64_t quiet_us =
		MIN(engine->clock.target_us, clock_next_due_us(&engine->clock, PRIORITY_POLL + 1));

	if (holder->contexts->has_rates)
		quiet_us = engine->clock.now_us;
	timer_set(&engine->poll_grid->tick_timer,
		  MAX(grid_end_us(ticks, engine->clock.now_us),
		      grid_start_us(ticks, grid_step(ticks, quiet_us))));
}

static void act_on_hotkey(struct engine *engine)
{
	if (!engine->report.emergency)
		return;
	engine->report.emergency = false;
	seat_declare_emergency(engine);
}

/* Waiting for the end of the period would wake the daemon again, and gather nothing more. */
static bool is_due_at_once(const struct engine *engine)
{
	if (engine->report.has_edge)
		return engine->options.eager;
	return engine->options.early_motion && outbox_has_lone_input(engine->focus.holder);
}

static void end_report(struct engine *engine)
{
	struct report *report = &engine->report;

	act_on_hotkey(engine);
	actions_evaluate(engine, CAUSE_PLAYER);
	if (engine->focus.holder && is_due_at_once(engine))
		outbox_hasten(engine->focus.holder);
	report->has_edge = report->continues = report->swallowed = false;
}

void scheduler_end_event(struct engine *engine, bool report_continues)
{
	act_on_hotkey(engine);
	engine->report.continues = report_continues;
	if (report_continues)
		return;
	end_report(engine);
	if (engine->poll_grid->poll_timer.due_us <= engine->clock.now_us)
		engine_advance(engine, engine->clock.now_us);
}

void engine_advance(struct engine *engine, uint64_t now_us)
{
	if (engine->report.continues)
		end_report(engine);
	clock_set_target(&engine->clock, now_us);
	while (clock_run_next_timer(&engine->clock))
		end_report(engine);
}

uint64_t engine_now_us(const struct engine *engine)
{
	return engine->clock.now_us;
}

uint64_t engine_deadline_us(const struct engine *engine)
{
	uint64_t first_us = clock_next_due_us(&engine->clock, PRIORITY_TICK);
	uint64_t poll_us = engine->poll_grid->poll_timer.due_us;

	/* Other timers run at their own time however late they are noticed, so one wake will do. */
	if (first_us == poll_us || engine->options.eager)
		return first_us;
	return MIN(poll_us, poll_grid_end_us(engine->poll_grid, first_us));
}

uint64_t engine_read_deadline_us(const struct engine *engine)
{
	uint64_t now_us = engine->clock.now_us;

	return engine->options.eager ? now_us : poll_grid_end_us(engine->poll_grid, now_us);
}
