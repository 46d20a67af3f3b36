#include "engine/touch.h"

#include "engine/action.h"
#include "engine/device.h"
#include "engine/pointer.h"
#include "engine/poll.h"
#include "engine/press.h"
#include "engine/record.h"
#include "engine/route.h"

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
	poll_touch(engine->holder)->contacts_changed = true;
}

static void move(struct engine *engine, struct contact *contact, const struct event *event,
		 enum tact_phase phase)
{
	struct tact_vector at = pointer_locate(engine->holder, contact->device, event);

	contact->public.x = at.x;
	contact->public.y = at.y;
	if (phase == TACT_PHASE_PRESS && route_host_holds(engine->holder, CLASS_POINTER))
		contact->public.flags = TACT_RECORD_HOST;
	else if (phase == TACT_PHASE_PRESS && pointer_is_blocked_at(engine->holder, at.x, at.y))
		contact->public.flags = TACT_RECORD_BLOCKED;
	if (contact->first)
		pointer_warp(engine->holder, at.x, at.y);
	report(engine, contact, phase);
}

static void begin(struct engine *engine, struct device *device, const struct event *event)
{
	bool first = true, swallowed = engine->waking;

	/* A hand that wakes the screen is swallowed whole, with the fingers that land later. */
	for (size_t i = 0; i < engine->contact_count; i++) {
		const struct contact *other = &engine->contacts[i];

		first &= !other->first && (other->device != device || !other->heard);
		swallowed |= other->swallowed && other->device == device;
	}
	if (engine->contact_count == TACT_MAX_CONTACTS) {
		if (engine->holder)
			engine_warn(
				engine->holder,
				"a finger is ignored until it lifts: the panels are limited to " TEXT_OF(
					TACT_MAX_CONTACTS) " at once");
		return;
	}

	struct contact *contact = &engine->contacts[engine->contact_count++];

	*contact = (struct contact){ .device = device,
				     .finger = event->number,
				     .swallowed = swallowed };
	if (!engine->holder || swallowed)
		return;
	contact->heard = true;
	contact->first = first;
	contact->public.id = ++engine->holder->contact_ids;
	contact->public.device = device->info.public.id;
	move(engine, contact, event, TACT_PHASE_PRESS);
	if (first)
		press_apply(engine, device, &(struct event){ .control = BTN_LEFT, .value = 1 });
}

static void lift(struct engine *engine, struct contact *contact, enum tact_phase phase)
{
	struct press *button = contact->first ? press_find(contact->device, BTN_LEFT) : NULL;

	if (contact->heard)
		report(engine, contact, phase);
	contact->heard = contact->first = false;
	if (!button)
		return;
	actions_settle(engine, CAUSE_PLAYER);
	press_end(engine, button, phase);
	actions_settle(engine, phase == TACT_PHASE_CANCEL ? CAUSE_UNPLUG : CAUSE_PLAYER);
}

static void end(struct engine *engine, size_t index, enum tact_phase phase)
{
	lift(engine, &engine->contacts[index], phase);
	array_remove(engine->contacts, &engine->contact_count, index, sizeof(struct contact));
}

void touch_apply(struct engine *engine, struct device *device, const struct event *event)
{
	size_t i = 0;

	while (i < engine->contact_count && (engine->contacts[i].device != device ||
					     engine->contacts[i].finger != event->number))
		i++;

	device_used(engine, device);
	if (i == engine->contact_count) {
		if (event->control == TACT_PHASE_PRESS)
			begin(engine, device, event);
	} else if (event->control == TACT_PHASE_RELEASE || event->control == TACT_PHASE_CANCEL) {
		end(engine, i, event->control);
	} else if (engine->contacts[i].heard) {
		move(engine, &engine->contacts[i], event, TACT_PHASE_MOVE);
	}
}

void touch_cancel_device(struct engine *engine, const struct device *device)
{
	for (size_t i = engine->contact_count; i-- > 0;)
		if (engine->contacts[i].device == device)
			end(engine, i, TACT_PHASE_CANCEL);
}

void touch_withdraw(struct engine *engine)
{
	for (size_t i = 0; i < engine->contact_count; i++)
		lift(engine, &engine->contacts[i], TACT_PHASE_CANCEL);
}

void touch_reconsider(struct engine *engine)
{
	for (size_t i = 0;
	     route_host_holds(engine->holder, CLASS_POINTER) && i < engine->contact_count; i++) {
		struct contact *contact = &engine->contacts[i];

		if (contact->heard && !(contact->public.flags & TACT_RECORD_HOST)) {
			report(engine, contact, TACT_PHASE_CANCEL);
			contact->public.flags = TACT_RECORD_HOST;
			report(engine, contact, TACT_PHASE_PRESS);
		}
	}
}
