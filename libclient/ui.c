/* What the game says about its screen: the viewport, the pointer, blockers and a host's hold. */
#include <math.h>

#include "libclient/intake.h"

/* The daemon says where the pointer is; until there is one, the library keeps it in place. */
static void place_without_daemon(struct tact *tact, float x, float y)
{
	const struct request_state *state = &tact->wishes.state;

	if (!tact->last_poll.number)
		intake_place_pointer(tact, CLAMP(x, 0, (float)state->width - 1),
				     CLAMP(y, 0, (float)state->height - 1));
}

int tact_set_viewport(struct tact *tact, uint32_t width, uint32_t height)
{
	if (width < 1 || width > MAX_VIEWPORT || height < 1 || height > MAX_VIEWPORT)
		return fail(-EINVAL,
			    "the viewport %ux%u is outside the limits of 1 to %d pixels a side",
			    width, height, MAX_VIEWPORT);

	LOCKED(tact);
	struct request_state *state = &tact->wishes.state;
	const struct pointer_change *pointer = &tact->frame.pointers[0];
	float x = pointer->x / (float)state->width, y = pointer->y / (float)state->height;

	if (width == state->width && height == state->height)
		return 0;
	state->width = width;
	state->height = height;
	place_without_daemon(tact, x * (float)width, y * (float)height);
	wishes_send(tact, WISH_STATE);
	return 0;
}

int tact_warp_pointer(struct tact *tact, float x, float y)
{
	if (!isfinite(x) || !isfinite(y))
		return fail(-EINVAL, "the pointer's position must be finite");

	LOCKED(tact);
	tact->wishes.warp.x = x;
	tact->wishes.warp.y = y;
	place_without_daemon(tact, x, y);
	wishes_send(tact, WISH_WARP);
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

	LOCKED(tact);
	struct wishes *wishes = &tact->wishes;
	size_t size = count * sizeof(*rects);

	if (count == wishes->blocker_count &&
	    (!count || !memcmp(wishes->blockers.rects, rects, size)))
		return 0;
	if (count)
		memcpy(wishes->blockers.rects, rects, size);
	wishes->blocker_count = count;
	wishes_send(tact, WISH_BLOCKERS);
	return 0;
}

int tact_set_host_hold(struct tact *tact, uint32_t holds)
{
	if (holds & ~((uint32_t)TACT_HOLD_KEYBOARD | TACT_HOLD_POINTER))
		return fail(-EINVAL, "%#x is not a set of holds", holds);

	LOCKED(tact);
	if (holds != tact->wishes.state.holds) {
		tact->wishes.state.holds = holds;
		wishes_send(tact, WISH_STATE);
	}
	return 0;
}
