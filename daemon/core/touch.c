#include "daemon/core/touch.h"

#include "daemon/core/action.h"
#include "daemon/core/device.h"
#include "daemon/core/pointer.h"
#include "daemon/core/poll.h"
#include "daemon/core/press.h"
#include "daemon/core/record.h"
#include "daemon/core/route.h"

static void report(struct core *core, const struct contact *contact, enum tact_phase phase)
{
	struct tact_record record =
		record_stamp(core, contact->device, TACT_RECORD_TOUCH, CLASS_POINTER);

	record.flags = (uint16_t)contact->public.flags;
	record.phase = (uint16_t)phase;
	record.contact = contact->public.id;
	record.x = contact->public.x;
	record.y = contact->public.y;
	record_add(core, record);
	poll_touch(core->holder)->contacts_changed = true;
}

static void move(struct core *core, struct contact *contact, const struct event *event,
		 enum tact_phase phase)
{
	struct tact_vector at = pointer_locate(core->holder, contact->device, event);

	contact->public.x = at.x;
	contact->public.y = at.y;
	if (phase == TACT_PHASE_PRESS && route_host_holds(core->holder, CLASS_POINTER))
		contact->public.flags = TACT_RECORD_HOST;
	else if (phase == TACT_PHASE_PRESS && pointer_is_blocked_at(core->holder, at.x, at.y))
		contact->public.flags = TACT_RECORD_BLOCKED;
	if (contact->first)
		pointer_warp(core->holder, at.x, at.y);
	report(core, contact, phase);
}

static void begin(struct core *core, struct device *device, const struct event *event)
{
	bool first = true, swallowed = core->waking;

	/* A hand that wakes the screen is swallowed whole, with the fingers that land later. */
	for (size_t i = 0; i < core->contact_count; i++) {
		const struct contact *other = &core->contacts[i];

		first &= !other->first && (other->device != device || !other->heard);
		swallowed |= other->swallowed && other->device == device;
	}
	if (core->contact_count == TACT_MAX_CONTACTS) {
		if (core->holder)
			core_warn(
				core->holder,
				"a finger is ignored until it lifts: the panels are limited to " TEXT_OF(
					TACT_MAX_CONTACTS) " at once");
		return;
	}

	struct contact *contact = &core->contacts[core->contact_count++];

	*contact = (struct contact){ .device = device,
				     .finger = event->number,
				     .swallowed = swallowed };
	if (!core->holder || swallowed)
		return;
	contact->heard = true;
	contact->first = first;
	contact->public.id = ++core->holder->contact_ids;
	contact->public.device = device->info.public.id;
	move(core, contact, event, TACT_PHASE_PRESS);
	if (first)
		press_apply(core, device, &(struct event){ .control = BTN_LEFT, .value = 1 });
}

static void lift(struct core *core, struct contact *contact, enum tact_phase phase)
{
	struct press *button = contact->first ? press_find(contact->device, BTN_LEFT) : NULL;

	if (contact->heard)
		report(core, contact, phase);
	contact->heard = contact->first = false;
	if (!button)
		return;
	actions_settle(core, CAUSE_PLAYER);
	press_end(core, button, phase);
	actions_settle(core, phase == TACT_PHASE_CANCEL ? CAUSE_UNPLUG : CAUSE_PLAYER);
}

static void end(struct core *core, size_t index, enum tact_phase phase)
{
	lift(core, &core->contacts[index], phase);
	array_remove(core->contacts, &core->contact_count, index, sizeof(struct contact));
}

void touch_apply(struct core *core, struct device *device, const struct event *event)
{
	size_t i = 0;

	while (i < core->contact_count &&
	       (core->contacts[i].device != device || core->contacts[i].finger != event->number))
		i++;

	device_used(core, device);
	if (i == core->contact_count) {
		if (event->control == TACT_PHASE_PRESS)
			begin(core, device, event);
	} else if (event->control == TACT_PHASE_RELEASE || event->control == TACT_PHASE_CANCEL) {
		end(core, i, event->control);
	} else if (core->contacts[i].heard) {
		move(core, &core->contacts[i], event, TACT_PHASE_MOVE);
	}
}

void touch_cancel_device(struct core *core, const struct device *device)
{
	for (size_t i = core->contact_count; i-- > 0;)
		if (core->contacts[i].device == device)
			end(core, i, TACT_PHASE_CANCEL);
}

void touch_withdraw(struct core *core)
{
	for (size_t i = 0; i < core->contact_count; i++)
		lift(core, &core->contacts[i], TACT_PHASE_CANCEL);
}

void touch_reconsider(struct core *core)
{
	for (size_t i = 0; route_host_holds(core->holder, CLASS_POINTER) && i < core->contact_count;
	     i++) {
		struct contact *contact = &core->contacts[i];

		if (contact->heard && !(contact->public.flags & TACT_RECORD_HOST)) {
			report(core, contact, TACT_PHASE_CANCEL);
			contact->public.flags = TACT_RECORD_HOST;
			report(core, contact, TACT_PHASE_PRESS);
		}
	}
}
