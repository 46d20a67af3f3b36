#include "engine/poll.h"

#include "engine/client.h"
#include "engine/publish.h"
#include "engine/seat.h"

#define RETRY_US (10 * US_PER_MS)

uint64_t poll_slot(const struct engine *engine)
{
	return engine->first_slot + grid_step(&engine->slots, engine->now_us);
}

static void set_due(struct client *client, uint64_t due_us)
{
	client->poll.due_us = due_us;
	engine_wake_by(client->engine, TIMER_POLL, due_us);
}

struct poll *poll_open(struct client *client)
{
	struct engine *engine = client->engine;
	struct poll *poll = &client->poll;

	if (poll->open)
		return poll;
	poll->open = true;
	poll->input_us = NEVER;
	client_set_listed(client, LIST_OPEN_POLLS, true);

	uint64_t slot = poll_slot(engine), due_us = grid_end_us(&engine->slots, engine->now_us);

	/* After an early poll, the rest of its slot goes with the next one. */
	if (engine->options.eager && poll->number == slot + 1)
		due_us = grid_end_us(&engine->slots, due_us);
	set_due(client, due_us);
	poll->number = MAX(poll->number, slot) + 1;
	return poll;
}

struct poll *poll_touch(struct client *client)
{
	struct poll *poll = poll_open(client);

	if (poll->input_us == NEVER && !client->engine->latching)
		poll->input_us = client->engine->now_us;
	return poll;
}

void poll_hasten(struct client *client)
{
	struct engine *engine = client->engine;
	const struct poll *poll = &client->poll;
	bool begun = poll->number <= poll_slot(engine) + 1;

	if (poll->open && !poll->stalled)
		set_due(client,
			begun ? engine->now_us : grid_end_us(&engine->slots, engine->now_us));
}

static void publish(struct client *client)
{
	struct poll *poll = &client->poll;
	uint64_t input_us = poll->input_us;

	poll->stalled = !publish_poll(client);
	if (poll->stalled) {
		set_due(client, client->engine->now_us + RETRY_US);
	} else {
		client->published_serial = client->serial;
		poll->open = false;
		client_set_listed(client, LIST_OPEN_POLLS, false);

		/* A recorder's events cannot wait for room, so it keeps the whole ring. */
		if (!client->listed[LIST_TAPS])
			ring_shorten_lap(&client->ring);
	}

	/* Also when stalled: the reader can only make room by reading what is already written. */
	bool wake = ring_commit(&client->ring, client->published_serial);

	if (input_us != NEVER)
		seat_published_input(client);
	if (client->options.published)
		client->options.published(client->options.data, wake,
					  poll->stalled ? NEVER : input_us);
}

/* Latching can open the polls of others, so it waits until the walk is over. */
static void publish_until(struct engine *engine, uint64_t until_us)
{
	struct client *holder = engine->holder;

	/* The seat holder goes first, so that whoever feeds it input can wait for its own poll. */
	if (holder && holder->poll.open && holder->poll.due_us <= until_us)
		publish(holder);
	for (struct client *client = engine->lists[LIST_OPEN_POLLS], *next; client; client = next) {
		next = client->next[LIST_OPEN_POLLS];
		if (client->poll.due_us <= until_us && client != holder)
			publish(client);
		else
			engine_wake_by(engine, TIMER_POLL, client->poll.due_us);
	}
	for (struct client *client = engine->lists[LIST_PENDING], *next; client; client = next) {
		next = client->next[LIST_PENDING];
		client_latch(client);
	}
}

void poll_publish_due(struct engine *engine)
{
	publish_until(engine, engine->now_us);
}

void poll_publish_all(struct engine *engine)
{
	engine->timers_us[TIMER_POLL] = NEVER;
	publish_until(engine, NEVER);
}

void poll_schedule_tick(struct engine *engine)
{
	const struct grid *ticks = engine->holder ? &engine->holder->state.ticks : NULL;

	engine->timers_us[TIMER_TICK] =
		ticks && ticks->numerator ? grid_end_us(ticks, engine->now_us) : NEVER;
}

void poll_end_tick(struct engine *engine)
{
	if (!poll_open(engine->holder)->stalled)
		publish_changes(engine->holder);
	poll_schedule_tick(engine);

	/* Of the ticks that end before anything else can happen, only the last needs a poll. */
	const struct grid *ticks = &engine->holder->state.ticks;
	uint64_t quiet_us = engine->target_us;

	for (enum timer timer = TIMER_POLL + 1; timer < TIMER_COUNT; timer++)
		quiet_us = MIN(quiet_us, engine->timers_us[timer]);
	engine->timers_us[TIMER_TICK] = MAX(engine->timers_us[TIMER_TICK],
					    grid_start_us(ticks, grid_step(ticks, quiet_us)));
}

void poll_finish(struct client *client)
{
	free(client->poll.records);
	free(client->poll.typed);
}
