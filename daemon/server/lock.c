#include "daemon/server/lock.h"

void kiosk_lock_configure(struct kiosk_lock *lock, const struct settings *settings)
{
	lock->mode = settings->locked;
	lock->chord = settings->service_chord;
	lock->lifted &= lock->mode != LOCK_NO;
	memset(lock->pressed_on, 0, sizeof(lock->pressed_on));
}

/*
 * Scanners and virtual devices may not: anyone could show a scanner a barcode that types the chord.
 */
static bool may_press(const struct device_registry *registry, uint32_t id)
{
	const struct device_entry *device = registry_find(registry, id);

	return device && !(device->info.options & DEVICE_TEXT_ONLY) &&
	       !(device->info.public.flags & TACT_DEVICE_VIRTUAL);
}

static bool completes_chord(struct kiosk_lock *lock, const struct event *event,
			    const struct device_registry *registry)
{
	bool pressed = false, all_held = true;

	for (size_t i = 0; i < lock->chord.length; i++) {
		uint16_t member = lock->chord.controls[i];
		bool is_member = event->type == EVENT_CONTROL &&
				 (event->control == member || event->alias == member);

		if (is_member && event->value != 0 && !lock->pressed_on[i] &&
		    may_press(registry, event->device)) {
			lock->pressed_on[i] = event->device;
			pressed = !(event->flags & EVENT_INHERITED);
		} else if (((is_member && event->value == 0) || event->type == EVENT_UNPLUG) &&
			   lock->pressed_on[i] == event->device) {
			lock->pressed_on[i] = 0;
		}
		all_held &= lock->pressed_on[i] != 0;
	}
	return pressed && all_held;
}

bool kiosk_lock_feed(struct kiosk_lock *lock, const struct event *event,
		     const struct device_registry *registry)
{
	bool was_lifted = lock->lifted;

	if (event->type == EVENT_CONSOLE) {
		if (event->number != lock->vt && event->number == lock->lifted_on_vt)
			lock->lifted = false;
		lock->vt = event->number;
	} else if (lock->mode != LOCK_NO && completes_chord(lock, event, registry)) {
		lock->lifted = !lock->lifted;
		lock->lifted_on_vt = lock->vt;
	}
	return lock->lifted != was_lifted;
}
