#include "engine/outbox/outbox.h"

#include "common/utf8.h"

#define RETRY_US (10 * US_PER_MS)
#define LONE_AFTER_US (3 * US_PER_MS)

void outbox_init(struct outbox *outbox, struct client *client)
{
	*outbox = (struct outbox){
		.client = client,
		.ring = { .ring = client->options.ring, .cursor = client->options.cursor },
	};
}

void outbox_finish(struct outbox *outbox)
{
	list_remove(&outbox->open_link);
	contents_finish(&outbox->contents);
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
	uint64_t period = poll_grid_period(grid);
	uint64_t due_us = poll_grid_end_us(grid, engine->clock.now_us);

	outbox->input_us = NEVER;
	list_insert_after(&grid->open, &outbox->open_link);

	/* After an early poll, the rest of its period goes with the next one. */
	if (engine->options.eager && outbox->number == period + 1)
		due_us = poll_grid_end_us(grid, due_us);
	set_due(outbox, due_us);
	outbox->number = MAX(outbox->number, period) + 1;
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

	if (client->outbox->input_us == NEVER && !client->engine->poll_grid->applying_requests)
		client->outbox->input_us = client->engine->clock.now_us;
	return contents;
}

bool outbox_has_lone_input(const struct client *client)
{
	const struct outbox *outbox = client->outbox;

	return outbox_is_open(outbox) && outbox->input_us == client->engine->clock.now_us &&
	       outbox->input_us - outbox->earlier_input_us >= LONE_AFTER_US;
}

void outbox_hasten(struct client *client)
{
	const struct poll_grid *grid = client->engine->poll_grid;
	struct outbox *outbox = client->outbox;
	uint64_t now_us = client->engine->clock.now_us;
	bool begun = outbox->number <= poll_grid_period(grid) + 1;

	if (outbox_is_open(outbox) && !outbox->stalled)
		set_due(outbox, begun ? now_us : poll_grid_end_us(grid, now_us));
}

void outbox_close(struct outbox *outbox, bool written)
{
	assert(outbox_is_open(outbox));
	outbox->stalled = !written;
	if (outbox->input_us != NEVER)
		outbox->earlier_input_us = outbox->input_us;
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
