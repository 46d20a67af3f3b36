#include "engine/record.h"

#include "engine/poll.h"
#include "engine/route.h"

/* How far back a movement looks for one that it continues: a few sticks and ten fingers. */
#define MERGE_DEPTH 32

struct tact_record record_stamp(const struct engine *engine, const struct device *device,
				enum tact_record_type type, enum control_class class)
{
	const struct client *client = engine->holder;
	struct keyboard_lease lease = route_keyboard_lease(client);

	return (struct tact_record){
		.time_us = engine->now_us,
		.target = lease.target,
		.epoch = lease.epoch,
		.device = device->info.public.id,
		.type = (uint16_t)type,
		.kind = (uint16_t)device->info.public.kind,
		.player = (uint16_t)device->info.public.player,
		.modifiers = device->typist->modifiers,
		.flags = route_host_holds(client, class) ? TACT_RECORD_HOST : 0,
		.x = (float)client->x,
		.y = (float)client->y,
	};
}

static bool is_movement(const struct tact_record *record)
{
	return record->type == TACT_RECORD_POINTER || record->type == TACT_RECORD_AXIS ||
	       record->phase == TACT_PHASE_MOVE;
}

/* Within a poll, unbroken movement is one record, so a fast mouse cannot crowd out the keys. */
static bool merge_movement(struct poll *poll, struct tact_record record)
{
	for (size_t i = poll->record_count; i-- > 0 && poll->record_count - i <= MERGE_DEPTH;) {
		const struct tact_record *earlier = &poll->records[i];

		if (!is_movement(earlier))
			break;
		if (earlier->type != record.type || earlier->device != record.device ||
		    earlier->control != record.control || earlier->contact != record.contact)
			continue;
		record.dx += earlier->dx;
		record.dy += earlier->dy;
		if (control_is_relative(record.control))
			record.value += earlier->value;
		array_remove(poll->records, &poll->record_count, i, sizeof(record));
		poll->records[poll->record_count++] = record;
		return true;
	}
	return false;
}

void record_add(struct engine *engine, struct tact_record record)
{
	uint32_t channel =
		record.type == TACT_RECORD_TEXT ? TACT_CAPTURE_TEXT : TACT_CAPTURE_EVENTS;

	if (!(engine->holder->state.capture & channel))
		return;

	struct poll *poll = poll_touch(engine->holder);
	struct tact_record *records = NULL;

	if (is_movement(&record) && merge_movement(poll, record))
		return;
	if (poll->record_count < TACT_MAX_RECORDS)
		records = array_grow(poll->records, poll->record_count, &poll->record_capacity,
				     sizeof(record));
	if (!records) {
		poll->dropped++;
		return;
	}
	poll->records = records;
	records[poll->record_count++] = record;
	engine->edged |= !is_movement(&record);
}

void record_press(struct engine *engine, struct press *press)
{
	enum control_class class = control_class(press->control);
	struct tact_record *stamp = &press->stamp;

	if (control_is_axis(press->control)) {
		record_axis(engine, press);
		return;
	}
	if (!engine->holder || press->owner == OWNER_NOBODY || control_is_notch(press->control))
		return;

	*stamp =
		record_stamp(engine, press->device,
			     class == CLASS_KEYBOARD ? TACT_RECORD_KEY : TACT_RECORD_BUTTON, class);
	stamp->phase = TACT_PHASE_PRESS;
	stamp->control = press->control;
	if (press->owner == OWNER_UI)
		stamp->flags |= TACT_RECORD_BLOCKED;
	press->heard = true;
	press->recorded = engine->holder->state.capture & TACT_CAPTURE_EVENTS;
	if (!press->recorded)
		return;
	if (class == CLASS_KEYBOARD)
		stamp->keysym = typist_keysym(press->device->typist, press->control);
	record_add(engine, *stamp);
}

static void follow_up(struct engine *engine, const struct press *press, enum tact_phase phase)
{
	struct tact_record record = press->stamp;

	if (!press->recorded)
		return;
	record.time_us = engine->now_us;
	record.phase = (uint16_t)phase;
	record.modifiers = press->device->typist->modifiers;
	record.x = (float)engine->holder->x;
	record.y = (float)engine->holder->y;
	record_add(engine, record);
}

void record_repeat(struct engine *engine, const struct press *press)
{
	follow_up(engine, press, TACT_PHASE_REPEAT);
}

void record_release(struct engine *engine, struct press *press, enum tact_phase phase)
{
	follow_up(engine, press, phase);
	press->heard = press->recorded = false;
}

void record_reconsider(struct engine *engine, struct press *press)
{
	enum control_class class = control_class(press->control);
	bool was_hosts = press->stamp.flags & TACT_RECORD_HOST;
	bool is_hosts = route_host_holds(engine->holder, class);
	bool moved = is_hosts && !was_hosts;

	if (class == CLASS_KEYBOARD)
		moved = is_hosts != was_hosts ||
			press->stamp.epoch != route_keyboard_lease(engine->holder).epoch;
	if (moved)
		record_release(engine, press, TACT_PHASE_CANCEL);
}

void record_axis(struct engine *engine, const struct press *press)
{
	if (!engine->holder || press->owner == OWNER_NOBODY)
		return;

	struct tact_record record =
		record_stamp(engine, press->device, TACT_RECORD_AXIS, CLASS_PAD);

	record.control = press->control;
	record.value = press->value;
	record_add(engine, record);
}
