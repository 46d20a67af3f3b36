#include "libclient/state/desired.h"

#include "libclient/state/send.h"

void desired_init(struct desired_state *desired, struct sender sender)
{
	desired->sender = sender;
	list_init(&desired->contexts.list);
	desired->seat.header.type = REQUEST_SEAT;
	desired->handover.header.type = REQUEST_HAND;
	desired->warp.header.type = REQUEST_WARP;
	desired->blockers.header.type = REQUEST_BLOCKERS;
	desired->reservations.header.type = REQUEST_RESERVE;
	desired->claims.header.type = REQUEST_CLAIMS;
	desired->lights.header.type = REQUEST_LIGHTS;
	desired->state = (struct request_state){
		.header.type = REQUEST_STATE,
		.width = DEFAULT_WIDTH,
		.height = DEFAULT_HEIGHT,
	};
}

void desired_finish(struct desired_state *desired)
{
	virtual_devices_finish(&desired->virtual_devices);
}

void desired_request_seat(struct desired_state *desired, const struct tact_seat_options *options,
			  uint64_t now_us)
{
	desired->seat = (struct request_seat){
		.header.type = REQUEST_SEAT,
		.since_us = now_us,
		.flags = SEAT_WANTED,
		.vt = options->vt,
		.timeout_ms = options->timeout_ms,
	};
	desired_send(desired, DESIRED_SEAT);
}

void desired_release_seat(struct desired_state *desired)
{
	desired->seat.flags = 0;
	desired_send(desired, DESIRED_SEAT);
}

void desired_set_pinned(struct desired_state *desired, bool pinned)
{
	desired->state.pinned = pinned;
	desired_send(desired, DESIRED_STATE);
}

void desired_watch_idle(struct desired_state *desired, uint32_t after_ms, uint32_t flags)
{
	desired->state.idle_ms = after_ms;
	desired->state.idle_flags = flags;
	desired_send(desired, DESIRED_STATE);
}

void desired_set_ticks(struct desired_state *desired, struct grid ticks)
{
	desired->state.ticks = ticks;
	desired_send(desired, DESIRED_STATE);
}

void desired_set_viewport(struct desired_state *desired, uint32_t width, uint32_t height)
{
	desired->state.width = width;
	desired->state.height = height;
	desired_send(desired, DESIRED_STATE);
}

void desired_warp_pointer(struct desired_state *desired, float x, float y)
{
	desired->warp.x = x;
	desired->warp.y = y;
	desired->warped_players = 0;
	desired_send(desired, DESIRED_WARP);
}

void desired_warp_player_pointer(struct desired_state *desired, uint32_t player, float x, float y)
{
	desired->player_warps[player] = (struct tact_vector){ x, y };
	desired->warped_players |= 1U << player;
	desired_send(desired, DESIRED_PLAYER_WARPS);
}

void desired_set_blockers(struct desired_state *desired, const struct tact_rect *rects,
			  size_t count)
{
	size_t size = count * sizeof(*rects);

	if (count == desired->blocker_count &&
	    (!count || !memcmp(desired->blockers.rects, rects, size)))
		return;
	if (count)
		memcpy(desired->blockers.rects, rects, size);
	desired->blocker_count = count;
	desired_send(desired, DESIRED_BLOCKERS);
}

void desired_set_holds(struct desired_state *desired, uint32_t holds)
{
	if (holds == desired->state.holds)
		return;
	desired->state.holds = holds;
	desired_send(desired, DESIRED_STATE);
}

void desired_set_light(struct desired_state *desired, uint32_t player, uint32_t colour)
{
	struct request_lights *lights = &desired->lights, before = *lights;

	for (uint32_t place = player; place <= (player ? player : TACT_MAX_PLAYERS); place++) {
		lights->colours[place] = colour;
		lights->players &= ~(1U << place);
		lights->players |= (uint32_t)(colour != TACT_LIGHT_DEFAULT) << place;
	}
	if (memcmp(lights, &before, sizeof(before)) != 0)
		desired_send(desired, DESIRED_LIGHTS);
}

void desired_clear_claims(struct desired_state *desired)
{
	if (!desired->claim_count)
		return;
	desired->claim_count = 0;
	desired_send(desired, DESIRED_CLAIMS);
}

bool desired_claim(struct desired_state *desired, struct wire_claim claim)
{
	size_t i = 0;

	while (i < desired->claim_count && desired->claims.list[i].key != claim.key)
		i++;
	if (i == LENGTH(desired->claims.list))
		return false;

	desired->claims.list[i] = claim;
	desired->claim_count = MAX(desired->claim_count, i + 1);
	desired_send(desired, DESIRED_CLAIMS);
	return true;
}
