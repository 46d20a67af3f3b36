#include "engine/publish.h"

#include <assert.h>

#include "common/utf8.h"
#include "engine/pointer.h"
#include "engine/poll.h"

#define KEPT_RECORD_CAPACITY 64

#define LIST_SIZE(count, type) (sizeof(struct entry_list) + (count) * sizeof(type) + 7)
#define LARGEST_ENTRY LIST_SIZE(TACT_MAX_DEVICES, struct tact_device)

/* All of a poll but its actions and records. Room for the most saves counting each part. */
#define LARGEST_REST                                                                      \
	(LARGEST_ENTRY + LIST_SIZE(TACT_REL, struct typed_key) +                          \
	 LIST_SIZE(TACT_MAX_CONTACTS, struct tact_contact) +                              \
	 TACT_MAX_RESERVED * sizeof(struct entry_reserved) + sizeof(struct entry_heard) + \
	 sizeof(struct entry_labels) + sizeof(struct entry_pointer) + sizeof(struct entry_poll))

static_assert(MAX_CLIENT_ACTIONS * sizeof(struct entry_action) +
			      TACT_MAX_RECORDS * sizeof(struct entry_record) + LARGEST_REST +
			      LARGEST_ENTRY <=
		      RING_SIZE,
	      "the largest poll must fit an empty ring");

static bool has_room(struct client *client, size_t record_count)
{
	size_t size = LARGEST_REST + record_count * sizeof(struct entry_record);

	for (size_t i = 0; i < client->context_count; i++)
		size += client->contexts[i]->changed_count * sizeof(struct entry_action);
	return ring_has_room(&client->ring, size, LARGEST_ENTRY);
}

static void write_changes(struct client *client)
{
	struct poll *poll = &client->poll;

	for (size_t i = 0; i < client->context_count; i++) {
		struct context *context = client->contexts[i];

		for (size_t j = 0; j < context->changed_count; j++) {
			struct action_change *change =
				&context->actions[context->changed[j]].change;
			struct entry_action *entry =
				ring_append(&client->ring, ENTRY_ACTION, sizeof(*entry));

			entry->context = context->id;
			entry->action = context->changed[j];
			entry->change = *change;
			fold_restart(change, false);
		}
		context->changed_count = 0;
	}
	if (poll->pointer_changed) {
		struct entry_pointer *entry =
			ring_append(&client->ring, ENTRY_POINTER, sizeof(*entry));

		entry->change = poll->pointer;
		entry->host_only = !!(client->state.holds & TACT_HOLD_POINTER);
		fold_restart_pointer(&poll->pointer);
		poll->pointer_changed = false;
	}
}

bool publish_changes(struct client *client)
{
	if (!has_room(client, 0))
		return false;
	write_changes(client);
	return true;
}

static void *write_list(struct client *client, enum entry_type type, size_t count, size_t item_size)
{
	struct entry_list *list =
		ring_append(&client->ring, type, sizeof(*list) + count * item_size);

	list->count = (uint32_t)count;
	return list->items;
}

static void write_records(struct client *client)
{
	struct poll *poll = &client->poll;

	for (size_t i = 0; i < poll->record_count; i++) {
		struct entry_record *entry =
			ring_append(&client->ring, ENTRY_RECORD, sizeof(*entry));

		entry->record = poll->records[i];
	}
	if (poll->record_capacity > KEPT_RECORD_CAPACITY) {
		free(poll->records);
		poll->records = NULL;
		poll->record_capacity = 0;
	}
	if (poll->typed_count)
		memcpy(write_list(client, ENTRY_TYPED, poll->typed_count, sizeof(*poll->typed)),
		       poll->typed, poll->typed_count * sizeof(*poll->typed));
	poll->record_count = poll->typed_count = 0;
}

/* The lists are written as they are now, so a client that has lost the seat must not get them. */
static void write_contacts(struct client *client)
{
	const struct engine *engine = client->engine;
	struct tact_contact heard[TACT_MAX_CONTACTS];
	size_t count = 0;

	for (size_t i = 0; client == engine->holder && i < engine->contact_count; i++)
		if (engine->contacts[i].heard)
			heard[count++] = engine->contacts[i].public;
	memcpy(write_list(client, ENTRY_CONTACTS, count, sizeof(*heard)), heard,
	       count * sizeof(*heard));
}

static void write_devices(struct client *client)
{
	const struct engine *engine = client->engine;

	if (client != engine->holder)
		return;

	struct tact_device *list =
		write_list(client, ENTRY_DEVICES, engine->device_count, sizeof(*list));

	for (size_t i = 0; i < engine->device_count; i++)
		list[i] = engine->devices[i]->info.public;
}

static void write_notices(struct client *client)
{
	struct poll *poll = &client->poll;

	for (size_t i = 0; i < client->reservation_count; i++) {
		struct reservation *reservation = &client->reservations[i];

		if (!reservation->fired)
			continue;

		struct entry_reserved *entry =
			ring_append(&client->ring, ENTRY_RESERVED, sizeof(*entry));

		entry->id = reservation->spec.id;
		entry->count = reservation->fired;
		reservation->fired = 0;
	}
	if (poll->heard_changed) {
		struct entry_heard *entry = ring_append(&client->ring, ENTRY_HEARD, sizeof(*entry));

		client->listener.outcome.header = entry->header;
		*entry = client->listener.outcome;
	}
	if (poll->labels_changed) {
		struct entry_labels *entry =
			ring_append(&client->ring, ENTRY_LABELS, sizeof(*entry));

		typist_labels(&client->engine->typists[0], entry->printed);
	}
	if (poll->contacts_changed)
		write_contacts(client);
	if (poll->devices_changed)
		write_devices(client);
	poll->heard_changed = poll->labels_changed = false;
	poll->contacts_changed = poll->devices_changed = false;
}

bool publish_poll(struct client *client)
{
	struct poll *poll = &client->poll;

	if (!has_room(client, poll->record_count))
		return false;
	write_changes(client);
	write_records(client);
	write_notices(client);

	struct entry_poll *entry = ring_append(&client->ring, ENTRY_POLL, sizeof(*entry));

	*entry = (struct entry_poll){
		.header = entry->header,
		.number = poll->number,
		.end_us = client->engine->now_us,
		.keyboard_epoch = client->state.keyboard.epoch,
		.seat_since_us = client->claim.rank.since_us,
		.heir_since_us = client->claim.heir.rank.since_us,
		.heir_pid = client->claim.heir.pid,
		.serial = client->serial,
		.dropped = poll->dropped,
		.status = (uint16_t)client->claim.status,
		.flags =
			(uint16_t)(poll->flags | (client->idle ? POLL_IDLE : 0) |
				   (pointer_is_blocked(client) ? POLL_BLOCKED : 0) |
				   (client->state.capture & TACT_CAPTURE_EVENTS ? POLL_EVENTS : 0)),
		.vt = (uint16_t)client->claim.vt,
		.last_used = client->last_used,
	};
	poll->dropped = poll->flags = 0;
	return true;
}

struct entry_text *publish_text(struct client *client, enum entry_type type, const char *text)
{
	struct entry_text *entry = ring_append(&client->ring, type, sizeof(*entry));

	if (entry)
		utf8_sanitize(entry->text, sizeof(entry->text), text);
	poll_open(client);
	return entry;
}
