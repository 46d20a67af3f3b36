/* The public calls for captures, keyboard leases, listeners and reserved chords. */
#include "libclient/api/connection.h"
#include "libclient/map/binding.h"
#include "libclient/state/desired.h"

#define EDITING_CHANNELS ((uint32_t)TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT)
#define ALL_CHANNELS                                                                             \
	(EDITING_CHANNELS | TACT_CAPTURE_EDGES | TACT_CAPTURE_SENSORS | TACT_CAPTURE_TOUCHPADS | \
	 TACT_CAPTURE_BATTERIES | TACT_CAPTURE_PENS | TACT_CAPTURE_SCANS | TACT_CAPTURE_POINTER)
#define PLAIN_LISTEN_FLAGS ((uint32_t)TACT_LISTEN_CHORDS | TACT_LISTEN_MOTION | TACT_LISTEN_ESCAPE)
#define ALL_LISTEN_FLAGS                                                                         \
	(PLAIN_LISTEN_FLAGS | TACT_LISTEN_PARTS | TACT_LISTEN_MODELS | TACT_LISTEN_OWN_DEVICES | \
	 TACT_LISTEN_CLICKS)

/* Wraps a call of fail(), for the functions that return lease 0 on failure. */
static tact_lease no_lease(UNUSED int error)
{
	return (tact_lease){ 0 };
}

static void merge_captures(struct desired_state *desired)
{
	desired->leased_channels = 0;
	for (size_t i = 0; i < desired->capture_count; i++)
		desired->leased_channels |= desired->captures[i].channels;
	desired->state.capture = desired->leased_channels | desired->grabbed_channels;
	desired->ever_captured |= desired->state.capture;
}

static uint64_t reserve(struct desired_state *desired, struct wire_reservation reservation)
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

/* Returns whether the lease had a keyboard. The newest of other players' leases takes its place. */
static bool release_keyboard(struct request_state *state, uint64_t id)
{
	struct keyboard_lease *newest = state->editors;

	for (size_t i = 0; i < TACT_MAX_PLAYERS; i++) {
		if (state->editors[i].epoch == id) {
			state->editors[i] = (struct keyboard_lease){ 0 };
			return true;
		}
		newest = state->editors[i].epoch > newest->epoch ? &state->editors[i] : newest;
	}
	if (state->keyboard.epoch != id)
		return false;
	state->keyboard = *newest;
	state->keyboard_player = newest->epoch ? (uint32_t)(newest - state->editors) + 1 : 0;
	*newest = (struct keyboard_lease){ 0 };
	return true;
}

static void release(struct desired_state *desired, uint64_t id)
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
	if (release_keyboard(&desired->state, id))
		changed |= DESIRED_STATE;
	if (desired->listeners[listener_id_player(id)].id == id) {
		desired->listeners[listener_id_player(id)].id = 0;
		/* The next frame has it as cancelled, unless it has already ended. */
		desired->released_listeners[listener_id_player(id)] = id;
		desired->listener_was_released = true;
		changed |= DESIRED_LISTENERS;
	}
	desired_send(desired, changed);
}

struct keyboard_wish {
	uint64_t target;
	uint32_t mode, player;
};

/* One player's lease ends only that player's, or one for everyone. One for everyone ends all. */
static void take_keyboard(struct request_state *state, const struct keyboard_wish *wish,
			  uint64_t id)
{
	if (state->keyboard_player)
		state->editors[state->keyboard_player - 1] = state->keyboard;
	if (wish->player)
		state->editors[wish->player - 1] = (struct keyboard_lease){ 0 };
	else
		memset(state->editors, 0, sizeof(state->editors));
	state->keyboard = (struct keyboard_lease){ wish->target, id };
	state->keyboard_mode = wish->mode;
	state->keyboard_player = wish->player;
}

/*
 * Captures these channels, which may be none, and takes the keyboard unless that is NULL. One request
 * carries both, so that no poll has the keyboard lease without the capture.
 */
static tact_lease capture(struct tact *tact, uint32_t channels,
			  const struct keyboard_wish *keyboard)
{
	LOCKED(&tact->lock);
	struct desired_state *desired = &tact->desired;

	if (channels && desired->capture_count == TACT_MAX_CAPTURES)
		return no_lease(fail(-ENOSPC,
				     "a connection is limited to %d captures; release some",
				     TACT_MAX_CAPTURES));

	uint64_t id = ++desired->last_lease;

	if (channels)
		desired->captures[desired->capture_count++] = (struct capture){ id, channels };
	if (keyboard)
		take_keyboard(&desired->state, keyboard, id);
	merge_captures(desired);
	desired_send(desired, DESIRED_STATE);
	return (tact_lease){ id };
}

tact_lease tact_capture(struct tact *tact, uint32_t channels)
{
	if (!channels || channels & ~ALL_CHANNELS)
		return no_lease(fail(-EINVAL, "%#x is not a set of channels", channels));
	return capture(tact, channels, NULL);
}

tact_lease tact_lease_keyboard(struct tact *tact, uint64_t target, uint32_t mode)
{
	if (mode & ~((uint32_t)TACT_LEASE_PASS | TACT_LEASE_HOST))
		return no_lease(fail(-EINVAL, "%#x is not a lease mode", mode));
	return capture(tact, 0, &(struct keyboard_wish){ target, mode, 0 });
}

tact_lease tact_begin_player_editing(struct tact *tact, uint32_t player, uint64_t target)
{
	if (check_player(player) < 0)
		return no_lease(-EINVAL);
	return capture(tact, EDITING_CHANNELS,
		       &(struct keyboard_wish){ target, TACT_LEASE_EXCLUSIVE, player });
}

tact_lease tact_begin_editing(struct tact *tact, uint64_t target)
{
	return tact_begin_player_editing(tact, 0, target);
}

tact_lease tact_listen_with(struct tact *tact, const struct tact_listen_options *options)
{
	struct tact_listen_options wanted = options ? *options : (struct tact_listen_options){ 0 };

	if (wanted.player > TACT_MAX_PLAYERS || wanted.flags & ~ALL_LISTEN_FLAGS)
		return no_lease(fail(-EINVAL, "cannot listen to player %u with the flags %#x",
				     wanted.player, wanted.flags));
	if (wanted.cancel && !control_is_button(wanted.cancel))
		return no_lease(
			fail(-EINVAL,
			     "only a key or a button can cancel a listener, and not control %#x",
			     wanted.cancel));

	struct wire_listener listener = {
		.player = wanted.player,
		.flags = wanted.flags,
		.timeout_ms = wanted.timeout_ms,
		.cancel = wanted.cancel,
	};
	LOCKED(&tact->lock);

	listener.id = listener_id_make(++tact->desired.last_lease, listener.player);
	tact->desired.listeners[listener.player] = listener;
	desired_send(&tact->desired, DESIRED_LISTENERS);
	return (tact_lease){ listener.id };
}

tact_lease tact_listen(struct tact *tact, uint32_t player, uint32_t flags)
{
	tact_lease listener =
		tact_listen_with(tact, &(struct tact_listen_options){ flags, player });

	if (!listener.id || flags & ~PLAIN_LISTEN_FLAGS)
		return listener;

	LOCKED(&tact->lock);
	if (tact->desired.sole_listener)
		release(&tact->desired, tact->desired.sole_listener);
	tact->desired.sole_listener = listener.id;
	return listener;
}

tact_lease tact_reserve_with(struct tact *tact, const char *chord,
			     const struct tact_reserve_options *options)
{
	static const struct tact_reserve_options defaults;
	struct binding binding;
	char cause[MESSAGE_SIZE];

	if (need_control(tact, "reserving a chord") < 0)
		return no_lease(-EPERM);
	options = options ? options : &defaults;
	if (check_player(options->player) < 0)
		return no_lease(-EINVAL);
	if (options->flags & ~(uint32_t)TACT_RESERVE_PASS_TAPS)
		return no_lease(fail(-EINVAL, "unknown reservation flags %#x", options->flags));
	if (binding_parse(&binding, chord ? chord : "", cause, sizeof(cause)) < 0)
		return no_lease(fail(-EINVAL, "%s", cause));
	if (binding_is_rich(&binding))
		return no_lease(fail(
			-EINVAL,
			"cannot reserve \"%s\": a chord has no axis part, model or rate, and is no sequence",
			chord));
	if (binding.scale != 1 || control_is_relative(chord_last(&binding.chord)))
		return no_lease(fail(-EINVAL,
				     "cannot reserve \"%s\": a chord has no sign, scale or motion",
				     chord));

	struct wire_reservation reservation = {
		.chord = binding.chord,
		.hold_ms = options->hold_ms,
		.player = (uint16_t)options->player,
		.flags = (uint16_t)options->flags,
	};
	LOCKED(&tact->lock);

	return (tact_lease){ reserve(&tact->desired, reservation) };
}

tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms)
{
	return tact_reserve_with(tact, chord, &(struct tact_reserve_options){ .hold_ms = hold_ms });
}

void tact_release(struct tact *tact, tact_lease lease)
{
	LOCKED(&tact->lock);

	if (lease.id)
		release(&tact->desired, lease.id);
}
