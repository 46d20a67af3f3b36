/* A kiosk's lock, and the service chord that lifts it. No I/O. */
#pragma once

#include "daemon/devices/registry.h"

/* All zeros is not locked. */
struct kiosk_lock {
	enum lock_mode mode;
	struct chord chord;
	uint32_t pressed_on[TACT_MAX_CHORD]; /* for each control, its device or 0 */
	bool lifted;
	uint32_t vt, lifted_on_vt;
};

/* A reload does not restore a lock that was lifted, since the operator may be at a shell. */
void kiosk_lock_configure(struct kiosk_lock *lock, const struct settings *settings);

/*
 * Follows the events of real devices. The chord lifts the lock; pressing it again, or coming back to
 * the terminal on which it was pressed, restores it. Returns whether the event did either.
 */
bool kiosk_lock_feed(struct kiosk_lock *lock, const struct event *event,
		     const struct device_registry *registry);

static inline enum lock_mode kiosk_lock_in_force(const struct kiosk_lock *lock)
{
	return lock->lifted ? LOCK_NO : lock->mode;
}
