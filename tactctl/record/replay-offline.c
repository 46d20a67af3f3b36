/* Runs a recording through the engine in this process, with watch as its one client. */
#include "engine/layout.h"
#include "libclient/api/connection.h"
#include "libclient/backend/local.h"
#include "tactctl/base/connection.h"
#include "tactctl/record/replay.h"

struct replay {
	struct tact *tact;
	struct engine *engine;
	struct watch *watch;
	struct grid frames; /* a numerator of 0: update whenever there is news */
};

/* Advances one deadline at a time, as the daemon does. The engine takes a long jump for a stall. */
static void run_until(struct replay *replay, uint64_t until_us)
{
	const struct grid *frames = &replay->frames;

	for (;;) {
		if (!frames->numerator && !tact_prepare_wait(replay->tact))
			watch_step(replay->watch);

		uint64_t frame_us = frames->numerator ?
					    grid_end_us(frames, engine_now_us(replay->engine)) :
					    NEVER;
		uint64_t next_us = MIN(engine_deadline_us(replay->engine), frame_us);

		next_us =
			MIN(next_us,
			    frames->numerator ? NEVER : connection_tick_deadline_us(replay->tact));
		if (next_us > until_us)
			break;
		engine_advance(replay->engine, next_us);
		if (next_us == frame_us)
			watch_step(replay->watch);
	}
}

/* Lets the last poll and the last tick end. */
static void finish(struct replay *replay, uint64_t end_us)
{
	const struct grid *ticks = &replay->tact->clock.grid;

	if (ticks->numerator)
		end_us = grid_end_us(ticks, end_us);
	run_until(replay, end_us);
	engine_advance(replay->engine, end_us);
	engine_flush(replay->engine);
	watch_step(replay->watch);
}

static bool feed_layout(struct replay *replay, struct recording_reader *reader)
{
	struct layout layout;
	char warning[256];

	if (!recording_load_layout(reader, &layout, warning, sizeof(warning)))
		return false;
	if (*warning)
		cli_note("warning: %s", warning);
	engine_feed(replay->engine, &reader->line.event);
	layout_finish(&layout);
	return true;
}

/* The first lines are the state when recording began. The client connects after those. */
static bool is_opening(const struct recording_reader *reader)
{
	const struct event *event = &reader->line.event;
	const struct event_spec *spec = event_spec(event->type);

	return event->time_us == reader->start_us &&
	       (!spec || !spec->is_input || event->flags & EVENT_INHERITED);
}

static enum recording_result play(struct replay *replay, struct recording_reader *reader,
				  const struct watch_options *options)
{
	for (;;) {
		enum recording_result result = recording_read(reader);
		const struct event *event = &reader->line.event;

		if (!replay->watch && (result != RECORDING_OK || !is_opening(reader))) {
			replay->watch = watch_create(replay->tact, options);
			if (!replay->watch)
				return RECORDING_BAD;
		}
		if (result != RECORDING_OK) {
			finish(replay, reader->last_us);
			return result;
		}
		if (replay->watch)
			run_until(replay, event->time_us);
		if (event->type == EVENT_LAYOUT && !feed_layout(replay, reader))
			return RECORDING_BAD;
		if (event->type != EVENT_LAYOUT && event->type != LINE_WAIT)
			engine_feed(replay->engine, event);
	}
}

enum recording_result replay_offline(struct recording_reader *reader,
				     const struct watch_options *options)
{
	CLEANUP(connection_close)
	struct tact *tact = local_create(&reader->options, reader->start_us, true);

	if (!tact) {
		cli_fail("%s", tact_error());
		return RECORDING_BAD;
	}

	struct replay replay = {
		.tact = tact,
		.engine = local_engine(tact),
		.frames = { reader->start_us, options->fps, 1 },
	};
	enum recording_result result = play(&replay, reader, options);

	watch_destroy(replay.watch);
	return result;
}
