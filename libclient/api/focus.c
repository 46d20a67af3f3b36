/*
 * The public calls that decide what input reaches a game: the seat, idleness, and its own screen.
 */
#include <math.h>

#include "libclient/api/connection.h"

/* ---- The seat -------------------------------------------------------------------------------- */

int tact_request_seat(struct tact *tact, const struct tact_seat_options *options)
{
	static const struct tact_seat_options defaults;

	options = options ? options : &defaults;
	if (options->vt > MAX_VT)
		return fail(-EINVAL, "there is no virtual terminal %u; the last is %d", options->vt,
			    MAX_VT);

	uint64_t now_us = tact->backend->now_us(tact);
	LOCKED(&tact->lock);

	tact->desired.seat = (struct request_seat){
		.since_us = now_us,
		.flags = SEAT_WANTED,
		.vt = options->vt,
		.timeout_ms = options->timeout_ms,
	};
	desired_send(&tact->desired, DESIRED_SEAT);
	return 0;
}

void tact_release_seat(struct tact *tact)
{
	LOCKED(&tact->lock);
	tact->desired.seat.flags = 0;
	desired_send(&tact->desired, DESIRED_SEAT);
}

int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags)
{
	if (flags & ~(uint32_t)TACT_IDLE_SWALLOW)
		return fail(-EINVAL, "unknown idle flags %#x", flags);

	LOCKED(&tact->lock);
	tact->desired.state.idle_ms = after_ms;
	tact->desired.state.idle_flags = flags;
	desired_send(&tact->desired, DESIRED_STATE);
	return 0;
}

void connection_set_wake_time(struct tact *tact, uint32_t ms)
{
	LOCKED(&tact->lock);
	tact->desired.state.wake_ms = ms;
}

int tact_pin_seat(struct tact *tact, bool pinned)
{
	if (need_control(tact, "pinning the seat") < 0)
		return -EPERM;

	LOCKED(&tact->lock);
	tact->desired.state.pinned = pinned;
	desired_send(&tact->desired, DESIRED_STATE);
	return 0;
}

static int hand_over(struct tact *tact, uint32_t client, int32_t pid)
{
	struct request_hand request = { .header.type = REQUEST_HAND, .client = client, .pid = pid };

	if (need_control(tact, "handing over the seat") < 0)
		return -EPERM;
	if (!client && pid <= 0)
		return fail(-EINVAL, "the seat can only be handed to a client id or pid above 0");
	return connection_send(tact, &request.header, sizeof(request));
}

int tact_hand_seat_to_pid(struct tact *tact, int32_t pid)
{
	return hand_over(tact, 0, pid);
}

int tact_hand_seat_to_client(struct tact *tact, uint32_t client)
{
	return hand_over(tact, client, 0);
}

/* ---- The game's screen ----------------------------------------------------------------------- */

/* A local connection's polls come at once, and a host may be on another thread than its updates. */
static bool is_before_first_poll(const struct tact *tact)
{
	return !tact->is_local && !tact->session.has_poll;
}

/* Polls carry the pointer's position. Until the first one arrives, the library sets it itself. */
static void place_before_first_poll(struct tact *tact, float x, float y)
{
	const struct request_state *state = &tact->desired.state;

	if (is_before_first_poll(tact))
		connection_place_pointer(tact, CLAMP(x, 0, (float)state->width - 1),
					 CLAMP(y, 0, (float)state->height - 1));
}

int tact_set_viewport(struct tact *tact, uint32_t width, uint32_t height)
{
	if (width < 1 || width > MAX_VIEWPORT || height < 1 || height > MAX_VIEWPORT)
		return fail(-EINVAL,
			    "the viewport %ux%u is outside the limits of 1 to %d pixels a side",
			    width, height, MAX_VIEWPORT);

	LOCKED(&tact->lock);
	struct request_state *state = &tact->desired.state;
	uint32_t old_width = state->width, old_height = state->height;

	if (width == old_width && height == old_height)
		return 0;
	state->width = width;
	state->height = height;
	desired_send(&tact->desired, DESIRED_STATE);
	if (!is_before_first_poll(tact))
		return 0;

	struct pointer_change pointer = pointer_set_get(&tact->frame.pointers, 0, false);

	place_before_first_poll(tact, pointer.x / (float)old_width * (float)width,
				pointer.y / (float)old_height * (float)height);
	return 0;
}

/* Player 0 stands for every pointer, so it outdates the warps of single players. */
static int warp(struct tact *tact, uint32_t player, float x, float y)
{
	if (!isfinite(x) || !isfinite(y))
		return fail(-EINVAL, "the pointer's position must be finite");

	LOCKED(&tact->lock);
	tact->desired.warps[player] = (struct tact_vector){ x, y };
	tact->desired.warped = player ? tact->desired.warped | 1U << player : 1;
	desired_send(&tact->desired, DESIRED_WARPS);
	if (!player)
		place_before_first_poll(tact, x, y);
	return 0;
}

int tact_warp_pointer(struct tact *tact, float x, float y)
{
	return warp(tact, 0, x, y);
}

int tact_warp_player_pointer(struct tact *tact, uint32_t player, float x, float y)
{
	if (player < 1 || player > TACT_MAX_PLAYERS)
		return fail(-EINVAL, "there is no player %u; they run from 1 to %d", player,
			    TACT_MAX_PLAYERS);
	return warp(tact, player, x, y);
}

int tact_set_blockers(struct tact *tact, const struct tact_rect *rects, size_t count)
{
	if (count > TACT_MAX_BLOCKERS)
		return fail(-ENOSPC, "%zu blockers are past the limit of %d", count,
			    TACT_MAX_BLOCKERS);
	for (size_t i = 0; i < count; i++)
		if (!isfinite(rects[i].x + rects[i].y + rects[i].width + rects[i].height))
			return fail(-EINVAL, "blocker %zu is not finite", i);

	LOCKED(&tact->lock);
	struct desired_state *desired = &tact->desired;
	size_t size = count * sizeof(*rects);

	if (count == desired->blocker_count &&
	    (!count || memcmp(desired->blockers.rects, rects, size) == 0))
		return 0;
	if (count)
		memcpy(desired->blockers.rects, rects, size);
	desired->blocker_count = count;
	desired_send(desired, DESIRED_BLOCKERS);
	return 0;
}

int tact_set_host_hold(struct tact *tact, uint32_t holds)
{
	if (holds & ~((uint32_t)TACT_HOLD_KEYBOARD | TACT_HOLD_POINTER))
		return fail(-EINVAL, "%#x is not a set of holds", holds);

	LOCKED(&tact->lock);
	if (holds == tact->desired.state.holds)
		return 0;
	tact->desired.state.holds = holds;
	desired_send(&tact->desired, DESIRED_STATE);
	return 0;
}
