/* Leases: captures, the keyboard, listeners and reserved chords. One counter numbers them all. */
#include "libclient/connection.h"
#include "libclient/map/binding.h"

#define ALL_CHANNELS ((uint32_t)TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT)

/* For the functions that answer a failure with lease 0; fail() has set the message. */
static tact_lease no_lease(UNUSED int error)
{
	return (tact_lease){ 0 };
}

static void count_captures(struct wishes *wishes)
{
	wishes->state.capture = 0;
	for (size_t i = 0; i < wishes->capture_count; i++)
		wishes->state.capture |= wishes->captures[i].channels;
}

/* One request carries both, so that no poll has the lease without the capture. */
static tact_lease take(struct tact *tact, uint32_t channels, const uint64_t *target, uint32_t mode)
{
	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;

	if (channels && wishes->capture_count == TACT_MAX_CAPTURES)
		return no_lease(fail(-ENOSPC,
				     "a connection is limited to %d captures; release some",
				     TACT_MAX_CAPTURES));

	tact_lease lease = { ++wishes->last_lease };

	if (channels)
		wishes->captures[wishes->capture_count++] = (struct capture){ lease.id, channels };
	if (target) {
		wishes->state.keyboard = (struct keyboard_lease){ *target, lease.id };
		wishes->state.keyboard_mode = mode;
	}
	count_captures(wishes);
	wishes_send(tact, WISH_STATE);
	return lease;
}

tact_lease tact_capture(struct tact *tact, uint32_t channels)
{
	if (!channels || channels & ~ALL_CHANNELS)
		return no_lease(fail(-EINVAL, "%#x is not a set of channels", channels));
	return take(tact, channels, NULL, 0);
}

tact_lease tact_lease_keyboard(struct tact *tact, uint64_t target, uint32_t mode)
{
	if (mode & ~((uint32_t)TACT_LEASE_PASS | TACT_LEASE_HOST))
		return no_lease(fail(-EINVAL, "%#x is not a lease mode", mode));
	return take(tact, 0, &target, mode);
}

tact_lease tact_begin_editing(struct tact *tact, uint64_t target)
{
	return take(tact, ALL_CHANNELS, &target, TACT_LEASE_EXCLUSIVE);
}

tact_lease tact_listen(struct tact *tact, uint32_t player, uint32_t flags)
{
	const uint32_t known = TACT_LISTEN_CHORDS | TACT_LISTEN_MOTION | TACT_LISTEN_ESCAPE;

	if (player > TACT_MAX_PLAYERS || flags & ~known)
		return no_lease(fail(-EINVAL, "cannot listen to player %u with the flags %#x",
				     player, flags));

	LOCKED(tact);
	struct request_state *state = &tact->wishes.state;

	state->listener = ++tact->wishes.last_lease;
	state->listen_player = player;
	state->listen_flags = flags;
	wishes_send(tact, WISH_STATE);
	return (tact_lease){ state->listener };
}

tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms)
{
	struct binding binding;
	char cause[MESSAGE_SIZE];

	if (need_control(tact, "reserving a chord") < 0)
		return no_lease(-EPERM);
	if (binding_parse(&binding, chord ? chord : "", cause, sizeof(cause)) < 0)
		return no_lease(fail(-EINVAL, "%s", cause));
	if (binding.scale != 1 || control_is_relative(chord_last(&binding.chord)))
		return no_lease(fail(-EINVAL,
				     "cannot reserve \"%s\": a chord has no sign, scale or motion",
				     chord));

	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;

	if (wishes->reservation_count == TACT_MAX_RESERVED)
		return no_lease(fail(-ENOSPC, "a connection is limited to %d reserved chords",
				     TACT_MAX_RESERVED));
	wishes->reservations.list[wishes->reservation_count++] = (struct wire_reservation){
		.id = ++wishes->last_lease,
		.chord = binding.chord,
		.hold_ms = hold_ms,
	};
	wishes_send(tact, WISH_RESERVATIONS);
	return (tact_lease){ wishes->last_lease };
}

void tact_release(struct tact *tact, tact_lease lease)
{
	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;
	uint32_t changed = 0;

	if (!lease.id)
		return;
	for (size_t i = 0; i < wishes->capture_count; i++) {
		if (wishes->captures[i].id == lease.id) {
			array_remove(wishes->captures, &wishes->capture_count, i,
				     sizeof(struct capture));
			count_captures(wishes);
			changed |= WISH_STATE;
		}
	}
	for (size_t i = 0; i < wishes->reservation_count; i++) {
		if (wishes->reservations.list[i].id == lease.id) {
			array_remove(wishes->reservations.list, &wishes->reservation_count, i,
				     sizeof(struct wire_reservation));
			changed |= WISH_RESERVATIONS;
		}
	}
	if (wishes->state.keyboard.epoch == lease.id) {
		wishes->state.keyboard = (struct keyboard_lease){ 0 };
		changed |= WISH_STATE;
	}
	if (wishes->state.listener == lease.id) {
		wishes->state.listener = 0;
		wishes->released_listener = lease.id;
		changed |= WISH_STATE;
	}
	wishes_send(tact, changed);
}
