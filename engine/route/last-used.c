#include "engine/route/last-used.h"

#include "engine/action/context.h"
#include "engine/outbox/outbox.h"

void last_used_note(struct client *client, const struct device *device, bool deliberate)
{
	struct last_used *last = client->last_used;
	const struct tact_device *used = &device->info.public;

	if (last->kind != used->kind)
		outbox_open_for_input(client);
	last->kind = (uint16_t)used->kind;
	if (!deliberate || device_is_text_only(device) ||
	    (last->device == used->id && last->player == used->player))
		return;

	struct used_device *newest = &last->current.used[last->player];

	last->current.used[used->player] = (struct used_device){
		.device = used->id,
		.kind = used->kind,
		.order = newest->order + 1,
	};

	outbox_open_for_input(client);
	last->device = used->id;
	last->player = used->player;
	last->changed = true;
}

void last_used_publish(struct client *client)
{
	struct last_used *last = client->last_used;
	uint32_t blocked = 0;

	for (uint32_t player = 0; client->pointers.blocker_count && player < POINTER_COUNT;
	     player++)
		blocked |= (uint32_t)pointers_blocked(&client->pointers, player) << player;
	if (!(client->options.features & FEATURE_PLAYERS) ||
	    (!last->changed && blocked == last->current.blocked))
		return;

	struct entry_players *entry =
		outbox_write_entry(client->outbox, ENTRY_PLAYERS, sizeof(*entry));

	last->current.header = entry->header;
	last->current.blocked = blocked;
	last->changed = false;
	*entry = last->current;
}
