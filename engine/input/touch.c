/*
 * Fingers, on panels and on pads' touchpads. On a panel each player's first finger is also that
 * player's pointer and BTN_LEFT. On a touchpad the oldest moves the pointer, as a mouse would.
 */
#include <assert.h>

#include "engine/action/action.h"
#include "engine/input/input.h"
#include "engine/outbox/motion.h"
#include "engine/outbox/outbox.h"
#include "engine/outbox/record.h"
#include "engine/route/activity.h"

/* A swipe across a whole touchpad, in mouse counts. Pads have one about twice as wide as high. */
#define WIDTH_COUNTS 1200
#define HEIGHT_COUNTS 600

#define TOO_MANY(where, limit)                           \
	"a finger is ignored until it lifts: the " where \
	" are limited to " TEXT_OF(limit) " at once"

static_assert(TACT_MAX_FINGERS <= TACT_MAX_CONTACTS, "struct fingers has room for either surface");

static const struct {
	enum tact_record_type record;
	size_t limit;
	const char *too_many;
} surfaces[SURFACE_COUNT] = {
	[SURFACE_PANEL] = { TACT_RECORD_TOUCH, TACT_MAX_CONTACTS,
			    TOO_MANY("panels", TACT_MAX_CONTACTS) },
	[SURFACE_TOUCHPAD] = { TACT_RECORD_FINGER, TACT_MAX_FINGERS,
			       TOO_MANY("touchpads", TACT_MAX_FINGERS) },
};

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument names a variable to declare
#define FOR_EACH_FINGER(engine, surface, each)                                      \
	for (struct finger *each = (engine)->inputs->fingers[surface].items,        \
			   *end_ = each + (engine)->inputs->fingers[surface].count; \
	     each < end_; each++)
// NOLINTEND(bugprone-macro-parentheses)

static void announce(struct engine *engine, enum surface surface, const struct finger *finger,
		     enum tact_phase phase)
{
	struct tact_record record =
		record_stamp(engine, finger->device, surfaces[surface].record, CLASS_POINTER);

	record.flags = (uint16_t)finger->flags;
	record.phase = (uint16_t)phase;
	record.contact = finger->id;
	record.x = finger->x;
	record.y = finger->y;
	record_add(engine, record);

	struct poll_contents *contents = phase == TACT_PHASE_MOVE ?
						 outbox_open_for_input(engine->focus.holder) :
						 outbox_open_for_edge(engine->focus.holder);

	contents->fingers_changed[surface] = true;
}

static void move_on_panel(struct engine *engine, struct finger *finger, const struct event *event,
			  enum tact_phase phase)
{
	struct client *client = engine->focus.holder;
	struct tact_vector at = pointer_locate(client, finger->device, event);

	finger->x = at.x;
	finger->y = at.y;
	if (phase == TACT_PHASE_PRESS && focus_host_holds(client, CLASS_POINTER))
		finger->flags = TACT_RECORD_HOST;
	else if (phase == TACT_PHASE_PRESS &&
		 pointers_blocked_at(&client->pointers, (struct position){ at.x, at.y }))
		finger->flags = TACT_RECORD_BLOCKED;
	if (finger->clicks)
		pointer_move_to(client, device_player(finger->device), at);
	announce(engine, SURFACE_PANEL, finger, phase);
	if (finger->clicks && phase == TACT_PHASE_PRESS)
		press_apply(engine, finger->device,
			    &(struct event){ .control = BTN_LEFT, .value = 1 });
}

static bool is_oldest_on_touchpad(struct engine *engine, const struct finger *finger)
{
	FOR_EACH_FINGER(engine, SURFACE_TOUCHPAD, other)
		if (other->heard && other->device == finger->device)
			return other == finger;
	return false;
}

static void move_on_touchpad(struct engine *engine, struct finger *finger,
			     const struct event *event, enum tact_phase phase)
{
	struct tact_vector from = { finger->x, finger->y };

	finger->x = CLAMP(event->x, 0, 1);
	finger->y = CLAMP(event->y, 0, 1);
	announce(engine, SURFACE_TOUCHPAD, finger, phase);
	if (phase == TACT_PHASE_PRESS || finger->device->info.options & DEVICE_STILL_POINTER ||
	    !is_oldest_on_touchpad(engine, finger))
		return;

	float dx = (finger->x - from.x) * WIDTH_COUNTS, dy = (finger->y - from.y) * HEIGHT_COUNTS;

	pointer_take_motion(engine, finger->device,
			    &(struct event){ .x = dx, .y = dy, .dx = dx, .dy = dy });
}

static void move(struct engine *engine, enum surface surface, struct finger *finger,
		 const struct event *event, enum tact_phase phase)
{
	if (surface == SURFACE_PANEL)
		move_on_panel(engine, finger, event, phase);
	else
		move_on_touchpad(engine, finger, event, phase);
}

static void begin(struct engine *engine, enum surface surface, struct device *device,
		  const struct event *event)
{
	struct fingers *fingers = &engine->inputs->fingers[surface];
	struct client *client = engine->focus.holder;
	bool clicks = surface == SURFACE_PANEL, swallowed = engine->report.swallowed;

	/* A hand that wakes the screen is swallowed whole, with the fingers that land later. */
	FOR_EACH_FINGER(engine, surface, other) {
		if (other->device == device)
			clicks &= !other->heard;
		else if (device_player(other->device) == device_player(device))
			clicks &= !other->clicks;
		swallowed |= other->swallowed && other->device == device;
	}
	if (fingers->count == surfaces[surface].limit) {
		if (client)
			outbox_warn(client, surfaces[surface].too_many);
		return;
	}

	struct finger *finger = &fingers->items[fingers->count++];

	*finger = (struct finger){ device, event->number, .swallowed = swallowed };
	if (!client || swallowed)
		return;
	finger->heard = true;
	finger->clicks = clicks;
	finger->id = ++client->last_finger_ids[surface];
	move(engine, surface, finger, event, TACT_PHASE_PRESS);
}

/* Ends a finger for the seat holder. It may still be on the surface. */
static void lift(struct engine *engine, enum surface surface, struct finger *finger,
		 enum tact_phase phase)
{
	struct press *button = finger->clicks ? device_find_press(finger->device, BTN_LEFT) : NULL;

	if (finger->heard)
		announce(engine, surface, finger, phase);
	finger->heard = finger->clicks = false;
	if (!button)
		return;
	actions_evaluate(engine, CAUSE_PLAYER);
	press_end(engine, button, phase);
	actions_evaluate(engine, phase == TACT_PHASE_CANCEL ? CAUSE_UNPLUG : CAUSE_PLAYER);
}

static void end(struct engine *engine, enum surface surface, struct finger *finger,
		enum tact_phase phase)
{
	struct fingers *fingers = &engine->inputs->fingers[surface];

	lift(engine, surface, finger, phase);
	array_remove(fingers->items, &fingers->count, (size_t)(finger - fingers->items),
		     sizeof(*finger));
}

void touch_take_event(struct engine *engine, enum surface surface, struct device *device,
		      const struct event *event)
{
	enum tact_phase phase = event->control;

	activity_note_use(engine, device);
	FOR_EACH_FINGER(engine, surface, finger) {
		if (finger->device != device || finger->number != event->number)
			continue;
		if (phase == TACT_PHASE_RELEASE || phase == TACT_PHASE_CANCEL)
			end(engine, surface, finger, phase);
		else if (finger->heard)
			move(engine, surface, finger, event, TACT_PHASE_MOVE);
		return;
	}
	if (phase == TACT_PHASE_PRESS)
		begin(engine, surface, device, event);
}

void touch_cancel_device(struct engine *engine, enum surface surface, struct device *device)
{
	struct fingers *fingers = &engine->inputs->fingers[surface];

	for (size_t i = fingers->count; i-- > 0;)
		if (fingers->items[i].device == device)
			end(engine, surface, &fingers->items[i], TACT_PHASE_CANCEL);
}

void touch_withdraw(struct engine *engine)
{
	for (enum surface surface = 0; surface < SURFACE_COUNT; surface++)
		FOR_EACH_FINGER(engine, surface, finger)
			lift(engine, surface, finger, TACT_PHASE_CANCEL);
}

void touch_give_to_host(struct engine *engine)
{
	FOR_EACH_FINGER(engine, SURFACE_PANEL, finger) {
		if (!finger->heard || finger->flags & TACT_RECORD_HOST)
			continue;
		announce(engine, SURFACE_PANEL, finger, TACT_PHASE_CANCEL);
		finger->flags = TACT_RECORD_HOST;
		announce(engine, SURFACE_PANEL, finger, TACT_PHASE_PRESS);
	}
}

/* A list is written as it is now, so a client that has lost the seat gets an empty one. */
static size_t count_heard(const struct client *client, enum surface surface)
{
	size_t count = 0;

	FOR_EACH_FINGER(client->engine, surface, finger)
		count += finger->heard;
	return client == client->engine->focus.holder ? count : 0;
}

static void publish_panels(struct client *client, size_t count)
{
	struct tact_contact *list =
		outbox_write_list(client->outbox, ENTRY_CONTACTS, count, sizeof(*list));

	FOR_EACH_FINGER(client->engine, SURFACE_PANEL, finger)
		if (count && finger->heard)
			*list++ = (struct tact_contact){
				.id = finger->id,
				.device = finger->device->info.public.id,
				.x = finger->x,
				.y = finger->y,
				.flags = finger->flags,
			};
}

static void publish_touchpads(struct client *client, size_t count)
{
	struct tact_finger *list =
		outbox_write_list(client->outbox, ENTRY_FINGERS, count, sizeof(*list));

	FOR_EACH_FINGER(client->engine, SURFACE_TOUCHPAD, finger)
		if (count && finger->heard)
			*list++ = (struct tact_finger){
				.id = finger->id,
				.device = finger->device->info.public.id,
				.player = device_player(finger->device),
				.x = finger->x,
				.y = finger->y,
			};
}

void touch_publish(struct client *client)
{
	struct poll_contents *contents = &client->outbox->contents;

	if (contents->fingers_changed[SURFACE_PANEL])
		publish_panels(client, count_heard(client, SURFACE_PANEL));
	/* A finger on a touchpad names its player, who may have changed with the devices. */
	if (contents->fingers_changed[SURFACE_TOUCHPAD] ||
	    (contents->devices_changed && count_heard(client, SURFACE_TOUCHPAD)))
		publish_touchpads(client, count_heard(client, SURFACE_TOUCHPAD));
	memset(contents->fingers_changed, 0, sizeof(contents->fingers_changed));
}
