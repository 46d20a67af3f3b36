#include "engine/outbox/outbox.h"

#include <assert.h>

#include "common/utf8.h"

#define RETRY_US (10 * US_PER_MS)

void poll_grid_init(struct poll_grid *grid, struct clock *clock, void (*publish)(void *data),
		    void (*end_tick)(void *data), void *data)
{
	*grid = (struct poll_grid){ .periods.denominator = 1 };
	list_init(&grid->open);
	timer_init(&grid->poll_timer, clock, PRIORITY_POLL, publish, data);
	timer_init(&grid->tick_timer, clock, PRIORITY_TICK, end_tick, data);
}

void poll_grid_set_rate(struct poll_grid *grid, uint32_t rate_hz)
{
	if (rate_hz == grid->periods.numerator)
		return;

	/* Poll numbers must rise, so periods at a new rate count on from those at the old one. */
	if (grid->periods.numerator) {
		grid->first_period = poll_grid_period(grid, grid->poll_timer.clock->now_us) + 2;
		grid->periods.origin_us = grid->poll_timer.clock->now_us;
	}
	grid->periods.numerator = rate_hz;
}

void poll_grid_follow_ticks(struct poll_grid *grid, const struct grid *ticks)
{
	uint64_t now_us = grid->tick_timer.clock->now_us;

	timer_set(&grid->tick_timer,
		  ticks && ticks->numerator ? grid_end_us(ticks, now_us) : NEVER);
}

void outbox_init(struct outbox *outbox, struct client *client)
{
	*outbox = (struct outbox){
		.client = client,
		.ring = { .ring = client->options.ring, .cursor = client->options.cursor },
		.contents.labels_changed = true,
	};
}

void outbox_finish(struct outbox *outbox)
{
	list_remove(&outbox->open_link);
	free(outbox->contents.captured.entries);
	free(outbox->contents.typed);
}

static void set_due(struct outbox *outbox, uint64_t due_us)
{
	outbox->due_us = due_us;
	timer_set_by(&outbox->client->engine->poll_grid->poll_timer, due_us);
}

static void open_poll(struct outbox *outbox)
{
	const struct engine *engine = outbox->client->engine;
	struct poll_grid *grid = engine->poll_grid;

	outbox->input_us = NEVER;
	outbox->period = poll_grid_period(grid, engine->clock.now_us);
	outbox->number = MAX(outbox->number, outbox->period) + 1;
	list_insert_after(&grid->open, &outbox->open_link);
	set_due(outbox, poll_grid_end_us(grid, engine->clock.now_us));
}

static void hasten(struct outbox *outbox)
{
	if (!outbox->stalled)
		set_due(outbox, MIN(outbox->due_us, outbox->client->engine->clock.now_us + 1));
}

struct poll_contents *outbox_open(struct client *client)
{
	if (!outbox_is_open(client->outbox))
		open_poll(client->outbox);
	return &client->outbox->contents;
}

struct poll_contents *outbox_open_for_input(struct client *client)
{
	struct poll_contents *contents = outbox_open(client);
	struct outbox *outbox = client->outbox;

	if (outbox->input_us != NEVER || client->engine->poll_grid->applying_requests)
		return contents;
	outbox->input_us = client->engine->clock.now_us;
	if (outbox->period >= outbox->quiet_period)
		hasten(outbox);
	outbox->quiet_period = outbox->period + 2;
	return contents;
}

struct poll_contents *outbox_open_for_edge(struct client *client)
{
	struct poll_contents *contents = outbox_open_for_input(client);

	if (client->engine->options.eager)
		hasten(client->outbox);
	return contents;
}

void outbox_close(struct outbox *outbox, bool written)
{
	assert(outbox_is_open(outbox));
	outbox->stalled = !written;
	if (written)
		list_remove(&outbox->open_link);
	else
		set_due(outbox, outbox->client->engine->clock.now_us + RETRY_US);
}

struct entry_text *outbox_add_text(struct client *client, enum entry_type type, const char *text)
{
	struct entry_text *entry = ring_append(&client->outbox->ring, type, sizeof(*entry));

	if (entry)
		utf8_sanitize(entry->text, sizeof(entry->text), text);
	outbox_open(client);
	return entry;
}

void outbox_warn(struct client *client, const char *text)
{
	outbox_add_text(client, ENTRY_WARNING, text);
}

void *outbox_write_entry(struct outbox *outbox, enum entry_type type, size_t size)
{
	void *entry = ring_append(&outbox->ring, type, size);

	assert(entry);
	return entry;
}

void *outbox_write_list(struct outbox *outbox, enum entry_type type, size_t count, size_t item_size)
{
	struct entry_list *list =
		outbox_write_entry(outbox, type, sizeof(*list) + count * item_size);

	list->count = (uint32_t)count;
	return list->items;
}
