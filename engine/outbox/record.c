#include "engine/outbox/record.h"

#include "engine/outbox/outbox.h"

/* How far back a movement looks for one that it continues: a few sticks and ten fingers. */
#define MERGE_DEPTH 32

/* More room than this was for a stall, and is given back. */
#define KEPT_CAPACITY (64 * sizeof(struct entry_record))

/* ---- Keeping what is captured until the poll ------------------------------------------------- */

static bool is_movement(const struct tact_record *record)
{
	return record->type == TACT_RECORD_POINTER || record->type == TACT_RECORD_AXIS ||
	       record->phase == TACT_PHASE_MOVE;
}

static bool is_sample(const struct tact_record *record)
{
	return record->type == TACT_RECORD_GYRO || record->type == TACT_RECORD_ACCELEROMETER;
}

static bool make_room(struct captured *captured, size_t size)
{
	if (captured->capacity - captured->size >= size)
		return true;

	size_t capacity = 2 * (captured->size + size);
	unsigned char *entries = realloc(captured->entries, capacity);

	if (entries) {
		captured->entries = entries;
		captured->capacity = capacity;
	}
	return entries;
}

/* Gives a zeroed entry to fill in. Past the limit it gives NULL, and counts one as dropped. */
static void *add_entry(struct poll_contents *contents, enum entry_type type, size_t size,
		       size_t limit)
{
	struct captured *captured = &contents->captured;
	size_t count = (size + sizeof(struct entry_record) - 1) / sizeof(struct entry_record);

	size = entry_padded_size(size);
	if (captured->count + count > limit || !make_room(captured, size)) {
		contents->dropped++;
		return NULL;
	}

	struct entry *entry = memset(captured->entries + captured->size, 0, size);

	*entry = (struct entry){ type, (uint32_t)size };
	captured->size += size;
	captured->count += count;
	captured->movements = 0;
	return entry;
}

/* Within a poll, unbroken movement is one record, so a fast mouse cannot crowd out the keys. */
static bool merge_movement(struct captured *captured, struct tact_record record)
{
	size_t count = MIN(captured->movements, MERGE_DEPTH);

	if (!count)
		return false;

	struct entry_record *recent =
		(struct entry_record *)(captured->entries + captured->size) - count;

	for (size_t i = count; i-- > 0;) {
		const struct tact_record *earlier = &recent[i].record;

		if (earlier->type != record.type || earlier->device != record.device ||
		    earlier->control != record.control || earlier->contact != record.contact)
			continue;
		record.dx += earlier->dx;
		record.dy += earlier->dy;
		if (control_is_relative(record.control))
			record.value += earlier->value;
		array_remove(recent, &count, i, sizeof(*recent));
		recent[count].record = record;
		return true;
	}
	return false;
}

static void add_to_channel(struct engine *engine, struct tact_record record, uint32_t channel)
{
	struct client *client = engine->focus.holder;

	if (!(client->state.capture & channel))
		return;

	bool is_edge = !is_movement(&record) && !is_sample(&record);
	struct poll_contents *contents =
		is_edge ? outbox_open_for_edge(client) : outbox_open_for_input(client);
	size_t movements = contents->captured.movements;

	if (is_movement(&record) && merge_movement(&contents->captured, record))
		return;

	/* Sensors never pause, so in a stall they get only half of the room. */
	struct entry_record *entry =
		add_entry(contents, ENTRY_RECORD, sizeof(*entry),
			  is_sample(&record) ? TACT_MAX_RECORDS / 2 : TACT_MAX_RECORDS);

	if (!entry)
		return;
	entry->record = record;
	contents->captured.movements = is_edge ? 0 : movements + 1;
}

void records_publish(struct client *client)
{
	struct poll_contents *contents = &client->outbox->contents;
	struct captured *captured = &contents->captured;
	size_t typed_size = sizeof(*contents->typed);

	for (size_t done = 0; done < captured->size;) {
		const struct entry *entry = (const struct entry *)(captured->entries + done);

		memcpy(outbox_write_entry(client->outbox, entry->type, entry->size), entry,
		       entry->size);
		done += entry->size;
	}
	captured->size = captured->count = captured->movements = 0;
	if (captured->capacity > KEPT_CAPACITY) {
		free(captured->entries);
		*captured = (struct captured){ 0 };
	}
	if (contents->typed_count)
		memcpy(outbox_write_list(client->outbox, ENTRY_TYPED, contents->typed_count,
					 typed_size),
		       contents->typed, contents->typed_count * typed_size);
	contents->typed_count = 0;
}

/* ---- What can be captured -------------------------------------------------------------------- */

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
	};

	return record->type < LENGTH(channels) && channels[record->type] ? channels[record->type] :
									   TACT_CAPTURE_EVENTS;
}

void record_add(struct engine *engine, struct tact_record record)
{
	add_to_channel(engine, record, channel_of(&record));
}

/* A program that takes any button for a click must not get a pen's approach unless it asks. */
static uint32_t channel_of_press(const struct press *press)
{
	return press->role == PRESS_PEN_STATE ? TACT_CAPTURE_PENS : TACT_CAPTURE_EVENTS;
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
	if (press->route.lowest_rank[SIDE_GAME] != INT64_MIN)
		record->flags |= TACT_RECORD_CONSUMED;
	press->record.heard = true;
	press->record.captured = client->state.capture & channel_of_press(press);
	if (!press->record.captured)
		return;
	if (class == CLASS_KEYBOARD)
		record->keysym = xkb_keyboard_keysym(press->device->keyboard, press->control);
	add_to_channel(engine, *record, channel_of_press(press));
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
	add_to_channel(engine, record, channel_of_press(press));
}

void record_repeat(struct engine *engine, const struct press *press)
{
	follow_up(engine, press, TACT_PHASE_REPEAT);
}

static void add_axis(struct engine *engine, struct press *press, float value)
{
	struct tact_record record =
		record_stamp(engine, press->device, TACT_RECORD_AXIS, CLASS_PAD);

	record.control = press->control;
	record.value = value;
	press->record.deflected = value != 0;
	add_to_channel(engine, record, channel_of_press(press));
}

void record_release(struct engine *engine, struct press *press, enum tact_phase phase)
{
	if (press->record.deflected)
		add_axis(engine, press, 0);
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

void record_axis(struct engine *engine, struct press *press)
{
	const struct client *client = engine->focus.holder;

	if (!client || !(client->state.capture & channel_of_press(press)) ||
	    control_is_part(press->control))
		return;
	if (press->route.owner != OWNER_NOBODY)
		add_axis(engine, press, press->value);
	else if (press->record.deflected)
		add_axis(engine, press, 0);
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

	struct entry_scan *entry = add_entry(outbox_open_for_edge(client), ENTRY_SCAN,
					     sizeof(*entry) + length, TACT_MAX_RECORDS);

	if (!entry)
		return;
	entry->record = record_stamp(engine, device, TACT_RECORD_SCAN, CLASS_KEYBOARD);
	entry->length = (uint32_t)length;
	memcpy(entry->text, text, length);
}

void record_edge(struct client *client, struct wire_edge edge)
{
	if (!(client->state.capture & TACT_CAPTURE_EDGES))
		return;

	struct entry_edge *entry = add_entry(outbox_open_for_edge(client), ENTRY_EDGE,
					     sizeof(*entry), TACT_MAX_RECORDS);

	if (entry)
		entry->edge = edge;
}

void record_typed(struct client *client, struct typed_key typed)
{
	struct poll_contents *contents = outbox_open_for_edge(client);
	struct typed_key *list = array_grow(contents->typed, contents->typed_count,
					    &contents->typed_capacity, sizeof(typed));

	if (!list)
		return;
	contents->typed = list;
	contents->typed_count = typed_merge(list, contents->typed_count, typed);
}
