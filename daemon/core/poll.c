#include "daemon/core/poll.h"

#include "daemon/core/client.h"
#include "daemon/core/publish.h"
#include "daemon/core/seat.h"

#define RETRY_US (10 * US_PER_MS)

uint64_t poll_slot(const struct core *core)
{
	return core->first_slot + grid_step(&core->slots, core->now_us);
}

static void set_due(struct client *client, uint64_t due_us)
{
	client->poll.due_us = due_us;
	core_wake_by(client->core, TIMER_POLL, due_us);
}

struct poll *poll_open(struct client *client)
{
	struct core *core = client->core;
	struct poll *poll = &client->poll;

	if (poll->open)
		return poll;
	poll->open = true;
	poll->input_us = NEVER;
	client_set_listed(client, LIST_OPEN_POLLS, true);

	uint64_t slot = poll_slot(core), due_us = grid_end_us(&core->slots, core->now_us);

	/* After an early poll, the rest of its slot goes with the next one. */
	if (core->options.eager && poll->number == slot + 1)
		due_us = grid_end_us(&core->slots, due_us);
	set_due(client, due_us);
	poll->number = MAX(poll->number, slot) + 1;
	return poll;
}

struct poll *poll_touch(struct client *client)
{
	struct poll *poll = poll_open(client);

	if (poll->input_us == NEVER && !client->core->latching)
		poll->input_us = client->core->now_us;
	return poll;
}

void poll_hasten(struct client *client)
{
	struct core *core = client->core;
	const struct poll *poll = &client->poll;
	bool begun = poll->number <= poll_slot(core) + 1;

	if (poll->open && !poll->stalled)
		set_due(client, begun ? core->now_us : grid_end_us(&core->slots, core->now_us));
}

static void publish(struct client *client)
{
	struct poll *poll = &client->poll;
	uint64_t input_us = poll->input_us;

	poll->stalled = !publish_poll(client);
	if (poll->stalled) {
		set_due(client, client->core->now_us + RETRY_US);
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
static void publish_until(struct core *core, uint64_t until_us)
{
	struct client *holder = core->holder;

	/* The seat holder goes first, so that whoever feeds it input can wait for its own poll. */
	if (holder && holder->poll.open && holder->poll.due_us <= until_us)
		publish(holder);
	for (struct client *client = core->lists[LIST_OPEN_POLLS], *next; client; client = next) {
		next = client->next[LIST_OPEN_POLLS];
		if (client->poll.due_us <= until_us && client != holder)
			publish(client);
		else
			core_wake_by(core, TIMER_POLL, client->poll.due_us);
	}
	for (struct client *client = core->lists[LIST_PENDING], *next; client; client = next) {
		next = client->next[LIST_PENDING];
		client_latch(client);
	}
}

void poll_publish_due(struct core *core)
{
	publish_until(core, core->now_us);
}

void poll_publish_all(struct core *core)
{
	core->timers_us[TIMER_POLL] = NEVER;
	publish_until(core, NEVER);
}

void poll_schedule_tick(struct core *core)
{
	const struct grid *ticks = core->holder ? &core->holder->state.ticks : NULL;

	core->timers_us[TIMER_TICK] =
		ticks && ticks->numerator ? grid_end_us(ticks, core->now_us) : NEVER;
}

void poll_end_tick(struct core *core)
{
	if (!poll_open(core->holder)->stalled)
		publish_changes(core->holder);
	poll_schedule_tick(core);

	/* Of the ticks that end before anything else can happen, only the last needs a poll. */
	const struct grid *ticks = &core->holder->state.ticks;
	uint64_t quiet_us = core->target_us;

	for (enum timer timer = TIMER_POLL + 1; timer < TIMER_COUNT; timer++)
		quiet_us = MIN(quiet_us, core->timers_us[timer]);
	core->timers_us[TIMER_TICK] =
		MAX(core->timers_us[TIMER_TICK], grid_start_us(ticks, grid_step(ticks, quiet_us)));
}

void poll_finish(struct client *client)
{
	free(client->poll.records);
	free(client->poll.typed);
}
