/* What the engine tells its owner about itself. */
#include "engine/action/context.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/route/reserve.h"
#include "engine/seat/claim.h"

bool engine_lost_device(const struct engine *engine)
{
	return engine->devices.lost_one;
}

bool engine_seat_is_held(const struct engine *engine)
{
	return engine->focus.holder;
}

bool engine_wants_sensors(const struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	LIST_FOR_EACH(const struct monitor, monitor, &engine->monitors->list, link)
		if (monitor->client->options.features & FEATURE_WHOLE_DEVICES)
			return true;
	for (uint32_t control = TACT_PAD_GYRO_PITCH; holder && control_is_gyro(control); control++)
		if (control_set_has(&holder->contexts->index.bound, control))
			return true;
	return holder && holder->state.capture & TACT_CAPTURE_SENSORS;
}

struct engine_summary engine_summarize(const struct engine *engine)
{
	const struct client *holder = engine->focus.holder;

	return (struct engine_summary){
		.options = engine->options,
		.seat_revision = engine->seat->reviews,
		.holder = holder ? holder->options.id : 0,
		.emergency = engine->seat->emergency,
		.waiting_records = holder ? holder->outbox->contents.record_count : 0,
		.dropping_records = holder && holder->outbox->contents.dropped,
	};
}

struct client_summary engine_summarize_client(struct client *client)
{
	return (struct client_summary){
		.state = client->state,
		.status = client->claim->status,
		.vt = client->vt,
		.handover_pid = client->claim->known_handover.pid,
		.handover_since_us = client->claim->known_handover.rank.since_us,
		.reservation_count = client->reservations->count,
		.ring_used = ring_unread(&client->outbox->ring),
		.monitors = monitor_is_on(client),
		.stalled = client->outbox->stalled,
	};
}

bool engine_summarize_context(const struct client *client, size_t index,
			      struct context_summary *summary)
{
	if (index >= client->contexts->count)
		return false;

	const struct context *context = client->contexts->items[index];

	*summary = (struct context_summary){
		.id = context->id,
		.flags = context->audience.flags,
		.player = context->audience.player,
		.priority = context->audience.priority,
		.action_count = context->action_count,
	};
	return true;
}

const struct device_info *engine_device(const struct engine *engine, size_t index)
{
	return index < engine->devices.count ? &engine->devices.items[index]->info : NULL;
}

bool engine_held_control(const struct engine *engine, size_t device, size_t index,
			 struct held_control *held)
{
	FOR_EACH_PRESS_OF(engine->devices.items[device], press) {
		if (index-- == 0) {
			*held = (struct held_control){ press->control, press->value };
			return true;
		}
	}
	return false;
}
