#include "libclient/state/leases.h"

#include "libclient/state/send.h"

static void merge_captures(struct desired_state *desired)
{
	desired->state.capture = 0;
	for (size_t i = 0; i < desired->capture_count; i++)
		desired->state.capture |= desired->captures[i].channels;
}

/* One request carries both, so that no poll has the keyboard lease without the capture. */
uint64_t leases_capture(struct desired_state *desired, uint32_t channels, const uint64_t *target,
			uint32_t keyboard_mode)
{
	if (channels && desired->capture_count == TACT_MAX_CAPTURES) {
		fail(-ENOSPC, "a connection is limited to %d captures; release some",
		     TACT_MAX_CAPTURES);
		return 0;
	}

	uint64_t id = ++desired->last_lease;

	if (channels)
		desired->captures[desired->capture_count++] = (struct capture){ id, channels };
	if (target) {
		desired->state.keyboard = (struct keyboard_lease){ *target, id };
		desired->state.keyboard_mode = keyboard_mode;
	}
	merge_captures(desired);
	desired_check_state(desired);
	desired_send(desired, DESIRED_STATE);
	return id;
}

uint64_t leases_listen(struct desired_state *desired, uint32_t player, uint32_t flags)
{
	desired->state.listener = ++desired->last_lease;
	desired->state.listen_player = player;
	desired->state.listen_flags = flags;
	desired_send(desired, DESIRED_STATE);
	return desired->state.listener;
}

uint64_t leases_listen_beside(struct desired_state *desired, struct wire_listener listener)
{
	uint64_t slot = listener.player + 1;

	listener.id = slot << LISTENER_SLOT_SHIFT | ++desired->last_lease;
	desired->listeners[slot] = listener;
	desired_send(desired, DESIRED_LISTENERS);
	return listener.id;
}

uint64_t leases_reserve(struct desired_state *desired, struct wire_reservation reservation)
{
	if (desired->reservation_count == TACT_MAX_RESERVED) {
		fail(-ENOSPC, "a connection is limited to %d reserved chords", TACT_MAX_RESERVED);
		return 0;
	}
	reservation.id = ++desired->last_lease;
	desired->reservations.list[desired->reservation_count++] = reservation;
	desired_send(desired, DESIRED_RESERVATIONS);
	return reservation.id;
}

void leases_release(struct desired_state *desired, uint64_t id)
{
	uint32_t changed = 0;

	for (size_t i = 0; i < desired->capture_count; i++) {
		if (desired->captures[i].id == id) {
			array_remove(desired->captures, &desired->capture_count, i,
				     sizeof(struct capture));
			merge_captures(desired);
			changed |= DESIRED_STATE;
		}
	}
	for (size_t i = 0; i < desired->reservation_count; i++) {
		if (desired->reservations.list[i].id == id) {
			array_remove(desired->reservations.list, &desired->reservation_count, i,
				     sizeof(struct wire_reservation));
			changed |= DESIRED_RESERVATIONS;
		}
	}
	if (desired->state.keyboard.epoch == id) {
		desired->state.keyboard = (struct keyboard_lease){ 0 };
		changed |= DESIRED_STATE;
	}
	if (desired->state.listener == id) {
		desired->state.listener = 0;
		desired_release_listener(desired, id);
		changed |= DESIRED_STATE;
	}
	for (size_t slot = 1; slot < LISTENER_SLOTS; slot++) {
		if (desired->listeners[slot].id == id) {
			desired->listeners[slot].id = 0;
			desired_release_listener(desired, id);
			changed |= DESIRED_LISTENERS;
		}
	}
	desired_send(desired, changed);
}

void leases_listener_ended(struct desired_state *desired, uint64_t id)
{
	if (desired->state.listener == id)
		desired->state.listener = 0;
	for (size_t slot = 1; slot < LISTENER_SLOTS; slot++)
		if (desired->listeners[slot].id == id)
			desired->listeners[slot].id = 0;
}
