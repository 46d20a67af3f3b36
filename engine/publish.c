#include "engine/publish.h"

#include "engine/action/action.h"
#include "engine/input/input.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/motion.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/requests.h"
#include "engine/route/activity.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/seat.h"

/* ---- Writing a poll -------------------------------------------------------------------------- */

#define LARGEST_ENTRY LIST_ENTRY_SIZE(TACT_MAX_DEVICES, struct wire_device)

/* The most that a poll can take besides its actions and what it has captured, to save counting. */
#define LARGEST_REST                                                                              \
	(LARGEST_ENTRY + LIST_ENTRY_SIZE(TACT_REL, struct typed_key) + RESERVE_PUBLISH_SIZE +     \
	 LISTEN_PUBLISH_SIZE + HOLDS_PUBLISH_SIZE + TOUCH_PUBLISH_SIZE + MOTION_PUBLISH_SIZE +    \
	 sizeof(struct entry_players) + sizeof(struct entry_labels) + sizeof(struct entry_loss) + \
	 sizeof(struct entry_status) + sizeof(struct entry_poll))

static bool has_room(struct client *client, size_t captured_size)
{
	size_t size = LARGEST_REST + changes_publish_size(client) + captured_size;

	assert(size + LARGEST_ENTRY <= RING_SIZE); /* or the poll could never be published */
	return ring_has_room(&client->outbox->ring, size, LARGEST_ENTRY);
}

/* What has changed so far is written ahead of the rest of its poll, if there is room. */
static void publish_tick(struct client *client)
{
	changes_accrue(client);
	if (has_room(client, 0))
		changes_publish(client);
}

/* The list is that of this moment, so a client that has lost the seat gets it only by asking. */
static void write_devices(struct client *client)
{
	const struct device_table *devices = &client->engine->devices;
	struct poll_contents *contents = &client->outbox->contents;
	bool is_due = contents->devices_asked_for ||
		      (contents->devices_changed && client == client->engine->focus.holder);

	contents->devices_changed = contents->devices_asked_for = false;
	if (!is_due)
		return;

	struct wire_device *list =
		outbox_write_list(client->outbox, ENTRY_DEVICES, devices->count, sizeof(*list));

	for (size_t i = 0; i < devices->count; i++) {
		const struct device_info *info = &devices->items[i]->info;

		list[i] = (struct wire_device){ info->public, info->options, info->layout,
						info->node };
	}
}

static void write_labels(struct client *client)
{
	if (!client->outbox->contents.labels_changed)
		return;

	struct entry_labels *entry =
		outbox_write_entry(client->outbox, ENTRY_LABELS, sizeof(*entry));

	xkb_keyboard_labels(&client->engine->keymaps.shared[0], entry->printed);
	client->outbox->contents.labels_changed = false;
}

static void write_loss(struct outbox *outbox)
{
	struct poll_contents *contents = &outbox->contents;

	if (!contents->losses && !contents->dropped)
		return;

	struct entry_loss *entry = outbox_write_entry(outbox, ENTRY_LOSS, sizeof(*entry));

	entry->flags = contents->losses;
	entry->dropped = contents->dropped;
	contents->losses = contents->dropped = 0;
}

static void write_status(struct client *client)
{
	struct outbox *outbox = client->outbox;
	const struct bid *bid = client->bid;
	struct client_status status = {
		.keyboard_epoch = client->state.keyboard.epoch,
		.seat_since_us = bid->rank.since_us,
		.handover_since_us = bid->known_handover.rank.since_us,
		.handover_pid = bid->known_handover.pid,
		.serial = client->requests->serial,
		.capture = client->state.capture,
		.seat = (uint8_t)bid->status,
		.vt = (uint8_t)client->vt,
		.last_used = client->activity->kind,
		.idle = client->activity->idle,
		.is_traced = client == client->engine->focus.holder &&
			     !list_is_empty(&client->engine->tracers),
	};

	for (size_t i = 0; i < TACT_MAX_PLAYERS; i++)
		status.editor_epochs[i] = client->state.editors[i].epoch;
	if (outbox->published_count &&
	    memcmp(&status, &outbox->published_status, sizeof(status)) == 0)
		return;

	struct entry_status *entry = outbox_write_entry(outbox, ENTRY_STATUS, sizeof(*entry));

	entry->status = outbox->published_status = status;
}

/*
 * The status is first, since it says which contexts the input is for. The motion is last, since it
 * goes on with its streak only if the poll has nothing else.
 */
static void write_poll(struct client *client)
{
	struct outbox *outbox = client->outbox;

	write_status(client);
	records_publish(client);
	reserve_publish(client);
	changes_publish_holds(client);
	listen_publish(client);
	activity_publish_players(client);
	touch_publish(client);
	write_devices(client);
	write_labels(client);
	write_loss(outbox);
	changes_publish(client);

	struct entry_poll *entry = outbox_write_entry(outbox, ENTRY_POLL, sizeof(*entry));

	entry->number = outbox->number;
	entry->end_us = client->engine->clock.now_us;
	entry->count = ++outbox->published_count;
	entry->is_catching_up = client->engine->seat->kept_for_pid != 0;
}

/* Writes the open poll, makes it visible, and tells the client's owner. */
static void publish_poll(struct client *client)
{
	changes_accrue(client);

	struct outbox *outbox = client->outbox;
	uint64_t input_us = outbox->input_us;
	bool fits = has_room(client, outbox->contents.captured.size);

	if (fits)
		write_poll(client);
	outbox_close(outbox, fits);

	/* A monitor's events cannot wait for room, so it keeps the whole ring. */
	if (fits && !monitor_is_on(client))
		ring_shorten_lap(&outbox->ring);

	/* Also when stalled: the reader can only make room by reading what is already written. */
	bool wake = ring_commit(&outbox->ring, outbox->published_status.serial);

	if (input_us != NEVER)
		seat_published_input(client);
	if (client->options.published)
		client->options.published(client->options.data, wake, fits ? input_us : NEVER);
}

/* ---- Time ------------------------------------------------------------------------------------ */

/* Requests are applied after the walk over the open polls, because they can open more. */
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

void publish_due(void *data)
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

void engine_apply_requests(struct client *client)
{
	if (client->requests->count)
		engine_flush(client->engine);
}

/* What has changed so far is set apart, so that no change spans two of the holder's ticks. */
void publish_end_of_tick(void *data)
{
	struct engine *engine = data;
	struct client *holder = engine->focus.holder;

	assert(holder && holder->state.ticks.numerator);
	outbox_open(holder);
	if (!holder->outbox->stalled)
		publish_tick(holder);
	motion_end_streak(holder);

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

static void act_on_emergency(struct engine *engine)
{
	if (!engine->report.emergency)
		return;
	engine->report.emergency = false;
	seat_declare_emergency(engine);
}

static void end_report(struct engine *engine)
{
	struct report *report = &engine->report;

	act_on_emergency(engine);
	actions_evaluate(engine, CAUSE_PLAYER);
	report->continues = report->swallowed = false;
}

void report_end_event(struct engine *engine, bool report_continues)
{
	act_on_emergency(engine);
	engine->report.continues = report_continues;
	if (!report_continues)
		end_report(engine);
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

static uint64_t end_of_period_us(const struct engine *engine, uint64_t time_us)
{
	return time_us == NEVER ? NEVER : poll_grid_end_us(engine->poll_grid, time_us);
}

/* Whether input at this time would have to wait for the end of its period. */
static bool is_in_stream(const struct engine *engine, uint64_t time_us)
{
	const struct client *holder = engine->focus.holder;

	return holder && !engine->options.eager &&
	       poll_grid_period(engine->poll_grid, time_us) < holder->outbox->quiet_period;
}

/* A timer runs at its own time however late it is noticed, so within a stream one wake will do. */
uint64_t engine_deadline_us(const struct engine *engine)
{
	const struct poll_grid *grid = engine->poll_grid;
	uint64_t timer_us = clock_next_due_us(&engine->clock, PRIORITY_POLL + 1);
	uint64_t tick_us = end_of_period_us(engine, grid->tick_timer.due_us);

	if (timer_us != NEVER && is_in_stream(engine, timer_us))
		timer_us = end_of_period_us(engine, timer_us);
	return MIN(grid->poll_timer.due_us, MIN(tick_us, timer_us));
}

uint64_t engine_read_deadline_us(const struct engine *engine)
{
	uint64_t now_us = engine->clock.now_us;

	return engine->options.eager ? now_us : poll_grid_end_us(engine->poll_grid, now_us);
}
