/* Fingers on pads' touchpads. The oldest on each pad moves its player's pointer, as a mouse would. */
#include "engine/input/kind.h"
#include "engine/input/pointer.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"

/* A swipe across the whole touchpad, in mouse counts. Pads have one about twice as wide as high. */
#define WIDTH_COUNTS 1200
#define HEIGHT_COUNTS 600

extern const struct input_kind touchpad_input;

struct finger {
	struct device *device;
	uint32_t number; /* the device's own */
	struct tact_finger public;
};

/* Only those that the seat holder hears: one that was down before it came is never listed. */
struct fingers {
	struct finger items[TACT_MAX_FINGERS];
	size_t count;
};

struct touchpad_client {
	uint32_t last_id;
	bool changed;
};

static struct fingers *fingers_of(const struct engine *engine)
{
	return blocks_find(&engine->input_state, &touchpad_input);
}

static struct touchpad_client *client_state(const struct client *client)
{
	return blocks_find(&client->input_state, &touchpad_input);
}

static void report(struct engine *engine, const struct finger *finger, enum tact_phase phase)
{
	struct tact_record record =
		record_stamp(engine, finger->device, TACT_RECORD_FINGER, CLASS_PAD);

	record.phase = (uint16_t)phase;
	record.contact = finger->public.id;
	record.x = finger->public.x;
	record.y = finger->public.y;
	record_add(engine, record);
	outbox_open_for_input(engine->focus.holder);
	client_state(engine->focus.holder)->changed = true;
}

static void place(struct finger *finger, const struct event *event)
{
	finger->public.x = CLAMP(event->x, 0, 1);
	finger->public.y = CLAMP(event->y, 0, 1);
}

static void begin(struct engine *engine, struct device *device, const struct event *event)
{
	struct fingers *fingers = fingers_of(engine);

	if (!engine->focus.holder || engine->report.swallowed || fingers->count == TACT_MAX_FINGERS)
		return;

	struct finger *finger = &fingers->items[fingers->count++];

	*finger = (struct finger){
		.device = device,
		.number = event->number,
		.public = { ++client_state(engine->focus.holder)->last_id, device->info.public.id },
	};
	place(finger, event);
	report(engine, finger, TACT_PHASE_PRESS);
}

static bool is_oldest(const struct fingers *fingers, const struct finger *finger)
{
	const struct finger *oldest = fingers->items;

	while (oldest->device != finger->device)
		oldest++;
	return oldest == finger;
}

static void move(struct engine *engine, struct finger *finger, const struct event *event)
{
	struct tact_finger from = finger->public;

	place(finger, event);
	report(engine, finger, TACT_PHASE_MOVE);
	if (finger->device->info.options & DEVICE_STILL_POINTER ||
	    !is_oldest(fingers_of(engine), finger))
		return;

	float dx = (finger->public.x - from.x) * WIDTH_COUNTS;
	float dy = (finger->public.y - from.y) * HEIGHT_COUNTS;

	pointer_take_motion(engine, finger->device,
			    &(struct event){ .x = dx, .y = dy, .dx = dx, .dy = dy });
}

static void end(struct engine *engine, size_t index, enum tact_phase phase)
{
	struct fingers *fingers = fingers_of(engine);

	report(engine, &fingers->items[index], phase);
	array_remove(fingers->items, &fingers->count, index, sizeof(struct finger));
}

static void handle_finger(struct engine *engine, struct device *device, const struct event *event)
{
	struct fingers *fingers = fingers_of(engine);
	enum tact_phase phase = event->control;
	size_t i = 0;

	while (i < fingers->count &&
	       (fingers->items[i].device != device || fingers->items[i].number != event->number))
		i++;

	idle_note_use(engine, device);
	if (i == fingers->count) {
		if (phase == TACT_PHASE_PRESS)
			begin(engine, device, event);
	} else if (phase == TACT_PHASE_RELEASE || phase == TACT_PHASE_CANCEL) {
		end(engine, i, phase);
	} else {
		move(engine, &fingers->items[i], event);
	}
}

static void cancel_device(struct engine *engine, struct device *device)
{
	const struct fingers *fingers = fingers_of(engine);

	for (size_t i = fingers->count; i-- > 0;)
		if (fingers->items[i].device == device)
			end(engine, i, TACT_PHASE_CANCEL);
}

static void focus_changed(struct engine *engine, uint32_t changes)
{
	while (changes & FOCUS_SEAT && fingers_of(engine)->count)
		end(engine, 0, TACT_PHASE_CANCEL);
}

/* The list is written as it is now, so a client that has lost the seat gets an empty one. */
static void publish_fingers(struct client *client)
{
	const struct fingers *fingers = fingers_of(client->engine);
	size_t count = client == client->engine->focus.holder ? fingers->count : 0;
	bool players_changed = count && client->outbox->contents.devices_changed;

	if (!(client_state(client)->changed || players_changed) ||
	    !(client->options.features & FEATURE_WHOLE_DEVICES))
		return;

	struct tact_finger *list =
		outbox_write_list(client->outbox, ENTRY_FINGERS, count, sizeof(*list));

	for (size_t i = 0; i < count; i++) {
		list[i] = fingers->items[i].public;
		list[i].player = device_player(fingers->items[i].device);
	}
	client_state(client)->changed = false;
}

const struct input_kind touchpad_input = {
	.handle = { [EVENT_FINGER] = handle_finger },
	.engine_state_size = sizeof(struct fingers),
	.client_state_size = sizeof(struct touchpad_client),
	.cancel_device = cancel_device,
	.focus_changed = focus_changed,
	.publish = publish_fingers,
	.publish_size = LIST_ENTRY_SIZE(TACT_MAX_FINGERS, struct tact_finger),
};
