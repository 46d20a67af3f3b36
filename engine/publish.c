#include "engine/publish.h"

#include "engine/action/change.h"
#include "engine/input/kinds.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/requests.h"
#include "engine/route/idle.h"
#include "engine/route/last-used.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/seat/seat.h"

#define LARGEST_ENTRY LIST_ENTRY_SIZE(TACT_MAX_DEVICES, struct tact_device)

/* All of a poll but its actions, records and input kinds. Taking the most saves counting. */
#define LARGEST_REST                                                                          \
	(LARGEST_ENTRY + LIST_ENTRY_SIZE(TACT_REL, struct typed_key) + RESERVE_PUBLISH_SIZE + \
	 sizeof(struct entry_players) + LISTEN_PUBLISH_SIZE + HOLDS_PUBLISH_SIZE +            \
	 sizeof(struct entry_poll))

/* The channels whose records have presses and releases. */
#define PRESS_CHANNELS (TACT_CAPTURE_EVENTS | TACT_CAPTURE_TOUCHPADS | TACT_CAPTURE_PENS)

static bool has_room(struct client *client, size_t record_count)
{
	size_t size = LARGEST_REST + inputs_publish_size() + changes_publish_size(client) +
		      record_count * sizeof(struct entry_record);

	assert(size + LARGEST_ENTRY <= RING_SIZE); /* or the poll could never be published */
	return ring_has_room(&client->outbox->ring, size, LARGEST_ENTRY);
}

static void write_changes(struct client *client)
{
	changes_publish(client);
	inputs_publish_changes(client);
}

void publish_changes(struct client *client)
{
	changes_accrue(client);
	if (has_room(client, 0))
		write_changes(client);
}

static void write_records(struct outbox *outbox)
{
	const struct poll_contents *contents = &outbox->contents;
	size_t typed_size = sizeof(*contents->typed);

	for (size_t i = 0; i < contents->record_count; i++) {
		struct entry_record *entry =
			outbox_write_entry(outbox, ENTRY_RECORD, sizeof(*entry));

		entry->record = contents->records[i];
	}
	if (contents->typed_count)
		memcpy(outbox_write_list(outbox, ENTRY_TYPED, contents->typed_count, typed_size),
		       contents->typed, contents->typed_count * typed_size);
}

/* The list is written as it is now, so a client that has lost the seat must not get it. */
static void write_devices(struct client *client)
{
	const struct device_table *devices = &client->engine->devices;

	if (!client->outbox->contents.devices_changed || client != client->engine->focus.holder)
		return;

	struct tact_device *list =
		outbox_write_list(client->outbox, ENTRY_DEVICES, devices->count, sizeof(*list));

	for (size_t i = 0; i < devices->count; i++)
		list[i] = devices->items[i]->info.public;
}

static uint16_t poll_flags(const struct client *client)
{
	return (uint16_t)(client->outbox->contents.flags |
			  (client->idle_watch->idle ? POLL_IDLE : 0) |
			  (pointers_blocked(&client->pointers, 0) ? POLL_BLOCKED : 0) |
			  (client->state.capture & PRESS_CHANNELS ? POLL_EVENTS : 0) |
			  (client->state.capture & TACT_CAPTURE_EDGES ? POLL_EDGES : 0));
}

static void write_poll(struct client *client)
{
	struct outbox *outbox = client->outbox;
	const struct claim *claim = client->claim;

	write_changes(client);
	write_records(outbox);
	reserve_publish(client);
	changes_publish_holds(client);
	listen_publish(client);
	last_used_publish(client);
	inputs_publish(client);
	write_devices(client);

	struct entry_poll *entry = outbox_write_entry(outbox, ENTRY_POLL, sizeof(*entry));

	*entry = (struct entry_poll){
		.header = entry->header,
		.number = outbox->number,
		.end_us = client->engine->clock.now_us,
		.keyboard_epoch = client->state.keyboard.epoch,
		.seat_since_us = claim->rank.since_us,
		.heir_since_us = claim->known_handover.rank.since_us,
		.heir_pid = claim->known_handover.pid,
		.serial = client->requests->serial,
		.dropped = outbox->contents.dropped,
		.status = (uint16_t)claim->status,
		.flags = poll_flags(client),
		.vt = (uint16_t)client->vt,
		.last_used = client->last_used->kind,
	};
	outbox->published_serial = entry->serial;
	contents_clear(&outbox->contents);
}

void publish_poll(struct client *client)
{
	changes_accrue(client);

	struct outbox *outbox = client->outbox;
	uint64_t input_us = outbox->input_us;
	bool fits = has_room(client, outbox->contents.record_count);

	if (fits)
		write_poll(client);
	outbox_close(outbox, fits);

	/* A monitor's events cannot wait for room, so it keeps the whole ring. */
	if (fits && !monitor_is_on(client))
		ring_shorten_lap(&outbox->ring);

	/* Also when stalled: the reader can only make room by reading what is already written. */
	bool wake = ring_commit(&outbox->ring, outbox->published_serial);

	if (input_us != NEVER)
		seat_published_input(client);
	if (client->options.published)
		client->options.published(client->options.data, wake, fits ? input_us : NEVER);
}
