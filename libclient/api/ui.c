/* The public calls that describe the game's screen: viewport, pointer, blockers and host holds. */
#include <math.h>

#include "libclient/api/connection.h"

/* Polls carry the pointer's position. Until the first one arrives, the library sets it itself. */
static void place_before_first_poll(struct tact *tact, float x, float y)
{
	const struct request_state *state = &tact->desired.state;

	if (!tact->session.last_poll.number)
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
	const struct request_state *state = &tact->desired.state;
	const struct pointer_change *pointer = pointer_set_get(&tact->frame.pointers, 0, SIDE_GAME);
	float x = pointer->x / (float)state->width, y = pointer->y / (float)state->height;

	if (width == state->width && height == state->height)
		return 0;
	desired_set_viewport(&tact->desired, width, height);
	place_before_first_poll(tact, x * (float)width, y * (float)height);
	return 0;
}

int tact_warp_pointer(struct tact *tact, float x, float y)
{
	if (!isfinite(x) || !isfinite(y))
		return fail(-EINVAL, "the pointer's position must be finite");

	LOCKED(&tact->lock);
	desired_warp_pointer(&tact->desired, x, y);
	place_before_first_poll(tact, x, y);
	return 0;
}

int tact_warp_player_pointer(struct tact *tact, uint32_t player, float x, float y)
{
	if (!isfinite(x) || !isfinite(y))
		return fail(-EINVAL, "the pointer's position must be finite");
	if (player < 1 || player > TACT_MAX_PLAYERS)
		return fail(-EINVAL, "there is no player %u; they run from 1 to %d", player,
			    TACT_MAX_PLAYERS);

	LOCKED(&tact->lock);
	desired_warp_player_pointer(&tact->desired, player, x, y);
	return 0;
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
	desired_set_blockers(&tact->desired, rects, count);
	return 0;
}

int tact_set_host_hold(struct tact *tact, uint32_t holds)
{
	if (holds & ~((uint32_t)TACT_HOLD_KEYBOARD | TACT_HOLD_POINTER))
		return fail(-EINVAL, "%#x is not a set of holds", holds);

	LOCKED(&tact->lock);
	desired_set_holds(&tact->desired, holds);
	return 0;
}
