#include "engine/outbox/record.h"

#include "engine/outbox/outbox.h"

struct tact_record record_stamp(const struct engine *engine, const struct device *device,
				enum tact_record_type type, enum control_class class)
{
	const struct client *client = engine->focus.holder;

	assert(client);

	struct keyboard_lease lease = focus_keyboard_lease(client, device_player(device));
	struct position at = pointers_position(&client->pointers, device_player(device));

	return (struct tact_record){
		.time_us = engine->clock.now_us,
		.target = lease.target,
		.epoch = lease.epoch,
		.device = device->info.public.id,
		.type = (uint16_t)type,
		.kind = (uint16_t)device->info.public.kind,
		.player = (uint16_t)device_player(device),
		.modifiers = device->keyboard->modifiers,
		.flags = focus_host_holds(client, class) ? TACT_RECORD_HOST : 0,
		.x = (float)at.x,
		.y = (float)at.y,
	};
}

static uint32_t channel_of(const struct tact_record *record)
{
	static const uint32_t channels[] = {
		[TACT_RECORD_TEXT] = TACT_CAPTURE_TEXT,
		[TACT_RECORD_GYRO] = TACT_CAPTURE_SENSORS,
		[TACT_RECORD_ACCELEROMETER] = TACT_CAPTURE_SENSORS,
		[TACT_RECORD_FINGER] = TACT_CAPTURE_TOUCHPADS,
		[TACT_RECORD_BATTERY] = TACT_CAPTURE_BATTERIES,
		[TACT_RECORD_SCAN] = TACT_CAPTURE_SCANS,
	};

	return record->type < LENGTH(channels) && channels[record->type] ? channels[record->type] :
									   TACT_CAPTURE_EVENTS;
}

static void add_to_channel(struct engine *engine, struct tact_record record, uint32_t channel)
{
	struct client *client = engine->focus.holder;

	if (client->state.capture & channel &&
	    contents_add_record(outbox_open_for_input(client), record))
		engine->report.has_edge |=
			!record_is_movement(&record) && !record_is_sample(&record);
}

void record_add(struct engine *engine, struct tact_record record)
{
	add_to_channel(engine, record, channel_of(&record));
}

/* A program that takes any button for a click must not get a pen's approach unless it asks. */
static uint32_t channel_of_press(const struct client *client, const struct press *press)
{
	if (press->role == PRESS_PEN_STATE)
		return TACT_CAPTURE_PENS;
	return client_knows_control(client, press->control) ? TACT_CAPTURE_EVENTS : 0;
}

void record_press(struct engine *engine, struct press *press)
{
	const struct client *client = engine->focus.holder;
	enum control_class class = control_class(press->control);
	enum tact_record_type type = class == CLASS_KEYBOARD ? TACT_RECORD_KEY : TACT_RECORD_BUTTON;
	struct tact_record *record = &press->record.first;

	if (control_is_axis(press->control)) {
		record_axis(engine, press);
		return;
	}
	if (!client || press->route.owner == OWNER_NOBODY || control_is_notch(press->control))
		return;

	*record = record_stamp(engine, press->device, type, class);
	record->phase = TACT_PHASE_PRESS;
	record->control = press->control;
	if (press->route.owner == OWNER_UI)
		record->flags |= TACT_RECORD_BLOCKED;
	press->record.heard = true;
	press->record.captured = client->state.capture & channel_of_press(client, press);
	if (!press->record.captured)
		return;
	if (class == CLASS_KEYBOARD)
		record->keysym = xkb_keyboard_keysym(press->device->keyboard, press->control);
	add_to_channel(engine, *record, channel_of_press(client, press));
}

static void follow_up(struct engine *engine, const struct press *press, enum tact_phase phase)
{
	if (!press->record.captured)
		return;

	const struct client *client = engine->focus.holder;
	struct tact_record record = press->record.first;

	assert(client); /* a press is cancelled before the seat moves */

	struct position at = pointers_position(&client->pointers, device_player(press->device));

	record.time_us = engine->clock.now_us;
	record.phase = (uint16_t)phase;
	record.modifiers = press->device->keyboard->modifiers;
	record.x = (float)at.x;
	record.y = (float)at.y;
	add_to_channel(engine, record, channel_of_press(client, press));
}

void record_repeat(struct engine *engine, const struct press *press)
{
	follow_up(engine, press, TACT_PHASE_REPEAT);
}

void record_release(struct engine *engine, struct press *press, enum tact_phase phase)
{
	follow_up(engine, press, phase);
	press->record.heard = press->record.captured = false;
}

void record_cancel_if_focus_moved(struct engine *engine, struct press *press)
{
	const struct client *client = engine->focus.holder;
	enum control_class class = control_class(press->control);
	bool was_hosts = press->record.first.flags & TACT_RECORD_HOST;
	bool is_hosts = focus_host_holds(client, class);
	bool moved = is_hosts && !was_hosts;

	if (class == CLASS_KEYBOARD)
		moved = is_hosts != was_hosts ||
			press->record.first.epoch !=
				focus_keyboard_lease(client, device_player(press->device)).epoch;
	if (moved)
		record_release(engine, press, TACT_PHASE_CANCEL);
}

void record_axis(struct engine *engine, const struct press *press)
{
	const struct client *client = engine->focus.holder;

	if (!client || !(client->state.capture & channel_of_press(client, press)) ||
	    press->route.owner == OWNER_NOBODY || control_is_part(press->control))
		return;

	struct tact_record record =
		record_stamp(engine, press->device, TACT_RECORD_AXIS, CLASS_PAD);

	record.control = press->control;
	record.value = press->value;
	add_to_channel(engine, record, channel_of_press(client, press));
}

void record_pointer(struct engine *engine, const struct device *device, enum tact_record_type type,
		    float dx, float dy)
{
	const struct client *client = engine->focus.holder;

	if (!(client->state.capture & TACT_CAPTURE_EVENTS))
		return;

	struct tact_record record = record_stamp(engine, device, type, CLASS_POINTER);

	record.dx = dx;
	record.dy = dy;
	if (type == TACT_RECORD_SCROLL &&
	    pointers_blocked(&client->pointers, device_player(device)))
		record.flags |= TACT_RECORD_BLOCKED;
	record_add(engine, record);
}

void record_scan(struct engine *engine, const struct device *device, const char *text,
		 size_t length)
{
	struct client *client = engine->focus.holder;

	if (!(client->state.capture & TACT_CAPTURE_SCANS))
		return;

	struct poll_contents *contents = outbox_open_for_input(client);
	struct tact_record scan = record_stamp(engine, device, TACT_RECORD_SCAN, CLASS_KEYBOARD);
	size_t count_before = contents->record_count;
	bool is_whole = true;

	for (size_t done = 0; is_whole && done < length; done += SCAN_PART_SIZE) {
		struct tact_record part = { .time_us = scan.time_us, .type = RECORD_SCAN_PART };

		memcpy((char *)&part + SCAN_PART_OFFSET, text + done,
		       MIN(length - done, SCAN_PART_SIZE));
		is_whole = contents_add_record(contents, part);
	}
	scan.codepoint = (uint32_t)length;
	if (is_whole && contents_add_record(contents, scan))
		engine->report.has_edge = true;
	else
		contents->record_count = count_before;
}
