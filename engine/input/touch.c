/* Fingers on panels. Each player's first finger also drives that player's pointer and BTN_LEFT. */
#include "engine/action/action.h"
#include "engine/input/kind.h"
#include "engine/input/pointer-change.h"
#include "engine/input/pointer.h"
#include "engine/input/press.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/idle.h"

#define TOO_MANY_FINGERS                                                          \
	"a finger is ignored until it lifts: the panels are limited to " TEXT_OF( \
		TACT_MAX_CONTACTS) " at once"

extern const struct input_kind touch_input;

struct contact {
	struct device *device;
	uint32_t finger;
	bool heard; /* by the seat holder, as "public" */
	bool swallowed; /* it ended idleness */
	bool first; /* it drives the pointer */
	struct tact_contact public;
};

struct contacts {
	struct contact items[TACT_MAX_CONTACTS];
	size_t count;
};

struct touch_client {
	uint32_t last_id; /* counted for each client, so that ids tell nothing of others' input */
	bool changed;
};

static struct contacts *contacts_of(const struct engine *engine)
{
	return blocks_find(&engine->input_state, &touch_input);
}

static struct touch_client *client_state(const struct client *client)
{
	return blocks_find(&client->input_state, &touch_input);
}

static void report(struct engine *engine, const struct contact *contact, enum tact_phase phase)
{
	struct tact_record record =
		record_stamp(engine, contact->device, TACT_RECORD_TOUCH, CLASS_POINTER);

	record.flags = (uint16_t)contact->public.flags;
	record.phase = (uint16_t)phase;
	record.contact = contact->public.id;
	record.x = contact->public.x;
	record.y = contact->public.y;
	record_add(engine, record);
	outbox_open_for_input(engine->focus.holder);
	client_state(engine->focus.holder)->changed = true;
}

static void move(struct engine *engine, struct contact *contact, const struct event *event,
		 enum tact_phase phase)
{
	struct client *client = engine->focus.holder;
	struct tact_vector at = pointer_locate(client, contact->device, event);

	contact->public.x = at.x;
	contact->public.y = at.y;
	if (phase == TACT_PHASE_PRESS && focus_host_holds(client, CLASS_POINTER))
		contact->public.flags = TACT_RECORD_HOST;
	else if (phase == TACT_PHASE_PRESS &&
		 pointers_blocked_at(&client->pointers, (struct position){ at.x, at.y }))
		contact->public.flags = TACT_RECORD_BLOCKED;
	if (contact->first)
		pointer_move_to(client, device_player(contact->device), at);
	report(engine, contact, phase);
}

static void begin(struct engine *engine, struct device *device, const struct event *event)
{
	struct contacts *contacts = contacts_of(engine);
	struct client *client = engine->focus.holder;
	bool first = true, swallowed = engine->report.swallowed;

	/* A hand that wakes the screen is swallowed whole, with the fingers that land later. */
	for (size_t i = 0; i < contacts->count; i++) {
		const struct contact *other = &contacts->items[i];

		if (other->device == device)
			first &= !other->heard;
		else if (device_player(other->device) == device_player(device))
			first &= !other->first;
		swallowed |= other->swallowed && other->device == device;
	}
	if (contacts->count == TACT_MAX_CONTACTS) {
		if (client)
			outbox_warn(client, TOO_MANY_FINGERS);
		return;
	}

	struct contact *contact = &contacts->items[contacts->count++];

	*contact = (struct contact){ .device = device,
				     .finger = event->number,
				     .swallowed = swallowed };
	if (!client || swallowed)
		return;
	contact->heard = true;
	contact->first = first;
	contact->public.id = ++client_state(client)->last_id;
	contact->public.device = device->info.public.id;
	move(engine, contact, event, TACT_PHASE_PRESS);
	if (first)
		press_apply(engine, device, &(struct event){ .control = BTN_LEFT, .value = 1 });
}

/* Ends the contact for the seat holder. The finger may still be on the panel. */
static void lift(struct engine *engine, struct contact *contact, enum tact_phase phase)
{
	struct press *button = contact->first ? device_find_press(contact->device, BTN_LEFT) : NULL;

	if (contact->heard)
		report(engine, contact, phase);
	contact->heard = contact->first = false;
	if (!button)
		return;
	actions_evaluate(engine, CAUSE_PLAYER);
	press_end(engine, button, phase);
	actions_evaluate(engine, phase == TACT_PHASE_CANCEL ? CAUSE_UNPLUG : CAUSE_PLAYER);
}

static void end(struct engine *engine, size_t index, enum tact_phase phase)
{
	struct contacts *contacts = contacts_of(engine);

	lift(engine, &contacts->items[index], phase);
	array_remove(contacts->items, &contacts->count, index, sizeof(struct contact));
}

static void handle_touch(struct engine *engine, struct device *device, const struct event *event)
{
	struct contacts *contacts = contacts_of(engine);
	enum tact_phase phase = event->control;
	size_t i = 0;

	while (i < contacts->count &&
	       (contacts->items[i].device != device || contacts->items[i].finger != event->number))
		i++;

	idle_note_use(engine, device);
	if (i == contacts->count) {
		if (phase == TACT_PHASE_PRESS)
			begin(engine, device, event);
	} else if (phase == TACT_PHASE_RELEASE || phase == TACT_PHASE_CANCEL) {
		end(engine, i, phase);
	} else if (contacts->items[i].heard) {
		move(engine, &contacts->items[i], event, TACT_PHASE_MOVE);
	}
}

static void cancel_device(struct engine *engine, struct device *device)
{
	struct contacts *contacts = contacts_of(engine);

	for (size_t i = contacts->count; i-- > 0;)
		if (contacts->items[i].device == device)
			end(engine, i, TACT_PHASE_CANCEL);
}

static void give_to_host(struct engine *engine, struct contact *contact)
{
	if (!contact->heard || contact->public.flags & TACT_RECORD_HOST)
		return;
	report(engine, contact, TACT_PHASE_CANCEL);
	contact->public.flags = TACT_RECORD_HOST;
	report(engine, contact, TACT_PHASE_PRESS);
}

/* The next holder of the seat does not hear of fingers that are already down. */
static void focus_changed(struct engine *engine, uint32_t changes)
{
	struct contacts *contacts = contacts_of(engine);

	for (size_t i = 0; i < contacts->count; i++) {
		if (changes & FOCUS_SEAT)
			lift(engine, &contacts->items[i], TACT_PHASE_CANCEL);
		else if (changes & FOCUS_POINTER &&
			 focus_host_holds(engine->focus.holder, CLASS_POINTER))
			give_to_host(engine, &contacts->items[i]);
	}
}

/* The list is written as it is now, so a client that has lost the seat gets an empty one. */
static void publish_contacts(struct client *client)
{
	if (!client_state(client)->changed)
		return;

	const struct contacts *contacts = contacts_of(client->engine);
	struct tact_contact heard[TACT_MAX_CONTACTS];
	size_t count = 0;

	for (size_t i = 0; client == client->engine->focus.holder && i < contacts->count; i++)
		if (contacts->items[i].heard)
			heard[count++] = contacts->items[i].public;
	memcpy(outbox_write_list(client->outbox, ENTRY_CONTACTS, count, sizeof(*heard)), heard,
	       count * sizeof(*heard));
	client_state(client)->changed = false;
}

const struct input_kind touch_input = {
	.handle = { [EVENT_TOUCH] = handle_touch },
	.engine_state_size = sizeof(struct contacts),
	.client_state_size = sizeof(struct touch_client),
	.cancel_device = cancel_device,
	.focus_changed = focus_changed,
	.publish = publish_contacts,
	.publish_size = LIST_ENTRY_SIZE(TACT_MAX_CONTACTS, struct tact_contact),
};
